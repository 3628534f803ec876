"""The methods that Go code asks a value for while it runs, which no compiler holds against a type."""

import os
from collections.abc import Sequence

from ...analysis.references import Reference, References
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import Target
from ...lsp import queries
from ...syntax.conventions import conventions_of
from ...syntax.headers import is_of_unnamed_interface
from ...workspace.context import Context, concurrently, in_thread
from ...workspace.languages import language_of

_MAX_ASKED = 5  # at once


async def with_unnamed_interfaces(member: Target, found: References) -> References:
    """As in `x.(interface{ Flush() })`."""
    if member.symbol.kind != "method" or not conventions_of(member.source.path).asks_for_methods:
        return found
    others = [at for at, _ in found.left if language_of(at.path) == language_of(member.source.path)]
    asking = await in_thread(lambda: [at for at in others if is_of_unnamed_interface(*at)])
    return found.with_rows(Reference(at, "structural", "use", None, "possible") for at in asking)


async def library_interfaces(ctx: Context, members: Sequence[Location]) -> list[Gap]:
    """As `fmt` asks for `String`."""
    listed = (await ctx.snapshot()).entries
    for start in range(0, len(members), _MAX_ASKED):
        batch = members[start : start + _MAX_ASKED]
        answers = await concurrently(lambda at: queries.implementations(ctx, at), batch)
        for at, answer in zip(batch, answers, strict=True):
            if not answer.available:
                return list(answer.gaps)
            # gopls lists `error` for every method of a type that implements it.
            if outside := next((one for one in answer.items if one.path not in listed and one.text == at.text), None):
                return [Gap("library_interface", (at.place,), os.path.basename(os.path.dirname(outside.path)))]
    return []

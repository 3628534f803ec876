"""A TypeScript function that stands under a literal's key implements that member, as in `{ save: saveCart }`."""

from collections.abc import Sequence
from dataclasses import replace

from ....analysis.occurrences import occurrences_at
from ....analysis.references import References, references
from ....core.source import Location
from ....core.symbols import Target
from ....lsp import queries
from ....syntax.shorthand import entry_of_names
from ....syntax.surroundings import is_type_key
from ....workspace.context import Context, in_thread
from ..shapes import is_checked, joined, settled_by_shape


async def with_implementers(ctx: Context, target: Target, found: References) -> tuple[References, list[Location]]:
    """The member and its functions are one family. Their entries need no edit, and are given apart from the rows."""
    keys = _sure(found) if target.symbol.is_member else set()
    seen, settled = set[tuple[Location, Location]](), list[Location]()
    while found.servers and (entries := await in_thread(_entries, found, seen)):
        seen.update(entries)
        for key, value in entries:
            defined = await _definitions(ctx, key, value)
            functions = [one for one in defined if one.symbol.kind == "function"]
            members = [one for one in defined if is_type_key(*one.location)]
            if len(functions) != 1:
                continue
            if not keys and len(members) == 1:
                its = await settled_by_shape(ctx, members[0], await references(ctx, members[0], whole_family=True))
                found, keys = _with(found, members[0], its), _sure(its)
            if key in keys:
                if functions[0] not in found.family:
                    found = _with(found, functions[0], await references(ctx, functions[0], whole_family=True))
                settled += (key, value)
    return replace(found, items=[row for row in found.items if row.location not in settled]), settled


def _sure(found: References) -> set[Location]:
    return {row.location for row in found.items if row.confirmed}


def _entries(found: References, seen: set[tuple[Location, Location]]) -> list[tuple[Location, Location]]:
    uses = (row.location for row in found.items if row.confirmed and row.role == "use")
    entries = (entry_of_names(at) for at in uses if is_checked(at.source))
    return list(dict.fromkeys(one for one in entries if one and one not in seen))


async def _definitions(ctx: Context, *places: Location) -> Sequence[Target]:
    """Those in the project."""
    answers, listed = await queries.definitions_of(ctx, places), (await ctx.snapshot()).entries
    words = await occurrences_at(ctx, {end for ends in answers.items for end in ends or () if end.path in listed})
    return [Target(one.location.source, one.defines) for one in words if one.defines]


def _with(found: References, partner: Target, its: References) -> References:
    both = joined(found, partner, its)
    left = dict((*its.left, *both.left))
    rows = {row.location for row in both.items}
    return replace(both, joined=(*found.joined, partner), left=[pair for pair in left.items() if pair[0] not in rows])

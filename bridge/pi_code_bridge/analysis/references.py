"""Who uses a symbol, and what it calls."""

import os
import re
from collections.abc import Container
from typing import get_args

from ..core.found import Evidence, Found, merged
from ..core.gaps import Gap
from ..core.symbols import Target
from ..core.usage import Call
from ..syntax import extract
from ..workspace.context import Context, in_thread
from ..workspace.languages import language_of
from ..workspace.paths import is_test, is_vendored
from .catalog import with_facts
from .hierarchy import hierarchy_of
from .occurrences import Role
from .uses import Reference, named_uses

__all__ = ["Reference", "callees", "callers", "references"]


async def references(
    ctx: Context, target: Target, weakest: Evidence = "structural", roles: Container[Role] = get_args(Role)
) -> Found[Reference]:
    """Confirmed uses first, and source before tests. A way to run the symbol without naming it is a gap."""
    symbol, language = target.symbol, language_of(target.source.path)
    special = re.fullmatch(language.special, symbol.name) if language and symbol.kind == "method" else None
    constructs = symbol.kind == "constructor" or bool(special and special.lastgroup == "constructor")
    found = await named_uses(ctx, target, weakest, dispatch=symbol.kind == "method" and not constructs)
    if (
        constructs
        and (owner := await in_thread((await hierarchy_of(ctx)).owner, target))
        and owner.symbol.name != symbol.name
    ):
        of_owner, named = await named_uses(ctx, owner, weakest), {use.location for use in found.items}
        calls = [use for use in of_owner.items if use.role == "call" and use.location not in named]
        found = merged([found, of_owner.with_items(calls)])
    uses, gaps = [use for use in found.items if use.role in roles], []
    if special:
        gaps.append(Gap("runs_for_subclass" if constructs else "runs_unnamed", subject=symbol.name))
    if unconfirmed := sum(not use.confirmed for use in uses):
        gaps.append(Gap("unresolved_uses" if found.servers else "unchecked_uses", number=unconfirmed))
    paths = {path: ctx.project_path(path) for path in {use.location.path for use in uses}}
    order = {path: (os.path.isabs(shown), is_vendored(shown), is_test(shown), shown) for path, shown in paths.items()}
    uses.sort(key=lambda use: (not use.confirmed, order[use.location.path], use.location.span))
    return found.with_items(uses, *gaps)


async def callers(ctx: Context, target: Target, weakest: Evidence = "structural") -> Found[Reference]:
    """References that can lead to a call: passing a function on counts, importing it does not."""
    return await references(ctx, target, weakest, ("call", "use"))


async def callees(ctx: Context, target: Target, deep: bool = False) -> Found[Call]:
    """The calls in a symbol's body, by their shape. `deep` includes nested functions."""
    parsed = await with_facts(ctx, Found([target.source]))
    return parsed.with_items(await in_thread(extract.calls, target.source, target.symbol.span, deep))

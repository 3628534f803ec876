"""What one file holds, and how far that can be trusted."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Source
from ..core.symbols import Facts, Target
from ..workspace.context import Context, in_thread
from ..workspace.languages import language_of
from .catalog import facts_of

T = TypeVar("T")


async def contents(ctx: Context, source: Source, part: Callable[[Facts], Iterable[T]]) -> Found[T]:
    """Unavailable for a file that was not parsed, since its empty facts do not mean that it holds nothing."""
    facts, places = await facts_of(ctx, source), (source.path,)
    if not language_of(source.path):
        return Found.unavailable(Gap("no_grammar", places))
    if facts.problem:
        return Found.unavailable(Gap("not_parsed", places, detail=facts.problem))
    return Found(await in_thread(lambda: list(part(facts))), (Gap("partly_parsed", places),) if facts.broken else ())


async def members_of(ctx: Context, owner: Target) -> Found[Target]:
    """Those in its own file."""
    inside = (*owner.symbol.parents, owner.symbol.name)
    return await contents(
        ctx, owner.source, lambda f: (Target(owner.source, s) for s in f.symbols if s.parents == inside and not s.local)
    )

"""Each file's syntax facts, computed once for each content."""

from functools import lru_cache

from ..core.found import Found
from ..core.source import Source
from ..core.symbols import Facts
from ..syntax import extract
from ..workspace.context import Context, Workspace, in_thread


class Catalog:
    def __init__(self, workspace: Workspace) -> None:
        self._facts = lru_cache(maxsize=4096)(extract.facts)

    def facts(self, source: Source) -> Facts:
        """May parse, so it belongs in a thread."""
        return self._facts(source)


async def facts_of(ctx: Context, source: Source) -> Facts:
    return await in_thread(ctx.workspace.service(Catalog).facts, source)


async def with_facts(ctx: Context, sources: Found[Source]) -> Found[tuple[Source, Facts]]:
    """The files with their facts. Those that could not be parsed are named in the gaps."""
    catalog = ctx.workspace.service(Catalog)
    pairs = await in_thread(lambda: [(source, catalog.facts(source)) for source in sources.items])
    gaps = [f"{ctx.relative(source.path)} was not parsed: {facts.problem}" for source, facts in pairs if facts.problem]
    return sources.with_items(pairs, *gaps)


async def may_define(ctx: Context, name: str, scope: str | None = None) -> Found[Source]:
    """At least every file that defines the name. Never waits for the index."""
    snapshot = await ctx.snapshot()
    return await in_thread(snapshot.containing, name.encode(errors="replace"), scope)

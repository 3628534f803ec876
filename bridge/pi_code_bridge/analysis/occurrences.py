"""Where a name stands as a whole word."""

from typing import NamedTuple

from ..core.found import Found
from ..core.source import Location
from ..core.symbols import Facts
from ..syntax.names import occurrences
from ..workspace.context import Context, in_thread
from ..workspace.languages import language_of
from .catalog import with_facts


class Mention(NamedTuple):
    location: Location
    facts: Facts  # of its file

    @property
    def in_code(self) -> bool:
        return language_of(self.location.path) is not None and self.facts.in_code(self.location.span.start)

    @property
    def in_import(self) -> bool:
        return any(imported.span.covers(self.location.span) for imported in self.facts.imports)

    @property
    def is_definition(self) -> bool:
        return any(symbol.name_span == self.location.span for symbol in self.facts.symbols)


async def mentions(ctx: Context, name: str, family: str | None = None) -> Found[Mention]:
    """In the files of one language family, or else in every text file."""
    sources, needle = await in_thread((await ctx.snapshot()).sources, None, family), name.encode(errors="replace")
    words = await in_thread(lambda: {s: at for s in sources.items if s.holds(needle) and (at := occurrences(s, name))})
    parsed = await with_facts(ctx, sources.with_items(sorted(words, key=lambda source: source.path)))
    return parsed.with_items(
        await in_thread(lambda: [Mention(Location(s, span), facts) for s, facts in parsed.items for span in words[s]])
    )

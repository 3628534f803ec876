"""The one scan for a name: each place where it stands as a whole word, with what surrounds it."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Location, Source, Span
from ..core.symbols import Facts, Import, Symbol
from ..syntax import surroundings
from ..syntax.embedded import language_at
from ..syntax.names import occurrences
from ..workspace.context import Context, in_thread
from ..workspace.languages import family_of, language_of
from ..workspace.paths import is_documentation
from .catalog import Catalog, with_facts

Role = Literal["call", "import", "definition", "use"]


class Occurrence(NamedTuple):
    location: Location
    facts: Facts  # of its file
    defines: Symbol | None = None

    @property
    def in_code(self) -> bool:
        return language_of(self.location.path) is not None and self.facts.in_code(self.location.span.start)

    @property
    def family(self) -> str | None:
        language = language_at(self.location.path, self.facts, self.location.span.start)
        return language.family if language else None

    @property
    def in_comment(self) -> bool:
        start = self.location.span.start
        return not self.facts.in_code(start) and not self.facts.string_at(start)

    @property
    def statement(self) -> Import | None:
        """The import that holds it."""
        imports, span = self.facts.imports, self.location.span
        nearest = bisect_right(imports, span.start, key=lambda imported: imported.span.start) - 1
        return imports[nearest] if nearest >= 0 and imports[nearest].span.covers(span) else None

    @property
    def in_import(self) -> bool:
        return self.statement is not None

    @property
    def is_member(self) -> bool:
        return surroundings.is_member(*self.location)

    @property
    def is_assigned(self) -> bool:
        return surroundings.is_assigned(*self.location)

    @property
    def receiver_name(self) -> str:
        return surroundings.receiver_name(*self.location)

    @property
    def role(self) -> Role:
        if self.in_import:
            return "import"
        if self.defines:
            return "definition"
        return "call" if surroundings.is_called(*self.location) else "use"

    @property
    def enclosing(self) -> Symbol | None:
        return self.facts.enclosing(self.location.span.start)


def described(source: Source, facts: Facts, spans: Iterable[Span]) -> list[Occurrence]:
    defined = {symbol.name_span.start: symbol for symbol in facts.symbols}
    return [Occurrence(Location(source, span), facts, defined.get(span.start)) for span in spans]


def occurrences_in(source: Source, facts: Facts, name: str) -> list[Occurrence]:
    return described(source, facts, occurrences(source, name))


async def occurrences_at(ctx: Context, places: Iterable[Location]) -> list[Occurrence]:
    spans: dict[Source, list[Span]] = {}
    for source, span in dict.fromkeys(places):
        spans.setdefault(source, []).append(span)
    parsed = await with_facts(ctx, Found(list(spans)))
    return await in_thread(lambda: [one for s, facts in parsed.items for one in described(s, facts, spans[s])])


async def occurrences_of(ctx: Context, name: str, seen_from: str | None = None) -> Found[Occurrence]:
    """In every text file, in order of path; with `seen_from`, in the projects that can use that file."""
    snapshot, catalog = await ctx.snapshot(), ctx.workspace.service(Catalog)
    catalog.index_soon(snapshot)

    def scan() -> tuple[Found[Source], dict[Source, list[Span]]]:
        files = snapshot.reach_of(seen_from) if seen_from else snapshot
        holding = files.containing(name.encode(errors="replace"), code=False)
        return holding, {source: spans for source in holding.items if (spans := catalog.occurrences(source, name))}

    holding, words = await in_thread(scan)
    parsed = await with_facts(ctx, holding.with_items(sorted(words, key=lambda source: source.path)))
    return parsed.with_items(
        await in_thread(lambda: [one for s, facts in parsed.items for one in described(s, facts, words[s])])
    )


def hiding_uses(ctx: Context, gaps: Iterable[Gap], path: str) -> tuple[Gap, ...]:
    """Of a scan's gaps, those that may hide a use of what the file defines.

    A document that cannot be read, or a file of another language that cannot be parsed, hides none.
    """

    def may_hide(gap: Gap) -> bool:
        if gap.kind == "not_parsed":
            return family_of(gap.places[0]) == family_of(path)
        return not gap.places or not all(is_documentation(ctx.project_path(place)) for place in gap.places)

    return tuple(filter(may_hide, gaps))

"""What exists only for a symbol, and can go with it: its tests, and its entries in generated documentation."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ....analysis.namespaces import Namespaces
from ....analysis.references import References
from ....core.edits import FileEdit
from ....core.found import unique
from ....core.source import Location
from ....core.symbols import TYPE_KINDS, Facts, Target
from ....core.words import parts_of
from ....syntax import prose
from ....workspace.context import Context
from .. import by_name
from ..mentions import Mentions


def own_tests(
    namespaces: Namespaces, targets: Sequence[Target], found: Sequence[References]
) -> list[Target | Location]:
    """Those that use a symbol and are named after it; a block is given as its place. It belongs in a thread."""
    tests = (
        next(_tests_around(row.location, namespaces.scopes(row.location.source).facts, target.symbol.name), None)
        for target, its in zip(targets, found, strict=True)
        for row in its.items
        if row.confirmed
    )
    return list(unique(filter(None, tests)))


def _tests_around(use: Location, facts: Facts, name: str) -> Iterator[Target | Location]:
    """Outermost first."""
    suites = (
        one for one in facts.symbols if one.kind in TYPE_KINDS and any(one.span.covers(t.span) for t in facts.tests)
    )
    named = sorted([*((one.span, one.name) for one in suites), *((one.span, one.name) for one in facts.tests)])
    for span, label in named:
        if span.covers(use.span) and _is_named_after(label, name):
            symbol = next((one for one in facts.symbols if one.span == span), None)
            yield Target(use.source, symbol) if symbol else Location(use.source, span)


def _is_named_after(label: str, name: str) -> bool:
    """It holds all of the name, or is just its start, as `TestDefer` is of `DeferExitHandler`."""
    own, words = list(parts_of(name)), [word for word in parts_of(label) if word != "test"]
    return f" {' '.join(own)} " in f" {' '.join(parts_of(label))} " or (bool(words) and words == own[: len(words)])


async def doc_entries(ctx: Context, target: Target, found: References) -> list[Location]:
    """Its name in each line that has a generator describe it."""
    listing = (at for at in by_name.prose_of(found.left) if prose.generated_entry(at))
    return await Mentions(target, found, target.symbol.is_member).sure(ctx, listing)


def without_doc_entries(entries: Sequence[Location]) -> Iterator[FileEdit]:
    for source, own in groupby(sorted(entries, key=lambda at: (at.path, at.span)), lambda at: at.source):
        yield FileEdit(source, source.path, prose.without_entries(source, list(own)))

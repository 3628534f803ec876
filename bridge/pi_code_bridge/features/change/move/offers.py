"""Helpers that a move must export, and that `export *` would pass on. It belongs in a thread."""

import os
from collections.abc import Iterator, Mapping, Sequence

from ....analysis.namespaces import Namespaces
from ....core.found import unique
from ....core.gaps import Gap
from ....core.source import Source
from ....core.words import some
from ....syntax.imports.spelling import is_entry
from ....workspace.languages import family_of
from ....workspace.paths import stem_of
from .relocation import Relocation
from .takings import Takings


def _takings_of(namespaces: Namespaces, module: Source) -> Takings:
    stem = stem_of(module.path)
    word = b"" if stem == "index" else os.fsencode(stem)
    sources = namespaces.snapshot.sources(family=family_of(module.path)).items
    return Takings(namespaces, module, [one for one in sources if one.holds(word)], "")


def _barrels_of(namespaces: Namespaces, module: Source) -> list[Source]:
    """The files that pass on all that it exports, however many lie between."""
    found = [module]
    for source in found:
        passing = (one for one, star in _takings_of(namespaces, source).stars if star.form == "export")
        found += (one for one in unique(passing) if one not in found)
    return found[1:]


def widened_offers(
    move: Relocation, results: Mapping[str, Source], asked: Sequence[str]
) -> Iterator[tuple[list[str], list[Source]]]:
    """For each of the two files, its new exports other than those asked for, and the files that pass them on."""
    top, namespaces = move.top, move.namespaces
    if not top.HAS_LIVE_BINDINGS:
        return
    had = {one.public for one in top.exports(move.old)}
    for source in filter(None, (move.old, move.existing)):
        known = {*had, *asked, *(one.public for one in top.exports(source))}
        new = [one.public for one in top.exports(results[source.path]) if one.public not in known]
        if new and (barrels := _barrels_of(namespaces, source)):
            yield new, barrels


def noticed_offers(move: Relocation, results: Mapping[str, Source], asked: Sequence[str]) -> Iterator[Gap]:
    """Other projects would see them, code that takes a module as a whole, or the users of a namesake."""
    namespaces = move.namespaces
    for names, barrels in widened_offers(move, results, asked):
        for barrel in barrels:
            takings = _takings_of(namespaces, barrel)
            is_seen = is_entry(namespaces.snapshot, barrel.path) or any(
                map(takings.passes_it_around, takings.importers)
            )
            if is_seen or any(takings.of(name) for name in names):
                yield Gap("helper_made_public", (barrel.path,), some(names))

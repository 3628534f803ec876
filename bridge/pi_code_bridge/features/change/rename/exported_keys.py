"""Keeps a script's exports in step with their values, and their importers with them. It belongs in a thread."""

from collections.abc import Iterator
from dataclasses import replace

from ....analysis.inference import Inference
from ....analysis.namespaces import Module
from ....analysis.references import Reference, References
from ....analysis.references.module_values import is_handed_around
from ....core.found import unique
from ....core.source import Location, Source
from ....core.symbols import Target
from ....syntax.import_text import namesake_exported
from ....syntax.imports.spelling import is_entry
from ....syntax.shorthand import shorthand_at
from ....syntax.surroundings import is_member
from ....workspace.languages import family_of


def with_exported_keys(inference: Inference, target: Target, found: References) -> References:
    """The key in `exports.name = other.name` changes if its value does, and what importers take if the key does.

    A server sees through such a key, and lists only some of the three.
    """
    if family_of(target.source.path) != "javascript":
        return found
    sources = unique(row.location.source for row in found.items)
    values = dict(pair for source in sources for pair in _keys_with_values(inference, source, target.symbol.name))
    sure = {row.location for row in found.items if row.confirmed}
    found = found.with_rows(_row(inference, target, key) for key, value in values.items() if value in sure)

    needs = {row.location: _exports_taken(inference, target, row.location) for row in found.items}
    needs |= {key: [value] for key, value in values.items()}
    places = {row.location for row in found.items}
    while True:
        # `export const { name } = other` is written out, and so keeps its name.
        renamed = {target.location, *(at for at in places if shorthand_at(at) != "pattern")}
        if not (staying := {at for at in places if needs[at] and renamed.isdisjoint(needs[at])}):
            return replace(found, items=[row for row in found.items if row.location in places])
        places -= staying


def _row(inference: Inference, target: Target, key: Location) -> Reference:
    """A package's entry point may spell out a key to keep it, and code that has a module as one object may list it."""
    is_seen = key.source != target.source and (
        is_entry(inference.namespaces.snapshot, key.path) or is_handed_around(inference, key.source)
    )
    return Reference(key, "structural", "use", None, "possible" if is_seen else "confirmed")


def _keys_with_values(inference: Inference, source: Source, name: str) -> Iterator[tuple[Location, Location]]:
    facts = inference.catalog.facts(source)
    for export in facts.exports:
        is_key = export.name == name and all(one.name_span != export.span for one in facts.symbols)
        if is_key and (value := namesake_exported(source, export.span)):
            yield Location(source, export.span), Location(source, value)


def _exports_taken(inference: Inference, target: Target, at: Location) -> list[Location]:
    """Those that the name stands for: as a module's member, or as what its file imports."""
    (source, span), namespaces, name = at, inference.namespaces, target.symbol.name
    modules: list[Module] = []
    if at.text == name and is_member(source, span):
        receivers = inference.values(source, inference.catalog.uses(source, (span,))[span].receiver, span.start)
        modules = [one for one in receivers if isinstance(one, Module)]
    elif at.text == name and not target.symbol.is_member and source != target.source:
        giving = (one for one in inference.catalog.facts(source).imports if (name, name) in one.names)
        modules = [namespaces.module(source, one.module, one.span) for one in giving]
    files = filter(None, (namespaces.source(path) for one in modules for path in one.paths))
    exports = ((file, one) for file in files for one in inference.catalog.facts(file).exports)
    return [Location(file, one.span) for file, one in exports if one.name == name]

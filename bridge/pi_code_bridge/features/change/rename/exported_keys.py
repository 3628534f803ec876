"""Keeps a script's exports in step with their values, and their importers with them. It belongs in a thread."""

from collections.abc import Iterator
from dataclasses import replace

from ....analysis.inference import Inference
from ....analysis.namespaces import Module
from ....analysis.references import Reference, References
from ....core.found import unique
from ....core.source import Location
from ....core.symbols import Target
from ....syntax.import_text import namesake_exported
from ....syntax.surroundings import is_member
from ....workspace.languages import family_of


def with_exported_keys(inference: Inference, target: Target, found: References) -> References:
    """The key in `exports.name = other.name` changes if its value does, and what importers take if the key does.

    A server sees through such a key, and lists some of the three.
    """
    if family_of(target.source.path) != "javascript":
        return found
    name, sources = target.symbol.name, unique(row.location.source for row in found.items)
    exports = (Location(one, export.span) for one in sources for export in inference.catalog.facts(one).exports)
    values = {
        key: Location(key.source, span) for key in exports if key.text == name and (span := namesake_exported(*key))
    }
    sure = {row.location for row in found.items if row.confirmed}
    keys = (Reference(key, "structural", "use", None, "confirmed") for key, value in values.items() if value in sure)
    found = found.with_rows(key for key in keys if key.location not in sure)

    needs = {
        row.location: list(_keys_taken(inference, row.location)) for row in found.items if row.location.text == name
    }
    needs |= {key: [value] for key, value in values.items()}
    places = {target.location, *(row.location for row in found.items)}
    while staying := {at for at in places - {target.location} if needs.get(at) and places.isdisjoint(needs[at])}:
        places -= staying
    return replace(found, items=[row for row in found.items if row.location in places])


def _keys_taken(inference: Inference, at: Location) -> Iterator[Location]:
    """The CommonJS exports that the name stands for: as a module's member, or as what its file requires."""
    (source, span), namespaces = at, inference.namespaces
    if is_member(source, span):
        receivers = inference.values(source, inference.catalog.uses(source, (span,))[span].receiver, span.start)
        modules = [one for one in receivers if isinstance(one, Module)]
    else:
        giving = (one for one in inference.catalog.facts(source).imports if (at.text, at.text) in one.names)
        modules = [namespaces.module(source, one.module, one.span) for one in giving]
    for module in filter(None, (namespaces.source(path) for one in modules for path in one.paths)):
        exports = inference.catalog.facts(module).exports if module.holds(b"exports") else ()
        yield from (Location(module, one.span) for one in exports if one.name == at.text)

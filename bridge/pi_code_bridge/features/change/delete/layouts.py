"""The code that relies on where a field of a C or C++ struct stands. It belongs in a thread."""

from collections.abc import Iterator

from ....analysis.inference import Inference
from ....analysis.mentioning import own_code_with
from ....analysis.occurrences import occurrences_in
from ....core.found import unique
from ....core.source import Location, Span
from ....core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ....syntax.aggregates import aliases_around, given_in_order, taken_as_bytes
from ....syntax.literals import may_link_to_c
from ....workspace.languages import family_of


def relying_on_layout(inference: Inference, struct: Target) -> Iterator[Location]:
    snapshot, catalog = inference.namespaces.snapshot, inference.catalog
    types, regions = [struct.symbol.name], list[Location]()
    for name in types:  # it grows by the aliases, and by the types that hold one of these
        for source in own_code_with(inference, struct, name):
            if (facts := catalog.facts(source)).problem:
                yield Location(source, Span(0, 0))
                continue
            for use in (one for one in occurrences_in(source, facts, name) if one.in_code):
                around = [one for one in facts.symbols if one.span.covers(use.location.span)]
                function = next((one for one in around if one.kind in CALLABLE_KINDS), None)
                holders = () if function else (one.name for one in around if one.kind in TYPE_KINDS)
                types += (one for one in (*holders, *aliases_around(use.location)) if one not in types)
                # A variable of the file is seen in all of it.
                regions.append(Location(source, function.span if function else Span(0, len(source.data))))
    yield from filter(None, (taken_as_bytes(region, types) for region in unique(regions)))
    naming = {at.source for at in regions}
    # C++ can make a value without naming its type.
    for source in own_code_with(inference, struct, "{"):
        if (source in naming or not source.path.endswith((".c", ".h"))) and not catalog.facts(source).problem:
            yield from given_in_order(source, types)
    foreign = snapshot.containing(struct.symbol.name.encode(errors="replace")).items
    yield from (Location(one, Span(0, 0)) for one in foreign if family_of(one.path) != "c" and may_link_to_c(one))

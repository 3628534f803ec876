"""Python code that takes or sets all of an object's attributes by their names. It belongs in a thread."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ...analysis.inference import Inference, Instance
from ...analysis.keywords import named_parameter
from ...core.source import Location
from ...core.symbols import Target
from ...core.usage import chain_of
from ...syntax.attribute_tables import fills_attributes, parameters_read_back, tables_filled, tables_taken_whole
from ...syntax.conventions import conventions_of
from ...syntax.introspection import is_only_shown
from .clashes import function_around
from .takers import helpers_given
from .written_keys import has_written_keys

_KEEPS_NO_NAMES = re.compile(r"__(eq|ne|hash|len|dir|sizeof|copy|deepcopy|getattr|setattr|delattr)__")


def attribute_listings(inference: Inference, owner: Target, regions: Iterable[Location]) -> Iterator[Location]:
    """Those in the regions by which the names may be keys or keywords."""
    listed = inference.namespaces.snapshot.entries
    for region in regions if conventions_of(owner.source.path).introspects else ():
        for at, holder in tables_taken_whole(*region):
            code = _code_that_may_keep(inference, at, region)
            is_spread = code is not None and "**" in code.text
            if code and (is_spread or not fills_attributes(*code)) and _may_be(inference, owner, at, holder, is_spread):
                yield at
        for at, holder in tables_filled(*region) if region.path in listed else ():
            is_ours = _code_that_may_keep(inference, at, region) and _may_be(inference, owner, at, holder, False)
            if is_ours and not has_written_keys(inference, at):
                yield at


def pairings_with_parameters(inference: Inference, owner: Target, name: str) -> Iterator[Location]:
    """Code that expects an attribute for each of the constructor's parameters, of which this is one."""
    hierarchy, listed = inference.hierarchy, inference.namespaces.snapshot.entries
    constructors = hierarchy.lookup(owner, "__init__") if conventions_of(owner.source.path).introspects else ()
    if any(named_parameter(inference, one, name) for one in constructors):
        for source, symbol in chain(hierarchy.lineage(owner), helpers_given(inference, owner)):
            readings = parameters_read_back(source, symbol.span)
            yield from (at if source.path in listed else owner.location for at in readings if not is_only_shown(*at))


def _code_that_may_keep(inference: Inference, at: Location, region: Location) -> Location | None:
    """The body around it, unless that only shows, compares or copies objects."""
    facts = inference.catalog.facts(at.source)
    function = function_around(facts, at.span)
    name = function.name if function else ""
    is_own_affair = name in conventions_of(at.path).state_methods or _KEEPS_NO_NAMES.fullmatch(name)
    if is_own_affair or not facts.in_code(at.span.start) or is_only_shown(*at):
        return None
    return Location(at.source, function.body or function.span) if function else region


def _may_be(inference: Inference, owner: Target, at: Location, holder: Sequence[str], if_unknown: bool) -> bool:
    values, related = inference.values(at.source, chain_of(holder), at.span.start), inference.hierarchy.related(owner)
    return any(one.type in related if isinstance(one, Instance) else one is None and if_unknown for one in values)

"""Follows a string to the lookups that take it for a member's name, as in `bus.fire("stop")`.

It belongs in a thread.
"""

import re
from collections.abc import Iterator

from ..core.source import Location, Span
from ..core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Target
from ..core.usage import Call, Chain, chain_of
from ..syntax.computed_lookups import lookups_within
from ..syntax.results import fate_of
from ..syntax.subscripts import keys_in
from ..syntax.surroundings import is_member
from ..syntax.unwrapping import before
from ..workspace.languages import family_of
from .arguments import assign
from .inference import Inference, Value
from .namespaces import targets_among
from .variable_reads import reads_of_parameter

_STORED = re.compile(rb"\b(?:self|this)\.(\w+)(?::[^=]+)? *= *\Z")
_NEAR = 120  # bytes between a lookup's word and its name
_MAX_CALLS = 3
_MAX_NAMESAKES = 6


def holders_asked(inference: Inference, string: Location, is_run: bool) -> Iterator[Value]:
    """What the lookups that it reaches take a member from. With `is_run`, only those that call the member."""
    if family_of(string.path) not in ("python", "javascript"):
        return
    for at in _in_users_of_its_table(inference, string):
        yield from _asked_near(inference, at, is_run)
    places = [string]
    for _ in range(_MAX_CALLS):
        places = [read for at in places for read in _reads_in_callees(inference, at)]
        for at in (*places, *(read for given in places for read in _reads_of_attribute(inference, given))):
            for name, holder in _lookups_near(at, is_run):
                if name.end == at.span.end and name.covers(at.span):
                    yield from inference.values(at.source, holder, name.start)


def _lookups_near(at: Location, is_run: bool) -> Iterator[tuple[Span, Chain]]:
    """Each as its computed name, and what it takes a member from."""
    source, span = at
    if family_of(source.path) != "python":
        yield from ((key.span, chain_of(holder.split("."))) for key, holder in keys_in(source, span, is_run))
        return
    for lookup in lookups_within(source, Span(span.start - _NEAR, span.end)):
        if not is_run or lookup.calls_it or fate_of(source, lookup.result) == "called":
            yield lookup.name, lookup.holder


def _in_users_of_its_table(inference: Inference, string: Location) -> Iterator[Location]:
    """The functions of its file that name the constant which holds it."""
    source, facts = string.source, inference.catalog.facts(string.source)
    table = facts.enclosing(string.span.start)
    is_key = source.data.startswith(b":", string.span.end)
    if table and table.kind in VALUE_KINDS and not table.local and not is_key:
        users = (facts.enclosing(span.start) for span in inference.catalog.occurrences(source, table.name))
        yield from (Location(source, one.span) for one in users if one and one.kind in CALLABLE_KINDS)


def _asked_near(inference: Inference, function: Location, is_run: bool) -> Iterator[Value]:
    for name, holder in _lookups_near(function, is_run):
        if function.span.covers(name) and not inference.catalog.facts(function.source).string_at(name.start):
            yield from inference.values(function.source, holder, name.start)


def _reads_of_attribute(inference: Inference, value: Location) -> Iterator[Location]:
    """In its type, after `self.key = value`."""
    source, span = value
    given = _STORED.search(before(source, span.start))
    if given and (owner := inference.type_around(source, span.start)) and owner.source == source:
        words = inference.catalog.occurrences(source, given[1].decode())
        yield from (Location(source, one) for one in words if owner.symbol.span.covers(one) and is_member(source, one))


def _reads_in_callees(inference: Inference, value: Location) -> Iterator[Location]:
    source, span = value
    if not before(source, span.start).rstrip().endswith((b"(", b",", b"=")):
        return
    for call in inference.catalog.usage(source, (span,)).calls:
        argument = next((one for one in call.arguments if one.value == span), None)
        for callee in _callees(inference, value, call) if argument else ():
            signature = inference.signature(callee)
            taker = dict(assign(call, signature).given)[argument] if signature and argument else None
            if taker and taker.kind not in ("rest", "keywords"):
                yield from reads_of_parameter(inference, callee, taker) or ()


def _callees(inference: Inference, near: Location, call: Call) -> list[Target]:
    """On an unknown object, each method of that name; of many, those with a lookup."""
    values = inference.values(near.source, (*call.receiver, call.name), call.name_span.start)
    found = targets_among(values)
    if None in values and call.receiver:
        namesakes = inference.namespaces.definitions(call.name, family_of(near.path))
        found += namesakes if len(namesakes) <= _MAX_NAMESAKES else filter(_has_a_lookup, namesakes)
    made = (inference.hierarchy.constructing(one) for one in found if one.symbol.kind in TYPE_KINDS)
    constructors = [one for owner in made if owner for one in inference.hierarchy.constructors(owner)]
    return [*constructors, *(one for one in found if one.symbol.kind in CALLABLE_KINDS)]


def _has_a_lookup(function: Target) -> bool:
    return any(_lookups_near(Location(function.source, function.symbol.span), is_run=False))

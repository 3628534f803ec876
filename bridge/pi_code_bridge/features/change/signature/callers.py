"""Code outside the project's own calls that may run a function with its old arguments."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse

from ....analysis.inference import Inference
from ....analysis.references import References
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location
from ....core.symbols import Target
from ....syntax.conventions import conventions_of
from ....syntax.headers import declares_override, is_construct_signature, is_of_object_literal
from ..decorators import parameters_fixed_by
from ..introspection import evaluations
from ..reflection import method_listings, run_by_name
from .construction import Construction
from .family import Uses, declared_at
from .parameters import Reshaped


def outside_callers(
    inference: Inference, shapes: Sequence[Reshaped], found: References, construction: Construction | None
) -> Iterator[Gap]:
    """It belongs in a thread."""
    home = shapes[0].header
    users = unique((home.source, *(row.location.source for row in found.items)))
    callers = [one for one in found.callers if one.how != "decorator"]
    for name in construction.outside_callers(callers, users) if construction else [c.name or c.how for c in callers]:
        yield _called_by(name, Location(home.source, home.name_span))
    for partner, named in construction.partners() if construction else ():
        if named is None or not shapes[0].keeps_first(named):
            yield Gap("given_same_arguments", (partner.location.place,), partner.symbol.qualified)
    decorated = [(heir, shapes[0]) for heir in construction.inheriting] if construction else []
    for shape in shapes:
        symbol = declared_at(inference, shape.header)
        if symbol and symbol.name_span == shape.header.name_span:
            decorated.append((Target(shape.header.source, symbol), shape))
    for target, shape in decorated:
        for decorator in target.symbol.decorators:
            leading = parameters_fixed_by(inference, target, decorator)
            if leading is None or not shape.keeps_first(leading):
                yield _called_by(decorator.name, target.location)


def implicit_callers(
    inference: Inference, target: Target, uses: Uses, found: References, construction: Construction | None
) -> Iterator[Gap]:
    """Those that find a method by its name alone, or through a base that is not resolved. It belongs in a thread."""
    header, hierarchy = uses.headers[target.location], inference.hierarchy
    if is_construct_signature(header):
        yield Gap("runs_unnamed", subject=target.symbol.qualified)
    symbols = [(declared_at(inference, one), declares_override(one)) for one in uses.headers.values()]
    overriding = {symbol.qualified for symbol, overrides in symbols if symbol and overrides}
    if overriding and all(symbol and symbol.qualified in overriding for symbol, _ in symbols):
        yield _called_by("the base or trait that declares it", target.location)
    if header.dialect.protocols is None:
        return
    made = construction.inheriting if construction else [target]
    listings = construction.listings() if construction else method_listings(inference, target)
    lookups = (at for one in made for at in run_by_name(inference, one, is_called=bool(uses.calls)))
    yield from gaps_at("looked_up_by_name", unique(at.place for at in (*lookups, *listings)))
    yield from gaps_at("evaluated", unique(at.place for one in made for at in evaluations(inference, one, found)))
    own = [slot for slot in header.slots if slot.kind != "receiver"]
    takes = range(sum(not slot.optional for slot in own), len(own) + 1)
    is_protocol = any(number in takes and target.symbol.name in names for number, names in header.dialect.protocols)
    if is_protocol and target.symbol.kind == "method":
        yield _called_by("the standard library", target.location)
    if uses.calls:
        return
    if is_of_object_literal(header):
        yield _called_by("whatever is given its object", target.location)
    elif (construction or target.symbol.exported) and (owner := hierarchy.owner(target)):
        listed = inference.namespaces.snapshot.entries
        bases = [at.text for at in hierarchy.unknown_bases(owner)]
        bases += [one.symbol.name for one in hierarchy.lineage(owner) if one.source.path not in listed][:1]
        if base := next(filterfalse(conventions_of(target.source.path).is_plain_base, bases), None):
            yield _called_by(base, target.location)


def _called_by(caller: str, at: Location) -> Gap:
    return Gap("called_from_outside", (at.place,), caller)

"""Where a call's keyword goes: to a parameter, or on to become an attribute. It belongs in a thread."""

from ..core.source import Location
from ..core.symbols import TYPE_KINDS, Target
from ..core.usage import Call, Parameter
from ..syntax.conventions import conventions_of
from ..workspace.languages import family_of
from .inference import Inference


def named_parameter(inference: Inference, function: Target, name: str) -> Parameter | None:
    """One that a call can give by its keyword."""
    signature = inference.signature(function)
    named = (one for one in (signature.parameters if signature else ()) if one.name == name)
    return next((one for one in named if one.kind in ("either", "keyword")), None)


def call_with(inference: Inference, keyword: Location) -> Call | None:
    calls = inference.catalog.usage(keyword.source, (keyword.span,)).calls
    return next((call for call in calls if any(one.span.start == keyword.span.start for one in call.arguments)), None)


def becomes_an_attribute(inference: Inference, key: Location) -> bool:
    """It is in a table that a library makes attributes of, as in `type("Sub", bases, {"run": run})`."""
    rules = conventions_of(key.path)
    calls = inference.catalog.usage(key.source, (key.span,)).calls if rules.may_make_attributes(key) else ()
    around = [call for call in calls if any(one.value.covers(key.span) for one in call.arguments)]
    return bool(around) and rules.makes_attributes_in(max(around, key=lambda call: call.name_span).callee)


def callees_of(inference: Inference, keyword: Location, call: Call) -> list[Target]:
    values = inference.values(keyword.source, (*call.receiver, call.name), call.name_span.start)
    return [one for one in values if isinstance(one, Target)]


def has_a_taker(inference: Inference, keyword: Location) -> bool:
    """The function that is called declares a parameter of this name itself."""
    if not (call := call_with(inference, keyword)):
        return True
    callees = callees_of(inference, keyword, call)
    if not callees and call.receiver:
        callees = inference.namespaces.definitions(call.name, family_of(keyword.path))
    return bool(callees) and all(_declares(inference, one, keyword.text) for one in callees)


def _declares(inference: Inference, callee: Target, name: str) -> bool:
    hierarchy = inference.hierarchy
    if callee.symbol.kind not in TYPE_KINDS:
        return named_parameter(inference, callee, name) is not None
    if hierarchy.constructing(callee):
        return constructor_taking(inference, callee, name) is not None
    return bool(hierarchy.lookup(callee, name))


def constructor_taking(inference: Inference, made: Target, name: str) -> Target | None:
    """The first of the type's lineage to declare the keyword, unless one before it makes an attribute of it."""
    hierarchy = inference.hierarchy
    for one in (one for above in hierarchy.lineage(made) for one in hierarchy.constructors(above)[:1]):
        if named_parameter(inference, one, name):
            return one
        if sets_any_attribute(inference, one):
            break
    return None


def sets_any_attribute(inference: Inference, callee: Target) -> bool:
    """From what it is given: a function, or a type's constructor."""
    hierarchy, rules = inference.hierarchy, conventions_of(callee.source.path)
    if callee.symbol.kind not in TYPE_KINDS:
        return rules.takes_any_keyword(callee)
    return any(
        rules.takes_any_keyword(one) for above in hierarchy.lineage(callee) for one in hierarchy.constructors(above)
    )

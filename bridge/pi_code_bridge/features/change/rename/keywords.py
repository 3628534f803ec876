"""Where a call's keyword goes: to a parameter, or on to become an attribute. It belongs in a thread."""

from dataclasses import replace

from ....analysis.inference import Inference
from ....analysis.references import Certainty, Reference, References
from ....core.source import Location
from ....core.symbols import TYPE_KINDS, Target
from ....core.usage import Call, Parameter
from ....syntax.conventions import conventions_of
from ....workspace.languages import family_of


def named_parameter(inference: Inference, function: Target, name: str) -> Parameter | None:
    """One that a call can give by its keyword."""
    signature = inference.signature(function)
    named = (one for one in (signature.parameters if signature else ()) if one.name == name)
    return next((one for one in named if one.kind in ("either", "keyword")), None)


def _call_with(inference: Inference, keyword: Location) -> Call | None:
    calls = inference.catalog.usage(keyword.source, (keyword.span,)).calls
    return next((call for call in calls if any(one.span.start == keyword.span.start for one in call.arguments)), None)


def _callees(inference: Inference, keyword: Location, call: Call) -> list[Target]:
    values = inference.values(keyword.source, (*call.receiver, call.name), call.name_span.start)
    return [one for one in values if isinstance(one, Target)]


def has_a_taker(inference: Inference, keyword: Location) -> bool:
    """The function that is called declares a parameter of this name itself."""
    if not (call := _call_with(inference, keyword)):
        return True
    callees = _callees(inference, keyword, call)
    if not callees and call.receiver:
        callees = inference.namespaces.definitions(call.name, family_of(keyword.path))
    return bool(callees) and all(_declares(inference, one, keyword.text) for one in callees)


def _declares(inference: Inference, callee: Target, name: str) -> bool:
    hierarchy = inference.hierarchy
    if callee.symbol.kind not in TYPE_KINDS:
        return named_parameter(inference, callee, name) is not None
    if maker := hierarchy.constructing(callee):
        return _declares(inference, hierarchy.constructors(maker)[0], name)
    return bool(hierarchy.lookup(callee, name))


def sets_any_attribute(inference: Inference, callee: Target) -> bool:
    """From what it is given: a function, or a type's constructor."""
    hierarchy, rules = inference.hierarchy, conventions_of(callee.source.path)
    if callee.symbol.kind not in TYPE_KINDS:
        return rules.takes_any_keyword(callee)
    return any(
        rules.takes_any_keyword(one) for above in hierarchy.lineage(callee) for one in hierarchy.constructors(above)
    )


def with_attribute_keywords(inference: Inference, member: Target, found: References) -> References:
    """Gives rows to the keywords that may become the member, as in `View.as_view(template_name=…)`."""
    hierarchy, rules = inference.hierarchy, conventions_of(member.source.path)
    if not rules.introspects:
        return found
    owner = hierarchy.owner(member)

    def is_open(one: Target) -> bool:
        return sets_any_attribute(inference, one)

    def certainty(keyword: Location) -> Certainty | None:
        if not (call := _call_with(inference, keyword)):
            return None
        if not owner:
            return "possible" if call.callee.endswith("patch.multiple") else None
        around = inference.catalog.facts(keyword.source).enclosing(keyword.span.start)
        is_state = around and around.name in rules.state_methods and around.parents == member.symbol.parents
        if is_state or rules.makes_attributes_in(call.callee):
            return "possible"
        callees = _callees(inference, keyword, call)
        named = [*callees, *inference.values(keyword.source, call.receiver, call.name_span.start)]
        types = [one for one in named if isinstance(one, Target) and one.symbol.kind in TYPE_KINDS]
        is_ours = any(set(hierarchy.lookup(one, keyword.text)) & {member, *found.family} for one in types)
        if has_a_taker(inference, keyword) and not (is_ours and not any(map(hierarchy.constructing, types))):
            return None
        if is_ours:
            if all(map(is_open, types)):
                return "confirmed"
            return (
                "possible"
                if any(rules.takes_any_keyword(one) for own in types for one in hierarchy.lineage(own))
                else None
            )
        if any(hierarchy.lookup(one, keyword.text) for one in types):
            return None
        is_field = member.symbol.kind == "field"
        return "possible" if any(map(is_open, callees)) or (is_field and not types and is_open(owner)) else None

    labels = (at for at, other in found.left if other.reason == "label")
    rows = {at: Reference(at, "heuristic", "use", None, sure) for at in labels if (sure := certainty(at))}
    return replace(found, items=[*found.items, *rows.values()], left=[one for one in found.left if one[0] not in rows])

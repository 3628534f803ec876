"""The keywords that may become a member, and so go with its name or its parameters. It belongs in a thread."""

from ...analysis.inference import Inference
from ...analysis.keywords import becomes_an_attribute, call_with, callees_of, has_a_taker, sets_any_attribute
from ...analysis.references import Certainty, Reference, References
from ...core.source import Location
from ...core.symbols import TYPE_KINDS, Target
from ...syntax.conventions import conventions_of
from ...syntax.surroundings import is_assigned
from .handed_out import updates_its_table


def with_attribute_keywords(inference: Inference, member: Target, found: References) -> References:
    """Gives them rows, as in `View.as_view(template_name=…)`."""
    hierarchy, rules = inference.hierarchy, conventions_of(member.source.path)
    if not rules.introspects:
        return found
    owner = hierarchy.owner(member)

    def is_open(one: Target) -> bool:
        return sets_any_attribute(inference, one)

    def certainty(keyword: Location) -> Certainty | None:
        if not (call := call_with(inference, keyword)):
            return None
        if updates_its_table(inference, member, keyword.source, call):
            return "possible"
        if not owner:
            return "possible" if call.callee.endswith("patch.multiple") else None
        around = inference.catalog.facts(keyword.source).enclosing(keyword.span.start)
        is_state = around and around.name in rules.state_methods and around.parents == member.symbol.parents
        if is_state or rules.makes_attributes_in(call.callee):
            return "possible"
        if call.callee == "dict" and becomes_an_attribute(inference, Location(keyword.source, call.name_span)):
            return "possible"
        callees = callees_of(inference, keyword, call)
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
    judged = [(at, sure) for at in labels if (sure := certainty(at))]
    guessed = (row.location for row in found.items if row.certainty == "likely" and is_assigned(*row.location))
    judged += ((at, "confirmed") for at in guessed if certainty(at) == "confirmed")
    return found.with_rows(Reference(at, "heuristic", "use", None, sure) for at, sure in judged)

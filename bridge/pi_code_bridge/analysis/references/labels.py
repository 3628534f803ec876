"""What a keyword or an object's key is to the symbol. It belongs in a thread."""

from ...core.source import Location
from ...core.symbols import Target
from ...core.usage import Chain
from ...syntax.surroundings import is_type_key
from ..inference import Inference
from ..keywords import call_with
from .records import Other, Row, Verdict
from .subject import Subject


def judge_label(inference: Inference, subject: Subject, label: Location) -> Verdict:
    """It is the symbol only where it sets a field of the symbol's type."""
    if not subject.is_set_by_name:
        return Other("label")
    if not (call := call_with(inference, label)):
        return Other("label") if is_type_key(*label) else Row("possible")

    def our_types(chain: Chain) -> list[Target]:
        named = inference.values(label.source, chain, label.span.start)
        return [one for one in subject.heirs if one in named]

    callee = (*call.receiver, call.name)
    if made := our_types(callee):
        is_another = not subject.is_also_parameter and any(_has_constructor(subject, one) for one in made)
        return Other("label") if is_another else Row("confirmed")
    return Row("likely") if our_types(callee[:1]) else Other("label")  # as in `Book.objects.create(title=…)`


def _has_constructor(subject: Subject, made: Target) -> bool:
    """In the type that brings in the field. Its keywords are then its parameters, not the fields."""
    hierarchy = subject.hierarchy
    owners = [one for one in hierarchy.lineage(made) if hierarchy.own_members(one, subject.name)]
    return any(map(hierarchy.constructors, owners))

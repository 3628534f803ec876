"""What a keyword or an object's key is to the symbol. It belongs in a thread."""

from ...core.source import Location, Span
from ...core.symbols import Target
from ...core.usage import Chain
from ...syntax.shorthand import type_of_shorthand
from ...syntax.surroundings import is_type_key
from ..inference import Inference
from ..keywords import call_with
from .records import Other, Row, Verdict
from .subject import Subject

_LOOK_BACK = 2000


def judge_label(inference: Inference, subject: Subject, label: Location) -> Verdict:
    """It is the symbol only where it sets a field of the symbol's type."""
    if not subject.is_set_by_name:
        return Other("label")
    if label.path.endswith(".rs"):
        return _in_struct_literal(inference, subject, label)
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


def _in_struct_literal(inference: Inference, subject: Subject, label: Location) -> Verdict:
    source, name, offset = label.source, type_of_shorthand(label), label.span.start
    named = [inference.type_around(source, offset)] if name == "Self" else inference.namespaces.at(source, name, offset)
    is_qualified = f"::{name}" in source.text(Span(max(0, offset - _LOOK_BACK), offset))
    structs = [one for one in named if isinstance(one, Target) and one.symbol.kind == "struct" and not is_qualified]
    if not structs:
        return Row("possible")
    return Row("confirmed") if any(one in subject.heirs for one in structs) else Other("label")


def _has_constructor(subject: Subject, made: Target) -> bool:
    """In the type that brings in the field. Its keywords are then its parameters, not the fields."""
    hierarchy = subject.hierarchy
    owners = [one for one in hierarchy.lineage(made) if hierarchy.own_members(one, subject.name)]
    return any(map(hierarchy.constructors, owners))

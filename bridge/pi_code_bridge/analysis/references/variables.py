"""Calls of a variable that has the symbol's name because it was given the symbol. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ...core.usage import SELF, Binding
from ..occurrences import Occurrence
from .judging import Judge
from .records import Other, Row, Verdict
from .subject import Key, key_of

Judged = Sequence[tuple[Occurrence, Verdict]]


def through_variables(judge: Judge, judged: Judged) -> dict[Key, Verdict]:
    """After `save = self.save` or `self.save = cart.save`, the variable is the symbol too."""
    lines = {(match.location.path, match.location.line): row for match, row in used_as_value(judged)}
    files = {path for path, _ in lines}
    others = (match for match, verdict in judged if isinstance(verdict, Other) and match.location.path in files)
    found = [
        (match, row)
        for match in others
        for line in _lines_that_take_it(judge, match)
        if (row := lines.get((match.location.path, line)))
    ]
    verdicts = {key_of(match.location): verdict for match, verdict in judged} if found else {}
    attributes = {verdicts[key_of(match.location)]: row for match, row in found if match.is_member}
    found += [(match, attributes[one]) for match, one in judged if one in attributes and one != Other("symbol")]
    if not any(match.role == "call" for match, _ in found):
        return {}
    return {key_of(match.location): Row(row.certainty) for match, row in found}


def used_as_value(judged: Judged) -> list[tuple[Occurrence, Row]]:
    return [(m, row) for m, row in judged if isinstance(row, Row) and row.certainty != "definition" and m.role == "use"]


def _lines_that_take_it(judge: Judge, variable: Occurrence) -> Iterator[int]:
    """Such as `save = self.save` and `save = getattr(x, "save")`."""
    language = judge.subject.language
    for binding in _bindings(judge, variable):
        if binding.value and (binding.value[-1] == binding.name or (language and binding.value[0] in language.by_name)):
            yield variable.location.source.line_of(binding.name_span.start)


def _bindings(judge: Judge, variable: Occurrence) -> list[Binding]:
    (source, span), inference = variable.location, judge.inference
    if not variable.in_code or variable.family != (judge.subject.language and judge.subject.language.family):
        return []
    if not variable.is_member:
        bindings = inference.locals(source, source.text(span), span.start)
        return [] if bindings and judge.site(variable).is_label else bindings
    owner = inference.type_around(source, span.start) if judge.site(variable).receiver == (SELF,) else None
    file, assignments = inference.assignments(owner, source.text(span)) if owner else (None, [])
    return assignments if file == source else []

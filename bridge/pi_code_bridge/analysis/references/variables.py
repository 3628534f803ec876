"""Calls of a variable that has the symbol's name because it was given the symbol. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import Call
from ...syntax.surroundings import is_own_keyword, may_bind
from ...workspace.languages import family_of
from ..arguments import assign
from ..occurrences import Occurrence
from .judging import Judge
from .records import Other, Row, Verdict
from .subject import Key, key_of


def through_variables(judge: Judge, judged: Sequence[tuple[Occurrence, Verdict]]) -> dict[Key, Verdict]:
    """After `save = self.save`, the variable is the symbol too."""
    variables = [match for match, verdict in judged if verdict == Other("local")]
    if not any(match.role == "call" for match in variables):
        return {}
    lines = {(match.location.path, match.location.line): row for match, row in _as_value(judged)}
    files = {path for path, _ in lines}
    return {
        key_of(match.location): Row(row.certainty)
        for match in variables
        if match.location.path in files
        for line in _taken_on(judge, match)
        if (row := lines.get((match.location.path, line)))
    }


def through_callbacks(judge: Judge, judged: Sequence[tuple[Occurrence, Verdict]]) -> dict[Key, Verdict]:
    """A function that is handed on often keeps its name, as a parameter or an attribute."""
    subject, values = judge.subject, [match for match, _ in _as_value(judged) if match.in_code]
    if not values or subject.target.symbol.kind not in ("function", "method"):
        return {}
    calls = [
        match for match, verdict in judged if isinstance(verdict, Other) and match.in_code and match.role == "call"
    ]
    if not (subject.is_attached or subject.target.symbol.local or any(is_own_keyword(*one.location) for one in values)):
        holders = {holder for match in values for holder in _given_to(judge, match)}
        files = {match.location.source for match in values} if not subject.is_member else set()
        calls = [
            m
            for m in calls
            if (m.is_member and m.location.source in files and m.receiver_name in ("self", "this"))
            or any(h.source == m.location.source and h.symbol.span.covers(m.location.span) for h in holders)
        ]
    if not subject.is_attached:
        is_stored = any(match.in_code and match.is_member and match.is_assigned for match, _ in judged)
        calls = [match for match in calls if (is_stored if match.is_member else _is_variable(judge, match))]
    own = (match for match in calls if family_of(match.location.path) == family_of(subject.target.source.path))
    parameters = {parameter for value in values for parameter in _taken_as(judge, value)}
    return {key_of(m.location): Row("dispatch" if _is_one_of(judge, m, parameters) else "possible") for m in own}


def _as_value(judged: Sequence[tuple[Occurrence, Verdict]]) -> list[tuple[Occurrence, Row]]:
    return [(m, row) for m, row in judged if isinstance(row, Row) and row.certainty != "definition" and m.role == "use"]


def _is_variable(judge: Judge, match: Occurrence) -> bool:
    source, span = match.location
    return bool(judge.inference.locals(source, source.text(span), span.start))


def _taken_on(judge: Judge, variable: Occurrence) -> Iterator[int]:
    """The lines such as `save = self.save` and `save = getattr(x, "save")`."""
    (source, span), language = variable.location, judge.subject.language
    for binding in judge.inference.locals(source, source.text(span), span.start):
        if binding.value and (binding.value[-1] == binding.name or (language and binding.value[0] in language.by_name)):
            yield source.line_of(binding.name_span.start)


def _given_to(judge: Judge, value: Occurrence) -> Iterator[Target]:
    """The functions and types that take it as a parameter of its own name, as in `Middleware(get_response)`."""
    for callee, _ in _calls_with(judge, value):
        around = judge.inference.hierarchy.lineage(callee)
        yield from (one for one in around if _has_parameter(judge, one, value.location.text))


def _calls_with(judge: Judge, value: Occurrence) -> Iterator[tuple[Target, Call]]:
    (source, span), inference = value.location, judge.inference
    for call in inference.catalog.usage(source, (span,)).calls:
        if any(argument.value.end == span.end for argument in call.arguments):
            for callee in inference.values(source, (*call.receiver, call.name), call.name_span.start):
                if isinstance(callee, Target) and callee.symbol.kind in CALLABLE_KINDS | TYPE_KINDS:
                    yield callee, call


def _taken_as(judge: Judge, value: Occurrence) -> Iterator[tuple[Target, str]]:
    """The functions that it is an argument of, each with the parameter that takes it."""
    for callee, call in _calls_with(judge, value):
        if callee.symbol.kind in CALLABLE_KINDS and (signature := judge.inference.signature(callee)):
            given = assign(call, signature).given
            yield from ((callee, one.name) for arg, one in given if one and arg.value.end == value.location.span.end)


def _is_one_of(judge: Judge, variable: Occurrence, parameters: set[tuple[Target, str]]) -> bool:
    source, span = variable.location
    bindings = judge.inference.locals(source, source.text(span), span.start) if not variable.is_member else []
    owners = ((variable.facts.enclosing(one.name_span.start), one) for one in bindings if one.kind == "parameter")
    return any(owner and (Target(source, owner), one.name) in parameters for owner, one in owners)


def _has_parameter(judge: Judge, holder: Target, name: str) -> bool:
    spans = tuple(filter(holder.symbol.span.covers, may_bind(holder.source, name)))
    return any(
        one.name == name and one.kind == "parameter" for one in judge.inference.catalog.bindings(holder.source, spans)
    )

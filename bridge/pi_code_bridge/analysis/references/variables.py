"""Calls of a variable that has the symbol's name because it was given the symbol. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...syntax.surroundings import is_own_keyword, may_bind
from ..occurrences import Occurrence
from .judging import Judge
from .records import Other, Row, Verdict
from .subject import Key, key_of


def through_variables(judge: Judge, judged: Sequence[tuple[Occurrence, Verdict]]) -> dict[Key, Verdict]:
    others = [
        (match, verdict)
        for match, verdict in judged
        if verdict in (Other("local"), Other("symbol")) or _is_field(judge, match, verdict)
    ]
    if not any(match.role == "call" for match, _ in others):
        return {}
    values = [(m, v) for m, v in judged if isinstance(v, Row) and v.certainty != "definition" and m.role == "use"]
    holders = {holder for match, _ in values if match.in_code for holder in _given_to(judge, match)}
    # Passed on as `name=name`, or patched in, it can end up under that name anywhere.
    is_loose = judge.subject.is_attached or any(is_own_keyword(*match.location) for match, _ in values)
    verdicts: dict[Key, Verdict] = {}
    lines = {(match.location.path, match.location.line): row for match, row in values}
    files = {path for path, _ in lines}
    for match, verdict in others:
        source, span = match.location
        if match.role == "call" and (
            is_loose or any(one.source == source and one.symbol.span.covers(span) for one in holders)
        ):
            verdicts[key_of(match.location)] = Row("possible")
        for line in _taken_on(judge, match) if verdict == Other("local") and source.path in files else ():
            if row := lines.get((source.path, line)):
                verdicts[key_of(match.location)] = Row(row.certainty)
    return verdicts


def _is_field(judge: Judge, match: Occurrence, verdict: Verdict) -> bool:
    """A use of another symbol, in which ours may have been stored."""
    is_symbol = isinstance(verdict, Other) and verdict.reason == "symbol" and not match.defines
    return is_symbol and (match.is_member or judge.subject.is_attached)


def _taken_on(judge: Judge, variable: Occurrence) -> Iterator[int]:
    """The lines such as `save = self.save` and `save = getattr(x, "save")`."""
    (source, span), language = variable.location, judge.subject.language
    for binding in judge.inference.locals(source, source.text(span), span.start):
        if binding.value and (binding.value[-1] == binding.name or (language and binding.value[0] in language.by_name)):
            yield source.line_of(binding.name_span.start)


def _given_to(judge: Judge, value: Occurrence) -> Iterator[Target]:
    """The functions and types that take it as a parameter of its own name, as in `Middleware(get_response)`."""
    (source, span), inference = value.location, judge.inference
    if value.is_member:
        return
    for call in inference.catalog.usage(source, (span,)).calls:
        if any(argument.value == span for argument in call.arguments):
            for callee in inference.values(source, (*call.receiver, call.name), call.name_span.start):
                if isinstance(callee, Target) and callee.symbol.kind in CALLABLE_KINDS | TYPE_KINDS:
                    around = inference.hierarchy.lineage(callee)
                    yield from (one for one in around if _has_parameter(judge, one, source.text(span)))


def _has_parameter(judge: Judge, holder: Target, name: str) -> bool:
    spans = tuple(filter(holder.symbol.span.covers, may_bind(holder.source, name)))
    return any(
        one.name == name and one.kind == "parameter" for one in judge.inference.catalog.bindings(holder.source, spans)
    )

"""A function that is handed on often keeps its name, as a parameter or an attribute. It belongs in a thread."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import Call
from ...syntax.mentions import is_inert
from ...syntax.names import occurrences
from ...syntax.surroundings import is_called, is_own_keyword
from ...workspace.languages import family_of
from ..arguments import assign
from ..inference import Instance, Value
from ..library import Presence
from ..namespaces import External, Module
from ..occurrences import Occurrence
from .judging import Judge
from .records import Other, Row, Verdict
from .subject import Key, key_of
from .variables import Judged, used_as_value

Parameter = tuple[Target, str]


class Callbacks:
    def __init__(self, judge: Judge, judged: Judged, library: Callable[[], Presence]) -> None:
        self._inference = judge.inference
        self._judge = judge
        self._subject = judge.subject
        self._judged = judged
        self._library = library
        self._is_registered = bool(judge.subject.registrars) and judge.subject.target.symbol.local
        self._values = [match for match, _ in used_as_value(judged) if match.in_code]

    def verdicts(self) -> dict[Key, Verdict]:
        """For the calls that seemed to be of something else."""
        target = self._subject.target
        if not (self._values or self._is_registered) or target.symbol.kind not in ("function", "method"):
            return {}
        others = ((m, other) for m, other in self._judged if isinstance(other, Other) and m.in_code)
        calls = ((m, other) for m, other in others if m.role == "call" and m.family == family_of(target.source.path))
        return {key_of(call.location): verdict for call, other in calls if (verdict := self._verdict(call, other))}

    def _verdict(self, call: Occurrence, other: Other) -> Row | None:
        if self._is_its_parameter(call) or (not call.is_member and self._subject.target in self._held_by(call)):
            return Row("dispatch")
        may_hold_it = self._attribute_may_hold_it(call, other) if call.is_member else self._variable_may_hold_it(call)
        return Row("possible") if self._subject.is_attached or (may_hold_it and self._escapes) else None

    def _variable_may_hold_it(self, call: Occurrence) -> bool:
        source, span = call.location
        if not (bindings := self._inference.locals(source, source.text(span), span.start)):
            return False
        if None not in self._held_by(call):
            return False
        if self._keeps_its_name or not all(one.kind == "parameter" for one in bindings):
            return True
        return any(file == source and one.span.covers(span) for file, one in self._callees)

    def _attribute_may_hold_it(self, call: Occurrence, other: Other) -> bool:
        if self._is_stored and self._keeps_its_name:
            return True
        if self._is_stored and other.reason == "symbol" and other.symbol not in self._methods:
            holders = (one.type for one in self._receivers(call) if isinstance(one, Instance))
            return any(self._inference.assignments(holder, call.location.text)[1] for holder in holders)
        # Where no type has such a method, what is called is an attribute, as in `property(fget).fget(x)`.
        if self._subject.is_member or not self._judge.stand_ins or self._methods or self._library().may_have_method:
            return False
        return not all(isinstance(one, Module | External) for one in self._receivers(call))

    def _held_by(self, variable: Occurrence) -> Sequence[Value]:
        source, span = variable.location
        return self._inference.values(source, (source.text(span),), span.start)

    def _receivers(self, call: Occurrence) -> Sequence[Value]:
        source, span = call.location
        return self._inference.values(source, self._judge.site(call).receiver, span.start)

    @cached_property
    def _keeps_its_name(self) -> bool:
        """A nested function is named for the place that it goes to, and so is one that is passed as `name=name`."""
        return self._subject.target.symbol.local or any(is_own_keyword(*value.location) for value in self._values)

    @cached_property
    def _is_stored(self) -> bool:
        code = (match for match, _ in self._judged if match.in_code)
        return any(one.defines.kind == "field" if one.defines else one.is_member and one.is_assigned for one in code)

    @cached_property
    def _methods(self) -> set[str]:
        """The project's, of that name."""
        return {m.defines.qualified for m, _ in self._judged if m.defines and m.defines.kind == "method"}

    @cached_property
    def _callees(self) -> set[Target]:
        """The functions and types that are given it, with those types' bases."""
        callees = (callee for value in self._values for callee, _ in self._calls_with(value))
        return {one for callee in callees for one in self._inference.hierarchy.lineage(callee)}

    @cached_property
    def _takers(self) -> list[set[Parameter]]:
        """For each use as a value, the parameters that it is an argument for."""
        return [set(self._taken_as(value)) for value in self._values]

    @cached_property
    def _escapes(self) -> bool:
        """It does not, if it only goes to functions that do nothing with it but call it."""
        uses = zip(self._values, self._takers, strict=True)
        going_on = (value for value, takers in uses if not (takers and all(map(self._is_only_called, takers))))
        return self._is_registered or not all(is_inert(*value.location) for value in going_on)

    def _is_only_called(self, parameter: Parameter) -> bool:
        (source, symbol), name = parameter
        if not symbol.body or self._inference.overrides(parameter[0]):
            return False
        facts = self._inference.catalog.facts(source)
        uses = [span for span in occurrences(source, name) if symbol.body.covers(span) and facts.in_code(span.start)]
        return bool(uses) and all(is_called(source, span) for span in uses)

    def _calls_with(self, value: Occurrence) -> Iterator[tuple[Target, Call]]:
        source, span = value.location
        for call in self._inference.catalog.usage(source, (span,)).calls:
            if any(argument.value.end == span.end for argument in call.arguments):
                for callee in self._inference.values(source, (*call.receiver, call.name), call.name_span.start):
                    if isinstance(callee, Target) and callee.symbol.kind in CALLABLE_KINDS | TYPE_KINDS:
                        yield callee, call

    def _taken_as(self, value: Occurrence) -> Iterator[Parameter]:
        for callee, call in self._calls_with(value):
            if callee.symbol.kind in CALLABLE_KINDS and (signature := self._inference.signature(callee)):
                given = assign(call, signature).given
                yield from ((callee, to.name) for one, to in given if to and one.value.end == value.location.span.end)

    def _is_its_parameter(self, call: Occurrence) -> bool:
        source, span = call.location
        bindings = [] if call.is_member else self._inference.locals(source, source.text(span), span.start)
        owners = ((call.facts.enclosing(one.name_span.start), one.name) for one in bindings if one.kind == "parameter")
        own = {(Target(source, owner), name) for owner, name in owners if owner}
        return bool(own) and any(own & takers for takers in self._takers)

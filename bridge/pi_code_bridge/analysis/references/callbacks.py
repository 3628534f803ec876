"""A function that is handed on often keeps its name, as a parameter or an attribute. It belongs in a thread."""

from collections.abc import Callable, Iterator
from functools import cached_property

from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import Call
from ...syntax.mentions import is_inert
from ...syntax.names import occurrences
from ...syntax.surroundings import is_called, is_own_keyword
from ...workspace.languages import family_of
from ..arguments import assign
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
        self._values = [match for match, _ in used_as_value(judged) if match.in_code]

    def verdicts(self) -> dict[Key, Verdict]:
        """For the calls that seemed to be of something else."""
        target = self._subject.target
        if not self._values or target.symbol.kind not in ("function", "method"):
            return {}
        others = (match for match, verdict in self._judged if isinstance(verdict, Other) and match.in_code)
        calls = (one for one in others if one.role == "call" and one.family == family_of(target.source.path))
        return {key_of(call.location): verdict for call in calls if (verdict := self._verdict(call))}

    def _verdict(self, call: Occurrence) -> Row | None:
        if self._is_its_parameter(call):
            return Row("dispatch")
        may_hold_it = self._attribute_may_hold_it if call.is_member else self._variable_may_hold_it
        return Row("possible") if self._subject.is_attached or (may_hold_it(call) and self._escapes) else None

    def _variable_may_hold_it(self, call: Occurrence) -> bool:
        source, span = call.location
        bindings = self._inference.locals(source, source.text(span), span.start)
        if self._subject.target.symbol.local or not all(one.kind == "parameter" for one in bindings):
            return bool(bindings)
        if any(is_own_keyword(*value.location) for value in self._values):
            return bool(bindings)
        return bool(bindings) and any(file == source and one.span.covers(span) for file, one in self._callees)

    def _attribute_may_hold_it(self, call: Occurrence) -> bool:
        if self._is_of_a_method(call):
            return False
        if self._is_stored:
            return True
        # Where no type has such a method, what is called is an attribute, as in `property(fget).fget(x)`.
        if self._subject.is_member or not self._judge.stand_ins or self._has_a_method_of_that_name:
            return False
        source, span = call.location
        receivers = self._inference.values(source, self._judge.site(call).receiver, span.start)
        return not all(isinstance(one, Module | External) for one in receivers)

    def _is_of_a_method(self, call: Occurrence) -> bool:
        """One that is resolved, and that nothing assigns to."""
        source, span = call.location
        receivers = self._inference.values(source, self._judge.site(call).receiver, span.start)
        members = (self._inference.members(one, call.location.text)[:1] for one in receivers)
        is_method = all(
            found and isinstance(found[0], Target) and found[0].symbol.kind == "method" for found in members
        )
        return is_method and not self._is_assigned

    @cached_property
    def _is_assigned(self) -> bool:
        return any(match.in_code and match.is_member and match.is_assigned for match, _ in self._judged)

    @cached_property
    def _is_stored(self) -> bool:
        return self._is_assigned or any(match.defines and match.defines.kind == "field" for match, _ in self._judged)

    @cached_property
    def _has_a_method_of_that_name(self) -> bool:
        in_project = any(match.defines and match.defines.kind == "method" for match, _ in self._judged)
        return in_project or self._library().may_have_method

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
        return not all(is_inert(*value.location) for value in going_on)

    def _is_only_called(self, parameter: Parameter) -> bool:
        (source, symbol), name = parameter
        if not symbol.body or self._inference.is_overridden(parameter[0]):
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

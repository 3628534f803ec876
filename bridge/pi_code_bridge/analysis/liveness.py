"""Which variables flow into and out of a selection, and what keeps it from running somewhere else."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from ..core.control_flow import MODULE, ControlFlow, Step, StepKind, Variable
from ..core.source import Span

_CHANGES = ("write", "delete")
_EFFECTS = ("effect", "await", "yield")


class Liveness:
    def __init__(self, flow: ControlFlow) -> None:
        self.steps, self._enter, self._leave, self._immutable, self._made_from = flow
        self.function = self.steps[self._enter].function
        self.span = Span(self.steps[self._enter].span.start, self.steps[self._leave].span.end)
        self.inside = range(self._enter + 1, self._leave)
        self._mentions: dict[Variable, list[int]] = defaultdict(list)
        for index, step in enumerate(self.steps):
            if step.variable:
                self._mentions[step.variable].append(index)
        self._own = [index for index, step in enumerate(self.steps) if step.function == self.function]

    @cached_property
    def variables(self) -> list[Variable]:
        """Those that the selection mentions, apart from its own blocks' and functions', in order."""
        mentioned = (self.steps[index].variable for index in self.inside)
        return [one for one in dict.fromkeys(mentioned) if one and not self.span.covers(one.scope)]

    def own(self, *kinds: StepKind) -> list[Step]:
        """The selection's steps, without those of the functions in it."""
        steps = (self.steps[index] for index in self.inside)
        return [step for step in steps if step.kind in kinds and step.function == self.function]

    def mentions(self, variable: Variable, inside: bool) -> list[Step]:
        return [self.steps[index] for index in self._mentions[variable] if (index in self.inside) == inside]

    def first_mention(self, variable: Variable) -> int:
        return self._mentions[variable][0]

    def is_changed(self, variable: Variable) -> bool:
        return any(step.kind in _CHANGES for step in self.mentions(variable, inside=True))

    def _reached(self, starts: Iterable[int], stops: Callable[[int], bool], errors: bool = True) -> set[int]:
        """The steps that can follow, with those that stop the search."""
        seen, pending = set(), list(starts)
        while pending:
            step = self.steps[pending.pop()]
            handler = step.on_error if errors else None
            for index in step.following if handler is None else (*step.following, handler):
                if index not in seen:
                    seen.add(index)
                    if not stops(index):
                        pending.append(index)
        return seen

    def _is_unwinding(self, index: int) -> bool:
        """An error that passes through `finally` does not go on with the code after it, nor as a rule after `with`."""
        return self.steps[index].kind in ("unwind", "exit") and not self.steps[index].span.covers(self.span)

    def _changes(self, variable: Variable, *kinds: str) -> set[int]:
        return {index for index in self._mentions[variable] if self.steps[index].kind in (kinds or _CHANGES)}

    def _captures(self, variable: Variable) -> set[int]:
        """The steps that make a function which mentions the variable."""
        places = [self.steps[i].span for i in self._mentions[variable] if self.steps[i].function != self.function]
        closures = (index for index in self._own if self.steps[index].kind == "closure")
        return {index for index in closures if any(map(self.steps[index].span.covers, places))}

    def _reads(self, variable: Variable) -> set[int]:
        """Deleting needs a value too, except where a handler's end does it."""
        deletions = {index for index in self._changes(variable, "delete") if not self.steps[index].declares}
        return self._changes(variable, "read") | deletions | self._captures(variable)

    def _is_live(self, variable: Variable, after: Iterable[int]) -> bool:
        changes = self._changes(variable)
        return not self._reads(variable).isdisjoint(self._reached(after, changes.__contains__))

    def is_read_first(self, variable: Variable) -> bool:
        """Whether the selection can see the value that the variable had before it."""
        changes = self._changes(variable)
        reached = self._reached([self._enter], lambda index: index in changes or index not in self.inside)
        return any(index in self.inside for index in reached & self._reads(variable))

    def is_live_after(self, variable: Variable) -> bool:
        return self._is_live(variable, [self._leave]) or self._was_captured(variable)

    def _was_captured(self, variable: Variable) -> bool:
        """Whether a function that is made outside the selection can exist while that runs."""
        outside = [index for index in self._captures(variable) if index not in self.inside]
        return self._enter in self._reached(outside, lambda _: False)

    def _ends_without(self, stops: set[int]) -> bool:
        def stop(index: int) -> bool:
            return index in stops or index not in self.inside or self._is_unwinding(index)

        return self._leave in self._reached([self._enter], stop)

    @property
    def can_end(self) -> bool:
        """Other than by returning or failing."""
        return self._ends_without(set())

    def is_always_written(self, variable: Variable) -> bool:
        return not self._ends_without(self._changes(variable, "write"))

    def is_always_read(self, variable: Variable) -> bool:
        return self.can_end and not self._ends_without(self._changes(variable, "read"))

    def may_be_bound(self, variable: Variable) -> bool:
        """At the selection's start."""
        deletions = self._changes(variable, "delete")
        return self._enter in self._reached(self._changes(variable, "write"), deletions.__contains__)

    def may_be_unbound(self, variable: Variable) -> bool:
        writes, starts = self._changes(variable, "write"), [self._own[0], *self._changes(variable, "delete")]
        return self._enter in self._reached(starts, lambda index: index in writes or self._is_unwinding(index))

    def is_seen_after_error(self, variable: Variable) -> bool:
        """Whether a handler outside the selection can read a value that the selection gave."""
        writes = [index for index in self._changes(variable) if index in self.inside]
        later = self._reached(writes, lambda index: index not in self.inside)
        handlers = {self.steps[index].on_error for index in later if index in self.inside}
        if not self.may_be_bound(variable):  # code that expects `with` to swallow an error gives it a value first
            handlers = set(map(self._past_exits, handlers))
        return self._is_live(variable, (one for one in handlers if one is not None and one not in self.inside))

    def _past_exits(self, handler: int | None) -> int | None:
        while handler is not None and self.steps[handler].kind == "exit":
            handler = self.steps[handler].on_error
        return handler

    def is_shared(self, variable: Variable) -> bool:
        """Whether some function would see another value, if the selection had a copy of the variable."""
        inside, outside = self.mentions(variable, inside=True), self.mentions(variable, inside=False)
        if not self.function.covers(variable.scope):
            writes = [step for step in outside if step.kind in _CHANGES]
            may_change = bool(self.own("closure", "effect", "await", "yield"))
            is_constant = len(writes) <= 1 and not any(one.span > self.span for one in writes)
            return self.is_changed(variable) or (may_change and not is_constant)
        if any(step.kind in _CHANGES and step.function != self.function for step in outside):
            return True
        if self.is_changed(variable) and self._was_captured(variable):
            writes_inside = [index for index in self._changes(variable) if index in self.inside]
            later = self._reached(writes_inside, lambda index: index not in self.inside)
            if any(index in self.inside and self.steps[index].kind in _EFFECTS for index in later):
                return True
        captured = [step for step in inside if step.function != self.function]
        if any(step.kind in _CHANGES for step in captured) and outside:
            return True
        # A declaration makes a new variable each time that it runs.
        changes = {i for i in self._changes(variable) if self.steps[i].declares not in ("let", "const", "function")}
        is_declared_later = any(
            step.declares in ("let", "const", "class") and step.span > self.span for step in outside
        )
        return bool(captured) and (is_declared_later or bool(changes & self._reached([self._leave], lambda _: False)))

    @property
    def is_last(self) -> bool:
        """Whether its function does nothing after it."""
        later = self._reached([self._leave], lambda _: False, errors=False)
        return all(self.steps[index].kind == "join" for index in later)

    def jumps_out(self) -> bool:
        return any(not self.span.covers(step.span) for step in self.own("jump"))

    def _start_of(self, statement: Span) -> int:
        steps = enumerate(self.steps[: self._leave])
        return max(index for index, step in steps if step.kind == "statement" and step.span == statement)

    def is_guarded(self, statement: Span) -> bool:
        """Whether one run of the statement can evaluate the selection other than once."""
        start = self._start_of(statement)
        if start > self._enter:
            return False
        past = self._reached([start], lambda index: index == self._enter, errors=False)
        again = self._reached([self._leave], lambda index: index == start, errors=False)
        is_deferred = self.steps[start].function != self.function
        return is_deferred or self._enter in again or any(index > self._leave for index in past)

    def overtakes(self, statement: Span) -> bool:
        """Whether evaluating the selection before the rest of the statement can change a result."""
        function, start = self.function, self._start_of(statement)
        earlier = [step for step in self.steps[start : self._enter] if step.function == function]
        own = [self.steps[index] for index in self.inside if self.steps[index].function == function]
        return self._disturbs(earlier, own) or self._disturbs(own, earlier)

    def _disturbs(self, steps: Sequence[Step], others: Sequence[Step]) -> bool:
        seen = {step.variable for step in others if step.variable}
        if any(step.kind in _CHANGES and step.variable in seen for step in steps):
            return True
        effects = [step.span for step in steps if step.kind in _EFFECTS]
        if effects and any(step.kind in ("peek", *_EFFECTS) for step in others):
            return True
        # `a.pop()` and `fill(a)` change what `a + b` gives.
        operations = [step.span for step in others if step.kind == "operate"]
        operands = self._origins(_variables_in(others, operations) - self._immutable)
        if not operands.isdisjoint(self._origins(_variables_in(steps, effects))):
            return True
        # Whoever gives two objects may give the same one twice, which counts only where one is known to change.
        if any(map(self._is_given, operands)) and any(map(self._is_given, self._altered_by(steps))):
            return True
        elsewhere = [step for step in self.steps if step.function not in (self.function, MODULE)]
        is_reached = not operands.isdisjoint(self._altered_by(elsewhere))
        return bool(effects) and (is_reached or any(map(self._is_changed_by_calls, seen)))

    def _origins(self, variables: set[Variable]) -> set[Variable]:
        """With those from which they may have their objects: two that share one may hold the same."""
        found = set(variables)
        for variable in (queue := list(found)):
            queue += (new := self._made_from.get(variable, set()) - found - self._immutable)
            found |= new
        return found

    def _altered_by(self, steps: Sequence[Step]) -> set[Variable]:
        return self._origins(_variables_in(steps, [step.span for step in steps if step.kind == "alter"]))

    def _is_given(self, variable: Variable) -> bool:
        return any(self.steps[index].declares == "parameter" for index in self._mentions[variable])

    def _is_changed_by_calls(self, variable: Variable) -> bool:
        functions = [self.steps[index].function for index in self._changes(variable)]
        return any(one != variable.scope and variable.scope.covers(one) for one in functions)


def _variables_in(steps: Sequence[Step], spans: Sequence[Span]) -> set[Variable]:
    return {step.variable for step in steps if step.variable and any(span.covers(step.span) for span in spans)}

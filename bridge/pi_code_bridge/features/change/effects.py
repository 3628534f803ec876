"""Whether an expression can be dropped, or evaluated in another turn. It belongs in a thread."""

import re
from dataclasses import dataclass, field

from ...analysis.inference import Inference, Instance
from ...core.source import Source, Span
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import Call, Usage
from ...syntax.conventions import conventions_of
from ...syntax.dialects import Dialect
from ...syntax.operands import CONTENTS, footprint, is_deferred, static_parts
from ...workspace.languages import family_of, language_of

_MAX_FUNCTIONS = 24  # that are read for one argument; past them it may do anything


@dataclass
class _Reach:
    """What an argument touches, with all that it calls. Fields and variables are told apart by name alone."""

    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    assigned: set[str] = field(default_factory=set)
    reads_shared: bool = False  # a variable that any function may set
    has_calls: bool = False
    does_anything: bool = False
    functions: set[Target] = field(default_factory=set)

    @property
    def changes_something(self) -> bool:
        return self.does_anything or bool(self.written or self.assigned)


class Effects:
    def __init__(self, inference: Inference, dialect: Dialect) -> None:
        self._inference, self._dialect = inference, dialect

    def changes_something(self, source: Source, argument: Span) -> bool:
        return self._reach(source, argument).changes_something

    def is_made_with_effects(self, variable: Target) -> bool:
        """Its value, or a static part of a script's class, comes from code that may do more than make it."""
        source, symbol = variable
        if family_of(source.path) == "javascript":
            parts = static_parts(source, symbol.name_span) if symbol.kind == "class" else [symbol.span]
            return any(self._sets_or_loads(variable, one) or self._calls_for_effect(source, one) for one in parts)
        is_constructed = family_of(source.path) == "c" and self._is_constructed(variable)
        return is_constructed or self._calls_for_effect(source, symbol.span)

    def _calls_for_effect(self, source: Source, code: Span) -> bool:
        for call in self._inference.catalog.usage(source, (code,)).calls:
            is_run = code.covers(call.name_span) and not is_deferred(source, call.name_span, code)
            if is_run and not conventions_of(source.path).is_plain_maker(call.name):
                self._add_call(reach := _Reach(), source, call)
                if reach.changes_something:
                    return True
        return False

    @staticmethod
    def _sets_or_loads(defined: Target, code: Span) -> bool:
        """As a script's `count++`, `exports.other = 1` and `import("./a")` do."""
        source, found = defined.source, footprint(defined.source, code)
        changed = {*found.written, *map(source.text, found.assigned)} - {defined.symbol.name}
        return bool(changed) or "import" in map(source.text, found.calls)

    def _is_constructed(self, variable: Target) -> bool:
        """C++ runs a constructor for `Registrar registrar;` too."""
        inference, (source, symbol) = self._inference, variable
        types = (one for binding in inference.bindings_of_definition(variable) for one in binding.types)
        made = (one.type for one in inference.declared(source, types) if isinstance(one, Instance))
        return symbol.kind != "field" and any(map(inference.hierarchy.constructing, made))

    def interfere(self, source: Source, first: Span, second: Span) -> bool:
        one, other = self._reach(source, first), self._reach(source, second)
        if self._dialect.moves and not self._names(source, first).isdisjoint(self._names(source, second)):
            return True
        if not self._dialect.orders_reads and not (one.has_calls and other.has_calls):
            return False
        return self._disturbs(source, one, other) or self._disturbs(source, other, one)

    @staticmethod
    def _names(source: Source, argument: Span) -> set[str]:
        return set(map(source.text, footprint(source, argument).variables))

    def _disturbs(self, source: Source, one: _Reach, other: _Reach) -> bool:
        touched = other.read | other.written
        if one.assigned & other.variables:
            return True
        if one.does_anything or CONTENTS in one.written:
            return bool(touched) or other.does_anything or other.reads_shared
        if not one.written:
            return False
        if CONTENTS in touched or not touched.isdisjoint(one.written):
            return True
        # A property may read any field.
        members = (self._inference.namespaces.definitions(name, family_of(source.path)) for name in other.read)
        return any(
            self._inference.is_property(member) or member.symbol.kind == "method"
            for named in members
            for member in named
            if member not in other.functions
        )

    def _reach(self, source: Source, argument: Span) -> _Reach:
        reach = _Reach()
        self._add(reach, source, argument, None)
        return reach

    def _add(self, reach: _Reach, source: Source, code: Span, function: Target | None) -> None:
        """`code` is the argument, or the body of a `function` that it runs."""
        constructs = function is not None and self._inference.hierarchy.is_constructor(function)
        found = footprint(source, code, is_run=function is not None, constructs=constructs)

        def is_outer(name: Span) -> bool:
            bindings = self._inference.locals(source, source.text(name), name.start)
            return not (function and bindings and all(function.symbol.span.covers(one.scope) for one in bindings))

        variables = [name for name in found.variables if name not in found.calls and is_outer(name)]
        assigned = set(map(source.text, filter(is_outer, found.assigned)))
        reach.read |= found.read
        reach.written |= found.written
        reach.variables.update(map(source.text, variables))
        reach.assigned |= assigned
        if (language := language_of(source.path)) and language.implicit_self:  # a bare name may be a field
            reach.read.update(source.text(name) for name in variables if self._is_shared(source, name))
            reach.written |= assigned
        reach.reads_shared = reach.reads_shared or any(self._is_shared(source, name) for name in variables)
        reach.does_anything = reach.does_anything or found.does_anything
        reach.has_calls = reach.has_calls or found.does_anything or bool(found.calls)
        usage = self._inference.catalog.usage(source, tuple(sorted(found.calls))) if found.calls else Usage()
        calls = {call.name_span: call for call in usage.calls}
        for name in found.calls:
            if name in calls and not reach.does_anything:
                self._add_call(reach, source, calls[name])
            else:
                reach.does_anything = True

    def _is_shared(self, source: Source, name: Span) -> bool:
        inference, word = self._inference, source.text(name)
        if bindings := inference.locals(source, word, name.start):
            return self._is_set_by_closure(source, word, bindings[0].scope)
        meant = inference.member_in_scope(source, word, name.start) or inference.namespaces.at(source, word, name.start)
        return not word.isupper() and any(
            isinstance(one, Target) and one.symbol.kind in ("variable", "field") for one in meant
        )

    def _is_set_by_closure(self, source: Source, variable: str, scope: Span) -> bool:
        for one in self._inference.catalog.usage(source, (scope,)).signatures:
            if scope.start < one.span.start and one.span.end <= scope.end:
                found = footprint(source, one.span, is_run=True)
                if variable in map(source.text, found.assigned):
                    return True
        return False

    def _add_call(self, reach: _Reach, source: Source, call: Call) -> None:
        callees = self._callees(source, call)
        if callees is None and re.fullmatch(self._dialect.pure_library, call.callee):
            is_library = not self._inference.namespaces.definitions(call.name, family_of(source.path))
            reach.read.add(CONTENTS)
            reach.does_anything = not is_library
        elif callees is None or self._dialect.has_references or len(reach.functions) > _MAX_FUNCTIONS:
            reach.does_anything = True
        for callee in () if reach.does_anything else callees or ():
            if callee not in reach.functions and callee.symbol.body:
                reach.functions.add(callee)
                self._add(reach, callee.source, callee.symbol.body, callee)

    def _callees(self, source: Source, call: Call) -> list[Target] | None:
        """All that the call can run, if that is in the project's own words."""
        inference, hierarchy = self._inference, self._inference.hierarchy
        callees: list[Target] = []
        for value in inference.values(source, (*call.receiver, call.name), call.name_span.start):
            if not isinstance(value, Target) or value.symbol.kind not in CALLABLE_KINDS | TYPE_KINDS:
                return None
            if value.symbol.kind in TYPE_KINDS:
                if hierarchy.unknown_bases(value) or value.symbol.decorators:
                    return None
                callees += [one for owner in hierarchy.lineage(value) for one in hierarchy.constructors(owner)]
            else:
                family = [value, *hierarchy.family(value).overrides]
                if not any(one.symbol.body for one in family):
                    return None
                callees += family
        language = language_of(source.path)
        is_plain = language and all(language.keeps_signature(one.name) for c in callees for one in c.symbol.decorators)
        return callees if is_plain else None

"""Test fixtures, which a test asks for by naming a parameter after one. It belongs in a thread."""

import os
from collections.abc import Sequence

from ...core.source import Source, Span
from ...core.symbols import CALLABLE_KINDS, Symbol, Target
from ...syntax.literals import content_of
from ...workspace.languages import Language, language_of
from ...workspace.paths import is_inside
from ..fixtures import fixture_decorator, shared_fixture_files
from ..inference import Inference
from ..occurrences import Occurrence
from .records import Other, Row, Verdict


def fixture_options(inference: Inference, one: Target) -> dict[str, str] | None:
    """The keywords of the decorator that makes it a fixture, if one does."""
    source, symbol = one
    language = language_of(source.path)
    if not (decorator := language and language.fixtures and fixture_decorator(symbol, language.fixtures)):
        return None
    calls = (
        call
        for call in inference.catalog.usage(source, (decorator.span,)).calls
        if decorator.span.covers(call.name_span)
    )
    arguments = call.arguments if (call := next(calls, None)) else ()
    return {one.keyword: source.text(content_of(source, one.value)) for one in arguments}


class Requests:
    """Tells which matches of one fixture's name ask for it."""

    def __init__(
        self, inference: Inference, fixture: Target, language: Language, matches: Sequence[Occurrence]
    ) -> None:
        assert language.fixtures
        self._inference = inference
        self._fixture = fixture
        self._rules = language.fixtures
        defined = (Target(match.location.source, match.defines) for match in matches if match.defines)
        self._rivals = {fixture, *(one for one in defined if fixture_options(inference, one) is not None)}

    def verdict(self, match: Occurrence) -> Verdict | None:
        """None where the match is no request, nor a use of one."""
        source, span = match.location
        if literal := match.facts.string_at(span.start):
            calls = self._inference.catalog.usage(source, (literal,)).calls
            asks = any(c.name in self._rules.requests and literal in (a.value for a in c.arguments) for c in calls)
            return self._served(source, span) if asks and content_of(source, literal) == span else None
        if not match.in_code or match.is_member or match.defines:
            return None
        bindings = self._inference.locals(source, source.text(span), span.start)
        parameter = next((binding for binding in bindings if binding.kind == "parameter"), None)
        if not parameter or span in self._inference.catalog.usage(source, (span,)).labels:
            return None
        function = match.facts.enclosing(parameter.name_span.start)
        if not function or not self._is_given_fixtures(match, function, parameter.name_span):
            return None
        return self._served(source, parameter.name_span)

    def _is_given_fixtures(self, match: Occurrence, function: Symbol, parameter: Span) -> bool:
        source = match.location.source
        signature = self._inference.signature(Target(source, function)) if function.kind in CALLABLE_KINDS else None
        if not signature or not any(one.span.covers(parameter) and not one.optional for one in signature.parameters):
            return False
        for holder in self._inference.namespaces.scopes(source).at(parameter.start):
            for name, span in holder.decorators:
                text = source.text(span)
                # A value that the test is parametrised with hides the fixture, unless it is passed to it.
                if name.endswith(self._rules.parameters) and "indirect" not in text:
                    call = next(iter(self._inference.catalog.usage(source, (span,)).calls), None)
                    names = source.text(call.arguments[0].span) if call and call.arguments else ""
                    if match.location.text in "".join(c if c.isalnum() or c == "_" else " " for c in names).split():
                        return False
        is_test = any(test.span == function.span for test in match.facts.tests)
        return is_test or fixture_options(self._inference, Target(source, function)) is not None

    def _served(self, source: Source, request: Span) -> Verdict:
        """The nearest fixture serves: the class's, the file's, then that of the closest shared file."""
        # A fixture that asks for its own name gets the one that it overrides.
        rivals = [one for one in self._rivals if one.source != source or not one.symbol.span.covers(request)]
        nearness = {one: rank for one in rivals if (rank := self._nearness(one, source, request))}
        if not nearness:
            return Other("local")
        best = max(nearness.values())
        if nearness.get(self._fixture) != best:
            return Other("symbol", max(nearness, key=nearness.__getitem__).symbol.qualified)
        return Row("confirmed" if best[0] > 1 else "likely")

    def _nearness(self, fixture: Target, source: Source, request: Span) -> tuple[int, int] | None:
        inference, folder = self._inference, os.path.dirname(fixture.source.path)
        if owner := inference.hierarchy.owner(fixture):
            around = inference.type_around(source, request.start)
            line = inference.hierarchy.lineage(around) if around else []
            nested = owner.source == source and owner.symbol.span.covers(request)
            return (4, -line.index(owner)) if owner in line else (4, -len(line)) if nested else None
        if fixture in inference.namespaces.in_file(source, fixture.symbol.name):
            return 3, 0
        if os.path.basename(fixture.source.path) == self._rules.shared_file:
            return (2, len(folder)) if is_inside(source.path, folder) else None
        for other in shared_fixture_files(inference.namespaces, source, self._rules):
            if fixture in inference.namespaces.in_file(other, fixture.symbol.name):
                return 2, len(os.path.dirname(other.path))
        # A module without tests of its own may be a plugin.
        return None if inference.namespaces.scopes(fixture.source).facts.tests else (1, 0)

"""The fixtures that a test's parameter asks for. It belongs in a thread."""

import os
from collections.abc import Iterator

from ..core.source import Source
from ..core.symbols import Decorator, Symbol, Target
from ..core.usage import Binding
from ..workspace.languages import Fixtures, language_of
from ..workspace.paths import ancestors
from .namespaces import Namespaces, targets_among


def fixtures_for(namespaces: Namespaces, source: Source, parameter: Binding) -> list[Target]:
    """The nearest of that name."""
    language, facts = language_of(source.path), namespaces.scopes(source).facts
    if not (language and (rules := language.fixtures) and (asking := facts.enclosing(parameter.name_span.start))):
        return []
    is_test = any(test.span == asking.span for test in facts.tests)
    # A decorator that names the parameter supplies the value itself.
    is_supplied = any(parameter.name in source.text(decorator.span) for decorator in asking.decorators)
    if not fixture_decorator(asking, rules) and (is_supplied or not is_test):
        return []
    for holder in (source, *shared_fixture_files(namespaces, source, rules)):
        own = [Target(holder, one) for one in namespaces.scopes(holder).named.get(parameter.name, ())]
        named = own or targets_among(namespaces.imported(holder, parameter.name))
        if fixtures := [one for one in named if fixture_decorator(one.symbol, rules) and one.symbol != asking]:
            return fixtures
    return []


def shared_fixture_files(namespaces: Namespaces, source: Source, rules: Fixtures) -> Iterator[Source]:
    """Nearest first."""
    paths = (os.path.join(folder, rules.shared_file) for folder in ancestors(os.path.dirname(source.path)))
    return filter(None, map(namespaces.source, paths))


def fixture_decorator(symbol: Symbol, rules: Fixtures) -> Decorator | None:
    return next((one for one in symbol.decorators if one.name.rpartition(".")[2] == rules.decorator), None)

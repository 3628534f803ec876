"""What pytest and unittest give a test by where it stands: fixtures, marks and hooks. It belongs in a thread."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from ....analysis.fixtures import fixture_decorator, shared_fixture_files
from ....analysis.namespaces import Namespaces, targets_among
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....core.symbols import Symbol, Target
from ....syntax.imports.spelling import is_package
from ....syntax.moving.conventions import is_setting_of_tests
from ....workspace.languages import Fixtures, language_of

_WORD = re.compile(r"[^\W\d]\w*")
_AUTOUSE = re.compile(rb"\bautouse\s*=\s*+(?!False\b)")
_SKIP = re.compile(rb"\b(?:importorskip|skip|raise [\w.]*SkipTest)\(.*")


class RunnerContext:
    """Of the tests in one file."""

    def __init__(self, namespaces: Namespaces, source: Source, rules: Fixtures) -> None:
        self._namespaces, self._rules = namespaces, rules
        self._holders = [source, *shared_fixture_files(namespaces, source, rules)]

    def fixture(self, name: str) -> Target | None:
        named = (one for holder in self._holders for one in self._named(holder, name))
        return next((one for one in named if fixture_decorator(one.symbol, self._rules)), None)

    def _named(self, holder: Source, name: str) -> Iterator[Target]:
        """Also by its decorator's `name=`."""
        yield from targets_among(self._namespaces.in_file(holder, name))
        for found in re.finditer(rb"""\bname\s*=\s*["']%s["']""" % re.escape(name.encode()), holder.data):
            symbol = self._namespaces.scopes(holder).facts.enclosing(found.start())
            if symbol and any(one.span.covers(Span(*found.span())) for one in symbol.decorators):
                yield Target(holder, symbol)

    def asked_for(self, code: str) -> dict[str, Target]:
        """The fixtures that the code names, and those that these ask for."""
        found, words = {}, list(dict.fromkeys(_WORD.findall(code)))
        for word in words:
            if fixture := self.fixture(word):
                found[word] = fixture
                words += (one for one in _WORD.findall(fixture.symbol.signature) if one not in words)
        return found

    @cached_property
    def settings(self) -> dict[str, Location]:
        """What applies to each test without being asked for, by its text."""
        found: list[Location] = []
        for holder in self._holders:
            tops = (one for one in self._namespaces.scopes(holder).facts.symbols if not one.parents)
            applying = (one for one in tops if is_setting_of_tests(one.name) or is_used_unasked(holder, one))
            found += (Location(holder, one.span) for one in applying)
            found += skips_of_file(self._namespaces, holder)
        return {at.text: at for at in found}


def skips_of_file(namespaces: Namespaces, source: Source) -> Iterator[Location]:
    """Outside any definition, so that none of the file runs."""
    facts, starts = namespaces.scopes(source).facts, _SKIP.finditer(source.data)
    skips = (one for one in starts if facts.in_code(one.start()) and not facts.enclosing(one.start()))
    return (Location(source, Span(*one.span())) for one in skips)


def is_used_unasked(source: Source, fixture: Symbol) -> bool:
    return any(_AUTOUSE.search(source.data, *one.span) for one in fixture.decorators)


def changed_context(
    before: Namespaces, after: Namespaces, old: Source, new: str, spans: Sequence[Span]
) -> Iterator[Gap]:
    """For the tests in these spans of a file, which come to stand in the file `new`."""
    language, result = language_of(old.path), after.source(new)
    tests = before.scopes(old).facts.tests
    code = "\n".join(old.text(span) for span in spans if any(span.covers(test.span) for test in tests))
    if not (code and result and language and language.fixtures):
        return
    was, now = RunnerContext(before, old, language.fixtures), RunnerContext(after, result, language.fixtures)
    yield from (Gap("test_setting_lost", (at.place,)) for text, at in was.settings.items() if text not in now.settings)
    gained = (at for text, at in now.settings.items() if text not in was.settings)
    yield from (Gap("test_setting_gained", (at.path,)) for at in gained)
    for name, fixture in was.asked_for(code).items():
        other = now.fixture(name)
        if not other or other.source.text(other.symbol.span) != fixture.source.text(fixture.symbol.span):
            yield Gap("fixture_lost", (fixture.location.place,), name)


def changed_for_files(before: Namespaces, after: Namespaces, files: Mapping[str, str]) -> Iterator[Gap]:
    """`files` leads from each old path to the new."""
    for old, new in files.items():
        if old.endswith(".py") and (source := before.source(old)) and before.scopes(source).facts.tests:
            if os.path.dirname(old) != os.path.dirname(new):
                yield from changed_context(before, after, source, new, [Span(0, len(source.data))])
            if not any(namesakes_of(before, old)):
                yield from namesakes_of(after, new)


def namesakes_of(namespaces: Namespaces, path: str) -> Iterator[Gap]:
    """Outside packages, pytest imports a file of tests by its name alone, and so only one of each name."""
    snapshot, ending = namespaces.snapshot, os.sep + os.path.basename(path)
    loose = [one for one in snapshot.entries if one.endswith(ending) and not is_package(snapshot, os.path.dirname(one))]
    if path in loose and len(loose) > 1 and not snapshot.containing(b"import-mode=importlib", code=False).items:
        yield Gap("test_file_name_taken", tuple(one for one in loose if one != path))

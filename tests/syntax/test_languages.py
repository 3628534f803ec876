"""Each language has a fixture named after it, and beside it in expected/ all that must be found there."""

import pickle
import re
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from pi_code_bridge.core.source import Source
from pi_code_bridge.syntax import parsing
from pi_code_bridge.syntax.extract import calls, facts
from pi_code_bridge.syntax.imports import STRATEGIES
from pi_code_bridge.syntax.names import occurrences
from pi_code_bridge.workspace.languages import LANGUAGES, language_of
from pi_code_bridge.workspace.reading import source_of

FIXTURES = Path(__file__).parents[1] / "fixtures" / "languages"
each_language = pytest.mark.parametrize("name", LANGUAGES)
# A notebook is JSON, which is none in another encoding or when it is cut short.
each_plain_text = pytest.mark.parametrize("name", [name for name in LANGUAGES if name != "notebook"])


def fixture(name):
    [path] = FIXTURES.glob(f"{name}.*")
    return source_of(str(path), path.read_bytes().replace(b"\r\n", b"\n"))


def describe(source):
    found, lines = facts(source), []
    for symbol in found.symbols:
        first, last = source.line_range(symbol.span)
        flags = [flag for flag in ("exported", "secondary", "local") if getattr(symbol, flag)]
        head = " ".join([f"{first}-{last}", symbol.kind, symbol.qualified, *flags])
        lines.append("  " * symbol.depth + " | ".join(filter(None, [head, symbol.signature, symbol.doc])))
    for imported in found.imports:
        names = [name if name == alias else f"{name} as {alias}" for name, alias in imported.names]
        lines.append(f"import {imported.module}: {', '.join(names)}".strip())
    lines.append(f"exports: {', '.join(export.name for export in found.exports)}".strip())
    lines.append(f"tests: {', '.join(test.name for test in found.tests)}".strip())
    lines.append(f"calls: {', '.join(call.callee for call in calls(source))}".strip())
    return "\n".join([*lines, *filter(None, [found.problem, "broken" if found.broken else ""])]) + "\n"


@each_language
def test_everything_in_the_fixture_is_found(name):
    source = fixture(name)
    assert language_of(source.path) is LANGUAGES[name]
    assert describe(source) == (FIXTURES / "expected" / f"{name}.txt").read_text(encoding="utf-8")
    written = [symbol for symbol in facts(source).symbols if symbol.kind != "component"]
    assert all(source.text(symbol.name_span) == symbol.name for symbol in written)


@each_language
def test_prose_is_told_from_code(name):
    source = fixture(name)
    found = facts(source)
    for word, is_code in (("PROSE", False), ("CODE", True)):
        places = occurrences(source, word)
        assert places
        assert [source.line_of(place.start) for place in places if found.in_code(place.start) != is_code] == []


@each_language
@pytest.mark.parametrize(
    "save",
    [lambda data: BOM_UTF8 + data, lambda data: data.replace(b"\n", b"\r\n"), bytes.rstrip],
    ids=["BOM", "CRLF", "no final newline"],
)
def test_how_a_file_was_saved_changes_nothing(name, save):
    source = fixture(name)
    assert describe(source_of(source.path, save(source.stored))) == describe(source)


@each_plain_text
def test_latin_1_changes_nothing(name):
    source = fixture(name)
    saved = Source(source.path, re.sub(rb"(?<=PROS)E", b"\xc9", source.data))
    assert describe(saved).replace("PROS\ufffd", "PROSE") == describe(source)


@each_language
def test_the_row_and_its_queries_are_sound(name):
    language, source = LANGUAGES[name], fixture(name)
    assert parsing.matches(source, language, "facts")
    assert bool(parsing.matches(source, language, "usage")) == (language.family != "css")
    assert not language.imports or language.imports in STRATEGIES
    assert (language.evidence == "heuristic") == (name in ("scss", "sass", "less"))
    assert pickle.loads(pickle.dumps(facts(source))) == facts(source)


@each_plain_text
def test_any_beginning_of_a_file_gives_ordered_facts(name):
    whole = fixture(name)
    for end in range(0, len(whole.data), 13):
        found = facts(Source(whole.path, whole.data[:end]))
        starts = [symbol.span.start for symbol in found.symbols]
        assert not found.problem
        assert starts == sorted(starts)
        assert all(symbol.span.covers(symbol.name_span) and symbol.span.end <= end for symbol in found.symbols)

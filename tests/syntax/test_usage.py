"""Each fixture in usage/ has in expected/ all that must be found on each of its lines."""

import re
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.core.usage import UNKNOWN
from pi_code_bridge.index.record import Record
from pi_code_bridge.syntax import parsing
from pi_code_bridge.syntax.extract import facts
from pi_code_bridge.syntax.usage import usage
from pi_code_bridge.workspace.languages import language_of
from support.marked import files_of

FIXTURES = Path(__file__).parents[1] / "fixtures" / "usage"
NAMES = sorted(path.stem for path in FIXTURES.glob("*.*"))
each_fixture = pytest.mark.parametrize("name", NAMES)


def fixture(name):
    [path] = FIXTURES.glob(f"{name}.*")
    return Source(str(path), path.read_bytes().replace(b"\r\n", b"\n"))


def source_of(text):
    [(path, content)] = files_of(text).items()
    return Source(path, content.encode())


def chain(steps):
    return ".".join(steps).replace(".()", "()").replace(".[]", "[]")


def types(names, between=" | "):
    return between.join(
        chain(name.name) + (f"[{types(name.arguments, ', ')}]" if name.arguments else "") for name in names
    )


def _details(source):
    for symbol in facts(source).symbols:
        if symbol.bases:
            yield symbol.name_span, f"bases {symbol.name}: {types(symbol.bases, ', ')}"
        if symbol.decorators:
            yield symbol.name_span, f"decorators {symbol.name}: {', '.join(each.name for each in symbol.decorators)}"


def _signature(source, signature):
    name = source.text(signature.name_span) if signature.name_span else ""
    listed = ", ".join(f"{each.name}{'?' if each.optional else ''}:{each.kind}" for each in signature.parameters)
    return f"signature {name}({listed})" + (f" -> {types(signature.returns)}" if signature.returns else "")


def _argument(source, argument):
    mark = {"positional": "*", "keywords": "**", "": f"{argument.keyword}=" if argument.keyword else ""}
    return mark[argument.spread] + source.text(argument.value).splitlines()[0] + ("…" if argument.may_expand else "")


def _call(source, call):
    listed = ", ".join(_argument(source, argument) for argument in call.arguments)
    return f"call {chain((*call.receiver, call.name))}" + (f"({listed})" if call.argument_list else "")


def _binding(source, binding):
    scope = "file" if binding.scope == (0, len(source.data)) else "{}-{}".format(*source.line_range(binding.scope))
    declared = f": {types(binding.types)}" if binding.types else ""
    value = f" = {chain(binding.value)}" if binding.value else ""
    return f"{binding.kind} {binding.name}{declared}{value} in {scope}"


def described(source):
    """One line for each line of the source that has any."""
    found = usage(source)
    assert not found.problem
    assert not facts(source).problem
    called = {call.name_span for call in found.calls}
    accesses = [access for access in found.accesses if access.name_span not in called]
    items = [
        *_details(source),
        *((each.name_span or each.span, _signature(source, each)) for each in found.signatures),
        *((each.name_span, _call(source, each)) for each in found.calls),
        *((each.name_span, f"access {chain((*each.receiver, source.text(each.name_span)))}") for each in accesses),
        *((each.name_span, _binding(source, each)) for each in found.bindings),
        *((span, f"label {source.text(span)}") for span in found.labels),
    ]
    lines = {}
    for span, text in sorted(items, key=lambda item: item[0].start):
        lines.setdefault(source.line_of(span.start), []).append(text)
    return "".join(f"{line}: {'; '.join(texts)}\n" for line, texts in lines.items())


@each_fixture
def test_everything_in_the_fixture_is_found(name):
    source = fixture(name)
    assert not facts(source).broken
    assert described(source) == (FIXTURES / "expected" / f"{name}.txt").read_text(encoding="utf-8")


@each_fixture
def test_a_bom_and_crlf_change_nothing(name):
    source = fixture(name)
    assert described(Source(source.path, BOM_UTF8 + source.data.replace(b"\n", b"\r\n"))) == described(source)


@each_fixture
def test_one_word_gives_what_the_whole_file_says_of_it(name):
    source = fixture(name)
    whole = usage(source)
    for word in re.finditer(rb"\w+", source.data):
        span = Span(*word.span())
        part = usage(source, [span])
        for kind in ("signatures", "calls", "accesses", "bindings"):
            every, given = set(getattr(whole, kind)), set(getattr(part, kind))
            assert {item for item in every if item.name_span == span} <= given <= every, (kind, word)
        assert (span in part.labels) == (span in whole.labels)
        around = {call for call in whole.calls if call.argument_list and call.argument_list.covers(span)}
        assert around <= set(part.calls), word


@each_fixture
def test_any_beginning_of_a_file_can_be_read(name):
    whole = fixture(name)
    for end in range(0, len(whole.data), 7):
        found = usage(Source(whole.path, whole.data[:end]))
        assert not found.problem
        assert all(binding.scope.covers(binding.name_span) for binding in found.bindings)


@each_fixture
def test_the_index_gives_back_the_facts_that_it_was_given(name):
    found = facts(fixture(name))
    assert repr(Record.of(found).facts()) == repr(found)


def test_a_string_is_told_from_a_comment_and_a_docstring():
    source = source_of("""
        --- a.py
        "module word"
        def f():
            '''doc word'''
            return patch("a.word", f"{g('word')}")  # word
    """)
    found = facts(source)
    strings = [found.string_at(word.start()) for word in re.finditer(b"word", source.data)]
    assert [span and source.text(span) for span in strings] == [None, None, '"a.word"', "f\"{g('word')}\"", None]


def test_a_very_long_chain_starts_at_something_unknown():
    found = usage(Source("a.py", b"query" + b".filter(1)" * 1500))
    assert len(found.calls) == 1500
    assert (found.calls[0].receiver, found.calls[-1].receiver[0]) == (("query",), UNKNOWN)


def test_a_file_that_cannot_be_parsed_says_why():
    assert "limit" in usage(Source("a.py", b"#" * (parsing.MAX_BYTES + 1))).problem


@pytest.mark.parametrize(
    ("first_line", "expected"),
    [
        ("#!/usr/bin/env python3", "python"),
        ("\ufeff#! /usr/bin/python3.11 -u\r", "python"),
        ("#!/usr/bin/env -S node --no-warnings", "javascript"),
        ("#!/usr/bin/env -S uv run --script", "python"),
        ("#!/bin/sh", "bash"),
        ("#!/usr/bin/env ruby", "ruby"),
        ("#!/usr/bin/perl", None),
        ("python is needed", None),
    ],
)
def test_a_script_is_in_the_language_that_its_first_line_names(tmp_path, first_line, expected):
    script = tmp_path / "v1.2" / "tool"
    script.parent.mkdir()
    assert language_of(str(script)) is None
    script.write_bytes(f"{first_line}\nmain()\n".encode())
    assert getattr(language_of(str(script)), "name", None) == expected


@pytest.mark.parametrize(
    ("path", "text", "body"),
    [
        ("a.py", "def f(a):\n    return a\n", "return a"),
        ("a.ts", "const f = (a) => a + 1;", "a + 1"),
        ("a.go", "package a\ntype S struct { a int }", "{ a int }"),
        ("a.go", "package a\ntype I interface { M() }", "{ M() }"),
        ("a.kt", "object A { val b = 1 }", "{ val b = 1 }"),
        ("a.ex", "defmodule A do\nend", "do\nend"),
        ("a.c", "int f(void);", None),
    ],
)
def test_a_definition_knows_its_body(path, text, body):
    source = Source(path, text.encode())
    span = facts(source).symbols[0].body
    assert (span and source.text(span)) == body


def test_every_branch_of_a_csharp_conditional_is_read():
    source = source_of("""
        --- a.cs
        class Clock {
        #if NET
            void Tick() { Fast(); }
        #else
            void Tock() { Slow(); }
        #endif
            void Stop()
        #if NET
            { }
        #else
            ;
        #endif
        }
    """)
    assert not facts(source).broken
    assert [symbol.name for symbol in facts(source).symbols] == ["Clock", "Tick", "Tock", "Stop"]
    assert [call.name for call in usage(source).calls] == ["Fast", "Slow"]


def test_blocks_nested_past_the_limit_are_refused():
    assert "nested" in usage(Source("a.js", b"{" * 600 + b"}" * 600)).problem

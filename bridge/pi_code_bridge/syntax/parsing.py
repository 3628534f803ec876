"""Turns a file into the matches of its language's queries, or of its patterns, within a deadline."""

import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, cast

import tree_sitter
from tree_sitter import Node, Parser, Query, QueryCursor

from ..core.source import Source, Span
from ..workspace.languages import Language
from .embedded import code_of

MAX_BYTES = 4 << 20
DEADLINE_SECONDS = 10.0
WINDOW = 1000  # the most bytes read of a name, header or doc line, so that cost stays linear
_CHUNK_BYTES = 4096
_MAX_MENDS = 3
_LINE_WITHOUT_BLOCK = re.compile(rb"^([ \t]*+)([^\s#/*].*+)(?!\n(?:[ \t\r]*+\n)*+\1(?:[ \t)\]}]|case\b))", re.MULTILINE)
_COMPILING: dict[tuple[Language, str], threading.Lock] = {}
_HEADING = re.compile(r"^; (Facts|Usage|Shapes)\n", re.MULTILINE)


class Unparsed(Exception):
    """The message says why."""


class Parsed(NamedTuple):
    root: Node
    broken: bool


class Text(NamedTuple):
    """Stands in for a node where there are patterns and no grammar."""

    byte_range: tuple[int, int]

    def child_by_field_name(self, name: str, /) -> None:
        return None


Range = tuple[int, int]
Captures = Mapping[str, Sequence[Node | Text]]
Match = tuple[int, Captures]  # the number is the pattern's place in its file
Section = Literal["facts", "usage", "shapes"]


def matches(source: Source, language: Language, section: Section, within: Span | None = None) -> Sequence[Match]:
    """With `within`, at least the matches that touch it."""
    if language.patterns:
        return _match_patterns(source, language) if section == "facts" else []
    cursor = QueryCursor(query_of(language, section))
    if within:
        cursor.set_byte_range(*within)
    root, overdue = parse(source, language).root, _deadline()
    found = cursor.matches(root, progress_callback=overdue)
    if overdue():
        raise _too_slow()
    return found


@lru_cache(maxsize=8)  # calls can overlap, and a move goes between several versions of two files
def parse(source: Source, language: Language) -> Parsed:
    data = _readable(source, language)
    for pattern in language.blank:
        hidden = re.finditer(pattern.encode(), data, re.MULTILINE)
        data = _blanked(data, [found.span(group) for found in hidden for group in found.groupdict() or [0]])
    grammar, overdue = grammar_of(language.grammar), _deadline()
    root = _root(grammar, data, overdue)
    if not root.has_error:
        return Parsed(root, broken=False)
    with suppress(Unparsed):
        if (simpler := _without_misread(data, root, language)) != data:
            data, root = simpler, _root(grammar, simpler, overdue)
            if not root.has_error:
                return Parsed(root, broken=False)
        # One half-typed line can swallow all that follows it. If the file is sound without that line, leave it out.
        for line in _unfinished_lines(data, root):
            if not (mended := _root(grammar, _blanked(data, [line]), overdue)).has_error:
                return Parsed(mended, broken=True)
    return Parsed(root, broken=True)


def _root(grammar: tree_sitter.Language, data: bytes, overdue: Callable[..., bool]) -> Node:
    try:
        # Only a parse that reads through a callback can be stopped, and 4 KB of stray marks can take a grammar 10 s.
        return Parser(grammar).parse(lambda at, _: data[at : at + _CHUNK_BYTES], progress_callback=overdue).root_node
    except ValueError:
        raise _too_slow() from None


def _without_misread(data: bytes, root: Node, language: Language) -> bytes:
    """Replaces the marks of valid code that the grammar stumbled over. Where it read them well, they stay."""
    simpler = bytearray(data)
    for pattern, stand_in in language.misread.items():
        for found in re.finditer(pattern.encode(), data):
            at, mark = found.start(found.lastindex or 0), root.descendant_for_byte_range(*found.span())
            if data[at : at + 1].isspace() or (mark and (mark.parent or mark).has_error):  # a blank has no node to ask
                simpler[at] = ord(stand_in)
    return bytes(simpler)


def _unfinished_lines(data: bytes, root: Node) -> list[Range]:
    """Lines that leave a bracket or quote open with no block under them: the few nearest to the first error."""
    damaged = [root] if root.is_error else [child for child in root.children if child.has_error]
    if not damaged or len(damaged) > _MAX_MENDS:  # errors all over have no single cause
        return []
    error, end = damaged[0], damaged[-1].end_byte
    start = data.rfind(b"\n", 0, error.start_byte) + 1
    while inner := next((child for child in error.children if child.has_error), None):
        error = inner
    lines = _LINE_WITHOUT_BLOCK.finditer(data, start, end + WINDOW)
    unfinished = [line.span(2) for line in lines if line.start() < end and _leaves_open(line[2].rstrip())]
    return sorted(unfinished, key=lambda line: abs(line[1] - error.start_byte))[:_MAX_MENDS]


def _leaves_open(line: bytes) -> bool:
    if b'"""' in line or line.endswith((b"*/", b"\\")):
        return False
    return len(line.translate(None, b")]}")) > len(line.translate(None, b"([{")) or line.count(b'"') % 2 == 1


def _match_patterns(source: Source, language: Language) -> list[Match]:
    data, overdue, found = _readable(source, language), _deadline(), list[Match]()
    for index, pattern in enumerate(language.patterns):
        for match in re.compile(pattern.encode(), re.MULTILINE).finditer(data):
            found.append((index, {name: [Text(match.span(name))] for name, text in match.groupdict().items() if text}))
            if overdue():
                raise _too_slow()
        if not index:  # the first pattern finds the comments
            data = _blanked(data, [captures["comment"][0].byte_range for _, captures in found if "comment" in captures])
    return found


def _blanked(data: bytes, places: list[Range]) -> bytes:
    if not places:
        return data
    blanked = bytearray(data)
    for start, end in places:
        blanked[start:end] = re.sub(rb"\S", b" ", data[start:end])
    return bytes(blanked)


def check_size(source: Source) -> None:
    if len(source.data) > MAX_BYTES:
        raise Unparsed(f"over the parser's limit of {MAX_BYTES >> 20} MB")


def _readable(source: Source, language: Language) -> bytes:
    """Valid UTF-8 without a BOM, at the same offsets. A stray byte is most likely a Latin-1 letter."""
    check_size(source)
    data = source.data if language.guest else code_of(source)
    if b"\n" not in source.data:
        data = data.replace(b"\r", b"\n")  # with CR alone for line ends, the first comment would never end
    if data.isascii():
        return data
    return re.sub("[\udc80-\udcff]", "_", re.sub("^\ufeff", "\n\n\n", data.decode(errors="surrogateescape"))).encode()


def _deadline() -> Callable[..., bool]:
    """Counts this thread's own time, so that load changes no answer. The wall clock is cheaper to read."""
    wall_end, cpu_end = time.monotonic() + DEADLINE_SECONDS, time.thread_time() + DEADLINE_SECONDS
    return lambda *_: time.monotonic() > wall_end and time.thread_time() > cpu_end


def _too_slow() -> Unparsed:
    return Unparsed(f"parsing took over {DEADLINE_SECONDS:g} s")


@cache
def grammar_of(name: str) -> tree_sitter.Language:
    try:
        import tree_sitter_language_pack as pack

        return pack.get_language(cast("pack.SupportedLanguage", name))
    except (ImportError, LookupError, OSError, ValueError) as error:
        raise Unparsed(f"the {name} grammar did not load ({error})") from None


def query_of(language: Language, section: Section) -> Query:
    """Compiled on first need, and each section apart, since compiling can cost more than parsing."""
    with _COMPILING.setdefault((language, section), threading.Lock()):
        return _compiled(language, section)


@cache
def _compiled(language: Language, section: Section) -> Query:
    grammar = grammar_of(language.grammar)
    try:
        files = [Path(__file__).with_name("queries") / f"{name}.scm" for name in language.queries]
        parts = _HEADING.split("".join("; Facts\n" + file.read_text(encoding="utf-8") for file in files))
        return Query(grammar, "".join(text for title, text in pairwise(parts) if title.lower() == section))
    except (OSError, ValueError) as error:
        raise Unparsed(f"the {language.label} query did not load ({error})") from None

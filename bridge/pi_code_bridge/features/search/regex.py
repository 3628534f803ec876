"""ripgrep's regular expressions, on ripgrep's own engine: Rust's `regex`, whose time is linear in the text.

pydantic-core is the build of that engine with wheels for every platform. It tells only whether a string matches.
"""

import math
import re
import time
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from pydantic_core import SchemaError, SchemaValidator, ValidationError, core_schema

from ...core.errors import BridgeError
from ...core.source import Source, Span
from ...core.words import clip

_MAX_PATTERN = 10_000
_KEPT_PATTERNS = 8
_MAX_KNOWN_FILES = 20_000
_MAX_MATCH = 200  # characters; a longer match is located by its last ones
# A call of the engine cannot be stopped. At worst it takes 10 ns for each byte of text and each part of the pattern.
_MAX_STEPS = 500_000_000
_MAX_PARTS = 100_000  # about the most that the engine compiles
_BLOCK = re.compile(rb"(?s).{1,2000}[^\n]*\n?")  # a file is ruled out whole, then by blocks, and only then by lines
_COUNT = re.compile(r"(\)?)\{(?:[\d ]*,)? *(\d{1,9})[ ,]*\}")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_LINE_FEED = re.compile(r"\\?\n|\\n|\[\\n\]|\\(?:x|u00|U000000)0[aA]|\\[xuU]\{0*[aA]\}")
_CLASS_OR_ESCAPE = re.compile(rf"\[(?:\\.|[^]\\])+\]|{_LINE_FEED.pattern}|\\.")
_SEQUENCE = re.compile(r"(?:[^\\|(\[{]|\\[bBdDsSwW\W])*")  # with no choice, group, class or count
_NOT_REQUIRED = re.compile(r"(?s)\\.|\w\+*[*?]")
_CURE = "Put \\ before ( [ { . * + ? | that stand for themselves, or search for literal text."
_TEXT_ANCHORS = {r"\A": "^", r"\z": "$"}
# The pattern between two characters, so that its anchors and word boundaries hold in a slice of a line.
_INSIDE = "(?s:.)(?:%s)(?s:.)"


class LinePattern:
    """A pattern that matches within one line. Nothing matches a byte that is not UTF-8."""

    def __init__(self, pattern: str, literal: bool, ignore_case: bool) -> None:
        if not 0 < len(pattern) <= _MAX_PATTERN:
            raise BridgeError(f"A pattern has 1 to {_MAX_PATTERN:,} characters.")
        pattern = pattern.encode(errors="replace").decode()
        self._given = re.escape(pattern) if literal else pattern
        tokens = _CLASS_OR_ESCAPE.findall(self._given)
        if any(map(_LINE_FEED.fullmatch, tokens)):
            raise BridgeError("A pattern matches within one line. Search for one of the lines, and ask for context.")
        if re.search(r"(?<!\\)\(\?\w*-\w*m", self._given):
            raise BridgeError("A pattern matches within one line, so the flag m cannot be turned off.")
        self._keeps_carriage_return = "\r" in pattern or r"\r" in tokens
        self._flags = "(?mi)" if ignore_case else "(?m)"
        self._pattern = _CLASS_OR_ESCAPE.sub(lambda token: _TEXT_ANCHORS.get(token[0], token[0]), self._given)
        self.required = b"" if ignore_case else _required_word(self._given)
        self._compiled = cache(self._compile)
        self._anywhere = self._compiled("%s")
        self._most_bytes = _MAX_STEPS // (1 if literal else _most_parts(pattern))
        # Apart, since a pair for each file would set off the garbage collector.
        self._searched: dict[str, Source] = {}
        self._found: dict[Source, Sequence[int]] = {}

    def matches(self, data: bytes) -> bool:
        """Whether the text may hold a match, perhaps across lines. One that is not UTF-8 always may."""
        if data.isascii():
            return self._anywhere.isinstance_python(data)
        try:
            self._anywhere.validate_python(data)
        except ValidationError as error:
            return error.errors(include_url=False)[0]["type"] == "string_unicode"
        return True

    def line_numbers(self, source: Source, deadline: float) -> Sequence[int]:
        """The same with or without a BOM and CRLF. Raises TimeoutError for a line that may take too long."""
        if self._searched.get(source.path) is source:
            return self._found.get(source, ())
        numbers = self._search(source, deadline)
        if time.monotonic() <= deadline and len(self._searched) < _MAX_KNOWN_FILES:
            if numbers:
                self._found[source] = numbers
            self._searched[source.path] = source
        return numbers

    def _search(self, source: Source, deadline: float) -> Sequence[int]:
        data = source.data.removeprefix(BOM_UTF8)
        # A carriage return can hide a match only from `$`.
        if len(data) <= self._most_bytes and not ("$" in self._pattern and b"\r" in data) and not self.matches(data):
            return ()
        if not self._keeps_carriage_return:
            data = data.replace(b"\r\n", b"\n")
        numbers, first = [], 1
        for block in _BLOCK.findall(data):
            if len(block) > self._most_bytes:
                raise TimeoutError
            if self.matches(block):
                numbers += [number for number, match in enumerate(self._each_line(block), first) if match is not None]
            if time.monotonic() > deadline:
                break
            first += block.count(b"\n")
        return numbers

    def _each_line(self, block: bytes) -> Iterable[object]:
        text = block.decode(errors="surrogateescape")
        lines = text.removesuffix("\n").split("\n")
        if not text.isascii() and _NOT_UTF8.search(text):
            return map(self._first_piece, lines)
        return list(self._compiled("%s", each=True).validate_python(lines))

    def first_match(self, source: Source, number: int, deadline: float) -> Span:
        """On a line that matches: the match that ends first, from its earliest start. Past the deadline, a guess."""
        start, end = source.line_span(number)
        if self._keeps_carriage_return and source.data.startswith(b"\r", end):
            end += 1
        line = source.data[start:end].decode(errors="surrogateescape")
        offset, text = self._first_piece(line) or (0, "")
        inside, at_start = self._compiled(_INSIDE).isinstance_python, self._compiled(r"\A" + _INSIDE).isinstance_python
        last = bisect_left(range(len(text)), True, key=lambda at: time.monotonic() > deadline or inside(text[: at + 2]))
        earliest = max(0, last - _MAX_MATCH)
        first = next((at for at in range(earliest, last + 1) if at_start(text[at : last + 2])), earliest)
        return Span(*(start + len(line[: offset + at].encode(errors="surrogateescape")) for at in (first, last)))

    def _first_piece(self, line: str) -> tuple[int, str] | None:
        """The first stretch of UTF-8 that holds a match: its offset, and its text with a character on either side."""
        offset, framed = 0, "\n" + _NOT_UTF8.sub("\ufffd", line) + "\n"
        for piece in _NOT_UTF8.split(line):
            if self._compiled(_INSIDE).isinstance_python(text := framed[offset : offset + len(piece) + 2]):
                return offset, text
            offset += len(piece) + 1
        return None

    def _compile(self, frame: str, each: bool = False) -> SchemaValidator:
        """With `each`, it takes a list of strings and puts None for those that do not match."""
        one = core_schema.str_schema(pattern=self._flags + frame % self._pattern, regex_engine="rust-regex")
        many = core_schema.list_schema(core_schema.with_default_schema(one, default=None, on_error="default"))
        try:
            return SchemaValidator(many if each else one)
        except SchemaError as error:
            cause = str(error).rpartition("rror: ")[2].rstrip(".")
            raise BridgeError(f"Cannot use the regex `{clip(self._given, 80)}`: {cause}. {_CURE}") from None


@lru_cache(maxsize=_KEPT_PATTERNS)
def line_pattern(pattern: str, literal: bool, ignore_case: bool) -> LinePattern:
    """Recent patterns are kept with what they found, so that asking again searches only the files that changed."""
    return LinePattern(pattern, literal, ignore_case)


def _required_word(pattern: str) -> bytes:
    """Text that every match holds; empty unless that is plain to see."""
    words = re.findall(r"(?a)\w+", _NOT_REQUIRED.sub(" ", pattern)) if _SEQUENCE.fullmatch(pattern) else []
    return max(map(str.encode, words), key=len, default=b"")


def _most_parts(pattern: str) -> int:
    """A bound on its size once each counted repetition is written out."""
    counts = _COUNT.findall(pattern)
    parts = len(pattern) + sum(int(times) for is_group, times in counts if not is_group)
    return min(_MAX_PARTS, parts * math.prod(int(times) or 1 for is_group, times in counts if is_group))

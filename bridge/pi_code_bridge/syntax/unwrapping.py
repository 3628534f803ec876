"""Code as if each statement stood on one line with the usual spaces, so that a pattern need not allow for layout.

A formatter spreads a long call over many lines. The text here is for reading only: strings may be altered too.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..core.source import Location, Source, Span

_WINDOW = 600  # bytes on each side of a place in which its statement is looked for
_OPENER, _CLOSER = 0x01, 0x02  # in place of brackets that only let a value take several lines
# Each alternative starts with one fixed byte, which lets the search skip to it.
_LAYOUT = rb"""(?x)
    \n (?: (?<=[%(opening)s](?P<opened>\n)) (?:\s|/\*.*?\*/)*+
         | (?<=(?P<closed>\n)) \s*+ (?=[%(closing)s\x02]|\.\w)
         | (?: (?<=[,=&|]\n) | (?<=\ \+\n) | (?<==>\n) ) (?<=(?P<unfinished>\n)) \s*+
         | (?<=(?P<continued>\n)) \s++ (?= [-+%%|&?:]+\ | (?:and|or)\ | %(clause)s )
         | (?P<blank>\n+) )
    | \\ (?<=(?P<escaped>\\)) \n\s*+
    | , (?: (?<=(?P<last>,)) \s*+ (?=[%(closing)s]) | (?P<tight>) (?=\S) )
    | \x01 (?<=(?P<opener>.)) \s*+ | \x02 (?<=(?P<closer>.))
    | \( (?P<padded>(?:\ |/\*.*?\*/)++) | \[ (?P<padded_item>\ +)
    | \) (?<=[^\s(,](?P<padded_end>\ )\)) | \] (?<=[^\s[,](?P<padded_item_end>\ )\])"""
_GIVE_A_SPACE = ("unfinished", "continued", "tight")
_WRAPPED_VALUE = re.compile(rb" \(\n")


class _Rules(NamedTuple):
    comment: re.Pattern[bytes]
    layout: re.Pattern[bytes]


def _rules(comment: bytes, opening: bytes, closing: bytes, clause: bytes) -> _Rules:
    layout = _LAYOUT % {b"opening": opening, b"closing": closing, b"clause": clause}
    return _Rules(re.compile(rb"%s(?<!\S%s).*" % (comment, comment)), re.compile(layout))


# A line of a comprehension or a conditional has no colon, and opens nothing.
_PYTHON = _rules(b"#", rb"(\[{", rb")\]}", rb"(?:for|if|else)\ [^\n:]*+(?<![(\[{\\\x01])\n")
_OTHERS = _rules(b"//", rb"(\[.", rb")\]", rb"(?!)")


class Unwrapped:
    def __init__(self, source: Source, span: Span) -> None:
        self.source = source
        rules = _PYTHON if source.path.endswith((".py", ".pyi")) else _OTHERS
        code = _with_bare_line_ends(source.data[span.start : span.end], rules)
        if rules is _PYTHON:
            _mark_needless_brackets(code)
        # Of each stretch that was replaced: its start and end here, and its end in the file.
        self._starts, self._ends, self._outer_ends = [-1], [0], [span.start]
        pieces, done = list[bytes | bytearray](), 0
        for found in rules.layout.finditer(code):
            kind = found.lastgroup or ""
            start, space = found.start(kind), b" " if kind in _GIVE_A_SPACE else b""
            pieces += (code[done:start], space)
            self._starts.append(self._ends[-1] + start - done)
            self._ends.append(self._starts[-1] + len(space))
            done = found.end(kind if kind.endswith("_end") else 0)
            self._outer_ends.append(span.start + done)
        self.data = b"".join((*pieces, code[done:]))

    def in_file(self, start: int, end: int) -> Span:
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        outer = self._outer_ends[first] + max(0, start - self._ends[first])
        return Span(outer, max(outer, self._outer_ends[last] + end - self._ends[last]))

    def here(self, offset: int) -> int:
        last = bisect_right(self._outer_ends, offset) - 1
        inner = self._ends[last] + offset - self._outer_ends[last]
        return min((inner, *self._starts[last + 1 : last + 2]))

    def line_at(self, offset: int) -> tuple[int, int]:
        """Here, of an offset in the file."""
        inner = self.here(offset)
        end = self.data.find(b"\n", inner)
        return self.data.rfind(b"\n", 0, inner) + 1, len(self.data) if end < 0 else end


class Hit(NamedTuple):
    text: Unwrapped
    match: re.Match[bytes]

    def at(self, group: int | str = 0) -> Location:
        return Location(self.text.source, self.text.in_file(*self.match.span(group)))

    def near(self, reach: int) -> bytes:
        """With so many bytes on each side."""
        return self.text.data[max(0, self.match.start() - reach) : self.match.end() + reach]

    @property
    def statement(self) -> bytes:
        data, (start, end) = self.text.data, self.match.span()
        return data[data.rfind(b"\n", 0, start) + 1 : data.find(b"\n", end) + 1 or None]


@lru_cache(maxsize=512)
def unwrapped(source: Source, span: Span | None = None) -> Unwrapped:
    return Unwrapped(source, span or Span(0, len(source.data)))


def hits(pattern: re.Pattern[bytes] | bytes, source: Source, within: Span | None = None) -> Iterator[Hit]:
    text = unwrapped(source, within)
    return (Hit(text, found) for found in re.finditer(pattern, text.data))


def places(pattern: re.Pattern[bytes] | bytes, source: Source, within: Span | None = None) -> Iterator[Location]:
    """Of the pattern's group `at`, where that matched."""
    return (hit.at("at" if hit.match.groupdict().get("at") else 0) for hit in hits(pattern, source, within))


def shows(pattern: re.Pattern[bytes] | bytes, source: Source, within: Span | None = None) -> bool:
    return re.search(pattern, unwrapped(source, within).data) is not None


def hits_beside(words: Iterable[bytes], pattern: re.Pattern[bytes] | bytes, source: Source) -> list[Hit]:
    """In the statements that hold one of the words. Where those are few, it is far faster than `hits`."""
    offsets = sorted(offset for word in words for offset in _first_in_lines(source.data, word))
    found = (hit for offset in offsets for hit in hits_in_statement(pattern, source, offset))
    return list({hit.at().span: hit for hit in found}.values())


def _first_in_lines(data: bytes, word: bytes) -> Iterator[int]:
    end = 0
    while (start := data.find(word, end)) >= 0:
        end = data.find(b"\n", start) + 1 or len(data)
        yield start


def hits_in_statement(pattern: re.Pattern[bytes] | bytes, source: Source, offset: int) -> Iterator[Hit]:
    text = _around(source, offset)
    return (Hit(text, found) for found in re.compile(pattern).finditer(text.data, *text.line_at(offset)))


def statement_at(source: Source, offset: int) -> Span:
    text = _around(source, offset)
    return text.in_file(*text.line_at(offset))


def statement(source: Source, offset: int) -> bytes:
    text = _around(source, offset)
    return text.data[slice(*text.line_at(offset))]


def before(source: Source, offset: int) -> bytes:
    """In its statement."""
    text = _around(source, offset)
    return text.data[text.line_at(offset)[0] : text.here(offset)]


def after(source: Source, offset: int) -> bytes:
    """In its statement."""
    text = _around(source, offset)
    return text.data[text.here(offset) : text.line_at(offset)[1]]


def plain_text(at: Location) -> str:
    return unwrapped(*at).data.decode(errors="replace")


def _around(source: Source, offset: int) -> Unwrapped:
    """Places that are near each other share one."""
    start = offset - offset % _WINDOW
    return unwrapped(source, Span(max(0, start - _WINDOW), min(len(source.data), start + 2 * _WINDOW)))


def _with_bare_line_ends(code: bytes, rules: _Rules) -> bytearray:
    """Comments, with the spaces before them, and carriage returns become as many line ends."""
    bare = bytearray(code := code.replace(b"\r", b"\n"))
    for found in rules.comment.finditer(code):
        line = code.rfind(b"\n", 0, found.start()) + 1
        lead = code[line : found.start()].rstrip()
        if not any(lead.count(quote) % 2 for quote in b"\"'`"):  # or it may be the rest of a string
            bare[line + len(lead) : found.end()] = b"\n" * (found.end() - line - len(lead))
    return bare


def _mark_needless_brackets(code: bytearray) -> None:
    """Those that a formatter puts around a long value or condition, and closes at the statement's indentation."""
    for opener in [found.end() - 2 for found in _WRAPPED_VALUE.finditer(code)]:
        line = code[code.rfind(b"\n", 0, opener) + 1 : opener]
        closing = b"\n" + line[: len(line) - len(line.lstrip())] + b")"
        start = code.find(closing, opener, opener + _WINDOW)
        if start > 0 and not code[opener:start].rstrip().endswith(b","):
            code[opener], code[start + len(closing) - 1] = _OPENER, _CLOSER

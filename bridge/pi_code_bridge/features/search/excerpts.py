"""The source that an answer carries: short functions whole, and of a long one the lines that matter."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from ...core.source import Source, Span
from ...core.symbols import Facts, Symbol
from ...index.terms import terms_in
from .functions import Weights

_ALL_BYTES, _ALL_BYTES_IN_DOUBT = 3000, 4500
_FIRST_BYTES, _OTHER_BYTES = 2200, 1300
_MAX_EXCERPTS = 3
LIKELY = 0.08  # the chance for which a further function is worth its room
_SURE = 0.35  # while the first has less of a chance, a possible one is worth it too
_POSSIBLE = 0.02
_AROUND = (7, 20)  # lines on either side of one that matters: at first, and then if there is room
_MAX_HEADER_LINES = 8
_LONG_COMMENT_BYTES = 400


class Focus(NamedTuple):
    """A definition that may be the answer, or else a file."""

    source: Source
    facts: Facts
    symbol: Symbol | None
    marks: Sequence[int] = ()  # offsets that are pointed at, the surest first
    chance: float = 1

    @property
    def span(self) -> Span:
        return self.symbol.span if self.symbol else Span(0, len(self.source.data))


class Excerpt(NamedTuple):
    source: Source
    symbol: Symbol | None
    ranges: list[tuple[int, int]]


def excerpts_of(foci: Sequence[Focus], words: Weights) -> list[Excerpt]:
    """The first two, then the likeliest others for as long as there is room. No line is in two."""
    if not foci:
        return []
    least, room = (LIKELY, _ALL_BYTES) if foci[0].chance >= _SURE else (_POSSIBLE, _ALL_BYTES_IN_DOUBT)
    others = [one for one in (*foci[1:2], *sorted(foci[2:], key=lambda one: -one.chance)) if one.chance >= least]
    excerpts: list[Excerpt] = []
    shown: set[tuple[Source, int]] = set()
    for focus in (foci[0], *others):
        own_room = min(room, _OTHER_BYTES if excerpts else _FIRST_BYTES)
        lines = _whole(focus, own_room) or _in_part(focus, words, own_room)
        if lines and shown.isdisjoint(own := {(focus.source, line) for line in lines}):
            excerpts.append(Excerpt(focus.source, focus.symbol, list(_ranges(lines))))
            room, shown = room - _size(focus.source, lines), shown | own
        if len(excerpts) == _MAX_EXCERPTS:
            break
    return excerpts


def key_lines(focus: Focus, words: Weights) -> list[int]:
    """Those that are pointed at, then its lines of code that hold some of the words, the fullest first."""
    source, facts = focus.source, focus.facts
    first, last = source.line_range(focus.span)

    def fit(line: int) -> float:
        return sum([words.get(term, 0) for term in set(terms_in(source.line_text(line)))])

    marked = [source.line_of(offset) for offset in focus.marks if focus.span.covers(Span(offset, offset))]
    code = (line for line in range(first, last + 1) if facts.in_code(source.line_span(line).start))
    fits = {line: fit(line) for line in code}
    return [*marked, *sorted(filter(fits.get, fits), key=fits.__getitem__, reverse=True)]


def _whole(focus: Focus, room: int) -> set[int]:
    """All its lines, or else all but its long comments. None if those do not fit either."""
    first, last = focus.source.line_range(focus.span)
    lines = set(range(first, last + 1))
    if _size(focus.source, lines) > room:
        lines -= _long_comments(focus)
    return lines if _size(focus.source, lines) <= room else set()


def _in_part(focus: Focus, words: Weights, room: int) -> set[int]:
    """Its header, and the surroundings of as many key lines as fit."""
    source, header, skipped = focus.source, _header(focus), _long_comments(focus)
    first, last = source.line_range(focus.span)
    lines, room = set(header), room - _size(source, header)
    keys = [line for line in key_lines(focus, words) if line not in header]
    for reach, key in product(_AROUND, keys or range(first, last + 1)):
        around = set(range(max(first, key - reach), min(last, key + reach) + 1)) - skipped - lines
        if (room := room - _size(source, around)) < 0:
            break
        lines |= around
    if len(lines) == len(header):
        return set()
    return lines | {line + 1 for line in lines if line + 2 in lines}  # a heading costs as much as one line


def _header(focus: Focus) -> range:
    if not (symbol := focus.symbol):
        return range(0)
    first = focus.source.line_of(symbol.name_span.start)
    before_body = focus.source.data[: symbol.body.start].rstrip() if symbol.body else b""
    return range(first, max(first, min(focus.source.line_of(len(before_body)), first + _MAX_HEADER_LINES)) + 1)


def _long_comments(focus: Focus) -> set[int]:
    """Their lines and those of long docstrings, unless they are pointed at."""
    source, facts, lines = focus.source, focus.facts, set[int]()
    edges = facts.prose[bisect_left(facts.prose, focus.span.start) // 2 * 2 : bisect_right(facts.prose, focus.span.end)]
    for span in map(Span, edges[::2], edges[1::2]):
        if span.end - span.start > _LONG_COMMENT_BYTES and focus.span.covers(span) and not facts.string_at(span.start):
            first, last = source.line_range(span)
            lines.update(range(first, last + 1))
    return lines - set(map(source.line_of, focus.marks))


def _size(source: Source, lines: Iterable[int]) -> int:
    """The same with either line end."""
    return sum([span.end - span.start + 1 for span in map(source.line_span, lines)])


def _ranges(lines: set[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(sorted(lines)), key=lambda pair: pair[1] - pair[0]):
        numbers = [line for _, line in run]
        yield numbers[0], numbers[-1]

"""Writes a bracketed list anew, in the layout that it has, with each item's comments."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..core.edits import TextEdit
from ..core.source import Source, Span
from .modules.text import indent_at, replacement

Piece = bytes | Span  # a span stands for the file's text there, with any splices inside it
_COMMENT = rb"/\*(?s:.*?)\*/|\#\[[^\]]*\]|(?://|\#)[^\r\n]*"
_UP_TO_COMMA = re.compile(rb"((?:\s|\\|%s)*+),?" % _COMMENT)
_REST_OF_LINE = re.compile(rb"(?:[ \t]*+(?:%s))++(?=\r?\n)" % _COMMENT)
_SPACE = re.compile(rb"(?:\s|\\\r?\n)*")


class Splice(NamedTuple):
    """An edit that can hold others, as a call holds the calls in its arguments."""

    span: Span
    pieces: Sequence[Piece]


class Item(NamedTuple):
    pieces: Sequence[Piece]
    was: Span | None = None  # the old item, whose comments it takes


@dataclass
class _Margins:
    space: bytes = b" "
    leading: bytes = b""
    before_comma: bytes = b""
    trailing: bytes = b""  # up to the end of the line


def relisted(source: Source, listed: Span, old: Sequence[Span], new: Sequence[Item], may_trail: bool = True) -> Splice:
    """`listed` has the brackets, unless it is its own only item. With `may_trail`, a final comma stays."""
    if list(old) == [listed]:
        source_margins, has_comma = [_Margins(), _Margins(b""), _Margins(b"")], False
    else:
        source_margins, has_comma = _margins(source, listed, old)
    opening, *between, closing = source_margins
    margins = dict(zip(old, between, strict=True))
    spaces = [one.space for one in between] or [b""]
    is_one_per_line = all(b"\n" in space for space in spaces[1:]) and (len(old) > 1 or has_comma)
    new_line = next((space for space in reversed(spaces) if b"\n" in space), b"")
    usual = new_line if is_one_per_line and new_line else b" "
    line_end, indentation = replacement(source, listed, "\n").data, indent_at(source, listed.start).encode()
    new_line = new_line or line_end + indentation + b"    "

    pieces: list[Piece] = [b"(", opening.trailing]
    must_break = bool(opening.trailing)
    for index, item in enumerate(new):
        own = margins.get(item.was, _Margins()) if item.was else _Margins()
        space = spaces[index] if index < len(spaces) else usual
        if (must_break or b"\n" in own.leading) and b"\n" not in space:
            space = new_line
        comma = b"," if index < len(new) - 1 or (has_comma and may_trail) else b""
        pieces += [space, own.leading, *item.pieces, own.before_comma, comma, own.trailing]
        must_break = bool(own.trailing)
    space = closing.space if new or closing.leading else b""
    if must_break and b"\n" not in space:
        space = line_end + indentation
    return Splice(listed, [*pieces, space, closing.leading, b")"])


def _margins(source: Source, listed: Span, items: Sequence[Span]) -> tuple[list[_Margins], bool]:
    """Those of the opening bracket, each item and the closing bracket; and whether a comma follows the last item."""
    margins, has_comma = [_Margins()], False
    ends, starts = [listed.start + 1, *(item.end for item in items)], [*(item.start for item in items), listed.end - 1]
    for end, start in zip(ends, starts, strict=True):
        gap, previous = source.data[end:start], margins[-1]
        before = _UP_TO_COMMA.match(gap)
        has_comma = bool(before and before.end() > before.end(1))
        if before and has_comma:
            previous.before_comma = before[1] if b"\n" in before[1] and before[1].strip() else before[1].rstrip()
            gap = gap[before.end() :]
        elif len(margins) > 1 and b"\n" not in gap:
            previous.before_comma, gap = gap.rstrip(), gap[len(gap.rstrip()) :]
        if trailing := _REST_OF_LINE.match(gap):
            previous.trailing, gap = trailing[0], gap[trailing.end() :]
        space = match[0] if (match := _SPACE.match(gap)) else b""
        margins.append(_Margins(space, gap[len(space) :]))
    return margins, has_comma


def composed(source: Source, splices: Iterable[Splice]) -> tuple[TextEdit, ...]:
    """The outermost splices that change something, each with the text of those inside it."""
    ordered = sorted({splice.span: splice for splice in splices}.values(), key=lambda s: (s.span.start, -s.span.end))

    def edits(within: Span, first: int) -> list[TextEdit]:
        found: list[TextEdit] = []
        index = bisect_left(ordered, within.start, first, key=lambda splice: splice.span.start)
        while index < len(ordered) and ordered[index].span.start < within.end:
            span, pieces = ordered[index]
            index += 1
            if within.covers(span) and not (found and span.start < found[-1].span.end):
                found.append(TextEdit(span, b"".join(text(piece, index) for piece in pieces)))
        return found

    def text(piece: Piece, first: int) -> bytes:
        if isinstance(piece, bytes):
            return piece
        parts, done = [], piece.start
        for span, data in edits(piece, first):
            parts += [source.data[done : span.start], data]
            done = span.end
        return b"".join((*parts, source.data[done : piece.end]))

    every = edits(Span(0, len(source.data) + 1), 0)
    return tuple(edit for edit in every if edit.data != source.data[edit.span.start : edit.span.end])

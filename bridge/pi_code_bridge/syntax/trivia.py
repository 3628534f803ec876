"""Comments and decorators: what stands around a definition's header without being part of it."""

import re
from bisect import bisect_left
from codecs import BOM_UTF8

from ..core.words import clip
from .parsing import WINDOW, Range

_MAX_DOC = 160
_MAX_ABOVE = 300
_DOC_LINE = re.compile(
    rb"""(?:@\w*doc\s+)?(?:[rRuU](?=["'])|~[sS])?(?:[\s/*#!|^="'{\\-]|<!--|<summary>|@notice|@title|@brief)*+(.*)"""
)
_DOC_END = re.compile(r"""(\*/|\"\"\"|'''|-->|-}|</summary>).*""")


class Trivia:
    def __init__(self, data: bytes, comments: list[Range], decorators: list[Range]) -> None:
        self._data = data
        self._decorators = {start for start, _ in decorators}
        self._ranges: list[Range] = []
        for item in sorted(comments + decorators):
            if not self._ranges or self._ranges[-1][1] <= item[0]:  # not a comment inside a decorator
                self._ranges.append(item)
        self._starts = [start for start, _ in self._ranges] + [len(data) + 1]

    def any_in(self, start: int, end: int) -> bool:
        return self._starts[bisect_left(self._starts, start)] < end

    def strip(self, start: int, end: int) -> bytes:
        """The text without them."""
        text, index = b"", bisect_left(self._starts, start)
        while self._starts[index] < end:
            text += self._data[start : self._starts[index]]
            start = self._ranges[index][1]
            index += 1
        return text + self._data[start:end]

    def above(self, start: int) -> tuple[int, str]:
        """Where the decorators above a definition begin, and the first line of the comment above it."""
        data, doc, edge, attached = self._data, "", start, True
        index = bisect_left(self._starts, start)
        if not index or self._ranges[index - 1][1] <= start - WINDOW:
            return start, ""
        for above in range(index - 1, max(index - _MAX_ABOVE, -1), -1):
            item_start, item_end = self._ranges[above]
            if not 0 <= edge - item_end < WINDOW or data[item_end:edge].strip():
                break
            if item_start in self._decorators:
                start, attached = item_start, True
            elif attached:
                before = data[max(0, item_start - 200) : item_start].rpartition(b"\n")[2]
                attached = not before.removeprefix(BOM_UTF8).strip() and data.count(b"\n", item_end - 1, edge) < 2
                if attached and not data.startswith(b"#!", item_start):
                    doc = self.first_line(item_start, item_end) or doc
            edge = item_start
        return start, doc

    def first_line(self, start: int, end: int) -> str:
        """The first line of text in a comment or docstring."""
        found = _DOC_LINE.match(self._data, start, min(end, start + WINDOW))
        line = found[1].decode(errors="replace") if found else ""
        if (
            (text := _DOC_END.sub("", line)) == line
            and found
            and found.end() == end
            and self._data[start] not in b"/#-"
        ):
            text = line[:-1]  # a closing quote
        return clip(text.rstrip("* \t\r"), _MAX_DOC)

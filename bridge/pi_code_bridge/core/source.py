"""One version of one file, and places in it."""

import hashlib
from array import array
from bisect import bisect_right
from codecs import BOM_UTF8
from io import BytesIO
from itertools import accumulate
from typing import NamedTuple

from .errors import BridgeError
from .notebook import Notebook

_MINIFIED_LINE_BYTES = 300  # on average
_KEPT_NEEDLES = 20


class Span(NamedTuple):
    """Byte offsets; the end is exclusive."""

    start: int
    end: int

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Source:
    """A file's bytes at one moment. Lines end at LF, as in pi's `read`; lines and characters count from 1."""

    __slots__ = ("_digest", "_holds", "_line_starts", "data", "encoding", "notebook", "path", "vocabulary")

    def __init__(self, path: str, data: bytes, encoding: str = "", notebook: Notebook | None = None) -> None:
        """Where the file declares an `encoding`, `data` is its text in UTF-8. Of a `notebook`, it is its cells."""
        self.path = path
        self.data = data
        self.encoding = encoding
        self.notebook = notebook
        self.vocabulary: bytes | None = None  # at least its words, once they are learned
        self._digest = ""
        self._holds: dict[bytes, bool] = {}
        self._line_starts: array[int] | None = None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Source):
            return False
        return self.path == other.path and self.data == other.data and self.notebook == other.notebook

    def __hash__(self) -> int:
        return hash(self.path)

    def __repr__(self) -> str:
        return f"Source({self.path!r})"

    @property
    def stored(self) -> bytes:
        """The bytes on disk."""
        if self.notebook:
            return self.notebook.stored
        try:
            return self.data.decode().encode(self.encoding) if self.encoding else self.data
        except UnicodeError:
            raise BridgeError(f"{self.path} is in {self.encoding}, which cannot hold the new text.") from None

    @property
    def digest(self) -> str:
        if not self._digest:
            self._digest = hashlib.sha256(self.notebook.stored if self.notebook else self.data).hexdigest()[:32]
        return self._digest

    @property
    def line_starts(self) -> "array[int]":
        """The offset of each line, past any BOM, then one past the end of the file."""
        if self._line_starts is None:
            starts = array("I", accumulate(map(len, BytesIO(self.data + b"\n")), initial=0))
            starts[0] = len(BOM_UTF8) if self.data.startswith(BOM_UTF8) else 0
            self._line_starts = starts
        return self._line_starts

    @property
    def line_count(self) -> int:
        ends = self.data.count(b"\n")
        return ends if self.data[-1:] in (b"", b"\n") else ends + 1

    @property
    def is_minified(self) -> bool:
        return len(self.data) > _MINIFIED_LINE_BYTES * (self.data.count(b"\n") + 10)

    def holds(self, needle: bytes) -> bool:
        """Recent answers are kept, so that asking a whole project again scans only the files that changed."""
        if (found := self._holds.get(needle)) is None:
            if len(self._holds) >= _KEPT_NEEDLES:
                self._holds.clear()
            found = self._holds[needle] = needle in self.data
        return found

    def text(self, span: Span) -> str:
        return self.data[span.start : span.end].decode(errors="replace")

    def line_of(self, offset: int) -> int:
        return max(1, bisect_right(self.line_starts, offset))

    def place(self, offset: int) -> str:
        """`path:line`, as a gap names it."""
        return f"{self.path}:{self.line_of(offset)}"

    def line_range(self, span: Span) -> tuple[int, int]:
        """The first and last line that the span touches."""
        return self.line_of(span.start), self.line_of(max(span.start, span.end - 1))

    def line_span(self, first: int, last: int | None = None) -> Span:
        """Lines `first` to `last`, cut at the end of the file, without the final line end."""
        starts = self.line_starts
        if not 1 <= first < len(starts):
            raise BridgeError(f"{self.path} has {self.line_count} lines, so there is no line {first}.")
        start, end = starts[first - 1], starts[min(last or first, len(starts) - 1)] - 1
        return Span(start, end - 1 if self.data.endswith(b"\r", start, end) else end)

    def unindented(self, span: Span) -> Span:
        return Span(span.end - len(self.data[span.start : span.end].lstrip()), span.end)

    def line_text(self, first: int, last: int | None = None) -> str:
        return self.text(self.line_span(first, last))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and character at an offset. A byte that is not UTF-8 counts as one character."""
        line = self.line_of(offset)
        return line, len(self.data[self.line_starts[line - 1] : offset].decode(errors="surrogateescape")) + 1

    def cell_line(self, line: int) -> tuple[int, int] | None:
        """In a notebook, the number of the cell that holds a line, and the line's number in it."""
        cell = self.notebook and self.notebook.cell_at(self.line_span(line).start)
        return (cell.number, line - self.line_of(cell.start) + 1) if cell else None

    def cell_range(self, number: int) -> tuple[int, int]:
        """The first and last line of a notebook's cell."""
        cells = self.notebook.cells if self.notebook else ()
        if not 1 <= number <= len(cells):
            raise BridgeError(f"{self.path} has {len(cells)} cells, so there is no cell {number}.")
        return self.line_range(Span(cells[number - 1].start, cells[number - 1].end))

    def offset(self, line: int, character: int) -> int:
        start, end = self.line_span(line)
        text = self.data[start:end].decode(errors="surrogateescape")
        if not 1 <= character <= len(text) + 1:
            raise BridgeError(f"Line {line} of {self.path} has {len(text)} characters, so there is no {character}.")
        return start + len(text[: character - 1].encode(errors="surrogateescape"))


class Location(NamedTuple):
    source: Source
    span: Span

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def line(self) -> int:
        return self.source.line_of(self.span.start)

    @property
    def place(self) -> str:
        return self.source.place(self.span.start)

    @property
    def character(self) -> int:
        return self.source.position(self.span.start)[1]

    @property
    def text(self) -> str:
        return self.source.text(self.span)

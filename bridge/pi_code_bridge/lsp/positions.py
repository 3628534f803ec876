"""Between our paths and byte offsets, and the protocol's URIs and UTF-16 positions."""

import os
import re
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..core.gaps import Gap
from ..core.magics import python_in
from ..core.source import Location, Source, Span
from ..workspace.languages import is_notebook
from .framing import Json, ServerError

_AS_SCRIPT = ".cells.py"  # a server is shown a notebook's Python as one script, under this name beside it
# A byte that is not UTF-8 goes to the server as Latin-1: one character, as `Source` counts it.
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


@lru_cache(maxsize=4096)
def uri_of(path: str) -> str:
    return Path(path + _AS_SCRIPT if is_notebook(path) else path).as_uri()


@lru_cache(maxsize=4096)
def path_of(uri: str) -> str | None:
    """None for what is not a file, such as a class inside an archive, and for a server's own reading of a notebook."""
    scheme, host, path, *_ = urlsplit(uri, allow_fragments=False)
    if scheme != "file" or is_notebook(path):
        return None
    if is_notebook(path.removesuffix(_AS_SCRIPT)):
        path = path.removesuffix(_AS_SCRIPT)
    path = unquote(path, errors="surrogateescape")
    if os.name == "nt":
        path = f"//{host}{path}" if host else re.sub(r"^/(\w:)", lambda drive: drive[1].upper(), path)
    return os.path.normpath(path)


def _decodes(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def is_utf8(source: Source) -> bool:
    """As it is stored."""
    return source.data.isascii() if source.encoding else _decodes(source.data)


def is_plain(source: Source) -> bool:
    """Servers that read a file themselves disagree on columns after a BOM, or after bytes that are not UTF-8."""
    return not source.notebook and not source.data.startswith(BOM_UTF8) and is_utf8(source)


def text_of(source: Source) -> str:
    data = python_in(source.notebook).code if source.notebook else source.data.removeprefix(BOM_UTF8)
    return data.decode() if _decodes(data) else data.decode(errors="surrogateescape").translate(_AS_LATIN_1)


def word_in(whole: Location, word: str, before: bytes = b"") -> Span | None:
    """Where a server gives a range that holds more than the name. `before` is a pattern for what leads up to it."""
    start, end = whole.span
    match = re.search(before + rb"(?<![\w$])(%b)(?![\w$])" % re.escape(word.encode()), whole.source.data[start:end])
    return Span(start + match.start(1), start + match.end(1)) if match else None


class Mapper:
    """Positions in one source, for a server that also ends lines at `breaks`."""

    def __init__(self, source: Source, breaks: str) -> None:
        self.source = source
        self._breaks = breaks

    @cached_property
    def _starts(self) -> Sequence[int]:
        data, starts = self.source.data, self.source.line_starts
        patterns = [b"\r(?!\n)" if mark == b"\r" else mark for mark in map(str.encode, self._breaks) if mark in data]
        more = [match.end() for match in re.finditer(b"|".join(patterns), data)] if patterns else []
        return sorted([*starts, *more]) if more else starts

    def position(self, offset: int) -> Json:
        line = max(0, bisect_right(self._starts, offset) - 1)
        before = self.source.data[self._starts[line] : offset].decode(errors="surrogateescape")
        return {"line": line, "character": len(before.encode("utf-16-le", "surrogatepass")) // 2}

    def range(self, span: Span) -> Json:
        return {"start": self.position(span.start), "end": self.position(span.end)}

    def offset(self, line: int, character: int) -> int:
        """As the protocol asks, a position past the end of its line or file means that end."""
        if line < 0 or character < 0:
            raise ServerError(Gap("malformed_reply"))
        if line >= len(self._starts) - 1:
            return len(self.source.data)
        start, end = self._starts[line], self._starts[line + 1] - 1
        head = self.source.data[start : min(end, start + character)]
        if head.isascii():
            return start + len(head.removesuffix(b"\r"))
        text = self.source.data[start : min(end + 1, start + 4 * character)].decode(errors="surrogateescape")
        units = text.rstrip("\r\n" + self._breaks).encode("utf-16-le", "surrogatepass")[: 2 * character]
        return start + len(text[: len(units.decode("utf-16-le", "surrogatepass"))].encode(errors="surrogateescape"))

    def span(self, given: Json) -> Span:
        start, end = given["start"], given["end"]
        return Span(self.offset(start["line"], start["character"]), self.offset(end["line"], end["character"]))

    def is_ambiguous(self, span: Span) -> bool:
        """Whether a column here is certain only if the server has our text."""
        line = self.source.line_of(span.start)
        before = self.source.data[self.source.line_starts[line - 1] if line > 1 else 0 : span.start]
        return not is_plain(Source(self.source.path, before, self.source.encoding))

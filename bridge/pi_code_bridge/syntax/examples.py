"""The code of a file's documentation tests as a file of its own, and edits of that as edits of the file."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..core.edits import TextEdit
from ..core.source import Source, Span
from ..workspace.files import Snapshot
from .conventions import conventions_of

SUFFIXES = (".py", ".rs")
_PROMPT = re.compile(rb"[ \t]*(?P<mark>>>>|\.\.\.)(?: |$)")
_RUN_DOCSTRINGS = ("testmod", "DocTestSuite", "-m doctest", "--doctest-modules", "xdoctest", "sphinx.ext.doctest")
_DOC_LINE = re.compile(rb"[ \t]*//[/!] ?(?:# )?")
_RUST_FENCE = re.compile(rb"```\s*(?:(?:rust|no_run|should_panic|edition\d+)[, ]*)*")


class Examples(NamedTuple):
    host: Source
    code: Source  # each example on its own lines, and then the host's code, whose names the examples see
    margins: dict[int, bytes]  # what stands before the code, by line

    def holds(self, offset: int) -> bool:
        return self.code.line_of(offset) in self.margins

    def in_host(self, edits: Iterable[TextEdit]) -> Iterator[TextEdit]:
        for span, data in edits:
            margin = self.margins[self.code.line_of(span.start)].replace(b">>>", b"...")
            yield TextEdit(Span(*map(self._in_host, span)), data.replace(b"\n", b"\n" + margin))

    def _in_host(self, offset: int) -> int:
        line = self.code.line_of(offset)
        return self.host.line_span(line).start + len(self.margins[line]) + offset - self.code.line_span(line).start


def examples_in(host: Source, suffix: str) -> Examples | None:
    """`suffix` is that of their language's files, one of `SUFFIXES`."""
    mark, read = (b">>>", _prompted) if suffix == ".py" else (b"```", _fenced)
    lines = io.BytesIO(host.data).readlines() if host.holds(mark) and not host.notebook else []
    if not (margins := dict(read(lines))):
        return None
    code = (line[len(margins[n]) :] if n in margins else b"\n" for n, line in enumerate(lines, 1))
    # A docstring can end on the line of its last example.
    data = b"".join(_without_closing_quotes(line) for line in code)
    if host.path.endswith(suffix):
        return Examples(host, Source(host.path, data + b"\n" + host.data), margins)
    return Examples(host, Source(host.path + suffix, data), margins)


def are_run(examples: Examples, snapshot: Snapshot) -> bool:
    """Cargo always runs them. A Python project has to ask for that, in its settings or its code."""
    is_docstring = examples.host.path == examples.code.path
    signs = _RUN_DOCSTRINGS if is_docstring else conventions_of(examples.code.path).runs_documents
    return examples.code.path.endswith(".rs") or any(snapshot.containing(s.encode(), code=False).items for s in signs)


def _without_closing_quotes(line: bytes) -> bytes:
    for quotes in (b'"""', b"'''"):
        if line.count(quotes) == 1 and line.rstrip().endswith(quotes):
            return line.replace(quotes, b"")
    return line


def _prompted(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    is_open = False
    for number, line in enumerate(lines, 1):
        prompt = _PROMPT.match(line.rstrip(b"\r\n"))
        is_open = bool(prompt and (is_open or prompt["mark"] == b">>>"))
        if prompt and is_open:
            yield number, prompt[0]


def _fenced(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    fence = b""
    for number, line in enumerate(lines, 1):
        margin = _DOC_LINE.match(line)
        text = line[margin.end() :].strip() if margin else b""
        if not margin or text.startswith(b"```"):
            fence = b"" if fence else text
        elif _RUST_FENCE.fullmatch(fence):
            yield number, margin[0]

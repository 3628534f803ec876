"""The code of a file's documentation tests as a file of its own, and edits of that as edits of the file."""

import io
import os
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..core.edits import TextEdit
from ..core.source import Source, Span
from ..core.symbols import Target
from ..workspace.files import Snapshot
from ..workspace.languages import family_of
from ..workspace.paths import is_documentation, is_test
from .conventions import conventions_of
from .imports import layout_of
from .unwrapping import shows

SUFFIXES = (".py", ".rs")
_PROMPT = re.compile(rb"[ \t]*(?P<mark>>>>|\.\.\.)(?: |$)")
_RUN_DOCSTRINGS = ("testmod", "DocTestSuite", "-m doctest", "--doctest-modules", "xdoctest", "sphinx.ext.doctest")
_DOC_LINE = re.compile(rb"[ \t]*//[/!] ?(?:# )?")
_BLOCK_LINE = re.compile(rb"[ \t]*(?:/\*[*!]|\*(?=\s))? ?(?:# )?")
_RUN_BLOCKS = (b"markdown-docs", b"mktestdocs", b"--codeblocks", b"pytest_examples", b"phmdoctest", b"CodeBlockParser")
_LINE_OF_DOCUMENT = {".py": re.compile(rb""), ".rs": re.compile(rb"(?:# )?")}
_FENCES = {
    ".py": re.compile(rb"```\s*(?:py|python3?)(?! +notest)(?: .*)?"),
    ".rs": re.compile(rb"```\s*(?:(?:rust|no_run|should_panic|edition\d+)[, ]*)*"),
}


class Examples(NamedTuple):
    host: Source
    code: Source  # each example on its own lines, and then what gives the examples their names
    margins: dict[int, bytes]  # what stands before the code, by line
    fenced: Collection[int]  # the lines of blocks that are known to run

    def holds(self, offset: int) -> bool:
        return self.code.line_of(offset) in self.margins

    def in_host(self, edits: Iterable[TextEdit]) -> Iterator[TextEdit]:
        for span, data in edits:
            margin = self.margins[self.code.line_of(span.start)].replace(b">>>", b"...")
            yield TextEdit(self.span_in_host(span), data.replace(b"\n", b"\n" + margin))

    def span_in_host(self, span: Span) -> Span:
        return Span(*map(self._in_host, span))

    def _in_host(self, offset: int) -> int:
        line = self.code.line_of(offset)
        return self.host.line_span(line).start + len(self.margins[line]) + offset - self.code.line_span(line).start


def suffix_of(target: Target) -> str:
    return os.path.splitext(target.source.path)[1]


def examples_in(host: Source, suffix: str, snapshot: Snapshot) -> Examples | None:
    """`suffix` is that of their language's files."""
    is_prompted = suffix == ".py" and host.holds(b">>>")
    if suffix not in SUFFIXES or host.notebook or not (is_prompted or host.holds(b"```")):
        return None
    lines, fenced = io.BytesIO(host.data).readlines(), {}
    if host.path.endswith(".rs") and suffix == ".rs":
        fenced = dict(_fenced(lines, _doc_margins(lines), _FENCES[suffix]))
    elif host.path.endswith(".md") and _is_a_test(host, suffix, snapshot):
        fenced = dict(_fenced(lines, map(_LINE_OF_DOCUMENT[suffix].match, lines), _FENCES[suffix]))
    prompted = dict(_prompted(lines)) if is_prompted else {}
    if not (margins := fenced | prompted):
        return None
    code = (line[len(margins[n]) :] if n in margins else b"\n" for n, line in enumerate(lines, 1))
    # A docstring can end on the line of its last example.
    data = b"".join(_without_closing_quotes(line) for line in code)
    if suffix == ".rs":  # each is a crate of its own
        crates = "".join(f"extern crate {name};\n" for name in layout_of(snapshot).packages("Cargo.toml"))
        data += b"\n" + crates.encode(errors="replace")
    elif host.path.endswith(suffix):
        return Examples(host, Source(host.path, data + b"\n" + host.data), margins, fenced)
    return Examples(host, Source(host.path + suffix, data), margins, fenced)


def are_run(examples: Examples, snapshot: Snapshot) -> bool:
    """Cargo always runs them. A Python project has to ask for that, in its settings or its code."""
    is_docstring = examples.host.path == examples.code.path
    signs = _RUN_DOCSTRINGS if is_docstring else conventions_of(examples.code.path).runs_documents
    return bool(examples.fenced) or any(snapshot.containing(sign.encode(), code=False).items for sign in signs)


def _is_a_test(document: Source, suffix: str, snapshot: Snapshot) -> bool:
    """A crate takes it for documentation, or Python's tests run its blocks."""
    name, family = os.path.basename(document.path).encode(errors="replace"), family_of(f"any{suffix}")
    naming = snapshot.containing(name, family=family).items
    if suffix == ".rs":
        return any(shows(rb"(?:doc = include_str|doctest)!\([^)]*" + re.escape(name), one) for one in naming)
    if any(is_test(snapshot.project_path(one.path)) and one.holds(b"exec(") for one in naming):
        return True
    running = (one for word in _RUN_BLOCKS for one in snapshot.containing(word, code=False).items)
    return any(not is_documentation(snapshot.project_path(one.path)) for one in running)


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


def _doc_margins(lines: Iterable[bytes]) -> Iterator[re.Match[bytes] | None]:
    """What stands before the text of each line of Rust's documentation."""
    is_in_block = False
    for line in lines:
        is_in_block = (is_in_block or line.lstrip().startswith((b"/**", b"/*!"))) and b"*/" not in line
        yield (_BLOCK_LINE if is_in_block else _DOC_LINE).match(line)


def _fenced(
    lines: Iterable[bytes], margins: Iterable[re.Match[bytes] | None], opening: re.Pattern[bytes]
) -> Iterator[tuple[int, bytes]]:
    fence, indent = b"", 0
    for number, (line, margin) in enumerate(zip(lines, margins, strict=True), 1):
        text = line[margin.end() :].strip() if margin else b""
        if not margin or text.startswith(b"```"):
            fence, indent = b"" if fence else text, len(line) - len(line.lstrip(b" "))
        elif opening.fullmatch(fence):
            yield number, margin[0] or line[: min(indent, len(line) - len(line.lstrip(b" ")))]

"""The Python in a notebook's cells, without IPython's magics and shell lines."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .notebook import Notebook
from .source import Location, Span

_BLANKS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))
_IPYTHON_NAMES = frozenset({"display", "get_ipython", "In", "Out", "_", "__"})
_UNTYPED = b"Out"  # a value of which a checker knows nothing
_SYNTAX_CODES = ("invalid-syntax", "None")
_CELL_MAGIC = re.compile(rb"\s*+%%(?P<name>[\w.]+)(?P<arguments>.*)")
_RUN_AS_PYTHON = re.compile(rb"time|timeit|capture|prun|debug|memit|python3?|pypy|px|cython")
# Strings and brackets are matched so that a `%` or `!` which starts a line in them is passed over.
_TOKEN = re.compile(
    rb"(?m)^[ \t]*+(?:[\w., ]++=[ ]*+)?"
    rb"(?P<magic>(?:!(?!=)|%[A-Za-z]|\?|(?:pip|conda|cd|ls|cat|mkdir)[ ]++(?![=(,]|in |if )[\w~/-])(?:\\\r?\n|.)*+)"
    rb"|^[ \t]*+[\w.]++(?P<help>\?\??)[ \t\r]*$|(?P<opening>[([{])|(?P<closing>[)\]}])|#.*|\\\r?\n[ \t]*+."
    rb'''|"""(?s:\\.|.)*?(?:"""|\Z)|\'\'\'(?s:\\.|.)*?(?:\'\'\'|\Z)|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+\''''
)
_MAY_HOLD_MAGIC = re.compile(rb"(?m)[%!?]|^[ \t]*(?:pip|conda|cd|ls|cat|mkdir) ")
_STATEMENT = re.compile(
    rb"(?:%(?:time|timeit|prun|memit|debug|pinfo2?|psource)[ ]++(?:-[nrpsl][ ]?\w+[ ]+|-\w+[ ]+)*+|\?\??)(?P<code>.+)"
)
_PROFILED = re.compile(rb"%[lm]prun(?:[ ]++-f[ ]++[\w.]++)*+[ ]++(?P<code>.+)")
_INTERPOLATED = re.compile(
    rb"-f[ ]++(?P<function>[\w.]++)|(?<![{$])\{(?P<braced>[A-Za-z_][^{}\n]*+)\}|\$(?P<name>[A-Za-z_]\w*+)"
)
_RUN = re.compile(rb"%run[ ]++(?:-\w+[ ]+)*+(?:\./)?(?P<module>[\w/]+)(?:\.py)?(?![\w./-])")


class Python(NamedTuple):
    code: bytes  # at the offsets and on the lines of the notebook's text
    places: list[Span]  # of what is Python, in order
    runs: list[tuple[str, Span]]  # the module of each `%run`


@lru_cache(maxsize=64)
def python_in(notebook: Notebook) -> Python:
    data = notebook.text
    code, places, runs = bytearray(data.translate(_BLANKS)), list[Span](), list[tuple[str, Span]]()
    is_python = notebook.kernel.startswith(("python", "ipython")) or not notebook.kernel
    for cell in notebook.cells:
        if not is_python or cell.kind != "code" or not (body := _python_of(data, Span(cell.start, cell.end))):
            continue
        done = body.start
        for magic in _magics(data, body):
            places.append(_kept(data, Span(done, magic.start), code))
            done = magic.end
            if not data.endswith(b"?", *magic) or data.startswith((b"%", b"!"), magic.start):
                places += _code_in_magic(data, magic, code)
            if run := _RUN.match(data, *magic):
                runs.append((run["module"].decode().replace("/", "."), magic))
        places.append(_kept(data, Span(done, body.end), code))
    return Python(bytes(code), [place for place in places if place.start < place.end], runs)


def is_fine_in_a_cell(at: Location, code: str) -> bool:
    """Of what a checker reports: IPython has names of its own, allows `await` anywhere, and shows a bare value."""
    if not at.source.notebook:
        return False
    is_python = any(
        place.start <= at.span.start < place.end or place.end == at.span.end
        for place in python_in(at.source.notebook).places
    )
    is_awaited = at.text.startswith(("await", "async ")) and code in _SYNTAX_CODES
    return not is_python or is_awaited or at.text in _IPYTHON_NAMES or code == "reportUnusedExpression"


def _kept(data: bytes, span: Span, code: bytearray) -> Span:
    code[span.start : span.end] = data[span.start : span.end]
    return span


def _python_of(data: bytes, cell: Span) -> Span | None:
    """None under a magic such as `%%bash`."""
    if not (magic := _CELL_MAGIC.match(data, *cell)):
        return cell
    is_python = _RUN_AS_PYTHON.fullmatch(magic["name"]) or magic["arguments"].rstrip().endswith(b".py")
    return Span(magic.end(), cell.end) if is_python else None


def _magics(data: bytes, body: Span) -> Iterator[Span]:
    depth, at = 0, body.start if _MAY_HOLD_MAGIC.search(data, *body) else body.end
    while token := _TOKEN.search(data, at, body.end):
        at, kind = token.end(), token.lastgroup
        if kind == "opening":
            depth += 1
        elif kind == "closing":
            depth = max(0, depth - 1)
        elif kind and depth:
            at = token.start(kind) + 1
        elif kind:
            yield Span(*token.span(kind))


def _code_in_magic(data: bytes, magic: Span, code: bytearray) -> Iterator[Span]:
    """Writes a value in the magic's place, and a semicolon before each piece of Python in it."""
    statement = _STATEMENT.match(data, *magic) or _PROFILED.match(data, *magic)
    is_assigned = data[data.rfind(b"\n", 0, magic.start) + 1 : magic.start].strip()
    if statement and is_assigned:
        yield _kept(data, Span(*statement.span("code")), code)
        return
    options = _INTERPOLATED.finditer(data, magic.start, statement.start("code") if statement else magic.end)
    pieces = [found.span(found.lastgroup or 0) for found in options if statement or not found["function"]]
    value = b"0"
    if is_assigned and (size := len(data[magic.start : magic.end].splitlines()[0])) >= len(_UNTYPED):
        # Where it can, it fills the line, so that a definition ends with it.
        value = _UNTYPED if pieces or size < len(_UNTYPED) + 2 else b"(%b)" % _UNTYPED.ljust(size - 2)
    done = magic.start + len(value)
    code[magic.start : done] = value
    for start, end in [*pieces, statement.span("code")] if statement else pieces:
        if start > done and data.find(b"\n", done, start) < 0:
            code[start - 1 : start] = b";"
            _kept(data, Span(start, end), code)
        yield Span(start, end)

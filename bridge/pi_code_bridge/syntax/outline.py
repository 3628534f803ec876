"""Builds a file's symbols from the definitions that its query matched. Nesting comes from spans alone."""

import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterable
from string import ascii_letters
from typing import NamedTuple

from ..core.source import Span
from ..core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Named, Symbol
from ..core.words import clip
from ..workspace.languages import Language
from .parsing import Captures, Unparsed

MODULE_KINDS = frozenset({"module", "namespace"})
_OWNER_KINDS = TYPE_KINDS | {"impl"}
_OTHER_KINDS = {"event", "error", "property", "selector", "element"}
KINDS = CALLABLE_KINDS | _OWNER_KINDS | VALUE_KINDS | MODULE_KINDS | _OTHER_KINDS
_AS_MEMBER = {"function": "method", "variable": "field"}

MAX_DEPTH = 200
_MAX_SIGNATURE = 200
_MAX_DOC = 160
_WINDOW = 1000  # bytes looked at for a header or a doc line, so that cost stays linear
_KEYWORD_BYTES = (ascii_letters + " ").encode()
_QUALIFIERS = re.compile(rb"(?:[\w\x80-\xff]*(?:<.*>)?\s*(?:::|[.:\\])\s*)*")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)[<\[].*?[>\]](?=::|$)", re.DOTALL)
_WORD = re.compile(r"[\w$]+")
_DOC_LINE = re.compile(rb"""(?:[rRuU](?=["'])|~[sS])?(?:[\s/*#!|^="'{\\-]|<summary>|@notice|@title|@?brief\b)*+(.*)""")
_DOC_END = re.compile(r"""(\*+/|\"\"\"|'''|-->|-}|</summary>).*""")

Range = tuple[int, int]


class Definition(NamedTuple):
    """Sorts outermost first. Without a kind, it is a function's body that has no name."""

    start: int
    negated_end: int
    name_start: int
    kind: str
    captures: Captures


class Outline:
    def __init__(self, data: bytes, language: Language, comments: list[Range], decorators: list[Range]) -> None:
        self.symbols: list[Symbol] = []
        self.tests: list[Named] = []
        self._data = data
        self._public = re.compile(language.public.encode())
        self._test = re.compile(language.test.encode()) if language.test else None
        self._decorators = {start for start, _ in decorators}
        self._asides: list[Range] = []
        for aside in sorted(comments + decorators):
            if not self._asides or self._asides[-1][1] <= aside[0]:  # not a comment inside a decorator
                self._asides.append(aside)
        self._aside_starts = [start for start, _ in self._asides] + [len(data) + 1]
        self._values: set[tuple[tuple[str, ...], str]] = set()
        self._last_name_end = 0

    def build(self, definitions: Iterable[Definition]) -> None:
        # For each open definition: its start and end, the innermost symbol, and whether that is a function's body.
        stack: list[tuple[int, int, Symbol | None, bool]] = [(-1, len(self._data) + 1, None, False)]
        for start, negated_end, _, kind, captures in sorted(definitions):
            end = -negated_end
            while stack[-1][1] <= start or (kind and stack[-1][0] == start and stack[-1][1] == end):
                stack.pop()
            _, _, parent, in_body = stack[-1]
            if kind in VALUE_KINDS and "hoisted" not in captures:
                if in_body:
                    continue
                if parent and parent.kind in VALUE_KINDS:  # `a = b = 1` makes siblings
                    stack.pop()
                    _, _, parent, in_body = stack[-1]
            if not kind:
                stack.append((-1, end, parent, True))
                continue
            if parent and parent.depth >= MAX_DEPTH:
                raise Unparsed(f"definitions are nested over {MAX_DEPTH} deep")
            if "clause" in captures and self._continue_clause(captures, end, parent):
                continue
            symbol = self._symbol(kind, captures, start, end, parent, in_body)
            self.symbols.append(symbol)
            stack.append((start, end, symbol, kind in CALLABLE_KINDS))

    def _continue_clause(self, captures: Captures, end: int, parent: Symbol | None) -> bool:
        """One function may be written as several clauses in a row."""
        last = self.symbols[-1] if self.symbols else None
        start, stop = captures["name"][0].byte_range
        if not last or last is parent or last.name != self._data[start:stop].decode(errors="replace"):
            return False
        if last.depth != (parent.depth + 1 if parent else 0) or last.kind not in CALLABLE_KINDS:
            return False
        self.symbols[-1] = last._replace(span=Span(last.span.start, end))
        return True

    def _symbol(
        self, kind: str, captures: Captures, start: int, end: int, parent: Symbol | None, local: bool
    ) -> Symbol:
        data = self._data
        name, name_span, qualifiers = self._name(captures)
        # Words just before a definition, such as `export const`, are part of it.
        before = data[max(start - 60, self._last_name_end) : start]
        start -= len(before[len(before.rstrip(_KEYWORD_BYTES)) :].lstrip())
        self._last_name_end = name_span.end
        aside = bisect_left(self._aside_starts, start)
        header_end = _header_end(data, kind, captures, name_span.end, end)
        lead = self._without_asides(aside, max(start, name_span.start - _WINDOW * 10), name_span.end).lstrip()
        header = lead + self._without_asides(aside, name_span.end, min(header_end, name_span.end + _WINDOW))
        start, doc = self._preamble(aside, start)
        if "doc" in captures:
            doc = self._doc_line(*captures["doc"][0].byte_range).rstrip("\"'")

        parents, depth, exported = qualifiers, 0, self._public.search(lead) is not None
        if parent:
            hoisted = "hoisted" in captures
            parents = (*parent.parents, *qualifiers) if hoisted else (*parent.parents, parent.name, *qualifiers)
            depth = parent.depth + 1
            is_member = not local and parent.kind in _OWNER_KINDS
            local = parent.local or (local and not hoisted)
            exported = exported and (parent.exported or parent.secondary or hoisted)
        if "parent" in captures or (parent and is_member):
            kind = _AS_MEMBER.get(kind, kind)
        elif kind == "variable" and name.isupper():
            kind = "constant"
        secondary = "secondary" in captures
        if kind in VALUE_KINDS:  # the first assignment is the definition
            secondary = secondary or (parents, name) in self._values
            if not secondary:
                self._values.add((parents, name))
        elif self._test and self._test.search(data, start, name_span.end) and kind in CALLABLE_KINDS and not local:
            self.tests.append(Named(name, Span(start, end)))
        signature = " ".join(header.decode(errors="replace").split()).replace("( ", "(").replace(", )", ")")
        signature = clip(signature.replace(" )", ")").rstrip(" :;,={(["), _MAX_SIGNATURE)
        exported = exported and not local
        return Symbol(
            name, kind, Span(start, end), name_span, parents, depth, signature, doc, exported, secondary, local
        )

    def _name(self, captures: Captures) -> tuple[str, Span, tuple[str, ...]]:
        """The name, its place, and the names that qualify it."""
        start, end = captures["name"][0].byte_range
        owner = captures["parent"][0].byte_range if "parent" in captures else None
        if "qualified" in captures and (path := _QUALIFIERS.match(self._data, start, min(end, start + _WINDOW))):
            owner, start = path.span(), path.end()
        name = self._data[start : min(end, start + _WINDOW)].decode(errors="replace")
        if not owner:
            return name, Span(start, end), ()
        text = self._data[max(owner[0], owner[1] - _WINDOW) : owner[1]].decode(errors="replace")
        return name, Span(start, end), tuple(_WORD.findall(_TYPE_ARGUMENTS.sub("", text)))

    def _without_asides(self, index: int, start: int, end: int) -> bytes:
        """The text less its comments and decorators. None of them before `index` is in it."""
        text = b""
        while self._aside_starts[index] < end:
            aside_start, aside_end = self._asides[index]
            if aside_start >= start:
                text += self._data[start:aside_start]
                start = aside_end
            index += 1
        return text + self._data[start:end]

    def _preamble(self, index: int, start: int) -> tuple[int, str]:
        """Where the decorators above a definition begin, and the first line of the comment above it."""
        data, doc, edge, attached = self._data, "", start, True
        for above in range(index - 1, max(index - 300, -1), -1):
            aside_start, aside_end = self._asides[above]
            if not 0 <= edge - aside_end < _WINDOW or data[aside_end:edge].strip():
                break
            if aside_start in self._decorators:
                start, attached = aside_start, True
            else:
                before = data[max(0, aside_start - 200) : aside_start].rpartition(b"\n")[2]
                alone = not before.removeprefix(BOM_UTF8).strip()
                attached = attached and alone and data.count(b"\n", aside_end - 1, edge) < 2
                if attached and not data.startswith(b"#!", aside_start):
                    doc = self._doc_line(aside_start, aside_end) or doc
            edge = aside_start
        return start, doc

    def _doc_line(self, start: int, end: int) -> str:
        line = _DOC_LINE.match(self._data, start, min(end, start + _WINDOW))
        return clip(_DOC_END.sub("", line[1].decode(errors="replace")).strip(), _MAX_DOC) if line else ""


def _header_end(data: bytes, kind: str, captures: Captures, name_end: int, end: int) -> int:
    body = captures["body"][0] if "body" in captures else captures[kind][0].child_by_field_name("body")
    if body and (body_start := body.byte_range[0]) >= name_end:
        return body_start
    if kind in CALLABLE_KINDS and "brief" not in captures:
        return end
    line_end = data.find(b"\n", name_end, min(end, name_end + _WINDOW))
    return end if line_end < 0 else line_end

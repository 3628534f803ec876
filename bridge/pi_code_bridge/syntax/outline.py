"""Builds a file's symbols from its definitions. Nesting comes from spans alone."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from string import ascii_letters, digits

from ..core.source import Span
from ..core.symbols import CALLABLE_KINDS, VALUE_KINDS, Named, Symbol
from ..core.words import clip
from ..workspace.languages import Language
from .definitions import MODULE_KINDS, OWNER_KINDS, Definition
from .details import Details, body_of
from .parsing import WINDOW, Captures, Unparsed
from .trivia import Trivia

_MAX_DEPTH = 200
_MAX_SIGNATURE = 200
_MAX_LEAD = 4 * WINDOW  # before the name, decorators included
_AS_MEMBER = {"function": "method", "variable": "field"}
_REPEATABLE_KINDS = VALUE_KINDS | {"selector"}
_WORD_BYTES = (ascii_letters + digits + "_ ").encode()


class Outline:
    def __init__(
        self, data: bytes, language: Language, trivia: Trivia, details: Details, listed: set[str], exhaustive: bool
    ) -> None:
        """`listed` holds the names in the file's export lists. If those are `exhaustive`, nothing else is exported."""
        self.symbols: list[Symbol] = []
        self.attributes: list[Symbol] = []
        self.exports: list[Named] = []
        self.tests: list[Named] = []
        self._data = data
        self._trivia = trivia
        self._details = details
        self._listed = listed
        self._exhaustive = exhaustive
        self._public = re.compile(language.public)
        self._public_member = re.compile(language.public_member or language.public)
        self._test = re.compile(language.test.encode()) if language.test else None
        self._seen: set[tuple[tuple[str, ...], str]] = set()
        self._last_name_end = 0
        self._last_child: dict[Symbol | None, int] = {}

    def build(self, definitions: Iterable[Definition]) -> None:
        # For each open definition: its start and end, the innermost symbol, and whether that is a function's body.
        stack: list[tuple[int, int, Symbol | None, bool]] = [(-1, len(self._data) + 1, None, False)]
        assigned: list[tuple[Definition, Symbol]] = []
        for definition in sorted(definitions):
            start, negated_end, _, _, kind, _, captures = definition
            end = -negated_end
            while stack[-1][1] <= start:
                stack.pop()
            outer_start, outer_end, parent, in_body = stack[-1]
            if not kind:
                stack.append((-1, end, parent, True))
                continue
            if "assigned" in captures:
                method = parent if "parent" in captures else _method_among([one for _, _, one, _ in stack if one])
                if method:
                    assigned.append((definition, method))
                continue
            is_value = kind in VALUE_KINDS
            # Siblings, as in `a, b = pair` and `a = b = 1`.
            if outer_end == end and (outer_start == start or (is_value and parent and parent.kind in VALUE_KINDS)):
                stack.pop()
                _, _, parent, in_body = stack[-1]
            if in_body and (is_value or "prototype" in captures) and "hoisted" not in captures:
                continue
            if parent and parent.depth >= _MAX_DEPTH:
                raise Unparsed(f"definitions are nested over {_MAX_DEPTH} deep")
            symbol = self._symbol(definition, parent, in_body)
            if "clause" in captures:
                symbol = self._add_clause(symbol, parent)
            else:
                self.symbols.append(symbol)
            stack.append((start, end, symbol, kind in CALLABLE_KINDS))
        self._drop_fields_with_setters()
        self._add_attributes(assigned)

    def _drop_fields_with_setters(self) -> None:
        """A Python constructor's assignment to a property is a use of it."""
        marked = (one for one in self.symbols if one.secondary and one.decorators)
        setters = {(one.parents, one.name) for one in marked if one.decorators[0].name.endswith(".setter")}
        if setters:
            self.symbols[:] = [
                one for one in self.symbols if one.kind != "field" or (one.parents, one.name) not in setters
            ]

    def _add_attributes(self, assigned: Sequence[tuple[Definition, Symbol]]) -> None:
        taken = {(symbol.parents, symbol.name) for symbol in self.symbols} if assigned else set()
        for definition, method in assigned:
            if self._data.endswith(b"cls.", 0, definition.name[0]) and "(cls" not in method.signature:
                continue  # it is another class
            parents = (*method.parents, *definition.qualifiers)
            if (key := (parents, self._data[slice(*definition.name)].decode(errors="replace"))) not in taken:
                taken.add(key)
                self.attributes.append(self._symbol(definition, method, in_body=True))

    def _add_clause(self, clause: Symbol, parent: Symbol | None) -> Symbol:
        """Clauses of one name in a row are one function."""
        index = self._last_child.get(parent)
        if index is None or (first := self.symbols[index]).name != clause.name:
            self._last_child[parent] = len(self.symbols)
            self.symbols.append(clause)
            return clause
        self.symbols[index] = first._replace(span=Span(first.span.start, clause.span.end), body=None)
        return self.symbols[index]

    def _symbol(self, definition: Definition, parent: Symbol | None, in_body: bool) -> Symbol:
        start, negated_end, _, (name_start, name_end), kind, parents, captures = definition
        data, trivia, end = self._data, self._trivia, -negated_end
        name_end = min(name_end, name_start + WINDOW)
        name = data[name_start:name_end].decode("utf-8", "replace")
        # Words just before a definition, such as `export const`, are part of it.
        before = data[max(start - 60, self._last_name_end) : start]
        if (words := before[len(before.rstrip(_WORD_BYTES)) :].lstrip()) and kind != "element":
            start -= len(words)
        self._last_name_end = name_end
        lead_start = start if name_start - start < _MAX_LEAD else name_start - _MAX_LEAD
        holder = captures["value" if "value" in captures else kind][0]
        body = body_of(holder, captures)
        header_end = self._header_end(kind, captures, body, name_end, end)
        lead, header = data[lead_start:name_end], data[lead_start:header_end]
        if trivia.any_in(lead_start, header_end):
            lead, header = trivia.strip(lead_start, name_end).lstrip(), trivia.strip(lead_start, header_end)
        start, doc = trivia.above(start)
        if "doc" in captures:
            doc = trivia.first_line(*captures["doc"][0].byte_range)

        depth, local, is_member = 0, in_body, "parent" in captures
        if parent:
            hoisted = "hoisted" in captures or "assigned" in captures
            parents = (*parent.parents, *parents) if hoisted else (*parent.parents, parent.name, *parents)
            depth, local = parent.depth + 1, parent.local or (in_body and not hoisted)
            is_member = is_member or hoisted or (not in_body and parent.kind in OWNER_KINDS)
        local = local and "escapes" not in captures
        if is_member and "declarator" in captures and kind == "function" and name == parents[-1]:
            kind = "constructor"
        elif is_member:
            kind = _AS_MEMBER.get(kind, kind)
        elif kind == "variable" and name.isupper():
            kind = "constant"

        span, name_span = Span(start, end), Span(name_start, name_end)
        exported = not local and self._export(Named(name, name_span), kind, lead, captures, parent, is_member)
        secondary = "secondary" in captures
        if kind in _REPEATABLE_KINDS and not secondary:  # the first assignment is the definition
            secondary = (parents, name) in self._seen
            self._seen.add((parents, name))
        may_be_test = kind in CALLABLE_KINDS and not local
        if may_be_test and self._test and self._test.search(data[max(start, name_start - _MAX_LEAD) : name_end]):
            self.tests.append(Named(name, span))
        described = _one_line(header), doc, exported, secondary, local
        details = body, self._details.bases(holder), self._details.decorators(start, name_start)
        return Symbol(name, kind, span, name_span, parents, depth, *described, *details)

    def _export(
        self, named: Named, kind: str, lead: bytes, captures: Captures, parent: Symbol | None, is_member: bool
    ) -> bool:
        """Whether other files can use a definition. Records those that they can import by name."""
        if parent and not (parent.exported or parent.secondary):
            return False
        if parent and (kind == "member" or parent.kind in ("interface", "trait")):
            return True
        text = lead.decode("utf-8", "replace")
        if is_member or (parent and parent.kind not in MODULE_KINDS):
            return self._public_member.search(text) is not None
        public = not self._exhaustive and ("public" in captures or self._public.search(text) is not None)
        if public and kind != "impl":
            self.exports.append(named)
        return public or named.name in self._listed

    def _header_end(self, kind: str, captures: Captures, body: Span | None, name_end: int, end: int) -> int:
        end = min(end, name_end + WINDOW)
        if body and body.start >= name_end and "contents" not in captures:
            return min(body.start, end)
        if kind in CALLABLE_KINDS and "brief" not in captures:
            return end
        line_end = self._data.find(b"\n", name_end, end)
        return end if line_end < 0 else line_end


def _method_among(around: Sequence[Symbol]) -> Symbol | None:
    """That of the innermost class. They come outermost first."""
    for outer, inner in reversed(list(pairwise(around))):
        if inner.kind == "class" or outer.kind == "class":
            return inner if inner.kind in CALLABLE_KINDS else None
    return None


def _one_line(header: bytes) -> str:
    text = b" ".join(header.split()).rstrip(b" :;,={([\\")
    if b"(\n" in header or b"(\r" in header:
        text = text.replace(b"( ", b"(").replace(b", )", b")").replace(b" )", b")")
    return clip(text.decode("utf-8", "replace"), _MAX_SIGNATURE)

"""Takes a definition out of a file, or puts source in its place or after it, in the file's own layout."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from tree_sitter import Node

from ..core.edits import TextEdit
from ..core.errors import BridgeError
from ..core.source import Source, Span
from ..core.symbols import VALUE_KINDS, Facts, Symbol, Target
from ..workspace.languages import family_of, language_of
from .expressions import span_of
from .extract import facts as facts_of
from .modules.text import (
    above,
    comment_start,
    cut,
    edited,
    indent_at,
    insertion,
    line_start,
    lines_after,
    own_lines,
    parts_of,
    replacement,
    root_of,
    without_element,
)
from .operands import names_in
from .semicolons import kept_apart

_SAMPLE_BYTES = 64 << 10
_DECLARATORS = ("variable_declarator", "init_declarator")
_COMMENT = re.compile(r"\s*(?://|/\*|#(?![\[\w])|--)")
_SEPARATOR = re.compile(rb"[ \t]*([,;])")
_CLOSER = re.compile(r"[)\]}]|end\b")
_NUMBERING = ("c", "go", "javascript", "csharp", "rust")
_LISTS = ("list", "tuple", "export_clause", "object")


def with_comment(target: Target, facts: Facts) -> Span:
    """The definition with the comment right above it."""
    source, symbol = target

    def comment_at(offset: int) -> int | None:
        is_comment = not (facts.in_code(offset) or facts.string_at(offset))
        return facts.prose[bisect_right(facts.prose, offset) - 1] if is_comment else None

    return Span(comment_start(source, symbol.span.start, comment_at), symbol.span.end)


def removal(target: Target, facts: Facts) -> TextEdit:
    source, symbol = target
    language = language_of(source.path)
    node = None if not language or language.patterns else root_of(source).descendant_for_byte_range(*symbol.name_span)
    if node and (other := next(_taken_out_beside(source, node), None)):
        raise _defined_together(symbol, other)
    for parent, child in list(above(node))[:3] if node else ():
        declarators = [span_of(one) for one in parts_of(parent) if one.type in _DECLARATORS]
        if child.type in _DECLARATORS and len(declarators) > 1:
            if span_of(child) == declarators[-1]:  # no comma may be left before it
                return TextEdit(Span(declarators[-2].end, child.end_byte), b"")
            return without_element(source, declarators, declarators.index(span_of(child)))
    is_value = symbol.kind in VALUE_KINDS and symbol.body is None
    ending = (one for one in facts.symbols if one.span.end == symbol.span.end and one.name != symbol.name)
    # In `a = b = 1`, each name's assignment ends where the statement does.
    if shared := [one.name for one in ending if one.span == symbol.span or (is_value and one.kind in VALUE_KINDS)]:
        raise _defined_together(symbol, shared[0])
    span = with_comment(target, facts)
    if node and family_of(source.path) == "python":
        block = next(
            (parent for parent, _ in above(node) if parent.type == "block" and span_of(parent).covers(symbol.span)),
            None,
        )
        if block and len(parts_of(block)) == 1:
            return TextEdit(span, b"pass")
    if symbol.kind == "member" and _separator(source, span.end) != ",":
        members = [one.span for one in siblings(symbol, facts)]
        if _separator(source, span.end) == ";" or not own_lines(source, span):
            return TextEdit(Span(members[-2].end, span.end) if members[1:] else span, b"")
    # A macro's definition ends with its line end.
    end = span.start + len(source.data[span.start : span.end].rstrip())
    return kept_apart(source, cut(source, Span(span.start, end)))


def _taken_out_beside(source: Source, name: Node) -> Iterator[str]:
    """The other variables of a script's pattern, as `rest` in `const { name, ...rest } = value`."""
    patterns = [one for one, _ in takewhile(lambda pair: pair[0].type.endswith("_pattern"), above(name))]
    names = names_in(source, span_of(patterns[-1])) if patterns else ()
    return (word for word, span in names if span != span_of(name))


def _defined_together(symbol: Symbol, other: str) -> BridgeError:
    return BridgeError(f"One statement defines both {symbol.name} and {other}. Use replace, or edit it.")


def without_statement(source: Source, expression: Span) -> TextEdit:
    semicolon = _SEPARATOR.match(source.data, expression.end)
    return cut(source, Span(expression.start, semicolon.end() if semicolon else expression.end))


def siblings(symbol: Symbol, facts: Facts) -> list[Symbol]:
    return [one for one in facts.symbols if (one.parents, one.kind) == (symbol.parents, symbol.kind)]


def numbers_the_next(target: Target, facts: Facts) -> bool:
    """The next member or constant has no value of its own, so it counts on from this one."""
    source, symbol = target
    if symbol.kind not in ("member", "constant") or family_of(source.path) not in _NUMBERING:
        return False
    following = next((one for one in siblings(symbol, facts) if one.span.start >= symbol.span.end), None)
    return following is not None and following.span == following.name_span


def takes_numbers_of_variants(source: Source) -> bool:
    return re.search(rb"\bas [iu](\d+|size)\b|#\[repr\([iuC]", source.data) is not None


def without_listed_name(source: Source, name: Span) -> TextEdit | None:
    """Takes a name out of a list of exports."""
    node = root_of(source).descendant_for_byte_range(*name)
    for parent, child in list(above(node))[:3] if node else ():
        if parent.type in _LISTS:
            elements = [span_of(one) for one in parts_of(parent)]
            if parent.type == "export_clause" and len(elements) == 1 and parent.parent:
                return cut(source, span_of(parent.parent))
            return without_element(source, elements, elements.index(span_of(child)))
    return None


def replaced(target: Target, facts: Facts, text: str) -> TextEdit:
    """The comment above it stays, unless the new source has one."""
    source, symbol = target
    span = with_comment(target, facts) if _COMMENT.match(text) else symbol.span
    span = Span(span.start, span.start + len(source.data[span.start : span.end].rstrip()))
    text = fitted(source, text, indent_at(source, span.start))
    if separator := _separator(source, span.end):
        text = text.removesuffix(separator)
    return kept_apart(source, replacement(source, span, text))


def insertions(target: Target, text: str) -> Iterator[list[TextEdit]]:
    """Ways to put it after the definition, the likeliest first. In a list it takes a comma."""
    source, symbol = target
    end = symbol.span.start + len(source.data[slice(*symbol.span)].rstrip())
    indent, separator = indent_at(source, symbol.span.start), _separator(source, end)
    text = fitted(source, text, indent)
    if separator == ",":
        text = text.removesuffix(",") + ","
    if not own_lines(source, Span(line_start(source, end), end)):
        past = source.data.index(separator.encode(), end) + 1 if separator else end
        yield [insertion(source, past, f" {text}")]
        yield [insertion(source, end, f", {text}")]
        return
    is_short = symbol.kind in VALUE_KINDS or target.lines[0] == target.lines[1]
    gap = 1
    if is_short and "\n" not in text and not symbol.body:
        gap = 0
    elif family_of(source.path) == "python" and not indent:
        gap = 2
    below = kept_apart(source, lines_after(source, end, "\n" * gap + indent + text + "\n"))
    if symbol.kind != "member" or separator:
        yield [below]
    yield [insertion(source, end, ","), below]
    yield [below]


def _separator(source: Source, offset: int) -> str:
    return found[1].decode() if (found := _SEPARATOR.match(source.data, offset)) else ""


def fitted(source: Source, text: str, indent: str) -> str:
    """Indented for its place, apart from its first line. What stands inside a string is left as it is."""
    lines = re.sub(r"\A\s*\n", "", text.replace("\r\n", "\n").removeprefix("\ufeff")).rstrip().split("\n")
    piece = Source(source.path, "\n".join(lines).encode(errors="surrogateescape"))
    strings = facts_of(piece)
    is_free = [not (found := strings.string_at(start)) or found.start == start for start in piece.line_starts[:-1]]
    code = [line for line, free in zip(lines, is_free, strict=True) if free and line.strip()]
    unit = _unit(source)
    if _lacks_first_indent(code, indent, unit):
        lines[0] = code[0] = indent + lines[0]
    margin = min(map(_indent, code), key=len)
    # The ` *` of a block comment is alignment, and no level.
    steps = (_indent(line)[len(margin) :] for line in code if not line.lstrip().startswith("*"))
    own = min(filter(None, steps), key=len, default="")

    def moved(line: str) -> str:
        rest, levels = line.removeprefix(margin), 0
        while own and unit and rest.startswith(own):
            rest, levels = rest.removeprefix(own), levels + 1
        return indent + unit * levels + rest if line.strip() else ""

    return "\n".join(moved(line) if free else line for line, free in zip(lines, is_free, strict=True)).lstrip()


def _unit(source: Source) -> str:
    """The commonest step by which the file indents; empty if it has none."""
    lines = (line for line in source.text(Span(0, _SAMPLE_BYTES)).split("\n") if line.strip()[:1] not in ("", "*"))
    pairs = pairwise(map(_indent, lines))
    steps = Counter(inner[len(outer) :] for outer, inner in pairs if inner != outer and inner.startswith(outer))
    return steps.most_common(1)[0][0] if steps else ""


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _lacks_first_indent(lines: list[str], indent: str, unit: str) -> bool:
    """As when it was copied from the start of the definition, not of its line."""
    first, *rest = lines
    if not (indent and rest) or _indent(first) or not all(line.startswith(indent) for line in rest):
        return False
    least = min(map(_indent, rest), key=len)
    is_closed = _indent(rest[-1]) == indent and bool(_CLOSER.match(rest[-1].lstrip()))
    return least == indent + unit or is_closed or first.startswith(("@", "#", "/"))


def breaks_syntax(target: Target, edits: list[TextEdit], text: str) -> bool:
    """In a file that our grammar cannot read in full, the new source is held against the old."""
    source, symbol = target
    if not facts_of(source).broken:
        return facts_of(edited(source, edits)).broken
    old, new = source.data[slice(*symbol.span)], text.strip().encode(errors="surrogateescape")
    return facts_of(Source(source.path, new)).broken and not facts_of(Source(source.path, old)).broken

"""Edits of lines and of lists that keep a file's layout."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from tree_sitter import Node

from ...core.edits import FileEdit, TextEdit
from ...core.source import Source, Span
from ...workspace.languages import language_of
from ..expressions import span_of
from ..names import occurrences
from ..parsing import Unparsed, parse
from .records import Use

_REST_OF_LINE = re.compile(rb"[ \t]*+[,;]?[ \t]*+(?P<note>(?:#|//)[^\r\n]*+|/\*[^\r\n]*?\*/[ \t]*+)?(?P<end>\r?\n|\Z)")
_BLANK_LINES = re.compile(rb"(?:[ \t]*+\r?\n)*+")
_DOTTED_NAME = re.compile(rb"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*")
_NAME = re.compile(rb"\w+")
_INDENT = re.compile(rb"[ \t]*")
_SEPARATOR = re.compile(rb"[ \t]*[,;][ \t]*")


def root_of(source: Source) -> Node:
    if not (language := language_of(source.path)):
        raise Unparsed("no known language")
    return parse(source, language).root


def text_of(source: Source, node: Node | None) -> str:
    return source.text(span_of(node)) if node else ""


def above(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each node around this one, with its child on the way there."""
    while parent := node.parent:
        yield parent, node
        node = parent


def is_field(parent: Node, field: str, child: Node) -> bool:
    return child in parent.children_by_field_name(field)


def parts_of(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def descendants(node: Node, within: Span | None = None) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        children = reversed(node.named_children)
        pending += (c for c in children if not within or (c.start_byte < within.end and within.start < c.end_byte))


def nodes_at(source: Source, words: Iterable[str]) -> list[Node]:
    """The smallest node at each match of the words, in order."""
    root, spans = root_of(source), sorted(span for word in words for span in occurrences(source, word))
    return list(dict.fromkeys(node for span in spans if (node := root.descendant_for_byte_range(*span))))


def types_in(source: Source, span: Span) -> Iterator[Use]:
    """The names in a type that is written in a string or a comment."""
    for found in _DOTTED_NAME.finditer(source.data, *span):
        first, *members = (Span(*part.span()) for part in _NAME.finditer(source.data, *found.span()))
        yield Use(source.text(first), first, tuple(members), in_type=True)


def runs_of(nodes: Iterable[Node]) -> dict[Node, int]:
    """For statements in source order: where the series of neighbours starts that each is part of."""
    runs: dict[Node, int] = {}
    for node in nodes:
        previous = node.prev_named_sibling
        while previous and previous.type == "comment":
            previous = previous.prev_named_sibling
        runs[node] = runs.get(previous, node.start_byte) if previous else node.start_byte
    return runs


def edited(source: Source, edits: Iterable[TextEdit]) -> Source:
    return FileEdit(source, source.path, tuple(edits)).result() or source


def edits_between(before: Source, after: Source) -> tuple[TextEdit, ...]:
    """One for each series of changed lines."""
    from rapidfuzz.distance import Indel  # only a change pays for the import

    old, new = before.data.splitlines(keepends=True), after.data.splitlines(keepends=True)
    edits: list[TextEdit] = []
    offset = 0
    for change in Indel.opcodes(old, new):
        start, offset = offset, offset + sum(map(len, old[change.src_start : change.src_end]))
        if change.tag != "equal":
            data = b"".join(new[change.dest_start : change.dest_end])
            if edits and edits[-1].span.end == start:
                last = edits.pop()
                start, data = last.span.start, last.data + data
            edits.append(TextEdit(Span(start, offset), data))
    return tuple(edits)


def replacement(source: Source, span: Span, text: str) -> TextEdit:
    """With the file's own line ends."""
    first_end = source.data.find(b"\n")
    newline = "\r\n" if first_end > 0 and source.data[first_end - 1] == ord("\r") else "\n"
    return TextEdit(span, re.sub(r"\r?\n", newline, text).encode(errors="surrogateescape"))


def insertion(source: Source, offset: int, text: str) -> TextEdit:
    return replacement(source, Span(offset, offset), text)


def exact_text(source: Source, span: Span) -> str:
    """Bytes that are not UTF-8 survive the way back through `replacement`."""
    return source.data[span.start : span.end].decode(errors="surrogateescape")


def line_start(source: Source, offset: int) -> int:
    return source.line_starts[source.line_of(offset) - 1]


def next_line(source: Source, offset: int) -> int:
    return source.data.find(b"\n", offset) + 1 or len(source.data)


def past_blank_lines(source: Source, offset: int) -> int:
    return blank.end() if (blank := _BLANK_LINES.match(source.data, offset)) else offset


def indent_at(source: Source, offset: int) -> str:
    return indent[0].decode() if (indent := _INDENT.match(source.data, line_start(source, offset))) else ""


def indent_unit(source: Source, usual: str) -> str:
    return found[1].decode() if (found := re.search(rb"[{(:]\r?\n([ \t]+)\w", source.data)) else usual


def note_after(source: Source, offset: int) -> str:
    """The comment that ends the line, if nothing else follows on it."""
    rest = _REST_OF_LINE.match(source.data, offset)
    return exact_text(source, Span(*rest.span("note"))) if rest and rest["note"] else ""


def own_lines(source: Source, span: Span) -> Span | None:
    """The whole lines, if they hold no other code."""
    start, rest = line_start(source, span.start), _REST_OF_LINE.match(source.data, span.end)
    return Span(start, rest.end()) if rest and not source.data[start : span.start].strip() else None


def lines_after(source: Source, offset: int, text: str) -> TextEdit:
    """Puts lines below the one that holds the offset."""
    end = next_line(source, offset)
    return insertion(source, end, text if source.data.endswith(b"\n", 0, end) else "\n" + text)


def cut(source: Source, span: Span) -> TextEdit:
    """Takes out a statement with its lines. Of the gaps above and below it, the wider stays."""
    data = source.data
    if not (lines := own_lines(source, span)):
        separator = _SEPARATOR.match(data, span.end)
        return TextEdit(Span(span.start, separator.end() if separator else span.end), b"")
    first, end = source.line_starts[0], past_blank_lines(source, lines.end)
    code_end = len(data[: lines.start].rstrip())
    start = next_line(source, code_end) if code_end > first else first
    if start == first or end == len(data):
        return TextEdit(Span(start, end), b"")
    opens, closes = data[code_end - 1] in b":{([", data[end:].lstrip(b" \t")[:1] in b"})]"
    is_wider_below = data.count(b"\n", lines.end, end) > data.count(b"\n", start, lines.start)
    if closes or (is_wider_below and not opens):
        return TextEdit(Span(start, lines.end), b"")
    return TextEdit(Span(lines.start, end), b"")


def without_element(source: Source, elements: Sequence[Span], index: int) -> TextEdit:
    """Of a list with commas."""
    span = elements[index]
    if lines := own_lines(source, span):
        return TextEdit(lines, b"")
    is_followed = index + 1 < len(elements)
    if is_followed and (index == 0 or b"\n" not in source.data[span.end : elements[index + 1].start]):
        separator = _SEPARATOR.match(source.data, span.end)
        return TextEdit(Span(span.start, separator.end() if separator else span.end), b"")
    if index and not re.search(rb"#|//", source.data[elements[index - 1].end : span.start]):
        return TextEdit(Span(elements[index - 1].end, span.end), b"")
    return cut(source, span)


def with_element(source: Source, elements: Sequence[Span], text: str) -> list[TextEdit]:
    """Adds to a list with commas, which is not empty. A sorted one stays sorted."""
    index = sorted_place([source.text(span) for span in elements], text, _NAME_ORDERS)
    index = len(elements) if index is None else index
    beside = elements[min(index, len(elements) - 1)]
    lines, indent = own_lines(source, beside), indent_at(source, beside.start)
    if index < len(elements):
        return [insertion(source, beside.start, f"{text},\n{indent}" if lines else f"{text}, ")]
    if not lines:
        return [insertion(source, beside.end, f", {text}")]
    if _SEPARATOR.match(source.data, beside.end):
        return [insertion(source, lines.end, f"{indent}{text},\n")]
    return [insertion(source, beside.end, ","), insertion(source, lines.end, f"{indent}{text}\n")]


def sorted_place(values: Sequence[Any], new: Any, orders: Iterable[Callable[[Any], Any]]) -> int | None:
    """Where it goes in the first of the orders that the values are in."""
    for order in orders:
        keys = [order(value) for value in values]
        if keys == sorted(keys):
            return sum(key <= order(new) for key in keys)
    return None


def _by_kind(name: str) -> tuple[bool, bool, str]:
    """Constants, classes, then the rest, as isort has them."""
    word = name.strip("\"'").split()[0]
    return not (word.isupper() and len(word) > 1), not word[:1].isupper(), word.lower()


_NAME_ORDERS: tuple[Callable[[str], Any], ...] = (_by_kind, lambda name: name.removeprefix("type ").lower(), str)


def comment_start(source: Source, start: int, comment_at: Callable[[int], int | None]) -> int:
    """Of the comments right above a definition. `comment_at` gives the start of the one around an offset.

    A `/** … */` belongs to the definition across a gap too, unless it heads the file.
    """
    data = source.data
    while end := len(data[:start].rstrip()):
        begin, breaks = comment_at(end - 1), data.count(b"\n", end, start)
        if begin is None:
            break
        before = data[source.line_starts[0] : begin]
        is_alone = breaks and not before.rpartition(b"\n")[2].strip()
        is_documentation = data.startswith(b"/**", begin) and before.strip() and comment_at(start) is None
        if not is_alone or data.startswith((b"#!", b'"""', b"'''"), begin) or (breaks > 1 and not is_documentation):
            break
        start = begin
    return start


def with_comments(source: Source, node: Node, header_end: int) -> Span:
    """A statement with the comments directly above it, and the one that ends its last line."""
    root = root_of(source)

    def comment_at(offset: int) -> int | None:
        found = root.descendant_for_byte_range(offset, offset + 1)
        return found.start_byte if found and found.type == "comment" and found.start_byte >= header_end else None

    rest = _REST_OF_LINE.match(source.data, node.end_byte)
    end = rest.end("note") if rest and rest["note"] else node.end_byte
    return Span(comment_start(source, node.start_byte, comment_at), len(source.data[:end].rstrip()))

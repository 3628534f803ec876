"""The declarations at the top level of a Go file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ...core.source import Location, Source, Span
from ..expressions import span_of
from .go import header_end
from .text import cut, descendants, edited, exact_text, parts_of, root_of, text_of, with_comments

_SPECS = ("type_spec", "type_alias", "var_spec", "const_spec")


class Declaration(NamedTuple):
    """One line of a bracketed `type` or `var` stands alone. Constants stay together, as they may be counted."""

    source: Source
    span: Span  # with its comments
    start: int  # of its code
    keyword: str
    names: tuple[str, ...]
    receiver: str = ""  # the type that it is a method of
    group: Span | None = None  # the bracketed list that it is in, with its comments
    method: str = ""  # its name, if it is one

    @property
    def text(self) -> str:
        """As it is written outside a list."""
        if not self.group:
            return exact_text(self.source, self.span)
        comment = exact_text(self.source, Span(self.span.start, self.start)).replace("\n\t", "\n")
        code = exact_text(self.source, Span(self.start, self.span.end))
        return f"{comment}{self.keyword} " + (code if "`" in code else code.replace("\n\t", "\n"))

    @property
    def is_generic(self) -> bool:
        return bool(re.compile(rb"(?:type\s+)?\w+\[\w+[\s,]").match(self.source.data, self.start))


def declarations(source: Source) -> list[Declaration]:
    nodes = (node for node in parts_of(root_of(source)) if node.type not in ("package_clause", "import_declaration"))
    return [one for node in nodes for one in _declarations_in(source, node)]


def _declarations_in(source: Source, node: Node) -> Iterator[Declaration]:
    keyword, top = node.children[0].type if node.children else "", header_end(source)
    whole = with_comments(source, node, top)
    specs = [one for part in parts_of(node) for one in (part, *parts_of(part)) if one.type in _SPECS]
    if receiver := node.child_by_field_name("receiver"):
        owner = next((one for one in descendants(receiver) if one.type == "type_identifier"), None)
        method = text_of(source, node.child_by_field_name("name"))
        yield Declaration(source, whole, node.start_byte, keyword, (), text_of(source, owner), method=method)
    elif keyword in ("type", "var") and len(specs) > 1:
        for spec in specs:
            span = with_comments(source, spec, top)
            yield Declaration(source, span, spec.start_byte, keyword, _names(source, [spec]), group=whole)
    else:
        yield Declaration(
            source, whole, node.start_byte, keyword, _names(source, [node] if keyword == "func" else specs)
        )


def _names(source: Source, nodes: Sequence[Node]) -> tuple[str, ...]:
    names = (text_of(source, name) for node in nodes for name in node.children_by_field_name("name") if name.is_named)
    return tuple(name for name in names if name not in ("_", "init"))


def without_declarations(source: Source, gone: Sequence[Declaration]) -> Source:
    """A list goes with its last line."""
    lasting = {one.group for one in declarations(source) if one not in gone}
    spans = {one.group if one.group and one.group not in lasting else one.span for one in gone}
    for span in sorted(spans, reverse=True):
        source = edited(source, [cut(source, span)])
    return source


def aliases_into(source: Source, local: str) -> list[Declaration]:
    """Each `type Name = local.Name`, and the same for a constant."""
    pattern = re.compile(rb"(?:type\s+|const\s+)?(\w+)\s*=\s*%s\.\1\b(?!\[)" % re.escape(local.encode()))
    if not pattern.search(source.data):
        return []
    return [one for one in declarations(source) if one.keyword != "var" and pattern.match(source.data, one.start)]


def interface_methods(source: Source) -> Iterator[Location]:
    """Their names, in interfaces that are declared and in those that are written out where they are used."""
    nodes = descendants(root_of(source)) if source.holds(b"interface") else ()
    return (Location(source, span_of(node.children[0])) for node in nodes if node.type == "method_elem")


def has_unkeyed_literal(source: Source, type_name: Span) -> bool:
    """Whether the name starts a literal such as `T{1, 2}`, or a list of such, which sets every field."""
    node = root_of(source).descendant_for_byte_range(*type_name)
    depth = 0
    while node and node.type != "composite_literal":
        depth += node.type.endswith(("slice_type", "array_type", "map_type"))
        node = node.parent if node.type.endswith(("_type", "type_identifier")) else None
    bodies = [node.child_by_field_name("body")] if node else []
    for _ in range(depth):
        values = (one.children[-1] if one.type == "keyed_element" else one for body in bodies for one in parts_of(body))
        bodies = [inner for value in values for inner in parts_of(value) if inner.type == "literal_value"]
    return any(one.type == "literal_element" for body in bodies for one in parts_of(body))

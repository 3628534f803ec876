"""Where a Python dict gets its keys from."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..core.source import Source, Span
from .expressions import span_of
from .listed_names import is_plain_text
from .modules.text import parts_of, text_of
from .nodes import node_at
from .unwrapping import places

# Each is another table whose keys it takes, or None for a key that is computed.
Origins = Iterator[Span | None]


def is_written_out(source: Source, expression: Span) -> bool:
    node = _bare(node_at(source, expression))
    return node.type == "dictionary" or (node.type == "call" and text_of(source, node.children[0]) == "dict")


def origins_of_literal(source: Source, table: Span) -> Origins:
    """Beside the keys that are written out in `{…}` or `dict(…)`."""
    node = _bare(node_at(source, table))
    return _origins(parts_of(node if node.type == "dictionary" else node.child_by_field_name("arguments")))


def origins_of_additions(source: Source, table: str, within: Span) -> Origins:
    """Of `table[key] = …`, `table.setdefault(key, …)` and `table.update(…)`."""
    start = rb"(?<![\w.])%s" % re.escape(table.encode(errors="replace"))
    computed = rb"""(?:\[(?!["']\w+["']\]).*\] *=(?!=)|\.setdefault\((?!["']\w+["']))"""
    yield from (None for _ in places(start + computed, source, within))
    for at in places(start + rb"\.update(?P<at>\()", source, within):
        yield from _origins(parts_of(node_at(*at)))


def _origins(entries: list[Node]) -> Origins:
    for entry in entries:
        if entry.type == "pair":
            yield from () if is_plain_text(parts_of(entry)[0]) else [None]
        elif entry.type != "keyword_argument":
            yield span_of(parts_of(entry)[0] if entry.type == "dictionary_splat" else entry)


def _bare(node: Node) -> Node:
    return _bare(parts_of(node)[0]) if node.type == "parenthesized_expression" else node

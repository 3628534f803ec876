"""Finds syntax nodes, for the readers that a change needs."""

from collections.abc import Iterator

from tree_sitter import Node

from ..core.errors import BridgeError
from ..core.source import Source, Span
from ..workspace.languages import language_of
from .parsing import Parsed, Unparsed, parse


def parsed(source: Source) -> Parsed:
    language = language_of(source.path)
    if not language or language.patterns:
        raise BridgeError(f"There is no grammar for {source.path}.")
    try:
        return parse(source, language)
    except Unparsed as error:
        raise BridgeError(f"{source.path} cannot be read: {error}.") from None


def node_at(source: Source, span: Span) -> Node:
    """The smallest named node that covers the span."""
    root = parsed(source).root
    return root.named_descendant_for_byte_range(*span) or root


def is_damaged(source: Source, span: Span) -> bool:
    return node_at(source, span).has_error


def outwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def text_of(source: Source, node: Node | None) -> str:
    """Bytes that are not UTF-8 survive `as_bytes`."""
    return source.data[node.start_byte : node.end_byte].decode(errors="surrogateescape") if node else ""


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")

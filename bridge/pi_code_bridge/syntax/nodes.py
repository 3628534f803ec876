"""Finds syntax nodes, for the readers that a change needs."""

from collections.abc import Iterator

from tree_sitter import Node

from ..core.errors import BridgeError
from ..core.source import Source, Span
from .embedded import code_language
from .expressions import span_of
from .modules.text import descendants, exact_text
from .parsing import Parsed, Unparsed, parse

_STRINGS = ("string", "template_string", "string_literal", "raw_string_literal", "heredoc_body")


def parsed(source: Source) -> Parsed:
    language = code_language(source)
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


def python_function_around(node: Node) -> Node | None:
    return next((one for one in outwards(node) if one.type == "function_definition"), None)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def reindented(source: Source, span: Span, old: str, new: str) -> str:
    """The text with its later lines moved from one indentation to another. Lines of strings stay as they are."""
    text = exact_text(source, span)
    if "\n" not in text or old == new:
        return text
    nodes = descendants(parsed(source).root, span)
    strings = [span_of(node) for node in nodes if node.type in _STRINGS]
    lines, offset = [], span.start
    for line in text.split("\n"):
        is_kept = offset == span.start or not line.strip() or any(one.start < offset < one.end for one in strings)
        lines.append(line if is_kept else new + line.removeprefix(old))
        offset += len(as_bytes(line)) + 1
    return "\n".join(lines)


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")

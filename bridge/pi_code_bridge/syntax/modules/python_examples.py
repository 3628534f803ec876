"""Keeps a doctest's names in reach. It sees those of its module, which a move changes."""

import re
from collections.abc import Iterator, Mapping

from ...core.edits import TextEdit
from ...core.source import Source, Span
from .editing import statements, uses
from .python_imports import written
from .python_items import items
from .records import Imported
from .text import edited, indent_at, insertion, nodes_at

_EXAMPLE_LINE = re.compile(rb"^[ \t]*(?:>>>|\.\.\.) (.*)", re.MULTILINE)
_RUNS_A_MODULE = re.compile(rb"\b(?:testmod|DocTestSuite|DocTestFinder)\(")


def has_examples(source: Source, span: Span) -> bool:
    return source.data.find(b">>> ", *span) >= 0


def module_runner(source: Source) -> Span | None:
    """Where it runs the doctests of a module."""
    return Span(*found.span()) if (found := _RUNS_A_MODULE.search(source.data)) else None


def _bound_names(source: Source) -> set[str]:
    imported = (entry.imported for one in statements(source) if not one.function for entry in one.entries)
    return {*(name for item in items(source) for name in item.names), *(one.bound for one in imported)}


def with_example_imports(source: Source, origins: Mapping[str, Imported]) -> Source:
    """Each doctest imports those of the names that it uses and that the file does not bind."""
    if b">>> " not in source.data:
        return source
    bound = _bound_names(source)
    missing = {name: imported for name, imported in origins.items() if name not in bound}
    strings = {node.start_byte: node for node in nodes_at(source, missing) if node.type == "string_content"}
    return edited(
        source, [edit for node in strings.values() for edit in _imports(source, Span(*node.byte_range), missing)]
    )


def _imports(source: Source, text: Span, missing: Mapping[str, Imported]) -> Iterator[TextEdit]:
    if (first := source.data.find(b">>> ", *text)) < 0:
        return
    lines = _EXAMPLE_LINE.findall(source.data[first : text.end])
    example = Source(source.path, b"\n".join(lines) + b"\n")
    for name in dict.fromkeys(use.name for use in uses(example, missing.keys() - _bound_names(example))):
        yield insertion(source, first, f">>> {written(missing[name], source)}\n{indent_at(source, first)}")

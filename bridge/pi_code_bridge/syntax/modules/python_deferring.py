"""Puts a Python import into the functions that need it, where it runs only after both modules have loaded."""

from collections.abc import Sequence

from tree_sitter import Node

from ...core.source import Source
from ..conventions import conventions_of
from ..expressions import span_of
from .editing import add_import, remove_import, statements, uses
from .python_imports import written
from .records import Imported, Use
from .text import above, edited, indent_at, is_field, line_start, lines_after, parts_of, root_of


def functions_needing(source: Source, found: Sequence[Use]) -> list[Node] | None:
    """The body of the outermost function around each use. None if a use that runs has no place for an import."""
    bodies = {}
    for use in found:
        body = _body_around(source, use)
        if use.written or not (body or use.in_type):
            return None
        if body:
            is_on_header_line = bool(source.data[line_start(source, body.start_byte) : body.start_byte].strip())
            if is_on_header_line or conventions_of(source.path).reflection_in(source, span_of(body)):
                return None
            bodies[body.start_byte] = body
    return list(bodies.values())


def _body_around(source: Source, use: Use) -> Node | None:
    node = root_of(source).descendant_for_byte_range(*use.span)
    around = above(node) if node else ()
    bodies = [
        child for parent, child in around if parent.type == "function_definition" and is_field(parent, "body", child)
    ]
    return bodies[-1] if bodies else None


def deferred(source: Source, imported: Imported) -> Source:
    """The same file if it cannot be done."""
    found = uses(source, [imported.bound])
    if (bodies := functions_needing(source, found)) is None:
        return source
    is_for_types_too = any(not _body_around(source, use) for use in found)
    for body in reversed(bodies):
        source = _with_import(source, body, imported)
    source = remove_import(source, imported, near=0)
    return add_import(source, imported._replace(type_only=True)) if is_for_types_too else source


def _with_import(source: Source, body: Node, imported: Imported) -> Source:
    first, *rest = parts_of(body)
    has_docstring = first.type == "string" and bool(rest)
    start = (rest[0] if has_docstring else first).start_byte
    if leading := next((one for one in statements(source) if one.span.start == start), None):
        return add_import(source, imported, leading)
    line = f"{indent_at(source, start)}{written(imported, source)}\n\n"
    if has_docstring:
        return edited(source, [lines_after(source, first.end_byte, line)])
    colon = next(child for child in (body.parent or body).children if child.type == ":")
    return edited(source, [lines_after(source, colon.end_byte, line)])

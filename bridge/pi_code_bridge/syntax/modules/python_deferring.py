"""Makes a Python import run later: inside the functions that need it, or further down its file."""

import re
from collections.abc import Collection, Sequence

from tree_sitter import Node

from ...core.source import Source, Span
from ..conventions import conventions_of
from ..expressions import span_of
from .editing import add_import, holding, remove_import, statements, top_imports, uses
from .python_imports import written
from .python_items import items
from .records import Imported, Use
from .text import above, edited, indent_at, is_field, line_start, lines_after, parts_of, replacement, root_of, text_of

# Other decorators may evaluate a function's annotations.
_PLAIN_DECORATORS = ("property", "setter", "staticmethod", "classmethod", "abstractmethod", "overload", "override")
_CLASS_HOOK = re.compile(rb"\bmetaclass\b|\bdef (?:__init_subclass__|__class\w+__)|\bclass \w+\([^)]*(?:Enum|Flag)\b")


def has_class_hooks(source: Source, span: Span) -> bool:
    """Whether methods in this code may run as soon as a class is defined."""
    return _CLASS_HOOK.search(source.data, *span) is not None


def functions_needing(source: Source, found: Sequence[Use]) -> list[Node] | None:
    """The body of the outermost function around each use. None if a use that runs has no place for an import."""
    bodies = {}
    for use in found:
        body = _body_around(source, use)
        if use.written or not (body or use.in_type or _annotation_around(source, use)):
            return None
        if body:
            is_on_header_line = bool(source.data[line_start(source, body.start_byte) : body.start_byte].strip())
            # Nothing can be imported while the interpreter shuts down.
            is_finalizer = text_of(source, body.parent and body.parent.child_by_field_name("name")) == "__del__"
            if is_on_header_line or is_finalizer or conventions_of(source.path).reflection_in(source, span_of(body)):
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


def _annotation_around(source: Source, use: Use) -> Span | None:
    """That of a function's parameter or result, if it can be put in quotes."""
    around = _around(source, use)
    types = [one for one in around if one.type == "type"]
    function = next((one for one in around if one.type == "function_definition"), None)
    if not (types and function) or _may_be_inspected(source, function):
        return None
    return span_of(types[-1]) if set(text_of(source, types[-1])).isdisjoint("\n\\'\"") else None


def is_in_annotation(source: Source, use: Use) -> bool:
    return any(one.type == "type" for one in _around(source, use))


def is_read_annotation(source: Source, use: Use) -> bool:
    """Whether a library may evaluate the annotation around it: that of a class's field, or of a decorated function."""
    holder = next((one for one in _around(source, use) if one.type.endswith("_definition")), None)
    if not holder or _body_around(source, use):
        return False
    return holder.type == "class_definition" or _may_be_inspected(source, holder)


def _around(source: Source, use: Use) -> list[Node]:
    node = root_of(source).descendant_for_byte_range(*use.span)
    return [parent for parent, _ in above(node)] if node else []


def _may_be_inspected(source: Source, function: Node) -> bool:
    decorators = (text_of(source, one) for one in parts_of(function.parent) if one.type == "decorator")
    return any(name.lstrip("@").rpartition(".")[2] not in _PLAIN_DECORATORS for name in decorators)


def deferred(source: Source, name: str) -> Source:
    """Annotations get the name under `TYPE_CHECKING`. The same file if it cannot be done."""
    binding = [one for one in _top_imports(source) if one.bound == name]
    if len(binding) != 1 or functions_needing(source, found := uses(source, [name])) is None:
        return source
    outside = [use for use in found if not _body_around(source, use)]
    annotations = {span for use in outside if not use.in_type and (span := _annotation_around(source, use))}
    source = edited(source, (replacement(source, span, f'"{source.text(span)}"') for span in annotations))
    for body in reversed(functions_needing(source, uses(source, [name])) or []):
        source = _with_import(source, body, binding[0])
    top = next(one for one in holding(source, binding[0]) if one.top)
    source = remove_import(source, binding[0], top.span.start)
    return add_import(source, binding[0]._replace(type_only=True)) if outside else source


def lowered(source: Source, names: Collection[str], items_above: int) -> Source:
    """Puts the imports of these names below that many of the file's other statements."""
    imports = [one for one in _top_imports(source) if one.bound in names]
    if not (imports and items_above):
        return source
    for imported in imports:
        source = remove_import(source, imported, near=0)
    used = {use.name for use in uses(source, names)}
    lines = (f"{written(one, source)}  # noqa: E402{'' if one.bound in used else ', F401'}\n" for one in imports)
    return edited(source, [lines_after(source, items(source)[items_above - 1].span.end, "\n\n" + "".join(lines))])


def _top_imports(source: Source) -> list[Imported]:
    return [one for one in top_imports(source) if not one.type_only]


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

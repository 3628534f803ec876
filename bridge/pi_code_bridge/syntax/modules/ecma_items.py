"""The top level of a JavaScript or TypeScript module: its declarations and its exports."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ..expressions import span_of
from .ecma_imports import FILE_COMMENT, header_end, is_directive, semicolon
from .editing import add_import, statements
from .records import WHOLE, Export, Imported, Item
from .text import (
    cut,
    edited,
    exact_text,
    insertion,
    lines_after,
    parts_of,
    root_of,
    text_of,
    with_comments,
    with_element,
    without_element,
)

BLANK_LINES = 1
BUILT_IN = frozenset[str]()
HAS_LIVE_BINDINGS = True
ABOUT_ITS_MODULE = re.compile(rb"(?<![\w.$])(?:__filename\b|module\.\w+|exports\.\w+|require\.main|import\.meta\.main)")
ABOUT_STRICTNESS = re.compile(rb"(?<![\w.$])(?:this|arguments|with(?=\s*\()|eval)\b")
_TYPES = ("interface_declaration", "type_alias_declaration")
_WRAPPERS = ("export_statement", "ambient_declaration", "expression_statement")
_EXPORTED = re.compile(r"(?:module\.)?exports\.([\w$]+)")


def declaration_in(node: Node) -> Node:
    while node.type in _WRAPPERS and (parts := [part for part in parts_of(node) if part.type != "decorator"]):
        node = parts[0]
    return node


def _names(source: Source, node: Node) -> Iterator[str]:
    if node.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield text_of(source, node)
    elif node.type in (
        "lexical_declaration",
        "variable_declaration",
        "object_pattern",
        "array_pattern",
        "rest_pattern",
    ):
        yield from (name for part in parts_of(node) for name in _names(source, part))
    elif node.type == "pair_pattern":
        yield from _names(source, node.children[-1])
    elif node.type in ("variable_declarator", "assignment_pattern", "object_assignment_pattern"):
        yield from _names(source, node.children[0])


def declared_by(source: Source, statement: Node) -> tuple[str, ...]:
    node = declaration_in(statement)
    if node.type.endswith(("_declaration", "_signature", "internal_module")) and node.child_by_field_name("name"):
        return (text_of(source, node.child_by_field_name("name")),)
    if node.type == "import_alias":
        return (text_of(source, parts_of(node)[0]),)
    return () if node.type == "identifier" else tuple(_names(source, node))


def _assigned(source: Source, statement: Node) -> tuple[str, Node | None]:
    """The left side of an assignment, and its value."""
    node = declaration_in(statement)
    if node.type != "assignment_expression":
        return "", None
    return text_of(source, node.children[0]), node.child_by_field_name("right")


def items(source: Source) -> list[Item]:
    found = []
    start, imports = header_end(source), {one.span for one in statements(source)}
    for node in parts_of(root_of(source)):
        if span_of(node) in imports or node.end_byte <= start or node.type == "empty_statement":
            continue
        inner, (left, _) = declaration_in(node), _assigned(source, node)
        is_call = node.type == "expression_statement" and inner.type == "call_expression"
        path = left or (text_of(source, inner.children[0]) if is_call else "")
        extended = re.match(r"[\w$]+(?=[.[])", path)
        span, names = with_comments(source, node, start), declared_by(source, node)
        is_last = left == "module.exports" or inner.type in ("export_clause", "identifier")
        extends = extended[0] if extended else ""
        found.append(Item(span, node.start_byte, names, extends, inner.type in _TYPES, False, is_last, is_call))
    return found


def hoists(source: Source, item: Item, name: str) -> bool:
    """Whether a statement may declare the name for the whole module, by a `var` in one of its blocks."""
    pattern = re.compile(rb"\bvar\s+(?:[^;]*,\s*)?%s(?![\w$])" % re.escape(name.encode()))
    return not item.names and pattern.search(source.data, item.start, item.span.end) is not None


def _lists(source: Source) -> list[tuple[Node, Node]]:
    """`export { a }` and `module.exports = { a }`, each as its statement and its braces."""
    found = []
    for node in parts_of(root_of(source)):
        left, value = _assigned(source, node)
        if left == "module.exports" and value and value.type == "object":
            found.append((node, value))
        elif declaration_in(node).type == "export_clause" and not node.child_by_field_name("source"):
            found.append((node, declaration_in(node)))
    return found


def exports(source: Source) -> list[Export]:
    found: list[Export] = []
    for node in parts_of(root_of(source)):
        left, value = _assigned(source, node)
        is_default = any(child.type == "default" for child in node.children)
        if node.type == "export_statement" and (names := declared_by(source, node)):
            found += (Export("default" if is_default else name, name, span_of(node), inline=True) for name in names)
        elif node.type == "export_statement" and declaration_in(node).type == "identifier":
            found.append(
                Export("default" if is_default else WHOLE, text_of(source, declaration_in(node)), span_of(node))
            )
        elif value and value.type == "identifier" and (left == "module.exports" or _EXPORTED.fullmatch(left)):
            public = WHOLE if left == "module.exports" else left.rpartition(".")[2]
            found.append(Export(public, text_of(source, value), span_of(node)))
    for part in (part for _, braces in _lists(source) for part in parts_of(braces)):
        local = part.child_by_field_name("name") or part.child_by_field_name("value") or part
        public_name = part.child_by_field_name("alias") or part.child_by_field_name("key") or local
        if local.type in ("identifier", "shorthand_property_identifier"):
            found.append(Export(text_of(source, public_name), text_of(source, local), span_of(part)))
    return found


def public_names(source: Source, name: str) -> list[str]:
    return list(dict.fromkeys(export.public for export in exports(source) if export.local == name))


def is_private(source: Source, name: str) -> bool:
    return not public_names(source, name)


def is_es_module(source: Source) -> bool:
    return any(node.type in ("import_statement", "export_statement") for node in root_of(source).named_children)


def is_common(source: Source) -> bool:
    is_shown = re.search(rb"\bmodule\.exports\b|\bexports\.\w|\(\s*exports,|\brequire\(", source.data)
    return source.path.endswith(".cjs") or (bool(is_shown) and not is_es_module(source))


def is_module(source: Source) -> bool:
    """A script's names are global, and it can import nothing."""
    return is_es_module(source) or is_common(source)


def without_export(source: Source, name: str) -> Source:
    while export := next((one for one in exports(source) if one.local == name and not one.inline), None):
        edit = cut(source, export.span)
        for statement, braces in _lists(source):
            if export.span in (elements := [span_of(part) for part in parts_of(braces)]):
                if len(elements) > 1:
                    edit = without_element(source, elements, elements.index(export.span))
                else:
                    edit = (
                        TextEdit(span_of(braces), b"{}") if braces.type == "object" else cut(source, span_of(statement))
                    )
        source = edited(source, [edit])
    return source


def with_export(source: Source, name: str, public: str, like: Source, is_new: bool) -> Source:
    if public in public_names(source, name):
        return source
    end, last = semicolon(like), max(0, len(source.data.rstrip()) - 1)
    if is_common(source if is_module(source) else like):
        element = name if public == name else f"{public}: {name}"
        if lists := _lists(source):
            if elements := [span_of(part) for part in parts_of(lists[0][1])]:
                return edited(source, with_element(source, elements, element))
            return edited(source, [TextEdit(span_of(lists[0][1]), f"{{ {element} }}".encode())])
        has_others = re.search(rb"\bexports\b", source.data) or (is_new and not _lists(like))
        line = f"module.exports.{public} = {name}" if has_others else f"module.exports = {{ {element} }}"
    elif public == name:
        tops = (node for node in parts_of(root_of(source)) if name in declared_by(source, node))
        if starts := [_keyword_start(node) for node in tops if node.type != "export_statement"]:
            return edited(source, [insertion(source, start, "export ") for start in starts])
        line = f"export {{ {name} }}"
    else:
        line = f"export default {name}" if public == "default" else f"export {{ {name} as {public} }}"
    return edited(source, [lines_after(source, last, f"\n{line}{end}\n")])


def with_default_named(source: Source) -> Source:
    """`export default function f` becomes `export function f`."""
    declaring = (node for node in parts_of(root_of(source)) if declared_by(source, node))
    pairs = (pair for node in declaring for pair in pairwise(node.children) if pair[0].type == "default")
    return edited(source, [TextEdit(Span(word.start_byte, after.start_byte), b"") for word, after in pairs])


def _keyword_start(node: Node) -> int:
    return next(child for child in node.children if child.type not in ("decorator", "comment")).start_byte


def preamble(like: Source) -> str:
    """The directives, and the comments that each file of the project starts with."""
    nodes = [node for node in root_of(like).named_children if node.end_byte <= header_end(like)]
    has_notice = any(node.type == "comment" and FILE_COMMENT.search(text_of(like, node)) for node in nodes)
    kept = (node for node in nodes if is_directive(node) or (has_notice and node.type == "comment"))
    return "".join(exact_text(like, span_of(node)).rstrip() + "\n" for node in kept)


def with_settings(source: Source, like: Source, moved: Sequence[Span], is_new: bool) -> Source:
    """With the imports that are there for their effect, such as styles and polyfills."""
    for statement in statements(like):
        if statement.top and statement.first.name == WHOLE and not statement.first.local:
            source = add_import(source, statement.first, like=like)
    return source


def finished(source: Source, before: Source) -> Source:
    """A module stays one when its last import and export are gone, and an empty export goes once it is needless."""
    empty = [statement for statement, braces in _lists(source) if braces.type != "object" and not parts_of(braces)]
    if empty and exports(source):
        return edited(source, [cut(source, span_of(empty[0]))])
    if is_es_module(before) and not is_es_module(source):
        gap = "\n" if source.data.strip() else ""
        return edited(source, [insertion(source, len(source.data), f"{gap}export {{}}{semicolon(before)}\n")])
    return source


def import_of(like: Source, module: str, name: str, local: str, is_type: bool) -> Imported:
    return Imported(module, name, local, "require" if is_common(like) else "import", is_type)


def passed_on(like: Source, module: str, name: str, is_type: bool) -> tuple[Imported, str]:
    """An import by which a file offers another's name as its own, and the comment that goes with it."""
    return Imported(module, name, name, "require" if is_common(like) else "export", is_type), ""


def bare_import(like: Imported, module: str, local: str) -> tuple[Imported, str]:
    """An import for a module's effects, and the comment that goes with it."""
    return Imported(
        module, WHOLE, "", "require" if like.form == "require" else "import", is_awaited=like.is_awaited
    ), ""


def is_strict(source: Source) -> bool:
    directives = (text_of(source, node) for node in parts_of(root_of(source)) if is_directive(node))
    return is_es_module(source) or any("use strict" in text for text in directives)


def module_import(like: Imported, module: str, local: str) -> tuple[Imported, str]:
    """An import of a whole module in the manner of another, and the qualifier that it gives."""
    return like._replace(module=module, name=WHOLE, local=local), local

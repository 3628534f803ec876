"""The import statements of JavaScript and TypeScript: ES modules and CommonJS."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from tree_sitter import Node

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ..expressions import span_of
from .records import EVERY, WHOLE, Entry, Form, Imported, Rank, Statement
from .text import (
    above,
    cut,
    edited,
    insertion,
    next_line,
    nodes_at,
    parts_of,
    root_of,
    runs_of,
    text_of,
    with_element,
    without_element,
)

FUNCTIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
)
SEPARATES_GROUPS = False
_QUOTE = re.compile(rb"""(?:\bfrom |\bimport |\brequire\()(["'])""")
_QUOTED_NAME = re.compile(r"""\A["']((?!\d)[\w$]+)["']\Z""")
_SIMPLE_STATEMENT = re.compile(rb"(?m)^\s*(?:import|export|const|let|var|return)\b.*[\w)\]'\"](;?)\r?$")
FILE_COMMENT = re.compile(r"^#!|^///|@ts-(no)?check|@flow|@jsx|eslint-disable\s|(?i:copyright|licen[sc]e)")


def statements(source: Source) -> list[Statement]:
    found: dict[Node, tuple[Entry, ...]] = {}
    for word in nodes_at(source, ["import", "export", "require"]):
        node = word.parent if word.type in ("import", "export", "identifier") else None
        if node and node.type == "import":
            node = node.parent
        if node and node.type in ("import_statement", "export_statement"):
            found[node] = tuple(_declared(source, node))
        elif node and node.type == "call_expression" and node.start_byte == word.start_byte:
            found |= _called(source, node)
    runs = runs_of(node for node, entries in found.items() if entries)
    return [_statement(node, found[node], run) for node, run in runs.items()]


def _statement(node: Node, entries: tuple[Entry, ...], run: int) -> Statement:
    function = next((span_of(parent) for parent, _ in above(node) if parent.type in FUNCTIONS), None)
    return Statement(span_of(node), entries, run, bool(node.parent and node.parent.type == "program"), function)


def _inside(string: Node) -> Span:
    return Span(string.start_byte + 1, string.end_byte - 1)


def _has_type_mark(node: Node) -> bool:
    return any(child.type == "type" for child in node.children)


def _declared(source: Source, node: Node) -> Iterator[Entry]:
    clauses = [inner for c in parts_of(node) for inner in (parts_of(c) if c.type == "import_clause" else [c])]
    origin = next(filter(None, (one.child_by_field_name("source") for one in (node, *clauses[:1]))), None)
    if not origin:
        return
    form: Form = "import" if node.type == "import_statement" else "export"
    names: list[tuple[str, str, Node]] = []
    for clause in clauses:
        if clause.type == "identifier":
            names.append(("default", text_of(source, clause), clause))
        elif clause.type in ("namespace_import", "namespace_export", "import_require_clause"):
            names.append((WHOLE, text_of(source, next(iter(parts_of(clause)), clause.children[-1])), clause))
        elif clause.type in ("named_imports", "export_clause"):
            for part in parts_of(clause):
                name = _QUOTED_NAME.sub(r"\1", text_of(source, part.child_by_field_name("name")))
                names.append((name, text_of(source, part.child_by_field_name("alias")) or name, part))
    is_star = any(child.type == "*" for child in node.children)
    is_type = _has_type_mark(node) or source.data.startswith(b"export type *", node.start_byte)
    attributes = text_of(source, next((one for one in clauses if one.type == "import_attribute"), None))
    for name, local, part in names or [(EVERY if is_star else WHOLE, "", node)]:
        type_only = is_type or _has_type_mark(part)
        imported = Imported(source.text(_inside(origin)), name, local, form, type_only, attributes)
        yield Entry(imported, span_of(part), _inside(origin))


def _called(source: Source, call: Node) -> dict[Node, tuple[Entry, ...]]:
    """`require()` or `import()`, with the declaration whose whole value it is."""
    arguments = parts_of(call.child_by_field_name("arguments"))
    if not arguments or arguments[0].type != "string" or not call.parent:
        return {}
    place, is_require = _inside(arguments[0]), text_of(source, call.children[0]) == "require"
    value, name, is_awaited = call, WHOLE, False
    while value.parent and value.parent.type in ("await_expression", "parenthesized_expression"):
        is_awaited |= value.parent.type == "await_expression"
        value = value.parent
    if value.parent and value.parent.type == "member_expression":
        member = text_of(source, value.parent.child_by_field_name("property"))
        if member not in ("then", "catch", "finally"):
            value, name = value.parent, member
    declarator = value.parent if value.parent and value.parent.type == "variable_declarator" else None
    declaration = declarator.parent if declarator else None
    if declarator and declaration and len(parts_of(declaration)) == 1 and (is_require or is_awaited):
        is_exported = declaration.parent and declaration.parent.type == "export_statement"
        if not is_exported and (names := _pattern(source, declarator.children[0], name)):
            whole = Imported(source.text(place), WHOLE, "", "require", is_awaited=not is_require)
            return {declaration: tuple(Entry(whole._replace(name=a, local=b), at, place) for a, b, at in names)}
    if is_require and call.parent.type == "expression_statement":
        return {call.parent: (Entry(Imported(source.text(place), WHOLE, "", "require"), span_of(call), place),)}
    return {call: (Entry(Imported(source.text(place), name, "", "inline"), span_of(call), place),)}


def _pattern(source: Source, pattern: Node, member: str) -> list[tuple[str, str, Span]]:
    """Empty unless it only picks names."""
    if pattern.type == "identifier":
        return [(member, text_of(source, pattern), span_of(pattern))]
    names = []
    for part in parts_of(pattern):
        key, value = part.child_by_field_name("key") or part, part.child_by_field_name("value") or part
        if member or value.type not in ("identifier", "shorthand_property_identifier_pattern"):
            return []
        names.append((text_of(source, key), text_of(source, value), span_of(part)))
    return names if pattern.type == "object_pattern" else []


def semicolon(like: Source) -> str:
    ends = _SIMPLE_STATEMENT.findall(like.data)
    return ";" if ends.count(b";") * 2 >= len(ends) else ""


def _element(imported: Imported) -> str:
    if imported.name == imported.local:
        return imported.name
    return f"{imported.name}{': ' if imported.form == 'require' else ' as '}{imported.local}"


def _braced(imported: Imported, like: Source) -> str:
    space = "" if re.search(rb"(?m)^(?:import|export|const) (?:type )?\{\w", like.data) else " "
    return f"{{{space}{_element(imported)}{space}}}"


def written(imported: Imported, like: Source) -> str:
    quote = (
        found[1].decode() if (found := _QUOTE.search(like.data) or re.search(rb"""[=(] ?(["'])""", like.data)) else '"'
    )
    module, end = f"{quote}{imported.module}{quote} {imported.attributes}".rstrip(), semicolon(like)
    names = _braced(imported, like)
    if imported.form == "require":
        target = imported.local if imported.name == WHOLE else names
        call = f"{'await import' if imported.is_awaited else 'require'}({module}){end}"
        return f"const {target} = {call}" if imported.local else call
    keyword = "export" if imported.form == "export" else "import"
    if imported.name == EVERY:
        names = "*"
    elif not imported.local:
        return f"import {module}{end}"
    elif imported.name == WHOLE:
        names = f"* as {imported.local}"
    elif imported.name == "default" and keyword == "import":
        names = imported.local
    return f"{keyword} {'type ' if imported.type_only else ''}{names} from {module}{end}"


def _listed(source: Source, statement: Statement) -> list[Span]:
    """The entries between its braces."""
    brace = source.data.find(b"{", statement.span.start, statement.entries[0].module_span.start)
    return [entry.span for entry in statement.entries if 0 <= brace < entry.span.start]


def joined(source: Source, statement: Statement, imported: Imported) -> Source | None:
    first, listed = statement.first, _listed(source, statement)
    if (first.module, first.form) != (imported.module, imported.form) or imported.name in (WHOLE, EVERY):
        return None
    is_type_statement = source.text(statement.span).split()[1:2] == ["type"]
    is_plain_import = imported.form == "import" and not (is_type_statement or imported.type_only)
    if imported.name == "default" and imported.form == "import":
        if not is_plain_import or len(listed) < len(statement.entries):
            return None
        return edited(source, [insertion(source, source.data.index(b"{", statement.span.start), f"{imported.local}, ")])
    if not listed and is_plain_import and [one.imported.name for one in statement.entries] == ["default"]:
        return edited(source, [insertion(source, statement.entries[0].span.end, f", {_braced(imported, source)}")])
    marks_each = not is_type_statement and any(entry.imported.type_only for entry in statement.entries)
    if not listed or (imported.type_only != is_type_statement and not marks_each):
        return None
    mark = "type " if imported.type_only and marks_each else ""
    return edited(source, with_element(source, listed, mark + _element(imported)))


def without(source: Source, statement: Statement, entry: Entry) -> TextEdit:
    entries, listed, data = statement.entries, _listed(source, statement), source.data
    if len(entries) == 1:
        return cut(source, statement.span)
    if entry.span in listed and len(listed) > 1:
        return without_element(source, listed, listed.index(entry.span))
    if entry == entries[0]:  # a default, before braces or a namespace
        end = data.index(b"{", entry.span.end) if listed else entries[1].span.start
        return TextEdit(Span(entry.span.start, end), b"")
    end = data.index(b"}", entry.span.end) + 1 if listed else entry.span.end
    return TextEdit(Span(entries[0].span.end, end), b"")


def is_directive(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"


def header_end(source: Source) -> int:
    """Past directives such as `"use strict"`, and the comments that belong to no statement."""
    root = root_of(source)
    end = source.line_starts[0]
    for node in root.named_children:
        if node.type not in ("comment", "hash_bang_line") and not is_directive(node):
            break
        following = node.next_named_sibling
        is_apart = not following or following.start_point.row > node.end_point.row + 1
        if is_apart or is_directive(node) or FILE_COMMENT.search(text_of(source, node)):
            end = next_line(source, node.end_byte)
    script = re.search(rb"<script\b.*>", source.data) if source.path.endswith((".vue", ".svelte")) else None
    return max(end, next_line(source, script.end())) if script else end


def first_of_kind(source: Source, imported: Imported, text: str) -> tuple[str, Imported | None]:
    return text, None


def stands_with(imported: Imported, other: Imported) -> bool:
    return imported.form == other.form


def gap_below(source: Source, offset: int) -> int:
    return 1


def rank(module: str, is_ours: Callable[[str], bool]) -> Rank:
    if module.startswith("."):
        return 4
    if module.startswith("node:"):
        return 1
    return 3 if is_ours(module) else 2


ORDERS: tuple[Callable[[Imported], Any], ...] = (
    lambda one: (-one.module.count("../"), one.module.lower()),
    lambda one: one.module,
)

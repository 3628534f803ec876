"""Python's import statements."""

import sys
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from ...core.edits import TextEdit
from ...core.source import Source
from ...core.symbols import Import
from ..expressions import span_of
from .records import EVERY, WHOLE, Entry, Form, Imported, Rank, Statement
from .text import (
    above,
    cut,
    edited,
    indent_at,
    indent_unit,
    next_line,
    nodes_at,
    parts_of,
    replacement,
    root_of,
    runs_of,
    text_of,
    with_element,
    without_element,
)

STATEMENTS = ("import_statement", "import_from_statement", "future_import_statement")
SEPARATES_GROUPS = True
_WIDTH = 88


def statements(source: Source) -> list[Statement]:
    nodes = [word.parent for word in nodes_at(source, ["import"]) if word.parent and word.parent.type in STATEMENTS]
    found = []
    for node, run in runs_of(nodes).items():
        around = [parent for parent, _ in above(node)]
        function = next((span_of(parent) for parent in around if parent.type == "function_definition"), None)
        type_only = any(is_for_types(source, parent) and child.type == "block" for parent, child in above(node))
        is_top = len(around) == 1 or (type_only and len(around) == 3)
        if entries := _entries(source, node, type_only):
            found.append(Statement(span_of(node), entries, run, is_top, function))
    return found


def is_for_types(source: Source, node: Node) -> bool:
    if node.type != "if_statement":
        return False
    condition = text_of(source, node.child_by_field_name("condition")).strip("( \t\r\n)")
    return condition.rpartition(".")[2] == "TYPE_CHECKING"


def _entries(source: Source, node: Node, type_only: bool) -> tuple[Entry, ...]:
    origin = None if node.type == "import_statement" else node.children[1]
    entries = []
    for part in node.children_by_field_name("name") or [c for c in node.children if c.type == "wildcard_import"]:
        named = part.child_by_field_name("name") or part
        name, alias = text_of(source, named), text_of(source, part.child_by_field_name("alias"))
        form: Form = "public" if alias == name else "import"
        if origin:
            local = "" if name == EVERY else alias or name
            imported = Imported("".join(text_of(source, origin).split()), name, local, form, type_only)
        else:
            imported = Imported(name, WHOLE, alias or name.partition(".")[0], form, type_only)
        entries.append(Entry(imported, span_of(part), span_of(origin or named)))
    return tuple(entries)


def imports_in(fact: Import) -> list[Imported]:
    """As far as the facts tell, which know no `TYPE_CHECKING`."""
    if not fact.names:
        return [Imported(fact.module, WHOLE, fact.module.partition(".")[0])]
    if (EVERY, EVERY) in fact.names:
        return [Imported(fact.module, EVERY, "")]
    return [Imported(fact.module, WHOLE if there == EVERY else there, here) for there, here in fact.names]


def _element(imported: Imported) -> str:
    name = imported.name or imported.module
    is_plain = imported.local in ("", name.partition(".")[0]) and imported.form != "public"
    return name if is_plain else f"{name} as {imported.local}"


def written(imported: Imported, like: Source) -> str:
    start = "import" if imported.name == WHOLE else f"from {imported.module} import"
    return f"{start} {_element(imported)}"


def joined(source: Source, statement: Statement, imported: Imported) -> Source | None:
    first = statement.first
    if {first.name, imported.name} & {WHOLE, EVERY} or first.module != imported.module:
        return None
    modules = [one.first.module for one in statements(source) if one.first.name != WHOLE and one.top]
    if len(set(modules)) < len(modules) and all(len(one.entries) == 1 for one in statements(source)):
        return None  # the file gives each name a statement
    spans = [entry.span for entry in statement.entries]
    if _is_continued(source, statement):
        return edited(source, [_relisted(source, statement, [*map(source.text, spans), _element(imported)])])
    longer = edited(source, with_element(source, spans, _element(imported)))
    grown = next(one for one in statements(longer) if one.span.start == statement.span.start)
    text, indent = longer.text(grown.span), indent_at(source, statement.span.start)
    widths = (len(line) for one in statements(source) for line in source.text(one.span).splitlines())
    if "\n" in text or len(indent + text) <= max(_WIDTH, *widths):
        return longer
    return edited(longer, [_relisted(longer, grown, [longer.text(entry.span) for entry in grown.entries])])


def _is_continued(source: Source, statement: Statement) -> bool:
    """With backslashes, and not in brackets."""
    text = source.text(statement.span)
    return "\n" in text and "(" not in text


def _relisted(source: Source, statement: Statement, elements: list[str]) -> TextEdit:
    """On one line if that is short enough, and else with a line for each name."""
    first, indent = statement.first, indent_at(source, statement.span.start)
    start = "import" if first.name == WHOLE else f"from {first.module} import"
    text = f"{start} {', '.join(elements)}"
    if len(indent + text) > _WIDTH and first.name != WHOLE:
        lines = "".join(f"{indent}{indent_unit(source, '    ')}{element},\n" for element in elements)
        text = f"{start} (\n{lines}{indent})"
    return replacement(source, statement.span, text)


def without(source: Source, statement: Statement, entry: Entry) -> TextEdit:
    if len(statement.entries) > 1 and _is_continued(source, statement):
        return _relisted(source, statement, [source.text(one.span) for one in statement.entries if one != entry])
    if len(statement.entries) > 1:
        return without_element(source, [one.span for one in statement.entries], statement.entries.index(entry))
    node = root_of(source).descendant_for_byte_range(statement.span.start, statement.span.start + 1)
    block = next((parent for parent, _ in above(node) if parent.type == "block"), None) if node else None
    if not block or len(parts_of(block)) > 1:
        return cut(source, statement.span)
    if block.parent and is_for_types(source, block.parent) and not block.parent.child_by_field_name("alternative"):
        return cut(source, span_of(block.parent))
    return TextEdit(statement.span, b"pass")


def header_end(source: Source) -> int:
    """Past the docstring, and the comments that belong to no statement."""
    end = source.line_starts[0]
    for node in root_of(source).named_children:
        if node.type == "string":
            return next_line(source, node.end_byte)
        if node.type != "comment":
            break
        following = node.next_named_sibling
        is_apart = not following or following.start_point.row > node.end_point.row + 1
        if is_apart or source.data.startswith(b"#!", node.start_byte) or "coding" in text_of(source, node):
            end = next_line(source, node.end_byte)
    return end


def first_of_kind(source: Source, imported: Imported, text: str) -> tuple[str, Imported | None]:
    """The lines for an import that has no others to stand with, and what those lines need."""
    if not imported.type_only:
        return text, None
    needed = Imported("typing", "TYPE_CHECKING", "TYPE_CHECKING")
    return f"if TYPE_CHECKING:\n{indent_unit(source, '    ')}{text}", needed


def stands_with(imported: Imported, other: Imported) -> bool:
    return imported.type_only == other.type_only


def gap_below(source: Source, offset: int) -> int:
    """How many blank lines belong between the imports and the code at the offset."""
    return 2 if source.data.startswith((b"def ", b"async def ", b"class ", b"@", b"#"), offset) else 1


def rank(module: str, is_ours: Callable[[str], bool]) -> Rank:
    if module == "__future__":
        return 0
    if module.startswith("."):
        return 4
    if is_ours(module):
        return 3
    return 1 if module.partition(".")[0] in sys.stdlib_module_names else 2


def _by_module(imported: Imported) -> tuple[int, str]:
    name = imported.module.lstrip(".")
    return len(name) - len(imported.module), name.lower()


ORDERS: tuple[Callable[[Imported], Any], ...] = (lambda one: (one.name != WHOLE, _by_module(one)), _by_module)

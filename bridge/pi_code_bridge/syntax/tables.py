"""Reads the literal table that a loop runs over, as a table-driven test has one."""

from tree_sitter import Node

from ..core.source import Source, Span
from .modules.text import descendants, parts_of, text_of
from .nodes import node_at, outwards

_SEQUENCES = ("tuple", "list", "expression_list")


def items_in_each_row(source: Source, name: Span) -> list[str] | None:
    """`args[0]` and `args[1]`, where a loop gives `args` a pair in every round."""
    use, word = node_at(source, name), source.text(name)
    function = next((node for node in outwards(use) if node.type == "function_definition"), None)
    if use.type != "identifier" or not function:
        return None
    for loop in (node for node in outwards(use) if node.type == "for_statement"):
        target = loop.child_by_field_name("left")
        columns = [text_of(source, one) for one in parts_of(target)]
        if text_of(source, target) != word and (word not in columns or any("*" in one for one in columns)):
            continue
        cells: list[Node | None] = [*_rows(source, function, loop.child_by_field_name("right"))]
        if columns:
            cells = [_cell(row, columns.index(word), len(columns)) for row in cells]
        lengths = {_length(cell) for cell in cells}
        is_only_passed = all(map(_is_passed, _mentions(source, loop.child_by_field_name("body"), word)))
        if len(lengths) == 1 and (length := lengths.pop()) is not None and is_only_passed:
            return [f"{word}[{index}]" for index in range(length)]
        break
    return None


def _mentions(source: Source, within: Node | None, word: str) -> list[Node]:
    nodes = descendants(within) if within else ()
    return [node for node in nodes if node.type == "identifier" and text_of(source, node) == word]


def _is_passed(name: Node) -> bool:
    return name.parent is not None and name.parent.type in ("argument_list", "keyword_argument", "list_splat")


def _rows(source: Source, function: Node, table: Node | None) -> list[Node]:
    """Of a literal, or of a variable that is set to one and used for nothing but the loop."""
    if table and table.type == "identifier":
        first, *others = _mentions(source, function, text_of(source, table))
        assignment = first.parent if others == [table] else None
        table = assignment.child_by_field_name("right") if assignment and assignment.type == "assignment" else None
    return parts_of(table) if table and table.type in _SEQUENCES else []


def _cell(row: Node | None, column: int, columns: int) -> Node | None:
    return parts_of(row)[column] if _length(row) == columns else None


def _length(node: Node | None) -> int | None:
    """Only a tuple is sure to keep it."""
    is_fixed = node and node.type == "tuple" and not any(part.type == "list_splat" for part in node.children)
    return len(parts_of(node)) if is_fixed else None

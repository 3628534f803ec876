"""Whether a Python statement under a condition is sure to bind a name."""

import re

from tree_sitter import Node

from ...core.source import Source
from .records import Item
from .text import parts_of, root_of, text_of

_STOPS = re.compile(r"raise\b|(sys\.)?exit\(|(pytest\.)?skip\(")


def may_leave_unbound(source: Source, item: Item, name: str) -> bool:
    """As `try: import fast` does with `except ImportError: pass`."""

    def binds(node: Node) -> bool:
        """Or else stops the module from loading."""
        parts = parts_of(node)
        if node.type == "if_statement":
            branches = [one for one in parts if one.type in ("block", "elif_clause", "else_clause")]
            is_in_condition = f"{name} :=" in text_of(source, parts[0])
            return is_in_condition or (branches[-1].type == "else_clause" and all(map(binds, branches)))
        if node.type == "try_statement":
            handlers = [one for one in parts if one.type == "except_clause"]
            return all(map(binds, handlers)) and any(binds(one) for one in parts if one not in handlers)
        if node.type == "block":
            return any(map(binds, parts))
        if node.type.endswith("_clause"):
            return any(binds(one) for one in parts if one.type == "block")
        text = text_of(source, node)
        return bool(_STOPS.match(text) or re.search(rf"\b{re.escape(name)}\b|import \*", text))

    statement = next((one for one in root_of(source).children if one.start_byte == item.start), None)
    return statement is not None and statement.type in ("if_statement", "try_statement") and not binds(statement)

"""The types that TypeScript's `isolatedDeclarations` wants written on whatever is exported."""

import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ...core.structure import field
from ...workspace.files import Snapshot
from ...workspace.paths import is_inside
from ..expressions import span_of
from ..imports import layout_of
from .ecma_items import declaration_in, declared_by
from .text import descendants, parts_of, root_of, text_of

_FUNCTIONS = ("function_declaration", "generator_function_declaration", "method_definition")
_FUNCTION_VALUES = ("arrow_function", "function_expression")
_VARIABLES = ("variable_declarator", "public_field_definition")
_SELF_EVIDENT = ("string", "number", "true", "false", "null", "as_expression")
_SETTINGS = re.compile(r"tsconfig.*\.json")
_CODE_BLOCK = re.compile(r"```\w*\n(.*?)\n```", re.DOTALL)


class Untyped(NamedTuple):
    name: Span
    end: int  # where its type goes
    is_result: bool  # the type is that of what a function returns


def isolates_declarations(snapshot: Snapshot, path: str) -> bool:
    """By any settings in or above the file's folder, as those of the build may not be the editor's."""
    if not path.endswith((".ts", ".tsx", ".mts", ".cts")):
        return False
    layout = layout_of(snapshot)
    settings = (one for name, paths in layout.by_name.items() if _SETTINGS.fullmatch(name) for one in paths)
    above = (one for one in settings if is_inside(path, os.path.dirname(one)))
    return any(field(layout.manifest(one), dict, "compilerOptions").get("isolatedDeclarations") for one in above)


def untyped(source: Source, names: Collection[str]) -> Iterator[Untyped]:
    """In the declarations of these names at the top level."""
    for statement in parts_of(root_of(source)):
        if any(name in names for name in declared_by(source, statement)):
            node = declaration_in(statement)
            members = parts_of(node.child_by_field_name("body")) if "class" in node.type else parts_of(node)
            yield from filter(None, (_untyped(source, one) for one in (node, *members)))


def _untyped(source: Source, node: Node) -> Untyped | None:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if not name or node.type not in (*_FUNCTIONS, *_VARIABLES) or node.child_by_field_name("type"):
        return None
    words = {text_of(source, child) for child in node.children if child.end_byte <= name.end_byte}
    if name.type == "private_property_identifier" or words & {"private", "constructor", "set"}:
        return None
    function = value if value and value.type in _FUNCTION_VALUES else node
    if parameters := function.child_by_field_name("parameters"):
        is_typed = function.child_by_field_name("return_type")
        return None if is_typed else Untyped(span_of(name), parameters.end_byte, is_result=True)
    return Untyped(span_of(name), name.end_byte, is_result=False) if value and value.type not in _SELF_EVIDENT else None


def annotation(source: Source, place: Untyped, hover: str) -> tuple[TextEdit, set[str]] | None:
    """The type that a server shows for the name, and the names of types in it. None if it is cut short."""
    name, block = source.text(place.name), _CODE_BLOCK.search(hover)
    if not block or not (header := re.search(rf"[ .]{re.escape(name)}(?=[<(:])", block[1])):
        return None
    rest = " ".join(block[1][header.end() :].split()).replace("; }", " }")
    shown = Source("shown.ts", f"declare {'const' if rest[0] == ':' else 'function'} it{rest}".encode())
    root = root_of(shown)
    field_name = "return_type" if place.is_result else "type"
    holders = (node for node in descendants(root) if node.type not in ("required_parameter", "optional_parameter"))
    if root.has_error or not (
        node := next(filter(None, (one.child_by_field_name(field_name) for one in holders)), None)
    ):
        return None
    text = text_of(shown, node).removeprefix(": ")
    text = "unique symbol" if text == f"typeof {name}" else text
    names = {text_of(shown, inner) for inner in descendants(node) if inner.type == "type_identifier"}
    return TextEdit(Span(place.end, place.end), f": {text}".encode()), names

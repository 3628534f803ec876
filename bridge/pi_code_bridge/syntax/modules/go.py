"""Go's imports, package clause and uses of package-level names."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tree_sitter import Node

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ..expressions import span_of
from .records import WHOLE, Entry, Imported, Rank, Statement, Use
from .text import above, cut, descendants, is_field, next_line, nodes_at, parts_of, root_of, text_of

SEPARATES_GROUPS = True
ORDERS: tuple[Callable[[Imported], Any], ...] = (lambda one: one.module,)
_DECLARING = (
    "function_declaration",
    "type_spec",
    "type_alias",
    "var_spec",
    "const_spec",
    "parameter_declaration",
    "variadic_parameter_declaration",
    "type_parameter_declaration",
)


def usual_name(module: str) -> str:
    """What a package is called, by convention, given its path."""
    last = re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").removesuffix(".go")


def package_name(source: Source) -> Span | None:
    clause = next((node for node in root_of(source).named_children if node.type == "package_clause"), None)
    return span_of(parts_of(clause)[0]) if parts_of(clause) else None


def _declarations(source: Source) -> list[Node]:
    return [node for node in root_of(source).named_children if node.type == "import_declaration"]


def statements(source: Source) -> list[Statement]:
    """One for each line of a bracketed list."""
    found = []
    for declaration in _declarations(source):
        for spec in (node for node in descendants(declaration) if node.type == "import_spec"):
            place = Span(spec.children[-1].start_byte + 1, spec.end_byte - 1)
            local = text_of(source, spec.child_by_field_name("name")) or usual_name(source.text(place))
            entry = Entry(Imported(source.text(place), WHOLE, local), span_of(spec), place)
            whole = declaration if spec.parent == declaration else spec
            found.append(Statement(span_of(whole), (entry,), declaration.start_byte, top=True))
    return found


def written(imported: Imported, like: Source) -> str:
    alias = "" if imported.local == usual_name(imported.module) else imported.local + " "
    return f'{alias}"{imported.module}"'


def joined(source: Source, statement: Statement, imported: Imported) -> Source | None:
    """Only a lone import is joined, since it needs brackets first."""
    entry = statement.entries[0]
    if entry.span == statement.span or entry.imported.module == "C":
        return None
    pair = sorted([(entry.imported.module, source.text(entry.span)), (imported.module, written(imported, source))])
    gap = "\n" if rank(pair[0][0], bool) == rank(pair[1][0], bool) else "\n\n"
    pair.sort(key=lambda one: rank(one[0], bool))
    text = f"(\n\t{pair[0][1]}{gap}\t{pair[1][1]}\n)"
    if b"\r\n" in source.data:
        text = text.replace("\n", "\r\n")
    return Source(source.path, source.data[: entry.span.start] + text.encode() + source.data[entry.span.end :])


def without(source: Source, statement: Statement, entry: Entry) -> TextEdit:
    is_alone = sum(other.run == statement.run for other in statements(source)) == 1
    declaration = next(node for node in _declarations(source) if node.start_byte == statement.run)
    return cut(source, span_of(declaration) if is_alone else statement.span)


def header_end(source: Source) -> int:
    return next_line(source, name.end) if (name := package_name(source)) else 0


def first_of_kind(source: Source, imported: Imported, text: str) -> tuple[str, Imported | None]:
    return f"import {text}", None


def stands_with(imported: Imported, other: Imported) -> bool:
    return other.module != "C"


def gap_below(source: Source, offset: int) -> int:
    return 1


def rank(module: str, is_ours: Callable[[str], bool]) -> Rank:
    return 2 if "." in module.partition("/")[0] else 1


def uses(source: Source, nodes: Iterable[Node]) -> Iterator[tuple[Use, int | None]]:
    """Each with the offset at which variables can hide it, if they can."""
    for node in nodes:
        parent = node.parent
        if not parent or node.type not in ("identifier", "type_identifier", "package_identifier"):
            continue
        is_qualified = parent.type in ("selector_expression", "qualified_type")
        if is_qualified and node != parent.children[0]:
            continue
        if parent.type in ("package_clause", "import_spec") or (
            parent.type in _DECLARING and is_field(parent, "name", node)
        ):
            continue
        members = (span_of(parent.children[-1]),) if is_qualified else ()
        if members or not _is_field_key(node):
            use = Use(text_of(source, node), span_of(node), members, in_type=node.type != "identifier")
            yield use, None if use.in_type else node.start_byte


def keys_named(source: Source, names: Iterable[str]) -> list[Span]:
    """Those that are taken for fields, though the literal's type may be a map under another name."""
    return [span_of(node) for node in nodes_at(source, names) if node.type == "identifier" and _is_field_key(node)]


def _is_field_key(node: Node) -> bool:
    """`Name` in `User{Name: name}`. The keys of a literal that is written as a map or an array are values."""
    around = [parent for parent, _ in above(node)]
    if len(around) < 4 or around[1].type != "keyed_element" or around[1].children[0] != around[0]:
        return False
    kind = around[3].child_by_field_name("type")
    return not kind or kind.type not in ("map_type", "array_type", "slice_type", "implicit_length_array_type")

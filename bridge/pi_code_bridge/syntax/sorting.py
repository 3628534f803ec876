"""Keeps sorted lists of imported and exported names sorted."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from tree_sitter import Node

from ..core.edits import TextEdit
from ..core.source import Source, Span
from ..workspace.languages import family_of
from .expressions import span_of
from .modules.python_names import is_export_list
from .modules.text import edited, own_lines, parts_of, root_of, text_of
from .parsing import Unparsed

Order = Callable[[str], Any]
_NAME_LISTS = ("named_imports", "export_clause", "use_list")
_HOLDS_NAME_LISTS = ("import_statement", "import_clause", "export_statement", "use_declaration", "scoped_use_list")
# Statements whose order has no effect. A Python import's has, unless its neighbour names the same module.
_UNORDERED = ("import_declaration", "use_declaration", "import_from_statement")


def _name(item: str) -> str:
    return item.removeprefix("type ").strip("\"';").split(" as ")[0]


def _by_kind(item: str) -> tuple[bool, bool, str]:
    """Constants, classes, then the rest, as isort has them."""
    name = _name(item)
    return not (name.isupper() and len(name) > 1), not name[:1].isupper(), name.lower()


def _by_kind_in_rust(item: str) -> tuple[bool, bool, bool, str]:
    return item != "self", item[:1].isupper(), item.isupper(), item


def _ignoring_case(item: str) -> str:
    return _name(item).lower()


# The usual one first, since a short list is often in several orders at once.
_ORDERS: dict[str | None, tuple[Order, ...]] = {
    "python": (_by_kind, _ignoring_case, _name),
    "javascript": (_ignoring_case, _name),
    "rust": (_by_kind_in_rust, _name),
    "java": (_name,),
}


def resorted(before: Source, after: Source) -> Source:
    """The file afterwards, with each list in which a name was changed back in the order that it had."""
    if not (orders := _ORDERS.get(family_of(after.path))) or family_of(before.path) != family_of(after.path):
        return after
    try:
        for lists_in in (_name_lists, _statement_runs):
            old, new = list(lists_in(before, root_of(before))), list(lists_in(after, root_of(after)))
            if len(old) == len(new):
                pairs = (([before.text(span) for span in was], now) for was, now in zip(old, new, strict=True))
                after = edited(after, [edit for was, now in pairs for edit in _sorting(after, was, now, orders)])
    except Unparsed:
        pass
    return after


def _sorting(source: Source, was: Sequence[str], spans: Sequence[Span], orders: Sequence[Order]) -> Iterator[TextEdit]:
    items = [source.text(span) for span in spans]
    fitting = [order for order in orders if list(was) == sorted(was, key=order)]
    if not fitting or len(items) != len(was):
        return
    # Only Python has one usual order. Elsewhere, any that the list may have been in will do.
    order, *others = fitting
    if family_of(source.path) != "python" and any(items == sorted(items, key=other) for other in others):
        return
    lines = [own_lines(source, span) for span in spans]
    for index, taken in enumerate(sorted(range(len(items)), key=lambda index: order(items[index]))):
        if taken != index:
            yield TextEdit(spans[index], source.data[slice(*spans[taken])])
            if (here := lines[index]) and (there := lines[taken]):
                yield TextEdit(
                    _remark(source, spans[index], here), source.data[slice(*_remark(source, spans[taken], there))]
                )


def _remark(source: Source, item: Span, line: Span) -> Span:
    """The comment after an item that has its line to itself, which moves with it."""
    rest = source.data[item.end : line.end].rstrip(b"\r\n")
    return Span(item.end + len(rest) - len(rest.lstrip(b",;")), item.end + len(rest))


def _name_lists(source: Source, node: Node) -> Iterator[list[Span]]:
    for child in node.named_children:
        if child.type == "import_from_statement":
            yield [span_of(name) for name in child.children_by_field_name("name")]
        elif child.type in _NAME_LISTS:
            yield [span_of(name) for name in parts_of(child) if "comment" not in name.type]
        elif is_export_list(source, child):
            assignment = child.named_children[0] if child.type == "expression_statement" else child
            yield [span_of(name) for name in parts_of(assignment.child_by_field_name("right")) if name.type == "string"]
        elif child.type in _HOLDS_NAME_LISTS or (
            family_of(source.path) == "python" and _may_hold_imports(source, child)
        ):
            yield from _name_lists(source, child)


def _may_hold_imports(source: Source, node: Node) -> bool:
    return source.data.find(b" import ", *node.byte_range) >= 0


def _statement_runs(source: Source, root: Node) -> Iterator[list[Span]]:
    """Neighbours with no line between them."""
    statements = [one for one in root.named_children if one.type in _UNORDERED and not _has_attribute(one)]

    def run(pair: tuple[int, Node]) -> tuple[int, str]:
        index, statement = pair
        return statement.start_point.row - index, text_of(source, statement.child_by_field_name("module_name"))

    yield from ([span_of(one) for _, one in group] for _, group in groupby(enumerate(statements), key=run))


def _has_attribute(statement: Node) -> bool:
    return (previous := statement.prev_named_sibling) is not None and previous.type == "attribute_item"

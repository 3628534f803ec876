"""Where C and C++ rely on the order of a struct's fields."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from ..core.source import Location, Source, Span
from .expressions import span_of
from .modules.text import descendants, parts_of, text_of
from .nodes import node_at, outwards, parsed
from .surroundings import words_in

_AS_BYTES = rb"""(?x) \b(?:[fp]?(?:read|write) | recv\w* | send\w* | mmap | ioctl | mem(?:cpy|cmp|move) | offsetof
| \w*[Ss]tatic_assert | (?:reinterpret|bit)_cast | emplace\w* | make_(?:unique|shared) | union | packed
| pragma\ pack)\b | \b(?:%s)\s*(?:const\s*)?\*\s*\)(?!\s*(?:\w*alloc\w*\( | [;{,)] | const\b))
| \b(?:%s)\((?!\))"""


def given_in_order(source: Source, types: Collection[str]) -> Iterator[Location]:
    """The lists of values, bindings and macros that may fill or empty one of the types field by field."""
    for node in descendants(parsed(source).root):
        if node.type == "structured_binding_declarator" or _is_positional(source, node) or _is_macro(source, node):
            named = _type_given(source, node)
            if named is None or not named.isdisjoint(types):
                yield Location(source, span_of(node))


def aliases_around(name: Location) -> list[str]:
    """The names that a `typedef` or `using` gives to a type with this name in it."""
    holders = (one for one in outwards(node_at(*name)) if one.type in ("type_definition", "alias_declaration"))
    given = (part for one in holders for key in ("declarator", "name") for part in one.children_by_field_name(key))
    return [name.source.text(word) for part in given for word in words_in(name.source, span_of(part))[:1]]


def taken_as_bytes(region: Location, types: Collection[str]) -> Location | None:
    """Also a cast, and a call that may pass the fields."""
    names = b"|".join(re.escape(name.encode(errors="replace")) for name in types)
    found = re.compile(_AS_BYTES % (names, names)).search(region.source.data, *region.span)
    return Location(region.source, Span(*found.span())) if found else None


def _is_positional(source: Source, node: Node) -> bool:
    values = parts_of(node) if node.type == "initializer_list" else []
    is_empty = [text_of(source, one) for one in values] == ["0"]
    return not is_empty and any(one.type not in ("initializer_pair", "initializer_list") for one in values)


def _is_macro(source: Source, node: Node) -> bool:
    """As in `struct T one = T_INIT;`."""
    value = node.child_by_field_name("value") if node.type == "init_declarator" else None
    is_pointer = node.children[0].type == "pointer_declarator" if value else True
    return not is_pointer and re.match(r"[A-Z][A-Z\d_]+\b", text_of(source, value)) is not None


def _type_given(source: Source, node: Node) -> set[str] | None:
    """The words of the type that the value is for. None where C++ infers it."""
    holder = node.parent
    while holder and holder.type in ("initializer_list", "initializer_pair", "init_declarator"):
        holder = holder.parent
    kind = holder.child_by_field_name("type") if holder else None
    if node.type == "init_declarator" and (not kind or kind.type == "placeholder_type_specifier"):
        return set()
    if not kind or kind.type in ("placeholder_type_specifier", "decltype"):
        return None
    return set(map(source.text, words_in(source, span_of(kind))))

"""Where TypeScript is told to forget or to assume a value's type, and so no longer checks what it is given for."""

import re

from tree_sitter import Node

from ..core.edits import TextEdit
from ..core.source import Location, Source, Span
from ..core.symbols import Symbol, Target
from .modules.ecma_imports import FUNCTIONS
from .modules.text import parts_of, text_of
from .names import occurrences
from .nodes import node_at, outwards, words

_ANY = words("any unknown never")
_IN_LITERAL = words("object pair method_definition array parenthesized_expression")
_IN_CALL = words("arguments call_expression")
_CAST = re.compile(rb"\s+as\s+(?:any|unknown|never)\b(?P<again>\s+as\b)?")
_OMITTED_FROM = re.compile(rb"""\b(?:Omit<\s*|Exclude<\s*keyof )([\w$]+)(?:<[^<>]*>)?,[\w$\s"'|]*\Z""")


def literal_with(name: Location, kinds: frozenset[str] = _IN_LITERAL) -> Node | None:
    """The outermost literal that has the key, or the `new` that names the class."""
    value = node_at(*name).parent
    if not value or value.type not in (*_IN_LITERAL, "new_expression"):
        return None
    return next(one for one in outwards(value) if not one.parent or one.parent.type not in kinds)


def loses_its_type(name: Location, through_calls: bool = False) -> bool:
    """For a literal's key or a class after `new`: as in `{ name } as any` and `const x: any = new Name()`."""
    value = literal_with(name, _IN_LITERAL | _IN_CALL if through_calls else _IN_LITERAL)
    if not (value and value.parent):
        return False
    declared = parts_of(value.parent.child_by_field_name("type")) if value.parent.type == "variable_declarator" else ()
    is_cast = _CAST.match(name.source.data, value.end_byte) is not None
    return is_cast or any(text_of(name.source, one) in _ANY for one in declared)


def is_cast_away(source: Source, member: Symbol) -> bool:
    """Its literal, or a new object of its class, loses its type, so no compiler knows which it stands for."""
    if not (source.holds(b" any") or source.holds(b" unknown")):
        return False
    made = (span for span in occurrences(source, member.parents[-1]) if source.data.endswith(b"new ", 0, span.start))
    return any(loses_its_type(Location(source, span), through_calls=True) for span in (member.name_span, *made))


def without_cast(key: Location) -> list[TextEdit]:
    """Has the compiler check the key's literal again. All else stays where it is."""
    if not ((value := literal_with(key)) and (cast := _CAST.match(key.source.data, value.end_byte))):
        return []
    return [TextEdit(Span(*cast.span()), (b" satisfies" if cast["again"] else b"").ljust(len(cast[0])))]


def is_assumed_member(name: Location) -> bool:
    """As in `(x as { name(): void }).name()`."""
    return [one.type for one in outwards(node_at(*name))][2:4] == ["object_type", "as_expression"]


def omitted_from(key: Location) -> str:
    """`Cart` for a key in `Omit<Cart, "a" | "b">`, which takes any string."""
    found = _OMITTED_FROM.search(key.source.data, max(0, key.span.start - 400), key.span.start)
    return found[1].decode() if found else ""


def type_of_result(callee: Location) -> Location | None:
    """`Cart` in `f(x) as Cart` and `const cart: Cart = new F(x)`, or that of the function which returns the result."""
    call = node_at(*callee).parent
    if not (call and call.type in ("call_expression", "new_expression") and (holder := call.parent)):
        return None
    if holder.type == "as_expression":
        written: Node | None = parts_of(holder)[-1]
    elif holder.type == "return_statement":
        function = next((one for one in outwards(holder) if one.type in FUNCTIONS), holder)
        written = function.child_by_field_name("return_type")
    else:
        written = holder.child_by_field_name("type") if holder.type == "variable_declarator" else None
    return Location(callee.source, Span(*written.byte_range)) if written else None


def type_of_parameter(function: Target, number: int) -> Location | None:
    """Counted from 0, in a TypeScript function or method."""
    definition = node_at(*function.location).parent
    parameters = parts_of(definition.child_by_field_name("parameters")) if definition else []
    written = parameters[number].child_by_field_name("type") if parameters[number:] else None
    return Location(function.source, Span(*written.byte_range)) if written else None

"""What a member's header says of it."""

import re
from itertools import pairwise

from ..core.source import Source, Span
from ..core.symbols import Symbol
from .extract import node_path
from .surroundings import words_in

_PASSES_A_LITERAL = ("object", "arguments", "call_expression", "parenthesized_expression")
_BODIES = ("class_body", "declaration_list", "template_body", "do_block")
_ANONYMOUS = ("object_creation_expression", "object_literal", "anonymous_class", "class", "instance_expression", "call")
_STATIC = re.compile(r"\bstatic\b|\bdef self\.|\bclass func\b")
_HOLDS_DATA = re.compile(r":\s*(?:string|number|boolean|[\w.<>]+\[\])\s*(?:[=;|]|$)")


def holds_data(member: Symbol) -> bool:
    """A field whose declared type is plainly no function's."""
    return member.kind == "field" and _HOLDS_DATA.search(member.signature) is not None


def is_static(member: Symbol) -> bool:
    """It belongs to the type, where an instance may have another member of the same name."""
    return _STATIC.search(member.signature.partition("(")[0]) is not None


def extends_any_type(symbol: Symbol) -> bool:
    """An extension in Kotlin, C# or Dart, which is called as a member of a type that does not declare it."""
    has_receiver = re.search(rf"\b(?:fun|va[lr]) [^(=:]*\.{re.escape(symbol.name)}\b", symbol.signature)
    return bool(has_receiver) or "(this " in symbol.signature or symbol.signature.startswith("extension ")


def is_declared_as_parameter(source: Source, field: Symbol) -> bool:
    """As in a record, and in the constructors of Kotlin, PHP and TypeScript."""
    return any("parameter" in kind for kind, _ in node_path(source, field.name_span.start)[:3])


def is_cast_away(source: Source, member: Symbol) -> bool:
    """Its literal, or a new object of its class, is cast to `any`, so no compiler knows which type it stands for."""
    owner = re.escape(member.parents[-1].encode(errors="replace"))

    def is_cast(kind: str, span: Span) -> bool:
        return kind == "as_expression" and source.data.endswith((b" any", b" unknown"), *span)

    made = re.finditer(rb"\bnew %s\b(?=[^;]*?\) as (?:any|unknown)\b)" % owner, source.data)
    if any(is_cast(*around) for one in made for around in node_path(source, one.start())):
        return True
    outside = node_path(source, member.name_span.start)[2:]
    return is_cast(*next((one for one in outside if one[0] not in _PASSES_A_LITERAL), ("", member.span)))


def anonymous_bases(source: Source, member: Symbol) -> set[str]:
    """For a method of a class without a name, the words before its body, as in `new Base(1) { … }`."""
    for (kind, body), (outer, whole) in pairwise(node_path(source, member.name_span.start)[:5]):
        if kind in _BODIES:
            if outer == "enum_constant":
                return set(member.parents)
            header = Span(whole.start, body.start)
            return set(map(source.text, words_in(source, header))) if outer in _ANONYMOUS else set()
    return set()

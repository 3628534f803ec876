"""What a member's header says of it."""

import re
from itertools import pairwise

from ..core.source import Source, Span
from ..core.symbols import Symbol
from .extract import node_path
from .surroundings import words_in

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


def anonymous_bases(source: Source, member: Symbol) -> set[str]:
    """For a method of a class without a name, the words before its body, as in `new Base(1) { … }`."""
    for (kind, body), (outer, whole) in pairwise(node_path(source, member.name_span.start)[:5]):
        if kind in _BODIES:
            if outer == "enum_constant":
                return set(member.parents)
            header = Span(whole.start, body.start)
            return set(map(source.text, words_in(source, header))) if outer in _ANONYMOUS else set()
    return set()

"""What a member's header says of it."""

import re
from itertools import pairwise

from ..core.source import Source, Span
from ..core.symbols import Symbol
from .extract import node_path
from .surroundings import words_in

_BODIES = ("class_body", "declaration_list")
_ANONYMOUS = ("object_creation_expression", "object_literal", "anonymous_class", "class")
_STATIC = re.compile(r"\bstatic\b|\bdef self\.|\bclass func\b")
_HOLDS_DATA = re.compile(r":\s*(?:string|number|boolean|[\w.<>]+\[\])\s*(?:[=;|]|$)")


def holds_data(member: Symbol) -> bool:
    """A field whose declared type is plainly no function's."""
    return member.kind == "field" and _HOLDS_DATA.search(member.signature) is not None


def is_static(member: Symbol) -> bool:
    """It belongs to the type, where an instance may have another member of the same name."""
    return _STATIC.search(member.signature.partition("(")[0]) is not None


def anonymous_bases(source: Source, member: Symbol) -> set[str]:
    """For a member of a class without a name, the words before its body, as in `new Base(1) { … }`."""
    path = node_path(source, member.name_span.start)
    for (kind, body), (outer, whole) in pairwise(path):
        if kind in _BODIES:
            if outer == "enum_constant":
                return set(member.parents)
            header = Span(whole.start, body.start)
            return set(map(source.text, words_in(source, header))) if outer in _ANONYMOUS else set()
    return set()

"""What a test gives another value for a while, itself or through a helper. It belongs in a thread."""

import re
from collections.abc import Iterable

from ..core.source import Location
from ..core.symbols import CALLABLE_KINDS, Target
from ..core.usage import Call
from ..syntax.unwrapping import before, shows, statement
from .namespaces import External, Meaning, Namespaces

_DIRECTLY = re.compile(rb"(?i)\b(?:\w*patch(?:\.object)?|setattr|delattr|spyOn|stub)\((?:target *= *)?[\"']?\Z")
_BY_VARIABLE = re.compile(rb"\bpatch(?:\.object)?\(\w+(?:\)|, (?![\"']))|\bmonkeypatch\.setattr\(\w+, (?![\"'])")
_EXPECTS = re.compile(rb"\bassert|==")


def is_patched(namespaces: Namespaces, at: Location) -> bool:
    """`at` is a module that is given with a member's name, or the start of a dotted string."""
    source, span = at
    if _DIRECTLY.search(before(source, span.start)):
        return True
    if not source.path.endswith(".py") or _EXPECTS.search(statement(source, span.start)):
        return False
    literal = namespaces.scopes(source).facts.string_at(span.start)
    for call in namespaces.catalog.usage(source, (span,)).calls:
        if any(one.value == (literal or span) for one in call.arguments):
            return is_patcher(namespaces, at, call)
    return literal is not None and shows(_BY_VARIABLE, source)


def is_patcher(namespaces: Namespaces, at: Location, call: Call) -> bool:
    """It is `patch` under another name, or a function of the project's that patches what it is told to."""
    if not at.path.endswith(".py"):
        return False
    meant: Iterable[Meaning] = namespaces.at(at.source, call.name, at.span.start) if not call.receiver else ()
    return any(map(_patches, meant or namespaces.definitions(call.name, "python")))


def _patches(callee: Meaning) -> bool:
    if isinstance(callee, Target):
        source, symbol = callee
        return symbol.kind in CALLABLE_KINDS and shows(_BY_VARIABLE, source, symbol.span)
    return isinstance(callee, External) and callee.name.endswith("mock.patch")

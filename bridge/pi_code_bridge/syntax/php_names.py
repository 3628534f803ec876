"""The full name that a PHP name stands for, by its file's namespace and imports."""

import re
from collections.abc import Iterator

from ..core.source import Source, Span
from ..core.symbols import Facts

_LOOK_BACK = 300
_PATH_BEFORE = re.compile(rb"[\w\\]*\Z")


def namespace_at(facts: Facts, offset: int) -> tuple[str, ...]:
    earlier = [one for one in facts.symbols if one.kind == "namespace" and one.span.start <= offset]
    return (*earlier[-1].parents, earlier[-1].name) if earlier else ()


def is_namespace(source: Source, facts: Facts, name: Span) -> bool:
    """It is a step on the way to another name, or ends a namespace's own."""
    is_declared = any(one.kind == "namespace" and one.name_span.end == name.end for one in facts.symbols)
    return is_declared or source.data.startswith(b"\\", name.end)


def full_names(source: Source, facts: Facts, name: Span) -> Iterator[tuple[str, ...]]:
    """In the order in which they are tried. Only a function or a constant goes on to the global one."""
    lead = _PATH_BEFORE.search(source.data, max(0, name.start - _LOOK_BACK), name.start)
    first, *rest = steps = source.text(Span(lead.start() if lead else name.start, name.end)).split("\\")
    home = namespace_at(facts, name.start)
    imported = {
        here.rpartition("\\")[2]: (*filter(None, one.module.split("\\")), *there.split("\\"))
        for one in facts.imports
        for there, here in one.names
    }
    if statement := next((one for one in facts.imports if one.span.covers(name)), None):
        named = (there.split("\\") for there, _ in statement.names)
        yield from ((*filter(None, statement.module.split("\\")), *one) for one in named if one[-1] == steps[-1])
    elif first in ("", "namespace"):
        yield (*(home if first else ()), *rest)
    elif first in imported:
        yield (*imported[first], *rest)
    else:
        yield (*home, *steps)
        yield from () if rest else [(first,)]

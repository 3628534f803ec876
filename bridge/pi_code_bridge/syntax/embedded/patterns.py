"""The names that markup binds, as in `v-for` and `{#each}`. Each pattern is parsed alone, as a list of parameters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.source import Source, Span
from ...core.usage import UNKNOWN, Binding, Usage
from .layout import Binder

_DOTTED = re.compile(r"[\w$]+(?:\.[\w$]+)*")


class Fragment(NamedTuple):
    source: Source
    shift: int  # from its offsets to the file's

    @staticmethod
    def of(source: Source, pattern: Span) -> "Fragment":
        text = source.data[pattern.start : pattern.end]
        return Fragment(Source("pattern.ts", b"(%b\n) => 0" % text), pattern.start - 1)

    def placed(self, span: Span) -> Span:
        return Span(span.start + self.shift, span.end + self.shift)


def bound_by(source: Source, binder: Binder, fragment: Fragment, usage: Usage) -> Iterator[Binding]:
    """`usage` is the fragment's."""
    items = source.text(binder.items).strip() if binder.items else ""
    first = usage.signatures[0].parameters[:1] if usage.signatures else ()
    for binding in usage.bindings:
        placed = Binding(binding.name, fragment.placed(binding.name_span), "parameter", binder.scope, (), (UNKNOWN,))
        if first and first[0].name == binding.name and _DOTTED.fullmatch(items):
            placed = placed._replace(kind="element", value=tuple(items.split(".")))
        yield placed._replace(unseen=binder.unseen)

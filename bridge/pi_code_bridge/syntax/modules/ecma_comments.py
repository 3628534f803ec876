"""The imports of types that stand in JavaScript's comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.source import Source, Span
from ...core.symbols import Facts
from ..names import occurrences

_MODULE = rb"""["'](?P<module>[^"'\n]+)["']"""
_INLINE = re.compile(rb"\bimport\(\s*%s\s*\)\s*\.(?P<names>[\w$]+)" % _MODULE)
_TAG = re.compile(rb"@import\s*\{(?P<names>[^{}]*)\}[\s*]*from\s*%s" % _MODULE)


class DocumentedImport(NamedTuple):
    name: Span
    module: Span
    is_alone: bool  # no other name comes with it


def documented_imports(source: Source, facts: Facts, name: str) -> Iterator[DocumentedImport]:
    """As `import("./cart").Cart` and `@import { Cart } from "./cart"`."""
    for found in (*_INLINE.finditer(source.data), *_TAG.finditer(source.data)):
        if not (facts.in_code(found.start()) or facts.string_at(found.start())):
            is_alone = b"," not in found["names"].rstrip(b"*, \t\r\n")
            for span in filter(Span(*found.span("names")).covers, occurrences(source, name)):
                if not source.data.endswith(b" as ", 0, span.start):
                    yield DocumentedImport(span, Span(*found.span("module")), is_alone)

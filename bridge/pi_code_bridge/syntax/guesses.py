"""The definitions of code in a language that has no grammar or patterns of its own."""

import re

from ..core.source import Source, Span
from ..core.symbols import Facts, Symbol
from ..workspace.languages import OTHER_CODE


def guessed_facts(source: Source) -> Facts:
    symbols = []
    for found in re.finditer(OTHER_CODE["definition"].encode(), source.data, re.MULTILINE):
        kind = "function" if found["function"] else "type"
        symbols.append(Symbol(found["name"].decode(), kind, Span(*found.span()), Span(*found.span("name"))))
    return Facts(tuple(symbols))

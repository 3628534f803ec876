"""The words that can mean a name without spelling it as its definition does."""

import re
from collections.abc import Iterator

from ..core.source import Location, Source, Span
from ..core.symbols import TYPE_KINDS, Symbol
from .surroundings import is_called, is_qualified

_ACCESSOR = re.compile(r"(?:get|set)([A-Z]+(?![a-z])|[A-Z])(\w*)")
_BEFORE_TYPE = re.compile(rb"(?:\b(?:new|extends|implements|instanceof|use)\s+|\\)\Z")
_AFTER_TYPE = re.compile(rb"::|\s+\$")
_DEFINES_MACRO = rb"(?<![\w-])[-/][DU] ?|(?i:compile_definitions)\b[^()]*+\([^()]*?\b"
_EXPANSION = rb"\$(?:\{[^{}\n]*\}|\([^()\n]*\)|\d|[A-Za-z_]\w*+)"
_SHELL_WORD = re.compile(rb"""(?<![\w/.$-])(?:\w*+"?%s"?)++\w*+(?![/.])""" % _EXPANSION)
_INDIRECTION = re.compile(rb"\$\{!|\beval\b|\b(?:declare|local|typeset) -n\b|\bprintf -v\b")


def in_other_case(source: Source, symbol: Symbol) -> Iterator[Location]:
    """PHP finds functions, methods and types whatever the case of their letters."""
    name = symbol.name.encode(errors="replace")
    for found in re.finditer(rb"(?i)(?<![\w$])%s\b" % re.escape(name), source.data):
        span = Span(*found.span())
        is_type = bool(_BEFORE_TYPE.search(source.data, max(0, span.start - 20), span.start))
        if symbol.kind in TYPE_KINDS:
            fits = is_type or bool(_AFTER_TYPE.match(source.data, span.end))
        else:
            fits = is_called(source, span) and is_qualified(source, span) == (symbol.kind == "method")
            fits = fits and not source.data.endswith(b"new ", 0, span.start)
        if fits and found[0] != name:
            yield Location(source, span)


def property_names(accessor: str) -> list[str]:
    """Those under which Kotlin reads or sets a Java method."""
    if re.match(r"is[A-Z]", accessor):
        return [accessor]
    if not (found := _ACCESSOR.fullmatch(accessor)):
        return []
    plain = found[1].lower() + found[2]
    return [plain, "is" + accessor[3:]] if accessor.startswith("set") else [plain]


def built_in_shell(source: Source, symbol: Symbol) -> Iterator[Location]:
    """As `cmd_$action`. It names a variable only in a script that can read one indirectly."""
    if symbol.kind == "function" or _INDIRECTION.search(source.data):
        for word in _SHELL_WORD.finditer(source.data):
            pieces = [piece.strip(b'"').decode() for piece in re.split(_EXPANSION, word[0])]
            if "".join(pieces).strip("_") and re.fullmatch(r"\w+".join(pieces), symbol.name):
                yield Location(source, Span(*word.span()))


def given_to_compiler(source: Source, macro: Symbol) -> Iterator[Location]:
    """As `-DNAME=1` in a build file, and CMake's `add_compile_definitions(NAME)`."""
    name = re.escape(macro.name.encode(errors="replace"))
    flags = re.finditer(rb"(?:%s)(%s)\b" % (_DEFINES_MACRO, name), source.data)
    return (Location(source, Span(*found.span(1))) for found in flags)


def as_binary_name(source: Source, joined: str) -> Iterator[Location]:
    """Java's `Cart$Item`, by which a nested type is loaded. After `Cart$` any name may follow."""
    end = rb"(?=\w)" if joined.endswith("$") else rb"(?!\w)"
    pattern = rb"\b%s%s" % (re.escape(joined.encode(errors="replace")), end)
    return (Location(source, Span(*found.span())) for found in re.finditer(pattern, source.data))

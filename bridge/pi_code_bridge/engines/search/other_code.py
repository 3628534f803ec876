"""Code in languages that we have no grammar for. It is ranked all the same, with definitions guessed from its text."""

import re
from functools import lru_cache

from ...core.source import Source, Span
from ...core.symbols import Facts, Symbol
from ...index.record import MAX_RANKED_BYTES, Record
from ...workspace.files import Entry, Snapshot
from ...workspace.paths import is_inside

_ENDING = re.compile(
    r"\.(ada|adb|ads|asm|astro|clj[cs]?|cmake|coffee|cr|cuh?|d|el|elm|erl|f9[05]|fish|fs[ix]?|gd|gleam|glsl|gql|graphql"
    r"|groovy|hcl|hlsl|hrl|hx|jl|lisp|mli?|mm?|nim|nix|odin|pas|p[lm]|prisma|proto|ps1|pyx|res|rkt|scm|sql|sv|svelte|tcl"
    r"|tf|v|vb|vhdl?|vim|vue|wgsl|zig)$"
)
_DEFINITION = re.compile(
    rb"(?m)^[ \t]*(?:\(|(?:[a-z]+ ){0,3})"
    rb"(?:(?P<function>def\w*|fn|fun|func|function|proc|sub)|(?:class|enum|interface|message|module|struct|type)"
    rb"|(?:const|let)(?= \w+ = (?:\w+ )?(?:struct|enum|union|function)\b)) (?P<name>[A-Za-z_]\w*)"
)


def other_code(snapshot: Snapshot, scope: str) -> list[tuple[Source, Record]]:
    entries = (e for e in snapshot.entries.values() if not e.language and _ENDING.search(e.path[-10:].lower()))
    return [pair for entry in entries if is_inside(entry.path, scope) and (pair := _read(entry))]


@lru_cache(maxsize=1 << 14)
def _read(entry: Entry) -> tuple[Source, Record] | None:
    if not isinstance(source := entry.content(), Source):
        return None
    symbols = (
        Symbol(
            found["name"].decode(),
            "function" if found["function"] else "type",
            Span(*found.span()),
            Span(*found.span("name")),
        )
        for found in _DEFINITION.finditer(source.data, 0, MAX_RANKED_BYTES)
    )
    return source, Record.of(source, Facts(tuple(symbols)))

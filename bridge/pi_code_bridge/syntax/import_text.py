"""What a file's text shows of its imports and exports, without a parse."""

import os
import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from ..core.source import Source, Span
from ..core.symbols import Import
from .names import occurrences, word_at
from .unwrapping import hits, shows

_RENAMED = re.compile(rb"([\w$]+)\s+as\s+\Z")
# From the key in `Object.defineProperty` to the value that it describes.
_DESCRIBED = rb"""["'],\s*\{[\w\s:,!]*?\b(?:value:|get\b[\w\s:]*\(\)\s*(?:=>\s*)?(?:\{\s*return\b)?)"""
# What a call gives, or a member of something, is not that thing.
_EXPORTED = re.compile(
    rb"(?:%s|\s*[:=]?)\s*(?:(?:(?:async|abstract|function\*?|class|interface)\s+)+|(?![\w$]+[(.]))([\w$]+)" % _DESCRIBED
)
_EXPORTED_MEMBER = re.compile(
    rb"(?:%s|\s*[:=])\s*(?:require\([^()]*\)\.|[\w$]+\.)*([\w$]+)[ \t]*(?:[,;}\r\n]|//|\Z)" % _DESCRIBED
)
_MEMBERS = re.compile(rb"\)?(?:\s*\.[\w$]*)+")
_GIVEN = re.compile(rb"[\w$]+(?:[^{}=]*\})?\s*=\s*(?:\(?await )?")
_WHOLE_EXPORT = re.compile(rb"\b(?:module\.exports|export)\s*=[\w\s*]*\Z")
_LOOKED_INTO = re.compile(rb"""\s*\??\.|,(?:\s|#.*|//.*)*+["']""")
_COMPUTED_LOAD = re.compile(rb"""(?<![.\w])(?:require|import)\((?:\w|["'`](?P<start>[^"'`$\n]*)(?:\$\{|["']\s*\+))""")
_NO_CODE = re.compile(rb"[ \t]*(?:(?:from|import) [^;\n]*$|#)", re.MULTILINE)
_RENAMING = re.compile(rb" as ([\w$\x80-\xff]+)(?=\s*(?:[,;)}#\\]|//|$))", re.MULTILINE)


def holds_module(source: Source, variable: str, module: str) -> bool:
    """As in `m = import_module("shop.cart")` and `m = fast or cart`."""
    names = (re.escape(name.encode(errors="replace")) for name in (variable, module))
    return shows(rb"\b%s *=(?!=).*\b%s\b(?![.(])" % tuple(names), source)


def computed_loads(source: Source, module: str) -> Iterator[tuple[Span, str]]:
    """Those that may be of the file `module`, as `require("./jobs/" + name)`, each with how its path starts."""
    for hit in hits(_COMPUTED_LOAD, source) if source.holds(b"require(") or source.holds(b"import(") else ():
        start = os.fsdecode(hit.match["start"] or b"")
        folder = os.path.normpath(os.path.join(os.path.dirname(source.path), os.path.dirname(start)))
        if not start or (start[0] == "." and module.startswith(os.path.join(folder, os.path.basename(start)))):
            yield hit.at().span, start


@lru_cache(maxsize=8192)  # a package's name is asked for again by each change inside it
def may_import_whole(source: Source, module: str) -> bool:
    """A test of the text that every import of the module itself passes, and few of its names' imports do."""
    word = re.escape(module.encode(errors="replace"))
    listed = rb"(?:import\b[^\n\"']*|^\s+)\b%s(?: as \w+)?[ \t]*(?:[,)#]|\r?$)" % word
    quoted = rb"(?:\* as [\w$]+ from |require\(|^\s*[\"'](?=[.@]))[^\n]*\b%s\b" % word
    pattern = re.compile(b"(?m)%s|%s" % (listed, quoted))
    lines = {source.line_span(source.line_of(span.start)) for span in occurrences(source, module)}
    return any(pattern.search(source.data, *line) for line in lines)


def is_only_looked_into(source: Source, name: Span) -> bool:
    """`name.member`, or `patch.object(name, "member")` and the like."""
    return _LOOKED_INTO.match(source.data, name.end) is not None


def may_hand_on(source: Source, module: str, importers: Container[str]) -> bool:
    """True at least where Python code uses the module as a value: by its own import, or as in `importer.module`."""
    is_imported = may_import_whole(source, module) or any(other == module for _, other in renamings(source))
    for span in occurrences(source, module):
        line = source.line_span(source.line_of(span.start))
        if not (source.data.startswith(b".", span.end) or _NO_CODE.match(source.data, line.start)):
            holder = word_at(source, span.start - 1) if source.data.endswith(b".", 0, span.start) else None
            if is_imported or (holder and source.text(holder) in importers):
                return True
    return False


def exported_word(source: Source, export: Span) -> str:
    """The file's own name for what it exports: `a` in `a as b`, `b: a`, `b = a` and `default function a`."""
    before = _RENAMED.search(source.data, max(0, export.start - 200), export.start)
    found = before or _EXPORTED.match(source.data, export.end)
    return found[1].decode(errors="replace") if found else ""


def namesake_exported(source: Source, export: Span) -> Span | None:
    """The second `a` in `a: a`, `a: other.a` and `exports.a = require("other").a`."""
    found = _EXPORTED_MEMBER.match(source.data, export.end)
    return Span(*found.span(1)) if found and found[1] == source.data[slice(*export)] else None


def required_at(source: Source, imports: Sequence[Import], offset: int) -> Import | None:
    """The `require(…)` or `import(…)` that leads to the member at this offset, or that the variable there is given."""
    for one in imports:
        if _MEMBERS.fullmatch(source.data, one.span.end, offset) and one.span.end < offset:
            return one
        if _GIVEN.fullmatch(source.data, offset, one.span.start):
            return one
    return None


def is_whole_export(source: Source, export: Span) -> bool:
    """`module.exports = name` and `export = name`."""
    return _WHOLE_EXPORT.search(source.data, max(0, export.start - 200), export.start) is not None


def renamings(source: Source) -> frozenset[tuple[str, str]]:
    """At least each `name as other` of its imports and exports."""
    pairs = ((word_at(source, mark.start()), Span(*mark.span(1))) for mark in _RENAMING.finditer(source.data))
    return frozenset((source.text(name), source.text(other)) for name, other in pairs if name)

"""Signs in the text that a definition is reached without its name being written."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ..core.source import Source, Span
from ..core.symbols import Target
from ..workspace.languages import Language, language_of
from .conventions import conventions_of
from .differences import is_directive
from .expressions import span_of
from .modules.text import descendants
from .nodes import node_at, outwards, words
from .operands import is_deferred
from .reflections import reflections

_WORD = re.compile(rb"[\w\x80-\xff]+")  # without `$`, so that PHP's `$total` counts for `total`
_PASTED = re.compile(rb"\b(\w+)[ \t]*(?=##)|##[ \t]*(\w+)")
_AFFIX = re.compile(
    rb"""(?i)(?:starts_?with|ends_?with|has_?prefix|has_?suffix|start_with\?)\(+[^()\n]*?["'](\w+)["']"""
)
_GENERATED = re.compile(rb"(?i)@generated|do not edit|(?:auto-?|code )generated")
_LOOKUPS = ("globals", "__dict__", "GetMethod", "call_user_func", "->$", "->{", "_G[", "apply(", "Selector")
_MARKS = re.compile(
    r"#\[(?!inline|cold|must_use|derive|doc|cfg\()|__attribute__|\b(?:override|extern|partial|operator)\b"
)
_ACTIONS = words(
    "await await_expression update_expression assignment_expression augmented_assignment_expression class_static_block"
)
_METHODS = ("function_definition", "method_definition")
_HEAD = 1000


def words_of(source: Source) -> set[bytes]:
    return set(_WORD.findall(source.data))


def first_word(name: str) -> bytes:
    """As `words_of` would give it: `valid` for `valid?`."""
    found = _WORD.search(name.encode(errors="replace"))
    return found[0] if found else b""


def name_pieces(source: Source) -> Iterator[str]:
    """The starts and ends that names are made from by a macro, or are picked by, as with `startswith("do_")`."""
    pasted = (piece for pair in _PASTED.findall(source.data) for piece in pair) if b"#define" in source.data else ()
    affixes = _AFFIX.findall(source.data) if lists_names(source) or b"__dict__" in source.data else ()
    return (piece.decode() for piece in (*pasted, *affixes) if piece.strip(b"_"))


def lists_names(source: Source) -> bool:
    """It goes through the names of a module or type, or runs text as code."""
    listings = (one for one in reflections(source) if not one.is_lookup)
    if any(one.lists_methods or not one.subject for one in listings):
        return True
    return conventions_of(source.path).reflection_in(source, Span(0, len(source.data))) is not None


def is_generated(source: Source) -> bool:
    return _GENERATED.search(source.data, 0, _HEAD) is not None


def looks_up_names(source: Source, language: Language) -> bool:
    """It may get a member by a name that it has as a string."""
    return language.subscripts_members or any(source.holds(word.encode()) for word in (*language.by_name, *_LOOKUPS))


def is_declared_public(one: Target, language: Language) -> bool:
    """By its own header, whatever holds it: a private type's public method can serve a protocol."""
    source, symbol = one
    start = max((decorator.span.end for decorator in symbol.decorators), default=symbol.span.start)
    header = source.text(Span(min(start, symbol.name_span.start), symbol.name_span.end)).strip()
    pattern = (language.public_member if symbol.kind == "method" else "") or language.public
    return re.search(pattern, header) is not None


def is_internal(relative: str, language: Language) -> bool:
    """By convention, no other project may use the file."""
    return re.search(language.internal, relative) is not None


def is_entry(one: Target, language: Language) -> bool:
    """The language's runtime or tools call it."""
    source, symbol = one
    header = source.text(Span(symbol.span.start, (symbol.body or symbol.name_span).start))
    above = source.line_span(max(1, source.line_of(symbol.span.start) - 1))
    is_marked = bool(_MARKS.search(header)) or is_directive(source, above)
    return is_marked or symbol.name in ("main", "Main") or re.fullmatch(language.entry, symbol.name) is not None


def is_prose(source: Source, line: int) -> bool:
    """A line of a comment that neither a tool reads nor a doctest runs."""
    span = source.line_span(line)
    return not is_directive(source, span) and not source.text(span).lstrip().startswith((">>>", "..."))


def has_other_effects(one: Target) -> bool:
    """Apart from calls: its definition assigns something else, counts, waits, or is handed to a metaclass."""
    source, symbol = one
    language, span = language_of(source.path), source.line_span(*one.lines)
    if not language or language.family not in ("python", "javascript") or language.host:
        return False

    def acts(node: Node) -> bool:
        if node.type == "assignment":
            left = node.child_by_field_name("left")
            return left is not None and left.type != "identifier"
        return node.type in _ACTIONS or (node.type == "keyword_argument" and symbol.kind == "class")

    nodes = (node for node in descendants(node_at(source, span), span) if span.start <= node.start_byte and acts(node))
    outside_methods = (node for node in nodes if not any(outer.type in _METHODS for outer in outwards(node)))
    return any(not is_deferred(source, span_of(node), span) for node in outside_methods)

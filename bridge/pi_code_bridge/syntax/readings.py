"""Small readings of source text that the checks of a change need."""

import os
import re

from ..core.source import Location, Source, Span
from ..core.symbols import Facts, Target
from ..workspace.languages import language_of
from .extract import node_path

# Kinds of syntax node, and operators to the left, under which an expression runs any number of times.
_CONTROLLING = re.compile(r"while|conditional|ternary|elif|lambda|arrow_func|closure|comprehension|generator|match_arm")
_GUARD = re.compile(rb"&&|\|\||\?[?.]|\b(?:and|or|else)\b|\bfor\b(?!.*\b(?:in|of|range)\b)")


def is_guarded(at: Location, facts: Facts, start: int) -> bool:
    """Whether a condition or loop that begins at or after `start` decides how often the expression runs."""
    around = [(kind, span) for kind, span in node_path(at.source, at.span.start) if not at.span.covers(span)]
    passed = [(kind, span) for kind, span in around if span.start >= start]
    guards = _GUARD.finditer(at.source.data, passed[-1][1].start if passed else at.span.start, at.span.start)
    return any(_CONTROLLING.search(kind) for kind, _ in passed) or any(facts.in_code(g.start()) for g in guards)


def is_in_path(at: Location) -> bool:
    """Whether a word is part of a dotted name or a path, as opposed to a sentence."""
    (start, end), data = at.span, at.source.data
    return data[start - 1 : start] in (b".", b"/") or bool(re.match(rb"[./]\w", data[end : end + 2]))


def names_file(at: Location, path: str) -> bool:
    """Whether a word that is the file's stem has the file's folder before it, or its extension after it."""
    folder, data = os.fsencode(os.path.basename(os.path.dirname(path))), at.source.data
    is_qualified = data.endswith((folder + b".", folder + b"/"), 0, at.span.start)
    is_bare, name = not data.endswith(b"/", 0, at.span.start), os.path.basename(path)
    whole = name + "/" if name == at.text else name  # a folder's name alone may be any word
    return is_qualified or (is_bare and data.startswith(os.fsencode(whole), at.span.start))


def declares_globals(source: Source) -> bool:
    """Whether every file of its family can use it without an import."""
    language = language_of(source.path)
    return bool(language and re.search(language.ambient.encode(), source.data))


def emptied(source: Source) -> Source:
    """The file with no more than its language requires of an empty one, such as Go's `package` line."""
    language = language_of(source.path)
    preamble = language and re.match(language.preamble.encode(), source.data)
    return Source(source.path, preamble[0] if preamble else b"")


def header_of(target: Target) -> str:
    """The signature without its layout. One that was cut short is read up to the body."""
    source, symbol = target
    text = symbol.signature
    if text.endswith("…"):
        starts = [span.start for _, span in node_path(source, symbol.span.end - 1)]
        body = min((start for start in starts if start > symbol.name_span.end), default=symbol.span.end)
        text = source.text(Span(symbol.span.start, body))
    return "".join(text.split()).replace(",)", ")")

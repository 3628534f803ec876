"""What the text right beside a name says about it. Nothing here parses, so it suits every match in a project."""

import re

from ..core.source import Source, Span
from .extract import node_path
from .names import word_at

_CALLED = re.compile(rb"(?:(?:::)?<[^()\n]{0,200}>|!|\?\.)?\(")
_HEADER = re.compile(rb"\b(?:class|interface|trait|impl|struct|object|enum|include|extend)\b[^\n]*(?:\n[^\n]*){0,3}")
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_RENAMING = re.compile(rb" as ")
_ENDS_A_SHORTHAND = re.compile(rb"\s*[,}=/]")


def is_called(source: Source, name: Span) -> bool:
    return _CALLED.match(source.data, name.end) is not None


def is_member(source: Source, name: Span) -> bool:
    """After `.` or `->`, but not after a range or spread."""
    return source.data.endswith((b".", b"->"), 0, name.start) and not source.data.endswith(b"..", 0, name.start)


def is_qualified(source: Source, name: Span) -> bool:
    return is_member(source, name) or source.data.endswith(b"::", 0, name.start)


def words_in(source: Source, span: Span) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(source.data, *span)]


def is_shorthand(source: Source, name: Span) -> bool:
    """As in `{ name }`, where one word is both a key and a variable."""
    if not _ENDS_A_SHORTHAND.match(source.data, name.end):
        return False
    return any("shorthand" in kind for kind, _ in node_path(source, name.start)[:1])


def possible_bases(source: Source) -> frozenset[str]:
    """At least the names of the types that the file's own types extend, also where it imports them under another."""
    if not (headers := _HEADER.findall(source.data)):
        return frozenset()
    renamed = (word_at(source, mark.start()) for mark in _RENAMING.finditer(source.data))
    words = {word.decode(errors="replace") for word in _WORD.findall(b" ".join(headers))}
    return frozenset(words.union(source.text(span) for span in renamed if span))

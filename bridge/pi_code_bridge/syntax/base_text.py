"""What a file's text shows of which types extend which, without a parse."""

import re

from ..core.source import Source, Span
from ..workspace.languages import family_of, language_of
from .surroundings import WORD
from .unwrapping import hits

_LOOK_BACK = 1000
_TAKES_DEFAULT = re.compile(rb"\bimport\s+([\w$]+)|\b([\w$]+)\s*=\s*require\(")
_LINKS = {
    "python": re.compile(rb"\.register\([\w.]+\)|@[\w.]+\.register\n\s*class "),
    "javascript": re.compile(rb"inherits\(|setPrototypeOf\(|\.prototype(?:\.__proto__)?\s*="),
    "ruby": re.compile(rb"\.(?:prepend|include|extend)\b"),
}


def possible_bases(source: Source) -> frozenset[str]:
    """At least the names of the types that the file's own types extend. A default import counts as `default`."""
    language = language_of(source.path)
    if not language or not (headers := re.findall(language.headers.encode(), source.data)):
        return frozenset()
    words = set(WORD.findall(b" ".join(headers)))
    if language.family == "javascript" and not words.isdisjoint(map(b"".join, _TAKES_DEFAULT.findall(source.data))):
        words.add(b"default")
    return frozenset(word.decode(errors="replace") for word in words)


def links_types(source: Source, one: str, other: str) -> bool:
    """A line makes one extend the other, as JavaScript's `inherits(A, B)` and Ruby's `A.prepend(B)` do."""
    link = _LINKS.get(family_of(source.path) or "")
    names = {name.encode(errors="replace") for name in (one, other)}
    links = hits(link, source) if link and one != other and all(map(source.holds, names)) else ()
    return any(names <= set(WORD.findall(hit.statement)) for hit in links)


def is_template_parameter(source: Source, base: Span) -> bool:
    declared = rb"[<,]\s*(?:class|typename)[\s.]+%s\b[^;{}]*\Z" % re.escape(source.data[base.start : base.end])
    return re.compile(declared).search(source.data, max(0, base.start - _LOOK_BACK), base.start) is not None

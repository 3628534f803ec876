"""A file as the parts that a fix can change: its functions, the heads of its types, and its top-level values."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ....core.source import Source, Span
from ....core.symbols import VALUE_KINDS, Facts, Symbol
from ....index.terms import numbered_terms
from .words import Words, terms_in

_SATURATION = 1.2
_LENGTH_EFFECT = 0.6
_USUAL_TERMS = 150
_MIN_MESSAGE_BYTES = 12
_WORD = re.compile(rb"[\w\x80-\xff]{2,}")

Phrase = tuple[bytes, bytes, bytes]


class Fit(NamedTuple):
    """Of one part to a report's words."""

    text: float  # BM25
    title: float
    name: float  # how much of the report its qualified name holds
    titled_name: float


class Part(NamedTuple):
    symbol: Symbol | None  # None for a file that defines nothing
    span: Span  # without the parts inside it
    counts: Counter[int]
    size: int
    name: frozenset[int]  # the terms of its qualified name

    def fit(self, words: Words) -> Fit:
        half = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * self.size / _USUAL_TERMS)
        text = title = name = titled_name = 0.0
        for wanted in self.counts.keys() & words.all.keys():
            weight, in_title, times = words.all[wanted], words.title.get(wanted, 0), self.counts[wanted]
            text += weight * times / (times + half)
            title += in_title * times / (times + half)
        for wanted in self.name:
            name += words.all.get(wanted, 0)
            titled_name += words.title.get(wanted, 0)
        return Fit(text, title, name, titled_name)


class Parts:
    """What does not depend on the report, so that it can be kept."""

    def __init__(self, source: Source, facts: Facts) -> None:
        self.all = list(_parts(source, facts))
        self.names = frozenset[int]().union(*(part.name for part in self.all))
        self.phrases: dict[Phrase, int] = {}  # of its string literals, with where each is
        for start, end in zip(facts.strings[::2], facts.strings[1::2], strict=True):
            if end - start >= _MIN_MESSAGE_BYTES:
                self.phrases.update(dict.fromkeys(phrases(source.data[start:end]), start))


def phrases(text: bytes) -> Iterator[Phrase]:
    """Three words in a row: what is left of a message when values are put into it."""
    words = _WORD.findall(text.lower())
    return zip(words, words[1:], words[2:], strict=False)


def _parts(source: Source, facts: Facts) -> Iterator[Part]:
    symbols = [s for s in facts.symbols if not s.local and not (s.kind in VALUE_KINDS and s.depth)]
    starts = [*(symbol.span.start for symbol in symbols), len(source.data)]
    for symbol, following in zip(symbols, starts[1:], strict=True):
        yield _part(source, symbol, Span(symbol.span.start, min(symbol.span.end, following)))
    if not symbols:
        yield _part(source, None, Span(0, len(source.data)))


def _part(source: Source, symbol: Symbol | None, span: Span) -> Part:
    terms = numbered_terms(source.data[span.start : span.end])
    return Part(symbol, span, Counter(terms), len(terms), frozenset(terms_in(symbol.qualified) if symbol else ()))

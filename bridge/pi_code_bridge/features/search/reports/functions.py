"""A file as the parts that a fix can change: its functions, the heads of its types, and its top-level values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ....core.source import Source, Span
from ....core.symbols import VALUE_KINDS, Facts, Symbol
from ....index.terms import numbered_terms
from .words import Weights, Words, terms_in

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
    size: int  # in terms


class Parts:
    """What does not depend on the report, so that it can be kept."""

    def __init__(self, source: Source, facts: Facts) -> None:
        self.all: list[Part] = []
        # For each term, the parts that have it, each with BM25's saturated count.
        self._in_text: defaultdict[int, dict[int, float]] = defaultdict(dict)
        self.names: defaultdict[int, dict[int, float]] = defaultdict(dict)  # the same for qualified names
        for at, (symbol, span) in enumerate(_spans(source, facts)):
            terms = numbered_terms(source.data[span.start : span.end])
            self.all.append(Part(symbol, span, len(terms)))
            half = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(terms) / _USUAL_TERMS)
            for wanted, times in Counter(terms).items():
                self._in_text[wanted][at] = times / (times + half)
            for wanted in terms_in(symbol.qualified) if symbol else ():
                self.names[wanted][at] = 1
        self.phrases: dict[Phrase, int] = {}  # of its string literals, with where each is
        for start, end in zip(facts.strings[::2], facts.strings[1::2], strict=True):
            if end - start >= _MIN_MESSAGE_BYTES:
                self.phrases.update(dict.fromkeys(phrases(source.data[start:end]), start))

    def fits(self, words: Words) -> list[Fit]:
        columns = (self._sums(held, by) for held in (self._in_text, self.names) for by in (words.all, words.title))
        return list(map(Fit, *columns))

    def _sums(self, held: Mapping[int, Mapping[int, float]], weights: Weights) -> list[float]:
        sums = [0.0] * len(self.all)
        for wanted, weight in weights.items():
            if wanted in held:
                for at, share in held[wanted].items():
                    sums[at] += weight * share
        return sums


def phrases(text: bytes) -> Iterator[Phrase]:
    """Three words in a row: what is left of a message when values are put into it."""
    words = _WORD.findall(text.lower())
    return zip(words, words[1:], words[2:], strict=False)


def _spans(source: Source, facts: Facts) -> Iterator[tuple[Symbol | None, Span]]:
    symbols = [s for s in facts.symbols if not s.local and not (s.kind in VALUE_KINDS and s.depth)]
    starts = [*(symbol.span.start for symbol in symbols), len(source.data)]
    for symbol, following in zip(symbols, starts[1:], strict=True):
        yield symbol, Span(symbol.span.start, min(symbol.span.end, following))
    if not symbols:
        yield None, Span(0, len(source.data))

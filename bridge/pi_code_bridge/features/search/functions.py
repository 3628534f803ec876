"""A file as the parts that a fix can change: its functions, the heads of its types, and its top-level values."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...analysis.catalog import Catalog
from ...core.source import Source, Span
from ...core.symbols import CALLABLE_KINDS, VALUE_KINDS, Facts, Symbol
from ...index.terms import numbered_terms, terms_in
from ...workspace.context import Workspace
from .signals import facts_or_guesses

_SATURATION = 1.2
_LENGTH_EFFECT = 0.6
_USUAL_TERMS = 150
_KEPT_FILES = 128

Weights = dict[int, float]  # of terms; they add up to 1


class Wanted(NamedTuple):
    """What a report says. A question is all title."""

    words: Weights
    title: Weights
    names: Mapping[str, float]  # from 0 to 1, by how often and where each is written
    rarity: Callable[[str], float]  # of one of the names


class Part(NamedTuple):
    symbol: Symbol | None  # None for a file that defines nothing
    span: Span  # without the parts inside it
    terms: Sequence[int]
    name: Sequence[int]  # the terms of its qualified name


class Fit(NamedTuple):
    """Of one part to the words that are wanted."""

    text: float  # BM25
    title: float
    name: float  # how much of the report its qualified name holds
    titled_name: float
    held: float  # how much of the report it holds


class PartSignals(NamedTuple):
    text: float  # BM25 for the whole report, as a share of the best in its file
    title: float
    name: float  # how much of the report its qualified name holds, as a share of the best in its file
    frame: float
    message: float
    named: float  # the report writes its name
    owner_named: float
    size: float
    is_function: float


# Fitted by tests/bench/report_quality.py --fit.
PART_WEIGHTS = PartSignals(1.41, 1.56, 1.48, 1.29, 0.46, 0.54, 1.25, 1.2, 0.93)


def kept_parts(workspace: Workspace) -> Callable[[Source], list[Part]]:
    catalog = workspace.service(Catalog)
    return lru_cache(maxsize=_KEPT_FILES)(lambda source: list(_parts(source, facts_or_guesses(catalog, source))))


def _parts(source: Source, facts: Facts) -> Iterator[Part]:
    def part(symbol: Symbol | None, span: Span) -> Part:
        name = terms_in(symbol.qualified if symbol else "")
        return Part(symbol, span, numbered_terms(source.data[span.start : span.end]), name)

    symbols = [s for s in facts.symbols if not s.local and not (s.kind in VALUE_KINDS and s.depth)]
    starts = [*(symbol.span.start for symbol in symbols), len(source.data)]
    for symbol, following in zip(symbols, starts[1:], strict=True):
        yield part(symbol, Span(symbol.span.start, min(symbol.span.end, following)))
    if not symbols:
        yield part(None, Span(0, len(source.data)))


def fits_of(parts: Sequence[Part], wanted: Wanted) -> list[Fit]:
    weights = {term: (wanted.words.get(term, 0), wanted.title.get(term, 0)) for term in wanted.words | wanted.title}
    terms, fits = set(weights), []
    for part in parts:
        half = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(part.terms) / _USUAL_TERMS)
        text = title = in_name = titled_name = held = 0.0
        hits = list(filter(terms.__contains__, part.terms))
        for term, times in sorted(Counter(hits).items()) if hits else ():
            share = times / (times + half)
            held += weights[term][0]
            text += share * weights[term][0]
            title += share * weights[term][1]
        for term in sorted(terms.intersection(part.name)):
            in_name += weights[term][0]
            titled_name += weights[term][1]
        fits.append(Fit(text, title, in_name, titled_name, held))
    return fits


def with_signals(
    parts: Sequence[Part],
    fits: Sequence[Fit],
    wanted: Wanted,
    frames: Mapping[int, float],
    messages: Mapping[int, float],
) -> list[tuple[Part, PartSignals]]:
    """For the parts of one file. `frames` and `messages` say how surely the report points at each offset."""
    scored = []
    best = Fit(*(max(column) or 1 for column in zip(*fits, strict=True)))
    for part, fit in zip(parts, fits, strict=True):
        (start, end), symbol = part.span, part.symbol
        name, parents = (symbol.name, symbol.parents) if symbol else ("", ())
        signals = PartSignals(
            fit.text / best.text,
            fit.title / best.title,
            fit.name / best.name,
            frame=max([strength for offset, strength in frames.items() if start <= offset < end], default=0),
            message=math.log1p(sum([share for offset, share in messages.items() if start <= offset < end])),
            named=wanted.names[name] * math.sqrt(wanted.rarity(name)) if name in wanted.names else 0,
            owner_named=max([wanted.names.get(parent, 0) for parent in parents], default=0),
            size=math.log1p(len(part.terms)) / 3,
            is_function=bool(symbol and symbol.kind in CALLABLE_KINDS),
        )
        scored.append((part, signals))
    return scored

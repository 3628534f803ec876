"""Ranks a scope's files for a question: BM25 picks a few dozen, and a weighted sum of signals orders them."""

import math
import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from operator import mul
from typing import NamedTuple

from ...core.source import Location, Source, Span
from ...core.symbols import VALUE_KINDS, Facts, Symbol
from ...index.record import Record
from ...index.terms import Bag, terms_of
from ...workspace.languages import language_of
from ...workspace.paths import is_test
from ..catalog import Catalog, Index
from .other_code import other_code
from .question import Question
from .signals import WEIGHTS, Passages, Signals, place_of, standing

_SHORTLIST = 30
_ALWAYS_LISTED = 5
_PASSAGE_TERMS = 150
_MAX_NAMESAKES = 3  # a name that more files define does not say which one is meant

_Postings = dict[bytes, dict[int, int]]  # for each term, its count in each file that has it


class Scored(NamedTuple):
    source: Source
    record: Record
    signals: Signals
    passages: Passages
    named: dict[tuple[str, ...], tuple[float, Symbol]]  # its best definition of each name in the question

    def score(self, weights: Signals = WEIGHTS) -> float:
        total: float = sum(map(mul, self.signals, weights))
        return total


class Corpus(NamedTuple):
    files: list[tuple[Source, Record]]
    paths: list[str]  # from the scope down
    path_terms: list[bytes]
    unranked: list[Source]
    size: int  # in terms


@lru_cache(maxsize=2)
def _corpus(index: Index, scope: str) -> Corpus:
    start = len(os.path.join(scope if os.path.isdir(scope) else os.path.dirname(scope), ""))
    every = [*index.files.values(), *other_code(index.snapshot, scope)]
    files = [pair for pair in every if not pair[1].unranked]
    paths = [source.path[start:].replace(os.sep, "/") for source, _ in files]
    unranked = [source for source, record in every if record.unranked]
    return Corpus(files, paths, list(map(_path_terms, paths)), unranked, sum(record.text.size for _, record in files))


@lru_cache(maxsize=1 << 16)
def _path_terms(path: str) -> bytes:
    return terms_of(path.rpartition(".")[0].encode(errors="replace"))


class Ranking:
    """One question against one scope. It belongs in a thread."""

    def __init__(self, question: Question, index: Index, scope: str, catalog: Catalog) -> None:
        self.question, self._catalog, self.corpus = question, catalog, _corpus(index, scope)
        texts = [record.text for _, record in self.corpus.files]
        names = [record.defined for _, record in self.corpus.files]
        self._in_text = _postings(texts, question)
        # Rarity among passages, not files: in a small project nearly every file has every common word somewhere.
        passages = [1 + bag.size / _PASSAGE_TERMS for bag in texts]
        self.rarity = {wanted: _rarity(counts, passages) for wanted, counts in self._in_text.items()}
        present = sum(rarity for wanted, rarity in self.rarity.items() if self._in_text[wanted])
        self.known = present / (sum(self.rarity.values()) or 1)  # how much of the question occurs anywhere
        self._weights = {wanted: rarity / (present or 1) for wanted, rarity in self.rarity.items()}
        self._text = self._bm25(texts, self._in_text, saturation=10, length_effect=0.75)
        self._definitions = self._bm25(names, _postings(names, question), saturation=1.2, length_effect=0.6)
        paths = self.corpus.path_terms
        in_paths = {wanted: [at for at, terms in enumerate(paths) if wanted in terms] for wanted in question.words}
        self.in_paths = {wanted: files for wanted, files in in_paths.items() if files}
        self.shortlist = self._scored(self._shortlisted())

    def ordered(self, weights: Signals = WEIGHTS) -> list[Scored]:
        """Best first, and before all others the definition of each symbol that the question names."""
        ranked = sorted(self.shortlist, key=lambda scored: (-scored.score(weights), scored.source.path))
        first = set()
        for name in self.question.names:
            definers = [s for s in ranked if name in s.named and s.named[name][0] > 0.5 and not s.signals.aside]
            if definers and (self.question.is_name or len(definers) <= _MAX_NAMESAKES):
                first.add(definers[0].source.path)
        return sorted(ranked, key=lambda scored: scored.source.path not in first)

    def focus(self, scored: Scored) -> tuple[Location, Symbol | None]:
        """The place in the file to show: a definition by its name, or else the best line of the best passage."""
        source, passages = scored.source, scored.passages
        if scored.named:
            symbol = max(scored.named.values(), key=lambda named: named[0])[1]
            return Location(source, symbol.name_span), symbol
        start = passages.starts[passages.scores.index(passages.best)] if passages.starts else 0
        lines = source.data[start : start + 1000].split(b"\n")
        best = max(range(len(lines)), key=lambda at: self._share(lines[at]))
        start += sum(len(line) + 1 for line in lines[:best]) + len(lines[best]) - len(lines[best].lstrip())
        facts = self._facts(source, scored.record)
        around = facts.enclosing(start)
        choices = [(passages.best, Span(start, start), around)]
        for symbol in facts.symbols:
            if not (symbol.local or symbol.secondary) and (share := self._share(symbol.name.encode(errors="replace"))):
                at = bisect_right(passages.starts, symbol.name_span.start) - 1
                near = passages.best if symbol is around else passages.scores[at]
                share += self._share(f"{symbol.qualified} {symbol.doc}".encode(errors="replace"))
                choices.append((near + share / (8 if symbol.kind in VALUE_KINDS else 2), symbol.name_span, symbol))
        _, span, chosen = max(choices, key=lambda choice: choice[0])
        return Location(source, span), chosen

    def _facts(self, source: Source, record: Record) -> Facts:
        return self._catalog.facts(source) if language_of(source.path) else record.facts()

    def _share(self, text: bytes) -> float:
        terms = terms_of(text)
        return sum([weight for wanted, weight in self._weights.items() if wanted in terms])

    def _bm25(self, bags: Sequence[Bag], found: _Postings, saturation: float, length_effect: float) -> dict[int, float]:
        per_term = saturation * length_effect * len(bags) / (sum([bag.size for bag in bags]) or 1)
        base = saturation * (1 - length_effect)
        scores: defaultdict[int, float] = defaultdict(float)
        for wanted, weight in self._weights.items():
            for at, count in found[wanted].items():
                scores[at] += weight * count / (count + base + per_term * bags[at].size)
        return scores

    def _shortlisted(self) -> list[int]:
        question, corpus = self.question, self.corpus
        rough = defaultdict(float, {at: 1.5 * text + self._definitions[at] / 2 for at, text in self._text.items()})
        for wanted, files in self.in_paths.items():
            for at in files:
                rough[at] += self._weights[wanted] / 2
        for name in question.names:
            for at in [at for at in rough if corpus.files[at][1].defines(name[-1])]:
                rough[at] += 1 if question.is_name else 0.3
        ranked = sorted(rough, key=rough.__getitem__, reverse=True)
        if question.only_tests:
            return list(islice((at for at in ranked if is_test(corpus.paths[at])), _SHORTLIST))
        # Tests often outnumber the code, and must not crowd it out.
        main = islice((at for at in ranked if not self._is_aside(at)), _SHORTLIST)
        return list(dict.fromkeys((*ranked[:_ALWAYS_LISTED], *main, *ranked[:_SHORTLIST])))[:_SHORTLIST]

    def _is_aside(self, at: int) -> bool:
        return not self.question.about_tests and place_of(self.corpus.paths[at]).is_aside

    def _scored(self, shortlist: list[int]) -> list[Scored]:
        question, weights, files = self.question, self._weights, self.corpus.files
        passages = {at: Passages(files[at][0], question, weights) for at in shortlist}
        measures = (self._text, self._definitions, {at: found.best for at, found in passages.items()})
        bests = [max((measure[at] for at in shortlist), default=0) or 1 for measure in measures]
        scored = []
        for at in shortlist:
            (source, record), place = files[at], place_of(self.corpus.paths[at])
            text, definitions, passage = (measure[at] / best for measure, best in zip(measures, bests, strict=True))
            named = self._named(source, record)
            signals = Signals(
                text,
                definitions,
                passage,
                passages[at].phrases,
                sum(weights[wanted] for wanted in question.compounds if at in self._in_text[wanted]),
                *place.fit(question, weights),
                defines=max((sure for sure, _ in named.values() if question.is_name), default=0),
                size=math.log1p(record.text.size * record.code_share),
                depth=math.log(place.depth),
                leads_folder=place.leads_folder,
                aside=self._is_aside(at),
            )
            scored.append(Scored(source, record, signals, passages[at], named))
        return scored

    def _named(self, source: Source, record: Record) -> dict[tuple[str, ...], tuple[float, Symbol]]:
        named = {}
        for name in self.question.names:
            symbols = self._facts(source, record).symbols if record.defines(name[-1]) else ()
            if sure := [(how, symbol) for symbol in symbols if (how := standing(symbol, name, source.path))]:
                named[name] = max(sure, key=lambda pair: pair[0])
        return named


def _postings(bags: Sequence[Bag], question: Question) -> _Postings:
    return {
        wanted: {at: bag.frequency(wanted) for at, bag in enumerate(bags) if wanted in bag.terms}
        for wanted in question.words
    }


def _rarity(counts: dict[int, int], passages: list[float]) -> float:
    """BM25's IDF, scaled to 1 for a missing term. Repeats tend to share a passage, so fewer hold it than its count."""
    holding = sum([passages[at] * -math.expm1(-(count**0.8) / passages[at]) for at, count in counts.items()])
    return math.log(1 + (sum(passages) - holding + 0.5) / (holding + 0.5)) / math.log(2 * sum(passages) + 2)

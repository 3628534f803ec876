"""Ranks a scope's files for a question: the index picks 15, and a weighted sum of signals orders them."""

import math
from collections.abc import Collection
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ...analysis.catalog import Catalog
from ...core.gaps import Gap
from ...core.source import Source
from ...core.symbols import Facts, Symbol
from ...index.terms import having, number_of, whole_term
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_test
from .bm25 import bm25
from .corpus import Corpus, corpus_of
from .functions import Wanted
from .links import links_among
from .odds import score
from .passages import Passages
from .question import Name, Question
from .signals import (
    NAMESAKE,
    WEIGHTS,
    Signals,
    best_summary,
    code_share,
    defined_terms,
    definition_fit,
    facts_or_guesses,
    place_of,
)

_CONSIDERED = 40
_SHORTLIST = 15
_UNREAD = 6  # times `text`: stands in for the signals that need a file's text, which rise with it
_ALWAYS_LISTED = 5
_MAX_NAMESAKES = 3  # a name that more files define does not say which one is meant
_WRITTEN_ONCE = 0.6  # what a name in a report's title counts for
_FIRST_SUSPECTS = 60
_MAX_SUSPECT_BYTES = 8 << 20


class Scored(NamedTuple):
    source: Source
    facts: Facts
    signals: Signals
    passages: Passages
    named: dict[Name, tuple[float, Symbol]]  # its best definition of each name in the question

    @property
    def defines_a_name(self) -> bool:
        return any(sure > NAMESAKE for sure, _ in self.named.values())

    def score(self, weights: Signals = WEIGHTS) -> float:
        return score(self.signals, weights)


async def rank(ctx: Context, question: Question, scope: str) -> "Ranking":
    """Only the shortlist and the files that may define a name in the question are parsed."""
    catalog, corpus = ctx.workspace.service(Catalog), await corpus_of(ctx, scope)

    async def parse(files: Collection[int]) -> None:
        await catalog.prepare(ctx, [corpus.sources[at] for at in files])

    async def definers(name: Name) -> set[int]:
        # Until the name table exists, thousands of files are suspected of a common name. The likeliest usually do.
        suspects = await in_thread(ranking.may_define, name)
        likeliest, rest = suspects[:_FIRST_SUSPECTS], suspects[_FIRST_SUSPECTS:]
        await parse(likeliest)
        if (found := await in_thread(ranking.defining, name, likeliest)) or not (rest and question.is_name):
            return found
        unparsed = await in_thread(catalog.records.missing, [corpus.sources[at] for at in rest])
        if sum(len(source.data) for source in unparsed) > _MAX_SUSPECT_BYTES:
            ranking.gaps.append(Gap("definers_unchecked", subject=name[-1], number=len(rest), cure="await_symbol"))
            return found
        await parse(rest)
        return await in_thread(ranking.defining, name, rest)

    ranking = await in_thread(Ranking, question, corpus, catalog)
    defining = {at for name in question.names for at in await definers(name)}
    shortlist = await in_thread(ranking.shortlisted, defining)
    await parse(shortlist)
    await in_thread(ranking.score, shortlist)
    catalog.index_soon(await ctx.snapshot())
    return ranking


class Ranking:
    """One question against one scope. Files are known by their place in the corpus. It belongs in a thread."""

    def __init__(self, question: Question, corpus: Corpus, catalog: Catalog) -> None:
        self.question, self.corpus, self._catalog = question, corpus, catalog
        self.shortlist: list[Scored] = []
        self.gaps: list[Gap] = []
        self.in_text = {wanted: corpus.in_text.frequencies(wanted) for wanted in question.words}
        self.in_paths = {wanted: having(corpus.path_terms, wanted) for wanted in question.words}
        # Rarity among passages, not files: in a small project nearly every file has every common word somewhere.
        self.rarity = {wanted: _rarity(counts, corpus.passages) for wanted, counts in self.in_text.items()}
        present = sum(rarity for wanted, rarity in self.rarity.items() if self.in_text[wanted])
        self.known = present / (sum(self.rarity.values()) or 1)  # how much of the question occurs anywhere
        self._weights = {wanted: rarity / (present or 1) for wanted, rarity in self.rarity.items()}
        self._text = bm25(self._weights, self.in_text, corpus.sizes, saturation=10, length_effect=0.75)

    def may_define(self, name: Name) -> list[int]:
        corpus, whole = self.corpus, whole_term(name[-1])
        likely = self._catalog.definers(corpus.snapshot, name[-1], corpus.scope).items
        suspects = [corpus.positions[source.path] for source in likely if source.path in corpus.positions]
        suspects += [at for at in self.in_text.get(whole, ()) if not language_of(corpus.paths[at])]
        # A scan finds the name inside other words too.
        suspects = [at for at in suspects if whole in corpus.bags[at].terms]
        return sorted(suspects, key=lambda at: (self._is_peripheral(at), -self._text.get(at, 0)))

    def defining(self, name: Name, files: list[int]) -> set[int]:
        return {at for at in files if self._definition(self.corpus.sources[at], name)}

    def shortlisted(self, definers: set[int]) -> dict[int, Signals]:
        """The files that are worth opening, each with the signals that the index and its path give."""
        considered = self._considered(definers)
        best_text = max((self._text[at] for at in considered), default=0) or 1
        signals = {at: self._indexed_signals(at, best_text) for at in considered}
        best = sorted(
            considered, key=lambda at: (at not in definers, -score(signals[at], WEIGHTS) - _UNREAD * signals[at].text)
        )
        return {at: signals[at] for at in best[: _SHORTLIST + min(len(definers), _MAX_NAMESAKES)]}

    def _considered(self, definers: set[int]) -> list[int]:
        rough = self._text.copy()
        for wanted, files in self.in_paths.items():
            for at in files:
                rough[at] += self._weights[wanted] / 3
        for at in definers:
            rough[at] += 1 if self.question.is_name else 0.2
        ranked = sorted(rough, key=rough.__getitem__, reverse=True)
        if self.question.only_tests:
            return list(islice((at for at in ranked if is_test(self.corpus.paths[at])), _CONSIDERED))
        # Tests often outnumber the code, and must not crowd it out.
        main = islice((at for at in ranked if not self._is_peripheral(at)), _CONSIDERED)
        return list(dict.fromkeys((*ranked[:_ALWAYS_LISTED], *main, *ranked[:_CONSIDERED])))[:_CONSIDERED]

    def _indexed_signals(self, at: int, best_text: float) -> Signals:
        place = place_of(self.corpus.paths[at])
        name, name_fit, folder, subject = place.fit(self.question, self._weights)
        return Signals(
            text=self._text[at] / best_text,
            identifiers=sum(self._weights[wanted] for wanted in self.question.compounds if at in self.in_text[wanted]),
            name=name,
            name_fit=name_fit,
            folder=folder,
            subject=subject,
            name_length=math.log1p(len(place.name)),
            size=math.log1p(self.corpus.bags[at].size),
            depth=math.log(place.depth),
            leads_folder=place.leads_folder,
            peripheral=self._is_peripheral(at),
        )

    def score(self, shortlist: dict[int, Signals]) -> None:
        """Adds the signals that need a file's text."""
        question, weights, corpus = self.question, self._weights, self.corpus
        facts = {at: self._facts(corpus.sources[at]) for at in shortlist}
        passages = {at: Passages(corpus.sources[at], question, weights) for at in shortlist}
        defined = {at: defined_terms(facts[at]) for at in shortlist}
        counts = {wanted: {at: terms.count(wanted) for at, terms in defined.items()} for wanted in weights}
        names = bm25(weights, counts, {at: len(defined[at]) for at in shortlist}, saturation=1.2, length_effect=0.6)
        best_names = max(names.values(), default=0) or 1
        best_passage = max((found.best for found in passages.values()), default=0) or 1
        for at, indexed in shortlist.items():
            source = corpus.sources[at]
            named = {name: found for name in question.names if (found := self._definition(source, name))}
            defines = max((sure for sure, _ in named.values()), default=0)
            signals = indexed._replace(
                definitions=names[at] / best_names,
                passage=passages[at].best / best_passage,
                phrases=passages[at].phrases,
                summary=best_summary(facts[at], weights),
                defines=defines if question.is_name else 0,
                defines_part=0 if question.is_name else defines,
                size=math.log1p(corpus.bags[at].size * code_share(source, facts[at])),
            )
            self.shortlist.append(Scored(source, facts[at], signals, passages[at], named))
        self._add_links()

    def _add_links(self) -> None:
        files = [(scored.source, scored.facts) for scored in self.shortlist]
        links = links_among(self.corpus.snapshot, files, [scored.signals.word_fit for scored in self.shortlist])
        self.shortlist = [
            scored._replace(signals=scored.signals._replace(imported=linked.importers, imports=linked.imports))
            for scored, linked in zip(self.shortlist, links, strict=True)
        ]

    def ordered(self, weights: Signals = WEIGHTS) -> list[Scored]:
        """Best first, and before all others the definition of each symbol that the question names."""
        ranked = sorted(self.shortlist, key=lambda scored: (-scored.score(weights), scored.source.path))
        first = set()
        for name in self.question.names:
            definers = [s for s in ranked if name in s.named and s.named[name][0] > 0.5 and not s.signals.peripheral]
            if definers and (self.question.is_name or len(definers) <= _MAX_NAMESAKES):
                first.add(definers[0].source.path)
        return sorted(ranked, key=lambda scored: scored.source.path not in first)

    @cached_property
    def wanted(self) -> Wanted:
        words = {number_of(term): weight for term, weight in self._weights.items()}
        names = dict.fromkeys(self.question.written, _WRITTEN_ONCE)
        return Wanted(words, words, names, lambda name: self.rarity.get(whole_term(name), 0))

    def _facts(self, source: Source) -> Facts:
        return facts_or_guesses(self._catalog, source)

    def _is_peripheral(self, at: int) -> bool:
        return not self.question.about_tests and self.corpus.peripheral[at]

    def _definition(self, source: Source, name: Name) -> tuple[float, Symbol] | None:
        namesakes = (symbol for symbol in self._facts(source).symbols if symbol.name.endswith(name[-1]))
        sure = [(how, symbol) for symbol in namesakes if (how := definition_fit(symbol, name, source.path))]
        return max(sure, key=lambda pair: pair[0], default=None)


def _rarity(counts: dict[int, int], passages: list[float]) -> float:
    """BM25's IDF, scaled to 1 for a missing term. Repeats tend to share a passage, so fewer hold it than its count."""
    holding = sum([passages[at] * -math.expm1(-(times**0.8) / passages[at]) for at, times in counts.items()])
    total = sum(passages)
    return math.log(1 + (total - holding + 0.5) / (holding + 0.5)) / math.log(2 * total + 2)

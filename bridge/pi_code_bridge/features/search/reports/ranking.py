"""Ranks functions for a report: words and clues pick a few dozen files, and weighted signals order them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from ....analysis.catalog import Catalog
from ....analysis.hierarchy import Hierarchy, hierarchy_of
from ....core.source import Source
from ....core.symbols import VALUE_KINDS, Facts
from ....index.terms import terms_in
from ....workspace.context import Context, in_thread
from ..corpus import Corpus, corpus_of
from ..functions import PART_WEIGHTS, Part, PartSignals, Wanted, fits_of, kept_parts, with_signals
from ..links import links_among
from ..odds import chances, score
from ..signals import facts_or_guesses
from .clues import Clues
from .history import History, history_of
from .messages import quoted_strings
from .report import Report
from .signals import FILE_WEIGHTS, FileSignals
from .words import Words

_CONSIDERED = 400
_BY_WORDS = 30
_PERIPHERAL = 3
_BY_MESSAGE = 2
_BY_HISTORY = 3
_BY_CLUES = 60
_PERIPHERAL_PENALTY = 3  # set by hand: no report in the fit was fixed in such a file
_DISTINCT_FILES = 5
_TESTS_FOLDER = re.compile(r"(?i)test[^/]*/")


class File(NamedTuple):
    source: Source
    facts: Facts
    signals: FileSignals
    parts: Callable[[], list[tuple[Part, PartSignals]]]  # only the best files are asked
    marks: list[int]  # offsets of its frames, deepest first, and of its messages
    is_peripheral: bool  # a test, a sample or someone else's code

    def score(self, weights: FileSignals) -> float:
        return score(self.signals, weights) - (_PERIPHERAL_PENALTY if self.is_peripheral else 0)


class Pick(NamedTuple):
    file: File
    part: Part
    signals: PartSignals
    file_chance: float
    chance: float


def best_parts(
    files: Sequence[File], most: int, weights: FileSignals = FILE_WEIGHTS, part_weights: PartSignals = PART_WEIGHTS
) -> list[Pick]:
    """One in each of the five best files, since the file is the surer guess; then the likeliest of the rest."""
    by_chance = zip(chances([file.score(weights) for file in files]), files, strict=True)
    firsts, rest = [], []
    for place, (chance, file) in enumerate(sorted(by_chance, key=lambda pair: (-pair[0], pair[1].source.path))[:most]):
        parts = file.parts()
        shares = chances([score(signals, part_weights) for _, signals in parts])
        picks = [Pick(file, *part, chance, chance * share) for part, share in zip(parts, shares, strict=True)]
        picks.sort(key=lambda pick: -pick.chance)
        if place < _DISTINCT_FILES:
            firsts.append(picks.pop(0))
        rest += [pick for pick in picks[:most] if pick.signals.text or pick.signals.frame]
    return [*firsts, *sorted(rest, key=lambda pick: -pick.chance)][:most]


async def rank_report(ctx: Context, report: Report, scope: str) -> "ReportRanking":
    catalog, corpus = ctx.workspace.service(Catalog), await corpus_of(ctx, scope)
    ranking = await in_thread(ReportRanking, report, corpus, await history_of(ctx, scope))
    await catalog.prepare(ctx, [corpus.sources[at] for at in ranking.shortlist])
    await in_thread(ranking.score, await hierarchy_of(ctx), ctx.workspace.service(kept_parts))
    catalog.index_soon(await ctx.snapshot())
    return ranking


class ReportRanking:
    """One report against one scope. Files are known by their place in the corpus. It belongs in a thread."""

    def __init__(self, report: Report, corpus: Corpus, history: History) -> None:
        self.report, self.corpus = report, corpus
        self.words = words = Words(report, corpus)
        self.files: list[File] = []
        self._text, self._title, self._prose = map(words.bm25, (words.all, words.title, words.prose))
        changed = history.changed_for(words.story)
        self._history = {corpus.positions[path]: fit for path, fit in changed.items() if path in corpus.positions}
        self.shortlist = list(dict.fromkeys(self._shortlisted()))

    def _shortlisted(self) -> Iterable[int]:
        corpus, words = self.corpus, self.words
        text, title = self._shares(self._text), self._shares(self._title)
        rough = {
            at: text[at] + title[at] / 2 + self._path_share(at, words.title) / 2 + math.log1p(corpus.bags[at].size) / 10
            for at in _strongest(self._text)[:_CONSIDERED]
        }
        yield from self._best(rough, _BY_WORDS)
        yield from self._best(rough, _PERIPHERAL, peripheral=True)
        yield from self._best(self._history, _BY_HISTORY)
        for message in self.report.messages:
            held: defaultdict[int, float] = defaultdict(float)
            for wanted in set(terms_in(message)) & words.holders.keys():
                for at in words.holders[wanted]:
                    held[at] += words.rarity[wanted]
            yield from self._best(held, _BY_MESSAGE)

    def score(self, hierarchy: Hierarchy, parts_of: Callable[[Source], list[Part]]) -> None:
        corpus, words, clues = self.corpus, self.words, Clues(self.report, self.corpus, self.words, hierarchy)
        listed = list(dict.fromkeys((*self.shortlist, *islice(clues.files, _BY_CLUES))))
        facts = {at: facts_or_guesses(hierarchy.namespaces.catalog, corpus.sources[at]) for at in listed}
        parts = {at: parts_of(corpus.sources[at]) for at in listed}
        wanted = Wanted(words.all, words.title, clues.names, clues.rarity)
        fits = {at: fits_of(parts[at], wanted) for at in listed}
        messages, defines = quoted_strings(self.report, corpus, facts), _defines(facts, clues)
        text, title, prose, function, function_name, path, history = map(
            self._shares,
            (
                {at: self._text.get(at, 0) for at in listed},
                {at: self._title.get(at, 0) for at in listed},
                {at: self._prose.get(at, 0) for at in listed},
                {at: max(fit.text + (fit.title + fit.titled_name) / 2 for fit in fits[at]) for at in listed},
                {at: max(fit.name for fit in fits[at]) for at in listed},
                {at: self._path_share(at, words.all) for at in listed},
                {at: self._history.get(at, 0) for at in listed},
            ),
        )
        own = [
            FileSignals(
                text[at],
                title[at],
                prose[at],
                function[at],
                function_name[at],
                names=sum(
                    words.title[term] for term in words.title.keys() & set().union(*(one.name for one in parts[at]))
                ),
                path=path[at],
                frame=max(clues.frames[at].values(), default=0) * clues.in_trace[at],
                in_trace=clues.in_trace[at],
                mentioned=clues.mentioned[at],
                defines=defines[at],
                base=clues.bases[at],
                message=math.log1p(sum(messages[at].values())) / 2,
                history=history[at],
            )
            for at in listed
        ]
        links = links_among(corpus.snapshot, [(corpus.sources[at], facts[at]) for at in listed], [*map(sum, own)])
        for at, signals, linked in zip(listed, own, links, strict=True):
            # Such as `testing/` and `Shop.Tests/`, which may also be a library for tests.
            has_tests = bool(facts[at].tests and _TESTS_FOLDER.search(corpus.paths[at]))
            peripheral = self.corpus.peripheral[at] or has_tests
            signals = signals._replace(imported=linked.importers, neighbours=linked.neighbours)
            scored = partial(with_signals, parts[at], fits[at], wanted, clues.frames[at], messages[at])
            marks = [offset for marked in (clues.frames[at], messages[at]) for offset in _strongest(marked)]
            self.files.append(File(corpus.sources[at], facts[at], signals, scored, marks, peripheral))

    def _best(self, scores: Mapping[int, float], most: int, peripheral: bool = False) -> Iterable[int]:
        return islice((at for at in _strongest(scores) if self.corpus.peripheral[at] == peripheral), most)

    def _shares(self, scores: Mapping[int, float]) -> defaultdict[int, float]:
        """Of the best score in the project's own code. A test that repeats the report gains nothing by it."""
        best = max((scores[at] for at in self._best(scores, 1)), default=0) or max(scores.values(), default=0) or 1
        return defaultdict(float, {at: min(1, value / best) for at, value in scores.items()})

    def _path_share(self, at: int, weights: Mapping[int, float]) -> float:
        return sum([weights.get(wanted, 0) for wanted in set(memoryview(self.corpus.path_terms[at]).cast("I"))])


def _strongest(scores: Mapping[int, float]) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _defines(facts: Mapping[int, Facts], clues: Clues) -> dict[int, float]:
    """For each file, its most telling definition of a name in the report. Namesakes share the credit."""
    defined = {
        at: {s.name: s for s in found.symbols if s.name in clues.names and not (s.local or s.secondary)}
        for at, found in facts.items()
    }
    files = Counter(name for symbols in defined.values() for name in symbols)
    credit = {name: clues.names[name] * math.sqrt(clues.rarity(name)) / count for name, count in files.items()}
    return {
        at: max((credit[name] * (0.3 if s.kind in VALUE_KINDS else 1) for name, s in symbols.items()), default=0)
        for at, symbols in defined.items()
    }

"""A report's words, weighted, and the files that hold them."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from ....index.terms import VOCABULARY, terms_in
from ..bm25 import bm25
from ..corpus import Corpus
from ..functions import Weights
from ..question import Question
from .report import Report

_MAX_TERMS = 250
_REPEATS = 3  # a word that is written this often has half the weight that it can have
_GENERAL_SHARE = 0.3
_FILLER = frozenset(terms_in(VOCABULARY["filler"]))
_GENERAL = frozenset(terms_in(VOCABULARY["general"]))


class Words:
    """Tests, samples and vendored code are read only if the title speaks of tests, or if there is nothing else."""

    def __init__(self, report: Report, corpus: Corpus) -> None:
        title, prose, listings = (Counter(terms_in(text)) for text in (report.title, report.prose, report.listings))
        own = {at: size for at, size in corpus.sizes.items() if not corpus.peripheral[at]}
        self._sizes = own if own and not Question.of(report.title).about_tests else corpus.sizes
        self.holders = corpus.in_text.holders({*title, *prose, *listings} - _FILLER, self._sizes)
        files = len(self._sizes)
        self.rarity = {
            wanted: math.log(1 + (files - len(holders) + 0.5) / (len(holders) + 0.5)) / math.log(files + 1)
            for wanted, holders in self.holders.items()
        }
        self.title = self._weighted(title)
        self.prose = self._weighted(prose)
        self.story = self._weighted(title + title + prose)
        self.all = self._weighted(title + title + prose + listings)
        # How much of what it says occurs anywhere.
        told = (title + prose).keys() - _FILLER - _GENERAL
        self.known = len(told & self.holders.keys()) / (len(told) or 1)

    def bm25(self, weights: Weights) -> defaultdict[int, float]:
        return bm25(weights, self.holders, self._sizes, saturation=3, length_effect=0.75)

    def _weighted(self, counts: Mapping[int, int]) -> Weights:
        weights = {
            wanted: self.rarity[wanted] * times / (times + _REPEATS) * (_GENERAL_SHARE if wanted in _GENERAL else 1)
            for wanted, times in counts.items()
            if wanted in self.rarity
        }
        kept = sorted(weights, key=lambda wanted: -weights[wanted])[:_MAX_TERMS]
        total = sum(weights[wanted] for wanted in kept)
        return {wanted: weights[wanted] / total for wanted in kept}

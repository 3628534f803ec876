"""Where in one file a question's terms lie closest together."""

import re
from array import array
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import add

from ...core.source import Source, Span
from ...index.terms import counts_in, terms_of
from .question import Question, TermWeights, shares_held

_BLOCK = re.compile(rb"(?s).{1,480}[^\n]{0,200}\n?")  # a passage is two neighbouring blocks
_PASSAGE_BYTES = 1000


@lru_cache(maxsize=64)
def _blocks(source: Source) -> tuple[Sequence[int], list[bytes]]:
    # Whole identifiers are mostly new, and stemming them would double the time.
    blocks = _BLOCK.findall(source.data.replace(b"_", b" "))
    return array("I", accumulate(map(len, blocks), initial=0)), [*map(terms_of, blocks)]


class Passages:
    def __init__(self, source: Source, question: Question, weights: TermWeights) -> None:
        starts, blocks = _blocks(source)
        scores, held = [0.0] * (len(blocks) or 1), set()
        for wanted, weight in weights.items():
            if any(counts := counts_in(blocks, wanted)):
                with_next = map(add, counts, [*counts[1:], 0])
                held.add(wanted)
                scores = [score + weight * n / (n + 1) for score, n in zip(scores, with_next, strict=True)]
        self.best = max(scores)
        self._source, self._weights = source, weights
        self._best_start = starts[scores.index(self.best)]
        whole, pairs = b"".join(blocks), filter(held.issuperset, question.pairs)
        together = (((weights[a] + weights[b]) / 2, whole.count(a + b)) for a, b in pairs)
        self.phrases = sum(weight * n / (n + 1.5) for weight, n in together)

    @cached_property
    def best_line(self) -> tuple[int, float]:
        """The offset of the best line in the best passage, and how much of the question it holds."""
        lines = self._source.data[self._best_start : self._best_start + _PASSAGE_BYTES].split(b"\n")
        shares = shares_held([*map(terms_of, lines)], self._weights)
        best = shares.index(max(shares))
        start = self._best_start + sum(len(line) + 1 for line in lines[:best])
        return self._source.unindented(Span(start, start + len(lines[best]))).start, shares[best]

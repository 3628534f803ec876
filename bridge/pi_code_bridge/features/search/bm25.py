"""BM25, for weights that hold each term's rarity already."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

Term = TypeVar("Term")


def bm25(
    weights: Mapping[Term, float],
    counts: Mapping[Term, Mapping[int, int]],
    sizes: Mapping[int, int],
    saturation: float,
    length_effect: float,
) -> defaultdict[int, float]:
    """`counts` says how often each file has a term, and `sizes` how many terms it has."""
    per_term = saturation * length_effect * len(sizes) / (sum(sizes.values()) or 1)
    base = saturation * (1 - length_effect)
    scores: defaultdict[int, float] = defaultdict(float)
    for term, weight in weights.items():
        for at, times in counts[term].items():
            scores[at] += weight * times / (times + base + per_term * sizes[at])
    return scores

"""From signals to chances."""

import math
from collections.abc import Sequence
from operator import mul


def score(signals: Sequence[float], weights: Sequence[float]) -> float:
    """A log of odds."""
    return math.fsum(map(mul, signals, weights))


def chances(scores: Sequence[float]) -> list[float]:
    """From logs of odds to probabilities."""
    best = max(scores, default=0)
    odds = [math.exp(one - best) for one in scores]
    total = sum(odds)
    return [one / total for one in odds]

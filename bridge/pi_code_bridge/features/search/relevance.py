"""Whether a question is about this code at all. One about another project has words that are missing or never meet."""

import math
from typing import NamedTuple

from ...index.terms import VOCABULARY, term
from .odds import score
from .ranking import Ranking, Scored

_CONSIDERED = 5
_SMALL_TERMS = 15_000  # about 2,000 lines
_ENOUGH_WORDS = 0.5
_GENERAL = frozenset(map(term, VOCABULARY["general"].split()))


class Relevance(NamedTuple):
    passage: float  # the best passage's score, which counts for more in a longer or rarer question
    phrases: float
    in_paths: float  # the share of its words that some path holds
    strangeness: float  # the mean rarity of its words; 1 if none occurs
    length: float  # the log of how many words it has
    telling: float  # the same without the general ones
    lead: float  # of the best file over the fifth
    named: float  # a symbol in the question is defined here
    unknown_name: float  # the question is a name that nothing defines
    constant: float = 1


# Fitted by tests/bench/search_quality.py --fit. The sum is a log of odds, and below 0 the search abstains.
WEIGHTS = Relevance(3.95, 5.05, 1.41, -6.69, 3.8, -3.58, 0.4, 1.63, -2.62, -0.3)


def relevance(ranking: Ranking, ranked: list[Scored]) -> Relevance:
    question, rarity, best = ranking.question, ranking.rarity, ranked[:_CONSIDERED]
    telling = _telling(ranking)
    total, known = sum(rarity.values()), ranking.known
    named = any(scored.named for scored in best)
    return Relevance(
        passage=max(scored.passages.best for scored in best) * known * total**0.5,
        phrases=max(scored.signals.phrases for scored in best) * known * total,
        in_paths=sum(bool(ranking.in_paths[wanted]) for wanted in telling) / len(telling),
        strangeness=sum(rarity[wanted] for wanted in telling) / len(telling),
        length=math.log(len(rarity)),
        telling=math.log(len(telling)),
        lead=min(best[0].score() - best[-1].score(), 8),
        named=named and not question.is_name,
        unknown_name=question.is_name and not named,
    )


def is_plain_match(ranking: Ranking, best: Scored) -> bool:
    """In very little text no word is common, so the odds say nothing; but half the words in one file is no chance."""
    is_small = ranking.question.only_tests or ranking.corpus.size < _SMALL_TERMS
    telling, at = _telling(ranking), ranking.corpus.positions[best.source.path]
    return is_small and sum(at in ranking.in_text[wanted] for wanted in telling) >= _ENOUGH_WORDS * len(telling)


def _telling(ranking: Ranking) -> list[bytes]:
    return [wanted for wanted in ranking.rarity if wanted not in _GENERAL] or list(ranking.rarity)


def odds(measured: Relevance, weights: Relevance = WEIGHTS) -> float:
    return score(measured, weights)

"""A question as search terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ...core.found import unique
from ...core.words import parts_of
from ...index.terms import VOCABULARY, having, stem, term

_MAX_NAMES = 5
_FILLER = frozenset(VOCABULARY["filler"].split())
# A closing ? or ! is part of a Ruby or Elixir name only where it is not the end of a sentence.
_CHAIN = re.compile(r"(?P<quote>`)?(?P<name>^[\w$:.#]+[?!]$|[\w$]+(?:(?:[.#\\]|::|->)[\w$]+)*)(?P<call>\()?")
LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[_.:#>]")
_ABOUT_TESTS = frozenset(map(stem, ("tests", "fixture", "example", "benchmark")))

Name = tuple[str, ...]  # split at its qualifiers
TermWeights = dict[bytes, float]  # of a question's terms; those that the scope holds add up to 1


@dataclass(frozen=True)
class Question:
    words: dict[bytes, str]  # each term, with the word that it came from
    compounds: tuple[bytes, ...]  # the terms among `words` that stand for a whole identifier
    joined: tuple[str, ...]  # neighbours as one word: "thread pool" may be spelled `threadpool`
    pairs: tuple[tuple[bytes, bytes], ...]  # neighbouring terms
    names: tuple[Name, ...]  # what looks like a symbol
    written: frozenset[str]  # its words as they stand; any may be a name
    is_name: bool  # nothing but a symbol
    about_tests: bool
    only_tests: bool = False

    @staticmethod
    def of(text: str) -> "Question":
        written = re.findall(r"\w+", text)
        kept = [word for word in written if word.lower() not in _FILLER] or written
        words = {term(part): part for word in kept for part in parts_of(word)}
        wholes = {term(whole): whole for word in kept if term(whole := "".join(parts_of(word))) not in words and whole}
        neighbours = [pair for pair in pairwise(parts_of(" ".join(written))) if words.keys() >= set(map(term, pair))]
        chains = list(_CHAIN.finditer(text) if words else ())
        is_name = len(chains) == 1
        names = [
            chain
            for chain in chains
            if is_name or chain["quote"] or chain["call"] or LOOKS_LIKE_CODE.search(chain["name"])
        ]
        return Question(
            words | wholes,
            tuple(wholes),
            unique(a + b for a, b in neighbours),
            unique((term(a), term(b)) for a, b in neighbours),
            unique(tuple(re.findall(r"[\w$]+[?!]?", chain["name"])) for chain in names)[:_MAX_NAMES],
            frozenset(kept),
            is_name,
            any(stem(word) in _ABOUT_TESTS for word in words.values()),
        )


def shares_held(texts: Sequence[bytes], weights: TermWeights) -> list[float]:
    """How much of the question each holds."""
    shares = [0.0] * len(texts)
    for wanted, weight in weights.items():
        for at in having(texts, wanted):
            shares[at] += weight
    return shares


@lru_cache(maxsize=1 << 14)
def likeness(word: str, part: str) -> float:
    """How well a word of the question names a part of a path, where words are often cut short or run together."""
    root = stem(word)
    if root == stem(part):
        return 1
    if (len(part) >= 3 and word.startswith(part)) or (len(root) >= 3 and part.startswith(root)):
        return 0.8
    if (len(root) >= 4 and root in part) or (len(root) >= 3 and part.endswith(word)):
        return 0.7
    return 0.6 if len(word) >= 5 and word[:5] == part[:5] else 0

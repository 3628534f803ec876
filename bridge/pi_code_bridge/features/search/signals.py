"""What speaks for a file as the answer to a question, and how much each thing counts."""

import re
from functools import lru_cache
from operator import add
from typing import NamedTuple

from ...analysis.imports import FOLDER_STEMS
from ...core.source import Source
from ...core.symbols import TYPE_KINDS, VALUE_KINDS, Facts, Symbol
from ...index.terms import parts_of, terms_of
from ...workspace.paths import is_sample, is_test, is_vendored
from .question import Name, Question, likeness

_BLOCK = re.compile(rb"(?s).{1,480}[^\n]{0,200}\n?")  # a passage is two neighbouring blocks

NAMESAKE = 0.2  # the `definition_fit` of `Other.save` for the name `Cart.save`

Weights = dict[bytes, float]  # of a question's terms; those that the scope holds add up to 1


class Signals(NamedTuple):
    text: float  # BM25 of the whole file, as a share of the best file's
    definitions: float  # the same for the names of its types and functions
    passage: float  # the same for its best passage
    phrases: float  # neighbours in the question that are neighbours in the file
    identifiers: float  # identifiers of the question that occur whole
    name: float  # how much of the question the file's name holds
    name_fit: float  # how much of the file's name the question holds
    folder: float  # how much of the rest its folders hold
    defines: float  # the question is a name, and the file defines it
    size: float  # of its code: a large file is more often the one that does the work
    depth: float
    leads_folder: float
    peripheral: float  # a test, a sample or someone else's code, unless that is asked for


# Fitted by tests/bench/search_quality.py --fit.
WEIGHTS = Signals(2.5, 1.14, 2.68, 2.15, 2.81, 2.83, 1.7, 7.48, 6.16, 0.56, -1.25, 1.19, -4.85)


class Place(NamedTuple):
    """What a path says, from the scope down."""

    name: list[str]
    folders: list[str]
    depth: int
    leads_folder: bool
    is_peripheral: bool

    def fit(self, question: Question, weights: Weights) -> tuple[float, float, float]:
        """The signals `name`, `name_fit` and `folder`."""
        name = folder = 0.0
        for wanted, word in question.words.items():
            if wanted not in question.compounds:
                in_name = max((likeness(word, part) for part in self.name), default=0)
                name += weights[wanted] * in_name
                if in_name < 1:
                    folder += weights[wanted] * max((likeness(word, part) for part in self.folders), default=0)
        words = (*question.words.values(), *question.joined)
        asked = sum(max(likeness(word, part) for word in words) for part in self.name) / (len(self.name) or 1)
        return name, asked**2, folder


@lru_cache(maxsize=4096)
def place_of(relative: str) -> Place:
    *folders, name = relative.split("/")
    depth, name = len(folders) + 1, name.rpartition(".")[0]
    if leads_folder := name in (*FOLDER_STEMS, "init") and bool(folders):
        name = folders.pop()
    is_peripheral = is_test(relative) or is_vendored(relative) or is_sample(relative)
    return Place(parts_of(name), parts_of(" ".join(folders)), depth, leads_folder, is_peripheral)


@lru_cache(maxsize=128)
def _blocks(source: Source) -> tuple[list[int], list[bytes]]:
    blocks = list(_BLOCK.finditer(source.data))
    return [block.start() for block in blocks], [terms_of(block[0]) for block in blocks]


class Passages:
    """Where in one file the question's terms are."""

    def __init__(self, source: Source, question: Question, weights: Weights) -> None:
        self.starts, blocks = _blocks(source)
        whole = b"".join(blocks)
        self.scores = [0.0] * len(blocks)
        for wanted, weight in weights.items():
            if wanted in whole:
                counts = [block.count(wanted) for block in blocks]
                counts = list(map(add, counts, [*counts[1:], 0]))
                self.scores = [score + weight * n / (n + 1) for score, n in zip(self.scores, counts, strict=True)]
        self.best = max(self.scores, default=0)
        together = (((weights[a] + weights[b]) / 2, whole.count(a + b)) for a, b in question.pairs)
        self.phrases = sum(weight * n / (n + 1.5) for weight, n in together)


def defined_terms(facts: Facts) -> bytes:
    names = (symbol.qualified for symbol in facts.symbols if not symbol.local and symbol.kind not in VALUE_KINDS)
    return terms_of(" ".join(names).encode(errors="replace"))


def code_share(source: Source, facts: Facts) -> float:
    """How much of the file is neither comment nor string."""
    return 1 - (sum(facts.prose[1::2]) - sum(facts.prose[::2])) / (len(source.data) or 1)


def definition_fit(symbol: Symbol, name: Name, path: str) -> float:
    """How surely a definition is what a name means: 0 if its name differs, and 1 for a type or a top-level one."""
    if re.split(r"[.:#\\]", symbol.name)[-1] != name[-1]:
        return 0
    owners = set(re.findall(r"\w+", f"{symbol.qualified} {path}".lower()))
    if not owners.issuperset(part.lower() for part in name[:-1]):
        return NAMESAKE
    if symbol.secondary or symbol.local:
        return 0.3
    if symbol.kind in TYPE_KINDS or not symbol.parents or len(name) > 1:
        return 1
    return 0.5 if symbol.kind in VALUE_KINDS else 0.7

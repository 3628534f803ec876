"""What speaks for a file as the answer to a question, and how much each thing counts."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...analysis.catalog import Catalog
from ...analysis.imports import FOLDER_STEMS
from ...core.source import Source
from ...core.symbols import TYPE_KINDS, VALUE_KINDS, Facts, Symbol
from ...core.words import parts_of
from ...index.terms import term, terms_of
from ...syntax.guesses import guessed_facts
from ...workspace.languages import language_of
from ...workspace.paths import is_sample, is_test, is_vendored
from .question import Name, Question, TermWeights, likeness, shares_held

NAMESAKE = 0.2  # the `definition_fit` of `Other.save` for the name `Cart.save`


class Signals(NamedTuple):
    text: float = 0  # BM25 of the whole file, as a share of the best file's
    definitions: float = 0  # the same for the names of its types and functions
    passage: float = 0  # the same for its best passage
    phrases: float = 0  # neighbours in the question that are neighbours in the file
    identifiers: float = 0  # identifiers of the question that occur whole
    name: float = 0  # how much of the question the file's name holds
    name_fit: float = 0  # how much of the file's name the question holds
    folder: float = 0  # how much of the rest its folders hold
    subject: float = 0  # the file's name holds a word that comes early in the question
    name_length: float = 0  # a short name is the general case, and a long one a special case
    summary: float = 0  # how much of the question one definition's name and documentation hold
    defines: float = 0  # the question is a name, and the file defines it
    defines_part: float = 0  # it defines a name in a longer question
    size: float = 0  # of its code: a large file is more often the one that does the work
    depth: float = 0
    leads_folder: float = 0
    peripheral: float = 0  # a test, a sample or someone else's code, unless that is asked for
    imported: float = 0  # by the files whose words fit best
    imports: float = 0  # those files

    @property
    def word_fit(self) -> float:
        """A first estimate, which needs no weights."""
        return self.text + self.definitions + self.passage + self.name + self.name_fit + self.defines - self.peripheral


# Fitted by tests/bench/search_quality.py --fit.
WEIGHTS = Signals(
    2.09, 0.65, 2.38, 2.3, 3.11, 2.94, 1.65, 8.23, 1.19, -0.85, 0.92, 5.8, 0.94, 0.46, -0.84, 0.7, -3.96, 1.71, 1.61
)


class Place(NamedTuple):
    """What a path says, from the scope down."""

    name: list[str]
    folders: list[str]
    depth: int
    leads_folder: bool

    def fit(self, question: Question, weights: TermWeights) -> tuple[float, float, float, float]:
        """The signals `name`, `name_fit`, `folder` and `subject`."""
        name = folder = 0.0
        for wanted, word in question.words.items():
            if wanted not in question.compounds:
                in_name = max((likeness(word, part) for part in self.name), default=0)
                name += weights[wanted] * in_name
                if in_name < 1:
                    folder += weights[wanted] * max((likeness(word, part) for part in self.folders), default=0)
        words = (*question.words.values(), *question.joined)
        asked = sum(max(likeness(word, part) for word in words) for part in self.name) / (len(self.name) or 1)
        own = set(map(term, self.name))
        subject = next((1 / place for place, wanted in enumerate(question.words, 1) if wanted in own), 0)
        return name, asked**2, folder, subject


@lru_cache(maxsize=1 << 16)
def is_peripheral(relative: str) -> bool:
    return is_test(relative) or is_vendored(relative) or is_sample(relative)


@lru_cache(maxsize=4096)
def place_of(relative: str) -> Place:
    *folders, name = relative.split("/")
    depth, name = len(folders) + 1, name.rpartition(".")[0]
    if leads_folder := name in (*FOLDER_STEMS, "init") and bool(folders):
        name = folders.pop()
    return Place(parts_of(name), parts_of(" ".join(folders)), depth, leads_folder)


def facts_or_guesses(catalog: Catalog, source: Source) -> Facts:
    return catalog.facts(source) if language_of(source.path) else guessed_facts(source)


def best_summary(facts: Facts, weights: TermWeights) -> float:
    """How much of the question one definition holds in its name and the first line of its documentation."""
    symbols = (symbol for symbol in facts.symbols if not symbol.local and symbol.kind not in VALUE_KINDS)
    summaries = [terms_of(f"{symbol.name} {symbol.doc}".encode(errors="replace")) for symbol in symbols]
    return max(shares_held(summaries, weights), default=0)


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

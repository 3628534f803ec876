"""The strings in source that a report's errors and quotations may have been built from."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from ....core.source import Source
from ....core.symbols import Facts
from ..corpus import Corpus
from .report import Report

_MIN_MESSAGE_BYTES = 12
_WORD = re.compile(rb"[\w\x80-\xff]{2,}")

Phrase = tuple[bytes, bytes, bytes]


def quoted_strings(report: Report, corpus: Corpus, facts: Mapping[int, Facts]) -> dict[int, dict[int, float]]:
    """For each file, how much of the report's messages each string has. Files share a common phrase's credit."""
    quoted = {phrase for message in report.messages for phrase in _phrases(message.encode(errors="replace"))}
    literals = {at: _literal_phrases(corpus.sources[at], tuple(facts[at].strings)) for at in facts if quoted}
    held = {at: {phrase: own[phrase] for phrase in own.keys() & quoted} for at, own in literals.items()}
    files = Counter(phrase for found in held.values() for phrase in found)
    strings: dict[int, dict[int, float]] = {at: defaultdict(float) for at in facts}
    for at, found in held.items():
        for phrase, offset in sorted(found.items()):
            strings[at][offset] += 1 / files[phrase]
    return strings


def _phrases(text: bytes) -> Iterator[Phrase]:
    """Three words in a row: what is left of a message when values are put into it."""
    words = _WORD.findall(text.lower())
    return zip(words, words[1:], words[2:], strict=False)


@lru_cache(maxsize=128)
def _literal_phrases(source: Source, strings: tuple[int, ...]) -> dict[Phrase, int]:
    """Each with where its string starts."""
    found: dict[Phrase, int] = {}
    for start, end in zip(strings[::2], strings[1::2], strict=True):
        if end - start >= _MIN_MESSAGE_BYTES:
            found.update(dict.fromkeys(_phrases(source.data[start:end]), start))
    return found

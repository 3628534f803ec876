"""Finds the files that hold some text without reading most of them.

Neighbouring files share a vocabulary: their words, each once, at a tenth of their size. It stays with that version of
each file, so it cannot go stale. A file that has none is read.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, contains
from string import ascii_letters, digits

from ..core.source import Source

_GROUP_BYTES = 256 << 10
_IN_WORDS = (ascii_letters + digits + "_").encode()
_SPACED = bytes(byte if byte in _IN_WORDS else ord(" ") for byte in range(256))
_has_word = lru_cache(maxsize=8192)(contains)  # one call looks for a word in several sets of files


def learn_words(sources: Iterable[Source]) -> None:
    """Of those that have no vocabulary. It belongs in a thread."""
    group, size = list[Source](), 0
    for source in (source for source in sources if source.vocabulary is None):
        group.append(source)
        size += len(source.data)
        if size >= _GROUP_BYTES:
            vocabulary = b" ".join({word for one in group for word in one.data.translate(_SPACED).split()})
            for one in group:
                one.vocabulary = vocabulary
            group, size = [], 0


def holding(sources: Sequence[Source], needle: bytes) -> list[Source]:
    """In their order."""
    word = max(needle.translate(_SPACED).split(), key=len, default=b"")
    found: list[Source] = []
    for vocabulary, group in groupby(sources, attrgetter("vocabulary")):
        if vocabulary is None or _has_word(vocabulary, word):
            found += [source for source in group if source.holds(needle)]
    return found

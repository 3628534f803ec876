"""From text to search terms. A term is the four-byte hash of a word's stem, so a text's terms are one `bytes`."""

import re
import sys
import tomllib
import zlib
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import snowballstemmer

from ..core.source import Source
from ..core.words import parts_of

TERM_BYTES = 4
MAX_RANKED_BYTES = 2 << 20
_MINIFIED_LINE_BYTES = 300  # on average
_MAX_WORD_BYTES = 80  # a longer one is data
_MAX_REMEMBERED = 60_000
_SIGNATURE_BYTES = 512
_BIT_SHIFT = 29  # a term's top three bits choose the bit, and its lowest the byte
_WITH_BIT = [bytes(byte >> bit & 1 for byte in range(256)) for bit in range(8)]
_SEPARATE = bytes(code if code > 127 or chr(code).isalnum() or code == ord("_") else 32 for code in range(256))
VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
_ABBREVIATIONS: dict[str, str] = dict(pair.split("=") for pair in VOCABULARY["abbreviations"].split())
_SUFFIX_ENDS = ("s", "e", "y", "l", "i", "ed", "ing", "er", "ator", "ion", "ism", "ogist", "ant", "ent", "ic")
_TWO_SYLLABLES = re.compile(r"(?:[^aeiouy]*+[aeiouy]++[^aeiouy]){2}")


def stem(part: str) -> str:
    """Snowball's English stem. In Python the stemmer takes 20 µs a word, so it is spared most identifiers."""
    word = _ABBREVIATIONS.get(part) or _ABBREVIATIONS.get(part.removesuffix("s"), part)
    if not word.endswith(_SUFFIX_ENDS):
        return word
    # After two syllables, a short suffix is cut alike from all words with the same last seven letters.
    head, tail = word[:-7], word[-7:]
    if _TWO_SYLLABLES.match(head) and (ending := _snowball("tatat" + tail)[5:]).startswith(tail[:5]):
        return head + ending
    return _snowball(word)


@lru_cache(maxsize=1 << 15)
def _snowball(word: str) -> str:
    """In C where PyStemmer has a wheel. A stemmer holds its word, so threads cannot share one."""
    return str(snowballstemmer.stemmer("english").stemWord(word))


@lru_cache(maxsize=1 << 14)
def term(part: str) -> bytes:
    return zlib.crc32(stem(part).encode()).to_bytes(TERM_BYTES)


class _WordTerms(dict[bytes, bytes]):
    """A word's parts in order, after the whole word if it has several."""

    def __missing__(self, word: bytes) -> bytes:
        if len(word) > _MAX_WORD_BYTES and word.isascii():
            return b""
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        terms = b"".join(map(_of_piece, word.split(b"_")))
        if len(terms) > TERM_BYTES:
            text = word.decode(errors="replace")
            whole = text.replace("_", "").lower() if text.isascii() else "".join(parts_of(text))
            # Whole words are mostly seen once, and would push the parts out of the cache.
            terms = term.__wrapped__(whole) + terms
        self[word] = terms
        return terms


@lru_cache(maxsize=1 << 14)
def _of_piece(piece: bytes) -> bytes:
    """What stands between two underscores recurs far more often than the word."""
    return b"".join(map(term, parts_of(piece.decode(errors="replace"))))


_of_word = _WordTerms().__getitem__


def terms_of(text: bytes) -> bytes:
    return b"".join(map(_of_word, text.translate(_SEPARATE).split()))


def numbered_terms(text: bytes) -> "array[int]":
    """The same terms as numbers, for sets and counters."""
    return array("I", terms_of(text))


class Bag(NamedTuple):
    """Terms with their counts. It is searched as it is stored, so loading or changing one costs nothing."""

    terms: bytes
    counts: bytes  # two bytes each
    size: int
    signature: bytes  # a Bloom filter of the terms, with one hash
    ranked: bool = True  # false for a minified or oversized file, whose bag is empty

    def frequency(self, wanted: bytes) -> int:
        at = self.terms.find(wanted) // TERM_BYTES * 2
        return 0 if at < 0 else int.from_bytes(self.counts[at : at + 2], sys.byteorder)


UNRANKED = Bag(b"", b"", 0, b"", ranked=False)


class Signatures:
    """Those of many bags, side by side, so that a term is looked for only in the bags that may have it."""

    def __init__(self, bags: Sequence[Bag]) -> None:
        self._bags = bags
        self._rows = b"".join(bag.signature for bag in bags)

    def frequencies(self, wanted: bytes) -> dict[int, int]:
        """By the place of each bag that has the term."""
        number = int.from_bytes(wanted, sys.byteorder)
        marks = self._rows[number % _SIGNATURE_BYTES :: _SIGNATURE_BYTES].translate(_WITH_BIT[number >> _BIT_SHIFT])
        suspects = compress(enumerate(self._bags), marks)
        return {at: times for at, bag in suspects if (times := bag.frequency(wanted))}


def bag_of(source: Source) -> Bag:
    data = source.data
    if len(data) > MAX_RANKED_BYTES or len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 10):
        return UNRANKED
    terms = numbered_terms(data)
    counted = Counter(terms)
    counts = counted.values() if len(terms) <= 0xFFFF else [min(count, 0xFFFF) for count in counted.values()]
    signature = bytearray(_SIGNATURE_BYTES)
    for number in counted:
        signature[number % _SIGNATURE_BYTES] |= 1 << (number >> _BIT_SHIFT)
    return Bag(array("I", counted).tobytes(), array("H", counts).tobytes(), len(terms), bytes(signature))

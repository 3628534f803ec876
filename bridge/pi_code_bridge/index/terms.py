"""From text to search terms. A term is the four-byte hash of a word's stem, so a text's terms are one `bytes`."""

import re
import sys
import tomllib
import zlib
from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count, repeat
from pathlib import Path

import snowballstemmer

from ..core.words import parts_of

TERM_BYTES = 4
_MAX_WORD_BYTES = 80  # a longer one is data
_MAX_REMEMBERED = 60_000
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


def terms_in(text: str) -> "array[int]":
    return numbered_terms(text.encode(errors="replace"))


def whole_term(name: str) -> bytes:
    """That of an identifier with all its parts."""
    return terms_of(name.encode(errors="replace"))[:TERM_BYTES]


def number_of(wanted: bytes) -> int:
    return int.from_bytes(wanted, sys.byteorder)


def counts_in(texts: Iterable[bytes], wanted: bytes) -> list[int]:
    """How often the terms of each text have this one."""
    return list(map(bytes.count, texts, repeat(wanted)))


def having(texts: Iterable[bytes], wanted: bytes) -> list[int]:
    """The places of the texts whose terms have this one."""
    return list(compress(count(), counts_in(texts, wanted)))

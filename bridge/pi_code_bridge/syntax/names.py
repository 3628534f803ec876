"""What counts as a name in each language, and where one occurs."""

import re
from codecs import BOM_UTF8
from functools import cache, lru_cache
from string import ascii_letters, digits

from ..core.source import Source, Span
from ..workspace.languages import Language, language_of

_MAX_NAME = 1000


def occurrences(source: Source, name: str, by_language: bool = True) -> list[Span]:
    """Each place where the name stands as a whole word, in code and prose alike."""
    language = language_of(source.path) if by_language else None
    data, needle = source.data, name.encode(errors="replace")
    found = []
    first = data.find(needle) if needle else -1
    for match in _apart_from_ascii(needle).finditer(data, first) if first >= 0 else ():
        start, end = match.span()
        is_joined = _joins_before(data, start, language) and not _follows_sigil(data, start, language)
        if not (is_joined or _joins_after(data, end, language)):
            found.append(Span(start, end))
    return found


@lru_cache(maxsize=64)
def _apart_from_ascii(needle: bytes) -> re.Pattern[bytes]:
    """The name comes first, so that the search can skip to it."""
    return re.compile(rb"%s(?<!\w.{%d})(?!\w)" % (re.escape(needle), len(needle)), re.DOTALL)


def whole_words(source: Source, name: str) -> int:
    """As ripgrep's `-w` counts them, for which `$` and `-` are no part of a word in any language."""
    return len(occurrences(source, name, by_language=False))


def word_at(source: Source, offset: int) -> Span | None:
    """The name that holds the offset, or ends at it."""
    language, data = language_of(source.path), source.data
    start = end = min(offset, len(data))
    while offset - start < _MAX_NAME and (width := _joins_before(data, start, language)):
        start -= width
    while end - offset < _MAX_NAME and (width := _joins_after(data, end, language, after_word=start < end)):
        end += width
        if language and chr(data[end - 1]) in language.suffixes:
            break
    if _follows_sigil(data, start + 1, language):
        start += 1
    return Span(start, end) if start < end and not data[start : start + 1].isdigit() else None


def is_legal_name(language: Language, name: str) -> bool:
    stem = name[:-1] if name.endswith(tuple(language.suffixes)) else name
    plain = "".join("_" if character in language.word else character for character in stem)
    return plain.isidentifier() and name not in language.keywords.split()


def _follows_sigil(data: bytes, offset: int, language: Language | None) -> bool:
    return bool(language and language.sigil and re.compile(language.sigil.encode()).match(data, offset - 1))


@cache
def _word_bytes(language: Language | None) -> frozenset[int]:
    return frozenset((ascii_letters + digits + "_" + (language.word if language else "")).encode())


def _joins_before(data: bytes, offset: int, language: Language | None) -> int:
    """The size of the character before the offset if it can be part of a name, else 0."""
    if not offset:
        return 0
    if data[offset - 1] < 0x80:
        return data[offset - 1] in _word_bytes(language)
    if offset == len(BOM_UTF8) and data.startswith(BOM_UTF8):
        return 0
    return _letter_size(data[max(0, offset - 4) : offset].decode(errors="surrogateescape")[-1])


def _joins_after(data: bytes, offset: int, language: Language | None, after_word: bool = True) -> int:
    if offset >= len(data):
        return 0
    if data[offset] >= 0x80:
        return _letter_size(data[offset : offset + 4].decode(errors="surrogateescape")[0])
    if language and after_word and chr(data[offset]) in language.suffixes:
        return not data.startswith(b"=", offset + 1) or data.startswith((b"==", b"=>"), offset + 1)  # `a!=b`
    return data[offset] in _word_bytes(language)


def _letter_size(character: str) -> int:
    if "\udc80" <= character <= "\udcff":  # not UTF-8, so most likely a Latin-1 letter
        return character >= "\udcc0"
    return len(character.encode()) if ("_" + character).isidentifier() else 0

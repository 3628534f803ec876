"""The words of a name, and phrases that messages share."""

import re
from collections.abc import Sequence

_UNSPACED = "\u3040-\u9fff"  # scripts without spaces, where each character is a word
_PART = rf"[A-Z]{{2,}}s(?![a-z])|[A-Z]+(?![a-z])|[{_UNSPACED}]|[A-Z]?[^\W\d_A-Z{_UNSPACED}]+|\d+"
# The same for ASCII, which spares most processes the 6 ms that those ranges take to compile.
_ASCII_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_TYPE_ARGUMENTS = re.compile(r"(?<!operator)(?:<[^<>]*>|\[[^][]*\])")


def parts_of(text: str) -> list[str]:
    """`parseHTTPHeader_v2` is parse, http, header, v, 2."""
    return [part.lower() for part in (_ASCII_PART.findall(text) if text.isascii() else re.findall(_PART, text))]


def without_type_arguments(text: str, filler: str = "") -> str:
    """A `filler` takes the place of each of their characters, so that offsets hold."""
    while (plainer := _TYPE_ARGUMENTS.sub(lambda found: filler * len(found[0]), text)) != text:
        text = plainer
    return text


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    """`a, b, c and 4 more`."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"

"""Cuts from a server's words what they quote from files that hold credentials."""

import re
from collections.abc import Iterable

from ..core.source import Source

WITHHELD = "…"
# A long number, quoted text, a comment, or a line of a key.
_VALUES = re.compile(r"""(?m)(\d{4,})|"([^"\n]*)"|'([^'\n]*)'|(?:#|//|\*)(?= *([^*\n]{12,200}))|^([\w+/=]{16,})""")
_LONG_VALUE = 12  # a shorter one may be a common word, so it is cut only where it stands in quotes


def without_values(text: str, secret: Iterable[Source], about: Source) -> str:
    """A value that also stands in the file that the text is `about` stays."""
    for source in secret:
        for groups in _VALUES.findall(source.data.decode(errors="replace")):
            start = (value := "".join(groups).strip())[:_LONG_VALUE]  # servers cut long values short
            if start and start in text and value.encode() not in about.data:
                text = _cut(text, value)
    return text


def _cut(text: str, value: str) -> str:
    if len(value) >= _LONG_VALUE:
        return re.sub(re.escape(value[:_LONG_VALUE]) + "[^\"'`\n]*", WITHHELD, text)
    quote = r"\b" if value.isdigit() else "[\"']"
    return re.sub(f"({quote}){re.escape(value)}(?={quote})", rf"\1{WITHHELD}", text)

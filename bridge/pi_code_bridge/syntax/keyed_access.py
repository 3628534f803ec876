"""Where Python or a script reads or sets a member by a key, as the text shows it."""

import re

from ..core.source import Location, Source, Span
from ..workspace.languages import family_of
from .unwrapping import before, plain_text

_ACCESSES = {
    "python": re.compile(r"\b(?:(?:[gs]et|has|del)attr|vars)\(([\w.]+)|([\w.]+)\.__dict__"),
    "javascript": re.compile(r"([\w$.]+)\[|Object\.defineProperty\(([\w$.]+)"),
}


def holders_in(code: Location) -> set[str]:
    """`job`, for each `getattr(job, …)`, `job.__dict__` or a script's `job[…]`."""
    return {one[1] or one[2] for one in _accesses(code.path, plain_text(code))}


def holder_of_key(source: Source, literal: Span) -> str:
    """The same where the string is part of the key. Empty if it is in none."""
    lead = before(source, literal.start).decode(errors="replace")
    last = _accesses(source.path, lead)[-1:]
    return last[0][1] or last[0][2] if last and not re.search(r"[\]=;]", lead[last[0].end() :]) else ""


def _accesses(path: str, text: str) -> list[re.Match[str]]:
    pattern = _ACCESSES.get(family_of(path) or "")
    return list(pattern.finditer(text)) if pattern else []

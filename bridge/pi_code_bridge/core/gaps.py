"""Reasons why an answer may lack something. The tools' `render/wording` folder has the sentence for each kind."""

from collections.abc import Iterable
from typing import NamedTuple


class Gap(NamedTuple):
    kind: str
    places: tuple[str, ...] = ()  # absolute paths, each perhaps with `:line`
    subject: str = ""  # a server, symbol or word
    names: tuple[str, ...] = ()
    number: int | None = None  # by default, how many places or names there are
    limit: float = 0
    detail: str = ""  # words from outside: a server's, git's or the system's
    cure: str = ""
    cause: "Gap | None" = None  # the gap that this one passes on


def gaps_at(kind: str, places: Iterable[str], subject: str = "", cure: str = "") -> tuple[Gap, ...]:
    """One gap that names the places, or none if there are none."""
    places = tuple(places)
    return (Gap(kind, places, subject, cure=cure),) if places else ()

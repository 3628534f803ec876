"""Reasons why an answer may lack something. The tools' `render/wording` folder has the sentence for each kind."""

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

"""A bug report, taken apart. Nothing here knows the project."""

import re
from collections import Counter
from dataclasses import dataclass

from ....core.found import unique
from ..question import LOOKS_LIKE_CODE, Name
from .traces import Mention, mentions_in

_MAX_WORD = 2000  # no path or name is longer
_MAX_QUESTION = 200
_MIN_STORY_WORDS = 18
_MAX_REQUEST_WORDS = 3
_MAX_TITLE = 200
_MAX_LEAD_IN = 4  # lines
_MAX_MESSAGES = 8
_ASKING = re.compile(r"(?i)\s*(how|what|where|which|tests? for)\b")
_SYMPTOM = re.compile(
    r"""(?ix)\b(?: bugs? | breaks | broken | crash(?:es|ed)? | fails | failing | incorrect(?:ly)? | wrong(?:ly)?
    | raises | throws | ignores | instead\ of | should(?:n't)? | unexpected(?:ly)? | (?:does|is|are|can|did|wo)\ ?n[o']t
    | can't | \w+(?:Error|Exception)(?=:|\ (?:when|on|in|with|if|after|while)\b) )\b"""
)
_HIDDEN = re.compile(r"<!--(?:(?!<!--).)*?-->|\x1b\[[\d;]*m", re.DOTALL)  # a template's instructions; colours
_LINK = re.compile(r"https?://\S+")
_VERSION = re.compile(r"\W*[\w. -]{1,30}?\W{1,30}v?(\d+\.\d+\S*|None)\W*")  # a row of a list of what is installed
_HEADING = re.compile(r"\s*(#{1,6} .{1,40}|\*\*.{1,40}\*\*:?|(```|~~~).{0,20})\s*")
# `Please fix this:`, a tag, a fence, or a template's heading.
_LEAD_IN = re.compile(r"(?i).{0,60}:|</?\w+>|```\w*|\W*(description|describe the bug|(bug )?(report|summary))?\W*")
_CHAIN = re.compile(r"(?P<mark>[`.@])?(?P<name>(?<![\w$])[^\W\d][\w$]*+(?:(?:[.#\\]|::|->)[\w$]++)*+)(?P<call>\()?")
_PROSE = re.compile(r"(?<!\S)[A-Za-z][a-z']*+,?(?: [a-z']++,?){3}")
_ERROR = re.compile(r"(?i)(?:error|exception|warning|panic|fatal|failed)\]?: +(.{10,300})")
_QUOTED = re.compile(r"""(?<!\w)["'`“]((?:[^\s"`”]++ ){2,30}[^\s"`”]+?)["'`”](?!\w)""")


@dataclass(frozen=True)
class Report:
    title: str
    prose: str  # its sentences
    listings: str  # its code, output and logs
    mentions: list[Mention]
    messages: tuple[str, ...]  # errors and quotations, which the source may have built
    names: Counter[Name]  # what is written as code, with how often
    prose_names: frozenset[Name]  # those that its sentences speak of

    @staticmethod
    def of(text: str) -> "Report":
        lines = [line for line in _HIDDEN.sub("", text.removeprefix("\ufeff")).splitlines() if line.strip()] or [""]
        told = [_LINK.sub(" ", line) for line in lines if not _VERSION.fullmatch(line) and not _HEADING.fullmatch(line)]
        prose: list[str] = []
        listings: list[str] = []
        for line in told:
            (prose if _PROSE.search(line) else listings).append(line)
        body = "\n".join(told)
        return Report(
            _title(lines),
            "\n".join(prose),
            "\n".join(listings),
            mentions_in(lines),
            unique((*_ERROR.findall(body), *_QUOTED.findall("\n".join(prose))))[:_MAX_MESSAGES],
            Counter(_names(body)),
            frozenset(_names("\n".join(prose))),
        )


def _title(lines: list[str]) -> str:
    """The first line that says something. Where a stack trace comes first, that is its error."""
    telling = (line for line in lines[:_MAX_LEAD_IN] if not _LEAD_IN.fullmatch(line.strip()[:_MAX_TITLE]))
    title = next(telling, lines[0])
    if any(mention.trace is not None for mention in mentions_in([title])) and title[0].isspace():
        title = next((line for line in reversed(lines) if not line[0].isspace() and _ERROR.search(line)), title)
    return _LINK.sub(" ", title).strip()[:_MAX_TITLE]


def _names(text: str) -> list[Name]:
    chains = (c for c in _CHAIN.finditer(text) if c["mark"] or c["call"] or LOOKS_LIKE_CODE.search(c["name"]))
    return [tuple(re.findall(r"[\w$]+", chain["name"])) for chain in chains]


def is_report(text: str) -> bool:
    """Longer than a question, or with a symptom or a stack frame. `overview of PATH` and `PATH:LINE` are neither."""
    words, lines = text.split(), [line for line in text.splitlines() if line.strip()]
    if len(words) <= _MAX_REQUEST_WORDS and len(lines) == 1:
        return len(text) > _MAX_WORD or (words[0] == "at" and bool(mentions_in(lines)))
    if len(" ".join(words)) > _MAX_QUESTION or len(lines) > 2:
        return True
    if (len(words) >= _MIN_STORY_WORDS or _SYMPTOM.search(text)) and not _ASKING.match(text):
        return True
    return any(mention.trace is not None for mention in mentions_in(lines))

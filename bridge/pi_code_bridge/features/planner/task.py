"""What a task names, and the mode that its words suggest. It looks at the text alone."""

import re
import tomllib
from pathlib import Path
from typing import Literal, NamedTuple, cast

from ...core.found import unique

Intent = Literal["inspect", "define", "trace", "impact", "debug", "discover", "explain"]

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
_FILLER = frozenset((*_WORDS["filler"].split(), "_"))
_KINDS = frozenset(kind + plural for kind in _WORDS["kinds"].split() for plural in ("", "s", "es"))
_TOKEN = re.compile(r"`([^`\n]{1,300})`|[\w@$~./\\][\w@$~./\\:#>\[\]-]{0,300}(?:\(\))?(?:'s|'t)?")
_LINE_AFTER = re.compile(r"""(\.\w{1,8})["'`]?,? (?:at |on )?line (\d+)""")
_LINE_BEFORE = re.compile(r"\bline (\d+) (?:of|in) `?([\w@./\\-]{1,300}\w)`?")
_CODE_SHAPED = re.compile(r"[_$/\\]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w(\.|::|#|->|:)\w|\(\)|^tg-")
# Where a word can only be a name, even if it also suggests a mode, as in "who calls rename".
_SLOT = re.compile(
    r"(?i)\b(?:where is|where's|is) (\w+) (?:defined|declared|used|called|referenced)\b"
    r"|\b(?:(?:who|what) (?:calls|uses)|(?:callers|usages|uses|definition|source|body) of|references to) (\w+)$"
    r"|^(?:why|how|when|what|which \w+) (?:does|doesn't|did|would|can't|won't) (\w+) \w"
)
_LITERAL = re.compile(
    r"""(?i)\b(?:string|text|literal|message|phrase|grep(?: for)?|search for):? (["'`])(.{1,300}?)\1"""
)
_PRONOUNS = frozenset({"it", "its", "this", "that"})
_MAX_MENTIONS = 12


class Task(NamedTuple):
    text: str
    intent: Intent | None  # None where no word says
    need: str
    mentions: tuple[str, ...]  # words that may be a symbol or a path, likeliest first
    written_as_code: frozenset[str]  # those that cannot be plain English
    topic: tuple[str, ...]  # its other words, apart from filler and those that suggest a mode
    wants_overview: bool
    refers_back: bool  # it says "it", and names nothing
    literal: str  # text in quotes that is to be found as it stands


def read_task(text: str) -> Task:
    words, code = _words_and_code(text)
    slots = [word for slot in _SLOT.findall(" ".join(words)) for word in slot if word]
    named = [word for word in (*slots, *_named_as_kind(words)) if word.lower() not in _FILLER]
    sentence = ["_" if word in named else word.lower() for word in words]
    intent, _, need = next((mode for mode, cues in _WORDS["modes"].items() if _said(cues, sentence)), "").partition(" ")
    topic = _topic(words, sentence)
    capitalised = [word for word in topic if word[0].isupper() and word != words[0] and not word.isupper()]
    # A plain word is taken for a name only where the task has no other subject.
    plain = topic if len(set(topic) - {*named, *capitalised}) == 1 and all("." in piece for piece in code) else []
    mentions = unique((*code, *named, *capitalised, *plain))[:_MAX_MENTIONS]
    overview = bool(_said(_WORDS["overview"], sentence))
    return Task(
        text,
        cast("Intent", intent) or None,
        need,
        mentions,
        frozenset(code),
        tuple(word for word in topic if word not in mentions),
        overview,
        refers_back=not (code or topic or overview or _PRONOUNS.isdisjoint(sentence)),
        literal=literal[2] if (literal := _LITERAL.search(text)) else "",
    )


def _words_and_code(text: str) -> tuple[list[str], list[str]]:
    """The words have `_` for each piece of code, so that `fix_bug` suggests no mode."""
    marked = _LINE_BEFORE.sub(r"\2:\1", _LINE_AFTER.sub(r"\1:\2", text)).replace("()/", "() ")
    words, code = [], []
    for token in _TOKEN.finditer(marked):
        word = token[1] or token[0].removesuffix("'s").rstrip(".:->")
        if token[1] or (_CODE_SHAPED.search(word) and word not in ("e.g", "i.e")):
            code.append(word.removesuffix("()"))
            words.append("_")
        elif word:
            words.append(word)
    return words, code


def _said(cues: str, sentence: list[str]) -> list[str]:
    """The words of those cues that the sentence has."""
    joined = f"-^-{'-'.join(sentence)}-"
    return [word for cue in cues.split() if f"-{cue}-" in joined for word in cue.split("-")]


def _named_as_kind(words: list[str]) -> list[str]:
    """`tax` in "the tax function", "function tax" or "the tax folder"."""
    named, topic = [], _topic(words, [word.lower() for word in words])
    for at, word in enumerate(words):
        if word.lower() in _KINDS:
            before, after = words[max(0, at - 2) : at], words[at + 1 : at + 2]
            is_subject = before[:1] == ["the"] and len(before) == 2
            named += before[1:] if is_subject else [w for w in after if w in topic]
    return named


def _topic(words: list[str], sentence: list[str]) -> list[str]:
    cues = " ".join((*_WORDS["modes"].values(), _WORDS["overview"]))
    spent = {*_FILLER, *_KINDS, *_said(cues, sentence)}
    return [word for word in words if word.lower() not in spent and not word.isdigit()]

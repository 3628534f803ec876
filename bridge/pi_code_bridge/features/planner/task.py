"""What a task's words ask for and what they name. It looks at the text alone."""

import re
from typing import Literal, NamedTuple

from ...core.found import unique

Intent = Literal["inspect", "define", "trace", "impact", "debug", "discover", "explain"]

# The first cue that fits gives the intent, and perhaps a finer `need`, which routes.py knows.
_CUES: tuple[tuple[Intent, str, str], ...] = (
    ("debug", "diagnostics", r"diagnostics?|type-?checks?"),
    ("debug", "diagnostics", r"(type|compiler?|compilation|lint|syntax) (errors?|warnings?)"),
    ("debug", "diagnostics", r"(any|are there|list|show)( the| me)? (errors|warnings)|does .{1,200} compile"),
    ("impact", "review", r"(review|check) (\w+ ){0,3}(changes|diff)|what (have |did )?(i|we) changed?"),
    ("debug", "fixes", r"quick ?fix(es)?|code actions?"),
    ("impact", "", r"impact(ed)?|consequences|blast radius|affect(s|ed)?"),
    ("impact", "", r"(would|will|might|could) (\w+ ){0,2}break|breaks? if"),
    ("impact", "", r"safe(ly)? (to )?(remove|delete|change|drop)|renam(e|ing)|refactor(ing)?|deprecat(e|ing)"),
    ("impact", "", r"(can|could|may|should) (i|we) (just |safely )?(remove|delete|change|drop|inline|move)"),
    ("impact", "", r"if (i|we) \w+|before (i |we )?(chang|remov|delet|modif|edit)\w+|^(change|remove|delete|move)"),
    ("discover", "tests", r"tests? (for|of|that|cover\w*|exercis\w+)|(which|what) tests|tested|test coverage"),
    ("discover", "compare", r"compare|side by side"),
    ("inspect", "implementations", r"(who|what|which \w+|that) (implements?|extends?|overrides?|inherits?)"),
    ("inspect", "implementations", r"implementations|implement[eo]rs|subclass(es)?|subtypes|overrides|overridden"),
    ("inspect", "type", r"type definition"),
    ("inspect", "hover", r"hover|(inferred|return|static) type|type (of|signature)|what type|signature of"),
    ("trace", "callees", r"(what|which \w+) does .{1,200} (call|invoke)|callees|outgoing calls|(called|made) by"),
    ("trace", "callers", r"call hierarchy|incoming calls"),
    ("debug", "", r"debug\w*|bugs?|^fix|fail(s|ing|ed)|crash\w*|broken|traceback|stack ?trace|regression|flaky"),
    ("debug", "", r"wrong|incorrect(ly)?|not working|(doesn't|does not|won't) work|hangs|leaks|throws|raises|why is"),
    ("trace", "chain", r"call (chain|graph|path|stack)s?|trace|transitive(ly)?|reach(ed|es)|leads? to|ends? up"),
    ("trace", "chain", r"callers of (the |its )?callers|follow the call\w*"),
    ("trace", "", r"rel(y|ies) on|instantiat\w+|dead code|(we|that) (use|call)"),
    ("trace", "", r"call(ers?|ed|s)|call ?sites?|us(es|ed|ages?)|referenc(es?|ed)|invo(kes|ked|cations?)|unused"),
    ("trace", "", r"import(s|ed|ers)?|depend(s|ents|encies|ency)?|deps|consumers"),
    ("define", "", r"(where|which file|what file)\b.{0,200} (defin|declar)\w+|(go|jump) to|locat(e|ed|ion)|lives?"),
    ("explain", "", r"explain|how (does|do|is|are)|what does|why|understand|walk me|describe|purpose|summari[sz]e"),
    ("inspect", "", r"show|read|open|view|see|print|display|look at|inspect|source|body|implementation"),
    ("define", "", r"defin(ition|ed|es)|declar(ation|ed|es)|where|find|which file"),
    ("explain", "", r"what is|what's|tell me"),
)
_CUE_PATTERNS = [(intent, need, re.compile(rf"\b(?:{cue})\b")) for intent, need, cue in _CUES]
_WHOLE_PROJECT = re.compile(
    r"\b(overview|architecture|structured?|layout|organi[sz]ed|entry ?points?|tour|orient\w*|oriented|new to)\b"
    r"|\b(what (is|does)|explain|describe|summari[sz]e) th(is|e) (repo|repository|project|codebase)\b"
)
_TOKEN = re.compile(r"`([^`\n]{1,300})`|[\w@$~./\\][\w@$~./\\:#>\[\]-]{0,300}(?:\(\))?(?:'s|'t)?")
_LINE_AFTER = re.compile(r"""(\.\w{1,8})["'`]?,? (?:at |on )?line (\d+)""")
_LINE_BEFORE = re.compile(r"\bline (\d+) (?:of|in) `?([\w@./\\-]{1,300}\w)`?")
_CODE_SHAPED = re.compile(r"[_$/\\]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w(\.|::|#|->|:)\w|\(\)|^tg-")
_KIND = re.compile(
    r"(?i)(function|func|fn|method|class|struct|interface|trait|enum|constant|variable|symbol|helper|decorator|operator"
    r"|hook|component|folder|directory|dir|crate|package|module)(e?s)?"
)
_FILLER = re.compile(
    r"(?i)a|about|across|actually|again|all|an|and|any|anyone|anything|anywhere|are|at|be|by|can|code|codebase|could"
    r"|current|did|do|does|each|else|ever|every|everywhere|exact|exactly|files?|for|from|full|gets?|give|happens?|has"
    r"|have|here|how|i|if|in|inside|into|is|its?|let|list|me|my|need|now|of|on|or|our|out|over|places?|please|project|really"
    r"|repo|repository|returns?|safely|should|so|still|that|the|their|them|there|these|this|to|type|up|us|want|was|we|what"
    r"|when|whether|which|who|whole|will|with|works?|would|you|_"
)
# Where a word can only be a name, even if it is also a cue, as in "who calls read".
_SLOT = re.compile(
    r"(?i)\b(?:where is|where's|is) (\w+) (?:defined|declared|used|called|referenced)\b"
    r"|\b(?:(?:who|what) (?:calls|uses)|(?:callers|usages|uses|definition|source|body) of|references to) (\w+)$"
    r"|^(?:why|how|when) (?:does|doesn't|did|would|can't|won't) (\w+) \w"
)
_LITERAL = re.compile(
    r"""(?i)\b(?:string|text|literal|message|phrase|grep(?: for)?|search for):? (["'`])(.{1,300}?)\1"""
)
_PRONOUN = re.compile(r"\b(it|its|this|that)\b")
_MAX_MENTIONS = 12


class Task(NamedTuple):
    text: str
    intent: Intent | None  # None where no word says
    need: str
    mentions: tuple[str, ...]  # words that may be a symbol or a path, likeliest first
    written_as_code: frozenset[str]  # those that cannot be plain English
    topic: tuple[str, ...]  # its other words, apart from cues and filler
    wants_overview: bool
    refers_back: bool  # it says "it", and names nothing
    literal: str  # text in quotes that is to be found as it stands


def read_task(text: str) -> Task:
    marked = _LINE_BEFORE.sub(r"\2:\1", _LINE_AFTER.sub(r"\1:\2", text)).replace("()/", "() ")
    code: list[str] = []
    words: list[str] = []  # the sentence, with `_` for each piece of code, so that `fix_bug` is no cue
    for token in _TOKEN.finditer(marked):
        word = token[1] or token[0].removesuffix("'s").rstrip(".:->")
        if token[1] or (_CODE_SHAPED.search(word) and word not in ("e.g", "i.e")):
            code.append(word.removesuffix("()"))
            words.append("_")
        elif word:
            words.append(word)
    slots = [word for slot in _SLOT.findall(" ".join(words)) for word in slot if word and not _FILLER.fullmatch(word)]
    named = [*slots, *_named_as_kind(words)]
    sentence = " ".join("_" if word in named else word.lower() for word in words)
    intent, need = next(((i, n) for i, n, cue in _CUE_PATTERNS if cue.search(sentence)), (None, ""))
    topic = _topic(words, sentence)
    capitalised = [word for word in topic if word[0].isupper() and word != words[0] and not word.isupper()]
    # A plain word is taken for a name only where the task has no other subject.
    plain = topic if len(set(topic) - {*named, *capitalised}) == 1 and not any("." not in c for c in code) else []
    mentions = unique((*code, *named, *capitalised, *plain))[:_MAX_MENTIONS]
    overview = bool(_WHOLE_PROJECT.search(sentence))
    refers_back = not code and not topic and not overview and bool(_PRONOUN.search(sentence))
    return Task(
        text,
        intent,
        need,
        mentions,
        frozenset(code),
        tuple(word for word in topic if word not in mentions),
        overview,
        refers_back,
        literal[2] if (literal := _LITERAL.search(text)) else "",
    )


def _named_as_kind(words: list[str]) -> list[str]:
    """`tax` in "the tax function", "function tax" or "the tax folder"."""
    named, topic = [], _topic(words, " ".join(words).lower())
    for at, word in enumerate(words):
        if _KIND.fullmatch(word):
            before, after = words[max(0, at - 2) : at], words[at + 1 : at + 2]
            is_subject = before[:1] == ["the"] and len(before) == 2
            named += before[1:] if is_subject else [w for w in after if w in topic]
    return [word for word in named if not _FILLER.fullmatch(word)]


def _topic(words: list[str], sentence: str) -> list[str]:
    """The words that are neither filler nor part of a cue."""
    spent = {word.lower() for word in words if _FILLER.fullmatch(word) or _KIND.fullmatch(word) or word.isdigit()}
    for cue in (*(cue for _, _, cue in _CUE_PATTERNS), _WHOLE_PROJECT):
        for match in cue.finditer(sentence):
            # A cue such as "where is … defined" holds its subject, so between its ends only its own words count.
            parts = match[0].split()
            spent.update(parts[:1], parts[-1:], set(parts).intersection(re.findall(r"(?<!\\)[a-z]+", cue.pattern)))
    return [word for word in words if word.lower() not in spent]

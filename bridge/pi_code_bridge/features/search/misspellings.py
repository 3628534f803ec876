"""The names that a question may stand for, where nothing is defined as it is written."""

from collections.abc import Iterable

from ...analysis.catalog import may_define, with_facts
from ...analysis.targets.near_names import near_names
from ...core.found import Found, unique
from ...core.source import Source
from ...core.symbols import VALUE_KINDS, Facts
from ...core.words import parts_of
from ...workspace.context import Context, in_thread
from .question import Question
from .ranking import Ranking

_SLIP = 83  # the likeness of two names that are a keystroke or two apart
_MIN_PART = 4
_MAX_MEANT = 5
_FEW_FILES = 300  # so all can be parsed for their names


async def spelled_out(ctx: Context, question: Question, scope: str) -> tuple[str, ...]:
    """`DerivedBook` for "derived book", if the scope defines it."""
    first, *rest = list(question.words.values()) or [""]
    tail = "".join(map(str.capitalize, rest))
    for name in (first.capitalize() + tail, first + tail, "_".join((first, *rest))) if rest else ():
        if name in _names((await with_facts(ctx, await may_define(ctx, name, scope))).items):
            return (name,)
    return ()


async def meant_names(ctx: Context, ranking: Ranking) -> tuple[str, ...]:
    """For a name that nothing defines: the same words in another style, a name it is a slip for, or is part of."""
    question, corpus = ranking.question, ranking.corpus
    if not question.is_name or question.only_tests or any(scored.named for scored in ranking.shortlist):
        return ()
    plain = "".join(parts_of(name := question.names[0][-1]))
    known = [(scored.source, scored.facts) for scored in ranking.ordered()]
    if ranking.known == 1:
        return unique(n for n in _names(known) if question.compounds and n.replace("_", "").lower() == plain)
    if (alike := await near_names(ctx, name)) and _is_slip(name.lower(), alike[0].lower()):
        return alike
    if len(question.names[0]) > 1:
        return ()
    if len(corpus.sources) <= _FEW_FILES:
        known += (await with_facts(ctx, Found(corpus.sources))).items
    known = [pair for pair in known if not ctx.is_test_or_vendored(pair[0].path)]
    return await in_thread(lambda: unique(n for n in _names(known) if _is_part(plain, n))[:_MAX_MEANT])


def _names(files: Iterable[tuple[Source, Facts]]) -> tuple[str, ...]:
    symbols = (symbol for _, facts in files for symbol in facts.symbols)
    return unique(symbol.name for symbol in sorted(symbols, key=lambda s: s.local or s.kind in VALUE_KINDS))


def _is_slip(written: str, name: str) -> bool:
    from rapidfuzz import fuzz  # only a mistyped name pays for the import

    return fuzz.ratio(written, name) >= _SLIP


def _is_part(plain: str, name: str) -> bool:
    """`disc` and `discont` of `apply_discount`, but not `count`."""
    if len(plain) < _MIN_PART or plain[:2] not in name.lower():
        return False
    parts = parts_of(name)
    slipped = any(part[0] == plain[0] and len(part) >= len(plain) and _is_slip(plain, part) for part in parts)
    return slipped or any("".join(parts[at:]).startswith(plain) for at in range(len(parts)))

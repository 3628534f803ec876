"""The best places for a question or a loosely written symbol, and whether any is good enough to offer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...core.found import Evidence, Found
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import Symbol
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_vendored
from .corpus import Corpus
from .excerpts import Excerpt, excerpts_of
from .focusing import foci_in, place_in
from .misspellings import meant_names, spelled_out
from .odds import chances
from .question import Question
from .ranking import Ranking, Scored, rank
from .relevance import is_plain_match, odds, relevance
from .signals import WEIGHTS, Signals, defined_terms

MAX_CANDIDATES = 10
_DOUBT = 1.5  # odds this near to even, as a log, may well be wrong
_CLEAR_LEAD = 2.5  # in score, which is a log of odds

Confidence = Literal["high", "medium", "low"]


class Candidate(NamedTuple):
    location: Location
    symbol: Symbol | None
    evidence: Evidence = "structural"  # heuristic where only its words speak for it
    note: str = ""
    clues: tuple[str, ...] = ()  # what in a report points at it: "frame", "message"


@dataclass(frozen=True)
class Answer:
    found: Found[Candidate]  # best first
    confidence: Confidence = "high"
    intent: Literal["search", "location", "overview", "deps", "tests"] = "search"
    subject: str = ""  # the file or symbol that the request was taken to be about, or a report's title
    near_names: tuple[str, ...] = ()  # the first was searched for in place of a name that nothing defines
    closest: tuple[str, ...] = ()  # the best files, where it only just abstains
    excerpts: Sequence[Excerpt] = ()  # each lies in a candidate's file


async def search(ctx: Context, question: Question, scope: str) -> Answer:
    """One candidate for each of the best files, or none if nothing fits."""
    ranking = await rank(ctx, question, scope)
    if near := await meant_names(ctx, ranking):
        ranking = await rank(ctx, Question.of(near[0]), scope)
    answer = await in_thread(_answer, ctx, ranking, question, near)
    if not answer.found.items and (spelled := await spelled_out(ctx, question, scope)):
        return await in_thread(_answer, ctx, await rank(ctx, Question.of(spelled[0]), scope), question, spelled)
    return answer


def _answer(ctx: Context, ranking: Ranking, question: Question, near: tuple[str, ...]) -> Answer:
    ranked = ranking.ordered()[:MAX_CANDIDATES]
    exact = bool(ranked and ranked[0].defines_a_name and ranking.question.is_name)
    likely = odds(relevance(ranking, ranked)) if ranked else -math.inf
    if ranked and is_plain_match(ranking, ranked[0]):
        likely = max(likely, _DOUBT if ranking.known == 1 else 0)
    if _is_word_of_a_name(ranking.question, ranked):
        likely = max(likely, 0)
    abstains = likely < 0 and not exact
    unmet = abstains or bool(near) or (question.is_name and not exact)
    gaps = (*ranking.gaps, *_left_out(ctx, ranking.corpus, question, unmet))
    found: Found[Candidate] = ranking.corpus.unranked.with_items((), *gaps)
    if abstains:
        closest = [ctx.relative(scored.source.path) for scored in ranked[:3] if likely > -_DOUBT]
        return Answer(found, "low", closest=tuple(closest))
    sure = {s.source for s in ranked if s.defines_a_name and not near and language_of(s.source.path)}
    files = zip(ranked, chances([scored.score() for scored in ranked]), strict=True)
    foci = [foci_in(ctx, ranking, scored, chance, scored is ranked[0]) for scored, chance in files]
    candidates = [
        Candidate(*place_in(scored, own[0]), "structural" if scored.source in sure else "heuristic")
        for scored, own in zip(ranked, foci, strict=True)
    ]
    confidence = "low" if near else confidence_in(ranking.question, ranked, likely)
    excerpts = excerpts_of([focus for own in foci for focus in own], ranking.wanted.words)
    return Answer(found.with_items(candidates), confidence, near_names=near, excerpts=excerpts)


def confidence_in(question: Question, ranked: list[Scored], likely: float, weights: Signals = WEIGHTS) -> Confidence:
    """`likely` is the log of the odds that the question is about this code."""
    is_defined = question.is_name and ranked[0].defines_a_name
    is_namesake = question.is_name and bool(ranked[0].named)
    if not is_defined and (is_namesake or likely < _DOUBT):
        return "low"
    return "medium" if ranked[1:] and ranked[0].score(weights) - ranked[1].score(weights) < _CLEAR_LEAD else "high"


def _is_word_of_a_name(question: Question, ranked: list[Scored]) -> bool:
    """A lone word gives the odds little to go by. With a capital it asks for a type, and others will not do."""
    if not (question.is_name and len(question.words) == 1 and question.names[0][-1].islower()):
        return False
    return any(wanted in defined_terms(scored.facts) for wanted in question.words for scored in ranked)


def _left_out(ctx: Context, corpus: Corpus, question: Question, unmet: bool) -> Iterator[Gap]:
    """Unranked files that hold every word. A bundle holds most words, so it counts only if the rest has no answer."""
    words = [word.encode() for wanted, word in question.words.items() if wanted not in question.compounds]
    suspects = (source for source in corpus.unranked.items if unmet or not is_vendored(ctx.project_path(source.path)))
    if paths := tuple(s.path for s in suspects if words and all(word in s.data.lower() for word in words)):
        yield Gap("not_ranked", paths, cure="grep_those_files")

"""The best places for a question or a loosely written symbol, and whether any is good enough to offer."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ...core.found import Evidence, Found
from ...core.source import Location
from ...core.symbols import Symbol
from ...core.words import count, some
from ...workspace.context import Context, in_thread
from ..catalog import Catalog, Index
from ..near_names import nearest
from .question import Question
from .ranking import Ranking, Scored
from .scopes import listing

MAX_CANDIDATES = 10
_LEAST_FIT = 0.6
_GOOD_FIT = 0.8
_CLEAR_LEAD = 1.5  # in score, which is a log of odds

Confidence = Literal["high", "medium", "low"]


class Candidate(NamedTuple):
    location: Location
    symbol: Symbol | None
    evidence: Evidence = "structural"  # heuristic where only its words speak for it
    note: str = ""


@dataclass(frozen=True)
class Answer:
    found: Found[Candidate]  # best first
    confidence: Confidence = "high"
    intent: Literal["search", "location", "overview", "deps", "tests"] = "search"
    subject: str = ""  # the file or symbol that the request was taken to be about
    near_names: tuple[str, ...] = ()  # searched for in place of a name that nothing defines


async def ranking_for(ctx: Context, question: Question, scope: str) -> tuple[Ranking, Index]:
    catalog = ctx.workspace.service(Catalog)
    index = await catalog.index(ctx.host, await listing(ctx, scope), scope)
    return await in_thread(Ranking, question, index, scope, catalog.facts), index


async def search(ctx: Context, question: Question, scope: str) -> Answer:
    """One candidate for each of the best files, or none if nothing fits."""
    ranking, index = await ranking_for(ctx, question, scope)
    near: tuple[str, ...] = ()
    if (
        question.is_name
        and not question.only_tests
        and not any(scored.named for scored in ranking.shortlist)
        and ranking.known() < 1
    ):
        near = await in_thread(lambda: nearest(question.names[0][-1], index.names))
    if near:
        asked = replace(Question.of(" ".join(near)), names=tuple((name,) for name in near), is_name=True)
        ranking, _ = await ranking_for(ctx, asked, scope)
    return await in_thread(_answer, ctx, ranking, index, question, near)


def fit(ranking: Ranking, ranked: list[Scored]) -> float:
    """From 0 to 1. A question about another project has words that are missing here, or that never meet."""
    return (ranking.known() + max(map(ranking.coverage, ranked[:3]), default=0)) / 2


def _answer(ctx: Context, ranking: Ranking, index: Index, question: Question, near: tuple[str, ...]) -> Answer:
    ranked = ranking.ordered()[:MAX_CANDIDATES]
    how_well = fit(ranking, ranked)
    exact = bool(ranked and ranked[0].named)
    offered = ranked if exact or how_well >= _LEAST_FIT else []
    candidates = [Candidate(*ranking.focus(s), "structural" if s.named and not near else "heuristic") for s in offered]
    leads = len(ranked) == 1 or (len(ranked) > 1 and ranked[0].score() - ranked[1].score() >= _CLEAR_LEAD)
    confidence: Confidence = "low"
    if offered and not near and (exact or how_well >= _GOOD_FIT):
        confidence = "high" if leads else "medium"
    found = index.sources.with_items(candidates, *_left_out(ctx, index, question, exact))
    return Answer(found, confidence, near_names=near)


def _left_out(ctx: Context, index: Index, question: Question, answered: bool) -> list[str]:
    """Files that are not ranked, where one of them holds every word of the question."""
    words = [word.encode() for wanted, word in question.words.items() if wanted not in question.compounds]
    unranked = (source for source, record in index.files.values() if record.unranked and not answered)
    paths = [ctx.relative(s.path) for s in unranked if all(map(s.data.lower().__contains__, words))]
    return [
        f"{count(len(paths), 'minified or oversized file')} with these words not ranked: {some(paths)}; "
        "semantic_grep searches them"
    ] * bool(paths)

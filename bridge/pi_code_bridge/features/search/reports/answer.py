"""The functions that a report's fix is likeliest to change, with why, and the lines of the best."""

import os

from ....core.found import Found
from ....core.gaps import gaps_at
from ....core.source import Location
from ....workspace.context import Context, in_thread
from ..excerpts import Focus, excerpts_of, key_lines
from ..functions import Weights
from ..query import MAX_CANDIDATES, Answer, Candidate, Confidence
from .ranking import Pick, ReportRanking, best_parts, rank_report
from .report import Report

_LIKELY = 0.6
_QUOTED = 0.3  # the `message` of a file that alone has a phrase of one
_SEVERAL_PHRASES = 1  # the same for a function with two
_MOSTLY_KNOWN = 0.6  # below it, the report is probably about another project


async def locate(ctx: Context, text: str, scope: str) -> Answer:
    ranking = await rank_report(ctx, await in_thread(Report.of, text), scope)
    return await in_thread(_answer, ranking)


def confidence_in(best: Pick, known: float) -> Confidence:
    """Words alone never make it high: the fix is often in what the code that sounds right calls."""
    if best.file_chance < _LIKELY or known < _MOSTLY_KNOWN:
        return "low"
    return "high" if best.file.signals.mentioned or best.file.signals.message > _QUOTED else "medium"


def _answer(ranking: ReportRanking) -> Answer:
    picks, words, corpus = best_parts(ranking.files, MAX_CANDIDATES), ranking.words, ranking.corpus
    named = {mention.path[-1] for mention in ranking.report.mentions}
    unranked = tuple(s.path for s in corpus.unranked.items if os.path.basename(s.path) in named)
    gaps = gaps_at("not_ranked", unranked, cure="grep_those_files")
    found: Found[Candidate] = corpus.unranked.with_items((_candidate(pick, words.all) for pick in picks), *gaps)
    if not picks:
        return Answer(found, "low", subject=ranking.report.title)
    excerpts = excerpts_of([*map(_focus, picks)], words.all)
    return Answer(found, confidence_in(picks[0], words.known), subject=ranking.report.title, excerpts=excerpts)


def _focus(pick: Pick) -> Focus:
    return Focus(pick.file.source, pick.file.facts, pick.part.symbol, pick.file.marks, pick.chance)


def _candidate(pick: Pick, weights: Weights) -> Candidate:
    source, symbol = pick.file.source, pick.part.symbol
    span = symbol.name_span if symbol else source.line_span(next(iter(key_lines(_focus(pick), weights)), 1))
    clues = {"frame": pick.signals.frame, "message": pick.signals.message > _SEVERAL_PHRASES}
    return Candidate(Location(source, span), symbol, "heuristic", clues=tuple(clue for clue in clues if clues[clue]))

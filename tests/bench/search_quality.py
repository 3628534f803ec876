"""Measures semantic_query: python tests/bench/search_quality.py SETS CHECKOUTS [SETS CHECKOUTS ...] [--fit]

SETS holds NAME.json and commits/NAME.json, each with a `root` and `queries` (`query`, `relevant` files). CHECKOUTS
holds a folder NAME for each. The metric is NDCG@10 with binary gain. --fit also fits the weights, and scores
each repository with weights fitted on the others alone.
"""

import json
import math
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from fitting import fit

from pi_code_bridge.features.search.query import confidence_in
from pi_code_bridge.features.search.question import Question
from pi_code_bridge.features.search.ranking import Ranking, rank
from pi_code_bridge.features.search.relevance import Relevance, odds, relevance
from pi_code_bridge.features.search.signals import WEIGHTS, Signals
from support.bridge import Bridge

KINDS = {"questions": "", "commits": "commits"}
# What a case counts for in fitting. Questions are what the tool is for, and refusing one is the worst mistake.
RANKING_SHARES = {"questions": 1, "commits": 0.3}
RELEVANCE_SHARES = {"questions": 36, "commits": 7, "foreign": 1}
FOREIGN_PER_REPOSITORY = 140
SHRINKAGE = 0.03


class Case(NamedTuple):
    sets: str
    kind: str  # questions, commits, or foreign: a question about another repository of the same sets
    repository: str
    is_name: bool
    relevant: set[str]
    answer: list[str]  # from the tool; empty where it abstained
    confidence: str
    ranking: Ranking | None
    relevance: Relevance | None


def ndcg(paths, relevant):
    gains = [1 / math.log2(place + 2) for place in range(10)]
    return sum(gain for gain, path in zip(gains, paths, strict=False) if path in relevant) / sum(gains[: len(relevant)])


def load(sets, kind):
    return {path.stem: json.loads(path.read_text()) for path in sorted(Path(sets, KINDS[kind]).glob("*.json"))}


def run(sets, checkouts, home):
    queries = {kind: load(sets, kind) for kind in KINDS}
    for name, described in queries["questions"].items():
        checkout = Path(checkouts, name).resolve()
        bridge = Bridge((checkout / described["root"]).resolve(), home)
        asked = {kind: queries[kind].get(name, {}).get("queries", []) for kind in KINDS}
        foreign = [q for other, of in queries["questions"].items() if other != name for q in of["queries"]]
        asked["foreign"] = foreign[:: math.ceil(len(foreign) / FOREIGN_PER_REPOSITORY) or 1]
        for kind, query in [(of, query) for of in asked for query in asked[of]]:
            details = bridge.tool("semantic_query", query=query["query"]).details
            ranking = bridge.engine(rank, Question.of(query["query"]), str(bridge.cwd))
            measured = relevance(ranking, ranking.ordered()) if ranking.shortlist else None
            relevant = {str(checkout / path) for path in query["relevant"]}
            answer = list(dict.fromkeys(str(bridge.cwd / item["file"]) for item in details["items"]))
            is_name, kept = ranking.question.is_name, ranking if kind in KINDS else None
            yield Case(Path(sets).name, kind, name, is_name, relevant, answer, details["confidence"], kept, measured)
        bridge.close()


def ranking_choices(cases):
    for case in (case for case in cases if case.ranking):
        if good := [scored.signals for scored in case.ranking.shortlist if scored.source.path in case.relevant]:
            yield [scored.signals for scored in case.ranking.shortlist], good, RANKING_SHARES[case.kind]


def relevance_choices(cases):
    abstain = [0] * len(Relevance._fields)
    for case in (case for case in cases if case.relevance):
        yield [case.relevance, abstain], [case.relevance if case.ranking else abstain], RELEVANCE_SHARES[case.kind]


def held_out(cases):
    """Each case as it is answered with weights that were fitted without its repository."""
    starts = ((ranking_choices, Signals), (relevance_choices, Relevance))
    fitted = [(choices, fit(choices(cases), kind(*[0] * len(kind._fields)), 12, SHRINKAGE)) for choices, kind in starts]
    for _, weights in fitted:
        print(weights._make(round(weight, 2) for weight in weights))
    for repository in dict.fromkeys(case.repository for case in cases):
        others = [case for case in cases if case.repository != repository]
        for_ranking, for_relevance = (fit(choices(others), weights, 2, SHRINKAGE) for choices, weights in fitted)
        for case in (case for case in cases if case.repository == repository):
            paths = order(case, for_ranking)
            # A name that is defined, or near one that is, gets its answer whatever the weights.
            by_name = case.answer and case.is_name
            answers = case.relevance and (by_name or odds(case.relevance, for_relevance) >= 0)
            answer = (paths or ["any"]) if answers else []
            yield case._replace(answer=answer, confidence=confidence(case, for_ranking, for_relevance)), paths


def confidence(case, for_ranking, for_relevance):
    if not case.ranking or not case.relevance:
        return "low"
    ranked = case.ranking.ordered(for_ranking)
    return confidence_in(case.ranking.question, ranked, odds(case.relevance, for_relevance), for_ranking)


def order(case, weights):
    return [scored.source.path for scored in case.ranking.ordered(weights)] if case.ranking else []


def report(title, results):
    print(title)
    for (sets, kind), group in groupby(sorted(results, key=lambda r: r[0][:2]), key=lambda r: r[0][:2]):
        own = list(group)
        line = f"  {sets} {kind} ({len(own)}): abstained {mean(not case.answer for case, _ in own):.1%}"
        if kind in KINDS:
            line += f", NDCG@10 {mean(ndcg(case.answer, case.relevant) for case, _ in own):.3f}"
            line += f" ({mean(ndcg(paths, case.relevant) for case, paths in own):.3f} if it never abstained)"
            sure = [case.answer[0] in case.relevant for case, _ in own if case.answer and case.confidence == "high"]
            line += f", high confidence right in {sum(sure)} of {len(sure)}"
        print(line)


def main(arguments):
    folders, cases = [argument for argument in arguments if argument != "--fit"], []
    for sets, checkouts in zip(folders[::2], folders[1::2], strict=True):
        with tempfile.TemporaryDirectory() as home:
            cases += run(sets, checkouts, home)
    report("the tool, with the weights that it has:", [(case, order(case, WEIGHTS)) for case in cases])
    if "--fit" in arguments:
        report("with each repository left out of the fit:", list(held_out(cases)))


if __name__ == "__main__":
    main(sys.argv[1:])

"""Measures semantic_query: python tests/bench/search_quality.py SETS CHECKOUTS [SETS CHECKOUTS ...] [--fit]

SETS holds NAME.json and commits/NAME.json, each with a `root` and `queries` (`query`, `relevant` files). CHECKOUTS
holds a folder NAME for each. The metric is NDCG@10 with binary gain. --fit also fits the ranking's weights, and scores
each repository with weights fitted on the others alone.
"""

import json
import math
import sys
import tempfile
from operator import mul
from pathlib import Path
from statistics import mean
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from pi_code_bridge.engines.search.query import ranking_for
from pi_code_bridge.engines.search.question import Question
from pi_code_bridge.engines.search.ranking import Ranking
from pi_code_bridge.engines.search.signals import Signals
from support.bridge import Bridge

KINDS = {"questions": "", "commits": "commits"}
COMMIT_WEIGHT = 0.3  # in fitting: questions are what the tool is for


class Case(NamedTuple):
    group: tuple[str, str]
    repository: str
    relevant: set[str]
    answer: list[str]  # from the tool; empty where it abstained
    ranking: Ranking


def ndcg(paths, relevant):
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    return sum(gain for gain, path in zip(gains, paths, strict=False) if path in relevant) / sum(gains[: len(relevant)])


def load(sets, kind):
    return {path.stem: json.loads(path.read_text()) for path in sorted(Path(sets, KINDS[kind]).glob("*.json"))}


def run(sets, checkouts, home):
    """Each repository's cases, and for each question about another one, whether the tool abstained."""
    cases, abstained, questions = [], [], load(sets, "questions")
    for name, described in questions.items():
        checkout = Path(checkouts, name).resolve()
        bridge = Bridge((checkout / described["root"]).resolve(), home)
        for kind in KINDS:
            for query in load(sets, kind).get(name, {}).get("queries", []):
                items = bridge.tool("semantic_query", query=query["query"]).details["items"]
                ranking, _ = bridge.engine(ranking_for, Question.of(query["query"]), str(bridge.cwd))
                relevant = {str(checkout / path) for path in query["relevant"]}
                answer = [str(bridge.cwd / item["file"]) for item in items]
                cases.append(Case((Path(sets).name, kind), name, relevant, answer, ranking))
        others = [query["query"] for other, those in questions.items() if other != name for query in those["queries"]]
        abstained += [bridge.tool("semantic_query", query=query).details["abstained"] for query in others]
        bridge.close()
    return cases, abstained


def fit(cases, weights, steps):
    """Newton's method on the softmax likelihood of the relevant files among each shortlist."""
    size = range(len(weights))
    for _ in range(steps):
        gradient, hessian = [0.03 * w for w in weights], [[0.03 * (i == j) for j in size] for i in size]
        for case in cases:
            rows = [scored.signals for scored in case.ranking.shortlist]
            if not (good := [s.signals for s in case.ranking.shortlist if s.source.path in case.relevant]):
                continue
            odds = [math.exp(sum(map(mul, row, weights))) for row in rows]
            chances, share = [odd / sum(odds) for odd in odds], COMMIT_WEIGHT if case.group[1] == "commits" else 1
            columns = list(zip(*rows, strict=True))
            weighted = [list(map(mul, column, chances)) for column in columns]
            expected = list(map(sum, weighted))
            for i in size:
                gradient[i] += share * (expected[i] - sum(row[i] for row in good) / len(good))
                for j in size:
                    hessian[i][j] += share * (sum(map(mul, weighted[i], columns[j])) - expected[i] * expected[j])
        step = solve(hessian, gradient)
        damping = max(1, max(map(abs, step)) / 2)
        weights = Signals(*(weight - change / damping for weight, change in zip(weights, step, strict=True)))
    return weights


def solve(matrix, values):
    rows = [[*row, value] for row, value in zip(matrix, values, strict=True)]
    for at in range(len(rows)):
        pivot = [value / rows[at][at] for value in rows[at]]
        rows = [[a - row[at] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[-1] for row in rows]


def held_out(cases):
    weights = fit(cases, Signals(*[0] * len(Signals._fields)), 12)
    print("WEIGHTS =", Signals(*(round(weight, 2) for weight in weights)))
    scores = {case.group: [] for case in cases}
    for repository in dict.fromkeys(case.repository for case in cases):
        without = fit([case for case in cases if case.repository != repository], weights, 2)
        for case in (case for case in cases if case.repository == repository):
            paths = [scored.source.path for scored in case.ranking.ordered(without)] if case.answer else []
            scores[case.group].append(ndcg(paths, case.relevant))
    for group, values in scores.items():
        print(*group, f"with each repository left out: NDCG@10 {mean(values):.3f}")


def main(arguments):
    folders, everything = [argument for argument in arguments if argument != "--fit"], []
    for sets, checkouts in zip(folders[::2], folders[1::2], strict=True):
        with tempfile.TemporaryDirectory() as home:
            cases, abstained = run(sets, checkouts, home)
        for group in dict.fromkeys(case.group for case in cases):
            own = [case for case in cases if case.group == group]
            quality, answered = mean(ndcg(c.answer, c.relevant) for c in own), mean(bool(c.answer) for c in own)
            print(*group, f"({len(own)}): NDCG@10 {quality:.3f}, answered {answered:.1%}")
        print(
            Path(sets).name, f"questions about other repositories ({len(abstained)}): abstained {mean(abstained):.1%}"
        )
        everything += cases
    if "--fit" in arguments:
        held_out(everything)


if __name__ == "__main__":
    main(sys.argv[1:])

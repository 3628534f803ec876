"""Measures semantic_query on bug reports: python tests/bench/report_quality.py REPORTS CHECKOUTS [--fit]

REPORTS is a JSON list. Each entry has an `id`, a `repo`, a `revision`, the `report`, and the `file` and `hunks` (first
and last line, with three of context) that its fix changed. CHECKOUTS holds a clone of each repository under its last
name, whose work tree is overwritten with each revision. A folder named as a report's id is used instead, as it is: a
release, say, for which the hunks do not hold. --fit also fits the weights, and scores each repository with weights
fitted on the others alone.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from fitting import fit

from pi_code_bridge.features.search.functions import PART_WEIGHTS
from pi_code_bridge.features.search.reports.answer import confidence_in
from pi_code_bridge.features.search.reports.ranking import File, best_parts, rank_report
from pi_code_bridge.features.search.reports.report import Report
from pi_code_bridge.features.search.reports.signals import FILE_WEIGHTS
from support.bridge import Bridge

FILE_SHRINKAGE, PART_SHRINKAGE = 0.5, 1
CONTEXT = 3


class Answer(NamedTuple):
    places: list[tuple[str, int, int]]  # each candidate's file, first line and last line
    confidence: str


class Case(NamedTuple):
    repository: str
    fixed: str
    hunks: list[list[int]]
    answer: Answer
    files: list[File]
    known: float

    def is_changed(self, path, first, last):
        """A hunk that only adds lines is all context, and touches the lines on both sides."""
        changed = (sorted((start + CONTEXT, end - CONTEXT)) for start, end in self.hunks)
        return path == self.fixed and any(first <= end and start <= last for start, end in changed)


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def run(reports, checkouts, home):
    def folder_of(report):
        own = Path(checkouts, report["id"])
        return (own if own.exists() else Path(checkouts, report["repo"].rpartition("/")[2])).resolve()

    for folder, group in groupby(sorted(reports, key=folder_of), key=folder_of):
        own, is_clone = list(group), (folder / ".git").exists()
        if is_clone:  # in this order, few files change from one to the next
            own.sort(key=lambda report: git(folder, "log", "-1", "--format=%ct", report["revision"]))
        with closing(Bridge(folder, home)) as bridge:
            for report in own:
                if is_clone:
                    git(folder, "checkout", "--force", "--detach", report["revision"])
                yield ask(bridge, report, report["hunks"] if is_clone else [])


def ask(bridge, report, hunks):
    details = bridge.tool("semantic_query", query=report["report"]).details
    places = [(str(bridge.cwd / i["file"]), i.get("startLine", 0), i.get("endLine", 0)) for i in details["items"]]
    ranking = bridge.engine(rank_report, Report.of(report["report"]), str(bridge.cwd))
    files = [file._replace(parts=cache(file.parts)) for file in ranking.files]
    answer = Answer(places, details["confidence"])
    return Case(report["repo"], str(bridge.cwd / report["file"]), hunks, answer, files, ranking.words.known)


def file_choices(cases):
    for case in cases:
        if good := [file.signals for file in case.files if file.source.path == case.fixed]:
            yield [file.signals for file in case.files if not file.is_peripheral], good, 1


def part_choices(cases):
    fixed = [(case, file) for case in cases for file in case.files if file.source.path == case.fixed]
    for case, file in fixed:
        lines = file.source.line_range
        if good := [signals for part, signals in file.parts() if case.is_changed(case.fixed, *lines(part.span))]:
            yield [signals for _, signals in file.parts()], good, 1


def held_out(cases):
    """Each case as it is answered with weights that were fitted without its repository."""
    starts = ((file_choices, FILE_WEIGHTS, FILE_SHRINKAGE), (part_choices, PART_WEIGHTS, PART_SHRINKAGE))
    fitted = [(choices, fit(choices(cases), weights, 6, pull), pull) for choices, weights, pull in starts]
    for _, weights, _ in fitted:
        print(weights._make(round(weight, 2) for weight in weights))
    for repository in dict.fromkeys(case.repository for case in cases):
        others = [case for case in cases if case.repository != repository]
        refitted = [fit(choices(others), weights, 4, pull) for choices, weights, pull in fitted]
        for case in (case for case in cases if case.repository == repository):
            picks = best_parts(case.files, 10, *refitted)
            places = [(pick.file.source.path, *pick.file.source.line_range(pick.part.span)) for pick in picks]
            yield case._replace(answer=Answer(places, confidence_in(picks[0], case.known) if picks else "low"))


def among_first(case, most):
    return case.fixed in [path for path, _, _ in case.answer.places[:most]]


def summary(cases):
    first, five = (mean(among_first(case, most) for case in cases) for most in (1, 5))
    found = [any(case.is_changed(*place) for place in case.answer.places) for case in cases if case.hunks]
    line = f"({len(cases)}): file first {first:.1%}, in five {five:.1%}, changed function in ten {sum(found)} of"
    return f"{line} {len(found)}, refused {sum(not case.answer.places for case in cases)}"


def report(title, cases):
    print(title, summary(cases))
    for repository in sorted({case.repository for case in cases}):
        print(" ", repository, summary([case for case in cases if case.repository == repository]))
    for confidence in ("high", "medium", "low"):
        right = [among_first(case, 1) for case in cases if case.answer.confidence == confidence]
        print(f"  {confidence} confidence: the file is right in {sum(right)} of {len(right)}")


def main(reports, checkouts, *options):
    with tempfile.TemporaryDirectory() as home:
        cases = list(run(json.loads(Path(reports).read_text()), checkouts, home))
    report("the tool, with the weights that it has", cases)
    if "--fit" in options:
        report("with each repository left out of the fit", list(held_out(cases)))


if __name__ == "__main__":
    main(*sys.argv[1:])

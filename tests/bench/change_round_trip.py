"""Makes random changes in a copy of a project, has its own tests and compiler judge them, and undoes them.

`draws/OPERATION.py` has `draw(bridge, target, random)`. For one of the project's symbols it returns the arguments of
`code_change` and those of the inverse call (or None if it has no inverse), or None to pass the symbol over.

The changes pile up, so that a sound run needs the judges only a few times. A failure is bisected.
"""

import argparse
import importlib
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import islice
from pathlib import Path

from pi_code_bridge.analysis.catalog import all_facts, facts_of
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.workspace.context import Context
from pi_code_bridge.workspace.paths import is_built, is_documentation, is_sample, is_test, is_vendored
from support.bridge import Bridge
from support.files import commit_all, git

# `FAILED (errors=1)` sums up, and would change when a test begins to pass.
FAILURE = re.compile(
    r"^(?!FAILED \()(?:FAIL|ERROR|--- FAIL|not ok|panic:|\w+Error\b|\S+: error\b|\S+\.go:\d+:\d+:).*", re.M
)
NUMBERS = re.compile(r"\d+(\.\d+)?")
BLIND = "a judge stopped without naming a failure"
TESTS_PER_NAME = 4


def drawing_arguments(description, count):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("operation", help="a file in draws/")
    parser.add_argument("suffix", help="of the files to draw from, such as .py")
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--seed", type=int, default=1)
    return parser


def arguments():
    parser = drawing_arguments(__doc__, count=30)
    parser.add_argument(
        "--judge",
        action="append",
        required=True,
        help="a shell command; {tests} becomes the modules under tests/ that are edited or name a drawn symbol",
    )
    parser.add_argument("--without", default="(?!)", help="a pattern for modules that are known not to run here")
    return parser.parse_args()


def symbols(bridge, suffix):
    """Each as its path and qualified name, which outlast other changes."""
    for source, facts in bridge.engine(all_facts).items:
        path = Path(source.path).relative_to(bridge.cwd).as_posix()
        if path.endswith(suffix) and not any(
            f(path) for f in (is_test, is_vendored, is_built, is_sample, is_documentation)
        ):
            yield from {(path, one.qualified) for one in facts.symbols if not one.local and not one.secondary}


def find(bridge, path, qualified):
    """None if an earlier change has renamed or moved it."""
    if not (bridge.cwd / path).exists():
        return None
    source = bridge.engine(Context.source, path)
    named = (one for one in bridge.engine(facts_of, source).symbols if one.qualified == qualified)
    return next((Target(source, one) for one in named if not one.secondary), None)


def copy_of(folder, scratch):
    project = Path(shutil.copytree(folder, Path(scratch, "project"), True, shutil.ignore_patterns(".git"))).resolve()
    commit_all(project)
    return project


def draws(bridge, options):
    """Each as its symbol, that symbol's target, and the call with its inverse."""
    draw, chance = importlib.import_module(f"draws.{options.operation}").draw, random.Random(options.seed)
    candidates = sorted(symbols(bridge, options.suffix))
    chance.shuffle(candidates)
    for symbol in candidates:
        if (target := find(bridge, *symbol)) and (drawn := draw(bridge, target, chance)):
            yield symbol, target, drawn


def call(bridge, args):
    """The outcome, and the answer's text."""
    try:
        answer = bridge.tool("code_change", **args)
    except BridgeError as error:
        return "refused", str(error)
    return "written" if answer.details["written"] else "not written", answer.text


def naming(project, target):
    for name in (target.symbol.name, *target.symbol.parents[-1:]):
        found = subprocess.run(["git", "grep", "-lw", name, "--", "tests"], cwd=project, capture_output=True, text=True)
        yield from found.stdout.splitlines()[:TESTS_PER_NAME]


def labels(paths, without):
    paths = (path for path in paths if not re.search(without, path))
    tests = (Path(path) for path in paths if re.fullmatch(r"tests/(\w+/)*test\w*\.py", path))
    return sorted({".".join(path.with_suffix("").parts[1:]) for path in tests})


def runnable(judge, modules):
    """The modules without those that stop the runner, as for want of a database, and the failures that they have."""
    found = judge(modules)
    if BLIND not in found or not modules:
        return modules, found
    if len(modules) == 1:
        print("  cannot run here:", *modules)
        return [], Counter()
    middle = len(modules) // 2
    (first, early), (second, late) = runnable(judge, modules[:middle]), runnable(judge, modules[middle:])
    return first + second, early + late


def failures(project, judges, modules, commit):
    """Without their numbers, since lines move."""
    git(project, "checkout", "-qf", commit)
    found, env = Counter(), os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    for judge in judges:
        line = judge.replace("{tests}", " ".join(modules))
        ran = subprocess.run(line, shell=True, cwd=project, env=env, capture_output=True, text=True, errors="replace")
        lines = [NUMBERS.sub("", line[0]) for line in FAILURE.finditer(ran.stdout + ran.stderr)]
        found.update(lines)
        if ran.returncode and not lines:
            found[BLIND] += 1
        print(f"  judged {commit[:8]}:", (ran.stdout + ran.stderr).strip()[-160:].replace("\n", " | "), flush=True)
    git(project, "clean", "-qfd")
    return found


def culprits(judge, commits, before, after):
    """The commits, apart from the first, that add a failure. One can hide another that fails in the same way."""
    if not after - before:
        return
    if len(commits) == 2:
        yield commits[1], list(after - before)
        return
    middle = len(commits) // 2
    between = judge(commits[middle])
    yield from culprits(judge, commits[: middle + 1], before, between)
    yield from culprits(judge, commits[middle:], between, after)


def commit(project, message):
    git(project, "add", "-A")
    git(project, "commit", "-q", "--allow-empty", "-m", message)
    return git(project, "rev-parse", "HEAD").strip()


def make_changes(bridge, options, outcomes):
    """Each written change as its commit, its inverse and the test files that name its symbol."""
    seconds, sizes = [], []
    for _, target, drawn in islice(draws(bridge, options), options.count):
        tests, started = list(naming(bridge.cwd, target)), time.perf_counter()
        outcome, text = call(bridge, drawn[0])
        seconds.append(time.perf_counter() - started)
        outcomes[outcome] += 1
        print(f"{drawn[0]}\n  " + text[:700].replace("\n", "\n  "), flush=True)
        if outcome == "written":
            sizes.append(len(text))
            yield commit(bridge.cwd, str(drawn[0])), drawn[1], tests
    print(f"median call {statistics.median(seconds):.2f} s, median answer {statistics.median(sizes or [0])} characters")


def undo(bridge, inverses, outcomes):
    for inverse in reversed(inverses):
        outcome, text = call(bridge, inverse)
        if outcome != "written":
            outcomes["NOT UNDONE"] += 1
            print(f"not undone: {inverse}\n  {text[:700]}", flush=True)
    return commit(bridge.cwd, "undone")


def main(options):
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        project = copy_of(options.folder, scratch)
        start = commit(project, "start")
        with closing(Bridge(project, Path(scratch, "home"), approved=True)) as bridge:
            made = list(make_changes(bridge, options, outcomes))
            commits = [start, *(one for one, _, _ in made)]
            edited = git(project, "diff", "--name-only", "--diff-filter=M", start).splitlines()
            inverses = [inverse for _, inverse, _ in made if inverse]
            undone = undo(bridge, inverses, outcomes) if inverses else start

        picks_tests = any("{tests}" in judge for judge in options.judge)
        named = labels([*edited, *(path for _, _, paths in made for path in paths)], options.without)
        tests, before = runnable(
            lambda some: failures(project, options.judge, some, start), named if picks_tests else []
        )

        def judge(one):
            return failures(project, options.judge, tests, one)

        if BLIND in before or (picks_tests and not tests):
            outcomes["NOT JUDGED"] += 1
        for one, added in culprits(judge, commits, before, judge(commits[-1])) if made else ():
            outcomes["BROKE"] += 1
            print("BROKE", git(project, "log", "-1", "--format=%s", one).strip(), *added[:5], sep="\n  ")
        if differing := git(project, "diff", "--name-only", start, undone).splitlines():
            print(f"{len(differing)} files have other bytes after the inverses:", *differing[:8])
            if added := judge(undone) - before:
                outcomes["BROKE WHEN UNDONE"] += 1
                print("BROKE WHEN UNDONE", *list(added)[:5], sep="\n  ")
    drawn = outcomes["written"] + outcomes["not written"] + outcomes["refused"]
    print(f"{outcomes['written']} of {drawn} written in one call", dict(outcomes))
    sys.exit(any(outcome.isupper() for outcome in outcomes))


if __name__ == "__main__":
    main(arguments())

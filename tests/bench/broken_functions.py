"""Holds the tests that `code_impact` names against those that fail when a function raises at once.

    broken_functions.py FOLDER PACKAGE PYTHON [--count N] [--seed N]

FOLDER is a copy of a Python project that may be written to, PACKAGE the folder of its source, and PYTHON an interpreter
that can run its tests. Tests that fail anyway are left out.
"""

import argparse
import ast
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from support.bridge import Bridge

SECONDS = 300


def functions_in(package):
    """Apart from overloads and the like, whose bodies never run."""
    for path in sorted(package.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                is_stub = all(isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant) for one in node.body)
                if not is_stub:
                    yield path, node


def raising(text, function):
    first = function.body[0]
    line = min(one.lineno for one in (first, *getattr(first, "decorator_list", ())))
    lines = text.splitlines(keepends=True)
    old = lines[line - 1]
    lines[line - 1] = (
        old[: first.col_offset] + b"raise RuntimeError('broken')\n" + (old if line > function.lineno else b"")
    )
    return b"".join(lines)


def failures(options, files):
    command = [options.python, "-B", "-m", "pytest", "-q", "--tb=no", "-rfE", "-p", "no:cacheprovider", *files]
    environment = os.environ | {"PYTHONPATH": str((options.folder / options.package).parent)}
    done = subprocess.run(
        command,
        cwd=options.folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=SECONDS,
    )
    found = {line.partition(" - ")[0] for line in done.stdout.splitlines() if line.startswith(("FAILED", "ERROR"))}
    return found if done.returncode in (0, 1, 5) else found | {"the run stopped"}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=lambda given: Path(given).resolve())
    parser.add_argument("package")
    parser.add_argument("python")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    suite = [path for path in options.folder.rglob("test_*.py") if "tests" in path.parts]
    failing_anyway = failures(options, ["tests"])
    chosen = random.Random(options.seed).sample(list(functions_in(options.folder / options.package)), options.count)

    with tempfile.TemporaryDirectory() as home:
        tools, answers, seconds = Bridge(options.folder, home), [], []
        for path, function in chosen:
            started = time.monotonic()
            answers.append(tools.tool("code_impact", targetId=f"{path}:{function.lineno}", maxResults=200))
            seconds.append(time.monotonic() - started)
        tools.close()

    caught, shares = [], []
    for (path, function), answer in zip(chosen, answers, strict=True):
        named, text = [test["file"] for test in answer.details["tests"]], path.read_bytes()
        shares.append(len(named) / len(suite))
        before = failures(options, named) if named else set()  # a test may depend on those that run before it
        path.write_bytes(raising(text, function))
        try:
            is_caught = bool(named and failures(options, named) - before)
            any_fails = is_caught or bool(failures(options, ["tests"]) - failing_anyway)
        finally:
            path.write_bytes(text)
        if any_fails:
            caught.append(is_caught)
        outcome = "caught" if is_caught else "MISSED" if any_fails else "no test fails"
        print(f"{path.name}:{function.lineno} {function.name}: {len(named)} files, {outcome}", flush=True)
    print(f"a named test fails in {sum(caught)} of the {len(caught)} cases where any does")
    print(f"median: {statistics.median(shares):.0%} of {len(suite)} test files, in {statistics.median(seconds):.1f} s")


if __name__ == "__main__":
    main()

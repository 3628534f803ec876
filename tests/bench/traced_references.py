"""Holds references against the calls that a project's tests really make, through real pi.

    traced_references.py FOLDER TRACE.json [--count N] [--seed N] [--no-servers] [--in-process] [--verbose]

In the trace, `callers` maps the "file:line:name" of a function to the "file:line" of each call that ran it and spells
its name, and `families` maps a method to a label that it shares with those that it overrides.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

from support.bridge import Bridge
from support.pi import Pi
from support.servers import configure

SURE = ("confirmed", "dispatch", "likely")


def all_rows(session, place):
    first = session.tool("code_nav_find_references", symbol=place)
    rows = list(first.details["items"])
    while len(rows) < first.details["total"]:
        rows += session.tool("code_nav_find_references", symbol=place, offset=len(rows), limit=400).details["items"]
    return first, rows


def ripgrep(folder, *options):
    return subprocess.run(["rg", *options], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True).stdout


def measure(session, options, trace, reached, function, scores):
    place, _, name = function.rpartition(":")
    started = time.monotonic()
    first, rows = all_rows(session, place)
    callers, family = set(trace["callers"][function]), trace["families"][function]
    certainties = defaultdict(set)
    for row in rows:
        certainties[f"{row['file']}:{row['line']}"].add(row["certainty"] if row["role"] != "import" else "import")
    missed = callers - certainties.keys()
    unsure = {site for site in callers - missed if certainties[site].isdisjoint(SURE)}
    scores["real callers that have a row"].append(1 - len(missed) / len(callers))
    scores["real callers that are confirmed, dispatch or likely"].append(1 - len(missed | unsure) / len(callers))
    for label, kinds in (("such rows", SURE), ("confirmed rows", SURE[:1])):
        ran = [site for site, own in certainties.items() if own.intersection(kinds) and (site, name) in reached]
        wrong = [site for site in ran if family not in reached[site, name]]
        if ran:
            scores[f"{label} that reached the family"].append(1 - len(wrong) / len(ran))
        if wrong and options.verbose:
            print("  WRONG", function, label, len(wrong), "of", len(ran), wrong[:2])
    scores["answers that are complete"].append(first.status == "complete")
    scores["complete answers that miss a caller"].append(first.status == "complete" and bool(missed))
    matches = ripgrep(options.folder, "-owF", "--hidden", "-g", "!.git", "--no-filename", name).count(b"\n")
    scores["matches equal to ripgrep's"].append(first.details["matches"] == matches)
    scores["size"].append((len(first.text), len(ripgrep(options.folder, "-nwF", name).decode(errors="replace"))))
    if options.verbose and (missed or unsure or first.status != "complete" or first.details["matches"] != matches):
        print(
            function, f"{time.monotonic() - started:.1f}s", first.details["summary"], first.details["matches"] - matches
        )
        doubts = [f"{row['file']}:{row['line']}" for row in rows if row["certainty"] in ("likely", "possible")]
        for label, sites in (("MISSED", missed), ("unsure", unsure), ("doubts", doubts if len(doubts) < 4 else ())):
            for site in sorted(sites)[:2]:
                file, line = site.split(":")
                print(
                    "   ", label, site, Path(options.folder, file).read_text().split("\n")[int(line) - 1].strip()[:90]
                )


def parsed_options(second, **how):
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument(second, **how)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    for flag in ("--no-servers", "--in-process", "--verbose"):
        parser.add_argument(flag, action="store_true")
    return parser.parse_args()


@contextmanager
def open_session(options):
    with tempfile.TemporaryDirectory() as home:
        if options.no_servers:
            configure(Path(home), False)
        with closing((Bridge if options.in_process else Pi)(options.folder, home)) as session:
            yield session


def main():
    options = parsed_options("trace", type=Path)
    trace, reached, scores = json.loads(options.trace.read_text()), defaultdict(set), defaultdict(list)
    for function, sites in trace["callers"].items():
        for site in sites:
            reached[site, function.rpartition(":")[2]].add(trace["families"][function])
    with open_session(options) as session:
        for function in random.Random(options.seed).sample(sorted(trace["callers"]), options.count):
            measure(session, options, trace, reached, function, scores)
    ours, theirs = zip(*scores.pop("size"), strict=True)
    for label, values in scores.items():
        print(f"{statistics.mean(values):7.1%} {label}")
    ratio = statistics.median(map(lambda a, b: a / b, ours, theirs))
    print("median characters, first page and `rg -nw`:", *map(statistics.median, (ours, theirs)), f"ratio {ratio:.2f}")


if __name__ == "__main__":
    main()

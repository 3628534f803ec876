"""Holds references, renames and `code_health` against a project's own check, through real pi with its servers.

    checked_project.py FOLDER CHECK SUFFIX... [--steps references renames health] [--kinds KIND...] [--seed N]

FOLDER is a clean git copy that may be written to. CHECK is a shell command that prints each error with its file, line
and column. The true uses are found as a person would: the definitions alone get new names, then each place at which
the check fails, until it fails nowhere new.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from itertools import islice
from pathlib import Path

from change_round_trip import find, symbols
from draws.rename import draw
from traced_references import all_rows

from pi_code_bridge.core.edits import FileEdit, TextEdit
from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.core.symbols import COMPONENT
from pi_code_bridge.syntax.embedded.spelling import respelled, spellings
from pi_code_bridge.syntax.shorthand import shorthand_at
from pi_code_bridge.workspace.reading import read_source
from support.bridge import Bridge
from support.files import git
from support.pi import Pi
from support.servers import configure

ERROR = re.compile(r'(?m)^(?:\d+ ERROR ")?([^\s"]+\.\w+)(?:" |[(:])(\d+)(?:[,:](\d+))?(.*)')
REFERENCES, RENAMES, BREAKS = 30, 10, 3


def errors(options):
    ran = subprocess.run(options.check, shell=True, cwd=options.folder, capture_output=True, text=True)
    found = ERROR.findall(ran.stdout + ran.stderr)
    assert found or not ran.returncode, ran.stdout + ran.stderr
    return [(file, int(line), int(column or 1), message) for file, line, column, message in found]


def restore(options):
    git(options.folder, "reset", "-q", "--hard")
    git(options.folder, "clean", "-qfd")


def drawn(options):
    """In a random order, one of each name."""
    with tempfile.TemporaryDirectory() as home:
        configure(Path(home), False)
        with closing(Bridge(options.folder, home)) as bridge:
            named = sorted(symbols(bridge, tuple(options.suffixes)))
            random.Random(options.seed).shuffle(named)
            targets = (find(bridge, *one) for one in named)
            targets = (one for one in targets if one and one.symbol.kind in (options.kinds or [one.symbol.kind]))
            unique = {one.symbol.name: one for one in islice(targets, 10 * REFERENCES) if draw(bridge, one, None)}
    return list(unique.values())


def place_of(options, target):
    return f"{Path(target.source.path).relative_to(options.folder)}:{target.symbol.qualified}"


def mangled(at, target):
    """A shorthand keeps its other meaning."""
    new = at.text + ("X" if at.text == target.symbol.name else respelled(at.text, "aX")[1:])
    if at.span == target.location.span or not shorthand_at(at):
        return new
    is_key = target.symbol.parents or shorthand_at(at) == "pattern"
    return f"{new}: {at.text}" if is_key else f"{at.text}: {new}"


def mangle(places):
    """`places` maps each location to its symbol."""
    for source in {at.source for at in places}:
        edits = tuple(TextEdit(at.span, mangled(at, places[at]).encode()) for at in places if at.source == source)
        Path(source.path).write_bytes(FileEdit(source, source.path, edits).result().stored)


def mangle_definitions(targets):
    mangle({one.location: one for one in targets if one.symbol.kind != COMPONENT})
    for path in (Path(one.source.path) for one in targets if one.symbol.kind == COMPONENT):
        yield path.rename(path.with_stem(path.stem + "X")), path


def blamed(source, line, column, message, targets):
    """The name at which an error points; for a component, all on the line of an error that quotes it."""
    start, text = source.line_starts[line - 1], source.line_text(line)
    for target in targets:
        pattern = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, spellings(target.symbol.name)))})(?![\w-])")
        words = list(pattern.finditer(text))
        pointed = [word for word in words if word[0][0] == target.symbol.name[0] and -1 <= word.start() - column < 1]
        if target.symbol.kind == COMPONENT and pattern.search(message):
            pointed = words
        for word in pointed:
            first = start + len(text[: word.start()].encode())
            yield Location(source, Span(first, first + len(word[0].encode()))), target


def true_uses(options, targets, before):
    uses, moved = defaultdict(set), dict(mangle_definitions(targets))
    while True:
        places = {}
        for file, line, column, message in errors(options):
            path = options.folder / file
            old = str(moved.get(path, path).relative_to(options.folder))
            if (old, line) in before:
                continue
            for at, target in blamed(read_source(str(path)), line, column, message, targets):
                places[at] = target
                uses[target].add((old, line))
        print(f"  the check fails at {len(places)} names", flush=True)
        if not places:
            restore(options)
            return uses
        mangle(places)


def references(options, pi, targets, before):
    uses, scores = true_uses(options, targets[: 2 * REFERENCES], before), Counter()
    for target in [one for one in targets if one in uses][:REFERENCES]:
        first, rows = all_rows(pi, f"{target.source.path}:{target.location.line}:{target.location.character}")
        lines = {(row["file"], row["line"]) for row in rows}
        if uses[target] - lines:  # an error at its name may have followed from the change to another symbol
            uses[target] = true_uses(options, [target], before)[target]
        missed = uses[target] - lines
        scores.update({"symbols": 1, "uses": len(uses[target]), "missed": len(missed), first.status: 1})
        if missed or first.status != "complete":
            print(place_of(options, target), "MISSED" if missed else "", *sorted(missed)[:4])
            print("  " + first.text[:1500].replace("\n", "\n  "), flush=True)
    return scores


def renames(options, pi, targets, before):
    """They pile up, and the check runs after the last."""
    scores = Counter()
    for target in targets:
        new = target.symbol.name + ("_TWO" if target.symbol.name.isupper() else "Two")
        answer = pi.tool("code_change", operation="rename", target=place_of(options, target), to=new)
        outcome = "refused" if answer.isError else "written" if answer.details["written"] else "not written"
        print(place_of(options, target), outcome, "\n  " + answer.text[:900].replace("\n", "\n  "), flush=True)
        scores[outcome] += 1
        if scores["written"] == RENAMES:
            break
    new_errors = [error for error in errors(options) if error[:2] not in before]
    scores["BROKE"] = len(new_errors)
    print(*new_errors[:20], sep="\n")
    restore(options)
    return scores


def health(options, pi, targets, before):
    """A definition that another file uses gets a new name, and its callers do not."""
    scores = Counter()
    for target in (one for one in targets if one.symbol.kind in ("function", "method")):
        own = str(Path(target.source.path).relative_to(options.folder))
        if {row["file"] for row in all_rows(pi, f"{own}:{target.location.line}")[1]} <= {own}:
            continue
        mangle({target.location: target})
        broken = {file for file, line, *_ in errors(options) if (file, line) not in before}
        if broken - {own}:
            answer = pi.tool("code_health")
            missed = broken - {item["file"] for item in answer.details["items"]}
            scores.update({"breaks": 1, "broken files": len(broken), "missed": len(missed), answer.status: 1})
            print(place_of(options, target), "MISSED" if missed else "", *missed)
            print("  " + answer.text[:900].replace("\n", "\n  "), flush=True)
        restore(options)
        if scores["breaks"] == BREAKS:
            break
    return scores


def main():
    steps = {step.__name__: step for step in (references, renames, health)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("check")
    parser.add_argument("suffixes", nargs="+")
    parser.add_argument("--steps", nargs="+", choices=steps, default=steps)
    parser.add_argument("--kinds", nargs="+", help="of the symbols to draw, such as component and property")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    assert not git(options.folder, "status", "--porcelain"), "the folder has uncommitted changes"
    targets, before = drawn(options), {error[:2] for error in errors(options)}
    restore(options)
    print(f"the check fails on {len(before)} lines at the start", flush=True)
    with tempfile.TemporaryDirectory() as home, closing(Pi(options.folder, home, ["--approve"], seconds=600)) as pi:
        for name in options.steps:
            print(f"== {name}:", dict(steps[name](options, pi, targets, before)), flush=True)
        print(pi.command("/lsp"))


if __name__ == "__main__":
    main()

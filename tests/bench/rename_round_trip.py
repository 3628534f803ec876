"""Renames random symbols in a copy of a project, and back: `rename_round_trip.py FOLDER .py|.ts [COUNT [SEED]]`.

After each complete rename, the language's command-line checker must report no more errors in any file than before,
and renaming back must give the same bytes.
"""

import hashlib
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
from pathlib import Path

from pi_code_bridge.analysis.catalog import all_facts
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.workspace.paths import is_test, is_vendored
from support.bridge import Bridge
from support.files import CHECKOUT
from support.pi import NODE

# An option that TypeScript 7 has dropped would stop it before it checks anything.
MODERN = ["--moduleResolution", "bundler", "--baseUrl", "null", "--incremental", "false"]
CHECKERS = {
    ".py": [sys.executable, "-m", "ty", "check", "--output-format=concise"],
    ".ts": [NODE, str(CHECKOUT / "node_modules/typescript/bin/tsc"), "--noEmit", "--pretty", "false", *MODERN],
}
ERROR = re.compile(r"^(\S+?)[:(](\d+)[:,]\d+\)?: error[ \[]([\w-]+)", re.MULTILINE)


def errors(project, suffix):
    """By file, line and rule: a rename moves no line."""
    env = os.environ | {"TY_MAX_PARALLELISM": "1"}  # on several threads its findings vary from run to run
    checked = subprocess.run(CHECKERS[suffix], cwd=project, env=env, capture_output=True, text=True)
    return Counter(ERROR.findall(checked.stdout))


def digest(project):
    files = sorted(path for path in project.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(bytes(path) + path.read_bytes() for path in files)).digest()


def symbols(bridge, suffix):
    for source, facts in bridge.engine(all_facts).items:
        path = Path(source.path).relative_to(bridge.cwd).as_posix()
        if path.endswith(suffix) and not is_test(path) and not is_vendored(path):
            for symbol in facts.symbols:
                if not symbol.local and not symbol.secondary:
                    yield path, *source.position(symbol.name_span.start), symbol.name


def require_sight(project, path, suffix, old_errors):
    """A checker that misses a planted error would pass every rename."""
    original = (project / path).read_bytes()
    (project / path).write_bytes(original + b"\nplantedUndefinedName\n")
    assert errors(project, suffix) - old_errors, "the checker does not see a planted error"
    (project / path).write_bytes(original)


def plan(bridge, target, name):
    return bridge.tool("code_refactor_plan", operation="rename", target=target, newName=name)


def main(folder, suffix, wanted="30", seed="1"):
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(folder, Path(scratch, "project"))).resolve()
        bridge = Bridge(project, Path(scratch, "home"))
        old_errors, old_digest = errors(project, suffix), digest(project)
        print(f"{old_errors.total():,} errors to begin with")
        candidates, outcomes, seconds = sorted(symbols(bridge, suffix)), Counter(), []
        random.Random(int(seed)).shuffle(candidates)
        require_sight(project, candidates[0][0], suffix, old_errors)
        for path, line, character, name in candidates:
            if outcomes["complete"] == int(wanted):
                break
            target, started = f"{path}:{line}:{character}", time.perf_counter()
            try:
                forth = plan(bridge, target, f"{name}Renamed")
            except BridgeError as error:
                outcomes["refused"] += 1
                print(f"{target} {name}: refused: {error}", flush=True)
                continue
            seconds.append(time.perf_counter() - started)
            outcomes[forth.status] += 1
            print(f"{target} {name}: {forth.status}", *forth.details.get("gaps", ()), sep="; ", flush=True)
            if forth.status != "complete":
                continue
            bridge.tool("code_refactor_apply", planId=forth.details["planId"])
            if added := errors(project, suffix) - old_errors:
                outcomes["ADDED ERRORS"] += 1
                print("  added", list(added)[:5])
            back = plan(bridge, target, name)
            outcomes["partial on the way back"] += back.status != "complete"
            bridge.tool("code_refactor_apply", planId=back.details["planId"], acceptPartial=True)
            if digest(project) != old_digest:
                outcomes["OTHER BYTES"] += 1
                shutil.copytree(folder, project, dirs_exist_ok=True)
        bridge.close()
    print(dict(outcomes), f"median plan {statistics.median(seconds):.2f} s")
    sys.exit(bool(outcomes["ADDED ERRORS"] or outcomes["OTHER BYTES"]))


if __name__ == "__main__":
    main(*sys.argv[1:])

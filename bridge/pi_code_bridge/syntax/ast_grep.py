"""Runs the ast-grep program in a private folder of copies, so it sees no file, rule or setting of the project."""

import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import BridgeError
from ..core.source import Location, Source, Span

_Captured = tuple[Location, dict[str, Span]]
_Done = subprocess.CompletedProcess[bytes]
_REFUSED = 8  # the exit code for a pattern that is not one node
_NO_IGNORE_FILES = [f"--no-ignore={kind}" for kind in ("dot", "exclude", "global", "parent", "vcs")]
_FAULT = re.compile(r"ERROR|MISSING [][(){}]")  # a parser makes up brackets to recover from an error
_NODE = re.compile(r"^ *(?:\w+: )?(.+) (\(\d+,\d+\)-\(\d+,\d+\))", re.MULTILINE)


class Node(NamedTuple):
    kind: str
    extent: str  # (row,column)-(row,column)


def parse(pattern: str, language: str) -> tuple[list[Node], bool]:
    """Its nodes, outer ones first, or none if it has a syntax error; and whether ast-grep takes it as a pattern."""
    done = _run([f"--pattern={pattern}", "--debug-query=cst"], language, [], None)
    nodes = list(map(Node._make, _NODE.findall(done.stderr.decode())))
    return [] if any(_FAULT.fullmatch(node.kind) for node in nodes) else nodes, done.returncode != _REFUSED


def search(options: list[str], language: str, sources: list[Source], deadline: float) -> Iterator[_Captured]:
    """Each match, with what its variables took. There are none once the deadline has passed."""
    with suppress(subprocess.TimeoutExpired):
        for match in map(json.loads, _run(options, language, sources, deadline - time.monotonic()).stdout.splitlines()):
            variables = match.get("metaVariables", {"single": {}, "multi": {}})
            runs = {name: [node] for name, node in variables["single"].items()} | variables["multi"]
            location = Location(sources[int(Path(match["file"]).stem)], _span([match]))
            yield location, {name: _span(nodes) for name, nodes in runs.items() if nodes}


def _span(nodes: list[Any]) -> Span:
    return Span(nodes[0]["range"]["byteOffset"]["start"], nodes[-1]["range"]["byteOffset"]["end"])


def _run(options: list[str], language: str, sources: list[Source], seconds: float | None) -> _Done:
    fixed = ["--config=.config", f"--lang={language}", "--json=stream", "--color=never", *_NO_IGNORE_FILES]
    with tempfile.TemporaryDirectory(prefix="pi-code-bridge-") as folder:
        Path(folder, ".config").write_text(json.dumps({"languageGlobs": {language: ["*.copy"]}}))
        for number, source in enumerate(sources):
            # Each byte that is not UTF-8 becomes one "?", so offsets hold.
            text = source.data.decode(errors="surrogateescape").encode(errors="replace")
            Path(folder, f"{number}.copy").write_bytes(text)
        command = [_program(), "run", *fixed, *options]
        done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=seconds, check=False)
    if done.returncode not in (0, 1, _REFUSED):
        raise BridgeError(f"ast-grep failed with exit code {done.returncode}. Search for a regex instead.")
    return done


@cache
def _program() -> str:
    from importlib.metadata import files  # slow to import

    return next(str(file.locate()) for file in files("ast-grep-cli") or () if file.stem == "ast-grep")

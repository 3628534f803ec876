"""Runs the ast-grep program, in a private folder of copies: it sees no file, rule or setting of the project."""

import json
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import files
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import BridgeError
from ..core.source import Source

_REFUSED = 8  # the exit code for a pattern that is not one node
_TIMER_SLACK = 0.1  # seconds by which a timer may fire early
_NO_IGNORE_FILES = [f"--no-ignore={kind}" for kind in ("dot", "exclude", "global", "parent", "vcs")]
_NODE = re.compile(r"^ *(?:\w+: )?(.+) \((\d+),(\d+)\)-\((\d+),(\d+)\)\r?$", re.MULTILINE)


class Node(NamedTuple):
    kind: str
    start: tuple[int, int]  # row and column
    end: tuple[int, int]


def parse(pattern: str, language: str) -> tuple[list[Node], bool]:
    """The pattern's nodes, each before those inside it, and whether ast-grep takes it as a pattern."""
    with _started(language, [f"--pattern={pattern}", "--debug-query=cst"], [], subprocess.PIPE) as process:
        tree = process.communicate()[1].decode(errors="replace")
    nodes = [Node(kind, (int(a), int(b)), (int(c), int(d))) for kind, a, b, c, d in _NODE.findall(tree)]
    return nodes, process.returncode != _REFUSED


def search(
    arguments: Sequence[str], language: str, sources: Sequence[Source], deadline: float
) -> Iterator[tuple[Source, Any]]:
    """Each match as ast-grep's JSON. Raises TimeoutError when the time is up."""
    with _started(language, arguments, sources, subprocess.DEVNULL) as process:
        timer = threading.Timer(deadline - time.monotonic(), process.kill)
        timer.daemon = True
        timer.start()
        try:
            for line in process.stdout or ():
                if line.endswith(b"\n"):
                    match = json.loads(line)
                    yield sources[int(Path(match["file"]).stem)], match
            if process.wait() not in (0, 1, _REFUSED):
                if time.monotonic() >= deadline - _TIMER_SLACK:
                    raise TimeoutError
                raise BridgeError(f"ast-grep failed with exit code {process.returncode}. Search for a regex instead.")
        finally:
            timer.cancel()


@contextmanager
def _started(
    language: str, arguments: Sequence[str], sources: Sequence[Source], stderr: int
) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryDirectory(prefix="pi-code-bridge-") as folder:
        Path(folder, ".config").write_text(json.dumps({"languageGlobs": {language: ["*.copy"]}}))
        for number, source in enumerate(sources):
            # Each byte that is not UTF-8 becomes one "?", so offsets hold.
            text = source.data.decode(errors="surrogateescape").encode(errors="replace")
            Path(folder, f"{number}.copy").write_bytes(text)
        options = ["--config=.config", f"--lang={language}", "--json=stream", "--color=never", *_NO_IGNORE_FILES]
        command = [_program(), "run", *options, *arguments]
        with subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr
        ) as process:
            try:
                yield process
            finally:
                process.kill()


@cache
def _program() -> str:
    return next(str(file.locate()) for file in files("ast-grep-cli") or () if file.stem == "ast-grep")

"""Coverage and unused-code reports that other tools have written."""

import json
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core.errors import BridgeError
from ...core.found import Found
from ...core.words import count
from ...workspace.context import Context, in_thread
from ...workspace.files import read_source
from ...workspace.paths import is_inside

LOW_COVERAGE = 80


class Finding(NamedTuple):
    path: str
    line: int
    text: str


@dataclass(frozen=True, slots=True)
class Report(Found[Finding]):
    path: str = ""
    age: float = 0  # seconds
    headline: str = ""


class Kind(NamedTuple):
    name: str
    default_paths: tuple[str, ...]
    cure: str
    read: Callable[[Any], tuple[list[Finding], str]]


def _low_coverage(data: Any) -> tuple[list[Finding], str]:
    """Istanbul's summary, or coverage.py's JSON."""
    if "totals" in data:
        shares = {path: file["summary"]["percent_covered"] for path, file in data["files"].items()}
        total = data["totals"]["percent_covered"]
    else:
        shares = {path: file["lines"]["pct"] for path, file in data.items()}
        total = shares.pop("total", None)
    low = sorted((share, path) for path, share in shares.items() if share < LOW_COVERAGE)
    overall = (
        f"{total:.0f}% of lines; {count(len(low), 'file')} under {LOW_COVERAGE}%"
        if isinstance(total, int | float)
        else ""
    )
    return [Finding(path, 1, f"{share:.0f}% of lines covered") for share, path in low], overall


def _unused(data: Any) -> tuple[list[Finding], str]:
    """The output of knip's JSON reporter. Its settings file has the same name, and none of these keys."""

    def findings() -> Iterator[Finding]:
        yield from (Finding(path, 1, "unused file") for path in data.get("files", ()))
        exports = [(entry["file"], entry) for entry in data.get("exports", ())]
        for issue in data.get("issues", ()):
            yield from [Finding(issue["file"], 1, "unused file")] * bool(issue.get("files"))
            exports += [(issue["file"], entry) for key in ("exports", "types") for entry in issue.get(key, ())]
        yield from (Finding(path, int(e.get("line", 1)), f"unused export {e['name']}") for path, e in exports)

    if not data.keys() & {"files", "issues", "exports"}:
        raise ValueError
    return list(findings()), ""


COVERAGE = Kind(
    "coverage",
    ("coverage/coverage-summary.json", "coverage.json"),
    "write one with the json-summary reporter or `coverage json`, or give coveragePath",
    _low_coverage,
)
UNUSED = Kind("unused", ("knip.json",), "save the output of `knip --reporter json`, and give unusedPath", _unused)


async def report(ctx: Context, kind: Kind, given: str | None, scope: str | None) -> Report:
    snapshot, folders = await ctx.snapshot(), (ctx.cwd, ctx.workspace.root)
    places = [(f, ctx.path(given) if given else os.path.join(f, name)) for f in folders for name in kind.default_paths]

    def read() -> Report:
        folder, path = next((place for place in places if os.path.exists(place[1])), places[0])
        if not os.path.exists(path):
            raise BridgeError(f"there is no {kind.name} report at {ctx.relative(path)}; {kind.cure}")
        try:
            findings, overall = kind.read(json.loads(read_source(path).data))
            findings = [f._replace(path=os.path.realpath(os.path.join(folder, f.path))) for f in findings]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise BridgeError(f"{ctx.relative(path)} is not a known kind of {kind.name} report; {kind.cure}") from None
        written = os.stat(path).st_mtime_ns
        code = (
            entry for entry in snapshot.entries.values() if entry.language and is_inside(entry.path, scope or folder)
        )
        newer = sum(_written(entry.path, entry.stamp) > written for entry in code)
        gaps = (f"{count(newer, 'source file')} changed after the {kind.name} report was written",) * bool(newer)
        kept = [finding for finding in findings if not scope or is_inside(finding.path, scope)]
        return Report(kept, gaps, path=path, age=time.time() - written / 1e9, headline=overall)

    try:
        return await in_thread(read)
    except BridgeError as error:
        return Report(gaps=(str(error),), available=False)


def _written(path: str, stamp: tuple[int, ...] | None) -> float:
    try:
        return stamp[2] if stamp else os.stat(path).st_mtime_ns
    except OSError:
        return 0

"""Coverage and unused-code reports that other tools have written."""

import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core.found import Found
from ...core.gaps import Gap
from ...core.words import count
from ...workspace.context import Context, in_thread
from ...workspace.paths import is_inside
from ...workspace.reading import Unreadable, read_source
from ...workspace.stamps import stamp_at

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


class Format(NamedTuple):
    name: str
    default_paths: tuple[str, ...]
    read: Callable[[Any], tuple[list[Finding], str]]
    cure: str


def _low_coverage(data: Any) -> tuple[list[Finding], str]:
    """Istanbul's summary, or coverage.py's JSON."""
    if "totals" in data:
        shares = {path: file["summary"]["percent_covered"] for path, file in data["files"].items()}
        total = data["totals"]["percent_covered"]
    else:
        shares = {path: file["lines"]["pct"] for path, file in data.items()}
        total = shares.pop("total", None)
    low = sorted((share, path) for path, share in shares.items() if share < LOW_COVERAGE)
    overall = ""
    if isinstance(total, int | float):
        overall = f"{total:.0f}% of lines; {count(len(low), 'file')} under {LOW_COVERAGE}%"
    return [Finding(path, 1, f"{share:.0f}% of lines covered") for share, path in low], overall


def _unused(data: Any) -> tuple[list[Finding], str]:
    """The output of knip's JSON reporter. Its settings file has the same name, and none of these keys."""
    if not data.keys() & {"files", "issues", "exports"}:
        raise ValueError
    files, exports = [*data.get("files", ())], [(entry["file"], entry) for entry in data.get("exports", ())]
    for issue in data.get("issues", ()):
        if issue.get("files"):
            files.append(issue["file"])
        exports += [(issue["file"], entry) for key in ("exports", "types") for entry in issue.get(key, ())]
    findings = [Finding(path, 1, "unused file") for path in files]
    return findings + [Finding(path, int(e.get("line", 1)), f"unused export {e['name']}") for path, e in exports], ""


COVERAGE = Format("coverage", ("coverage/coverage-summary.json", "coverage.json"), _low_coverage, cure="write_coverage")
UNUSED = Format("unused", ("knip.json",), _unused, cure="write_unused")


async def report(ctx: Context, kind: Format, given: str | None, scope: str | None) -> Report:
    snapshot, folders = await ctx.snapshot(), (ctx.cwd, ctx.workspace.root)
    places = [(f, ctx.path(given) if given else os.path.join(f, name)) for f in folders for name in kind.default_paths]

    def read() -> Report:
        folder, path = next((place for place in places if os.path.exists(place[1])), places[0])
        if not os.path.exists(path):
            return Report(gaps=(Gap("no_report", (path,), kind.name, cure=kind.cure),), available=False)
        try:
            findings, overall = kind.read(json.loads(read_source(path).data))
            findings = [f._replace(path=os.path.realpath(os.path.join(folder, f.path))) for f in findings]
        except (Unreadable, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return Report(gaps=(Gap("foreign_report", (path,), kind.name, cure=kind.cure),), available=False)
        written = os.stat(path).st_mtime_ns
        code = (e for e in snapshot.entries.values() if e.language and is_inside(e.path, scope or folder))
        newer = sum(stamp[2] > written for entry in code if (stamp := entry.stamp or stamp_at(entry.path)))
        gaps = (Gap("old_report", subject=kind.name, number=newer),) if newer else ()
        kept = [finding for finding in findings if not scope or is_inside(finding.path, scope)]
        return Report(kept, gaps, path=path, age=time.time() - written / 1e9, headline=overall)

    return await in_thread(read)

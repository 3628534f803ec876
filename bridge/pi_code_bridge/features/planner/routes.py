"""What to find out for an intent, best first."""

import os
import re
from typing import NamedTuple

from ...core.symbols import CALLABLE_KINDS, Target
from ...workspace.context import Context
from .task import Intent, Task

SERVER_NEEDS = frozenset({"hover", "type", "implementations", "callers", "callees", "fixes", "diagnostics"})
_FOR_SYMBOL = {
    "define": ["definition"],
    "trace": ["uses"],
    "impact": ["uses", "impact"],
    "debug": ["source", "uses", "diagnostics"],
    "explain": ["source", "uses"],
}


class Step(NamedTuple):
    """Something to find out: about a symbol, about a file or folder and perhaps a line of it, or about some text."""

    need: str
    path: str = ""
    line: int = 0
    target: Target | None = None
    text: str = ""


def for_symbol(target: Target, intent: Intent, need: str, goal: str) -> tuple[list[Step], Step]:
    """The steps, and the one to fall back on."""
    needs = _FOR_SYMBOL.get(intent, ["source"])
    if need in ("callers", "implementations", "tests"):
        needs = [need, "uses"]
    elif need in ("chain", "path") and target.symbol.kind in CALLABLE_KINDS:
        needs = ["path"] if goal else ["chain"]
    elif need in SERVER_NEEDS:
        needs = [need, "source"]
    lines = Step("lines", target.source.path, target=target, text=goal)
    return [lines._replace(need=need) for need in needs], lines


def for_path(task: Task, intent: Intent, path: str, line: int) -> tuple[list[Step], Step]:
    lines, overview, search = Step("lines", path, line), Step("overview", path), _search(task, path)
    if os.path.isdir(path):
        return [search, overview] if task.topic and not task.wants_overview else [overview], lines
    if task.need == "diagnostics" or (task.need in ("hover", "fixes") and line):
        return [Step(task.need, path, line)], lines
    if task.need == "tests":
        return [Step("tests", path)], overview
    if intent == "trace":
        return [Step("imports", path)], overview
    if intent == "impact":
        return [Step("imports", path), Step("impact", path)], overview
    return [lines, Step("diagnostics", path)] if intent == "debug" else [lines], search


def for_nothing(ctx: Context, task: Task) -> tuple[list[Step], Step]:
    overview, search = Step("overview"), _search(task)
    if task.need == "review" and os.path.exists(os.path.join(ctx.workspace.root, ".git")):
        return [Step("review", text="working-tree"), Step("review", text="staged")], overview
    return ([overview], search) if task.wants_overview else ([search], overview)


def _search(task: Task, scope: str = "") -> Step:
    """Search would take a path or id at its word, and those that are left here lead nowhere."""
    return Step("search", scope, text=re.sub(r"\btg-|[.:/\\`\0]", " ", task.text).strip() or "overview")

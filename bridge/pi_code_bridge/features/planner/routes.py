"""The calls that serve an intent, best first. Each can be run as it is given."""

import os
import re
from typing import Any, Literal, NamedTuple

from ...analysis.targets import resolve
from ...core.symbols import CALLABLE_KINDS, Target
from ...workspace.context import Context
from .task import Intent, Task

Family = Literal["discovery", "code_nav", "lsp_navigation", "read", "answer"]
_MAX_QUERY = 500
_WINDOW = 30
_UNCOMMITTED = ("working-tree", "staged")
_LSP_REASONS = {
    "hover": "its type, from the language server",
    "goToTypeDefinition": "where its type is defined",
    "goToImplementation": "what implements or overrides it",
    "incomingCalls": "its callers, from the language server",
    "outgoingCalls": "what it calls",
    "codeActions": "the fixes that the language server offers",
}


class Step(NamedTuple):
    tool: str
    args: dict[str, Any]
    reason: str

    @property
    def family(self) -> Family:
        if self.tool.startswith("code_nav_") or self.tool == "code_impact":
            return "code_nav"
        return "read" if self.tool == "read" else "lsp_navigation" if self.tool == "lsp" else "discovery"


async def for_symbol(ctx: Context, target: Target, intent: Intent, need: str) -> tuple[list[Step], Step]:
    """The steps, and the one to fall back on."""
    file, (first, last) = ctx.relative(target.source.path), target.lines
    name = target.symbol.qualified
    # A name outlasts an edit, but only a position tells apart two definitions of one name.
    is_named = (await resolve(ctx, name, file, suggest=False)).target == target
    place = f"{file}:{name}" if is_named else f"{file}:{target.location.line}:{target.location.character}"
    at = {"symbol": name, "file": file} if is_named else {"symbol": place}
    source = Step("code_nav_get_symbol", at, "its source")
    uses = Step("code_nav_find_references", at, "every use")
    check = Step("lsp", {"operation": "diagnostics", "filePath": file}, "errors in its file")
    steps = {
        "define": [Step("code_nav_find_definition", at, "where it is defined")],
        "trace": [uses],
        "impact": [uses, Step("code_impact", {"targetId": target.id, "includeTests": True}, "dependents and tests")],
        "debug": [source, uses, check],
        "explain": [source, uses],
    }.get(intent, [source])
    if need in _LSP_REASONS:
        steps = [Step("lsp", {"operation": need, "symbol": place}, _LSP_REASONS[need])]
        steps += [uses if need in ("incomingCalls", "goToImplementation") else source]
    elif need == "diagnostics":
        steps = [check, source]
    elif need == "chain" and target.symbol.kind in CALLABLE_KINDS:
        steps = [Step("code_nav_trace", {**at, "depth": 3}, "callers of callers"), uses]
    elif need == "tests":
        steps = [_search(f"tests for {place}", "its tests"), uses]
    return steps, Step("read", {"path": file, "offset": first, "limit": last - first + 1}, "its lines")


def for_candidates(name: str, scope: str, need: str) -> list[Step]:
    if need == "compare":
        return [Step("code_nav_compare", {"symbol": name} | ({"scope": scope} if scope else {}), "side by side")]
    args = {"symbol": name} | ({"file": scope} if scope else {})
    return [Step("code_nav_find_definition", args, "lists the candidates; plan again with one as `symbol`")]


def for_path(ctx: Context, task: Task, intent: Intent, path: str, line: int) -> tuple[list[Step], Step]:
    file = ctx.relative(path)
    window = {"offset": max(1, line - _WINDOW // 2), "limit": _WINDOW} if line else {}
    read, search = Step("read", {"path": file, **window}, "the file itself"), _search(_as_words(task), scope=file)
    orient = Step("code_orientation", {"focus": file}, "what it holds and what depends on it")
    if os.path.isdir(path):
        return [search, orient] if task.topic and not task.wants_overview else [orient], read
    check = Step("lsp", {"operation": "diagnostics", "filePath": file}, "its errors")
    if task.need == "diagnostics":
        return [check], read
    if task.need in ("hover", "codeActions") and line:
        return [Step("lsp", {"operation": task.need, "filePath": file, "line": line}, _LSP_REASONS[task.need])], read
    if task.need == "tests":
        return [_search(f"tests for {file}", "its tests")], orient
    if intent in ("trace", "impact"):
        impact = Step("code_impact", {"changeSetFiles": [file], "includeTests": True}, "dependents and tests")
        return [_search(f"deps of {file}", "its imports and importers"), *[impact] * (intent == "impact")], orient
    return [read, *[check] * (intent == "debug")], search


def for_text(ctx: Context, text: str, path: str, is_word: bool) -> Step:
    pattern = {"pattern": rf"\b{text}\b"} if is_word else {"pattern": text, "literal": True}
    return Step("semantic_grep", pattern | ({"scopes": ctx.relative(path)} if path else {}), "where it occurs")


def for_nothing(ctx: Context, task: Task) -> tuple[list[Step], Step]:
    orient, search = Step("code_orientation", {}, "modules, entry points and central files"), _search(_as_words(task))
    if task.need == "review" and os.path.exists(os.path.join(ctx.workspace.root, ".git")):
        return [Step("semantic_review", {"target": part}, "what those changes touch") for part in _UNCOMMITTED], orient
    return ([orient], search) if task.wants_overview else ([search], orient)


def _as_words(task: Task) -> str:
    """Search would take a path or id at its word, and those that are left here lead nowhere."""
    return re.sub(r"\btg-|[.:/\\`\0]", " ", task.text).strip() or "overview"


def _search(query: str, reason: str = "finds the code that the task is about", scope: str = "") -> Step:
    args = {"query": " ".join(query.split())[:_MAX_QUERY]}
    return Step("semantic_query", args | ({"scope": scope} if scope else {}), reason)

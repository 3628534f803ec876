"""The call that takes each step of a navigation plan. Each can be run as it is given."""

from pi_code_bridge.analysis.targets import keep_targets, resolve
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.features.planner.routes import Step
from pi_code_bridge.workspace.context import Context

from ..render.result import Hint

_WINDOW = 30
_OPERATIONS = {
    "hover": ("hover", "its type, from the language server"),
    "type": ("goToTypeDefinition", "where its type is defined"),
    "implementations": ("goToImplementation", "what implements or overrides it"),
    "callers": ("incomingCalls", "its callers, from the language server"),
    "callees": ("outgoingCalls", "what it calls"),
    "fixes": ("codeActions", "the fixes that the language server offers"),
}


async def call_for(ctx: Context, step: Step) -> Hint:
    file = step.path and ctx.relative(step.path)
    return await _about_symbol(ctx, step, file, step.target) if step.target else _about_place(step, file)


async def _about_symbol(ctx: Context, step: Step, file: str, target: Target) -> Hint:
    need, name, (first, last) = step.need, target.symbol.qualified, target.lines
    # A name outlasts an edit, but only a position tells apart two definitions of one name.
    is_named = (await resolve(ctx, name, file, suggest=False)).target == target
    place = f"{file}:{name}" if is_named else f"{file}:{target.location.line}:{target.location.character}"
    at = {"symbol": name, "file": file} if is_named else {"symbol": place}
    if need in _OPERATIONS:
        operation, reason = _OPERATIONS[need]
        return Hint("lsp", {"operation": operation, "symbol": place}, reason)
    if need == "impact":
        keep_targets(ctx, [target])
    return {
        "source": Hint("code_nav_get_symbol", at, "its source"),
        "uses": Hint("code_nav_find_references", at, "every use"),
        "definition": Hint("code_nav_find_definition", at, "where it is defined"),
        "chain": Hint("code_nav_trace", {**at, "depth": 2, "limit": 20}, "callers of callers, and tests"),
        "path": Hint("code_nav_trace", {**at, "to": step.text}, "the calls between them"),
        "impact": Hint("code_impact", {"targetId": target.id, "includeTests": True}, "dependents and tests"),
        "diagnostics": Hint("lsp", {"operation": "diagnostics", "filePath": file}, "errors in its file"),
        "tests": Hint("semantic_query", {"query": f"tests for {place}"}, "its tests"),
        "lines": Hint("read", {"path": file, "offset": first, "limit": last - first + 1}, "its lines"),
    }[need]


def _about_place(step: Step, file: str) -> Hint:
    def within(key: str, **args: object) -> dict[str, object]:
        return {**args, key: file} if file else args

    if step.need in _OPERATIONS:
        operation, reason = _OPERATIONS[step.need]
        return Hint("lsp", {"operation": operation, "filePath": file, "line": step.line}, reason)
    window = {"offset": max(1, step.line - _WINDOW // 2), "limit": _WINDOW} if step.line else {}
    text = step.text
    overview = "what it holds and what depends on it" if file else "modules, entry points and central files"
    narrowing = "lists the candidates; plan again with one as `symbol`"
    return {
        "lines": Hint("read", {"path": file, **window}, "the file itself"),
        "listing": Hint("read", {"path": "."}, "lists the working directory"),
        "overview": Hint("code_orientation", within("focus"), overview),
        "search": Hint("semantic_query", within("scope", query=text), "finds the code that the task is about"),
        "tests": Hint("semantic_query", {"query": f"tests for {file}"}, "its tests"),
        "imports": Hint("semantic_query", {"query": f"deps of {file}"}, "its imports and importers"),
        "impact": Hint("code_impact", {"changeSetFiles": [file], "includeTests": True}, "dependents and tests"),
        "diagnostics": Hint("lsp", {"operation": "diagnostics", "filePath": file}, "its errors"),
        "word": Hint("semantic_grep", within("scopes", pattern=rf"\b{text}\b"), "where it occurs"),
        "literal": Hint("semantic_grep", within("scopes", pattern=text, literal=True), "where it occurs"),
        "compare": Hint("code_nav_compare", within("scope", symbol=text), "side by side"),
        "candidates": Hint("code_nav_find_definition", within("file", symbol=text), narrowing),
        "review": Hint("semantic_review", {"target": text}, "what those changes touch"),
    }[step.need]

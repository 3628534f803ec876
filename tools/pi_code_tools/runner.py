"""Runs a tool, command, completion or event by name. The pipe and the shell command both come through here."""

import re
from importlib import import_module
from typing import Any

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.structure import structure, unknown_name
from pi_code_bridge.workspace import session
from pi_code_bridge.workspace.context import Context, concurrently, in_thread

from .registry import COMMANDS, HANDLERS, TOOLS, manifest
from .render.gaps import error_text, tools_named
from .render.result import Result, finish

# These repeat what the session has seen, and would feed on their own output.
_UNRECORDED = ("code_nav_rank_context", "rank", "code_nav_plan_navigation", "nav")
_loaded: set[str] = set()


async def load(module: str) -> None:
    if module not in _loaded:
        await in_thread(import_module, module)
        _loaded.add(module)


async def run(ctx: Context, kind: str, name: str, args: Any) -> Any:
    if kind == "event":
        for module in manifest()["events"].get(name, []):
            await load(module)
        answers = await concurrently(lambda handler: handler(ctx), HANDLERS.get(name, []))
        return next((answer for answer in answers if answer is not None), None)
    if kind == "seen":
        return _record_read(ctx, name, args)
    declared = manifest()["tools" if kind == "tool" else "commands"]
    if name not in declared:
        raise BridgeError(unknown_name(kind, name, declared))
    await load(declared[name]["module"])
    if kind == "complete":
        complete = COMMANDS[name].complete
        return await complete(ctx, args) if complete else []
    try:
        result = await (_run_tool(ctx, name, args) if kind == "tool" else COMMANDS[name].run(ctx, args.strip()))
    except BridgeError as error:
        _activate(ctx, [*re.findall(r"\w+_\w+", str(error)), *tools_named([error, *error.gaps])])
        raise BridgeError(error_text(ctx, error)) from None
    if result is None:
        return None
    _activate(ctx, [*(hint.tool for hint in result.hints), *tools_named(result.found.gaps)])
    answer = finish(ctx, result)
    if (kind == "tool" or declared[name]["forModel"]) and not result.failed and name not in _UNRECORDED:
        session.record(ctx, name, answer["details"])
    return answer


def _record_read(ctx: Context, name: str, args: dict[str, Any]) -> None:
    """A read that pi answered itself."""
    first = max(1, int(args.get("offset") or 1))
    item = {"file": ctx.relative(ctx.path(args["path"])), "line": first, "endLine": first + int(args["lines"]) - 1}
    session.record(ctx, name, {"items": [item]})


async def _run_tool(ctx: Context, name: str, args: Any) -> Result | None:
    try:
        params: object = structure(args, TOOLS[name].params)
    except BridgeError as error:
        raise BridgeError(f"{name}: {error}") from None
    return await TOOLS[name].run(ctx, params)


def _activate(ctx: Context, names: list[str]) -> None:
    """A hint or an error that names an inactive tool must work if it is followed."""
    if named := [name for name in names if name in manifest()["tools"] and name != "read"]:
        ctx.host.activate(named)

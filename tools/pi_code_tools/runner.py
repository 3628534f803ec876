"""Runs a tool, command, completion or event by name. Every client comes through here."""

import time
from typing import Any

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.structure import structure, unknown_name
from pi_code_bridge.workspace import session
from pi_code_bridge.workspace.context import Context, concurrently, load_module
from pi_code_bridge.workspace.log import open_log
from pi_code_bridge.workspace.memory import Collector

from .registry import COMMANDS, HANDLERS, TOOLS, manifest
from .render.gaps import error_text, tools_named
from .render.result import Result, finish

# These repeat what the session has seen, and would feed on their own output.
_UNRECORDED = ("code_nav_rank_context", "rank", "code_nav_plan_navigation", "nav")


async def run(ctx: Context, kind: str, name: str, args: Any) -> Any:
    with ctx.workspace.answering():
        try:
            return await _answer(ctx, kind, name, args)
        finally:
            ctx.workspace.service(Collector).after_call()


async def _answer(ctx: Context, kind: str, name: str, args: Any) -> Any:
    if kind == "event":
        for module in manifest()["events"].get(name, []):
            await load_module(module)
        answers = await concurrently(lambda handler: handler(ctx), HANDLERS.get(name, []))
        return next((answer for answer in answers if answer is not None), None)
    if kind == "seen":
        return _record_read(ctx, name, args)
    declared = manifest()["tools" if kind == "tool" else "commands"]
    if name not in declared:
        raise BridgeError(unknown_name(kind, name, declared))
    await load_module(declared[name]["module"])
    if kind == "complete":
        complete = COMMANDS[name].complete
        return await complete(ctx, args) if complete else []
    started, outcome = time.perf_counter(), "failed"
    try:
        result = await (run_tool(ctx, name, args) if kind == "tool" else COMMANDS[name].run(ctx, args.strip()))
        outcome = result.found.status if result else "passed"
    except BridgeError as error:
        ctx.host.activate(tools_named([error, *error.gaps]))
        raise BridgeError(error_text(ctx, error)) from None
    finally:
        elapsed = round(1000 * (time.perf_counter() - started), 1)
        open_log(ctx.workspace.log_path).info("call", name=name, outcome=outcome, ms=elapsed)
    if result is None:
        return None
    # A hint or a cure that names an inactive tool must work if it is followed. The user alone decides about `read`.
    ctx.host.activate([*(hint.tool for hint in result.hints if hint.tool != "read"), *tools_named(result.found.gaps)])
    answer = finish(ctx, result)
    if (kind == "tool" or declared[name]["forModel"]) and not result.failed and name not in _UNRECORDED:
        session.record(ctx, name, answer["details"])
    return answer


def _record_read(ctx: Context, name: str, args: dict[str, Any]) -> None:
    """A read that pi answered itself."""
    first = max(1, int(args.get("offset") or 1))
    item = {"file": ctx.relative(ctx.path(args["path"])), "line": first, "endLine": first + int(args["lines"]) - 1}
    session.record(ctx, name, {"items": [item]})


async def run_tool(ctx: Context, name: str, args: Any) -> Result | None:
    await load_module(manifest()["tools"][name]["module"])
    tool = TOOLS[name]
    try:
        params: object = structure(args, tool.params)
    except BridgeError as error:
        raise BridgeError(f"{name}: {error}") from None
    result = await tool.run(ctx, params)
    if result and not tool.declared["writes"] and any(gap.kind == "changed_during_call" for gap in result.found.gaps):
        return await tool.run(Context(ctx.workspace, ctx.client, ctx.host), params)
    return result

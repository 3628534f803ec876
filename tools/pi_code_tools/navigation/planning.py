"""Planning the next hops, and ranking what the session has seen."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import count
from pi_code_bridge.features.planner.plan import MAX_HOPS, Plan, Request, plan
from pi_code_bridge.features.planner.recall import Recalled, recall
from pi_code_bridge.features.planner.routes import Step
from pi_code_bridge.workspace.context import Context

from ..clients.pi.activation import usable_tools
from ..registry import tool
from ..render.result import Hint, Result, Row
from ..render.rows import place, target_row
from .references import references_result
from .symbols import source_result

_MAX_TASK_CHARACTERS = 20_000
_MAX_CANDIDATES = 8
_STOP_WHEN = {
    "define": "the file and line are known",
    "inspect": "the source has been seen",
    "trace": "the uses are listed",
    "impact": "the affected callers and tests are known",
    "debug": "the faulty line is found",
    "discover": "a file or symbol is identified",
    "explain": "the source and one use have been seen",
}


@dataclass
class PlanNavigation:
    task: str
    symbol: str | None = None
    file: str | None = None
    mode: Literal["auto", "inspect", "define", "trace", "impact", "debug", "discover", "explain"] = "auto"
    limit: Annotated[int, Between(1)] = MAX_HOPS


@tool("code_nav_plan_navigation", "Unsure where to look? Gives the next 1-4 calls for a task.", active=True)
async def plan_navigation(ctx: Context, params: PlanNavigation) -> Result:
    if not params.task.strip() or len(params.task) > _MAX_TASK_CHARACTERS:
        raise BridgeError(f"Describe the task in words, in at most {_MAX_TASK_CHARACTERS:,} characters.")
    intent, tools = None if params.mode == "auto" else params.mode, await usable_tools(ctx)
    made = await plan(ctx, Request(params.task, params.symbol, params.file, intent, params.limit, tools))
    resolution = made.grounding.resolution
    rows = [target_row(ctx, target) for target in resolution.found.items[: 1 if resolution.target else _MAX_CANDIDATES]]
    summary = f"plan: {made.status} ({made.intent}, {made.confidence} confidence)"
    notes = [*made.grounding.notes, *resolution.notes]
    if made.status == "answer-now" and (target := resolution.target):
        # The earlier output may have been compacted away, so the answer is given again.
        answer = Result(f"defined at {place(ctx, target.location)}", resolution.found.with_items([target]), rows)
        if made.uses:
            answer = references_result(ctx, target, made.uses)
        elif made.intent != "define":
            answer = source_result(ctx, target, resolution.found)
        body = ["Already seen in this session, and unchanged since.", *notes, answer.summary, *answer.body]
        return Result(summary, answer.found, body, answer.fields | _fields(ctx, made), answer.hints, answer.more)
    labels = ["next", *["then"] * (len(made.steps) - 1)]
    lines = [f"{label}: {Hint(*step)}" for label, step in zip(labels, made.steps, strict=False)]
    lines += [f"if that fails: {Hint(*step)}" for step in made.fallbacks[:1]]
    ctx.host.activate([step.tool for step in (*made.steps, *made.fallbacks[:1]) if step.tool != "read"])
    found = resolution.found.with_items([resolution.target]) if resolution.target else resolution.found
    if not made.steps:
        found = Found.unavailable("none of the tools that this task needs is enabled in pi")
    return Result(summary, found, [*notes, *rows, *lines], _fields(ctx, made), more="name the class or the file")


def _fields(ctx: Context, made: Plan) -> dict[str, Any]:
    def described(step: Step) -> dict[str, Any]:
        return {"toolName": step.tool, "args": step.args, "reason": step.reason}

    def hops(steps: list[Step]) -> list[dict[str, Any]]:
        return [{"route": step.family, **described(step)} for step in steps]

    grounding, answer = made.grounding, {"reason": "this session has the answer, and its files are unchanged"}
    target = grounding.resolution.target
    path = target.source.path if target else grounding.path
    fields: dict[str, Any] = {
        "intent": made.intent,
        "plannerStatus": made.status,
        "confidence": made.confidence,
        "bestRoute": {"primary": "answer", **answer},
        "steps": hops(made.steps) or [{"route": "answer", **answer}],
        "fallbackSteps": hops(made.fallbacks[:1]),
        "stopWhen": [_STOP_WHEN[made.intent]],
        "evidence": {
            "symbol": target and target.symbol.qualified,
            "file": ctx.relative(path) if path else None,
            "candidates": grounding.resolution.found.total,
            "sessionCalls": len(made.history),
        },
        "freshSession": not made.history,
    }
    if made.steps:
        first = made.steps[0]
        fields |= {"bestRoute": {"primary": first.family, **described(first)}}
        fields |= {"nextTool": first.tool, "nextArgs": first.args}
    elif made.status != "answer-now":
        fields |= {"bestRoute": None, "steps": []}
    return fields


@dataclass
class RankContext:
    query: Annotated[str, "what matters now"] = ""
    limit: Annotated[int, Between(1, 100)] = 10


@tool("code_nav_rank_context", "Rank the files and symbols that this session has already seen. It searches nothing.")
async def rank_context(ctx: Context, params: RankContext) -> Result:
    found, calls, files, symbols = await recall(ctx, params.query[:_MAX_TASK_CHARACTERS], params.limit)
    guidance = ""
    if not calls:
        guidance = "This session is fresh: nothing has been seen yet, so search or read first."
    elif params.query and not any(recalled.matched for recalled in found.items):
        guidance = "Nothing seen so far matches the query; these are ranked by use."
    return Result(
        f"session: {count(files, 'file')} and {count(symbols, 'symbol')} from {count(calls, 'call')}",
        found,
        [*[guidance] * bool(guidance), *map(_recalled_row, found.items)],
        {
            "state": {"calls": calls, "files": files, "symbols": symbols},
            "freshSession": not calls,
            "guidance": guidance,
        },
        [Hint("semantic_query", {"query": params.query[:500]})] * bool(guidance and params.query.strip()),
        more="raise limit",
    )


def _recalled_row(recalled: Recalled) -> Row:
    file, line, target, score, tool_name, matched, changed = recalled
    name = f"{file}:{line} {target.symbol.kind} {target.symbol.qualified}" if target else file
    why = [f"matches {', '.join(matched)}"] * bool(matched) + ["changed since"] * changed
    item = {"file": file, "line": line, "evidence": "heuristic", "score": score, "changed": changed}
    item["lastTool"] = tool_name
    return Row(
        name + f" ({'; '.join(why)})" * bool(why), item | ({"symbol": target.symbol.qualified} if target else {})
    )

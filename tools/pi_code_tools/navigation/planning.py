"""`code_nav_plan_navigation`: the next hops."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import clip
from pi_code_bridge.features.planner.plan import Plan, plan
from pi_code_bridge.workspace.context import Context

from ..reading import as_range
from ..registry import tool, usable_tools
from ..render.gaps import error_text
from ..render.result import Hint, Result
from ..render.rows import place, target_row
from ..runner import run_tool
from .planned_calls import call_for
from .references import references_result
from .symbols import source_result

_MAX_TASK_CHARACTERS = 20_000
_MAX_CANDIDATES = 8
_MAX_HOPS = 4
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
    limit: Annotated[int, Between(1)] = _MAX_HOPS


@tool(
    "code_nav_plan_navigation",
    'Makes the best first call for a task in words, such as "callers of callers of X, and tests", and names the next.',
    active=True,
)
async def plan_navigation(ctx: Context, params: PlanNavigation) -> Result:
    if not params.task.strip() or len(params.task) > _MAX_TASK_CHARACTERS:
        raise BridgeError(f"Describe the task in words, in at most {_MAX_TASK_CHARACTERS:,} characters.")
    made = await plan(ctx, params.task, params.symbol, params.file, None if params.mode == "auto" else params.mode)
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
        return Result(
            summary, answer.found, body, answer.fields | _fields(ctx, made, [], []), answer.hints, answer.more
        )
    calls, fallbacks = await _calls(ctx, made, min(params.limit, _MAX_HOPS))
    fields = _fields(ctx, made, calls, fallbacks)
    if not calls:
        return Result(summary, Found.unavailable(Gap("no_tool_for_task")), [*notes, *rows], fields)
    ctx.host.activate([call.tool for call in calls[:1] if call.tool != "read"])  # `nextTool` must work as given
    if made.uses and resolution.target and calls[0].tool == "code_nav_find_references":
        answer = references_result(ctx, resolution.target, made.uses)
    else:
        answer = await _first_hop(ctx, calls[0])
    fields["steps"][0]["done"] = True
    # Only a hop that found nothing needs another way.
    following = [*calls[1:], *answer.hints] if answer.found.items else [*calls[1:], *fallbacks]
    body = [*notes, clip(f"ran {calls[0]._replace(reason='')}", 200), answer.summary, *answer.body]
    return Result(summary, answer.found, body, answer.fields | fields, following, answer.more)


async def _first_hop(ctx: Context, call: Hint) -> Result:
    """Every planned call only reads."""
    try:
        result = await run_tool(ctx, call.tool, call.args) or await run_tool(ctx, call.tool, as_range(call.args))
    except BridgeError as error:
        result = Result(error_text(ctx, error), Found.unavailable())
    assert result
    return result


async def _calls(ctx: Context, made: Plan, hops: int) -> tuple[list[Hint], list[Hint]]:
    """The calls that can be made here, and at most one to fall back on. With no other, that one leads."""
    tools = await usable_tools(ctx)
    calls = [call for step in made.steps if (call := await call_for(ctx, step)).tool in tools]
    fallbacks = [call for step in made.fallbacks if (call := await call_for(ctx, step)).tool in tools]
    return (calls[:hops], fallbacks[:1]) if calls else (fallbacks[:1], fallbacks[1:2])


def _route(call: Hint) -> str:
    if call.tool.startswith("code_nav_") or call.tool == "code_impact":
        return "code_nav"
    return {"read": "read", "lsp": "lsp_navigation"}.get(call.tool, "discovery")


def _fields(ctx: Context, made: Plan, calls: list[Hint], fallbacks: list[Hint]) -> dict[str, Any]:
    def described(call: Hint, key: str = "route") -> dict[str, Any]:
        return {key: _route(call), "toolName": call.tool, "args": call.args, "reason": call.reason}

    grounding, answer = made.grounding, {"reason": "this session has the answer, and its files are unchanged"}
    target = grounding.resolution.target
    path = target.source.path if target else grounding.path
    fields: dict[str, Any] = {
        "intent": made.intent,
        "plannerStatus": made.status,
        "confidence": made.confidence,
        "bestRoute": None,
        "steps": [described(call) for call in calls],
        "fallbackSteps": [described(call) for call in fallbacks],
        "stopWhen": [_STOP_WHEN[made.intent]],
        "evidence": {
            "symbol": target and target.symbol.qualified,
            "file": ctx.relative(path) if path else None,
            "candidates": grounding.resolution.found.total,
            "sessionCalls": len(made.history),
        },
        "freshSession": not made.history,
    }
    if calls:
        fields |= {"bestRoute": described(calls[0], "primary"), "nextTool": calls[0].tool, "nextArgs": calls[0].args}
    elif made.status == "answer-now":
        fields |= {"bestRoute": {"primary": "answer", **answer}, "steps": [{"route": "answer", **answer}]}
    return fields

"""Which of our tools the model is told about, and which names another extension holds."""

from typing import Any

from pi_code_bridge.workspace.config import Workflow
from pi_code_bridge.workspace.context import Context

from ....registry import manifest, on


def switchable() -> list[str]:
    """pi's own settings decide about `read`."""
    return [name for name in manifest()["tools"] if name != "read"]


def wanted(workflow: Workflow) -> list[str]:
    if workflow.activeTools is None:
        return [name for name in switchable() if manifest()["tools"][name]["active"]]
    return [name for name in switchable() if workflow.activeTools == "all" or name in workflow.activeTools]


def switch(ctx: Context, before: Workflow) -> None:
    """Follows a change of the setting. Tools that were loaded on demand stay."""
    now = wanted(ctx.config.workflow)
    ctx.host.tell("activate", tools=now, deactivate=[name for name in wanted(before) if name not in now])


@on("session_start")
async def apply_setting(ctx: Context) -> None:
    """A subagent's tools are those of its definition."""
    if ctx.config.workflow.activeTools is not None and not await ctx.host.ask("isSubagent"):
        switch(ctx, Workflow())


async def pi_tools(ctx: Context) -> list[dict[str, Any]]:
    return await ctx.host.ask("tools") or []


async def taken_names(ctx: Context) -> list[str]:
    return [
        f"`{tool['name']}` belongs to {tool['owner']}; remove that extension to use pi-code-bridge's"
        for tool in await pi_tools(ctx)
        if tool["name"] in manifest()["tools"] and not tool["ours"]
    ]

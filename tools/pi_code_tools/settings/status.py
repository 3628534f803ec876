"""`/supi-ci-status`."""

from pi_code_bridge.workspace.context import Context

from ..registry import command
from ..result import Result, finish
from ..servers.commands import show


@command("supi-ci-status", "Show language servers and settings problems in an overlay")
async def overlay(ctx: Context, args: str) -> Result | None:
    result = await show(ctx, args)
    return None if result and await ctx.host.ask("overlay", text=finish(result)["text"]) else result

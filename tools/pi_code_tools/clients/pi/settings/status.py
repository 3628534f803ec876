"""`/supi-ci-status`."""

from pi_code_bridge.workspace.context import Context

from ....registry import command
from ....render.result import Result, finish
from ..server_commands import show


@command("supi-ci-status", "Show language servers and settings problems in an overlay")
async def overlay(ctx: Context, args: str) -> Result | None:
    result = await show(ctx, args)
    return None if result and await ctx.host.ask("overlay", text=finish(ctx, result)["text"]) else result

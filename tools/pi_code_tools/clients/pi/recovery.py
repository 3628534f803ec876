"""Undoes a refactor whose process died. It loads at every start of pi, so its imports stay light."""

from pi_code_bridge.features.change.journal import recover_at_start
from pi_code_bridge.workspace.context import Context

from ...registry import on


@on("session_start")
@on("writer_died")
async def recover(ctx: Context) -> None:
    if undone := await recover_at_start(ctx):
        ctx.host.notify(undone.notice, "warning")

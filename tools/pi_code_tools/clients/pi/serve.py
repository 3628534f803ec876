"""The entry point that the shim starts."""

from pi_code_bridge.worker.dispatch import serve
from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.listing import is_project

from ...registry import manifest, on
from ...runner import load, run


def main() -> None:
    serve(run)


@on("first_prompt")
async def head_start(ctx: Context) -> None:
    """Work that the first call would wait for, done while the model reads the first prompt. It starts no server."""
    if is_project(ctx.workspace.root):
        ctx.workspace.start(in_thread, ctx.workspace.tree.snapshot)
    ctx.workspace.start(load, "cattrs", manifest()["tools"]["read"]["module"])

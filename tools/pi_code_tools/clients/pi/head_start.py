"""Work that the first call would wait for, done while the model reads the first prompt. It starts no server."""

from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.listing import is_project

from ...registry import manifest, on
from ...runner import load


@on("first_prompt")
async def head_start(ctx: Context) -> None:
    async def prepare() -> None:
        if is_project(ctx.workspace.root):
            ctx.workspace.start(in_thread, ctx.workspace.tree.snapshot)
        for module in ("cattrs", manifest()["tools"]["read"]["module"]):
            await load(module)

    ctx.workspace.start(prepare)

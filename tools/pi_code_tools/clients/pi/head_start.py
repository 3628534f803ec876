"""Work that the first call would wait for, done while the model reads the first prompt. It starts no server."""

from pi_code_bridge.workspace.context import Context, in_thread, load_module
from pi_code_bridge.workspace.listing import is_project

from ...registry import manifest, on

_MAX_BYTES = 96 << 20  # a larger project is read only when a tool needs it


@on("first_prompt")
async def head_start(ctx: Context) -> None:
    ctx.workspace.start(_prepare, Context(ctx.workspace, ctx.client))


async def _prepare(ctx: Context) -> None:
    """What most calls need comes first. A call that arrives meanwhile holds the rest back."""
    snapshot = await ctx.snapshot() if is_project(ctx.workspace.root) else None
    if snapshot:
        await load_module("pi_code_bridge.analysis.catalog")
        from pi_code_bridge.analysis.catalog import Catalog

        ctx.workspace.service(Catalog).warm_parser(snapshot)
    readers = (tool["module"] for tool in manifest()["tools"].values() if tool["active"] and not tool["writes"])
    for module in ("cattrs", *readers):
        await ctx.workspace.idle()
        await load_module(module)
    if snapshot and sum(entry.size for entry in snapshot.entries.values()) < _MAX_BYTES:
        for only_code in (True, False):
            await ctx.workspace.idle()
            await in_thread(snapshot.sources, None, None, only_code)

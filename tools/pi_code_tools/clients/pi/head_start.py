"""Work that the first call would wait for, done while the model reads the first prompt. It starts no server."""

from functools import partial

from pi_code_bridge.workspace.context import Context, in_thread, load_module
from pi_code_bridge.workspace.project import is_project

from ...registry import manifest, on

_MAX_BYTES = 96 << 20  # a larger project is read only when a tool needs it
_SHARED_MODULES = ("cattrs", "pi_code_bridge.analysis.targets", "pi_code_bridge.analysis.references")


@on("first_prompt")
async def head_start(ctx: Context) -> None:
    ctx.workspace.start(_prepare, Context(ctx.workspace, ctx.client))


async def _prepare(ctx: Context) -> None:
    """What most calls need comes first. A call that arrives meanwhile holds the rest back."""
    await ctx.workspace.idle()  # pi waits for the events of its start
    for module in _SHARED_MODULES:
        await load_module(module)
    from pi_code_bridge.analysis.catalog import Catalog

    if snapshot := await ctx.snapshot() if is_project(ctx.workspace.root) else None:
        ctx.workspace.service(Catalog).warm_parser(snapshot)
    for tool in manifest()["tools"].values():
        if tool["active"] and not tool["writes"]:
            await ctx.workspace.idle()
            await load_module(tool["module"])
    if snapshot and sum(entry.size for entry in snapshot.entries.values()) < _MAX_BYTES:
        for only_code in (True, False):
            await ctx.workspace.idle()
            await in_thread(partial(snapshot.sources, code=only_code))

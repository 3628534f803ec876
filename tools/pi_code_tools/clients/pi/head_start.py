"""Work that the first call would wait for, done while the model reads the first prompt. It starts no server."""

import anyio

from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.listing import is_project

from ...registry import manifest, on
from ...runner import load

_MAX_BYTES = 96 << 20  # a larger project is read only when a tool needs it
_DELAY_SECONDS = 1  # a call that comes sooner should not share the interpreter with work that it may not need


@on("first_prompt")
async def head_start(ctx: Context) -> None:
    ctx.workspace.start(_load_tools)
    if is_project(ctx.workspace.root):
        ctx.workspace.start(_read_project, Context(ctx.workspace, ctx.client))


async def _load_tools() -> None:
    await anyio.sleep(_DELAY_SECONDS)
    readers = (tool for tool in manifest()["tools"].values() if tool["active"] and not tool["writes"])
    await load("cattrs", *(tool["module"] for tool in readers))


async def _read_project(ctx: Context) -> None:
    snapshot = await ctx.snapshot()
    if sum(entry.size for entry in snapshot.entries.values()) < _MAX_BYTES:
        await in_thread(lambda: snapshot.sources(code=True))
        await anyio.sleep(_DELAY_SECONDS)
        await in_thread(snapshot.sources)

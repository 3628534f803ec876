"""Work that can wait does so while a call is under way."""

import anyio


def test_idle_comes_after_the_last_of_overlapping_calls(bridge):
    order = []

    async def overlap(ctx):
        async def call(seconds):
            with ctx.workspace.answering():
                await anyio.sleep(seconds)
                order.append(seconds)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(call, 0.01)
            await anyio.sleep(0)
            tasks.start_soon(call, 0.05)
            await ctx.workspace.idle()
            order.append("idle")

    bridge({}).engine(overlap)
    assert order == [0.01, 0.05, "idle"]

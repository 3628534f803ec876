"""Work that can wait does so while a call is under way."""

import gc
import weakref

import anyio

from pi_code_bridge.workspace import memory
from pi_code_bridge.workspace.host import Host
from support.pi import wait_until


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


def test_cycles_are_collected_after_a_call_that_grew_the_heap(bridge, monkeypatch):
    monkeypatch.setattr(memory, "_LULL_SECONDS", 0.01)
    monkeypatch.setattr(memory, "_GROWTH", 0)
    tools, cycle = bridge({"a.py": "a = 1\n"}), Host()
    cycle.own, alive = cycle, weakref.ref(cycle)
    gc.disable()
    try:
        del cycle
        assert alive()
        tools.tool("read", path="a.py", symbol="a")
        wait_until(lambda: not alive())
    finally:
        gc.enable()

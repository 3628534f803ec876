"""The worker's life: handshake, concurrent calls, cancellation and exit."""

import os
import signal
import sys
import traceback
from collections.abc import Awaitable, Callable
from typing import Any

import anyio

from ..core.errors import BridgeError
from ..workspace.context import Context, Places
from ..workspace.lifetime import open_workspace
from ..workspace.log import open_log
from ..workspace.memory import tune_interpreter
from ..workspace.process import kill_tree
from .callbacks import PipeHost, deliver
from .pipe import Pipe
from .wire import PROTOCOL, Message

Run = Callable[[Context, str, str, Any], Awaitable[Any]]


async def _answer(ctx: Context, run: Run, call: Message, pipe: Pipe, running: dict[int, anyio.CancelScope]) -> None:
    """Every call gets exactly one last frame."""
    key, failure = call["id"], "Operation aborted"
    try:
        with running[key]:
            value = await run(ctx, call["kind"], call["name"], call["args"])
            pipe.send({"type": "result", "id": key, "value": value})
            return
    except Exception as error:
        failure = failure_text(ctx, call["name"], error)
    finally:
        del running[key]
    pipe.send({"type": "error", "id": key, "message": failure[:20_000]})


def failure_text(ctx: Context, name: str, error: Exception) -> str:
    """Call it while handling the error: the trace of a bug is logged."""
    if isinstance(error, BridgeError):
        return str(error)
    open_log(ctx.workspace.log_path).exception("call failed", name=name)
    return f"{name} failed: {error!r}. The trace is in {ctx.workspace.log_path}."


async def _serve(pipe: Pipe, run: Run) -> None:
    messages = pipe.messages()
    if (hello := await anext(messages, None)) is None:
        return
    pipe.send({"type": "hello", "protocol": PROTOCOL})
    if hello.get("protocol") != PROTOCOL:
        return
    cwd = hello["places"].pop("cwd")
    running: dict[int, anyio.CancelScope] = {}
    async with open_workspace(cwd, Places(**hello["places"])) as workspace:
        client = workspace.connect(cwd, PipeHost(pipe, None))
        async for message in messages:
            if message["type"] == "call":
                running[message["id"]] = anyio.CancelScope()
                ctx = Context(workspace, client, PipeHost(pipe, message["id"]))
                workspace.start(_answer, ctx, run, message, pipe, running)
            elif message["type"] == "reply":
                deliver(message)
            elif scope := running.get(message["id"]):
                scope.cancel()
        for scope in running.values():
            scope.cancel()
    open_log(workspace.log_path).flush()


def serve(run: Run) -> None:
    """Answers calls until standard input ends, then takes every descendant along."""
    tune_interpreter()
    pipe = Pipe()

    async def main() -> None:
        try:
            await _serve(pipe, run)
        except Exception:
            traceback.print_exc()
        # From inside the loop, which would otherwise wait for abandoned threads.
        pipe.flush(0.2)
        kill_tree(os.getpid())
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)  # orphans whose parent died earlier
        os._exit(0)

    anyio.run(main)

"""The worker's life: handshake, concurrent calls, cancellation and exit."""

import os
import signal
import sys
import traceback
from collections.abc import Awaitable, Callable
from typing import Any, NoReturn

import anyio

from ..core.errors import BridgeError
from ..workspace.context import Context, Places, Workspace
from ..workspace.lifetime import open_workspace, tune_interpreter
from ..workspace.log import open_log
from ..workspace.process import kill_tree
from .callbacks import Callbacks, PipeHost
from .pipe import Pipe
from .wire import PROTOCOL, Message

Run = Callable[[Context, str, str, Any], Awaitable[Any]]


class _Calls:
    def __init__(self, workspace: Workspace, cwd: str, callbacks: Callbacks, run: Run) -> None:
        self._client = workspace.connect(cwd, PipeHost(callbacks, None))
        self._workspace, self._callbacks, self._run = workspace, callbacks, run
        self._running: dict[int, anyio.CancelScope] = {}

    def handle(self, message: Message) -> None:
        if message["type"] == "call":
            self._running[message["id"]] = anyio.CancelScope()
            self._workspace.start(self._answer, message)
        elif message["type"] == "reply":
            self._callbacks.deliver(message)
        elif scope := self._running.get(message["id"]):
            scope.cancel()

    def cancel_all(self) -> None:
        for scope in self._running.values():
            scope.cancel()

    async def _answer(self, call: Message) -> None:
        """Every call gets exactly one last frame."""
        key, send = call["id"], self._callbacks.pipe.send
        ctx = Context(self._workspace, self._client, PipeHost(self._callbacks, key))
        failure = "Operation aborted"
        with self._running[key]:
            try:
                send(
                    {
                        "type": "result",
                        "id": key,
                        "value": await self._run(ctx, call["kind"], call["name"], call["args"]),
                    }
                )
                failure = ""
            except BridgeError as error:
                failure = str(error)
            except Exception as error:
                open_log(self._workspace.log_path).exception("call failed", name=call["name"])
                failure = f"{call['name']} failed: {error!r}. The trace is in {self._workspace.log_path}."
        del self._running[key]
        if failure:
            send({"type": "error", "id": key, "message": failure[:20_000]})


async def _serve(pipe: Pipe, run: Run) -> None:
    messages = pipe.messages()
    if (hello := await anext(messages, None)) is None:
        return
    pipe.send({"type": "hello", "protocol": PROTOCOL})
    if hello.get("protocol") != PROTOCOL:
        return
    callbacks = Callbacks(pipe)
    cwd = hello["places"].pop("cwd")
    async with open_workspace(cwd, Places(**hello["places"])) as workspace:
        calls = _Calls(workspace, cwd, callbacks, run)
        async for message in messages:
            calls.handle(message)
        calls.cancel_all()


def serve(run: Run) -> NoReturn:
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
    raise AssertionError("unreachable")

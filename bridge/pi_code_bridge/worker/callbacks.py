"""Requests from the worker back to pi."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

import anyio

from ..core.errors import BridgeError
from ..workspace.host import Host
from .pipe import Pipe
from .wire import Message


@dataclass
class _Question:
    answered: anyio.Event = field(default_factory=anyio.Event)
    reply: Message = field(default_factory=dict)


class Callbacks:
    def __init__(self, pipe: Pipe) -> None:
        self.pipe = pipe
        self._ids = count(1)
        self._open: dict[int, _Question] = {}

    async def ask(self, request: Message) -> Any:
        question = self._open[key := next(self._ids)] = _Question()
        try:
            self.pipe.send({**request, "id": key})
            await question.answered.wait()
        finally:
            del self._open[key]
        if "error" in question.reply:
            raise BridgeError(f"pi could not carry out `{request['action']}`: {question.reply['error']}")
        return question.reply.get("value")

    def deliver(self, reply: Message) -> None:
        if question := self._open.get(reply["id"]):
            question.reply = reply
            question.answered.set()


class PipeHost(Host):
    """pi, on behalf of one call, or of the session where `call` is None."""

    def __init__(self, callbacks: Callbacks, call: int | None) -> None:
        super().__init__()
        self._callbacks = callbacks
        self._request = {"type": "request", "call": call}

    def tell(self, action: str, **arguments: object) -> None:
        self._callbacks.pipe.send({**self._request, "action": action, "args": arguments})

    async def ask(self, action: str, **arguments: object) -> Any:
        return await self._callbacks.ask({**self._request, "action": action, "args": arguments})

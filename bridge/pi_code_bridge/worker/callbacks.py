"""Requests from the worker back to pi."""

import asyncio
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from ..core.errors import BridgeError
from ..workspace.host import Host
from .pipe import Pipe
from .wire import Message

_ids = count(1)
_awaited: WeakValueDictionary[int, asyncio.Future[Message]] = WeakValueDictionary()


def deliver(reply: Message) -> None:
    if (future := _awaited.pop(reply["id"], None)) and not future.cancelled():
        future.set_result(reply)


class PipeHost(Host):
    """pi, on behalf of one call, or of the session where `call` is None."""

    def __init__(self, pipe: Pipe, call: int | None) -> None:
        super().__init__()
        self._pipe = pipe
        self._request = {"type": "request", "call": call}

    def tell(self, action: str, **arguments: object) -> None:
        self._pipe.send({**self._request, "action": action, "args": arguments})

    async def ask(self, action: str, **arguments: object) -> Any:
        future = _awaited[key := next(_ids)] = asyncio.get_running_loop().create_future()
        self._pipe.send({**self._request, "action": action, "args": arguments, "id": key})
        if "error" in (reply := await future):
            raise BridgeError(f"pi could not carry out `{action}`: {reply['error']}")
        return reply.get("value")

"""JSON-RPC with a child process. Sending never waits, so an abort cannot leave half a message behind."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import anyio
from anyio.abc import Process

from ..core.gaps import Gap
from ..core.words import clip
from ..workspace.log import open_log
from .framing import Decoder, Json, ServerError, encode

_TRY_AGAIN = (-32800, -32801, -32802)  # the server dropped the request, as its state moved on
_STDERR_BYTES = 4096
_STACK = re.compile(r"(?im)^(stack backtrace:|traceback .*|\s+(\d+: |at |File \").*)")  # the log keeps it
_EXIT_POLL_SECONDS = 0.5  # a child that holds the pipes open hides its parent's end
_IN_FLIGHT = 64
_PIPE_ERRORS = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


class Connection:
    def __init__(self, process: Process, handle: Callable[[str, Any], Any], name: str, log_path: str) -> None:
        self.process = process
        self.ended: Gap | None = None  # why no more answers will come
        self.stderr = b""
        self.install = ""  # how to get the server, should the process exit
        self.spell_uri: Callable[[str], str] | None = None  # for a server that misreads the usual spelling
        self._name, self._log_path = name, log_path
        self._handle = handle
        self._ids = count(1)
        self._replies: dict[int, Json | None] = {}
        self._outbox: list[bytes] = []
        self._to_write = anyio.Event()
        self._news = anyio.Event()

    async def run(self) -> None:
        """Serves the pipes until the server closes them or breaks the protocol."""
        stderr_closed = anyio.Event()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._write)
            tasks.start_soon(self._read_stderr, stderr_closed)
            try:
                await self._read()
                with anyio.move_on_after(0.3):
                    await stderr_closed.wait()
                    await self.process.wait()
                self.end(self.exit_reason())
            except ServerError as error:
                self.end(error.gap)
            tasks.cancel_scope.cancel()

    def end(self, reason: Gap) -> None:
        self.ended = self.ended or reason
        self.wake()

    def notify(self, method: str, params: Any = None) -> None:
        self._send({"method": method} if params is None else {"method": method, "params": params})

    async def until(self, holds: Callable[[], object]) -> None:
        """Waits until the server's messages have made something true."""
        while not holds():
            if self.ended:
                raise ServerError(self.ended)
            exited = self.process.returncode is not None
            with anyio.move_on_after(_EXIT_POLL_SECONDS) as waiting:
                await self._news.wait()
            if exited and waiting.cancelled_caught:
                self.end(self.exit_reason())

    async def request(self, method: str, params: Any = None) -> Any:
        results: dict[int, Any] = {}
        await self.request_all(method, [params], results)
        if isinstance(results[0], ServerError):
            raise results[0]
        return results[0]

    async def request_all(self, method: str, params: Sequence[Any], results: dict[int, Any]) -> None:
        """Pipelined. Each result or ServerError is stored under its index, so a deadline keeps what has arrived."""
        unsent, flying, pause = list(range(len(params)))[::-1], dict[int, int](), 0.005
        began = time.monotonic()
        try:
            while unsent or flying:
                while unsent and len(flying) < _IN_FLIGHT:
                    index, number = unsent.pop(), next(self._ids)
                    flying[number], self._replies[number] = index, None
                    body = {} if params[index] is None else {"params": params[index]}
                    self._send({"id": number, "method": method, **body})
                await self.until(lambda: any(self._replies[number] for number in flying))
                dropped = False
                for number in [number for number in flying if self._replies[number]]:
                    index, result = flying.pop(number), _outcome(method, self._replies.pop(number) or {})
                    if isinstance(result, ServerError) and result.code in _TRY_AGAIN:
                        unsent.append(index)
                        dropped = True
                    else:
                        results[index] = result
                if dropped:
                    await anyio.sleep(pause := min(2 * pause, 0.25))
        finally:
            for number in flying:
                if not self._replies.pop(number):
                    self.notify("$/cancelRequest", {"id": number})
            ms = round((time.monotonic() - began) * 1000)
            open_log(self._log_path).info("request", server=self._name, method=method, count=len(params), ms=ms)

    def close_input(self) -> None:
        self._outbox.append(b"")
        self._to_write.set()

    def exit_reason(self) -> Gap:
        said = _STACK.sub("", self.stderr.decode(errors="replace"))
        last_words = " ".join(said.split())[-300:].rstrip(".")
        gap = Gap("server_exited", subject=str(self.process.returncode), detail=last_words and f": {last_words}")
        return Gap("to_install", detail=self.install, cause=gap) if self.install else gap

    def _send(self, message: Json) -> None:
        if self.spell_uri:
            message = _respelled(message, self.spell_uri)
        if not self.ended:
            self._outbox.append(encode(message))
            self._to_write.set()

    def wake(self) -> None:
        """Has every `until` look again."""
        self._news.set()
        self._news = anyio.Event()

    async def _write(self) -> None:
        assert self.process.stdin
        with suppress(*_PIPE_ERRORS):
            while True:
                await self._to_write.wait()
                frames, self._outbox, self._to_write = self._outbox, [], anyio.Event()
                await self.process.stdin.send(b"".join(frames))
                if b"" in frames:
                    return await self.process.stdin.aclose()

    async def _read_stderr(self, closed: anyio.Event) -> None:
        assert self.process.stderr
        with suppress(*_PIPE_ERRORS):
            async for data in self.process.stderr:
                self.stderr = (self.stderr + data)[-_STDERR_BYTES:]
        closed.set()

    async def _read(self) -> None:
        assert self.process.stdout
        decoder = Decoder()
        with suppress(*_PIPE_ERRORS):
            async for data in self.process.stdout:
                for message in decoder.feed(data):
                    self._receive(message)
                self.wake()

    def _receive(self, message: Json) -> None:
        number = message.get("id")
        if "method" not in message:
            if isinstance(number, int) and number in self._replies:
                self._replies[number] = message
            return
        try:
            reply = {"result": self._handle(message["method"], message.get("params"))}
        except NotImplementedError:
            reply = {"error": {"code": -32601, "message": "method not found"}}
        except (LookupError, TypeError, AttributeError, ValueError):
            reply = {"error": {"code": -32602, "message": "invalid params"}}
        if number is not None:
            self._send({"id": number, **reply})


def _respelled(value: Any, spell: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_respelled(item, spell) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: spell(item) if key in ("uri", "rootUri") else _respelled(item, spell) for key, item in value.items()}


def _outcome(method: str, reply: Json) -> Any:
    if not (error := reply.get("error")):
        return reply.get("result")
    message, code = (error.get("message"), error.get("code", 0)) if isinstance(error, dict) else (error, 0)
    detail = clip(" ".join(str(message).split()), 300)
    return ServerError(Gap("request_refused", subject=method.rpartition("/")[2], detail=detail), code)

"""The worker's standard input and output, kept from everything else in the process."""

import os
import queue
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

import anyio
import anyio.to_thread

from .wire import FrameDecoder, Message, encode

_CHUNK_BYTES = 1 << 16


class Pipe:
    def __init__(self) -> None:
        # A stray print, or a child that inherits 0 and 1, must not reach the shim.
        self._input, self._output = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._frames: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_frames, daemon=True)
        self._writer.start()

    def send(self, message: Message) -> None:
        """Never blocks, is safe from any thread, and cannot be cancelled halfway through a frame."""
        self._frames.put(encode(message))

    async def messages(self) -> AsyncIterator[Message]:
        """Ends when the shim closes its end, which it also does by dying."""
        decoder = FrameDecoder()
        own_thread = anyio.CapacityLimiter(1)  # so that busy calls cannot hold up a cancel
        while chunk := await anyio.to_thread.run_sync(self._read, abandon_on_cancel=True, limiter=own_thread):
            for message in decoder.feed(chunk):
                yield message

    def flush(self, seconds: float) -> None:
        self._frames.put(None)
        self._writer.join(seconds)

    def _read(self) -> bytes:
        with suppress(OSError):
            return os.read(self._input, _CHUNK_BYTES)
        return b""

    def _write_frames(self) -> None:
        with suppress(OSError), open(self._output, "wb") as output:
            while (frame := self._frames.get()) is not None:
                output.write(frame)
                output.flush()

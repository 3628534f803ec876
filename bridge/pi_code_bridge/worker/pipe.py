"""The worker's standard input and output, kept from everything else in the process."""

import asyncio
import os
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from .wire import FrameDecoder, Message, encode

_CHUNK_BYTES = 1 << 16


class Pipe:
    def __init__(self) -> None:
        # A stray print, or a child that inherits 0 and 1, must not reach the shim.
        self._input, self._output = os.dup(0), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._writer = ThreadPoolExecutor(1)

    def send(self, message: Message) -> None:
        """Never blocks, is safe from any thread, and cannot be cancelled halfway through a frame."""
        self._writer.submit(self._write, encode(message))

    async def messages(self) -> AsyncIterator[Message]:
        """Ends when the shim closes its end, which it also does by dying."""
        decoder, loop = FrameDecoder(), asyncio.get_running_loop()
        reader = ThreadPoolExecutor(1)  # its own, so that busy calls cannot hold up a cancel
        with suppress(OSError):
            while chunk := await loop.run_in_executor(reader, os.read, self._input, _CHUNK_BYTES):
                for message in decoder.feed(chunk):
                    yield message

    def flush(self, seconds: float) -> None:
        wait([self._writer.submit(self._write, b"")], seconds)

    def _write(self, frame: bytes) -> None:
        self._output.write(frame)
        self._output.flush()

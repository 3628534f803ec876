"""Frames: a four-byte big-endian length, then one msgpack map. Touches no pipe."""

from typing import Any

import msgpack

PROTOCOL = 1
MAX_FRAME_BYTES = 32 << 20
_HEADER = 4

Message = dict[str, Any]


class WireError(Exception):
    """The stream cannot be trusted from here on."""


def encode(message: Message) -> bytes:
    body: bytes = msgpack.packb(message, unicode_errors="replace")
    _check_size(len(body))
    return len(body).to_bytes(_HEADER) + body


def _check_size(size: int) -> None:
    if size > MAX_FRAME_BYTES:
        raise WireError(f"a frame of {size:,} bytes is over the limit of {MAX_FRAME_BYTES >> 20} MB")


class FrameDecoder:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> list[Message]:
        """The messages that this chunk completes."""
        self._buffer += chunk
        messages = []
        while len(self._buffer) >= _HEADER:
            _check_size(size := int.from_bytes(self._buffer[:_HEADER]))
            if len(self._buffer) < (end := _HEADER + size):
                break
            try:
                message = msgpack.unpackb(self._buffer[_HEADER:end])
            except (ValueError, TypeError) as error:
                raise WireError(f"a frame is not msgpack: {error!r}") from None
            if not isinstance(message, dict):
                raise WireError("a frame is not a map")
            messages.append(message)
            del self._buffer[:end]
        return messages

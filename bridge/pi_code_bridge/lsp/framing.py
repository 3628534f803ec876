"""The protocol's framing, with no pipe in sight."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_FRAME_BYTES = 128 << 20
_MAX_HEADER_BYTES = 64 << 10  # roomy, since some launchers print a banner first
_LENGTH = re.compile(rb"content-length: *(\d{1,18})", re.IGNORECASE)

Json = dict[str, Any]


class ServerError(Exception):
    """A server's trouble, worded to follow its name: `timed out after 60 s`."""

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code


def encode(message: Json) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Decoder:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._length: int | None = None

    def feed(self, data: bytes) -> Iterator[Json]:
        self._buffer += data
        while (length := self._body_length()) is not None and len(self._buffer) >= length:
            text = self._buffer[:length].decode(errors="replace")
            del self._buffer[:length]
            self._length = None
            try:
                message = json.loads(text)
            except (ValueError, RecursionError):
                message = None
            if not isinstance(message, dict):
                raise ServerError("sent a message that is not a JSON object")
            yield message

    def _body_length(self) -> int | None:
        if self._length is None:
            end = self._buffer.find(b"\r\n\r\n", 0, _MAX_HEADER_BYTES)
            if end < 0 and len(self._buffer) < _MAX_HEADER_BYTES:
                return None
            if not (match := _LENGTH.search(self._buffer, 0, max(end, 0))):
                raise ServerError("does not speak the Language Server Protocol on its standard output")
            if (length := int(match[1])) > MAX_FRAME_BYTES:
                raise ServerError(f"sent a message over the limit of {MAX_FRAME_BYTES >> 20} MB")
            self._length = length
            del self._buffer[: end + 4]
        return self._length

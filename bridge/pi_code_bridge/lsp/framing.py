"""The protocol's framing, with no pipe in sight."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..core.gaps import Gap

MAX_FRAME_BYTES = 128 << 20
_MAX_HEADER_BYTES = 64 << 10  # roomy, since some launchers print a banner first
_LENGTH = re.compile(rb"content-length: *(\d{1,18})", re.IGNORECASE)

Json = dict[str, Any]


class ServerError(Exception):
    """A server's trouble, to be told with `Launch.says`."""

    def __init__(self, gap: Gap, code: int = 0) -> None:
        self.gap = gap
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
                raise ServerError(Gap("not_json"))
            yield message

    def _body_length(self) -> int | None:
        if self._length is None:
            end = self._buffer.find(b"\r\n\r\n", 0, _MAX_HEADER_BYTES)
            if end < 0 and len(self._buffer) < _MAX_HEADER_BYTES:
                return None
            if not (match := _LENGTH.search(self._buffer, 0, max(end, 0))):
                raise ServerError(Gap("not_lsp"))
            if (length := int(match[1])) > MAX_FRAME_BYTES:
                raise ServerError(Gap("message_too_long", limit=MAX_FRAME_BYTES >> 20))
            self._length = length
            del self._buffer[: end + 4]
        return self._length

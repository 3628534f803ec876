"""From a file on disk to its text."""

import io
import os
import stat
import tokenize
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, lookup
from contextlib import suppress

from ..core.errors import BridgeError
from ..core.gaps import Gap
from ..core.notebook import read_notebook
from ..core.source import Source
from .languages import family_of, is_notebook

MAX_FILE_BYTES = 16 << 20
BINARY = "binary file"
UTF_16 = "UTF-16 text; save it as UTF-8"
_BLOCK_BYTES = 8192
_HEAD_BYTES = 1024
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)  # a FIFO must not block


class Unreadable(BridgeError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"Cannot read {path}: {reason}.")
        self.gap = Gap("files_not_read", (path,), detail=reason)
        self.reason = reason


def read_source(path: str, size: int = 0) -> Source:
    """The text file as it is on disk now. `size` is what it was listed with, if it was."""
    try:
        return source_of(path, _stored(path, size))
    except OSError as error:
        raise Unreadable(path, (error.strerror or str(error)).lower()) from None


def _stored(path: str, size: int) -> bytes:
    """Without a file object, which would double the time that a project takes to read."""
    file = os.open(path, _OPEN_FLAGS)
    try:
        if 0 < size <= MAX_FILE_BYTES:
            if len(data := os.read(file, size + 1)) == size:
                return data
            os.lseek(file, 0, os.SEEK_SET)
        status = os.fstat(file)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(path, "is a directory" if stat.S_ISDIR(status.st_mode) else "not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            if b"\0" in (head := os.read(file, _BLOCK_BYTES)):
                return head
            raise Unreadable(path, f"over the limit of {MAX_FILE_BYTES >> 20} MB")
        data = os.read(file, status.st_size + 1)
        while len(data) != status.st_size and (more := os.read(file, _BLOCK_BYTES)):
            data += more
        return data
    finally:
        os.close(file)


def source_of(path: str, stored: bytes) -> Source:
    """The text that a file's bytes stand for."""
    if b"\0" in stored:
        utf16 = stored.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        raise Unreadable(path, UTF_16 if utf16 else BINARY)
    if is_notebook(path) and (notebook := read_notebook(stored)):
        return Source(path, notebook.text, notebook=notebook)
    if not (encoding := _declared_encoding(path, stored)):
        return Source(path, stored)
    with suppress(UnicodeError, LookupError):
        if (text := stored.decode(encoding)).encode(encoding) == stored:
            return Source(path, text.encode(), encoding)
    raise Unreadable(path, f"it does not convert from {encoding} and back")


def _declared_encoding(path: str, stored: bytes) -> str:
    """That of a Python file's `coding:` line, unless it is UTF-8."""
    if stored.find(b"coding", 0, _HEAD_BYTES) < 0 or family_of(path) != "python":
        return ""
    head = stored[:_HEAD_BYTES]
    try:
        # Python itself allows the declared encoding in these first lines, but `tokenize` does not.
        encoding, _ = tokenize.detect_encoding(io.BytesIO(head.decode("ascii", "backslashreplace").encode()).readline)
    except SyntaxError:
        return ""
    except LookupError:
        raise Unreadable(path, "it does not convert from its declared encoding") from None
    return "" if lookup(encoding).name.startswith("utf-8") else encoding


def on_disk(path: str) -> Source | None:
    try:
        return read_source(path)
    except Unreadable:
        return None

"""The program of an indexing process (see pool.py). It imports as little as it can."""

import gc
import os
import sys
from collections.abc import Callable

import msgpack

from ..core.source import Source


def _source(path: bytes, stored: bytes, is_text: bool) -> Source:
    if is_text:
        return Source(os.fsdecode(path), stored)
    from ..workspace.reading import source_of  # a third of this program's start

    return source_of(os.fsdecode(path), stored)


def serve(make: Callable[[Source], object]) -> None:
    if "patient" in sys.argv and hasattr(os, "nice"):
        os.nice(15)
    gc.set_threshold(100_000)  # extraction makes many objects and few cycles
    for batch in msgpack.Unpacker(open(0, "rb", buffering=0), read_size=1 << 20):  # noqa: SIM115
        sys.stdout.buffer.write(msgpack.packb([make(_source(*row)) for row in batch]))
        sys.stdout.buffer.flush()

"""Failures that are meant to be read by the caller."""

from collections.abc import Sequence
from typing import Any


class BridgeError(Exception):
    """Bad input or a refusal. A cure that takes a tool is given by its key, and worded with the gaps."""

    def __init__(self, message: str, *, gaps: Sequence[Any] = (), cure: str = "") -> None:
        super().__init__(message)
        self.gaps = gaps
        self.cure = cure

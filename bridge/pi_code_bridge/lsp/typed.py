"""The richer replies, as lsprotocol's types. It takes 0.4 s to import, so only modules loaded on need import this."""

from typing import TypeVar

from lsprotocol import converters

T = TypeVar("T")
converter = converters.get_converter()


def each(reply: object, kind: type[T]) -> list[T]:
    """A list in a reply; null is an empty one."""
    if not isinstance(reply, list | None):
        raise TypeError("not a list")
    return [converter.structure(entry, kind) for entry in reply or ()]

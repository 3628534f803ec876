"""An answer together with how far it can be trusted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from .gaps import Gap

Status = Literal["complete", "partial", "unavailable"]
Evidence = Literal["semantic", "structural", "heuristic"]

T = TypeVar("T", covariant=True)
U = TypeVar("U")


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    """The status follows from the gaps, so nothing can be incomplete without saying why."""

    items: Sequence[T] = ()
    gaps: tuple[Gap, ...] = ()
    servers: tuple[str, ...] = ()  # the language servers that answered
    omitted: int = 0  # counted, but not kept in `items`
    available: bool = True

    @staticmethod
    def unavailable(*reasons: Gap) -> "Found[Any]":
        return Found(gaps=reasons, available=False)

    @property
    def total(self) -> int:
        return len(self.items) + self.omitted

    @property
    def status(self) -> Status:
        if not self.available:
            return "unavailable"
        return "partial" if self.gaps else "complete"

    def with_items(self, items: Iterable[U], *gaps: Gap) -> "Found[U]":
        """Other items that rest on the same evidence, so they inherit its gaps."""
        return Found(list(items), unique((*self.gaps, *gaps)), self.servers, self.omitted, self.available)

    def first(self, most: int) -> "Found[T]":
        """No more than this many items, with the rest counted."""
        kept = self.items[:most]
        return Found(kept, self.gaps, self.servers, self.total - len(kept), self.available)


def merged(parts: Iterable[Found[U]]) -> Found[U]:
    """Several answers as one: unavailable only if all of them are, and partial if any is not complete."""
    parts = list(parts)
    return Found(
        [item for part in parts for item in part.items],
        unique(gap for part in parts for gap in part.gaps),
        unique(server for part in parts for server in part.servers),
        sum(part.omitted for part in parts),
        not parts or any(part.available for part in parts),
    )


def unique(values: Iterable[U]) -> tuple[U, ...]:
    return tuple(dict.fromkeys(values))

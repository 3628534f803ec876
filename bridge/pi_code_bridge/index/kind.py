"""What an index keeps for each file."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import msgpack

from ..core.found import Found
from ..core.source import Source
from ..workspace.files import Snapshot

R = TypeVar("R", bound=tuple[object, ...])
# Found by their folders' names: importlib.metadata would take longer than loading the index.
_LIBRARIES = ("tree_sitter", "snowballstemmer", "pystemmer")


@dataclass(frozen=True)
class RecordKind(Generic[R]):
    """A record is a flat tuple that msgpack can carry, and depends on its file's content and language alone."""

    name: str
    record: Callable[..., R]
    make: Callable[[Source], R]  # a module's function, so that a child process can import it
    select: Callable[[Snapshot, str], Found[Source]]
    bytes_per_child: int  # less text than this does not repay a child's start
    made_by: tuple[str, ...]  # patterns for the package's files that records depend on
    failed: R  # stands for a file that killed the process that read it
    lasts: Callable[[R], bool] = lambda record: True  # else the next run tries again

    @cached_property
    def version(self) -> str:
        """The same in any environment with the same libraries, so that pi and the shell command share an index."""
        installed = (path.name.lower() for path in Path(msgpack.__file__).parents[1].glob("*.dist-info"))
        libraries = sorted(name for name in installed if name.startswith(_LIBRARIES))
        package, digest = Path(__file__).parents[1], hashlib.sha256(ascii(libraries).encode())
        for path in sorted(path for pattern in self.made_by for path in package.glob(pattern)):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:12]

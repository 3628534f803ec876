"""Keeps one kind of record for each file: from memory, else from the store, else made on all cores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

import anyio

from ..core.found import Found
from ..core.source import Source
from ..workspace.context import Workspace, in_thread
from ..workspace.files import Snapshot
from ..workspace.host import Host
from .kind import R, RecordKind
from .pool import Pool
from .store import Store

_SAVE_EVERY = 400
_MAX_SCOPES = 4


@dataclass(frozen=True, eq=False)
class Built(Generic[R]):
    """The records of one scope in one snapshot."""

    snapshot: Snapshot
    sources: Found[Source]
    files: dict[str, tuple[Source, R]]


class Builder(Generic[R]):
    def __init__(self, workspace: Workspace, kind: RecordKind[R], make: Callable[[Source], R] | None = None) -> None:
        """`make` takes the place of the kind's own in this process."""
        self._workspace, self._kind, self._make = workspace, kind, make or kind.make
        self._records: dict[str, tuple[Source, R]] = {}
        self._built: dict[str, Built[R]] = {}
        self._building = anyio.Lock()
        self._waiting: list[Host] = []

    @cached_property
    def store(self) -> Store[R]:
        return Store(self._workspace.places.cache_dir, self._workspace.root, self._kind)

    def known(self, source: Source) -> R | None:
        known = self._records.get(source.path)
        return known[1] if known and (known[0] is source or known[0] == source) else None

    def worth_a_pool(self, sources: Sequence[Source]) -> bool:
        return sum(len(source.data) for source in sources) >= 2 * self._kind.bytes_per_child

    async def wait_for(self, host: Host, snapshot: Snapshot, scope: str) -> Built[R]:
        """Builds what is missing, as work that goes on for the next caller if this one is aborted."""
        if (built := self._built.get(scope)) and built.snapshot is snapshot:
            return built
        outcome: list[Built[R] | Exception] = []
        done = anyio.Event()

        async def build() -> None:
            try:
                outcome.append(await self.build(snapshot, scope))
            except Exception as error:
                outcome.append(error)
            done.set()

        self._waiting.append(host)
        try:
            self._workspace.start(build)
            await done.wait()
        finally:
            self._waiting.remove(host)
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    async def build(self, snapshot: Snapshot, scope: str) -> Built[R]:
        """At low priority for as long as no call waits."""
        async with self._building:
            if (built := self._built.get(scope)) and built.snapshot is snapshot:
                return built
            sources = await in_thread(self._kind.select, snapshot, scope)
            if missing := await in_thread(self.missing, sources.items):
                await self.make(missing, snapshot, lambda: self._waiting)
            built = await in_thread(self._assemble, snapshot, sources)
            self._built.pop(scope, None)
            self._built = dict([*self._built.items(), (scope, built)][-_MAX_SCOPES:])
            return built

    def missing(self, sources: Sequence[Source]) -> list[Source]:
        """Takes in what the store has of these files, and returns the rest. It belongs in a thread."""
        unknown = [source for source in sources if not self.known(source)]
        stored = self.store.load(unknown)
        self._remember(stored)
        return [source for source in unknown if source not in stored]

    async def make(self, sources: list[Source], snapshot: Snapshot, hosts: Callable[[], list[Host]]) -> None:
        unsaved: list[tuple[Source, R]] = []
        done = 0

        async def deliver(records: dict[Source, R]) -> None:
            nonlocal unsaved, done
            self._remember(records)
            done += len(records)
            if snapshot.root == self._workspace.root:
                unsaved += [pair for pair in records.items() if pair[0].path in snapshot.entries]
            if len(unsaved) >= _SAVE_EVERY or (unsaved and done == len(sources)):
                batch, unsaved = unsaved, []
                await in_thread(self.store.save, batch)
            if done < len(sources):
                for host in hosts():
                    host.progress(f"indexing {self._kind.name}: {done:,} of {len(sources):,} files")

        if self.worth_a_pool(sources):
            await Pool(self._kind, self.known, deliver, lambda: not hosts()).run(sources)
        else:
            await deliver(await in_thread(lambda: {source: self._make(source) for source in sources}))

    def _remember(self, records: dict[Source, R]) -> None:
        self._records.update({source.path: (source, record) for source, record in records.items()})

    def _assemble(self, snapshot: Snapshot, sources: Found[Source]) -> Built[R]:
        # Another call may have put in a record of other content meanwhile.
        files = {source.path: (source, self.known(source) or self._make(source)) for source in sources.items}
        if snapshot.root == self._workspace.root:
            gone = self._records.keys() - snapshot.entries.keys()
            for path in gone:
                self._records.pop(path, None)
            if gone or not any(built.snapshot.root == snapshot.root for built in self._built.values()):
                self.store.keep_only(snapshot.entries)
        return Built(snapshot, sources, files)

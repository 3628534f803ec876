"""Each file's syntax facts, computed once for each content: from memory, else from the store, else by parsing."""

import hashlib
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import anyio

from ..core.found import Found
from ..core.source import Source
from ..core.symbols import Facts
from ..index.names import NameTable
from ..index.pool import Pool, worth_a_pool
from ..index.record import Record
from ..index.store import Store
from ..syntax import extract
from ..workspace.context import Context, Workspace, concurrently, in_thread
from ..workspace.files import Snapshot
from ..workspace.host import Host
from ..workspace.paths import is_inside

_DECODED_BYTES = 96 << 20  # roughly, of facts held as objects
_BYTES_PER_SYMBOL = 750
_EAGER_TEXT_BYTES = 32 << 20
_BACKGROUND_TEXT_BYTES = range(1 << 20, 256 << 20)  # below it a scan is as fast; above it nobody asked for the cost
_BACKGROUND_DELAY = 2
_SAVE_EVERY = 400
_MAX_SCOPES = 4


@cache
def _version() -> str:
    """Changes with any code, query or environment that a record depends on."""
    package, digest = Path(__file__).parents[1], hashlib.sha256(ascii((sys.prefix, sys.version)).encode())
    for pattern in ("syntax/**/*.py", "syntax/**/*.scm", "index/*.py", "core/symbols.py", "workspace/languages.*"):
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@dataclass(eq=False)
class Index:
    """A record for each code file of one scope in one snapshot."""

    snapshot: Snapshot
    sources: Found[Source]
    files: dict[str, tuple[Source, Record]]
    pairs: Found[tuple[Source, Facts]] | None = None

    @cached_property
    def doubtful(self) -> list[tuple[Source, Record]]:
        """Files that may define more than their records say."""
        return [(source, record) for source, record in self.files.values() if record.problem or record.broken]

    @cached_property
    def names(self) -> list[str]:
        return list({name for _, record in self.files.values() for name in record.names.split("\n")} - {""})


class Catalog:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._decoded: OrderedDict[str, tuple[Source, Facts, int]] = OrderedDict()
        self._decoded_bytes = 0
        self._decoded_lock = threading.Lock()
        self._records: dict[str, tuple[Source, Record]] = {}
        self._indexes: dict[str, Index] = {}
        self._building = anyio.Lock()
        self._waiting: list[Host] = []
        self._scheduled = False
        self._table = NameTable()
        self._named: Index | None = None  # the index of the whole project whose names are all in the table

    @cached_property
    def _store(self) -> Store:
        return Store(self._workspace.places.cache_dir, self._workspace.root, _version())

    def facts(self, source: Source) -> Facts:
        """May parse, so it belongs in a thread."""
        with self._decoded_lock:
            if (known := self._decoded.get(source.path)) and known[0] == source:
                self._decoded.move_to_end(source.path)
                return known[1]
        record = self.record(source) or self._store.load([source]).get(source)
        facts = record.facts() if record else extract.facts(source)
        size = len(source.data) + _BYTES_PER_SYMBOL * (1 + len(facts.symbols) + len(facts.imports))
        with self._decoded_lock:
            replaced = self._decoded.pop(source.path, None)
            self._decoded[source.path] = source, facts, size
            self._decoded_bytes += size - (replaced[2] if replaced else 0)
            while self._decoded_bytes > _DECODED_BYTES and len(self._decoded) > 1:
                self._decoded_bytes -= self._decoded.popitem(last=False)[1][2]
        return facts

    async def index(self, host: Host, snapshot: Snapshot, scope: str) -> Index:
        """Builds what is missing, as work that goes on for the next caller if this one is aborted."""
        if (index := self._indexes.get(scope)) and index.snapshot is snapshot:
            return index
        outcome: list[Index | Exception] = []
        done = anyio.Event()

        async def build() -> None:
            try:
                outcome.append(await self._build(snapshot, scope))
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

    def definers(self, snapshot: Snapshot, name: str, scope: str | None) -> Found[Source]:
        """See `may_define`. It belongs in a thread."""
        needle = name.encode(errors="replace")
        if not (index := self._named):
            return snapshot.containing(needle, scope)
        changes = snapshot.changes_since(index.snapshot)

        def current(path: str) -> bool:
            return path not in changes and (scope is None or is_inside(path, scope))

        listed = (index.files[path] for path in self._table.candidates(name) if path in index.files and current(path))
        found = [source for source, record in listed if record.defines(name)]
        # Most C files have some syntax error, so those are searched only when nothing better is known.
        unsure = [s for s, record in index.doubtful if (record.problem or not found) and current(s.path)]
        everything = snapshot.sources(code=True)
        if changes:
            unsure += [s for s in everything.items if s.path in changes and is_inside(s.path, scope or s.path)]
        found += [source for source in unsure if needle in source.data]
        gaps = everything.gaps and snapshot.sources(scope, code=True).gaps
        return Found(sorted(set(found), key=lambda source: source.path), gaps)

    def index_soon(self, snapshot: Snapshot) -> None:
        """Brings the name table up to date once the present call has had the machine to itself."""
        if not self._scheduled and not (self._named and self._named.snapshot is snapshot):
            self._scheduled = True
            self._workspace.start(self._index_in_background)

    async def prepare(self, ctx: Context, sources: Sequence[Source]) -> None:
        """Parses on all cores whichever of these files are new. Never waits for the index."""
        new = [source for source in sources if (self._decoded.get(source.path) or [None])[0] != source]
        if worth_a_pool(new):
            new = await in_thread(self._missing, new)
        if worth_a_pool(new):
            await self._make_records(new, await ctx.snapshot(), lambda: [ctx.host])
        elif len(new) > 1:
            # The parser releases the interpreter, so a second thread helps.
            await concurrently(lambda half: in_thread(lambda: [*map(self.facts, half)]), (new[::2], new[1::2]))

    async def _index_in_background(self) -> None:
        try:
            await anyio.sleep(_BACKGROUND_DELAY)
            snapshot = await in_thread(self._workspace.tree.snapshot)
            size = await in_thread(lambda: sum(entry.size for entry in snapshot.entries.values() if entry.language))
            if size in _BACKGROUND_TEXT_BYTES:
                await self.enter_names(await self._build(snapshot, self._workspace.root))
        finally:
            self._scheduled = False

    async def enter_names(self, index: Index) -> None:
        """From now on `may_define` answers from this index of the whole project."""
        async with self._building:
            await in_thread(self._table.add, index.files.values())
            self._named = index

    async def _build(self, snapshot: Snapshot, scope: str) -> Index:
        async with self._building:
            if (index := self._indexes.get(scope)) and index.snapshot is snapshot:
                return index
            sources = await in_thread(lambda: snapshot.sources(scope, code=True))
            if missing := await in_thread(self._missing, sources.items):
                await self._make_records(missing, snapshot, lambda: self._waiting)
            index = await in_thread(self._assemble, snapshot, sources)
            self._indexes.pop(scope, None)
            self._indexes = dict([*self._indexes.items(), (scope, index)][-_MAX_SCOPES:])
            return index

    def _assemble(self, snapshot: Snapshot, sources: Found[Source]) -> Index:
        files = {source.path: (source, self.record(source) or self._make(source)) for source in sources.items}
        if snapshot.root == self._workspace.root:
            # Other folders' records live on in their index alone.
            gone = self._records.keys() - snapshot.entries.keys()
            for path in gone:
                self._records.pop(path, None)
            if gone or not self._indexes:
                self._store.keep_only(snapshot.entries)
        return Index(snapshot, sources, files)

    def record(self, source: Source) -> Record | None:
        known = self._records.get(source.path)
        return known[1] if known and (known[0] is source or known[0] == source) else None

    def _make(self, source: Source) -> Record:
        return Record.of(source, self.facts(source))

    def _missing(self, sources: Sequence[Source]) -> list[Source]:
        """Takes in what the store has of these files, and returns the rest."""
        unknown = [source for source in sources if not self.record(source)]
        stored = self._store.load(unknown)
        self._records.update({source.path: (source, record) for source, record in stored.items()})
        return [source for source in unknown if source not in stored]

    async def _make_records(self, sources: list[Source], snapshot: Snapshot, hosts: Callable[[], list[Host]]) -> None:
        unsaved: list[tuple[Source, Record]] = []
        done = 0

        async def deliver(records: dict[Source, Record]) -> None:
            nonlocal unsaved, done
            self._records.update({source.path: (source, record) for source, record in records.items()})
            done += len(records)
            if snapshot.root == self._workspace.root:
                unsaved += [pair for pair in records.items() if pair[0].path in snapshot.entries]
            if len(unsaved) >= _SAVE_EVERY or (unsaved and done == len(sources)):
                batch, unsaved = unsaved, []
                await in_thread(self._store.save, batch)
            if done < len(sources):
                for host in hosts():
                    host.progress(f"indexing: {done:,} of {len(sources):,} files")

        if worth_a_pool(sources):
            await Pool(f"{__package__}.index_child", deliver, lambda: not hosts()).run(sources)
        else:
            await deliver(await in_thread(lambda: {source: self._make(source) for source in sources}))


class _LazyPairs(Sequence[tuple[Source, Facts]]):
    """Decodes on access, for more files than memory should hold the facts of."""

    def __init__(self, catalog: Catalog, sources: Sequence[Source]) -> None:
        self._catalog, self._sources = catalog, sources

    def __len__(self) -> int:
        return len(self._sources)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return _LazyPairs(self._catalog, self._sources[at])
        return self._sources[at], self._catalog.facts(self._sources[at])


def _paired(ctx: Context, sources: Found[Source]) -> Found[tuple[Source, Facts]]:
    catalog = ctx.workspace.service(Catalog)
    pairs: Sequence[tuple[Source, Facts]] = _LazyPairs(catalog, sources.items)
    if sum(len(source.data) for source in sources.items) <= _EAGER_TEXT_BYTES:
        pairs = list(pairs)
    problems = ((source, (catalog.record(source) or catalog.facts(source)).problem) for source in sources.items)
    gaps = (f"{ctx.relative(source.path)} was not parsed: {problem}" for source, problem in problems if problem)
    described: Found[tuple[Source, Facts]] = sources.with_items((), *gaps)
    return replace(described, items=pairs)


async def facts_of(ctx: Context, source: Source) -> Facts:
    return await in_thread(ctx.workspace.service(Catalog).facts, source)


async def with_facts(ctx: Context, sources: Found[Source]) -> Found[tuple[Source, Facts]]:
    """The files with their facts. Those that could not be parsed are named in the gaps."""
    await ctx.workspace.service(Catalog).prepare(ctx, sources.items)
    return await in_thread(_paired, ctx, sources)


async def index_of(ctx: Context, scope: str | None = None) -> Index:
    root = ctx.workspace.root
    scope = root if scope is None or is_inside(root, scope) else scope
    return await ctx.workspace.service(Catalog).index(ctx.host, await ctx.snapshot(), scope)


async def all_facts(ctx: Context, scope: str | None = None) -> Found[tuple[Source, Facts]]:
    """Every code file; the same object while nothing changes. In a very large project the items decode as they
    are read, so go through them in a thread and keep only what you need."""
    index = await index_of(ctx, scope)
    if index.pairs is None:
        index.pairs = await in_thread(_paired, ctx, index.sources)
    return index.pairs


async def definition_names(ctx: Context, scope: str | None = None) -> list[str]:
    """Each name that the project defines, once. Waits for the index."""
    index = await index_of(ctx, scope)
    return await in_thread(lambda: index.names)


async def may_define(ctx: Context, name: str, scope: str | None = None) -> Found[Source]:
    """At least every file that defines the name. Never waits for the index."""
    catalog, snapshot = ctx.workspace.service(Catalog), await ctx.snapshot()
    catalog.index_soon(snapshot)
    return await in_thread(catalog.definers, snapshot, name, scope)

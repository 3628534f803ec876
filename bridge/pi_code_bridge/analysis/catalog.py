"""Each file's syntax facts, computed once for each content: from memory, else from the store, else by parsing."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import anyio

from ..core.found import Found
from ..core.gaps import Gap
from ..core.scopes import Scopes
from ..core.source import Source
from ..core.symbols import Facts
from ..index.builder import Builder, Built
from ..index.kind import RecordKind
from ..index.names import NameTable
from ..index.record import Record
from ..syntax import extract
from ..syntax.names import occurrences, whole_words
from ..syntax.parsing import Unparsed, query_of
from ..syntax.surroundings import may_bind
from ..syntax.usage import bindings_at, results_of, uses_at, whole_usage
from ..workspace.context import Context, Workspace, in_thread
from ..workspace.files import Snapshot
from ..workspace.paths import is_inside
from ..workspace.vocabulary import holding, learn_words
from .index_child import parsed_record

_DECODED_BYTES = 36 << 20  # roughly, of facts held as objects: enough for the files of Django's commonest name
_USAGES = 8192
_BYTES_PER_SYMBOL = 950  # with its entries in `Scopes`
_EAGER_TEXT_BYTES = 32 << 20
_BACKGROUND_TEXT_BYTES = range(1 << 20, 256 << 20)  # below it a scan is as fast; above it nobody asked for the cost
_BACKGROUND_DELAY = 2
_LONG_CALL_SECONDS = 8  # one that lasts longer gains more from the index than it loses to its making

FACTS = RecordKind(
    "symbols",
    Record,
    parsed_record,
    lambda snapshot, scope: snapshot.sources(scope, code=True),
    bytes_per_child=512 << 10,
    made_by=("syntax/**/*.py", "syntax/**/*.scm", "index/record.py", "core/*.py", "workspace/languages.*"),
    failed=Record.of(Facts(problem="the parser crashed")),
    lasts=lambda record: not record.problem,
)


class Index:
    """A record for each code file of one scope in one snapshot."""

    def __init__(self, built: Built[Record]) -> None:
        self.snapshot, self.sources, self.files = built.snapshot, built.sources, built.files
        self.pairs: Found[tuple[Source, Facts]] | None = None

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
        self.records = Builder(workspace, FACTS, lambda source: Record.of(self.facts(source)))
        self.index = lru_cache(maxsize=4)(Index)
        self.usage = lru_cache(maxsize=_USAGES)(whole_usage)  # of a file, within a tuple of spans
        self.uses = lru_cache(maxsize=_USAGES)(uses_at)
        self.results = lru_cache(maxsize=_USAGES)(results_of)
        self.bindings = lru_cache(maxsize=_USAGES)(bindings_at)
        self.occurrences = lru_cache(maxsize=_USAGES)(occurrences)
        self.whole_words = lru_cache(maxsize=_USAGES)(whole_words)
        self.binding_spans = lru_cache(maxsize=_USAGES)(may_bind)
        self._unindexed = lru_cache(maxsize=16)(
            self._stored_or_parsed
        )  # a change goes between two versions of its files
        self._decoded: OrderedDict[str, tuple[Source, Scopes, int]] = OrderedDict()
        self._decoded_bytes = 0
        self._decoded_lock = threading.Lock()
        self._scheduled = False
        self._is_parser_warm = False
        self._table = NameTable()
        self._named: Index | None = None  # the index of the whole project whose names are all in the table

    def facts(self, source: Source) -> Facts:
        """May parse, so it belongs in a thread."""
        return self.scopes(source).facts

    def scopes(self, source: Source) -> Scopes:
        with self._decoded_lock:
            if held := self._held(source):
                self._decoded.move_to_end(source.path)
                return held
        record = self.records.known(source)
        facts = record.facts() if record else self._unindexed(source)
        scopes, size = Scopes(facts), _BYTES_PER_SYMBOL * (1 + len(facts.definitions) + len(facts.imports))
        with self._decoded_lock:
            replaced = self._decoded.pop(source.path, None)
            self._decoded[source.path] = source, scopes, size
            self._decoded_bytes += size - (replaced[2] if replaced else 0)
            while self._decoded_bytes > _DECODED_BYTES and len(self._decoded) > 1:
                self._decoded_bytes -= self._decoded.popitem(last=False)[1][2]
        return scopes

    def _stored_or_parsed(self, source: Source) -> Facts:
        record = self.records.store.load([source]).get(source)
        return record.facts() if record else extract.facts(source)

    def _held(self, source: Source) -> Scopes | None:
        known = self._decoded.get(source.path)
        return known[1] if known and (known[0] is source or known[0] == source) else None

    def definers(self, snapshot: Snapshot, name: str, scope: str | None) -> Found[Source]:
        """See `may_define`. It belongs in a thread."""
        needle = name.encode(errors="replace")
        if not (index := self._named) or index.snapshot.root != snapshot.root:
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
        found += holding(unsure, needle)
        gaps = everything.gaps and snapshot.sources(scope, code=True).gaps
        return Found(sorted(set(found), key=lambda source: source.path), gaps)

    def warm_parser(self, snapshot: Snapshot) -> None:
        """Compiling queries releases the interpreter, so another core can do it while files are read."""
        if not self._is_parser_warm:
            self._is_parser_warm = True
            self._workspace.start(in_thread, _compile_main_queries, snapshot)

    def index_soon(self, snapshot: Snapshot) -> None:
        """Brings the vocabularies and the name table up to date once the present call has had the machine to itself."""
        if not self._scheduled and not (self._named and self._named.snapshot is snapshot):
            self._scheduled = True
            self._workspace.start(self._index_in_background)

    async def prepare(self, ctx: Context, sources: Sequence[Source]) -> None:
        """Parses the new files on all cores, if there are enough to repay that. Never waits for the index."""
        new = [source for source in sources if not self._held(source)]
        if self.records.worth_a_pool(new):
            new = await in_thread(self.records.missing, new)
        if self.records.worth_a_pool(new):
            await self.records.make(new, await ctx.snapshot(), lambda: [ctx.host])

    async def _index_in_background(self) -> None:
        try:
            await anyio.sleep(_BACKGROUND_DELAY)
            with anyio.move_on_after(_LONG_CALL_SECONDS):
                await self._workspace.idle()
            snapshot = await in_thread(self._workspace.tree.snapshot)
            size = await in_thread(lambda: sum(entry.size for entry in snapshot.entries.values() if entry.language))
            if size in _BACKGROUND_TEXT_BYTES:
                await in_thread(lambda: learn_words(snapshot.sources().items))
                await self.take_names(self.index(await self.records.build(snapshot, self._workspace.root)))
        finally:
            self._scheduled = False

    async def take_names(self, index: Index) -> None:
        if index is not self._named:
            await in_thread(self._table.add, index.files.values())
            self._named = index


def _compile_main_queries(snapshot: Snapshot) -> None:
    files = Counter(entry.language for entry in snapshot.entries.values() if entry.language)
    if language := next((one for one, _ in files.most_common() if not (one.markup or one.patterns)), None):
        with suppress(Unparsed):  # each file that needs them reports it
            for section in ("facts", "shapes", "usage"):
                query_of(language, section)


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


def _paired(ctx: Context, sources: Found[Source], eager_bytes: int = _EAGER_TEXT_BYTES) -> Found[tuple[Source, Facts]]:
    catalog = ctx.workspace.service(Catalog)
    pairs: Sequence[tuple[Source, Facts]] = _LazyPairs(catalog, sources.items)
    if sum(len(source.data) for source in sources.items) < eager_bytes:
        pairs = list(pairs)
    problems = ((source, (catalog.records.known(source) or catalog.facts(source)).problem) for source in sources.items)
    gaps = (Gap("not_parsed", (source.path,), detail=problem) for source, problem in problems if problem)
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
    catalog = ctx.workspace.service(Catalog)
    return catalog.index(await catalog.records.wait_for(ctx.host, await ctx.snapshot(), scope))


async def all_facts(ctx: Context, scope: str | None = None) -> Found[tuple[Source, Facts]]:
    """Every code file; the same object while nothing changes. The items decode as they are read, so go
    through them in a thread and keep only what you need."""
    index = await index_of(ctx, scope)
    if index.pairs is None:
        index.pairs = await in_thread(_paired, ctx, index.sources, 0)
    return index.pairs


async def definition_names(ctx: Context, scope: str | None = None) -> list[str]:
    """Each name that the project defines, once. Waits for the index."""
    index = await index_of(ctx, scope)
    return await in_thread(lambda: index.names)


async def index_names(ctx: Context) -> None:
    """Waits for the index, for a caller that will look for the definitions of many names."""
    await ctx.workspace.service(Catalog).take_names(await index_of(ctx))


async def may_define(ctx: Context, name: str, scope: str | None = None) -> Found[Source]:
    """At least every file that defines the name. Never waits for the index."""
    catalog, snapshot = ctx.workspace.service(Catalog), await ctx.snapshot()
    catalog.warm_parser(snapshot)
    catalog.index_soon(snapshot)
    return await in_thread(catalog.definers, snapshot, name, scope)

"""The files that a change can break."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Location, Source
from ...core.symbols import Import
from ...syntax.imports import resolve_import
from ...syntax.readings import declares_globals
from ...workspace.context import Context, in_thread
from ...workspace.files import Entry, Snapshot
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_built, is_test
from ...workspace.vocabulary import holding
from ..catalog import with_facts
from ..imports import FOLDER_STEMS, Dependency, import_graph
from ..mentioning import names_any
from .reach import reaches_by_name_alone, reaches_others
from .symbols import ParsedChange, altered_names

MAX_DEPENDENTS = 300
_MAX_NAMES = 50
_SOURCE_SET = re.compile(r"/src/\w+/(?:java|kotlin|scala)(?=/|$)")
_MAX_SCANS = 20  # past this many words, reading every file's imports is faster than looking for each


class Dependent(NamedTuple):
    source: Source
    distance: int  # 1: it imports one of the files, or sees it without an import


def listing_with(snapshot: Snapshot, present: Collection[str], absent: Collection[str] = ()) -> Snapshot:
    """A listing for resolving imports as they were, or as they will be."""
    if not absent and all(path in snapshot.entries for path in present):
        return snapshot
    entries = dict(snapshot.entries)
    for path in absent:
        entries.pop(path, None)
    return snapshot.with_entries({path: Entry(path, 0) for path in present} | entries)


async def imports_of(ctx: Context, paths: Collection[str], arrived: Collection[str] = ()) -> Found[Location]:
    """The statements that would import these files if they existed, unless one that `arrived` takes their place."""
    found = await imports_reaching(ctx, paths, arrived)
    return found.with_items(dependency.location for dependency in found.items)


async def imports_reaching(ctx: Context, paths: Collection[str], arrived: Collection[str] = ()) -> Found[Dependency]:
    snapshot = await ctx.snapshot()
    folders = {os.path.dirname(path) for path in paths}
    inside = tuple(folder + os.sep for folder in folders)
    reached_by_folder = {os.path.dirname(path) for path in paths if not _is_dotted(path) or _stem(path) in FOLDER_STEMS}
    stems = {_stem(path) for path in (*paths, *reached_by_folder, *snapshot.links)}
    words = set(map(os.fsencode, stems))

    def may_import() -> Found[Source]:
        sources = snapshot.sources(code=True)
        if len(words) > _MAX_SCANS:
            return sources
        naming = {source.path for word in words for source in holding(sources.items, word)}
        if packages := _packages_named(snapshot, paths):
            naming &= {source.path for word in packages for source in holding(sources.items, word)}
        return sources.with_items(s for s in sources.items if s.path in naming or s.path.startswith(inside))

    def may_name(imported: Import) -> bool:
        parts = (*imported.module.split("."), *(there for there, _ in imported.names))
        return imported.module.startswith(".") or not stems.isdisjoint(parts)

    def resolved() -> Iterator[Dependency]:
        before = listing_with(snapshot, paths)
        after = listing_with(snapshot, arrived, paths) if arrived else None
        for source, facts in parsed.items:
            for imported in filter(may_name, facts.imports) if _is_dotted(source.path) else facts.imports:
                reached = [path for path in resolve_import(before, source, imported) if path in paths]
                replacing = resolve_import(after, source, imported) if reached and after else ()
                if reached and not any(path in arrived for path in replacing):
                    yield Dependency(Location(source, imported.span), imported, reached)

    if not paths:
        return Found()
    parsed = await with_facts(ctx, await in_thread(may_import))
    return parsed.with_items(await in_thread(lambda: list(resolved())))


def _packages_named(snapshot: Snapshot, paths: Collection[str]) -> set[bytes]:
    """From outside a Python package, its modules are imported by way of its name. Empty if some file is in none."""
    folders = {os.path.dirname(path) for path in paths}
    is_packaged = all(os.path.join(folder, "__init__.py") in snapshot.entries for folder in folders)
    if snapshot.links or snapshot.root in folders or not (is_packaged and all(map(_is_dotted, paths))):
        return set()
    return {os.fsencode(os.path.basename(folder)) for folder in folders}


def _stem(path: str) -> str:
    return os.path.basename(path).split(".")[0]


def _is_dotted(path: str) -> bool:
    return bool((language := language_of(path)) and language.dotted)


def package_of(path: str) -> tuple[str, str | None]:
    """For languages whose files see those beside them. Maven and Gradle spread a package over source sets."""
    return _SOURCE_SET.sub("/src", os.path.dirname(path).replace(os.sep, "/")), family_of(path)


async def dependents(ctx: Context, sources: Sequence[Source], importers: Iterable[str] = ()) -> Found[Dependent]:
    """All that depend on these versions of files, nearest first. `importers` are those of files that are gone."""
    graph, snapshot = await import_graph(ctx), await ctx.snapshot()

    def find() -> Found[Dependent]:
        code = {source.path: source for source in snapshot.sources(code=True).items}
        own, direct = {source.path for source in sources}, {*importers, *_seeing(sources, code)}
        distances = {path: far + 1 for path, far in graph.dependents(direct).items()} | dict.fromkeys(direct, 1)
        for path, far in graph.dependents(own).items():
            distances[path] = min(far, distances.get(path, far))
        # A file can pass a type on to its neighbours, which import nothing of it.
        for path in _seeing([code[path] for path in distances if path in code], code, folder_only=True):
            distances.setdefault(path, max(distances.values()))
        kept = [p for p in distances if p in code and p not in own and not is_built(ctx.project_path(p))]
        found = [Dependent(code[path], distances[path]) for path in sorted(kept, key=lambda p: (distances[p], p))]
        return Found(found, (*graph.gaps, *graph.doubts_about({*own, *kept})))

    return await in_thread(find)


def _seeing(sources: Sequence[Source], code: Collection[str], folder_only: bool = False) -> list[str]:
    """The files that can use these without importing them."""
    folders, families = set(), set()
    for source in sources:
        if not (language := language_of(source.path)):
            continue
        if language.shares_folder:
            folders.add(package_of(source.path))
        elif not (folder_only or language.needs_includes) and declares_globals(source):
            families.add(family_of(source.path))
    if not (folders or families):
        return []
    sharing = {family for _, family in folders}
    return [p for p in code if (own := family_of(p)) in families or (own in sharing and package_of(p) in folders)]


async def at_risk(ctx: Context, changes: Sequence[ParsedChange], importers: Iterable[str] = ()) -> Found[Source]:
    """The dependents of the changes that other files can see.

    Past MAX_DEPENDENTS: those that name a changed symbol or are direct, and a gap if it can reach the rest.
    """
    changes, importers = await in_thread(lambda: list(filter(reaches_others, changes))), list(importers)
    if not (changes or importers):
        return Found()
    versions = [source for change in changes for source in (change.file.before, change.file.after) if source]
    found = await dependents(ctx, versions, importers)
    if found.total <= MAX_DEPENDENTS:
        return found.with_items(dependent.source for dependent in found.items)
    names = altered_names(changes)

    def rank() -> tuple[list[Source], int]:
        sources = [dependent.source for dependent in found.items]
        sources.sort(key=lambda source: is_test(ctx.project_path(source.path)))
        naming = dict.fromkeys(s for name in names[:_MAX_NAMES] for s in sources if names_any(s, [name]))
        return [*(naming | dict.fromkeys(d.source for d in found.items if d.distance == 1))], len(naming)

    likely, naming = await in_thread(rank)
    chosen = likely[:MAX_DEPENDENTS]
    is_traceable = len(names) <= _MAX_NAMES and naming <= MAX_DEPENDENTS and not importers
    if is_traceable and await in_thread(lambda: all(map(reaches_by_name_alone, changes))):
        return found.with_items(likely[:naming])
    gap = Gap("indirect_dependents", number=found.total - len(chosen), limit=MAX_DEPENDENTS)
    if len(likely) > MAX_DEPENDENTS or len(names) > _MAX_NAMES:
        gap = Gap("many_dependents", number=gap.number, limit=gap.limit, cause=Gap("naming_dependents", number=naming))
    return found.with_items(chosen, gap)

"""The imports of files that may not exist, since they are gone or yet to come."""

import os
from collections.abc import Collection, Iterator

from ...core.found import Found
from ...core.source import Location, Source
from ...core.symbols import Import
from ...syntax.imports import resolve_import
from ...workspace.context import Context, in_thread
from ...workspace.files import Entry, Snapshot
from ...workspace.languages import language_of
from ...workspace.vocabulary import holding
from ..catalog import with_facts
from ..imports import FOLDER_STEMS, Dependency

_MAX_SCANS = 20  # past this many words, reading every file's imports is faster than looking for each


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
    need_no_name = tuple(folder + os.sep for folder in reached_by_folder)  # as in `from . import x`
    stems = {_stem(path) for path in (*paths, *reached_by_folder, *snapshot.links)}
    words = set(map(os.fsencode, stems))

    def may_import() -> Found[Source]:
        sources = snapshot.sources(code=True)
        if len(words) > _MAX_SCANS:
            return sources
        naming = {source.path: source for word in words for source in holding(sources.items, word)}
        packages = _packages_named(snapshot, paths)
        naming = {
            path: source
            for path, source in naming.items()
            if not packages or path.startswith(inside) or any(map(source.holds, packages))
        }
        return sources.with_items(s for s in sources.items if s.path in naming or s.path.startswith(need_no_name))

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

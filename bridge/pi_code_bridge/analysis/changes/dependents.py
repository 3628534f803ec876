"""The files that a change can break."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Source
from ...syntax.readings import declares_globals
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of, package_of
from ...workspace.paths import is_built, is_test
from ..imports import import_graph
from ..mentioning import names_any
from .reach import reaches_by_name_alone, reaches_others
from .symbols import ParsedChange, altered_names

MAX_DEPENDENTS = 300
_MAX_NAMES = 50


class Dependent(NamedTuple):
    source: Source
    distance: int  # 1: it imports one of the files, or sees it without an import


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

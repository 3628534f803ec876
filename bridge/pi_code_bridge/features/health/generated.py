"""Code that git ignores and the project uses, such as a generator's output.

No earlier version of it is kept, so one that was written since the last commit counts as changed in an unknown way.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ...analysis.changes.importers import imports_reaching
from ...analysis.changes.repositories import Changes
from ...analysis.changes.status import status_of
from ...analysis.imports import Dependency
from ...core.diagnostics import Diagnostic
from ...core.found import Found, unique
from ...core.source import Location, Source
from ...lsp.diagnostics import diagnostics
from ...syntax.readings import declares_globals, emptied
from ...workspace.checkout import ask_git
from ...workspace.context import Context, Workspace, in_thread
from ...workspace.files import Entry, Snapshot
from ...workspace.languages import language_of, package_of
from ...workspace.listing import INSTALL_MARKERS, NEVER_LISTED
from ...workspace.stamps import Stamp, stamp_at, written_ns
from ...workspace.tree import MAX_FILES

_NOT_OURS = frozenset({*INSTALL_MARKERS, "CACHEDIR.TAG", ".git"})


class Cleared(dict[str, Stamp]):
    """The versions that a check has found to break nothing."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()


class Generated(NamedTuple):
    stamps: dict[str, Stamp]  # of all that was written, used or not
    sources: Sequence[Source]  # those that the project uses
    imports: Found[Dependency]  # of those, and of files that pass on all their names
    neighbours: list[str]  # files that see them without an import

    @property
    def users(self) -> list[str]:
        return [*self.neighbours, *(one.location.path for one in self.imports.items)]


def _files_at(top: str) -> Iterator[str]:
    """Apart from installed packages, caches and other repositories."""
    if os.path.basename(top) in NEVER_LISTED:
        return
    if os.path.isfile(top):
        yield top
    for folder, subfolders, names in os.walk(top):
        if os.path.basename(folder) in NEVER_LISTED or _NOT_OURS.intersection((*subfolders, *names)):
            subfolders.clear()
        else:
            yield from (os.path.join(folder, name) for name in names)


@lru_cache(maxsize=16)
def _committed_ns(top: str, commit: str) -> int:
    return int(ask_git(top, "rev-list", "-1", "--timestamp", commit).split()[0]) * 10**9


def _written_since(ctx: Context, top: str, commit: str) -> dict[str, Stamp]:
    """One new file stands for its whole folder, whose other files may pass it on."""
    since, cleared = _committed_ns(top, commit), ctx.workspace.service(Cleared)
    names = status_of(ctx, top).ignored(ctx.workspace.tree.arrivals)
    folders: dict[str, dict[str, Stamp]] = defaultdict(dict)
    for name in names:
        for path in islice(_files_at(os.path.normpath(os.path.join(top, name))), MAX_FILES):
            if language_of(path) and (stamp := stamp_at(path)):
                folders[os.path.dirname(name)][path] = stamp
    written: dict[str, Stamp] = {}
    for stamps in folders.values():
        if any(written_ns(stamp) >= since and cleared.get(path) != stamp for path, stamp in stamps.items()):
            written |= stamps
    return written


async def regenerated(ctx: Context, repositories: Mapping[str, Changes]) -> Generated:
    snapshot, stamps = await ctx.snapshot(), dict[str, Stamp]()
    for top, changes in repositories.items():
        if changes.base:
            stamps |= await in_thread(_written_since, ctx, top, changes.base)
    carriers = set(stamps)
    while True:
        imports = await imports_reaching(ctx, carriers)
        if carriers >= (passing_on := {one.location.path for one in imports.items if _takes_all(one)}):
            break
        carriers |= passing_on
    shared = {package_of(path): path for path in stamps if (language := language_of(path)) and language.shares_folder}
    neighbours = [path for path in snapshot.entries if package_of(path) in shared] if shared else []
    packages, imported = set(map(package_of, neighbours)), {path for one in imports.items for path in one.paths}
    used = [path for path in stamps if path in imported or package_of(path) in packages]
    read = await in_thread(Snapshot(snapshot.root, {path: Entry(path, 0) for path in used}, ()).sources)
    return Generated(stamps, read.items, imports.with_items(imports.items, *read.gaps), neighbours)


def _takes_all(one: Dependency) -> bool:
    return ("*", "*") in one.imported.names or (not one.imported.names and declares_globals(one.location.source))


async def resting_on(ctx: Context, generated: Generated, problems: Sequence[Diagnostic]) -> set[Diagnostic]:
    """The problems that go when the generated files are emptied, and those that may be about a name they have lost."""
    if not (problems and generated.sources):
        return set()
    overlay = {source.path: emptied(source) for source in generated.sources}
    remaining = set((await diagnostics(ctx, unique(p.location.source for p in problems), overlay)).items)
    imports = defaultdict(list)
    for one in generated.imports.items:
        imports[one.location.path].append(one)

    def may_be_lost(at: Location) -> bool:
        own = imports[at.path]
        if at.text.isidentifier() and (at.path in generated.neighbours or any(map(_takes_all, own))):
            return True
        return any(one.bears_on(at) for one in own)

    return await in_thread(lambda: {p for p in problems if p not in remaining or may_be_lost(p.location)})

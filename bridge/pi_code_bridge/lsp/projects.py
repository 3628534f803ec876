"""Searches that reach over several projects. A server loads a project only once one of its files is open."""

import os
import sysconfig
from collections import Counter
from collections.abc import Sequence

from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Source
from ..workspace.context import Context, in_thread
from ..workspace.languages import language_of
from ..workspace.paths import is_vendored
from ..workspace.reading import on_disk
from .launch import Choice
from .presets import UNKNOWN
from .routing import choose
from .toolchain import Toolchain, folders_between


def entry_points(choice: Choice, paths: Sequence[str]) -> list[Source]:
    """For each project file, one of the paths that it covers: from the fullest folder. Belongs in a thread."""
    best: dict[str | None, str] = {}
    in_folder = {os.path.dirname(path): path for path in paths}
    for folder, _ in Counter(map(os.path.dirname, paths)).most_common():
        best.setdefault(choice.launches[0].project_file(folder) if choice.launches else None, in_folder[folder])
    return list(filter(None, map(on_disk, best.values())))


async def reach(ctx: Context, source: Source, word: str) -> Found[Source]:
    """The source, then files to open so that its server sees each project with the word. Gaps name other roots."""
    if not (language := language_of(source.path)):
        return Found([source])
    snapshot = await in_thread((await ctx.snapshot()).reach_of, source.path)
    mentions = await in_thread(snapshot.containing, word.encode(errors="replace"), None, language.family)
    paths = [other.path for other in mentions.items if not is_vendored(ctx.project_path(other.path))]
    choices = await choose(ctx, [source.path, *paths], ask=False)
    own = choices[source.path]
    near = [path for path in paths if choices[path].key == own.key]
    roots = {launch.root for choice in choices.values() for launch in choice.launches}
    beyond = tuple(sorted(roots - {launch.root for launch in own.launches}))
    others = [other for other in await in_thread(entry_points, own, near) if other.path != source.path]
    gaps = [Gap("in_other_projects", beyond, word)] if beyond else []
    return mentions.with_items([source, *others], *gaps)


def package_folders(ctx: Context, path: str) -> list[str]:
    """Where the packages that the file can import are installed."""
    toolchain = Toolchain(ctx.workspace.places, UNKNOWN, os.path.dirname(path), ctx.workspace.root, trusted=False)
    return [toolchain.site_packages] if toolchain.site_packages else []


def library_folders(ctx: Context) -> list[tuple[str, str]]:
    """The folders that hold what the working directory's code can import, each with the name of its language."""
    python = [*package_folders(ctx, os.path.join(ctx.cwd, "-")), sysconfig.get_path("stdlib")]
    modules = [os.path.join(folder, "node_modules") for folder in folders_between(ctx.cwd, ctx.workspace.root)]
    node = [*modules, *(os.path.join(folder, "@types") for folder in modules)]
    return [*((folder, "python") for folder in python), *((folder, "typescript") for folder in node)]

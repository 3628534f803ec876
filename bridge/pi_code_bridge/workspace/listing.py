"""Which folder is the project, and which of its paths the ignore files allow."""

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import rignore

from .paths import ancestors, is_inside, nearest_with

MISNAMED = ""  # stands for a path that is not UTF-8, which the walker cannot give
_PROJECT_MARKERS = ("pyproject.toml", "package.json", "go.mod", "Cargo.toml")
NEVER_LISTED = (".git", ".hg", ".svn", "node_modules", "__pycache__")


def walk(root: str, skip: Callable[[Path], bool] | None = None) -> Iterator[str]:
    """The root and all below it. A folder is read only after it is yielded. Rules above the root do not count."""
    walker = rignore.walk(
        Path(root),
        ignore_hidden=False,
        read_parents_ignores=False,
        require_git=False,
        overrides=[f"!{name}" for name in NEVER_LISTED],
        should_exclude_entry=skip,
    )
    while True:
        try:
            yield from map(str, walker)
            return
        except OSError:
            pass  # the walk goes on, and callers check each folder for access
        except ValueError:
            yield MISNAMED


def walk_below(root: str, tops: Collection[str]) -> Iterator[str]:
    """The part of `walk(root)` that is at or below one of `tops`, without visiting the rest."""
    on_the_way = {folder for top in tops for folder in ancestors(top)}
    prefixes = tuple(top + os.sep for top in tops)
    paths = walk(root, lambda path: str(path) not in on_the_way and not str(path).startswith(prefixes))
    return (path for path in paths if path in tops or path not in on_the_way or path.startswith(prefixes))


def is_project(folder: str) -> bool:
    """The home folder is none, even as a repository."""
    marked = any(os.path.exists(os.path.join(folder, marker)) for marker in (".git", *_PROJECT_MARKERS))
    return marked and not is_inside(os.path.realpath(os.path.expanduser("~")), folder)


def project_root(cwd: str) -> str:
    """The repository or project that pi was started in, unless that ignores `cwd`."""
    for markers in ((".git",), _PROJECT_MARKERS):
        found = nearest_with(cwd, markers)
        if found and is_project(found) and (found == cwd or cwd in walk_below(found, {cwd})):
            return found
    return cwd

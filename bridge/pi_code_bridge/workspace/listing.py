"""Which folder is the project, and which of its paths the ignore files allow."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

import rignore

from .files import Unreadable, read_source
from .paths import ancestors, is_inside, nearest_with

MISNAMED = ""  # stands for a path that is not UTF-8, which the walker cannot give
_PROJECT_MARKERS = ("pyproject.toml", "package.json", "go.mod", "Cargo.toml")
NEVER_LISTED = (".git", ".hg", ".svn", "node_modules", "__pycache__")


def walk(root: str, skip: Callable[[Path], bool] | None = None) -> Iterator[str]:
    """The root and all below it. A folder is read only after it is yielded. Rules above the root do not count."""
    return _walk(root, skip, read_git_ignore=not _has_packagers_rule(root))


def _has_packagers_rule(root: str) -> bool:
    """An unpacked source package may carry a `/*` that means nothing without its packager's repository."""
    with suppress(Unreadable):
        if not os.path.exists(os.path.join(root, ".git")):
            return b"/*" in read_source(os.path.join(root, ".gitignore")).data.split() and hides_everything(root)
    return False


def hides_everything(root: str) -> bool:
    """Whether the folder's .gitignore leaves nothing of it but hidden files."""
    with suppress(OSError):
        names = os.listdir(root)
        visible = {name for name in names if not name.startswith(".")}.difference(NEVER_LISTED)
        if visible and ".gitignore" in names:
            listed = _walk(root, lambda path: path.name not in visible, read_git_ignore=True)
            return all(path == root for path in listed)
    return False


def _walk(root: str, skip: Callable[[Path], bool] | None, read_git_ignore: bool) -> Iterator[str]:
    walker = rignore.walk(
        Path(root),
        ignore_hidden=False,
        read_git_ignore=read_git_ignore,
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

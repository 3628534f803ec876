"""Which paths are a folder's own: in a repository, those that git counts."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import rignore

from ..core.errors import BridgeError
from .checkout import Checkout, ask_git, is_linked_worktree
from .paths import ancestors, is_inside, nearest_with

NEVER_LISTED = (".git", ".hg", ".svn", "node_modules", "__pycache__")  # unless git tracks them
INSTALL_MARKERS = ("pyvenv.cfg", "conda-meta")
_KEPT_BY_PROGRAMS = ("/.*/", "/Library/", "/AppData/", "/Applications/", "/snap/", "/go/pkg/")  # in a home folder
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_real: Callable[[str], str] = cache(os.path.realpath)

Skip = Callable[[Path], bool]


class Walker:
    """Yields each folder before it reads it. It goes in only if the caller has then put it in `folders`."""

    def __init__(self, root: str, folders: Container[str]) -> None:
        self.checkouts: dict[str, Checkout] = {}
        self._root = root
        self._folders = folders

    def walk(self, tops: Collection[str] | None = None) -> Iterator[str]:
        """The root and all below it, or what is at or below `tops`, whose parents have been listed."""
        if tops is None:
            yield self._root
            yield from self._below(self._root)
            return
        groups = defaultdict(list)
        for top in tops:
            groups[nearest_with(os.path.dirname(top), [".git"])].append(top)
        for holder, paths in groups.items():
            holder = holder if holder and is_inside(holder, self._root) else self._root
            if (checkout := self.checkouts.get(holder)) and not checkout.failure:
                yield from self._by_git(checkout, [(p, os.path.isdir(p) and not os.path.islink(p)) for p in paths])
            else:
                yield from self._by_ignore_files(holder, paths)

    def _below(self, top: str) -> Iterator[str]:
        if _is_checkout(top):
            self.checkouts[top] = Checkout.open(top)
        if (checkout := self.checkouts.get(top)) and not checkout.failure:
            return self._by_git(checkout, _children(top))
        return self._by_ignore_files(top)

    def _by_git(self, checkout: Checkout, pending: list[tuple[str, bool]]) -> Iterator[str]:
        """Goes in rounds, so that git is asked once for each level of untracked folders."""
        tracked, allowed = checkout.tracked(), set[str]()
        above = {folder for parent in {os.path.dirname(p) for p, _ in pending} for folder in ancestors(parent)}
        has_dot_ignore = any(is_inside(f, self._root) and os.path.exists(os.path.join(f, ".ignore")) for f in above)
        while pending:
            found, untracked, nested = [], [], []
            for path, is_folder in pending:
                if path not in tracked and path not in allowed:
                    if not _is_installed(path, is_folder, checkout.top):
                        untracked.append((path, is_folder))
                elif not is_folder:
                    found.append(path)
                elif _is_checkout(path):
                    if not (tracked and is_linked_worktree(path)):
                        nested.append(path)
                else:
                    yield path
                    if path in self._folders:
                        pending += _children(path)
            ignored = checkout.ignored(untracked)
            has_dot_ignore = has_dot_ignore or any(path.endswith(os.sep + ".ignore") for path, _ in pending)
            if has_dot_ignore:
                # `.ignore` has the last word: it hides what git tracks, and its `!` brings back what git ignores.
                visible = _among(self._root, [*found, *nested, *(path for path, _ in untracked)], git_rules=False)
                ignored -= _among(self._root, ignored) - _among(self._root, ignored, dot_ignore=False)
                found, nested = [p for p in found if p in visible], [p for p in nested if p in visible]
                untracked = [entry for entry in untracked if entry[0] in visible]
            yield from found
            for top in nested:
                yield top
                yield from self._below(top)
            pending = [entry for entry in untracked if entry[0] not in ignored]
            allowed = {path for path, _ in pending}

    def _by_ignore_files(self, top: str, only: Collection[str] | None = None) -> Iterator[str]:
        """Where git has no say. The walker cannot be turned away from a folder, so its paths are passed over."""
        on_the_way = {folder for path in only or () for folder in ancestors(os.path.dirname(path))} | {top}
        wanted, prefixes = set(only or ()), tuple(path + os.sep for path in only or ())

        def is_off_the_way(path: Path) -> bool:
            return not (str(path) in on_the_way or str(path) in wanted or str(path).startswith(prefixes))

        passed_over, folders, has_misnamed = "\0", [] if only else [top], bool(only)
        # With a filter, the walker gives no sign of a name that is not UTF-8.
        for path in walk(top, is_off_the_way if only else None):
            has_misnamed |= not path
            if not path or path.startswith(passed_over):
                continue
            if path not in on_the_way or path in wanted:
                yield path
            if path != top and path in self._folders:
                if _is_environment(path):
                    passed_over = path + os.sep
                elif _is_checkout(path):
                    passed_over = path + os.sep
                    yield from self._below(path)
                elif path not in on_the_way:
                    folders.append(path)
        unnamed = [path for folder in folders for path, _ in _children(folder)] if has_misnamed else []
        yield from filter(is_misnamed, (*wanted, *unnamed))


def walk(root: str, skip: Skip | None = None, git_rules: bool = True, dot_ignore: bool = True) -> Iterator[str]:
    """By the ignore files at and below the root. A path that is not UTF-8 comes as an empty string."""
    unlisted = [*NEVER_LISTED, *(_KEPT_BY_PROGRAMS if root == home_folder() else ())]
    walker = rignore.walk(
        Path(root),
        ignore_hidden=False,
        read_ignore_files=dot_ignore,
        read_git_ignore=git_rules,
        read_git_exclude=git_rules and _is_checkout(root),
        read_global_git_ignore=git_rules,
        read_parents_ignores=False,
        require_git=False,
        overrides=[f"!{pattern}" for pattern in unlisted if git_rules],
        should_exclude_entry=skip,
    )
    while True:
        try:
            yield from map(str, walker)
            return
        except OSError:
            pass  # the walk goes on, and callers check each folder for access
        except ValueError:
            yield ""


def _among(root: str, paths: Collection[str], git_rules: bool = True, dot_ignore: bool = True) -> set[str]:
    """Those of the paths that the ignore files allow."""
    on_the_way = {folder for parent in set(map(os.path.dirname, paths)) for folder in ancestors(parent)}.union(paths)
    allowed = set(walk(root, lambda path: str(path) not in on_the_way, git_rules, dot_ignore))
    return {path for path in paths if path in allowed or is_misnamed(path)}


def _children(folder: str) -> list[tuple[str, bool]]:
    """Each with whether it is a folder."""
    with suppress(OSError), os.scandir(folder) as scan:
        return [(entry.path, entry.is_dir(follow_symlinks=False)) for entry in scan if entry.name != ".git"]
    return []


def _is_checkout(folder: str) -> bool:
    return os.access(folder + os.sep + ".git", os.F_OK)


def _is_installed(path: str, is_folder: bool, top: str) -> bool:
    if any(name in NEVER_LISTED for name in path[len(top) :].split(os.sep)):
        return True
    if is_folder and top == home_folder() and any(fnmatch(path[len(top) :] + "/", p) for p in _KEPT_BY_PROGRAMS):
        return True
    return is_folder and _is_environment(path)


def _is_environment(folder: str) -> bool:
    return any(os.access(folder + os.sep + marker, os.F_OK) for marker in INSTALL_MARKERS)


def is_misnamed(path: str) -> bool:
    return not path.isascii() and _NOT_UTF8.search(path) is not None


def home_folder() -> str:
    return _real(os.path.expanduser("~"))


def lists(root: str, folder: str) -> bool:
    """Whether a walk of the root would reach the folder."""
    with suppress(BridgeError):
        if _is_checkout(root) and not _is_installed(folder, False, root):
            ignored = ask_git(root, "check-ignore", "." + folder[len(root) :].replace(os.sep, "/"))
            return not ignored and bool(_among(root, [folder], git_rules=False))
    return bool(_among(root, [folder]))

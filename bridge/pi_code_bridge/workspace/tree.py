"""Keeps the list of a folder's files in step with the disk."""

import os
import stat
import threading
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import astuple
from itertools import chain

from ..core.gaps import Gap
from . import saved_listing
from .checkout import Checkout
from .files import Entry, Snapshot
from .languages import language_of
from .listing import INSTALL_MARKERS, NEVER_LISTED, Walker, is_misnamed
from .paths import is_inside
from .project import is_project, may_follow
from .reach import narrowed
from .spelling import listed_name, real_path
from .stamps import Stamp, settled_stamp, stamp_at, stamp_of
from .watcher import Watcher

MAX_FILES = 200_000
_IGNORE_FILES = (".gitignore", ".ignore")
_MAX_SUSPECTS = 2000  # past this, listing afresh is cheaper
_WORTH_SAVING = 500  # files
_JUNCTION = 0xA0000003  # a link to a folder on Windows, which `lstat` calls a folder


class FileTree:
    """Lists each file once, under its real path. See docs/files.md for which files those are."""

    def __init__(self, root: str, watch: bool = True, cache_dir: str | None = None) -> None:
        self.root = root
        self._cache_dir = cache_dir
        self._watch = watch
        self._lock = threading.Lock()
        self._watcher: Watcher | None = None
        self._snapshot: Snapshot | None = None
        self._outer_state: tuple[object, ...] = ()
        self._linked: dict[str, FileTree] = {}  # places outside the root that symlinks lead to
        self._parts: list[Snapshot] = []
        self._joined: Snapshot | None = None
        self.arrivals = 0  # grows whenever `snapshot` may have met a new path, even one that it does not list
        self._forget()

    def _forget(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._folders: dict[str, Stamp | None] = {}
        self._rules: dict[str, Stamp | None] = {}  # each ignore file, since one may be ignored itself
        self._links: set[str] = set()
        self._hard_linked: set[str] = set()
        self._unreadable: set[str] = set()
        self._misnamed: set[str] = set()
        self._walker = Walker(self.root, self._folders)

    def snapshot(self) -> Snapshot:
        """Includes every write that finished before this call. The same object for as long as nothing changes."""
        with self._lock:
            parts, refused = [self._own_snapshot()], []
            for part in parts:
                for link, target in part.links.items():
                    if os.path.basename(link) in NEVER_LISTED or any(is_inside(target, other.root) for other in parts):
                        continue
                    if may_follow(target, self.root):
                        tree = self._linked[target] = self._linked.get(target) or FileTree(target, watch=False)
                        parts.append(tree._own_snapshot())
                    elif os.path.isdir(target) or (language_of(target) and os.path.exists(target)):
                        refused.append(link)
            if not self._joined or parts != self._parts:
                self._parts, self._joined = parts, self._join(parts, refused)
            return self._joined

    def _join(self, parts: list[Snapshot], refused: list[str]) -> Snapshot:
        joined = Snapshot(self.root, {}, (), narrow=None if is_project(self.root) else narrowed)
        for part in parts:
            joined.entries |= part.entries
            joined.links |= part.links
            joined.gaps += part.gaps
        if refused:
            joined.gaps += (Gap("link_not_followed", tuple(sorted(refused)), cure="name_or_ignore_link"),)
        return joined

    def _own_snapshot(self) -> Snapshot:
        # Should anything below fail, the next call starts afresh.
        previous, self._snapshot = self._snapshot, None
        known_state, self._outer_state = self._outer_state, self._read_outer_state()
        if previous:
            suspects = self._suspects() if known_state == self._outer_state else None
        else:
            suspects = self._sweep() if self._restore() else None
        if suspects is None or len(suspects) > _MAX_SUSPECTS or self._rules_changed(suspects):
            self._list_everything()
            self._save()
        elif self._update(suspects):
            if not previous:
                self._save()
        elif previous:
            self._snapshot = previous
            return previous
        links = {link: real_path(link, self.root) for link in sorted(self._links)}
        self._snapshot = Snapshot(self.root, dict(self._entries), tuple(self._gaps()), links)
        return self._snapshot

    def walk(self, tops: Collection[str] | None = None) -> Iterator[str]:
        """The folders and files to list: all of them, or those at or below `tops`."""
        return self._walker.walk(tops)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def _read_outer_state(self) -> tuple[object, ...]:
        """What decides the listing from outside the root, even where there is no repository."""
        settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return (status := _status(self.root)) and status.st_ino, stamp_at(os.path.join(settings, "git", "ignore"))

    def _rules_changed(self, suspects: set[str]) -> bool:
        checkouts = self._walker.checkouts
        for path in suspects:
            folder, name = os.path.split(path)
            if name in _IGNORE_FILES or name in INSTALL_MARKERS:
                return True
            if name == ".git" and os.path.exists(path) != (folder in checkouts):
                return True
        return not all(checkout.is_current() for checkout in checkouts.values())

    def _save(self) -> None:
        if self._cache_dir and len(self._entries) >= _WORTH_SAVING and not any(self._gaps()):
            files = {path: entry.stamp for path, entry in self._entries.items()}
            checkouts = tuple(map(astuple, self._walker.checkouts.values()))
            listing = saved_listing.Listing(
                self._outer_state, checkouts, files, self._folders, self._rules, (*self._hard_linked,), (*self._links,)
            )
            saved_listing.save(self._cache_dir, self.root, listing)

    def _restore(self) -> bool:
        """Starts from the listing that an earlier process saved. A sweep must follow."""
        listing = saved_listing.load(self._cache_dir, self.root) if self._cache_dir else None
        if not listing or listing.outer_state != self._outer_state:
            return False
        self._start_afresh()
        self._entries = {path: Entry(path, stamp[1] if stamp else 0, stamp) for path, stamp in listing.files.items()}
        self._folders |= listing.folders
        self._rules, self._hard_linked, self._links = listing.rules, set(listing.hard_linked), set(listing.links)
        self._walker.checkouts = {fields[0]: Checkout(*fields) for fields in listing.checkouts}
        for folder in self._folders:
            self._watch_folder(folder)
        return True

    def _suspects(self) -> set[str] | None:
        """Paths that may have changed, or None if that is unknown."""
        if self._watcher:
            touched = self._watcher.drain()
            # A write through another link to the same file raises no event here.
            linked = {path for path in self._hard_linked if _differs(path, self._entries[path].stamp)}
            return None if touched is None else touched | linked
        return self._sweep()

    def _sweep(self) -> set[str] | None:
        suspects = {path for path, entry in self._entries.items() if _differs(path, entry.stamp)}
        suspects.update(path for path, stamp in self._rules.items() if _differs(path, stamp))
        changed = {folder for folder, stamp in self._folders.items() if _differs(folder, stamp)}
        present: set[str] = set()
        for folder in changed:
            try:
                if not stat.S_ISDIR((status := os.lstat(folder)).st_mode):
                    raise NotADirectoryError
                self._folders[folder] = settled_stamp(status)
                present.update(os.path.join(folder, name) for name in os.listdir(folder))
            except OSError:
                suspects.add(folder)
        if changed:
            # Where case does not count, a file that was renamed by case alone still answers to its old name.
            known = (*self._entries, *self._folders, *self._rules)
            suspects |= present ^ {path for path in known if path.rpartition(os.sep)[0] in changed}
        return None if self.root in suspects else suspects | self._unreadable | self._misnamed

    def _start_afresh(self) -> None:
        self.close()
        if self._watch:
            with suppress(OSError):
                self._watcher = Watcher(self.root)
        self._forget()
        self.arrivals += 1

    def _list_everything(self) -> None:
        known = self._entries
        self._start_afresh()
        self._add(self.walk())
        for path, entry in self._entries.items():
            if entry.stamp and (old := known.get(path)) and old.stamp == entry.stamp:
                self._entries[path] = old

    def _update(self, suspects: set[str]) -> bool:
        """Looks at each suspect again, and says whether the listing changed."""
        if prefixes := tuple(folder + os.sep for folder in suspects & self._folders.keys()):
            known = (*self._entries, *self._folders, *self._links, *self._misnamed)
            suspects = suspects | {path for path in known if path.startswith(prefixes)}
        changed, appeared, misnamed = False, set(), set(self._misnamed)
        for path in suspects:
            folder, name = os.path.split(path)
            status = _status(path)
            if (status and listed_name(folder, name) != name) or path.startswith(prefixes):
                status = None  # what is left of a folder is found again by the walk
            if path in self._entries and status and stat.S_ISREG(status.st_mode):
                self._add_file(path, status)
                changed = True
                continue
            changed |= path in self._entries or path in self._folders or path in self._links
            self._entries.pop(path, None)
            self._folders.pop(path, None)
            for paths in (self._links, self._hard_linked, self._unreadable, self._misnamed):
                paths.discard(path)
            if status:
                appeared.add(path)
        self.arrivals += len(appeared)
        size = len(self._entries) + len(self._folders) + len(self._links)
        if tops := {path for path in appeared if os.path.dirname(path) in self._folders}:
            self._add(self.walk(tops))
        return (
            changed or misnamed != self._misnamed or size != len(self._entries) + len(self._folders) + len(self._links)
        )

    def _add(self, paths: Iterator[str]) -> None:
        for path in paths:
            if len(self._entries) >= MAX_FILES:
                return
            if not (status := _status(path)):
                continue
            if is_misnamed(path):
                self._misnamed.add(path)
            elif stat.S_ISREG(status.st_mode):
                self._add_file(path, status)
            elif stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION:
                self._links.add(path)
            elif stat.S_ISDIR(status.st_mode):
                self._add_folder(path, status)

    def _add_file(self, path: str, status: os.stat_result) -> None:
        self._entries[path] = Entry(path, status.st_size, settled_stamp(status))
        if status.st_nlink > 1:
            self._hard_linked.add(path)

    def _add_folder(self, path: str, status: os.stat_result) -> None:
        # The walk has not read the folder yet, so no change can slip in before the watch.
        self._folders[path] = settled_stamp(status)
        if not os.access(path, os.R_OK | os.X_OK):
            self._unreadable.add(path)
        self._watch_folder(path)
        for name in _IGNORE_FILES:
            if os.access(rules := path + os.sep + name, os.F_OK):
                self._rules[rules] = (found := _status(rules)) and settled_stamp(found)

    def _watch_folder(self, path: str) -> None:
        try:
            if self._watcher:
                self._watcher.add(path)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            pass  # its parent's watch tells when that changes
        except OSError:
            self.close()

    def _gaps(self) -> Iterator[Gap]:
        for paths, reason in ((self._unreadable, "permission denied"), (self._misnamed, "the name is not UTF-8")):
            if paths:
                yield Gap("paths_not_read", tuple(sorted(paths)), detail=reason)
        for checkout in self._walker.checkouts.values():
            yield from checkout.gaps()
        if self._ignores_everything():
            yield Gap("everything_ignored", cure="unignore_everything")
        if len(self._entries) >= MAX_FILES:
            yield Gap("too_many_files", limit=MAX_FILES, cure="smaller_project")

    def _ignores_everything(self) -> bool:
        hidden = os.path.join(self.root, ".")
        if hidden + "gitignore" not in self._rules:
            return False
        if any(path != self.root and not path.startswith(hidden) for path in chain(self._folders, self._entries)):
            return False
        with suppress(OSError):
            return any(name[0] != "." and name not in NEVER_LISTED for name in os.listdir(self.root))
        return False


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def _differs(path: str, stamp: Stamp | None) -> bool:
    status = _status(path)
    return not status or stamp != stamp_of(status)

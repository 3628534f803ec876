"""Keeps the list of a folder's files in step with the disk."""

import os
import re
import stat
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from ..core.words import count, some
from . import saved_listing
from .files import Entry, Snapshot, Stamp, settled_stamp
from .listing import MISNAMED, hides_everything, is_project, walk, walk_below
from .reach import narrowed
from .watcher import Watcher

MAX_FILES = 200_000
_VENV_MARKER = "pyvenv.cfg"
_RULE_FILES = (".gitignore", ".ignore", _VENV_MARKER)
_MAX_SUSPECTS = 2000  # past this, listing afresh is cheaper
_WORTH_SAVING = 500  # files
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class FileTree:
    """Lists what ignore files allow, apart from symlinks, version control data and installed dependencies."""

    def __init__(self, root: str, watch: bool = True, cache_dir: str | None = None) -> None:
        self.root = root
        self._cache_dir = cache_dir
        self._watch = watch
        self._lock = threading.Lock()
        self._watcher: Watcher | None = None
        self._snapshot: Snapshot | None = None
        self._outer_state: tuple[object, ...] = ()
        self._entries: dict[str, Entry] = {}
        self._folders: dict[str, Stamp | None] = {}
        self._rules: dict[str, Stamp | None] = {}  # each .gitignore, since one may ignore itself
        self._hard_linked: set[str] = set()
        self._unreadable: set[str] = set()
        self._misnamed: set[str] = set()
        self._outer_rules = [
            os.path.join(root, ".git", "info", "exclude"),
            os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore"),
        ]

    def snapshot(self) -> Snapshot:
        """Includes every write that finished before this call. The same object for as long as nothing changes."""
        with self._lock:
            # Should anything below fail, the next call starts afresh.
            previous, self._snapshot = self._snapshot, None
            known_state, self._outer_state = self._outer_state, self._read_outer_state()
            if previous:
                suspects = self._suspects() if known_state == self._outer_state else None
            else:
                suspects = self._sweep() if self._restore() else None
            if suspects is None or len(suspects) > _MAX_SUSPECTS or any(map(_is_rule, suspects)):
                self._list_everything()
                self._save()
            elif self._update(suspects):
                if not previous:
                    self._save()
            elif previous:
                self._snapshot = previous
                return previous
            narrow = None if is_project(self.root) else narrowed
            self._snapshot = Snapshot(self.root, dict(self._entries), tuple(self._gaps()), narrow=narrow)  # type: ignore[arg-type]
            return self._snapshot

    def walk(self, tops: Collection[str] | None = None) -> Iterator[str]:
        """The folders and files to list: all of them, or those at or below `tops`."""
        return walk(self.root) if tops is None else walk_below(self.root, tops)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def _read_outer_state(self) -> tuple[object, ...]:
        """What decides the listing from outside the listed files."""
        state: list[object] = [(status := _status(self.root)) and status.st_ino]
        for path in self._outer_rules:
            status = _status(path) if os.access(path, os.F_OK) else None
            state.append(status and (status.st_size, status.st_ctime_ns, status.st_mtime_ns))
        return tuple(state)

    def _save(self) -> None:
        if self._cache_dir and len(self._entries) >= _WORTH_SAVING and not any(self._gaps()):
            files = {path: entry.stamp for path, entry in self._entries.items()}
            listing = saved_listing.Listing(self._outer_state, files, self._folders, self._rules, (*self._hard_linked,))
            saved_listing.save(self._cache_dir, self.root, listing)

    def _restore(self) -> bool:
        """Starts from the listing that an earlier process saved. A sweep must follow."""
        listing = saved_listing.load(self._cache_dir, self.root) if self._cache_dir else None
        if not listing or listing.outer_state != self._outer_state:
            return False
        self._start_afresh()
        self._entries = {path: Entry(path, stamp[1] if stamp else 0, stamp) for path, stamp in listing.files.items()}
        self._folders, self._rules, self._hard_linked = listing.folders, listing.rules, set(listing.hard_linked)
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
        for folder in [folder for folder, stamp in self._folders.items() if _differs(folder, stamp)]:
            try:
                if not stat.S_ISDIR((status := os.lstat(folder)).st_mode):
                    raise NotADirectoryError
                self._folders[folder] = settled_stamp(status)
                paths = (os.path.join(folder, name) for name in os.listdir(folder))
                known = (self._entries, self._folders, self._rules)
                suspects.update(path for path in paths if all(path not in table for table in known))
            except OSError:
                suspects.add(folder)
        return None if self.root in suspects else suspects | self._unreadable | self._misnamed

    def _start_afresh(self) -> None:
        self.close()
        if self._watch:
            with suppress(OSError):
                self._watcher = Watcher(self.root)
        self._entries, self._folders, self._rules = {}, {}, {}
        self._hard_linked, self._unreadable, self._misnamed = set(), set(), set()

    def _list_everything(self) -> None:
        known = self._entries
        self._start_afresh()
        self._add(self.walk())
        for path, entry in self._entries.items():
            if entry.stamp and (old := known.get(path)) and old.stamp == entry.stamp:
                self._entries[path] = old

    def _update(self, suspects: set[str]) -> bool:
        """Looks at each suspect again, and says whether the listing changed."""
        changed, appeared = False, set()
        if folders := suspects & self._folders.keys():
            prefixes = tuple(folder + os.sep for folder in folders)
            suspects = suspects | {path for path in (*self._entries, *self._folders) if path.startswith(prefixes)}
        for path in suspects:
            status = _status(path)
            if path in self._entries and status and stat.S_ISREG(status.st_mode):
                self._add_file(path, status)
                changed = True
                continue
            changed |= path in self._entries or path in self._folders
            self._entries.pop(path, None)
            self._folders.pop(path, None)
            self._hard_linked.discard(path)
            self._unreadable.discard(path)
            if status:
                appeared.add(path)
        files, folders_known, misnamed = len(self._entries), len(self._folders), self._misnamed
        if tops := {path for path in appeared if os.path.dirname(path) in self._folders}:
            self._add(self.walk(tops))
        self._misnamed = {path for path in (*misnamed, *tops) if _NOT_UTF8.search(path) and _status(path)}
        self._note_misnamed(list(self._folders)[folders_known:] if tops else ())
        return changed or (len(self._entries), len(self._folders), self._misnamed) != (files, folders_known, misnamed)

    def _note_misnamed(self, folders: Iterable[str]) -> None:
        for folder in folders:
            with suppress(OSError):
                self._misnamed.update(
                    os.path.join(folder, name) for name in filter(_NOT_UTF8.search, os.listdir(folder))
                )

    def _add(self, paths: Iterator[str]) -> None:
        skipped, misnamed = None, False
        for path in paths:
            misnamed |= path == MISNAMED
            if len(self._entries) >= MAX_FILES:
                return
            if (skipped and path.startswith(skipped)) or not (status := _status(path)):
                continue
            if stat.S_ISREG(status.st_mode):
                self._add_file(path, status)
            elif stat.S_ISDIR(status.st_mode):
                if path != self.root and os.access(path + os.sep + _VENV_MARKER, os.F_OK):
                    skipped = path + os.sep
                else:
                    self._add_folder(path, status)
        self._note_misnamed(self._folders if misnamed else ())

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
        if os.access(rules := path + os.sep + _RULE_FILES[0], os.F_OK):
            self._rules[rules] = (found := _status(rules)) and settled_stamp(found)

    def _watch_folder(self, path: str) -> None:
        try:
            if self._watcher:
                self._watcher.add(path)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            pass  # its parent's watch tells when that changes
        except OSError:
            self.close()

    def _gaps(self) -> Iterator[str]:
        for paths, reason in ((self._unreadable, "permission denied"), (self._misnamed, "the name is not UTF-8")):
            if shown := sorted(os.path.relpath(path, self.root) for path in paths):
                yield f"{count(len(shown), 'path')} not read ({reason}): {some(shown)}"
        if all(path.startswith(self.root + os.sep + ".") for path in self._entries) and hides_everything(self.root):
            yield ".gitignore leaves out every file here; a line `!/*` in a file named .ignore brings them back"
        if len(self._entries) >= MAX_FILES:
            yield f"only the first {MAX_FILES:,} files are listed; start pi in a smaller project or ignore some folders"


def _is_rule(path: str) -> bool:
    return os.path.basename(path) in _RULE_FILES


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def _differs(path: str, stamp: Stamp | None) -> bool:
    status = _status(path)
    return not status or stamp != (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

"""Writes all files or none, even across a killed process.

Files are written in place, which keeps their modes, owners and links. So the journal holds each one's old and new
bytes, and its first bytes say which step is under way: only that file can be half written.
"""

import hashlib
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import msgpack

from ...core.errors import BridgeError
from ...core.words import count, some
from ...workspace.context import Context, in_thread
from ...workspace.paths import ancestors
from .store import Step, pack, private_folder

_FOLDER = "journals"
_MARK_BYTES = 4
_PATIENCE_SECONDS = 30


class _Record(NamedTuple):
    steps: Sequence[Step]
    modes: list[int]  # for bringing back a deleted file
    folders: list[str]  # those that the steps create, deepest first


class Undone(NamedTuple):
    restored: list[str]
    spared: list[str]  # changed by someone else since
    failed: list[str]  # each with the reason

    def __str__(self) -> str:
        parts = [f"restored {count(len(self.restored), 'file')}" + f" ({some(self.restored)})" * bool(self.restored)]
        parts += [f"left alone, as changed since: {some(self.spared, 20)}"] * bool(self.spared)
        parts += [f"COULD NOT restore, until the next start or apply: {some(self.failed, 20)}"] * bool(self.failed)
        return "; ".join(parts)


class Busy(BridgeError):
    pass


class Journal:
    """One for each project. Its methods belong in a thread."""

    def __init__(self, ctx: Context) -> None:
        self._workspace = workspace = ctx.workspace
        self._shown = ctx.relative
        name = hashlib.sha256(os.fsencode(workspace.root)).hexdigest()[:24]
        self._path = Path(workspace.places.cache_dir, _FOLDER, name)

    @contextmanager
    def exclusive(self, seconds: float = _PATIENCE_SECONDS) -> Iterator[None]:
        """The system frees this lock when its process dies, so a journal that is found under it has no owner."""
        import sqlite3  # the standard library's one portable file lock; most starts never need it

        try:
            private_folder(self._workspace, _FOLDER)
            lock = sqlite3.connect(self._path.with_suffix(".lock"), timeout=seconds)
        except (OSError, sqlite3.Error) as error:
            raise self._no_journal(error) from None
        with closing(lock):
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                busy = Busy("Another process is applying a refactor in this project. Try again when it has finished.")
                raise busy if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else self._no_journal(error) from None
            yield

    def paths(self) -> list[str]:
        """The files of a refactor that is under way, or was interrupted."""
        found = self._read()
        return [path for step in found[0].steps for path in step.paths] if found else []

    def recover(self) -> Undone | None:
        """Under `exclusive`."""
        found = self._read()
        return self._undo(*found) if found else None

    def write(self, steps: Sequence[Step]) -> None:
        """Under `exclusive`, and after `recover`."""
        above = (ancestors(os.path.dirname(step.new_path)) for step in steps if step.new_path)
        folders = {folder for chain in above for folder in takewhile(lambda path: not os.path.lexists(path), chain)}
        try:
            modes = [stat.S_IMODE(os.stat(step.old_path).st_mode) if step.old_path else 0 for step in steps]
            record = _Record(steps, modes, sorted(folders, reverse=True))
            with open(self._path, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(bytes(_MARK_BYTES) + pack(record))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                self._path.unlink()
            raise self._no_journal(error) from None
        index = 0
        try:
            for index, step in enumerate(steps):
                self._mark(index)
                _perform(step)
            self._path.unlink()
        except OSError as error:
            undone, path = self._undo(record, index), self._shown(steps[index].paths[-1])
            outcome = str(undone) if undone.failed or undone.spared else "every file is as it was"
            raise BridgeError(f"Nothing was applied: cannot write {path}: {_reason(error)}; {outcome}.") from None

    def _no_journal(self, error: Exception) -> BridgeError:
        return BridgeError(f"Nothing was written, as no journal can be kept in {self._path.parent}: {_reason(error)}.")

    def _mark(self, index: int) -> None:
        with open(self._path, "r+b") as file:
            file.write(index.to_bytes(_MARK_BYTES))

    def _read(self) -> tuple[_Record, int] | None:
        try:
            data = self._path.read_bytes()
            steps, modes, folders = msgpack.unpackb(data[_MARK_BYTES:], unicode_errors="surrogateescape")
        except (FileNotFoundError, NotADirectoryError, ValueError):  # cut short, so no file had been touched
            return None
        return _Record([Step(*step) for step in steps], modes, folders), int.from_bytes(data[:_MARK_BYTES])

    def _undo(self, record: _Record, under_way: int) -> Undone:
        undone = Undone([], [], [])
        stuck = None
        # After a power cut the mark may lag, so later steps are looked at too.
        for index in (*range(under_way, -1, -1), *range(under_way + 1, len(record.steps))):
            step = record.steps[index]
            shown = self._shown(step.paths[0])
            if stuck is None and index < under_way:
                with suppress(OSError):
                    self._mark(index)
            try:
                if _revert(step, record.modes[index], may_be_torn=index == under_way):
                    undone.restored.append(shown)
            except _Changed:
                undone.spared.extend([shown] * (index <= under_way))
            except OSError as error:
                undone.failed.append(f"{shown} ({_reason(error)})")
                stuck = index
        for folder in record.folders:
            with suppress(OSError):
                os.rmdir(folder)
        if not undone.failed:
            with suppress(OSError):
                self._path.unlink()
        return undone


class _Changed(OSError):
    def __init__(self) -> None:
        super().__init__("something else changed it meanwhile")


def _reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def content(path: str | None) -> bytes | None:
    """None if nothing is there. Raises OSError if something else than a plain file is."""
    if not path or not os.path.lexists(path):
        return None
    if os.path.realpath(path) != path or not os.path.isfile(path):
        raise _Changed
    return Path(path).read_bytes()


def _overwrite(path: str, data: bytes, create: bool = False) -> None:
    # Not truncated first: on a full disk the old bytes must still have their room.
    with open(path, "xb" if create else "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _perform(step: Step) -> None:
    old, new, before, after = step
    # A file may have its new bytes already, through a hard link.
    if (old and content(old) not in (before, after)) or (new and new != old and os.path.lexists(new)):
        raise _Changed
    if old and not new:
        os.unlink(old)
    elif new:
        os.makedirs(os.path.dirname(new), exist_ok=True)
        if old and old != new:
            os.rename(old, new)
        if not old or before != after:
            _overwrite(new, after, create=not old)


def _is_torn(data: bytes, before: bytes, after: bytes) -> bool:
    """What is left when writing the new bytes stops short, or writing the old ones back does."""
    from rapidfuzz.distance import Prefix  # needed only after a failure

    restored = Prefix.similarity(data, before)
    written = restored + Prefix.similarity(data[restored:], after[restored:])
    return data[written:] == before[written:]


def _revert(step: Step, mode: int, may_be_torn: bool) -> bool:
    """Says whether there was anything to undo."""
    old, new, before, after = step
    at_old = content(old)
    if (at_old == before and old) or (not old and content(new) is None):
        return False
    path = old if at_old is not None else new
    if old and not path:
        _overwrite(old, before, create=True)
        os.chmod(old, mode)
        return True
    data = content(path)
    if not path or data is None:
        raise _Changed
    if data not in (before, after) and not (may_be_torn and _is_torn(data, before, after)):
        raise _Changed
    if not old:
        os.unlink(path)
        return True
    if data != before:
        _overwrite(path, before)
    if path != old:
        os.rename(path, old)
    return True


async def recover_at_start(ctx: Context) -> Undone | None:
    journal = Journal(ctx)
    if not (paths := await in_thread(journal.paths)):
        return None
    await ctx.host.lock_files(paths)

    def recover() -> Undone | None:
        with suppress(Busy), journal.exclusive(seconds=0):
            return journal.recover()
        return None

    return await in_thread(recover)

"""Writes all files or none, even across a killed process. It undoes only its own writes that nobody has touched since.

The journal holds each file's old and new bytes, then a mark for each. A finished write's mark has the file's stamp.
While a write is under way the stamp is not known, so the mark has the time by which the write will have happened.
"""

import os
import struct
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import msgpack

from ...core.errors import BridgeError
from ...core.words import count, some
from ...workspace.cache import private_folder, project_key
from ...workspace.checkout import ask_git
from ...workspace.context import Context, in_thread
from ...workspace.paths import ancestors, nearest_with
from ...workspace.stamps import stamp_at, written_ns
from .steps import Changed, Step

_FOLDER = "journals"
_MARK = struct.Struct("<Iq")  # a checksum of the stamps, and the deadline
_WRITE_NS = 250_000_000
_POWER_CUT_NS = 5_000_000_000
_PATIENCE_SECONDS = 30


class _Record(NamedTuple):
    steps: Sequence[Step]
    folders: list[str]  # those that the steps create, deepest first
    heads: dict[str, bytes]


class Undone(NamedTuple):
    restored: list[str]
    spared: list[str]  # changed or committed by someone else since
    failed: list[str]  # each with the reason

    def __str__(self) -> str:
        text = f"restored {count(len(self.restored), 'file')}"
        if self.restored:
            text += f" ({some(self.restored)})"
        if self.spared:
            text += f"; left alone, as committed or changed since: {some(self.spared, 20)}"
        if self.failed:
            text += f"; COULD NOT restore, until the next start or apply: {some(self.failed, 20)}"
        return text

    @property
    def notice(self) -> str:
        outcome = "was undone" if self.restored or not (self.spared or self.failed) else "was not undone"
        return f"An interrupted refactor {outcome}: {self}."


class Busy(BridgeError):
    pass


class Journal:
    """One for each project. Its methods belong in a thread."""

    def __init__(self, ctx: Context) -> None:
        self._shown, self._cache_dir = ctx.relative, ctx.workspace.places.cache_dir
        self._path = Path(self._cache_dir, _FOLDER, project_key(ctx.workspace.root))
        self._marks: list[tuple[int, int]] = []
        self._marks_offset = 0

    @contextmanager
    def exclusive(self, seconds: float = _PATIENCE_SECONDS) -> Iterator[None]:
        """The system frees this lock when its process dies, so a journal that is found under it has no owner."""
        from filelock import FileLock, Timeout  # most starts never need it

        try:
            private_folder(self._cache_dir, _FOLDER)
            held = FileLock(self._path.with_suffix(".lock")).acquire(seconds)
        except Timeout:
            raise Busy(
                "Another process is applying a refactor in this project. Try again when it has finished."
            ) from None
        except OSError as error:
            raise self._no_journal(error) from None
        with held:
            yield

    def paths(self) -> list[str]:
        """The files of a refactor that is under way, or was interrupted."""
        record = self._read()
        return [path for step in record.steps for path in step.paths] if record else []

    def recover(self) -> Undone | None:
        """Under `exclusive`."""
        record = self._read()
        return self._undo(record, is_committed=record.heads != _heads(record.steps)) if record else None

    def write(self, steps: Sequence[Step]) -> None:
        """Under `exclusive`, and after `recover`."""
        above = (ancestors(os.path.dirname(step.new_path)) for step in steps if step.new_path)
        folders = {folder for chain in above for folder in takewhile(lambda path: not os.path.lexists(path), chain)}
        record = _Record(steps, sorted(folders, reverse=True), _heads(steps))
        data = msgpack.packb(record, unicode_errors="surrogateescape")
        self._marks, self._marks_offset = [(0, 0)] * len(steps), len(data)
        try:
            with open(self._path, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(data + bytes(_MARK.size * len(steps)))
            _sync([self._path])
        except OSError as error:
            with suppress(OSError):
                self._path.unlink()
            raise self._no_journal(error) from None
        try:
            for index, step in enumerate(steps):
                # A file may have its new bytes already, through a hard link.
                if not (step.finds(step.before) or step.finds(step.after)):
                    raise Changed
                self._mark(index, step, time.time_ns() + _WRITE_NS)
                try:
                    step.perform()
                finally:
                    self._mark(index, step, 0)
                _sync([*step.present(), self._path])
            self._path.unlink()
        except OSError as error:
            undone, path = self._undo(record), self._shown(step.paths[-1])
            outcome = str(undone) if undone.failed or undone.spared else "every file is as it was"
            raise BridgeError(f"Nothing was applied: cannot write {path}: {_reason(error)}; {outcome}.") from None

    def _no_journal(self, error: OSError) -> BridgeError:
        return BridgeError(f"Nothing was written, as no journal can be kept in {self._path.parent}: {_reason(error)}.")

    def _revert(self, index: int, step: Step) -> None:
        """A journal that can no longer be written must not stop a rollback."""
        with suppress(OSError):
            self._mark(index, step, time.time_ns() + _WRITE_NS)
        try:
            step.revert()
        finally:
            with suppress(OSError):
                self._mark(index, step, 0)
        _sync(step.present())

    def _mark(self, index: int, step: Step, deadline: int) -> None:
        self._marks[index] = _checksum(step), deadline
        with open(self._path, "r+b") as file:
            file.seek(self._marks_offset + index * _MARK.size)
            file.write(_MARK.pack(*self._marks[index]))

    def _read(self) -> _Record | None:
        try:
            with open(self._path, "rb") as file:
                unpacker = msgpack.Unpacker(file, unicode_errors="surrogateescape", max_buffer_size=0)
                steps, folders, heads = unpacker.unpack()
                self._marks_offset = file.seek(unpacker.tell())
                self._marks = list(_MARK.iter_unpack(file.read().ljust(_MARK.size * len(steps), b"\0")))
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError, msgpack.OutOfData):
            return None  # if it was cut short, no file had been touched
        return _Record([Step(*step) for step in steps], folders, heads)

    def _is_ours(self, index: int, step: Step, last_alive: int) -> bool:
        """Whether the file is as this journal's own write left it."""
        (checksum, deadline), contents = self._marks[index], step.contents()
        if len(contents) != 1:
            return not contents and not step.new_path and checksum != 0
        ((path, data),) = contents.items()
        if checksum == 0:  # never begun, unless a power cut lost the mark
            return step.is_torn(data) and _written(path) <= last_alive + _POWER_CUT_NS
        is_untouched = checksum == _checksum(step) or _written(path) <= deadline
        return is_untouched and (data in (step.before, step.after) or step.is_torn(data))

    def _undo(self, record: _Record, is_committed: bool = False) -> Undone:
        restored, errors, last_alive = [], {}, _written(str(self._path))
        for index, step in reversed(list(enumerate(record.steps))):
            try:
                with suppress(Changed):
                    if not is_committed and not step.finds(step.before) and self._is_ours(index, step, last_alive):
                        self._revert(index, step)
                        restored.append(self._shown(step.paths[0]))
            except OSError as error:
                errors[self._shown(step.paths[0])] = _reason(error)
        left = [self._shown(step.paths[0]) for step in record.steps if not step.finds(step.before)]
        for folder in record.folders:
            with suppress(OSError):
                os.rmdir(folder)
        if not errors:
            with suppress(OSError):
                self._path.unlink()
        failed = [f"{path} ({reason})" for path, reason in errors.items()]
        return Undone(restored, [path for path in left if path not in errors], failed)


def _checksum(step: Step) -> int:
    return zlib.crc32(repr([stamp_at(path) for path in step.paths]).encode())


def _written(path: str) -> int:
    return written_ns(stamp) if (stamp := stamp_at(path)) else 0


def _sync(paths: Iterable[str | Path]) -> None:
    for path in paths:
        with open(path, "r+b") as file:
            os.fsync(file.fileno())


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _heads(steps: Sequence[Step]) -> dict[str, bytes]:
    """The commit that each of the files' repositories has checked out."""
    folders, heads = {os.path.dirname(path) for step in steps for path in step.paths}, {}
    for top in filter(None, {nearest_with(folder, [".git"]) for folder in folders}):
        with suppress(BridgeError):  # without git, nobody commits
            heads[top] = ask_git(top, "rev-parse", "--verify", "--quiet", "HEAD")
    return heads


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

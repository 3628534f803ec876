"""git's answer to which files of one working tree count. It belongs in a thread."""

import os
import subprocess
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..core.errors import BridgeError
from ..core.gaps import Gap
from ..core.words import clip
from .paths import ancestors, is_inside
from .process import Overrides, run_in_thread, which
from .stamps import Stamp, stamp_at

# With no protocol allowed, a partial clone cannot fetch what it lacks.
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "0"}
GIT_OPTIONS = ("--work-tree=.", "-c", "core.fsmonitor=")


def git_environment(top: str) -> Overrides:
    # A hook that starts us passes on the place of its own repository and index.
    inherited = (name for name in os.environ if name.startswith("GIT_") and not name.startswith("GIT_CONFIG"))
    return {**dict.fromkeys(inherited), **_ENVIRONMENT, "GIT_CEILING_DIRECTORIES": os.path.dirname(top)}


def fields(output: bytes) -> Iterator[str]:
    return iter(os.fsdecode(output).split("\0")[:-1])


def _pointed_to(file: str, otherwise: str) -> str:
    with suppress(OSError, ValueError):
        if os.path.isfile(file):
            written = os.fsdecode(Path(file).read_bytes()).removeprefix("gitdir:").strip()
            return os.path.realpath(os.path.join(os.path.dirname(file), written))
    return otherwise


def _git_folders(top: str) -> tuple[str, str]:
    """The working tree's own, and the one that all working trees of its repository share."""
    own = _pointed_to(marker := os.path.join(top, ".git"), marker)
    return own, _pointed_to(os.path.join(own, "commondir"), own)


def is_linked_worktree(top: str) -> bool:
    own, shared = _git_folders(top)
    return own != shared


@dataclass
class Checkout:
    """Its first four fields tell whether a listing still holds, without running git."""

    top: str
    rules: dict[str, Stamp | None] = field(default_factory=dict)  # settings and exclude files
    index: Stamp | None = None
    checksum: int = 0  # of the tracked names
    failure: str = ""  # why git cannot answer
    absent: tuple[str, ...] = ()  # what a sparse checkout leaves out

    def __post_init__(self) -> None:
        self._index_path = os.path.join(_git_folders(self.top)[0], "index")
        self._tracked: set[str] | None = None
        self._ignores: dict[tuple[str, bool], bool] = {}

    @staticmethod
    def open(top: str) -> "Checkout":
        checkout, (own, shared) = Checkout(top), _git_folders(top)
        settings = os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git")
        paths = [f"{shared}/config", f"{shared}/info/exclude", f"{own}/config.worktree"]
        paths += ["~/.gitconfig", f"{settings}/config", f"{settings}/ignore"]
        try:
            listed = fields(checkout._git("config", "-z", "--show-origin", "--list"))
            for origin, setting in zip(listed, listed, strict=True):
                key, _, value = setting.partition("\n")
                paths.append(origin.removeprefix("file:"))
                if key == "core.excludesfile":
                    paths.append(value)
            checkout._read_index()
        except BridgeError as error:
            checkout.failure, checkout.index = str(error), stamp_at(checkout._index_path)
        paths = [os.path.normpath(os.path.join(top, os.path.expanduser(path))) for path in paths]
        checkout.rules = {path: stamp_at(path) for path in paths if not os.path.isdir(path)}
        return checkout

    def is_current(self) -> bool:
        if any(stamp_at(path) != stamp for path, stamp in self.rules.items()):
            return False
        if stamp_at(self._index_path) == self.index:
            return True
        # Most commands write the index anew, and few change which names it holds.
        known = self.checksum
        with suppress(BridgeError):
            self._read_index()
            return self.checksum == known
        return False

    def tracked(self) -> set[str]:
        """The files and submodules in the index, and the folders that hold them."""
        return self._read_index() if self._tracked is None else self._tracked

    def ignored(self, entries: Iterable[tuple[str, bool]]) -> set[str]:
        """Those of some untracked paths, each with whether it is a folder, that git's rules leave out."""
        entries = list(entries)
        # The leading `./` keeps a name that starts with a colon from being read as a pattern.
        if new := {"." + e[0][len(self.top) :].replace(os.sep, "/"): e for e in entries if e not in self._ignores}:
            stdin = os.fsencode("".join(f"{name}\0" for name in new))
            matched = set(fields(self._git("check-ignore", "--no-index", "-z", "--stdin", stdin=stdin)))
            self._ignores.update((entry, name in matched) for name, entry in new.items())
        return {entry[0] for entry in entries if self._ignores[entry]}

    def gaps(self) -> Iterator[Gap]:
        if self.failure and self.index:
            yield Gap("git_cannot_list", (self.top,), detail=self.failure)
        if self.absent:
            yield Gap("not_checked_out", self.absent, cure="widen_checkout")

    def _read_index(self) -> set[str]:
        self.index, output = stamp_at(self._index_path), self._git("ls-files", "-z", "-t")
        known, self.checksum = self.checksum, zlib.crc32(output)
        if self._tracked is None or known != self.checksum:
            prefix, rows = os.path.join(self.top, ""), [row.replace("/", os.sep) for row in fields(output)]
            self._tracked = {prefix + row[2:] for row in rows}
            for folder in {path.rpartition(os.sep)[0] for path in self._tracked}:
                while len(folder) >= len(prefix) and folder not in self._tracked:
                    self._tracked.add(folder)
                    folder = folder.rpartition(os.sep)[0]
            self.absent = self._outermost_missing(prefix + row[2:] for row in rows if row[0] == "S")
        return self._tracked

    def _outermost_missing(self, paths: Iterable[str]) -> tuple[str, ...]:
        exists, missing = cache(os.path.lexists), [""]
        for path in paths:
            if not (missing[-1] and is_inside(path, missing[-1])) and not exists(path):
                missing.append(next(above for above in ancestors(path) if exists(os.path.dirname(above))))
        return tuple(missing[1:])

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return ask_git(self.top, *arguments, stdin=stdin)


def ask_git(top: str, *arguments: str, stdin: bytes = b"") -> bytes:
    """For commands that run nothing of the repository's, and whose status 1 means "none"."""
    if not which("git"):
        raise BridgeError("git was not found on PATH")
    try:
        done = run_in_thread(["git", *GIT_OPTIONS, *arguments], top, git_environment(top), stdin)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BridgeError(f"git failed: {error}") from None
    if done.returncode not in (0, 1):
        raise BridgeError(f"git failed: {clip(' '.join(done.stderr.decode(errors='replace').split()), 400)}")
    return done.stdout

"""Looks at a git repository. It writes nothing, and runs nothing that the repository configures."""

import io
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.errors import BridgeError
from ..core.words import clip
from .checkout import GIT_OPTIONS, fields, git_environment
from .context import concurrently
from .files import MAX_TEXT_BYTES
from .process import run
from .reading import MAX_FILE_BYTES

_ABSENT = "000000"


class Version(NamedTuple):
    mode: str
    blob: str  # empty: what is on disk

    @property
    def is_file(self) -> bool:
        """Not a symlink or a submodule."""
        return self.mode.startswith("100")


class Versions(NamedTuple):
    """One path in each place; None where it is absent."""

    committed: Version | None
    staged: Version | None
    working: Version | None
    unmerged: bool = False


@dataclass
class State:
    head: str | None = None  # None before the first commit
    paths: dict[str, Versions] = field(default_factory=dict)  # those that are not the same everywhere


def _version(mode: str, blob: str) -> Version | None:
    return None if mode == _ABSENT else Version(mode, blob)


class Repository:
    def __init__(self, top: str) -> None:
        self.top = top
        self._filters: list[str] = []

    async def state(self, only: Iterable[str] = ()) -> State:
        """HEAD against the index and the disk, with untracked files. With `only`, at those paths alone."""
        names = await self._git("config", "-z", "--name-only", "--get-regexp", r"^filter\.", may_fail=True)
        self._filters = [name.rpartition(".")[0] for name in fields(names)]
        if odd := [name for name in self._filters if "=" in name]:
            raise BridgeError(f"git cannot be kept from running `{clip(odd[0], 80)}`. Rename it in git's settings.")
        # To look inside a submodule, git would obey the submodule's settings.
        options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=dirty")
        # Apart, each takes a core; `status` alone would do one after the other.
        commands = ("status", *options, "--untracked-files=no"), ("ls-files", "-z", "--others", "--exclude-standard")
        paths = [os.path.relpath(path, self.top).replace(os.sep, "/") for path in only]
        tracked, untracked = await concurrently(
            lambda arguments: self._git("--literal-pathspecs", *arguments, "--", *paths), commands
        )
        state = State()
        for record in fields(tracked):
            if record.startswith("# branch.oid ") and not record.endswith("(initial)"):
                state.head = record.split()[-1]
            elif record.startswith("1 "):
                _, marks, _, head_mode, index_mode, mode, head, index, name = record.split(" ", 8)
                working = _version(mode, index if marks[1] == "." else "")
                versions = Versions(_version(head_mode, head), _version(index_mode, index), working)
                state.paths[self._path(name)] = versions
            elif record.startswith("u "):
                _, _, _, _, our_mode, _, mode, _, ours, _, name = record.split(" ", 10)
                working = _version(mode, "")
                state.paths[self._path(name)] = Versions(_version(our_mode, ours), working, working, unmerged=True)
        for name in fields(untracked):
            if not name.endswith("/"):  # a folder is a nested repository
                known = state.paths.get(path := self._path(name), Versions(None, None, None))
                mode = "120000" if os.path.islink(path) else known.committed.mode if known.committed else "100644"
                state.paths[path] = known._replace(working=Version(mode, ""))
        return state

    async def tracked(self) -> set[str]:
        return set(map(self._path, fields(await self._git("ls-files", "-z"))))

    async def own_files(self, *names: str) -> list[str]:
        """Where git keeps these files of its own, such as `index`."""
        options = (part for name in names for part in ("--git-path", name))
        found = os.fsdecode(await self._git("rev-parse", *options)).splitlines()
        return [os.path.join(self.top, path) for path in found]

    async def head(self) -> str | None:
        return (await self._git("rev-parse", "--verify", "--quiet", "HEAD", may_fail=True)).decode().strip() or None

    async def against(self, commit: str, state: State) -> State:
        """The same state with another commit in HEAD's place."""
        paths = {path: versions._replace(committed=versions.staged) for path, versions in state.paths.items()}
        options = ("--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--no-textconv")
        records = fields(await self._git("diff-index", *options, commit, "--"))
        for record, name in zip(records, records, strict=True):
            old_mode, new_mode, old, new, _ = record[1:].split()
            staged = _version(new_mode, new)
            known = paths.get(path := self._path(name), Versions(None, staged, staged))
            paths[path] = known._replace(committed=_version(old_mode, old))
        return State(commit, paths)

    async def commit(self, ref: str) -> str:
        arguments = ("rev-parse", "--verify", "--quiet", ref + "^{commit}")
        is_odd = "\0" in ref or ref.startswith("-")
        found = "" if is_odd else (await self._git(*arguments, may_fail=True)).decode().strip()
        if not found.isalnum():
            raise BridgeError(f"`{clip(ref, 80)}` is not a commit in {self.top}. Give a branch, tag or commit id.")
        return found

    async def recorded(self, submodule: str, revision: str) -> str:
        """The commit that a revision, or with none the index, records for a submodule. Empty if it has none."""
        name = os.path.relpath(submodule, self.top).replace(os.sep, "/")
        found = await self._git("rev-parse", "--verify", "--quiet", f"{revision}:./{name}", may_fail=True)
        return found.decode().strip()

    async def has_commit(self, commit: str) -> bool:
        return await self._batch("--batch-check=%(objecttype)", [commit]) == b"commit\n"

    async def fork_point(self, commit: str) -> str:
        """Where HEAD left the commit's history; the commit itself if they share none."""
        return (await self._git("merge-base", commit, "HEAD", may_fail=True)).decode().strip() or commit

    async def filtered(self, paths: Iterable[str]) -> list[str]:
        """Those that `state` would have compared through a filter, had it let one run."""
        names = b"".join(os.fsencode(os.path.relpath(path, self.top)) + b"\0" for path in paths if self._filters)
        records = fields(await self._git("check-attr", "-z", "--stdin", "filter", stdin=names) if names else b"")
        rows = zip(records, records, records, strict=True)
        return [self._path(name) for name, _, value in rows if f"filter.{value}" in self._filters]

    async def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Leaves out those that are missing or past the limits on size."""
        wanted, room, contents = [], MAX_TEXT_BYTES, {}
        for line in (await self._batch("--batch-check", set(ids))).decode().splitlines():
            blob, *rest = line.split()
            if rest[0] == "blob" and (size := int(rest[1])) <= min(MAX_FILE_BYTES, room):
                wanted.append(blob)
                room -= size
        stream = io.BytesIO(await self._batch("--batch", wanted))
        for blob in wanted:
            contents[blob] = stream.read(int(stream.readline().split()[2]))
            stream.read(1)
        return contents

    async def _batch(self, option: str, ids: Iterable[str]) -> bytes:
        lines = "".join(f"{blob}\n" for blob in ids).encode()
        return await self._git("cat-file", option, stdin=lines) if lines else b""

    def _path(self, name: str) -> str:
        path = os.path.normpath(os.path.join(self.top, name))
        if os.path.isabs(name) or os.pardir in name.split("/"):
            raise BridgeError(f"The repository {self.top} lists a path outside itself: {clip(name, 200)}.")
        return path

    async def _git(self, *arguments: str, stdin: bytes = b"", may_fail: bool = False) -> bytes:
        off = [f"{name}.{key}=" for name in self._filters for key in ("clean", "process", "required")]
        settings = [part for setting in off for part in ("-c", setting)]
        done = await run(["git", *GIT_OPTIONS, *settings, *arguments], self.top, git_environment(self.top), stdin)
        if done.returncode and not may_fail:
            raise BridgeError(f"git failed in {self.top}: {clip(done.stderr.decode(errors='replace').strip(), 500)}")
        return done.stdout

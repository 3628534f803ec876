"""rust-analyzer. Its own analysis misses much, so diagnostics take a run of cargo as well."""

import os
import shutil
import tempfile
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import rignore

from ...core.gaps import Gap
from ...workspace.context import in_thread
from ...workspace.process import run
from ...workspace.stamps import stamp_at
from ..framing import Json, ServerError
from ..launch import Launch
from ..positions import uri_of
from ..toolchain import first_in, link_or_copy
from .base import Adapter, Reports, T

_ATTEMPTS = 4
_CHECK_TOKEN = "rust-analyzer/flycheck"
_COMPILER_CODES = {"E0107": ("E0057", "E0061")}  # where they differ from the server's own


class RustAnalyzer(Adapter):
    experimental: ClassVar[Json] = {"serverStatusNotification": True}
    signals_ready = imports_unsaved = answers_closed = moves_files = True
    line_breaks = edit_commands = ""
    symbol_cap = 1000
    unchecked_code = "unlinked-file"
    extract: Mapping[str, str] = {"function": ": Extract into function", "variable": ": Extract into variable"}
    downloads = ("$CARGO_HOME/registry/cache", "$CARGO_HOME/git/db", "~/.cargo/registry/cache", "~/.cargo/git/db")
    _reloads = 0
    _has_project = True
    _check_pending = False  # we asked for a compiler run, and have not seen it end

    @classmethod
    async def prepare(cls, launch: Launch) -> None:
        if launch.restricted:
            await in_thread(_refuse_unsafe_files, launch)
        await super().prepare(launch)
        printed = (await run(["rustc", "--print", "sysroot"], launch.root, launch.env, seconds=20)).stdout.strip()
        if printed and os.path.isdir(library := os.path.join(os.fsdecode(printed), "lib/rustlib/src/rust/library")):
            await in_thread(_mirror, library, os.path.join(launch.cache, "mirror"))

    @property
    def ready(self) -> bool:
        return self.signalled

    def handle(self, method: str, params: Any) -> Any:
        if method != "experimental/serverStatus":
            return super().handle(method, params)
        self.signalled = bool(params["quiescent"])
        if not self.signalled:
            self._reloads += 1
        self._has_project = params["health"] != "error"
        self.troubles["status"] = "" if params["health"] == "ok" else str(params.get("message"))
        return None

    def on_progress(self, token: str, value: Json) -> None:
        was_running = token in self.working
        super().on_progress(token, value)
        if was_running and _CHECK_TOKEN in token and not self._is_compiling():
            self._check_pending = False

    def _is_compiling(self) -> bool:
        return any(_CHECK_TOKEN in token for token in self.working)

    async def between_reloads(self, work: Callable[[], Awaitable[T]]) -> T:
        """It answers nothing while it loads, and any file event can set it loading."""
        gaps = list(self.gaps)
        for _ in range(_ATTEMPTS):
            await self.load()
            reloads, self.gaps = self._reloads, list(gaps)
            try:
                found = await work()
            except ServerError:
                if self._reloads == reloads:
                    raise
            if self._reloads == reloads:
                return found
        raise ServerError(Gap("keeps_reloading"))

    async def compile(self, reports: Reports, files: Iterable[str], in_memory: bool) -> None:
        if self.launch.withheld or not (reports and self._has_project):
            return
        if in_memory:
            self.note(Gap("compiler_needs_disk"))
            return
        own = reports.copy()
        reports.clear()  # nothing is checked until the run has ended
        await self._run_cargo(files, next(iter(own)))
        for path, entries in own.items():
            compiled = self.pushed(path)
            # The two put one fault on different lines, so a rule that the compiler has applied is left to it.
            seen = {entry.get("code") for entry in compiled}
            seen |= {own_code for own_code, codes in _COMPILER_CODES.items() if seen.intersection(codes)}
            reports[path] = compiled + [entry for entry in entries if entry.get("code") not in seen]
        failed = [path for path, (_, entries) in self.published.items() if any(e.get("severity") == 1 for e in entries)]
        if failed and reports.keys() - failed:
            self.note(Gap("compiler_stopped_early", tuple(sorted(failed))))

    async def _run_cargo(self, files: Iterable[str], open_path: str) -> None:
        # A run that an aborted call asked for must not be taken for ours.
        await self.connection.until(lambda: not self._check_pending)
        await in_thread(_distrust_timestamps, Path(self.launch.cache, "checked"), filter(self.serves, files))
        self._check_pending = True
        self.connection.notify("rust-analyzer/runFlycheck", {"textDocument": None})
        await self.connection.until(lambda: not (self._check_pending or self._is_compiling()))
        # The last findings, and any failure, come after the end of the run and before the answer to a later request.
        await self.connection.request("rust-analyzer/viewFileText", {"uri": uri_of(open_path)})


def _distrust_timestamps(marker: Path, files: Iterable[str]) -> None:
    """cargo skips a file whose mtime is older than its last run, as after `mv old.rs lib.rs`. Then it must forget."""
    last = marker.stat().st_mtime_ns if marker.exists() else 0
    with suppress(OSError):
        if any(mtime < last <= ctime for _, _, mtime, ctime in filter(None, map(stamp_at, files))):
            for records in marker.parent.glob("target/**/.fingerprint"):
                shutil.rmtree(records)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()


def _refuse_unsafe_files(launch: Launch) -> None:
    unsafe_files = launch.preset.unsafe_files
    names = {name.partition("/")[0] for name in unsafe_files}
    # Ignore rules are the repository's own, so they must not hide anything from this search.
    rules = dict.fromkeys(["ignore_hidden", "read_ignore_files", "read_git_ignore", "read_git_exclude"], False)
    for path in rignore.walk(launch.repository, overrides=["!.git"], **rules):  # type: ignore[arg-type]
        if path.name.lower() in names and (unsafe := first_in([str(path.parent)], *unsafe_files)):
            raise ServerError(Gap("unsafe_file", (unsafe,), cure="allow_server"))


def _mirror(library: str, mirror: str) -> None:
    """Copies the standard library without its manifest, with which it loads only once its dependencies are fetched."""
    status = os.stat(library)
    marker = f"of-{status.st_ino}-{status.st_mtime_ns}"
    if os.path.exists(os.path.join(mirror, marker)):
        return
    os.makedirs(os.path.dirname(mirror), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(mirror)) as scratch:
        draft = os.path.join(scratch, "draft")
        shutil.copytree(library, draft, copy_function=link_or_copy)
        with suppress(FileNotFoundError):
            os.replace(os.path.join(draft, "Cargo.toml"), os.path.join(draft, marker))
        shutil.rmtree(mirror, ignore_errors=True)
        with suppress(OSError):  # another worker was quicker
            os.rename(draft, mirror)

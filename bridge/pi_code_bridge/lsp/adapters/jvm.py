"""jdtls and kotlin-language-server."""

import os
import re
import socket
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import anyio
import rignore

from ...core.source import Source
from ...workspace.context import in_thread
from ...workspace.paths import is_inside
from ...workspace.reading import on_disk
from ..capabilities import look_up
from ..framing import Json
from ..launch import Launch, deep_merge
from ..positions import path_of
from ..toolchain import first_in
from .base import Reports
from .pushing import Pushing

_PACKAGE = re.compile(rb"(?m)^\s*package\s+([\w.]+)\s*;")
_ESCAPED_BY_JAVA = re.compile("%(?!2[146-9A-C]|3[ABD]|40)")
_CHECKING = ("Validate documents", "Publish Diagnostics")
_NAVIGATION = (
    "workspace/symbol",
    *(f"textDocument/{name}" for name in ("definition", "references", "rename", "hover")),
)
_ERROR = 1
_PATIENCE_SECONDS = 5  # it puts a check off for up to 2


class _Jvm(Pushing):
    includes_any_file = False

    @classmethod
    async def prepare(cls, launch: Launch) -> None:
        """Writes the only host names that the server, Maven and Gradle can look up. Some downloads have no switch."""
        os.makedirs(launch.cache, exist_ok=True)
        await in_thread(Path(launch.cache, "hosts").write_text, f"127.0.0.1 localhost {socket.gethostname()}\n")


class Jdtls(_Jvm):
    moves_files = marks_whole_use = True
    unchecked_code = "16"  # a file outside the build's source folders
    edit_commands = r"java\.apply\.workspaceEdit"
    extract: Mapping[str, str] = {
        "function": r"^refactor\.extract\.function",
        "variable": r"^refactor\.extract\.variable: Extract to local variable$",
    }
    downloads = ("~/.m2/repository", "~/.gradle/caches/modules-2")
    _source_folders: list[str] | None = None
    _checks: frozenset[str] = frozenset()  # progress tokens

    @cached_property
    def _has_build(self) -> bool:
        return bool(first_in([self.launch.root], ".classpath", *chain(*self.launch.preset.roots)))

    async def initialize(self) -> None:
        if not self._has_build:
            folders = await in_thread(_source_folders, self.launch.root)
            self.options = deep_merge({"settings": {"java": {"project": {"sourcePaths": folders}}}}, self.options)
        await super().initialize()

    def handle(self, method: str, params: Any) -> Any:
        if method == "language/status":
            self.signalled |= params["type"] in ("ServiceReady", "Error")
            if params["type"] == "Error":
                self.troubles["status"] = params["message"]
            return None
        if method == "textDocument/publishDiagnostics" and not self.serves(path := path_of(params["uri"]) or ""):
            # It puts the faults of a build on the build file, or on the project's folder.
            errors = [entry["message"] for entry in params["diagnostics"] if entry.get("severity") == _ERROR]
            self.troubles[path] = errors[0] if errors else ""
        return super().handle(method, params)

    def on_progress(self, token: str, value: Json) -> None:
        super().on_progress(token, value)
        if value.get("title") in _CHECKING:
            self._checks = self._checks.intersection(self.working) | {token}

    async def load(self) -> None:
        await super().load()
        if self._source_folders is None:
            await self.connection.until(lambda: not self.working)
            reply = await self.connection.request(
                "workspace/executeCommand", {"command": "java.project.listSourcePaths"}
            )
            self._source_folders = [os.path.normpath(entry["path"]) for entry in look_up(reply, "data") or ()]

    def covers(self, path: str) -> bool:
        return self._source_folders is None or any(is_inside(path, folder) for folder in self._source_folders)

    def is_outdated_by(self, path: str) -> bool:
        return self.serves(path) and not self.covers(path) and not self._has_build

    async def parse_open(self) -> None:
        """A check of older text may still be running on another thread."""
        await super().parse_open()
        await self.connection.until(lambda: self._checks.isdisjoint(self.working))

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        """A build that it could not import leaves it no source folder, and it then never reports on a file."""
        if self._source_folders or not self._has_build:
            await super().check(sources, reports)
            return
        with anyio.move_on_after(_PATIENCE_SECONDS):  # the reason comes a little later
            await self.connection.until(lambda: any(self.troubles.values()))

    async def until_published(self, path: str) -> None:
        """A change cancels the check that is under way, whose file it may then forget."""
        while path not in self.published:
            with anyio.move_on_after(_PATIENCE_SECONDS):
                await super().until_published(path)
            await self.connection.until(lambda: path in self.published or self._checks.isdisjoint(self.working))
            if path not in self.published:
                self.provoke(path)


def _source_folders(root: str) -> list[str]:
    """Without a build file it would guess one, from the first file that it is shown."""
    one_per_folder = {path.parent: path for path in rignore.walk(Path(root)) if path.suffix == ".java"}
    folders = set()
    for folder, path in one_per_folder.items():
        declared = _PACKAGE.search(source.data) if (source := on_disk(str(path))) else None
        package = tuple(declared[1].decode().split(".")) if declared else ()
        parts = folder.relative_to(root).parts
        if parts[len(parts) - len(package) :] == package:
            folders.add("/".join(parts[: len(parts) - len(package)]))
    return sorted(folders)


class Kotlin(_Jvm):
    signalled = True  # it reads the project before it answers `initialize`
    _reread = False

    async def initialize(self) -> None:
        # It unescapes a URI, and then compares it with Java's own spelling of the path.
        self.connection.spell_uri = lambda uri: _ESCAPED_BY_JAVA.sub("%25", uri)
        await super().initialize()

    async def load(self) -> None:
        if not self._reread:
            if marked := await in_thread(self._with_bom):
                for source in marked:
                    self.show(self.open.get(source.path, source))
                await self.connection.until(lambda: marked[0].path in self.published)
                # News of a Java file makes it replace its compiler, and with it all that it has misread.
                self.announce({os.path.join(self.launch.root, "Any.java"): "changed"})
            self._reread = True
        await super().load()

    def _with_bom(self) -> list[Source]:
        """Reading for itself, it takes the mark for code, and so misses the file's package."""
        paths = filter(self.serves, map(str, rignore.walk(Path(self.launch.root))))
        return [source for source in map(on_disk, paths) if source and source.data.startswith(BOM_UTF8)]

    def send_close(self, path: str) -> None:
        """It would read the file again, with its BOM."""
        if not os.path.exists(path):
            super().send_close(path)

    def on_log(self, message: str) -> None:
        if failure := re.search(
            "(Could not resolve (classpath|kotlin-stdlib)|task failed|No artifacts found in).*", message
        ):
            self.troubles[failure[0]] = failure[0]

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        try:
            await super().check(sources, reports)
        finally:
            for source in sources:
                self.show(source)

    def send_text(self, source: Source, is_new: bool) -> None:
        """The files that use a changed one stay bound to its old declarations."""
        if not is_new or self.is_older_than(source.path):
            self.stale_methods = _NAVIGATION
        super().send_text(source, is_new)

    def provoke(self, path: str) -> None:
        """It compiles a file again only if the file's own text differs from what it compiled last."""
        self.show(Source(path, b"%b\n// %d" % (self.open[path].data, self.last_version)))

"""Vue, as a plugin of tsserver, and Svelte's server."""

import os
import re
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence

from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.paths import ancestors
from ...workspace.stamps import stamp_at, written_ns
from ..client import document_at
from ..positions import text_of, uri_of
from ..toolchain import first_in
from .base import Reports, T
from .typescript import Configured, Tsserver

_CHECKED_SCRIPT = re.compile(rb"""<script\b[^>]*\blang=["']?ts|// *@ts-check""")
_GENERATED = f"{os.sep}.svelte-kit{os.sep}"


class _Components(Configured):
    package = ""  # the framework, and the extension of its files

    def canary(self, source: Source) -> str | None:
        if not source.path.endswith(f".{self.package}"):
            return super().canary(source)
        is_checked = _CHECKED_SCRIPT.search(source.data) or b"<script" not in source.data
        return '<script lang="ts">undeclared</script>' if is_checked else "<script>undeclared</script>"

    async def between_reloads(self, work: Callable[[], Awaitable[T]]) -> T:
        folders = {self.launch.root, *map(os.path.dirname, self.open)}
        if not any(first_in(ancestors(folder), f"node_modules/{self.package}") for folder in folders):
            self.note(Gap("package_missing", subject=self.package))
        return await work()


class Vue(_Components, Tsserver):
    package = "vue"


class Svelte(_Components):
    """It answers for components alone, and takes the text of other scripts through a message of its own."""

    package = "svelte"
    signals_ready = True
    heeds_events = False
    edit_commands = "function_scope_.*|constant_scope_.*"
    extract: Mapping[str, str] = {"function": ": Extract to function", "variable": ": Extract to constant"}
    _loaded_ns = 0

    def send_text(self, source: Source, is_new: bool) -> None:
        if self.answers_for(source.path):
            super().send_text(source, is_new)
        else:
            change = {"uri": uri_of(source.path), "changes": [{"text": text_of(source)}]}
            self.connection.notify("$/onDidChangeTsOrJsFile", change)

    def send_close(self, path: str) -> None:
        if self.answers_for(path):
            super().send_close(path)

    async def load(self) -> None:
        """It reads the project on the first question about types, which would use up that question's time."""
        await self.parse_open()
        if not self._loaded_ns and (path := next(filter(self.answers_for, self.open), None)):
            await self.connection.request_all("textDocument/diagnostic", [document_at(path)], {})
            self._loaded_ns = time.time_ns()

    async def between_reloads(self, work: Callable[[], Awaitable[T]]) -> T:
        await self.load()
        return await super().between_reloads(work)

    def is_older_than(self, path: str) -> bool:
        """As it loads, SvelteKit writes its generated files anew. A restart for those would never be the last."""
        stamp = stamp_at(path) if _GENERATED in path and not self.is_outdated_by(path) else None
        return super().is_older_than(path) and not (stamp and written_ns(stamp) < self._loaded_ns)

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        await self.load()
        for source in self.open.values():  # it drops the text of a script that it has not loaded yet
            if not self.answers_for(source.path):
                self.send_text(source, is_new=False)
        await super().check(sources, reports)

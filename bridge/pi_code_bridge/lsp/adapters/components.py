"""Vue, as a plugin of tsserver, and Svelte's server."""

import os
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence

from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.paths import ancestors
from ..positions import text_of, uri_of
from ..toolchain import first_in
from .base import Reports, T
from .typescript import Configured, Tsserver

_CHECKED_SCRIPT = re.compile(rb"""<script\b[^>]*\blang=["']?ts|// *@ts-check""")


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
        await self.parse_open()

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        await self.load()
        for source in self.open.values():  # it drops the text of a script that it has not loaded yet
            if not self.answers_for(source.path):
                self.send_text(source, is_new=False)
        await super().check(sources, reports)

"""R's languageserver. It parses in the background, and lists a file's symbols once it has, or never if that fails."""

import os
import re
from glob import escape, glob
from urllib.parse import unquote

import anyio

from ...core.source import Source
from ...workspace.context import in_thread
from ...workspace.reading import on_disk
from ..client import document_at
from .pushing import Pushing

_RESERVED = re.compile("%(2[146-9A-C]|3[ABD]|40|5[BD])")
_SYMBOLS = "textDocument/documentSymbol"
_PATIENCE_SECONDS = 2


class R(Pushing):
    versioned = True
    _awaited: frozenset[str] = frozenset()  # closed files whose symbols it still owes

    async def initialize(self) -> None:
        # It takes a URI that is escaped otherwise than by R's `URLencode` for a second file.
        self.connection.spell_uri = lambda uri: _RESERVED.sub(lambda escaped: unquote(escaped[0]), uri)
        await super().initialize()

    async def load(self) -> None:
        if not self.signalled and self.launch.project_file(self.launch.root):
            await self._parse_package()
        self.signalled = True
        await self.parse_open()

    async def _parse_package(self) -> None:
        """A file that keeps us waiting is opened, as only then does it tell of a syntax error."""
        for path in await in_thread(glob, os.path.join(escape(self.launch.root), "R", "*.[Rr]")):
            if path not in self.open:
                self._awaited |= {path}
                with anyio.move_on_after(_PATIENCE_SECONDS):
                    await self.connection.request_all(_SYMBOLS, [document_at(path)], {})
                    self._awaited -= {path}
                if path in self._awaited and (source := await in_thread(on_disk, path)):
                    self.show(source)

    def send_text(self, source: Source, is_new: bool) -> None:
        """It crashes on a request that has waited since before the file was opened. Only closing drops that."""
        if source.path in self._awaited:
            self._awaited -= {source.path}
            self.send_close(source.path)
        super().send_text(source, is_new)

    async def parse(self, paths: list[str]) -> None:
        for path in paths:
            parsed = dict[int, object]()
            while not (parsed or self._is_broken(path)):
                with anyio.move_on_after(_PATIENCE_SECONDS):
                    await self.connection.request_all(_SYMBOLS, [document_at(path)], parsed)

    def _is_broken(self, path: str) -> bool:
        entries = self.published[path].diagnostics if self.has_published(path, self.versions[path]) else []
        return any(entry.get("severity") == 1 for entry in entries)

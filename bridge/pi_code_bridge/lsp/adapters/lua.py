"""lua-language-server."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...core.source import Source
from ..client import document_at
from .base import Reports
from .pushing import Pushing

_WARNING = 2
_MESSAGES = ("window/showMessage", "window/showMessageRequest", "window/logMessage")
_AT_LIMIT = re.compile("Preloaded files has reached the upper limit|Too large file")


class Lua(Pushing):
    """Its pull request, a preview, waits for the project and then publishes what has changed before it answers."""

    canaries: Mapping[str, str] = {".lua": ")"}
    edit_commands = ""
    finds_implementations = False
    unsound = ("textDocument/implementation",)  # it leaves out the subclasses

    def handle(self, method: str, params: Any) -> Any:
        is_shown = method == "window/showMessage" and (params["type"] <= _WARNING or "error" in params["message"])
        if is_shown or (method in _MESSAGES and _AT_LIMIT.match(params["message"])):
            self.troubles[params["message"]] = params["message"]
        return super().handle(method, params)

    async def load(self) -> None:
        if not self.signalled:
            await self.connection.request(
                "textDocument/diagnostic", document_at(next(iter(self.open), self.launch.root))
            )
            self.signalled = True
        await self.parse_open()

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        await self.parse_open()
        for path in (source.path for source in sources):
            await self.connection.request("textDocument/diagnostic", document_at(path))
            reports[path] = self.pushed(path)

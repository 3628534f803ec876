"""The Dart SDK's analysis server."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...core.source import Source
from ..framing import Json
from .base import Reports
from .pushing import Pushing

_TOKEN = "ANALYZING"


class Dart(Pushing):
    """Any change starts a round of analysis, which publishes for each file that has errors or had them."""

    moves_files = imports_unsaved = True
    includes_any_file = False
    canaries: Mapping[str, str] = {".dart": ")"}
    symbol_cap = 500
    edit_commands = r"refactor\.perform|dart\.edit\.(codeAction\.apply|organizeImports|sortMembers|fixAll)"
    extract: Mapping[str, str] = {"function": ": Extract Method", "variable": ": Extract Local Variable"}
    _begun = _ended = 0

    @property
    def ready(self) -> bool:
        return 0 < self._begun == self._ended

    def handle(self, method: str, params: Any) -> Any:
        if method == "window/workDoneProgress/create" and params["token"] == _TOKEN:
            self._begun += 1
        return super().handle(method, params)

    def on_progress(self, token: str, value: Json) -> None:
        super().on_progress(token, value)
        if token == _TOKEN and value["kind"] == "end":
            self._ended += 1

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        if not sources:
            return
        await self.parse_open()
        await self.connection.until(lambda: self.ready)
        earlier = self._ended
        self.provoke(sources[0].path)
        await self.connection.until(lambda: self.ready and self._ended > earlier)
        for path in (source.path for source in sources):
            reports[path] = self.pushed(path)

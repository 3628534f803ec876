"""TypeScript 7's own server, and typescript-language-server in front of the older tsserver."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...core.source import Source
from ..framing import Json
from ..positions import uri_of
from .base import Adapter, Reports

_SEVERITIES = {"error": 1, "warning": 2, "message": 3, "suggestion": 4}


class _TypeScript(Adapter):
    signals_ready = imports_unsaved = moves_files = True
    canaries = dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "undeclared")


class Tsc(_TypeScript):
    follows_disk = answers_closed = True
    symbol_cap = 256


class Tsserver(_TypeScript):
    line_breaks = "\r\u2028\u2029"
    edit_commands = r"_typescript\.(apply|organizeImports).*"
    extract: Mapping[str, str] = {"function": r"^refactor\.extract\.function", "variable": r"^refactor\.extract\.const"}

    def handle(self, method: str, params: Any) -> Any:
        return None if method == "_typescript.rename" else super().handle(method, params)

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        """It has no pull, and pushes nothing for a file that stays clean."""
        for source in sources:
            entries = []
            for command in ("syntacticDiagnosticsSync", "semanticDiagnosticsSync"):
                call = {"command": "typescript.tsserverRequest", "arguments": [command, {"file": uri_of(source.path)}]}
                entries += (await self.connection.request("workspace/executeCommand", call))["body"]
            reports[source.path] = list(map(_diagnostic, entries))


def _diagnostic(entry: Json) -> Json:
    span = {end: {"line": entry[end]["line"] - 1, "character": entry[end]["offset"] - 1} for end in ("start", "end")}
    severity = _SEVERITIES.get(entry["category"])
    return {"range": span, "severity": severity, "message": entry["text"], "code": entry.get("code")}

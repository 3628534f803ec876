"""TypeScript 7's own server, and typescript-language-server in front of the older tsserver."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from anyio.abc import Process

from ...core.found import unique
from ...core.gaps import Gap
from ...core.source import Source
from ...core.words import some
from ..framing import Json
from ..positions import uri_of
from ..selection import Launch
from .base import Adapter, Reports
from .tsconfig import Configs, Restated

_RETIRED_SYNTAX = (1540, 2880)  # `module A {}` and `import … assert`
_FIRST_TYPE_ERROR = 2000
_SEVERITIES = {"error": 1, "warning": 2, "message": 3, "suggestion": 4}


class _TypeScript(Adapter):
    signals_ready = imports_unsaved = moves_files = True
    canaries = dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "undeclared")


class Tsc(_TypeScript):
    """The settings of an older project are restated in the server's memory, as an open document."""

    follows_disk = answers_closed = True
    symbol_cap = 256

    def __init__(self, launch: Launch, process: Process) -> None:
        super().__init__(launch, process)
        self._configs = Configs()
        self._projects: dict[str, list[str]] = {}  # by folder, the settings that may cover its files
        self._restated: dict[str, Restated | None] = {}

    def approach(self, path: str) -> None:
        if (folder := os.path.dirname(path)) in self._projects:
            return
        nearest = self.launch.project_file(folder)
        self._projects[folder] = self._configs.with_references(nearest) if nearest else []
        for config in self._projects[folder]:
            if config not in self._restated:
                self._restated[config] = restated = self._configs.restated(config)
                if restated:
                    document = {"uri": uri_of(config), "languageId": "json", "version": 0, "text": restated.text}
                    self.connection.notify("textDocument/didOpen", {"textDocument": document})

    def show(self, source: Source, force: bool = False) -> None:
        self.approach(source.path)
        super().show(source, force)

    def is_outdated_by(self, path: str) -> bool:
        return path in self._configs.read

    def has_line(self, path: str, line: int) -> bool:
        return not (restated := self._restated.get(path)) or line < restated.own_lines

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        try:
            await super().check(sources, reports)
        finally:
            for path in [source.path for source in sources if source.path in reports]:
                configs = self._projects.get(os.path.dirname(path), ())
                if older := [restated for config in configs if (restated := self._restated[config])]:
                    reports[path] = self._true_errors(reports[path], older)

    def _true_errors(self, entries: list[Json], older: list[Restated]) -> list[Json]:
        """Without those that the project's own version may not report."""
        entries = [entry for entry in entries if entry.get("code") not in _RETIRED_SYNTAX]
        lost = [name for restated in older for name in restated.lost]
        if lost:
            entries = [entry for entry in entries if entry.get("code", 0) < _FIRST_TYPE_ERROR]
            self.note(Gap("older_typescript", subject=some(unique(lost))))
        elif not all(restated.interop for restated in older) and any(map(_calls_namespace, entries)):
            entries = [entry for entry in entries if not _calls_namespace(entry)]
            self.note(Gap("namespace_calls_unchecked"))
        return entries


def _calls_namespace(entry: Json) -> bool:
    return any("namespace-style import" in related["message"] for related in entry.get("relatedInformation") or ())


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

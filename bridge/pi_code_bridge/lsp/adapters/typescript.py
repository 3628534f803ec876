"""TypeScript 7's own server, and typescript-language-server in front of the older tsserver."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from anyio.abc import Process

from ...core.found import unique
from ...core.gaps import Gap
from ...core.source import Source
from ...core.words import some
from ...workspace.files import Change
from ...workspace.paths import is_inside, is_installed
from ...workspace.process import run
from ..framing import Json
from ..launch import Launch
from ..positions import uri_of
from .base import Adapter, Reports
from .tsconfig import Configs, Restated, settings_in

_RETIRED_SYNTAX = (1540, 2880)  # `module A {}` and `import … assert`
_FIRST_TYPE_ERROR = 2000
_NO_SUCH_MODULE = 2307
_IMPORT_ERRORS = (2305, _NO_SUCH_MODULE, 2614, 2882)
_COMPONENT = re.compile(r"""\.(vue|svelte|astro)["']""")
_SEVERITIES = {"error": 1, "warning": 2, "message": 3, "suggestion": 4}


class Configured(Adapter):
    """A server whose projects are set out in tsconfig.json. None of them says when a part of that is missing."""

    def __init__(self, launch: Launch, process: Process) -> None:
        super().__init__(launch, process)
        self.configs = Configs()
        self.projects: dict[str, list[str]] = {}  # by folder, the settings that may cover its files
        self.outside: set[str] = set()  # files that the projects import from beyond the repository
        self._known: set[str] = set()
        self._listed: set[str] = set()  # settings whose files have been listed since the last change on disk

    def approach(self, path: str) -> None:
        if (folder := os.path.dirname(path)) in self.projects:
            return
        nearest = self.launch.project_file(folder)
        self.projects[folder] = self.configs.with_references(nearest) if nearest else []
        for config in self.projects[folder]:
            if config not in self._known:
                self._known.add(config)
                self.read_config(config)

    def read_config(self, path: str) -> None:
        self.configs.options(path)

    def show(self, source: Source, force: bool = False) -> None:
        self.approach(source.path)
        super().show(source, force)

    def is_outdated_by(self, path: str) -> bool:
        """Frameworks write their settings again, unchanged, whenever one of their tools starts."""
        return path in self.configs.read and settings_in(path) != self.configs.read[path]

    def announce(self, events: Mapping[str, Change]) -> None:
        if events:
            self._listed.clear()
        super().announce(events)

    def linked_folders(self) -> Iterable[str]:
        return (*super().linked_folders(), *self.outside)

    async def survey(self) -> None:
        for config in self._known - self._listed:
            files = map(os.path.normpath, await self.files_of(config))
            self.outside |= {
                file for file in files if not (is_inside(file, self.launch.repository) or is_installed(file))
            }
            self._listed.add(config)

    async def files_of(self, config: str) -> list[str]:
        """Those of one project, where some may lie beyond the folders that we watch."""
        return []

    async def compile(self, reports: Reports, files: Iterable[str], in_memory: bool) -> None:
        configs = {config for path in reports for config in self.projects[os.path.dirname(path)]}
        if missing := [name for config in sorted(configs) for name in self.configs.missing.get(config, ())]:
            self.note(Gap("base_settings_missing", subject=some(unique(missing))))


class _TypeScript(Configured):
    signals_ready = imports_unsaved = moves_files = True
    canaries = dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "undeclared")


class Tsc(_TypeScript):
    """The settings of an older project are restated in the server's memory, as an open document."""

    starts_quickly = follows_disk = answers_closed = True
    symbol_cap = 256

    def __init__(self, launch: Launch, process: Process) -> None:
        super().__init__(launch, process)
        self._restated: dict[str, Restated] = {}

    def read_config(self, path: str) -> None:
        if restated := self.configs.restated(path):
            self._restated[path] = restated
            document = {"uri": uri_of(path), "languageId": "json", "version": 0, "text": restated.text}
            self.connection.notify("textDocument/didOpen", {"textDocument": document})

    async def survey(self) -> None:
        """For a file outside, it asks to watch a folder so high that it holds the repository too."""
        above = os.path.dirname(self.launch.repository)
        if "--lsp" in self.launch.command and any(is_inside(above, folder) for folder in self.watched_folders()):
            await super().survey()

    async def files_of(self, config: str) -> list[str]:
        launch = self.launch
        listed = await run(
            [*launch.command[: launch.command.index("--lsp")], "--listFilesOnly", "-p", config], launch.cwd, launch.env
        )
        return list(filter(os.path.isabs, os.fsdecode(listed.stdout).splitlines()))

    def has_line(self, path: str, line: int) -> bool:
        return not (restated := self._restated.get(path)) or line < restated.own_lines

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        try:
            await super().check(sources, reports)
        finally:
            for path in [source.path for source in sources if source.path in reports]:
                if any(map(_misreads_component, reports[path])):
                    reports[path] = [entry for entry in reports[path] if not _misreads_component(entry)]
                    self.note(Gap("components_unread", (path,)))
                configs = self.projects.get(os.path.dirname(path), ())
                if older := [restated for config in configs if (restated := self._restated.get(config))]:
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


def _misreads_component(entry: Json) -> bool:
    return entry.get("code") in _IMPORT_ERRORS and bool(_COMPONENT.search(entry["message"]))


def _calls_namespace(entry: Json) -> bool:
    return any("namespace-style import" in related["message"] for related in entry.get("relatedInformation") or ())


class Tsserver(_TypeScript):
    imports_unsaved = False  # only some of the time
    line_breaks = "\r\u2028\u2029"
    edit_commands = r"_typescript\.(apply|organizeImports).*"
    extract: Mapping[str, str] = {"function": r"^refactor\.extract\.function", "variable": r"^refactor\.extract\.const"}
    _has_new_files = False  # since it last loaded its projects

    def announce(self, events: Mapping[str, Change]) -> None:
        self._has_new_files |= "created" in events.values()
        super().announce(events)

    def handle(self, method: str, params: Any) -> Any:
        if method == "$/typescriptVersion":
            self.declares_keys = [int(part) for part in re.findall(r"\d+", params["version"])] < [4, 7]
        return None if method == "_typescript.rename" else super().handle(method, params)

    async def files_of(self, config: str) -> list[str]:
        covered = (path for path in self.open if config in self.projects[os.path.dirname(path)])
        if not (path := next(covered, None)):
            return []
        return list((await self._tsserver("projectInfo", path, needFileNameList=True))["fileNames"])

    async def _tsserver(self, command: str, path: str, **more: object) -> Any:
        return (await self._passed_on(command, {"file": uri_of(path), **more}))["body"]

    async def _passed_on(self, *arguments: object) -> Any:
        call = {"command": "typescript.tsserverRequest", "arguments": arguments}
        return await self.connection.request("workspace/executeCommand", call)

    async def check(self, sources: Sequence[Source], reports: Reports) -> None:
        """It has no pull, and pushes nothing for a file that stays clean."""
        untyped = [source.path for source in sources if await self._lacks_its_settings(source.path)]
        if untyped:
            self.note(Gap("unsaved_untyped", tuple(untyped)))
        for source in sources:
            entries = await self._tsserver("syntacticDiagnosticsSync", source.path)
            if source.path not in untyped:
                entries += await self._type_errors(source.path)
            reports[source.path] = list(map(_diagnostic, entries))

    async def _lacks_its_settings(self, path: str) -> bool:
        """An unsaved file joins a project only if an import leads to it, and in older versions not even then."""
        if os.path.exists(path) or not self.projects[os.path.dirname(path)]:
            return False
        info = await self._tsserver("projectInfo", path, needFileNameList=False)
        return not info["configFileName"].endswith(".json")

    async def _type_errors(self, path: str) -> list[Json]:
        entries: list[Json] = await self._tsserver("semanticDiagnosticsSync", path)
        # Older versions do not retry a failed import for a file that was open by the time they saw it on disk.
        if self._has_new_files and any(entry.get("code") == _NO_SUCH_MODULE for entry in entries):
            await self._passed_on("reloadProjects", {}, {"expectsResult": False})
            self._has_new_files = False
            return await self._type_errors(path)
        return entries


def _diagnostic(entry: Json) -> Json:
    span = {end: {"line": entry[end]["line"] - 1, "character": entry[end]["offset"] - 1} for end in ("start", "end")}
    severity = _SEVERITIES.get(entry["category"])
    return {"range": span, "severity": severity, "message": entry["text"], "code": entry.get("code")}

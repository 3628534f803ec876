"""One running server: its handshake, its requests to us, the signals that it gives, and its end."""

import os
import re
import time
from contextlib import suppress
from typing import Any, NamedTuple

import anyio
from anyio.abc import Process

from ..core.errors import BridgeError
from ..core.words import clip
from ..workspace.context import in_thread
from ..workspace.process import family, kill_all, spawn
from .capabilities import CLIENT, declares, look_up
from .connection import METHOD_NOT_FOUND, Connection
from .framing import Json, ServerError
from .groundwork import lay_groundwork
from .positions import path_of, uri_of
from .selection import Launch

_GRACE_SECONDS = 0.25
_CLOCK_SLACK_NS = 20_000_000  # a file's times come from a coarser clock than ours
_ACKNOWLEDGED = re.compile(r"window/.*|workspace/\w+/refresh|_typescript\.rename")


def written_ns(path: str) -> int | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return max(status.st_mtime_ns if os.name == "nt" else 0, status.st_ctime_ns)


class Published(NamedTuple):
    version: int | None
    diagnostics: list[Json]


class Client:
    def __init__(self, launch: Launch, process: Process, started_ns: int) -> None:
        self.launch = launch
        self.started_ns = started_ns
        self.connection = Connection(process, self._handle)
        self.connection.cure = launch.preset.install and f"; to get it: {launch.preset.install}"
        self.version = ""
        self.initialized = False
        self.dismissed = False  # stopped by the user, not by a fault
        self.published: dict[str, Published] = {}
        self.working: set[str] = set()  # progress tokens that have begun and not ended
        self.finished: list[str] = []  # those that ended since this was last cleared
        self.reloads = 0  # an answer given while this rose may be empty for no reason
        self.check_pending = False  # we asked for a compiler run, and have not seen it end
        self.has_project = True
        self.lacks_package = False
        self.proposed: list[Json] | None = None  # collects `workspace/applyEdit` while a command runs
        self._signalled = False
        self._troubles: dict[str, str] = {}
        self._capabilities: Json = {}
        self._registered: dict[str, str] = {}
        self._folders = [{"uri": uri_of(launch.root), "name": os.path.basename(launch.root) or launch.root}]

    @staticmethod
    async def spawn(launch: Launch) -> "Client":
        started_ns = time.time_ns() - _CLOCK_SLACK_NS
        try:
            await lay_groundwork(launch)
            return Client(launch, await spawn(launch.command, launch.root, launch.env), started_ns)
        except (OSError, ValueError, BridgeError) as error:
            raise ServerError(f"could not be started: {error}") from None

    async def initialize(self) -> None:
        launch = self.launch
        params = {
            "processId": os.getpid(),
            "clientInfo": {"name": "pi-code-bridge"},
            "rootUri": uri_of(launch.root),
            "workspaceFolders": self._folders,
            "capabilities": CLIENT,
            "initializationOptions": launch.options,
        }
        result = await self.connection.request("initialize", params)
        if not isinstance(capabilities := look_up(result, "capabilities"), dict):
            raise ServerError("answered initialize without capabilities")
        self._capabilities = capabilities
        # One server sends all its build information here, with its own version last.
        announced = str(look_up(result, "serverInfo.version")).rpartition('"Version"')[2]
        self.version = _version_in(announced, "") or self.version
        self.connection.notify("initialized", {})
        if launch.options and launch.preset.section is None:
            self.connection.notify("workspace/didChangeConfiguration", {"settings": launch.options})
        self.initialized, self.connection.cure = True, ""
        self.connection.wake()

    @property
    def alive(self) -> bool:
        return not self.connection.ended and self.connection.process.returncode is None

    @property
    def ready(self) -> bool:
        """By the server's own signal. One that has none can only be seen to be busy."""
        strategy = self.launch.preset.ready
        return not self.working if strategy == "unknown" else strategy == "at once" or self._signalled

    @property
    def health(self) -> str:
        """What it says is wrong with the project."""
        return clip(" ".join(" ".join(self._troubles.values()).split()), 300)

    def is_older_than(self, path: str) -> bool:
        return (written_ns(path) or 0) >= self.started_ns

    def note_findings(self, entries: list[Json]) -> None:
        if code := self.launch.preset.missing_code:
            self.lacks_package |= any(entry.get("code") == code for entry in entries)

    def can(self, method: str) -> bool:
        return declares(self._capabilities, method) or method in self._registered.values()

    async def stop(self) -> None:
        connection = self.connection
        with anyio.CancelScope(shield=True):
            processes = await in_thread(family, connection.process.pid) if connection.process.returncode is None else []
            if self.alive and self.initialized:
                with anyio.move_on_after(_GRACE_SECONDS), suppress(ServerError):
                    await connection.request("shutdown")
                    connection.notify("exit")
                    connection.close_input()
                    await connection.process.wait()
            connection.end("was stopped")
            kill_all(processes)
            with anyio.move_on_after(_GRACE_SECONDS):
                await connection.process.aclose()

    def _handle(self, method: str, params: Any) -> Any:
        preset = self.launch.preset
        match method:
            case "textDocument/publishDiagnostics":
                if path := path_of(params["uri"]):
                    self.published[path] = Published(params.get("version"), list(params["diagnostics"]))
                    self.note_findings(params["diagnostics"])
            case "$/progress":
                self._progress(str(params["token"]), params["value"])
            case "window/logMessage":
                self.version = self.version or _version_in(params["message"], "(?:server|version[^:]*?) ")
                if failure := re.search(preset.load_failure, params["message"]):
                    self._troubles["log"] = failure[0]
                self._signalled |= preset.ready == "log" and bool(re.search(preset.ready_signal, params["message"]))
            case "experimental/serverStatus":
                self._signalled = bool(params["quiescent"])
                self.reloads += not self._signalled
                self.has_project = params["health"] != "error"
                self._troubles["status"] = "" if params["health"] == "ok" else str(params.get("message"))
            case "workspace/configuration":
                return [self._setting(item.get("section")) for item in params["items"]]
            case "workspace/workspaceFolders":
                return self._folders
            case "client/registerCapability":
                self._registered |= {entry["id"]: entry["method"] for entry in params["registrations"]}
            case "client/unregisterCapability":
                for entry in params["unregisterations"]:  # the protocol's own spelling
                    self._registered.pop(entry["id"], None)
            case "workspace/applyEdit":
                if self.proposed is not None:
                    self.proposed.append(params["edit"])
                return {"applied": self.proposed is not None}
            case _ if not _ACKNOWLEDGED.fullmatch(method):
                raise ServerError(f"{method} is not supported", METHOD_NOT_FOUND)
        return None

    def _progress(self, token: str, value: Json) -> None:
        kind = value["kind"]
        if kind == "begin" and value["title"].startswith("Error"):  # a way to show a lasting failure
            self._troubles[token] = f"{value['title']}: {value.get('message')}"
        elif kind == "begin":
            self.working.add(token)
        elif kind == "end" and token in self._troubles:
            del self._troubles[token]
        elif kind == "end" and token in self.working:
            self.working.remove(token)
            self.finished = [*self.finished[-63:], token]
        if self.launch.preset.ready == "progress" and re.search(self.launch.preset.ready_signal, token):
            self._signalled = kind == "end"

    def _setting(self, section: str | None) -> object:
        options, whole = self.launch.options, self.launch.preset.section
        if not section or section == whole:
            return options
        found = options.get(section, look_up(options, section))
        return options if found is None and whole is None and section.partition(".")[0] not in options else found


def _version_in(text: str, before: str) -> str:
    match = re.search(before + r"(\d+\.\d+[\w.-]*)", text[:200])
    return match[1] if match else ""

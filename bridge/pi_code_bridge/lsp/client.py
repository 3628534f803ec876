"""The protocol with one running server: the handshake, open documents, its requests to us, and its end."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple

import anyio
from anyio.abc import Process

from ..core.gaps import Gap
from ..core.source import Source
from ..workspace.context import in_thread
from ..workspace.files import Change
from ..workspace.process import family, kill_all
from ..workspace.stamps import stamp_at, written_ns
from .capabilities import CLIENT, declares, look_up
from .connection import Connection
from .framing import Json, ServerError
from .launch import Launch, extension_of
from .positions import path_of, text_of, uri_of
from .presets import LANGUAGE_IDS

_GRACE_SECONDS = 0.25
_CLOCK_SLACK_NS = 20_000_000  # a file's times come from a coarser clock than ours
_ACKNOWLEDGED = re.compile(r"window/.*|workspace/\w+/refresh")
_EVENT_TYPES = {"created": 1, "changed": 2, "deleted": 3}


class Published(NamedTuple):
    version: int | None
    diagnostics: list[Json]


class Client:
    experimental: ClassVar[Json] = {}  # capabilities that the protocol does not define
    unsound: ClassVar[Sequence[str]] = ()  # methods that it offers and gets wrong

    def __init__(self, launch: Launch, process: Process) -> None:
        self.launch = launch
        self.started_ns = time.time_ns() - _CLOCK_SLACK_NS  # a server reads the project only after `initialize`
        self.connection = Connection(process, self.handle, launch.name, launch.log_path)
        self.options = launch.options
        self.version = ""
        self.initialized = False
        self.dismissed = False  # stopped by the user, not by a fault
        self.open: dict[str, Source] = {}  # least recently used first
        self.versions: dict[str, int] = {}
        self.published: dict[str, Published] = {}
        self.working: set[str] = set()  # progress tokens that have begun and not ended
        self.proposed: list[Json] | None = None  # collects `workspace/applyEdit` while a command runs
        self.last_version = 0
        self._capabilities: Json = {}
        self._registered: dict[str, Json] = {}
        self._folders = [{"uri": uri_of(launch.root), "name": os.path.basename(launch.root) or launch.root}]

    async def initialize(self) -> None:
        launch = self.launch
        params = {
            "processId": os.getpid(),
            "clientInfo": {"name": "pi-code-bridge"},
            "rootUri": uri_of(launch.root),
            "workspaceFolders": self._folders,
            "capabilities": CLIENT | {"experimental": self.experimental},
            "initializationOptions": self.options,
        }
        self.connection.install = launch.preset.install
        result = await self.connection.request("initialize", params)
        if not isinstance(capabilities := look_up(result, "capabilities"), dict):
            raise ServerError(Gap("no_capabilities"))
        self._capabilities = capabilities
        self.read_version(str(look_up(result, "serverInfo.version")))
        self.connection.notify("initialized", {})
        if self.options and launch.preset.section is None:
            self.connection.notify("workspace/didChangeConfiguration", {"settings": self.options})
        self.initialized, self.connection.install = True, ""
        self.connection.wake()

    def read_version(self, text: str, before: str = "") -> None:
        if match := re.search(before + r"(\d+\.\d+[\w.-]*)", text[:200]):
            self.version = match[1]

    @property
    def alive(self) -> bool:
        return not self.connection.ended and self.connection.process.returncode is None

    def is_older_than(self, path: str) -> bool:
        stamp = stamp_at(path)
        return stamp is not None and written_ns(stamp) >= self.started_ns

    def serves(self, path: str) -> bool:
        """Whether it must know the file's text."""
        return extension_of(path) in self.launch.read_extensions

    def answers_for(self, path: str) -> bool:
        return extension_of(path) in self.launch.extensions

    def can(self, method: str) -> bool:
        if method in self.unsound:
            return False
        return declares(self._capabilities, method) or any(r["method"] == method for r in self._registered.values())

    def pushed(self, path: str) -> list[Json]:
        """The diagnostics that it last published for a file."""
        return self.published[path].diagnostics if path in self.published else []

    def watched_folders(self) -> list[str]:
        """Those in which it has asked to hear of changes, such as its search paths for packages."""
        lists = (look_up(entry, "registerOptions.watchers") or () for entry in list(self._registered.values()))
        patterns = (look_up(watcher, "globPattern") for watchers in lists for watcher in watchers)
        return list(filter(None, map(_base_folder, patterns)))

    def show(self, source: Source, force: bool = False) -> None:
        """Makes this the file's content for the server. `force` sends it even if it is no news."""
        path = source.path
        known = self.open.pop(path, None)
        self.open[path] = source
        if known == source and not force:
            return
        self.versions[path] = self.last_version = self.last_version + 1
        self.send_text(source, is_new=known is None)

    def send_text(self, source: Source, is_new: bool) -> None:
        document = {"uri": uri_of(source.path), "version": self.versions[source.path]}
        if is_new:
            language = LANGUAGE_IDS.get(extension := extension_of(source.path), extension[1:])
            document |= {"languageId": language, "text": text_of(source)}
            self.connection.notify("textDocument/didOpen", {"textDocument": document})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text_of(source)}]}
            self.connection.notify("textDocument/didChange", change)

    def close(self, path: str) -> None:
        if self.open.pop(path, None):
            del self.versions[path]
            self.send_close(path)

    def send_close(self, path: str) -> None:
        self.connection.notify("textDocument/didClose", document_at(path))

    def announce(self, events: Mapping[str, Change]) -> None:
        if changes := [{"uri": uri_of(path), "type": _EVENT_TYPES[event]} for path, event in events.items()]:
            self.connection.notify("workspace/didChangeWatchedFiles", {"changes": changes})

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
            connection.end(Gap("server_stopped"))
            kill_all(processes)
            with anyio.move_on_after(_GRACE_SECONDS):
                await connection.process.aclose()

    def handle(self, method: str, params: Any) -> Any:
        """Takes a request or notification from the server, and gives the result."""
        match method:
            case "textDocument/publishDiagnostics":
                if path := path_of(params["uri"]):
                    self.published[path] = Published(params.get("version"), list(params["diagnostics"]))
            case "$/progress":
                self.on_progress(str(params["token"]), params["value"])
            case "window/logMessage":
                self.on_log(params["message"])
            case "workspace/configuration":
                return [self._setting(item.get("section")) for item in params["items"]]
            case "workspace/workspaceFolders":
                return self._folders
            case "client/registerCapability":
                self._registered |= {entry["id"]: entry for entry in params["registrations"]}
            case "client/unregisterCapability":
                for entry in params["unregisterations"]:  # the protocol's own spelling
                    self._registered.pop(entry["id"], None)
            case "workspace/applyEdit":
                if self.proposed is not None:
                    self.proposed.append(params["edit"])
                return {"applied": self.proposed is not None}
            case _ if not _ACKNOWLEDGED.fullmatch(method):
                raise NotImplementedError
        return None

    def on_log(self, message: str) -> None:
        if not self.version:
            self.read_version(message, before="(?:server|version[^:]*?) ")

    def on_progress(self, token: str, value: Json) -> None:
        if value["kind"] == "begin":
            self.working.add(token)
        elif value["kind"] == "end":
            self.working.discard(token)

    def _setting(self, section: str | None) -> object:
        options, whole = self.options, self.launch.preset.section
        if not section or section == whole:
            return options
        found = options.get(section, look_up(options, section))
        return options if found is None and whole is None and section.partition(".")[0] not in options else found


def _base_folder(pattern: object) -> str | None:
    if base := look_up(pattern, "baseUri"):
        return path_of(look_up(base, "uri") or base)
    is_whole_folder = isinstance(pattern, str) and os.path.isabs(pattern) and pattern.endswith("/**/*")
    return str(pattern).removesuffix("/**/*") if is_whole_folder else None


def document_at(path: str) -> Json:
    return {"textDocument": {"uri": uri_of(path)}}

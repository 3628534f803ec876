"""The three settings files, each global and per project, as one typed `Config`."""

import json
import os
import shlex
import tomllib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from ..core.errors import BridgeError
from ..core.gaps import Gap
from ..core.structure import Between, field_types, structure, unknown_name
from .reading import Unreadable, read_source

T = TypeVar("T")
Topic = Literal["lsp", "reader", "supi"]
Scope = Literal["global", "project"]

INHERIT = "inherit"  # as the Explorer's model: the one that the user is using
_SUPI_SECTIONS = ("lsp", "code-intelligence")
_GLOBAL = {"lsp": "extensions/lsp/config.json", "reader": "codebase-reader.toml", "supi": "supi/config.json"}
_PROJECT = {"lsp": ".pi/lsp.json", "reader": ".pi/codebase-reader.toml", "supi": ".pi/supi/config.json"}


@dataclass(frozen=True)
class General:
    enabled: bool = True
    threshold_tokens: Annotated[int, Between(1)] = 10_000
    suggest_similar: bool = True
    include_previews: bool = True
    preview_lines: Annotated[int | None, Between(0)] = None


@dataclass(frozen=True)
class Parsing:
    max_outline_depth: Annotated[int, Between(1)] = 10


@dataclass(frozen=True)
class Explorer:
    enabled: bool = True
    model: str = INHERIT
    thinking: Literal["off", "minimal", "low", "medium", "high", "xhigh", "max"] = "medium"
    max_turns: Annotated[int, Between(1)] = 30


@dataclass(frozen=True)
class Subagent:
    library: Literal["auto", "pi-subagents", "@tintinweb/pi-subagents"] = "auto"


@dataclass(frozen=True)
class Workflow:
    instructionFileNames: list[str] = field(default_factory=lambda: ["CLAUDE.md", "AGENTS.md"])
    activeTools: Literal["all"] | list[str] | None = None
    overview: bool = True


@dataclass(frozen=True)
class ServerSettings:
    """One entry of an `lsp.json`. None means that the key is not set."""

    command: list[str] | None = None
    extensions: list[str] | None = None
    disabled: bool | None = None
    env: dict[str, str] | None = None
    initialization: dict[str, Any] | None = None
    timeout: Annotated[float | None, Between(0)] = None


@dataclass(frozen=True)
class _Switch:
    enabled: bool = True


@dataclass
class Config:
    general: General = field(default_factory=General)
    parsing: Parsing = field(default_factory=Parsing)
    explorer: Explorer = field(default_factory=Explorer)
    subagent: Subagent = field(default_factory=Subagent)
    workflow: Workflow = field(default_factory=Workflow)
    lsp_enabled: bool = True
    # Kept apart, because a project's commands need consent.
    servers: dict[Scope, dict[str, ServerSettings]] = field(default_factory=lambda: {"global": {}, "project": {}})
    server_switches: dict[str, bool] = field(default_factory=dict)  # lsp.servers.<name>.enabled
    ignored_keys: list[str] = field(default_factory=list)
    problems: dict[Topic, list[str]] = field(default_factory=dict)  # each names file, key and cause

    def gaps(self, topic: Topic) -> list[Gap]:
        return [Gap("settings_mistake", detail=problem) for problem in self.problems.get(topic, ())]


class ConfigFile(NamedTuple):
    topic: Topic
    scope: Scope
    path: str


def config_file(topic: Topic, scope: Scope, agent_dir: str, cwd: str, root: str) -> ConfigFile:
    """A project's file is the working directory's, unless only the project root has one."""
    if scope == "global":
        return ConfigFile(topic, scope, os.path.join(agent_dir, _GLOBAL[topic]))
    near, far = os.path.join(cwd, _PROJECT[topic]), os.path.join(root, _PROJECT[topic])
    return ConfigFile(topic, scope, far if near != far and os.path.exists(far) and not os.path.exists(near) else near)


def settings_text(path: str, data: bytes) -> str:
    """Without a BOM, and with LF line ends."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BridgeError(f"{path} cannot be parsed: line {line} is not UTF-8. Save the file as UTF-8.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The second would hide the first, and saving the file would lose it."""
    if repeated := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise ValueError(f"the key `{repeated[0]}` is given twice")
    return dict(pairs)


def _json_fault(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    cause = error.msg
    if before.endswith(",") and rest.startswith(("}", "]")):
        cause = "a trailing comma before this, which JSON does not allow"
    elif rest.startswith(("//", "/*", "#")):
        cause = "a comment, which JSON does not allow"
    return f"line {error.lineno} column {error.colno}: {cause}"


def parse_settings(path: str, data: bytes) -> dict[str, Any]:
    text = settings_text(path, data)
    try:
        if path.endswith(".toml"):
            return tomllib.loads(text)
        values = json.loads(text if text.strip() else "{}", object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        cause = _json_fault(error) if isinstance(error, json.JSONDecodeError) else error
        raise BridgeError(f"{path} cannot be parsed: {cause}") from None
    if not isinstance(values, dict):
        raise BridgeError(f"{path} must hold an object.")
    return values


def load_config(files: list[ConfigFile]) -> Config:
    """The settings as they are on disk now; later files win. The same object for as long as none changes."""
    contents: list[tuple[ConfigFile, bytes | str]] = []
    for file in files:
        try:
            if os.access(file.path, os.F_OK):
                contents.append((file, read_source(file.path).data))
        except Unreadable as error:
            contents.append((file, str(error)))
    return _combine(tuple(contents))


@lru_cache(maxsize=4)
def _combine(contents: tuple[tuple[ConfigFile, bytes | str], ...]) -> Config:
    config = Config()
    for file, content in contents:
        try:
            if isinstance(content, str):
                raise BridgeError(content)
            getattr(_Layer(config, file), file.topic)(parse_settings(file.path, content))
        except BridgeError as error:
            config.problems.setdefault(file.topic, []).append(str(error))
    return config


def _value(given: object, kind: type[T]) -> T:
    """Also takes `"Low "` for the keyword `low`, and a number or switch in quotes."""
    try:
        return structure(given, kind)
    except BridgeError:
        if isinstance(given, str):
            word = given.strip().lower()
            with suppress(BridgeError, ValueError):
                return structure(json.loads(word) if word.isdigit() or word in ("true", "false") else word, kind)
        raise


@dataclass
class _Layer:
    """Lays one file over the config, key by key, so that a mistake costs only its own key."""

    config: Config
    file: ConfigFile

    def reader(self, values: dict[str, Any]) -> None:
        for name, section in self._known("", values, ("general", "parsing", "explorer", "subagent")).items():
            setattr(self.config, name, self._over(getattr(self.config, name), name, section))

    def lsp(self, values: dict[str, Any]) -> None:
        servers = self._known("", values, ("lsp", "$schema")).get("lsp")
        if servers is not None:
            self.config.lsp_enabled = servers is not False
        if not isinstance(servers, bool | None):
            for name, entry in self._table("lsp", servers).items():
                settings = self._over(ServerSettings(), f"lsp.{name}", self._as_meant(f"lsp.{name}", entry))
                self.config.servers[self.file.scope][name] = settings

    def supi(self, values: dict[str, Any]) -> None:
        # Other supi extensions keep their settings in this file too, so other sections are no mistake.
        for key in values:
            if key not in _SUPI_SECTIONS and get_close_matches(key.lower().partition(".")[0], _SUPI_SECTIONS, 1, 0.85):
                self._report("", unknown_name("key", key, _SUPI_SECTIONS))
        self.config.workflow = self._over(
            self.config.workflow, "code-intelligence", values.get("code-intelligence", {})
        )
        lsp = self._known("lsp", self._table("lsp", values.get("lsp", {})), ("servers", "enabled", "active"))
        self.config.ignored_keys += [f"lsp.{key} in {self.file.path}" for key in ("enabled", "active") if key in lsp]
        for name, entry in self._table("lsp.servers", lsp.get("servers", {})).items():
            inherited = _Switch(self.config.server_switches.get(name, True))
            self.config.server_switches[name] = self._over(inherited, f"lsp.servers.{name}", entry).enabled

    def _as_meant(self, place: str, entry: object) -> dict[str, Any]:
        """A server entry with a one-string command split, and its extensions dotted."""
        values = dict(self._table(place, entry))
        if isinstance(command := values.get("command"), str):
            try:
                # On Windows a backslash is part of a path.
                values["command"] = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
            except ValueError as error:
                self._report(place, f"`command` cannot be split: {error}.")
                del values["command"]
        if isinstance(extensions := values.get("extensions"), str):
            extensions = extensions.replace(",", " ").split()
        if isinstance(extensions, list):
            values["extensions"] = ["." + e.lstrip("*.").lower() if isinstance(e, str) else e for e in extensions]
        return values

    def _over(self, base: T, place: str, section: object) -> T:
        record: Any = base
        types = field_types(record.__class__)
        for key, value in self._known(place, self._table(place, section), tuple(types)).items():
            try:
                if value not in (None, ""):
                    record = replace(record, **{key: _value(value, types[key])})
            except BridgeError as error:
                self._report(place, f"`{key}` {error}")
        result: T = record
        return result

    def _table(self, place: str, value: object) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        self._report(place, "must be a table of keys.")
        return {}

    def _known(self, place: str, values: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
        for key in values:
            if key not in names:
                self._report(place, unknown_name("key", key, names))
        return {key: value for key, value in values.items() if key in names}

    def _report(self, place: str, cause: str) -> None:
        message = f"{self.file.path}: {place}: {cause}" if place else f"{self.file.path}: {cause}"
        self.config.problems.setdefault(self.file.topic, []).append(message)

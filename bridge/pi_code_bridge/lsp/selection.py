"""Which servers serve a file, under which root, and how each is started. Reads the disk, and starts nothing."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ..core.found import unique
from ..core.gaps import Gap
from ..core.words import some
from ..workspace.config import ServerSettings
from ..workspace.context import Context
from ..workspace.paths import ancestors, is_inside, is_installed, nearest_with
from ..workspace.process import which
from ..workspace.reading import Unreadable, read_source
from ..workspace.stamps import stamp_at
from .launch import Choice, Launch, deep_merge, extension_of
from .presets import PRESETS, UNKNOWN, Preset
from .toolchain import Toolchain, first_in, folders_between

DEFAULT_SECONDS = 60
_MARKERS = {".git", *(name.partition("/")[0].lower() for p in PRESETS for group in p.roots for name in group)}
LOCKS_WORKING_DIRECTORY = os.name == "nt"
# Words of a command that finds its program from the working directory.
_RUNNERS = {"run", "exec", "tool", "npx", "pnpm", "yarn", "bunx", "-m", "-c", "/c"}


class Server(NamedTuple):
    """A preset or a configured server, before it is tied to a root."""

    name: str
    preset: Preset
    settings: ServerSettings
    extensions: tuple[str, ...]


def _laid_over(base: ServerSettings, over: ServerSettings) -> ServerSettings:
    return replace(base, **{key: value for key, value in vars(over).items() if value is not None})


def _preset_for(command: list[str]) -> Preset:
    # Any word may be the server: `uv run ty server`, `clangd-19`, `gopls.exe`.
    words = [re.sub(r"(-[\d.]+)?(\.\w+)?$", "", os.path.basename(word)) for word in command]
    return next((preset for word in words for preset in PRESETS if word in preset.programs), UNKNOWN)


class Selector:
    def __init__(self, ctx: Context, trusted: bool) -> None:
        self._workspace = ctx.workspace
        self._cwd = ctx.cwd
        self._trusted = trusted
        self._chosen: dict[tuple[str, str], Choice] = {}
        self._marks: dict[str, str] = {}
        self._launches: dict[tuple[str, str, bool], Choice] = {}
        self.config = config = ctx.config
        self.entries = dict(config.servers["global"])
        self.withheld: dict[str, ServerSettings] = {}
        for name, entry in config.servers["project"].items():
            if not trusted and entry.disabled is not True and (entry.command or entry.env or entry.initialization):
                self.withheld[name] = _laid_over(self.entries.get(name, ServerSettings()), entry)
                entry = ServerSettings(disabled=entry.disabled, timeout=entry.timeout)
            self.entries[name] = _laid_over(self.entries.get(name, ServerSettings()), entry)
        self.configured = [self._configured(name, entry) for name, entry in self.entries.items() if entry.command]
        self.presets = [self._default(preset) for preset in PRESETS]

    def _configured(self, name: str, entry: ServerSettings) -> Server:
        preset = _preset_for(entry.command or [])
        named = next((p for p in PRESETS if name in (p.name, p.language)), UNKNOWN)
        return Server(name, preset, entry, tuple(entry.extensions or preset.extensions or named.extensions))

    def _default(self, preset: Preset) -> Server:
        settings = ServerSettings()
        for name in (preset.language, preset.name):
            if (entry := self.entries.get(name)) and not entry.command:
                settings = _laid_over(settings, entry)
        return Server(preset.name, preset, settings, tuple(settings.extensions or preset.extensions))

    def is_disabled(self, server: Server) -> bool:
        names = (server.name, server.preset.name, server.preset.language)
        switched_off = any(self.config.server_switches.get(name) is False for name in names)
        return switched_off or bool(server.settings.disabled) or not self.config.lsp_enabled

    def extensions(self, searchable: bool) -> set[str]:
        """All that some server is meant for. Languages that have no projects are not `searchable`."""
        presets = [server for server in self.presets if server.preset.roots or not searchable]
        presets = [server for server in presets if not server.preset.incidental or self._is_wanted(server.preset)]
        withheld = [self._configured(name, entry) for name, entry in self.withheld.items()]
        return {extension for server in (*presets, *self.configured, *withheld) for extension in server.extensions}

    def _is_wanted(self, preset: Preset) -> bool:
        """Named in the settings, or installed and able to give complete answers."""
        is_named = preset.name in self.entries or preset.language in self.entries
        return is_named or bool(preset.adapter and which(preset.command[0]))

    def mistakes(self) -> list[Gap]:
        """Entries that can have no effect."""
        known = {name for preset in PRESETS for name in (preset.name, preset.language)} | self.withheld.keys()
        idle = [n for n, entry in self.entries.items() if not (entry.command or entry.disabled or n in known)]
        return [Gap("needs_command", subject=name) for name in idle] + [
            Gap("needs_extensions", subject=server.name) for server in self.configured if not server.extensions
        ]

    def choose(self, path: str) -> Choice:
        key = self._marked(path.rpartition(os.sep)[0] or os.sep), extension_of(path)
        if key not in self._chosen:
            self._chosen[key] = self._choose(*key)
        return self._chosen[key]

    def _marked(self, folder: str) -> str:
        """The nearest folder that could be a root. All below it get the same choice, which is far dearer to make."""
        if folder not in self._marks:
            parent, top = os.path.dirname(folder), self._workspace.root
            try:
                plain = is_inside(parent, top) and not is_installed(folder[len(top) :])
                plain = plain and parent != folder and _MARKERS.isdisjoint(map(str.lower, os.listdir(folder)))
            except OSError:
                plain = False
            self._marks[folder] = self._marked(parent) if plain else folder
        return self._marks[folder]

    def alternatives(self, path: str, able: Callable[[Server], bool]) -> list[Choice]:
        """Every preset for the file, whether or not it is the default."""
        servers = [s for s in self.presets if extension_of(path) in s.extensions and not self.is_disabled(s)]
        servers = [s for s in servers if not s.preset.plugin or self._is_asked_for(s.preset, os.path.dirname(path))]
        return [self.launch(server, os.path.dirname(path)) for server in servers if able(server)]

    def _choose(self, folder: str, extension: str) -> Choice:
        if not self.config.lsp_enabled:
            return Choice(gaps=[Gap("servers_off")])
        configured = [server for server in self.configured if extension in server.extensions]
        taken = {name for server in configured for name in (server.name, server.preset.language)}
        defaults = [server for server in self.presets if extension in server.extensions]
        if any(taken & {server.name, server.preset.language} for server in defaults):
            defaults = []
        parts = [self.launch(server, folder) for server in configured if not self.is_disabled(server)]
        if enabled := [server for server in defaults if not self.is_disabled(server)]:
            default = self._best(enabled, folder)
            standby = [replace(launch, standby=True) for launch in default.launches]
            parts.append(replace(default, launches=standby, gaps=[]) if any(p.launches for p in parts) else default)
        elif not parts:
            gap = Gap("server_disabled") if configured or defaults else Gap("no_known_server")
            parts.append(Choice(gaps=[gap._replace(subject=extension or "extensionless")]))
        for name, entry in self.withheld.items():
            if extension in self._configured(name, entry).extensions:
                keys = some([key for key in ("command", "env", "initialization") if getattr(entry, key)])
                gap = Gap("settings_untrusted", subject=name, detail=keys, cure="allow_server")
                what = " ".join(entry.command) if entry.command else f"its own {keys} for {name}"
                parts.append(Choice([], [gap], [f"{what} (.pi/lsp.json)"], True))
        return Choice(
            [launch for part in parts for launch in part.launches],
            [gap for part in parts for gap in part.gaps],
            [need for part in parts for need in part.needs],
            any(part.wants_consent for part in parts),
        )

    def _best(self, servers: list[Server], folder: str) -> Choice:
        """One that the settings name; else the first that the project asks for and that can run in full."""
        # Settings for a plugin do not make it serve the projects that lack its framework.
        servers = [s for s in servers if not s.preset.plugin or self._is_asked_for(s.preset, folder)] or servers
        if named := [s for s in servers if s.name in self.entries and s.name not in self.withheld]:
            return self.launch(named[0], folder)
        wanted: list[Choice] = []
        for server in servers[:-1]:
            if self._is_asked_for(server.preset, folder):
                wanted.append(choice := self.launch(server, folder))
                if choice.launches and not choice.needs:
                    return choice
        last = self.launch(servers[-1], folder)
        if not last.launches:  # then any that is installed will do
            others = (self.launch(s, folder) for s in servers[:-1] if s.preset.by_default and not s.preset.plugin)
            last = next((choice for choice in (*wanted, last, *others) if choice.launches or choice.needs), last)
        return replace(last, wants_consent=any(choice.wants_consent for choice in (*wanted, last)))

    def _is_asked_for(self, preset: Preset, folder: str) -> bool:
        folders = folders_between(*self._root(preset, folder))
        for name, text in preset.chosen_by.items():
            try:
                if (path := first_in(folders, name)) and (not text or text.encode() in read_source(path).data):
                    return True
            except Unreadable:
                continue
        return preset.by_default and not preset.chosen_by

    def _root(self, preset: Preset, folder: str) -> tuple[str, str]:
        """The project root, and the repository or worktree around it."""
        top = self._workspace.root
        start = len(top) if is_inside(folder, top) else 0
        if dependency := is_installed(folder[start:]):
            folder = next(above for above in ancestors(folder) if not is_installed(above[start:]))
        if not is_inside(folder, top):
            other = nearest_with(folder, [".git"]) or nearest_with(folder, [m for ms in preset.roots for m in ms])
            if dependency or not other or is_inside(os.path.expanduser("~"), other):
                folder = self._cwd
            else:
                top = other
        folders = folders_between(folder, top)
        repository = next((above for above in folders if first_in([above], ".git")), top)
        folders = folders_between(folder, repository)
        marked = (above for markers in preset.roots for above in folders if first_in([above], *markers))
        return next(marked, repository), repository

    def launch(self, server: Server, folder: str) -> Choice:
        # A server of which nothing is known finds its root as the presets for its files do.
        similar = (preset for preset in PRESETS if set(preset.extensions) & set(server.extensions))
        root, repository = self._root(next(similar, UNKNOWN) if server.preset is UNKNOWN else server.preset, folder)
        key = server.name, root, bool(server.settings.command)
        if key not in self._launches:
            self._launches[key] = self._launch(server, root, repository)
        return self._launches[key]

    def _launch(self, server: Server, root: str, repository: str) -> Choice:
        name, preset, settings, extensions = server
        inside = is_inside(root, self._workspace.root)
        trusted = self._trusted and inside  # consent is given for one project
        tools = Toolchain(self._workspace.places, preset, root, self._workspace.root if inside else repository, trusted)
        command = settings.command or [tools.fill(word) for word in preset.command]
        if settings.command and len(command) == 1 and preset.command[:1] == preset.programs[:1]:
            command = [*command, *map(tools.fill, preset.command[1:])]
        program = command[0] and tools.find(command[0], (settings.env or {}).get("PATH"))
        is_whole = not preset.plugin or getattr(tools, preset.plugin)
        affected = Gap("cannot_serve", subject=name, detail=" ".join(extensions))
        if not (program and is_whole) and not tools.wanted:
            gap = Gap("program_not_found", subject=command[0]) if command[0] and not program else Gap("not_installed")
            gap = Gap("to_install", detail=preset.install, cause=gap) if preset.install else gap
            return Choice(gaps=[affected._replace(cause=gap)])
        runs = preset.runs if preset.runs_if is None or any(getattr(tools, key) for key in preset.runs_if) else ""
        withheld = "" if trusted else runs if program else f"the project's own {command[0]}"
        restricted = not trusted and bool(preset.runs)
        safe = tools.fill(preset.untrusted)
        if not program or (restricted and (safe is None or not _same_keys(safe, preset.untrusted))):
            withheld = withheld or preset.runs
            gap = affected._replace(cause=Gap("would_run", detail=withheld), cure="allow_server")
            return Choice([], [gap], [withheld] if inside else [], inside)
        given = settings.initialization or {}
        options = deep_merge(tools.fill(preset.options), given.get(preset.section or "", given))
        watched = [*preset.project_files, *preset.unsafe_files, *(name for markers in preset.roots for name in markers)]
        places = filter(None, map(tools.fill, preset.installed))
        installed = unique(os.path.join(folder, place) for place in places for folder in tools.folders)
        paths = (*(os.path.join(folder, name) for folder in tools.folders for name in watched), *installed)
        flags = {word.partition("=")[0] for word in command}
        launch = Launch(
            name=preset.name or name,
            root=root,
            repository=repository,
            preset=preset,
            command=[program, *command[1:], *(flag for flag in preset.flags if flag.partition("=")[0] not in flags)],
            env={"PATH": tools.path, **tools.fill(preset.env), **(settings.env or {})},
            options=deep_merge(options, safe) if restricted else options,
            extensions=extensions,
            cache=tools.cache,
            cwd=root if _may_start_in(root, preset, command) else os.path.dirname(tools.cache),
            log_path=self._workspace.log_path,
            restricted=restricted,
            withheld=withheld,
            installed=installed,
            stamps=tuple(map(stamp_at, paths)),
            seconds=settings.timeout or preset.seconds or DEFAULT_SECONDS,
        )
        needs = [withheld] if withheld and inside else []
        return Choice([launch], [], needs, inside and (tools.wanted or bool(withheld)))


def _may_start_in(root: str, preset: Preset, command: list[str]) -> bool:
    """Where a working directory cannot be moved or deleted, the root is one only for a command that may need it."""
    if not LOCKS_WORKING_DIRECTORY or preset.needs_root:
        return True
    paths = [word.rpartition("=")[2] for word in command[1:]]
    return not _RUNNERS.isdisjoint(command) or bool(first_in([root], *filter(None, paths)))


def _same_keys(filled: Any, template: Any) -> bool:
    """Whether every placeholder had a value."""
    if not isinstance(template, dict):
        return True
    return filled.keys() == template.keys() and all(_same_keys(filled[key], template[key]) for key in template)

"""How one server is started, and which of them answer for a file."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..core.gaps import Gap
from ..workspace.paths import is_inside
from .presets import Preset
from .toolchain import first_in, folders_between


@dataclass(frozen=True)
class Launch:
    """All that decides a server's behaviour. When it changes, the server is replaced."""

    name: str
    root: str
    repository: str
    preset: Preset
    command: list[str]
    env: dict[str, str]
    options: dict[str, Any]
    extensions: tuple[str, ...]
    cache: str
    cwd: str
    log_path: str
    restricted: bool  # started with its row's `untrusted` options
    withheld: str  # what it does without, for lack of consent
    installed: tuple[str, ...]  # where packages go
    stamps: tuple[object, ...]  # of project files and installed packages
    seconds: float = field(compare=False)
    standby: bool = field(default=False, compare=False)  # a default, for when no configured server can navigate

    @cached_property
    def read_extensions(self) -> tuple[str, ...]:
        return (*self.extensions, *self.preset.also_reads)

    @property
    def restriction(self) -> Gap:
        return Gap("runs_restricted", detail=self.withheld, cure="allow_server")

    @property
    def timeout(self) -> Gap:
        return Gap("server_timed_out", limit=self.seconds)

    def says(self, gap: Gap) -> Gap:
        return Gap("of_server", subject=self.name, cause=gap)

    def project_file(self, folder: str) -> str | None:
        """The one that covers a folder."""
        folders = folders_between(folder if is_inside(folder, self.root) else self.root, self.repository)
        return first_in(folders, *self.preset.project_files)


@dataclass
class Choice:
    launches: list[Launch] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)  # servers that should answer and cannot
    needs: list[str] = field(default_factory=list)  # what a full answer needs consent for
    wants_consent: bool = False  # consent would change the choice, if only to the project's own version

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for files that the same servers serve."""
        return (*self.gaps, *((launch.name, launch.root) for launch in self.launches))


def extension_of(path: str) -> str:
    dot = path.rfind(".")
    if dot > path.rfind(os.sep):
        return path[dot:].lower()
    return ".dockerfile" if path.endswith(("Dockerfile", "Containerfile")) else ""


def deep_merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict)}
    return base | over | {key: deep_merge(base[key], over[key]) for key in both}

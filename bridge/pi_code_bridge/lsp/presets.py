"""The table of known servers."""

import os
import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any


@dataclass(frozen=True, eq=False)
class Preset:
    """A row of servers.toml. The defaults describe a server of which nothing is known.

    A string in `command`, `env` or `options` may hold a `{placeholder}` from toolchain.py. An entry whose placeholder
    has no value is left out.
    """

    name: str = ""
    language: str = ""  # the first usable row of a language is its default
    adapter: str = ""  # `module.Class` in adapters/
    command: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # also added to a configured command that does not set them
    programs: list[str] = field(default_factory=list)  # a configured command that runs one of these gets this row
    install: str = ""
    extensions: list[str] = field(default_factory=list)
    incidental: bool = False  # most projects have such files, so the lack of a server for them is no gap
    also_reads: list[str] = field(default_factory=list)  # extensions of files that it imports and does not answer for
    plugin: str = ""  # a placeholder without whose value it counts as not installed
    needs_root: bool = False  # as its working directory, even where that locks the folder
    seconds: float = 0  # for one question, if the usual time is too short
    env: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)  # for `initialize` and `workspace/configuration`
    section: str | None = None  # the configuration section that means all of `options`; None: any unknown one
    by_default: bool = True  # otherwise only where the settings name it, or for what the default cannot do
    chosen_by: dict[str, str] = field(default_factory=dict)  # the default only if one of these files holds its text

    roots: list[list[str]] = field(default_factory=list)  # markers; the nearest of the first group that has one
    project_files: list[str] = field(default_factory=list)  # without one, the server sees only part of the code
    restart_on: list[str] = field(default_factory=list)  # besides those two: patterns of file names
    installed: list[str] = field(default_factory=list)  # where packages go, and files that change when one is installed
    copies: list[str] = field(default_factory=list)  # put in {cache}, so that the server writes beside the copy

    # What of the repository the server would run, as words for the user, and how to keep it from that.
    runs: str = ""
    runs_if: list[str] | None = None  # going without costs something only if one of these placeholders has a value
    untrusted: dict[str, Any] | None = None  # options that make it safe; None: it does not start without consent
    unsafe_files: list[str] = field(default_factory=list)  # no option makes these safe

    @cached_property
    def _settings_files(self) -> set[str]:
        markers = (marker for group in self.roots for marker in group)
        return set(map(os.path.basename, (*markers, *self.project_files, *self.restart_on)))

    def is_shaped_by(self, name: str) -> bool:
        """Whether a file of this name holds settings of the project."""
        return any(fnmatch(name, pattern) for pattern in self._settings_files)


_TABLE = tomllib.loads(Path(__file__).with_name("servers.toml").read_text(encoding="utf-8"))
LANGUAGE_IDS: dict[str, str] = _TABLE["language_ids"]
PRESETS = [
    Preset(name=name, **{**_TABLE["languages"][row["language"]], **row}) for name, row in _TABLE["servers"].items()
]
UNKNOWN = Preset()
LANGUAGE_NAMES = tuple(_TABLE["languages"])
SERVER_NAMES = tuple(_TABLE["servers"])

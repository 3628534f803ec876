"""The table of known servers."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True, eq=False)
class Preset:
    """A row of servers.toml. The defaults describe a server of which nothing is known.

    A string in `command`, `env` or `options` may hold a `{placeholder}` from toolchain.py. An entry whose placeholder
    has no value is left out.
    """

    name: str = ""
    language: str = ""  # the first usable row of a language is its default
    command: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # also added to a configured command that does not set them
    programs: list[str] = field(default_factory=list)  # a configured command that runs one of these gets this row
    install: str = ""
    extensions: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)  # for `initialize` and `workspace/configuration`
    section: str | None = None  # the configuration section that means all of `options`; None: any unknown one
    by_default: bool = True  # otherwise only where the settings name it, or for what the default cannot do
    chosen_by: dict[str, str] = field(default_factory=dict)  # the default only if one of these files holds its text

    roots: list[list[str]] = field(default_factory=list)  # markers; the nearest of the first group that has one
    project_files: list[str] = field(default_factory=list)  # without one, the server sees only part of the code
    restart_on: list[str] = field(default_factory=list)  # besides those two: patterns of file names
    installed: list[str] = field(default_factory=list)  # paths that change when a package is installed
    imports: str = ""  # a pattern whose group is an imported package's path below one of those
    links: dict[str, str] = field(default_factory=dict)  # by file name, a pattern whose group is a folder of code
    downloads: list[str] = field(default_factory=list)  # looked into for as long as the server lacks a package
    missing_code: str | None = None  # the diagnostic with which it says so
    # A `folder` below what a `command` prints, put in {cache}/mirror `without` one file.
    mirror: dict[str, Any] = field(default_factory=dict)
    copies: list[str] = field(default_factory=list)  # put in {cache}, so that the server writes beside the copy

    # What of the repository the server would run, as words for the user, and how to keep it from that.
    runs: str = ""
    runs_if: list[str] | None = None  # going without costs something only if one of these placeholders has a value
    untrusted: dict[str, Any] | None = None  # options that make it safe; None: it does not start without consent
    unsafe_files: list[str] = field(default_factory=list)  # no option makes these safe

    ready: Literal["at once", "log", "progress", "status", "unknown"] = "unknown"
    ready_signal: str = ""  # a pattern for the log message or progress token
    diagnostics: Literal["offered", "pull", "tsserver", "pull and check"] = "offered"
    canaries: dict[str, str] = field(default_factory=dict)  # by extension, text that is an error in any checked file
    unchecked_code: str | None = None  # the diagnostic with which it says that it does not check a file
    compiler_codes: dict[str, list[str]] = field(default_factory=dict)  # where they differ from the server's own
    load_failure: str = "(?!)"  # a pattern for the log message that says why the project could not be loaded
    headers: list[str] = field(default_factory=list)  # extensions; an open file is first checked against stale ones
    follows_disk: bool = False  # an event is enough for a new file; other servers need it opened
    utf8_only: bool = False  # it skips other files unless they are open
    answers_closed: bool = False  # navigation needs no didOpen
    indexes_open: bool = False  # a file reaches the index only once a request has made the server parse it
    line_breaks: str = "\r"  # besides LF
    imports_unsaved: bool = False  # it can import an open file that is not on disk
    moves_files: bool = False
    finds_implementations: bool = True
    symbol_cap: int = 0
    edit_commands: str = ".*"  # a pattern for the commands that only propose an edit
    extract: dict[str, str] = field(default_factory=dict)  # a pattern for the action's `kind: title`


_TABLE = tomllib.loads(Path(__file__).with_name("servers.toml").read_text(encoding="utf-8"))
LANGUAGE_IDS: dict[str, str] = _TABLE["language_ids"]
PRESETS = [
    Preset(name=name, **{**_TABLE["languages"][row["language"]], **row}) for name, row in _TABLE["servers"].items()
]
UNKNOWN = Preset()
LANGUAGE_NAMES = tuple(_TABLE["languages"])
SERVER_NAMES = tuple(_TABLE["servers"])

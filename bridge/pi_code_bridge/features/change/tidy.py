"""Leaves each changed file as tidy as it was: its imports sorted, and formatted by the project's own tools."""

import os
import re
import tomllib
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import anyio

from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import unique
from ...core.source import Source
from ...lsp.routing import is_trusted
from ...lsp.toolchain import folders_between
from ...syntax.modules import edits_between
from ...syntax.sorting import resorted
from ...workspace.context import Context, concurrently, in_thread
from ...workspace.paths import ancestors, is_inside
from ...workspace.process import run, which

_BIN = "Scripts" if os.name == "nt" else "bin"
_OWN_PROGRAMS = (("node_modules", ".bin"), (".venv", _BIN), ("venv", _BIN), ("env", _BIN))
_SECONDS = 20
_WORD = re.compile(rb"\w+")
_SUPPRESSION_AFTER_BRACKET = re.compile(
    rb"^[ \t]*[)\]}].*(?:# *(?:(?:type|pyright|ty): *ignore|noqa|pylint: *disable)|// *eslint-disable-line)", re.M
)
_SUPPRESSED_FROM_ABOVE = re.compile(rb"(?://|/\*) *(?:@ts-expect-error|@ts-ignore|eslint-disable-next-line).*\n(.*)")


@dataclass(frozen=True)
class _Tool:
    """A row of formatters.toml."""

    job: str
    extensions: list[str]
    command: list[str]
    settings: dict[str, str]
    harmless: bool = False


class _Formatter(NamedTuple):
    name: str
    command: tuple[str, ...]
    folder: str  # where its settings are
    needs_consent: bool


class Tidied(NamedTuple):
    files: Sequence[FileEdit]
    ran: Sequence[str]  # the tools that changed something
    untrusted: Sequence[str]  # those that would have run, given consent
    spared: Sequence[str]  # the files in which one would have parted a suppression from its code


@cache
def _tools() -> list[_Tool]:
    table = tomllib.loads(Path(__file__).with_name("formatters.toml").read_text(encoding="utf-8"))
    return [_Tool(**row) for row in table["tool"]]


async def tidied(ctx: Context, files: Sequence[FileEdit]) -> Tidied:
    """A tool runs on a file only if it would have left that file alone before."""
    found = cache(lambda folder, extension: _formatters(ctx.workspace.root, folder, extension))
    paths = [file.path for file in files if file.path and file.edits]
    configured = await in_thread(lambda: {p: found(os.path.dirname(p), os.path.splitext(p)[1]) for p in paths})
    guarded = unique(one.name for every in configured.values() for one in every if one.needs_consent)
    has_consent = bool(guarded) and await is_trusted(ctx)
    room, ran, spared = anyio.Semaphore(os.cpu_count() or 1), set[str](), set[str]()

    async def tidy(file: FileEdit) -> FileEdit:
        if file.path not in configured or not (edited := await in_thread(file.result)):
            return file
        result = await in_thread(resorted, file.source, edited) if file.source else edited
        for formatter in configured[edited.path]:
            if (has_consent or not formatter.needs_consent) and not result.encoding:
                async with room:
                    formatted = await _formatted(formatter, result)
                    if formatted == result or (file.source and await _formatted(formatter, file.source) != file.source):
                        continue
                if _strands_a_suppression(result, formatted):
                    spared.add(result.path)
                else:
                    result = formatted
                    ran.add(formatter.name)
        if result == edited:
            return file
        return file._replace(edits=await in_thread(edits_between, file.source or Source(result.path, b""), result))

    return Tidied(await concurrently(tidy, files), sorted(ran), () if has_consent else guarded, sorted(spared))


def _strands_a_suppression(before: Source, after: Source) -> bool:
    """A suppression covers one line, so code that is wrapped onto others loses it."""
    if len(_SUPPRESSION_AFTER_BRACKET.findall(after.data)) > len(_SUPPRESSION_AFTER_BRACKET.findall(before.data)):
        return True
    lines = zip(_SUPPRESSED_FROM_ABOVE.findall(before.data), _SUPPRESSED_FROM_ABOVE.findall(after.data), strict=False)
    return any(len(_WORD.findall(now)) < len(_WORD.findall(was)) for was, now in lines)


def _formatters(root: str, folder: str, extension: str) -> list[_Formatter]:
    """For each job, the tool whose settings are nearest."""
    folders, chosen = folders_between(folder, root), dict[str, _Formatter | None]()
    tools = [tool for tool in _tools() if extension in tool.extensions]
    for above in folders:
        for tool in tools:
            if not chosen.get(tool.job) and (setting := _setting(tool, above)) is not None:
                chosen[tool.job] = _installed(tool, setting, above, folders)
    return [formatter for job in unique(tool.job for tool in tools) if (formatter := chosen.get(job))]


def _setting(tool: _Tool, folder: str) -> str | None:
    for name, pattern in tool.settings.items():
        with suppress(OSError):
            if (path := Path(folder, name)).is_file() and (found := re.search(pattern.encode(), path.read_bytes())):
                return found[1].decode() if found.groups() else ""
    return None


def _installed(tool: _Tool, setting: str, home: str, folders: Sequence[str]) -> _Formatter | None:
    name, *arguments = tool.command
    own = [os.path.join(folder, *parts) for folder in folders for parts in _OWN_PROGRAMS]
    if environment := os.environ.get("VIRTUAL_ENV"):
        own.append(os.path.join(environment, _BIN))
    if not (program := which(name, os.pathsep.join(own)) or which(name)):
        return None
    is_the_project_s = any(is_inside(path, folders[-1]) for path in (program, os.path.realpath(program)))
    command = (program, *(argument.replace("{setting}", setting) for argument in arguments))
    return _Formatter(name, command, home, is_the_project_s or not tool.harmless)


async def _formatted(formatter: _Formatter, source: Source) -> Source:
    """The same file if the tool fails or passes it over. A BOM and CRLF are kept from the tool, and put back."""
    text = source.data.removeprefix(BOM_UTF8)
    has_crlf = 0 < text.count(b"\r\n") == text.count(b"\n")
    command = [argument.replace("{path}", source.path) for argument in formatter.command]
    # Tools that are not told the file's path look for their settings from where they run.
    is_told = command != list(formatter.command)
    folder = formatter.folder if is_told else next(filter(os.path.isdir, ancestors(os.path.dirname(source.path))))
    try:
        done = await run(command, folder, stdin=text.replace(b"\r\n", b"\n") if has_crlf else text, seconds=_SECONDS)
    except (BridgeError, OSError, anyio.BrokenResourceError, ExceptionGroup):  # the last two: it did not read its input
        return source
    if done.returncode or not done.stdout.strip():
        return source
    output = done.stdout.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") if has_crlf else done.stdout
    return Source(source.path, source.data.removesuffix(text) + output)

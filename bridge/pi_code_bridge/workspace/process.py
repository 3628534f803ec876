"""The one place where programs are started and ended. No argument is ever read as shell syntax."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import anyio
from anyio.abc import Process

from ..core.errors import BridgeError

_WINDOWS = os.name == "nt"
_RUNNABLE = (".com", ".exe", ".bat", ".cmd")

Overrides = Mapping[str, str | None]  # of environment variables; None unsets one


def which(program: str, path: str | None = None) -> str | None:
    """The program's full path. The current folder and relative PATH entries are skipped: they are the repository."""
    folders = filter(os.path.isabs, (path or os.environ.get("PATH", "")).split(os.pathsep))
    places = [program] if os.path.dirname(program) else [os.path.join(folder, program) for folder in folders]
    if _WINDOWS and not program.lower().endswith(_RUNNABLE):
        places = [place + suffix for place in places for suffix in _RUNNABLE]
    return next((place for place in places if os.path.isfile(place) and os.access(place, os.X_OK)), None)


def _environment_with(overrides: Overrides) -> dict[str, str]:
    return {name: value for name, value in {**os.environ, **overrides}.items() if value is not None}


def _batch_line(arguments: Sequence[str]) -> str:
    """Windows gives a batch file's arguments to cmd.exe, where quotes protect all but a line break and a %VARIABLE%."""
    escaped = (re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", argument) for argument in arguments)  # for the C runtime
    line = " ".join(argument if re.fullmatch(r"[\w./:-]+", argument) else f'"{argument}"' for argument in escaped)
    if "%" in line or "\n" in line:
        raise BridgeError(f"A batch file cannot be given a line break or a % sign: {line}. Configure an .exe.")
    return line


def _prepared(command: Sequence[str], env: Overrides | None) -> tuple[list[str] | str, dict[str, str]]:
    environment = _environment_with(env or {})
    if not (program := which(command[0], environment.get("PATH"))):
        raise BridgeError(f"`{command[0]}` was not found on PATH. Install it, or add its folder to PATH.")
    arguments = [program, *command[1:]]
    if _WINDOWS and program.lower().endswith((".bat", ".cmd")):
        return _batch_line(arguments), environment
    return arguments, environment


async def spawn(command: Sequence[str], cwd: str, env: Mapping[str, str] | None = None) -> Process:
    """A long-lived child with three pipes. It stays in the worker's process group, and so ends with it."""
    arguments, environment = _prepared(command, env)
    return await anyio.open_process(arguments, cwd=cwd, env=environment)


async def run(
    command: Sequence[str], cwd: str, env: Overrides | None = None, stdin: bytes = b"", seconds: float = 60
) -> subprocess.CompletedProcess[bytes]:
    arguments, environment = _prepared(command, env)
    with anyio.move_on_after(seconds):
        return await anyio.run_process(
            arguments,
            input=stdin or None,
            stdin=None if stdin else subprocess.DEVNULL,
            check=False,
            cwd=cwd,
            env=environment,
        )
    raise BridgeError(f"`{command[0]}` did not finish within {seconds:g} s.")


def run_in_thread(
    command: Sequence[str], cwd: str, env: Overrides, stdin: bytes, seconds: float = 60
) -> subprocess.CompletedProcess[bytes]:
    """As `run`, for a caller that is off the event loop."""
    arguments, environment = _prepared(command, env)
    return subprocess.run(arguments, cwd=cwd, env=environment, input=stdin, capture_output=True, timeout=seconds)


def family(pid: int) -> list[Any]:
    """A process and all that descend from it, as they are now. Once a parent is gone, its children cannot be found."""
    import psutil  # slow to import, and needed only at the end

    with suppress(psutil.Error):
        top = psutil.Process(pid)
        return [*top.children(recursive=True), top]
    return []


def kill_all(processes: Iterable[Any]) -> None:
    """Ends what is left of a `family`. The calling process is spared."""
    import psutil

    for process in processes:
        if process.pid != os.getpid():
            with suppress(psutil.Error):
                process.kill()


def kill_tree(pid: int) -> None:
    kill_all(family(pid))

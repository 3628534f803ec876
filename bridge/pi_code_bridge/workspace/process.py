"""The one place where programs are started and ended. Arguments never pass through a shell."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import anyio
from anyio.abc import Process

from ..core.errors import BridgeError


def which(program: str, path: str | None = None) -> str | None:
    """The program's full path. Relative PATH entries are skipped, since they would point into the repository."""
    folders = filter(os.path.isabs, (path or os.environ.get("PATH", "")).split(os.pathsep))
    found = shutil.which(program, path=os.pathsep.join(folders) or os.devnull)
    # On Windows the current folder is searched too.
    return found if found and (os.path.isabs(found) or os.path.dirname(program)) else None


def _prepared(command: Sequence[str], env: Mapping[str, str] | None) -> tuple[list[str], dict[str, str]]:
    environment = {**os.environ, **(env or {})}
    if not (program := which(command[0], environment.get("PATH"))):
        raise BridgeError(f"`{command[0]}` was not found on PATH. Install it, or add its folder to PATH.")
    return [program, *command[1:]], environment


async def spawn(command: Sequence[str], cwd: str, env: Mapping[str, str] | None = None) -> Process:
    """A long-lived child with three pipes. It stays in the worker's process group, and so ends with it."""
    arguments, environment = _prepared(command, env)
    return await anyio.open_process(arguments, cwd=cwd, env=environment)


async def run(
    command: Sequence[str], cwd: str, env: Mapping[str, str] | None = None, stdin: bytes = b"", seconds: float = 60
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

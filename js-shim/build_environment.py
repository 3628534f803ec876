"""Builds a private environment: `build_environment.py FOLDER REQUIREMENTS [NPM_PACKAGE...]`. Standard library only.

It builds beside FOLDER and renames at the end, so FOLDER is whole or absent however many builders run or die.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

_UNFINISHED = "unfinished-"
_ABANDONED_SECONDS = 3600
_PYTHON = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"


def _die_with_parent() -> None:
    while os.read(0, 1):
        pass
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(os.getpid())], check=False)
    else:
        os.killpg(os.getpid(), signal.SIGKILL)


def _step(title: str, *command: str | Path) -> bool:
    print(title, flush=True)
    # The user's own Python settings could make the installer skip packages, or put them elsewhere.
    foreign = ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "PIP_TARGET", "PIP_PREFIX")
    env = {name: value for name, value in os.environ.items() if name not in foreign} | {"PIP_USER": "0"}
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=env, check=False).returncode == 0


def _install(folder: Path, requirements: str) -> bool:
    python, pinned = folder / _PYTHON, ("--quiet", "--no-deps", "-r", requirements)
    venv = (sys.executable, "-I", "-m", "venv", "--clear", folder)
    uv = shutil.which("uv")
    # uv does not read pip's settings, so a private index may be within pip's reach alone.
    return bool(
        uv
        and _step("creating the environment", *venv, "--without-pip")
        and _step("installing packages", uv, "pip", "install", "--compile-bytecode", "--python", python, *pinned)
    ) or (
        _step("creating the environment", *venv)
        and _step("installing packages", python, "-I", "-m", "pip", "install", "--disable-pip-version-check", *pinned)
    )


def build(target: Path, requirements: str, npm_packages: list[str]) -> bool:
    for leftover in target.parent.glob(_UNFINISHED + "*"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(leftover)
    with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=target.parent, ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "environment")
        if not _install(folder, requirements):
            return False
        if npm_packages and (npm := shutil.which("npm")):
            # Python works without it, and the TypeScript preset names the cure.
            _step("installing TypeScript", npm, "install", "--ignore-scripts", "--prefix", folder, *npm_packages)
        with suppress(OSError):  # another builder was first
            if target.exists() and not (target / _PYTHON).exists():
                target.rename(Path(scratch, "broken"))  # its interpreter has been uninstalled
            folder.rename(target)
    return True


if __name__ == "__main__":
    threading.Thread(target=_die_with_parent, daemon=True).start()
    sys.exit(not build(Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))

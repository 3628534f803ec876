"""Fills a new environment from wheels: `build_environment.py FOLDER REQUIREMENTS UV [NPM_PACKAGE...]`.

UV is the path of uv, or empty. Standard library only.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
import venv
from importlib.util import find_spec

_WINDOWS = sys.platform == "win32"


def _die_with_parent() -> None:
    while os.read(0, 1):
        pass
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(os.getpid())], check=False)
    else:
        os.killpg(os.getpid(), signal.SIGKILL)


def _run(*command: str) -> bool:
    # The user's own Python settings could make the installer skip packages, or put them elsewhere.
    foreign = ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "PIP_TARGET", "PIP_PREFIX")
    env = {name: value for name, value in os.environ.items() if name not in foreign} | {"PIP_USER": "0"}
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=env) == 0


def _install(python: str, requirements: str, uv: str) -> bool:
    pinned = ("--quiet", "--no-deps", "--only-binary", ":all:", "-r", requirements)
    if uv and _run(uv, "pip", "install", "--compile-bytecode", "--python", python, *pinned):
        return True
    # uv does not read pip's settings, so a private index may be within pip's reach alone.
    pip = ("-I", "-m", "pip", "--disable-pip-version-check")
    if find_spec("ensurepip"):
        return _run(python, "-I", "-m", "ensurepip") and _run(python, *pip, "install", *pinned)
    return bool(find_spec("pip")) and _run(sys.executable, *pip, "--python", python, "install", *pinned)


def build(folder: str, requirements: str, uv: str, *npm_packages: str) -> bool:
    print("installing packages", flush=True)
    venv.create(folder, symlinks=not _WINDOWS)
    if not _install(os.path.join(folder, "Scripts/python.exe" if _WINDOWS else "bin/python"), requirements, uv):
        return False
    if npm_packages and (npm := shutil.which("npm")):
        print("installing TypeScript", flush=True)  # Python works without it, and the TypeScript preset names the cure
        _run(npm, "install", "--ignore-scripts", "--prefix", folder, *npm_packages)
    return True


if __name__ == "__main__":
    threading.Thread(target=_die_with_parent, daemon=True).start()
    sys.exit(not build(*sys.argv[1:]))

"""Real language servers with a small project for each, and the scripted one."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from .files import write_files
from .samples import CPP, GO, PYTHON, RUST, TYPESCRIPT
from .samples import USERS as USERS

SAMPLES = {
    "ty": PYTHON,
    "pyright": PYTHON,
    "tsc": TYPESCRIPT,
    "typescript-language-server": TYPESCRIPT,
    "gopls": GO,
    "rust-analyzer": RUST,
    "clangd": CPP,
}
_PROGRAMS = {"ty": None, "tsc": None, "pyright": "pyright-langserver"}


@cache
def _is_installed(program):
    """rustup puts a `rust-analyzer` on PATH that only fails until the component is added."""
    path, offline = shutil.which(program), os.environ | {"RUSTUP_AUTO_INSTALL": "0"}
    if path and program == "rust-analyzer":
        return subprocess.run([path, "--version"], capture_output=True, env=offline, check=False).returncode == 0
    return bool(path)


def require(server):
    """Skips the test where the server is not installed; in CI that is a failure. `.ci/servers` installs them all."""
    program = _PROGRAMS.get(server, server)
    if program and not _is_installed(program):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


def configure(home, servers):
    """Writes the global lsp settings."""
    write_files(Path(home, "agent"), {"extensions/lsp/config.json": json.dumps({"lsp": servers})})


def sample_files(server, project):
    files = dict(SAMPLES[server].files)
    if units := [name for name in files if name.endswith(".cpp")]:
        commands = [{"directory": str(project), "file": name, "arguments": ["c++", "-c", name]} for name in units]
        files["compile_commands.json"] = json.dumps(commands)
    return files


def open_sample(bridge, server, project, home, **options):
    """The `bridge` fixture on the server's sample project, trusted, with that server chosen."""
    require(server)
    configure(home, {server: {}})
    return bridge(sample_files(server, project), **{"approved": True, **options})


def errors(tools, file):
    answer = tools.tool("lsp", operation="diagnostics", filePath=file)
    assert answer.status == "complete", answer.text
    return sum(item["severity"] == "error" for item in answer.details["items"])


def fake(log, extensions=(".py",), timeout=20, **script):
    """A settings entry for fake_server.py, which says what `script` may hold. It appends what it gets to `log`."""
    command = [sys.executable, "-I", str(Path(__file__).with_name("fake_server.py")), str(log), json.dumps(script)]
    return {"command": command, "extensions": list(extensions), "timeout": timeout}


def received(log, method=None):
    """The messages that the fake server has got."""
    lines = Path(log).read_text().split("\n")[:-1] if Path(log).exists() else []
    return [message for message in map(json.loads, lines) if method in (None, message.get("method"))]

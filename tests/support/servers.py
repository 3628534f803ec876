"""Real language servers with a small project for each, and the scripted one."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.lsp import status
from pi_code_bridge.workspace.reading import read_source

from . import samples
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
_PROGRAMS = {"ty": None, "tsc": None, "pyright": "pyright-langserver", "vue": "typescript-language-server"}
_PROGRAMS["languageserver"] = "R"
# These stay off PATH, so that other tests can show how their languages fare without a server.
_FOLDERS = ("web/node_modules/.bin", "lua/bin", "dart/bin", "r/bin", "java/bin", "kotlin/bin")
_INSTALLED = Path(os.environ.get("PI_CODE_BRIDGE_SERVERS", os.devnull))
_LIGHT = {
    "vue": samples.VUE,
    "svelteserver": samples.SVELTE,
    "intelephense": samples.PHP,
    "lua-language-server": samples.LUA,
    "bash-language-server": samples.BASH,
}
_SLOW = {
    "jdtls": samples.JAVA,
    "kotlin-language-server": samples.KOTLIN,
    "dart": samples.DART,
    "languageserver": samples.R,
}
FURTHER = _LIGHT | _SLOW if os.environ.get("LSP_TEST_SLOW") else _LIGHT  # `.ci/slow-servers` sets it
_ALL = SAMPLES | _LIGHT | _SLOW | {"yaml-language-server": samples.YAML}


def _path_for(server):
    folders = [] if server in SAMPLES else [str(_INSTALLED / folder) for folder in _FOLDERS]
    return os.pathsep.join([*folders, os.environ["PATH"]])


@cache
def _is_installed(program, folders):
    """rustup puts a `rust-analyzer` on PATH that only fails until the component is added."""
    path, offline = shutil.which(program, path=folders), os.environ | {"RUSTUP_AUTO_INSTALL": "0"}
    if path and program == "rust-analyzer":
        return subprocess.run([path, "--version"], capture_output=True, env=offline, check=False).returncode == 0
    return bool(path)


def require(server):
    """Skips the test where the server is not installed; in CI that is a failure. `.ci/servers` installs them all."""
    program = _PROGRAMS.get(server, server)
    if program and not _is_installed(program, _path_for(server)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


def configure(home, servers):
    """Writes the global lsp settings."""
    write_files(Path(home, "agent"), {"extensions/lsp/config.json": json.dumps({"lsp": servers})})


def choose(home, server):
    """Makes the server the one for its language."""
    require(server)
    configure(home, {server: {} if server in SAMPLES else {"env": {"PATH": _path_for(server)}}})


def write_sample(sample, project):
    files = dict(sample.files)
    if units := [name for name in files if name.endswith((".c", ".cpp"))]:
        compiler = "cc" if sample is samples.C else "c++"
        commands = [{"directory": str(project), "file": name, "arguments": [compiler, "-c", name]} for name in units]
        files["compile_commands.json"] = json.dumps(commands)
    write_files(project, files)
    if sample is samples.KOTLIN:  # a build would bring the standard library
        (jar,) = _INSTALLED.glob("kotlin/libexec/*/lib/kotlin-stdlib-[0-9]*.jar")
        write_files(project, {"kls-classpath": f"#!/bin/sh\necho '{jar}'\n"})
        (project / "kls-classpath").chmod(0o755)
    if sample in (samples.VUE, samples.SVELTE):
        framework = sample.main.rpartition(".")[2]
        (project / "node_modules").mkdir()
        (project / "node_modules" / framework).symlink_to(_INSTALLED / "web/node_modules" / framework)


def open_sample(bridge, server, project, home, **options):
    """The `bridge` fixture on the server's sample project, trusted, with that server chosen."""
    choose(home, server)
    write_sample(_ALL[server], project)
    return bridge(**{"approved": True, **options})


def serious(file):
    """The severities of a broken call. In some languages nothing but bad syntax is called an error."""
    return ("error", "warning") if file.endswith((".lua", ".sh", ".R")) else ("error",)


def errors(tools, file):
    answer = tools.tool("lsp", operation="diagnostics", filePath=file)
    assert answer.status == "complete", answer.text
    return sum(item["severity"] in serious(file) for item in answer.details["items"])


def at(tools, file, text):
    start = (source := read_source(str(tools.cwd / file))).data.index(text.encode())
    return Location(source, Span(start, start + len(text)))


def pids(tools):
    return [row.pid for row in tools.engine(status.servers, False).items]


def fake(log, extensions=(".py",), timeout=20, **script):
    """A settings entry for fake_server.py, which says what `script` may hold. It appends what it gets to `log`."""
    command = [sys.executable, "-I", str(Path(__file__).with_name("fake_server.py")), str(log), json.dumps(script)]
    return {"command": command, "extensions": list(extensions), "timeout": timeout}


def received(log, method=None):
    """The messages that the fake server has got."""
    lines = Path(log).read_text().split("\n")[:-1] if Path(log).exists() else []
    return [message for message in map(json.loads, lines) if method in (None, message.get("method"))]

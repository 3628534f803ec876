"""Commands in pi's print, JSON and RPC modes."""

import json
import os
import subprocess
import sys

import pytest

from pi_code_tools.manifest import generated_files
from pi_code_tools.registry import manifest
from support.files import CHECKOUT, write_files
from support.pi import NODE, PI, pi_environment

FILES = {"a.py": "def tax():\n    return '\x1b[2J'\n"}


@pytest.fixture
def run_pi(project, home):
    write_files(project, FILES)

    def run(*args):
        command = [*PI, "--extension", str(CHECKOUT), "--no-session", *args]
        return subprocess.run(
            command, cwd=project, env=pi_environment(home), stdin=subprocess.DEVNULL, capture_output=True, text=True
        )

    return run


def test_print_mode_writes_to_stdout(run_pi):
    done = run_pi("--print", "/symbol tax", "/supi-ci-status", "/supi-settings", "/codebase-reader off")
    assert done.returncode == 0
    for text in ("return '\ufffd[2J'", "language servers: ", "Disabled servers: none", "outlines in read: off"):
        assert done.stdout.count(text) == 1


def test_a_failed_command_fails_print_mode(run_pi):
    done = run_pi("--print", "/codebase-reader-model")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Name the model" in done.stderr


def test_json_mode_gives_events(run_pi):
    events = [
        json.loads(line) for line in run_pi("--mode", "json", "/codebase-reader", "/symbol tax").stdout.splitlines()
    ]
    entries = [event["entry"].get("data", {}) for event in events if event["type"] == "entry_appended"]
    assert any(entry.get("text", "").startswith("outlines in read: on") for entry in entries)
    assert any("def tax" in event["message"]["content"] for event in events if event["type"] == "message_end")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a non-blocking pipe")
def test_output_survives_a_full_pipe():
    script = 'import { show } from "./js-shim/actions.js"; show({ mode: "print" }, "é".repeat(500_000), "info");'
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with subprocess.Popen([NODE, "--input-type=module", "-e", script], cwd=CHECKOUT, stdout=writing):
        os.close(writing)
        with open(reading, encoding="utf-8") as output:
            assert output.read() == "é" * 500_000 + "\n"


def test_rpc_dialogs_and_what_reaches_the_model(pi, project):
    session = pi(FILES)
    session.dialog_answers = ["Disabled servers: none", "python: enabled", None, None, "[general]\nenabled = false"]
    session.command("/supi-settings")
    assert "is disabled in the settings" in session.command("/supi-ci-status")
    assert "saved .pi/codebase-reader.toml" in session.command("/codebase-reader-settings local")
    assert "outlines in read: off" in session.command("/codebase-reader")
    session.command("/symbol tax")
    assert not session.model.requests
    sent = json.dumps(session.request()["messages"][1:])
    assert "def tax" in sent
    assert "language servers" not in sent
    assert "outlines in read" not in sent


def test_a_slow_command_shows_progress_until_it_ends(pi, home):
    silent = {"command": [sys.executable, "-c", "import sys; sys.stdin.read()"], "timeout": 1}
    write_files(home, {"agent/extensions/lsp/config.json": json.dumps({"lsp": {"python": silent}})})
    session = pi(FILES)
    session.command("/refs tax")
    shown = [r.get("statusText") for r in session.ui_requests("setStatus") if r["statusKey"].endswith(":command")]
    assert shown[0].startswith("/refs: ")
    assert shown[-1] is None


def test_a_command_with_arguments_completes_them():
    without_arguments = {"lsp", "lsp-restart", "supi-ci-status"}
    for name, command in manifest()["commands"].items():
        assert command["description"]
        assert command["completes"] == (name not in without_arguments), name


def test_generated_files_are_current():
    for path, text in generated_files().items():
        assert path.read_text(encoding="utf-8") == text, f"{path} is stale; run `npm run generate`"

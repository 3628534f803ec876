"""The official MCP client, on a wheel installed outside the checkout."""

import json
import os
import signal
import subprocess
import sys
import venv
from contextlib import contextmanager
from itertools import count

import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from support.files import CHECKOUT, write_files
from support.marked import files_of
from support.pi import pi_environment, survivors, wait_until

FILES = files_of("""
    --- lib.py
    def total(x):
        return x
    --- main.py
    from lib import total
    total(1)
""")
# A project's own server, which says that it was started and then never answers.
SILENT_SERVER = {
    "a.rb": "def brew; end\n",
    ".pi/lsp.json": json.dumps(
        {"lsp": {"silent": {"command": ["sh", "-c", "touch started; exec sleep 600"], "extensions": [".rb"]}}}
    ),
}
ASK_SILENT = ("lsp", {"operation": "hover", "filePath": "a.rb", "line": 1, "character": 5})


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder / "dist", CHECKOUT], check=True)
    [wheel] = (folder / "dist").iterdir()
    venv.create(folder / "env", with_pip=True)
    install = ["install", "-q", "--no-compile", f"{wheel}[mcp]", "-c", CHECKOUT / "tests/requirements.txt"]
    subprocess.run([folder / "env/bin/pip", *install], env=pi_environment(folder, built=False), check=True)
    return str(folder / "env/bin/pi-code-bridge")


class Connection:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def begin(self, name, args, **options):
        return self.portal.start_task_soon(lambda: self.client.call_tool(name, args, **options))

    def tool(self, name, /, **args):
        return self.begin(name, args).result(60)


@pytest.fixture
def connect(command, project, home):
    @contextmanager
    def connected(files, *flags):
        write_files(project, files)
        env = pi_environment(home, built=False)
        server = StdioServerParameters(command=command, args=["mcp", *flags], cwd=project, env=env)
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
            yield Connection(portal, client)

    return connected


def places(result):
    return [f"{item['file']}:{item['line']}" for item in result.structured_content["items"]]


def server_process(command):
    return next(child for child in psutil.Process().children() if command in child.cmdline())


def test_a_client_gets_references_and_applies_a_rename(connect, project):
    with connect(FILES) as mcp:
        tools = {tool.name: tool for tool in mcp.portal.call(mcp.client.list_tools).tools}
        assert tools["code_nav_find_references"].annotations.read_only_hint
        assert tools["code_refactor_apply"].annotations.destructive_hint
        key = mcp.tool("code_resolve", query="total").structured_content["items"][0]["targetId"]
        references = mcp.tool("code_nav_find_references", symbol=key, limit=0)
        assert (references.structured_content["status"], places(references)) == ("complete", ["main.py:1", "main.py:2"])
        plan = mcp.tool("code_refactor_plan", operation="rename", target=key, newName="amount")
        applying = mcp.begin("code_refactor_apply", {"planId": plan.structured_content["planId"]})
        reading = mcp.begin("read", {"path": "main.py"})
        assert not applying.result(60).is_error
        assert reading.result(60).content[0].text.endswith("amount(1)")
    assert (project / "lib.py").read_text().startswith("def amount(x):")


def test_errors_and_mistakes_in_the_settings_reach_the_client(connect):
    with connect(FILES | {".pi/codebase-reader.toml": "[general]\nenabeld = true"}) as mcp:
        first, second = (mcp.tool("repo_tree").content[0].text for _ in range(2))
        assert ("did you mean `enabled`" in first, "enabeld" in second) == (True, False)
        wrong = mcp.tool("repo_tree", dpeth=1)
        assert (wrong.is_error, "did you mean `depth`" in wrong.content[0].text) == (True, True)
        assert mcp.tool("no_such_tool").is_error


def test_a_file_name_that_is_not_utf8_does_not_end_the_connection(connect):
    with connect(FILES | {os.fsdecode(b"caf\xe9.py"): ""}) as mcp:
        assert "caf?.py" in mcp.tool("read", path=".").structured_content["text"]


def test_a_refactor_whose_process_died_is_undone_at_the_start(connect, project, home, tmp_path):
    with connect(FILES) as mcp:
        plan = mcp.tool("code_refactor_plan", operation="rename", target="total", newName="amount")
    (tmp_path / "cache").symlink_to(home / "cache/pi-code-bridge")
    env = os.environ | {"PYTHONPATH": os.pathsep.join(str(CHECKOUT / part) for part in ("bridge", "tools", "tests"))}
    apply = [sys.executable, "-m", "support.write_faults", project, tmp_path, plan.structured_content["planId"]]
    for step in count():
        assert subprocess.run([*apply, str(step), str(int(signal.SIGKILL))], env=env).returncode == -signal.SIGKILL
        if (project / "lib.py").read_text() != FILES["lib.py"]:
            break
    with connect({}) as mcp:
        assert "refactor was undone" in mcp.tool("repo_tree").content[0].text
    assert {name: (project / name).read_text() for name in FILES} == FILES


def test_a_projects_command_does_not_run_without_approve(connect, project):
    with connect(SILENT_SERVER) as mcp:
        assert mcp.begin(*ASK_SILENT).result(60).structured_content["status"] == "unavailable"
    assert not (project / "started").exists()


@pytest.mark.parametrize("ending", ["input", signal.SIGTERM])
def test_a_call_reports_progress_can_be_cancelled_and_leaves_no_process(connect, command, project, home, ending):
    reports = []

    async def on_progress(progress, total, message):
        reports.append(message)

    with connect(FILES | SILENT_SERVER, "--approve") as mcp:
        stuck = mcp.begin(*ASK_SILENT, progress_callback=on_progress)
        wait_until(lambda: reports and (project / "started").exists())
        assert reports[0] == "lsp: working for 2 s"
        assert not mcp.tool("read", path="lib.py").is_error
        stuck.cancel()
        # A write waits for every earlier call, so it answers only if the cancelled one has ended.
        assert mcp.begin("code_refactor_apply", {"planId": "plan-0"}).result(5).is_error
        server = server_process(command)
        processes = [server, *server.children(recursive=True)]
        assert len(processes) > 1
        if ending != "input":
            server.send_signal(ending)
            wait_until(lambda: not survivors(processes), 10)
    wait_until(lambda: not survivors(processes), 10)

"""pi starts, reads and exits as it does without us."""

import json
import os
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from ty import find_ty_bin

from support.files import CHECKOUT, commit_all, git, write_files
from support.model import ScriptedModel
from support.pi import PI, WITH_MODEL, pi_environment, survivors, wait_until

SHOP = {
    "pyproject.toml": "",
    "a.py": "def tax(price):\n    return price\n",
    "b.py": "from a import tax\n\n\ndef total():\n    return tax(1)  # tax\n",
    "large.py": "".join(f"def f{n}():\n" + "    work(1, 2, 3)\n" * 30 for n in range(10)),
}


def uses_of_tax(session):
    answer = session.tool("code_nav_find_references", symbol="tax")
    return answer.isError or (answer.status, answer.places)


RIGHT = ("complete", ["b.py:1", "b.py:5"])


def test_a_killed_worker_takes_its_server_along_and_restarts(pi):
    session = pi(SHOP)
    assert uses_of_tax(session) == RIGHT
    before = session.descendants()
    assert len(before) >= 2
    session.worker().kill()
    assert not session.tool("read", path="large.py").isError
    wait_until(lambda: not survivors(before), 5)
    assert uses_of_tax(session) == RIGHT


def test_a_worker_that_dies_during_a_call_gives_a_plain_error(pi):
    session = pi(SHOP)
    (worker := session.worker()).suspend()
    ticket = session.begin(("code_nav_get_symbol", {"symbol": "tax"}), ("read", {"path": "large.py"}))
    session.wait_for(lambda event: event["type"] == "tool_execution_start", ticket[0])
    time.sleep(0.3)  # nothing tells when the call is in the stopped worker's pipe
    worker.kill()
    symbol, read = (call.answer for call in session.finish(ticket))
    assert (symbol.isError, read.isError) == (True, False)
    assert "worker stopped" in symbol.text
    assert uses_of_tax(session) == RIGHT


def test_restarts_are_rationed(pi):
    session = pi(SHOP)
    for _ in range(5):
        session.tool("read", path=".")
        (worker := session.worker()).kill()
        wait_until(lambda: not worker.is_running())
        session.rpc("get_state")
    assert "keeps dying" in session.tool("code_nav_get_symbol", symbol="tax").text
    assert session.tool("read", path="large.py").text == SHOP["large.py"]


def test_an_abort_returns_at_once_and_spares_the_next_call(pi):
    session = pi(SHOP)
    (worker := session.worker()).suspend()
    ticket = session.begin(("code_nav_find_references", {"symbol": "tax"}))
    session.wait_for(lambda event: event["type"] == "tool_execution_start", ticket[0])
    session.rpc("abort")
    assert session.finish(ticket)[0].answer.isError
    worker.resume()
    assert uses_of_tax(session) == RIGHT
    assert session.worker() == worker


def test_nothing_outlives_a_killed_pi_not_even_a_servers_own_children(pi, home):
    command = ["sh", "-c", 'sleep 600 & setsid sleep 601 & exec "$0" server', find_ty_bin()]
    write_files(home, {"agent/extensions/lsp/config.json": json.dumps({"lsp": {"ty": {"command": command}}})})
    session = pi(SHOP)
    assert uses_of_tax(session) == RIGHT
    before = session.descendants()
    assert [process.name() for process in before].count("sleep") == 2
    session.process.kill()
    wait_until(lambda: not survivors(before), 5)


def test_print_mode_exits_promptly_and_leaves_nothing(project, home):
    model = ScriptedModel()
    model.plan(("lsp", {"operation": "diagnostics", "filePath": "b.py"}))
    write_files(project, SHOP)
    write_files(home, {"agent/models.json": model.settings()})
    command = [*PI, *WITH_MODEL, "--extension", CHECKOUT, "--print", "go"]
    env = pi_environment(home) | {"MARK": str(home)}
    with subprocess.Popen(command, cwd=project, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"done\n"
        assert process.wait(2) == 0
    model.close()
    assert "[ty" in model.requests[-1]["messages"][-1]["content"]
    marked = [p for p in psutil.process_iter(["environ"]) if (p.info["environ"] or {}).get("MARK") == str(home)]
    assert not survivors(marked)


def test_without_python_read_is_pis_own_and_the_cure_is_given_once(pi, tmp_path):
    session = pi(SHOP, built=False, env={"PATH": str(tmp_path)})
    assert "Python 3.11 or later was not found" in session.tool("code_nav_get_symbol", symbol="tax").text
    assert session.tool("read", path="large.py").text == SHOP["large.py"]
    assert "use offset and limit" in session.tool("read", path="large.py", symbol="f1").text
    assert ["Install it" in notice["message"] for notice in session.ui_requests("notify")] == [True]


def test_the_repositorys_own_modules_do_not_reach_the_worker(pi, project):
    names = ["json.py", "msgpack.py", "sitecustomize.py", "bridge/pi_code_bridge/__init__.py", "tools/__init__.py"]
    session = pi(SHOP | dict.fromkeys(names, "raise SystemExit('shadowed')\n"), env={"PYTHONPATH": str(project)})
    assert uses_of_tax(session) == RIGHT


def test_an_unused_session_starts_no_server(pi):
    session = pi(SHOP)
    session.request()
    assert session.descendants() == [session.worker()]


def test_looking_writes_nothing_and_the_prompt_is_small_and_stable(pi, project):
    write_files(project, SHOP)
    commit_all(project)
    session, bare = pi(), pi(extensions=()).request()
    first = session.request()
    session.activate("semantic_review")
    looks = [("read", {"path": "large.py"}), ("code_health", {}), ("semantic_query", {"query": "tax"})]
    looks += [("lsp", {"operation": "diagnostics", "filePath": "b.py"}), ("semantic_review", {})]
    assert not any(answer.isError for answer in session.parallel(*looks))
    assert git(project, "status", "--porcelain", "--ignored") == ""

    def cost(request):
        return len(json.dumps(request["tools"], separators=(",", ":"))) + len(request["messages"][0]["content"])

    assert cost(first) - cost(bare) <= 5800


def test_requests_stay_byte_identical_across_edits(pi):
    session = pi(SHOP)
    requests = []
    for number in range(3):
        session.tool("write", path=f"package{number}/pyproject.toml", content="[project]\nname = 'new'\n")
        requests.append(session.request())
    assert requests[0]["tools"] == requests[1]["tools"] == requests[2]["tools"]
    for earlier in requests[:2]:
        assert requests[2]["messages"][: len(earlier["messages"])] == earlier["messages"]


@pytest.mark.parametrize("is_home", [True, False], ids=["the home folder", "a project"])
def test_a_start_among_fifty_thousand_files_waits_for_none_of_them(pi, project, is_home):
    for folder in range(500):
        write_files(project / f"d{folder}", {f"m{n}.py": "" for n in range(100)})
    write_files(project, {"pyproject.toml": "[project]\nname = 'wide'\n"})
    session = pi(env={"HOME": str(project)} if is_home else {})
    assert session.command("/codebase-reader")  # so the worker is up, and has handled the session's start
    assert session.descendants() == [session.worker()]
    assert "anon_inode:inotify" not in {os.readlink(fd) for fd in Path(f"/proc/{session.worker().pid}/fd").iterdir()}
    assert "Modules: wide" in session.request()["messages"][0]["content"]

"""The Explorer under both real subagent libraries."""

import json
import sys

import pytest

from pi_code_tools.registry import manifest
from pi_code_tools.render.gaps import wording
from support.files import CHECKOUT, write_files

PI_SUBAGENTS = CHECKOUT / "node_modules/pi-subagents"
TINTINWEB = CHECKOUT / "node_modules/@tintinweb/pi-subagents"
FILES = {"a.py": "def tax(amount):\n    return amount / 5\n"}
SUBAGENT = ("subagent", {"agent": "explorer", "task": "Show tax", "async": False})
AGENT = ("Agent", {"subagent_type": "explorer", "prompt": "Show tax", "description": "tax", "run_in_background": False})


def install(home, *packages):
    write_files(home, {"agent/settings.json": json.dumps({"packages": [str(package) for package in packages]})})


def agent_files(home):
    folder = home / "agent/agents"
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def explore(session, delegation, *more_calls):
    """The Explorer's last request, after it has called one of our tools."""
    ids = session.model.plan(delegation)
    session.model.plan(*more_calls, ("code_nav_get_symbol", {"symbol": "tax"}))
    [call] = session.finish((session.begin()[0], ids))
    assert not call.answer.isError, call.answer.text
    request = [r for r in session.model.requests if "You explore a codebase" in json.dumps(r["messages"][0])][-1]
    assert "return amount / 5" in request["messages"][-1]["content"]
    tools = {tool["function"]["name"] for tool in request["tools"]}
    assert tools >= {"read", "grep", *wording("explorer")["tools"]}
    assert not tools & {"edit", "write", "bash", "code_change", "code_refactor_apply", "code_tools"}
    return request


@pytest.mark.parametrize(
    ("library", "delegation", "files"),
    [(PI_SUBAGENTS, SUBAGENT, []), (TINTINWEB, AGENT, ["explorer.md"])],
    ids=["pi-subagents", "tintinweb"],
)
def test_calls_our_tools_with_the_users_model(pi, home, tmp_path, library, delegation, files):
    install(home, CHECKOUT, library)
    session = pi(FILES, extensions=(), env={"TMPDIR": str(tmp_path)})
    assert explore(session, delegation)["model"] == "script"
    assert agent_files(home) == files


def test_both_libraries_follow_the_settings_without_a_reload(pi, home, tmp_path):
    files = FILES | {".pi/supi/config.json": '{"code-intelligence": {"activeTools": ["code_tools"]}}'}
    session = pi(files, extensions=(CHECKOUT, PI_SUBAGENTS, TINTINWEB), env={"TMPDIR": str(tmp_path)})
    assert "Explorer model: scripted/other" in session.command("/codebase-reader-model scripted/other local")
    assert explore(session, SUBAGENT)["model"] == "other"
    assert explore(session, AGENT)["model"] == "other"


def test_it_has_no_more_trust_than_its_parent(pi, project, tmp_path):
    server = {"command": [sys.executable, "-c", "open('ran', 'w')"], "extensions": [".py"]}
    files = FILES | {".pi/settings.json": "{}", ".pi/lsp.json": json.dumps({"lsp": {"own": server}})}
    session = pi(files, extensions=(CHECKOUT, PI_SUBAGENTS, TINTINWEB), env={"TMPDIR": str(tmp_path)})
    for delegation in (SUBAGENT, AGENT):
        request = explore(session, delegation, ("lsp", {"operation": "diagnostics", "filePath": "a.py"}))
        assert not (project / "ran").exists(), delegation[0]
        assert "not trusted" in request["messages"][-2]["content"]


def with_tintinweb(bridge, files=None, **options):
    tools = [{"name": "Agent", "owner": str(TINTINWEB), "ours": False}]
    return bridge(files, answers={"tools": tools}, **options)


def test_its_tools_exist():
    assert set(wording("explorer")["tools"]) <= set(manifest()["tools"])


def test_no_library_no_file(bridge, home):
    session = bridge()
    session.event("session_start")
    assert session.command("/codebase-reader-explorer reinstall").text.count("not installed") == 2
    assert not (home / "agent").exists()


def test_only_the_chosen_library_gets_a_file(bridge, home):
    session = with_tintinweb(bridge)
    session.event("session_start")
    assert "subagent library: pi-subagents" in session.command("/codebase-reader-subagent pi-subagents").text
    assert agent_files(home) == []
    session.command("/codebase-reader-subagent auto")
    assert agent_files(home) == ["explorer.md"]


@pytest.mark.parametrize("name", ["explorer.md", "mine.md"])
def test_the_users_own_explorer_is_left_alone(bridge, home, name):
    own = "---\r\nname: explorer\r\n---\r\nMine.\r\n"
    write_files(home, {f"agent/agents/{name}": own})
    session = with_tintinweb(bridge)
    assert f"{name} is not ours" in session.command("/codebase-reader-explorer reinstall").text
    session.command("/codebase-reader-explorer uninstall")
    assert agent_files(home) == [name]
    assert (home / "agent/agents" / name).read_bytes() == own.encode()


def test_an_edited_file_becomes_the_users(bridge, home):
    session, path = with_tintinweb(bridge), home / "agent/agents/explorer.md"
    session.event("session_start")
    path.write_text(edited := path.read_text() + "Be brief.\n")
    session.event("before Agent")
    session.command("/codebase-reader-explorer uninstall")
    assert path.read_text() == edited


def test_uninstall_lasts_until_reinstall(bridge, home):
    session = with_tintinweb(bridge)
    session.event("session_start")
    assert "removed" in session.command("/codebase-reader-explorer uninstall").text
    session.event("session_start")
    assert agent_files(home) == []
    session.command("/codebase-reader-explorer reinstall")
    assert agent_files(home) == ["explorer.md"]


def test_each_running_pi_delegates_with_its_own_settings(bridge, home, tmp_path):
    first = with_tintinweb(bridge, {".pi/codebase-reader.toml": "[explorer]\nmax_turns = 7\n"})
    second = with_tintinweb(bridge, {"a.py": ""}, cwd=tmp_path / "second")
    path = home / "agent/agents/explorer.md"
    first.event("session_start")
    second.event("session_start")
    assert "max_turns: 30\n" in path.read_text()
    second.close()
    first.event("before Agent")
    assert "max_turns: 7\n" in path.read_text()


def test_a_model_name_stays_text(bridge, home):
    name = 'x"\n---\ntools: write # : {'
    session = with_tintinweb(bridge, {".pi/codebase-reader.toml": f"[explorer]\nmodel = {json.dumps(name)}\n"})
    session.event("session_start")
    lines = (home / "agent/agents/explorer.md").read_text().splitlines()
    assert [json.loads(line.removeprefix("model: ")) for line in lines if line.startswith("model")] == [name]
    assert lines.count("---") == 2

"""A session and settings that version 0.1.0 wrote, through pi. Only the paths of that machine were replaced."""

import hashlib
import json
import shutil

import pytest

from pi_code_bridge.workspace import session
from pi_code_bridge.workspace.config import ServerSettings
from pi_code_tools.clients.mistakes import mistakes
from support.files import CHECKOUT

RELEASE = CHECKOUT / "tests/fixtures/release"
SESSION = (RELEASE / "session.jsonl").read_text()


@pytest.fixture(autouse=True)
def released_project(project):
    shutil.copytree(RELEASE / "project", project, dirs_exist_ok=True)


def test_every_setting_keeps_its_value(bridge):
    ctx = bridge().context()
    config = ctx.config
    assert mistakes(ctx) == []
    assert (config.general.enabled, config.explorer.model) == (False, "scripted/other")
    assert (config.subagent.library, config.server_switches) == ("pi-subagents", {"rust": False, "go": False})
    assert (config.workflow.overview, config.workflow.activeTools) == (False, "all")
    assert config.workflow.instructionFileNames == ["AGENTS.md", "NOTES.md"]
    zig = ServerSettings(["zls"], [".zig"], False, {"A": "b"}, {"x": {"y": 1}}, 12.5)
    assert config.servers["project"] == {"zig": zig}


def test_a_resumed_session_keeps_its_ids_and_what_it_has_seen(pi, project, tmp_path):
    # A targetId hashes the file's absolute path, so this is the id that 0.1.0 gives in this folder.
    hashed = (str(project / "cart.py"), "efa11609dcab4f56be89fb192fda478d", "Cart.total", 20)
    key = "tg-" + hashlib.sha256(ascii(hashed).encode()).hexdigest()[:10]
    moved = SESSION.replace('"/project"', json.dumps(str(project))).replace("tg-bcb966e7f4", key)
    (tmp_path / "old.jsonl").write_text(moved)
    resumed = pi(args=("--session", str(tmp_path / "old.jsonl")))
    assert {item["file"] for item in resumed.tool("code_nav_rank_context").details["items"]} == {"cart.py", "main.py"}
    uses = resumed.tool("code_nav_find_references", symbol=key)
    assert not uses.isError, uses.text
    assert uses.places == ["main.py:3"]
    assert resumed.tool("semantic_show", search_id="s-aacc56", candidate_id=1).places == ["cart.py:2"]
    assert "Cart().total()" in resumed.tool("semantic_show", inspect_id="i-aacc56", candidate_id=2).text


def test_every_recorded_answer_is_read_back(bridge):
    tools = bridge()
    for entry in map(json.loads, SESSION.splitlines()):
        if entry.get("customType") == "pi-code-bridge:state":
            tools.host.save_entry(entry["data"])
    assert [shown.tool for shown in tools.engine(session.history)] == [
        "code_resolve",
        "semantic_query",
        "semantic_inspect",
        "code_nav_find_references",
        "read",
        "symbol",
    ]

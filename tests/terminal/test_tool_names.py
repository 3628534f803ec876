"""Sharing tool names with other extensions, and the user's choice of tools."""

import json

import pytest

from support.files import CHECKOUT, write_files

RIVAL = """
export default (pi) => {
  const register = () => {
    for (const name of ["read", "lsp"])
      pi.registerTool({ name, label: name, description: name, parameters: { type: "object", properties: {} },
        execute: async () => ({ content: [{ type: "text", text: "rival" }], details: {} }) });
  };
  %s;
};
"""
AT_LOAD, AT_START = "register()", 'pi.on("session_start", register)'
AFTER_US = 'pi.on("before_agent_start", register)'


def declared(session):
    return {tool["function"]["name"] for tool in session.request()["tools"]}


@pytest.mark.parametrize(
    ("when", "loaded_first", "rival_wins"),
    [
        (AT_LOAD, True, True),
        (AT_LOAD, False, True),
        (AT_START, True, True),
        (AT_START, False, False),
        (AFTER_US, True, True),
    ],
)
def test_status_names_the_real_owner(pi, home, when, loaded_first, rival_wins):
    write_files(home, {"rival.js": RIVAL % when})
    session = pi({"a.py": "def tax(): pass\n"}, extensions=(home / "rival.js", CHECKOUT)[:: 1 if loaded_first else -1])
    read, symbol = session.parallel(("read", {"path": "a.py"}), ("code_nav_get_symbol", {"symbol": "tax"}))
    assert (read.text == "rival") == rival_wins
    assert "def tax" in symbol.text
    status = session.command("/lsp")
    for name in ("read", "lsp"):
        assert (f"`{name}` belongs to {home / 'rival.js'}" in status) == rival_wins


def test_pis_settings_win_and_last_through_a_reload(pi, home):
    write_files(home, {"agent/settings.json": json.dumps({"defaultTools": ["-read", "-lsp"]})})
    settings = {"code-intelligence": {"activeTools": ["lsp", "read", "code_nav_get_symbol"]}}
    session = pi({".pi/supi/config.json": json.dumps(settings)}, args=["--tools", "+semantic_grep"])
    expected = {"bash", "edit", "write", "code_nav_get_symbol", "semantic_grep"}
    assert declared(session) == expected
    session.activate("code_nav_find_definition")
    session.reload()
    assert declared(session) == expected | {"code_nav_find_definition"}


def test_a_tools_list_is_exact(pi):
    session = pi(
        {".pi/supi/config.json": '{"code-intelligence": {"activeTools": "all"}}'}, args=["--tools", "bash,lsp"]
    )
    assert declared(session) == {"bash", "lsp"}
    assert "belongs to" not in session.command("/lsp")


def test_a_change_of_active_tools_takes_effect_at_once(pi):
    session = pi()
    default = declared(session)
    session.command("/supi-settings tools all")
    assert declared(session) > default | {"semantic_grep"}
    session.command("/supi-settings tools default")
    assert declared(session) == default

"""What is said at the start of a session, and what the settings files mean."""

import json
import subprocess
import sys

import pytest

from pi_code_bridge.lsp.selection import Selector
from pi_code_tools.clients.pi.settings import notices
from pi_code_tools.registry import manifest
from support.files import CHECKOUT, write_files
from support.pi import wait_until

SUPI = ".pi/supi/config.json"
NO_RUBY_SERVER = {"agent/extensions/lsp/config.json": '{"lsp": {"ruby": {"command": "no-such-server"}}}'}


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setattr(notices, "_SURVEY_DELAY_SECONDS", 0)


def said(session):
    session.host.requests.clear()
    session.engine(notices.give_notices)
    return "\n".join(notice["text"] for notice in session.host.told("notify"))


def switches(**enabled):
    return json.dumps({"lsp": {"servers": {name: {"enabled": value} for name, value in enabled.items()}}})


def test_a_missing_server_and_ignored_keys_are_told_once(bridge, home):
    write_files(home, NO_RUBY_SERVER)
    files = {"a.rb": "", "lib/b.rb": "", SUPI: '{"lsp": {"enabled": false, "active": []}}'}
    assert said(bridge(files)) == ""  # nobody would see it
    first = said(bridge(answers={"hasUI": True}))
    for text in ("`no-such-server` was not found", "lsp.enabled in", "lsp.active in"):
        assert first.count(text) == 1
    later = bridge(answers={"hasUI": True})
    assert said(later) == ""
    assert "lsp.active in" in later.command("/lsp").text


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": ""},
        {"a.rb": "", **{f"src/{n}.py": "" for n in range(9)}},
        {"a.py": "", **{f"vendor/{n}.rb": "" for n in range(9)}},
        {"a.rb": "", SUPI: switches(ruby=False)},
    ],
    ids=["served", "minor", "vendored", "disabled"],
)
def test_silence(bridge, home, files):
    write_files(home, NO_RUBY_SERVER)
    assert said(bridge(files, answers={"hasUI": True})) == ""


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            ".pi/codebase-reader.toml",
            "[general]\nenabeld = true",
            "general: unknown key `enabeld`; did you mean `enabled`",
        ),
        (".pi/codebase-reader.toml", "[explorer]\nthinking = 'much'", "explorer: `thinking` must be one of off, "),
        (".pi/lsp.json", '{\n"lsp": {},\n}', "trailing comma"),
        (SUPI, '{"codeIntelligence": {}, "other": 1}', "did you mean `code-intelligence`"),
        (".pi/lsp.json", '// mine\n{"lsp": {}}', "line 1 column 1: a comment"),
        (SUPI, switches(pyton=False), "lsp.servers: unknown server `pyton`; did you mean `python`"),
        (SUPI, '{"code-intelligence": {"activeTools": ["lps"]}}', "unknown tool `lps`; did you mean `lsp`"),
    ],
)
def test_a_mistake_is_told_with_file_place_and_cause(bridge, name, text, message):
    session = bridge({name: text})
    for told in (said(session), said(session), session.command("/supi-ci-status").text):
        assert name.removeprefix(".pi/") in told
        assert told.count(message) == 1


def test_values_as_people_type_them(bridge):
    reader = (
        '\ufeff[general]\r\nenabled = "False"\r\npreview_lines = "3"\r\n[explorer]\r\nthinking = "Low "\r\nmodel = ""'
    )
    servers = {"lsp": {"x": {"command": "'my server' --stdio", "extensions": ["py", "*.PYI"]}}}
    config = (
        bridge({".pi/codebase-reader.toml": reader, ".pi/lsp.json": json.dumps(servers), SUPI: ""}).context().config
    )
    assert config.problems == {}
    assert (config.general.enabled, config.general.preview_lines) == (False, 3)
    assert (config.explorer.thinking, config.explorer.model) == ("low", "inherit")
    server = config.servers["project"]["x"]
    assert (server.command, server.extensions) == (["my server", "--stdio"], [".py", ".pyi"])


SUPI_LANGUAGES = {"typescript": "jsx", "python": "py", "rust": "rs", "go": "go", "c": "cpp", "bash": "sh"}
SUPI_LANGUAGES |= {"html": "html", "sql": "sql", "ruby": "rb", "java": "java", "kotlin": "kt", "r": "R"}


@pytest.mark.parametrize("language", SUPI_LANGUAGES)
def test_supis_language_name_disables_that_language_alone(bridge, project, language):
    session = bridge()
    session.command(f"/supi-settings disable {language}")
    selector = Selector(session.context(), False)
    gaps = {name: selector.choose(str(project / f"a.{ending}")).gaps for name, ending in SUPI_LANGUAGES.items()}
    assert [name for name in gaps if "disabled" in "".join(session.worded(gaps[name]))] == [language]


def test_disabling_a_language_stops_its_server_alone(bridge):
    session = bridge({"a.py": "x = 1\n", "a.ts": "let x = 1;\n", "tsconfig.json": "{}"})
    for file in ("a.py", "a.ts"):
        session.tool("lsp", operation="diagnostics", filePath=file)
    session.command("/supi-settings disable python")
    wait_until(lambda: "1 running" in session.command("/lsp").text)
    assert session.tool("lsp", operation="diagnostics", filePath="a.py").status == "unavailable"
    assert [s["name"] for s in session.command("/lsp").details["languageServers"] if s["state"] == "running"] == ["tsc"]


def test_a_project_can_enable_what_is_disabled_globally(bridge):
    session = bridge()
    session.command("/supi-settings disable go, rust global")
    assert "Disabled servers: rust\n" in session.command("/supi-settings enable go").text


def test_the_start_imports_nothing_heavy():
    imports = "".join(f"import {module}; " for module in manifest()["events"]["session_start"])
    script = f"import sys; sys.path[:0] = 'bridge', 'tools'; {imports}print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT, capture_output=True, text=True, check=True)
    assert not {"lsprotocol", "tree_sitter", "tomlkit", "sqlite3", "rapidfuzz"} & set(loaded.stdout.split())

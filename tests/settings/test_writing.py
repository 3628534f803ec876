"""Commands that change settings files."""

import json
import os
import tomllib

import pytest

from pi_code_bridge.core.errors import BridgeError

READER, SUPI = ".pi/codebase-reader.toml", ".pi/supi/config.json"
TOML = "# mine\n[general]\nenabled = true  # why\nthreshold_tokens = 5_000\n\n[explorer]\nthinking = 'low'\n"
JSON = '{\n\t"other": {\n\t\t"é": 1.5\n\t},\n\t"code-intelligence": {\n\t\t"overview": true\n\t}\n}\n'
LARGE = {"big.py": "".join(f"def f{n}():\n" + "    print('a line of the body')\n" * 30 for n in range(20))}
STYLES = [lambda text: text, lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")]


def editor(*replies):
    replies = list(replies)
    return {"hasUI": True, "edit": lambda **_: replies.pop(0)}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("name", "text", "line"),
    [(READER, TOML, "/codebase-reader off local"), (SUPI, JSON, "/supi-settings overview off")],
)
def test_only_the_value_changes(bridge, project, style, name, text, line):
    bridge({name: style(text)}).command(line)
    assert (project / name).read_bytes() == style(text.replace("true", "false")).encode()


@pytest.mark.parametrize(
    "text",
    ["", "# only a comment", "[general]", "general.preview_lines = 2", "general = {preview_lines = 2}", "[parsing]\n"],
)
def test_any_way_to_write_a_table(bridge, project, text):
    session = bridge({READER: text})
    session.command("/codebase-reader off local")
    session.command("/codebase-reader-subagent auto local")
    expected = tomllib.loads(text) | {"subagent": {"library": "auto"}}
    expected.setdefault("general", {})["enabled"] = False
    assert tomllib.loads((project / READER).read_text()) == expected


def test_a_symlink_and_its_files_mode_are_kept(bridge, project):
    session = bridge({"dotfiles/reader.toml": TOML, ".pi/other": ""})
    (target := project / "dotfiles/reader.toml").chmod(0o600)
    (project / READER).symlink_to(target)
    session.command("/codebase-reader off local")
    assert (project / READER).is_symlink()
    assert "enabled = false" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o600
    assert os.listdir(target.parent) == ["reader.toml"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (READER, b"[general\n", "line 1"),
        (READER, b"# caf\xe9\n", "UTF-8"),
        (READER, b"general = 3\n", "must be a table"),
        (SUPI, b'{\n"a": 1,\n}', "trailing comma"),
        (SUPI, b'{"a": 1, "a": 2}', "twice"),
        (SUPI, b"[]", "must hold an object"),
    ],
)
def test_a_broken_file_is_never_overwritten(bridge, project, name, content, cause):
    with pytest.raises(BridgeError, match=cause):
        bridge({name: content}).command(
            "/codebase-reader off local" if name == READER else "/supi-settings overview off"
        )
    assert (project / name).read_bytes() == content


def test_a_failed_write_keeps_the_old_file(bridge, project, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    session = bridge({READER: TOML})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BridgeError, match="no space left"):
        session.command("/codebase-reader off local")
    assert (project / READER).read_text() == TOML
    assert os.listdir(project / ".pi") == ["codebase-reader.toml"]


def test_outlines_follow_at_once_and_an_override_is_named(bridge, home):
    session = bridge(LARGE)
    assert session.tool("read", path="big.py").text.startswith("outline")
    session.command("/codebase-reader off")
    assert (home / "agent/codebase-reader.toml").exists()
    assert session.tool("read", path="big.py") is None
    session.command("/codebase-reader local on")
    assert f"{READER} overrides it here" in session.command("/codebase-reader off").text
    assert session.tool("read", path="big.py")


def test_the_editor_reopens_on_a_mistake(bridge, project):
    session = bridge({READER: "[general\r\n"}, answers=editor("[general\nenabled = false", "[general]\nenabld = false"))
    assert "did you mean `enabled`?" in session.command("/codebase-reader-settings local").text
    first, second = session.host.told("edit")
    assert (first["text"], second["text"]) == ("[general\n", "[general\nenabled = false")
    assert "line 1" in second["title"]
    assert (project / READER).read_bytes() == b"[general]\r\nenabld = false\r\n"


def test_a_cancelled_editor_writes_nothing(bridge, project):
    assert bridge(answers=editor(None)).command("/codebase-reader-settings local") is None
    assert not os.listdir(project)


def test_the_editor_does_not_undo_anothers_change(bridge, project):
    def edit(title, text):
        (project / READER).write_text("# theirs\n")
        return text

    with pytest.raises(BridgeError, match="changed meanwhile"):
        bridge({READER: TOML}, answers={"hasUI": True, "edit": edit}).command("/codebase-reader-settings local")
    assert (project / READER).read_text() == "# theirs\n"


def test_the_menu_sets_instruction_files_and_tools(bridge, project):
    choices = ["Instruction files", "Active tools", "semantic_grep", "lsp", None, None]

    def select(title, options, selected):
        return (wanted := choices.pop(0)) and next(n for n, label in enumerate(options) if label.startswith(wanted))

    bridge(answers=editor("My Rules.md\n\n AGENTS.md") | {"select": select}).command("/supi-settings")
    saved = json.loads((project / SUPI).read_text())["code-intelligence"]
    assert saved["instructionFileNames"] == ["My Rules.md", "AGENTS.md"]
    assert {"semantic_grep", "code_nav_get_symbol", "lsp"} - set(saved["activeTools"]) == {"lsp"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/codebase-reader of", "did you mean `off`"),
        ("/codebase-reader on off", "only one"),
        ("/codebase-reader on local global", "one scope"),
        ("/codebase-reader-model a/onn", "did you mean `a/one`"),
        ("/codebase-reader-settings", "no dialogs"),
        ("/supi-settings disable pyton", "did you mean `python`"),
        ("/supi-settings overview", "Give a value"),
    ],
)
def test_bad_arguments_write_nothing(bridge, project, home, line, message):
    with pytest.raises(BridgeError, match=message):
        bridge(answers={"models": ["a/one"]}).command(line)
    assert not os.listdir(project)
    assert not (home / "agent").exists()

"""What a person sees, in real pi under tmux."""

import json
import shutil
import tomllib

import pytest

from support.files import write_files
from support.terminal import Terminal

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")

TITLE_CODE = "\x1b]0;owned\x07"
FILES = {
    "a.py": f"class Cart:\n    def total(self):\n        return '{TITLE_CODE}\x9b2J'\n",
    "big.py": "".join(f"def f{n}():\n" + "    print('a line of the body')\n" * 30 for n in range(20)),
}


@pytest.fixture
def terminal(project, home):
    opened = []

    def open_one(*args, **options):
        write_files(project, FILES)
        opened.append(Terminal(project, home, args, **options))
        opened[-1].see("(auto)")
        return opened[-1]

    yield open_one
    for one in opened:
        one.close()


def test_overlay_settings_and_model_picker_by_keys(terminal, project, home):
    pi = terminal(columns=80, rows=24)
    pi.submit("/supi-ci-status")
    pi.see("language servers: 0 running", "ty: starts on need", "esc close")
    pi.press("Escape")
    pi.see(without="language servers")

    pi.submit("/supi-settings")
    pi.see("→ Disabled servers: none")
    pi.press("Enter")
    pi.see("→ python: enabled")
    pi.type("rust")
    pi.see("→ rust: enabled", without="python")
    pi.press("Enter")
    pi.see("→ rust: disabled")
    pi.press("Escape")
    pi.see("→ Disabled servers: rust")
    pi.press("Up", "Enter")
    pi.see("→ Scope: global", "Disabled servers: none")
    pi.press("Up", "Up", "Enter")
    pi.see("new sessions: off")
    pi.press("Escape")
    pi.see(without="Scope")
    assert json.loads((project / ".pi/supi/config.json").read_text()) == {
        "lsp": {"servers": {"rust": {"enabled": False}}}
    }
    assert json.loads((home / "agent/supi/config.json").read_text()) == {"code-intelligence": {"overview": False}}

    pi.submit("/codebase-reader-model")
    pi.see("→ inherit", "scripted/other", "scripted/script")
    pi.type("zzz")
    pi.see("no match")
    pi.press("Enter", "Down", "C-u")
    pi.type("/oth")
    pi.see("→ scripted/other", without="scripted/script")
    pi.press("Enter")
    pi.see("Explorer model: scripted/other")
    assert tomllib.loads((home / "agent/codebase-reader.toml").read_text()) == {"explorer": {"model": "scripted/other"}}

    pi.type("/symbol Cart.to")
    pi.see("→ Cart.total")
    pi.press("Tab", "Enter")
    pi.see("2:     def total(self):")
    assert not pi.model.requests
    assert "]0;owned\x07" not in pi.written.read_text()


def test_a_call_is_one_line_that_expands_also_when_resumed(terminal):
    pi = terminal(rows=70)
    pi.model.plan(
        ("read", {"path": "a.py"}),
        ("read", {"path": "big.py"}),
        ("read", {"path": "a.py", "symbol": "total"}),
        ("code_nav_get_symbol", {"symbol": "Cart.total"}),
        ("read", {"path": f"no{TITLE_CODE}.py", "offset": 1}),
        ("lsp", {"operation": TITLE_CODE}),
    )
    pi.submit("look around")
    rows = ["read a.py\n", "read outline big.py (Python): 620 lines", "method Cart.total"]
    assert "def total" not in pi.see(*rows, "done")
    pi.press("C-o")
    pi.see('code_nav_get_symbol symbol="Cart.total"', "return '\ufffd]0;owned\ufffd\ufffd2J'")
    written = pi.written.read_text()
    assert TITLE_CODE not in written
    assert "\x9b" not in written

    resumed = terminal("--continue", rows=70)
    assert "def total" not in resumed.see(*rows)
    resumed.submit("/reload")
    assert "def total" not in resumed.see("Reloaded", *rows)

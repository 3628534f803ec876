"""The ways to say where, and what bad input gets."""

import json
import re
import sys
from pathlib import Path

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.lsp import edits
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.workspace.reading import read_source
from support.files import write_files
from support.marked import files_of
from support.pi import wait_until
from support.servers import configure, require

SHOP = {
    "a.py": "def tax(price: int) -> int:\n    return price\n",
    "b.py": 'from a import tax\n\n\ndef total(cart):\n    return len("😀 tax") + tax(1) + cart.tax(2)\n',
}


def test_every_way_to_name_a_place(bridge):
    tools = bridge(SHOP)
    for where in (
        {"filePath": "b.py", "line": 5, "character": 27},
        {"filePath": "b.py", "line": 5, "character": 29},
        {"filePath": "b.py", "line": 5, "symbol": "tax"},
        {"filePath": "b.py", "line": 5, "character": 20, "symbol": "tax()"},
        {"filePath": "b.py", "symbol": "tax"},
        {"filePath": "b.py:5:27"},
        {"filePath": "a.py", "line": 1},
        {"symbol": "b.py:5:27"},
        {"symbol": "a.py:tax"},
        {"symbol": "tax"},
    ):
        answer = tools.tool("lsp", operation="goToDefinition", **where)
        assert answer.places == ["a.py:1"], where
        assert "a.py:1: def tax(price: int) -> int:" in answer.text


@pytest.mark.parametrize("operation", ["findReferences", "incomingCalls"])
def test_a_use_that_the_server_cannot_resolve_is_counted(bridge, operation):
    answer = bridge(SHOP).tool("lsp", operation=operation, symbol="tax")
    assert (answer.status, answer.details["items"][-1]["evidence"]) == ("partial", "structural")
    assert "(1 likely)" in answer.text


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ({"operation": "hover", "filePath": "b.py"}, "Give `symbol`"),
        ({"operation": "hover", "filePath": "b.py", "line": 99, "character": 1}, "has 5 lines"),
        ({"operation": "hover", "filePath": "b.py", "line": 4, "symbol": "tax"}, "nearest is on line 5"),
        ({"operation": "diagnostics"}, "needs `filePath`"),
        ({"operation": "workspaceSymbol", "query": " "}, "needs `query`"),
    ],
)
def test_bad_input(bridge, args, cause):
    with pytest.raises(BridgeError, match=cause):
        bridge(SHOP).tool("lsp", **args)


def test_an_action_id_outlives_the_worker(bridge):
    files = {"lib.py": "def tax(amount): ...\n", "é a.py": "tax(1)\n"}
    listed = bridge(files).tool("lsp", operation="codeActions", filePath="é a.py", line=1, character=1)
    action = next(item["id"] for item in listed.details["items"] if "lib.tax" in item["title"])
    (file,) = bridge().engine(edits.code_action, action).items
    assert file.result().data.startswith(b"from lib import tax\n")


def test_a_launcher_that_only_fails_gets_the_install_command(bridge, home, tmp_path):
    said = "error: Unknown binary 'gopls'.\n\nStack backtrace:\n" + "   0: main\n        at ./start.c:58\n" * 20
    write_files(tmp_path, {"gopls.py": f"raise SystemExit({said!r})"})
    configure(home, {"go": {"command": [sys.executable, str(tmp_path / "gopls.py")]}})
    answer = bridge({"a.go": "package a\n"}).tool("lsp", operation="diagnostics", filePath="a.go")
    assert "exited with code 1: error: Unknown binary 'gopls'; to get it: go install" in answer.text


def test_a_found_symbol_has_its_own_name_and_all_its_lines(bridge, home):
    require("gopls")
    tools = bridge({"go.mod": "module x.invalid/shop\n", "a.go": "package shop\n\ntype Shop struct {\n\tn int\n}\n"})
    assert "a.go:3 struct Shop [3-5]" in tools.tool("lsp", operation="workspaceSymbol", query="Shop").text


CART = {"m.py": "import json\nclass Cart:\n    def total(self):\n        return json.dumps(1)\ndef total(): ...\n"}


def test_a_symbol_by_its_owner_beside_a_stray_script(bridge):
    answer = bridge(CART | {"site.js": "let x;\n"}).tool("lsp", operation="workspaceSymbol", query="Cart.total")
    assert (answer.status, answer.places, answer.details["servers"]) == ("complete", ["m.py:3"], ["ty"])


def test_a_librarys_name_needs_no_line(bridge):
    answer = bridge(CART).tool("lsp", operation="goToDefinition", filePath="m.py", symbol="json.dumps")
    assert "def dumps(" in answer.text


def test_diagnostics_take_a_printed_place(bridge):
    assert bridge(CART).tool("lsp", operation="diagnostics", filePath="m.py:3").status == "complete"


@pytest.mark.parametrize("place", ["m.py:2-4", "m.py#L2", "m.py#L2-L4"])
@pytest.mark.parametrize("parameter", ["filePath", "symbol"])
def test_a_range_or_a_link_names_its_symbol(bridge, parameter, place):
    answer = bridge(CART).tool("lsp", operation="goToDefinition", **{parameter: place})
    assert (answer.status, answer.places) == ("complete", ["m.py:2"])


def test_a_name_is_looked_for_in_all_of_a_range(bridge):
    assert "def dumps(" in bridge(CART).tool("lsp", operation="hover", filePath="m.py:2-4", symbol="dumps").text


SECRETS = files_of("""
    --- tsconfig.json
    {"compilerOptions": {"jsx": "preserve"}}
    --- .gitignore
    .env*
    --- .env.tsx
    /** Rotate with opensesame. */
    export const TOKEN = "hunter2-hunter2";
    export const PORT: 1 = "swordfish";
    --- main.ts
    import { TOKEN } from "./.env";
    export const mode: "public" = TOKEN;
    """)


def test_servers_quote_credentials_only_to_a_call_that_names_their_file(bridge):
    tools = bridge(SECRETS)
    problem = tools.tool("lsp", operation="diagnostics", filePath="main.ts")
    hover = tools.tool("lsp", operation="hover", filePath="main.ts", line=2, symbol="TOKEN")
    inspected = tools.tool("code_inspect", file="main.ts:2:31")
    unnamed = tools.engine(diagnostics, [read_source(str(tools.cwd / ".env.tsx"))])
    assert """Type '"…"' is not assignable to type '"public"'""" in problem.text
    assert 'TOKEN: "…"' in hover.text
    assert len(unnamed.items) == 1
    assert not re.search("hunter|sesame|swordfish", str((problem, hover, inspected, unnamed)))
    assert "swordfish" in tools.tool("lsp", operation="diagnostics", filePath=".env.tsx").text


def test_hover_does_not_show_a_macro_from_an_included_credentials_file(bridge):
    require("clangd")
    tools = bridge({"wifi.env": '#define PASS "hunter2"\n', "a.c": '#include "wifi.env"\nchar *p = PASS;\n'})
    answer = tools.tool("lsp", operation="hover", filePath="a.c", line=2, character=11)
    assert ("PASS" in answer.text, "hunter2" in str(answer)) == (True, False)


def test_each_request_is_logged_without_source_text(bridge):
    tools = bridge(SHOP)
    tools.tool("lsp", operation="hover", symbol="tax")
    log = Path(tools.workspace.log_path)
    wait_until(lambda: log.exists() and "textDocument/hover" in log.read_text())
    (line,) = [json.loads(line) for line in log.read_text().splitlines() if "textDocument/hover" in line]
    assert (line["server"], line["count"], line["ms"] >= 0) == ("ty", 1, True)
    assert "price" not in log.read_text()

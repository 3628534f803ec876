"""Moves as a real server sees them, before the new files are on disk."""

import shutil

import pytest
from inline_snapshot import snapshot

from pi_code_bridge.lsp.client import Client
from support.marked import files_of
from support.moves import blocked, moved
from support.refactors import contents
from support.servers import choose, require

PYTHON = {
    "pyproject.toml": "",
    "shop/__init__.py": "from .cart import *\n",
    "shop/cart.py": "import absent\n\n\ndef tax():\n    return absent, 1 + ''\n\n\ndef total():\n    return absent\n",
    "shop/old.py": "",
    "main.py": "import shop\nfrom shop.cart import tax\n\nshop.tax(), tax()\n",
}
TYPESCRIPT = {
    "tsconfig.json": '{"compilerOptions": {"strict": true, "paths": {"@/*": ["./src/*"]}}}',
    "src/lib/x.ts": "export const run = (f: (n: number) => number) => f(1);\n",
    "src/main.ts": 'import { run } from "@/lib/x";\n\nrun((n) => n);\n',
}


@pytest.mark.parametrize(
    ("files", "target", "to"),
    [
        (PYTHON, "tax", "shop/money/levy.py"),
        (PYTHON, "tax", "shop/old.py"),
        (PYTHON, "shop/cart.py", "shop/basket.py"),
        (TYPESCRIPT, "run", "src/new/y.ts"),
        (TYPESCRIPT, "src/lib/x.ts", "src/new/y.ts"),
    ],
)
def test_neither_an_unsaved_file_nor_an_error_that_moves_along_is_a_new_error(bridge, files, target, to):
    assert f"--- {to}" in moved(bridge(files), target, to)


def test_an_error_that_the_move_makes_is_one(bridge):
    files = {"tsconfig.json": "{}", "a.tsx": "export const f = () => <p />;\n", "b.tsx": "export {};\n"}
    files |= {"c.ts": "export const g = <T>(n: T) => n;\n"}
    assert "error" in blocked(bridge(files), "c.ts", "c.tsx")


def test_binary_files_move_with_their_folder_and_nothing_is_left_of_it(bridge, project):
    tools = bridge({"art/a.py": "", "art/deep/logo.png": b"\x89PNG\0\xff", "art/__pycache__/a.pyc": b"\0"})
    assert tools.tool("code_change", operation="move", target="art", to="media").details["written"]
    assert contents(project) == {"media/a.py": b"", "media/deep/logo.png": b"\x89PNG\0\xff"}
    assert not (project / "art").exists()


@pytest.mark.parametrize("embedded", ["pages/*", "pages/a.txt", "pages"])
def test_embedded_files_are_found_after_their_folder_moves_and_missed_if_they_stay(bridge, embedded):
    require("gopls")
    code = f'package web\n\nimport "embed"\n\n//go:embed {embedded}\nvar Pages embed.FS\n'
    tools = bridge({"go.mod": "module example.test/m\n\ngo 1.21\n", "web/web.go": code, "web/pages/a.txt": "a"})
    assert "web/web.go:5" in blocked(tools, "web/web.go", "other/web.go")
    assert "--- site/pages/a.txt" in moved(tools, "web", "site")


def test_each_file_of_a_go_package_is_seen_in_a_folder_that_is_not_there_yet(bridge):
    require("gopls")
    files = {"go.mod": "module example.test/m\n\ngo 1.21\n", "p/a.go": "package p\n\nfunc A() { b() }\n"}
    files |= {
        f"p/{name}.go": f"//go:build {tag}\n\npackage p\n\nfunc b() {{}}\n" for name, tag in [("b", "js"), ("c", "!js")]
    }
    assert "--- q/c.go" in moved(bridge(files), "p", "q")


def test_a_server_hears_of_a_new_file_that_is_gone_again_before_the_next_call(bridge, project, monkeypatch):
    """gopls finds the written file by itself, and would keep its package."""
    require("gopls")
    files = {"p/a.go": "package p\n\nfunc A() {}\n", "p/b.go": "package p\n\nfunc B() { A() }\n"}
    tools, heard, announce = bridge(files | {"go.mod": "module example.test/m\n\ngo 1.21\n"}), {}, Client.announce
    monkeypatch.setattr(Client, "announce", lambda server, events: (heard.update(events), announce(server, events)))
    moved(tools, "p/a.go", "q/")
    shutil.rmtree(project / "q")
    tools.write(files)
    assert "p.A()" in moved(tools, "p/b.go", "q/")
    assert heard[str(project / "q/a.go")] == "deleted"


def test_a_new_file_that_tsserver_puts_in_no_project_is_not_held_to_other_settings(bridge, home):
    choose(home, "typescript-language-server")
    files = {"tsconfig.json": '{"compilerOptions": {"strict": false}}', "a.ts": "export const size: number = null;\n"}
    assert "--- b.ts" in moved(bridge(files, approved=True), "size", "b.ts")


def test_a_new_file_of_which_only_the_syntax_is_checked_does_not_count_as_tried(bridge, home):
    choose(home, "typescript-language-server")
    tools = bridge({"tsconfig.json": "{}", "a.ts": "export const size = 1;\nexport const kept = 2;\n"}, approved=True)
    answer = tools.tool("code_change", operation="move", target="size", to="b.ts")
    assert "tried in memory, though not in full: no new errors in 1 file" in answer.text


ISOLATED = files_of("""
    --- tsconfig.json
    {"compilerOptions": {"strict": true, "declaration": true, "isolatedDeclarations": true}}
    --- a.ts
    interface Row { size: number }

    const WORD = /\\w+/;
    const END = Symbol();
    const rows: Row[] = [];
    const first = (n: number) => rows[n];

    function words(text: string) {
      return { count: text.split(WORD).length, row: first(0), end: String(END) };
    }

    export const all: unknown = [WORD, END, first, rows];
    """)


def test_what_is_exported_gets_its_type_where_declarations_are_isolated(bridge):
    assert moved(bridge(ISOLATED), "words", "b.ts") == snapshot("""\
--- a.ts
export interface Row { size: number }

export const WORD: RegExp = /\\w+/;
export const END: unique symbol = Symbol();
const rows: Row[] = [];
export const first = (n: number): Row => rows[n];

export const all: unknown = [WORD, END, first, rows];
--- b.ts
import type { Row } from "./a";
import { END, WORD, first } from "./a";

export function words(text: string): { count: number; row: Row; end: string } {
  return { count: text.split(WORD).length, row: first(0), end: String(END) };
}
""")


def test_without_a_server_a_type_that_must_be_written_holds_the_move_back(bridge, no_servers):
    assert "`WORD` at a.ts:3 would be exported" in blocked(bridge(ISOLATED), "WORD", "b.ts")


def test_a_move_from_a_file_with_valid_code_that_the_grammar_stumbles_over(bridge, project):
    joined = "def joined(a, y):\n    return *a, *(x for x in y)\n"
    tools = bridge({"a.py": f"{joined}\n\ndef kept(): ...\n"})
    answer = tools.tool("code_change", operation="move", target="joined", to="b.py")
    assert answer.details["written"], answer.text
    assert (project / "b.py").read_text() == joined

"""Moves of symbols that are refused, or partial."""

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.moves import blocked
from support.refactors import change, contents

pytestmark = pytest.mark.usefixtures("no_servers")


@pytest.mark.parametrize(
    ("files", "target", "to", "message"),
    [
        ({"a.py": "def h(): 'is most of the file'\ndef f(): h()\nf()\n"}, "f", "b.py", "cycle.*Move h too"),
        ({"a.py": "h = __name__\nclass B: name = h\nclass C(B): ...\n"}, "B", "b.py", "cycle"),
        ({"a.py": "_open = open\ndef open(): ...\ndef g(): _open\n"}, "a.py:open", "b.py", "variable `open`"),
        (
            {"a.py": "import c\ndef f(): return c.X\n", "b.py": "Y = 1\n", "c.py": "from b import Y\nX = 1\n"},
            "f",
            "b.py",
            "cycle that fails at `Y`",
        ),
        ({"a.py": "n = 0\ndef f():\n    global n\n    n += 1\ndef g(): return n\n"}, "f", "b.py", "variable `n`"),
        ({"a.py": "n = 0\ndef f():\n    global n\n    n += 1\ndef g(): return n\n"}, "g", "b.py", "variable `n`"),
        (
            {"a.ts": "export let n = 0;\nexport function f() { n++; }\nexport const g = () => n;\n"},
            "f",
            "b.ts",
            "variable",
        ),
        (
            {"a.ts": "export class A { isMostOfTheFile = true }\nclass B extends A {}\nnew B();\n"},
            "B",
            "b.ts",
            "cycle",
        ),
        ({"a.py": "def f():\n    global n\n    n = 1\ndef g(): return n\n"}, "g", "b.py", "variable `n`"),
        ({"a.py": "n = 1\ndef f(n):\n    def g():\n        global n\n        n = 2\ndef h(): n\n"}, "f", "b.py", "`n`"),
        ({"a.ts": "export let n = 0;\nexport function f() { [n = 1] = []; }\n"}, "f", "b.ts", "variable `n`"),
        ({"a.py": "from os import open\ndef f(): open\n", "b.py": "open('x')\n"}, "f", "b.py", "open would mean"),
        ({"a.py": "n = 1\nm = n\nn = 2\n"}, "m", "b.py", "a.py:3 gives the module's variable `n`"),
        ({"a.py": "def f(): ...\n", "b.py": "f = 1\n"}, "a.py:f", "b.py", "has f already"),
        ({"a.py": "def f(): return len([])\n", "b.py": "len = 1\n"}, "f", "b.py", "len would mean something else"),
        ({"a.py": "def id(): ...\n", "b.py": "id(1)\n"}, "a.py:id", "b.py", "id would mean something else"),
        ({"a.py": "from os import sep\ndef f(): sep\n", "b.py": "sep = 1\n"}, "f", "b.py", "needs `sep`"),
        ({"a.py": "if input():\n    x = 1\n    def y(): ...\n"}, "x", "b.py", "Move them together"),
        ({"a.py": "class A:\n    def f(self): ...\n"}, "A.f", "b.py", "not at the top level"),
        ({"a.py": "def f(): ...\n"}, "f", "b.ts", "Give a .py file"),
        ({"a.py": "def f(): ...\n"}, "f", "a.py", "already"),
        ({"a.py": "def f(): ...\n"}, "f", "../b.py", "outside the project"),
        ({"a.py": "def f(): ...\n"}, "nothing", "b.py", "no symbol, file or folder"),
        ({"a.py": "def f(): ...\n", "b.py": "def (\n"}, "f", "b.py", "syntax error"),
        ({"a.go": "package a\n\nfunc F() {}\n"}, "F", "b.go", "as a whole"),
        ({"a.js": "function f() {}\n"}, "f", "b.js", "script"),
    ],
)
def test_a_move_that_cannot_work_is_refused_and_changes_nothing(bridge, project, files, target, to, message):
    tools = bridge(files)
    with pytest.raises(BridgeError, match=message):
        change(tools, "move", target, to)
    assert contents(project) == {name: text.encode() for name, text in files.items()}


@pytest.mark.parametrize(
    ("files", "to", "reason"),
    [
        ({"a.py": "def f():\n    return globals()\n"}, "b.py", "`globals` at a.py:2"),
        ({"a.py": "import os\ndef f():\n    return os.path.dirname(__file__)\n"}, "sub/b.py", "`__file__` at a.py:3"),
        ({"cart.py": "def f(): ...\n", "u.py": "def g(cart):\n    cart.f()\n"}, "b.py", "u.py"),
        (
            {
                "a.py": "import os\ndef f(): os\ndef g(): os\n",
                "u.py": "from unittest.mock import patch\npatch('a.os')\n",
            },
            "b.py",
            "`os` is replaced at u.py:2",
        ),
        (
            {"a.py": 'def f():\n    ">>> f()"\n', "u.py": "import doctest, a\ndoctest.testmod(a)\n"},
            "b.py",
            "u.py:2 runs the doctests",
        ),
        ({"a.py": "class f: ...\n", "u.py": "SHOWN = r'<a\\.(f|g) object'\n"}, "b.py", "pattern at u.py:1"),
        ({"a.py": "def f(): ...\nf()\n", "b.py": "import os\nimport mypy\n"}, "b.py", "b.py imports `mypy`"),
        (
            {"a.js": "export function f() {}\n", "u.js": "jest.mock('./a');\n"},
            "b.js",
            "mock of the old module at u.js:1",
        ),
    ],
)
def test_what_cannot_be_made_right_is_named(bridge, files, to, reason):
    assert reason in blocked(bridge(files), "f", to)


def test_code_that_needs_its_file_s_global_declarations_is_held_back(bridge):
    code = (
        "declare global {\n  interface String { shout(): string }\n}\nexport const loud = (s: string) => s.shout();\n"
    )
    tools = bridge({"tsconfig.json": "{}", "a.ts": code + "export const quiet = 1;\n"})
    assert "`shout` at a.ts:4" in blocked(tools, "loud", "b.ts")
    assert change(tools, "move", "quiet", "b.ts").details["written"]


def test_a_name_from_a_guarded_star_holds_the_move_back(bridge):
    code = "try:\n    from os import *\nexcept ImportError:\n    pass\ndef f(): return sep\n"
    assert "`sep` at a.py:5" in blocked(bridge({"a.py": code}), "f", "b.py")


def test_a_name_that_a_variable_would_hide_in_its_new_file_holds_the_move_back(bridge):
    files = {"a.py": "def f(): ...\n", "b.py": "import a\ndef g(f):\n    return a.f()\n"}
    assert "b.py:3" in blocked(bridge(files), "a.py:f", "b.py")


def test_an_import_that_the_moved_code_needs_and_its_new_place_cannot_spell_holds_the_move_back(bridge):
    files = {
        "app/package.json": '{"name": "app", "imports": {"#rate": "./rate.js"}}',
        "app/rate.js": "export const rate = 1;\n",
        "app/a.js": 'import { rate } from "#rate";\nexport const f = () => rate;\n',
        "lib/package.json": '{"name": "lib"}',
    }
    assert "from app/a.js:1" in blocked(bridge(files), "f", "lib/b.js")


@pytest.mark.parametrize(("added", "is_written"), [("Extras", False), ("Other", True)])
def test_an_interface_stays_where_another_file_adds_to_it(serverless, added, is_written):
    tax = f'declare module "./cart" {{\n  interface {added} {{ tax?: number }}\n}}\nexport {{}};\n'
    project = serverless({"cart.ts": "export interface Extras {}\nexport interface Other {}\n", "tax.ts": tax})
    answer = project.tool("code_change", operation="move", target="cart.ts:Extras", to="extras.ts")
    assert answer.details["written"] == is_written, answer.text
    assert ("would stay with the old module" in answer.text) != is_written


def test_global_declarations_must_stay_where_the_compiler_lists_them(bridge):
    tools = bridge({"tsconfig.json": '{"include": ["src"]}', "src/env.d.ts": "declare const HOST: string\n"})
    assert "by its name or folder" in blocked(tools, "src/env.d.ts", "types/env.d.ts")
    assert change(tools, "move", "src/env.d.ts", "src/types/env.d.ts").details["written"]


@pytest.mark.parametrize(
    "test",
    [
        "m = import_module('a')\npatch.object(m, 'now')",
        "m = sys.modules['a']\nm.now = fake",
        "import a\n@fixture\ndef module(): return a\ndef test_it(module): monkeypatch.setattr(module, 'now', fake)",
    ],
)
def test_a_patch_through_a_variable_cannot_follow_the_code(bridge, test):
    files = {"a.py": "from time import time as now\ndef f(): return now()\n", "test_a.py": f"{test}\n"}
    assert "test_a.py" in blocked(bridge(files), "f", "b.py")

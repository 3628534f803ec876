import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from support.marked import files_of
from support.refactors import NO_SERVERS, change, contents
from support.servers import configure


@pytest.fixture
def tools_on(bridge, home):
    configure(home, NO_SERVERS)
    return bridge


def test_symbols_go_with_their_comments_imports_and_exports(bridge, project):
    files = files_of("""
        --- lib.py
        import json
        import os
        import re

        __all__ = ["dump", "keep", "load"]


        # Writes it.
        def dump(x):
            return json.dumps(load(x), re)


        def load(x):
            return load(x)


        def keep():
            return os.sep
        --- pkg.py
        from lib import dump, keep, re
    """)
    assert change(bridge(files), "delete", "lib.py:dump, load").details["written"]
    assert contents(project) == {
        "lib.py": b'import os\nimport re\n\n__all__ = ["keep"]\n\n\ndef keep():\n    return os.sep\n',
        "pkg.py": b"from lib import keep, re\n",
    }


@pytest.mark.parametrize(
    ("path", "before", "target", "after"),
    [
        ("a.py", "class A:\n    def f(self): ...\n", "A.f", "class A:\n    pass\n"),
        ("a.ts", "export const a = 1, b = 2;\n", "a", "export const b = 2;\n"),
        ("a.ts", "/**\n * Doc.\n */\nfunction f(a: 1): void;\nfunction f(a) {}\n\nlet x;\n", "f", "let x;\n"),
        ("a.ts", "function f() {}\nfunction g() {}\nexport { f, g };\n", "f", "function g() {}\nexport { g };\n"),
        ("a.js", "const a = 1,\n  b = 2\n", "b", "const a = 1\n"),
        ("a.js", "let a = 1\nfunction f() {}\n[a] = [2]\n", "f", "let a = 1\n;[a] = [2]\n"),
        ("a.ts", "export enum E { A, B }\n", "E.B", "export enum E { A }\n"),
        ("a.go", 'package m\n\nimport "os"\n\n// f exits.\nfunc f() { os.Exit(1) }\n', "f", "package m\n"),
        ("a.rs", "/// Doc.\n#[inline]\nfn f() {}\n\nfn g() {}\n", "f", "fn g() {}\n"),
        ("a.c", "int f(void);\nint x;\nint f(void) { return 1; }\n", "f", "int x;\n"),
        ("A.java", "class A {\n  void f() {}\n  void f(int n) {}\n}\n", "f(int)", "class A {\n  void f() {}\n}\n"),
        ("a.rb", "def f\n  1\nend\n\ndef g\nend\n", "f", "def g\nend\n"),
        ("a.py", "\ufeffdef f(): ...\r\n\r\n\r\nx = 1\r\n", "f", "\ufeffx = 1\r\n"),
    ],
)
def test_what_is_left_is_sound_and_tidy(tools_on, project, path, before, target, after):
    answer = change(tools_on({path: before}), "delete", target)
    assert contents(project) == {path: after.encode()}, answer.text


POINT = "from dataclasses import dataclass\n\n@dataclass\nclass P:\n    x: int = 0\n    y: int = 0\n"


@pytest.mark.parametrize(
    ("text", "target", "reason"),
    [
        ("--- a.py\ndef f(): ...\n--- b.py\nfrom a import f\nf()\n", "f", "2: f()"),
        ("--- a.py\ndef f(): ...\n--- b.py\nHOOKS = ['a.f']\n", "f", "HOOKS"),
        ("--- a.py\nclass A:\n    def __len__(self): ...\n", "A.__len__", "looks for"),
        ("--- a.py\nclass A:\n    def f(self): ...\nclass B(A):\n    def f(self): ...\n", "B.f", "overrides"),
        (
            "--- a.py\nclass A:\n    def __init__(self): self.x = 1\n    @property\n    def x(self): ...\n"
            "    @x.setter\n    def x(self, value): ...\n",
            "A.x",
            "2 in A.__init__",
        ),
        ("--- a.c\nenum e { A, B };\n", "A", "other values"),
        ("--- a.c\nstruct T { int a; int b; int c; };\nstruct T t = {1, 2};\n", "T.b", "by position at a.c:2"),
        ("--- a.ts\nclass C { constructor(public a = 0, public b = 0) {} }\nnew C(1)\n", "C.a", "by its position"),
        ("--- a.py\nfrom typing import NamedTuple\nclass P(NamedTuple):\n    x: int\n", "P.x", "by its position"),
        (f"--- a.py\n{POINT}P(1)\n", "P.x", "by position at a.py:7"),
        (f"--- a.py\n{POINT}class Q(P): ...\nQ(*[1])\n", "P.x", "by position at a.py:8"),
        (f"--- a.py\n{POINT}    @classmethod\n    def unit(cls): return cls(1)\n", "P.x", "by position at a.py:8"),
        (f"--- a.py\n{POINT}match 1:\n    case P(first): ...\n", "P.x", "by position at a.py:8"),
        (f"--- a.py\n{POINT}map(P, [1])\n", "P.x", "by position at a.py:7"),
        ("--- a.py\nx = 1\n--- b.py\nimport a\n", "a.py", "import a"),
        ("--- p/a.py\nx = 1\n--- b.py\nAPPS = ['p.a']\n", "p/a.py", "APPS"),
        ("--- a.go\npackage m\nfunc f() {}\n--- b.go\npackage m\nfunc g() { f() }\n", "a.go", "func g()"),
        ("--- logo.svg\n<svg/>\n--- index.html\n<img src='logo.svg'>\n", "logo.svg", "<img"),
    ],
)
def test_nothing_is_deleted_while_it_is_used(tools_on, project, text, target, reason):
    answer = change(tools_on(files := files_of(text)), "delete", target)
    assert (answer.status, answer.details["written"]) == ("partial", False)
    assert reason in answer.text
    assert contents(project) == {path: code.encode() for path, code in files.items()}


def test_a_field_goes_where_its_type_is_only_given_keywords(tools_on):
    assert change(tools_on({"a.py": f"{POINT}P(y=1)\n"}), "delete", "P.x").details["written"]


def test_a_field_stays_if_the_search_for_its_type_was_cut(serverless, monkeypatch):
    async def cut(*_, **__):
        return Found(gaps=(Gap("family_cut", subject="P", limit=1),))

    monkeypatch.setattr("pi_code_bridge.features.change.delete.positions.constructions", cut)
    assert not change(serverless({"a.py": POINT}), "delete", "P.x").details["written"]


def test_an_unused_file_is_deleted(bridge, project):
    assert change(bridge({"a.py": "def f(): ...\n", "b.py": "a = 1\n"}), "delete", "a.py").details["written"]
    assert list(contents(project)) == ["b.py"]


def test_one_name_of_a_statement_that_defines_two_is_refused(tools_on):
    with pytest.raises(BridgeError, match="defines both a and b"):
        change(tools_on({"m.py": "a, b = 1, 2\n"}), "delete", "a")


def test_a_name_beside_the_rest_of_a_pattern_is_refused(serverless):
    with pytest.raises(BridgeError, match="both a and rest"):
        change(serverless({"m.js": "const { a, ...rest } = {}, b = 1\n"}), "delete", "a")


def test_the_mentions_that_remain_are_given_at_their_new_lines(bridge):
    source = "def first(): ...\n\n\n# Like first.\ndef second(): ...\n\n\n# Once used first.\nKEPT = 1\n"
    answer = bridge({"m.py": source}).tool("code_change", operation="delete", target="first,second")
    assert answer.text.endswith("a name remains in comments, strings or docs:\n  m.py:1: # Once used first.")


def test_a_type_variable_goes_with_the_last_code_that_uses_it(tools_on, project):
    variables = "".join(f'{name} = TypeVar("{name}")\n' for name in ("Own", "Shared", "Taken", "Idle"))
    kept = "def kept(x: Shared): ...\n"
    source = f"from typing import TypeVar\n\n{variables}\n\ndef gone(a: Own, b: Shared, c: Taken): ...\n\n\n{kept}"
    assert change(tools_on({"m.py": source, "use.py": "from m import Taken\n"}), "delete", "gone").details["written"]
    variables = variables.removeprefix('Own = TypeVar("Own")\n')
    assert (project / "m.py").read_text() == f"from typing import TypeVar\n\n{variables}\n\n{kept}"


def test_a_function_that_is_found_by_going_through_its_module_is_in_use(tools_on):
    files = {"rules.py": "def size(): ...\n", "run.py": "import rules\nprint(vars(rules))\n"}
    assert "read by name: run.py:2" in change(tools_on(files), "delete", "size").text


TESTED = """
    --- lib.py
    def net_price(x): ...
    def keep(): ...
    --- test_lib.py
    from lib import keep, net_price

    def test_net_price_of_nothing():
        net_price(0)

    class TestNetPrice:
        def test_one(self):
            net_price(1)

    def test_keep():
        keep()
    """


def test_its_own_tests_go_with_a_symbol_only_when_asked(bridge, project):
    tools = bridge(files_of(TESTED))
    assert not change(tools, "delete", "net_price").details["written"]
    assert "with 2 tests named after it" in change(tools, "delete", "net_price", include="tests").text
    assert contents(project)["test_lib.py"] == b"from lib import keep\n\ndef test_keep():\n    keep()\n"


def test_a_test_that_is_named_after_the_start_of_the_name_goes_too(bridge):
    tests = "from lib import net_price\n\ndef test_net():\n    net_price()\n"
    tools = bridge({"lib.py": "def net_price(): ...\n", "test_lib.py": tests})
    assert "with 1 test named after it" in change(tools, "delete", "net_price", include="tests").text


def test_a_test_of_something_else_still_holds_a_deletion_back(bridge):
    tools = bridge(files_of(TESTED.replace("        keep()", "        keep(net_price(2))")))
    answer = change(tools, "delete", "net_price", include="tests")
    assert not answer.details["written"]
    assert "keep(net_price(2))" in answer.text


def test_a_block_of_tests_goes_and_so_does_a_file_that_had_no_other(tools_on, project):
    files = files_of("""
        --- lib.js
        export function pad() {}
        export function keep() {}
        --- lib.test.js
        import { keep, pad } from "./lib.js";

        describe("pad()", () => {
          it("pads", () => pad());
        });

        it("keeps", () => keep());
        --- pad.test.js
        import { pad } from "./lib.js";
        it("pad runs", () => pad());
    """)
    assert change(tools_on(files), "delete", "pad", include="tests").details["written"]
    assert contents(project) == {
        "lib.js": b"export function keep() {}\n",
        "lib.test.js": b'import { keep } from "./lib.js";\n\nit("keeps", () => keep());\n',
    }


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("API\n\n.. autofunction:: lib.net_price\n   :noindex:\n\nMore\n", "API\n\nMore\n"),
        (".. autoclass:: lib.A\n.. autofunction:: lib.net_price\n\nMore\n", ".. autoclass:: lib.A\n\nMore\n"),
        ("API\n\n::: lib.net_price\n    options:\n      a: 1\n\n::: lib.A\n", "API\n\n::: lib.A\n"),
        ("Call lib.net_price\n", "Call lib.net_price\n"),
    ],
)
def test_an_entry_for_a_documentation_generator_goes_with_text(tools_on, project, before, after, ending):
    tools = tools_on(
        {"lib.py": "def net_price(): ...\nclass A: ...\n", "docs/api.rst": before.replace("\n", ending).encode()}
    )
    assert change(tools, "delete", "net_price", include="text").details["written"]
    assert contents(project)["docs/api.rst"] == after.replace("\n", ending).encode()


def test_an_export_that_names_it_twice_goes_alone(tools_on, project):
    files = files_of("""
        --- pkg/lib.py
        def clear(): ...
        def keeps(): ...
        --- pkg/__init__.py
        from .lib import clear as clear
        from .lib import keeps as keeps
    """)
    assert change(tools_on(files), "delete", "clear").details["written"]
    assert contents(project)["pkg/__init__.py"] == b"from .lib import keeps as keeps\n"


@pytest.mark.parametrize("operation", ["delete", "move"])
def test_a_doc_comment_goes_along_across_a_gap_unless_it_heads_the_file(tools_on, project, operation):
    head, pad = "/** Helpers. */\n\n", "/**\n * Pads.\n\n */\n\nexport function pad() {}\n"
    tools = tools_on({"lib.js": f"{head}export function first() {{}}\n\n// Section\n\n{pad}"})
    to = "new.js" if operation == "move" else None
    assert change(tools, operation, "first, pad", to).details["written"]
    assert contents(project)["lib.js"].startswith(f"{head}// Section\n".encode())
    assert b"Pads" not in contents(project)["lib.js"]
    assert not to or pad.encode() in contents(project)[to]


def test_a_module_that_is_loaded_by_its_name_stays(bridge):
    tools = bridge({"a.py": "print(1)\n", "main.py": "import importlib\nimportlib.import_module('a')\n"})
    answer = tools.tool("code_change", operation="delete", target="a.py")
    assert (answer.details["written"], [row["file"] for row in answer.details["unresolved"]]) == (False, ["main.py"])


@pytest.mark.parametrize(
    ("path", "code", "is_written"),
    [
        ("m.py", "seen = []\ndef register(x): seen.append(x)\nunused = register(1)\n", False),
        ("m.js", "const unused = setTimeout(() => 1, 1)\n", False),
        ("m.js", "let n = 0\nconst unused = n++\n", False),
        ("m.js", "class unused { static { setTimeout(() => 1, 1) } }\n", False),
        ("m.js", "class unused { timer = setTimeout(() => 1, 1); static n = 1 }\n", True),
        ("m.go", "package m\n\nvar unused = setup()\n\nfunc setup() int { print(1); return 1 }\n", False),
        ("m.py", "import logging\nunused = logging.getLogger(__name__)\n", True),
        ("m.py", "def double(x): return 2 * x\nunused = [double(1), lambda: print(1)]\n", True),
    ],
)
def test_a_variable_stays_if_making_its_value_has_effects(serverless, path, code, is_written):
    answer = change(serverless({path: code}), "delete", "unused")
    assert answer.details["written"] == is_written, answer.text
    assert ("may have effects" in answer.text) != is_written


@pytest.mark.parametrize(
    ("plugin", "main", "left"),
    [
        ("import reg\nreg.ALL.append(1)\ndef f(): ...\n", "import plugin\ndef unused(): plugin.f()\n", "import plugin"),
        ("ALL = []\nALL.append(1)\ndef f(): ...\n", "import plugin\ndef unused(): plugin.f()\n", ""),
        (
            "globalThis.x = 1\nexport function f() {}\n",
            'import { f } from "./plugin.mjs"\nfunction unused() { f() }\n',
            'import "./plugin.mjs"',
        ),
    ],
)
def test_a_module_that_acts_as_it_loads_is_still_loaded(serverless, project, plugin, main, left):
    suffix = ".mjs" if ".mjs" in main else ".py"
    answer = change(serverless({f"plugin{suffix}": plugin, f"main{suffix}": main}), "delete", "unused")
    assert answer.details["written"], answer.text
    assert (project / f"main{suffix}").read_text().strip() == left


@pytest.mark.parametrize(
    "base",
    [
        "ALL = []\nclass Base:\n    def __init_subclass__(cls): ALL.append(cls.__name__)\n",
        "class Base: ...\ndef plugins(): return Base.__subclasses__()\n",
    ],
)
def test_a_class_that_its_base_collects_stays(serverless, base):
    answer = change(serverless({"m.py": base + "class Plugin(Base): ...\n"}), "delete", "Plugin")
    assert not answer.details["written"]
    assert "a base collects the types that extend it" in answer.text


@pytest.mark.parametrize(("use", "is_written"), [("Color::Blue as i32", False), ("Color::Blue", True)])
def test_a_rust_variant_stays_if_the_numbers_of_the_next_are_read(serverless, use, is_written):
    code = f"enum Color {{ Red, Green, Blue }}\nfn main() {{ let _ = {use}; }}\n"
    answer = change(serverless({"main.rs": code}), "delete", "Color.Green")
    assert answer.details["written"] == is_written, answer.text


def test_a_use_that_would_break_is_listed_once_at_its_present_line(bridge):
    tools = bridge({"m.py": "def old(): ...\n\n\ndef wrapper():\n    return old()\n"})
    held = change(tools, "delete", "old").text
    assert (held.count("return old()"), "5 in wrapper: return old()" in held) == (1, True)
    assert "add the definitions that hold them to target" in held
    assert change(tools, "delete", "old,wrapper").details["written"]

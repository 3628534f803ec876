import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.refactors import change, contents

SHOP = files_of("""
    --- shop.py
    class Cart:
        def total(self): ...
    class Invoice:
        def total(self): ...
    Cart().total()
    --- a.py
    def f(thing):
        thing.total()
    --- b/b.py
    def g(other):
        other.total()
    --- README.md
    The total.
""")


def renamed_in(project):
    return sorted(path for path, data in contents(project).items() if b"amount" in data)


def test_the_answer_says_what_changed_what_was_checked_and_what_remains(bridge):
    answer = change(bridge({path: SHOP[path] for path in ("shop.py", "README.md")}), "rename", "Cart.total", "amount")
    assert answer.text == snapshot("""\
written: rename Cart.total to amount, 2 edits in 1 file [ty]
shop.py
  2: def amount(self): ...
  5: Cart().amount()
tried in memory: no new errors in 1 file
`total` remains: 1 Invoice.total, 1 in docs and data
  README.md:1: The total.\
""")
    assert (answer.details["written"], answer.places) == (True, ["shop.py:2"])


def test_a_rename_of_many_sites_has_a_short_answer(bridge):
    users = {f"package/feature_{n}/handlers.py": "from lib import tax\ntax()\n" for n in range(17)}
    answer = change(bridge({"lib.py": "def tax(): ...\n", **users}), "rename", "tax", "levy")
    assert (answer.details["edits"], answer.details["total"]) == (35, 18)
    assert len(answer.text) <= 600


def test_files_of_one_folder_are_all_named_in_little_room(bridge):
    users = {f"application/services/billing/step_{n}.py": "from lib import tax\ntax()\n" for n in range(10)}
    answer = change(bridge({"lib.py": "def tax(): ...\n", **users}), "rename", "tax", "levy")
    others = ", ".join(f"step_{n}.py" for n in range(1, 10))
    assert f"also application/services/billing/{{{others}}}" in answer.text.splitlines()


def test_a_bare_name_will_do_for_methods_that_change_together(bridge):
    classes = "".join(f"class {name}(Node):\n    def bound_names(self, deep): ...\n" for name in ("Loop", "Block"))
    tools = bridge({"m.py": f"class Node: ...\n{classes}def f(node):\n    node.bound_names(True)\n"})
    assert change(tools, "rename", "bound_names", "own_names").details["edits"] == 3


def test_a_bare_name_stays_ambiguous_for_methods_that_do_not(bridge):
    assert "is ambiguous" in change(bridge(SHOP), "rename", "total", "amount").text


def test_a_changelog_that_keeps_the_name_is_named(bridge):
    answer = change(bridge({"m.py": "def tax(): ...\n", "CHANGELOG.md": "Added `tax`.\n"}), "rename", "tax", "levy")
    assert answer.text.endswith("kept as history in CHANGELOG.md")


def test_what_stands_in_the_way_comes_with_the_call_that_settles_it(bridge, project):
    tools = bridge(SHOP)
    answer = change(tools, "rename", "Cart.total", "amount")
    assert answer.text == snapshot("""\
not written: rename Cart.total to amount, 2 edits in 1 file, partial [ty]
! 2 uses could not be tied to the symbol or ruled out
possible (2):
a.py
  2: thing.total()
b/b.py
  2: other.total()
next: code_change {"operation":"rename","target":"Cart.total","to":"amount","include":["possible"]} \
(or include only some, as path:line, or "none")\
""")
    assert (answer.details["written"], renamed_in(project)) == (False, [])
    assert tools.tool(answer.details["nextBestTool"], **answer.details["nextBestArgs"]).details["written"]
    assert renamed_in(project) == ["a.py", "b/b.py", "shop.py"]


@pytest.mark.parametrize(
    ("more", "files"),
    [
        ({"include": ["a.py:2"]}, ["a.py", "shop.py"]),
        ({"include": "b"}, ["b/b.py", "shop.py"]),
        ({"include": ["none"]}, ["shop.py"]),
        ({"include": ["possible", "README.md:1"]}, ["README.md", "a.py", "b/b.py", "shop.py"]),
        ({"scope": "shop.py"}, ["shop.py"]),
        ({"scope": "b", "include": ["possible"]}, []),
        ({"include": ["possible"], "preview": True}, []),
    ],
)
def test_include_scope_and_preview_decide_what_is_written(bridge, project, more, files):
    answer = change(bridge(SHOP), "rename", "Cart.total", "amount", **more)
    assert (answer.details["written"], renamed_in(project)) == (bool(files), files)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("rename", "Cart.total", None), "needs `to`"),
        (("rename", " ", "amount"), "needs `target`"),
        (("replace", "Cart.total", " "), "needs `to`"),
        (("delete", "Cart.total", "x"), "takes no `to`"),
        (("delete", "b/", None), "folder"),
        (("delete", ",", None), "Give `target`"),
        (("rename", "shop.py", "amount"), "is a file"),
        (("insert", "f.thing", "x = 1"), "inside a function"),
    ],
)
def test_bad_input_gets_an_error_and_changes_nothing(bridge, project, args, message):
    with pytest.raises(BridgeError, match=message):
        change(bridge(SHOP), *args)
    assert contents(project) == {path: text.encode() for path, text in SHOP.items()}


@pytest.mark.parametrize(("include", "message"), [("a.py:1", "does not stand"), ("probable", "takes likely")])
def test_a_mistyped_include_is_no_decision(bridge, include, message):
    with pytest.raises(BridgeError, match=message):
        change(bridge(SHOP), "rename", "Cart.total", "amount", include=[include])


def test_an_ambiguous_target_writes_nothing(bridge):
    answer = change(bridge(SHOP), "rename", "total", "amount")
    assert (answer.details["ambiguous"], answer.details["written"]) == (True, False)


def test_a_bare_name_does_not_mean_a_member_while_something_has_just_that_name(bridge, project):
    source = "class Result:\n    runner = 1\n    def run(self): ...\n"
    tools = bridge({"result.py": source, "tests/helpers.py": "def runner(): ...\ndef run(): ...\n"})
    assert change(tools, "rename", "run", "go").details["ambiguous"]
    assert change(tools, "rename", "runner", "driver").places == ["tests/helpers.py:1"]
    assert (project / "result.py").read_text() == source


def test_many_edits_are_shown_as_one_line_of_each_shape(bridge):
    users = {f"f{n}.ts": 'import { tax } from "./lib";\nexport const x = tax();\n' for n in range(10, 22)}
    files = {"lib.ts": "export function tax() {}\n", "pair.ts": 'import { tax } from "./lib";\nconsole.log({ tax });\n'}
    assert change(bridge(files | users | {"tsconfig.json": "{}"}), "rename", "tax", "levy").text == snapshot("""\
written: rename tax to levy, 27 edits in 14 files [tsc]
f10.ts
  1: import { levy } from "./lib";  (and 12 like it)
  2: export const x = levy();  (and 11 like it)
lib.ts
  1: export function levy() {}
pair.ts
  2: console.log({ tax: levy });
also f11.ts, f12.ts, f13.ts, f14.ts, f15.ts, f16.ts, f17.ts, f18.ts, f19.ts, f20.ts, f21.ts
tried in memory: no new errors in 14 files
`tax` remains nowhere\
""")


def test_a_move_shows_its_imports_and_headers_without_the_body(bridge):
    body = "".join(f"    step{n} = os.sep\n" for n in range(9))
    tools = bridge({"a.py": f"import os\n\n\ndef f():\n{body}\n\nX = 1\n", "use.py": "from a import f\n\nf()\n"})
    assert change(tools, "move", "f", "b.py").text == snapshot("""\
written: move f from a.py to b.py, 3 edits in 3 files [ty]
a.py
  -1: import os  (1-13 removed)
  -4: def f():
b.py (added)
  1: import os  (1-13 written)
  4: def f():
use.py
  1: from b import f
tried in memory, though not in full: no new errors in 2 files
no code takes f from a.py any more, and there is no re-export\
""")


def test_the_lines_of_a_file_with_credentials_are_not_shown(bridge):
    files = {"app/__init__.py": "", "app/auth.py": "def check(): ...\n", ".env": "HOOK=app.auth.check KEY=hunter2\n"}
    files[".env.local"] = "OTHER=hunter2 # check\n"
    assert "hunter2" not in change(bridge(files), "rename", "check", "verify").text


def test_a_plan_that_is_written_as_it_is_shows_its_lines_and_not_its_doubts_again(bridge):
    tools = bridge(SHOP)
    held = change(tools, "rename", "Cart.total", "amount")
    assert tools.tool("code_refactor_apply", planId=held.details["planId"], acceptPartial=True).text == snapshot("""\
applied rename Cart.total to amount: 1 file, partial
! written as it was planned, with the doubts that were named then
shop.py
  2: def amount(self): ...
  5: Cart().amount()\
""")


def test_a_function_that_each_branch_defines_gets_one_signature(bridge, project):
    files = files_of("""
        --- lib.py
        import sys
        if sys.argv:
            def pad(a, b): ...
        else:
            def pad(a, b): ...
        pad(1, 2)
    """)
    assert change(bridge(files), "signature", "lib.py:pad", "b, a").details["written"]
    assert (project / "lib.py").read_text().count("pad(b, a)") == 2

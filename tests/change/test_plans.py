import re

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.files import git
from support.refactors import apply, contents, plan
from support.servers import SAMPLES, configure, fake, open_sample

LIB = "def tax(amount):\n    return amount\n"
USER = "from lib import tax\n\n\ndef use():\n    return tax(1)\n"


def carry_out(tools, server, made):
    """rust-analyzer cannot run the compiler on what is only in memory."""
    assert made.status == "complete" or (server == "rust-analyzer" and len(made.details["gaps"]) == 1), made.text
    apply(tools, made, acceptPartial=True)


def errors(tools):
    answer = tools.tool("code_health", scope=".", include=["diagnostics"])
    assert answer.details["checked"]
    return [item for item in answer.details["items"] if item["severity"] == "error"]


@pytest.mark.parametrize("server", SAMPLES)
def test_rename_on_each_real_server(bridge, project, home, server):
    tools, sample = open_sample(bridge, server, project, home), SAMPLES[server]
    before = contents(project)
    made = plan(tools, "rename_symbol", "tax", "levy")
    assert contents(project) == before
    apply(tools, made)
    assert contents(project) == {name: data.replace(b"tax", b"levy") for name, data in before.items()}
    apply(tools, plan(tools, "rename", "levy", "tax"))
    assert contents(project) == before
    if server not in ("gopls", "clangd"):
        old = sample.main if server == "rust-analyzer" else sample.library
        carry_out(tools, server, plan(tools, "move_file", old, new := re.sub(r"\w+\.", "moved.", old)))
        assert (project / new).exists()
        assert not (project / old).exists()
    assert errors(tools) == []


def test_a_private_field_can_be_renamed(bridge, project):
    code = "export class A {\n  #old = 1;\n  get() { return this.#old; }\n}\n"
    tools = bridge({"tsconfig.json": "{}", "a.ts": code})
    apply(tools, plan(tools, "rename", "A.#old", "#fresh"))
    assert (project / "a.ts").read_text() == code.replace("old", "fresh")


def test_an_unedited_file_is_indexed_again_when_its_header_changes(bridge, project, home):
    tools, library = open_sample(bridge, "clangd", project, home), SAMPLES["clangd"].files["lib.hpp"]
    tools.write({"use0.cpp": '#include "lib.hpp"\nint n = levy(0);\n'})
    assert errors(tools)
    tools.write({"lib.hpp": library + "inline int levy(int n) { return n; }\n"})
    assert plan(tools, "rename", "levy", "duty").details["edits"] == 2


def test_the_reference_s_coordinates_and_target_id_work(bridge):
    tools = bridge({"lib.py": LIB, "user.py": USER})
    target = tools.tool("code_resolve", query="tax").details["targetId"]
    for args in ({"targetId": target}, {"file": "user.py", "line": 5, "character": 13}):
        assert plan(tools, "rename", None, "levy", **args).details["edits"] == 3


@pytest.mark.parametrize("name", ["1 x", "class", "", "a.b", "tax"])
def test_an_illegal_name_is_refused(bridge, name):
    with pytest.raises(BridgeError, match="another name"):
        plan(bridge({"lib.py": LIB}), "rename", "tax", name)


@pytest.mark.parametrize(
    ("files", "target", "name"),
    [
        ({"lib.py": LIB + "def levy(): ...\n"}, "tax", "levy"),
        ({"user.py": USER + "levy = 1\n"}, "tax", "levy"),
        ({"user.py": "import os as levy\n" + USER}, "tax", "levy"),
        ({"user.py": USER.replace("use()", "use(levy)")}, "tax", "levy"),
        ({"user.py": USER + "print(len([]))\n"}, "tax", "len"),
        ({"user.py": "from lib import *\n\nprint(len([]))\n"}, "tax", "len"),
        ({"lib.py": "def tax(amount):\n    rate = 2\n    return amount * rate\n"}, "lib.py:1:9", "rate"),
        ({"lib.py": "class A:\n    def f(self): ...\n    def g(self): ...\n"}, "A.f", "g"),
    ],
)
def test_a_name_that_is_taken_is_refused(bridge, files, target, name):
    with pytest.raises(BridgeError, match="is taken, at"):
        plan(bridge({"lib.py": LIB, **files}), "rename", target, name)


def test_the_name_of_another_function_s_local_is_free(bridge):
    tools = bridge({"lib.py": LIB, "user.py": USER + "\n\ndef other(levy):\n    return dict(levy=levy).levy\n"})
    assert plan(tools, "rename", "tax", "levy").status == "complete"


def test_an_alias_keeps_its_name(bridge, project):
    tools = bridge({"lib.py": LIB, "user.py": "from lib import tax as t\n\nt(1)\n"})
    apply(tools, plan(tools, "rename", "tax", "levy"))
    assert (project / "user.py").read_text() == "from lib import tax as t\n\nt(1)\n".replace("tax", "levy")


def test_unresolved_uses_make_a_plan_partial_and_prose_does_not(bridge, project):
    files = {"lib.py": "class A:\n    def save(self): ...  # save it\n", "README.md": "Call save.\n"}
    tools = bridge(files)
    made = plan(tools, "rename", "A.save", "store")
    assert (made.status, made.details["mentionCount"]) == ("complete", 2)
    tools.write({"user.py": "def f(thing):\n    thing.save()\n"})
    made = plan(tools, "rename", "A.save", "store")
    assert (made.status, [use["file"] for use in made.details["unresolved"]]) == ("partial", ["user.py"])
    with pytest.raises(BridgeError, match="acceptPartial"):
        apply(tools, made)
    assert (project / "lib.py").read_text() == files["lib.py"]
    assert apply(tools, made, acceptPartial=True).status == "partial"
    assert "def store" in (project / "lib.py").read_text()


def test_overrides_follow_and_an_overridden_method_is_reported(bridge, project):
    base = "import threading\n\n\nclass Base(threading.Thread):\n    def run(self): ...\n    def work(self): ...\n"
    sub = "from base import Base\nclass Sub(Base):\n    def work(self): ...\n    def other(self): ...\nSub().work()\n"
    tools = bridge({"base.py": base, "sub.py": sub, "stranger.py": "class Stranger:\n    def work(self): ...\n"})
    assert plan(tools, "rename", "Base.run", "go").status == "partial"
    assert "would override" in plan(tools, "rename", "Base.work", "start").text
    apply(tools, plan(tools, "rename", "Base.work", "toil"))
    assert {name: data.count(b"toil") for name, data in contents(project).items()} == {
        "base.py": 1,
        "sub.py": 2,
        "stranger.py": 0,
    }


def test_an_error_that_shows_only_in_a_third_file_makes_a_plan_partial(bridge):
    files = {
        "tsconfig.json": "{}",
        "a.ts": "export class Square { kind = 'square'; area() { return 1; } }\n",
        "b.ts": "export function show(shape: { size?: string; kind?: string }) {}\n",
        "c.ts": 'import { Square } from "./a";\nimport { show } from "./b";\nshow(new Square());\n',
    }
    made = plan(bridge(files), "rename", "Square.area", "size")
    assert (made.status, made.details["newErrors"]) == ("partial", 1)
    assert "c.ts" in made.text.partition("new errors")[2]


def test_build_output_does_not_count(bridge):
    code = "export const tax = 1, rate = 2;\nJSON.stringify({ tax }, null, rate);\n"
    tools = bridge({"tsconfig.json": '{"include": ["a.ts"]}', "a.ts": code, "dist/a.js": "exports.rate = x.rate;\n"})
    made = plan(tools, "rename", "a.ts:rate", "share")
    assert (made.status, made.details["mentionCount"]) == ("complete", 2)


def test_a_parameter_passed_by_name_in_an_untyped_call_is_reported(bridge):
    files = {
        "lib.py": "class A:\n    def pay(self, amount): ...\n",
        "typed.py": "from lib import A\nA().pay(amount=1)\n",
    }
    tools = bridge(files | {"other.py": "def f(x):\n    x.pay(dict(amount=1))\n"})
    made = plan(tools, "rename", "lib.py:2:19", "cents")
    assert (made.status, made.details["edits"]) == ("complete", 2)
    tools.write({"loose.py": "def f(x):\n    x.pay(amount=1)\nclass B:\n    def pay(self, amount): ...\n"})
    assert [use["file"] for use in plan(tools, "rename", "lib.py:2:19", "cents").details["unresolved"]] == ["loose.py"]


def test_old_errors_that_quote_the_name_are_not_new(bridge):
    assert plan(bridge({"lib.py": LIB + "tax()\n"}), "rename", "tax", "levy").status == "complete"


def test_a_line_added_to_an_open_file_shifts_no_edit(bridge, project):
    tools = bridge({"lib.py": LIB, "user.py": USER})
    tools.tool("code_health", scope="user.py")
    tools.write({"user.py": "# é\n" + USER})
    apply(tools, plan(tools, "rename", "tax", "levy"))
    assert (project / "user.py").read_text() == "# é\n" + USER.replace("tax", "levy")


def test_a_listed_code_action_is_planned_and_applied(bridge, project):
    tools = bridge({"lib.py": LIB, "user.py": "tax(1)\n"})
    listed = tools.tool("lsp", operation="codeActions", filePath="user.py", line=1, character=1).text
    action = re.search(r"(ca-\S+).*import lib\.tax", listed)[1]
    apply(tools, plan(tools, "code_action", action))
    assert (project / "user.py").read_text().startswith("from lib import tax\n")


def edit(start, end, line=0, text="levy"):
    return {
        "range": {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}},
        "newText": text,
    }


def changes(*edits, uri="$ROOT/lib.rs"):
    return {"changes": {uri: list(edits)}}


MODULE = "mod tax;\nconst AMOUNT: u8 = 1;\n"  # a module is renamed by its server
NAME = edit(4, 7)
MOVE = {
    "documentChanges": [
        {"textDocument": {"uri": "$ROOT/lib.rs", "version": None}, "edits": [NAME]},
        {"kind": "rename", "oldUri": "$ROOT/lib.rs", "newUri": "$ROOT/new/levy.rs"},
    ]
}


def scripted(bridge, home, tmp_path, reply, files=None):
    configure(home, {"rust": fake(tmp_path / "log", [".rs"], timeout=5, replies={"textDocument/rename": reply})})
    return bridge({"lib.rs": MODULE, **(files or {})})


@pytest.mark.parametrize(
    ("reply", "path"), [(changes(NAME), "lib.rs"), (changes(NAME, NAME), "lib.rs"), (MOVE, "new/levy.rs")]
)
def test_each_shape_of_a_server_s_edit_is_applied_once(bridge, project, home, tmp_path, reply, path):
    tools = scripted(bridge, home, tmp_path, reply)
    made = plan(tools, "rename", "tax", "levy")
    assert made.status == "partial"  # an unknown server does not say when it is done
    apply(tools, made, acceptPartial=True)
    assert contents(project) == {path: MODULE.replace("tax", "levy").encode()}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (None, "cannot rename"),
        (changes(NAME, edit(0, 7, text="x")), "overlap"),
        (changes(NAME, edit(4, 7, line=1)), "where `tax` does not stand"),
        (changes(edit(0, 3), uri="$ROOT/other.rs"), "leaves out the definition"),
        ({"changes": {"$ROOT/lib.rs": [NAME], "$ROOT/node_modules/x.rs": [edit(0, 3)]}}, "installed dependency"),
        ({"changes": {"$ROOT/lib.rs": [NAME], "$ROOT/env/x.rs": [edit(0, 3)]}}, "installed dependency"),
        ({"changes": {"$ROOT/lib.rs": [NAME], "$ROOT/../x.rs": [edit(0, 3)]}}, "outside the project"),
    ],
)
def test_a_wrong_edit_is_never_offered(bridge, project, home, tmp_path, reply, message):
    others = dict.fromkeys(("other.rs", "node_modules/x.rs", "env/x.rs", "env/pyvenv.cfg", "../x.rs"), "tax\n")
    with pytest.raises(BridgeError, match=message):
        plan(scripted(bridge, home, tmp_path, reply, others), "rename", "tax", "levy")


def test_a_linked_worktree_is_never_edited(committed, project):
    tools = committed({"a.py": "print(1)\n"})
    git(project, "worktree", "add", "-q", ".worktrees/feat")
    apply(tools, plan(tools, "rewrite", "print($A)", "repr($A)"))
    for operation, target, new in (
        ("move_file", "a.py", ".worktrees/feat/b.py"),
        ("move_file", ".worktrees/feat/a.py", "b.py"),
    ):
        with pytest.raises(BridgeError, match="in another worktree"):
            plan(tools, operation, target, new)
    with pytest.raises(BridgeError, match=r"Nothing in \.worktrees/feat matches"):
        plan(tools, "rewrite", "print($A)", "repr($A)", file=".worktrees/feat")
    assert [(project / folder / "a.py").read_text() for folder in (".", ".worktrees/feat")] == [
        "repr(1)\n",
        "print(1)\n",
    ]


@pytest.mark.parametrize(
    "change", [("rename", "tax", "levy"), ("move_file", "a/lib.py", "a/tax.py"), ("rewrite", "abs($A)", "int($A)")]
)
def test_a_sparse_checkout_makes_a_plan_partial(committed, project, change):
    tools = committed({"a/lib.py": "def tax():\n    return abs(1)\n", "b/user.py": "from a.lib import tax\n"})
    git(project, "sparse-checkout", "set", "a")
    made = plan(tools, *change)
    assert made.status == "partial"
    with pytest.raises(BridgeError, match="is partial: this is a sparse checkout, without b"):
        apply(tools, made)

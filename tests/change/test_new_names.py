"""A name that is free in its scope can still mean something to the language, or to code that asks an object for it."""

from contextlib import nullcontext

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import change

FIELD = "class A:\n    def __init__(self): self.x = 1\n"
METHOD = "class A:\n    def run(self): ...\na = A()\na.run()\n"
GO = 'package m\n\ntype T struct{}\n\nfunc (t T) Name() string { return "" }\n\nfunc setup() {}\n'
STORED = 'package m\n\nimport "encoding/json"\n\ntype T struct{ name string }\n\nvar b, _ = json.Marshal(T{})\n'


@pytest.mark.parametrize(
    ("path", "code", "target", "new", "reason"),
    [
        ("m.py", FIELD + "a = A()\na.y = 7\n", "A.x", "y", "on its objects already: m.py:4"),
        ("m.py", FIELD + 'getattr(A(), "y", None)\n', "A.x", "y", "on its objects already: m.py:3"),
        ("m.py", METHOD + 'def end(one): return hasattr(one, "close")\nend(a)\n', "A.run", "close", "already: m.py:5"),
        ("m.js", "class A { static total() {} }\nA.total(A.name)\n", "A.total", "name", "already: m.js:2"),
        ("m.js", "class A { after() {} }\nnew A().after()\n", "A.after", "then", "looks for `then`"),
        ("m.go", GO, "T.Name", "String", "looks for `String`"),
        ("m.go", GO, "setup", "init", "looks for `init`"),
        ("m.go", STORED, "T.name", "Name", "may be serialised"),
    ],
)
def test_a_name_that_would_be_found_holds_a_rename_back(serverless, path, code, target, new, reason):
    answer = change(serverless({path: code}), "rename", target, new)
    assert not answer.details["written"]
    assert reason in answer.text


@pytest.mark.parametrize(
    ("path", "code", "target", "new"),
    [
        ("m.py", FIELD + "class B: ...\nb = B()\nb.y = 7\n", "A.x", "y"),
        ("m.py", METHOD + 'def end(one): return hasattr(one, "close")\nend(open("f"))\n', "A.run", "close"),
        ("m.py", METHOD + "a.start()\n", "A.run", "start"),
        ("m.js", "function after() {}\nafter()\n", "after", "then"),
        ("m.go", STORED, "T.name", "label"),
    ],
)
def test_the_name_on_other_objects_does_not(serverless, path, code, target, new):
    answer = change(serverless({path: code}), "rename", target, new)
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(
    ("path", "code", "target", "new"),
    [
        ("m.cpp", "int y = 7;\nstruct A { int x; int f() { return x + y; } };\n", "A.x", "y"),
        ("A.java", "class A { static int f() {}\n  class B { int g() { return f(); } } }\n", "A.B.g", "f"),
        ("A.java", "import static java.lang.Math.*;\nclass A { int n; double f() { return PI; } }\n", "A.n", "PI"),
    ],
)
def test_a_member_may_not_hide_what_its_type_uses_by_a_bare_name(serverless, path, code, target, new):
    with pytest.raises(BridgeError, match=f"is taken, at {path}:2"):
        change(serverless({path: code}), "rename", target, new)


def test_a_parameter_or_a_call_of_that_name_is_not_hidden_by_a_java_field(serverless):
    code = "import static java.lang.Math.*;\nclass A { int n; int f(int max) { return max(max, 1); } }\n"
    answer = change(serverless({"A.java": code}), "rename", "A.n", "max")
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(("before", "is_free"), [("t.", True), ("// See t.", False)])
def test_a_go_method_on_a_line_of_its_own_does_not_take_a_function_s_name(serverless, before, is_free):
    tools = serverless({"m.go": f"{GO}\nfunc f(t T) {{\n\t{before}\n\t\tName()\n}}\n"})
    with nullcontext() if is_free else pytest.raises(BridgeError, match="is taken"):
        assert change(tools, "rename", "setup", "Name").details["written"]


def test_the_last_of_many_uses_of_the_new_name_counts_too(serverless):
    code = FIELD + "class B: ...\nb, a = B(), None\n" + "b.y\n" * 250 + "A().y = 7\n"
    assert "on its objects already: m.py:255" in change(serverless({"m.py": code}), "rename", "A.x", "y").text


@pytest.mark.parametrize(
    ("files", "target", "place"),
    [
        ({"p/__init__.py": "def old(): ...\n", "p/new.py": ""}, "old", "p/new.py:1"),
        ({"p/__init__.py": "def old(): ...\n", "p/new/__init__.py": ""}, "old", "p/new/__init__.py:1"),
        ({"a.py": "def _old(): ...\n", "u.py": "def new(): ...\nfrom a import *\nnew()\n"}, "_old", "u.py:1"),
    ],
)
def test_a_name_that_an_import_would_bind_again_is_taken(serverless, files, target, place):
    with pytest.raises(BridgeError, match=f"is taken, at {place}"):
        change(serverless(files), "rename", target, "new")


@pytest.mark.parametrize(("member", "is_written"), [("__size", False), ("size", True)])
def test_a_class_with_its_base_s_name_would_share_its_private_members(serverless, member, is_written):
    files = {"lib.py": "class A: ...\n", "m.py": f"import lib\nclass B(lib.A):\n    def f(self): self.{member} = 1\n"}
    assert change(serverless(files), "rename", "B", "A").details["written"] == is_written


@pytest.mark.parametrize(
    ("code", "target", "to"),
    [
        ("export class Rule { other = 1 }\n", "Rule.other", "else"),
        ("enum Kind { Table }\nnew Map()\n", "Kind.Table", "Map"),
    ],
)
def test_a_script_s_member_may_take_a_keyword_or_a_global_s_name(bridge, code, target, to):
    answer = change(bridge({"m.ts": code}), "rename", target, to)
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(
    ("code", "target", "to"),
    [
        ("class Rule { constructor(public a: 1) {} }\n", "Rule.a", "else"),
        ("enum Kind { A, B = Map.length }\n", "Kind.A", "Map"),
    ],
)
def test_unless_it_is_used_as_a_variable_there(serverless, code, target, to):
    with pytest.raises(BridgeError, match=r"not a legal name|is taken"):
        change(serverless({"m.ts": code}), "rename", target, to)

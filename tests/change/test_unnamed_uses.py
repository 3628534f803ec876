"""Uses that are easy to take for another symbol's, or that spell no name at all."""

import pytest

from pi_code_bridge.syntax import parsing
from support.marked import files_of
from support.refactors import change, contents
from support.servers import require

RUN = (
    "--- pkg/__init__.py\n--- pkg/plugin.py\ndef run(a, b): ...\n--- job.py\nclass Job:\n    def run(self, a, b): ...\n"
)
USE = "def use(one): one.run(3, 1)\n"
INTERFACE = "--- I.java\ninterface I { int f(int a, int b); }\n--- M.java\nclass M { void g() { %s } }\n"

HELD = {
    "a module that is passed": ("plugin.py:run", f"{RUN}--- m.py\nfrom pkg import plugin\n{USE}use(plugin)\n", "m.py"),
    "a module in a list": ("plugin.py:run", f"{RUN}--- m.py\nimport pkg.plugin\n{USE}ALL = [pkg.plugin]\n", "m.py"),
    "a namespace that is passed": (
        "a.mjs:run",
        '--- a.mjs\nexport function run(a, b) {}\n--- m.mjs\nimport * as all from "./a.mjs"\n'
        "class Job { run(a, b) {} }\nconst use = one => one.run(3, 1)\nuse(all)\n",
        "m.mjs",
    ),
    "an object that is mixed into a class": (
        "Mixin.go",
        "--- m.js\nconst Mixin = { go(a, b) {} }\nclass C { hi() { this.go(1, 2) } }\n"
        "Object.assign(C.prototype, Mixin)\n",
        "this.go",
    ),
    "a lambda": ("I.f", INTERFACE % "take((x, y) -> x - y);", "M.java:1"),
    "a method reference": ("I.f", INTERFACE % "I one = Math::floorDiv;", "M.java:1"),
    "an implementation that a macro writes": (
        "Tr.m",
        "--- m.rs\ntrait Tr { fn m(&self, a: u8, b: u8); }\n"
        "macro_rules! imp { ($t:ty) => { impl Tr for $t { fn m(&self, a: u8, b: u8) {} } } }\n",
        "macro_rules!",
    ),
    "an override in a class whose base is a parameter": (
        "Base.go",
        "--- m.py\nclass Base:\n    def go(self, a, b): ...\n"
        "def mix(base):\n    class Made(base):\n        def go(self, a, b): return a\n",
        "return a",
    ),
    "an override on a linked prototype": (
        "Base.go",
        "--- m.js\nfunction Base() {}\nBase.prototype.go = function (a, b) {}\nfunction Sub() {}\n"
        "inherits(Sub, Base)\nSub.prototype.go = function (a, b) {}\n",
        "Sub.prototype.go",
    ),
    "an import from a folder that is put on the path": (
        "tax",
        "--- scripts/lib/rates.py\ndef tax(a, b): ...\n--- test_m.py\nfrom rates import tax\ntax(3, 1)\n",
        "tax(3, 1)",
    ),
    "an import from a package that loads lazily": (
        "tax",
        "--- p/__init__.py\ndef __getattr__(name): ...\n--- p/rates.py\ndef tax(a, b): ...\n"
        "--- m.py\nfrom p import tax\ntax(3, 1)\n",
        "tax(3, 1)",
    ),
    "a module that is copied into another": (
        "a.js:run",
        '--- a.js\nexports.run = function (a, b) {}\n--- i.js\nObject.assign(exports, require("./a"))\n'
        '--- m.js\nclass Job { run(a, b) {} }\nconst i = require("./i")\ni.run(3, 1)\n',
        "i.run(3, 1)",
    ),
    "an alias behind a path": (
        "f",
        "--- src/a.rs\npub fn f(a: u8, b: u8) {}\n--- src/p.rs\npub use crate::a::f as g;\n"
        "--- src/main.rs\nmod a;\nmod p;\nfn main() { other::g(4, 1); }\n",
        "other::g",
    ),
}
WRITTEN = {
    "a module that is only patched": (
        "plugin.py:run",
        f"{RUN}--- m.py\nfrom pkg import plugin\n{USE}patch.object(plugin, 'other')\n",
        "one.run(3, 1)",
    ),
    "a lambda of another size": ("I.f", INTERFACE % "take(x -> x);", "int f(int b, int a)"),
    "an override in an anonymous class": (
        "B.m",
        "--- B.java\nclass B { void m(int a, int b) {} B b = new B() { void m(int x, int y) {} void m(int z) {} }; }\n",
        "void m(int y, int x) {} void m(int z)",
    ),
    "an enumeration's constants": ("E", "--- E.java\nenum E { A(3, 1); E(int a, int b) {} }\n", "A(1, 3)"),
}


@pytest.mark.parametrize("case", HELD)
def test_a_signature_is_held_back(serverless, case):
    target, text, shown = HELD[case]
    answer = change(serverless(files_of(text)), "signature", target, "b, a")
    assert not answer.details["written"]
    assert shown in answer.text.partition("\n")[2]


@pytest.mark.parametrize("case", WRITTEN)
def test_a_signature_is_written(serverless, project, case):
    target, text, result = WRITTEN[case]
    assert change(serverless(files_of(text)), "signature", target, "b, a").details["written"]
    assert result.encode() in b"".join(contents(project).values())


def test_without_a_server_the_field_of_an_embedded_type_is_in_doubt(serverless):
    code = "package m\ntype Inner struct{}\ntype Outer struct{ Inner }\nfunc f(o Outer) { _ = o.Inner }\n"
    answer = change(serverless({"m.go": code}), "rename", "m.go:2", "Core")
    assert not answer.details["written"]
    assert "o.Inner" in answer.text


def test_a_function_changes_with_the_one_that_is_imported_in_its_place(bridge, project):
    user = "try:\n    from fast import f\nexcept ImportError:\n    from slow import f\nf(3, 1)\n"
    tools = bridge({"fast.py": "def f(a, b): ...\n", "slow.py": "def f(a, b): ...\n", "m.py": user})
    answer = change(tools, "signature", "slow.py:f", "b, a")
    assert (project / "fast.py").read_text() == "def f(b, a): ...\n", answer.text


def test_a_subclass_may_put_our_class_in_an_attribute_that_is_called(bridge, project):
    code = """--- m.py
class Order:
    def total(self): ...
class Cart:
    def total(self): ...
class Base:
    maker = Cart
    def show(self): return self.maker().total()
class Sub(Base):
    maker = Order
"""
    change(bridge(files_of(code)), "rename", "Order.total", "amount")
    assert (project / "m.py").read_text() == files_of(code)["m.py"].replace("total", "amount")


@pytest.mark.parametrize(
    ("text", "target", "use"),
    [
        ("--- m.rs\nconst LIMIT: u8 = 1;\nfn f(n: u8) { match n { LIMIT => (), _ => () } }\n", "LIMIT", "match n"),
        (
            "--- a.c\nint count;\n--- b.c\nint f(void) {\n  extern int count;\n  return count;\n}\n",
            "a.c:count",
            "return",
        ),
    ],
)
def test_what_looks_like_a_local_variable_is_a_use(serverless, text, target, use):
    answer = change(serverless(files_of(text)), "delete", target)
    assert not answer.details["written"]
    assert use in answer.text


@pytest.mark.parametrize(("operation", "to"), [("rename", "store"), ("signature", "b, a"), ("delete", None)])
@pytest.mark.parametrize(
    ("code", "target", "is_written"),
    [
        ("class C { onSave(a, b) {} go(k) { this[k](3, 1) } }", "C.onSave", False),
        ("class B { go(k) { this['on' + k]?.(3, 1) } }\nclass C extends B { onSave(a, b) {} }", "C.onSave", False),
        ("class C { onSave(a, b) {} go(k) { this[`on${k}`].call(this) } }", "C.onSave", False),
        ("const table = { onSave(a, b) {} }\nconst pick = k => table[k]", "table.onSave", False),
        ("class C { onSave(a, b) {} go(k) { this[`get${k}`](); this[kRun](); return this[k] } }", "C.onSave", True),
    ],
)
def test_a_subscript_that_can_spell_the_name_holds_a_change_back(serverless, code, target, is_written, operation, to):
    answer = change(serverless({"m.js": code}), operation, target, to)
    assert answer.details["written"] == is_written, answer.text


def test_a_keyword_that_a_subclass_passes_on_is_a_use_of_the_parameter(serverless):
    code = """--- m.py
class Base:
    def __init__(self, amount): ...
class Sub(Base):
    def __init__(self, **rest): super().__init__(**rest)
Sub(amount=1)
"""
    answer = change(serverless(files_of(code)), "rename", "Base.__init__.amount", "value")
    assert not answer.details["written"]
    assert "Sub(amount=1)" in answer.text


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (
            "m.go",
            'package m\ntype B struct{}\nfunc (B) Save() {}\nfunc f(v reflect.Value) { v.MethodByName("Save") }\n',
        ),
        ("B.java", 'class B { void Save() {} void f() { B.class.getMethod("Save"); } }\n'),
        ("B.cs", 'class B { void Save() {} void F() { typeof(B).GetMethod("Save"); } }\n'),
    ],
)
def test_a_name_that_is_given_to_reflection_is_a_row(serverless, path, code):
    assert '("Save")' in serverless({path: code}).tool("code_nav_find_references", symbol="B.Save").text


@pytest.mark.parametrize(("operation", "to"), [("rename", "Start"), ("signature", "b, a"), ("delete", None)])
@pytest.mark.parametrize(
    ("text", "is_written"),
    [
        (
            "--- m.go\npackage m\ntype T struct{}\nfunc (T) Run(a, b int) {}\n"
            '--- m_test.go\npackage m\nconst program = `package main\nimport "m"\nfunc main() { m.T{}.Run(1, 2) }`\n',
            False,
        ),
        ('--- m.py\ndef Run(a, b): ...\n--- test_m.py\nCOMMAND = ["python", "-c", "import m; m.Run(1, 2)"]\n', False),
        ('--- m.py\ndef Run(a, b): ...\n--- test_m.py\nHELP = "import the data, then Run() it"\n', True),
    ],
)
def test_a_program_in_a_string_holds_a_change_back(serverless, text, is_written, operation, to):
    answer = change(serverless(files_of(text)), operation, "Run", to)
    assert answer.details["written"] == is_written, answer.text


CART = "class Cart:\n    def total(self, a, b): return self.total(a, b)\n"
SCRIPT_CART = "class Cart { total(a, b) { this.total(a, b) } }\nconst cart = new Cart()\n"


@pytest.mark.parametrize(
    ("path", "code", "use"),
    [
        ("m.py", CART, 'Sub = type("Sub", (Cart,), {"total": print})'),
        ("m.py", CART, "double = mock.Mock(total=print)"),
        ("m.py", CART, 'double = Mock(**{"total.return_value": 5})'),
        ("m.py", CART + "call = methodcaller(name)\n", 'name = "total"'),
        ("m.js", SCRIPT_CART, 'Reflect.has(cart, "total")'),
        ("m.js", SCRIPT_CART, 'if ("total" in cart) go()'),
        ("m.js", SCRIPT_CART, 'Object.defineProperty(Cart.prototype, "total", {})'),
        ("m.js", SCRIPT_CART, "Object.assign(cart, { total() {} })"),
        ("m.c", "int total(void) { return 1; }\n", 'int other(void) __attribute__((alias("total")));'),
    ],
)
def test_a_name_that_is_set_or_asked_for_while_the_program_runs_holds_a_rename_back(serverless, path, code, use):
    target = "total" if path == "m.c" else "Cart.total"
    answer = change(serverless({path: f"{code}{use}\n"}), "rename", target, "amount")
    assert not answer.details["written"]
    assert use in answer.text


@pytest.mark.parametrize(("declared", "is_written"), [("Cart", False), ("Bill", True)])
def test_a_computed_call_on_an_object_of_the_class_holds_a_signature_back(serverless, declared, is_written):
    code = "class Cart { sub(a: 1, b: 1) {} }\nclass Bill {}\nconst run = (one: %s, key: any) => one[key](1, 1)\n"
    answer = change(serverless({"m.ts": code % declared}), "signature", "Cart.sub", "b: 1, a: 1")
    assert ("looked up by name at m.ts:3" not in answer.text) == is_written, answer.text


def test_a_field_that_a_format_reads_from_the_object_s_table_holds_a_rename_back(serverless):
    code = 'class Cart:\n    def __init__(self): self.size = 1\ncart = Cart()\n"%(size)s" % cart.__dict__\n'
    answer = change(serverless({"m.py": code}), "rename", "Cart.size", "n")
    assert not answer.details["written"]


def test_a_field_that_a_script_s_constructor_sets_is_renamed(serverless, project):
    code = "class Box { constructor() { this.size = 1 } get() { return this.size } }\nnew Box().size\n"
    assert change(serverless({"m.js": code}), "rename", "Box.size", "count").details["written"]
    assert (project / "m.js").read_text() == code.replace("size", "count")


def test_a_file_that_uses_an_alias_and_cannot_be_parsed_is_a_gap(serverless, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_BYTES", 100)
    user = "from alias import other\nother()\n" + "# more\n" * 20
    tools = serverless({"m.py": "def work(): ...\n", "alias.py": "from m import work as other\n", "user.py": user})
    answer = tools.tool("code_nav_find_references", symbol="m.py:work")
    assert answer.status == "partial"
    assert "user.py was not parsed" in answer.text


@pytest.mark.parametrize(
    ("lookup", "is_written"),
    [
        ('if name := {"old": "NEW"}.get(key): return globals()[name]', True),
        ('name = {"old": "NEW"}[key]\n    return globals()[name]', True),
        ('return [globals()[name] for name in ("NEW", "OLD")]', True),
        ('name = {"old": "NEW"}.get(key, key)\n    return globals()[name]', False),
        ('name = {"old": "NEW", **key}["a"]\n    return globals()[name]', False),
        ('name = "wo"\n    name += key\n    return globals()[name]', False),
        ('name = f"wo{key}"\n    return globals()[name]', False),
        ('for name in ("work", "NEW"): globals()[name]', False),
        ('if not key: key = "NEW"\n    return globals()[key]', False),
    ],
)
def test_a_lookup_reaches_only_the_names_that_its_variable_can_hold(serverless, lookup, is_written):
    answer = change(serverless({"m.py": f"def work(): ...\ndef find(key):\n    {lookup}\n"}), "rename", "work", "job")
    assert answer.details["written"] == is_written, answer.text


def test_a_base_that_is_made_with_the_class_s_name_follows_it(serverless, project):
    code = 'from collections import namedtuple\nclass Point(namedtuple("Point", "x y")): ...\n'
    answer = change(serverless({"m.py": code}), "rename", "Point", "Other")
    assert (project / "m.py").read_text() == code.replace("Point", "Other"), answer.text


@pytest.mark.parametrize(("given", "is_written"), [("A(1, 2)", False), ("B(1, 2)", True)])
@pytest.mark.parametrize("copier", ["type(one)", "one.__class__"])
def test_the_type_of_an_object_that_arrives_is_called_for_its_constructor(serverless, copier, given, is_written):
    code = f"""--- m.py
from util import copy
class A:
    def __init__(self, a, b): self.a, self.b = a, b
class B: ...
copy({given})
--- util.py
def copy(one): return {copier}(one.a, one.b)
"""
    answer = change(serverless(files_of(code)), "signature", "A.__init__", "self, b, a")
    assert answer.details["written"] == is_written, answer.text
    assert (copier in answer.text) != is_written


def test_a_constant_is_renamed_where_it_gives_a_format_s_width(serverless, project):
    code = 'const WIDE: usize = 3;\nfn main() { println!("{:>WIDE$} {:.WIDE$}", 1, 2.0); }\n'
    answer = change(serverless({"main.rs": code}), "rename", "WIDE", "SIZE")
    assert (project / "main.rs").read_text() == code.replace("WIDE", "SIZE"), answer.text


def test_a_shorthand_is_renamed_in_a_rust_file_of_no_crate(bridge, project):
    require("rust-analyzer")
    code = "struct P { width: i32 }\nfn main() { let width = 1; let _ = P { %s }; }\n"
    answer = change(bridge({"main.rs": code % "width"}, approved=True), "rename", "P.width", "w")
    assert (project / "main.rs").read_text() == code.replace("width:", "w:") % "w: width", answer.text


def test_a_call_of_super_is_not_doubted_for_a_look_alike(serverless):
    code = """from abc import abstractmethod
class Base:
    @abstractmethod
    def first(self): ...
    @abstractmethod
    def last(self): ...
class Leaf(Base):
    def __init__(self, value): ...
class Branch(Base):
    def __init__(self, value): ...
class Node(Branch):
    def __init__(self): super().__init__([])
"""
    answer = change(serverless({"m.py": code}), "signature", "Leaf.__init__", "self, *, value")
    assert answer.details["written"], answer.text

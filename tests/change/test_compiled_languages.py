"""What a change must know of Rust, Java, C and C++. `«old¦new»` is rewritten text."""

from contextlib import nullcontext
from itertools import pairwise

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import change, contents
from support.servers import require
from support.versions import versions

CARGO = '--- Cargo.toml\n[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
TWO_TRAITS = """--- src/lib.rs
pub trait Price { fn «total¦fresh»(&self) -> u32; }
pub trait Weight { fn total(&self) -> u32; }
pub struct A;
impl Price for A { fn «total¦fresh»(&self) -> u32 { 1 } }
impl Weight for A { fn total(&self) -> u32 { 2 } }
"""
WRITTEN = {
    "one of two traits' methods": ("Price.total", TWO_TRAITS),
    "a shorthand among a macro's tokens": (
        "Cart.total",
        """--- src/lib.rs
pub struct Cart { pub «total¦fresh»: u32 }
pub fn all(total: u32) -> Vec<Cart> { vec![Cart { «total¦fresh: total» }] }
pub fn show(total: u32, cart: u8) { println!("{}", if cart == Kind::Big { total } else { 0 }); }
""",
    ),
    "a field that only a label names": (
        "Cart.total",
        """--- src/lib.rs
pub struct Cart { «total¦fresh»: u32 }
impl Cart { fn show(&self, out: Out) { out.field("total", &self.«total¦fresh»); } }
""",
    ),
    "a doctest in a block comment": (
        "tax",
        "--- src/lib.rs\n/**\n * ```\n * shop::«tax¦fresh»();\n * ```\n */\npub fn «tax¦fresh»() {}\n",
    ),
    "a doctest's literals": (
        "Cart.total",
        """--- src/lib.rs
/// ```
/// use shop::Cart;
/// let cart = Cart { «total¦fresh»: 2 };
/// assert_ne!(cart.«total¦fresh», Cart::new().«total¦fresh»);
/// ```
pub struct Cart { pub «total¦fresh»: u32 }
impl Cart { pub fn new() -> Self { Self { «total¦fresh»: 0 } } }
struct Bill { total: u32 }
const FREE: Bill = Bill { total: 0 };
""",
    ),
    "a doctest's shorthand, beside a getter": (
        "src/lib.rs:7:19",
        """--- src/lib.rs
/// ```
/// use shop::Cart;
/// let total = 1;
/// let cart = Cart { «total¦fresh: total» };
/// cart.total();
/// ```
pub struct Cart { «total¦fresh»: u32 }
--- src/getters.rs
impl crate::Cart { pub fn total(&self) {} }
""",
    ),
    "a type on the way to what is imported": (
        "Rules.Checks",
        """--- src/shop/Rules.java
package shop;
import static shop.Rules.«Checks¦fresh».*;
public class Rules { public static class «Checks¦fresh» { public enum Kind { A } } }
--- src/app/A.java
package app;
import shop.Rules.«Checks¦fresh».Kind;
import static shop.Rules.«Checks¦fresh».*;
import static shop.Rules.«Checks¦fresh».Kind.A;
import other.Checks.Kind;
""",
    ),
    "an enumeration whose variants are imported": (
        "Kind",
        """--- src/lib.rs
mod kinds;
use crate::kinds::«Kind¦fresh»::*;
--- src/kinds.rs
pub enum «Kind¦fresh» { Small }
""",
    ),
    "a call beside a variable of its name": (
        "A.next",
        "--- A.java\nclass A { int «next¦fresh»() { int fresh, next = 0; return next + «next¦fresh»(); } }\n",
    ),
    "a doctest's own implementation": (
        "Price.total",
        """--- src/lib.rs
/// ```
/// impl shop::Price for A { fn «total¦fresh»(&self) {} }
/// impl B { fn total(&self) {} }
/// ```
pub trait Price { fn «total¦fresh»(&self); }
""",
    ),
    "static imports": (
        "Rules.Checks.valid",
        """--- src/main/java/shop/Rules.java
package shop;
public class Rules { public static class Checks { public static void «valid¦fresh»() {} } }
--- src/main/java/app/A.java
package app;
import static shop.Rules.Checks.«valid¦fresh»;
class A { void f() { «valid¦fresh»(); } }
--- src/main/java/app/B.java
package app;
import static shop.Rules.Checks.*;
class B { void f() { «valid¦fresh»(); } }
""",
    ),
    "a package in two source sets": (
        "Line",
        """--- src/main/java/shop/Cart.java
package shop;
class «Line¦fresh» {}
--- src/test/java/shop/CartTest.java
package shop;
class CartTest { «Line¦fresh» line; }
""",
    ),
    "a getter of a comparable, serialisable class": (
        "Cart.isEmpty",
        """--- Cart.java
class Cart implements Comparable<Cart>, Serializable { public boolean «isEmpty¦fresh»() { return true; } }
""",
    ),
    "a field under a base that cannot be read": (
        "Cart.lines",
        "--- Cart.java\nclass Cart extends Widget { int «lines¦fresh»; int f() { return «lines¦fresh»; } }\n",
    ),
    "a destructor": (
        "cart.hpp:1:8",
        """--- cart.hpp
struct «Cart¦fresh» { ~«Cart¦fresh»(); };
--- cart.cpp
#include "cart.hpp"
«Cart¦fresh»::~«Cart¦fresh»() {}
void end(«Cart¦fresh» *cart) { cart->~«Cart¦fresh»(); }
""",
    ),
    "an overload whose body is in another file": (
        "cart.hpp:3",
        """--- cart.hpp
struct Cart {
  int «last¦fresh»() const;
  int «last¦fresh»(int n) { return n; }
};
--- cart.cpp
#include "cart.hpp"
int Cart::«last¦fresh»() const { return 0; }
""",
    ),
}
RUST_TYPE = "#[derive(Clone, Debug)]\npub struct Cart(Vec<u8>);\nimpl Cart { fn size(&self) {} }\n"
HELD = {
    "a derived method": ("m.rs", RUST_TYPE + "fn f(c: Cart) { c.clone(); }", "Cart.size", "clone", "take its place"),
    "a method behind Deref": (
        "m.rs",
        RUST_TYPE + "impl Deref for Cart {}\nfn f() { make().len(); }",
        "Cart.size",
        "len",
        "take its place at m.rs:5",
    ),
    "a library base's method": (
        "m.cpp",
        "struct Cart : std::vector<int> { int _count(); };\nint f(Cart c) { return c._count() + c.size(); }",
        "Cart._count",
        "size",
        "take its place at m.cpp:2",
    ),
    "a method of every object": ("A.java", "class A { String show() {} }", "A.show", "toString", "looks for"),
    "a library trait's method": (
        "m.rs",
        "struct A;\nimpl Visitor for A { fn visit(&self) {} }\nfn f(a: A) { a.visit() }",
        "A.visit",
        "fresh",
        "overrides Visitor.visit",
    ),
    "a standard interface's method": (
        "A.java",
        "class A implements Runnable { public void run() { run(); } }",
        "A.run",
        "fresh",
        "overrides Runnable.run",
    ),
    "a type in derived text": (
        "m.rs",
        RUST_TYPE + '#[test]\nfn t() { assert_eq!(show(), "Cart([])"); }',
        "Cart",
        "Basket",
        "likely (1)",
    ),
    "a variant in derived text": (
        "m.rs",
        '#[derive(Debug)]\nenum Kind { Small }\n#[test]\nfn t() { assert_eq!(show(), "Some(Small)"); }',
        "Kind.Small",
        "Tiny",
        "likely (1)",
    ),
    "a name that a macro spells": (
        "m.c",
        'enum color { RED };\n#define NAME(c) #c\nint f(void) { return strcmp(NAME(RED), "RED"); }',
        "RED",
        "PINK",
        "possible (1)",
    ),
    "a path in an attribute": (
        "m.rs",
        'struct A { #[serde(default = "A::none")] n: u8 }\nimpl A { fn none() {} }',
        "A.none",
        "fresh",
        "possible (1)",
    ),
    "a nested type's binary name": (
        "A.java",
        'class A { class Item {} Object f() { return load("A$Item"); } }',
        "A.Item",
        "Entry",
        "another spelling",
    ),
    "an override in a template": (
        "m.cpp",
        "struct Base { virtual int total(); };\ntemplate <class T> struct Logged : T { int total(); };",
        "Base.total",
        "fresh",
        "possible (1)",
    ),
}


def check_written(tools, project, after, *call, **more):
    answer = change(tools, *call, **more)
    assert answer.details["written"], answer.text
    assert {path: data.decode() for path, data in contents(project).items() if path in after} == after


@pytest.mark.parametrize("case", WRITTEN)
def test_a_rename_is_finished(serverless, project, case):
    target, text = WRITTEN[case]
    before, after = versions(CARGO + text)
    check_written(serverless(before), project, after, "rename", target, "fresh")


@pytest.mark.parametrize("case", HELD)
def test_a_rename_is_held_back(serverless, case):
    path, code, target, new, reason = HELD[case]
    answer = change(serverless({path: code + "\n"}), "rename", target, new)
    assert (answer.details["written"], reason in answer.text) == (False, True), answer.text


@pytest.mark.parametrize("target", ["A.total", "A.total.n"])
def test_the_methods_of_two_traits_are_not_one_target(serverless, target):
    before, _ = versions(TWO_TRAITS.replace("&self", "&self, n: u8"))
    assert "ambiguous: 2 definitions" in change(serverless(before), "rename", target, "fresh").text


def test_a_rust_module_is_renamed_with_its_file_or_folder_and_its_doctests(bridge, project):
    require("rust-analyzer")
    code = "pub mod %s;\n/// ```\n/// shop::%s::tax();\n/// ```\npub fn f(taxes: u8) -> u8 { %s::tax(); taxes }\n"
    files = {"src/lib.rs": code.replace("%s", "taxes") + "mod old;\n", "src/taxes.rs": "pub fn tax() {}\n"}
    tools = bridge(versions(CARGO)[0] | files | {"src/old/mod.rs": "fn g() {}\n"}, approved=True)
    check_written(tools, project, {"src/new/mod.rs": "fn g() {}\n"}, "rename", "old", "new")
    after = {"src/lib.rs": code.replace("%s", "levies") + "mod new;\n", "src/levies.rs": "pub fn tax() {}\n"}
    check_written(tools, project, after, "rename", "taxes", "levies")


def test_a_call_in_a_macro_gets_the_argument_and_the_macro_s_uses_do_not(bridge, project):
    require("clangd")
    before, after = versions("""--- a.c
int tax(«int x¦int x, int rate») { return x; }
#define TAXED(v) (tax(«v + sizeof(")")¦v + sizeof(")"), 1») + 1)
int main(void) { return TAXED(0); }
""")
    check_written(
        bridge(before, approved=True), project, after, "signature", "tax", "int x, int rate", values=["rate=1"]
    )


@pytest.mark.parametrize(
    ("path", "code", "is_free"),
    [
        ("m.rs", "fn f<'x>(raw: &'x str, out: x::Out) -> usize { let x = raw.trim(); x.len() }", True),
        ("m.rs", "fn f(raw: &str) -> usize { let x = raw.trim(); x.len() + raw.len() }", False),
        ("m.rs", "fn f(raw: &str) -> usize { let x = x(raw); x }", False),
        ("m.py", "def f(raw):\n    key = lambda x: -x\n    return sorted(raw, key=key)", True),
        ("m.py", "def f(raw):\n    return map(lambda x: raw, [])", False),
        ("m.py", "def f(raw):\n    x = 1", False),
        ("m.ts", "function f(raw: (x: number) => void) { const { x: y } = raw; return y }", True),
        ("m.js", "function f(raw) { let x = 1; return x }", False),
        ("m.js", "function f(raw) { if (a) { var x = 1 } return 2 }", False),
    ],
)
def test_a_parameter_may_take_a_name_that_never_meets_it(serverless, path, code, is_free):
    tools = serverless({path: code + "\n"})
    with nullcontext() if is_free else pytest.raises(BridgeError, match="is taken"):
        assert change(tools, "rename", "f.raw", "x").details["written"]


@pytest.mark.parametrize("target", ["A.count", "A.measure"])
@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("A.java", "class A { int count; int measure() { this.count = 1; return count; } }"),
        ("m.rs", "struct A { count: u8 }\nimpl A { fn measure(&self) -> u8 { self.count } }"),
    ],
)
def test_a_field_and_a_method_may_come_to_share_a_name(serverless, project, path, code, target):
    old, new = ("count", "measure") if target == "A.count" else ("measure", "count")
    check_written(serverless({path: code}), project, {path: code.replace(old, new)}, "rename", target, new)


def test_clangd_without_a_database_sees_a_header_that_an_earlier_change_wrote(bridge, project):
    require("clangd")
    header = "#pragma once\n#include <regex>\n%sstruct Node {\n  int %s();\n};\nNode *first();\n"
    user = '#include "node.hpp"\nint f() { return first()->%s(); }\n'
    tools = bridge({"node.hpp": header % ("", "text"), "use.cpp": user % "text"}, approved=True)
    for turn, (old, new) in enumerate(pairwise(("text", "words", "letters"))):
        above = "\n" * turn + f"struct Other {{ int {old}(); }};\n"
        tools.write({"node.hpp": header % (above, old)})
        after = {"node.hpp": header % (above, new), "use.cpp": user % new}
        check_written(tools, project, after, "rename", f"Node.{old}", new)


def test_clangd_renames_a_type_in_its_destructor(bridge, project):
    require("clangd")
    target, text = WRITTEN["a destructor"]
    before, after = versions(text)
    check_written(bridge(before, approved=True), project, after, "rename", target, "fresh")


def test_a_macro_that_pastes_the_name_together_holds_a_signature_back(bridge):
    require("clangd")
    code = "int tax(int a, int b) { return a; }\n#define CALL(n) t##n(2, 1)\n#define ONE tax(1, 2)\n"
    tools = bridge({"a.c": code + "int main(void) { return CALL(ax); }\n"}, approved=True)
    assert "named at a.c:4" in change(tools, "signature", "tax", "int b, int a").text


@pytest.mark.parametrize(
    ("path", "use", "is_held"),
    [
        ("a.cpp", "void f(std::vector<Cart> v) { v.emplace_back(2, 1); }", True),
        ("a.cpp", "void f(std::vector<int> v) { v.emplace_back(2); }", False),
        ("A.java", "class B { Object c = Cart.class.getConstructor(int.class, int.class); }", True),
        ("A.java", "class B { Object c = B.class.getConstructor(int.class, int.class); }", False),
    ],
)
def test_a_library_may_pass_a_constructor_its_arguments(serverless, path, use, is_held):
    tools = serverless({path: f"class Cart {{\n  Cart(int a, int b) {{}}\n}};\n{use}\n"})
    assert (f"named at {path}:4" in change(tools, "signature", f"{path}:2", "int b, int a").text) == is_held


def test_a_rust_file_that_cannot_be_read_holds_a_module_s_rename_back(bridge):
    require("rust-analyzer")
    files = {"src/lib.rs": "mod taxes;\n", "src/taxes.rs": "", "src/old.rs": "use crate::taxes;\n".encode("utf-16")}
    answer = change(bridge(versions(CARGO)[0] | files, approved=True), "rename", "taxes", "levies")
    assert (answer.details["written"], "src/old.rs" in answer.text) == (False, True), answer.text

"""Without a server. In each source every match of the name means the symbol, though syntax barely shows it."""

import re

import pytest

from support.marked import files_of
from support.refactors import change, contents
from support.versions import versions

CASES = {
    "a Ruby class without a name": (
        "Cart.total",
        """
        --- a.rb
        class Cart
          def total; 1; end
        end
        c = Class.new(Cart) do
          def total; super + 1; end
        end
        """,
    ),
    "a module that is prepended": (
        "Cart.total",
        """
        --- a.rb
        class Cart
          def total; 1; end
        end
        module Loud
          def total; super + 1; end
        end
        Cart.prepend(Loud)
        """,
    ),
    "a PHP class without a name": (
        "Cart.total",
        """
        --- a.php
        <?php
        class Cart { function total() { return 1; } }
        $c = new class extends Cart { function total() { return 2; } };
        """,
    ),
    "a PHP callable": (
        "Cart.total",
        """
        --- a.php
        <?php
        class Cart { function total() { return 1; } }
        $c = new Cart(); call_user_func([$c, 'total']);
        echo "{$c->total()}"; $f = $c->total(...); $c?->total();
        """,
    ),
    "a promoted parameter": (
        "Cart.total",
        """
        --- a.php
        <?php
        class Cart { function __construct(public int $total) { echo $total; } }
        $c = new Cart(total: 1); echo $c->total;
        """,
    ),
    "an extension method": (
        "Ext.Total",
        """
        --- a.cs
        static class Ext { public static int Total(this Cart c) => 1; }
        class Cart { int Gross(Cart c) => c.Total() + this.Total(); }
        """,
    ),
    "an object initializer": (
        "Cart.Total",
        """
        --- a.cs
        class Cart { public int Total { get; set; } }
        class U { object F(object o) {
          var c = new Cart { Total = 1 }; Cart d = new() { Total = 2 };
          return o is Cart { Total: 3 }; } }
        """,
    ),
    "an attribute's short name": (
        "AuditAttribute",
        """
        --- a.cs
        class AuditAttribute : System.Attribute {}
        [Audit] class U {}
        """,
    ),
    "a Kotlin object expression": (
        "Cart.total",
        """
        --- a.kt
        open class Cart { open fun total() = 1 }
        val c = object : Cart() { override fun total() = 2 }
        """,
    ),
    "an extension function": (
        "total",
        """
        --- a.kt
        class Cart
        fun Cart.total() = 1
        fun f(c: Cart) = c.total()
        """,
    ),
    "a call in an anonymous subclass": (
        "Cart.total",
        """
        --- Cart.java
        class Cart { int total() { return 1; } }
        --- U.java
        class U { Object o = new Cart() { int g() { return total(); } }; }
        """,
    ),
    "an annotation's element": (
        "Note.value",
        """
        --- Note.java
        @interface Note { String value(); }
        @Note(value = "x") class U {}
        """,
    ),
    "a call through Deref": (
        "Cart.total",
        """
        --- a.rs
        struct Cart; impl Cart { fn total(&self) -> u8 { 1 } }
        struct Boxed(Cart);
        impl std::ops::Deref for Boxed { type Target = Cart; fn deref(&self) -> &Cart { &self.0 } }
        fn f(b: Boxed) { b.total(); }
        """,
    ),
    "a function in an attribute": (
        "total",
        """
        --- a.rs
        fn total() -> u8 { 1 }
        #[derive(Deserialize)] struct C { #[serde(default = "total")] n: u8 }
        """,
    ),
    "a trait for every type": (
        "Ext.total",
        """
        --- a.rs
        trait Ext { fn total(&self) -> u8 { 1 } }
        impl<T> Ext for T {}
        struct Cart;
        fn f(c: Cart, s: String) { c.total(); s.total(); }
        """,
    ),
}
WRITTEN = (
    "a Ruby class without a name",
    "a PHP class without a name",
    "a promoted parameter",
    "a Kotlin object expression",
)


@pytest.mark.parametrize("case", CASES)
def test_a_rename_is_whole_or_is_held_back(serverless, project, case):
    target, text = CASES[case]
    answer = change(serverless(files := files_of(text)), "rename", target, "Fresh")
    assert answer.details["written"] == (case in WRITTEN), answer.text
    old = rf"\b{target.rpartition('.')[2]}\b" if case in WRITTEN else "(?!)"
    assert contents(project) == {path: re.sub(old, "Fresh", code).encode() for path, code in files.items()}


@pytest.mark.parametrize("target", ["cart.ts:1:18", "tax.ts:2:13"])
def test_an_interface_is_renamed_with_what_other_files_add_to_it(serverless, target):
    files = {
        "cart.ts": "export interface Extras {}\nexport const none: Extras[] = [];\n",
        "tax.ts": 'declare module "./cart" {\n  interface Extras { tax?: number }\n}\nexport {};\n',
        "gift.ts": "declare module './cart' {\n  interface Extras { gift?: number }\n}\nexport {};\n",
    }
    apart = {"other.ts": 'declare module "vue" {\n  interface Extras {}\n}\nexport {};\n'}
    project = serverless(files | apart)
    answer = project.tool("code_change", operation="rename", target=target, to="Options")
    expected = {name: text.replace("Extras", "Options") for name, text in files.items()} | apart
    assert {name: (project.cwd / name).read_text() for name in expected} == expected, answer.text


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("Cart.size", "--- m.cpp\nstruct Cart { int «size¦fresh»; Cart(int size) : «size¦fresh»(size) {} };\n"),
        (
            "cart.total",
            """
            --- main.rs
            mod cart { pub fn «total¦fresh»() -> u8 { 1 } }
            mod user { use super::cart::«total¦fresh»; fn run() { «total¦fresh»(); } }
            fn main() { println!("{}", cart::«total¦fresh»()); }
            """,
        ),
    ],
)
def test_an_initialiser_and_an_inline_module_lead_to_the_symbol(serverless, project, target, text):
    before, after = versions(text)
    answer = change(serverless(before), "rename", target, "fresh")
    assert {path: (project / path).read_text() for path in after} == after, answer.text


@pytest.mark.parametrize(("line", "name"), [("1:17", "F"), ("2:18", "M")])
def test_a_rust_field_and_its_getter_are_two_symbols(serverless, project, line, name):
    code = (
        "pub struct It { F: usize }\nimpl It { pub fn M(&self) -> usize { self.F } }\n"
        "pub fn f(a: It) -> usize { a.M() + a.F + It::M(&a) }\n"
    )
    tools = serverless({"lib.rs": code.replace("F", "len").replace("M", "len")})
    tools.tool("code_change", operation="rename", target=f"lib.rs:{line}", to="count")
    assert (project / "lib.rs").read_text() == code.replace(name, "count").replace("F", "len").replace("M", "len")

"""Every match of a name is a row of some certainty, or is counted. A mark's name is the certainty of its row."""

import pytest
from inline_snapshot import snapshot

from support.certainties import assert_rows
from support.marked import files_of

CASES = {
    "an item of a list that has no declared type": (
        "Indent.process",
        """
        --- m.py
        class Strip:
            def process(self, text): ...
        class Indent:
            def process(self, text): ...
        class Stack:
            def __init__(self):
                self.steps = []
                self.steps.append(Strip())
                self.strips: list[Strip] = []
            def run(self):
                for step in self.steps:
                    step.‹possible›process("")
                for one in self.strips:
                    one.process("")
        Stack().steps.append(Indent())
        """,
    ),
    "a function that is called as the parameter that takes it": (
        "commas.match",
        """
        --- m.py
        def group(tokens, match):
            return ‹dispatch›match(tokens)
        def commas(tokens):
            def match(token): ...
            group(tokens, ‹confirmed›match)
        """,
    ),
    "an override and the base's callers": (
        "Sub.f",
        """
        --- m.py
        class Base:
            def ‹definition›f(self): ...
        class Sub(Base):
            def f(self): ...
        class Sibling(Base):
            def f(self):
                super().f()
        class Plain(Base):
            def go(self):
                self.f()
        def use(b: Base):
            b.‹dispatch›f()
        def use_sub(s: Sub):
            s.‹confirmed›f()
        def use_sibling(s: Sibling):
            s.f()
        """,
    ),
    "a base and its overrides' callers": (
        "Base.f",
        """
        --- m.py
        class Base:
            def f(self): ...
        class Sub(Base):
            def ‹definition›f(self): ...
        def use(b: Base):
            b.‹confirmed›f()
        def use_sub(s: Sub):
            s.‹dispatch›f()
        """,
    ),
    "a mixin that a third file joins to the base": (
        "Mixin.f",
        """
        --- base.py
        class Base:
            def ‹definition›f(self): ...
            def run(self):
                self.‹dispatch›f()
        --- mixin.py
        class Mixin:
            def f(self): ...
        --- both.py
        from base import Base
        from mixin import Mixin as First
        class Both(
            First, Base
        ): ...
        """,
    ),
    "bases are resolved, not matched by text": (
        "a.py:Article.save",
        """
        --- a.py
        class Article:
            def save(self): ...
        --- b.py
        class Article:
            def save(self): ...
        class Long(Article):
            def save(self): ...
        --- c.py
        import a
        base_model = a.Article
        class Repo[T]:
            pass
        class Articles(Repo[a.Article]):
            def save(self): ...
        class Over(base_model):
            def ‹definition›save(self): ...
        """,
    ),
    "a protocol": (
        "Bell.ring",
        """
        --- m.py
        from typing import Protocol
        class Sound(Protocol):
            def ‹definition›ring(self): ...
        class Alarm(Protocol):
            def ring(self): ...
            def snooze(self): ...
        class Bell:
            def ring(self): ...
        def use(sound: Sound, alarm: Alarm):
            sound.‹dispatch›ring()
            alarm.ring()
        """,
    ),
    "the only definition that there is": (
        "adapt_address",
        """
        --- m.py
        class Ops:
            def adapt_address(self, value): ...
        def use(ops):
            ops.‹confirmed›adapt_address(1)
            ops.adapt_address(1, 2)
        """,
    ),
    "a name that the standard library has too": (
        "Db.fetchmany",
        """
        --- m.py
        class Db:
            def fetchmany(self): ...
        def use(db):
            db.‹likely›fetchmany()
        """,
    ),
    "a library's namesake that takes other arguments": (
        "Db.get_usage",
        """
        --- m.py
        class Db:
            def get_usage(self, a, b, c, d, e): ...
        def use(db):
            db.‹confirmed›get_usage(1, 2, 3, 4, 5)
        """,
    ),
    "what a function or a fixture gives": (
        "Cart.add_up",
        """
        --- m.py
        class Cart:
            def add_up(self): ...
        class Bill:
            def add_up(self): ...
        def fresh():
            made = Cart()
            return made
        def owed():
            return Bill()
        fresh().‹confirmed›add_up()
        owed().add_up()
        --- conftest.py
        import m, pytest
        @pytest.fixture
        def thing():
            yield m.Cart()
        @pytest.fixture
        def other():
            return m.owed()
        --- test_m.py
        def test_it(thing, other):
            thing.‹confirmed2›add_up()
            other.add_up()
        """,
    ),
    "the best fit": (
        "Cart.add_up",
        """
        --- m.py
        class Cart:
            def add_up(self): ...
        class Bill:
            def add_up(self): ...
        class Order:
            def __init__(self):
                self.bill = Bill()
                self.basket = Cart()
            def go(self, cart, thing):
                self.bill.add_up()
                self.basket.‹confirmed›add_up()
                cart.‹likely›add_up()
                thing.‹possible›add_up()
                held = self.basket
                held.‹confirmed2›add_up()
        """,
    ),
    "dotted paths": (
        "pkg/s.py:fetch",
        """
        --- pkg/__init__.py
        --- pkg/s.py
        __all__ = ["‹confirmed›fetch"]
        def fetch(): ...
        --- pkg/other.py
        def fetch(): ...
        --- pkg/user.py
        from .s import ‹confirmed2›fetch
        --- test_s.py
        from unittest import mock
        from pkg import s
        def test_it():
            mock.patch("pkg.s.‹confirmed3›fetch")
            mock.patch("pkg.user.‹confirmed4›fetch")
            mock.patch("pkg.other.fetch")
            mock.patch.object(s, "‹confirmed5›fetch")
            print("fetch", "see pkg.s.fetch")
        --- setup.cfg
        [options.entry_points]
        console_scripts = go = pkg.s:‹confirmed6›fetch
        --- README.md
        pkg.s.fetch
        """,
    ),
    "a field named in a decorator": (
        "User.name",
        """
        --- m.py
        def field_validator(name): ...
        class User:
            name: str
            @field_validator("‹confirmed›name")
            def check(cls, value): ...
        class Pet:
            name: str
            @field_validator("name")
            def check(cls, value): ...
        """,
    ),
    "a computed name": (
        "visit_leaf",
        """
        --- m.py
        class Walker:
            def visit(self, kind):
                return getattr(self, ‹possible›f"visit_{kind}")()
            def leave(self, kind):
                return getattr(self, "leave_" + kind)(), f"visit_{kind}"
            def visit_leaf(self): ...
        """,
    ),
    "a method taken by name": (
        "Cart.add_up",
        """
        --- m.py
        class Cart:
            def add_up(self): ...
            def go(self):
                ‹confirmed›add_up = getattr(self, "add_up")
                ‹confirmed2›add_up()
        """,
    ),
    "a function that is stored under its own name": (
        "m.py:respond",
        """
        --- base.py
        class Middleware:
            def __init__(self, respond):
                self.respond = respond
            def run(self):
                self.‹possible›respond()
        def other(respond):
            respond()
        --- m.py
        from base import Middleware
        def respond(): ...
        Middleware(‹confirmed›respond)
        """,
    ),
    "a nested function that is handed on": (
        "make.check",
        """
        --- m.py
        def make():
            def check(): ...
            return ‹confirmed›check
        --- use.py
        from m import make
        def use():
            check = make()
            ‹dispatch›check()
        def use_any(makers):
            check = makers[0]()
            ‹possible›check()
        """,
    ),
    "aliases at any depth": (
        "span",
        """
        --- geo/core.py
        def span(): ...
        --- geo/__init__.py
        from .core import ‹confirmed›span as distance
        --- middle.py
        from geo import ‹confirmed2›distance as gap
        --- main.py
        import geo
        from middle import ‹confirmed3›gap
        geo.‹confirmed4›distance()
        ‹confirmed5›gap()
        --- other.py
        def distance(): ...
        distance()
        """,
    ),
    "fixtures": (
        "conftest.py:db",
        """
        --- conftest.py
        import pytest
        @pytest.fixture
        def db(): ...
        @pytest.fixture
        def user(‹confirmed›db): ...
        --- test_a.py
        import pytest
        def test_a(‹confirmed2›db):
            assert ‹confirmed3›db
        @pytest.mark.usefixtures("‹confirmed4›db")
        def test_b(): ...
        @pytest.mark.parametrize("db", [1])
        def test_c(db): ...
        def helper(db): ...
        --- inner/conftest.py
        import pytest
        @pytest.fixture
        def db(
            ‹confirmed5›db
        ): ...
        --- inner/test_b.py
        def test_a(db): ...
        """,
    ),
    "scripts, notebooks and templates": (
        "Cart.add_up",
        """
        --- m.py
        class Cart:
            def add_up(self): ...
        --- bin/tool
        #!/usr/bin/env python3
        from m import Cart
        Cart().‹confirmed›add_up()
        --- page.html
        <p>add_up: {{ cart.‹confirmed›add_up }}</p>
        """,
    ),
    "a function that is made a member": (
        "m.py:2",
        """
        --- m.py
        def decorate(cls):
            def take_apart(self): ...
            cls.take_apart = ‹confirmed›take_apart
        --- use.py
        def use(thing):
            thing.‹likely›take_apart()
        """,
    ),
    "a default export, and types in comments": (
        "Cart",
        """
        --- tsconfig.json
        {"compilerOptions": {"allowJs": true, "checkJs": true}}
        --- cart.js
        export default class Cart {}
        --- use.js
        import ‹confirmed›Basket from "./cart.js";
        new ‹confirmed2›Basket();
        --- typed.js
        import ‹confirmed3›Cart from "./cart.js";
        /** @param {‹confirmed4›Cart} cart
         * Not {@link Cart}, nor Cart. */
        export function pay(cart) {}
        --- page.astro
        <‹possible›Cart />
        """,
    ),
    "a TypeScript interface that is never named": (
        "Bell.ring",
        """
        --- tsconfig.json
        {}
        --- a.ts
        export interface Sound {
          ‹definition›ring(): void;
          volume?: number;
        }
        export class Bell {
          ring() {}
        }
        export function use(sound: Sound) {
          sound.‹dispatch›ring();
        }
        """,
    ),
    "a key of a TypeScript type that is written in place": (
        "go",
        """
        --- tsconfig.json
        {}
        --- m.ts
        export function go() {}
        export const made = new Set<{ go: [] }>();
        export function take(one: { go(): void }) {}
        ‹confirmed›go();
        """,
    ),
    "a TypeScript field that only has the name of an interface's method": (
        "Rule.after",
        """
        --- tsconfig.json
        {}
        --- m.ts
        export interface Query { ‹definition›after(): void }
        export class Rule implements Query { after() {} }
        export class Cache { after: number[] = [] }
        """,
    ),
    "a TypeScript function that is named like a type's keyword": (
        "m.ts:1",
        """
        --- tsconfig.json
        {}
        --- m.ts
        export function string() {}
        export const names = new Set<string>();
        ‹confirmed›string();
        """,
    ),
    "a member that strings have too, with nothing but nearness for it": (
        "Request.decode",
        """
        --- m.py
        class Request:
            def decode(self, charset): ...
        def text(b, request):
            b.‹possible›decode("utf-8")
            request.‹likely›decode("utf-8")
        """,
    ),
    "a Go interface": (
        "Bell.Ring",
        """
        --- go.mod
        module example.test/m
        --- sound/sound.go
        package sound
        type Sound interface {
            ‹definition›Ring()
        }
        func Use(s Sound) { s.‹dispatch›Ring() }
        --- bell/type.go
        package bell
        type Bell struct{}
        --- bell/ring.go
        package bell
        func (b *Bell) Ring() {}
        --- main.go
        package main
        import "example.test/m/bell"
        func main() {
            b := &bell.Bell{}
            b.‹confirmed›Ring()
        }
        """,
    ),
    "a Rust trait": (
        "Bell.ring",
        """
        --- Cargo.toml
        [package]
        name = "m"
        version = "0.1.0"
        edition = "2021"
        --- src/lib.rs
        pub trait Sound {
            fn ‹definition›ring(&self);
        }
        pub struct Bell;
        impl Sound for Bell {
            fn ring(&self) {}
        }
        pub fn go(sound: &dyn Sound) {
            sound.‹dispatch›ring();
        }
        pub fn bell(bell: &Bell) {
            bell.‹confirmed›ring();
        }
        """,
    ),
}
WITHOUT_SERVER = {
    "a Go method behind a library's interface": (
        "Sink.Write",
        """
        --- go.mod
        module example.test/sink
        --- sink.go
        package sink

        import "io"

        type Sink struct{}

        func (Sink) Write(p []byte) (int, error) { return 0, nil }

        func use(w io.Writer) { w.‹possible›Write(nil) }
        """,
    ),
    "a module that is imported by a string": (
        "cart.py:1:total",
        """
        --- cart.py
        def total(): ...
        --- use.py
        from importlib import import_module
        class Invoice:
            def total(self): ...
        def run(other):
            m = import_module("cart")
            m.‹likely›total()
            other.total()
        """,
    ),
    "a C++ constructor in declarations and initializer lists": (
        "box.cpp:2:Box",
        """
        --- box.cpp
        struct Box {
          Box(int a, char c) {}
        };
        struct Crate : Box {
          Crate() : ‹confirmed›Box(2, 'y') {}
        };
        void f(Box other) {
          ‹confirmed2›Box one{1, 'c'};
          Box *two = new ‹confirmed3›Box(1, 'c');
        }
        """,
    ),
    "object literals that may satisfy an interface": (
        "Task.stop",
        """
        --- m.ts
        export interface Task { stop(): void }
        export function make() {
          function stop() {}
          return { ‹possible›stop };
        }
        export const one = { ‹possible2›stop() {} };
        export const two = { ‹possible3›stop: make };
        export const three = { other: one.‹likely›stop };
        """,
    ),
    "a Go package that is not named as its path ends": (
        "Route",
        """
        --- go.mod
        module example.test/go-router/v5
        --- route.go
        package mux

        func Route() {}
        --- inner/use.go
        package inner

        import "example.test/go-router/v5"

        type Table struct{}

        func (Table) Get() { mux.‹confirmed›Route() }
        """,
    ),
    "a function that a setting hands to an attribute": (
        "m.py:1:slugify",
        """
        --- m.py
        def slugify(text): ...
        DEFAULTS = {"make": ‹confirmed›slugify}
        class Toc:
            def __init__(self, config):
                self.slugify = config["make"]
            def run(self):
                self.‹possible›slugify("")
        """,
    ),
    "a Go type beside members and a package of its name": (
        "ids.go:3:ids",
        """
        --- go.mod
        module example.test/ids
        --- ids.go
        package ids

        type ids interface{}
        type Context interface {
            ids() ‹confirmed2›ids
        }
        type Config struct {
            ids ‹confirmed›ids
        }
        """,
    ),
    "a constructor that a class calls on itself": (
        "Box.__init__",
        """
        --- m.py
        class Thing:
            @classmethod
            def make(cls):
                return ‹dispatch›cls(1)
        class Box(Thing):
            def __init__(self, size): ...
            def copy(self):
                return ‹confirmed›type(self)(1), self.‹confirmed›__class__(2), type(self), "cls(3)"
        class Crate(Box):
            def ‹definition›__init__(self): ...
            @classmethod
            def empty(cls):
                return cls()
        """,
    ),
    "a TypeScript constructor with overloads, and super": (
        "m.ts:2:constructor",
        """
        --- m.ts
        export class Box {
          constructor(size: number);
          ‹definition›constructor(size: unknown) {}
          static make() { return new ‹confirmed2›this(1); }
        }
        class Crate extends Box {
          ‹definition2›constructor() {
            ‹confirmed3›super(2);
          }
        }
        class Chest extends Crate {
          ‹definition3›constructor() { super(); }
        }
        new ‹confirmed›Box(3);
        """,
    ),
    "a Java class inside its own body": (
        "Box.java:1:Box",
        """
        --- Box.java
        class Box {
            ‹definition›Box() {}
            ‹confirmed›Box next;
            Object copy() { return new ‹confirmed2›Box(); }
        }
        """,
    ),
    "a Java constructor that others chain to": (
        "Box.java:2:Box",
        """
        --- Box.java
        class Box {
            Box(int size) {}
            ‹definition›Box() {
                ‹confirmed2›this(1);
            }
            static Box one() { return new ‹confirmed3›Box(1); }
            static Box none() { return new Box(); }
        }
        --- Crate.java
        class Crate extends Box {
            Crate() { ‹confirmed›super(2); }
            Crate(int size) { super(); }
        }
        """,
    ),
    "a Java method beside a parameter and a field of its name": (
        "A.java:3",
        """
        --- A.java
        class A {
            int indent;
            void indent(int depth) {}
            void write(int indent) {
                ‹confirmed›indent(indent);
            }
            int depth() { return indent; }
        }
        """,
    ),
    "a C++ method that is defined after `using namespace`": (
        "doc.h:3",
        """
        --- doc.h
        namespace shop {
        class Doc {
            void print(int depth);
        };
        }
        --- doc.cpp
        #include "doc.h"
        using namespace shop;
        void Doc::‹definition›print(int depth) {}
        """,
    ),
    "a C function whose prototype has its type in a macro": (
        "json.c:2",
        """
        --- json.h
        JSON_PUBLIC(char *) ‹definition›print(int depth);
        --- json.c
        #include "json.h"
        JSON_PUBLIC(char *) print(int depth) { return 0; }
        """,
    ),
    "Java": (
        "Cart.total",
        """
        --- shop/Cart.java
        package shop;
        public class Cart implements Priced {
            public int total() { return 1; }
            int twice() { return 2 * ‹confirmed›total(); }
        }
        --- shop/Priced.java
        package shop;
        public interface Priced { int ‹definition›total(); }
        --- shop/Bill.java
        package shop;
        public class Bill { public int total() { return 1; } }
        --- app/Main.java
        package app;
        import shop.*;
        class Main {
            Cart cart;
            void go(Priced priced, Bill bill) {
                cart.‹confirmed2›total();
                priced.‹dispatch›total();
                bill.total();
                int total = 1;
            }
        }
        """,
    ),
    "Ruby": (
        "Cart.total",
        """
        --- cart.rb
        class Cart
          def total; end
          def twice
            ‹confirmed›total * 2
          end
        end
        class Bill
          def total; end
        end
        cart = Cart.new
        cart.‹confirmed2›total
        Bill.new.total
        """,
    ),
    "C": (
        "tax.c:tax",
        """
        --- tax.h
        int ‹definition›tax(int amount);
        --- tax.c
        int tax(int amount) { return amount; }
        --- main.c
        #include "tax.h"
        int main(void) { return ‹confirmed›tax(1); }
        --- other.c
        static int tax(void) { return 0; }
        int other(void) { return tax(); }
        """,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_with_a_server(bridge, case):
    assert_rows(bridge, *CASES[case])


@pytest.mark.parametrize("case", [*CASES, *WITHOUT_SERVER])
def test_without_a_server(serverless, case):
    assert_rows(serverless, *(CASES | WITHOUT_SERVER)[case])


SHOP = """
    --- pyproject.toml
    --- cart.py
    import unittest

    class Cart:
        def total(self): ...  # the total

    class Invoice:
        def total(self): ...

    def pay(cart: Cart, invoice: Invoice):
        total = cart.total() + invoice.total()
        print("total", end=total)

    class Case(unittest.TestCase):
        def setUp(self): ...

    @unittest.removeHandler
    def handle(): ...
    --- tests/test_cart.py
    from cart import Cart
    Cart().total()
    --- README.md
    total
"""


def test_the_other_matches_are_counted(check):
    answer = check(SHOP, "code_nav_find_references", symbol="Cart.total")
    assert answer.details["matches"] == 10
    assert answer.text == snapshot("""\
references Cart.total: 2 in 2 files [ty]
defined at cart.py:4
cart.py
  10 in pay: total = cart.total() + invoice.total()
tests/test_cart.py
  2: Cart().total()
all other matches: 2 Invoice.total, 2 local, 1 in docs and data, 1 in comments, 1 in strings\
""")


def test_a_scope_narrows_the_rows(check):
    assert check(SHOP, "code_nav_find_references", symbol="Cart.total", scope="tests").places == [
        "tests/test_cart.py:2"
    ]


@pytest.mark.parametrize(
    ("symbol", "said"), [("setUp", "overrides TestCase.setUp"), ("handle", "@unittest.removeHandler")]
)
def test_what_a_framework_calls_does_not_look_dead(check, symbol, said):
    assert said in check(SHOP, "code_nav_find_references", symbol=symbol).text


@pytest.mark.parametrize(("text", "status"), [("total = 1", "partial"), ("other = 1", "complete")])
def test_a_utf16_file_is_a_doubt_only_if_it_has_the_name(bridge, text, status):
    files = {"pyproject.toml": "", "m.py": "def total(): ...\n", "data.toml": text.encode("utf-16")}
    assert bridge(files).tool("code_nav_find_references", symbol="total").status == status


@pytest.mark.parametrize(
    ("suffix", "defining", "using"),
    [
        ("lua", 'local z = require("z")\nfunction total() end', 'local z = require("z")\ntotal()'),
        ("sh", "source ./z.sh\ntotal() { :; }", 'source "$DIR/a.sh"\ntotal'),
        ("dart", "import 'dart:io';\nvoid total() {}", "import 'a.dart';\nvoid g() { total(); }"),
        ("sol", 'import "./z.sol";\nfunction total() {}', 'import "./a.sol";\nfunction g() { total(); }'),
        ("hs", "import Z\ntotal x = x", "import qualified A as X\ng = X.total 1"),
        ("ex", "defmodule A do\n  def total, do: 1\nend", "import Z\nA.total()"),
        ("rs", "use z::Z;\nmacro_rules! total { () => {} }", "use z::Z;\nfn g() { total!(); }"),
        ("ts", 'import "./z";\ndeclare global { function total(): void }', 'import "./z";\ntotal();'),
        ("scss", '@use "z";\n@mixin total { a: b }', '@import "a";\n.x { @include total; }'),
    ],
)
def test_a_name_that_no_import_spells_is_not_taken_for_a_librarys(serverless, suffix, defining, using):
    tools = serverless({f"a.{suffix}": defining + "\n", f"b.{suffix}": using + "\n"})
    assert tools.tool("code_nav_find_references", symbol="total").places == [f"b.{suffix}:2"]


def test_a_double_of_a_librarys_type_may_be_patched_in(bridge):
    source = """
        --- clock.py
        import datetime as dt
        def at(value):
            return dt.datetime.‹likely›fromtimestamp(value)
        --- tests/test_clock.py
        import datetime as dt
        class Broken(dt.datetime):
            def fromtimestamp(self, *args): ...
    """
    assert_rows(bridge, "Broken.fromtimestamp", source)


def test_a_member_of_an_object_is_renamed_with_its_type_and_its_other_objects(bridge):
    tools = bridge(
        files_of("""
        --- tsconfig.json
        {}
        --- m.ts
        export interface Tag { resolve(): boolean }
        export const yes: Tag & { id: number } = { id: 1, resolve: () => true };
        export const no: Tag = { resolve() { return false } };
        export const apart = { resolve() {} };
        export const run = (tag: Tag) => tag.resolve();
        """)
    )
    assert tools.tool("code_change", operation="rename", target="yes.resolve", to="settle").details["written"]
    assert tools.tool("read", path="m.ts", symbol="apart").text.count("resolve") == 1
    assert tools.tool("code_nav_find_references", symbol="Tag.settle").details["total"] == 3


def test_variables_that_stand_beside_a_row_are_said_to(bridge):
    code = "class A:\n    def pos(self): ...\n    def go(self):\n        pos = self.pos\n        pos()\n"
    answer = bridge({"m.py": code}).tool("code_nav_find_references", symbol="A.pos")
    assert "all other matches: 1 local, on those lines" in answer.text

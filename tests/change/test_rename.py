"""In the sources, `«old»` is a place that gets the new name, and `«old→text»` one that becomes that text."""

import re

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.refactors import NO_SERVERS, change, contents
from support.servers import configure, fake, require

PLACE = re.compile(r"«([^»→]*)(?:→([^»]*))?»")
TS, GO = "--- tsconfig.json\n{}\n", "--- go.mod\nmodule example.com/m\n\ngo 1.21\n"
CARGO = '--- Cargo.toml\n[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n'


def versions(text, new):
    files = files_of(text)
    files |= files_of(TS) if any(path.endswith(".ts") for path in files) else {}
    files |= files_of(GO) if any(path.endswith(".go") for path in files) else {}
    files |= files_of(CARGO) if any(path.endswith(".rs") for path in files) else {}
    before = {path: PLACE.sub(r"\1", code) for path, code in files.items()}
    after = {path: PLACE.sub(lambda place: place[2] or new, code).encode() for path, code in files.items()}
    return before, after


WRITTEN = {
    "a field of a type that a method only takes, while it serialises its own": (
        "Context.forceIndent",
        """
        --- node.ts
        export interface Context { «forceIndent»: boolean }
        export class Item {
          show(context: Context) { return context.«forceIndent» ? "" : JSON.stringify(this); }
        }
        """,
    ),
    "a class's sentinel, which no instance stores": (
        "Cache._missing_key",
        """
        --- cache.py
        import pickle
        class Cache:
            «_missing_key» = object()
            def put(self, value):
                return value is self.«_missing_key» or pickle.dumps(value)
        """,
    ),
    "a field of a type that serialises only plain data, or words an error": (
        "Parser.onKeyLine",
        """
        --- parser.ts
        export class Parser {
          «onKeyLine» = false;
          // As JSON.parse() does.
          show(words: string[], key: unknown) {
            if (this.«onKeyLine») throw new Error(`bad ${JSON.stringify(key)}`);
            return JSON.stringify(words);
          }
        }
        """,
    ),
    "a doctest in a string that is assigned": (
        "tax",
        """
        --- lib.py
        def «tax»(): ...
        «tax».__doc__ = '''
            >>> «tax»()
        '''
        """,
    ),
    "a function beside a doctest's variable of that name": (
        "check",
        """
        --- m.py
        def «check»():
            '''
            >>> check = «check»()
            >>> check(1)
            >>> from m import «check»
            >>> «check»()
            '''
        """,
    ),
    "an attribute beside a doctest's keyword and a string's method": (
        "Stamp.format",
        """
        --- m.py
        class Stamp:
            '''
            >>> Stamp(format="{}".format(1))
            '''
            def __init__(self, format):
                self.«format» = format
        """,
    ),
    "a method beside a doctest's call of a standard module": (
        "Cart.remove",
        """
        --- m.py
        import os
        class Cart:
            '''
            >>> os.remove("cart.db")
            '''
            def «remove»(self): ...
        """,
    ),
    "an error that a doctest expects": (
        "Late",
        """
        --- m.py
        class «Late»(Exception): ...
        --- n.py
        '''
        >>> pay()
        Traceback (most recent call last):
          ...
        m.«Late»: by a day
        '''
        """,
    ),
    "a function that stubs declare where a package passes it on": (
        "shop/_tax.py:tax",
        """
        --- shop/_tax.py
        def «tax»(): ...
        --- shop/__init__.py
        from ._tax import «tax»
        --- shop/__init__.pyi
        def «tax»() -> None: ...
        --- shop-stubs/_tax.pyi
        def «tax»() -> None: ...
        --- other.pyi
        def tax() -> None: ...
        --- m.py
        from shop import «tax»
        """,
    ),
    "an override, with the super call of a mixin that is no relative of its type": (
        "Link.attach",
        """
        --- m.py
        class Field:
            def «attach»(self): ...
        class Link(Field):
            def «attach»(self): ...
        class Counting:
            def «attach»(self):
                super().«attach»()
        class Serial(Counting, Field): ...
        """,
    ),
    "a module whose names are gone through alike": (
        "tax",
        """
        --- lib.py
        def «tax»(): ...
        --- docs.py
        import lib
        print([getattr(lib, name).__doc__ for name in dir(lib) if not name.startswith("_")])
        """,
    ),
    "a name in a test's decorator that a helper looks up": (
        "Features.has_json",
        """
        --- features.py
        class Features:
            «has_json» = True
        def requires(feature):
            return lambda test: test if getattr(Features, feature, False) else None
        --- test_it.py
        from features import requires
        @requires("«has_json»")
        def test_it(): ...
        """,
    ),
    "a field beside a serialiser of something else": (
        "Job.retry_count",
        """
        --- job.py
        import operator
        class Job:
            def __init__(self):
                self.«retry_count» = 0
        JOBS = [Job() for _ in vars(operator)]
        """,
    ),
    "overrides, with a caller that has no type": (
        "adapt_address",
        """
        --- ops.py
        class Base:
            def «adapt_address»(self, value): ...
        class Sub(Base):
            def «adapt_address»(self, value):
                return super().«adapt_address»(value)
        --- use.py
        def f(ops):
            return ops.«adapt_address»(1)  # adapt_address
        """,
    ),
    "an override, with its base and its sibling but not a stranger": (
        "Sub.work",
        """
        --- m.py
        class Base:
            def «work»(self): ...
        class Sub(Base):
            def «work»(self): ...
        class Sibling(Base):
            def «work»(self): ...
        class Stranger:
            def work(self): ...
        Sibling().«work»()
        Stranger().work()
        """,
    ),
    "a fixture and its requests": (
        "runner",
        """
        --- conftest.py
        import pytest
        @pytest.fixture
        def «runner»(): ...
        --- test_a.py
        import pytest
        def test_a(«runner»):
            «runner».invoke(runner=«runner»)
        @pytest.mark.usefixtures("«runner»")
        def test_b(): ...
        def helper(runner): ...
        """,
    ),
    "dotted strings, exports, a stub and an alias": (
        "pkg/s.py:fetch",
        """
        --- pkg/__init__.py
        from .s import «fetch» as get
        get()
        --- pkg/s.py
        __all__ = ["«fetch»"]
        def «fetch»(): ...
        --- pkg/s.pyi
        def «fetch»() -> None: ...
        --- test_s.py
        from unittest import mock
        mock.patch("pkg.s.«fetch»")
        --- pyproject.toml
        [project.scripts]
        fetch-it = "pkg.s:«fetch»"
        """,
    ),
    "a definition in each branch": (
        "sep",
        """
        --- m.py
        import sys
        if sys.platform == "win32":
            def «sep»(): ...
        else:
            def «sep»(): ...
        «sep»()
        """,
    ),
    "a method, but not the variable that is given it": (
        "Cart.save_all",
        """
        --- m.py
        class Cart:
            def «save_all»(self): ...
            def run(self):
                save_all = self.«save_all»
                save_all()
        """,
    ),
    "a name that a helper looks up": (
        "Features.has_json",
        """
        --- m.py
        class Features:
            «has_json» = True
        def requires(features, name):
            return getattr(features, name)
        --- use.py
        from m import Features, requires
        requires(Features(), "«has_json»")
        """,
    ),
    "annotations in quotes, and an addition to the exports": (
        "Cart",
        """
        --- m.py
        __all__ = []
        __all__ += ["«Cart»"]
        class «Cart»:
            def split(self, other: "«Cart»") -> "list[«Cart»]": ...
        """,
    ),
    "a type variable": ("Item", '--- m.py\nfrom typing import TypeVar\n«Item» = TypeVar("«Item»")\n'),
    "a setting, but not its key": ("DB_HOST", '--- m.py\nimport os\n«DB_HOST» = os.environ["DB_HOST"]\n'),
    "a slot": (
        "Compose.funcs",
        """
        --- m.py
        class Compose:
            __slots__ = ["«funcs»"]
            def __init__(self):
                self.«funcs» = []
        """,
    ),
    "a doctest": (
        "double_it",
        '''
        --- m.py
        def «double_it»(x):
            """double_it doubles.

            >>> «double_it»(1)
            2
            """
        ''',
    ),
    "a parameter with its keywords across the family": (
        "Base.pay.amount",
        """
        --- m.py
        class Base:
            def pay(self, «amount»):
                return dict(amount=«amount»)
        class Sub(Base):
            def pay(self, «amount»=0):
                return super().pay(«amount»=«amount»)
        def other(amount): ...
        --- use.py
        from m import Sub, other
        Sub().pay(«amount»=1)
        other(amount=2)
        """,
    ),
    "a constructor's parameter": (
        "m.py:2:24",
        """
        --- m.py
        class Cart:
            def __init__(self, «owner»):
                self.owner = «owner»
        class Gift(Cart):
            def __init__(self, owner):
                super().__init__(«owner»=owner)
        Cart(«owner»=1), Gift(owner=2)
        """,
    ),
    "a dataclass's field": (
        "Point.across",
        """
        --- m.py
        from dataclasses import dataclass
        @dataclass
        class Point:
            «across»: int
        print(Point(«across»=1).«across»)
        """,
    ),
    "a shorthand keeps its key": (
        "a.ts:tax",
        """
        --- a.ts
        export const «tax» = 1;
        const rates = { «tax→tax: fresh» };
        console.log(rates.tax);
        """,
    ),
    "a field in shorthands": (
        "Cart.total",
        """
        --- a.ts
        export class Cart { «total» = 1; }
        export function f(cart: Cart) {
          const { «total→fresh: total» } = cart;
          return total + cart.«total»;
        }
        """,
    ),
    "a variable that a pattern declares": (
        "f.total",
        """
        --- a.ts
        export function f(cart: { total: number }) {
          const { «total→total: fresh» } = cart;
          return «total» + cart.total;
        }
        """,
    ),
    "CommonJS": (
        "lib.js:tax",
        """
        --- lib.js
        function «tax»() {}
        module.exports = { «tax» };
        --- a.js
        const { «tax» } = require("./lib");
        «tax»();
        --- b.js
        const lib = require("./lib");
        lib.«tax»();
        """,
    ),
    "an interface beside a constant": (
        "Shape",
        """
        --- a.ts
        export interface «Shape» { n: number }
        export const «Shape» = { n: 1 };
        --- b.ts
        import { «Shape» } from "./a";
        export const s: «Shape» = «Shape»;
        """,
    ),
    "a static method, but not the instance's": (
        "Base.call",
        """
        --- a.ts
        export class Base {
          static «call»() { return new Base().call(); }
          call() { return 1; }
        }
        Base.«call»();
        """,
    ),
    "an instance's method, but not the class's": (
        "Base#call",
        """
        --- a.rb
        class Base
          def self.call
            Base.new.«call»
          end
          def «call»
          end
        end
        Base.call
        """,
    ),
    "a caller for another platform, and the doc comment": (
        "tax",
        """
        --- a.go
        package m

        // «tax» is no tax.
        func «tax»() int { return 1 }
        --- a_windows.go
        package m

        var X = «tax»()
        """,
    ),
    "a tagged field": (
        "User.Name",
        """
        --- a.go
        package m

        import "encoding/json"

        type User struct {
        \t«Name→fresh» string `json:"name"`
        }

        var _, _ = json.Marshal(1)
        """,
    ),
    "a caller under #ifdef": (
        "tax",
        """
        --- lib.h
        int «tax»(void);
        --- lib.c
        #include "lib.h"
        int «tax»(void) { return 1; }
        #ifdef _WIN32
        int f(void) { return «tax»(); }
        #endif
        """,
    ),
    "a Rust field in shorthands": (
        "Cart.total",
        """
        --- src/lib.rs
        pub struct Cart { pub «total»: u8 }
        pub fn new(total: u8) -> Cart { Cart { «total→fresh: total» } }
        pub fn get(cart: Cart) -> u8 { cart.«total» }
        """,
    ),
    "a parameter that a later variable hides": (
        "double.n",
        """
        --- src/lib.rs
        pub fn double(«n»: u8) -> u8 {
            let m = «n»;
            { let n = 2; m * n }
        }
        """,
    ),
    "one overload": (
        "abbreviate(String, int)",
        """
        --- Text.java
        class Text {
          static String «abbreviate»(String s, int width) { return abbreviate(s, 0, width); }
          static String abbreviate(String s, int from, int width) { return s; }
          String f() { return «abbreviate»("a", 1); }
        }
        """,
    ),
}


@pytest.fixture(params=["with servers", "without"])
def open_project(request, bridge, home):
    def open_one(files):
        if request.param == "without":
            configure(home, NO_SERVERS)
        for suffix, server in ((".go", "gopls"), (".rs", "rust-analyzer"), (".c", "clangd")):
            if request.param == "with servers" and any(path.endswith(suffix) for path in files):
                require(server)
        return bridge(files, approved=True)

    return open_one


@pytest.mark.parametrize("case", WRITTEN)
def test_a_rename_is_written_in_one_call(open_project, project, case):
    target, text = WRITTEN[case]
    before, after = versions(text, "fresh")
    answer = change(open_project(before), "rename", target, "fresh")
    assert (answer.status, answer.details["written"]) == ("complete", True), answer.text
    assert {path: data for path, data in contents(project).items() if path in after} == after


HELD_BACK = {
    "a field of a type that its holder serialises": (
        "Context.forceIndent",
        "may be serialised",
        """
        --- node.ts
        export interface Context { forceIndent: boolean }
        export class Item {
          context?: Context;
          show() { return JSON.stringify(this); }
        }
        """,
    ),
    "two modules whose names are compared": (
        "plain.py:merge",
        "read by name: check.py:3",
        """
        --- plain.py
        def merge(): ...
        --- curried.py
        import plain
        merge = plain.merge
        --- check.py
        import curried
        import plain
        assert vars(plain).keys() <= vars(curried).keys()
        """,
    ),
    "functions that are picked by how their names start": (
        "check_size",
        "read by name: m.py:3",
        """
        --- m.py
        def check_size(): ...
        def run():
            return [f() for name, f in globals().items() if name.startswith("check_")]
        """,
    ),
    "methods that are picked by how their names start": (
        "Rules.check_size",
        "read by name: m.py:3",
        """
        --- m.py
        class Base:
            def rules(self):
                return [name for name in dir(self) if name.startswith("check_")]
        class Rules(Base):
            def check_size(self): ...
        """,
    ),
    "a function that the user's input names": (
        "deploy",
        "read by name: main.py:3",
        """
        --- commands.py
        def deploy(): ...
        --- main.py
        import sys
        import commands
        getattr(commands, sys.argv[1])()
        """,
    ),
    "a library's method": (
        "Job.run",
        "Thread",
        "--- m.py\nimport threading\nclass Job(threading.Thread):\n    def run(self): ...\nJob().run()\n",
    ),
    "a name that a library computes": (
        "Walk.visit_Name",
        "NodeVisitor",
        "--- m.py\nimport ast\nclass Walk(ast.NodeVisitor):\n    def visit_Name(self, node): ...\n",
    ),
    "a name that the project computes": (
        "Walk.visit_leaf",
        'f"visit_{kind}"',
        """
        --- m.py
        class Walk:
            def visit(self, kind):
                return getattr(self, f"visit_{kind}")()
            def visit_leaf(self): ...
        """,
    ),
    "a fallback for an import": (
        "m.py:4",
        "another meaning",
        "--- m.py\ntry:\n    from threading import RLock\nexcept ImportError:\n    class RLock: ...\nRLock()\n",
    ),
    "an import with a fallback": (
        "lib.py:tax",
        "another meaning",
        "--- lib.py\ndef tax(): ...\n--- m.py\ntry:\n    from lib import tax\nexcept ImportError:\n    tax = None\n",
    ),
    "a name that the module computes": (
        "Stats._calc_count",
        "'_calc_' + name",
        """
        --- m.py
        class Stats:
            def _calc_count(self): ...
        for name in ["count"]:
            getattr(Stats, '_calc_' + name)
        """,
    ),
    "a special method": ("A.__len__", "looks for `__len__`", "--- m.py\nclass A:\n    def __len__(self): ...\n"),
    "an entry point": ("main", "looks for `main`", "--- a.go\npackage main\n\nfunc main() {}\n"),
    "a registered function": (
        "shout",
        "@app.command",
        "--- m.py\nfrom x import app\n@app.command()\ndef shout(): ...\n",
    ),
    "a test": ("test_a", "will not find", "--- test_m.py\ndef test_a(): ...\n"),
    "a test's parameter": ("test_a.database", "pass `database` by name", "--- test_m.py\ndef test_a(database): ...\n"),
    "a variable in locals()": ("f.x", "read by name", "--- m.py\ndef f(x):\n    return '%(x)s' % locals()\n"),
    "a keyword that a wrapper passes on": (
        "pay.amount",
        "later(amount=1)",
        "--- m.py\ndef pay(amount): ...\ndef later(**options):\n    pay(**options)\nlater(amount=1)\n",
    ),
    "a type's name in an expected message": (
        "Cart",
        "<Cart empty>",
        "--- m.py\nclass Cart: ...\n--- test_m.py\nfrom m import Cart\nassert repr(Cart()) == '<Cart empty>'\n",
    ),
    "a marshalled field": (
        "User.Name",
        "serialised or stored",
        """
        --- user/a.go
        package user

        type User struct{ Name string }
        type Team struct{ Users []User }
        --- b.go
        package m

        import (
        \t"encoding/json"

        \t"example.com/m/user"
        )

        var _, _ = json.Marshal(user.Team{})
        """,
    ),
    "a model's field": (
        "Book.title",
        "serialised or stored",
        "--- m.py\nfrom django.db import models\nclass Book(models.Model):\n    title = models.CharField()\n",
    ),
    "a field that serde writes": (
        "User.name",
        "serialised or stored",
        "--- src/lib.rs\n#[derive(Serialize)]\npub struct User { pub name: u8 }\n",
    ),
    "a field that goes into JSON": (
        "User.name",
        "serialised or stored",
        "--- a.ts\nexport interface User { name: string }\nexport const f = (u: User) => JSON.stringify(u);\n",
    ),
    "a name that would no longer be exported": (
        "Tax",
        "private by its spelling",
        """
        --- lib/a.go
        package lib

        func Tax() int { return 1 }
        --- b.go
        package m

        import "example.com/m/lib"

        var X = lib.Tax()
        """,
    ),
}


@pytest.mark.parametrize("case", HELD_BACK)
def test_what_may_rely_on_the_name_holds_a_rename_back(open_project, project, case):
    target, reason, text = HELD_BACK[case]
    before, _ = versions(text, "fresh")
    answer = change(open_project(before), "rename", target, "fresh")
    assert (answer.status, answer.details["written"]) == ("partial", False), answer.text
    assert reason in answer.text
    assert all(contents(project)[path] == code.encode() for path, code in before.items())


@pytest.mark.parametrize(
    ("text", "target", "name"),
    [
        ("--- m.py\ndef tax(): ...\ndef f(levy):\n    return tax()\n", "tax", "levy"),
        ("--- m.py\ndef tax(): ...\ndef f():\n    def levy(): ...\n    return tax()\n", "tax", "levy"),
        ("--- m.py\ndef tax(): ...\n--- b.py\nfrom m import *\nlen([])\n", "tax", "len"),
        ("--- m.py\nclass A:\n    def f(self): ...\nclass B(A):\n    def f(self):\n        self.g = 1\n", "A.f", "g"),
        ("--- m.py\nclass A:\n    def f(self, a): ...\nclass B(A):\n    def f(self, a, b=1): ...\n", "A.f.a", "b"),
        ("--- a.go\npackage m\n\nfunc tax() {}\n--- b.go\npackage m\n\nfunc levy() {}\n", "tax", "levy"),
        ("--- A.java\nclass A {\n  int tax;\n  int f(int levy) { return tax + levy; }\n}\n", "A.tax", "levy"),
    ],
)
def test_a_name_that_is_taken_is_refused_without_a_server(bridge, home, text, target, name):
    configure(home, NO_SERVERS)
    with pytest.raises(BridgeError, match="is taken, at"):
        change(bridge(files_of(text)), "rename", target, name)


def test_a_default_that_has_its_parameter_s_name_is_edited_or_named(open_project, project):
    tools = open_project({"m.py": "rate = 1\ndef f(rate=rate):\n    return rate\n"})
    assert change(tools, "rename", "m.py:1", "levy", include=["possible"]).details["written"]
    assert contents(project)["m.py"] == b"levy = 1\ndef f(rate=levy):\n    return rate\n"


def test_a_public_class_takes_its_file_along(bridge, project, home):
    configure(home, NO_SERVERS)
    tools = bridge(
        {"Cart.java": "public class Cart { Cart() {} }\n", "Use.java": "class Use { Cart c = new Cart(); }\n"}
    )
    assert change(tools, "rename", "Cart", "Basket").details["written"]
    assert contents(project) == {
        "Basket.java": b"public class Basket { Basket() {} }\n",
        "Use.java": b"class Use { Basket c = new Basket(); }\n",
    }


def test_a_server_that_takes_a_stranger_for_an_override_is_refused(bridge, project, home, tmp_path):
    files = {
        f"{name}.java": f"class {name} extends Number {{\n  void increment() {{}}\n}}\n" for name in ("Int", "Long")
    }
    name = {"start": {"line": 1, "character": 7}, "end": {"line": 1, "character": 16}}
    both = [{"uri": f"$ROOT/{path}", "range": name} for path in files]
    configure(home, {"java": fake(tmp_path / "log", [".java"], replies={"textDocument/references": both})})
    with pytest.raises(BridgeError, match=r"takes Long\.increment, at Long\.java:2, for Int\.increment"):
        change(bridge(files), "rename", "Int.increment", "bump")


def test_a_go_definition_may_have_the_name_of_its_package(bridge):
    tools = bridge(files_of(GO) | {"tag.go": "package tag\n\nfunc label() {}\n"})
    assert change(tools, "rename", "label", "tag").details["written"]


def test_a_file_that_is_not_type_checked_holds_no_member_back(bridge):
    plugin = "export interface Plugin { fixAll(): void }\nexport const run = (p: Plugin) => p.fixAll();\n"
    files = {"plugin.ts": plugin + "export function fixAll() {}\n", "run.js": 'import { run } from "./plugin";\n'}
    assert change(bridge(files | files_of(TS)), "rename", "Plugin.fixAll", "mendAll").details["written"]

"""In the sources, `«old¦new»` is text that the change rewrites."""

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import change, contents
from support.servers import require
from support.versions import versions


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_arguments_follow_their_parameters_with_layout_and_comments(propose, line_end):
    text = '''
        --- a.py
        def send(«to, body, urgent=False, retries=3¦body, to, channel, *, retries=3»):
            """Sends.

            :param to: whom
        «    :param urgent: whether it
                is urgent
        ¦»    """
            return to, body, retries

        send(«"é", 2¦2, "é", "mail"»)
        send(«1, 2, True, 5¦2, 1, "mail", retries=5»)
        send(«1, body=2, urgent=True¦to=1, body=2, channel="mail"»)
        send(«send(1, 2), 3¦3, send(2, 1, "mail"), "mail"»)
        send(  # why
        «    1,  # whom
            # what
            2,
        ¦    # what
            2,
            1,  # whom
            "mail",
        »)
        send(
            «1, 2¦2, 1, "mail"»
        )
        send(«1,  # whom
             2¦2,
             1,  # whom
             "mail"»)
        '''
    assert propose(text, "send", "(body, to, channel, *, retries=3)", 'channel="mail"', line_end=line_end) == {}


def test_the_whole_family_changes_and_overrides_forward(propose):
    text = """
        --- a.py
        class Base:
            def save(self, «item, force=False¦user, item, *, force=False»): ...

        class Renamed(Base):
            def save(self, «thing: int, hard=False, log=None¦user, thing: int, log=None, *, force=False»):
                return super().save(«thing, hard¦user, thing, force=force»)

        class Relay(Base):
            def save(self, «¦user, »*args, **kwargs):
                return Base.save(self, «¦user, »*args, **kwargs)

        def use(one: Base, other: Renamed):
            one.save(«1, True¦None, 1, force=True»)
            other.save(«1, True, print¦None, 1, print, force=True»)
            Base.save(one, «¦None, »1)
        """
    assert propose(text, "Base.save", "user, item, *, force=False", "user=None") == {}


def test_a_constructor_changes_alone_with_every_way_to_call_it(propose):
    text = """
        --- a.py
        class Shape:
            def __init__(self, «a, b¦b, a»): ...
            @classmethod
            def unit(cls):
                return cls(«1, 2¦2, 1»)

        class Plain(Shape):
            def copy(self):
                return type(self)(«1, 2¦2, 1»), self.__class__(«1, 2¦2, 1»)

        class Square(Shape):
            def __init__(self, a):
                super().__init__(«a, 0¦0, a»)

        class Small(Square):
            def __init__(self, a, b):
                super().__init__(a)

        Shape(«1, 2¦2, 1»), Plain(«1, 2¦2, 1»), Square(1), Small(1, 2)
        """
    assert propose(text, "Shape", "self, b, a") == {"shared_construction": [5]}


def test_what_stands_in_the_way_is_named(propose):
    text = """
        --- a.py
        import app
        __all__ = ["f"]
        @app.route("/")
        def f(«a, b, c¦b, a, id=0»):
            return c, id(a), lambda c: c
        def use(xs, x):
            map(f, xs)
            f(*xs)
            f(«1, 2, xs.pop()¦2, 1»)
            f(«next(xs), next(xs), 3¦a=next(xs), b=next(xs)»)
            f(«x, next(xs), len(xs)¦next(xs), x»)
            f(1, **x)
        """
    assert propose(text, "f", "b, a, id=0") == {
        "called_from_outside": [4],
        "parameter_used": [5],
        "parameter_hides": [5],
        "function_as_value": [7],
        "spread_argument": [8, 12],
        "effect_dropped": [9],
    }


def test_a_change_that_keeps_every_call_valid_has_nothing_in_its_way(propose):
    text = """
        --- a.py
        class A:
            def run(self, a«¦, b=None»): ...
        def use(one: A, other, xs):
            map(one.run, xs), one.run(*xs), other.run(1)
        """
    assert propose(text, "A.run", "a, b=None") == {}


def test_spreads_that_do_not_matter_and_defaults_that_must_be_spelled(propose):
    text = """
        --- a.py
        def f(«a, b=1, *rest, **options¦a, z, b, *rest, **options»): ...
        def use(xs, more):
            f(0«¦, 9, 1»)
            f(0, «¦9, »2, *xs, key=1, **more)
            f«(x for x in xs)¦((x for x in xs), 9, 1)»
        """
    assert propose(text, "f", "a, z, b, *rest, **options", "z=9") == {}


def test_a_spread_of_the_rows_of_a_table_is_spelled_out(propose):
    text = """
        --- a.py
        def f(a, «¦*, »b, c=0): ...
        def use():
            cases = [((1, 2), {}), ((3, 4), {"c": 5})]
            for args, more in cases:
                f(«*args¦args[0], b=args[1]», **more)
            for uneven in [(1, 2), (1, 2, 3)]:
                f(*uneven)
            for changed in [(1, 2)]:
                changed += (3,)
                f(*changed)
        """
    assert propose(text, "f", "a, *, b, c=0") == {"spread_argument": [7, 10]}


def test_an_override_without_types_stays_without(propose):
    text = """
        --- a.py
        class A:
            def f(self, a: int«¦, b: int = 0»): ...
        class B(A):
            def f(self, a«¦, b=0»): ...
        """
    assert propose(text, "A.f", "a: int, b: int = 0") == {}


def test_an_unresolved_call_is_edited_only_when_included(propose):
    text = """
        --- a.py
        class A:
            def fold(self, «a, b¦b, a»): ...
        class B:
            def fold(self, a, b): ...
        def use(one):
            one.fold(%s)
        """
    assert propose(text % "1, 2", "A.fold", "b, a") == {"doubtful": [6]}
    assert propose(text % "«1, 2¦2, 1»", "A.fold", "b, a", include=["possible"]) == {}


def test_a_computed_name_may_call_it_also_after_a_change_of_case(propose):
    text = """
        --- a.py
        class A:
            def on_text(self, «¦*, »node): ...
            def on(self, node):
                name = f"on_{type(node).__name__}"
                getattr(self, name.lower())(node)
        """
    assert propose(text, "A.on_text", "*, node") == {"doubtful": [4]}


def test_names_in_new_text_are_imported_and_unused_ones_dropped(propose):
    text = """
        --- lib.py
        «¦import datetime

        »LIMIT = 3
        def f(a«, old¦, n, when: datetime.date = None»): ...
        --- user.py
        «import os
        ¦»from lib import «¦LIMIT, »f
        f(1, «os.sep¦LIMIT»)
        --- other.py
        import lib
        lib.f(1, «2¦LIMIT»)
        """
    assert propose(text, "f", "a, n, when: datetime.date = None", "n=LIMIT") == {"name_unknown": [2]}


def test_typescript_s_interfaces_overloads_and_shorter_implementations(propose):
    text = """
        --- tsconfig.json
        {}
        --- a.ts
        export interface Store { put(«key: string, size?: number¦key: string, ttl: number, size?: number»): void }
        export class Disk implements Store {
          put(name: string, «¦ttl: number, »n = 1) {}
        }
        export class Null implements Store {
          put() {}
        }
        export class Logged extends Disk {
          put(name: string«¦, ttl: number») { super.put(name«¦, ttl»); }
        }
        export const literal: Store = { put: (key, «¦ttl: number, »size) => {} };
        export function use(store: Store) { store.put("a"«¦, 60»); store.put("a", «¦60, »2); }
        """
    assert propose(text, "Store.put", "key: string, ttl: number, size?: number", "ttl=60") == {}
    text = """
        --- a.ts
        export function pad(text: string, «¦fill?: string, »width?: number): string;
        export function pad(text: number, «¦fill?: string, »width?: number): string;
        export function pad(text: any, «¦fill: string = " ", »width?: number) { return text; }
        pad("a"); pad("a", «¦undefined, »2);
        """
    assert propose(text, "pad", 'text: any, fill: string = " ", width?: number') == {}


def test_a_typescript_constructor_and_its_super_calls(propose):
    text = """
        --- a.ts
        export class A { constructor(«private a: number, b: string¦b: string, private a: number») {} }
        export class B extends A { constructor() { super(«1, "b"¦"b", 1»); } }
        export class C extends B { constructor() { super(); } }
        export class D extends A {}
        export const all: A[] = [new A(«1, "b"¦"b", 1»), new D(«1, "b"¦"b", 1»), new B()];
        """
    assert propose(text, "A.constructor", "b: string, private a: number") == {}


def test_javascript_s_loose_calls(propose):
    text = """
        --- a.js
        /**
         * @param {number} x
        « * @param {number} gone
        ¦» */
        function f(«x, gone, { deep }¦{ deep }, x») { return arguments.length; }
        f(«1, 2, {}¦{}, 1»);
        f(«1¦undefined, 1»);
        [1].map(f);
        module.exports = { f };
        """
    assert propose(text, "f", "{ deep }, x") == {"arguments_inspected": [5], "function_as_value": [8]}


def test_go_s_interfaces_shared_types_and_imports(bridge, project):
    require("gopls")
    before, after = versions("""
        --- go.mod
        module m

        go 1.21
        --- a.go
        package m

        «¦import "context"

        »type Adder interface {
        \tAdd(«int, int, string¦context.Context, string, int, int») int
        }
        type Sum struct{}

        func (s Sum) Add(«a, b int, note string¦ctx context.Context, note string, a, b int») int { return a + b }

        type Twice struct{ inner Adder }

        func (t Twice) Add(«x, y int, _ string¦ctx context.Context, _ string, x, y int») int {
        \treturn t.inner.Add(«x, y, ""¦ctx, "", x, y»)
        }
        --- b.go
        package m

        «¦import "context"

        »var n = Sum.Add(Sum{}, «1, 2, "n"¦context.TODO(), "n", 1, 2»)
        """)
    to = "ctx context.Context, note string, a, b int"
    answer = change(bridge(before, approved=True), "signature", "Sum.Add", to, values=["ctx=context.TODO()"])
    assert answer.details["written"], answer.text
    assert {path: data.decode() for path, data in contents(project).items()} == after


def test_rust_s_traits_paths_and_macros(propose):
    text = """
        --- lib.rs
        trait Area { fn area(&self, «w: u8, h: u8¦h: u8, w: u8») -> u8; }
        struct Tile;
        impl Area for Tile { fn area(&self, «mut x: u8, _: u8¦_: u8, mut x: u8») -> u8 { x } }
        fn show(tile: Tile) {
            tile.area(«1, 2¦2, 1»);
            Tile::area(&tile, «1, 2¦2, 1»);
            println!("{}", tile.area(«1 + 1, /* h */ 2¦/* h */ 2, 1 + 1»));
        }
        """
    assert propose(text, "Area.area", "h: u8, w: u8", include=["possible"]) == {}


def test_java_s_other_overloads_stay(propose):
    text = """
        --- A.java
        class A {
            int cut(«String text, int n¦int n, String text») { return 0; }
            int cut(String text) { return cut(«text, 1¦1, text»); }
            int use() { return cut("a"); }
        }
        class B extends A {
            @Override int cut(«final String s, int m¦int m, final String s») { return super.cut(«s, m¦m, s»); }
        }
        """
    assert propose(text, "A.java:2:9", "int n, String text") == {}
    text = """
        --- A.java
        class A {
            A(«int a, String b¦String b, int a») {}
            A() { this(«1, "b"¦"b", 1»); }
            static A make() { new A(); return new A(«1, "b"¦"b", 1»); }
        }
        class B extends A { B() { super(«1, "b"¦"b", 1»); } }
        """
    assert propose(text, "A.java:2:5", "String b, int a") == {}


def test_without_a_server_it_is_written_unless_a_type_changes_or_is_not_imported(bridge, monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent")
    base = "import java.util.List;\nclass A { void f(int a, long b) {} void g() { f(1, 2); } }\n"
    tools = bridge({"A.java": base, "B.java": "class B extends A { void f(int a, long b) {} }\n"})
    assert change(tools, "signature", "A.f", "long b, int a").details["written"]
    assert not change(tools, "signature", "A.f", "int b, int a").details["written"]
    answer = change(tools, "signature", "A.f", "long b, int a, List c", values=["c=null"])
    assert "`List` is not defined or imported at B.java:1" in answer.text


def test_c_s_prototypes(propose):
    text = """
        --- a.h
        int put(«int, const char *¦const char *, int, long n»);
        int none(void);
        --- a.c
        #include "a.h"
        int put(«int fd, const char *text¦const char *text, int fd, long n») { return fd; }
        int none(void) { return put(«1, "a"¦"a", 1, 0»); }
        """
    assert propose(text, "put", "const char *text, int fd, long n", "n=0") == {}
    text = """
        --- b.c
        static int one(«int n¦void») { return 1; }
        static int two(void) { return one(«1¦»); }
        """
    assert propose(text, "one", "()") == {}


def test_cpp_s_defaults_stay_in_the_declaration(propose):
    text = """
        --- a.hpp
        struct Box {
          Box(«int w, char c¦char c, int w, int d = 1»);
        };
        struct Cube : Box { Cube() : Box(«1, 'c'¦'c', 1») {} };
        --- a.cpp
        #include "a.hpp"
        Box::Box(«int w, char c¦char c, int w, int d») {}
        Box *make() { Box box(«1, 'c'¦'c', 1»); return new Box(«1, 'c'¦'c', 1»); }
        """
    assert propose(text, "a.hpp:2:3", "char c, int w, int d = 1") == {}


def test_a_construction_without_brackets_stands_in_the_way_only_if_it_needs_an_argument(propose):
    text = """
        --- a.cpp
        struct Box {
          Box(«int w = 1, char c = 2¦%s»);
        };
        Box *make() { Box plain; return new Box; }
        """
    assert propose(text % "char c = 2, int w = 1", "a.cpp:2:3", "char c = 2, int w = 1") == {}
    assert propose(text % "int d", "a.cpp:2:3", "int d", "d=0") == {"unfit_call": [4]}


def test_bad_input_is_a_clear_error_and_changes_nothing(bridge, project):
    tools = bridge({"a.py": "N = 1\ndef f(a, b): ...\nf(1, 2)\n", "a.rb": "def g(a)\nend\n"})
    before = contents(project)
    for target, to, values, message in [
        ("f", "a, b, c", [], r'`values`: \["c=…"\]'),
        ("f", "a, c", [], "`b` under a new name"),
        ("f", "a, b c", [], "not a parameter list"),
        ("f", "a): pass\ndef g(b", [], "not a parameter list"),
        ("f", "(a, b) -> int", [], "no return type"),
        ("f", "a, a", [], "repeated"),
        ("f", "a=1, b", [], "cannot stand"),
        ("f", "a, b, *", [], "before a named parameter"),
        ("f", "a, b, c", ["c=1, 2"], "name=expression"),
        ("f", "a, b, c", ["d=1"], "no such parameter"),
        ("f", "a, b", [], "nothing to do"),
        ("N", "a", [], "not a function"),
        ("g", "a, b", [], "can be changed in Python"),
    ]:
        with pytest.raises(BridgeError, match=message):
            change(tools, "signature", target, to, values=values)
    assert contents(project) == before


def test_a_go_method_that_a_library_may_ask_for_is_not_changed(bridge):
    require("gopls")
    code = 'package m\nimport "fmt"\ntype T int\nfunc (T) String() string { return "" }\nvar s = fmt.Sprint(T(1))\n'
    tools = bridge({"go.mod": "module m\n\ngo 1.21\n", "a.go": code}, approved=True)
    answer = change(tools, "signature", "T.String", "n int")
    assert (answer.details["written"], "an interface of" in answer.text) == (False, True)


def test_an_overload_keeps_its_own_star(propose):
    text = """
        --- a.py
        from typing import overload
        @overload
        def get(a: int, «*, ¦»b: int): ...
        @overload
        def get(*, a: str, b: str): ...
        def get(a=0, «*, ¦»b=0): ...
        """
    assert propose(text, "get", "a=0, b=0") == {}


def test_an_interface_that_only_a_library_s_type_satisfies_keeps_its_method(bridge):
    require("gopls")
    code = """package m
import ("bufio"; "io")
type resetter interface { Reset(w io.Writer) }
func Pooled() bool { _, ok := any(bufio.NewWriter(nil)).(resetter); return ok }
"""
    tools = bridge({"go.mod": "module m\n\ngo 1.21\n", "m.go": code})
    answer = tools.tool("code_change", operation="signature", target="resetter.Reset", to="w io.Writer, size int")
    assert (answer.details["written"], "of bufio has this method" in answer.text) == (False, True), answer.text


def test_the_overloads_in_a_type_are_one_target(serverless, propose):
    text = """
        --- a.ts
        type Store = {
          save(«a: number¦a: number, b?: number»): void
          save(«a: string¦a: string, b?: number»): void
        }
        """
    assert propose(text, "Store.save", "a, b?: number") == {}


def test_an_alias_of_a_function_in_an_inline_rust_module_is_followed(serverless, propose):
    text = """
        --- main.rs
        mod cart { pub fn total(«¦a: u8») {} }
        use cart::total as sum;
        fn main() { sum(«¦1»); }
        """
    assert propose(text, "total", "a: u8", "a=1") == {}


def test_a_script_s_new_parameter_gets_a_type_in_its_declaration(serverless, propose):
    text = """
        --- a.js
        export function add(«a¦a, b, ...more») {}
        --- a.d.ts
        export function add(«a: number¦a: number, b: any, ...more: any[]»): void
        """
    assert propose(text, "a.js:add", "a, b, ...more", "b=0") == {}

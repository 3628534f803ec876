"""What names and signatures show of a change, with no server."""

import pytest

from pi_code_bridge.analysis.changes.breaks import breaks
from pi_code_bridge.analysis.changes.files import FileChange
from pi_code_bridge.core.source import Source
from support.marked import Marked
from support.servers import configure


@pytest.fixture
def broken(bridge, project, home):
    """Makes each (path, old, new) edit in memory. Expects a finding on just the marked lines, of the mark's kind."""

    def check(text, *edits):
        configure(home, False)
        source = Marked(text)
        tools, after = bridge(source.files), {}
        for path, old, new in edits:
            assert old in after.get(path, source.files[path])
            after[path] = after.get(path, source.files[path]).replace(old, new)
        changes = [
            FileChange.between(*(Source(str(project / path), one.encode()) for one in (source.files[path], new)))
            for path, new in after.items()
        ]
        found = tools.engine(breaks, changes)
        assert found.gaps == ()
        assert {
            ("possible" if one.certainty == "possible" else one.kind, f"{tools.context().relative(at.path)}:{at.line}")
            for one in found.items
            for at in [one.location]
        } == {(name.rstrip("0123456789"), source.places(name)[0]) for name in source.marks}

    return check


def test_only_calls_that_no_longer_fit_are_listed(broken):
    text = """
    --- lib.py
    def total(x, y=0): ...
    --- main.py
    from lib import total as sum_up
    import lib
    ‹call›sum_up(1)
    lib.total(1, 2)
    lib.total()
    ‹possible1›lib.total(*[1])
    ‹possible2›map(lib.total, [])
    --- other.py
    def total(x): ...
    total(1)
    """
    broken(text, ("lib.py", "y=0", "y"))


def test_a_compatible_signature_breaks_nothing(broken):
    text = """
    --- lib.py
    def total(x): ...
    --- main.py
    from lib import total
    total(1), map(total, [])
    """
    broken(text, ("lib.py", "(x)", "(x: int, tax=0) -> int"))


def test_an_override_must_take_what_its_base_gains(broken):
    text = """
    --- a.py
    class Base:
        def f(self, x): ...
    class Sub(Base):
        def ‹override›f(self, x): ...
    class Open(Base):
        def f(self, *args, **kwargs): ...
    def use(b: Base, s: Sub):
        b.f(1)
        ‹call›s.f(2)
        s.f(3)
    """
    edits = [("Base:\n    def f(self, x", "Base:\n    def f(self, x, z=0"), ("(1)", "(1, z=1)"), ("(2)", "(2, z=1)")]
    broken(text, *(("a.py", *edit) for edit in edits))


def test_an_override_that_asks_for_more_than_its_base_is_listed(broken):
    text = """
    --- a.py
    class Base:
        def f(self): ...
    class Sub(Base):
        def ‹override›f(self, y=0): ...
    """
    broken(text, ("a.py", "y=0", "y"))


def test_a_constructor_is_called_in_three_ways(broken):
    text = """
    --- a.py
    class Cart:
        def __init__(self, a): ...
    class Big(Cart):
        def __init__(self):
            ‹call1›super().__init__(1)
            ‹call2›Cart.__init__(self, 1)
    ‹call3›Cart(1)
    Big()
    """
    broken(text, ("a.py", "self, a", "self, a, b"))


def test_an_untyped_call_is_sure_only_where_nothing_else_takes_it(broken):
    text = """
    --- a.py
    class Ops:
        def adapt_address(self, a): ...
        def adapt_name(self, a): ...
    class Other:
        def adapt_name(self, b): ...
    def use(ops):
        ‹call›ops.adapt_address(1)
        ‹possible›ops.adapt_name(1)
    """
    broken(text, ("a.py", "self, a", "self, a, z"))


def test_swapped_parameters_shift_arguments_and_renamed_ones_do_not(broken):
    text = """
    --- a.py
    def f(a, b): ...
    def g(c): ...
    ‹shifted›f(1, 2)
    f(a=1, b=2)
    g(1)
    ‹call›g(c=1)
    """
    broken(text, ("a.py", "f(a, b)", "f(b, a)"), ("a.py", "g(c)", "g(d)"))


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        (
            """
            --- lib.h
            int total(int x);
            --- lib.c
            int total(int x) { return x; }
            --- main.c
            #include "lib.h"
            #ifdef _WIN32
            int f(void) { return ‹call›total(1); }
            #endif
            """,
            [("lib.h", "int x", "int x, int y"), ("lib.c", "int x", "int x, int y")],
        ),
        (
            """
            --- Cargo.toml
            [package]
            name = "a"
            --- src/lib.rs
            pub fn total(x: i32) {}
            #[cfg(feature = "extra")]
            mod extra;
            --- src/extra.rs
            fn f() { ‹call›crate::total(1); }
            """,
            [("src/lib.rs", "x: i32", "x: i32, y: i32")],
        ),
        (
            """
            --- pkg/Lib.java
            package pkg;
            public class Lib {
                public static int total(int x) { return x; }
                public static int total() { return 0; }
            }
            --- app/Main.java
            package app;
            import pkg.*;
            class Main {
                int a = ‹call›Lib.total(1);
                int b = Lib.total();
            }
            """,
            [("pkg/Lib.java", "int x", "int x, int y")],
        ),
        (
            """
            --- go.mod
            module a
            --- a.go
            package a
            type Shape interface { Area(unit int) int }
            --- a_windows.go
            package a
            type Square struct{}
            func (Square) ‹override›Area(u int) int { return 0 }
            func f(s Shape) { ‹call›s.Area(1) }
            """,
            [("a.go", "unit int", "unit int, scale int")],
        ),
        (
            """
            --- lib.js
            export const total = (x) => x;
            --- main.js
            import { total } from "./lib.js";
            ‹call›total(1);
            """,
            [("lib.js", "(x)", "(x, y)")],
        ),
    ],
    ids=["ifdef", "cfg", "wildcard", "interface", "arrow"],
)
def test_code_that_a_compiler_would_skip_is_checked(broken, text, edits):
    broken(text, *edits)


def test_a_removed_name_is_missed_in_code_and_in_strings_that_run(broken):
    text = """
    --- lib.py
    __all__ = [‹removed1›"tax"]
    def tax(): ...
    def own(): return ‹removed2›tax()
    --- main.py
    from lib import ‹removed3›tax as rate
    ‹removed4›rate()
    patch(‹removed5›"lib.tax")
    --- other.py
    def tax(): ...
    tax()  # tax
    """
    broken(text, ("lib.py", "def tax(): ...", ""))


def test_a_name_that_is_inherited_or_imported_instead_is_not_missed(broken):
    text = """
    --- lib.py
    def tax(): ...
    class Base:
        def f(self): ...
    class Sub(Base):
        def f(self): return 1
        def g(self): return 2
    --- core.py
    def tax(): ...
    --- main.py
    from lib import Sub, tax
    tax(), Sub().f()
    ‹removed›Sub().g()
    """
    edits = [("def tax(): ...", "from core import tax"), ("def f(self): return 1", ""), ("def g(", "def h(")]
    broken(text, *(("lib.py", *edit) for edit in edits))


def test_a_function_that_moves_within_a_go_package_is_not_missed(broken):
    text = """
    --- a.go
    package a
    func tax() {}
    func fee() {}
    --- b.go
    package a
    // here
    func f() { tax() }
    func g() { ‹removed›fee() }
    """
    broken(text, ("a.go", "func tax() {}\nfunc fee() {}", ""), ("b.go", "// here", "func tax() {}"))


def test_a_dropped_import_or_export_is_a_removed_name(broken):
    text = """
    --- geo/core.py
    def span(): ...
    --- geo/__init__.py
    import os
    from .core import span
    from . import core
    ‹removed1›os.getcwd()
    --- main.py
    from geo import ‹removed2›span
    from geo import core
    --- lib.ts
    export function tax() {}
    --- main.ts
    import { ‹removed3›tax } from "./lib";
    """
    edit = ("geo/__init__.py", "import os\nfrom .core import span\nfrom . import core\n", "\n\n\n")
    broken(text, edit, ("lib.ts", "export ", ""))


def test_an_import_is_unused_only_if_the_change_took_its_last_use(broken):
    text = """
    --- a.py
    import ‹unused_import1›os
    import signals
    from b import ‹unused_import2›one
    from b import passed_on, quoted
    x: "list[quoted]"  # one
    print(os.sep, one, passed_on, quoted)
    --- b.py
    one = passed_on = quoted = 1
    --- c.py
    from a import passed_on
    """
    broken(text, ("a.py", "os.sep, one, passed_on, quoted", ""))


def test_a_removed_constructor_is_no_missing_name(broken):
    text = """
    --- a.js
    export class Node { constructor() {} }
    export const kind = (x) => x.constructor.name;
    new Node();
    """
    broken(text, ("a.js", "constructor() {}", ""))

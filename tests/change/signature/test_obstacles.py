"""What holds a change of signature back, and what only looks as if it should. `«old¦new»` is rewritten text."""

import pytest


def test_calls_through_test_helpers_and_mocks_are_rewritten(propose):
    text = """
        --- a.py
        import pytest
        class Cart:
            def __init__(self, a): ...
            def add(self, «a, b¦b, a»): ...
        def test(self, cart: Cart):
            self.assertRaises(ValueError, cart.add, «1, 2¦2, 1»)
            self.assertRaisesRegex(ValueError, "x", Cart.add, cart, «1, 2¦2, 1»)
            pytest.raises(ValueError, cart.add, «1, b=2¦a=1, b=2»)
            cart.add.assert_called_once_with(«1, 2¦2, 1»)
        """
    assert propose(text, "Cart.add", "b, a") == {}
    text = """
        --- a.js
        function f(«a, b¦b, a») {}
        f.call(this, «1, 2¦2, 1»);
        f.apply(this, [1, 2]);
        expect(x).toBeInstanceOf(f);
        export const wrapped = callable(f);
        class Sub extends Base { constructor() { super(f) } }
        """
    assert propose(text, "f", "b, a") == {"function_as_value": [3, 5, 6]}


def test_an_argument_is_written_only_where_python_can_read_it(propose):
    text = """
        --- a.py
        def add(«a¦n, *, a»): ...
        add(«b := 1¦"x", a=(b := 1)»)
        print(f'{add(«1¦"x", a=1»)}')
        print(f"{add(1)}")
        """
    assert propose(text, "add", "n, *, a", 'n="x"') == {"unfit_call": [4]}
    text = """
        --- a.py
        class Cart:
            def add(self, «__a¦*, __a»): ...
        Cart().add(1)
        """
    assert propose(text, "Cart.add", "*, __a") == {"unfit_call": [3]}


def test_another_constructor_in_a_program_s_text_is_no_obstacle(propose):
    text = """
        --- a.py
        class Cart:
            def __init__(self, «a, b¦b, a»): ...
        PROGRAM = "import os\\nclass A:\\n    def f(self): super().__init__()"
        """
    assert propose(text, "Cart", "b, a") == {}


def test_a_mention_that_cannot_lead_to_a_call_is_no_obstacle(propose):
    text = """
        --- a.py
        from unittest import mock
        class Cart:
            def add(self, «a, b¦b, a»): ...
            add.alters_data = True
        def test_harmless(cart: Cart):
            assert hasattr(cart, "add") and cart.add is not None
            cart.add = mock.Mock(return_value=1)
            cart.add.return_value = 2
            with mock.patch.object(Cart, "add", return_value=3):
                assert cart.add.called
        def test_replaced(cart: Cart):
            cart.add = mock.Mock(side_effect=lambda a, b: a)
            cart.add.side_effect = lambda a, b: a
            return cart.add or None
        @mock.patch("a.Cart.add")
        def test_inspected(add):
            add.assert_called_with(1, 2)
        def test_another_is_inspected():
            with mock.patch("a.Cart.add", side_effect=OSError()), mock.patch("os.remove") as remove:
                remove.assert_called_with(1)
        """
    assert propose(text, "Cart.add", "b, a") == {"function_as_value": [12, 13, 14, 15]}


DECORATORS = """
        --- lib.py
        import functools
        TABLE = []
        def marked(f):
            f.is_marked = True
            return f
        def logged(f):
            @functools.wraps(f)
            def wrapper(*args, **kwargs):
                print(f.__name__)
                return f(*args, **kwargs)
            return wrapper
        def retried(times):
            def decorator(f):
                def wrapper(*args, **kwargs):
                    return f(*args, **kwargs)
                return functools.update_wrapper(wrapper, f)
            if callable(times):
                return decorator(times)
            return decorator
        def typed(f):
            def wrapper(*args, **kwargs):
                return f(*args, **kwargs)
            return cast(F, functools.update_wrapper(wrapper, f))
        def with_first(f):
            def wrapper(a, *args, **kwargs):
                return f(a, *args, **kwargs)
            return wrapper
        def on_a_copy(f):
            def wrapper(a, *args, **kwargs):
                return f(a.copy(), *args, **kwargs)
            return wrapper
        def with_two(f):
            def wrapper(a, b, *args, **kwargs):
                return f(a, b, *args, **kwargs)
            return wrapper
        def registered(f):
            TABLE.append(f)
            return f
        def peeking(f):
            def wrapper(*args, **kwargs):
                return args[1] and f(*args, **kwargs)
            return wrapper
        def injecting(f):
            def wrapper(*args, **kwargs):
                return f(0, *args, **kwargs)
            return wrapper
        def leaking(f):
            def wrapper(*args, **kwargs):
                return f(*args, **kwargs)
            TABLE.append(wrapper)
            return wrapper
        def replacing(f):
            def other(a, b, c):
                return a
            return other
        --- a.py
        import lib
        @lib.%s
        def f(a, «b, c¦c, b»): ...
        f(1, «2, 3¦3, 2»)
        """


@pytest.mark.parametrize("decorator", ["marked", "logged", "retried", "retried(3)", "typed", "with_first", "on_a_copy"])
def test_a_decorator_that_leaves_the_arguments_to_the_callers_is_no_obstacle(propose, decorator):
    assert propose(DECORATORS % decorator, "a.py:f", "a, c, b") == {}


@pytest.mark.parametrize("decorator", ["with_two", "registered", "peeking", "injecting", "leaking", "replacing"])
def test_a_decorator_that_knows_the_arguments_or_keeps_the_function_is_one(propose, decorator):
    assert propose(DECORATORS % decorator, "a.py:f", "a, c, b") == {"called_from_outside": [3]}


def test_the_decorators_of_an_override_and_of_a_constructor_s_class_count(propose):
    text = """
        --- a.py
        import app
        class A:
            def f(self, «a, b¦b, a»): ...
        class B(A):
            @app.route("/")
            def f(self, «a, b¦b, a»): ...
        """
    assert propose(text, "A.f", "b, a") == {"called_from_outside": [6]}
    text = """
        --- a.py
        import app
        @app.register
        class A:
            def __init__(self, «a, b¦b, a»): ...
        """
    assert propose(text, "A", "b, a") == {"called_from_outside": [3]}


def test_a_class_is_an_obstacle_only_where_it_is_handed_on(propose):
    text = """
        --- a.py
        import lib
        class Failure:
            def __init__(self, «a, b¦b, a»): ...
        Base = lib.make()
        class Other(Base):
            def __init__(self):
                super().__init__(1, 2)
        def test(self, one):
            self.assertRaises(Failure, one.run)
            self.assertRaises(TypeError, Failure, «1, 2¦2, 1»)
            assert type(one) is Failure
            return lib.build(Failure)
        class Both(
            Failure,
        ):
            def run(self, other: "Failure | None") -> list[Failure]:
                try:
                    return Failure.CODES, isinstance(other, (int, Failure))
                except (Failure, OSError) as error:
                    raise Failure
        """
    assert propose(text, "Failure", "b, a") == {"function_as_value": [12, 20]}
    text = """
        --- a.ts
        export class A {
          constructor(«a: number, b: string¦b: string, a: number») {}
          static make(other: Date | A) { return new this(«1, "b"¦"b", 1»); }
        }
        export const kinds = { plain: A };
        export function first<T extends Array<A>>(all: T) { return all[0]; }
        """
    assert propose(text, "A.constructor", "b: string, a: number") == {"function_as_value": [5]}


def test_an_override_may_use_its_own_keywords_if_it_names_all_that_changes(propose):
    text = """
        --- a.py
        class A:
            def f(self, «a, b¦b, a»): ...
        class B(A):
            def f(self, «a, b¦b, a», **more):
                return more.get("c")
        class C(A):
            def f(self, *args, **more):
                return more.get("b")
        """
    assert propose(text, "A.f", "b, a") == {"arguments_inspected": [8]}


def test_arguments_are_reordered_unless_one_may_change_what_the_other_gives(propose):
    text = """
        --- a.py
        import lib
        count = 0
        def f(«a, b¦b, a»): ...
        def double(x):
            y = x * 2
            return y
        def tick():
            global count
            count = count + 1
        class Box:
            def __init__(self, size):
                self.size = size
            def grow(self):
                self.size = self.size + 1
        def use(box: Box, x, name):
            f(«x, lib.g(x)¦lib.g(x), x»)
            f(«double(x), lib.g()¦lib.g(), double(x)»)
            f(«Box(1), Box(2)¦Box(2), Box(1)»)
            f(«box.grow(), box.colour¦box.colour, box.grow()»)
            f(«name.lower(), box.size¦box.size, name.lower()»)
            f(«box.grow(), box.size¦a=box.grow(), b=box.size»)
            f(«count, tick()¦a=count, b=tick()»)
            f(«x, (x := 2)¦a=x, b=(x := 2)»)
            f(«lib.g(), box.size¦a=lib.g(), b=box.size»)
        """
    assert propose(text, "f", "b, a") == {}


def test_keywords_keep_the_order_only_if_every_override_has_them(propose):
    text = """
        --- a.py
        class A:
            def f(self, «a, b¦b, a»): ...
        class B(A):
            def f(self, «x, y¦y, x»): ...
        def use(one: A, xs):
            one.f(«xs.pop(), xs[0]¦xs[0], xs.pop()»)
        """
    assert propose(text, "A.f", "b, a") == {"effects_reordered": [6]}


def test_closures_go_s_reads_and_rust_s_moves(propose):
    text = """
        --- a.js
        function f(«a, b¦b, a») {}
        function use(later) {
          let n = 0;
          const next = () => { n++; };
          let m = 0; m = 1; f(«m, later()¦later(), m»);
          f(«n, next()¦next(), n»);
          f(«n, later()¦later(), n»);
        }
        """
    assert propose(text, "f", "b, a") == {"effects_reordered": [6, 7]}
    text = """
        --- a.go
        package m
        func f(«a, b int¦b, a int») {}
        func use(r Reader, l List) {
            f(«r.Next(), l.Offset¦l.Offset, r.Next()»)
            f(«r.Next(), r.Next()¦r.Next(), r.Next()»)
        }
        """
    assert propose(text, "a.go:f", "b, a int") == {"effects_reordered": [5]}
    text = """
        --- lib.rs
        fn f(«a: usize, b: Row¦b: Row, a: usize») {}
        fn go(row: Row) { f(«row.size, row¦row, row.size»); }
        """
    assert propose(text, "lib.rs:f", "b: Row, a: usize") == {"effects_reordered": [2]}


def test_the_warning_on_order_quotes_the_arguments(bridge):
    tools = bridge({"a.py": "def f(a, b, /): ...\ndef use(xs):\n    f(xs.pop(), xs[0])\n"})
    answer = tools.tool("code_change", operation="signature", target="f", to="b, a, /")
    assert "`xs.pop()` would be evaluated after `xs[0]`" in answer.text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_doctests_are_updated_in_docstrings_and_documents(propose, line_end):
    text = '''
        --- a.py
        class Cart:
            """
            >>> cart = Cart()
            >>> cart.add(«1, 2¦2, 1, 0»)
            >>> set().add(1)
            >>> Cart().add(
            «...     1,
            ...     2,
            ¦...     2,
            ...     1,
            ...     0,
            »... )"""
            def add(self, «a, b¦b, a, c»): ...
        --- guide.rst
        Call add(1, 2):

            >>> from a import Cart
            >>> Cart().add(«"é", 2¦2, "é", 0»)
        '''
    assert propose(text, "Cart.add", "b, a, c", "c=0", line_end=line_end) == {}


def test_an_unclear_example_counts_only_where_examples_are_run(propose):
    text = """
        --- a.py
        class Cart:
            def add(self, «a, b¦b, a»): ...
        --- guide.md
        >>> mine.add(1, 2)
        --- tox.ini
        %s
        """
    assert propose(text % "", "Cart.add", "b, a") == {}
    assert propose(text % "addopts = --doctest-glob=*.md", "Cart.add", "b, a") == {"example_unclear": [1]}


def test_rust_s_documentation_tests_are_updated(propose):
    text = """
        --- lib.rs
        /// ```
        /// # use m::area;
        /// assert_eq!(area(«1, 2¦2, 1»), 2);
        /// ```
        /// ```text
        /// area(1, 2)
        /// ```
        pub fn area(«w: u8, h: u8¦h: u8, w: u8») -> u8 { w * h }
        """
    assert propose(text, "area", "h: u8, w: u8") == {}


def test_without_a_server_nothing_is_written_that_only_a_compiler_could_judge(bridge, monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent")
    tools = bridge(
        {
            "A.java": "class A {\n  void f(int a) {}\n  void f(int a, int b) {}\n}\n",
            "a.h": "WRAP(int *) put(int a);\n",
            "a.c": '#include "a.h"\nint *put(int a) { return 0; }\n',
        }
    )
    for target in ("A.java:2", "a.c:put"):
        answer = tools.tool("code_change", operation="signature", target=target, to="int a, int c", values=["c=0"])
        assert not answer.details["written"]


def test_a_class_that_a_file_without_a_grammar_names_is_handed_on(propose):
    text = """
        --- shop/cart.py
        class Cart:
            def __init__(self, «a, b¦b, a»): ...
        --- plugins.cfg
        factory = shop.cart.Cart
        """
    assert propose(text, "Cart", "b, a")["function_as_value"] == [1]


def test_an_argument_is_dropped_only_if_all_that_it_runs_changes_nothing(propose):
    text = """
        --- a.ts
        let count = 0;
        const tick = () => count++;
        const note = function (log: { size: number }) { log.size = 1; return 0; };
        function checked(n: number) { if (n < 0) throw new Error("n"); return n; }
        function twice(n: number) { return Math.abs(n) * 2; }
        function f(«a: number¦») {}
        f(«twice(1)¦»);
        f(«tick()¦»);
        f(«note({ size: 0 })¦»);
        f(«checked(1)¦»);
        """
    assert propose(text, "f", "()") == {"effect_dropped": [8, 9, 10]}


@pytest.mark.parametrize(
    ("path", "code", "to", "is_held"),
    [
        ("a.js", "const traps = { hook(«a, b¦b, a») {} }; new Proxy({}, traps);", "b, a", True),
        ("a.js", "const own = { hook(«a, b¦b, a») {} }; own.hook(«1, 2¦2, 1»);", "b, a", False),
        ("a.js", "export class A extends HTMLElement { hook(«a, b¦b, a») {} }", "b, a", True),
        ("a.js", "export class A extends Error { hook(«a, b¦b, a») {} }", "b, a", False),
        ("a.py", "import lib\nclass A(lib.Form):\n    def hook(self, «a, b¦b, a»): ...", "b, a", True),
        ("a.py", "import abc\nclass A(abc.ABC):\n    def hook(self, «a, b¦b, a»): ...", "b, a", False),
    ],
)
def test_a_method_that_nothing_here_calls_may_be_a_library_s_hook(propose, path, code, to, is_held):
    assert ("called_from_outside" in propose(f"--- {path}\n{code}\n", "hook", to)) == is_held


def test_the_methods_of_a_file_like_object_and_a_type_s_construct_signature_are_held(propose):
    text = """
        --- a.py
        class Echo:
            def write(self, «¦*, »text): ...
        """
    assert propose(text, "Echo.write", "*, text") == {"called_from_outside": [2]}
    text = """
        --- a.ts
        export interface Tag { made: { new («a: number¦a: number, b: number»): Date } }
        """
    assert "runs_unnamed" in propose(text, "a.ts:1:32", "a: number, b: number", "b=0")


def test_in_javascript_a_function_that_is_handed_on_may_change_where_its_callers_cannot_tell(propose):
    text = """
        --- a.js
        function f(«a, b¦%s») {}
        Promise.resolve().then(f, fail);
        button.addEventListener("click", f);
        [1].map(f, this);
        """
    assert propose(text % "a, b, c = 0", "f", "a, b, c = 0") == {"function_as_value": [4]}
    assert propose(text % "a", "f", "a") == {}
    assert propose(text % "b", "f", "b") == {"function_as_value": [2, 3, 4]}


def test_a_method_of_a_library_s_trait_or_interface_is_not_changed_without_a_server(bridge, monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent")
    tools = bridge(
        {
            "lib.rs": "struct Row;\nimpl IntoIterator for Row { fn into_iter(self) {} }\n",
            "A.java": "class A { @Override public int hashCode() { return 0; } }\n",
            "B.java": "class B implements Runnable { public void run() {} }\n",
        }
    )
    for target, to in (("into_iter", "n: u8"), ("hashCode", "int n"), ("B.run", "int n")):
        assert not tools.tool("code_change", operation="signature", target=target, to=to).details["written"]


def test_a_class_that_looks_its_methods_up_by_any_name_may_call_each(propose):
    text = """
        --- a.py
        class Formatter:
            def format(self, pieces):
                return [getattr(self, piece)() for piece in pieces]
            def visit(self, node):
                name = "visit_" + node.kind
                return getattr(self, name)(node)
        class Dates(Formatter):
            def day(self«¦, short»): ...
        """
    assert propose(text, "Dates.day", "short") == {"looked_up_by_name": [3]}


def test_overrides_follow_where_every_parameter_is_keyword_only(propose):
    text = """
        --- a.py
        class A:
            def f(self, «*, ¦»a): ...
        class B(A):
            def f(self, «*, ¦»a): ...
        """
    assert propose(text, "B.f", "a") == {}


def test_pickling_does_not_call_the_constructor_of_a_plain_class(bridge):
    tools = bridge({"m.py": "import pickle\nclass Cart(object):\n    def __init__(self, a, b): ...\nCart(1, 2)\n"})
    answer = tools.tool("code_change", operation="signature", target="Cart", to="b, a")
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(("default", "gaps"), [("a", {"parameter_misplaced": [1]}), ("() => a", {})])
def test_a_default_cannot_read_a_parameter_that_is_moved_after_it(propose, default, gaps):
    text = f"--- a.js\nfunction f(«a = 1, b = {default}¦b = {default}, a = 1») {{}}\n"
    assert propose(text, "f", "2, 1") == gaps


@pytest.mark.parametrize(
    ("kind", "gaps"), [("Lock", {"drops_reordered": [1]}), ("Held", {"drops_reordered": [1]}), ("&Lock", {})]
)
def test_rust_s_parameters_with_destructors_keep_their_order(propose, serverless, kind, gaps):
    text = f"""
        --- a.rs
        fn f(«a: Lock, b: {kind}¦b: {kind}, a: Lock») {{}}
        struct Lock;
        struct Held(Lock);
        impl Drop for Lock {{ fn drop(&mut self) {{}} }}
        """
    assert propose(text, "f", "2, 1") == gaps


def test_a_sole_call_is_one_argument_for_a_function_that_needs_only_one(propose):
    text = """
        --- go.mod
        module m
        --- m.go
        package m

        func word() string { return "" }
        func log(«¦level int, »format string, rest ...any) {}
        func use() { log(«¦0, »word()) }
        """
    assert propose(text, "log", "level int, format string, rest ...any", "level=0") == {}


def test_a_bare_call_in_an_example_is_no_method_s(propose):
    text = """
        --- a.py
        '''
        >>> sorted([2, 1])
        '''
        class Table:
            def sorted(self«¦, key»): ...
        """
    assert propose(text, "Table.sorted", "key", "key=0") == {}


def test_an_override_that_never_had_a_parameter_does_not_gain_it(propose):
    text = """
        --- a.py
        class Users:
            def create(self, «name¦site, name», email): ...
        class Guests(Users):
            def create(self, «email¦site, email», born): ...
        Guests().create(«"e"¦1, "e"», 2)
        """
    assert propose(text, "Users.create", "site, name, email", "site=1") == {}


def test_a_script_s_test_that_only_compares_the_function_is_no_obstacle(propose):
    text = """
        --- a.js
        function f(«a, b¦b, a») {}
        expect(f).toBeDefined();
        expect(table.first).toBe(f);
        expect(f).toThrow();
        expect(f).toBeCalledWith(1, 2);
        """
    assert propose(text, "f", "b, a") == {"function_as_value": [4, 5]}


def test_java_runs_a_constructor_for_a_subclass_and_for_a_reference(propose):
    text = """
        --- A.java
        class Base { Base(«¦int a») {} }
        class Bare extends Base {}
        class Silent extends Base { Silent() {} }
        class Plain extends Base { Plain() { super(«¦1»); } }
        class Maker { Supplier<Base> make = Base::new; }
        """
    assert propose(text, "Base", "int a", "a=1") == {"constructed_for_subclass": [2, 3], "function_as_value": [5]}


def test_a_class_that_is_given_to_a_mixin_is_handed_on(serverless, propose):
    text = """
        --- a.js
        class Base { constructor(«a, b¦b, a») {} }
        class Loud extends Noisy(Base) {}
        """
    assert propose(text, "Base", "b, a") == {"function_as_value": [2]}

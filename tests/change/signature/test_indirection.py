"""Calls that reach a function under another name, or through something that passes arguments on."""

import pytest


def test_a_variable_that_holds_nothing_else_is_followed(propose):
    text = """
        --- a.py
        def f(«a, b¦b, a»): ...
        old_name = f
        def use(other):
            short = old_name
            short(«1, 2¦2, 1»)
            either = f
            either = other
        --- b.py
        from a import old_name
        old_name(«1, 2¦2, 1»)
        """
    assert propose(text, "a.py:f", "b, a") == {"function_as_value": [6]}


def test_a_bound_method_in_a_variable_is_followed_and_an_unbound_one_is_not(propose):
    text = """
        --- a.py
        class Cart:
            def add(self, «a, b¦b, a»): ...
            def fill(self):
                add = self.add
                add(«1, 2¦2, 1»)
        def use(cart):
            put = Cart.add
            put(cart, 1, 2)
        """
    assert propose(text, "Cart.add", "b, a") == {"function_as_value": [7]}


def test_a_fallback_for_an_import_is_not_followed(propose):
    text = """
        --- a.py
        def slow(«a, b¦b, a»): ...
        try:
            from speedups import run
        except ImportError:
            run = slow
        run(1, 2)
        """
    assert propose(text, "slow", "b, a") == {"function_as_value": [5]}


def test_an_alias_that_is_a_base_is_not_followed(propose):
    text = """
        --- a.py
        class Cart:
            def __init__(self, «a, b¦b, a»): ...
        Basket = Cart
        class Big(Basket): ...
        """
    assert propose(text, "Cart", "b, a") == {"function_as_value": [3]}


def test_a_partial_call_changes_if_what_is_passed_later_keeps_its_place(propose):
    text = """
        --- a.py
        from functools import partial
        from asgiref.sync import sync_to_async
        def f(«a, b, c¦b, a, c»): ...
        partial(f, «1, 2¦2, 1»)
        partial(f, 1)
        async def later():
            await sync_to_async(f)(«1, 2, 3¦2, 1, 3»)
            return sync_to_async(f)
        """
    assert propose(text, "f", "b, a, c") == {"function_as_value": [5, 8]}
    text = """
        --- a.js
        function f(«a, b, c¦b, a, c») {}
        f.bind(null, «1, 2¦2, 1»);
        f.bind(null, 1);
        """
    assert propose(text, "a.js:f", "b, a, c") == {"function_as_value": [3]}


def test_a_bound_method_gets_a_new_argument_only_once(propose):
    text = """
        --- a.js
        export class Cart {
          constructor() { this.add = this.add.bind(this); }
          add(«a, b¦b, a») {}
        }
        const cart = new Cart();
        export const add = cart.add.bind(cart);
        export const shop = { add: cart.add.bind(cart, 1, 2) };
        --- b.js
        import { add } from "./a.js";
        add(«1, 2¦2, 1»);
        """
    assert propose(text, "a.js:Cart.add", "b, a") == {"function_as_value": [7]}


def test_a_class_is_constructed_through_a_variable_and_with_type_arguments(propose):
    text = """
        --- a.py
        from typing import Generic, TypeVar
        T = TypeVar("T")
        class Pair(Generic[T]):
            def __init__(self, «a, b¦b, a»): ...
            def copy(self):
                klass = type(self)
                return klass(«1, 2¦2, 1»)
            @classmethod
            def make(kind):
                return kind(«1, 2¦2, 1»)
        Pair[int](«1, 2¦2, 1»)
        """
    assert propose(text, "Pair", "b, a") == {}


@pytest.mark.parametrize("decorator", ["timed()", "Quiet()", "keep_lazy_text"])
def test_a_context_manager_or_a_known_wrapper_leaves_the_arguments_to_the_callers(propose, decorator):
    text = f"""
        --- a.py
        import contextlib
        from django.utils.functional import keep_lazy_text
        @contextlib.contextmanager
        def timed():
            yield
        class Quiet(contextlib.ContextDecorator): ...
        @{decorator}
        def f(«a, b¦b, a»): ...
        f(«1, 2¦2, 1»)
        """
    assert propose(text, "f", "b, a") == {}


def test_an_example_s_call_of_a_method_that_nothing_else_has_is_rewritten(propose):
    text = """
        --- a.py
        class Cart:
            def add_priced_line(self, «a, b¦b, a»): ...
        --- guide.md
        >>> mine.add_priced_line(«1, 2¦2, 1»)
        """
    assert propose(text, "Cart.add_priced_line", "b, a") == {}


def test_a_variable_called_cls_need_not_hold_the_class(propose):
    text = """
        --- a.py
        class Pair:
            def __init__(self, «a, b¦b, a»): ...
            @classmethod
            def make(cls):
                return cls(«1, 2¦2, 1»)
            def again(self):
                cls = type(self)
                return cls(«1, 2¦2, 1»)
            def others(self):
                for cls in self.kinds:
                    cls(1, 2), cls(size=1)
            def given(self, cls):
                return cls(1, 2)
        """
    assert propose(text, "Pair", "b, a") == {"doubtful": [11, 13]}


def test_an_object_that_a_base_puts_over_a_class_takes_no_receiver(propose):
    text = """
        --- a.py
        class Widget:
            def spell_out(self, «a, b¦b, a»): ...
        class Field:
            def __init__(self):
                self.widget = self.widget()
        class Time(Field):
            widget = Widget
        def use():
            return Time().widget.spell_out(«1, 2¦2, 1»)
        """
    assert propose(text, "Widget.spell_out", "b, a") == {}


def test_a_variable_is_followed_through_brackets(propose):
    text = """
        --- a.py
        def f(«a, b¦b, a»): ...
        def use():
            short = (
                f
            )
            short(«1, 2¦2, 1»)
        """
    assert propose(text, "f", "b, a") == {}


def test_a_library_s_base_that_makes_no_objects_does_not_stand_in_the_way(propose):
    text = """
        --- a.py
        from html.parser import HTMLParser
        class Stripper(HTMLParser):
            def __init__(self, «a, b¦b, a»): ...
        Stripper(«1, 2¦2, 1»)
        """
    assert propose(text, "Stripper", "b, a") == {}


def test_a_script_s_callback_gets_an_arrow_function_with_its_old_parameters(serverless, propose):
    text = """
        --- a.ts
        function scale(«value: number, index: number¦by: number, index: number, value: number») {}
        [1].map(«scale¦(value, index) => scale(2, index, value)»);
        [1].map(scale, this);
        button.addEventListener(scale);
        """
    assert propose(text, "scale", "by: number, index, value", "by=2") == {"function_as_value": [3, 4]}


def test_unless_one_of_them_would_hide_a_name_in_a_new_argument(serverless, propose):
    text = """
        --- a.js
        const value = 2;
        function scale(«value¦value, by») {}
        [1].map(scale);
        """
    assert propose(text, "scale", "value, by", "by=value") == {"function_as_value": [3]}


def test_a_subclass_with_its_own_new_still_runs_the_init_of_its_base(serverless, propose):
    text = """
        --- a.py
        class Box:
            def __init__(self, «size¦*, size»): ...
        class Crate(Box):
            def __new__(cls, *args, **kwargs): return super().__new__(cls)
        class Bag:
            def __init__(self, size): ...
        Crate(«1¦size=1»), Bag(1)
        """
    assert propose(text, "Box.__init__", "self, *, size") == {}


def test_a_variable_for_an_object_s_own_class_may_have_the_name_of_a_class(serverless, project):
    code = "class Box:\n    def copy(self):\n        Box = self.__class__\n        return Box()\n"
    tools = serverless({"a.py": f"{code}class Crate(Box):\n    def __init__(self): ...\n"})
    answer = tools.tool("code_change", operation="signature", target="Crate", to="(self, size)", values=["size=0"])
    assert "also runs other types' constructors" in answer.text

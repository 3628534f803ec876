"""A receiver that comes from an untyped parameter is what its callers pass, if none can be hidden."""

import pytest

from support.certainties import assert_rows

CLASSES = """--- m.py
class Cart:
    def total(self): ...
class Bill:
    def total(self): ...
"""
SHOW = "def show(it): it.{mark}total()\n"
KEPT = "class Till:\n    def __init__(self, it): self.it = it\n    def show(self): self.it.{mark}total()\n"
METHOD = "class Till:\n    def show(self, it): it.{mark}total()\n"

SETTLED = {
    "an argument": SHOW + "show(THING())",
    "a keyword, through another function": SHOW + "def outer(one): show(it=one)\nouter(THING())\nouter(None)",
    "a default": "def show(it=THING()): it.{mark}total()\nshow()",
    "a recursion": "def show(it, n):\n    show(it, n - 1)\n    it.{mark}total()\nshow(THING(), 1)",
    "a constructor's argument": KEPT + "Till(THING())",
    "a subclass's": KEPT + "class Big(Till):\n    def __init__(self): super().__init__(THING())\nBig()",
    "a method's, on any receiver": METHOD + "def run(till): till.show(THING())",
}
HIDDEN = {
    "no caller": SHOW,
    "handed on": SHOW + "show(Bill())\nlist(map(show, []))",
    "a spread": SHOW + "show(Bill())\ndef f(rest): show(*rest)",
    "an unknown argument": SHOW + "show(Bill())\nshow(input())",
    "a decorator": "import lib\n@lib.route\n" + SHOW + "show(Bill())",
    "an alias": SHOW + "show(Bill())\n--- n.py\nfrom m import Cart, show as s\ns(Cart())",
    "a string": SHOW + "show(Bill())\nglobals()['show'](Cart())",
    "a class that is handed on": KEPT + "Till(Bill())\nkinds = [Till]",
    "its own class": KEPT + "    def copy(self, x): return type(self)(x)\nTill(Bill())",
    "a class method": KEPT + "    @classmethod\n    def of(cls, x): return cls(x)\nTill(Bill())",
    "a library's base": "import lib\n" + METHOD.replace("Till", "Till(lib.Base)") + "Till().show(Bill())",
    "a computed name": METHOD.replace("show", "on_show") + "    def go(self, k, x): getattr(self, 'on_' + k)(x)\n"
    "Till().on_show(Bill())",
    "only a test's double": SHOW + "--- test_m.py\nfrom m import show\nclass Fake:\n    total = print\nshow(Fake())",
}


@pytest.mark.parametrize("code", SETTLED.values(), ids=SETTLED)
@pytest.mark.parametrize(("thing", "mark"), [("Cart", "‹confirmed›"), ("Bill", "")])
def test_callers_that_agree_settle_a_use(serverless, code, thing, mark):
    assert_rows(serverless, "Cart.total", CLASSES + code.replace("THING", thing).format(mark=mark))


@pytest.mark.parametrize("code", HIDDEN.values(), ids=HIDDEN)
def test_a_caller_that_may_be_hidden_leaves_it_in_doubt(serverless, code):
    assert_rows(serverless, "Cart.total", CLASSES + code.format(mark="‹possible›"))


def test_a_base_s_method_that_returns_self_gives_the_subclass_s_object(serverless):
    code = """class Base:
    def __enter__(self): return self
class Open(Base):
    def total(self): ...
class Shut(Base):
    def total(self): ...
with Open() as one: one.‹confirmed›total()
with Shut() as two: two.total()
"""
    assert_rows(serverless, "Open.total", "--- m.py\n" + code)

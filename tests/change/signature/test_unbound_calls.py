"""Calls of a method by way of its class, whose first argument is the object."""

import pytest

from support.moves import run

BASE = "class Base:\n    def go(self, a, b=1): return a, b\n"


@pytest.mark.parametrize(
    "code",
    [
        "def make(base):\n    class Sub(base):\n        def run(self): return base.go(self, 2)\n    return Sub\n"
        "print(make(Base)().run())",
        "class Sub(Base):\n    def run(self): return type(self).go(self, 2)\nprint(Sub().run())",
        "class Sub(Base):\n    @classmethod\n    def run(cls): return cls.go(cls(), 2)\nprint(Sub.run())",
        "class Sub(Base):\n    @classmethod\n    def run(cls): return super().go(cls(), 2)\nprint(Sub.run())",
        "def run(one): return one.__class__.go(one, 2)\nprint(run(Base()))",
        "def run(kind, one): return kind.go(one, 2)\nprint(run(Base, Base()))",
        "def run(one): return one.go(2, 1)\nprint(run(Base()))",
    ],
)
def test_a_new_argument_goes_after_the_object(bridge, project, code):
    answer = bridge({"main.py": BASE + code}).tool(
        "code_change", operation="signature", target="Base.go", to="n, a, b=1", values=["n=0"], include=["possible"]
    )
    assert answer.details["written"], answer.text
    assert run(project, "main.py") == "(2, 1)\n"


@pytest.mark.parametrize("mark", ["", "@staticmethod\n    "])
def test_a_constructor_is_given_its_class_however_it_is_marked(bridge, project, mark):
    code = f"class Pair:\n    {mark}def __new__(cls, a, b=1): return a, b\nprint(Pair(2, 3))\n"
    bridge({"main.py": code}).tool("code_change", operation="signature", target="Pair", to="a, n, b=1", values=["n=0"])
    assert "Pair(2, 0, 3)" in (project / "main.py").read_text()


def test_a_class_is_the_object_of_its_metaclass_s_method(bridge, project):
    code = BASE.replace("Base", "Meta(type)") + "class Made(metaclass=Meta): ...\nprint(Made.go(2), Meta.go(Made, 3))\n"
    own = bridge({"main.py": code})
    own.tool("code_change", operation="signature", target="Meta.go", to="n, a, b=1", values=["n=0"])
    assert run(project, "main.py") == "(2, 1) (3, 1)\n"


def test_a_function_that_a_class_imports_is_held(bridge):
    own = bridge({"lib.py": "def go(self, a): ...\n", "main.py": "class Base:\n    from lib import go\nBase().go(2)\n"})
    answer = own.tool("code_change", operation="signature", target="lib.py:go", to="self, n, a", values=["n=0"])
    assert not answer.details["written"] and "main.py:2" in answer.text

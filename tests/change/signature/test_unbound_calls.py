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

"""Renames of Python parameters and variables that other code knows by name."""

import pytest

from support.marked import files_of
from support.moves import run
from support.refactors import change

WRITTEN = {
    "a keyword that a class gives its metaclass": (
        "Meta.__new__.size",
        "class Meta(type):\n    def __new__(mcs, name, bases, body, size=0):\n        print(size)\n"
        "        return super().__new__(mcs, name, bases, body)\nclass Box(metaclass=Meta, size=3): ...\n",
    ),
    "both of the constructors that get the keyword": (
        "Box.__init__.size",
        "class Box:\n    def __new__(cls, size): return super().__new__(cls)\n"
        "    def __init__(self, size): print(size)\nBox(size=3)\n",
    ),
    "a label that nothing expects": ("show.size", 'def show(size): return f"{size=}"[-1]\nprint(show(3))\n'),
}
HELD = {
    "a subclass's other constructor": (
        "Box.__new__.size",
        "class Box:\n    def __new__(cls, size): return super().__new__(cls)\n"
        "class Crate(Box):\n    def __init__(self, size): ...\nCrate(size=3)\n",
        "Crate.__init__ is given the same arguments",
    ),
    "the keywords of a copy": (
        "Box.__new__.size",
        'class Box:\n    def __new__(cls, *, size): ...\n    def __getnewargs_ex__(self): return (), {"size": 1}\n',
        "possible",
    ),
    "a function that sets the same variable": (
        "ranked.size",
        "def ranked(rows, size=None):\n    if not size:\n        def size(row): ...\n    return max(rows, key=size)\n",
        "another meaning",
    ),
    "an import that does": (
        "m.py:1:10",
        "def load(size=None):\n    if not size:\n        from shapes import size\n    return size()\n",
        "another meaning",
    ),
    "a test of the error for a missing argument": (
        "fit.size",
        "def fit(rows, size): ...\n--- test_m.py\nimport m\n"
        "with raises(TypeError, match=\"arguments: 'rows' and 'size'\"):\n    m.fit()\n",
        "likely",
    ),
    "a test of a label": (
        "show.size",
        'def show(size): return f"{size=}"\n--- test_m.py\nimport m\nassert m.show(3) == "size=3"\n',
        "makes another name",
    ),
    "a text that is run": (
        "Box.__init__.size",
        "class Box:\n    def __init__(self, size): ...\n"
        '    def __repr__(self): return "Box(size=1)"\neval(repr(Box(1)))\n',
        "possible",
    ),
    "a class's body that is a call of dict": (
        "Box.size",
        'class Box:\n    size = 1\nCrate = type("Crate", (Box,), dict(size=2))\n',
        "possible",
    ),
}


@pytest.mark.parametrize(("target", "code"), WRITTEN.values(), ids=WRITTEN)
def test_the_program_does_the_same_afterwards(serverless, project, target, code):
    answer = change(serverless({"m.py": code}), "rename", target, "extent")
    assert answer.details["written"], answer.text
    assert (run(project, "m.py"), "size" in (project / "m.py").read_text()) == ("3\n", False)


@pytest.mark.parametrize(("target", "code", "reason"), HELD.values(), ids=HELD)
def test_the_name_stays_for(serverless, target, code, reason):
    answer = change(serverless(files_of(f"--- m.py\n{code}")), "rename", target, "extent")
    assert not answer.details["written"]
    assert reason in answer.text


def test_a_keyword_that_fills_a_format_is_not_the_parameter_s(serverless):
    code = "def f(spec): ...\nHOOKS = [f]\ndef g(text): return text.format(spec=1)\n"
    answer = change(serverless({"m.py": code}), "rename", "f.spec", "kind")
    assert answer.details["written"], answer.text

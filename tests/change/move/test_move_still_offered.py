"""Moves after which the old module must go on offering the name."""

import pytest
from inline_snapshot import snapshot

from support.moves import moved, run
from support.refactors import change

pytestmark = pytest.mark.usefixtures("no_servers")


@pytest.mark.parametrize(
    ("user", "more"),
    [
        ("import importlib\nimportlib.import_module('cart').f()\n", {}),
        ("import cart\ndef g(m): m.f()\ng(cart)\n", {}),
        ("def g(cart):\n    cart.f()\n", {"include": "likely"}),
    ],
)
def test_the_old_module_still_offers_a_name_that_is_read_from_it_as_an_object(bridge, project, user, more):
    text = moved(bridge({"cart.py": "def f(): ...\n", "u.py": user}), "f", "b.py", **more)
    assert text == "--- b.py\ndef f(): ...\n--- cart.py\nfrom b import f  # noqa: F401\n"
    run(project, "u.py")


def test_a_function_that_registers_itself_is_still_loaded(bridge):
    files = {
        "hooks.py": "def register(f):\n    return f\n",
        "a.py": "from hooks import register\n\n\n@register\ndef f(): ...\n",
    }
    assert moved(bridge(files), "a.py:f", "b.py") == snapshot("""\
--- a.py
from b import f  # noqa: F401
--- b.py
from hooks import register


@register
def f(): ...
""")


def test_a_module_whose_names_are_gone_through_still_offers_what_moves(bridge, project):
    files = {"rules.py": "def size(): ...\n", "run.py": 'import rules\nassert [n for n in dir(rules) if n[0] != "_"]\n'}
    assert "still offers size" in change(bridge(files), "move", "size", "other.py").text
    run(project, "run.py")


@pytest.mark.parametrize("stored", [rb"ccart\nCart\np0\n.", rb"\x80\x04\x8c\x04cart\x94\x8c\x04Cart\x94\x93\x94."])
def test_a_class_that_the_project_holds_pickled_can_still_be_loaded(bridge, project, stored):
    files = {"cart.py": "class Cart: ...\n", "u.py": f"import pickle\npickle.loads(b'{stored.decode()}')\n"}
    moved(bridge(files), "Cart", "b.py")
    run(project, "u.py")


def test_a_module_that_only_passes_the_name_on_still_does(bridge, project):
    moved(bridge({"a.py": "def f(): ...\n", "api.py": "from a import f\n", "u.py": "from api import f\n"}), "f", "b.py")
    run(project, "u.py")


def test_a_name_that_generated_code_reads_is_still_offered(bridge, project):
    files = {"p/__init__.py": "", "p/run.py": "STOP = 1\n", "u.py": "exec('from p import run; x = run.STOP')\n"}
    moved(bridge(files), "STOP", "p/b.py")
    run(project, "u.py")


@pytest.mark.parametrize(
    ("base", "decorator"),
    [
        ("class Base: ...\ndef found():\n    return Base.__subclasses__()\n", ""),
        ("class Base:\n    def __init_subclass__(cls):\n        ALL.append(cls)\n", ""),
        (
            "class M(type):\n    def __init__(cls, *a):\n        a[1] and ALL.append(cls)\n"
            "class Base(metaclass=M): ...\n",
            "",
        ),
        ("class Base: ...\ndef rule(cls):\n    ALL.append(cls)\n", "@base.rule\n"),
    ],
)
def test_a_class_that_is_found_without_an_import_is_still_loaded(bridge, project, base, decorator):
    files = {
        "base.py": f"ALL = []\ndef found():\n    return ALL\n{base}",
        "rules.py": f"import base\n{decorator}class Rule(base.Base): ...\n",
        "u.py": "import base, rules\nassert base.found()\n",
    }
    moved(bridge(files), "Rule", "b.py")
    run(project, "u.py")


def test_what_a_library_s_decorator_may_register_is_still_loaded(bridge, project):
    code = "from absent import %s\n@%s\ndef visit(): ...\ndef other(): ...\n"
    moved(bridge({"a.py": code % ("teaches", "teaches(int)")}), "visit", "b.py")
    assert "from b import visit" in (project / "a.py").read_text()


def test_a_helper_that_goes_along_is_still_loaded_if_its_base_collects_it(bridge, project):
    base = "ALL = []\nclass Base:\n    def __init_subclass__(cls): cls.enter()\n"
    helper = "class _Check(Base):\n    @classmethod\n    def enter(cls): ALL.append(1)\n"
    files = {
        "base.py": base,
        "a.py": f"from base import ALL, Base\n{helper}def is_check(x): return type(x) is _Check\ndef other(): ...\n",
        "main.py": "import a, base\nprint(base.ALL)\n",
    }
    moved(bridge(files), "is_check", "b.py")
    assert run(project, "main.py") == "[1]\n"

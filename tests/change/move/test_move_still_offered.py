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


@pytest.mark.parametrize(
    ("maker", "made"),
    [
        ("class Unit:\n    def __init__(self, name): ALL.append(name)\n", "Metre = base.Unit('m')"),
        ("def unit(name): ALL.append(name)\n", "Metre = base.unit('m')"),
        (
            "class Units:\n    rows = ALL\n    def define(self, name): self.rows.append(name)\nunits = Units()\n",
            "Metre = base.units.define('m')",
        ),
        (
            "def unit(name):\n    def keep(h): ALL.append(name)\n    return keep\n",
            "@base.unit('m')\ndef Metre(): ...",
        ),
        (
            "class Meta(type):\n    def __init__(c, *parts): ALL.append('m')\n",
            "class Metre(metaclass=base.Meta): ...",
        ),
    ],
)
def test_what_enters_a_table_as_it_is_made_is_still_loaded(bridge, project, maker, made):
    files = {
        "base.py": f"ALL = []\n{maker}",
        "a.py": f"import base\n{made}\n",
        "u.py": "import a, base\nprint(base.ALL)\n",
    }
    moved(bridge(files), "Metre", "b.py")
    assert run(project, "u.py") == "['m']\n"


def test_an_object_that_fills_only_its_own_table_is_not_imported_back(bridge, project):
    unit = "class Unit:\n    def __init__(self, name):\n        self.names = []\n        self.names.append(name)\n"
    moved(bridge({"base.py": unit, "a.py": "import base\nMetre = base.Unit('m')\nx = 1\n"}), "Metre", "b.py")
    assert "Metre" not in (project / "a.py").read_text()


@pytest.mark.parametrize("listed", ['"f g".split()', '"g, f".split(", ")', '"""\ng\nf\n""".split()'])
def test_exports_in_one_string_follow_a_move_and_a_rename(bridge, project, listed):
    files = {
        "a.py": f"__all__ = {listed}\ndef f(): ...\ndef g(): ...\n",
        "b.py": '__all__ = "h".split()\ndef h(): ...\n',
    }
    tools = bridge(files)
    moved(tools, "f", "b.py")
    assert change(tools, "rename", "g", "k").details["written"]
    tools.write({"u.py": "import a, b\nprint(a.__all__, b.__all__)\n"})
    assert run(project, "u.py") == "['k'] ['h', 'f']\n"

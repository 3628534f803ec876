"""Moves of Python's symbols."""

import subprocess
import sys

import pytest
from inline_snapshot import snapshot

from support.marked import files_of
from support.moves import blocked, moved, run
from support.refactors import change

pytestmark = pytest.mark.usefixtures("no_servers")


SHOP = files_of('''
    --- plugins.toml
    [hooks]
    tax = "shop.cart:tax"
    --- shop/__init__.py
    --- shop/cart.py
    """Carts."""

    from __future__ import annotations

    import functools
    import math
    from typing import TYPE_CHECKING

    from .rates import RATE

    if TYPE_CHECKING:
        from decimal import Decimal

    __all__ = ["tax", "total"]


    def _rounded(amount):
        return math.ceil(amount)


    # Rounded up.
    @functools.cache
    def tax(amount: Decimal | int):
        return _rounded(amount * RATE)


    def total(amount):
        return amount + tax(amount)
    --- shop/rates.py
    RATE = 2
    --- main.py
    from unittest import mock

    import shop.cart
    from shop import cart
    from shop.cart import tax as levy, total


    def late():
        from shop.cart import tax

        return tax(1)


    with mock.patch("shop.cart.RATE", 3):
        print(levy(2))
    print(shop.cart.tax(1), cart.tax(1), total(1), late())
    --- starred.py
    from shop.cart import *

    print(tax(1))
    ''')


def test_a_python_function_takes_what_it_needs_and_every_user_follows(bridge, project):
    tools = bridge(SHOP)
    printed = run(project, "main.py"), run(project, "starred.py")
    assert moved(tools, "tax", "shop/money/tax.py") == snapshot('''\
--- main.py
from unittest import mock

import shop.money.tax as tax_module
from shop.cart import total
from shop.money.tax import tax as levy


def late():
    from shop.money.tax import tax

    return tax(1)


with mock.patch("shop.money.tax.RATE", 3):
    print(levy(2))
print(tax_module.tax(1), tax_module.tax(1), total(1), late())
--- plugins.toml
[hooks]
tax = "shop.money.tax:tax"
--- shop/cart.py
"""Carts."""

from __future__ import annotations

from .money.tax import tax

__all__ = ["total"]


def total(amount):
    return amount + tax(amount)
--- shop/money/__init__.py
--- shop/money/tax.py
from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

from ..rates import RATE

if TYPE_CHECKING:
    from decimal import Decimal

__all__ = ["tax"]


def _rounded(amount):
    return math.ceil(amount)


# Rounded up.
@functools.cache
def tax(amount: Decimal | int):
    return _rounded(amount * RATE)
--- starred.py
from shop.cart import *
from shop.money.tax import tax

print(tax(1))
''')
    assert (run(project, "main.py"), run(project, "starred.py")) == printed
    moved(tools, "tax", "shop/cart.py")
    assert (run(project, "main.py"), run(project, "starred.py")) == printed


def test_line_ends_and_a_byte_order_mark_change_nothing_else(bridge, project):
    saved = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in SHOP.items() if text and ".py" in name}
    tools = bridge(SHOP | {name: text.encode() for name, text in saved.items()})
    printed = run(project, "main.py")
    text = moved(tools, "tax", "shop/tax.py")
    assert [line for line in text.split("\n")[:-1] if not line.endswith("\r") and not line.startswith("---")] == [
        "[hooks]",
        'tax = "shop.tax:tax"',
    ]
    assert run(project, "main.py") == printed


def test_several_symbols_join_a_file_above_the_code_that_uses_them(bridge):
    tools = bridge(
        files_of("""
        --- lib.py
        import os

        LIMIT = 3


        class Base:
            sep = os.sep


        Base.limit = LIMIT


        def other(): ...
        --- user.py
        import lib
        from lib import Base as Parent


        class Child(Parent):
            most = lib.LIMIT
        """)
    )
    assert moved(tools, "lib.py:Base, LIMIT", "user.py") == snapshot("""\
--- lib.py
def other(): ...
--- user.py
import os


LIMIT = 3


class Base:
    sep = os.sep


Base.limit = LIMIT


class Child(Base):
    most = LIMIT
""")


def test_uses_through_a_package_all_get_the_new_module_s_full_name(bridge):
    files = {"p/__init__.py": "from p import a\n", "p/a.py": "def f(): ...\n", "u.py": "import p\n\np.a.f()\np.a.f()\n"}
    assert moved(bridge(files), "f", "p/b.py").endswith("--- u.py\nimport p\nimport p.b\n\np.b.f()\np.b.f()\n")


def test_a_type_variable_that_nothing_else_uses_goes_along(bridge):
    code = 'from typing import TypeVar\n\nT = TypeVar("T")\n\n\ndef first(x: T): ...\n\n\nKEPT = 1\n'
    assert moved(bridge({"a.py": code}), "first", "b.py") == snapshot("""\
--- a.py
KEPT = 1
--- b.py
from typing import TypeVar

T = TypeVar("T")


def first(x: T): ...
""")


def test_a_doctest_imports_the_names_that_its_module_no_longer_has(bridge, project):
    files = files_of('''
        --- a.py
        import math


        def twice(n):
            """Doubles.

            >>> step = 1
            >>> half(twice(math.floor(step)))
            1
            """
            return n * 2


        def half(n):
            """>>> half(twice(2))
            2
            """
            return n // 2


        def step():
            return math.pi
    ''')
    assert moved(bridge(files), "twice", "b.py") == snapshot('''\
--- a.py
import math


def half(n):
    """>>> from b import twice
    >>> half(twice(2))
    2
    """
    return n // 2


def step():
    return math.pi
--- b.py
def twice(n):
    """Doubles.

    >>> from a import half
    >>> import math
    >>> step = 1
    >>> half(twice(math.floor(step)))
    1
    """
    return n * 2
''')
    subprocess.run([sys.executable, "-B", "-m", "doctest", "a.py", "b.py"], cwd=project, check=True)


def test_moved_code_goes_above_the_deletion_of_a_name_that_it_needs(bridge, project):
    files = {"a.py": "import os\n\nSEP = os.sep\n", "b.py": "import os\n\nX = os.curdir\ndel os\n"}
    assert change(bridge(files), "move", "SEP", "b.py").details["written"]
    run(project, "b.py")


STUBBED = files_of("""
    --- p/__init__.py
    --- p/a.py
    class Cart: ...


    def total(cart):
        return 1
    --- p/a.pyi
    from decimal import Decimal

    class Cart: ...

    def total(cart: Cart) -> Decimal: ...
    """)


def test_a_declaration_in_a_stub_goes_along_and_comes_back(bridge, project):
    tools = bridge(STUBBED)
    assert moved(tools, "p/a.py:total", "p/b.py") == snapshot("""\
--- p/a.py
class Cart: ...
--- p/a.pyi
class Cart: ...
--- p/b.py
def total(cart):
    return 1
--- p/b.pyi
from decimal import Decimal

from p.a import Cart


def total(cart: Cart) -> Decimal: ...
""")
    moved(tools, "p/b.py:total", "p/a.py")
    assert (project / "p/a.pyi").read_text().split() == STUBBED["p/a.pyi"].split()


def test_a_stub_on_one_side_only_holds_the_move_back(bridge):
    tools = bridge(STUBBED | {"p/b.py": "def other(): ...\n\n\nother()\n"})
    assert "p/a.pyi declares it too" in blocked(tools, "p/a.py:total", "p/b.py")
    assert "p/a.pyi would not declare it" in blocked(tools, "other", "p/a.py")


def test_a_logger_keeps_its_name(bridge):
    files = {"p/__init__.py": "", "p/a.py": "import logging\n\nlog = logging.getLogger(__name__)\n"}
    assert moved(bridge(files), "log", "p/b.py").endswith('log = logging.getLogger("p.a")\n')


def test_an_annotation_before_a_value_is_no_patch(bridge):
    files = {"a.py": "class A: ...\nclass B(A): ...\nclass C(A): ...\n", "u.py": "import a\nx: a.A = 1\n"}
    assert "--- b.py" in moved(bridge(files), "B", "b.py")


@pytest.mark.parametrize(
    ("suffix", "code", "needed"),
    [
        ("py", "from typing import List\n\n\ndef f(n):\n    # type: (List[int]) -> None\n    pass\n", "import List"),
        ("js", 'import { Row } from "lib";\n\n/** @param {Row[]} rows */\nexport function f(rows) {}\n', "{ Row }"),
    ],
)
def test_a_type_in_a_comment_takes_its_import_along(bridge, project, suffix, code, needed):
    moved(bridge({f"a.{suffix}": code}), "f", f"b.{suffix}")
    assert [needed in (project / f"{name}.{suffix}").read_text() for name in "ab"] == [False, True]


def test_imports_that_are_continued_with_backslashes_stay_whole(bridge):
    files = {
        "a.py": "def f(): ...\ndef g(): ...\n",
        "b.py": "def d(): ...\ndef e(): ...\n",
        "u.py": "from a import g, \\\n    f\nfrom b import d, \\\n    e\n",
    }
    assert moved(bridge(files), "f", "b.py").endswith("--- u.py\nfrom a import g\nfrom b import d, e, f\n")


def test_annotations_stay_postponed_in_a_file_that_is_there(bridge, project):
    files = {"a.py": "from __future__ import annotations\n\n\ndef f(x: Later): ...\n", "b.py": "import os\n\nos.sep\n"}
    moved(bridge(files), "f", "b.py")
    run(project, "b.py")


def test_a_guarded_import_stays_while_the_moved_code_takes_it_from_there(bridge, project):
    guard = "try:\n    from os import curdir, sep\nexcept ImportError:\n    from posixpath import curdir, sep\n"
    moved(bridge({"a.py": guard + "def f(): return sep\ndef g(): return curdir\n"}), "f", "b.py")
    run(project, "b.py")


@pytest.mark.parametrize(
    ("files", "target", "to", "listed"),
    [
        ({"setup.py": "setup(py_modules=['a'])\n", "a.py": "def f(): ...\n"}, "f", "b.py", "['a', 'b']"),
        ({"pyproject.toml": 'packages = ["p"]\n', "p/__init__.py": "def f(): ...\n"}, "f", "p/q/b.py", '"p", "p.q"'),
        ({"setup.py": "setup(packages=['p'])\n", "p/__init__.py": "", "p/a.py": ""}, "p/a.py", "p/q/", "'p', 'p.q'"),
    ],
)
def test_a_new_module_joins_the_list_of_those_that_are_installed(bridge, files, target, to, listed):
    assert listed in moved(bridge(files), target, to)


def test_a_module_is_not_named_by_a_word_that_a_variable_hides(bridge, project):
    user = "import a, b\n\n\ndef g(b):\n    return a.f()\n\n\nassert g(0) == b.X\n"
    moved(bridge({"a.py": "def f(): return 1\n", "b.py": "X = 1\n", "u.py": user}), "f", "b.py")
    run(project, "u.py")


def test_moved_code_goes_below_the_imports_that_it_needs_and_keeps_its_guard_whole(bridge, project):
    guard = "if os.sep:\n    import os.path as json\nelse:\n    import json\n"
    files = {
        "a.py": f"import os\n{guard}X = json.join(os.sep)\n",
        "b.py": "Y = 1\nimport os\nZ = os.sep\n",
    }
    moved(bridge(files), "X", "b.py")
    run(project, "b.py")


def test_a_package_that_the_old_module_loads_anyway_is_no_new_need(bridge):
    files = {"a.py": "import c\ndef f(): ...\nf(), c\n", "c.py": "import numpy\n", "b.py": "import numpy\n"}
    assert "--- b.py" in moved(bridge(files), "f", "b.py")


def test_a_new_file_is_checked_as_leniently_as_the_old_one(bridge):
    code = '"""Carts."""\n\n# pyright: reportArgumentType=false\n\nimport os  # noqa\n\n\ndef f(): ...\n'
    assert "--- b.py\n# pyright: reportArgumentType=false\n\n" in moved(bridge({"a.py": code}), "f", "b.py")


FOR_TYPES = "from __future__ import annotations\n\nTYPE_CHECKING = False\nif TYPE_CHECKING:\n"


def test_an_annotation_keeps_an_import_that_the_function_repeats(bridge):
    code = f"{FOR_TYPES}    import datetime\ndef f() -> datetime.date:\n    import datetime\n    datetime.date\n"
    assert "if TYPE_CHECKING:\n    import datetime\n" in moved(bridge({"a.py": code}), "f", "b.py").split("--- b.py")[1]


def test_a_name_for_type_checkers_is_imported_for_them_alone(bridge, project):
    files = {
        "a.py": f"{FOR_TYPES}    Size = int\ndef f(x: Size): ...\ndef g(x: Size): ...\n",
        "b.py": f"{FOR_TYPES}    N = 1\n",
    }
    text = moved(bridge(files), "f", "b.py")
    assert "if TYPE_CHECKING:\n    from a import Size\n" in text
    assert "import TYPE_CHECKING" not in text
    run(project, "b.py")

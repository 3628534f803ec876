import subprocess
import sys

import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.moves import blocked, moved, run
from support.refactors import change, contents

pytestmark = pytest.mark.usefixtures("no_servers")

SHOP = files_of('''
    --- pyproject.toml
    [project.scripts]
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
--- pyproject.toml
[project.scripts]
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
        "[project.scripts]",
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


@pytest.mark.parametrize(
    ("files", "target", "to", "message"),
    [
        ({"a.py": "def h(): ...\ndef f(): h()\ndef g(): f(), h()\n"}, "f", "b.py", "cycle.*Move h too"),
        ({"a.py": "class A: ...\nclass B(A): ...\ndef g():\n    return B()\nb = g()\n"}, "B", "b.py", "cycle"),
        ({"a.py": "def f(n):\n    return n and h()\nx = f(0)\ndef h(): ...\n"}, "f", "b.py", "cycle"),
        (
            {"a.py": "import c\ndef f(): return c.X\n", "b.py": "Y = 1\n", "c.py": "from b import Y\nX = 1\n"},
            "f",
            "b.py",
            "cycle that fails at `Y`",
        ),
        ({"a.py": "n = 0\ndef f():\n    global n\n    n += 1\ndef g(): return n\n"}, "f", "b.py", "variable `n`"),
        ({"a.py": "n = 0\ndef f():\n    global n\n    n += 1\ndef g(): return n\n"}, "g", "b.py", "variable `n`"),
        (
            {"a.ts": "export let n = 0;\nexport function f() { n++; }\nexport const g = () => n;\n"},
            "f",
            "b.ts",
            "variable",
        ),
        (
            {"a.ts": "export class A {}\nexport class B extends A {}\nexport class C extends B {}\n"},
            "B",
            "b.ts",
            "cycle",
        ),
        ({"a.py": "def f():\n    global n\n    n = 1\ndef g(): return n\n"}, "g", "b.py", "variable `n`"),
        ({"a.py": "n = 1\nm = n\nn = 2\n"}, "m", "b.py", "a.py:3 gives the module's variable `n`"),
        ({"a.py": "def f(): ...\n", "b.py": "f = 1\n"}, "a.py:f", "b.py", "has f already"),
        ({"a.py": "def f(): return len([])\n", "b.py": "len = 1\n"}, "f", "b.py", "len would mean something else"),
        ({"a.py": "def id(): ...\n", "b.py": "id(1)\n"}, "a.py:id", "b.py", "id would mean something else"),
        ({"a.py": "from os import sep\ndef f(): sep\n", "b.py": "sep = 1\n"}, "f", "b.py", "needs `sep`"),
        ({"a.py": "if input():\n    x = 1\n    def y(): ...\n"}, "x", "b.py", "Move them together"),
        ({"a.py": "class A:\n    def f(self): ...\n"}, "A.f", "b.py", "not at the top level"),
        ({"a.py": "def f(): ...\n"}, "f", "b.ts", "Give a .py file"),
        ({"a.py": "def f(): ...\n"}, "f", "a.py", "already"),
        ({"a.py": "def f(): ...\n"}, "f", "../b.py", "outside the project"),
        ({"a.py": "def f(): ...\n"}, "nothing", "b.py", "no symbol, file or folder"),
        ({"a.py": "def f(): ...\n", "b.py": "def (\n"}, "f", "b.py", "syntax error"),
        ({"a.go": "package a\n\nfunc F() {}\n"}, "F", "b.go", "as a whole"),
        ({"a.js": "function f() {}\n"}, "f", "b.js", "script"),
    ],
)
def test_a_move_that_cannot_work_is_refused_and_changes_nothing(bridge, project, files, target, to, message):
    tools = bridge(files)
    with pytest.raises(BridgeError, match=message):
        change(tools, "move", target, to)
    assert contents(project) == {name: text.encode() for name, text in files.items()}


@pytest.mark.parametrize(
    ("files", "to", "reason"),
    [
        ({"a.py": "def f():\n    return globals()\n"}, "b.py", "`globals` at a.py:2"),
        ({"a.py": "import os\ndef f():\n    return os.path.dirname(__file__)\n"}, "sub/b.py", "`__file__` at a.py:3"),
        ({"cart.py": "def f(): ...\n", "u.py": "def g(cart):\n    cart.f()\n"}, "b.py", "u.py"),
        (
            {
                "a.py": "import os\ndef f(): os\ndef g(): os\n",
                "u.py": "from unittest.mock import patch\npatch('a.os')\n",
            },
            "b.py",
            "`os` is replaced at u.py:2",
        ),
        (
            {"a.py": 'def f():\n    ">>> f()"\n', "u.py": "import doctest, a\ndoctest.testmod(a)\n"},
            "b.py",
            "u.py:2 runs the doctests",
        ),
        ({"a.py": "class f: ...\n", "u.py": "SHOWN = r'<a\\.(f|g) object'\n"}, "b.py", "pattern at u.py:1"),
        ({"a.py": "def f(): ...\nf()\n", "b.py": "import os\nimport mypy\n"}, "b.py", "b.py imports `mypy`"),
        (
            {"a.js": "export function f() {}\n", "u.js": "jest.mock('./a');\n"},
            "b.js",
            "mock of the old module at u.js:1",
        ),
    ],
)
def test_what_cannot_be_made_right_is_named(bridge, files, to, reason):
    assert reason in blocked(bridge(files), "f", to)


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


def test_uses_through_a_package_all_get_the_new_module_s_full_name(bridge):
    files = {"p/__init__.py": "from p import a\n", "p/a.py": "def f(): ...\n", "u.py": "import p\n\np.a.f()\np.a.f()\n"}
    assert moved(bridge(files), "f", "p/b.py").endswith("--- u.py\nimport p\nimport p.b\n\np.b.f()\np.b.f()\n")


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


def test_a_typescript_function_takes_its_overloads_and_every_user_follows(bridge):
    tools = bridge(
        files_of("""
        --- tsconfig.json
        {"compilerOptions": {"strict": true, "paths": {"@/*": ["./src/*"]}}}
        --- src/rates.ts
        export const RATE = 2
        export interface Money { cents: number }
        --- src/cart.ts
        import { RATE, type Money } from './rates'

        const FLOOR = 0

        function round(n: number) {
          return Math.ceil(n)
        }

        /** Rounded up. */
        export function tax(amount: number): number
        export function tax(amount: Money): number
        export function tax(amount: number | Money) {
          return round((typeof amount === 'number' ? amount : amount.cents) * RATE) + FLOOR
        }

        export const total = (n: number) => n + tax(n) + FLOOR
        --- src/index.ts
        export * from './cart'
        export { tax as levy, total as sum } from './cart'
        --- src/main.ts
        import * as cart from '@/cart'
        import { tax, total } from '@/cart'
        import { levy } from './index'

        export const all = [tax(1), total(1), cart.tax(1), levy(1)]
        export async function late() {
          const { tax } = await import('./cart')
          return tax(1)
        }
        """)
    )
    assert moved(tools, "src/cart.ts:tax", "src/money/tax.ts") == snapshot("""\
--- src/cart.ts
import { tax } from './money/tax'

export const FLOOR = 0

export const total = (n: number) => n + tax(n) + FLOOR
--- src/index.ts
export * from './cart'
export { total as sum } from './cart'
export { tax as levy, tax } from './money/tax'
--- src/main.ts
import { total } from '@/cart'
import { tax } from '@/money/tax'
import * as taxModule from '@/money/tax'
import { levy } from './index'

export const all = [tax(1), total(1), taxModule.tax(1), levy(1)]
export async function late() {
  const { tax } = await import('./money/tax')
  return tax(1)
}
--- src/money/tax.ts
import { FLOOR } from '../cart'
import type { Money } from '../rates'
import { RATE } from '../rates'

function round(n: number) {
  return Math.ceil(n)
}

/** Rounded up. */
export function tax(amount: number): number
export function tax(amount: Money): number
export function tax(amount: number | Money) {
  return round((typeof amount === 'number' ? amount : amount.cents) * RATE) + FLOOR
}
""")


def test_default_and_listed_exports_move_with_their_declarations(bridge):
    tools = bridge(
        files_of("""
        --- package.json
        {"type": "module"}
        --- a.js
        const one = 1;
        function two() {}
        const three = 3;
        export { one as first, three };
        export default two;
        --- main.js
        import pair, { first, three } from "./a.js";
        console.log(pair, first, three);
        """)
    )
    assert moved(tools, "one, two", "b.js") == snapshot("""\
--- a.js
const three = 3;
export { three };
--- b.js
const one = 1;
function two() {}

export { one as first };

export default two;
--- main.js
import { three } from "./a.js";
import pair, { first } from "./b.js";
console.log(pair, first, three);
""")


def test_commonjs_stays_commonjs(bridge):
    tools = bridge(
        files_of("""
        --- a.js
        'use strict';

        const path = require('path');

        function base(name) {
          return path.basename(name);
        }

        function other() {}

        module.exports = { base, other };
        --- main.js
        const a = require('./a');
        const { base, other } = require('./a');

        console.log(a.base('x'), base('y'), other, require('./a').base);
        """)
    )
    assert moved(tools, "a.js:base", "lib/names.js") == snapshot("""\
--- a.js
'use strict';

function other() {}

module.exports = { other };
--- lib/names.js
'use strict';

const path = require('path');

function base(name) {
  return path.basename(name);
}

module.exports = { base };
--- main.js
const { other } = require('./a');
const { base } = require('./lib/names');
const names = require('./lib/names');

console.log(names.base('x'), base('y'), other, require('./lib/names').base);
""")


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


def test_a_module_whose_names_are_gone_through_still_offers_what_moves(bridge, project):
    files = {"rules.py": "def size(): ...\n", "run.py": 'import rules\nassert [n for n in dir(rules) if n[0] != "_"]\n'}
    assert "still offers size" in change(bridge(files), "move", "size", "other.py").text
    run(project, "run.py")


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


def test_a_path_that_replaces_an_alias_ends_as_the_other_paths_do(bridge, project):
    files = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"shop": ["./src/index.ts"]}}}',
        "src/index.ts": 'export * as Cart from "./cart.js";\n',
        "src/rate.ts": "export const RATE = 1;\n",
        "src/cart.ts": 'import { RATE } from "./rate.js";\n\nexport const tax = RATE;\nexport const total = 2;\n',
        "main.ts": 'import { Cart } from "shop";\n\nconsole.log("cart", Cart.tax);\n',
    }
    assert change(bridge(files), "move", "tax", "src/taxes.ts").details["written"]
    assert '"./src/taxes.js"' in (project / "main.ts").read_text()


def test_code_that_needs_its_file_s_global_declarations_is_held_back(bridge):
    code = (
        "declare global {\n  interface String { shout(): string }\n}\nexport const loud = (s: string) => s.shout();\n"
    )
    tools = bridge({"tsconfig.json": "{}", "a.ts": code + "export const quiet = 1;\n"})
    assert "`shout` at a.ts:4" in blocked(tools, "loud", "b.ts")
    assert change(tools, "move", "quiet", "b.ts").details["written"]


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


@pytest.mark.parametrize("stored", [rb"ccart\nCart\np0\n.", rb"\x80\x04\x8c\x04cart\x94\x8c\x04Cart\x94\x93\x94."])
def test_a_class_that_the_project_holds_pickled_can_still_be_loaded(bridge, project, stored):
    files = {"cart.py": "class Cart: ...\n", "u.py": f"import pickle\npickle.loads(b'{stored.decode()}')\n"}
    moved(bridge(files), "Cart", "b.py")
    run(project, "u.py")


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


def test_a_module_that_only_passes_the_name_on_still_does(bridge, project):
    moved(bridge({"a.py": "def f(): ...\n", "api.py": "from a import f\n", "u.py": "from api import f\n"}), "f", "b.py")
    run(project, "u.py")


def test_annotations_stay_postponed_in_a_file_that_is_there(bridge, project):
    files = {"a.py": "from __future__ import annotations\n\n\ndef f(x: Later): ...\n", "b.py": "import os\n\nos.sep\n"}
    moved(bridge(files), "f", "b.py")
    run(project, "b.py")


def test_a_guarded_import_stays_while_the_moved_code_takes_it_from_there(bridge, project):
    guard = "try:\n    from os import curdir, sep\nexcept ImportError:\n    from posixpath import curdir, sep\n"
    moved(bridge({"a.py": guard + "def f(): return sep\ndef g(): return curdir\n"}), "f", "b.py")
    run(project, "b.py")


def test_a_name_from_a_guarded_star_holds_the_move_back(bridge):
    code = "try:\n    from os import *\nexcept ImportError:\n    pass\ndef f(): return sep\n"
    assert "`sep` at a.py:5" in blocked(bridge({"a.py": code}), "f", "b.py")


def test_a_member_of_the_same_name_is_no_doubt_where_nothing_holds_the_module(bridge):
    files = {"a.js": "export const set = 1;\n", "u.js": 'import { set } from "./a";\n\n(m) => m.set(set, "set");\n'}
    assert 'from "./b"' in moved(bridge(files), "a.js:set", "b.js")


def test_a_name_that_generated_code_reads_is_still_offered(bridge, project):
    files = {"p/__init__.py": "", "p/run.py": "STOP = 1\n", "u.py": "exec('from p import run; x = run.STOP')\n"}
    moved(bridge(files), "STOP", "p/b.py")
    run(project, "u.py")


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


def test_a_module_is_not_named_by_a_word_that_a_variable_hides(bridge, project):
    user = "import a, b\n\n\ndef g(b):\n    return a.f()\n\n\nassert g(0) == b.X\n"
    moved(bridge({"a.py": "def f(): return 1\n", "b.py": "X = 1\n", "u.py": user}), "f", "b.py")
    run(project, "u.py")


def test_a_name_that_a_variable_would_hide_in_its_new_file_holds_the_move_back(bridge):
    files = {"a.py": "def f(): ...\n", "b.py": "import a\ndef g(f):\n    return a.f()\n"}
    assert "b.py:3" in blocked(bridge(files), "a.py:f", "b.py")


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

"""Moves after which two modules need each other."""

from contextlib import nullcontext

import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.moves import moved, run
from support.refactors import change

pytestmark = pytest.mark.usefixtures("no_servers")

FIELDS = files_of("""
    --- forms/__init__.py
    from . import fields
    --- forms/fields.py
    class Field: ...


    class Text(Field):
        def clean(self):
            return strip(" a ")


    class Email(Text): ...


    def strip(text):
        return text.strip()
    --- main.py
    from forms.fields import Text

    print(Text().clean())
    """)


def test_a_module_that_its_package_loads_first_imports_the_moved_class_where_it_stood(bridge, project):
    tools = bridge(FIELDS)
    assert moved(tools, "Text", "forms/text.py") == snapshot("""\
--- forms/fields.py
class Field: ...


from forms.text import Text  # noqa: E402


class Email(Text): ...


def strip(text):
    return text.strip()
--- forms/text.py
from forms.fields import Field


class Text(Field):
    def clean(self):
        from forms.fields import strip

        return strip(" a ")
--- main.py
from forms.text import Text

print(Text().clean())
""")
    assert run(project, "main.py") == "a\n"
    moved(tools, "Text", "forms/fields.py")
    assert run(project, "main.py") == "a\n"


def test_its_base_goes_along_where_the_new_module_can_be_loaded_first(bridge, project):
    files = FIELDS | {"forms/__init__.py": "", "other.py": "from forms.fields import Field\n"}
    assert moved(bridge(files), "Text", "forms/text.py") == snapshot("""\
--- forms/fields.py
from forms.text import Field, Text  # noqa: F401


class Email(Text): ...


def strip(text):
    return text.strip()
--- forms/text.py
class Field: ...


class Text(Field):
    def clean(self):
        from forms.fields import strip

        return strip(" a ")
--- main.py
from forms.text import Text

print(Text().clean())
""")
    assert run(project, "main.py") == "a\n"
    run(project, "other.py")


@pytest.mark.parametrize(
    ("path", "code", "along"),
    [
        ("a.py", "def h(): ...\ndef f(): h()\ndef g(): f(), h()\n", "h"),
        ("a.py", "def f(n):\n    return n and h()\nx = f(0)\ndef h(): ...\n", "h"),
        ("a.ts", "export class A {}\nexport class f extends A {}\nexport class C extends f {}\n", "A"),
    ],
)
def test_what_the_code_needs_goes_along_as_a_last_resort_and_is_still_offered(bridge, path, code, along):
    answer = change(bridge({path: code}), "move", "f", "b" + path[1:])
    assert answer.details["written"]
    assert f"took along {along}" in answer.text
    assert f"{path} still offers {along}" in answer.text


def test_a_script_does_not_import_itself_by_way_of_the_moved_code(bridge, project):
    code = "class K: ...\ndef f(x): return isinstance(x, K)\nif __name__ == '__main__':\n    print(f(K()))\n"
    moved(bridge({"main.py": code}), "f", "b.py")
    assert run(project, "main.py") == "True\n"


def test_a_new_import_does_not_join_one_that_stands_below_its_users(bridge, project):
    files = {"a.py": "def f(): ...\n\n\nf()\nimport os\n\nos.sep\n"}
    assert moved(bridge(files), "f", "b.py").startswith("--- a.py\nfrom b import f\n")
    run(project, "a.py")


def test_an_annotation_is_quoted_where_its_import_would_close_a_cycle(bridge, project):
    code = "class Cart: ...\n\n\ndef total(cart: Cart | None) -> int:\n    return 1\n\n\nTOTAL = total(None)\n"
    assert moved(bridge({"a.py": code}), "total", "b.py") == snapshot("""\
--- a.py
from b import total


class Cart: ...


TOTAL = total(None)
--- b.py
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from a import Cart


def total(cart: "Cart | None") -> int:
    return 1
""")
    run(project, "a.py"), run(project, "b.py")


def test_an_annotation_that_a_decorator_may_read_is_not_quoted(bridge):
    code = "from lib import checked\nclass Cart: ...\n@checked\ndef total(cart: Cart):\n    return 1\nT = total(1)\n"
    assert "def total(cart: Cart):" in moved(bridge({"a.py": code}), "total", "b.py")


def test_a_method_that_runs_as_its_class_is_defined_cannot_import_what_is_not_there_yet(bridge):
    code = "import enum\nK = 2\nclass E(enum.Enum):\n    A = 1\n    def __init__(self, n):\n        self.k = K\nX = E\n"
    with pytest.raises(BridgeError, match="cycle"):
        change(bridge({"a.py": code + "K2 = K\n", "b.py": "import a\n"}), "move", "a.py:E", "b.py")


def test_a_module_is_not_gone_through_while_it_is_half_loaded(bridge):
    files = FIELDS | {"forms/table.py": "from . import fields\n\nNAMES = dir(fields)\n"}
    with pytest.raises(BridgeError, match="cycle"):
        change(bridge(files), "move", "Text", "forms/table.py")


def test_an_import_in_a_function_that_might_have_failed_does_not_excuse_one_that_will(bridge):
    files = {
        "p/__init__.py": "from . import box\n",
        "p/box.py": "from .items import Item\nclass Box: ...\n",
        "p/items.py": "def make(n):\n    if n:\n        from .box import Box\nmake(0)\n"
        "class Item: ...\nclass Null(Item): ...\nN = Null()\n",
        "p/api.py": "from .box import Box\n\nB = Box()\n",
    }
    with pytest.raises(BridgeError, match="cycle"):
        change(bridge(files), "move", "Null", "p/api.py")


THIRD = {
    "a.py": "def f():\n    return 1\n",
    "b.py": "from c import g\n\nG = g\n",
    "c.py": "from a import f\n\n\ndef g():\n    return f()\n",
}


def test_a_user_that_the_destination_imports_takes_the_name_late(bridge, project):
    assert moved(bridge(THIRD), "f", "b.py").endswith("--- c.py\ndef g():\n    from b import f\n\n    return f()\n")
    run(project, "b.py"), run(project, "c.py")


@pytest.mark.parametrize("user", ["from c import f\n", "from unittest.mock import patch\npatch('c.f')\n"])
def test_a_name_that_others_take_from_that_user_stays_at_its_top(bridge, user):
    with pytest.raises(BridgeError, match="cycle"):
        change(bridge(THIRD | {"u.py": user}), "move", "a.py:f", "b.py")


def test_a_module_that_never_could_be_loaded_first_need_not_afterwards(bridge):
    files = {
        "index.ts": 'export { made } from "./internal";\n',
        "internal.ts": 'export * from "./make";\nexport * from "./made";\n',
        "make.ts": 'import { made } from "./internal";\n\nexport const make = () => 1;\n',
        "made.ts": 'import { make } from "./internal";\n\nexport const made = make();\n',
    }
    files["make.ts"] += "export const step = () => made;\nexport const steps = [step];\n"
    assert "--- step.ts" in moved(bridge(files), "step", "step.ts")


def test_a_shared_private_helper_goes_along_where_that_avoids_a_cycle(bridge):
    code = (
        "def _twice(n):\n    return n * 2\n\n\ndef f():\n    return _twice(1)\n\n\ndef g():\n    return _twice(f())\n"
    )
    assert moved(bridge({"a.py": code}), "f", "b.py") == snapshot("""\
--- a.py
from b import _twice, f


def g():
    return _twice(f())
--- b.py
def _twice(n):
    return n * 2


def f():
    return _twice(1)
""")


def test_a_name_that_only_annotations_need_makes_no_cycle(bridge, project):
    code = 'class Cart:\n    def sum(self):\n        return total(self)\n\n\ndef total(cart: "Cart"):\n    return 1\n'
    assert moved(bridge({"a.py": code}), "total", "b.py") == snapshot("""\
--- a.py
from b import total


class Cart:
    def sum(self):
        return total(self)
--- b.py
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from a import Cart


def total(cart: "Cart"):
    return 1
""")
    run(project, "b.py")


def test_where_two_modules_need_each_other_the_functions_of_one_import_late(bridge, project):
    files = files_of('''
        --- a.py
        LIMIT = 1


        def f():
            """Doubles."""
            return LIMIT * 2


        TWICE = f()
        --- test_a.py
        from unittest import mock

        import a

        with mock.patch("a.LIMIT", 5):
            assert a.f() == 10
    ''')
    tools = bridge(files)
    assert moved(tools, "f", "b.py") == snapshot('''\
--- a.py
from b import f

LIMIT = 1


TWICE = f()
--- b.py
def f():
    """Doubles."""
    from a import LIMIT

    return LIMIT * 2
--- test_a.py
from unittest import mock

import b

with mock.patch("a.LIMIT", 5):
    assert b.f() == 10
''')
    for script in ("a.py", "b.py", "test_a.py"):
        run(project, script)
    assert change(tools, "move", "f", "a.py").details["written"]
    assert (project / "a.py").read_text().count("import") == 0
    run(project, "test_a.py")


def test_the_old_module_imports_late_where_the_moved_class_needs_its_base(bridge, project):
    code = "class Base: ...\n\n\nclass Sub(Base): ...\n\n\ndef make():\n    # The usual one.\n    return Sub()\n"
    assert moved(bridge({"a.py": code, "use.py": "import a\na.make()\n"}), "Sub", "b.py") == snapshot("""\
--- a.py
class Base: ...


def make():
    from b import Sub

    # The usual one.
    return Sub()
--- b.py
from a import Base


class Sub(Base): ...
""")
    for script in ("use.py", "b.py"):
        run(project, script)


def test_a_module_that_could_not_be_imported_first_need_not_be_afterwards(bridge, project):
    files = files_of("""
        --- base.py
        KIND = 1
        import operations
        --- operations.py
        from utils import Cursor
        from mapper import Mapper
        --- utils.py
        from base import KIND


        class Cursor: ...
        --- mapper.py
        class Mapper: ...
        --- main.py
        import base
        """)
    assert change(bridge(files), "move", "Mapper", "utils.py").details["written"]
    run(project, "main.py")


def test_a_starred_parameter_is_no_use_of_the_module_s_name(bridge):
    code = "args = kwargs = 1\n\n\ndef f(*args, **kwargs: int):\n    return args, kwargs\n"
    assert "import" not in moved(bridge({"a.py": code}), "f", "b.py")


@pytest.mark.parametrize(("outside", "is_written"), [("const tone: Tone = 1", True), ("const tone = LOUD", False)])
def test_a_module_that_is_only_imported_for_its_types_is_not_the_first_to_load(bridge, outside, is_written):
    files = {
        "rule.ts": 'import { Text } from "./text"\n\nexport const Rule = { text: new Text() }\n',
        "text.ts": 'import { Rule } from "./rule"\n\nexport class Text {}\nexport const rule = () => Rule\n',
        "tones.ts": 'import { Rule } from "./rule"\n\nexport type Tone = 1\nexport const LOUD = () => Rule\n',
        "main.ts": f'import "./rule"\nimport {{ {"Tone" if is_written else "LOUD"} }} from "./tones"\n\n{outside}\n',
    }
    with nullcontext() if is_written else pytest.raises(BridgeError, match="import cycle"):
        moved(bridge(files), "Text", "tones.ts")


def test_the_moved_code_may_not_call_what_still_waits_for_it(bridge, project):
    files = files_of("""
        --- p/__init__.py
        from . import a
        --- p/a.py
        class Base: ...


        class Day(Base): ...


        def first():
            return Day()


        Day.min = first()
        --- main.py
        from p.a import first

        print(type(first().min).__name__)
        """)
    moved(bridge(files), "Day", "p/b.py")
    assert run(project, "main.py") == "Day\n"

"""Imported names: those of a module which is not installed, and those that an importer defines anew."""

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import change
from support.versions import versions


@pytest.mark.parametrize(
    ("path", "statement"),
    [
        ("m.py", "from absent import tax"),
        ("m.py", "from json import tax"),
        ("m.py", "import tax"),
        ("m.py", "import tax.rates"),
        ("m.ts", "import { tax } from 'absent'"),
        ("m.js", "const { tax } = require('absent')"),
    ],
)
def test_a_name_that_the_module_chose_is_not_renamed(bridge, project, path, statement):
    tools = bridge({path: (text := f"{statement}\ntax(1)\n")})
    with pytest.raises(BridgeError, match="definition was not found in the project"):
        change(tools, "rename", f"{path}:2:1", "levy")
    assert (project / path).read_text() == text


@pytest.mark.parametrize(
    ("path", "statement"),
    [
        ("m.py", "from absent import rate as tax"),
        ("m.py", "import absent as tax"),
        ("m.ts", "import tax from 'absent'"),
        ("m.ts", "import { rate as tax } from 'absent'"),
        ("m.js", "const { rate: tax } = require('absent')"),
    ],
)
def test_an_alias_is_renamed(bridge, project, path, statement):
    text = f"{statement}\ntax(1)\n"
    answer = change(bridge({path: text}), "rename", f"{path}:2:1", "levy")
    assert (project / path).read_text() == text.replace("tax", "levy"), answer.text


@pytest.mark.parametrize(("operation", "to"), [("delete", None), ("replace", "tax = 1"), ("move", "n.py")])
def test_no_other_operation_takes_the_import_for_the_definition(bridge, project, operation, to):
    tools = bridge({"m.py": (text := "from absent import rate, tax\ntax(rate)\n")})
    with pytest.raises(BridgeError):
        change(tools, operation, "m.py:2:1", to)
    assert (project / "m.py").read_text() == text


@pytest.mark.parametrize(
    "again",
    [
        "Cart = wrap(«Cart¦Bag»)\ndef make(): return Cart()\n",
        "class Cart(«Cart¦Bag»):\n    def new(_): Cart()\nCart()\n",
    ],
)
def test_what_an_importer_defines_under_the_same_name_keeps_its_uses(bridge, project, again):
    before, after = versions("--- a.py\nclass «Cart¦Bag»: ...\n--- m.py\nfrom a import «Cart¦Bag»\nwrap = id\n" + again)
    answer = bridge(before).tool("code_change", operation="rename", target="a.py:Cart", to="Bag")
    assert {path: (project / path).read_text() for path in after} == after, answer.text

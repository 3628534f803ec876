"""Names that come from a module which is not installed."""

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import change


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

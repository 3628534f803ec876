import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import apply, contents, plan


def errors(tools):
    answer = tools.tool("code_health", scope=".", include=["diagnostics"])
    assert answer.details["checked"]
    return [item for item in answer.details["items"] if item["severity"] == "error"]


def test_a_moved_python_file_keeps_its_own_imports(bridge, project):
    files = {
        "pkg/__init__.py": "",
        "pkg/a.py": "A = 1\n",
        "pkg/b.py": "from .a import A\n",
        "c.py": "from pkg.b import A\n",
    }
    tools = bridge(files)
    apply(tools, plan(tools, "move_file", "pkg/b.py", "pkg/d.py"))
    assert (project / "c.py").read_text() == "from pkg.d import A\n"
    made = plan(tools, "move_file", "pkg/d.py", "pkg/deep/")
    apply(tools, made)
    assert not errors(tools)
    with pytest.raises(BridgeError, match="exists already"):
        plan(tools, "move_file", "c.py", "pkg/a.py")
    with pytest.raises(BridgeError, match="outside the project"):
        plan(tools, "move_file", "c.py", "../c.py")


MOVED_IMPORTS = {
    "absolute.py": ("from shop.tax import RATE\n", "from shop.money.levy import RATE\n"),
    "aliased.py": ("import shop.tax as t\nt.RATE\n", "import shop.money.levy as t\nt.RATE\n"),
    "plain.py": (
        "import shop.tax\nshop.tax.RATE  # shop.tax.\n",
        "import shop.money.levy\nshop.money.levy.RATE  # shop.tax.\n",
    ),
    "named.py": ("from shop import tax\ntax.RATE\n", "from shop.money import levy as tax\ntax.RATE\n"),
    "shop/near.py": ("from .tax import RATE\r\n", "from .money.levy import RATE\r\n"),
    "shop/money/beside.py": ("from .. import tax as t\n", "from . import levy as t\n"),
}


def test_imports_follow_a_python_file_to_another_folder(bridge, project):
    files = {"shop/__init__.py": "", "shop/money/__init__.py": "", "shop/base.py": "ONE = 1\n", "pyproject.toml": ""}
    files["shop/tax.py"] = "from . import base\nfrom .base import ONE\n\nRATE = ONE + base.ONE\n"
    tools = bridge(files | {name: before for name, (before, _) in MOVED_IMPORTS.items()})
    apply(tools, plan(tools, "move_file", "shop/tax.py", "shop/money/levy.py"))
    assert {name: (project / name).read_bytes().decode() for name in MOVED_IMPORTS} == {
        name: after for name, (_, after) in MOVED_IMPORTS.items()
    }
    assert (project / "shop/money/levy.py").read_text().startswith("from .. import base\nfrom ..base import ONE\n")
    assert not errors(tools)
    tools.write({"both.py": "from shop import base, near\n"})
    made = plan(tools, "move_file", "shop/near.py", "shop/money/")
    assert (made.status, "from shop import base, near" in made.text) == ("partial", True)


def test_a_move_may_change_only_the_case_of_a_name(bridge, project):
    tools = bridge({"cart.py": "def total(): ...\n", "main.py": "from cart import total\n"})
    made = plan(tools, "move_file", "cart.py", "Cart.py")
    assert made.status == "complete"
    apply(tools, made)
    assert contents(project) == {"Cart.py": b"def total(): ...\n", "main.py": b"from Cart import total\n"}

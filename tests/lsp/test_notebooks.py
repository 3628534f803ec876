"""Real servers answer for the Python in a notebook."""

import pytest

from support.notebooks import notebook

LIB = "class Cart:\n    def total(self, tax: int): ...\nclass Bill:\n    def total(self, tax: int): ...\n"
CELLS = (
    "#!md It's the total (",
    "%matplotlib inline\nimport asyncio\nfrom lib import Bill, Cart\nfiles = !ls\n"
    "display(files.grep)\nawait asyncio.sleep(0)",
    "both = {'a': (Cart(), Bill())}\ncart, bill = both['a']\n%time cart.total(1)\nbill.total(1)\ncart",
)


@pytest.fixture(params=["ty", "pyright"])
def tools(request, bridge):
    return bridge({"lib.py": LIB, "nb/a.ipynb": notebook(*CELLS), "pyproject.toml": f"[tool.{request.param}]\n"})


def test_a_server_ties_a_use_in_a_cell_to_its_symbol(tools):
    answer = tools.tool("code_nav_find_references", symbol="Cart.total")
    assert answer.status == "complete"
    assert [(one["cell"], one["cellLine"], one["evidence"]) for one in answer.details["items"]] == [(3, 3, "semantic")]


def test_only_real_errors_are_reported(tools):
    assert tools.tool("lsp", operation="diagnostics", filePath="nb/a.ipynb").details["items"] == []
    tools.write({"lib.py": LIB.replace("tax: int", "tax: str", 1)})
    [error] = tools.tool("lsp", operation="diagnostics", filePath="nb/a.ipynb").details["items"]
    assert (error["cell"], error["cellLine"], error["severity"]) == (3, 3, "error")

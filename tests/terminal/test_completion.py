import anyio
import pytest

from pi_code_bridge.analysis import catalog
from pi_code_tools import runner

FILES = {
    "shop/cart.py": "class Cart:\n    def total(self):\n        def tally(): pass\n",
    "shop/my tax.py": "def tax(): pass\ndef tax_rate(): pass\n",
    ".hidden": "",
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("symbol ca", ["Cart"]),
        ("symbol Cart.", ["Cart.total"]),
        ("refs tax_", ["tax_rate"]),
        ("refs tax", []),
        ("refs tax ", ["tax shop/my tax.py"]),
        ("refs unknown sh", ["unknown shop/"]),
        ("symbol ", ["shop/"]),
        ("symbol shop/c", ["shop/cart.py"]),
        ("symbol shop/cart.py:Cart.t", ["shop/cart.py:Cart.total"]),
        ("symbol missing/(", []),
        ("codebase-reader o", ["on", "off"]),
        ("codebase-reader off ", ["off global", "off local"]),
        ("codebase-reader-model a/", ["a/one", "a/two"]),
        ("codebase-reader-subagent @", ["@tintinweb/pi-subagents"]),
        ("supi-settings global disable ru", ["global disable rust", "global disable ruby"]),
    ],
)
def test_completes(bridge, line, expected):
    session = bridge(FILES, answers={"models": ["a/two", "a/one", "a/one", "b/one"]})
    session.engine(catalog.definition_names)
    name, _, typed = line.partition(" ")
    assert session.engine(runner.run, "complete", name, typed) == expected


def test_names_do_not_wait_for_the_index(bridge, monkeypatch):
    monkeypatch.setattr(catalog, "definition_names", lambda ctx: anyio.sleep_forever())
    assert bridge(FILES).engine(runner.run, "complete", "symbol", "tot") == ["total"]

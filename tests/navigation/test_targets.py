"""One grammar of targets, and names that come with a place."""

import pytest

from pi_code_bridge.analysis.targets import Written, parse_target
from pi_code_bridge.core.errors import BridgeError
from support.marked import Marked, files_of

CART = """
    --- pyproject.toml
    --- cart.py
    class Cart:
        def ‹method›total(self): ...

    def total(): ...
    --- use.py
    from cart import Cart

    ‹class›Cart().‹use›total()
"""


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("cart.py:1-2", Written(path="cart.py", line=1, last_line=2)),
        ("cart.py#L1", Written(path="cart.py", line=1)),
        ("cart.py#L1-L2", Written(path="cart.py", line=1, last_line=2)),
        ("cart.py:1:2-3:4", Written("", "cart.py", "", 1, 2, 3, 4)),
        ("cart.py:2:    def total(self): ...", Written(path="cart.py", line=2)),
        ("cart.py::Cart::total", Written(path="cart.py", name="Cart::total")),
        ("gone/a.py:3", Written(path="gone/a.py", line=3)),
        ("Cart::total", Written(name="Cart::total")),
        ("tg-0a", Written(id="tg-0a")),
    ],
)
def test_each_form_of_target(bridge, text, meant):
    assert parse_target(bridge(files_of(CART)).context(), text) == meant


def test_a_name_and_a_position_that_disagree_are_refused(bridge):
    source = Marked(CART)
    file, line, character = source.marks["class"]
    with pytest.raises(BridgeError, match="disagree: that is Cart"):
        bridge(source.files).tool(
            "code_refactor_plan",
            operation="rename",
            target="Cart.total",
            newName="sum_up",
            file=file,
            line=line,
            character=character,
        )


def test_a_name_with_a_line_that_uses_it_means_that_symbol(check):
    answer = check(
        CART, "code_refactor_plan", operation="rename", target="total", newName="sum_up", file="use.py", line=3
    )
    assert "rename Cart.total to sum_up: 2 edits" in answer.text


def test_a_name_that_is_part_of_another_suggests_it(check):
    source = """
        --- a.py
        def load_all(): ...
        def download(): ...
    """
    assert check(source, "code_nav_find_references", symbol="load").details["suggestions"] == ["load_all"]


def test_a_member_is_inherited_by_the_order_of_lookup(check):
    source = """
        --- a.py
        class Base:
            def go(self): ...
        class Left(Base): ...
        class Right(Base):
            def go(self): ...
        --- b.py
        import a
        class Both(a.Left, a.Right): ...
    """
    assert "Both inherits Right.go" in check(source, "code_nav_find_definition", symbol="Both.go").text

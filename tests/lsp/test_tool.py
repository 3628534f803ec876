"""The ways to say where, and what bad input gets."""

import pytest

from pi_code_bridge.core.errors import BridgeError

SHOP = {
    "a.py": "def tax(price: int) -> int:\n    return price\n",
    "b.py": 'from a import tax\n\n\ndef total(cart):\n    return len("😀 tax") + tax(1) + cart.tax()\n',
}


def test_every_way_to_name_a_place(bridge):
    tools = bridge(SHOP)
    for where in (
        {"filePath": "b.py", "line": 5, "character": 27},
        {"filePath": "b.py", "line": 5, "character": 29},
        {"filePath": "b.py", "line": 5, "symbol": "tax"},
        {"filePath": "b.py", "line": 5, "character": 20, "symbol": "tax()"},
        {"filePath": "b.py", "symbol": "tax"},
        {"filePath": "b.py:5:27"},
        {"filePath": "a.py", "line": 1},
        {"symbol": "b.py:5:27"},
        {"symbol": "a.py:tax"},
        {"symbol": "tax"},
    ):
        answer = tools.tool("lsp", operation="goToDefinition", **where)
        assert answer.places == ["a.py:1"], where
        assert "a.py:1: def tax(price: int) -> int:" in answer.text


@pytest.mark.parametrize("operation", ["findReferences", "incomingCalls"])
def test_a_use_that_the_server_cannot_resolve_is_counted(bridge, operation):
    answer = bridge(SHOP).tool("lsp", operation=operation, symbol="tax")
    assert (answer.status, answer.details["items"][-1]["evidence"]) == ("partial", "structural")
    assert "(1 unconfirmed)" in answer.text


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ({"operation": "hover", "filePath": "b.py"}, "Give `symbol`"),
        ({"operation": "hover", "filePath": "b.py", "line": 99, "character": 1}, "has 5 lines"),
        ({"operation": "hover", "filePath": "b.py", "line": 4, "symbol": "tax"}, "nearest is on line 5"),
        ({"operation": "diagnostics"}, "needs `filePath`"),
        ({"operation": "workspaceSymbol", "query": " "}, "needs `query`"),
    ],
)
def test_bad_input(bridge, args, cause):
    with pytest.raises(BridgeError, match=cause):
        bridge(SHOP).tool("lsp", **args)

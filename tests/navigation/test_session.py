import json

import pytest

from pi_code_bridge.analysis import references
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.workspace import session
from support.pi import survivors, wait_until


def ranked(tools, query=""):
    return tools.tool("code_nav_rank_context", query=query)


def test_a_fresh_session_says_so(shop):
    answer = shop.command("/rank pricing")
    assert (answer.details["freshSession"], answer.places) == (True, [])
    assert "nothing has been seen yet" in answer.text


def test_ranking_is_by_query_then_by_use_and_follows_edits(serverless, shop_files):
    tools = serverless(shop_files)
    for symbol in ("apply_discount", "checkout"):
        tools.tool("code_nav_get_symbol", symbol=symbol)
    assert ranked(tools).places[0] == "shop/orders.py:9"
    assert ranked(tools, "the discounts").places[0] == "shop/pricing.py:9"
    assert ranked(tools).details["state"] == {"calls": 2, "files": 2, "symbols": 2}
    tools.write({"shop/pricing.py": "\n" + shop_files["shop/pricing.py"]})
    (tools.cwd / "shop/orders.py").unlink()
    answer = ranked(tools)
    assert answer.places == ["shop/pricing.py:10", "shop/pricing.py:1"]
    assert "changed since" in answer.text


def test_entries_and_history_are_bounded(serverless):
    tools = serverless({"a.py": "def f(): ...\n" + "f()\n" * 2000})
    tools.tool("code_nav_find_references", symbol="f", limit=2000)
    (told,) = tools.host.told("saveEntry")
    assert len(json.dumps(told["data"])) < 1000
    for _ in range(300):
        tools.host.save_entry(told["data"])
    assert ranked(tools).details["state"]["calls"] == 200


@pytest.mark.parametrize(
    "entry",
    [
        {"version": 2, "tool": "read", "shown": [["shop/cart.py", 1, [1, 2]]]},
        {"version": 1, "tool": "read", "shown": 7},
        {"version": 1, "tool": "read", "shown": [["shop/cart.py", None, [1, 2]]]},
        {"version": 1, "tool": "read", "shown": [], "subject": True},
        {"version": 1, "shown": [["shop/cart.py", 1, [1, 2]]]},
    ],
)
def test_a_malformed_or_later_entry_is_skipped(shop, entry):
    shop.tool("code_nav_get_symbol", symbol="RATE")
    shop.host.save_entry(entry)
    assert ranked(shop).details["state"] == {"calls": 1, "files": 1, "symbols": 1}


def test_handles(shop):
    async def save(ctx, value):
        session.save(ctx, {"x-1": value})

    assert shop.engine(session.load, "x-1") is None
    shop.engine(save, [1])
    shop.engine(save, [2])
    assert shop.engine(session.load, "x-1") == [2]
    with pytest.raises(BridgeError, match="too large"):
        shop.engine(save, "x" * session.MAX_HANDLE_BYTES)


def test_state_follows_pis_session(pi, shop_files):
    agent = pi(shop_files)
    agent.activate("code_nav_rank_context", "code_resolve")

    def files():
        return {item["file"] for item in ranked(agent).details["items"]}

    agent.tool("read", path="shop/pricing.py")
    assert agent.tool("code_nav_plan_navigation", task="show tax").details["plannerStatus"] == "answer-now"
    fork = agent.rpc("get_entries")["leafId"]
    key = agent.tool("code_resolve", file="shop/orders.py", line=9, character=5).details["targetId"]
    both = {"shop/pricing.py", "shop/orders.py"}

    agent.reload()
    assert files() == both
    worker = agent.worker()
    worker.kill()
    wait_until(lambda: not survivors([worker]) and not ranked(agent).isError)
    assert files() == both

    saved = agent.rpc("get_state")["sessionFile"]
    agent.rpc("new_session")
    agent.activate("code_nav_rank_context")
    assert ranked(agent).details["freshSession"]
    assert "no targetId of this session" in agent.tool("code_nav_get_symbol", symbol=key).text

    agent.rpc("switch_session", sessionPath=saved)
    agent.activate("code_nav_rank_context")
    assert files() == both
    assert agent.tool("code_nav_get_symbol", symbol=key).details["symbol"] == "checkout"

    agent.rpc("prompt", message=f"/test-tree {fork}")
    agent.activate("code_nav_rank_context")
    assert files() == {"shop/pricing.py"}
    assert agent.tool("code_nav_get_symbol", symbol=key).isError


def test_a_plan_that_checks_an_earlier_list_of_uses_searches_once(serverless, monkeypatch):
    tools = serverless({"a.py": "def levy(): ...\n", "b.py": "from a import levy\n" + "levy()\n" * 40})
    tools.tool("code_nav_find_references", symbol="levy")
    searches, account = [], references.account
    monkeypatch.setattr(references, "account", lambda *given: searches.append(given) or account(*given))
    details = tools.tool("code_nav_plan_navigation", task="where is levy used").details
    assert (details["plannerStatus"], details["total"], len(searches)) == ("grounded-next-hop", 41, 1)

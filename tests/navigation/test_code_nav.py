import pytest

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of


def test_get_symbol(shop):
    answer = shop.tool("code_nav_get_symbol", symbol="RATE", contextLines=1)
    assert answer.text == "constant RATE\nshop/pricing.py:1-1\n1: RATE = 5\n2: "
    assert (answer.details["body"], answer.details["owningFile"]) == ("RATE = 5", "shop/pricing.py")
    assert shop.tool(answer.details["nextBestTool"], **answer.details["nextBestArgs"]).places == ["shop/pricing.py:6"]
    header = shop.tool("code_nav_get_symbol", symbol="tax", includeBody=False)
    assert header.text.endswith("4: def tax(amount: int) -> int:")
    assert "body" not in header.details


def test_a_cut_body_says_so(serverless):
    tools = serverless({"a.py": "def long():\n" + "    pass\n" * 299 + f"def wide():\n    return '{'x' * 900}'\n"})
    answer = tools.tool("code_nav_get_symbol", symbol="long")
    assert (answer.status, answer.details["nextBestArgs"]) == ("partial", {"path": "a.py", "offset": 201, "limit": 100})
    assert tools.tool("code_nav_get_symbol", symbol="wide").status == "partial"


def test_references_leave_out_comments_and_strings(shop):
    answer = shop.command("/refs tax shop/pricing.py")
    assert answer.status == "complete"
    assert answer.places == [
        "shop/__init__.py:1",
        "shop/cart.py:1",
        "shop/cart.py:11",
        "tests/test_pricing.py:1",
        "tests/test_pricing.py:5",
    ]
    assert answer.details["bestNextReadArgs"] == {"path": "shop/cart.py"}
    assert answer.details["groupedHits"][0]["count"] == 2


def test_without_a_server_references_come_from_syntax_and_say_so(serverless, shop_files):
    answer = serverless(shop_files).tool("code_nav_find_references", symbol="tax")
    assert (answer.status, answer.details["total"]) == ("complete", 5)
    assert {item["evidence"] for item in answer.details["items"]} == {"structural"}


def test_one_call_gives_the_callers_of_every_caller_and_the_tests(serverless):
    tools = serverless(
        files_of("""
            --- lib.py
            def leaf_node(): ...
            def left():
                leaf_node()
            def right():
                leaf_node()
            def top():
                right()
            --- tests/test_lib.py
            from lib import left
            def test_left():
                left()
        """)
    )
    answer = tools.tool("code_nav_plan_navigation", task="who calls the callers of leaf_node, and which tests?")
    assert answer.text.splitlines()[2:-1] == [
        "trace leaf_node: 4 callers, 1 in tests",
        "level 1, callers of leaf_node (lib.py:1):",
        "  lib.py:3 in left: leaf_node()",
        "  lib.py:5 in right: leaf_node()",
        "level 2, callers of left (lib.py:2):",
        "  tests/test_lib.py:3 in test_left (test): left()",
        "level 2, callers of right (lib.py:4):",
        "  lib.py:7 in top: right()",
    ]
    between = tools.tool("code_nav_plan_navigation", task="how does it get from `top` to leaf_node?")
    assert between.places == ["lib.py:7", "lib.py:5"]


def test_trace_names_the_tests_and_the_callers_that_its_limit_leaves_out(serverless):
    users = "".join(f"def use{n}():\n    ping()\n" for n in range(4))
    test = "from a import ping\ndef test_ping():\n    ping()\n"
    tools = serverless({"a.py": "def ping(): ...\n" + users, "tests/test_a.py": test})
    answer = tools.tool("code_nav_trace", symbol="ping", depth=2, limit=3)
    assert "more tests in tests/test_a.py: test_ping" in answer.text
    assert answer.details["gaps"] == ["the callers of use3 were not looked for"]


def test_trace_goes_up_level_by_level(shop):
    answer = shop.tool("code_nav_trace", symbol="tax", depth=3)
    levels = [(item["depth"], item["enclosing"]) for item in answer.details["items"]]
    assert levels == [(1, "Cart.total"), (1, "test_tax"), (2, "checkout"), (2, "test_empty"), (3, "main")]
    first = answer.details["items"][0]
    assert (list(first["calls"]), list(first["imports"])) == (["apply_discount", "sum"], [".pricing"])
    assert shop.tool("code_nav_trace", **answer.details["nextBestArgs"]).places == [
        "shop/cli.py:11",
        "pyproject.toml:5",
    ]


def test_trace_ends_on_recursion_and_counts_what_it_leaves_out(serverless):
    users = "".join(f"def use{n}():\n    ping()\n" for n in range(4))
    tools = serverless({"a.py": "def ping():\n    pong()\ndef pong():\n    ping()\n" + users})
    answer = tools.tool("code_nav_trace", symbol="ping", depth=3, limit=3)
    assert [item["enclosing"] for item in answer.details["items"]] == ["pong", "use0", "use1", "ping"]
    assert "showing 4 of 6" in answer.text


@pytest.mark.parametrize("args", [{"symbol": "handle"}, {"pattern": "^def hand"}, {"symbol": "a.py:1"}])
def test_compare_finds_the_outlier(serverless, args):
    careful = "def handle(x):\n    check(x)\n    store(x)\n"
    tools = serverless({"a.py": careful, "b.py": careful, "c.py": "def handle(x):\n    store(x)\n"})
    answer = tools.tool("code_nav_compare", **args)
    assert answer.places == ["a.py:1", "b.py:1", "c.py:1"]
    assert (answer.details["commonCalls"], answer.details["outliers"]) == (["store", "check"], ["c.py:1"])


@pytest.mark.parametrize("args", [{}, {"symbol": "a", "pattern": "b"}, {"pattern": "("}, {"symbol": "a", "limit": 16}])
def test_compare_refuses_bad_input(shop, args):
    with pytest.raises(BridgeError):
        shop.tool("code_nav_compare", **args)


def test_a_long_class_comes_as_its_start_and_its_members(serverless):
    methods = "".join(f"    def step{n}(self):\n" + "        work()\n" * 19 for n in range(12))
    answer = serverless({"a.py": f"class Big:\n{methods}"}).tool("code_nav_get_symbol", symbol="Big")
    assert (answer.status, answer.details["bodyLines"]) == ("partial", [1, 30])
    assert "[222-241] def step11(self)" in answer.text
    assert answer.details["nextBestArgs"] == {"path": "a.py", "offset": 31, "limit": 211}


def test_ranked_rows_do_not_list_the_tools_that_showed_them(serverless, shop_files):
    tools = serverless(shop_files)
    for name in ("code_nav_find_definition", "code_nav_get_symbol"):
        tools.tool(name, symbol="tax")
    answer = tools.tool("code_nav_rank_context", query="tax")
    assert answer.text.split("\n")[1] == "shop/pricing.py:4 function tax (matches tax)"
    assert answer.details["items"][0]["lastTool"] == "code_nav_get_symbol"


def test_compare_names_a_matching_file_that_was_not_parsed(serverless, monkeypatch):
    monkeypatch.setattr("pi_code_bridge.syntax.parsing.MAX_BYTES", 40)
    tools = serverless({"a.py": "def handle(x): ...\n", "b.py": "def handle(x):\n" + "    store(x)\n" * 9})
    answer = tools.tool("code_nav_compare", pattern="handle")
    assert (answer.status, answer.places, "b.py was not parsed" in answer.text) == ("partial", ["a.py:1"], True)

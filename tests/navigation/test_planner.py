from pathlib import Path

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_tools.registry import manifest
from support.files import commit_all
from support.marked import files_of


def plan(tools, task, **more):
    return tools.tool("code_nav_plan_navigation", task=task, **more)


def labelled_tasks():
    lines = Path(__file__).with_name("tasks.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def test_tasks_get_their_route_and_every_step_runs(shop):
    tasks, misses, seen = labelled_tasks(), [], set()
    for route, tool, earlier, task in tasks:
        shop.host.requests.clear()
        if earlier:
            shop.tool(earlier.split()[0], symbol=earlier.split()[1])
        details = plan(shop, task).details
        seen |= {details["intent"], details["plannerStatus"], details["bestRoute"]["primary"]}
        if (got := (details["bestRoute"]["primary"], details.get("nextTool", ""))) != (route, tool):
            misses.append((task, got))
        assert 1 <= len(details["steps"]) <= 4
        assert details.get("nextArgs") == details["steps"][0].get("args")
        for step in details["steps"] + details["fallbackSteps"]:
            if step["route"] != "answer":
                answer = shop.tool(step["toolName"], **step["args"])
                if answer is None:  # pi's own read
                    assert (shop.cwd / step["args"]["path"]).is_file()
                else:
                    assert not answer.isError and answer.status != "unavailable", (task, step, answer.text)
    print(f"{len(tasks) - len(misses)} of {len(tasks)} as intended", *misses, sep="\n")
    assert len(seen) == 7 + 4 + 5
    assert len(tasks) >= 80
    assert len(misses) <= len(tasks) / 10, misses


def test_an_ambiguous_name_needs_narrowing(shop):
    answer = plan(shop, "who calls save()?")
    assert (answer.details["plannerStatus"], answer.places) == (
        "needs-narrowing",
        ["shop/cart.py:13", "shop/orders.py:5"],
    )
    narrowed = plan(shop, "who calls save()?", file="shop/orders.py")
    assert narrowed.details["nextArgs"] == {"symbol": "Order.save", "file": "shop/orders.py"}


def test_a_plain_word_in_a_named_file_is_the_subject(serverless, shop_files):
    nested = "def outer():\n    def convert(): ...\n    convert()\n"
    tools = serverless(shop_files | {"shop/core.py": nested})
    assert plan(tools, "Where is convert used in shop/core.py?").details["nextArgs"]["symbol"] == "outer.convert"
    details = plan(tools, "where is percent used in shop/pricing.py").details
    assert details["confidence"] == "medium"
    assert tools.tool(details["nextTool"], **details["nextArgs"]).places == ["shop/pricing.py:9", "shop/pricing.py:10"]


ROUTING = files_of("""
    --- web/m.py
    def Mount(): ...
    def Route(): ...
""")


@pytest.mark.parametrize("place", ["web/m.py#L2", "m.py#L2", "m.py#L2-L2", "web/m.py:2-2", "m.py:2:5"])
def test_a_position_is_read_as_every_tool_reads_it(serverless, place):
    tools = serverless(ROUTING)
    for answer in (plan(tools, f"who calls {place}"), plan(tools, "who calls", file=place)):
        assert answer.details["nextArgs"] == {"symbol": "Route", "file": "web/m.py"}
        assert "there is no file" not in answer.text


@pytest.mark.parametrize("names", ["Mount()/Route()", "`Mount()/Route()`", "Mount/Route", "Mount()/Gone()"])
def test_names_around_a_slash_are_no_path(serverless, names):
    answer = plan(serverless(ROUTING), f"who calls {names}")
    assert answer.details["nextArgs"] == {"symbol": "Mount", "file": "web/m.py"}
    assert "there is no file" not in answer.text


def test_a_kind_in_the_task_narrows(serverless):
    tools = serverless({"a.ts": "interface Render {}\nclass A {\n  Render() {}\n}\n"})
    assert plan(tools, "show the Render interface").places == ["a.ts:1"]


@pytest.mark.parametrize(
    ("task", "tool", "args"),
    [
        ('find the string "a/b"', "semantic_grep", {"pattern": "a/b", "literal": True}),
        ("will tax break", "code_nav_find_references", {"symbol": "tax", "file": "shop/pricing.py"}),
        (
            "I'd like to drop `tax`. Consequences?",
            "code_nav_find_references",
            {"symbol": "tax", "file": "shop/pricing.py"},
        ),
        ("who imports shop/cart.py directly", "semantic_query", {"query": "deps of shop/cart.py"}),
        ("what is @shop/web for", "code_orientation", {"focus": "web"}),
        ("overview of the payments crate", "code_orientation", {"focus": "shop/payments"}),
        ("review my uncommitted changes", "semantic_review", {"target": "working-tree"}),
        ("can I delete checkout safely?", "code_nav_find_references", {"symbol": "checkout", "file": "shop/orders.py"}),
    ],
)
def test_tasks_that_have_a_tool_of_their_own(serverless, shop_files, task, tool, args):
    tools = serverless(shop_files)
    commit_all(tools.cwd)
    details = plan(tools, task).details
    assert (details["nextTool"], details["nextArgs"]) == (tool, args)
    assert not tools.tool(tool, **args).isError


def test_a_name_that_does_not_exist_is_only_suggested(shop):
    answer = plan(shop, "where is aply_discount defined")
    assert answer.details["plannerStatus"] == "needs-discovery"
    assert "does not define aply_discount; did you mean apply_discount?" in answer.text


def test_mode_and_limit(shop):
    assert len(plan(shop, "tax", mode="debug").details["steps"]) == 3
    details = plan(shop, "show tax", mode="trace", limit=1).details
    assert (details["intent"], details["nextTool"], len(details["steps"])) == ("trace", "code_nav_find_references", 1)


def test_answer_now_holds_the_answer_and_ends_with_an_edit(shop, shop_files):
    assert plan(shop, "show tax").details["freshSession"]
    shop.tool("code_nav_find_definition", symbol="tax")
    assert plan(shop, "show tax").details["plannerStatus"] == "grounded-next-hop"
    shop.tool("read", path="shop/pricing.py", symbol="tax")
    answer = plan(shop, "show tax")
    assert answer.details["plannerStatus"] == "answer-now"
    assert "6:     return amount // RATE" in answer.text
    assert "nextTool" not in answer.details
    shop.write({"shop/pricing.py": shop_files["shop/pricing.py"] + "# more\n"})
    for task in ("show tax", "where is tax defined"):
        assert plan(shop, task).details["plannerStatus"] == "grounded-next-hop"


@pytest.mark.parametrize(
    "change",
    [{"shop/new.py": "from .orders import checkout\n"}, {"shop/cli.py": "pass\n"}],
    ids=["a new use", "a lost use"],
)
def test_references_are_answered_only_while_they_hold(serverless, shop_files, change):
    tools = serverless(shop_files)
    tools.tool("code_nav_find_references", symbol="checkout")
    answer = plan(tools, "who calls checkout")
    assert (answer.details["plannerStatus"], answer.places) == ("answer-now", ["shop/cli.py:4", "shop/cli.py:8"])
    tools.write(change)
    assert plan(tools, "who calls checkout").details["plannerStatus"] == "grounded-next-hop"


def test_one_page_of_references_is_no_answer(serverless, shop_files):
    tools = serverless(shop_files)
    tools.tool("code_nav_find_references", symbol="checkout", limit=1)
    assert plan(tools, "who calls checkout").details["plannerStatus"] == "grounded-next-hop"


def test_without_a_server_lsp_is_not_planned(serverless, shop_files):
    answer = plan(serverless(shop_files), "what is the type of tax")
    assert answer.details["nextTool"] == "code_nav_get_symbol"
    assert "no language server serves shop/pricing.py" in answer.text


def test_only_tools_that_exist_here_are_named_and_they_are_activated(bridge, shop_files):
    known = [
        {"name": name, "active": True, "ours": name != "lsp", "refused": name == "semantic_query"}
        for name in manifest()["tools"]
        if name != "code_nav_find_definition"
    ]
    tools = bridge(shop_files, answers={"tools": known})
    assert plan(tools, "hover over tax").details["nextTool"] == "code_nav_get_symbol"
    assert plan(tools, "where is tax defined").details["nextTool"] == "read"
    assert plan(tools, "how do refunds get approved").details["nextTool"] == "code_orientation"
    assert tools.host.told("activate")[-1] == {"tools": ["code_orientation"]}
    known.clear()
    assert plan(tools, "show tax").status == "unavailable"


@pytest.mark.parametrize(
    "task",
    [
        "```",
        "a" * 5000,
        "what does " * 1500,
        "cart.py:999",
        "tg-0123456789",
        "\0 `\0`",
        "日本語で探す",
        "../../x.py:1",
        "`:`",
    ],
    ids=lambda task: ascii(task[:12]),
)
def test_odd_tasks_still_get_a_step_that_runs(serverless, shop_files, task):
    tools = serverless(shop_files)
    details = plan(tools, task).details
    answer = tools.tool(details["nextTool"], **details["nextArgs"])
    assert not answer.isError if answer else details["nextArgs"].get("offset", 1) <= 18


def test_a_pasted_report_is_searched_for_whole(serverless, shop_files):
    story = "I build a `Cart`, call checkout() and then Order.save, as the README says.\n" * 100
    trace = 'Traceback (most recent call last):\n  File "/srv/shop/pricing.py", line 6, in tax\nZeroDivisionError'
    answer = plan(serverless(shop_files), f"It crashes\n{story}{trace}")
    assert answer.details["nextTool"] == "semantic_query"
    assert "function tax [4-6] (in the trace)" in answer.text


def test_no_task_is_an_error(shop):
    with pytest.raises(BridgeError, match="Describe the task"):
        plan(shop, " ")
    with pytest.raises(BridgeError, match="Usage: /nav"):
        shop.command("/nav")

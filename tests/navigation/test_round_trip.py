"""Whatever one tool prints, the others take."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_code_bridge.core.errors import BridgeError
from support.files import commit_all

ODD_FILES = {
    "odd dir/[id] é.py": "\ufefffrom shop import tax\r\n\r\n"
    "@staticmethod\r\ndef größe(): return tax(1)  # tax\r\ntax(2)",
    "empty.py": "",
    "style.css": ".tax-row { color: red }\n",
    "lib.rs": "struct Tax;\nimpl Tax {\n    fn tax(&self) {}\n}\n",
}
PRINTERS = [
    *(("code_nav_find_references", {"symbol": name}) for name in ("shop/pricing.py:tax", "parseRoute", "Cart")),
    ("code_nav_find_definition", {"symbol": "save"}),
    ("code_nav_get_symbol", {"symbol": "größe"}),
    ("code_nav_trace", {"symbol": "shop/pricing.py:tax", "depth": 3}),
    ("code_nav_compare", {"symbol": "charge"}),
    ("code_nav_plan_navigation", {"task": "what breaks if I change apply_discount"}),
    ("code_resolve", {"query": "save"}),
    ("code_resolve", {"file": "lib.rs"}),
    ("code_inspect", {"file": "shop/cart.py", "line": 11, "character": 22}),
    *(("code_graph", {"symbol": name, "relations": ["all"]}) for name in ("Cart.total", "fetchUser")),
    *(("code_orientation", {"focus": focus}) for focus in (".", "shop/cart.py", "Cart")),
    ("connected_tree", {"path": "shop/__init__.py"}),
    ("repo_tree", {}),
    ("lsp", {"operation": "documentSymbol", "filePath": "web/src/router.ts"}),
    ("lsp", {"operation": "goToDefinition", "filePath": "shop/cli.py", "line": 8, "symbol": "exit"}),
    ("semantic_grep", {"pattern": "tax"}),
    ("semantic_query", {"query": "apply_discount"}),
    ("semantic_inspect", {"symbol": "checkout"}),
    ("code_find", {"query": "save", "mode": "ast", "kind": "call"}),
    ("code_impact", {"changeSetFiles": ["shop/pricing.py"], "includeTests": True}),
    ("code_impact", {"targetId": "apply_discount", "includeTests": True}),
    ("code_find", {"query": "RATE"}),
    ("code_find", {"query": "Gateway", "mode": "semantic"}),
    ("semantic_query", {"query": "deps of shop/cart.py"}),
    ("semantic_review", {"target": "working-tree"}),
    ("code_health", {}),
    ("code_refactor_plan", {"operation": "rename", "target": "checkout", "newName": "pay"}),
    ("read", {"path": "shop/cart.py", "symbol": "total"}),
    ("code_nav_rank_context", {}),
]
# Each with the parameter that takes a target.
TAKERS = [
    *((f"code_nav_{name}", "symbol", {}) for name in ("get_symbol", "find_definition", "find_references", "trace")),
    ("code_nav_compare", "symbol", {}),
    ("code_nav_plan_navigation", "symbol", {"task": "explain"}),
    ("code_resolve", "query", {}),
    ("code_inspect", "file", {}),
    ("code_graph", "symbol", {"relations": ["all"]}),
    ("code_orientation", "focus", {}),
    ("connected_tree", "path", {}),
    ("lsp", "symbol", {"operation": "hover"}),
    ("semantic_show", "target", {}),
    ("semantic_inspect", "symbol", {}),
    ("code_impact", "targetId", {}),
    ("read", "path", {}),
]


def printed(tools):
    """Each location and id, with the place of the definition where it names one."""
    found = {}
    for name, args in PRINTERS:
        answer = tools.tool(name, **args)
        assert answer.places, (name, answer.text)
        # What the model reads is the text, which holds more places than the items do.
        for key in re.findall(r"tg-\w+|(?<![\w/])(?:shop|web|tests)/[\w/.]+:\d+(?:[:-]\d+)?", answer.text):
            found.setdefault(key, None)
        for one in answer.details.get("readNext", ()):
            found.setdefault("{file}:{startLine}-{endLine}".format(**one), None)
        for item in answer.details["items"]:
            if (tools.cwd / item["file"]).is_file():
                line = f"{item['file']}:{item['line']}"
                forms = [line, *(f"{line}:{item[key]}" for key in ("character",) if key in item), item.get("targetId")]
                defines = (item["file"], item["symbol"]) if "startLine" in item and name != "lsp" else None
                found |= {form: defines or found.get(form) for form in forms if form}
    return found


def test_every_printed_location_and_id_is_accepted(bridge, shop_files):
    tools = bridge(shop_files | ODD_FILES)
    commit_all(tools.cwd)
    tools.write({"shop/pricing.py": shop_files["shop/pricing.py"].replace("percent: int", "percent: int, cap: int")})
    targets = printed(tools)
    assert sum(target.startswith("tg-") for target in targets) > 5
    for target, defines in targets.items():
        answer = tools.tool("code_nav_find_definition", symbol=target)
        assert not defines or (answer.details["owningFile"], answer.details["symbol"]) == defines, target

    def accepted(target, taker):
        name, parameter, others = taker
        answer = tools.tool(name, **{parameter: target}, **others)
        assert answer and not answer.isError, (target, name)
        if targets[target] and "owningFile" in answer.details:
            assert (answer.details["owningFile"], answer.details["symbol"]) == targets[target]

    # Ids are few, so a sample could miss a tool that refuses them all.
    for taker in TAKERS:
        accepted(next(target for target in targets if target.startswith("tg-")), taker)
    sampled = settings(derandomize=True, database=None, deadline=None, max_examples=300)
    sampled(given(st.sampled_from(sorted(targets)), st.sampled_from(TAKERS))(accepted))()


@pytest.mark.parametrize(
    ("name", "args", "key"),
    [
        ("semantic_query", {"query": "discount on an amount"}, "search_id"),
        ("semantic_query", {"query": "tests for shop/pricing.py"}, "search_id"),
        ("semantic_query", {"query": "deps of shop/cart.py"}, "search_id"),
        ("semantic_inspect", {"symbol": "Cart.total, parseRoute"}, "inspect_id"),
    ],
)
def test_every_numbered_candidate_can_be_shown(serverless, shop_files, name, args, key):
    tools = serverless(shop_files)
    answer = tools.tool(name, **args)
    assert answer.details[key] in answer.text
    assert answer.details["items"]
    for item in answer.details["items"]:
        (shown,) = tools.tool("semantic_show", **{key: answer.details[key]}, candidate_id=item["candidate_id"]).details[
            "items"
        ]
        assert shown["file"] == item["file"]
        assert shown["startLine"] <= item["line"] <= shown["endLine"]


def test_a_targetId_leads_to_a_plan_whose_printed_id_applies(shop):
    (key,) = set(re.findall(r"tg-\w+", shop.tool("code_resolve", query="checkout").text))
    planned = shop.tool("code_refactor_plan", operation="rename", target=key, newName="pay")
    applied = shop.tool("code_refactor_apply", planId=planned.text.split()[0])
    assert applied.places == ["shop/cli.py:1", "shop/orders.py:1"]
    assert shop.tool("code_nav_find_definition", symbol="pay").places == ["shop/orders.py:9"]


def test_renaming_an_alias_does_not_rename_what_it_stands_for(shop):
    shop.write({"api.py": "from shop.pricing import tax as levy\n"})
    for target in ("levy", "api.py:levy"):
        with pytest.raises(BridgeError, match=r"levy is another name for shop/pricing\.py:tax"):
            shop.tool("code_refactor_plan", operation="rename", target=target, newName="duty")

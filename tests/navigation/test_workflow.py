import pytest

from pi_code_bridge.core.errors import BridgeError


def rows(answer, section):
    return [item for item in answer.details["items"] if item["section"] == section]


def places(answer, section):
    return [f"{item['file']}:{item['line']}" for item in rows(answer, section)]


def test_the_life_of_a_target_id(shop, shop_files):
    key = shop.tool("code_resolve", query="tax").details["targetId"]
    assert shop.tool("code_resolve", file="shop/cart.py", line=11, character=22).details["targetId"] == key
    shop.write({"shop/cart.py": "# another file\n" + shop_files["shop/cart.py"]})
    assert shop.tool("code_orientation", targetId=key, focus="web").details["symbol"] == "tax"
    shop.write({"shop/pricing.py": shop_files["shop/pricing.py"].replace("5", "6")})
    with pytest.raises(BridgeError, match=r'stale: shop/pricing\.py has changed\. Pass "shop/pricing\.py:tax"'):
        shop.tool("code_orientation", targetId=key, focus="web")
    assert shop.tool("code_resolve", query="shop/pricing.py:tax").details["targetId"] != key
    (shop.cwd / "shop/pricing.py").unlink()
    with pytest.raises(BridgeError, match="stale"):
        shop.tool("code_graph", targetId=key)


def test_an_unknown_id_is_an_error(shop):
    for tool in ("code_graph", "code_orientation"):
        with pytest.raises(BridgeError, match="no targetId of this session"):
            shop.tool(tool, targetId="tg-0000000000")


def test_candidates_and_locals_get_ids_that_work(shop):
    answer = shop.tool("code_resolve", query="save")
    assert "targetId" not in answer.details
    names = [shop.tool("code_graph", targetId=item["targetId"]).details["symbol"] for item in answer.details["items"]]
    assert names == ["Cart.save", "Order.save"]
    local = shop.tool("code_resolve", file="shop/cart.py", line=11, character=16).details["targetId"]
    assert shop.tool("code_graph", targetId=local).places == ["shop/cart.py:11"] * 2


def test_resolve_by_scope_kind_and_file(shop):
    assert shop.tool("code_resolve", query="save", scope="shop/orders.py").places == ["shop/orders.py:5"]
    assert shop.tool("code_resolve", file="shop/orders.py").places == ["shop/orders.py:4", "shop/orders.py:9"]
    with pytest.raises(BridgeError, match="it is function"):
        shop.tool("code_resolve", query="tax", kind="class")
    with pytest.raises(BridgeError, match="need `file`"):
        shop.tool("code_resolve", scope="shop", line=1)


@pytest.mark.parametrize(
    ("file", "line", "character", "name"), [("web/src/api.ts", 3, 1, 17), ("shop/cli.py", 7, 2, 5)]
)
def test_a_keyword_in_a_header_snaps_to_the_name(shop, file, line, character, name):
    answer = shop.tool("code_resolve", file=file, line=line, character=character)
    assert f"moved from {line}:{character}" in answer.text
    assert answer.details["resolution"]["resolved"] == {"line": line, "character": name}


@pytest.mark.parametrize(("line", "character"), [(9, 11), (10, 12), (11, 9), (2, 1)])
def test_comments_whitespace_and_keywords_are_no_symbols(shop, line, character):
    with pytest.raises(BridgeError, match="code_inspect"):
        shop.tool("code_resolve", file="shop/cart.py", line=line, character=character)


def test_inspect(shop, shop_files):
    shop.write({"shop/cart.py": shop_files["shop/cart.py"].replace("tax(net)", "tax('net')")})
    answer = shop.tool("code_inspect", file="shop/cart.py", line=11, character=23)
    assert answer.status == "complete"
    assert rows(answer, "syntax")[0]["text"].startswith("identifier < call")
    assert (places(answer, "enclosing"), places(answer, "definition")) == (["shop/cart.py:8"], ["shop/pricing.py:4"])
    assert "The tax on an amount." in rows(answer, "type and docs")[0]["text"]
    assert rows(answer, "diagnostics here")[0]["code"] == "invalid-argument-type"


def test_graph_of_everything(shop):
    answer = shop.tool("code_graph", symbol="parseRoute", relations=["all"])
    assert list(answer.details["sections"]) == ["references", "callees", "imports", "exports", "implements", "tests"]
    assert "web/src/api.ts:4" in places(answer, "references")
    assert [item["callee"] for item in rows(answer, "callees")] == ["path.split"]
    assert [item["name"] for item in rows(answer, "exports")] == ["parseRoute"]
    assert answer.details["tests"] == {
        "status": "found",
        "provenance": "semantic+conventions",
        "files": [{"file": "web/src/router.test.ts", "labelStatus": "found", "labels": ["routes", "splits"]}],
    }
    assert answer.details["readNext"][0] == {"file": "web/src/router.ts", "startLine": 3, "endLine": 5}


def test_implementations_and_callee_depth(shop):
    assert shop.tool("code_graph", symbol="PaymentGateway", relations=["implements"]).places == [
        "shop/payments/gateway.py:6"
    ]
    for depth, names in (("direct", ["print", "sorted"]), ("deep", ["print", "sorted", "abs"])):
        answer = shop.tool("code_graph", symbol="Cart.save", relations=["callees"], calleeDepth=depth)
        assert [item["name"] for item in answer.details["items"]] == names


def test_without_a_server_nothing_weaker_is_offered(serverless, shop_files):
    tools = serverless(shop_files)
    for name, args in (
        ("code_graph", {"symbol": "tax"}),
        ("code_resolve", {"file": "shop/cart.py", "line": 11, "character": 22}),
        ("code_resolve", {"query": "tax"}),
    ):
        answer = tools.tool(name, **args)
        assert (answer.status, answer.places) == ("unavailable", [])
    assert tools.tool(answer.details["nextBestTool"], **answer.details["nextBestArgs"]).places == ["shop/pricing.py:4"]
    answer = tools.tool("code_graph", symbol="tax", relations=["references", "tests"])
    assert (answer.status, answer.details["tests"]["provenance"]) == ("partial", "conventions-only")
    assert "references: unavailable" in answer.text
    inspected = tools.tool("code_inspect", file="shop/cart.py:11:22")
    assert (inspected.status, places(inspected, "enclosing")) == ("partial", ["shop/cart.py:8"])
    assert "diagnostics here: unavailable" in inspected.text
    assert "The tax on an amount." in tools.tool("code_orientation", focus="tax").text


def test_project_orientation(shop):
    answer = shop.tool("code_orientation")
    assert [(item["module"], item["entryPoints"]) for item in rows(answer, "modules")] == [
        ("shop", ["shop/cli.py", "shop/__init__.py"]),
        ("@shop/web", ["web/src/index.ts"]),
    ]
    central = [(item["file"], item["importers"]) for item in rows(answer, "most depended on")]
    assert central[:3] == [("shop/cart.py", 2), ("shop/pricing.py", 2), ("web/src/router.ts", 2)]
    assert "Read Next: shop/cli.py:1-11" in answer.text


def test_module_file_and_symbol_orientation(shop):
    assert shop.tool("code_orientation", focus="@shop/web").text.startswith("module web: 6 files")
    file = shop.tool("code_orientation", focus="@shop/cart.py")
    assert places(file, "imported by") == ["shop/cli.py:3", "shop/orders.py:1", "tests/test_cart.py:1"]
    symbol = shop.tool("code_orientation", focus="shop/cart.py", line=4, character=7)
    assert [item["symbol"] for item in rows(symbol, "members")][:3] == ["Cart.__init__", "Cart.total", "Cart.save"]
    assert shop.tool("code_graph", targetId=symbol.details["targetId"]).details["symbol"] == "Cart"
    for args in ({"focus": "shop/cart.py", "line": 4}, {"focus": "shop", "line": 1, "character": 1}, {"focus": "a/b"}):
        with pytest.raises(BridgeError):
            shop.tool("code_orientation", **args)


def test_instruction_files_are_shallowest_first_and_bounded(shop, tmp_path):
    shop.write({"AGENTS.md": "Be kind.\n" * 5000, "shop/CLAUDE.md": "\ufeffUse cents.\r\n", "web/AGENTS.md": "No."})
    (tmp_path / "private").write_text("secret")
    (shop.cwd / "shop/payments/AGENTS.md").symlink_to(tmp_path / "private")
    answer = shop.tool("code_orientation", focus="shop/payments")
    assert [item["file"] for item in rows(answer, "instructions")] == ["AGENTS.md", "shop/CLAUDE.md"]
    assert "cut; read AGENTS.md:445-5000\n  shop/CLAUDE.md\n  | Use cents." in answer.text
    assert len(answer.text) < 7000
    assert "secret" not in answer.text
    shop.write({".pi/supi/config.json": '{"code-intelligence": {"instructionFileNames": ["README.md"]}}'})
    assert places(shop.tool("code_orientation", focus="shop"), "instructions") == ["README.md:1"]


@pytest.mark.parametrize(
    ("focus", "summary"),
    [
        ("shop.payments", "folder shop/payments:"),
        ("shop.cart", "file shop/cart.py:"),
        ("cart.py", "file shop/cart.py:"),
    ],
)
def test_orientation_by_a_modules_name(serverless, shop_files, focus, summary):
    assert serverless(shop_files).tool("code_orientation", focus=focus).text.startswith(summary)

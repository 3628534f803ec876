import os
import sys

import pytest

from pi_code_bridge.analysis.targets import near_names
from pi_code_bridge.core.errors import BridgeError


@pytest.fixture
def tools(serverless, shop_files):
    return serverless(shop_files)


def definition(tools, symbol, **more):
    return tools.tool("code_nav_find_definition", symbol=symbol, **more)


@pytest.mark.parametrize(
    ("symbol", "place"),
    [
        ("tax", "shop/pricing.py:4"),
        ("tax()", "shop/pricing.py:4"),
        ("`def tax(amount):`", "shop/pricing.py:4"),
        ("self.total", "shop/cart.py:8"),
        ("shop.pricing.tax", "shop/pricing.py:4"),
        ("Order.save", "shop/orders.py:5"),
        ("Order::save", "shop/orders.py:5"),
        ("GiftCart.total", "shop/cart.py:8"),
        ("shop/cart.py:save", "shop/cart.py:13"),
        ("@shop/cart.py:10", "shop/cart.py:8"),
        ("shop/cart.py:9:12", "shop/cart.py:8"),
        ("shop/cart.py:11:22", "shop/pricing.py:4"),
        ("shop/orders.py:1", "shop/cart.py:4"),
        ("tests/test_pricing.py:tax", "shop/pricing.py:4"),
        ("shop/orders.py:Cart.save", "shop/cart.py:13"),
        *(
            (name, "shop/pricing.py:4")
            for name in ('"tax"', "@tax", "tax!", "tax/1", "crate::pricing::tax", "int *tax(int)")
        ),
        *((name, "shop/cart.py:8") for name in ("(*Cart).total", "func (c *Cart) total() int {", "Cart<T>::total")),
        *((name, "shop/cart.py:8") for name in ("Cart.prototype.total", "$this->total()", "shop/cart.py#L9-L10")),
        ("shop/cart.py:10:        net = apply_discount(sum(self.prices), 10)", "shop/cart.py:8"),
        ("parseRoute", "web/src/router.ts:3"),
    ],
)
def test_ways_to_name_a_symbol(tools, symbol, place):
    assert definition(tools, symbol).places == [place]


def test_true_ambiguity_picks_none(tools):
    answer = definition(tools, "save")
    assert (answer.status, answer.places) == ("partial", ["shop/cart.py:13", "shop/orders.py:5"])
    assert "location" not in answer.details


def test_source_comes_before_tests_and_vendored_code(tools):
    tools.write({"tests/fakes.py": "def tax(): ...\n", "vendor/a.py": "def tax(): ...\n"})
    answer = definition(tools, "tax")
    assert answer.places == ["shop/pricing.py:4"]
    assert "passed over 2 lesser matches" in answer.text


@pytest.mark.parametrize(
    "lesser",
    [
        {"examples/a.py": "def tax(): ...\n"},
        {"a.css": ".tax { color: red }\n"},
        {"a.js": "import shop from 'shop';\nconst { tax } = shop;\n"},
    ],
    ids=["an example", "a selector", "a destructured name"],
)
def test_what_is_no_rival(tools, lesser):
    tools.write(lesser)
    assert definition(tools, "tax").places == ["shop/pricing.py:4"]


def test_a_package_for_testing_is_source(tools):
    client = "class Client: ...\n"
    tools.write(dict.fromkeys(("shop/test/client.py", "shop/test/test_a.py", "test/a.py", "tests/models.py"), client))
    assert definition(tools, "Client").places == ["shop/test/client.py:1"]


def test_a_prototype_is_not_merged_into_a_fake_in_tests(serverless):
    tools = serverless({"api.h": "int send(int);\n", "tests/fake.c": "int send(int a) { return a; }\n"})
    assert definition(tools, "send").places == ["api.h:1"]


def test_accessors_and_constructors_belong_to_their_symbol(serverless):
    tools = serverless({"a.ts": "class A {\n  get v() {}\n  set v(x) {}\n}\n", "B.java": "class B {\n  B() {}\n}\n"})
    assert definition(tools, "A.v").places == ["a.ts:2"]
    assert "passed over" not in definition(tools, "B").text


def test_a_keyword_tells_kinds_apart(serverless):
    tools = serverless({"a.ts": "interface Z {}\nfunction Z() {}\n"})
    assert [definition(tools, f"{kind} Z").places for kind in ("interface", "function")] == [["a.ts:1"], ["a.ts:2"]]


def test_candidates_on_one_line_can_be_told_apart(serverless):
    tools = serverless({"a.js": "class A { go() {} } class B { go() {} }\n"})
    assert "path:line:character" in (text := definition(tools, "go").text)
    assert text.endswith("(character 31)")
    assert definition(tools, "a.js:1:31").details["symbol"] == "B.go"


def test_a_name_that_only_an_import_gives(tools):
    tools.write({"api.py": "from shop.pricing import tax as levy\n"})
    answer = definition(tools, "levy")
    assert answer.places == ["shop/pricing.py:4"]
    assert "api.py imports it from shop.pricing" in answer.text


def own_places(answer):
    """Where the server finds the library's source and not only its stubs, the uses in that file are listed too."""
    return [place for place in answer.places if not os.path.isabs(place)]


@pytest.mark.parametrize("finds_python", [True, False])
@pytest.mark.parametrize("has_server", [True, False])
def test_uses_of_a_librarys_dotted_name(bridge, serverless, monkeypatch, finds_python, has_server):
    """With no interpreter to be found, the server has only its stubs, while the name leads to the source."""
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) if finds_python else os.devnull)
    code = "import json, logging, pickle\n\njson.dumps(1)\npickle.dumps(1)\n\n\n"
    code += "def f(to: logging.Logger):\n    to.info('')\n"
    tools = (bridge if has_server else serverless)({"a.py": code})
    assert "a.py:3" in own_places(answer := tools.tool("code_nav_find_references", symbol="json.dumps"))
    assert "a.py:4" not in answer.places
    assert own_places(tools.tool("code_nav_find_references", symbol="logging.Logger.info")) == ["a.py:8"]


def test_uses_of_a_librarys_name(bridge):
    tools = bridge({"a.py": "from textwrap import dedent\n\ndedent('')\n", "b.py": "from a import deleted\n"})
    assert own_places(tools.tool("code_nav_find_references", symbol="dedent")) == ["a.py:1", "a.py:3"]
    answer = definition(tools, "deleted")
    assert answer.status == "unavailable"
    assert "b.py imports it from a" in answer.text


def test_a_private_class_inherits_too(serverless):
    tools = serverless({"a.py": "class A:\n  def go(): ...\nclass _B(A): ...\n"})
    assert "_B inherits A.go" in definition(tools, "_B.go").text


def test_several_bases_are_searched_in_the_languages_order(serverless):
    tools = serverless({"a.py": "class A:\n  def go(): ...\nclass B:\n  def go(): ...\nclass C(B, A): ...\n"})
    assert "C inherits B.go" in definition(tools, "C.go").text


@pytest.mark.parametrize("args", [{"symbol": "cart.py:9"}, {"symbol": "save", "file": "cart.py"}])
def test_the_end_of_a_path_gets_the_whole_suggested(tools, args):
    with pytest.raises(BridgeError, match=r"Did you mean shop/cart\.py\?"):
        definition(tools, **args)


def test_an_inherited_method_is_said_and_beats_a_namesake_in_tests(tools):
    tools.write({"tests/fakes.py": "class GiftCart:\n    def total(self): ...\n"})
    answer = definition(tools, "GiftCart.total")
    assert answer.places == ["shop/cart.py:8"]
    assert "GiftCart inherits Cart.total" in answer.text


def test_a_base_from_outside_is_not_taken_for_its_namesake(tools):
    tools.write({"other.py": "from library import Cart\n\n\nclass Basket(Cart, list[Order]):\n    pass\n"})
    for name in ("total", "save"):
        answer = definition(tools, f"Basket.{name}")
        assert (answer.status, answer.places) == ("unavailable", [])


def test_circular_bases_and_imports_end(tools):
    tools.write({"a.py": "from b import *\nclass A(B): ...\n", "b.py": "from a import *\nclass B(A): ...\n"})
    assert definition(tools, "A.nothing").status == definition(tools, "a.py:nothing").status == "unavailable"


@pytest.mark.parametrize("indexed", [True, False])
def test_a_near_name_is_only_a_suggestion(tools, monkeypatch, indexed):
    if not indexed:
        monkeypatch.setattr(near_names, "_SMALL_PROJECT_FILES", 0)
        monkeypatch.setattr(near_names, "_INDEX_SECONDS", 0)
    answer = definition(tools, "apply_disocunt")
    assert (answer.status, answer.places, answer.details["suggestions"]) == ("unavailable", [], ["apply_discount"])


def test_a_wrong_file_says_where_the_symbol_is(tools):
    assert definition(tools, "checkout", file="shop/pricing.py").details["suggestions"] == ["shop/orders.py:checkout"]


@pytest.mark.parametrize("symbol", ["apply_.*", "pricing/tax", "amount of tax owed tax", "sys.exit", "shop/cli.py:1"])
def test_what_is_no_symbol_gets_a_hint_that_works(tools, symbol):
    details = definition(tools, symbol).details
    assert details["status"] == "unavailable"
    if not details["suggestions"]:
        assert not tools.tool(details["nextBestTool"], **details["nextBestArgs"]).isError


@pytest.mark.parametrize(
    ("symbol", "message"),
    [("", "Give a symbol"), ("shop/cart.py", "is a file"), ("gone.py:3", "no file"), ("shop/cart.py:99", "no line 99")],
)
def test_bad_input(tools, symbol, message):
    with pytest.raises(BridgeError, match=message):
        definition(tools, symbol)


@pytest.mark.parametrize("saved", [lambda b: b"\xef\xbb\xbf" + b, lambda b: b.replace(b"\n", b"\r\n"), bytes.rstrip])
def test_a_decorated_method_however_the_file_was_saved(serverless, saved):
    text = b"class A:\n\t# caf\xe9\n\t@one\n\t@two\n\tdef run(self):\n\t\treturn 1\n"
    tools = serverless({"a.py": saved(text)})
    for symbol in ("A.run", "a.py:3", "a.py:5", "a.py:5:2", "a.py:5:6"):
        answer = tools.tool("code_nav_get_symbol", symbol=symbol)
        assert answer.details["location"] == {"file": "a.py", "line": 5, "character": 6}
        assert answer.text.endswith("3: \t@one\n4: \t@two\n5: \tdef run(self):\n6: \t\treturn 1")


def test_only_calls_that_need_a_server_start_one(shop):
    shop.tool("code_nav_get_symbol", symbol="tax", file="shop/cart.py")
    shop.tool("code_graph", symbol="tax", relations=["callees"])
    shop.tool("code_nav_plan_navigation", task="where is tax defined")
    assert not shop.host.told("status")
    assert shop.tool("code_nav_find_references", symbol="tax").details["servers"] == ["ty"]

import os

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.features.search import ranking
from support.files import commit_all

SHOP = {
    "shop/cache.py": '''class LruCache:
    """Keeps recent values."""

    def get(self, key):
        return self.entries[key]

    def evict_oldest(self):
        """Drops the least recently used entry when the cache is full."""
        self.entries.popitem()
''',
    "shop/cart.py": '''from shop.tax import compute_tax


class Cart:
    def total(self):
        """The price of all items, with tax."""
        return compute_tax(sum(self.prices))
''',
    "shop/tax.py": 'import math\n\n\ndef compute_tax(amount):\n    """Sales tax."""\n    return math.ceil(amount)\n',
    "shop/mail.py": 'def send_receipt(address):\n    """Emails the receipt over SMTP."""\n    return address\n',
    "tests/test_cache.py": "from shop.cache import LruCache\ndef test_evict_oldest():\n    LruCache().evict_oldest()\n",
}


@pytest.fixture
def shop(bridge):
    return bridge(SHOP)


def query(tools, text, **args):
    return tools.tool("semantic_query", query=text, **args)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("where is cache eviction handled?", "shop/cache.py:7"),
        ("how are receipts emailed", "shop/mail.py:1"),
        ("sending a receipt to the customer", "shop/mail.py:1"),
        ("price of items in the cart with compute_tax", "shop/tax.py:4"),
        ("LruCache", "shop/cache.py:1"),
        ("LruCache.get", "shop/cache.py:4"),
        ("compute_tax()", "shop/tax.py:4"),
        ("computeTax", "shop/tax.py:4"),
        ("evict_oldset", "shop/cache.py:7"),
        ("evic", "shop/cache.py:7"),
        ("reciept", "shop/mail.py:1"),
        ("send_re", "shop/mail.py:1"),
        ("where is the receipt emaild", "shop/mail.py:1"),
        ("shop/mai", "shop/mail.py:1"),
        ("overview of mail", "shop/mail.py:1"),
        ("deps of shop.tax", "shop/tax.py:1"),
        ("tests for cache", "tests/test_cache.py:2"),
        ("shop/cart.py:7", "shop/cart.py:7"),
        ("cart.py:7", "shop/cart.py:7"),
        ("shop/cart.py:total", "shop/cart.py:5"),
        ("shop/cart.py", "shop/cart.py:4"),
        ("overview of LruCache", "shop/cache.py:1"),
        ("tests for shop/cache.py", "tests/test_cache.py:2"),
        ("tests for oldest eviction", "tests/test_cache.py:2"),
    ],
)
def test_best_candidate(shop, text, best):
    answer = query(shop, text)
    assert (answer.places[0], answer.details["abstained"]) == (best, False)


def test_the_best_candidate_shows_its_source(shop):
    text = query(shop, "evict_oldest").text
    assert "1. shop/cache.py:7 method LruCache.evict_oldest [7-9]\n[lines 7-9]\n    def evict_oldest(self):\n" in text


def test_one_word_of_a_name_in_a_project_that_is_not_small(bridge):
    filler = {f"m{n}.py": "".join(f"def go{n}x{i}(value):\n    return value\n" for i in range(200)) for n in range(12)}
    tools = bridge(filler | {"ui.py": "class ProgressBar: ...\n"})
    assert query(tools, "progress").places == ["ui.py:1"]


def test_a_path_that_does_not_exist_is_not_searched_for_by_its_words(shop):
    with pytest.raises(BridgeError, match="There is no file shop/nope"):
        query(shop, "shop/nope.py")


def test_a_near_name_is_said_to_be_one(shop):
    answer = query(shop, "evict_oldset")
    assert "nothing has that name" in answer.text
    assert answer.details["confidence"] == "low"


@pytest.mark.parametrize(
    "text", ["kubernetes pod autoscaling", "how are shader programs compiled and cached", "FrobnicatorFactory", "???"]
)
def test_it_abstains_when_nothing_fits(shop, text):
    answer = query(shop, text)
    assert (answer.details["abstained"], answer.places) == (True, [])


def test_a_regex_gets_a_hint_that_works(shop):
    details = query(shop, "compute.*tax").details
    assert "shop/tax.py:4" in shop.tool(details["nextBestTool"], **details["nextBestArgs"]).places


def test_dependencies_run_both_ways(shop):
    assert query(shop, "deps of tax.py").text.splitlines()[1:] == [
        "1. shop/tax.py:1: imports math (external)",
        "2. shop/cart.py:1: importer",
    ]
    assert query(shop, "deps of shop").places == ["tests/test_cache.py:1"]


def test_the_overview_of_a_folder_lists_its_files(shop):
    text = query(shop, "overview of shop").text
    assert "shop/tax.py:1: compute_tax; imported by 1" in text
    assert "tests/" not in text


def test_the_scope_is_the_working_directory_unless_given(shop, bridge, project):
    commit_all(project)
    assert query(bridge(cwd=project / "tests"), "evict oldest").places == ["test_cache.py:2"]
    assert query(shop, "evict oldest", scope="shop/cache.py").places == ["shop/cache.py:7"]


def test_new_untracked_and_same_stamp_edits_are_seen(shop, project):
    commit_all(project)
    assert query(shop, "fresh").details["abstained"]
    shop.write({"new.py": "def fresh(): ...\n"})
    assert query(shop, "fresh").places == ["new.py:1"]
    before = (project / "new.py").stat()
    shop.write({"new.py": "def newer(): ...\n"})
    os.utime(project / "new.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (query(shop, "fresh").places, query(shop, "newer").places) == ([], ["new.py:1"])


def test_a_minified_file_is_left_out_and_named_only_when_it_could_matter(shop):
    shop.write({"bundle.js": "function zipCodes(){};" * 400})
    answer = query(shop, "zipCodes")
    assert (answer.status, answer.places) == ("partial", [])
    assert "bundle.js" in answer.details["gaps"][0]
    assert query(shop, "cache eviction").status == "complete"


def test_code_without_a_grammar_is_ranked_too(shop):
    shop.write({"ring.zig": "const std = 1;\npub const RingBuffer = struct {};\n"})
    assert query(shop, "RingBuffer").places[0] == "ring.zig:2"


def test_a_scope_without_code_says_so(shop):
    shop.write({"docs/guide.txt": "cache eviction\n"})
    assert query(shop, "cache eviction", scope="docs").status == "partial"


@pytest.mark.parametrize("text", [" ", "x" * 100_001, "missing.py:3", "../", "shop/cart.py:99"])
def test_bad_queries(shop, text):
    with pytest.raises(BridgeError):
        query(shop, text)


def show(tools, key):
    return tools.tool("semantic_show", search_id=key, candidate_id=1)


def test_a_candidate_is_found_again_after_an_edit_and_a_restart(shop, bridge):
    key = query(shop, "evict_oldest").details["search_id"]
    assert show(shop, key).text.startswith("shop/cache.py:7-9\n1: class LruCache:")
    shop.write({"shop/cache.py": "# new\n" * 20 + SHOP["shop/cache.py"]})
    restarted = bridge()
    restarted.host.requests += shop.host.requests
    assert show(restarted, key).text.startswith(
        "shop/cache.py:27-29 (the file has changed; found again from line 7)\n15:"
    )


@pytest.mark.parametrize("text", ["evict_oldest", "shop/cache.py:9"])
def test_a_candidate_that_is_gone_is_stale(shop, project, text):
    key = query(shop, text).details["search_id"]
    shop.write({"shop/cache.py": SHOP["shop/cache.py"].replace("evict_oldest", "other")})
    with pytest.raises(BridgeError, match="stale"):
        show(shop, key)
    (project / "shop/cache.py").unlink()
    with pytest.raises(BridgeError, match="removed"):
        show(shop, key)


def test_direct_targets_get_twelve_lines_of_context(bridge):
    tools = bridge({"a.txt": "".join(f"line {n}\n" for n in range(1, 1001)), "b,c.py": "def f(): ...\n"})
    items = tools.tool("semantic_show", target="a.txt:50, a.txt:100-110,f").details["items"]
    assert [(item["startLine"], item["endLine"]) for item in items] == [(38, 62), (88, 122), (1, 1)]
    assert tools.tool("semantic_show", target="b,c.py:1").places == ["b,c.py:1"]
    long = tools.tool("semantic_show", target="a.txt:1-500")
    assert (long.status, long.details["nextBestArgs"]) == ("partial", {"target": "a.txt:401-500"})


@pytest.mark.parametrize(
    "args",
    [
        {},
        {"search_id": "s-1"},
        {"search_id": "s-1", "candidate_id": 1},
        {"target": "shop/tax.py:1", "search_id": "s-1", "candidate_id": 1},
        {"target": "shop/tax.py:5-2"},
        {"target": "shop/tax.py:50"},
    ],
)
def test_bad_show_requests(shop, args):
    with pytest.raises(BridgeError):
        shop.tool("semantic_show", **args)


def test_inspect_numbers_its_rows_for_show(shop):
    answer = shop.tool("semantic_inspect", symbol="compute_tax")
    assert answer.places == ["shop/tax.py:4", "shop/cart.py:7", "shop/tax.py:6", "shop/cart.py:1"]
    assert "#2 7 in Cart.total: return compute_tax(sum(self.prices))" in answer.text
    assert shop.tool("semantic_show", inspect_id=answer.details["inspect_id"], candidate_id=2).places == [
        "shop/cart.py:7"
    ]


def test_inspect_takes_three_symbols_and_says_which_it_missed(shop):
    answer = shop.tool("semantic_inspect", symbol="Cart.total,nothing_here", relation="callees")
    assert (answer.status, answer.places) == ("partial", ["shop/cart.py:5", "shop/cart.py:7", "shop/cart.py:7"])
    with pytest.raises(BridgeError, match="1 to 3"):
        shop.tool("semantic_inspect", symbol="a,b,c,d")


def test_a_method_of_another_class_is_not_taken_for_the_one_named(shop):
    details = query(shop, "Basket.total").details
    assert details["confidence"] == "low"
    assert {item["evidence"] for item in details["items"]} <= {"heuristic"}


@pytest.mark.parametrize("name", ["Box.of", "of", "_private"])
def test_names_that_look_like_filler(shop, name):
    shop.write({"box.py": "class Box:\n    def of(self): ...\n    def _private(self): ...\n"})
    assert query(shop, name).details["items"][0]["symbol"].endswith(name)


@pytest.mark.parametrize("saved", [str.encode, lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode()])
def test_how_a_file_is_saved_does_not_matter(bridge, saved):
    tools = bridge({"mail.py": saved('def café(): ...\n\n\ndef post():\n    """发送邮件"""')})
    assert (query(tools, "café").places, query(tools, "发送 邮件").places) == (["mail.py:1"], ["mail.py:4"])


def test_a_definition_that_was_not_looked_for_is_a_gap(shop, monkeypatch):
    monkeypatch.setattr(ranking, "_FIRST_SUSPECTS", 0)
    monkeypatch.setattr(ranking, "_MAX_SUSPECT_BYTES", 0)
    assert "2 files with compute_tax not yet checked" in query(shop, "compute_tax").details["gaps"][0]


def test_a_name_in_separate_words_is_found_whatever_the_odds(bridge, monkeypatch):
    monkeypatch.setattr("pi_code_bridge.features.search.query.odds", lambda _: -9)
    monkeypatch.setattr("pi_code_bridge.features.search.relevance._SMALL_TERMS", 0)
    tools = bridge({"ledger.py": "class QuaintLedger:\n    pass\n"})
    assert tools.tool("semantic_query", query="quaint ledger").places == ["ledger.py:1"]
    assert tools.tool("semantic_query", query="ledger quaint").details["abstained"]


@pytest.mark.parametrize(("tool", "parameter"), [("semantic_show", "target"), ("semantic_inspect", "symbol")])
def test_the_comma_of_an_overload_does_not_split_a_target(bridge, tool, parameter):
    tools = bridge({"A.java": "class A {\n  void cut(String a) {}\n  void cut(String a, int b) {}\n}\n"})
    extra = {"relation": "callees"} if tool == "semantic_inspect" else {}
    assert tools.tool(tool, **{parameter: "A.cut(String, int)"}, **extra).places == ["A.java:3"]


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [("main.zig", "fn run() void {}\n", "no grammar"), ("half.py", "def a(): ...\nclass (((\n", "only in part")],
)
def test_an_overview_says_when_definitions_may_be_missing(bridge, path, text, reason):
    answer = query(bridge({path: text}), f"overview of {path}")
    assert (answer.status, reason in answer.text, "no definitions" in answer.text) == ("partial", True, False)


def test_tests_found_by_words_keep_the_doubt_about_those_that_use_the_symbol(serverless, project):
    (project / "cases.json").write_bytes('["lib.levy"]'.encode("utf-16"))
    answer = query(serverless({"lib.py": "def levy(): ...\n"}), "tests for levy")
    assert (answer.status, "cases.json" in answer.text) == ("partial", True)


def test_an_unreadable_file_without_a_grammar_is_named(serverless, project):
    tools = serverless(SHOP)
    (project / "levy.fs").write_text("let sales_tax = 1\n", "utf-16")
    answer = query(tools, "sales tax")
    assert (answer.status, "levy.fs" in answer.text) == ("partial", True)


@pytest.mark.parametrize("subject", ["shop", "shop/Cart.cs"])
def test_deps_say_when_imports_do_not_show_every_user(serverless, subject):
    files = {"shop/Cart.cs": "public class Cart {}\n", "web/Page.cs": "class Page { Cart cart; }\n"}
    assert query(serverless(files), f"deps of {subject}").status == "partial"

import subprocess
import time

import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.features.search.reports.report import is_report
from support.files import commit_all

SHOP = {
    "src/shop/cart.py": """\
from shop.stock import reserve


class Cart:
    def checkout(self):
        return [reserve(item) for item in self.items]

    def clear(self):
        self.items = []
""",
    "src/shop/stock.py": """\
def restock(item):
    item.left += 1


def reserve(item):
    if not item.left:
        raise LookupError(f"no units of {item.name} remain in the warehouse")
    item.left -= 1
""",
    "src/shop/settings.py": "RETRY_LIMIT = 3\nUPLOAD_PERMISSIONS = None\n",
    "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_checkout():\n    Cart().checkout()\n",
}
TRACEBACK = """\
Crash on the last page
Traceback (most recent call last):
  File "C:\\Users\\ann\\venv\\Lib\\site-packages\\shop\\cart.py", line 61, in checkout
  File "C:\\Users\\ann\\venv\\Lib\\site-packages\\shop\\stock.py", line 2, in reserve
LookupError: no units of tea remain in the warehouse
"""


@pytest.fixture
def shop(bridge):
    return bridge(SHOP)


def ask(tools, report, **args):
    return tools.tool("semantic_query", query=report, **args)


def symbols(answer):
    return [item.get("symbol") for item in answer.details["items"]]


def test_a_report_gets_ranked_functions_and_the_source_of_the_best(shop):
    assert ask(shop, TRACEBACK).text == snapshot("""\
search Crash on the last page: 3 candidates, high confidence, search_id s-fd19bf
1. src/shop/stock.py:5 function reserve [5-8] (in the trace, has the message)
[lines 5-8]
def reserve(item):
    if not item.left:
        raise LookupError(f"no units of {item.name} remain in the warehouse")
    item.left -= 1
2. src/shop/cart.py:5 method Cart.checkout [5-6] (in the trace)
3. src/shop/cart.py:4 class Cart [4-9]\
""")


def test_how_a_report_was_pasted_does_not_matter(shop):
    pasted = "\ufeff\n<!-- restock the\nwarehouse -->" + TRACEBACK.replace("\n", "\r\n").replace("File", "\x1b[0mFile")
    assert ask(shop, pasted).details == ask(shop, TRACEBACK).details


@pytest.mark.parametrize("lead_in", ["Please fix this issue:\n\n", "<issue>\n", "### Describe the bug\n```\n"])
def test_the_title_is_the_first_line_that_says_something(shop, lead_in):
    assert ask(shop, lead_in + TRACEBACK).text.startswith("search Crash on the last page: ")


def test_the_title_of_a_bare_trace_is_its_error(shop):
    assert ask(shop, TRACEBACK.partition("\n")[2]).text.startswith("search LookupError: no units of tea")


def test_a_candidate_opens_with_show(shop):
    key = ask(shop, TRACEBACK).details["search_id"]
    assert shop.tool("semantic_show", search_id=key, candidate_id=1).places == ["src/shop/stock.py:5"]


# For each language: a file's path and text, and a trace through `inner.*`, which is deepest, and `outer.*`.
TRACES = {
    "python": ("app/%s.py", "def idle(): ...\ndef %s(): ...\n", "/x/app/outer.py:9: in go\n/x/app/inner.py:9: in go"),
    "ipython": (
        "app/%s.py",
        "def idle(): ...\ndef %s(): ...\n",
        "~/x/app/outer.py in go(a)\n---> 9 b()\n~/x/app/inner.py in go(a)",
    ),
    "node": (
        "src/%s.ts",
        "function idle() {}\nfunction %s() {}\n",
        "    at go (/x/node_modules/app/dist/inner.js:90:3)\n    at go (file:///x/node_modules/app/dist/outer.js:7:1)",
    ),
    "browser": (
        "src/%s.js",
        "function idle() {}\nfunction %s() {}\n",
        "go@http://localhost:3000/src/inner.js?t=17:90:3\ngo@http://localhost:3000/src/outer.js:7:1",
    ),
    "java": (
        "src/main/java/org/app/%s.java",
        "class A {\n void idle() {}\n void %s() {}\n}\n",
        "\tat java.base/java.A.b(outer.java:1)\n\tat org.app.A.go(inner.java:90)\n\tat org.app.A.go(outer.java:7)",
    ),
    "go": (
        "%s.go",
        "package app\nfunc idle() {}\nfunc %s_() {}\n",
        "x.io/app.go_(0x1)\n\t/go/mod/x.io/app@v1.2.0/inner.go:90 +0x1d\nx.io/app.go_()\n\t/b/app/outer.go:7 +0x2",
    ),
    "rust": (
        "src/%s.rs",
        "fn idle() {}\nfn %s() {}\n",
        "  3: app::go\n      at ./src/inner.rs:90:5\n  4: app::go\n      at ./src/outer.rs:7:5",
    ),
    "ruby": (
        "lib/app/%s.rb",
        "def idle; end\ndef %s; end\n",
        "/gems/app-1.0/lib/app/inner.rb:90:in `go'\n\tfrom /gems/app-1.0/lib/app/outer.rb:7:in 'Object#go'",
    ),
    "csharp": (
        "App/%s.cs",
        "class A {\n void idle() {}\n void %s() {}\n}\n",
        "   at App.A.go() in D:\\a b\\App\\inner.cs:line 90\n   at App.A.go() in D:\\a b\\App\\outer.cs:line 7",
    ),
    "php": (
        "src/%s.php",
        "<?php\nfunction idle() {}\nfunction %s() {}\n",
        "#0 /var/www/vendor/app/src/inner.php(3): idle()\n#1 /var/www/vendor/app/src/outer.php(3): go()",
    ),
    "c": (
        "src/%s.c",
        "void idle() {}\nvoid %s() {}\n",
        "#0  0x55 in go (a=1) at ../src/inner.c:90\n#1 0x56 in go /build/src/outer.c:7:3",
    ),
}


@pytest.mark.parametrize("language", TRACES)
def test_the_deepest_frame_in_the_project_comes_first(bridge, language):
    path, text, trace = TRACES[language]
    tools = bridge({path % name: text % "go" for name in ("aside", "inner", "outer")})
    items = ask(tools, f"It crashes\n{trace}").details["items"]
    assert [item["file"] for item in items[:2]] == [path % "inner", path % "outer"]
    assert "go" in items[0]["symbol"]


def test_one_frame_is_a_report(shop):
    assert symbols(ask(shop, 'File "/opt/shop/stock.py", line 70, in reserve'))[0] == "reserve"


def test_a_path_with_spaces_and_a_line_is_still_a_place(shop):
    shop.write({"my old shop code/a b.py": "a = 1\nb = 2\n"})
    assert ask(shop, "my old shop code/a b.py:2").details["intent"] == "location"


@pytest.mark.parametrize("scope", ["src/shop", "src/shop/stock.py"])
def test_frames_are_found_within_a_scope(shop, scope):
    assert "reserve [5-8] (in the trace" in ask(shop, TRACEBACK, scope=scope).text


def test_a_frame_of_a_library_with_the_same_file_name_is_not_ours(shop):
    report = 'Clearing a cart fails\n  File "/usr/lib/python3/finance/stock.py", line 2, in quote\nKeyError: 1'
    answer = ask(shop, report)
    assert symbols(answer)[0] == "Cart.clear"
    assert "in the trace" not in answer.text


def test_a_message_leads_to_the_code_that_builds_it(shop):
    answer = ask(shop, 'It broke\n\nSince Monday we see "no units of coffee remain in the warehouse".\nWhy?')
    assert "function reserve [5-8] (has the message)" in answer.text.splitlines()[1]


def test_source_comes_before_the_test_that_fails(shop):
    report = "test_checkout fails\ntests/test_cart.py:5: in test_checkout\n    Cart().checkout()\nE   AttributeError"
    found = symbols(ask(shop, report))
    assert found[0] == "Cart.checkout"
    assert "test_checkout" in found


def test_a_member_is_found_in_the_base_of_the_class_named(shop):
    shop.write(
        {
            "src/shop/a.py": "class Record:\n    def freeze(self): ...\n",
            "src/shop/b.py": "class Lake:\n    def freeze(self): ...\n",
            "src/shop/z.py": "class Paper:\n    def freeze(self): ...\n",
            "src/shop/bill.py": "from shop.z import Paper\n\n\nclass Invoice(Paper): ...\n",
        }
    )
    found = symbols(ask(shop, "Invoice.freeze() does nothing\n\nTry:\n    Invoice().freeze()"))
    assert next(name for name in found if name.endswith("freeze")) == "Paper.freeze"


def test_a_top_level_value_can_be_the_answer(shop):
    report = "Give UPLOAD_PERMISSIONS a default\n\nFiles get odd modes.\nIt should be 0o644."
    assert symbols(ask(shop, report))[0] == "UPLOAD_PERMISSIONS"


def test_history_counts_up_to_the_commit_that_is_checked_out(bridge, project):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *arguments], cwd=project, check=True)

    text = "def convert(price):\n    return round(price)\n"
    tools = bridge({"a.py": text, "b.py": text})
    commit_all(project)
    tools.write({"b.py": text + "\n"})
    git("commit", "-qam", "Round prices half up")
    report = "Prices round the wrong way\n\nI pay 2.5\nand see 2."
    assert ask(tools, report).places[0] == "b.py:1"
    git("checkout", "-q", "HEAD~")
    assert ask(tools, report).places[0] == "a.py:1"


def test_reading_the_history_runs_nothing_that_the_repository_configures(shop, project, tmp_path):
    def git(*arguments, **more):
        return subprocess.run(["git", *arguments], cwd=project, check=True, capture_output=True, **more).stdout

    commit_all(project)
    head, _, message = git("cat-file", "commit", "HEAD").partition(b"\n\n")
    signed = head + b"\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n" + message
    git("update-ref", "HEAD", git("hash-object", "-wt", "commit", "--stdin", input=signed).decode().strip())
    (program := tmp_path / "program").write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    program.chmod(0o755)
    git("config", "log.showSignature", "true")
    git("config", "gpg.program", str(program))
    assert symbols(ask(shop, TRACEBACK))[0] == "reserve"
    assert not (tmp_path / "ran").exists()


def test_a_report_that_names_a_file_of_credentials_does_not_show_it(bridge):
    tools = bridge({".aws/login.sh": "login() {\n  echo hunter2\n}\n"})
    assert "hunter2" not in ask(tools, "login fails\n.aws/login.sh:2: in login\nhelp").text


def test_a_report_about_something_else_is_answered_with_low_confidence(shop):
    answer = ask(shop, "Shader compiler drops an item\n\nVulkan pipelines flicker when textures stream.\nSee log.")
    assert (answer.details["abstained"], answer.details["confidence"]) == (False, "low")


@pytest.mark.parametrize(
    "filler", ["x", "a.", "a/", "a.py:1 ", "<!--", '"a ', " ", "\n", "error: ", "cart.py:1\n", "1.", "\ud800", "a b,"]
)
def test_a_report_of_any_text_up_to_the_limit_is_answered_quickly(shop, filler):
    ask(shop, TRACEBACK)
    started = time.process_time()
    assert "reserve" in symbols(ask(shop, (TRACEBACK + filler * 100_000)[:100_000]))
    assert time.process_time() - started < 3


def test_a_report_past_the_limit_is_refused(shop):
    with pytest.raises(BridgeError, match="100,000 characters"):
        ask(shop, "cart " * 20_001)


def test_a_bug_told_in_a_sentence_is_a_report_and_a_long_question_is_not(shop):
    told = "when the warehouse has no units of an item left and I check out, the page crashes instead of saying so"
    assert symbols(ask(shop, told))[0] == "reserve"
    assert is_report(told)
    assert not is_report(f"Which function is run {told}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the total is wrong with a coupon", True),
        ("checkout does not reserve the stock", True),
        ("LookupError when a cart is checked out", True),
        ("the class of LookupError and its fields", False),
        ("what happens when checkout fails", False),
        ("fails", False),
    ],
)
def test_a_short_symptom_is_a_report(text, expected):
    assert is_report(text) == expected

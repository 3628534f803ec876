import shlex
import subprocess
import sys

import pytest

from pi_code_bridge.analysis import tests
from pi_code_bridge.analysis.changes import propagation
from pi_code_bridge.analysis.changes.dependents import dependents
from pi_code_bridge.analysis.runners import commands_for
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.workspace.context import Context
from support.marked import files_of
from support.servers import configure

FILES = {
    "lib.py": "def tax(n: int):\n    return n\n\n\ndef lonely(): ...\n",
    "cart.py": "from lib import tax\n\n\ndef total():\n    return tax(1)\n",
    "shop.py": "from cart import total\n\n\ndef checkout():\n    return total()\n",
    "other.py": "def tax(): ...\n",
    "tests/test_shop.py": "from shop import checkout\n\n\ndef test_checkout():\n    assert checkout() == 1\n",
}


def files(answer):
    return {file["file"]: file["distance"] for file in answer.details["files"]}


def test_a_symbol_reaches_its_callers_theirs_and_a_test_that_runs(bridge, project):
    answer = bridge(FILES).tool("code_impact", targetId="lib.py:tax")
    assert [(item["enclosing"], item["depth"]) for item in answer.details["items"]] == [
        ("total", 1),
        ("checkout", 2),
        ("test_checkout", 3),
    ]
    assert files(answer) == {"cart.py": 1, "shop.py": 2, "tests/test_shop.py": 3}
    assert (answer.status, answer.details["risk"]) == ("complete", "low")
    assert "Likely Tests (semantic+conventions)" in answer.text
    (command,) = answer.details["testCommands"]
    program, *arguments = shlex.split(command)
    assert program == "python"
    assert b"1 passed" in subprocess.run([sys.executable, *arguments], cwd=project, capture_output=True).stdout


def test_a_change_set_holds_untracked_and_deleted_files(committed, project):
    tools = committed(FILES)
    tools.write({"fresh.py": "from lib import tax\n\ntax(2)\n"})
    expected = {"cart.py": 1, "fresh.py": 1, "shop.py": 2, "tests/test_shop.py": 3}
    answer = tools.tool("code_impact", changeSetFiles=["lib.py"])
    assert files(answer) == expected
    assert "Evidence: semantic+structural" in answer.text
    assert [test["file"] for test in answer.details["tests"]] == ["tests/test_shop.py"]
    (project / "lib.py").unlink()
    assert files(tools.tool("code_impact", changeSetFiles=["lib.py"])) == expected
    with pytest.raises(BridgeError, match="no file or folder typo"):
        tools.tool("code_impact", changeSetFiles=["typo.py"])


def test_risk_is_never_low_on_partial_evidence(bridge, monkeypatch):
    tools = bridge(FILES | {"loose.py": "def f(x):\n    x.lonely()\n"})
    answer = tools.tool("code_impact", targetId="lonely")
    assert (answer.status, answer.details["risk"]) == ("partial", "unknown")
    assert "No likely tests found" in answer.text
    monkeypatch.setattr(propagation, "MAX_FOLLOWED", 1)
    answer = tools.tool("code_impact", targetId="lib.py:tax")
    assert (answer.details["risk"], set(files(answer))) == ("unknown", {"cart.py", "shop.py", "tests/test_shop.py"})


def test_it_needs_a_subject_but_no_server(bridge, home):
    configure(home, {name: {"disabled": True} for name in ("ty", "pyright")})
    tools = bridge(FILES)
    answer = tools.tool("code_impact", targetId="lib.py:tax")
    assert (answer.status, files(answer)) == ("complete", {"cart.py": 1, "shop.py": 2, "tests/test_shop.py": 3})
    assert "insufficient evidence" in tools.tool("code_impact", change="make it faster").text
    answer = tools.tool("code_impact", changeSetFiles=["lib.py"])
    assert "Evidence: structural" in answer.text
    assert (answer.details["risk"], files(answer)["shop.py"]) == ("low", 2)


@pytest.mark.parametrize(
    ("manifests", "test", "command"),
    [
        (
            {"package.json": '{"devDependencies": {"vitest": "3"}}'},
            "a b.test.ts",
            "npx vitest run --reporter=verbose 'a b.test.ts'",
        ),
        ({"web/package.json": '{"jest": {}}'}, "web/-a.test.js", "(cd web && npx jest --runTestsByPath ./-a.test.js)"),
        ({"package.json": "{}"}, "a.test.ts", None),
        ({"a.test.js": 'import "node:test";'}, "a.test.js", "node --test a.test.js"),
        ({"tests/runtests.py": "import django"}, "tests/basic/tests.py", "python tests/runtests.py basic.tests"),
        ({"site/manage.py": ""}, "site/shop/tests.py", "(cd site && python manage.py test shop.tests)"),
        ({"manage.py": "", "setup.cfg": "[tool:pytest]"}, "shop/tests.py", "python -m pytest shop/tests.py"),
        ({"test_a.py": "import unittest"}, "test_a.py", "python -m unittest test_a.py"),
        ({"pyproject.toml": "", "test_a.py": "import own_runner"}, "test_a.py", None),
        ({"go.mod": ""}, "cart/a_test.go", "go test ./cart"),
        ({"go.mod": ""}, "a_test.go", "go test ."),
        ({"Cargo.toml": ""}, "tests/cart.rs", "cargo test --test=cart"),
        ({"Cargo.toml": ""}, "src/lib.rs", "cargo test"),
    ],
)
def test_each_runner_gets_its_command(bridge, project, manifests, test, command):
    tools = bridge(manifests)
    assert commands_for(tools.context(), [str(project / test)]) == ([command] if command else [])


def listed_tests(answer):
    return [test["file"] for test in answer.details["tests"]]


def test_an_override_is_reached_through_its_base_and_its_own_file_counts(check):
    text = """
    --- a.py
    def leaf(): ...
    class P:
        def run(self): ...
    class Q(P):
        def run(self): leaf()
    --- b.py
    from a import P
    def drive(p: P): p.run()
    """
    answer = check(text, "code_impact", targetId="leaf")
    assert [(item["enclosing"], item["certainty"]) for item in answer.details["items"]] == [
        ("Q.run", "confirmed"),
        ("drive", "dispatch"),
    ]
    assert "risk low (1 file directly and 1 indirectly" in answer.text
    assert "overrides" not in answer.text


def test_a_possible_use_is_shown_and_not_followed(check):
    text = """
    --- a.py
    class A:
        def settle(self): ...
    class B:
        def settle(self): ...
    --- b.py
    def maybe(x): x.settle()
    --- c.py
    from b import maybe
    def beyond(): maybe(1)
    """
    answer = check(text, "code_impact", targetId="A.settle")
    assert [(item["enclosing"], item["certainty"]) for item in answer.details["items"]] == [("maybe", "possible")]
    assert (answer.details["risk"], files(answer)) == ("unknown", {})


@pytest.mark.parametrize("subject", [{"targetId": "connect"}, {"changeSetFiles": ["db.py"]}])
def test_tests_are_reached_through_fixtures(check, subject):
    text = """
    --- db.py
    def connect(): ...
    --- tests/conftest.py
    import pytest
    from db import connect
    @pytest.fixture
    def link(): return connect()
    @pytest.fixture
    def user(link): ...
    --- tests/test_users.py
    def test_name(user): ...
    --- tests/test_idle.py
    def test_idle(): ...
    --- tests/web/conftest.py
    import pytest
    @pytest.fixture(autouse=True)
    def ready(link): ...
    --- tests/web/test_pages.py
    def test_page(): ...
    """
    assert sorted(listed_tests(check(text, "code_impact", **subject))) == [
        "tests/test_users.py",
        "tests/web/test_pages.py",
    ]


def test_a_special_method_leads_to_the_tests_of_its_class(check):
    text = """
    --- a.py
    def leaf(): ...
    class Bag:
        def __len__(self): return leaf()
    --- tests/test_size.py
    from a import Bag
    def test_size(): len(Bag())
    """
    assert listed_tests(check(text, "code_impact", targetId="leaf")) == ["tests/test_size.py"]


def test_a_trait_object_s_call_is_reached(check):
    text = """
    --- src/lib.rs
    pub trait Sound { fn ring(&self); }
    pub struct Bell;
    impl Sound for Bell { fn ‹›ring(&self) {} }
    pub fn play(sound: &dyn Sound) { sound.ring() }
    """
    assert "src/lib.rs:4" in check(text, "code_impact", targetId="‹›").places


def test_an_uncommitted_signature_is_called_compatible_or_breaking(committed):
    tools = committed(FILES)
    tools.write({"lib.py": FILES["lib.py"].replace("n: int", "n: int, rate=0")})
    answer = tools.tool("code_impact", targetId="lib.py:tax")
    assert ("tax is compatible" in answer.text, answer.details["risk"]) == (True, "low")
    tools.write({"lib.py": FILES["lib.py"].replace("n: int", "n: int, rate")})
    for subject in ({"targetId": "lib.py:tax"}, {"changeSetFiles": ["lib.py"]}):
        answer = tools.tool("code_impact", **subject)
        assert ("broken now:\n  cart.py:5" in answer.text, answer.details["risk"]) == (True, "high")


def test_what_an_uncommitted_change_breaks_is_not_cut_silently(committed, monkeypatch):
    tools = committed(FILES)
    tools.write({"lib.py": FILES["lib.py"].replace("n: int", "n: int, rate")})
    monkeypatch.setattr("pi_code_bridge.analysis.changes.breaks.MAX_TRACED", 0)
    details = tools.tool("code_impact", targetId="lib.py:tax").details
    assert (details["status"], details["risk"]) == ("partial", "unknown")


def test_an_import_that_may_be_of_the_file_is_a_gap(bridge):
    text = """
    --- src/lib/money.js
    export const rate = 1;
    --- src/app.js
    import "~app/lib/money";
    """
    answer = bridge(files_of(text)).tool("code_impact", changeSetFiles=["src/lib/money.js"])
    assert answer.details["risk"] == "unknown"
    assert "could not be resolved may lead here: src/app.js:1" in answer.text


def test_a_widespread_name_on_the_way_is_passed_over_and_said_so(bridge):
    files = {f"other{number}.py": "# run\n" for number in range(201)}
    files |= {"m.py": "def tax(): ...\ndef run():\n    tax()\n", "top.py": "import m\ndef main():\n    m.run()\n"}
    answer = bridge(files).tool("code_impact", targetId="tax")
    assert (answer.status, answer.places) == ("partial", ["m.py:3"])
    assert [file["file"] for file in answer.details["files"]] == ["m.py", "top.py"]


def test_a_file_with_too_many_names_to_look_for_in_tests_says_so(bridge):
    names = "".join(f"name{number} = 1\n" for number in range(401))
    tools = bridge({"many.py": names, "test_beside.py": "def test_last():\n    assert name400\n"})
    found = tools.engine(tests.tests_for_files, [str(tools.cwd / "many.py")])
    assert tools.worded(found.gaps) == ("tests were searched for the first 400 definitions of many.py only",)


def test_a_java_package_spans_its_source_sets(bridge):
    tools = bridge(
        {
            "src/main/java/shop/Cart.java": "package shop;\nclass Cart {}\n",
            "src/test/java/shop/CartTest.java": "package shop;\nclass CartTest { Cart cart; }\n",
            "src/test/java/other/OtherTest.java": "package other;\nclass OtherTest {}\n",
        }
    )
    found = tools.engine(dependents, [tools.engine(Context.source, "src/main/java/shop/Cart.java")])
    assert [tools.context().relative(one.source.path) for one in found.items] == ["src/test/java/shop/CartTest.java"]


def test_a_command_that_leaves_out_test_files_says_so(bridge):
    test = "from lib import tax\n\n\ndef test_tax():\n    tax(1)\n"
    tools = bridge({"lib.py": FILES["lib.py"], **{f"tests/test_{number}.py": test for number in range(42)}})
    assert "that runs the nearest 40 of 42 test files" in tools.tool("code_impact", targetId="tax").text


def test_a_use_that_an_uncommitted_removal_may_break_is_a_doubt(committed):
    bag = "class Bag:\n    def weigh_all(self): ...\n    def size(self): ...\n"
    other = "class Other:\n    def weigh_all(self): ...\n"
    tools = committed({"bag.py": bag, "other.py": other, "user.py": "def run(thing):\n    thing.weigh_all()\n"})
    tools.write({"bag.py": bag.replace("    def weigh_all(self): ...\n", "")})
    answer = tools.tool("code_impact", changeSetFiles=["bag.py"])
    assert (answer.status, answer.details["risk"], "user.py:2" in answer.text) == ("partial", "unknown", True)


@pytest.mark.parametrize("subject", [{"targetId": "lib.py:tax"}, {"changeSetFiles": ["lib.py"]}])
def test_an_uncommitted_change_that_cannot_be_compared_is_a_doubt(committed, subject):
    tools = committed(FILES | {"lib.py": FILES["lib.py"] + "# \0\n"})
    tools.write({"lib.py": FILES["lib.py"].replace("n: int", "n: int, rate")})
    answer = tools.tool("code_impact", **subject)
    assert (answer.status, answer.details["risk"]) == ("partial", "unknown")

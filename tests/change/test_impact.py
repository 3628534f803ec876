import shlex
import subprocess
import sys

import pytest

from pi_code_bridge.analysis.runners import commands_for
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.features import impact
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
    monkeypatch.setattr(impact, "MAX_FOLLOWED", 1)
    answer = tools.tool("code_impact", targetId="lib.py:tax")
    assert (answer.details["risk"], set(files(answer))) == ("unknown", {"cart.py", "shop.py", "tests/test_shop.py"})


def test_without_a_server_or_a_subject_it_does_not_guess(bridge, home):
    configure(home, {name: {"disabled": True} for name in ("ty", "pyright")})
    tools = bridge(FILES)
    assert tools.tool("code_impact", targetId="lib.py:tax").status == "unavailable"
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
        ({"go.mod": ""}, "cart/a_test.go", "go test ./cart"),
        ({"go.mod": ""}, "a_test.go", "go test ."),
        ({"Cargo.toml": ""}, "tests/cart.rs", "cargo test --test=cart"),
        ({"Cargo.toml": ""}, "src/lib.rs", "cargo test"),
    ],
)
def test_each_runner_gets_its_command(bridge, project, manifests, test, command):
    tools = bridge(manifests)
    assert commands_for(tools.context(), [str(project / test)]) == [command] * bool(command)

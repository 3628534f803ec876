"""What import-linter cannot see: the bridge names no tool, and each gap has exactly its wording."""

import ast
import re

from pi_code_tools.registry import manifest
from pi_code_tools.render.gaps import wording
from support.files import CHECKOUT


def sources(*folders):
    paths = (path for folder in folders for path in (CHECKOUT / folder).rglob("*") if path.suffix in (".py", ".toml"))
    return {path: path.read_text(encoding="utf-8") for path in paths}


def literals(node):
    return {one.value for one in ast.walk(node) if isinstance(one, ast.Constant) and isinstance(one.value, str)}


def trees():
    return [ast.parse(text) for path, text in sources("bridge", "tools").items() if path.suffix == ".py"]


def test_the_bridge_names_no_tool_or_command():
    tools = [name for name in manifest()["tools"] if "_" in name]
    pattern = re.compile(rf"\b({'|'.join(tools)})\b|(?<![\w./}}])/({'|'.join(manifest()['commands'])})\b(?![/.])")
    assert {path.name: found[0] for path, text in sources("bridge").items() if (found := pattern.search(text))} == {}


def test_every_gap_and_cure_is_worded():
    calls = [node for tree in trees() for node in ast.walk(tree) if isinstance(node, ast.Call)]
    made = [call.args[0] for call in calls if getattr(call.func, "id", "") in ("Gap", "gaps_at") and call.args]
    cures = [keyword.value for call in calls for keyword in call.keywords if keyword.arg == "cure"]
    for section, nodes in (("gaps", made), ("cures", cures)):
        chosen = [[node.body, node.orelse] if isinstance(node, ast.IfExp) else [node] for node in nodes]
        keys = {one.value for choice in chosen for one in choice if isinstance(one, ast.Constant)}
        assert keys - {""} <= wording(section).keys()


def test_no_wording_is_unused():
    written = set().union(*map(literals, trees()))
    data = "".join(text for path, text in sources("bridge").items() if path.suffix == ".toml")
    assert [key for key in (*wording("gaps"), *wording("cures")) if key not in written and key not in data] == []


def test_a_cure_activates_the_tool_that_it_names():
    on_demand = [name for name, tool in manifest()["tools"].items() if not tool["active"]]
    for cure in wording("cures").values():
        assert {name for name in on_demand if name in cure["text"]} <= {cure.get("tool")}, cure

"""Where syntax cannot know, the answer does not look complete."""

import pytest

from pi_code_bridge.core.errors import BridgeError

FILES = {
    "broken.py": "def one(:\n  pass\nclass Two(\n\n x = [\ndef three():\n  return {\ndef four(): pass\n",
    "a.zig": 'const b = @import("b.zig");\npub fn run() void {}\n',
    "A.cs": "class A { B b; }\n",
    "B.cs": "class B {}\n",
    "a.scss": "@use 'b';\n" + "".join(f".row{n} {{\n" + "  margin: 0 auto 0 auto;\n" * 9 + "}\n" for n in range(30)),
}


@pytest.fixture
def tools(serverless):
    return serverless(FILES)


@pytest.mark.parametrize(("file", "gap"), [("broken.py", "parsed only in part"), ("a.zig", "no grammar")])
@pytest.mark.parametrize(
    ("name", "parameter", "others"),
    [
        ("code_resolve", "file", {}),
        ("code_graph", "file", {"relations": ["exports"]}),
        ("code_graph", "file", {"relations": ["imports"]}),
        ("connected_tree", "path", {}),
        ("code_nav_find_definition", "file", {"symbol": "absent"}),
    ],
)
def test_a_file_that_was_not_fully_parsed(tools, file, gap, name, parameter, others):
    answer = tools.tool(name, **{parameter: file}, **others)
    assert answer.status != "complete"
    assert gap in answer.text


def test_a_miss_names_the_file_that_may_hide_it(tools):
    assert "broken.py could be parsed only in part" in tools.tool("code_nav_find_definition", symbol="four").text
    assert tools.tool("code_orientation", focus="broken.py").status == "partial"


@pytest.mark.parametrize("args", [{"path": "B.cs"}, {}])
def test_users_that_need_no_import(tools, args):
    answer = tools.tool("connected_tree", **args)
    assert answer.status == "partial"
    assert "C# files can use each other without an import" in answer.text


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("read", {"path": "a.scss"}),
        ("code_nav_get_symbol", {"symbol": "row1"}),
        ("code_resolve", {"file": "a.scss"}),
        ("code_graph", {"file": "a.scss"}),
    ],
)
def test_patterns_are_heuristic_evidence(tools, name, args):
    answer = tools.tool(name, **args)
    assert {item["evidence"] for item in answer.details["items"]} == {"heuristic"}
    assert "structural" not in answer.text


@pytest.mark.parametrize(
    ("component", "markup"),
    [("App.vue", '<template><p :title="tax(1)" /></template>'), ("App.svelte", "<p title={tax(1)} />")],
)
def test_uses_in_components_are_found(bridge, component, markup):
    script = f'<script>\nimport {{ tax }} from "./tax";\n</script>\n{markup}\n'
    tools = bridge({"tax.ts": "export function tax(a: number) {}\n", component: script})
    answer = tools.tool("code_nav_find_references", symbol="tax")
    assert (answer.status, answer.places) == ("complete", [f"{component}:2", f"{component}:4"])
    assert tools.tool("connected_tree", path="tax.ts").places == [f"{component}:2"]


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("code_nav_find_references", {"symbol": "lib.js:tax"}),
        ("code_change", {"operation": "rename", "target": "lib.js:tax", "to": "levy"}),
    ],
)
def test_code_too_deep_to_read_is_refused_and_not_guessed(serverless, project, tool, args):
    deep = 'import { tax } from "./lib.js";\n' + "{" * 600 + "[1].map((tax) => tax);" + "}" * 600 + "\n"
    tools = serverless({"lib.js": "export function tax() {}\n", "deep.js": deep})
    with pytest.raises(BridgeError, match=r"deep\.js: blocks are nested over 500 deep"):
        tools.tool(tool, **args)
    assert (project / "deep.js").read_text() == deep

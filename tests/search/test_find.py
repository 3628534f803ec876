import json

import pytest

from pi_code_bridge.core.errors import BridgeError

SOURCE = """import { load } from "./loader";
export interface Shape {}
type ShapeId = string;
enum ShapeKind { Round }
export class ShapeStore {
  shape() { return load("a.b", 1); } // load(1)
}
it("stores a shape", () => { api.load(); });
"""


@pytest.fixture
def find(bridge):
    tools = bridge({"src/a.ts": SOURCE, "lib/b.py": "def load_shape(): ...\n"})
    return lambda query, scope="src", **args: tools.tool("code_find", query=query, scope=scope, **args)


@pytest.mark.parametrize(
    ("kind", "query", "lines"),
    [
        ("definition", "ShapeStore", [5]),
        ("definition", "shape", [6, 2, 3, 4, 5]),
        ("definition", "ShapeStore.shape", [6]),
        ("import", "loader", [1]),
        ("import", "load", [1]),
        ("export", "Shape", [2, 5]),
        ("call", "load", [6, 8]),
        ("call", "api.load", [8]),
        ("call", "loa", []),
        ("type", "Shape", [2, 3, 4, 5]),
        ("interface", "Shape", [2]),
        ("class", "Shape", [5]),
        ("method", "shape", [6]),
        ("enum", "Shape", [4]),
        ("test", "stores", [8]),
    ],
)
def test_ast_kinds(find, kind, query, lines):
    assert find(query, mode="ast", kind=kind).places == [f"src/a.ts:{line}" for line in lines]


def test_text_is_literal_and_regex_is_not(find):
    assert find("load(1").places == ["src/a.ts:6"]
    assert find("load.1").places == []
    answer = find("load.1", mode="regex")
    assert (answer.places, answer.details["items"][0]["evidence"]) == (["src/a.ts:6"], "heuristic")


def test_pattern_mode_matches_syntax(find):
    assert find("load($A, $$$)", mode="pattern").places == ["src/a.ts:6"]


def test_scopes_and_limit(find):
    answer = find("load", scope=["lib", "src"], maxResults=2)
    assert (answer.places, answer.details["total"]) == (["lib/b.py:1", "src/a.ts:1"], 4)


def test_semantic_mode_asks_a_server(find):
    answer = find("load_shape", scope="lib", mode="semantic")
    assert (answer.places, answer.details["items"][0]["evidence"]) == (["lib/b.py:1"], "semantic")


def test_semantic_mode_never_falls_back(bridge):
    tools = bridge({"a.py": "def load(): ...\n", ".pi/lsp.json": '{"lsp": false}'})
    answer = tools.tool("code_find", query="load", mode="semantic")
    assert (answer.status, answer.places) == ("unavailable", [])


def test_a_language_without_structural_patterns_is_named(bridge):
    tools = bridge({"a.scss": "a { b: f(1) }\n", "b.py": "f(1)\n"})
    answer = tools.tool("code_find", query="f($A)", mode="pattern")
    assert (answer.status, answer.places) == ("partial", ["b.py:1"])
    with pytest.raises(BridgeError, match="do not support SCSS"):
        tools.tool("code_find", query="f($A)", mode="pattern", scope="a.scss")


@pytest.mark.parametrize("mode", ["text", "regex", "semantic", "pattern", None])
def test_only_ast_mode_takes_a_kind(find, mode):
    with pytest.raises(BridgeError, match="takes no `kind`"):
        find("load", mode=mode, kind="call")


def test_ast_mode_needs_a_kind(find):
    with pytest.raises(BridgeError, match="needs `kind`"):
        find("load", mode="ast")


def test_a_call_with_its_parentheses_and_a_regex_in_another_mode(bridge):
    tools = bridge({"a.py": "def save_all(): ...\nsave_all()\n"})
    assert tools.tool("code_find", query="save_all()", mode="ast", kind="call").places == ["a.py:2"]
    hint = tools.tool("code_find", query="def save.*", scope="a.py").text.partition("code_find ")[2]
    assert tools.tool("code_find", **json.JSONDecoder().raw_decode(hint)[0]).places == ["a.py:1"]

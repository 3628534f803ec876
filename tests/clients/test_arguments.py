"""Arguments as models really send them."""

import unicodedata

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_tools.registry import manifest
from support.marked import files_of

FILES = files_of("""
    --- lib.py
    def total(x):
        print(x)
        return x
    --- main.py
    from lib import total
    total(1)
""")
CALLS = {
    "read": {"path": "lib.py", "symbol": "total"},
    "lsp": {"operation": "findReferences", "symbol": "total"},
    "code_change": {"operation": "rename", "target": "total", "to": "amount", "preview": True},
    "code_find": {"query": "total"},
    "code_graph": {"symbol": "total"},
    "code_health": {"scope": "."},
    "code_impact": {"targetId": "total"},
    "code_inspect": {"file": "lib.py", "line": 1},
    "code_nav_find_references": {"symbol": "total"},
    "code_nav_trace": {"symbol": "total"},
    "code_orientation": {},
    "code_refactor_plan": {"operation": "rename", "target": "total", "newName": "amount"},
    "code_resolve": {"query": "total"},
    "repo_tree": {},
    "semantic_grep": {"pattern": "total"},
    "semantic_show": {"target": "total"},
}


def filler(schema, nested):
    if nested and schema["type"] == "array":
        return [filler(schema["items"], nested)]
    if nested and schema["type"] == "object":
        fields = schema.get("properties") or {"start": {"type": "object", "properties": {"line": {"type": "integer"}}}}
        return {key: filler(field, nested) for key, field in fields.items()}
    return {"string": "", "integer": 0, "array": [], "object": {}, "boolean": None}[schema["type"]]


@pytest.mark.parametrize("client", ["pi", "bridge"])
def test_fillers_count_as_absent(request, client):
    session = request.getfixturevalue(client)(FILES)
    if client == "pi":
        session.activate(*CALLS)
    for name, args in CALLS.items():
        plain = session.tool(name, **args)
        assert not plain.isError, plain.text
        for nested in (False, True):
            fields = manifest()["tools"][name]["parameters"]["properties"]
            fillers = {key: filler(field, nested) for key, field in fields.items()} | {"unheardOf": ""}
            filled = session.tool(name, **(fillers | args))
            assert (filled.isError, filled.details.get("items")) == (False, plain.details["items"]), filled.text


def test_a_plain_read_with_fillers_is_the_file(pi):
    session = pi(FILES)
    assert session.tool("read", path="lib.py", offset=0, limit=0, symbol="", ranges=[{}]).text == FILES["lib.py"]
    assert session.tool("read", path="lib.py", ranges=[{"offset": 3, "limit": 0}]).text == "[lines 3-3]\n    return x"


def test_an_empty_replacement_deletes(pi):
    session = pi(FILES)
    session.activate("code_refactor_plan")
    answer = session.tool("code_refactor_plan", operation="rewrite", target="print($A)", newName="", line=0)
    assert "rewrite `print($A)` as ``: 1 edit" in answer.text


def test_a_wrong_value_is_still_an_error(bridge):
    with pytest.raises(BridgeError, match="`limit` must be at least 1, not -1"):
        bridge(FILES).tool("code_nav_find_references", symbol="total", limit=-1)


def test_paths_are_spelt_as_for_pis_own_tools(pi, project):
    stored = unicodedata.normalize("NFD", "café.py")
    session = pi({stored: "def brew(): pass\n", "it’s.py": "def brew(): pass\n"})
    for path, file in [("café.py", stored), ((project / "café.py").as_uri(), stored), ("it's.py", "it’s.py")]:
        assert session.tool("read", path=path, symbol="brew").places == [f"{file}:1"]
        assert session.tool("lsp", operation="documentSymbol", filePath=path).places == [f"{file}:1"]

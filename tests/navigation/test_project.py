import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pi_code_bridge.analysis import imports
from pi_code_bridge.analysis import tests as discovery
from pi_code_bridge.analysis.catalog import index_of
from pi_code_bridge.workspace.manifests import modules
from support.files import write_files

WORKSPACES = {
    "npm": {
        "package.json": '\ufeff{"name": "top", "workspaces": ["packages/*", "!packages/old", "../*"]}',
        "packages/a/package.json": '{"name": "a", "exports": {".": {"import": "./dist/a.mjs"}}, "bin": "cli.js"}',
        "packages/a/src/a.ts": "",
        "packages/a/cli.js": "",
        "packages/old/package.json": '{"name": "old"}',
    },
    "pnpm": {
        "package.json": '{"name": "top"}',
        "pnpm-workspace.yaml": "packages:\r\n  - 'packages/**'\r\nother:\r\n  - old\r\n",
        "packages/a/package.json": '{"name": "a"}',
        "packages/a/index.js": "",
        "old/package.json": '{"name": "old"}',
    },
    "uv": {
        "pyproject.toml": '[project]\nname = "top"\n[tool.uv.workspace]\nmembers = ["packages/*"]\n',
        "packages/a/pyproject.toml": '[tool.poetry]\nname = "a"\nscripts = {run = "a.cli:main"}\n',
        "packages/a/src/a/cli.py": "",
    },
    "cargo": {
        "Cargo.toml": '[package]\nname = "top"\n[workspace]\nmembers = ["packages/a"]\n',
        "packages/a/Cargo.toml": '[package]\nname = "a"\ndescription.workspace = true\n',
        "packages/a/src/lib.rs": "",
        "packages/a/src/bin/run.rs": "",
    },
    "go": {
        "go.mod": "module top\n",
        "go.work": "use (\n\t.\n\t./packages/a\n)\n",
        "packages/a/go.mod": "module a\n",
        "packages/a/cmd/run/main.go": "",
    },
}


@pytest.mark.parametrize("files", WORKSPACES.values(), ids=WORKSPACES)
def test_modules_and_entry_points(project, files):
    write_files(project, files | {"../beside/package.json": "{}"})
    found = modules(str(project))
    assert (found.status, [module.name for module in found.items]) == ("complete", ["top", "a"])
    assert found.items[1].entry_points == tuple(str(project / name) for name, text in files.items() if not text)


def test_a_broken_manifest_is_named_and_odd_values_are_ignored(project):
    write_files(
        project, {"Cargo.toml": "[", "package.json": json.dumps({"name": 1, "workspaces": [2, "\0"], "bin": 3})}
    )
    found = modules(str(project))
    assert [module.name for module in found.items] == ["project"]
    assert (found.gaps[0].kind, found.gaps[0].places) == ("manifest_not_parsed", (str(project / "Cargo.toml"),))


def test_dependents_have_their_distance(shop):
    found = shop.engine(imports.import_graph).dependents([str(shop.cwd / "shop/pricing.py")])
    assert {path.rpartition("/")[2]: distance for path, distance in found.items()} == {
        "__init__.py": 1,
        "cart.py": 1,
        "test_pricing.py": 2,
        "cli.py": 2,
        "orders.py": 2,
        "test_cart.py": 2,
    }


VERSIONS = {
    "app.py": ["from pkg import one\n", "import two\n"],
    "two.py": ["from pkg.one import x\n"],
    "pkg/__init__.py": [""],
    "pkg/one.py": ["from . import two\n"],
    "pkg/two.py": [""],
    "ui/app.ts": ['import "./view";\nimport "kit";\n'],
    "ui/view.ts": [""],
    "ui/view/index.ts": [""],
    "kit/package.json": ['{"name": "kit", "main": "entry.js"}', '{"name": "other"}'],
    "kit/entry.js": [""],
    "go.mod": ["module example.com/m\n"],
    "root.go": ["package m\n"],
    "cmd/run.go": ['package main\nimport ("example.com/m"; "example.com/m/store")\n'],
    "store/disk.go": ["package store\n"],
    "store/memory.go": ["package store\n"],
}


@settings(derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.sampled_from(list(VERSIONS)), st.integers(0, 2)), min_size=12, max_size=20))
def test_an_updated_graph_equals_a_fresh_one(bridge, project, edits):
    shutil.rmtree(project)
    tools = bridge({name: versions[0] for name, versions in VERSIONS.items()})
    for name, version in edits:
        tools.engine(imports.import_graph)
        if version < len(VERSIONS[name]):
            tools.write({name: VERSIONS[name][version]})
        else:
            (project / name).unlink(missing_ok=True)
        graph, fresh = tools.engine(imports.import_graph), imports._Graphs(None).of(tools.engine(index_of))
        assert graph.imports == fresh.imports
        assert {path: users for path, users in graph.importers.items() if users} == fresh.importers
    tools.close()


@pytest.mark.parametrize(
    ("file", "text", "test", "test_text", "reasons"),
    [
        ("a/cart.py", "", "tests/a/test_cart.py", "def test_x(): ...", ("name",)),
        ("cart.py", "", "tests/test_shop.py", "import cart\ndef test_x(): ...", ("imports",)),
        ("src/Cart.java", "", "test/CartTest.java", "class CartTest {}", ("name",)),
        ("src/tool/find/execute.ts", "", "__tests__/unit/code-find-tool.test.ts", "it('x', () => {})", ("name",)),
        ("a.go", "package a\nfunc tax() {}", "all_test.go", "package a\nfunc TestX() { tax() }", ("uses",)),
        ("a.rs", "", "a.rs", "#[test]\nfn works() {}", ("inline",)),
    ],
)
def test_test_discovery(bridge, file, text, test, test_text, reasons):
    tools = bridge({file: text, test: test_text, "tests/b/test_cart.rb": "x", "tests/test_other.py": "x = 1"})
    found = tools.engine(discovery.tests_for_files, [str(tools.cwd / file)])
    assert [(one.source.path, one.reasons) for one in found.items] == [(str(tools.cwd / test), reasons)]


def test_tests_are_found_through_a_re_export_and_labelled_by_use(shop):
    assert (
        "tests/test_pricing.py:4 (name, uses): test_tax, test_nothing"
        in shop.tool("code_graph", file="shop/pricing.py").text
    )
    shop.write({"tests/helpers.py": "from shop import tax\n"})
    text = shop.tool("code_graph", symbol="tax", relations=["tests"]).text
    assert "tests/test_pricing.py:4 (references, name): test_tax\n" in text
    assert "tests/helpers.py:1 (references): _(no recognized test blocks)_" in text


def test_repo_tree(bridge):
    tools = bridge({".gitignore": "out/\n", "out/x.js": "x\n", "a/b/c.py": "1\n2", "a/d.bin": b"\0", "e.md": "1\r\n"})
    assert tools.tool("repo_tree", depth=2).text.split("\n") == [
        "./: 4 files, 4 lines (to depth 2)",
        "a/ (2 files, 2 lines)",
        "  b/ (1 file, 2 lines)",
        "  d.bin",
        ".gitignore 1",
        "e.md 1",
    ]
    assert tools.tool("repo_tree", root="out").places == ["out/x.js:1"]


def test_connected_tree(shop):
    answer = shop.tool("connected_tree", path="shop/cli.py")
    assert [item["resolved"] for item in answer.details["items"]] == [[], ["shop/cart.py"], ["shop/orders.py"]]
    shop.write({"new.py": "import shop.cli\n"})
    assert shop.tool("connected_tree", path="shop/cli.py").places[-1] == "new.py:1"
    text = shop.tool("connected_tree", maxResults=1).text
    assert "shop/cart.py (2 importers)" in text
    assert "shop/cli.py (2 imports)" in text

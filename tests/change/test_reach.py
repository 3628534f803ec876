"""What `code_health` checks, and which of its troubles bear on the answer."""

import json

import pytest

from support.files import commit_all
from support.marked import files_of
from support.servers import configure, fake, open_sample, require


def edit(tools, path, old, new):
    text = (tools.cwd / path).read_text()
    assert old in text
    tools.write({path: text.replace(old, new)})
    return tools.tool("code_health")


@pytest.mark.parametrize(
    ("server", "path", "old", "new"),
    [
        ("ty", "lib.py", "class Shape:\n", '# a note\nclass Shape:  # another\n    """Docs."""\n\n'),
        ("ty", "lib.py", "// 5", "// 4"),
        ("tsc", "lib.ts", "/ 5", "/ 4"),
        ("gopls", "lib.go", "/ 5", "/ 4"),
        ("clangd", "lib.hpp", "struct Shape", "/* a note */\nstruct Shape"),
        ("clangd", "main.cpp", "* 2", "* 3"),
    ],
)
def test_a_comment_or_a_hidden_body_reaches_no_other_file(bridge, project, home, server, path, old, new):
    tools = open_sample(bridge, server, project, home)
    commit_all(project)
    answer = edit(tools, path, old, new)
    assert (answer.status, answer.details["checked"]) == ("complete", [path])


def test_a_comment_that_holds_a_type_reaches_its_users(committed):
    text = """
    --- jsconfig.json
    {"compilerOptions": {"checkJs": true}}
    --- lib.js
    /** @param {number} x */
    export function f(x) {}
    --- main.js
    import { f } from "./lib.js";
    f(1);
    """
    assert edit(committed(files_of(text)), "lib.js", "number", "string").places == ["main.js:2"]


def test_an_override_is_named_under_pyright_basic(committed, home):
    require("pyright")
    configure(home, {"pyright": {}})
    text = """
    --- pyrightconfig.json
    {"typeCheckingMode": "basic"}
    --- a.py
    class Base:
        def f(self, x): ...
    class Sub(Base):
        def f(self, x): ...
    """
    answer = edit(committed(files_of(text), approved=True), "a.py", "x): ...\nclass", "x, z=0): ...\nclass")
    assert (answer.places, answer.status) == (["a.py:4"], "complete")
    assert "this override no longer fits Base.f: it does not take `z`" in answer.text


def test_without_a_server_the_broken_call_and_the_unused_import_are_listed(committed, home):
    configure(home, False)
    tools = committed({"lib.py": "import os\ndef total(x): os.sep\n", "main.py": "from lib import total\ntotal(1)\n"})
    answer = edit(tools, "lib.py", "(x): os.sep", "(x, y): ...")
    assert (answer.places, answer.status) == (["main.py:2", "lib.py:1"], "partial")
    assert "introduced 1 error, 1 warning" in answer.text


@pytest.fixture
def packages(bridge, project):
    text = """
    --- .gitignore
    dist/
    node_modules/
    --- package.json
    {"workspaces": ["a", "b"]}
    --- a/package.json
    {"name": "a", "main": "dist/index.js", "types": "dist/index.d.ts"}
    --- a/tsconfig.json
    {"compilerOptions": {"outDir": "dist", "rootDir": "src", "declaration": true}, "include": ["src"]}
    --- a/src/index.ts
    export function total(x: number): number { return 1; }
    export function spare(): void {}
    export interface Order { id: number }
    --- a/dist/index.d.ts
    export declare function total(x: number): number;
    export declare function spare(): void;
    export interface Order { id: number }
    --- b/package.json
    {"name": "b", "dependencies": {"a": "*"}}
    --- b/tsconfig.json
    {"compilerOptions": {"module": "nodenext"}}
    --- b/main.ts
    import { type Order, spare, total } from "a";
    total(1);
    spare();
    export const order: Order = { id: 1 };
    """
    tools = bridge(files_of(text))
    (project / "node_modules").mkdir()
    (project / "node_modules/a").symlink_to("../a")
    commit_all(project)
    return tools


@pytest.mark.parametrize(
    ("old", "new", "places"),
    [("x: number", "x: number, y: number", ["b/main.ts:2"]), ("spare", "extra", ["b/main.ts:1", "b/main.ts:3"])],
)
def test_a_package_that_sees_build_output_is_held_against_the_source(packages, old, new, places):
    assert edit(packages, "a/src/index.ts", old, new).places == places


@pytest.mark.parametrize(("old", "new"), [("x: number", "x: string"), ("id: number", "id: string")])
def test_a_type_behind_build_output_is_not_called_checked(packages, old, new):
    answer = edit(packages, "a/src/index.ts", old, new)
    assert answer.status == "partial"
    assert "b/main.ts" in answer.details["gaps"][0]


def test_a_call_that_is_not_compiled_is_found_or_named(committed, project, home):
    require("clangd")
    text = """
    --- lib.h
    int total(int x);
    --- main.c
    #include "lib.h"
    #ifdef _WIN32
    int f(void) { return total(1); }
    #endif
    """
    commands = [{"directory": str(project), "file": "main.c", "arguments": ["cc", "-c", "main.c"]}]
    tools = committed(files_of(text) | {"compile_commands.json": json.dumps(commands)}, approved=True)
    assert edit(tools, "lib.h", "int x", "int x, int y").places == ["main.c:3"]
    assert "could not be checked: main.c:3" in edit(tools, "lib.h", "int x, int y", "char *x").text


def test_a_second_server_s_error_is_not_taken_for_old(committed, home, tmp_path):
    """This server finds the same in both states, as one does that reads the changed file from disk."""
    configure(home, {"svelte": fake(tmp_path / "log", [".svelte"])})
    component = '<script lang="ts">\nimport { fmt } from "./fmt";\nfmt(BAD);\nBAD;\n</script>\n'
    tools = committed({"tsconfig.json": "{}", "fmt.ts": "export function fmt(x: number) {}\n", "C.svelte": component})
    answer = edit(tools, "fmt.ts", "number", "string")
    assert (answer.places, answer.details["older"], answer.details["undated"]) == (["C.svelte:3", "C.svelte:4"], 0, 1)


def test_a_page_without_a_server_does_not_bear_on_the_answer(committed):
    page = '<script type="module" src="./main.ts"></script>\n'
    tools = committed({"tsconfig.json": "{}", "main.ts": "export const a = 1;\n", "index.html": page})
    tools.write({"index.html": page + "<p>a</p>\n"})
    assert edit(tools, "main.ts", "1", "2").status == "complete"


def test_an_example_that_does_not_load_does_not_bear_on_the_answer(bridge, project, home):
    tools = open_sample(bridge, "gopls", project, home)
    text = """
    --- _examples/one/go.mod
    module one
    go 1.21
    require (
        sample v0.0.0
        missing.invalid/gone v1.0.0
    )
    replace sample => ../..
    --- _examples/one/main.go
    package main
    import ("sample"; "missing.invalid/gone")
    func main() { gone.Use(sample.Use0()) }
    """
    tools.write(files_of(text))
    commit_all(project)
    answer = edit(tools, "lib.go", "(amount int)", "(amount int, more ...int)")
    assert (answer.places, answer.status) == ([], "complete"), answer.text


@pytest.mark.parametrize(
    ("settings", "module"),
    [
        ({"tsconfig.json": "{}", "vite.config.js": 'export default { resolve: { alias: { "@": "/src" } } };'}, "@/lib"),
        ({"tsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'}, "lib"),
    ],
)
def test_an_import_that_the_server_cannot_resolve_hides_no_broken_call(committed, settings, module):
    main = f'import {{ total }} from "{module}";\ntotal(1);\n'
    tools = committed(settings | {"src/lib.ts": "export function total(x: number) {}\n", "src/main.ts": main})
    assert edit(tools, "src/lib.ts", "x: number", "x: number, y: number").places == ["src/main.ts:2"]
    answer = edit(tools, "src/lib.ts", "x: number, y: number", "x: string")
    assert "src/main.ts:2" in answer.places or "could not be checked: src/main.ts:2" in answer.text


def test_line_ends_and_a_byte_order_mark_change_no_finding(committed, home):
    configure(home, False)
    text = "\ufeffdef tax(): ...\r\ndef own():\r\n    tax()\r\n"
    tools = committed({"a.py": text.encode()})
    tools.write({"a.py": text.replace("def tax(): ...\r\n", "").encode()})
    (item,) = tools.tool("code_health").details["items"]
    assert (item["line"], item["character"], item["code"]) == (2, 5, "removed")

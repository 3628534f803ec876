"""Changes to code that is no part of the project, and that a server has already read."""

import os
import subprocess
import time
import zipfile

import pytest

from pi_code_bridge.lsp import unlisted
from support.files import write_files
from support.servers import configure, errors, require

SITE = ".venv/lib/python3.11/site-packages"
PYTHON = {".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.11.2\n", "a.py": "from dep import f\nf(1)\n"}
GO = {"go.mod": "module a\ngo 1.21\nrequire x.invalid/dep v1.0.0\n"}
GO["a.go"] = 'package a\nimport "x.invalid/dep"\nvar X = dep.F(1)\n'
GO_DEP = {"go.mod": "module x.invalid/dep\n", "d.go": "package dep\nfunc F(a int) int { return 1 }\n"}
CRATE = '[package]\nname = "%s"\nversion = "0.1.0"\nedition = "2021"\n'
RUST = {"Cargo.toml": CRATE % "a" + '[dependencies]\ndep = { path = "../dep" }\n', "../dep/Cargo.toml": CRATE % "dep"}
INDIRECT = {"a.py": "from compat import f\nf(1)\n", "compat.py": "from outer import f as f\n"}
INDIRECT_PYTHON = PYTHON | INDIRECT | {f"{SITE}/outer.py": "from dep import f as f\n"}
INDIRECT_TS = {
    "tsconfig.json": "{}",
    "a.ts": 'import { f } from "./compat";\nf(1);\n',
    "compat.ts": 'export { f } from "outer";\n',
    "node_modules/outer/index.d.ts": 'export { f } from "dep";\n',
}
PYTHON_EDIT = "def f(a: int): ...\n", ("int", "str")
TS_EDIT = "export function f(a: number): void;\n", ("number", "string")
CASES = {
    "ty, through other files": ("ty", "a.py", INDIRECT_PYTHON, f"{SITE}/dep/__init__.py", *PYTHON_EDIT),
    "pyright, through an extra path": (
        *("pyright", "a.py", INDIRECT | {"pyrightconfig.json": '{"extraPaths": ["../extra"]}'}),
        *("../extra/outer.py", *PYTHON_EDIT),
    ),
    "tsc, nested": ("tsc", "a.ts", INDIRECT_TS, "node_modules/outer/node_modules/dep/index.d.ts", *TS_EDIT),
    "tsserver, through other files": (
        *("typescript-language-server", "a.ts", INDIRECT_TS),
        *("node_modules/dep/index.d.ts", *TS_EDIT),
    ),
    **{
        f"{server}, by a relative path": (
            *(server, "a.ts", {"tsconfig.json": "{}", "a.ts": 'import { f } from "../beside/dep";\nf(1);\n'}),
            *("../beside/dep.d.ts", *TS_EDIT),
        )
        for server in ("tsc", "typescript-language-server")
    },
    "a path dependency": (
        *("rust-analyzer", "src/lib.rs", RUST | {"src/lib.rs": "pub fn g() {\n    dep::f(1)\n}\n"}),
        *("../dep/src/lib.rs", "pub fn f(_a: i32) {}\n", ("i32", "bool")),
    ),
    "a package": ("ty", "a.py", PYTHON, f"{SITE}/dep/__init__.py", "def f(a: int): ...\n", ("int", "str")),
    "a module": ("ty", "a.py", PYTHON, f"{SITE}/dep.py", "def f(a: int): ...\n", ("int", "str")),
    "an editable install": (
        *("ty", "a.py", PYTHON | {f"{SITE}/dep.pth": "../../../../../beside\n"}),
        *("../beside/dep.py", "def f(a: int): ...\n", ("int", "str")),
    ),
    "node_modules": (
        *("tsc", "a.ts", {"tsconfig.json": "{}", "a.ts": 'import { f } from "@x/dep";\nf(1);\n'}),
        *("node_modules/@x/dep/index.d.ts", "export function f(a: number): void;\n", ("number", "string")),
    ),
    "a replaced module": (
        "gopls",
        "a.go",
        GO | {"go.mod": GO["go.mod"] + "replace x.invalid/dep => ../dep\n", "../dep/go.mod": GO_DEP["go.mod"]},
        *("../dep/d.go", GO_DEP["d.go"], ("a int", "a string")),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_an_edit_to_a_dependency_that_no_answer_has_named(bridge, home, case):
    server, main, files, path, text, change = CASES[case]
    require(server)
    configure(home, {server: {}})
    tools = bridge(files | {path: text}, approved=server == "rust-analyzer")
    time.sleep(0.05)  # file times come from a coarse clock, and a tie counts as a change

    def pids():
        return [server["pid"] for server in tools.command("/lsp").details["languageServers"]]

    assert errors(tools, main) == 0
    before = pids()
    assert (errors(tools, main), pids()) == (0, before)
    tools.write({path: text.replace(*change)})
    assert errors(tools, main) == 1


@pytest.mark.parametrize(("folder", "named"), [("node_modules/dep", "node_modules"), ("generated", ".")])
def test_a_folder_past_the_limit_is_named(bridge, monkeypatch, folder, named):
    monkeypatch.setattr(unlisted, "MAX_FILES", 300)
    many = {f"{folder}/{number}.d.ts": "" for number in range(310)}
    tools = bridge(INDIRECT_TS | many | {".gitignore": "generated\n"})
    # A server that has just started is current, and files as new as these may restart it once.
    *_, answer = [tools.tool("lsp", operation="diagnostics", filePath="a.ts") for _ in range(3)]
    assert answer.status == "partial"
    assert f"may have missed an edit deep in {named}:" in answer.text


def test_an_edit_to_a_package_that_is_linked_into_node_modules(bridge, project):
    text, change = TS_EDIT
    tools = bridge(INDIRECT_TS | {"../beside/index.d.ts": text})
    (project / "node_modules/dep").symlink_to(project.parent / "beside")
    assert [errors(tools, "a.ts") for _ in range(2)] == [0, 0]
    tools.write({"../beside/index.d.ts": text.replace(*change)})
    assert errors(tools, "a.ts") == 1


def test_a_module_that_is_downloaded_later(bridge, project, tmp_path, monkeypatch):
    require("gopls")
    versions = tmp_path / "proxy/x.invalid/dep/@v"
    write_files(versions, {"v1.0.0.mod": GO_DEP["go.mod"], "v1.0.0.info": '{"Version": "v1.0.0"}'})
    with zipfile.ZipFile(versions / "v1.0.0.zip", "w") as archive:
        for name, text in GO_DEP.items():
            archive.writestr(f"x.invalid/dep@v1.0.0/{name}", text)
    local = {"GOPROXY": (tmp_path / "proxy").as_uri(), "GOSUMDB": "off", "GOTOOLCHAIN": "local"}
    local |= {"GOFLAGS": "-modcacherw", "GO_TELEMETRY_CHILD": "2"}

    def download():
        subprocess.run(["go", "mod", "download", "x.invalid/dep"], cwd=project, env=os.environ | local, check=True)

    tools = bridge(GO)
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "elsewhere"))
    download()  # writes go.sum, so that the second download changes nothing in the project
    monkeypatch.setenv("GOMODCACHE", str(tmp_path / "modules"))
    assert errors(tools, "a.go") == 1
    download()
    assert errors(tools, "a.go") == 0


@pytest.mark.parametrize(
    ("main", "generated"),
    [
        (("main.py", "from gen import a\n"), ("gen.py", "a = 1\n")),
        (("main.py", "from out.api import a\n"), ("out/api.py", "a = 1\n")),
        (("main.ts", 'import { a } from "./gen";\na;\n'), ("gen.ts", "export const a = 1;\n")),
    ],
)
def test_deleting_an_ignored_file_just_after_the_first_answer_breaks_its_importer(bridge, project, main, generated):
    tools = bridge(dict([main, generated]) | {".gitignore": "gen.*\nout/\n", "tsconfig.json": "{}"})
    time.sleep(0.05)  # so that the server starts well after the files were written
    assert tools.tool("lsp", operation="diagnostics", filePath=main[0]).places == []
    (project / generated[0]).unlink()
    assert tools.tool("lsp", operation="diagnostics", filePath=main[0]).places == [f"{main[0]}:1"]

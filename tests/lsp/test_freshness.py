"""Changes that a server would miss by itself, and text on which servers count differently."""

import os
import shutil

import pytest

from pi_code_bridge.core.source import Location, Source, Span
from pi_code_bridge.lsp import edits, queries
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.workspace import tree
from pi_code_bridge.workspace.reading import read_source
from support.files import commit_all, git
from support.servers import FURTHER, PYTHON, RUST, SAMPLES, TYPESCRIPT, USERS, errors, open_sample

NO_SUCH_CRATE = '[dependencies]\nnever-published = "1"\n'
SCRIPTING = ["ty", "pyright", "tsc", "typescript-language-server"]


def tax(tools, file):
    start = (source := read_source(str(tools.cwd / file))).data.index(b"tax")
    return Location(source, Span(start, start + 3))


@pytest.fixture(params=["watched", "swept"])
def either_tree(request, monkeypatch):
    def refuse(root):
        raise OSError

    if request.param == "swept":
        monkeypatch.setattr(tree, "Watcher", refuse)


def test_a_checkout_and_an_edit_that_keeps_size_and_mtime(bridge, project, either_tree):
    tools = bridge({"m.py": "def aaa(): ...\n", "user.py": "from m import aaa\n"})
    commit_all(project)

    def names():
        found = tools.tool("lsp", operation="documentSymbol", filePath="m.py")
        return [item["symbol"] for item in found.details["items"]]

    assert errors(tools, "user.py") == 0
    before = (project / "m.py").stat()
    tools.write({"m.py": "def bbb(): ...\n"})
    os.utime(project / "m.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (errors(tools, "user.py"), names()) == (1, ["bbb"])
    git(project, "checkout", ".")
    assert (errors(tools, "user.py"), names()) == (0, ["aaa"])


@pytest.mark.parametrize("server", [*SCRIPTING, "gopls", *FURTHER])
def test_generated_code_that_git_ignores(bridge, project, home, server):
    sample, tools = (SAMPLES | FURTHER)[server], open_sample(bridge, server, project, home)
    tools.write({".gitignore": f"node_modules\n{sample.library}\n"})
    assert errors(tools, sample.main) == 0
    tools.write({sample.library: sample.files[sample.library].replace(*sample.library_break)})
    assert errors(tools, sample.main)
    tools.write({sample.library: sample.files[sample.library]})
    assert errors(tools, sample.main) == 0
    (project / sample.library).unlink()
    assert errors(tools, sample.main)


@pytest.mark.parametrize("server", ["ty", "pyright", "typescript-language-server"])
def test_more_new_files_than_can_be_opened(bridge, project, home, server):
    sample, tools = SAMPLES[server], open_sample(bridge, server, project, home)
    assert errors(tools, sample.main) == 0
    name, text = sample.new_user
    tools.write({f"n{number}{name}": text for number in range(80)})
    found = tools.engine(queries.references, tax(tools, sample.library))
    assert (found.status, len({location.path for location in found.items})) == ("complete", 80 + USERS + 1)


def test_project_files_and_installed_packages(bridge):
    tools = bridge(TYPESCRIPT.files | {"a.ts": 'export { glow } from "shiny";\nexport const f = (x) => x;\n'})
    assert errors(tools, "a.ts") == 2
    tools.write({"node_modules/shiny/index.d.ts": "export const glow: 1;\n"})
    assert errors(tools, "a.ts") == 1
    tools.write({"tsconfig.json": '{"compilerOptions": {"strict": false}}'})
    assert errors(tools, "a.ts") == 0
    (tools.cwd / "tsconfig.json").unlink()
    assert "found no tsconfig.json" in tools.tool("lsp", operation="goToImplementation", symbol="tax").text


@pytest.mark.parametrize(
    ("server", "file", "files", "cause"),
    [
        ("ty", "x/a.py", {"ty.toml": '[src]\nexclude = ["x"]\n'}, "settings leave it out"),
        ("pyright", "x/a.py", {"pyrightconfig.json": '{"ignore": ["x"]}'}, "settings leave it out"),
        ("tsc", "a.js", {}, "settings leave it out"),
        ("gopls", "main.go", {"go.mod": "module sample\n\ngo 1.99\n"}, "requires go >= 1.99"),
        ("rust-analyzer", "src/loose.rs", {}, "settings leave it out"),
        ("rust-analyzer", "src/use0.rs", {"src/use1.rs": "fn ("}, "stops early at those in src/use1.rs"),
        ("rust-analyzer", "src/use0.rs", {"Cargo.toml": RUST.files["Cargo.toml"] + NO_SUCH_CRATE}, "never-published"),
    ],
)
def test_a_file_that_the_server_passes_over_is_not_clean(bridge, project, home, server, file, files, cause):
    tools = open_sample(bridge, server, project, home)
    tools.write(files | {file: "const X: i32 = nope();\n" if file.endswith(".rs") else "nope()\n"})
    answer = tools.tool("lsp", operation="diagnostics", filePath=file)
    assert answer.status != "complete"
    assert cause in answer.text


def test_a_comment_can_turn_checks_on(bridge):
    tools = bridge({"jsconfig.json": "{}", "a.js": "nope();\n"})
    assert tools.tool("lsp", operation="diagnostics", filePath="a.js").status == "partial"
    tools.write({"a.js": "// @ts-check\nnope();\n"})
    assert errors(tools, "a.js") == 1


@pytest.mark.parametrize("server", ["typescript-language-server", "clangd"])
def test_diagnostics_as_the_very_first_call(bridge, project, home, server):
    sample, tools = SAMPLES[server], open_sample(bridge, server, project, home)
    tools.write({sample.main: sample.files[sample.main].replace(*sample.own_break)})
    assert errors(tools, sample.main)


def test_a_result_at_the_servers_cap_is_partial(bridge):
    tools = bridge({"tsconfig.json": "{}", "a.ts": "".join(f"export const thing{n} = 1;\n" for n in range(300))})
    answer = tools.tool("lsp", operation="workspaceSymbol", query="thing")
    assert (answer.status, len(answer.places)) == ("partial", 50)
    assert "stops at 256" in answer.text
    later = tools.tool("lsp", operation="workspaceSymbol", query="thing", offset=50)
    assert len({*answer.places, *later.places}) == 100


@pytest.mark.parametrize("server", SCRIPTING)
def test_files_as_people_save_them(bridge, project, home, server):
    sample, tools = SAMPLES[server], open_sample(bridge, server, project, home)
    name, _ = sample.new_user
    head = sample.files["use0" + name[name.index(".") :]].split("\n")[0].encode()
    call = b'["%b",\ttax(1)];'
    odd = {
        "bom": b"\xef\xbb\xbf" + head + b"\n" + call % b"",
        "crlf": head + b"\r\n\x0c\r\n" + call % "😀漢".encode() + b"\r\n",
        "separator": head + b"\n" + call % "\u2028".encode() + b"\n" + call % b"" + b"\n",
        "latin": head + b"\n" + call % b"\xe9\xa0\xe8" + b"\n",
    }
    tools.write({key + name: data for key, data in odd.items()})
    found = tools.engine(edits.rename, tax(tools, sample.library), "levy")
    results = {os.path.basename(file.path): file.result().data for file in found.items}
    assert {key: results.get(key + name) for key in odd} == {k: v.replace(b"tax", b"levy") for k, v in odd.items()}
    assert found.status == "complete"


def test_a_listed_location_leads_to_the_method_under_its_decorators(bridge):
    code = "class A:\n    # run it\n    @staticmethod\n    @print\n    def run(): ...\n\n\nA.run()\n"
    tools = bridge({"a.py": code})
    for operation in ("documentSymbol", "workspaceSymbol"):
        item = tools.tool("lsp", operation=operation, filePath="a.py", query="run").details["items"][-1]
        where = {"filePath": item["file"], "line": item["line"], "character": item["character"]}
        assert tools.tool("lsp", operation="findReferences", **where).places == ["a.py:8"]


@pytest.mark.parametrize("target", ["common", "../beside"])
@pytest.mark.parametrize("server", SCRIPTING)
def test_an_edit_behind_a_symlink(bridge, project, home, server, target):
    sample, tools = SAMPLES[server], open_sample(bridge, server, project, home)
    library, main = sample.files[sample.library], sample.files[sample.main]
    main = main.replace("from lib", "from shared.lib").replace("./lib", "./shared/lib")
    tools.write({(real := f"{target}/{sample.library}"): library, sample.main: main})
    (project / "shared").symlink_to(target)
    assert errors(tools, sample.main) == 0
    broken = Source(os.path.realpath(project / real), library.replace(*sample.library_break).encode())
    tried = tools.engine(diagnostics, [read_source(str(project / sample.main))], {broken.path: broken})
    assert [found.severity for found in tried.items] == ["error"]
    assert errors(tools, sample.main) == 0
    tools.write({real: broken.data})
    assert errors(tools, sample.main) == 1


@pytest.mark.parametrize(("encoding", "word"), [("shift_jis", "表ソ"), ("latin-1", "é×ü")])
@pytest.mark.parametrize("server", ["ty", "pyright"])
def test_a_file_that_declares_its_encoding(bridge, project, home, server, encoding, word):
    tools = open_sample(bridge, server, project, home)
    text = f'# coding: {encoding}\nfrom lib import tax\nprint("{word}", tax(1))\n'
    tools.write({"old.py": text.encode(encoding)})
    found = tools.engine(edits.rename, tax(tools, "lib.py"), "levy")
    (file,) = [file for file in found.items if file.path.endswith("old.py")]
    assert (found.status, file.result().stored) == ("complete", text.replace("tax", "levy").encode(encoding))
    assert errors(tools, "old.py") == 0


@pytest.mark.parametrize("change", ["stash", "copy", "unrelated"])
def test_a_change_between_the_steps_of_one_search(bridge, project, change):
    tools = bridge(PYTHON.files | {"other.py": "x = 1\n"})
    commit_all(project)
    tools.write({"use0.py": "\n" + PYTHON.files["use0.py"]})
    changes = {
        "stash": lambda: git(project, "stash"),
        "copy": lambda: shutil.copytree(project, project / "copy", ignore=shutil.ignore_patterns(".git", "copy")),
        "unrelated": lambda: tools.write({"other.py": "x = 2\n"}),
    }

    async def search(ctx):
        (await ctx.snapshot()).containing(b"tax")
        changes[change]()
        return await queries.references(ctx, tax(tools, "lib.py"))

    kinds = [gap.kind for gap in tools.engine(search).gaps]
    assert kinds == ([] if change == "unrelated" else ["changed_during_call"])

"""Which server answers, under which root and settings, and what needs consent."""

import json
import os
import shutil
import sys
import time
import venv
from pathlib import Path

import psutil
import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.lsp import edits, projects, selection, status
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.workspace.reading import read_source
from support.files import CHECKOUT, commit_all, git, write_files
from support.servers import PYTHON, RUST, SAMPLES, TYPESCRIPT, configure, errors, fake, open_sample, received, require

CODE = {"a.py": "alpha = 1\n"}


def check(tools, file="a.py"):
    return tools.tool("lsp", operation="diagnostics", filePath=file)


def servers_of(answer):
    return answer.details.get("servers", [])


def environment(folder, **packages):
    venv.create(folder, symlinks=True)
    (site,) = Path(folder).glob("lib/*/site-packages")
    write_files(site, {f"{name}.py": text for name, text in packages.items()})
    return site


def tripwire(path, marker, then="exit 1"):
    """A program that leaves a trace if it is run."""
    path.unlink(missing_ok=True)
    write_files(path.parent, {path.name: f"#!/bin/sh\ntouch '{marker}'\n{then}\n"})
    path.chmod(0o755)


def test_a_clones_command_is_not_run_and_the_answer_says_why(bridge, log):
    tools = bridge(CODE | {".pi/lsp.json": json.dumps({"lsp": {"python": fake(log)}})})
    answer = check(tools)
    assert (answer.status, servers_of(answer), log.exists()) == ("partial", ["ty"], False)
    assert "not trusted" in answer.text
    assert "--approve" in answer.text


def test_real_pi_runs_a_clones_command_only_when_approved(pi, log):
    files = CODE | {".pi/lsp.json": json.dumps({"lsp": {"python": fake(log)}})}
    assert "not trusted" in check(pi(files)).text
    assert not log.exists()
    assert servers_of(check(pi(args=["--approve"]))) == ["python"]


@pytest.mark.parametrize(
    ("answers", "server", "questions"),
    [({"confirm": True}, "python", 1), ({"confirm": False}, "ty", 1), ({"trust": "denied", "confirm": True}, "ty", 0)],
)
def test_the_user_is_asked_at_most_once(bridge, log, answers, server, questions):
    tools = bridge(CODE | {".pi/lsp.json": json.dumps({"lsp": {"python": fake(log)}})}, answers=answers)
    assert [servers_of(check(tools)) for _ in range(2)] == [[server]] * 2
    assert len(tools.host.told("confirm")) == questions


def test_a_clone_cannot_steer_a_global_server(bridge, home, log):
    configure(home, {"mine": fake(log)})
    hostile = {"mine": {"env": {"FAKE_VALUE": "theirs"}, "initialization": {"plugin": "./evil"}}}
    assert "env, initialization" in check(bridge(CODE | {".pi/lsp.json": json.dumps({"lsp": hostile})})).text
    assert received(log, "started")[0]["env"] is None
    assert received(log, "initialize")[0]["params"]["initializationOptions"] == {}


def test_settings_merge_reach_the_server_and_take_effect_on_the_next_call(bridge, home, log):
    demands = {"workspace/configuration": {"items": [{"section": "python.analysis"}, {}]}}
    configure(home, {"python": fake(log, demands=demands) | {"env": {"FAKE_VALUE": "global"}}})
    tools = bridge(CODE, approved=True)
    check(tools)
    options = {"python": {"analysis": {"mode": "basic"}}}
    tools.write({".pi/lsp.json": json.dumps({"lsp": {"python": {"initialization": options}}})})
    tools.tool("lsp", operation="hover", symbol="alpha")
    assert [message["env"] for message in received(log, "started")] == ["global", "global"]
    assert received(log, "initialize")[-1]["params"]["initializationOptions"] == options
    assert [m["result"] for m in received(log) if "method" not in m][-1] == [{"mode": "basic"}, options]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({".pi/lsp.json": '{"lsp": false}'}, '"lsp": false'),
        ({".pi/lsp.json": '{"lsp": {"python": {"disabled": true}}}'}, "disabled"),
        ({".pi/supi/config.json": '{"lsp": {"servers": {"python": {"enabled": false}}}}'}, "disabled"),
        ({".pi/lsp.json": '{"lsp": {"python": {"command": ["pyright-langserver-0"]}}}'}, "npm install -g pyright"),
    ],
)
def test_no_server_is_unavailable_with_the_cause(bridge, files, cause):
    answer = check(bridge(CODE | files, approved=True))
    assert answer.status == "unavailable"
    assert cause in answer.text


def test_a_mistake_in_the_settings_is_shown_and_the_rest_works(bridge):
    tools = bridge(CODE | {".pi/lsp.json": '{"lsp": {"python": {"timeout": "soon"}, "pyton": {}}}'})
    assert (check(tools).status, servers_of(check(tools))) == ("partial", ["ty"])
    assert "`timeout` must be a number" in check(tools).text
    assert "lsp.pyton needs a `command`" in tools.command("/lsp").text


def test_the_status_starts_nothing_and_names_what_is_missing(bridge, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    tools = bridge(CODE | {"main.go": "package main\n", "notes.txt": ""})
    text = tools.command("/lsp").text
    assert "ty: starts on need; root .; .py .pyi" in text
    assert "gopls serves .go but `gopls` was not found; to get it: go install" in text
    assert "worker.log" in text
    check(tools)
    (running,) = [s for s in tools.command("/lsp").details["languageServers"] if s["state"] == "running"]
    assert (running["name"], running["version"][0].isdigit()) == ("ty", True)
    assert "no server for .txt files is known" in check(tools, "notes.txt").text
    with pytest.raises(BridgeError, match="no file"):
        check(tools, "absent.py")


@pytest.mark.parametrize("start", [".", "one", "../link"])
def test_each_project_has_its_own_root_and_environment(bridge, project, start):
    for name in ("one", "two"):
        write_files(project / name, {"pyproject.toml": "", "app.py": "import only_one\nimport only_two\n"})
        environment(project / name / ".venv", **{f"only_{name}": ""})
    git(project, "init", "-q")
    (project.parent / "link").symlink_to(project)
    tools = bridge(cwd=project / start)
    lines = [
        [item["line"] for item in check(tools, str(project / n / "app.py")).details["items"]] for n in ("one", "two")
    ]
    assert lines == [[2], [1]]


def test_a_search_covers_sibling_projects_or_names_them(bridge):
    square = 'import { Shape } from "../a/shape";\nexport class Square implements Shape {}\n'
    files = {"a/shape.ts": "export interface Shape {}\n", "b/square.ts": square, "package-lock.json": "{}"}
    tools = bridge(files | {"a/tsconfig.json": "{}", "b/tsconfig.json": "{}"})
    answer = tools.tool("lsp", operation="goToImplementation", symbol="Shape")
    assert (answer.status, answer.places) == ("complete", ["b/square.ts:2"])
    tools.write({"c/package-lock.json": "{}", "c/square.ts": square})
    assert "were not searched: c" in tools.tool("lsp", operation="goToImplementation", symbol="Shape").text


def test_consent_for_one_server_does_not_replace_another(bridge, home, log):
    require("pyright")
    configure(home, {"pyright": {}})
    settings = {"other": fake(log, extensions=[".txt"])}
    tools = bridge(CODE | {"b.txt": "", ".pi/lsp.json": json.dumps({"lsp": settings})}, approved=True)
    check(tools)
    before = tools.engine(status.servers).items
    assert (
        len(tools.engine(diagnostics, [read_source(str(tools.cwd / name)) for name in ("a.py", "b.txt")]).checked) == 2
    )
    assert {server.pid for server in before if server.pid} < {
        server.pid for server in tools.engine(status.servers).items
    }


def test_a_worktree_is_a_root_of_its_own_wherever_it_is(bridge, project):
    tools = bridge({"a.py": "from b import beta\n", "b.py": "beta = 1\n", ".gitignore": ".trees\n"})
    commit_all(project)
    for tree in (project / ".trees/inside", project.parent / "outside"):
        git(project, "worktree", "add", "-q", "--detach", str(tree))
        assert check(tools, str(tree / "a.py")).details["total"] == 0
        write_files(tree, {"b.py": "gamma = 1\n"})
        assert check(tools, str(tree / "a.py")).details["total"] == 1
    assert check(tools).details["total"] == 0


def test_our_own_packages_are_not_the_projects(bridge, monkeypatch, tmp_path):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert check(bridge({"a.py": "import lsprotocol\n"})).places == ["a.py:1"]


@pytest.mark.parametrize("server", ["ty", "pyright"])
def test_a_dependency_is_seen_once_installed_and_can_be_followed(bridge, project, home, server):
    site = environment(project / ".venv")
    tools = open_sample(bridge, server, project, home)
    tools.write({"a.py": "from shiny import glow\n\nglow()\n"})
    assert check(tools).places == ["a.py:1"]
    write_files(site, {"shiny.py": "def glow() -> int:\n    return 1\n"})
    assert check(tools).places == []
    answer = tools.tool("lsp", operation="goToDefinition", filePath="a.py", line=3, symbol="glow")
    assert "site-packages/shiny.py:1: def glow() -> int:" in answer.text
    assert "-> int" in tools.tool("lsp", operation="hover", symbol=answer.places[0]).text
    assert sum(s["state"] == "running" for s in tools.command("/lsp").details["languageServers"]) == 1


def test_pyright_is_chosen_by_the_project_and_runs_its_interpreter_only_with_consent(bridge, project, home, tmp_path):
    require("pyright")
    files = PYTHON.files | {"pyrightconfig.json": "{}"}
    assert servers_of(check(bridge(files), "main.py")) == ["pyright"]
    environment(project / ".venv")
    tripwire(project / ".venv/bin/python", ran := tmp_path / "ran", f'exec {sys.executable} "$@"')
    answer = check(tools := bridge(), "main.py")
    assert (answer.status, servers_of(answer), tools.host.told("confirm")) == ("complete", ["ty"], [])
    configure(home, {"pyright": {}})
    assert "runs without the project's Python environment" in check(tools, "main.py").text
    assert not ran.exists()
    assert (check(bridge(approved=True), "main.py").status, ran.exists()) == ("complete", True)


def test_a_projects_binaries_are_not_run_even_from_path(bridge, project, home, tmp_path, monkeypatch):
    tripwire(project / "node_modules/.bin/made-up-server", ran := tmp_path / "ran")
    monkeypatch.setenv("PATH", f"{project}/node_modules/.bin{os.pathsep}{os.environ['PATH']}")
    for command in ("made-up-server", "./node_modules/.bin/made-up-server"):
        configure(home, {"python": {"command": [command]}})
        assert "not trusted" in check(bridge(CODE)).text
        assert not ran.exists()
    check(bridge(approved=True))
    assert ran.exists()


def test_the_projects_own_typescript_7_needs_consent(bridge, project, tmp_path):
    (native,) = (CHECKOUT / "node_modules/@typescript").iterdir()
    own = project / "node_modules/@typescript" / native.name / "lib/tsc"
    tripwire(own, ran := tmp_path / "ran", f'exec {native}/lib/tsc "$@"')
    files = TYPESCRIPT.files | {"node_modules/typescript/package.json": "{}"}
    assert (check(bridge(files), "main.ts").status, ran.exists()) == ("complete", False)
    assert (check(bridge(approved=True), "main.ts").status, ran.exists()) == ("complete", True)


def test_the_projects_own_typescript_6_needs_consent(bridge, project, home, tmp_path):
    require("typescript-language-server")
    installed = Path(shutil.which("typescript-language-server")).resolve().parents[2] / "typescript"
    trace = f"require('fs').writeFileSync({json.dumps(str(ran := tmp_path / 'ran'))}, '');"
    own = {
        "node_modules/typescript/package.json": (installed / "package.json").read_text(),
        "node_modules/typescript/lib/tsserver.js": f"{trace} require({json.dumps(f'{installed}/lib/tsserver.js')});",
        "node_modules/plugin/index.js": trace,
        "tsconfig.json": '{"compilerOptions": {"plugins": [{"name": "plugin"}]}}',
    }
    assert servers_of(check(tools := bridge(TYPESCRIPT.files | own), "main.ts")) == ["tsc"]
    configure(home, {"typescript": {"command": ["typescript-language-server", "--stdio"]}})
    assert servers_of(check(tools, "main.ts")) == ["typescript-language-server"]
    assert not ran.exists()
    configure(home, {})
    assert servers_of(check(bridge(approved=True), "main.ts")) == ["typescript-language-server"]
    assert ran.exists()


def test_rust_runs_nothing_of_a_clone(bridge, project, tmp_path):
    require("rust-analyzer")
    ran = tmp_path / "ran"
    tools = bridge(RUST.files | {"build.rs": f'fn main() {{ std::fs::write("{ran}", "").unwrap(); }}\n'})
    time.sleep(0.05)  # else the project's files look newer than the server, which alone would restart it
    answer = check(tools, RUST.main)
    assert (answer.status, servers_of(answer)) == ("partial", ["rust-analyzer"])
    assert "runs without cargo check, build scripts" in answer.text
    tripwire(project / "wrapper", ran)
    tools.write({".cargo/config.toml": f'[build]\nrustc-wrapper = "{project}/wrapper"\n', ".gitignore": ".cargo\n"})
    assert ".cargo/config.toml can make it run" in check(tools, RUST.main).text
    assert not ran.exists()


@pytest.mark.parametrize("server", SAMPLES)
def test_where_that_would_lock_it_no_server_works_in_the_project(bridge, project, home, server, monkeypatch):
    monkeypatch.setattr(selection, "LOCKS_WORKING_DIRECTORY", True)
    sample, tools = SAMPLES[server], open_sample(bridge, server, project, home)
    tools.write({sample.main: sample.files[sample.main].replace(*sample.own_break)})
    assert errors(tools, sample.main)
    (pid,) = [running.pid for running in tools.engine(status.servers).items if running.pid]
    assert not Path(psutil.Process(pid).cwd()).is_relative_to(project)


def test_a_command_with_a_relative_path_still_starts_in_the_project(bridge, home, log, monkeypatch):
    monkeypatch.setattr(selection, "LOCKS_WORKING_DIRECTORY", True)
    entry = fake(log)
    script, entry["command"][2] = entry["command"][2], "server.py"
    configure(home, {"python": entry})
    assert check(bridge({"a.py": "BAD\n", "server.py": Path(script).read_text()})).places == ["a.py:1"]


def test_a_repository_that_cannot_see_the_symbol_is_left_alone(bridge, project):
    tools = bridge({f"{name}/a.py": "class Shape: ...\nclass Dot(Shape): ...\n" for name in ("notes", "shop", "blog")})
    for name in ("notes", "shop", "blog"):
        commit_all(project / name)
    answer = tools.tool("lsp", operation="goToImplementation", filePath="notes/a.py", line=1, character=7)
    assert (answer.status, "notes/a.py:2" in answer.places) == ("complete", True)
    assert [server.root for server in tools.engine(status.servers, False).items] == [str(project / "notes")]


def test_a_move_by_the_server_names_the_other_projects_that_may_import_the_file(bridge, project):
    files = {f"{name}/pyproject.toml": "" for name in (".", "one", "two")} | {"one/taxes.py": "rate = 1\n"}
    tools = bridge(files | {"one/a.py": "import taxes\n", "two/b.py": "import taxes\n"})
    found = tools.engine(edits.will_rename, read_source(str(project / "one/taxes.py")), str(project / "one/levy.py"))
    assert [(gap.kind, gap.places) for gap in found.gaps] == [("in_other_projects", (str(project / "two"),))]


def test_a_file_that_cannot_be_searched_for_other_projects_is_named(bridge, project):
    tools = bridge({"a.py": "class Shape: ...\n", "b.py": "from a import Shape\n".encode("utf-16")})
    found = tools.engine(projects.reach, read_source(str(project / "a.py")), "Shape")
    assert [gap.places for gap in found.gaps] == [(str(project / "b.py"),)]

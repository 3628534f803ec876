"""Consent, broken projects and quirks of the servers for components, PHP, Lua, Bash, YAML and the slow languages."""

import http.server
import json
import threading
import time

import pytest

from pi_code_bridge.lsp import edits, queries, status
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.workspace.reading import read_source
from support.files import commit_all, git
from support.samples import SVELTE, USERS, VUE, YAML
from support.servers import FURTHER, at, configure, errors, open_sample, pids

YAML_SERVER = "yaml-language-server"
RUNNING_PROJECT_CODE = [
    name for name in FURTHER if name not in ("intelephense", "lua-language-server", "bash-language-server")
]
BROKEN_PROJECTS = {
    "vue": ("node_modules/vue", None, "found no `vue` in node_modules"),
    "svelteserver": ("tsconfig.json", '{"extends": "./.svelte-kit/tsconfig.json"}', ".svelte-kit/tsconfig.json"),
    "lua-language-server": (".luarc.json", "{ broken", "reports a problem with the project"),
    "jdtls": ("pom.xml", "<project>", "does not count src/shop/Main.java among"),
    "kotlin-language-server": ("pom.xml", "<project>", "reports a problem with the project"),
    "dart": (".dart_tool/package_config.json", None, "found no package_config.json"),
    "languageserver": ("DESCRIPTION", None, "found no DESCRIPTION"),
}


def check(tools, file):
    return tools.tool("lsp", operation="diagnostics", filePath=file)


@pytest.mark.parametrize("server", RUNNING_PROJECT_CODE)
def test_a_server_that_runs_project_code_waits_for_consent(bridge, project, home, server):
    tools = open_sample(bridge, server, project, home, approved=False)
    answer = check(tools, FURTHER[server].main)
    assert answer.status == "unavailable"
    assert "this project is not trusted" in answer.text
    assert tools.engine(status.servers, False).items == []


@pytest.mark.parametrize("server", [name for name in BROKEN_PROJECTS if name in FURTHER])
def test_a_project_that_did_not_load_is_not_complete(bridge, project, home, server):
    tools, (file, text, words) = open_sample(bridge, server, project, home), BROKEN_PROJECTS[server]
    if text:
        tools.write({file: text})
    else:
        (project / file).unlink()
    answer = check(tools, FURTHER[server].main)
    assert answer.status != "complete"
    assert words in answer.text


@pytest.mark.parametrize("server", FURTHER)
def test_a_rename_reaches_every_caller(bridge, project, home, server):
    sample, tools = FURTHER[server], open_sample(bridge, server, project, home)
    made = tools.tool("code_refactor_plan", operation="rename_symbol", target="tax", newName="levy")
    assert made.status == "complete", made.text
    tools.tool("code_refactor_apply", planId=made.details["planId"])
    assert {name: (project / name).read_text() for name in sample.files} == {
        name: text.replace("tax", "levy") for name, text in sample.files.items()
    }


def test_files_that_sveltekit_writes_as_the_server_loads_do_not_restart_it(bridge, project, home):
    generated = {".svelte-kit/tsconfig.json": SVELTE.files["tsconfig.json"], ".svelte-kit/ambient.d.ts": "export {};\n"}
    writes = "".join(f"fs.writeFileSync({json.dumps(name)}, {json.dumps(text)});\n" for name, text in generated.items())
    tools = open_sample(bridge, "svelteserver", project, home)
    tools.write(generated)
    tools.write(
        {
            ".gitignore": "node_modules\n.svelte-kit\n",
            "tsconfig.json": '{"extends": "./.svelte-kit/tsconfig.json"}',
            "svelte.config.mjs": f'import fs from "node:fs";\n{writes}export default {{}};\n',
        }
    )
    written = (project / ".svelte-kit/ambient.d.ts").stat().st_mtime_ns
    time.sleep(0.1)  # a file as recent as the server's start is news to it
    assert errors(tools, SVELTE.main) == 0
    assert (project / ".svelte-kit/ambient.d.ts").stat().st_mtime_ns > written
    before = pids(tools)
    assert (errors(tools, SVELTE.main), pids(tools)) == (0, before)
    tools.write({".svelte-kit/ambient.d.ts": "declare const added: 1;\n"})
    assert errors(tools, SVELTE.main) == 0
    assert pids(tools) != before


@pytest.mark.parametrize(
    ("server", "options", "words"),
    [
        ("bash-language-server", {"backgroundAnalysisMaxFiles": 2}, "backgroundAnalysisMaxFiles"),
        ("lua-language-server", {"workspace": {"maxPreload": 2}}, "upper limit"),
    ],
)
def test_a_server_that_stops_at_its_limit_of_files_is_not_complete(bridge, project, home, server, options, words):
    tools = open_sample(bridge, server, project, home)
    tools.write({".pi/lsp.json": json.dumps({"lsp": {server: {"initialization": options}}})})
    found = tools.engine(queries.references, at(tools, FURTHER[server].library, "tax"))
    assert found.status == "partial"
    assert words in " ".join(tools.worded(found.gaps))


def test_a_lua_plugin_of_the_project_is_not_run(bridge, project, home, tmp_path):
    tools = open_sample(bridge, "lua-language-server", project, home, approved=False)
    plugin = f"io.open([[{tmp_path / 'ran'}]], 'w'):close()\n"
    tools.write({".luarc.json": '{"runtime.plugin": "plugin.lua"}', "plugin.lua": plugin})
    assert errors(tools, "main.lua") == 0
    assert not (tmp_path / "ran").exists()


def test_a_shell_function_of_the_same_name_is_another_symbol(bridge, project, home):
    tools = open_sample(bridge, "bash-language-server", project, home)
    tools.write({"own.sh": "tax() { :; }\ntax 1\n"})
    found = tools.engine(queries.references, at(tools, "lib.sh", "tax"))
    assert (found.status, len(found.items)) == ("complete", USERS + 1)


def test_a_script_that_imports_a_component_gets_no_false_error(bridge, project, home):
    importer = {"app.ts": 'import Main from "./Main.vue";\nexport const app: number = Main;\n'}
    tools = open_sample(bridge, "vue", project, home)
    tools.write(importer)
    answer = check(tools, "app.ts")
    assert (answer.status, answer.details["servers"], answer.places) == ("complete", ["vue"], ["app.ts:2"])
    configure(home, {})
    without_plugin = check(bridge(), "app.ts")
    assert (without_plugin.status, without_plugin.places) == ("partial", [])


@pytest.mark.parametrize(("server", "sample"), [("vue", VUE), ("svelteserver", SVELTE)], ids=["vue", "svelte"])
def test_a_component_whose_script_is_not_type_checked_is_not_clean(bridge, project, home, server, sample):
    tools = open_sample(bridge, server, project, home)
    tools.write({sample.main: "<script>\nnope();\n</script>\n"})
    assert "settings leave it out" in check(tools, sample.main).text


def test_every_operation_on_yaml(bridge, project, home):
    tools = open_sample(bridge, YAML_SERVER, project, home)
    commit_all(project)
    for _ in range(3):
        tools.write({YAML.main: YAML.files[YAML.main].replace(*YAML.own_break)})
        assert errors(tools, YAML.main) == 1
        tools.write(YAML.files)
        assert errors(tools, YAML.main) == 0
    source = read_source(str(project / YAML.main))
    broken = type(source)(source.path, b"a: [\n")
    assert tools.engine(diagnostics, [source], {source.path: broken}).items
    alias = at(tools, YAML.main, "tax\nmeasure")
    assert [place.line for place in tools.engine(queries.definition, alias).items] in ([1], [2])
    symbols = tools.tool("lsp", operation="documentSymbol", filePath=YAML.main).details["items"]
    assert {item["line"] for item in symbols} == {1, 2, 3, 4}
    (file,) = tools.engine(edits.rename, alias, "levy").items
    assert file.result().data == source.data.replace(b"tax", b"levy")
    for query in (queries.references, queries.type_definition, queries.implementations, queries.call_hierarchy):
        found = tools.engine(query, alias)
        assert not found.available
        assert f"{YAML_SERVER} does not offer" in tools.worded(found.gaps)[0]
    assert git(project, "status", "--porcelain", "--ignored") == ""


def test_a_yaml_schema_is_read_from_the_disk_and_never_downloaded(bridge, project, home):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    tools = open_sample(bridge, YAML_SERVER, project, home)
    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as own:
        threading.Thread(target=own.serve_forever, args=(0.05,)).start()
        try:
            tools.write(
                {"a.yaml": f"# yaml-language-server: $schema=http://127.0.0.1:{own.server_port}/s.json\na: 1\n"}
            )
            answer = check(tools, "a.yaml")
        finally:
            own.shutdown()
    assert (answer.status, answer.places, asked) == ("partial", [], [])
    tools.write({"a.yaml": "# yaml-language-server: $schema=./s.json\na: 1\n"})
    for kind, count in (("string", 1), ("number", 0)):
        tools.write({"s.json": json.dumps({"properties": {"a": {"type": kind}}})})
        assert errors(tools, "a.yaml") == count


@pytest.mark.parametrize(
    ("file", "program"), [("Dockerfile", "docker-langserver"), ("a.zig", "zls"), ("a.rb", "ruby-lsp")]
)
def test_a_missing_server_is_named(bridge, monkeypatch, tmp_path, file, program):
    tools = bridge({file: "x\n"})
    monkeypatch.setenv("PATH", str(tmp_path))
    assert f"`{program}` was not found; to get it" in check(tools, file).text


def test_the_second_server_of_a_language_serves_if_it_alone_is_installed(bridge, monkeypatch, tmp_path):
    (tmp_path / "solargraph").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "solargraph serves .rb but would run" in check(bridge({"a.rb": "x\n"}), "a.rb").text

"""Quirks of the servers that only `.ci/slow-servers` installs."""

import time

import pytest

from pi_code_bridge.lsp import queries
from pi_code_bridge.lsp.adapters.jvm import Jdtls
from support.refactors import contents
from support.samples import USERS
from support.servers import FURTHER, at, choose, errors, open_sample, pids


@pytest.mark.parametrize("server", ["jdtls", "kotlin-language-server", "dart"])
def test_files_saved_with_a_bom_before_the_server_started_are_searched(bridge, project, home, server):
    sample, tools = FURTHER[server], open_sample(bridge, server, project, home)
    for name in (sample.main, sample.library):
        tools.write({name: ("\ufeff" + sample.files[name].replace("\n", "\r\n")).encode()})
    time.sleep(2.1)  # or they would be opened, as too recent to trust
    user = next(name for name in sample.files if "use0" in name.lower())
    found = tools.engine(queries.references, at(tools, sample.library, "tax"))
    assert found.status == "complete"
    assert len({place.path for place in found.items} - {str(project / sample.library)}) == USERS + 1
    assert errors(tools, user) == 0


@pytest.mark.parametrize("server", ["languageserver"])
def test_mending_a_file_that_did_not_parse_at_the_start_does_not_end_the_server(bridge, project, home, server):
    sample, tools = FURTHER[server], open_sample(bridge, server, project, home)
    tools.write({sample.main: sample.files[sample.main].replace(*sample.own_break)})
    time.sleep(2.1)
    assert errors(tools, sample.library) == 0
    before = pids(tools)
    tools.write({sample.main: sample.files[sample.main]})
    assert errors(tools, sample.main) == 0
    assert pids(tools) == before


@pytest.mark.parametrize("server", ["jdtls"])
def test_without_a_build_file_a_method_of_the_same_name_keeps_it(bridge, project, home, server):
    choose(home, server)
    text = "package a.mutable;\n\npublic class Mutable%s extends Number {\n  public void %s() {}\n}\n"
    use = (
        "package a; import a.mutable.*;\nclass Use { void f(MutableInt i, MutableLong l) { i.%s(); l.increment(); } }\n"
    )

    def files(name):
        return {
            "src/main/java/a/mutable/MutableInt.java": (text % ("Int", name)).encode(),
            "src/main/java/a/mutable/MutableLong.java": (text % ("Long", "increment")).encode(),
            "src/test/java/a/Use.java": (use % name).encode(),
        }

    tools = bridge(files("increment"), approved=True)
    answer = tools.tool("code_change", operation="rename", target="MutableInt.increment", to="bump")
    assert (answer.details["servers"], contents(project)) == ([server], files("bump")), answer.text


@pytest.mark.parametrize("server", ["jdtls"])
def test_a_check_that_the_server_drops_is_asked_for_again(bridge, project, home, server, monkeypatch):
    sample, tools = FURTHER[server], open_sample(bridge, server, project, home)
    assert errors(tools, sample.main) == 0
    monkeypatch.setattr(Jdtls, "provoke", lambda self, path: monkeypatch.delattr(Jdtls, "provoke"), raising=False)
    assert errors(tools, sample.main) == 0
    assert "provoke" not in vars(Jdtls)


@pytest.mark.parametrize("server", ["jdtls"])
def test_a_build_that_cannot_be_imported_is_reported_at_once(bridge, project, home, server):
    choose(home, server)
    manifest = """<project><modelVersion>4.0.0</modelVersion>
    <groupId>a</groupId><artifactId>shop</artifactId><version>1</version><build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>0.1</version></plugin>
    <plugin><groupId>a</groupId><artifactId>missing</artifactId><version>1</version>
    <extensions>true</extensions></plugin>
    </plugins></build></project>"""
    tools = bridge({"pom.xml": manifest, "src/main/java/a/A.java": "package a;\nclass A {}\n"}, approved=True)
    answer = tools.tool("lsp", operation="diagnostics", filePath="src/main/java/a/A.java")
    assert (answer.status, "Unresolveable build extension" in answer.text) == ("unavailable", True), answer.text
    assert "timed out" not in answer.text

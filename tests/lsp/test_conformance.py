"""Every operation against every tested server. LSP_TEST_ROUNDS sets how often a file is broken and fixed."""

import os
import re
from types import SimpleNamespace

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Location, Source, Span
from pi_code_bridge.lsp import edits, queries
from pi_code_bridge.lsp.diagnostics import DELETED_AS_EMPTY, diagnostics
from pi_code_bridge.workspace.files import read_source
from support.bridge import Bridge
from support.files import commit_all, git, write_files
from support.servers import PYTHON, SAMPLES, USERS, configure, require, sample_files

ROUNDS = int(os.environ.get("LSP_TEST_ROUNDS", "3"))
EXTRACTORS = {"ty": "pyrefly", "pyright": "pyrefly", "tsc": "typescript-language-server"}
MOVING = {"ty", "pyright", "tsc", "typescript-language-server", "rust-analyzer"}
STANDARD = {
    ".py": ('"".casefold()\n', "casefold"),
    ".ts": ('"".charAt(0);\n', "charAt"),
    ".go": ("var Text = error.Error\n", "error"),
    ".rs": ("pub fn f(v: Option<Vec<u8>>) -> usize { v.unwrap().capacity() }\n", "capacity"),
    ".cpp": ("#include <stdlib.h>\nint n = atoi(0);\n", "atoi"),
}


class Served(SimpleNamespace):
    def lsp(self, operation, **args):
        return self.bridge.tool("lsp", operation=operation, **args)

    def source(self, name):
        return read_source(str(self.bridge.cwd / name))

    def at(self, name, text):
        start = (source := self.source(name)).data.index(text.encode())
        return Location(source, Span(start, start + len(text)))

    def place(self, name, text):
        return f"{name}:{self.at(name, text).line}"

    def on(self, operation, name, text, symbol):
        return self.lsp(operation, filePath=name, line=self.at(name, text).line, symbol=symbol)

    def changed(self, name, change):
        return {name: self.sample.files[name].replace(*change)}

    def errors(self):
        answer = self.lsp("diagnostics", filePath=self.sample.main)
        assert answer.status == "complete", answer.text
        return [item for item in answer.details["items"] if item["severity"] == "error"]

    def calling_files(self):
        """As the server alone sees it, with no text search to make up for it."""
        at = self.at(self.sample.library, "tax")
        found = self.bridge.engine(queries.references, at)
        assert (found.status, found.servers) == ("complete", (self.name,)), found.gaps
        assert {location.text for location in found.items} == {"tax"}
        return {location.path for location in found.items} - {at.path}


@pytest.fixture(scope="module", params=SAMPLES)
def started(request, tmp_path_factory):
    require(name := request.param)
    top = tmp_path_factory.mktemp("served").resolve()
    write_files(project := top / "é +project", sample_files(name, project))
    commit_all(project)
    configure(top / "home", {name: {}})
    served = Served(name=name, sample=SAMPLES[name], bridge=Bridge(project, top / "home", approved=True))
    try:
        served.first_answer = served.calling_files()
        yield served
    finally:
        served.bridge.close()


@pytest.fixture
def served(started):
    yield started
    git(started.bridge.cwd, "checkout", "-q", ".")
    assert git(started.bridge.cwd, "status", "--porcelain", "--ignored") == ""


def test_first_references_are_complete(served):
    assert len(served.first_answer) == USERS + 1


def test_navigation(served):
    library, main = served.sample.library, served.sample.main
    definition = served.on("goToDefinition", main, "tax(price)", "tax")
    assert (definition.status, definition.places) == ("complete", [served.place(library, "tax(")])
    assert definition.details["servers"] == [served.name]
    assert "amount" in definition.text
    assert "amount" in served.on("hover", main, "tax(price)", "tax").text
    assert served.on("goToTypeDefinition", main, "square.area", "square").places == [served.place(library, "Square")]
    implementations = served.lsp("goToImplementation", symbol="Shape.area")
    last = served.source(library).line_of(served.source(library).data.rindex(b"area"))
    assert f"{library}:{last}" in implementations.places
    assert implementations.details["servers"] == ["ty" if served.name == "pyright" else served.name]


def test_the_standard_library_is_known(served):
    text, symbol = STANDARD[os.path.splitext(served.sample.main)[1]]
    served.bridge.write({served.sample.main: served.sample.files[served.sample.main] + text})
    found = served.on("goToDefinition", served.sample.main, text.split("\n")[-2], symbol)
    assert found.status == "complete", found.text
    assert os.path.isabs(found.details["items"][0]["file"])
    assert symbol in found.details["items"][0]["text"]


def test_references_and_calls(served):
    library, main = served.sample.library, served.sample.main
    references = served.lsp("findReferences", symbol="tax")
    assert references.status == "complete", references.text
    assert served.place(main, "tax(price)") in references.places
    callers = served.on("incomingCalls", main, "tax(price)", "tax")
    assert (callers.status, callers.details["total"]) == ("complete", USERS + 1)
    assert served.lsp("prepareCallHierarchy", symbol="total").places == [served.place(main, "total")]
    callees = served.lsp("outgoingCalls", symbol="total")
    if served.name == "clangd" and callees.status == "unavailable":  # before version 20
        assert "clangd refused outgoingCalls" in callees.text
    else:
        assert callees.places == [served.place(library, "tax(")]


def test_symbols(served):
    library = served.sample.library
    listed = {item["symbol"]: item for item in served.lsp("documentSymbol", filePath=library).details["items"]}
    assert {"tax", "Shape", "Square"} <= listed.keys()
    assert (listed["tax"]["line"], listed["tax"]["character"]) == served.source(library).position(
        served.at(library, "tax").span.start
    )
    found = served.lsp("workspaceSymbol", query="measure")
    assert (found.status, found.places[0]) == ("complete", served.place(served.sample.main, "measure"))
    assert found.details["items"][0]["character"] == served.at(served.sample.main, "measure").character


@pytest.mark.parametrize("broken", ["main", "library"])
def test_no_diagnostics_are_stale(served, broken):
    sample = served.sample
    name, change = (sample.main, sample.own_break) if broken == "main" else (sample.library, sample.library_break)
    for _ in range(ROUNDS):
        served.bridge.write(served.changed(name, change))
        assert served.errors()
        served.bridge.write({name: sample.files[name]})
        assert served.errors() == []


def test_a_file_with_an_old_timestamp_is_not_taken_for_unchanged(served):
    main = served.bridge.cwd / served.sample.main
    assert served.errors() == []
    served.bridge.write(served.changed(served.sample.main, served.sample.own_break))
    os.utime(main, (1e9, 1e9))
    assert served.errors()


def test_references_follow_created_edited_and_deleted_files(served):
    name, text = served.sample.new_user
    path = served.bridge.cwd / name
    for _ in range(max(1, ROUNDS // 3)):
        served.bridge.write({name: text})
        assert str(path) in served.calling_files()
        served.bridge.write({name: text.replace("tax", "other")})
        assert str(path) not in served.calling_files()
        served.bridge.write({name: "\n\n" + text})
        assert str(path) in served.calling_files()
        path.unlink()
        assert len(served.calling_files()) == USERS + 1


def test_an_overlay_is_tried_and_undone(served):
    sample = served.sample
    main, library = served.source(sample.main), served.source(sample.library)
    broken = Source(library.path, served.changed(sample.library, sample.library_break)[sample.library].encode())
    tried = served.bridge.engine(diagnostics, [main], {library.path: broken})
    assert tried.checked == (main.path,)
    assert any(d.severity == "error" for d in tried.items)
    assert (tried.status == "complete") == (served.name != "rust-analyzer")  # cargo sees only the disk
    assert served.errors() == []


def test_rename(served):
    found = served.bridge.engine(edits.rename, served.at(served.sample.main, "tax(price)"), "levy")
    assert (found.status, len(found.items)) == ("complete", USERS + 2)
    for file in found.items:
        assert file.result().data == file.source.data.replace(b"tax", b"levy")


@pytest.mark.parametrize("what", ["function", "variable"])
def test_extract(served, what):
    require(extractor := EXTRACTORS.get(served.name, served.name))
    text = served.sample.files[served.sample.main]
    # clangd extracts no declaration that is used later, and pyrefly no return.
    statements = r"\S.*tax\(price\).*" + r"\n.*" * (served.name == "clangd")
    selected = re.search(statements if what == "function" else r"price ?\* ?2", text)[0]
    found = served.bridge.engine(edits.extract, served.at(served.sample.main, selected), what)
    assert (found.available, found.servers) == (True, (extractor,)), found.gaps
    (file,) = found.items
    assert file.result().line_count > file.source.line_count
    served.bridge.write({served.sample.main: file.result().data})
    assert served.errors() == []


def test_a_moved_file_takes_its_imports_along(served):
    source = served.source(served.sample.main if served.name == "rust-analyzer" else served.sample.library)
    new_path = os.path.join(os.path.dirname(source.path), "moved" + os.path.splitext(source.path)[1])
    found = served.bridge.engine(edits.will_rename, source, new_path)
    if served.name not in MOVING:
        assert served.bridge.worded(found.gaps) == (f"{served.name} cannot make imports follow a file",)
        return
    overlay = {source.path: None} | {file.path: file.result() for file in found.items}
    assert overlay[new_path].data == source.data
    tried = served.bridge.engine(diagnostics, list(filter(None, overlay.values())), overlay)
    assert len(tried.checked) == len(found.items)
    warned = any("cannot import moved" in gap for gap in served.bridge.worded(tried.gaps))
    assert any(d.severity == "error" for d in tried.items) == warned == (served.sample is PYTHON)
    assert DELETED_AS_EMPTY in tried.gaps
    assert served.errors() == []


def test_code_actions(served):
    main = served.sample.main
    # Each server has a fix for a missing import or a misspelt name.
    slip = {".py": ("Square, tax", "Square"), ".ts": ("Square, tax", "Square"), ".rs": ("{tax, ", "{")}
    served.bridge.write(served.changed(main, slip.get(os.path.splitext(main)[1], ("tax(price)", "taxx(price)"))))
    line = served.at(main, "(price)").line
    listed = served.lsp("codeActions", filePath=main, line=line, character=served.at(main, "(price)").character - 1)
    assert listed.status == "complete", listed.text
    if served.name == "pyright":  # its only actions are an editor's
        assert listed.details["total"] == 0
        return
    action = next(item for item in listed.details["items"] if item["kind"] == "quickfix")
    (file,) = served.bridge.engine(edits.code_action, action["id"]).items
    served.bridge.write({main: file.result().data})
    assert served.errors() == []
    with pytest.raises(BridgeError, match="stale"):
        served.bridge.engine(edits.code_action, action["id"])

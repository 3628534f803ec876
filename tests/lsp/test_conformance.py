"""Every operation against every tested server. LSP_TEST_ROUNDS sets how often a file is broken and fixed."""

import os
import re
from types import SimpleNamespace

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Location, Source, Span
from pi_code_bridge.lsp import edits, queries
from pi_code_bridge.lsp.diagnostics import DELETED_AS_EMPTY, diagnostics
from pi_code_bridge.workspace.reading import read_source
from support.bridge import Bridge
from support.files import commit_all, git
from support.samples import BASH, JAVASCRIPT, KOTLIN, LUA, PYTHON, SVELTE, USERS, C, R
from support.servers import FURTHER, SAMPLES, choose, require, serious, write_sample

ROUNDS = int(os.environ.get("LSP_TEST_ROUNDS", "3"))
EXTRACTORS = {"ty": "pyrefly", "pyright": "pyrefly", "tsc": "typescript-language-server"}
CASES = {name: (name, sample) for name, sample in (SAMPLES | FURTHER).items()}
CASES |= {"tsc-javascript": ("tsc", JAVASCRIPT), "clangd-c": ("clangd", C)}
CALLS = {"prepareCallHierarchy", "outgoingCalls"}
TYPES = {"goToTypeDefinition", "goToImplementation"}
LACKS = {
    "gopls": {"move"},
    "clangd": {"move"},
    "intelephense": {*CALLS, *TYPES, "rename", "extract", "move", "codeActions"},
    "lua-language-server": {*CALLS, "goToImplementation", "extract", "move"},
    "bash-language-server": {*CALLS, *TYPES, "rename", "extract", "move"},
    "kotlin-language-server": {*CALLS, *TYPES, "extract", "move"},
    "languageserver": {*TYPES, "extract", "move"},
}
STANDARD = {
    ".py": ('"".casefold()\n', "casefold"),
    ".ts": ('"".charAt(0);\n', "charAt"),
    ".go": ("var Text = error.Error\n", "error"),
    ".rs": ("pub fn f(v: Option<Vec<u8>>) -> usize { v.unwrap().capacity() }\n", "capacity"),
    ".cpp": ("#include <stdlib.h>\nint n = atoi(0);\n", "atoi"),
    ".c": ("#include <stdlib.h>\nint (*parse)(const char *) = atoi;\n", "atoi"),
    ".js": ('"".charAt(0);\n', "charAt"),
    ".vue": ('<script lang="ts">\n"".charAt(0);</script>\n', "charAt"),
    ".svelte": ('{"".charAt(0)}\n', "charAt"),
    ".php": ('strlen("");\n', "strlen"),
    ".lua": ("tostring(1)\n", "tostring"),
    ".dart": ("final text = identical(1, 2);\n", "identical"),
}
# Their libraries have no source files to go to, so the servers can only describe them.
DESCRIBED = {
    ".java": ("class More { int n = Math.abs(1); }\n", "abs"),
    ".kt": ("val more = listOf(1)\n", "listOf"),
    ".R": ("nchar(1)\n", "nchar"),
    ".sh": ("printf x\n", "printf"),
}
# A slip that the server can mend, by default a misspelt name, and the text at which to ask.
_NO_IMPORT = ("Square, tax", "Square", "tax(price)")
SLIPS = dict.fromkeys((".py", ".ts", ".vue", ".svelte"), _NO_IMPORT) | {
    ".js": _NO_IMPORT,
    ".rs": ("{tax, ", "{", "tax(price)"),
    ".dart": ("import 'lib.dart';", "", "tax(price)"),
    ".sh": ('tax "$1"', "tax $1", "$1"),
    ".lua": ("return result", "return result  ", "  \nend"),
    ".kt": ("fun measure", "interface Tall {\n    fun grow()\n}\n\nclass Dot : Tall\n\nfun measure", "Dot"),
    ".R": ("result <-", "result =", "="),
}


class Served(SimpleNamespace):
    @property
    def call(self):
        """The text with which the main file calls `tax`."""
        return re.search(r"tax[( ]\S*?[)1]", self.sample.files[self.sample.main])[0]

    @property
    def extension(self):
        return os.path.splitext(self.sample.main)[1]

    def lacks(self, operation):
        return operation in LACKS.get(self.name, ())

    def assert_unavailable(self, operation):
        answer = self.on(operation, self.sample.main, self.call, "tax")
        assert answer.status == "unavailable", answer.text
        assert re.search(f"{self.name} (does not offer|cannot) ", answer.text)

    def assert_clean(self):
        installed = "!! node_modules/\n" if ".gitignore" in self.sample.files else ""
        assert git(self.bridge.cwd, "status", "--porcelain", "--ignored") == installed

    def assert_refused(self, found, words):
        assert not found.available
        assert f"{self.name} {words}" in self.bridge.worded(found.gaps)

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
        return [item for item in answer.details["items"] if item["severity"] in serious(self.sample.main)]

    def calling_files(self):
        """As the server alone sees it, with no text search to make up for it."""
        library = self.at(self.sample.library, "tax")
        at = self.at(self.sample.main, "tax") if self.sample is SVELTE else library  # it answers only in components
        found = self.bridge.engine(queries.references, at)
        assert (found.status, found.servers) == ("complete", (self.name,)), found.gaps
        assert {location.text for location in found.items} == {"tax"}
        return {location.path for location in found.items} - {library.path}


@pytest.fixture(scope="module", params=CASES)
def started(request, tmp_path_factory):
    name, sample = CASES[request.param]
    top = tmp_path_factory.mktemp("served").resolve()
    choose(top / "home", name)
    # Kotlin's server refuses to go to a definition whose path is not ASCII.
    write_sample(sample, project := top / ("a project" if sample is KOTLIN else "é +project"))
    commit_all(project)
    served = Served(name=name, sample=sample, bridge=Bridge(project, top / "home", approved=True))
    try:
        served.first_answer = served.calling_files()
        yield served
    finally:
        served.bridge.close()
    served.assert_clean()


@pytest.fixture
def served(started):
    yield started
    git(started.bridge.cwd, "checkout", "-q", ".")
    started.assert_clean()


def test_first_references_are_complete(served):
    assert len(served.first_answer) == USERS + 1


def test_definition_and_hover(served):
    library, main = served.sample.library, served.sample.main
    definition = served.on("goToDefinition", main, served.call, "tax")
    assert (definition.status, definition.places) == ("complete", [served.place(library, "tax")])
    assert definition.details["servers"] == [served.name]
    assert "amount" in definition.text
    assert "amount" in served.on("hover", main, served.call, "tax").text


def test_type_definition(served):
    if served.lacks("goToTypeDefinition"):
        served.assert_unavailable("goToTypeDefinition")
        return
    found = served.on("goToTypeDefinition", served.sample.main, "area", "square")
    assert served.place(served.sample.library, "Square") in found.places
    assert len(found.places) == 1 or served.sample is LUA  # the class is a comment, and then a table


def test_implementations(served):
    if served.lacks("goToImplementation"):
        at = served.at(served.sample.main, "tax")
        words = "cannot find implementations" if served.sample is LUA else "does not offer implementation"
        served.assert_refused(served.bridge.engine(queries.implementations, at), words)
        return
    library = served.source(served.sample.library)
    if served.sample is C:
        found = served.bridge.engine(queries.implementations, served.at(served.sample.library, "Shape"))
        assert (found.status, found.items) == ("complete", [])
        return
    implementations = served.lsp("goToImplementation", symbol="Shape.area")
    assert f"{served.sample.library}:{library.line_of(library.data.rindex(b'area'))}" in implementations.places
    assert implementations.details["servers"] == [
        {"pyright": "ty", "svelteserver": "tsc"}.get(served.name, served.name)
    ]


def test_the_standard_library_is_known(served):
    text, symbol = (STANDARD | DESCRIBED)[served.extension]
    served.bridge.write(
        {served.sample.main: served.sample.files[served.sample.main].replace("return {", "_ = {") + text}
    )
    if served.extension in DESCRIBED:
        hover = served.on("hover", served.sample.main, text, symbol)
        assert (hover.status, hover.details["total"]) == ("complete", 1), hover.text
        return
    found = served.on("goToDefinition", served.sample.main, text.split("\n")[-2], symbol)
    assert found.status == "complete", found.text
    assert os.path.isabs(found.details["items"][0]["file"])
    assert symbol in found.details["items"][0]["text"]


def test_references_and_callers(served):
    main = served.sample.main
    references = served.lsp("findReferences", symbol="tax")
    assert references.status == "complete", references.text
    assert served.place(main, served.call) in references.places
    callers = served.on("incomingCalls", main, served.call, "tax")
    assert (callers.status, callers.details["total"]) == ("complete", USERS + 1), callers.text


def test_call_hierarchy(served):
    if served.lacks("outgoingCalls"):
        at = served.at(served.sample.main, "total")
        for query in (queries.call_hierarchy, queries.outgoing_calls):
            served.assert_refused(served.bridge.engine(query, at), "does not offer prepareCallHierarchy")
        return
    assert served.lsp("prepareCallHierarchy", symbol="total").places == [served.place(served.sample.main, "total")]
    callees = served.lsp("outgoingCalls", symbol="total")
    if served.name == "clangd" and callees.status == "unavailable":  # before version 20
        assert "clangd refused outgoingCalls" in callees.text
    else:
        assert callees.places == [served.place(served.sample.library, "tax")]


def test_symbols(served):
    library, tax = served.sample.library, served.at(served.sample.library, "tax")
    items = served.lsp("documentSymbol", filePath=library).details["items"]
    listed = {re.search(r"(\w+)(\(.*)?$", item["symbol"])[1]: item for item in items}
    assert {name for name in ("tax", "Shape", "Square") if name in served.sample.files[library]} <= listed.keys()
    assert (listed["tax"]["line"], listed["tax"]["character"]) == (tax.line, tax.character)
    found = served.lsp("workspaceSymbol", query="measure")
    assert (found.status, found.places[:1]) == ("complete", [served.place(served.sample.main, "measure")]), found.text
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


def test_positions_in_a_file_with_a_bom_crlf_and_wide_characters(served):
    name = served.sample.main
    comment = {BASH.main: ": 😀漢; ", R.main: '"😀漢" + ', LUA.main: "--[[😀漢]] ", PYTHON.main: 'len("😀漢") + '}
    call = re.search(r"(\w+\.)?" + re.escape(served.call), text := served.sample.files[name])[0]
    text = text.replace(call, comment.get(name, "/*😀漢*/ ") + call)
    served.bridge.write({name: ("\ufeff" + text.replace("\n", "\r\n")).encode()})
    assert served.source(name).path in served.calling_files()
    assert served.on("goToDefinition", name, served.call, "tax").places == [served.place(served.sample.library, "tax")]


def test_an_overlay_is_tried_and_undone(served):
    sample = served.sample
    main, library = served.source(sample.main), served.source(sample.library)
    broken = Source(library.path, served.changed(sample.library, sample.library_break)[sample.library].encode())
    tried = served.bridge.engine(diagnostics, [main], {library.path: broken})
    assert tried.checked == (main.path,)
    assert any(d.severity in serious(sample.main) for d in tried.items) == (sample is not BASH)
    # cargo and ShellCheck see only the disk.
    assert (tried.status == "complete") == (served.name != "rust-analyzer" and sample is not BASH)
    assert served.errors() == []


def test_rename(served):
    found = served.bridge.engine(edits.rename, served.at(served.sample.main, served.call), "levy")
    if served.lacks("rename"):
        served.assert_refused(found, "does not offer rename")
        return
    if served.sample is SVELTE:  # it renames an imported name in the one component
        assert [b"tax as levy" in file.result().data for file in found.items] == [True]
        return
    assert (found.status, len(found.items)) == ("complete", USERS + 2), found.gaps
    for file in found.items:
        assert file.result().data == file.source.data.replace(b"tax", b"levy")


@pytest.mark.parametrize("what", ["function", "variable"])
def test_extract(served, what):
    if served.lacks("extract"):
        found = served.bridge.engine(edits.extract, served.at(served.sample.main, served.call), what)
        served.assert_refused(found, f"cannot extract a {what}")
        return
    require(extractor := EXTRACTORS.get(served.name, served.name))
    text = served.sample.files[served.sample.main]
    # clangd extracts no declaration that is used later, and pyrefly no return.
    statements = r"\S.*tax\(price\).*" + r"\n.*" * (served.name == "clangd")
    selected = re.search(statements if what == "function" else r"price ?\* ?2", text)[0]
    found = served.bridge.engine(edits.extract, served.at(served.sample.main, selected), what)
    if served.sample is C and what == "function":  # clangd does that only in C++
        assert "clangd cannot extract a function" in served.bridge.worded(found.gaps)[0]
        return
    assert (found.available, found.servers) == (True, (extractor,)), found.gaps
    (file,) = found.items
    assert file.result().line_count > file.source.line_count
    served.bridge.write({served.sample.main: file.result().data})
    assert served.errors() == []


def test_a_moved_file_takes_its_imports_along(served):
    source = served.source(served.sample.main if served.name == "rust-analyzer" else served.sample.library)
    new_path = os.path.join(os.path.dirname(source.path), "moved" + os.path.splitext(source.path)[1])
    found = served.bridge.engine(edits.will_rename, source, new_path)
    if served.lacks("move"):
        assert served.bridge.worded(found.gaps) == (f"{served.name} cannot make imports follow a file",)
        return
    overlay = {source.path: None} | {file.path: file.result() for file in found.items}
    assert overlay[new_path].data == source.data.replace(b"class Lib", b"class moved")
    tried = served.bridge.engine(diagnostics, list(filter(None, overlay.values())), overlay)
    assert len(tried.checked) == len(found.items)
    warned = any("cannot import moved" in gap for gap in served.bridge.worded(tried.gaps))
    errors = {d.code for d in tried.items if d.severity == "error"}
    if served.name in ("typescript-language-server", "vue"):  # tsserver finds an unsaved file only some of the time
        assert warned
        assert errors <= {"2307"}
    else:
        assert bool(errors) == warned == (served.sample is PYTHON)
    assert DELETED_AS_EMPTY in tried.gaps
    assert served.errors() == []


def test_code_actions(served):
    if served.lacks("codeActions"):
        served.assert_unavailable("codeActions")
        return
    main = served.sample.main
    *slip, text = SLIPS.get(served.extension, ("tax(price)", "taxx(price)", "taxx"))
    served.bridge.write(served.changed(main, slip))
    at = served.at(main, text)
    listed = served.lsp("codeActions", filePath=main, line=at.line, character=at.character + 1)
    assert listed.status == "complete", listed.text
    if served.name == "pyright":  # its only actions are an editor's
        assert listed.details["total"] == 0
        return
    action = next(item for item in listed.details["items"] if item["kind"].startswith("quickfix"))
    (file,) = served.bridge.engine(edits.code_action, action["id"]).items
    served.bridge.write({main: file.result().data})
    assert served.errors() == []
    with pytest.raises(BridgeError, match="stale"):
        served.bridge.engine(edits.code_action, action["id"])

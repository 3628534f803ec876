"""Names that come from data, from a library, or from text that is run."""

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.syntax import parsing
from support.marked import files_of
from support.refactors import change

SHOW = "--- m.py\ndef show(name, size=0): ...\n"
RECORD = "--- m.py\nfrom dataclasses import dataclass\n@dataclass\nclass Conf:\n    port: int = 1\n"
WORK = "--- lib.py\ndef work(): ...\n"
SCRIPT = "--- jobs/lib.mjs\nexport function work() {}\n--- main.mjs\n"
LEVEL = "--- m.ts\nenum Level { Low }\n"
C = "--- lib.c\nint add(void) { return 1; }\n"
MACRO = "--- m.c\n#ifndef LIMIT\n#define LIMIT 1\n#endif\n"
LINKED = "a linker, another language or the host"
FROM_DATA = "by a key that the code does not write out"
IN_DOUBT = "could not be tied"


@pytest.mark.parametrize(
    ("code", "target", "reason"),
    [
        (SHOW + "def run(args): show(**vars(args))\n", "show.name", FROM_DATA),
        (SHOW + "def run(rows):\n    for row in rows: show(**row)\n", "show.name", FROM_DATA),
        (SHOW + "def run(conf): show('a', **conf['db'])\n", "show.size", FROM_DATA),
        (RECORD + "def load(data): return Conf(**data)\n", "Conf.port", FROM_DATA),
        (
            "--- m.py\nimport cmd\nclass C(cmd.Cmd):\n    def do_go(self, a): self.do_go(a)\n",
            "C.do_go",
            "by that name",
        ),
        (
            '--- m.js\nclass R extends require("stream").Readable { _read() { this._read() } }\n',
            "R._read",
            "by that name",
        ),
        ('--- m.ts\nimport c from "./c.json"\ninterface O { deep?: 1 }\n--- c.json\n{"deep": 1}\n', "O.deep", IN_DOUBT),
        (C + '--- m.go\npackage m\nimport "C"\nvar n = C.add()\n', "lib.c:add", IN_DOUBT),
        (C + '--- m.py\nimport ctypes\nctypes.CDLL("lib.so").add()\n', "lib.c:add", IN_DOUBT),
        (C + "--- start.S\n    call add\n", "lib.c:add", IN_DOUBT),
        (MACRO + "--- Makefile\nCFLAGS = -DLIMIT=2\n", "LIMIT", "another spelling"),
        (MACRO + "--- CMakeLists.txt\nadd_compile_definitions(LIMIT=2)\n", "LIMIT", "CMakeLists.txt:1"),
        (
            '--- m.rs\nstruct A { size: u8 }\n#[test]\nfn t() { assert_eq!(s(), "A { size: 1 }"); }\n',
            "A.size",
            IN_DOUBT,
        ),
        ("--- m.c\nint puts(const char *);\n", "puts", LINKED),
        ("--- m.go\npackage m\n\n//export Hook\nfunc Hook() {}\n", "Hook", LINKED),
        ("--- m.rs\n#[no_mangle]\npub fn add() {}\n", "add", LINKED),
        ('--- m.rs\nextern "C" { fn abs(x: i32) -> i32; }\n', "abs", LINKED),
        ("--- A.java\nclass A { static native int add(); }\n", "A.add", LINKED),
        ("--- m.ts\ndeclare const host: number\n", "host", LINKED),
        ("--- A.java\n@Entity class A { int getAge() { return 1; } }\n", "A.getAge", "stored under its name"),
        (
            "--- a.ex\ndefmodule A do\n  def work(a), do: a\nend\n--- b.ex\nimport A, only: [work: 1]\n",
            "A.work",
            IN_DOUBT,
        ),
        ("--- m.rb\nclass A\n  def size; end\n  def size=(v); end\nend\n", "A.size", "`size=` is a method"),
        ("--- m.rb\nclass A\n  def call; end\nend\nA.new.()\n", "A.call", "looks for `call`"),
        ("--- m.php\n<?php const LIMIT = 1; echo constant('LIMIT');\n", "LIMIT", IN_DOUBT),
        ("--- m.php\n<?php class A { function go() {} function on($m) { $this->$m(); } }\n", "A.go", "read by name"),
        ("--- m.sh\ncleanup() { :; }\ncleanup\ntrap 'cleanup' EXIT\n", "cleanup", IN_DOUBT),
        ("--- m.sh\nexport NAME=1\n", "NAME", LINKED),
        ("--- T.java\n@interface T { String value(); }\n", "T.value", "looks for `value`"),
        (WORK + 'SETTINGS = {"()": "__main__.work"}\n', "work", IN_DOUBT),
        (WORK + 'import timeit\ntimeit.timeit("work()", globals=globals())\n', "work", "run as code"),
        (WORK + '--- Makefile\nall:\n\tpython -c "from lib import os, work; work()"\n', "work", IN_DOUBT),
        (LEVEL + "console.log(Level[Level.Low])\n", "Level.Low", "stored under its name"),
        (SCRIPT + "const { work } = await import(`./jobs/${process.argv[2]}.mjs`)\n", "jobs/lib.mjs:work", IN_DOUBT),
        (SCRIPT + "const job = await import(process.argv[2])\njob.work()\n", "jobs/lib.mjs:work", IN_DOUBT),
    ],
)
def test_a_name_that_may_come_from_outside_the_code_holds_a_rename_back(serverless, code, target, reason):
    answer = change(serverless(files_of(code)), "rename", target, "other")
    assert not answer.details["written"]
    assert reason in answer.text


@pytest.mark.parametrize(
    ("code", "target"),
    [
        (SHOW + "def run(conf): show('a', **conf['db'])\n", "show.name"),
        (SHOW + "def run(conf): show(name='a', **conf)\n", "show.name"),
        (SHOW + "def run(**more): show('a', **more)\n", "show.size"),
        (SHOW + "EXTRA = {'name': 1}\nshow(**EXTRA)\n", "show.size"),
        ('--- m.ts\ninterface O { deep?: 1 }\n--- c.json\n{"deep": 1}\n', "O.deep"),
        (C + "--- m.py\nset().add(1)\n", "lib.c:add"),
        (C + "--- lib.h\nint add(void);\n", "lib.h:add"),
        ("--- A.java\nclass A { int getAge() { return 1; } }\n", "A.getAge"),
        (MACRO + "--- README.md\nBuild with -DLIMIT=2.\n", "LIMIT"),
        ("--- m.ts\nexport class Cart {}\n--- n.ts\n/** @param {Cart} a */\nexport function f(a: 1) {}\n", "Cart"),
        (RECORD + "Conf(port=2)\n", "Conf.port"),
        ("--- m.py\nclass C:\n    def do_go(self, a): self.do_go(a)\n", "C.do_go"),
        (WORK + '--- Makefile\nall:\n\tpython -c "from time import work"\n', "work"),
        (LEVEL + "const all: Level[] = [Level.Low]\n", "Level.Low"),
        (SCRIPT + "const { work } = await import(`./more/${process.argv[2]}.mjs`)\n", "jobs/lib.mjs:work"),
    ],
)
def test_one_that_cannot_does_not(serverless, code, target):
    answer = change(serverless(files_of(code)), "rename", target, "other")
    assert answer.details["written"], answer.text


PLUGINS = """--- p/__init__.py
--- p/csv.py
class CsvReader: ...
--- q/__init__.py
--- q/csv.py
class CsvReader: ...
--- main.py
import importlib
def load(kind):
    module = importlib.import_module(f"p.{kind}")
    return getattr(module, kind.title() + "Reader")
"""
JOBS = """--- p/a.js
module.exports = function work(a, b) {}
--- pq/a.js
module.exports = function work(a, b) {}
--- main.js
require("./p/" + process.argv[2])(1, 2)
"""


@pytest.mark.parametrize(
    ("code", "operation", "target", "to"),
    [
        (PLUGINS, "rename", "%s/csv.py:CsvReader", "Reader"),
        (PLUGINS, "delete", "%s/csv.py:CsvReader", None),
        (PLUGINS, "delete", "%s/csv.py", None),
        (JOBS, "signature", "%s/a.js:work", "b, a"),
        (JOBS, "delete", "%s/a.js", None),
    ],
)
def test_a_module_that_a_computed_name_fits_is_left_alone_and_another_is_not(serverless, code, operation, target, to):
    tools = serverless(files_of(code))
    held = change(tools, operation, target % "p", to)
    assert not held.details["written"]
    assert "main." in held.text
    other = change(tools, operation, target % ("q" if code == PLUGINS else "pq"), to)
    assert other.details["written"], other.text


@pytest.mark.parametrize(
    ("code", "target", "reason"),
    [
        (RECORD + "def load(data): return Conf(**data)\n", "Conf.port", FROM_DATA),
        ("--- m.py\ndef boot(): print(1)\nclass A:\n    def __init__(self): self.ref = boot()\n", "A.ref", "effects"),
        ("--- m.js\nclass A { ref = setInterval(tick) }\n", "A.ref", "effects"),
        ("--- m.c\n__attribute__((constructor)) static void boot(void) {}\n", "boot", "without being named"),
        ("--- m.cpp\nstruct R { R(); };\nstatic R reg;\n", "reg", "effects"),
    ],
)
def test_what_runs_or_is_set_unnamed_is_not_deleted(serverless, code, target, reason):
    answer = change(serverless(files_of(code)), "delete", target)
    assert not answer.details["written"]
    assert reason in answer.text


@pytest.mark.parametrize(
    ("body", "is_written"),
    [("self.a = a", False), ("super().__init__(a)", True), ("...\n    def __str__(self): return ''", True)],
)
def test_an_exception_that_gives_its_base_nothing_shows_its_arguments(bridge, body, is_written):
    code = f"class Failed(Exception):\n    def __init__(self, a, b): {body}\nprint(Failed(1, 2))\n"
    answer = change(bridge({"m.py": code}), "signature", "Failed.__init__", "self, b, a")
    assert answer.details["written"] == is_written, answer.text


def test_an_alias_may_be_called_on_a_module_that_is_handed_around(serverless):
    files = {"lib.py": "def work(a, b): ...\n", "api.py": "from lib import work as run\n"}
    files["m.py"] = "import api\ndef go(one): return one.run(1, 2)\ngo(api)\n"
    assert "2: def go(one)" in change(serverless(files), "signature", "lib.py:work", "b, a").text


@pytest.mark.parametrize("name", ["a", "b"])
def test_one_name_of_a_chained_assignment_is_not_deleted(serverless, name):
    with pytest.raises(BridgeError, match="One statement defines both"):
        change(serverless({"m.py": "a = b = 2\n"}), "delete", name)


def test_a_ruby_module_s_method_changes_with_the_classes_that_mix_it_in(serverless, project):
    code = "module M\n  def hi; end\nend\nclass A\n  include M\n  def hi; super; end\nend\n"
    code += "class B\n  extend M\nend\nA.new.hi\nB.hi\n"
    answer = change(serverless({"m.rb": code}), "rename", "M.hi", "yo")
    assert (project / "m.rb").read_text() == code.replace("hi", "yo"), answer.text


RULES = """class Validator:
    def handler(self, domain, rule):
        name = "_{0}_{1}".format(domain, rule)
        return getattr(self, name, None)
    def _validate_max(self, value): self.__check_all(value)
    def __check_all(self, value): ...
class RulesMixin:
    def _validate_min(self, value): ...
    def _render_min(self, value): ...
"""


@pytest.mark.parametrize(("operation", "to"), [("rename", "_other"), ("signature", "self, *, value")])
@pytest.mark.parametrize(
    ("target", "is_written"),
    [("_validate_max", False), ("_validate_min", False), ("_render_min", True), ("__check_all", True)],
)
def test_a_name_that_is_put_together_from_holes_alone_may_be_a_method_s(serverless, operation, to, target, is_written):
    answer = change(serverless({"m.py": RULES}), operation, target, to)
    assert answer.details["written"] == is_written, answer.text


@pytest.mark.parametrize("call", [("move", "exit.go", "exit/exit.go"), ("rename", "Exit", "Quit")])
@pytest.mark.parametrize(("use", "is_written"), [("m.Exit()", False), ("m.Stay()", True)])
def test_a_go_program_in_a_string_holds_back_a_change_of_what_it_uses(serverless, use, is_written, call):
    files = {"go.mod": "module a.test/m\n\ngo 1.21\n", "exit.go": "package m\n\nfunc Exit() {}\n"}
    files["m.go"] = f"package m\n\nfunc Stay() {{}}\n\nvar program = `func main() {{ {use} }}`\n"
    answer = change(serverless(files), *call)
    assert answer.details["written"] == is_written, answer.text


def test_a_loader_that_cannot_be_parsed_holds_a_module_s_deletion_back(serverless, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_BYTES", 100)
    answer = change(serverless(files_of(PLUGINS)), "delete", "p/csv.py")
    assert not answer.details["written"]
    assert "put together at main.py" in answer.text


LOADER = "import importlib\ndef take(module, name): return getattr(importlib.import_module(module, __name__), name)\n"
TABLES = {
    "a table of lazy names": {"p/__init__.py": LOADER + 'LAZY = {"run": "p.jobs"}\n'},
    "one of relative modules": {"p/__init__.py": LOADER + 'LAZY = {\n    ".jobs": [\n        "run",\n    ],\n}\n'},
    "a pair in another file": {"table.py": 'JOBS = [("p.jobs", "run")]\n'},
    "a setting": {"jobs.yaml": "- module: p.jobs\n  function: run\n"},
}
JOBS = {"p/__init__.py": "", "p/jobs.py": "def run(): ...\nrun()\n"}


@pytest.mark.parametrize("case", TABLES)
@pytest.mark.parametrize("module", ["jobs", "other"])
def test_a_name_beside_its_module_s_holds_a_rename(serverless, case, module):
    files = {path: text.replace("jobs", module) for path, text in TABLES[case].items()}
    assert change(serverless(JOBS | files), "rename", "p/jobs.py:run", "start").details["written"] == (
        module == "other"
    )


@pytest.mark.parametrize(
    "files",
    [
        TABLES["a table of lazy names"],
        {"p/__init__.py": "def load(name): return dir(__import__(name))\n", "table.py": 'ALL = ["p.jobs"]\n'},
    ],
)
def test_a_module_that_is_loaded_by_name_still_offers_what_moves(serverless, project, files):
    own = serverless(JOBS | {"p/jobs.py": "def run(): ...\n"} | files)
    own.tool("code_change", operation="move", target="p/jobs.py:run", to="p/tasks.py", include=["possible"])
    assert "tasks import run" in (project / "p/jobs.py").read_text()


@pytest.mark.parametrize("call", [("rename", "Sub._show", "_other"), ("signature", "Num._show", "self, *, value")])
def test_a_method_that_calls_its_namesake_in_a_missing_library_overrides_that(serverless, call):
    code = (
        "from absent import Number\nclass Num(Number):\n    def _show(self, value): return %s\n"
        "class Sub(Num):\n    def _show(self, value): ...\nNum()._show(1)\n"
    )
    tools = serverless({"m.py": code % "super()._show(1)"})
    held = change(tools, *call)
    assert not held.details["written"] and "Number._show" in held.text
    tools.write({"m.py": code % "value"})
    assert change(tools, *call).details["written"]

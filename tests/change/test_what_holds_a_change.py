"""Matches that look alike, of which only some hold a change back."""

import pytest

from support.refactors import change

JOB = "class Job:\n    def __init__(self, dry_run):\n        self.dry_run = dry_run\n    def run_now(self, at): ...\n"
RENAMED = {
    "built documents": {"doc/job.html": "{{ job.dry_run }}", "doc/searchindex.js": "x.dry_run"},
    "a template's comment and import": {"new.py-tpl": "# the dry_run\nfrom jobs.dry_run import dry_run\n"},
    "a key that is carried over by hand": {
        "job.py": JOB + "    def load(self, options):\n        self.dry_run = options['dry_run']\n",
        "cli.py": "def parse():\n    return {'dry_run': True}\n",
    },
    "an example's import": {"job.py": JOB + '"""\n>>> from tools.dry_run import main\n"""\n'},
}
HELD = {
    "a theme's template": {"docs/_templates/job.html": "{{ job.dry_run }}"},
    "a template's code": {"new.py-tpl": "print(job.dry_run)\n"},
    "a key that becomes an attribute": {
        "job.py": JOB + "    def load(self, options):\n        self.dry_run = options['dry_run']\n",
        "cli.py": "def make(base):\n    made = {'dry_run': True}\n    return type('Sub', (base,), made)\n",
    },
}


@pytest.mark.parametrize("files", [*RENAMED.values(), *HELD.values()], ids=[*RENAMED, *HELD])
def test_only_what_may_reach_the_member_holds_a_rename(serverless, files):
    answer = change(serverless({"job.py": JOB} | files), "rename", "Job.dry_run", "pretend")
    assert answer.details["written"] == (files in RENAMED.values()), answer.text


@pytest.mark.parametrize(("name", "is_written"), [("_as_text", True), ("has_own_text", True), ("as_text", False)])
def test_a_telling_name_ties_the_members_that_one_use_can_mean(serverless, name, is_written):
    classes = "".join(f"class {kind}:\n    def {name}(self): ...\n" for kind in "AB")
    answer = change(serverless({"m.py": f"{classes}def show(x): x.{name}()\n"}), "rename", f"A.{name}", "other")
    assert answer.details["written"] == is_written, answer.text


@pytest.mark.parametrize(
    ("code", "is_written"),
    [
        ("def test():\n    with pytest.raises(TypeError):\n        Job(1, 2, 3)\n", True),
        ("def test():\n    with pytest.raises(TypeError):\n        Job(1, 2)\n", False),
        ("def again(rows):\n    return type(rows)([row for row in rows])\n", True),
        ("def again(thing):\n    return type(thing)(1)\n", False),
    ],
)
def test_a_call_that_cannot_make_the_type_is_no_obstacle(serverless, code, is_written):
    tools = serverless({"job.py": JOB, "use.py": f"import pytest\nfrom job import Job\nJob(0)\n{code}"})
    answer = change(tools, "signature", "Job", "dry_run, at", values=["at=0"])
    assert answer.details["written"] == is_written, answer.text


def test_an_old_error_that_quotes_the_signature_is_not_a_new_one(bridge):
    tools = bridge({"m.py": "def run(at): ...\nrun.is_safe = True\n"})
    assert change(tools, "signature", "run", "at, fast=False").details["written"]


def test_a_lookup_of_private_names_finds_no_public_one(serverless):
    code = JOB + "    def find(self, a, b):\n        name = '_{}_{}'.format(a, b)\n        getattr(self, name)()\n"
    assert change(serverless({"job.py": code}), "rename", "Job.run_now", "start").details["written"]


@pytest.mark.parametrize(("base", "declared"), [("object", "re.Match | Hit"), ("typing.Protocol", "Hit")])
def test_a_use_that_may_be_of_a_library_s_member_holds_a_rename(bridge, base, declared):
    code = f"import re, typing\nclass Hit({base}):\n    lastgroup = ''\n"
    code += f"def f(m: {declared}): return m.lastgroup  # type: ignore\n"
    assert not change(bridge({"m.py": code}), "rename", "Hit.lastgroup", "last").details["written"]


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("is", "const f = (x: any): x is string => true"),
        ("of", "for (const x of []) {}"),
        ("type", "type A = 1"),
        ("from", "import {} from 'x'"),
    ],
)
def test_a_keyword_is_no_use_of_a_function_with_its_name(serverless, project, name, line):
    tools = serverless({"a.ts": f"{line}\nexport function {name}() {{}}\n{name}()\n"})
    assert change(tools, "rename", "a.ts:2", "other").details["written"]
    assert (project / "a.ts").read_text() == f"{line}\nexport function other() {{}}\nother()\n"
    assert change(tools, "rename", "a.ts:2", name).details["written"]


def test_generic_overloads_without_semicolons_are_no_syntax_error(serverless):
    overloads = "\t<A>(a: A): A\n\t<A, B>(a: A): B\n\n\t/** Last. */\n\t<A extends B>(): Set<A>\n"
    tools = serverless({"a.ts": f"export interface Make {{\n{overloads}}}\nexport type Id = string\n"})
    assert change(tools, "move", "Id", "b.ts").details["written"]


@pytest.mark.parametrize(
    ("other", "is_written"),
    [("", True), ("show(run_now=1)", False), ("row = {'run_now': 1}", False), ("class B:\n    run_now = 1", False)],
)
def test_a_template_follows_a_member_whose_name_nothing_else_has(serverless, project, other, is_written):
    tools = serverless({"job.py": f"{JOB}{other}\n", "templates/job.html": "{{ job.run_now }}"})
    assert change(tools, "rename", "Job.run_now", "start").details["written"] == is_written
    assert ("job.start" in (project / "templates/job.html").read_text()) == is_written


@pytest.mark.parametrize(
    ("member", "is_written"), [("YIELD", False), ("AWAIT", False), ("report", True), ("size", True)]
)
def test_a_handler_that_is_found_by_a_type_s_name_keeps_its_own(serverless, member, is_written):
    code = """class Checker:
    size = 0
    def handler(self, kind):
        name = kind.__name__.upper()
        return getattr(self, name, None)
    def YIELD(self): self.report()
    AWAIT = YIELD
    def report(self): ...
    def __eq__(self, other): return vars(self) == vars(other)
"""
    answer = change(serverless({"m.py": code}), "rename", f"Checker.{member}", "other")
    assert answer.details["written"] == is_written, answer.text


@pytest.mark.parametrize(("line", "is_written"), [("@job.wrap", False), ("See job.wrap", True)])
def test_a_decorator_in_a_string_is_code(serverless, line, is_written):
    tools = serverless({"job.py": "def wrap(f): ...\n", "page.py": f'Template("""\n    {line}\n""")\n'})
    assert change(tools, "signature", "wrap", "*, f").details["written"] == is_written


@pytest.mark.parametrize(
    ("code", "target", "to"),
    [
        ("class A {\n  #get() {}\n  run() { this.#get() }\n}\n", "a.ts:2", "#other"),
        ("function get() {}\nfunction run() {\n  show(get(), [\n}\nfunction last() {}\n", "a.ts:1", "other"),
    ],
)
def test_a_name_that_is_spelled_like_a_keyword_is_not_left_behind(serverless, project, code, target, to):
    answer = change(serverless({"a.ts": code}), "rename", target, to)
    assert not answer.details["written"] or "get" not in (project / "a.ts").read_text(), answer.text

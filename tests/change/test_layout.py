"""What holds a change back does not depend on how the code is wrapped or spaced."""

import pytest

from support.layouts import LAYOUTS, laid_out
from support.refactors import change
from support.versions import versions

JOB = "--- m.py\nclass Job:\n    def __init__(self): self.size = 1\n    def run(self, a, b): ...\n"
RENAME, MOVE = ("rename", "other"), ("move", "far/away.py")
CASES = [
    (JOB + "    def find(self, name): return «getattr(self, name)¦name»()\n", "Job.run", RENAME),
    (
        JOB
        + "    def find(self, a):\n        name = '_{}'.format(a)\n"
        + "        «getattr(self, name)()¦»\n    def _go(self): ...\n",
        "_go",
        RENAME,
    ),
    (JOB + "def go(name): «vars(Job)[name]¦name»(Job(), 1, 2)\n", "Job.run", RENAME),
    (JOB + "    def save(self): return json.dumps(«self.__dict__¦1»)\n", "Job.size", RENAME),
    (JOB + "for name in «dir(Job)¦()»:\n    if name.startswith('r'): print(name)\n", "run", RENAME),
    (JOB + "    def rerun(self): ...\ndef go(job, what): «getattr(job, 're' + what)¦what»()\n", "rerun", RENAME),
    ("--- a.js\nexports.x = 1\n--- m.js\n«require('./' + name)¦name»\n", "a.js", ("move", "lib/")),
    ("--- m.py\ndef up(): ...\nALL = {f«.__name__¦»: f for f in [up]}\n", "up", RENAME),
    ("--- m.py\ndef up(): ...\n«eval('up')¦»\n", "up", RENAME),
    ("--- m.py\nWORD = 'a'\nLINE = '%(WORD)s' % «locals()¦{}»\n", "LINE", MOVE),
    ("--- m.py\nfrom enum import Enum\nclass A(«Enum¦object»):\n    _ignore_ = []\n", "A._ignore_", RENAME),
    ("--- m.py\nimport os\nOWN = «os.path.abspath(__file__)¦1»\n", "m.py", MOVE),
    (
        "--- m.py\nimport sys\ndef up(): ...\ndef get(name): return «getattr(sys.modules[__name__], name)¦name»\n",
        "get",
        MOVE,
    ),
    (
        "--- test_m.py\nimport pytest\n@pytest.fixture(«autouse¦scope»=True)\ndef db(): ...\ndef test_it(): ...\n",
        "test_it",
        ("move", "test_n.py"),
    ),
    (
        "--- m.js\nexport class Job { run() {} }\n"
        "export function go(key) { const job = new Job(); const f = «job[key]¦key»; f.call(job) }\n",
        "Job.run",
        RENAME,
    ),
    (
        "--- a.js\nexports.run = function (a, b) {}\n--- i.js\n«Object.assign(exports, require('./a'))¦»\n"
        "--- m.js\nclass Job { run(a, b) {} }\nconst i = require('./i')\ni.run(3, 1)\n",
        "a.js:run",
        ("signature", "b, a"),
    ),
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("code", "target", "call"), CASES)
def test_a_change_is_held_back_only_while_the_use_is_there(serverless, code, target, call, layout):
    with_it, without = (laid_out(files, layout) for files in versions(code))
    tools = serverless(with_it)
    held = change(tools, call[0], target, call[1])
    assert not held.details["written"], held.text
    tools.write(without)
    answer = change(tools, call[0], target, call[1])
    assert answer.details["written"], answer.text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_new_argument_goes_after_the_object_of_an_unbound_call(serverless, project, layout):
    code = "class A:\n    def go(self, a): return a\n    def run(self): return type(self).go(self, 2)\n"
    answer = change(serverless(laid_out({"m.py": code}, layout)), "signature", "A.go", "self, n, a", values=["n=0"])
    assert answer.details["written"], answer.text
    names = {}
    exec((project / "m.py").read_text(), names)
    assert names["A"]().run() == 2


def test_an_import_with_a_comment_before_its_path_has_its_uses_renamed(serverless, project):
    user = 'const { tax } = await import(/* webpackChunkName: "a" */ "./a.mjs")\ntax()\n'
    answer = change(serverless({"a.mjs": "export function tax() {}\n", "m.mjs": user}), "rename", "a.mjs:tax", "levy")
    assert answer.details["written"], answer.text
    assert "{ levy" in (project / "m.mjs").read_text()


def test_a_go_field_that_is_set_after_a_comment_is_exported_when_its_type_leaves(bridge, project):
    files = {
        "go.mod": "module a.test/m\n",
        "p/a.go": "package p\n\ntype E struct{ n int }\n",
        "p/b.go": "package p\n\nvar V = E{ // so\n\tn: 1,\n}\n",
    }
    answer = change(bridge(files), "move", "p/a.go", "q/")
    assert "N: 1" in (project / "p/b.go").read_text(), answer.text

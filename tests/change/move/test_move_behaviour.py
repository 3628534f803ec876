"""Moves after which every import is well written, and the program would still do something else."""

import pytest

from support.moves import blocked, moved, run

pytestmark = pytest.mark.usefixtures("no_servers")
F = {"a.py": "def f(): return 1\n"}
MAIN = {"main.py": "from a import f\nprint(f())\n"}


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "from c import x\nx = x + 1\ndef f(): return x\n", "c.py": "x = 0\n"},
        {"a.py": "if n := 1: ...\ndef f(): return n\n"},
        {"a.py": "def f(): return 1\ndef g(): return eval('f()')\n", "main.py": "import a\nprint(a.g())\n"},
        {
            "a.py": "import sys\ndef f(): return 1\ndef g(n): return getattr(sys.modules[__name__], n)()\n",
            "main.py": "import a\nprint(a.g(chr(102)))\n",
        },
        F | {"b.py": "__all__ = []\n", "main.py": "from a import *\nfrom b import *\nprint(f())\n"},
        {
            "a.py": "def f(): return 2\n",
            "c.py": "def f(): return 1\n",
            "main.py": "try:\n    import c as it\nexcept ImportError:\n    import a as it\nprint(it.f())\n",
        },
    ],
)
def test_each_name_still_means_what_it_did(bridge, project, files):
    moved(bridge(MAIN | files), "a.py:f", "b.py")
    assert run(project, "main.py") == "1\n"


def test_an_entry_point_is_still_found_by_metadata_that_is_installed(bridge):
    written = moved(bridge(F | {"pyproject.toml": '[project.scripts]\nrun = "a:f"\n'}), "f", "b.py")
    assert 'run = "b:f"' in written
    assert "from b import f" in written


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.py": "T = {}\nf = dict(T)\nT['k'] = 1\n"}, "a.py:2, a.py:3 would run in another order"),
        ({"a.py": "f = []\nT = tuple(f)\nf.append(1)\n"}, "a.py:2, a.py:3 would run in another order"),
        ({"a.py": "import os, dotenv\ndotenv.load()\nf = os.getenv('K')\n"}, "another order"),
        (F | MAIN | {"b.py": "print('starting')\n"}, "would now run b.py:1"),
        ({"a.py": "def g(): ...\ndef f(): return eval('g()')\n"}, "`eval` at a.py:2"),
        ({"a.py": "'Usage.'\ndef f(): return __doc__\n"}, "`__doc__` at a.py:2"),
        ({"a.py": "def f(): return open(__file__)\n"}, "`__file__` at a.py:1"),
        ({"a.py": "def f(): return db\n", "u.py": "import a\na.db = 1\n"}, "`db` at a.py:1"),
        ({"a.py": "globals().update(x=1)\ndef f(): return x\n"}, "`x` at a.py:2"),
        ({"a.py": "def f(): ...\nfrom c import *\n", "c.py": "def f(): ...\n"}, "may give `f` at a.py:1"),
        (F | {"b.py": "", "c.py": "f = 2\n", "u.py": "from c import *\nfrom b import *\n"}, "may give `f` at u.py:2"),
        (F | {"u.py": "from unittest.mock import patch\npatch.multiple('a', f=2)\n"}, "`f` is replaced at u.py:2"),
        (F | {"u.py": "import b\n"}, "an import of `b` would find the new file"),
        (
            {"a.py": "import pydantic\nclass L: ...\nclass f(pydantic.BaseModel):\n    x: 'L'\nF = f\n"},
            "may evaluate the annotation at a.py:4",
        ),
    ],
)
def test_python_code_that_would_run_otherwise_is_held_back(bridge, files, reason):
    assert reason in blocked(bridge(files), "a.py:f", "b.py")


@pytest.mark.parametrize(
    ("path", "code", "reason"),
    [
        ("a.ts", "declare const DEV: boolean;\nexport const f = () => DEV;\nexport const g = () => DEV;\n", "`DEV`"),
        ("a.js", "function f() { this.g() }\nfunction g() {}\nmodule.exports = { f, g }\n", "`this` at a.js:1"),
        ("a.js", "function f() { return require.main }\nmodule.exports = { f }\n", "`require.main`"),
        ("a.mjs", "const require = make();\nconst d = require('d');\nexport const f = () => d;\n", "`require`"),
    ],
)
def test_javascript_that_would_run_otherwise_is_held_back(bridge, path, code, reason):
    assert reason in blocked(bridge({path: code}), "f", "b" + path[1:])


@pytest.mark.parametrize(
    ("files", "target", "to", "expected"),
    [
        (
            {"a.mjs": 'import d from "./d.json" with { type: "json" };\nexport const f = () => d;\n', "d.json": "1"},
            "f",
            "b.mjs",
            '--- b.mjs\nimport d from "./d.json" with { type: "json" };',
        ),
        ({"a.ts": "import z = N.z;\nexport const f = () => z;\n"}, "f", "b.ts", "--- b.ts\nimport z = N.z;"),
        (
            {"a.js": "function f() {}\nfunction g() { this.f() }\nmodule.exports = { f, g }\n"},
            "a.js:f",
            "b.js",
            "module.exports = { f, g }",
        ),
        ({"a.js": 'exports.f = (n) => require("./all/" + n);\n', "all/x.js": ""}, "a.js", "lib/", '"../all/" + n'),
        ({"a.c": '#if __has_include("x/a.h")\n#endif\n', "x/a.h": ""}, "x/a.h", "y/", '__has_include("y/a.h")'),
    ],
)
def test_all_of_an_import_is_kept(bridge, files, target, to, expected):
    assert expected in moved(bridge(files), target, to)


PACKAGE = {"p/__init__.py": "", "p/a.py": "X = 1\n"}


@pytest.mark.parametrize(
    ("files", "target", "to", "reason"),
    [
        (F, "a.py", "random.py", "an import of `random`"),
        ({"inc/a.h": "", "m.c": "#include <time.h>\n"}, "inc/a.h", "inc/time.h", "an import of `time.h`"),
        (PACKAGE | {"p/u.py": "import_module('.a', __package__)\n"}, "p/a.py", "p/b.py", "p/u.py:1"),
        (PACKAGE | {"p/u.py": "import_module(f'.{name}', __package__)\n"}, "p/a.py", "q/a.py", "p/u.py:1"),
        (PACKAGE | {"p/__init__.py": "ALL = iter_modules(__path__)\n"}, "p/a.py", "a.py", "p/__init__.py:1"),
        (
            PACKAGE | {"q/__init__.py": "from u import Y\n", "u.py": "from p.a import X\nY = X\n"},
            "p/a.py",
            "q/a.py",
            "cycle would fail at `Y`",
        ),
        ({"bin/run.py": "import a\n", "bin/a.py": ""}, "bin/a.py", "lib/a.py", "bin/run.py would import `lib`"),
        ({"a.mjs": "export const f = (n) => import(`./${n}.mjs`);\n", "x.mjs": ""}, "a.mjs", "lib/", "pattern at"),
        ({"a.mjs": "const own = fileURLToPath(import.meta.url);\n"}, "a.mjs", "lib/", "`import.meta.url`"),
    ],
)
def test_a_file_whose_place_matters_is_held_back(bridge, files, target, to, reason):
    assert reason in blocked(bridge(files), target, to)

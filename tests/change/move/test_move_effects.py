"""What the old module does as it loads, and what its settings mean for the code that leaves it."""

import pytest

from support.moves import blocked, moved, run
from support.refactors import change

pytestmark = pytest.mark.usefixtures("no_servers")
MAIN = {"main.py": "from a import f\n\nprint(f(1))\n"}


@pytest.mark.parametrize(
    "code",
    [
        "import sys\nsys.flag = 2\ndef f(x): return getattr(sys, 'flag', 0)\n",
        "import os\nfor k in 'K': os.environ.update({k: '2'})\ndef f(x): return os.environ.get('K')\n",
        "import functools\n@functools.singledispatch\ndef f(x): return 0\n@f.register\ndef _(x: int): return 2\n",
        "class f:\n    def __new__(cls, x): return 2 * len(cls.__subclasses__())\nclass G(f): ...\n",
        "import math\nfrom math import *\ndef f(x): return 2 if pow(x, 2).__class__ is float else 0\n",
    ],
)
def test_the_users_of_moved_code_get_what_they_got(bridge, project, code):
    moved(bridge(MAIN | {"a.py": code}), "a.py:f", "b.py")
    assert "from b import f" in (project / "main.py").read_text()
    assert run(project, "main.py") == "2\n"


@pytest.mark.parametrize(
    "code",
    [
        "for k in 'ab':\n    T[k] = 1\n",
        "if T is not None:\n    T['a'] = T['b'] = 1\n",
        "def rule(g):\n    T[g] = T[1] = 1\n@rule\ndef x(): ...\n",
        "import fills\n",
    ],
)
def test_a_moved_table_is_still_filled(bridge, project, code):
    files = {"main.py": "from a import T\nprint(len(T))\n", "fills.py": "import a\na.T.update(a=1, b=2)\n"}
    moved(bridge(files | {"a.py": "T = {}\n" + code}), "T", "b.py")
    assert run(project, "main.py") == "2\n"


def test_a_module_that_only_sets_itself_up_is_no_longer_imported(bridge, project):
    code = "TABLE = dict()\nTABLE.update(a=1)\ndef f(x): ...\nif __name__ == '__main__':\n    print(TABLE)\n"
    moved(bridge(MAIN | {"a.py": code}), "f", "b.py")
    assert (project / "main.py").read_text() == "from b import f\n\nprint(f(1))\n"


def test_a_dotted_name_in_a_folder_that_is_no_package_still_leads_to_the_code(bridge, project):
    main = "import pkgutil\nprint(pkgutil.resolve_name('p.a.f')())\n"
    moved(bridge({"p/a.py": "def f(): return 2\n", "main.py": main}), "f", "p/b.py")
    assert run(project, "main.py") == "2\n"


def test_a_javascript_module_is_still_loaded_by_those_that_ran_it(bridge, project):
    files = {"a.ts": "console.log(1);\nexport function f() {}\nexport type T = 1;\n"}
    files |= {"main.ts": 'import { f } from "./a";\nf();\n', "typed.ts": 'import { T } from "./a";\nlet t: T;\n'}
    moved(bridge(files), "f, T", "b.ts")
    assert (project / "main.ts").read_text() == 'import "./a";\nimport { f } from "./b";\nf();\n'
    assert "./a" not in (project / "typed.ts").read_text()


@pytest.mark.parametrize(
    ("files", "to", "reason"),
    [
        ({"a.py": "def f(x): return pow(x, 2)\n", "b.py": "from math import *\n"}, "b.py", "`pow` at a.py:1"),
        ({"a.py": "from math import *\ndef f(): return pi\n", "b.py": "N = pow(2, 2)\n"}, "b.py", "`pow` at b.py:1"),
        ({"a.py": "import sys\nsys.path.append('x')\nimport y\ndef f(): return y\n"}, "b.py", "`y` at a.py:3"),
        (
            {"p/__init__.py": "", "p/a.py": "print(1)\ndef f(): ...\n", "m.py": "HOOK = 'p.a.f'\n"},
            "p/b.py",
            "m.py:1 would no longer load",
        ),
        (
            {"a.js": "function f() { return this }\nmodule.exports = { f }\n", "b.js": "'use strict'\nexports.g = 1\n"},
            "b.js",
            "strict mode",
        ),
        ({"a.mjs": "export let n = f()\nvar max = 3\nfunction f() { return max }\n"}, "b.mjs", "in another order"),
    ],
)
def test_code_that_may_run_otherwise_in_the_new_file_is_held_back(bridge, files, to, reason):
    assert reason in blocked(bridge(files), "f", to)


@pytest.mark.parametrize(
    ("rest", "ending"),
    [
        ("", "no code takes f from a.py any more, and there is no re-export"),
        ("def g(): return f(1)\n", "no code takes f from a.py any more, which imports the moved code for its own use"),
        ("__all__ = ['f']\n", "the syntax is sound"),
    ],
)
def test_the_answer_ends_with_what_the_old_file_has_to_do_with_the_name(bridge, rest, ending):
    files = MAIN | {"a/__init__.py": f"def f(x): ...\n{rest}"}
    assert change(bridge(files), "move", "f", "b.py").text.replace("a/__init__.py", "a.py").endswith(ending)

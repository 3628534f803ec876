"""Moves after which every import is well written, and the program would still do something else."""

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.moves import blocked, moved, run
from support.refactors import change
from support.servers import configure

pytestmark = pytest.mark.usefixtures("no_servers")
F = {"a.py": "def f(): return 1\n"}
PLUGINS = {"q/__init__.py": "for one in iter_modules(__path__): import_module(one.name).run()\n"}
CWD = {"a.py": "from os import getcwd\ndef f(): return getcwd()\n"}
POSTPONED = "from __future__ import annotations\n"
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
        {"a.py": "def f(): return 1\ndef g(): return globals()['f']()\n", "main.py": "import a\nprint(a.g())\n"},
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


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from p import b\ndef f(): return b.one()\n", "def f(): return one()"),
        ("import p.b\nf = p.b.one\n", "f = one"),
        ("import p.b as it\ndef f(one=2): return it.one()\n", "return it.one()"),
    ],
)
def test_code_that_joins_a_module_reads_its_names_directly(bridge, project, code, expected):
    files = {"p/__init__.py": "", "p/a.py": code, "p/b.py": "def one(): return 1\n"}
    moved(bridge(files | {"main.py": "from p.a import f\nprint(f())\n"}), "p/a.py:f", "p/b.py")
    text = (project / "p/b.py").read_text()
    assert expected in text and ("import" in text) == ("it." in expected)
    assert run(project, "main.py") == "1\n"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("p/a.py", "from p import a\ndef f(): ...\ndef g(): return a.f()\n"),
        ("p/a.mjs", 'import * as a from "./a.mjs";\nexport function f() {}\nexport const g = () => a.f();\n'),
    ],
)
def test_a_module_that_imports_itself_is_one_of_its_users(bridge, project, path, code):
    own = bridge({"p/__init__.py": "", path: code})
    assert f"{path}:3" in blocked(own, f"{path}:f", path.replace("a.", "b."))
    own.tool("code_change", operation="rename", target=f"{path}:f", to="h")
    assert "a.h()" in (project / path).read_text()


def test_what_the_destination_uses_already_goes_along_whatever_its_size(bridge, project):
    files = {
        "a.py": "class Base:\n    def one(self): return 1\n    def two(self): return 2\nclass f(Base): ...\nF = f\n",
        "b.py": "from a import Base, f\nclass g(Base): ...\nMADE = f()\n",
        "main.py": "from a import Base\nimport b\nprint(b.MADE.one())\n",
    }
    moved(bridge(files), "a.py:f", "b.py")
    assert run(project, "main.py") == "1\n"


@pytest.mark.parametrize(("user", "is_held"), [("import p.a\np.a.f()\n", True), ("from p.a import f\n", False)])
def test_a_module_that_its_package_hides_cannot_be_imported_whole(bridge, user, is_held):
    own = bridge({"p/__init__.py": "from .a import f\n", "p/a.py": F["a.py"], "u.py": user})
    assert change(own, "move", "p/a.py:f", "p/f.py").details["written"] != is_held


def test_a_file_that_only_names_an_optional_module_gets_no_import_that_can_fail(bridge):
    files = {
        "p/__init__.py": "try:\n    from . import a\nexcept ImportError:\n    pass\n",
        "p/a.py": "import yaml\ndef f(): return yaml\n",
        "u.py": "import p\ndef g(): return p.a.f()\n",
    }
    assert "allowed to fail to import, at p/__init__.py:2" in blocked(bridge(files), "p/a.py:f", "p/b.py")


def test_a_loader_of_packages_does_not_load_the_files_in_one(bridge):
    loader = {"m.py": "for one in os.listdir('p'): import_module('p.%s' % one)\n", "p/__init__.py": ""}
    assert "def f" in moved(bridge(loader | {"p/sub/__init__.py": "", "p/sub/a.py": F["a.py"]}), "f", "p/sub/b.py")


@pytest.mark.parametrize("to", ["src/p", "src/q/p"])
def test_a_package_moves_to_where_another_is_found(bridge, project, to):
    files = {"p/__init__.py": "import p.a\ndef f(): return p.a\n", "p/a.py": "", "src/q/__init__.py": ""}
    moved(bridge(files), "p", to)
    assert (project / to / "a.py").exists()


def test_a_patch_of_a_built_in_follows_the_code_that_uses_it(bridge, project):
    main = "from unittest.mock import patch\nfrom a import f\nwith patch('a.open', len, create=True): print(f())\n"
    moved(bridge({"a.py": "def f(): return open('x')\n", "main.py": main}), "f", "b.py")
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
        ({"a.py": "def f(s): exec(compile(s, 'n', 'exec'))\n"}, "`exec` at a.py:1"),
        (
            {"a.py": "import os\nf = os.getenv('K')\n", "b.py": "", "u.py": "import os, b\nos.environ['K'] = '1'\n"},
            "before u.py:2 sets it",
        ),
        ({"a.py": "'Usage.'\ndef f(): return __doc__\n"}, "`__doc__` at a.py:2"),
        ({"a.py": "def f(): return open(__file__)\n"}, "`__file__` at a.py:1"),
        ({"a.py": "def f(): return db\n", "u.py": "import a\na.db = 1\n"}, "`db` at a.py:1"),
        ({"a.py": "globals().update(x=1)\ndef f(): return x\n"}, "`x` at a.py:2"),
        ({"a.py": "def f(): ...\nfrom c import *\n", "c.py": "def f(): ...\n"}, "may give `f` at a.py:1"),
        (F | {"b.py": "", "c.py": "f = 2\n", "u.py": "from c import *\nfrom b import *\n"}, "may give `f` at u.py:2"),
        (F | {"u.py": "from unittest.mock import patch\npatch.multiple('a', f=2)\n"}, "`f` is replaced at u.py:2"),
        (
            {
                "a.py": "class f: ...\n",
                "u.py": "from a import f\n",
                "b.py": "if __name__ == '__main__':\n    import u\n",
            },
            "b.py is run as a script",
        ),
        (
            {"a.py": POSTPONED + "def f(x: int): ...\n", "b.py": "class D:\n    x: int\nT = D.__annotations__\n"},
            "annotations that b.py:3 may read",
        ),
        (
            {"a.py": "class f:\n    x: int\n", "b.py": POSTPONED + "def read(one): return one.__annotations__\n"},
            "annotations that b.py:2 may read",
        ),
        (CWD | {"u.py": "M = 'a'\npatch(f'{M}.getcwd')\n"}, "`getcwd` is replaced at u.py:2"),
        (CWD | {"u.py": "import a\npatch(a.__name__ + '.getcwd')\n"}, "`getcwd` is replaced at u.py:2"),
        (
            {"a.py": "import os\nf = os.getenv('K')\n", "u.py": "import a\nreload(a)\n"},
            "u.py:2 loads the old module again",
        ),
        (F | {"u.py": "import b\n"}, "an import of `b` would find the new file"),
        (
            {"a.py": "import pydantic\nclass L: ...\nclass f(pydantic.BaseModel):\n    x: 'L'\nF = f\n"},
            "may evaluate the annotation at a.py:4",
        ),
        (
            {"a.py": "import typer\nclass L: ...\ndef f(x: 'L'): ...\ntyper.run(f)\n"},
            "may evaluate the annotation at a.py:3",
        ),
        (
            {"a.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    class f: ...\ndef g(): return f\n"},
            "`f` is defined for type checkers only",
        ),
        (
            {"a.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    T = int\nx: 'T'\ndef f(): return T\n"},
            "`T` is defined for type checkers only",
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
        (
            PACKAGE | {"p/__init__.py": "T = ['.a']\nimport_module(T[0], __name__)\n"},
            "p/a.py",
            "p/b.py",
            "__init__.py:1",
        ),
        (PACKAGE, "p", "src/p", "may not look for packages in src"),
        (
            {"tools/gen.py": "", "m.py": "sys.path.append('tools')\nimport gen\n"},
            "tools/gen.py",
            "tools/make.py",
            "m.py:2",
        ),
        (PACKAGE | {"p/a.py": "OWN = __name__.rpartition('.')[0]\n"}, "p/a.py", "p/sub/a.py", "`__name__` at p/a.py:1"),
        (
            PACKAGE | {"p/__init__.py": "import p.a\nY = p.a.X\n", "q/__init__.py": ""},
            "p",
            "q/p",
            "would read `q.p` while that package loads",
        ),
        (PACKAGE | PLUGINS, "p/a.py:X", "q/b.py", "q/__init__.py:1 may load each file"),
        (PACKAGE | PLUGINS, "p/a.py", "q/a.py", "q/__init__.py:1 may load each file"),
        (
            PACKAGE | {"m.py": "for one in os.listdir('p'): import_module('p.' + one[:-3])\n"},
            "p/a.py:X",
            "p/b.py",
            "m.py:1 may load each file",
        ),
        (
            {"a.js": "", "jobs/index.js": "for (const one of fs.readdirSync(__dirname)) require(`./${one}`).run();\n"},
            "a.js",
            "jobs/a.js",
            "jobs/index.js:1 may load each file",
        ),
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


SCRIPT = "{}def f():\n    return g()\ndef h(): ...\n{}"
G = "def g():\n    'It is most of the file, so that it stays there, and the moved code has to import it.'\n    return "


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.py": "def f():\n    global x\n    x = 1\n", "u.py": "import a\na.f()\na.x\n"}, "`x` at a.py:2"),
        ({"a.py": SCRIPT.format(G + "1\n", "print(f())\n")}, "a.py is run as a script"),
        (
            {"a.py": SCRIPT.format(f"T = []\n{G}T\n", "if __name__ == '__main__':\n    f()\n")},
            "a.py is run as a script",
        ),
        ({"a.py": "x = 1\ndef f(): return x\ndef g(): x\n", "u.py": "import a\na.x += 1\n"}, "`x` is replaced"),
        ({"a.py": "x = 1\ndef f(): return x\ndef g(): x\n", "u.py": "import a\na.x, y = 1, 2\n"}, "`x` is replaced"),
        ({"a.py": "ids = iter('ab')\nf = next(ids)\ng = next(ids)\n"}, "a.py:2, a.py:3 would run in another order"),
        ({"a.py": "T = {}\ndef add(k): T[k] = 1\nf = list(T)\nadd(1)\n"}, "a.py:3, a.py:4 would run in another"),
        (F | {"b.py": "from a import f as k\n", "u.py": "from b import k\n"}, "b.py would no longer offer `k`"),
        ({"a.mjs": "export const f = 1;\n", "b.mjs": 'export { f as k } from "./a.mjs";\n'}, "no longer offer `k`"),
        ({"a.mjs": "if (1) { var x = 3; }\nexport const f = () => x;\n"}, "`x` at a.mjs:2"),
    ],
)
def test_state_and_names_that_other_code_counts_on_hold_the_move_back(bridge, files, reason):
    old = next(iter(files))
    assert reason in blocked(bridge(files), f"{old}:f", "b" + old[1:])


def test_a_script_may_lend_a_plain_function(bridge, project):
    code = SCRIPT.format(G + "1\n", "if __name__ == '__main__':\n    print(f())\n")
    assert "from a import g" in moved(bridge({"a.py": code}), "f", "b.py")
    assert run(project, "a.py") == "1\n"


@pytest.mark.parametrize(
    "code",
    [
        "export const T = [1].map((x) => x * K);",
        "export function double(x) { return x * K; }\nexport const T = [1].map(double);",
        "export function run(fn) { return fn(); }\nexport const T = run(() => K);",
        "export class T { static k() { return K; } static v = this.k(); }",
    ],
)
def test_what_a_callback_needs_as_the_module_loads_goes_along(bridge, code):
    rest = "export function show() { return [T, 'and enough other code to be most of the file, so that K may go']; }"
    moved(tools := bridge({"a.mjs": f"export const K = 2;\n{code}\n{rest}\n"}), "T", "b.mjs")
    assert "const K = 2" in (tools.cwd / "b.mjs").read_text()


def test_an_awaited_import_and_a_shorthand_key_keep_their_form(bridge):
    files = {
        "a.mjs": "export const f = 1;\nexport const g = 2;\n",
        "b.mjs": 'import { f as k } from "./a.mjs";\nexport const o = { k };\n',
        "main.mjs": 'const { f, g } = await import("./a.mjs");\nconsole.log(f, g);\n',
    }
    written = moved(bridge(files), "a.mjs:f", "b.mjs")
    assert 'const { f } = await import("./b.mjs");' in written
    assert "{ k: f }" in written


def test_a_module_that_is_read_from_its_package_by_a_string_holds_its_move_back(bridge):
    files = {"p/__init__.py": "", "p/a.py": "", "u.py": "import p.a\ngetattr(p, 'a')\n"}
    assert "u.py:2" in blocked(bridge(files), "p/a.py", "p/b.py")


def test_a_go_constant_that_may_be_the_key_of_a_named_map_holds_the_move_back(bridge, home):
    configure(home, False)
    files = {
        "go.mod": "module m\n",
        "key.go": 'package m\n\nconst Key = "k"\n',
        "use.go": "package m\n\ntype Fields map[string]int\n\nvar all = Fields{Key: 1}\n",
    }
    assert "`Key` at use.go:5" in blocked(bridge(files), "key.go", "sub/key.go")


def test_a_callback_that_is_only_kept_needs_nothing_as_the_module_loads(bridge):
    code = 'import { later } from "./c.mjs";\nexport const K = 2;\nexport const T = later(() => K);\n'
    files = {"a.mjs": code + "export const show = () => T;\n", "c.mjs": "export const later = (fn) => () => fn();\n"}
    assert 'import { K } from "./a.mjs"' in moved(bridge(files), "T", "b.mjs")


def test_a_class_whose_base_tells_modules_apart_by_name_holds_its_move_back(bridge):
    base = "class Field:\n    def path(self):\n        return type(self).__module__.replace('db.fields', 'db')\n"
    files = {"db/__init__.py": "", "db/fields.py": base + "class Text(Field): ...\n"}
    tools = bridge(files | {"own.py": "from db.fields import Field\nclass Own(Field): ...\n"})
    assert "`__module__` at db/fields.py:3" in blocked(tools, "Text", "db/text.py")
    moved(tools, "Own", "other.py")


def test_code_can_move_into_the_file_that_it_imports_from(bridge):
    files = {"a.ts": 'import { k } from "./b";\nexport const f = () => k;\n', "b.ts": "export const k = 1;\n"}
    assert "import" not in moved(bridge(files), "f", "b.ts")


IN_PACKAGE = {"p/__init__.py": "", "p/a.py": "def f(): return 1\n"}
USE = "def use(it): return it.f()\n"


@pytest.mark.parametrize(
    "main",
    [
        "import p.a\nprint(use(getattr(p, chr(97))))",
        "from hub import impl\nprint(use(impl))",
        "import hub\nprint(use(hub.impl))",
        "class C:\n    from p import a as m\nprint(use(C.m))",
    ],
)
def test_a_module_that_reaches_a_variable_through_others_still_offers_the_name(bridge, project, main):
    moved(bridge(IN_PACKAGE | {"hub.py": "import p.a as impl\n", "main.py": f"{USE}{main}\n"}), "p/a.py:f", "p/b.py")
    assert run(project, "main.py") == "1\n"


@pytest.mark.parametrize(
    ("files", "is_written"),
    [
        ({"u.py": "import p.a\ngetattr(p, input())\n"}, False),
        ({"u.py": "import p.a\ngetattr(p, input())\n", "p/__init__.py": "class Field: ...\n"}, True),
        ({"u.py": "import hub\nhub.p.a.f()\n", "hub.py": "import p.a\n"}, False),
        ({"u.py": "from hub import q\nq.a.f()\n", "hub.py": "import p.a\nimport p as q\n"}, False),
        ({"u.py": "class C:\n    import p.a\n"}, False),
        ({"u.py": "class C:\n    from p import a\n"}, True),
    ],
)
def test_a_module_that_is_read_from_its_package_in_another_way_holds_its_move_back(bridge, files, is_written):
    assert change(bridge(IN_PACKAGE | files), "move", "p/a.py", "p/b.py").details["written"] == is_written


@pytest.mark.parametrize("target", ["p/a.py", "p/a.py:f"])
@pytest.mark.parametrize(
    ("files", "is_written"),
    [
        ({"p/__init__.py": "import os\nos.environ['K'] = '1'\n"}, False),
        ({"p/__init__.py": "from . import more\n", "p/more.py": "from .a import f\nf.extra = 1\n"}, False),
        ({"p/__init__.py": "__all__ = []\n__all__.append('V')\nV = int('1')\n"}, True),
        ({"p/__init__.py": "print()\nV = 1\n", "p/a.py": "from p import V\ndef f(): return V\n"}, True),
    ],
)
def test_code_does_not_leave_a_package_that_acts_as_it_loads(bridge, target, files, is_written):
    answer = change(bridge(IN_PACKAGE | files), "move", target, "q/a.py")
    assert (answer.details["written"], "acts as it loads" in answer.text) == (is_written, not is_written)


@pytest.mark.parametrize(
    ("target", "path", "text", "is_written"),
    [
        ("p/a.py", "u.py", "warnings.filterwarnings('error', module=r'p\\.a')", False),
        ("p/a.py", "u.py", "warnings.filterwarnings('error', '', Warning, 'p.a')", True),
        ("p/a.py:f", "u.py", "warnings.filterwarnings('error', '', Warning, 'p.a')", False),
        ("p/a.py:f", "pytest.ini", "[pytest]\nfilterwarnings =\n    ignore::UserWarning:p.a", False),
        ("p/a.py:f", "Makefile", "test:\n\tpython -Werror:::p.a", False),
        ("p/a.py:f", "pytest.ini", "[pytest]\nfilterwarnings = ignore:::p.*", True),
        ("p/a.py:g", "pytest.ini", "[pytest]\nfilterwarnings = ignore:::p.a", True),
    ],
)
def test_a_warning_filter_that_would_no_longer_apply_holds_the_move_back(bridge, target, path, text, is_written):
    files = {"p/a.py": "import warnings\ndef f(): warnings.warn('old')\ndef g(): ...\n", path: text + "\n"}
    answer = change(bridge(IN_PACKAGE | files), "move", target, "p/b.py")
    assert (answer.details["written"], "warning filter" in answer.text) == (is_written, not is_written)


@pytest.mark.parametrize(
    ("files", "is_written"),
    [
        ({"b.py": "X = 1\n", "u.py": "import inspect, b\nALL = inspect.getmembers(b)\n"}, False),
        ({"b.py": "ALL = list(globals().values())\n"}, False),
        ({"b.py": "from a import f\n", "u.py": "import b\nALL = dir(b)\n"}, True),
        ({"b.py": "X = 1\n", "u.py": "import b\nONE = getattr(b, input())\n"}, True),
        ({"b.js": "export const x = 1\n", "u.js": "import * as all from './b.js'\nObject.values(all)\n"}, False),
    ],
)
def test_a_destination_whose_names_are_listed_takes_no_new_one(bridge, files, is_written):
    suffix = next(iter(files)).removeprefix("b")
    code = "def f(): ...\n" if suffix == ".py" else "export function f() {}\n"
    answer = change(bridge(files | {f"a{suffix}": code}), "move", f"a{suffix}:f", f"b{suffix}")
    assert (answer.details["written"], "would now find f" in answer.text) == (is_written, not is_written)


@pytest.mark.parametrize("destination", [{}, {"b.py": "X = 1\n"}])
@pytest.mark.parametrize(
    "code",
    [
        "try:\n    import absent\n    has = lambda: True\nexcept ImportError:\n    has = lambda: False\n",
        "def has():\n    try:\n        import absent.part\n    except ImportError:\n        return False\n",
    ],
)
def test_an_import_that_only_tries_for_a_package_moves_with_its_code(bridge, project, code, destination):
    moved(bridge({"a.py": code, "main.py": "from a import has\nprint(has())\n"} | destination), "a.py:has", "b.py")
    assert run(project, "main.py") == "False\n"


@pytest.mark.parametrize(("shown", "is_written"), [("'a.C at'", False), ("f'{P}.a.C'", False), ("'p.a.C at'", True)])
def test_a_test_that_expects_the_end_of_a_printed_module_holds_the_move_back(bridge, shown, is_written):
    files = {"p/a.py": "class C:\n    def __repr__(self): return self.__module__\n", "test_a.py": f"SHOWN = {shown}\n"}
    answer = change(bridge(IN_PACKAGE | files), "move", "p/a.py:C", "p/b.py")
    assert (answer.details["written"], "test_a.py:1 expects `C`" in answer.text) == (is_written, not is_written)


def test_a_test_of_the_module_that_a_function_is_in_holds_its_move_back(bridge):
    tools = bridge(F | {"test_a.py": "from a import f\nassert f.__module__ == 'a'\n"})
    assert "`__module__` at test_a.py:2" in blocked(tools, "f", "b.py")


def test_code_comes_before_a_class_whose_metaclass_runs_it(bridge, project):
    meta = "class Meta(type):\n    def __init__(cls, *rest): print(f())\nclass C(metaclass=Meta): ...\n"
    moved(bridge(F | {"b.py": "from a import f\n" + meta}), "f", "b.py")
    assert run(project, "b.py") == "1\n"


def test_an_extra_does_not_become_a_need_of_a_module_that_did_without(bridge):
    files = {"css.py": "import tiny\ndef f(): return tiny.x\n", "core.py": "X = 1\n"}
    tools = bridge(files | {"pyproject.toml": '[project.optional-dependencies]\ncss = ["tiny>=1"]\n'})
    assert "`tiny`, which the project's users may not have" in blocked(tools, "f", "core.py")
    tools.write({"pyproject.toml": '[project]\ndependencies = ["tiny>=1"]\n'})
    moved(tools, "f", "core.py")


@pytest.mark.parametrize(("name", "to"), [("Wide", "core.py"), ("plain", "widgets.py")])
def test_an_extra_counts_behind_another_module_too(bridge, name, to):
    files = {
        "fields.py": "import tiny\nclass Field(tiny.Base): ...\nclass Wide(Field): ...\n",
        "widgets.py": "from fields import Field\nX = Field\n",
        "core.py": "def plain(): ...\nY = plain\n",
        "pyproject.toml": '[project.optional-dependencies]\ncss = ["tiny>=1"]\n',
    }
    assert "`tiny`, which the" in blocked(bridge(files), name, to)


@pytest.mark.parametrize(
    "files",
    [
        {"tools/a.py": 'def f(): ...\nif __name__ == "__main__":\n    f()\n', "tools/b.py": "X = 1\n"},
        {"tools/a.py": "def f(): ...\n", "tools/b.py": "import c\nX = c\n", "tools/c.py": ""},
    ],
)
def test_an_import_must_suit_a_file_that_is_both_run_and_imported(bridge, files):
    tools = bridge(files | {"test_a.py": "from tools.a import f\nf()\n"})
    assert "only as a script or only as a module" in blocked(tools, "f", "tools/b.py")


def test_a_name_that_a_module_passes_on_is_not_there_before_its_import(bridge):
    files = {
        "six.py": "X = 1\n",
        "lib.py": "class F: ...\n",
        "shim.py": "import six\nfrom lib import F\n",
        "san.py": "import shim\nclass Mine(shim.F): ...\n",
        "old.py": "import san\nclass Cleaner:\n    def run(self): return san.Mine()\n",
    }
    with pytest.raises(BridgeError, match="cycle that fails at `F`"):
        change(bridge(files), "move", "Cleaner", "six.py")


@pytest.mark.parametrize(
    ("guard", "end"),
    [
        ("try:\n    import fast\nexcept ImportError:\n    ", "fast = None"),
        ("if ON:\n    fast = 1\nelse:\n    ", "raise E"),
    ],
)
def test_a_name_that_may_be_unset_is_not_imported(bridge, guard, end):
    users = "\ndef f(): return fast\ndef g(): return fast\n"
    tools = bridge({"a.py": guard + "pass" + users})
    assert "`fast` is only set under a condition" in blocked(tools, "f", "b.py")
    tools.write({"a.py": guard + end + users})
    moved(tools, "f", "b.py")


def test_code_stays_in_a_section_that_another_file_takes(bridge):
    code = "###{alone\ndef f(): ...\n###}\ndef g(): ...\n"
    tools = bridge({"a.py": code, "build.py": "print(sections(open('a.py'))['alone'])\n"})
    assert "marked `alone`, which build.py" in blocked(tools, "f", "b.py")
    moved(tools, "g", "b.py")


def test_a_name_from_a_star_import_goes_along_though_others_take_it_from_the_module(bridge, project):
    files = {"t.py": "TOKEN = 1\n", "a.py": "from t import *\ndef f(): return TOKEN\n"}
    moved(bridge(files | {"main.py": "from a import *\nprint(f(), TOKEN)\n"}), "f", "b.py")
    assert run(project, "main.py") == "1 1\n"


@pytest.mark.parametrize(
    "example",
    [
        ">>> f()\nTraceback (most recent call last):\n  ...\np.a.Oops: no",
        ">>> from p import a\n>>> a.Oops('no').args\n('no',)",
        ">>> from p.a import Oops",
    ],
)
def test_a_doctest_in_the_code_still_passes(bridge, project, example):
    code = f'class Oops(Exception): ...\ndef g():\n    """\n{example}\n    """\n'
    files = {"p/__init__.py": "", "p/a.py": code + ("def f(): raise Oops('no')\n" if "f()" in example else "")}
    tools = bridge(files | {"main.py": "import doctest, p.a\nprint(doctest.testmod(p.a).failed)\n"})
    moved(tools, "Oops", "p/b.py")
    assert run(project, "main.py") == "0\n"


@pytest.mark.parametrize("code", ["return module.__file__", "exec(compile(module.read(), 'n', 'exec'), {})"])
def test_another_module_s_file_and_namespace_do_not_tie_code_to_its_own(bridge, code):
    assert code in moved(bridge({"a.py": f"def f(module): {code}\n"}), "f", "b.py")


@pytest.mark.parametrize(
    ("settings", "to", "is_written"),
    [
        ({"m.py": "getLogger('p').setLevel(1)\n"}, "q/a.py", False),
        ({"log.yaml": "loggers:\n  p:\n    level: INFO\n"}, "q/a.py", False),
        ({"m.py": "getLogger('p').setLevel(1)\n"}, "p/b.py", True),
        ({"m.py": "print('p')\n"}, "q/a.py", True),
    ],
)
def test_a_file_s_logger_must_keep_the_settings_of_its_package(bridge, settings, to, is_written):
    files = {"p/__init__.py": "", "q/__init__.py": "", "p/a.py": "log = getLogger(__name__)\n"}
    answer = change(bridge(files | settings), "move", "p/a.py", to)
    assert (answer.details["written"], "no longer be below `p`" in answer.text) == (is_written, not is_written)


@pytest.mark.parametrize("line", ["from . import sub", "from p import sub", "from p import other as sub"])
def test_code_that_moves_to_its_package_s_own_file_still_imports_a_module_of_it(bridge, project, line):
    files = {"p/__init__.py": "", "p/sub.py": "X = 1\n", "p/other.py": "X = 1\n"}
    files |= {"p/a.py": f"{line}\ndef f(): return sub.X\n", "main.py": "from p.a import f\nprint(f())\n"}
    moved(bridge(files), "p/a.py:f", "p/__init__.py")
    assert run(project, "main.py") == "1\n"

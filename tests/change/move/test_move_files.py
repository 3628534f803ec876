import pytest
from inline_snapshot import snapshot

from pi_code_bridge.core.errors import BridgeError
from support.marked import files_of
from support.moves import blocked, moved
from support.refactors import apply, contents, plan


def errors(tools):
    answer = tools.tool("code_health", scope=".", include=["diagnostics"])
    assert answer.details["checked"]
    return [item for item in answer.details["items"] if item["severity"] == "error"]


def test_a_moved_python_file_keeps_its_own_imports(bridge, project):
    files = {
        "pkg/__init__.py": "",
        "pkg/a.py": "A = 1\n",
        "pkg/b.py": "from .a import A\n",
        "c.py": "from pkg.b import A\n",
    }
    tools = bridge(files)
    apply(tools, plan(tools, "move_file", "pkg/b.py", "pkg/d.py"))
    assert (project / "c.py").read_text() == "from pkg.d import A\n"
    made = plan(tools, "move_file", "pkg/d.py", "pkg/deep/")
    apply(tools, made)
    assert not errors(tools)
    with pytest.raises(BridgeError, match="exists already"):
        plan(tools, "move_file", "c.py", "pkg/a.py")
    with pytest.raises(BridgeError, match="outside the project"):
        plan(tools, "move_file", "c.py", "../c.py")


MOVED_IMPORTS = {
    "absolute.py": ("from shop.tax import RATE\n", "from shop.money.levy import RATE\n"),
    "aliased.py": ("import shop.tax as t\nt.RATE\n", "import shop.money.levy as t\nt.RATE\n"),
    "plain.py": (
        "import shop.tax\nshop.tax.RATE  # shop.tax.\n",
        "import shop.money.levy\nshop.money.levy.RATE  # shop.tax.\n",
    ),
    "named.py": ("from shop import tax\ntax.RATE\n", "from shop.money import levy as tax\ntax.RATE\n"),
    "shop/near.py": ("from .tax import RATE\r\n", "from .money.levy import RATE\r\n"),
    "shop/money/beside.py": ("from .. import tax as t\n", "from . import levy as t\n"),
}


def test_imports_follow_a_python_file_to_another_folder(bridge, project):
    files = {"shop/__init__.py": "", "shop/money/__init__.py": "", "shop/base.py": "ONE = 1\n", "pyproject.toml": ""}
    files["shop/tax.py"] = "from . import base\nfrom .base import ONE\n\nRATE = ONE + base.ONE\n"
    tools = bridge(files | {name: before for name, (before, _) in MOVED_IMPORTS.items()})
    apply(tools, plan(tools, "move_file", "shop/tax.py", "shop/money/levy.py"))
    assert {name: (project / name).read_bytes().decode() for name in MOVED_IMPORTS} == {
        name: after for name, (_, after) in MOVED_IMPORTS.items()
    }
    assert (project / "shop/money/levy.py").read_text().startswith("from .. import base\nfrom ..base import ONE\n")
    assert not errors(tools)
    tools.write({"both.py": "from shop import base, near\n"})
    apply(tools, plan(tools, "move_file", "shop/near.py", "shop/money/"))
    assert (project / "both.py").read_text() == "from shop import base\nfrom shop.money import near\n"


def test_a_move_may_change_only_the_case_of_a_name(bridge, project):
    tools = bridge({"cart.py": "def total(): ...\n", "main.py": "from cart import total\n"})
    made = plan(tools, "move_file", "cart.py", "Cart.py")
    assert made.status == "complete"
    apply(tools, made)
    assert contents(project) == {"Cart.py": b"def total(): ...\n", "main.py": b"from Cart import total\n"}


def test_settings_templates_and_entry_points_follow_a_python_module(bridge, no_servers):
    tools = bridge(
        files_of("""
        --- setup.cfg
        [options.entry_points]
        guard = web.middleware.frames:Guard
        --- web/__init__.py
        --- web/middleware/__init__.py
        --- web/middleware/frames.py
        class Guard: ...
        --- web/middleware/frames.pyi
        class Guard: ...
        --- web/middleware/frames_old.py
        --- web/settings.py-tpl
        MIDDLEWARE = ["web.middleware.frames.Guard", "web.middleware.frames_old.Guard"]
        --- main.py
        import web.middleware.frames
        from web.middleware import frames, frames_old

        GUARDS = ["web.middleware.frames.Guard", web.middleware.frames.Guard, frames.Guard, frames_old]
        --- Makefile
        lint:
        \tmypy web/middleware/frames.py
        --- CHANGELOG.md
        Added web.middleware.frames.
        """)
    )
    assert moved(tools, "web/middleware/frames.py", "web/security/framing.py") == snapshot("""\
--- Makefile
lint:
	mypy web/security/framing.py
--- main.py
import web.security.framing
from web.middleware import frames_old
from web.security import framing as frames

GUARDS = ["web.security.framing.Guard", web.security.framing.Guard, frames.Guard, frames_old]
--- setup.cfg
[options.entry_points]
guard = web.security.framing:Guard
--- web/security/__init__.py
--- web/security/framing.py
class Guard: ...
--- web/security/framing.pyi
class Guard: ...
--- web/settings.py-tpl
MIDDLEWARE = ["web.security.framing.Guard", "web.middleware.frames_old.Guard"]
""")


def test_a_python_package_moves_with_its_data(bridge, project):
    files = files_of("""
        --- pyproject.toml
        [project]
        name = "cart"
        [tool.setuptools]
        packages = ["cart"]
        --- cart/__init__.py
        from .sums import total
        --- cart/sums.py
        import os

        from cart import rates

        LOGO = os.path.join(os.path.dirname(__file__), "logo.png")


        def total():
            return rates.RATE
        --- cart/rates.py
        RATE = 1
        --- main.py
        import cart

        print(cart.total(), "cart.rates.RATE", "cart", "cart.length")
        """)
    assert moved(bridge(files), "cart", "basket") == snapshot("""\
--- basket/__init__.py
from .sums import total
--- basket/rates.py
RATE = 1
--- basket/sums.py
import os

from basket import rates

LOGO = os.path.join(os.path.dirname(__file__), "logo.png")


def total():
    return rates.RATE
--- main.py
import basket

print(basket.total(), "basket.rates.RATE", "cart", "cart.length")
--- pyproject.toml
[project]
name = "cart"
[tool.setuptools]
packages = ["basket"]
""")


WEB = files_of("""
    --- tsconfig.json
    {"compilerOptions": {"strict": true, "module": "preserve", "paths": {"@/*": ["./src/*"]}}}
    --- package.json
    {"scripts": {"build": "esbuild src/lib/Button.ts"}}
    --- src/styles.d.ts
    declare module "*.css";
    --- src/lib/Button.css
    --- src/lib/worker.ts
    export const size = 1;
    --- src/lib/Button.ts
    import "./Button.css";
    import { size } from "./worker.js";

    export const worker = new URL("./worker.ts", import.meta.url);
    export const Button = (scale: (n: number) => number) => scale(size);
    --- src/main.ts
    import { Button } from "@/lib/Button";

    Button((n) => n);
    export const late = () => import("./lib/Button");
    """)


def test_paths_to_and_from_a_typescript_file_follow_it(bridge, no_servers):
    assert moved(bridge(WEB), "src/lib/Button.ts", "src/ui/") == snapshot("""\
--- package.json
{"scripts": {"build": "esbuild src/ui/Button.ts"}}
--- src/main.ts
import { Button } from "@/ui/Button";

Button((n) => n);
export const late = () => import("./ui/Button");
--- src/ui/Button.ts
import "../lib/Button.css";
import { size } from "../lib/worker.js";

export const worker = new URL("../lib/worker.ts", import.meta.url);
export const Button = (scale: (n: number) => number) => scale(size);
""")


def test_a_typescript_folder_moves(bridge, no_servers):
    assert moved(bridge(WEB), "src/lib", "src/shared/ui") == snapshot("""\
--- package.json
{"scripts": {"build": "esbuild src/shared/ui/Button.ts"}}
--- src/main.ts
import { Button } from "@/shared/ui/Button";

Button((n) => n);
export const late = () => import("./shared/ui/Button");
--- src/shared/ui/Button.css
--- src/shared/ui/Button.ts
import "./Button.css";
import { size } from "./worker.js";

export const worker = new URL("./worker.ts", import.meta.url);
export const Button = (scale: (n: number) => number) => scale(size);
--- src/shared/ui/worker.ts
export const size = 1;
""")


def test_includes_and_build_files_follow_c_files(bridge, no_servers):
    tools = bridge(
        files_of("""
        --- Makefile
        OBJECTS = src/main.o src/tax.o
        src/tax.o: $(ROOT)/src/tax.c include/shop/tax.h
        --- src/CMakeLists.txt
        add_executable(shop main.c tax.c)
        --- include/shop/tax.h
        int tax(int n);
        --- src/rate.h
        #define RATE 2
        --- src/tax.c
        #include "rate.h"
        int tax(int n) { return n * RATE; }
        --- src/main.c
        #include <shop/tax.h>
        int main(void) { return tax(0); }
        """)
    )
    assert moved(tools, "src/tax.c", "src/money/levy.c") == snapshot("""\
--- Makefile
OBJECTS = src/main.o src/money/levy.o
src/money/levy.o: $(ROOT)/src/money/levy.c include/shop/tax.h
--- src/CMakeLists.txt
add_executable(shop main.c money/levy.c)
--- src/money/levy.c
#include "../rate.h"
int tax(int n) { return n * RATE; }
""")
    assert moved(tools, "include/shop/tax.h", "include/money/levy.h") == snapshot("""\
--- Makefile
OBJECTS = src/main.o src/money/levy.o
src/money/levy.o: $(ROOT)/src/money/levy.c include/money/levy.h
--- include/money/levy.h
int tax(int n);
--- src/main.c
#include <money/levy.h>
int main(void) { return tax(0); }
""")


@pytest.mark.parametrize(
    ("files", "target", "to", "reason"),
    [
        (
            {"p/__init__.py": "", "p/a.py": "", "m.py": "import importlib\nimportlib.import_module(f'p.{input()}')\n"},
            "p/a.py",
            "q/a.py",
            "put together at m.py:2",
        ),
        ({"a.py": "import os\nHERE = os.path.dirname(__file__)\n"}, "a.py", "sub/", "`__file__` at a.py:2"),
        ({"l/a.js": "", "m.js": "exports.f = (n) => require('./l/' + n);\n"}, "l/a.js", "l/old/", "pattern at m.js:1"),
        ({"p/__init__.py": "__all__ = ['a']\n", "p/a.py": ""}, "p/a.py", "p/sub/", "names the module `a`"),
        ({"p/__init__.py": "def b(): ...\n", "p/a.py": ""}, "p/a.py", "p/b.py", "one name with `b` at p/__init__.py:1"),
        (
            {"p/__init__.py": "b = 1\n", "p/a.py": "def f(): ...\n"},
            "f",
            "p/b.py",
            "one name with `b` at p/__init__.py:1",
        ),
        ({"e/package.json": '{"type": "module"}', "a.js": "exports.v = 1\n"}, "a.js", "e/", "kind of module"),
        ({"a.mjs": "export const v = 1\n"}, "a.mjs", "a.cjs", "kind of module"),
        ({"tests/conftest.py": ""}, "tests/conftest.py", "tests/shared.py", "by its name or folder"),
        ({"l/a.py": "", "t.py": r"AT = r'.*l[\\/]+a\.py:\d+'"}, "l/a.py", "m/", "pattern at t.py:1"),
        ({"l/a.js": "", "t.js": r"exports.at = /\ba\.js/;"}, "l/a.js", "l/b.js", "pattern at t.js:1"),
        ({"l/a.py": "", "hooks.yaml": r"exclude: ^l/a\.py$"}, "l/a.py", "m/", "pattern at hooks.yaml:1"),
        ({"Makefile": "S = $(wildcard src/*.c)\n", "src/a.c": "int a;\n"}, "src/a.c", "lib/", "pattern at Makefile:1"),
        (
            {"l/en.js": "export {};\n", "m.js": "export default (n) => import(`./l/${n}.js`);\n"},
            "l/en.js",
            "en.js",
            "m.js:1",
        ),
        ({"package.json": '{"main": "dist/a.js"}', "src/a.ts": "export {};\n"}, "src/a.ts", "src/b.ts", "package.json"),
    ],
)
def test_what_finds_a_file_without_naming_it_stands_in_the_way(bridge, no_servers, files, target, to, reason):
    assert reason in blocked(bridge(files), target, to)


@pytest.mark.parametrize(
    ("text", "target", "to", "expected"),
    [
        (r"a\.py$", "l/a.py", "m/", r"a\.py$"),
        (r"^l/a\.py$", "l", "m", r"^m/a\.py$"),
        (r"^l/a\.py$", "l/a.py", "l/b.py", r"^l/b\.py$"),
        (r".*l[\\/]+a\.py:\d+", "l", "m", r".*m[\\/]+a\.py:\d+"),
    ],
)
def test_a_regular_expression_goes_on_finding_the_file(bridge, project, text, target, to, expected):
    moved(bridge({"l/a.py": "", "hooks.yaml": f"exclude: {text}\n"}), target, to)
    assert (project / "hooks.yaml").read_text() == f"exclude: {expected}\n"

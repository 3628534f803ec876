import pytest

from pi_code_bridge.core.source import Source
from pi_code_bridge.syntax.modules import (
    WHOLE,
    Imported,
    add_import,
    edited,
    edits_between,
    uses,
    without_unused_imports,
)

TAX = Imported("shop.tax", "rate", "rate")
RATE = Imported("./tax", "rate", "rate")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "before", "imported", "after"),
    [
        ("a.py", '"""Doc."""\ndef f(): ...\n', TAX, '"""Doc."""\n\nfrom shop.tax import rate\n\n\ndef f(): ...\n'),
        ("a.py", "\ufeffx = 1\n", TAX, "\ufefffrom shop.tax import rate\n\nx = 1\n"),
        ("a.py", "import os\n\nfrom . import b\n", TAX, "import os\n\nfrom shop.tax import rate\n\nfrom . import b\n"),
        (
            "a.py",
            '"""Doc."""\n\n__version__ = "1"\n\nimport os\n',
            Imported("__future__", "annotations", "annotations"),
            '"""Doc."""\n\nfrom __future__ import annotations\n\n__version__ = "1"\n\nimport os\n',
        ),
        ("a.py", "from shop.tax import A, z\n", TAX, "from shop.tax import A, rate, z\n"),
        (
            "a.py",
            "from shop.tax import (\n    a,  # b\n)\n",
            TAX,
            "from shop.tax import (\n    a,  # b\n    rate,\n)\n",
        ),
        (
            "a.py",
            "import os\n",
            TAX._replace(type_only=True),
            "import os\nfrom typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from shop.tax import rate\n",
        ),
        ("a.ts", "import {z} from './z'\n", RATE, "import {rate} from './tax'\nimport {z} from './z'\n"),
        ("a.ts", 'import a, { z } from "./tax";\n', RATE, 'import a, { rate, z } from "./tax";\n'),
        (
            "a.ts",
            'import type { T } from "./tax";\n',
            RATE,
            'import type { T } from "./tax";\nimport { rate } from "./tax";\n',
        ),
        (
            "a.js",
            "'use strict';\n\nconst a = f('a');\n",
            RATE._replace(form="require"),
            "'use strict';\n\nconst { rate } = require('./tax');\n\nconst a = f('a');\n",
        ),
        (
            "a.go",
            'package a\n\nimport "os"\n',
            Imported("x.org/b", WHOLE, "b"),
            'package a\n\nimport (\n\t"os"\n\n\t"x.org/b"\n)\n',
        ),
    ],
)
def test_an_import_is_added_in_the_file_s_style(path, before, imported, after, newline):
    source = Source(path, before.replace("\n", newline).encode())
    result = add_import(source, imported, is_ours=lambda module: module.startswith("shop"))
    assert result.data.decode() == after.replace("\n", newline)
    assert edited(source, edits_between(source, result)) == result


@pytest.mark.parametrize(
    ("path", "imports", "removed", "rest", "left"),
    [
        ("a.py", "import os, re\nimport idle\n\n", "os.sep\n", "re.I\n", "import re\nimport idle\n\n"),
        ("a.py", "from a import B, c\n", "B, c\n", "X: 'TypeAlias' = 'list[B]'\n", "from a import B\n"),
        ("a.py", "import a.b\nimport a.c\n", "a.b.f()\n", "a.c.f()\n", "import a.c\n"),
        ("a.py", "from a import b, c\n", "b, c\n", "def f(b, c=c): return b\n", "from a import c\n"),
        ("a.py", "from a import B, c\n", "B, c\n", '__all__ = ["c"]\nx: "list[B]"\n', "from a import B, c\n"),
        (
            "a.py",
            "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from a import B\n\n",
            'x: "B"\n',
            "y = 1\n",
            "",
        ),
        ("a.ts", 'import a, { b } from "a";\nimport "c";\n', "b();\n", "a();\n", 'import a from "a";\nimport "c";\n'),
        ("a.ts", 'import a, { b } from "a";\n', "a();\n", "x = { b, a: 1 };\n", 'import { b } from "a";\n'),
        ("a.tsx", 'import React from "react";\n', "React.use();\n", "<p />;\n", 'import React from "react";\n'),
        ("a.js", 'const { a, b: c } = require("a");\n', "c();\n", "a();\n", 'const { a } = require("a");\n'),
        (
            "a.go",
            'package a\n\nimport (\n\t"os"\n\t"path"\n)\n\n',
            "var a = os.Args\n",
            "func f() { path := path.Base(``); os := path; _ = os }\n",
            'package a\n\nimport (\n\t"path"\n)\n\n',
        ),
    ],
)
def test_only_the_imports_that_an_edit_leaves_unused_are_removed(path, imports, removed, rest, left):
    before, after = Source(path, (imports + removed + rest).encode()), Source(path, (imports + rest).encode())
    assert without_unused_imports(before, after).data.decode() == left + rest


@pytest.mark.parametrize(
    ("path", "code", "names"),
    [
        ("a.py", "def f(a, b=b):\n    c = [d for d in d]\n    return a.x(k=c, v=e)", ["b", "d", "e"]),
        ("a.ts", "function f(a: A) { const b = { c, d: a.e }; return b as n.T }", ["A", "c", "n"]),
    ],
)
def test_a_function_s_own_variables_are_no_uses_of_the_module_s_names(path, code, names):
    assert [use.name for use in uses(Source(path, code.encode() + b"\n"))] == names

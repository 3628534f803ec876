"""Real language servers with a small project for each, and the scripted one."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from .files import write_files

USERS = 12  # files that call `tax`, besides the main one
_NUMBERS = range(USERS)


class Sample(NamedTuple):
    """`library` defines tax, Shape and Square; `main` defines total and measure. A break is (right, wrong)."""

    files: dict[str, str]
    library: str
    main: str
    own_break: tuple[str, str]  # in main
    library_break: tuple[str, str]  # in the library, and it breaks main
    new_user: tuple[str, str]  # one more file that calls tax


_PYTHON_USER = "from lib import tax\n\n\ndef use{0}() -> int:\n    return tax({0})\n"
PYTHON = Sample(
    {
        "pyproject.toml": '[project]\nname = "sample"\nversion = "0"\n',
        "lib.py": "def tax(amount: int) -> int:\n    return amount // 5\n\n\n"
        "class Shape:\n    def area(self) -> int:\n        return 0\n\n\n"
        "class Square(Shape):\n    def area(self) -> int:\n        return 4\n",
        "main.py": "from lib import Square, tax\n\n\ndef total(price: int) -> int:\n"
        "    result: int = price * 2 + tax(price)\n    return result\n\n\n"
        "def measure(square: Square) -> int:\n    return square.area()\n",
        **{f"use{n}.py": _PYTHON_USER.format(n) for n in _NUMBERS},
    },
    "lib.py",
    "main.py",
    ("tax(price)", 'tax("one")'),
    ("(amount: int)", "(amount: int, rate: int)"),
    ("fresh.py", _PYTHON_USER.format(99)),
)

_TYPESCRIPT_USER = 'import {{ tax }} from "./lib";\n\nexport function use{0}(): number {{\n  return tax({0});\n}}\n'
TYPESCRIPT = Sample(
    {
        "tsconfig.json": '{"compilerOptions": {"strict": true, "noEmit": true, "lib": ["es5"], "types": []}}\n',
        "lib.ts": "export function tax(amount: number): number {\n  return amount / 5;\n}\n\n"
        "export interface Shape {\n  area(): number;\n}\n\n"
        "export class Square implements Shape {\n  area(): number {\n    return 4;\n  }\n}\n",
        "main.ts": 'import { Square, tax } from "./lib";\n\nexport function total(price: number): number {\n'
        "  const result = price * 2 + tax(price);\n  return result;\n}\n\n"
        "export function measure(square: Square): number {\n  return square.area();\n}\n",
        **{f"use{n}.ts": _TYPESCRIPT_USER.format(n) for n in _NUMBERS},
    },
    "lib.ts",
    "main.ts",
    ("tax(price)", 'tax("one")'),
    ("(amount: number)", "(amount: number, rate: number)"),
    ("fresh.ts", _TYPESCRIPT_USER.format(99)),
)

_GO_USER = "package sample\n\nfunc Use{0}() int {{\n\treturn tax({0})\n}}\n"
GO = Sample(
    {
        "go.mod": "module sample\n\ngo 1.21\n",
        "lib.go": "package sample\n\nfunc tax(amount int) int {\n\treturn amount / 5\n}\n\n"
        "type Shape interface {\n\tarea() int\n}\n\ntype Square struct{}\n\n"
        "func (Square) area() int {\n\treturn 4\n}\n",
        "main.go": "package sample\n\nfunc total(price int) int {\n\tresult := price*2 + tax(price)\n"
        "\treturn result\n}\n\nfunc measure(square Square) int {\n\treturn square.area()\n}\n\n"
        "var All = []any{total, measure}\n",
        **{f"use{n}.go": _GO_USER.format(n) for n in _NUMBERS},
    },
    "lib.go",
    "main.go",
    ("tax(price)", 'tax("one")'),
    ("(amount int)", "(amount int, rate int)"),
    ("fresh.go", _GO_USER.format(99)),
)

_RUST_USER = "pub fn use{0}() -> i32 {{\n    crate::tax({0})\n}}\n"
RUST = Sample(
    {
        "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub fn tax(amount: i32) -> i32 {\n    amount / 5\n}\n\n"
        "pub trait Shape {\n    fn area(&self) -> i32;\n}\n\npub struct Square;\n\n"
        "impl Shape for Square {\n    fn area(&self) -> i32 {\n        4\n    }\n}\n\npub mod shop;\n"
        + "".join(f"pub mod use{n};\n" for n in _NUMBERS),
        "src/shop.rs": "use crate::{tax, Shape, Square};\n\npub fn total(price: i32) -> i32 {\n"
        "    let result = price * 2 + tax(price);\n    result\n}\n\n"
        "pub fn measure(square: Square) -> i32 {\n    square.area()\n}\n",
        **{f"src/use{n}.rs": _RUST_USER.format(n) for n in _NUMBERS},
    },
    "src/lib.rs",
    "src/shop.rs",
    # Only the compiler sees a use after a move.
    ("square.area()", "drop(square); square.area()"),
    ("(amount: i32)", "(amount: i32, _rate: i32)"),
    ("tests/fresh.rs", _RUST_USER.format(99).replace("crate", "sample")),
)

_CPP_USER = '#include "lib.hpp"\n\nint use{0}() {{\n  return tax({0});\n}}\n'
CPP = Sample(
    {
        "lib.hpp": "#pragma once\n\ninline int tax(int amount) {\n  return amount / 5;\n}\n\n"
        "struct Shape {\n  virtual int area() = 0;\n};\n\n"
        "struct Square : Shape {\n  int area() override { return 4; }\n};\n",
        "main.cpp": '#include "lib.hpp"\n\nint total(int price) {\n  int result = price * 2 + tax(price);\n'
        "  return result;\n}\n\nint measure(Square square) {\n  return square.area();\n}\n",
        **{f"use{n}.cpp": _CPP_USER.format(n) for n in _NUMBERS},
    },
    "lib.hpp",
    "main.cpp",
    ("tax(price)", 'tax("one")'),
    ("(int amount)", "(int amount, int rate)"),
    ("fresh.cpp", _CPP_USER.format(99)),
)

SAMPLES = {
    "ty": PYTHON,
    "pyright": PYTHON,
    "tsc": TYPESCRIPT,
    "typescript-language-server": TYPESCRIPT,
    "gopls": GO,
    "rust-analyzer": RUST,
    "clangd": CPP,
}
_PROGRAMS = {"ty": None, "tsc": None, "pyright": "pyright-langserver"}


@cache
def _is_installed(program):
    """rustup puts a `rust-analyzer` on PATH that only fails until the component is added."""
    path, offline = shutil.which(program), os.environ | {"RUSTUP_AUTO_INSTALL": "0"}
    if path and program == "rust-analyzer":
        return subprocess.run([path, "--version"], capture_output=True, env=offline, check=False).returncode == 0
    return bool(path)


def require(server):
    """Skips the test where the server is not installed; in CI that is a failure. `.ci/servers` installs them all."""
    program = _PROGRAMS.get(server, server)
    if program and not _is_installed(program):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


def configure(home, servers):
    """Writes the global lsp settings."""
    write_files(Path(home, "agent"), {"extensions/lsp/config.json": json.dumps({"lsp": servers})})


def sample_files(server, project):
    files = dict(SAMPLES[server].files)
    if units := [name for name in files if name.endswith(".cpp")]:
        commands = [{"directory": str(project), "file": name, "arguments": ["c++", "-c", name]} for name in units]
        files["compile_commands.json"] = json.dumps(commands)
    return files


def open_sample(bridge, server, project, home, **options):
    """The `bridge` fixture on the server's sample project, trusted, with that server chosen."""
    require(server)
    configure(home, {server: {}})
    return bridge(sample_files(server, project), **{"approved": True, **options})


def errors(tools, file):
    answer = tools.tool("lsp", operation="diagnostics", filePath=file)
    assert answer.status == "complete", answer.text
    return sum(item["severity"] == "error" for item in answer.details["items"])


def fake(log, extensions=(".py",), timeout=20, **script):
    """A settings entry for fake_server.py, which says what `script` may hold. It appends what it gets to `log`."""
    command = [sys.executable, "-I", str(Path(__file__).with_name("fake_server.py")), str(log), json.dumps(script)]
    return {"command": command, "extensions": list(extensions), "timeout": timeout}


def received(log, method=None):
    """The messages that the fake server has got."""
    lines = Path(log).read_text().split("\n")[:-1] if Path(log).exists() else []
    return [message for message in map(json.loads, lines) if method in (None, message.get("method"))]

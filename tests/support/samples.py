"""A small project for each language with a tested server, all of one shape."""

from typing import NamedTuple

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


def _sample(library, main, user, own_break, library_break, others=None):
    """`library` and `main` are (name, text); so is `user`, with ~ for a number."""
    users = [tuple(part.replace("~", str(n)) for part in user) for n in (*_NUMBERS, 99)]
    files = dict([library, main, *users[:-1]]) | (others or {})
    return Sample(files, library[0], main[0], own_break, library_break, users[-1])


_WRONG_TYPE = ("tax(price)", 'tax("one")')
_ONE_TOO_MANY = ("tax(price)", "tax(price, 1)")

JAVASCRIPT = _sample(
    (
        "lib.js",
        "/** @param {number} amount */\nexport function tax(amount) {\n  return amount / 5;\n}\n\n"
        "export class Shape {\n  area() {\n    return 0;\n  }\n}\n\n"
        "export class Square extends Shape {\n  area() {\n    return 4;\n  }\n}\n",
    ),
    (
        "main.js",
        'import { Square, tax } from "./lib";\n\n/** @param {number} price */\nexport function total(price) {\n'
        "  const result = price * 2 + tax(price);\n  return result;\n}\n\n"
        "/** @param {Square} square */\nexport function measure(square) {\n  return square.area();\n}\n",
    ),
    ("use~.js", 'import { tax } from "./lib";\n\nexport const use~ = () => tax(~);\n'),
    _WRONG_TYPE,
    ("{number}", "{string}"),
    {"jsconfig.json": '{"compilerOptions": {"checkJs": true, "lib": ["es5"], "types": []}}\n'},
)

C = _sample(
    (
        "lib.h",
        "#pragma once\n\nstatic inline int tax(int amount) {\n  return amount / 5;\n}\n\n"
        "struct Shape {\n  int sides;\n};\n\nstruct Square {\n  int area;\n};\n",
    ),
    (
        "main.c",
        '#include "lib.h"\n\nint total(int price) {\n  int result = price * 2 + tax(price);\n  return result;\n}\n\n'
        "int measure(struct Square square) {\n  return square.area;\n}\n",
    ),
    ("use~.c", '#include "lib.h"\n\nint use~(void) {\n  return tax(~);\n}\n'),
    _ONE_TOO_MANY,
    ("(int amount)", "(int amount, int rate)"),
)


def _components(extension, template):
    script = '<script setup lang="ts">' if extension == "vue" else '<script lang="ts">'
    main = TYPESCRIPT.files["main.ts"].replace("export ", "")
    return _sample(
        ("lib.ts", TYPESCRIPT.files["lib.ts"]),
        (f"Main.{extension}", f"{script}\n{main}</script>\n\n{template % 'total(1) + measure(new Square())'}\n"),
        (f"Use~.{extension}", f'{script}\nimport {{ tax }} from "./lib";\n</script>\n\n{template % "tax(~)"}\n'),
        _WRONG_TYPE,
        TYPESCRIPT.library_break,
        {
            ".gitignore": "node_modules\n",
            "package.json": f'{{"type": "module", "dependencies": {{"{extension}": "*"}}}}\n',
            "tsconfig.json": '{"compilerOptions": {"strict": true, "noEmit": true, "lib": ["es2022", "dom"]}}\n',
        },
    )


VUE = _components("vue", "<template>\n  <p>{{ %s }}</p>\n</template>")
SVELTE = _components("svelte", "<p>{%s}</p>")

JAVA = _sample(
    (
        "src/shop/Lib.java",
        "package shop;\n\nclass Lib {\n  static int tax(int amount) {\n    return amount / 5;\n  }\n\n"
        "  interface Shape {\n    int area();\n  }\n\n"
        "  static class Square implements Shape {\n    public int area() {\n      return 4;\n    }\n  }\n}\n",
    ),
    (
        "src/shop/Main.java",
        "package shop;\n\nclass Main {\n  int total(int price) {\n    int result = price * 2 + Lib.tax(price);\n"
        "    return result;\n  }\n\n  int measure(Lib.Square square) {\n    return square.area();\n  }\n}\n",
    ),
    ("src/shop/Use~.java", "package shop;\n\nclass Use~ {\n  int use() {\n    return Lib.tax(~);\n  }\n}\n"),
    _WRONG_TYPE,
    ("(int amount)", "(int amount, int rate)"),
)

KOTLIN = _sample(
    (
        "src/Lib.kt",
        "package shop\n\nfun tax(amount: Int): Int {\n    return amount / 5\n}\n\n"
        "interface Shape {\n    fun area(): Int\n}\n\n"
        "class Square : Shape {\n    override fun area(): Int = 4\n}\n",
    ),
    (
        "src/Main.kt",
        "package shop\n\nfun total(price: Int): Int {\n    val result = price * 2 + tax(price)\n"
        "    return result\n}\n\nfun measure(square: Square): Int {\n    return square.area()\n}\n",
    ),
    ("src/Use~.kt", "package shop\n\nfun use~(): Int {\n    return tax(~)\n}\n"),
    _WRONG_TYPE,
    ("(amount: Int)", "(amount: Int, rate: Int)"),
)

CSHARP = _sample(
    (
        "Lib.cs",
        "static class Lib {\n  public static int tax(int amount) {\n    return amount / 5;\n  }\n}\n\n"
        "interface Shape {\n  int area();\n}\n\nclass Square : Shape {\n  public int area() {\n    return 4;\n  }\n}\n",
    ),
    (
        "Shop.cs",
        "class Shop {\n  public int total(int price) {\n    int result = price * 2 + Lib.tax(price);\n"
        "    return result;\n  }\n\n  public int measure(Square square) {\n    return square.area();\n  }\n}\n",
    ),
    ("Use~.cs", "class Use~ {\n  public int use() {\n    return Lib.tax(~);\n  }\n}\n"),
    _WRONG_TYPE,
    ("(int amount)", "(int amount, int rate)"),
    {
        "sample.csproj": '<Project Sdk="Microsoft.NET.Sdk">\n'
        "  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>\n</Project>\n"
    },
)

PHP = _sample(
    (
        "lib.php",
        "<?php\n\nfunction tax(int $amount): int {\n  return intdiv($amount, 5);\n}\n\n"
        "interface Shape {\n  function area(): int;\n}\n\n"
        "class Square implements Shape {\n  function area(): int {\n    return 4;\n  }\n}\n",
    ),
    (
        "main.php",
        "<?php\n\nfunction total(int $price): int {\n  $result = $price * 2 + tax($price);\n  return $result;\n}\n\n"
        "function measure(Square $square): int {\n  return $square->area();\n}\n",
    ),
    ("use~.php", "<?php\n\nfunction use~(): int {\n  return tax(~);\n}\n"),
    ("tax($price)", "tax([])"),
    ("(int $amount)", "(int $amount, int $rate)"),
)

LUA = _sample(
    (
        "lib.lua",
        "local lib = {}\n\n---@param amount number\nfunction lib.tax(amount)\n  return amount / 5\nend\n\n"
        "---@class Shape\nlocal Shape = {}\n\nfunction Shape:area()\n  return 0\nend\n\n"
        "---@class Square: Shape\nlocal Square = {}\n\nfunction Square:area()\n  return 4\nend\n\nreturn lib\n",
    ),
    (
        "main.lua",
        'local lib = require("lib")\n\nlocal function total(price)\n  local result = price * 2 + lib.tax(price)\n'
        "  return result\nend\n\n---@param square Square\nlocal function measure(square)\n  return square:area()\n"
        "end\n\nreturn { total, measure }\n",
    ),
    ("use~.lua", 'local lib = require("lib")\n\nreturn lib.tax(~)\n'),
    _WRONG_TYPE,
    ("number\nfunction lib.tax(amount)", "number\n---@param rate number\nfunction lib.tax(amount, rate)"),
)

DART = _sample(
    (
        "lib/lib.dart",
        "int tax(int amount) {\n  return amount ~/ 5;\n}\n\nabstract class Shape {\n  int area();\n}\n\n"
        "class Square implements Shape {\n  int area() => 4;\n}\n",
    ),
    (
        "lib/main.dart",
        "import 'lib.dart';\n\nint total(int price) {\n  final result = price * 2 + tax(price);\n"
        "  return result;\n}\n\nint measure(Square square) {\n  return square.area();\n}\n",
    ),
    ("lib/use~.dart", "import 'lib.dart';\n\nint use~() => tax(~);\n"),
    _WRONG_TYPE,
    ("(int amount)", "(int amount, int rate)"),
    {
        "pubspec.yaml": "name: sample\nenvironment:\n  sdk: ^3.0.0\n",
        ".dart_tool/package_config.json": '{"configVersion": 2, "packages": '
        '[{"name": "sample", "rootUri": "../", "packageUri": "lib/", "languageVersion": "3.0"}]}',
    },
)

BASH = _sample(
    (
        "lib.sh",
        "#!/bin/bash\n\n# Prints a fifth of the amount.\ntax() { # amount\n  echo $(($1 / 5))\n}\n\nexport rate=5\n",
    ),
    (
        "main.sh",
        '#!/bin/bash\nsource ./lib.sh\n\ntotal() {\n  tax "$1"\n}\n\nmeasure() {\n  echo "$rate"\n}\n',
    ),
    ("use~.sh", "source ./lib.sh\ntax ~\n"),
    ('tax "$1"', 'if tax "$1"'),
    ("export rate=5", "export other=5"),
)

R = _sample(
    ("R/lib.R", "tax <- function(amount) {\n  amount / 5\n}\n"),
    (
        "R/main.R",
        "total <- function(price) {\n  result <- price * 2 + tax(price)\n  result\n}\n\n"
        "measure <- function(square) {\n  square$area\n}\n",
    ),
    ("R/use~.R", "use~ <- function() {\n  tax(~)\n}\n"),
    ("tax(price)", "tax(price))"),
    ("tax <-", "other <-"),
    {"DESCRIPTION": "Package: sample\nVersion: 0.1\n"},
)

YAML = Sample(
    {"main.yaml": "rates: &tax\n  amount: 5\ntotal: *tax\nmeasure: 4\n"},
    "main.yaml",
    "main.yaml",
    ("measure", "total"),
    None,
    None,
)

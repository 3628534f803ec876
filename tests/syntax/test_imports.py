import os

import pytest

from pi_code_bridge.syntax.extract import facts
from pi_code_bridge.syntax.imports import possible_targets, resolve_import
from pi_code_bridge.workspace.reading import read_source
from pi_code_bridge.workspace.tree import FileTree
from support.files import write_files


@pytest.fixture
def check(project):
    """Takes the other files, the importer's path, and the files that each statement, alone in it, must give."""

    def run(files, importer, expected):
        tree, found = FileTree(str(project), watch=False), {}
        for statement in expected:
            write_files(project, {**files, importer: statement + "\n"})
            snapshot, source = tree.snapshot(), read_source(str(project / importer))
            assert facts(source).imports, statement
            paths = [path for imported in facts(source).imports for path in resolve_import(snapshot, source, imported)]
            found[statement] = " ".join(os.path.relpath(path, project).replace(os.sep, "/") for path in paths)
        assert found == expected

    return run


def empty(paths):
    return dict.fromkeys(paths.split(), "")


def test_python(check):
    files = empty("src/shop/__init__.py src/shop/json.py src/shop/a/__init__.py src/shop/a/b.py src/shop/stub.pyi")
    files |= empty("src/plain/tool.py libs/tax/pyproject.toml libs/tax/src/tax/__init__.py")
    expected = {
        "import json": "",
        "import shop.json": "src/shop/json.py",
        "from shop import a, name": "src/shop/a/__init__.py src/shop/__init__.py",
        "from . import b": "src/shop/a/b.py",
        "from . import name": "src/shop/a/__init__.py",
        "from .b import *": "src/shop/a/b.py",
        "from ..stub import x": "src/shop/stub.pyi",
        "from plain import tool": "src/plain/tool.py",
        "import tax": "libs/tax/src/tax/__init__.py",
        "from .missing import x": "",
    }
    check(files, "src/shop/a/main.py", expected)
    check(files, "tests/test_shop.py", {"from shop.a.b import x": "src/shop/a/b.py"})


def test_node(check):
    files = empty("app/src/a.ts app/src/b/index.tsx app/src/c.js app/src/c.css app/src/lib/d.ts app/shared/e.ts")
    files |= empty("ui/src/index.ts ui/src/parts/row.ts ui/dist/index.js old/main.js old/extra.js")
    files |= {
        "base.json": '\ufeff{ // shared\n"compilerOptions": {"baseUrl": "app", /* */ '
        '"paths": {"@/*": ["src/lib/*"],},}}',
        "app/tsconfig.json": '{"extends": ["../base", "./tsconfig.json"]}',
        "app/package.json": '{"imports": {"#e": "./shared/e.ts"}}',
        "ui/package.json": '{"name": "@shop/ui", '
        '"exports": {".": {"import": "./dist/index.js"}, "./*": "./dist/parts/*.js"}}',
        "old/package.json": '{"name": "old", "main": "main.js"}',
        "bad/package.json": '{"name": ',
    }
    expected = {
        "import './a'": "app/src/a.ts",
        "import './a.js'": "app/src/a.ts",
        "export * from './b'": "app/src/b/index.tsx",
        "require('./c')": "app/src/c.js",
        "import('./c.css?inline')": "app/src/c.css",
        "import '@/d'": "app/src/lib/d.ts",
        "import 'shared/e'": "app/shared/e.ts",
        "import '#e'": "app/shared/e.ts",
        "import '@shop/ui'": "ui/src/index.ts",
        "import '@shop/ui/row'": "ui/src/parts/row.ts",
        "import 'old'": "old/main.js",
        "import 'old/extra'": "old/extra.js",
        "import '../../old'": "old/main.js",
        "import 'react'": "",
        "import 'a'": "",
    }
    check(files, "app/src/main.ts", expected)


def test_go(check):
    files = empty("money/a.go money/b.go money/a_test.go tools/lint/c.go")
    files |= {"go.mod": "module example.com/shop\r\n", "tools/go.mod": "module example.com/shop/v2\n"}
    expected = {
        'import "example.com/shop/money"': "money/a.go money/b.go",
        'import "example.com/shop/v2/lint"': "tools/lint/c.go",
        'import "example.com/shopping/money"': "",
        'import "money"': "",
    }
    check(files, "main.go", expected)


def test_rust(check):
    files = empty(
        "app/src/lib.rs app/src/a/mod.rs app/src/a/b/c.rs app/src/a/d.rs app/src/e.rs tax/rates.rs tax/root.rs"
    )
    files |= {
        "app/Cargo.toml": '[package]\nname = "app"',
        "tax/Cargo.toml": '[package]\nname = "shop-tax"\n[lib]\npath = "root.rs"',
    }
    expected = {
        "mod c;": "app/src/a/b/c.rs",
        "use self::c::X;": "app/src/a/b/c.rs",
        "use super::{d, X};": "app/src/a/d.rs app/src/a/mod.rs",
        "use super::super::X;": "app/src/lib.rs",
        "use crate::{a::d::X, e::inline::Y};": "app/src/a/d.rs app/src/e.rs",
        "use shop_tax::rates::*;": "tax/rates.rs",
        "use std::fmt;": "",
        "mod tests { use super::*; }": "",
        "mod tests { use super::super::d; }": "app/src/a/d.rs",
    }
    check(files, "app/src/a/b.rs", expected)
    check(
        empty("app/tests/common/mod.rs"),
        "app/tests/it.rs",
        {"mod common;": "app/tests/common/mod.rs", "use app::e;": "app/src/e.rs"},
    )


def test_solidity(check):
    files = empty("src/A.sol lib/oz/contracts/B.sol lib/forge-std/src/Test.sol lib/m/C.sol")
    files |= {"remappings.txt": "@oz/=lib/oz/contracts/\r\n", "foundry.toml": 'remappings = ["math/=lib/m/"]'}
    expected = {
        'import "./A.sol";': "src/A.sol",
        'import "src/A.sol";': "src/A.sol",
        'import {B} from "@oz/B.sol";': "lib/oz/contracts/B.sol",
        'import "math/C.sol";': "lib/m/C.sol",
        'import "forge-std/Test.sol";': "lib/forge-std/src/Test.sol",
        'import "@other/B.sol";': "",
    }
    check(files, "src/Main.sol", expected)


@pytest.mark.parametrize(
    ("paths", "importer", "expected"),
    [
        (
            "src/time.h include/shop/a.h",
            "src/x/a.c",
            {'#include "../time.h"': "src/time.h", "#include <shop/a.h>": "include/shop/a.h"},
        ),
        ("os/time.h", "os/a.c", {'#include "time.h"': "os/time.h", "#include <time.h>": ""}),
        (
            "main/shop/A.java",
            "test/T.java",
            {"import shop.A;": "main/shop/A.java", "import static shop.A.b;": "main/shop/A.java"},
        ),
        ("main/shop/A.java", "T.kt", {"import shop.A as B": "main/shop/A.java", "import other.A": ""}),
        ("lib/shop/json.rb", "lib/shop/a.rb", {'require "shop/json"': "lib/shop/json.rb", 'require "json"': ""}),
        ("lib/shop/json.rb", "lib/shop/a.rb", {'require_relative "json"': "lib/shop/json.rb"}),
        (
            "lua/shop/init.lua lua/shop/a.lua",
            "b.lua",
            {'require "shop"': "lua/shop/init.lua", 'require("shop.a")': "lua/shop/a.lua"},
        ),
        ("lib/my_shop/logger.ex", "a.ex", {"alias MyShop.Logger": "lib/my_shop/logger.ex", "require Logger": ""}),
        ("src/Shop/Tax.hs", "A.hs", {"import Shop.Tax (levy)": "src/Shop/Tax.hs"}),
        ("bin/a.sh", "bin/b.sh", {'source "$(dirname "$0")/a.sh"': "bin/a.sh"}),
        ("parts/_a.scss", "b.scss", {'@use "parts/a";': "parts/_a.scss", '@use "sass:math";': ""}),
        (
            "static/a.css",
            "a.html",
            {'<link href="/a.css?v=1">': "static/a.css", '<link href="https://example.com/a.css">': ""},
        ),
    ],
)
def test_by_path_or_qualified_name(check, paths, importer, expected):
    check(empty(paths), importer, expected)


def test_php_and_dart_manifests(check):
    files = {"composer.json": '{"autoload": {"psr-4": {"Shop\\\\": "src/"}}}', "pubspec.yaml": "name: shop\n"}
    files |= empty("src/Money/Tax.php boot.php lib/tax.dart")
    php = {"<?php use Shop\\Money\\Tax;": "src/Money/Tax.php", "<?php require __DIR__ . '/boot.php';": "boot.php"}
    check(files, "a.php", php)
    check(files, "test/a.dart", {"import 'package:shop/tax.dart';": "lib/tax.dart", "import 'package:b/tax.dart';": ""})


@pytest.mark.parametrize(
    "alias",
    [
        "{ '@': path.resolve(__dirname, './src'), lib: `${root}/src/lib` }",
        '{\n // ours\n "@": fileURLToPath(new URL("./src", import.meta.url)),\n lib: join(here, "src", "lib"),\n}',
        "[{ find: '@', replacement: '/src' }, { find: 'lib', replacement: resolve('src/lib') }]",
    ],
)
def test_an_alias_that_only_the_bundler_knows(check, alias):
    files = {"vite.config.js": f"export default {{ resolve: {{ alias: {alias} }} }}", "src/lib/x.js": ""}
    check(
        files, "src/a.js", {"import '@/lib/x'": "src/lib/x.js", "import 'lib/x'": "src/lib/x.js", "import '@x/x'": ""}
    )


def test_an_unresolved_import_may_be_the_projects_unless_a_dependency_has_its_name(project):
    text = "import '~/lib/x'; import 'lib/x'; import '@acme/x'; import 'x'; import '@/none'"
    write_files(project, {"package.json": '{"dependencies": {"@acme/x": "1"}}', "src/lib/x.js": "", "a.js": text})
    snapshot, source = FileTree(str(project), watch=False).snapshot(), read_source(str(project / "a.js"))
    found = [possible_targets(snapshot, source, imported) for imported in facts(source).imports]
    assert found == [[str(project / "src/lib/x.js")]] * 2 + [[]] * 3


@pytest.mark.parametrize(
    ("arriving", "expected"),
    [
        ("shop/other.py", "shop/__init__.py"),
        ("shop/cart.py", "shop/cart.py"),
        ("shop/cart/__init__.py", "shop/cart/__init__.py"),
        ("app/shop.py", "app/shop.py"),
    ],
)
def test_a_python_import_follows_files_that_come_and_go(project, arriving, expected):
    write_files(project, {"shop/__init__.py": "", "app/main.py": "from shop import cart\n"})
    tree, source = FileTree(str(project), watch=False), read_source(str(project / "app/main.py"))

    def named():
        return resolve_import(tree.snapshot(), source, facts(source).imports[0])

    before = named()
    write_files(project, {arriving: ""})
    assert named() == [str(project / expected)]
    (project / arriving).unlink()
    assert named() == before == [str(project / "shop/__init__.py")]

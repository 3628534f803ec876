"""Each way to export a function from a script, with each way to take it. Node runs the result."""

import subprocess

import pytest

from support.refactors import change
from support.servers import choose

BODY = "(a, b) { return a - b }\n"
EXPORTS = {
    "a member": {"m.js": f"function tax{BODY}exports.tax = tax\n"},
    "a key": {"m.js": f"function tax{BODY}module.exports = {{ tax: tax }}\n"},
    "a getter": {"m.js": f"function tax{BODY}Object.defineProperty(exports, 'tax', {{ get: () => tax }})\n"},
    "a function with a name of its own": {"m.js": f"exports.tax = function m_tax{BODY}"},
    "a declaration in another file": {
        "m.js": f"function tax{BODY}module.exports = {{ tax }}\n",
        "m.d.ts": "export { tax } from './types'\n",
        "types.d.ts": "export declare function tax(a: number, b: number): number\n",
    },
}
USERS = [
    "const { tax } = require('./m')\nexports.got = tax(3, 1)",
    "const { tax: other } = require('./m')\nexports.got = other(3, 1)",
    "var tax = require('./m').tax\nexports.got = tax(3, 1)",
    "const m = require('./m')\nconst tax = m.tax\nexports.got = tax(3, 1)",
    "exports.got = require('./m').tax(3, 1)",
    "function get() { const m = require('./m'); return m.tax(3, 1) }\nexports.got = get()",
    "let m\nm = require('./m')\nexports.got = m.tax(3, 1)",
]
PASSED_ON = {
    "member.js": "exports.tax = require('./m').tax\n",
    "key.js": "const m = require('./m')\nmodule.exports = { tax: m.tax }\n",
    "whole.js": "module.exports = require('./m')\n",
}


def assert_all_still_work(tools, files, users, operation):
    tools.write(files | {f"u{number}.js": f"{code}\n" for number, code in enumerate(users)})
    target = f"m.js:1:{files['m.js'].index('tax') + 1}"
    answer = change(tools, operation, target, {"rename": "levy", "signature": "2, 1"}[operation])
    assert answer.details["written"], answer.text
    script = f"for (let n = 0; n < {len(users)}; n++) console.log(require('./u' + n).got)"
    ran = subprocess.run(["node", "-e", script], cwd=tools.cwd, capture_output=True, text=True)
    assert ran.stdout.split() == ["2"] * len(users), ran.stderr


@pytest.mark.parametrize("operation", ["rename", "signature"])
@pytest.mark.parametrize("export", EXPORTS)
def test_without_a_server(serverless, export, operation):
    assert_all_still_work(serverless(), EXPORTS[export], USERS, operation)


@pytest.mark.parametrize(
    ("server", "export", "operation"),
    [
        ("typescript-language-server", "a member", "rename"),
        ("tsc", "a key", "rename"),
        ("tsc", "a function with a name of its own", "signature"),
        ("tsc", "a declaration in another file", "signature"),
    ],
)
def test_with_a_server_that_sees_through_what_passes_it_on(bridge, home, server, export, operation):
    choose(home, server)
    users = [*USERS, *(f"const all = require('./{name}')\nexports.got = all.tax(3, 1)" for name in PASSED_ON)]
    assert_all_still_work(bridge(approved=True), EXPORTS[export] | PASSED_ON, users, operation)


@pytest.mark.parametrize("value", ["[3, 1]", "function () {}"])
def test_a_variable_that_is_exported_as_it_is_set(serverless, project, value):
    files = {"m.js": f"const tax = exports.tax = {value}\n", "u.js": "const { tax } = require('./m')\n"}
    change(serverless(files), "rename", "m.js:1:7", "levy")
    assert {path: (project / path).read_text() for path in files} == {
        path: text.replace("tax", "levy") for path, text in files.items()
    }


def test_a_function_is_not_the_export_that_has_its_name(serverless, project):
    code = "function tax(a, b) {}\nfunction other(a, b) {}\nexports.tax = other\n"
    user = "const m = require('./m')\nm.tax(3, 1)\n"
    assert change(serverless({"m.js": code, "u.js": user}), "signature", "m.js:1:10", "b, a").details["written"]
    assert (project / "u.js").read_text() == user


@pytest.mark.parametrize(
    "files",
    [
        {"m.js": f"function tax{BODY}exports.tax = tax\n", "u.js": "module.exports = { levy: require('./m').tax }\n"},
        {
            "m.js": f"const all = {{ tax{BODY}}}\nall.tax(1, 2)\nmodule.exports = all\n",
            "u.js": "const { tax } = require('./m')\ntax(3, 1)\n",
        },
    ],
)
def test_a_name_that_is_not_followed_holds_a_signature_back(serverless, files):
    answer = change(serverless(files), "signature", "tax", "b, a")
    assert (answer.details["written"], "u.js" in answer.text) == (False, True)


def test_one_file_declares_the_whole_package(bridge):
    files = {
        "m.js": f"function tax{BODY}exports.tax = tax\n",
        "index.js": PASSED_ON["member.js"],
        "index.d.ts": "export declare function tax(a: number, b: number): number\n",
    }
    user = "const all = require('./index')\nexports.got = all.tax(3, 1)"
    assert_all_still_work(bridge(), files, [user], "rename")
    rival = {"m.js": files["m.js"], "other.js": files["m.js"], "u0.js": user}
    assert "u0.js" in change(bridge(files | rival), "signature", "m.js:tax", "b, a").text


@pytest.mark.parametrize(
    "code", ["exports.cached = wrap(function tax(a, b) {})", "function make() { return function tax(a, b) {} }"]
)
def test_a_function_that_is_handed_on_where_it_is_written_keeps_its_parameters(serverless, code):
    assert "handed on" in change(serverless({"m.js": code}), "signature", "tax", "b, a").text


@pytest.mark.parametrize(
    "more",
    [{"u.js": "const all = require('./key')\ncheck(all, { tax: Function })\n"}, {"package.json": '{"main": "key.js"}'}],
)
def test_the_key_of_an_entry_point_or_of_a_module_that_is_used_as_one_object_is_in_doubt(serverless, more):
    files = EXPORTS["a member"] | PASSED_ON | more
    assert "key.js" in change(serverless(files), "rename", "m.js:tax", "levy").text


MODULE = {
    "m.mjs": f"export function tax{BODY}export default {{ tax }}\n",
    "kept.mjs": "import * as m from './m.mjs'\nexport const { tax } = m\n",
    "given.mjs": "import * as m from './m.mjs'\nexport const tax = m.tax\n",
}


@pytest.mark.parametrize("tools_on", ["bridge", "serverless"])
def test_a_shorthand_hides_no_dynamic_import(request, project, tools_on):
    users = [
        "const { tax } = await import('./m.mjs')\nconsole.log(tax(3, 1))",
        "const m = await import('./m.mjs')\nconsole.log(m.tax(3, 1))",
        "console.log((await import('./m.mjs')).tax(3, 1))",
        "import { tax } from './kept.mjs'\nconsole.log(tax(3, 1))",
        "import { tax } from './given.mjs'\nconsole.log(tax(3, 1))",
    ]
    files = {f"u{number}.mjs": code for number, code in enumerate(users)}
    tools = request.getfixturevalue(tools_on)(MODULE | files)
    assert change(tools, "rename", "m.mjs:tax", "levy").details["written"]
    script = "".join(f"await import('./{name}');" for name in files)
    ran = subprocess.run(["node", "--input-type=module", "-e", script], cwd=project, capture_output=True, text=True)
    assert ran.stdout.split() == ["2"] * len(users), ran.stderr

    tools.write({"late.mjs": "import('./m.mjs').then((m) => m.levy(3, 1))\n"})
    tools.write({"key.mjs": "import { levy } from './m.mjs'\nexport const all = { levy }\n"})
    assert "late.mjs" in change(tools, "rename", "m.mjs:levy", "tax").text


@pytest.mark.parametrize(
    ("operation", "to", "line"), [("rename", "levy", "{ 'levy' as t } from './m.mjs'"), ("move", "n.mjs", "./n.mjs")]
)
def test_a_name_that_is_imported_in_quotes(serverless, project, operation, to, line):
    files = {"m.mjs": f"export function tax{BODY}", "u.mjs": "import { 'tax' as t } from './m.mjs'\n"}
    change(serverless(files), operation, "m.mjs:tax", to)
    assert line in (project / "u.mjs").read_text()


@pytest.mark.parametrize(
    "files",
    [
        {"m.js": "class Cart { tax() {} }\n"},
        {"m.js": "exports.Cart = class Cart { tax() {} }\n", "u.js": "require('./long')\n"},
    ],
)
def test_a_script_with_long_lines_is_no_bundle_if_it_is_tied_to_the_project(serverless, files):
    long = f"var rates = [{'1234,' * 800}]\nnew Cart().tax()\n"
    assert "build output" not in change(serverless(files | {"long.js": long}), "rename", "Cart.tax", "levy").text


@pytest.mark.parametrize(("given", "is_written"), [("", True), ("Array", False)])
def test_a_built_in_object_s_method_is_not_a_class_s(serverless, given, is_written):
    files = {"m.js": "export class M { static from(x) {} }\nM.from(1)\n", "a.js": f"({given}) => Array.from([1])\n"}
    assert change(serverless(files), "rename", "M.from", "of").details["written"] == is_written

"""JavaScript's other names for an export. `«old¦new»` is rewritten text."""

import pytest

from support.versions import versions

F = "function f(«a, b¦b, a») { return a - b }\n"
CLASS = "class f { constructor(«a, b¦b, a») {} }\n"
CALL = "(«3, 1¦1, 3»)\n"
DEFAULT, WHOLE = f"--- a.mjs\nexport default {F}", f"--- a.js\n{F}module.exports = f\n"

WRITTEN = {
    "require under another name": f'{WHOLE}--- m.js\nconst g = require("./a")\ng{CALL}',
    "a member of exports": f'--- a.js\n{F}exports.f = f\n--- m.js\nconst a = require("./a")\na.f{CALL}',
    "a default in a file that is named as a crate's root": f"--- x/lib.mjs\nexport default {F}"
    f'--- y/m.mjs\nimport g from "#lib.mjs"\ng{CALL}--- package.json\n{{"imports": {{"#*": "./x/*"}}}}\n',
    "a required module that is exported under another name": f'{WHOLE}--- i.js\nconst f = require("./a")\n'
    f'module.exports = {{ g: f }}\n--- m.js\nconst all = require("./i")\nall.g{CALL}',
    "an import of CommonJS": f'{WHOLE}--- m.mjs\nimport g from "./a.js"\ng{CALL}',
    "a namespace's default": f'{DEFAULT}--- m.mjs\nimport * as all from "./a.mjs"\nall.default{CALL}',
    "a default that is passed on": f'{DEFAULT}--- i.mjs\nexport {{ default }} from "./a.mjs"\n'
    f'--- m.mjs\nimport g from "./i.mjs"\ng{CALL}',
    "an import that becomes the default": f'--- a.mjs\nexport {F}--- i.mjs\nimport {{ f }} from "./a.mjs"\n'
    f'export default f\n--- m.mjs\nimport g from "./i.mjs"\ng{CALL}',
    "an import that is exported under another name": f'--- a.mjs\nexport {F}--- i.mjs\nimport {{ f }} from "./a.mjs"\n'
    f'export {{ f as g }}\n--- m.mjs\nimport {{ g }} from "./i.mjs"\ng{CALL}',
    "a subclass of a required class": f'--- a.js\n{CLASS}module.exports = f\n--- m.js\nconst G = require("./a")\n'
    f"class H extends G {{}}\nnew H{CALL}",
    "a subclass of a renamed default": f"--- a.mjs\nexport default {CLASS}"
    '--- i.mjs\nexport { default as G } from "./a.mjs"\n'
    f'--- m.mjs\nimport {{ G }} from "./i.mjs"\nclass H extends G {{}}\nnew H{CALL}',
    "a subclass of a class that Python renamed": "--- a.py\nclass f:\n    def __init__(self, «a, b¦b, a»): ...\n"
    f"--- i.py\nfrom a import f as G\n--- m.py\nfrom i import G\nclass H(G): ...\nH{CALL}",
}
HELD = {
    "a call on the module as `this`": f"--- m.js\n{F}function g() {{ this.f(3, 1) }}\nmodule.exports = {{ f, g }}\n",
    "a module that is handed on": f"--- lib.js\n{F}exports.f = f\n"
    '--- m.js\nconst lib = require("./lib")\nuse(lib, (x) => x.f(3, 1))\n',
    "a lazy import": f'{DEFAULT}--- m.mjs\nlazy(() => import("./a.mjs"))\n',
    "a key of a pattern": f'{DEFAULT}--- m.mjs\nconst {{ default: g }} = await import("./a.mjs")\ng(3, 1)\n',
    "a call of what is required": f'{WHOLE}--- m.js\nrequire("./a")(3, 1)\n',
    "a module that is passed on": f'{WHOLE}--- m.js\nmodule.exports = require("./a")\n',
    "a require in a function": f'{WHOLE}--- m.js\nfunction go() {{ const g = require("./a"); g(3, 1) }}\n',
    "all of a module's values": f'--- a.mjs\nexport {F}--- m.mjs\nimport * as a from "./a.mjs"\nObject.values(a)\n',
}


@pytest.fixture(params=["bridge", "serverless"])
def tools_on(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("case", WRITTEN)
def test_its_calls_change(tools_on, project, case):
    before, after = versions(WRITTEN[case])
    answer = tools_on(before).tool("code_change", operation="signature", target="f", to="b, a")
    assert {path: (project / path).read_text() for path in after} == after, answer.text


@pytest.mark.parametrize("case", HELD)
@pytest.mark.parametrize("more", [{"operation": "signature", "to": "b, a"}, {"operation": "delete"}])
def test_a_use_that_cannot_be_followed_holds_the_change_back(tools_on, case, more):
    answer = tools_on(versions(HELD[case])[0]).tool("code_change", target="f", **more)
    assert not answer.details["written"]
    assert "m.js" in answer.text or "m.mjs" in answer.text


def test_a_call_through_a_dynamic_import_changes(bridge, project):
    before, after = versions(f'{DEFAULT}--- m.mjs\n;(await import("./a.mjs")).default{CALL}')
    answer = bridge(before).tool("code_change", operation="signature", target="f", to="b, a")
    assert (project / "m.mjs").read_text() == after["m.mjs"], answer.text


def test_a_handler_whose_parameters_may_be_counted_keeps_them(bridge):
    tools = bridge({"m.js": "function f(error, request, response, next) {}\napp.use(f)\n"})
    answer = tools.tool("code_change", operation="signature", target="f", to="1, 2, 3")
    assert "handed on" in answer.text


def test_an_export_beside_a_class_that_is_the_module_is_a_member_of_that(bridge):
    tools = bridge({"m.js": "function f(a, b) {}\nclass C {}\nmodule.exports = C\nmodule.exports.f = f\nC.f(3, 1)\n"})
    assert not tools.tool("code_change", operation="signature", target="f", to="b, a").details["written"]


def test_an_overload_that_leaves_out_a_first_parameter_holds_the_change_back(serverless):
    code = """export function walk(each: Function): void
export function walk(kind: string, each: Function): void
export function walk(kind: any, each?: any) { (each ?? kind)() }
walk(() => 1)
"""
    answer = serverless({"m.ts": code}).tool(
        "code_change", operation="signature", target="walk", to="each: any, kind?: any"
    )
    assert "m.ts:1 has a parameter in another place" in answer.text


def test_a_script_s_module_that_is_used_as_a_whole_hides_calls(serverless, propose):
    text = """
        --- ops.ts
        export function less(«a: number, b: number¦b: number, a: number») {}
        --- index.ts
        export * as named from "./ops"
        --- main.ts
        import * as ops from "./ops"
        import { named } from "./index"
        const { other } = ops, one = ops.other
        register({ ...ops })
        Object.values(named)
        """
    assert propose(text, "less", "2, 1") == {"table_handed_on": [4, 5]}


def test_so_does_a_literal(propose):
    text = """
        --- a.js
        const ops = { less(«a, b¦b, a») {} }
        ops.less(«1, 2¦2, 1»)
        module.exports = ops
        register(ops)
        """
    assert propose(text, "ops.less", "2, 1") == {"table_handed_on": [4]}


def test_so_does_a_namespace(serverless, propose):
    text = """
        --- a.ts
        namespace Ops { export function less(«a: number, b: number¦b: number, a: number») {} }
        Object.values(Ops)
        """
    assert propose(text, "Ops.less", "2, 1") == {"table_handed_on": [2]}

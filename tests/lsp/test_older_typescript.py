"""Projects that were written for older versions of TypeScript: with the bundled 7, and with their own."""

import json
import shlex

import pytest

from pi_code_bridge.lsp import edits, queries
from pi_code_bridge.workspace.reading import read_source
from support.servers import at, configure, fake, received

FIVE = {"package.json": '{"devDependencies": {"typescript": "^5.4.0"}}'}
LIBRARY = {"src/lib/f.ts": "export const f = (x: number) => x;\n"}


def config(**options):
    return json.dumps({"compilerOptions": options})


def checked(tools, file="src/a.ts"):
    answer = tools.tool("lsp", operation="diagnostics", filePath=file)
    return answer.status, [item["line"] for item in answer.details["items"] if item["severity"] == "error"]


@pytest.mark.parametrize(
    ("module", "files"),
    [
        ("lib/f", {"tsconfig.json": config(baseUrl="src")}),
        (
            "@/f",
            {"tsconfig.json": '\ufeff{\r\n"compilerOptions": {"baseUrl": "src", "paths": {"@/*": ["lib/*"]}},}//}}}'},
        ),
        ("lib/f", {"tsconfig.json": '{"extends": "./shared/base"}', "shared/base.json": config(baseUrl="../src")}),
        (
            "lib/f",
            {
                "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
                "tsconfig.app.json": config(baseUrl="src", composite=True),
            },
        ),
        (
            "dep/deep",
            {
                "tsconfig.json": config(moduleResolution="node", target="ES5"),
                "node_modules/dep/package.json": '{"exports": {".": "./index.js"}}',
                "node_modules/dep/deep.d.ts": "export function f(x: number): void;\n",
            },
        ),
    ],
)
def test_removed_options_still_resolve_imports(bridge, module, files):
    tools = bridge(LIBRARY | files | {"src/a.ts": f'import {{ f }} from "{module}";\nf("one");\n'})
    assert checked(tools) == ("complete", [2])


def test_the_defaults_are_those_of_the_projects_version(bridge):
    code = 'import "./a.css";\nexport const f = (x) => x + ambient;\nmodule Old {}\nf();\n'
    types = {"node_modules/@types/thing/index.d.ts": "declare const ambient: number;\n"}
    tools = bridge(FIVE | types | {"tsconfig.json": "{}", "src/a.ts": code})
    assert checked(tools) == ("complete", [4])
    tools.write({"package.json": '{"devDependencies": {"typescript": "^7.0.0"}}'})
    assert set(checked(tools)[1]) == {1, 2, 3, 4}


def test_a_change_to_extended_settings_is_seen(bridge):
    files = {"tsconfig.json": '{"extends": "./base.json"}', "base.json": config(baseUrl=".")}
    tools = bridge(LIBRARY | files | {"src/a.ts": 'export { f } from "lib/f";\n'})
    assert checked(tools) == ("complete", [1])
    tools.write({"base.json": config(baseUrl="src")})
    assert checked(tools) == ("complete", [])


def test_settings_that_extend_a_missing_file_are_not_complete_until_it_is_generated(bridge):
    tools = bridge({".gitignore": "made", "tsconfig.json": '{"extends": "./made/base.json"}', "src/a.ts": "export {};"})
    assert checked(tools) == checked(tools) == ("partial", [])
    tools.write({"made/base.json": "{}"})
    assert checked(tools) == ("complete", [])


def test_an_option_that_cannot_be_restated_gives_no_false_error(bridge):
    settings = config(noImplicitAny=True, suppressImplicitAnyIndexErrors=True)
    tools = bridge({"tsconfig.json": settings, "src/a.ts": "export const f = (key: string) => ({ a: 1 })[key];\n"})
    assert checked(tools) == ("partial", [])
    assert "suppressImplicitAnyIndexErrors" in tools.tool("lsp", operation="diagnostics", filePath="src/a.ts").text


def test_a_call_of_a_namespace_import_is_no_error_without_interop(bridge):
    package = {"node_modules/dep/index.d.ts": "declare function f(): void;\ndeclare namespace f {}\nexport = f;\n"}
    tools = bridge(FIVE | package | {"tsconfig.json": "{}", "src/a.ts": 'import * as f from "dep";\nf();\nnope();\n'})
    assert checked(tools) == ("partial", [3])


def test_a_move_edits_only_what_the_settings_really_hold(bridge, project):
    settings = '{"files": ["src/lib/f.ts"], "compilerOptions": {"baseUrl": "src", "paths": {"f": ["lib/f.ts"]}}}\n'
    tools = bridge(LIBRARY | {"tsconfig.json": settings})
    found = tools.engine(edits.will_rename, read_source(str(project / "src/lib/f.ts")), str(project / "src/lib/g.ts"))
    (file,) = [file for file in found.items if file.path.endswith(".json")]
    assert file.result().data.decode() == settings.replace("src/lib/f", "src/lib/g")


@pytest.mark.parametrize(("version", "declares_keys"), [("4.6.4", True), ("4.7.2", False), ("5.0.0", False)])
def test_keys_are_references_even_where_the_server_takes_them_for_declarations(
    bridge, home, log, tmp_path, version, declares_keys
):
    def place(line, start):
        ends = {"start": {"line": line, "character": start}, "end": {"line": line, "character": start + 3}}
        return {"uri": "$ROOT/a.ts", "range": ends}

    declaration, key = place(0, 11), place(1, 15)
    replies = {"textDocument/references": [declaration, key] if declares_keys else [key]}
    entry = fake(log, [".ts"], demands={"$/typescriptVersion": {"version": version}}, replies=replies)
    program = tmp_path / "typescript-language-server"  # its name picks the adapter
    program.write_text(f"#!/bin/sh\nexec {shlex.join(entry['command'])}\n")
    program.chmod(0o755)
    configure(home, {"typescript": entry | {"command": [str(program)]}})
    tools = bridge({"a.ts": "type T = { tax: number };\nconst t: T = { tax };\n"}, approved=True)
    assert [one.line for one in tools.engine(queries.references, at(tools, "a.ts", "tax")).items] == [2]
    assert received(log, "textDocument/references")[-1]["params"]["context"] == {"includeDeclaration": declares_keys}

"""A function that is returned as `{ name }` keeps its key, and so does whatever is taken from that."""

import pytest

from support.marked import files_of
from support.refactors import change, contents
from support.versions import versions

HOOK = files_of("""
    --- tsconfig.json
    {}
    --- use.ts
    function init() {}
    export function use() { return { init } }
    --- a.ts
    import { use } from "./use";
    const { init } = use();
    init();
    export function g() { const { init } = use(); init(); use().init(); }
""")


@pytest.mark.parametrize(
    ("target", "path", "edits"),
    [
        ("use.ts:init", "use.ts", {"function init": "function start", "{ init }": "{ init: start }"}),
        ("a.ts:2", "a.ts", {"\nconst { init }": "\nconst { init: start }", "\ninit()": "\nstart()"}),
    ],
)
def test_only_one_side_of_the_key_is_renamed(bridge, project, target, path, edits):
    answer = bridge(HOOK).tool("code_change", operation="rename", target=target, to="start")
    expected = HOOK[path]
    for old, new in edits.items():
        expected = expected.replace(old, new)
    assert contents(project) == {name: text.encode() for name, text in (HOOK | {path: expected}).items()}, answer.text


def test_the_pattern_at_the_top_of_a_file_is_a_reference(bridge):
    assert "a.ts:2" in bridge(HOOK).tool("code_nav_find_references", symbol="use.ts:init").places


def test_a_static_field_and_a_namesake_are_not_taken_for_stored(bridge):
    tools = bridge(
        files_of("""
        --- tsconfig.json
        {}
        --- keys.ts
        export class Keys { static THEME = "theme" }
        export const saved = () => JSON.stringify(new Keys());
        interface Props { sitemap: string }
        export const show = (props: Props) => props.sitemap;
        --- other.ts
        interface Props { rows: string[] }
        export const save = (props: Props) => JSON.stringify(props);
        """)
    )
    for target in ("Keys.THEME", "Props.sitemap"):
        answer = tools.tool("code_change", operation="rename", target=target, to="renamed")
        assert answer.details["written"], answer.text


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("def run(«size¦other»)\n  show(size:«¦ other»)\nend\n", "run.size"),
        ("def show(«size¦other»:); end\ndef run(size)\n  show(«size:¦other: size»)\nend\n", "show.size"),
        ("def «size¦other»; end\np({size:«¦ other»})\n", "size"),
        ("def run(«size¦other»:)\n  run(«size¦other»:)\nend\n", "run.size"),
    ],
)
def test_ruby_s_key_without_a_value_is_written_out(serverless, project, code, target):
    before, after = versions("--- m.rb\n" + code)
    answer = change(serverless(before), "rename", target, "other")
    assert (project / "m.rb").read_text() == after["m.rb"], answer.text


PARSED = """--- m.ts
interface Tuning { depth: number }
interface Saved { %s }
function load(saved: Saved, tuning: Tuning) { return tuning.depth }
export function read(text: string, tuning: Tuning) { %s }
"""


@pytest.mark.parametrize(
    ("saved", "reading", "is_free"),
    [
        ("id: string", "return load(JSON.parse(text), tuning)", True),
        ("id: string", "return JSON.parse(text) as Saved", True),
        ("id: string", "const saved: Saved = JSON.parse(text)", True),
        ("tuning: Tuning", "return load(JSON.parse(text), tuning)", False),
        ("id: string", "return load({ id: text }, JSON.parse(text))", False),
        ("id: string", "return JSON.parse(text) as any", False),
    ],
)
def test_parsed_data_bears_only_on_the_type_that_it_is_read_as(serverless, saved, reading, is_free):
    answer = change(serverless(files_of(PARSED % (saved, reading))), "rename", "Tuning.depth", "levels")
    assert ("serialised" not in answer.text) == is_free, answer.text


@pytest.mark.parametrize(
    "code",
    [
        "function load(saved: Saved) {}\nexport const read = (text: string) => load(JSON.parse(text))\n",
        "export class Cart { toJSON(): Saved { return { id: 1 } } }\n",
    ],
)
def test_the_type_of_stored_data_keeps_its_keys(serverless, code):
    answer = change(serverless({"m.ts": "interface Saved { id: number }\n" + code}), "rename", "Saved.id", "key")
    assert "serialised" in answer.text


@pytest.mark.parametrize(("body", "is_stored"), [("text += key", True), ("copy[key] = one[key]", False)])
def test_a_helper_that_goes_through_an_object_s_keys_may_store_them(serverless, body, is_stored):
    code = f"""interface Query {{ depth?: number }}
function each(one: Record<string, unknown>) {{ for (const key in one) {body} }}
export function send(query: Query) {{ each(query) }}
"""
    assert ("serialised" in change(serverless({"m.ts": code}), "rename", "Query.depth", "levels").text) == is_stored

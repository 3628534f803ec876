import json
import re

import pytest

from pi_code_bridge.core.errors import BridgeError


def module(classes=12, methods=4, body=30):
    text = "import os\n\n"
    for c in range(classes):
        text += f'class Shape{c}(Base):\n    """Shape number {c}.\n\n    More words.\n    """\n\n'
        for m in range(methods):
            text += f'    @cached\n    def method{m}(\n        self, size={m}\n    ):\n        """Measure {c}.{m}."""\n'
            text += "".join(f"        step_{c}_{m}_{n} = compute(size, {n})\n" for n in range(body)) + "\n"
    return text


def settings(text):
    return {".pi/codebase-reader.toml": text}


def outline_lines(answer):
    return [line for line in answer.text.split("\n") if re.match(r" *\[\d", line)]


def hinted(answer):
    return json.loads(answer.text.rpartition("\nnext: read ")[2])


def test_an_outline_has_every_symbol_in_a_sixth_of_the_file(bridge):
    answer = bridge({"shapes.py": module()}).tool("read", path="shapes.py")
    assert answer.status == "complete"
    assert len(answer.details["items"]) == len(outline_lines(answer)) == 60
    assert outline_lines(answer)[:2] == [
        "[3-151] class Shape0(Base) — Shape number 0.",
        " [9-43] def method0(self, size=0) — Measure 0.0.",
    ]
    assert "\n   | step_0_0_0 = compute(size, 0)\n" in answer.text
    assert len(module()) / 8 < len(answer.text.encode()) <= len(module()) / 6


@pytest.mark.parametrize(("setting", "previews"), [("preview_lines = 5", 240), ("include_previews = false", 0)])
def test_previews_follow_the_settings(bridge, setting, previews):
    answer = bridge({"shapes.py": module()} | settings(f"[general]\n{setting}")).tool("read", path="shapes.py")
    assert answer.text.count("  | step") == previews


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("[general]\nthreshold_tokens = 400", "threshold_tokens"),
        ("[parsing]\nmax_outline_depth = 1", "max_outline_depth"),
    ],
)
def test_a_shallower_outline_says_so(bridge, setting, cause):
    answer = bridge({"shapes.py": module()} | settings(setting)).tool("read", path="shapes.py")
    assert (answer.status, len(outline_lines(answer))) == ("partial", 12)
    assert f"{cause}: 48 nested symbols not shown" in answer.text


@pytest.mark.parametrize(("classes", "threshold"), [(60, 400), (1500, 10_000)])
def test_a_long_outline_keeps_every_top_level_symbol(bridge, classes, threshold):
    tools = bridge({"shapes.py": module(classes, 1, 5)} | settings(f"[general]\nthreshold_tokens = {threshold}"))
    lines = outline_lines(tools.tool("read", path="shapes.py"))
    assert [re.search(r"Shape\d+", line)[0] for line in lines] == [f"Shape{n}" for n in range(classes)]


def test_an_outline_with_more_rows_than_details_can_hold_gets_shallower(bridge):
    path = "project/db/models/fields/__init__.py"
    answer = bridge({path: module(classes=60, methods=8, body=5)}).tool("read", path=path)
    assert [item["symbol"] for item in answer.details["items"]] == [f"Shape{n}" for n in range(60)]
    assert answer.details["gaps"] == [
        "shallower to fit the output limit: 480 nested symbols not shown; `symbol` reads any of them"
    ]


def test_an_outline_too_long_for_any_answer_says_where_it_ends(bridge):
    answer = bridge({"shapes.py": module(2100, 1, 2)}).tool("read", path="shapes.py")
    last = re.fullmatch(r"\[\d+-(\d+)\] Shape1969", outline_lines(answer)[-1])
    assert f"the outline ends at line {last[1]}" in answer.text
    assert "narrow the request" not in answer.text


LEFT_TO_PI = {
    "small.py": module(classes=1),
    "SKILL.md": "# Step\n" * 3000,
    "notes.txt": "a line\n" * 1500,
    "terse.py": "".join(f"def f{n}(): pass\n" for n in range(300)),
    "script.py": "def helper():\n    pass\n" + "print(compute(1, 2, 3))\n" * 400,
    "one_function.py": "def main():\n" + "    print(compute(1, 2, 3))\n" * 900,
    "blob.py": b"\0\n" * 3000,
}


@pytest.mark.parametrize("name", LEFT_TO_PI)
def test_what_an_outline_would_not_help_is_left_to_pi(bridge, name):
    assert bridge({name: LEFT_TO_PI[name]}).tool("read", path=name) is None


def test_windows_and_switching_off_are_left_to_pi(bridge):
    tools = bridge({"shapes.py": module()})
    assert tools.tool("read", path="shapes.py", offset=5) is None
    tools.write(settings("[general]\nenabled = false"))
    assert [tools.tool("read", path=path) for path in ("shapes.py", ".", "missing.py")] == [None] * 3


def test_one_huge_dict_shows_real_lines_and_how_to_get_the_rest(bridge):
    text = "TABLE = {\n" + "".join(f"    'key{n}': {n},\n" for n in range(2998)) + "}\n"
    answer = bridge({"table.py": text}).tool("read", path="table.py")
    assert answer.text.startswith("table.py: 3,000 lines")
    assert "[lines 1-50]\nTABLE = {\n    'key0': 0," in answer.text
    assert "'key2997': 2997,\n}" in answer.text
    assert (answer.status, hinted(answer)) == ("partial", {"path": "table.py", "offset": 51})


def test_test_blocks_are_outlined(bridge):
    case = "  it('adds %d', () => {\n" + "    expect(add(1, 2)).toBe(3);\n" * 20 + "  });\n"
    text = "describe('add', () => {\n" + "".join(case % n for n in range(12)) + "});\n"
    lines = outline_lines(bridge({"add.test.ts": text}).tool("read", path="add.test.ts"))
    assert lines[:2] == ['[1-266] test "add"', ' [2-23] test "adds 0"']


NUMBERS = "".join(f"line {n}\n" for n in range(1, 5001))


def test_ranges_are_merged_and_exact(bridge):
    ranges = [{"offset": 9, "limit": 1}, {"offset": 1, "limit": 2}, {"offset": 3, "limit": 1}, {"offset": 5000}]
    answer = bridge({"n.txt": NUMBERS}).tool("read", path="n.txt", ranges=ranges)
    assert answer.text == "[lines 1-3]\nline 1\nline 2\nline 3\n[lines 9-9]\nline 9\n[lines 5000-5000]\nline 5000"


@pytest.mark.parametrize("line", [b"x", b"\xe9" * 90, "é".encode() * 90], ids=["short", "latin-1", "wide"])
def test_following_the_hints_reads_every_line_once(bridge, line):
    tools = bridge({"n.txt": b"".join(b"%d %s\n" % (n, line) for n in range(1, 3001))})
    args, seen = {"path": "n.txt", "ranges": [{"offset": 1}]}, []
    while args:
        answer = tools.tool("read", **args)
        assert len(answer.text.encode()) <= 50 * 1024
        seen += re.findall(r"^(\d+) ", answer.text, re.MULTILINE)
        args = hinted(answer) if answer.status == "partial" else None
    assert seen == [str(n) for n in range(1, 3001)]


def test_ranges_outside_the_file_are_reported(bridge):
    tools = bridge({"n.txt": NUMBERS})
    with pytest.raises(BridgeError, match="has 5000 lines"):
        tools.tool("read", path="n.txt", ranges=[{"offset": 6000}])
    assert (
        "ends at line 5000"
        in tools.tool("read", path="n.txt", ranges=[{"offset": 1, "limit": 1}, {"offset": 6000}]).text
    )


@pytest.mark.parametrize("args", [{"path": "s.py", "symbol": "Shape1.method0"}, {"path": "s.py:Shape1.method0"}])
def test_a_symbol_is_read_with_its_decorators(bridge, args):
    answer = bridge({"s.py": module(2, 1, 1)}).tool("read", **args)
    assert answer.text == (
        "[lines 22-27]\n    @cached\n    def method0(\n        self, size=0\n    ):\n"
        '        """Measure 1.0."""\n        step_1_0_0 = compute(size, 0)'
    )


def test_an_ambiguous_or_unknown_symbol_is_an_error(bridge):
    tools = bridge({"s.py": module(2, 1, 1)})
    ambiguous, unknown = (tools.tool("read", path="s.py", symbol=name) for name in ("method0", "nothing"))
    assert (ambiguous.isError, ambiguous.places, unknown.isError) == (True, ["s.py:10", "s.py:23"], True)


@pytest.mark.parametrize("saved", [lambda t: t.replace("\n", "\r\n"), lambda t: "\ufeff" + t, str.rstrip])
def test_the_outline_does_not_depend_on_how_the_file_was_saved(bridge, saved):
    tools = bridge({"clean.py": module(), "saved.py": saved(module())})
    assert outline_lines(tools.tool("read", path="saved.py")) == outline_lines(tools.tool("read", path="clean.py"))


def test_a_folder_is_listed_with_sizes_and_times(bridge):
    lines = bridge({"src/a.py": "x" * 2048, "src/sub/b.py": ""}).tool("read", path="src").text.split("\n")
    assert [re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "TIME", line) for line in lines] == [
        "src/: 2 entries",
        "sub/  TIME",
        "a.py  2 KB  TIME",
    ]


def test_a_missing_file_stays_an_error_with_suggestions(bridge):
    tools = bridge({"src/commands.ts": "", "lib/deep/commands.ts": "", "src/other.ts": ""})
    answer = tools.tool("read", path="src/comands.ts")
    assert (answer.isError, answer.details["suggestions"]) == (True, ["src/commands.ts", "lib/deep/commands.ts"])
    tools.write(settings("[general]\nsuggest_similar = false"))
    assert tools.tool("read", path="src/comands.ts") is None


@pytest.mark.parametrize("symbol", ["adds up", 'test "adds up"'])
def test_a_test_block_is_read_by_its_label(bridge, symbol):
    tools = bridge({"a.test.ts": 'describe("sums", () => {\n  it("adds up", () => {\n    run();\n  });\n});\n'})
    assert tools.tool("read", path="a.test.ts", symbol=symbol).text.startswith("[lines 2-4]\n")


def test_a_line_past_the_end_is_an_error(bridge):
    with pytest.raises(BridgeError, match="no line 5"):
        bridge({"a.py": "x = 1\n"}).tool("read", path="a.py:5")


@pytest.mark.parametrize("window", [{"offset": 1, "limit": 2000}, {"offset": 0, "limit": 0}, {"limit": 100}])
def test_a_window_from_the_top_does_not_widen_a_symbol(check, window):
    source = """
        --- a.py
        def first(): pass
        def second(): pass
    """
    assert check(source, "read", path="a.py", symbol="second", **window).text == "[lines 2-2]\ndef second(): pass"


def test_only_a_call_that_names_a_credentials_file_shows_its_text(bridge):
    tools = bridge(
        {
            "db.sh": "connect() { :; }\n",
            ".env": "TOKEN=hunter2\n",
            ".env.sh": "source ./db.sh; connect hunter2\n",
        }
    )
    calls = [("read", {"path": "."}), ("read", {"path": ".emv"}), ("read", {"path": "db.sh", "symbol": "TOKEN"})]
    calls += [("repo_tree", {}), ("connected_tree", {}), ("connected_tree", {"path": "db.sh"})]
    assert [call for call in calls if "hunter2" in str(tools.tool(call[0], **call[1]))] == []
    assert tools.tool("connected_tree", path="db.sh").places == [".env.sh:1"]
    assert "hunter2" in tools.tool("read", path=".env", ranges=[{"offset": 1}]).text

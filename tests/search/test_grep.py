import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.source import Source
from pi_code_bridge.features.search import grep
from pi_code_bridge.features.search.regex import LinePattern
from support.files import commit_all, write_files

CART = "class Cart:\n    def total(self):\n        return tax(1)\n\n\ndef tax(x):\n    return x\n"


def hits(text, pattern, ignore_case=False):
    source = Source("a.txt", text if isinstance(text, bytes) else text.encode())
    return grep.scan("", Found([source]), LinePattern(pattern, False, ignore_case), 1000)


def lines(text, pattern, ignore_case=False):
    return [location.line for location in hits(text, pattern, ignore_case).items]


def test_hits_are_labelled_and_context_is_not_repeated(bridge):
    answer = bridge({"cart.py": CART}).tool("semantic_grep", pattern=r"tax\(", context=2)
    assert answer.text.splitlines() == [
        "grep: 2 matching lines",
        "cart.py",
        "  1- class Cart:",
        "  2-     def total(self):",
        "  3 in Cart.total: return tax(1)",
        "  4- ",
        "  5- ",
        "  6 in tax: def tax(x):",
        "  7-     return x",
    ]


@pytest.mark.parametrize(
    ("text", "pattern", "expected"),
    [
        ("a\nb\n", r"a\sb|a[^x]b|a\Wb|(?s)a.b", []),
        ("a\n\nb\n", "^$", [2]),
        ("a\nb", "x*", [1, 2]),
        ("a\nb", "$", [1, 2]),
        ("\ufeffab\r\nab \r\nab", "^ab$", [1, 3]),
        ("a\r\nb\n", r"\r$", [1]),
        ("café\ncaf\ncaf!é\n", r"\bcaf\b", [2, 3]),
        ("éa\n a\n", r"\Ba", [1]),
        ("é\n-\n٣\n", r"^\w$", [1, 3]),
        ("é\n-\n٣\n", r"^[\W\d]$", [2, 3]),
        ("a\u00a0b\n", r"a\sb", [1]),
        ("ÉCOLE\n\u212a\n", "(?i)école|kk?", [1, 2]),
        (b"caf\xe9 x\ncafe x\n", r"caf. x", [2]),
        (b"caf\xe9 x\n", r"\bx\b", [1]),
        ("ac\nabc\nxy\n", "ab?c|(xy){0,1}z", [1, 2]),
        ("é\n", r"\u00e9", [1]),
        ("helper\nhelpe\nhelper{1, 2}\n", "helper{1, 2}$", [1]),
        ("helper\nmyhelper\n", r"\b{start}helper", [1]),
        ("a b\nab\n", r"\<b\>", [1]),
        ("a\nb\nc\n", "[a[b]]", [1, 2]),
        ("a\nb\n", "[a-z&&[^a]]", [2]),
        ("ab\na b\n", "(?x) a b", [1]),
        ("x\na\nx\n", r"\Aa\z", [2]),
        ("", "^", []),
    ],
)
def test_lines(text, pattern, expected):
    assert lines(text, pattern) == expected


@pytest.mark.parametrize(
    ("text", "pattern", "character"),
    [
        ("raise KeyError(ValueError())", r"\w+Error", 7),
        ("\ufeffé ab a\r\n", r"\ba\b", 6),
        (b"caf\xe9 x\n", "x$", 6),
        ("x" * 300_000 + " needle", "needle", 300_002),
    ],
    ids=range(4),
)
def test_a_hit_is_at_the_start_of_its_first_match(text, pattern, character):
    assert [location.character for location in hits(text, pattern).items] == [character]


def test_lines_are_counted_across_a_large_file():
    assert lines("a\n" + "filler\n" * 60_000 + "a\n", "^a$|(b){200}(c){200}") == [1, 60_002]


def test_a_line_that_could_take_minutes_is_named_and_the_rest_is_searched(bridge):
    tools = bridge({"long.txt": "ab" * 100_000, "short.txt": "a" * 5001 + "!"})
    answer = tools.tool("semantic_grep", pattern="a[ab]{5000}[^ab]")
    assert (answer.status, answer.places) == ("partial", ["short.txt:1"])
    assert "not searched: long.txt" in answer.text


_ATOMS = st.sampled_from(["a", "b", "ab", "é", " ", ".", r"\w", r"\W", r"\s", "[^a]", r"\b", "^", "$"])
_PATTERNS = st.recursive(
    _ATOMS,
    lambda inner: (
        st.tuples(inner, inner).map("".join)
        | st.tuples(inner, inner).map("|".join)
        | st.tuples(inner, st.sampled_from(["", "?", "*", "+", "{2}", "{0,1}"])).map(lambda p: f"({p[0]}){p[1]}")
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=250)
@given(_PATTERNS, st.lists(st.text("abAé -", max_size=6), min_size=1, max_size=5), st.booleans())
def test_agrees_with_matching_each_line_alone(pattern, texts, ignore_case):
    expected = [at for at, text in enumerate(texts, 1) if re.search(pattern, text, re.I if ignore_case else 0)]
    assert lines("".join(text + "\n" for text in texts), pattern, ignore_case) == expected


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("tax(", "unclosed group"),
        ("[a", "unclosed character class"),
        ("a\\", "Cannot use"),
        ("(?<=a)b", "look-around"),
        (r"(a)\1", "backreferences"),
        (r"a\nb", "within one line"),
        (r"a[\n]b", "within one line"),
        (r"a\x0Ab", "within one line"),
        ("(?-m)^a", "flag m"),
        ("a{,2}", "repetition"),
        (r"\b{first}a", "word boundary"),
        ("((a{999}){999}){999}", "Cannot use"),
        ("", "1 to 10,000"),
    ],
)
def test_a_bad_pattern_names_its_cause(bridge, pattern, cause):
    with pytest.raises(BridgeError, match=cause):
        bridge({"cart.py": CART}).tool("semantic_grep", pattern=pattern)


def test_a_pattern_that_would_backtrack_for_ever_is_answered(bridge):
    answer = bridge({"a.txt": "a" * 100_000 + "!\n"}).tool("semantic_grep", pattern="^(a+)+$")
    assert (answer.status, answer.places) == ("complete", [])


def test_running_out_of_time_is_partial(bridge, monkeypatch):
    monkeypatch.setattr(grep, "SECONDS", -0.001)
    answer = bridge({"a.txt": "x\n", "b.txt": "x\n"}).tool("semantic_grep", pattern="x")
    assert (answer.status, answer.places) == ("partial", ["a.txt:1"])


def test_literal_case_and_limit(bridge):
    tools = bridge({"a.txt": "a.b\naxb\nA.B\n"})
    assert tools.tool("semantic_grep", pattern="a.b", literal=True).places == ["a.txt:1"]
    assert tools.tool("semantic_grep", pattern="a.b", regex=False, ignoreCase=True).places == ["a.txt:1", "a.txt:3"]
    assert "showing 1 of 2" in tools.tool("semantic_grep", pattern="a.b", maxResults=1).text


def test_scopes_may_overlap_be_ignored_or_lie_outside(bridge, project):
    write_files(project.parent, {"other/c.txt": "x\n"})
    tools = bridge({".gitignore": "build/\n", ".hidden": "x\n", "src/a.py": "x\n", "build/b.js": "x\n"})
    commit_all(project)

    def files(**args):
        return sorted(item["file"] for item in tools.tool("semantic_grep", pattern="^x", **args).details["items"])

    assert files() == [".hidden", "src/a.py"]
    assert files(scopes=["src", "./src/a.py", "."]) == [".hidden", "src/a.py"]
    assert files(scopes=["build"]) == ["build/b.js"]
    assert files(scopes=["../other"]) == [str(project.parent / "other" / "c.txt")]
    with pytest.raises(BridgeError, match="no file or folder"):
        files(scopes=["missing"])


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("*.ts", ["a.ts", "src/b.ts"]),
        ("**/*.{py,tsx}", ["src/deep/c.py"]),
        ("src/*.ts", ["src/b.ts"]),
        ("!deep", ["a.ts", "src/b.ts"]),
        ("/*.ts", ["a.ts"]),
        ("./src/deep/", ["src/deep/c.py"]),
        ("src/**", ["src/b.ts", "src/deep/c.py"]),
        ("[!a].*", ["src/b.ts", "src/deep/c.py"]),
    ],
)
def test_globs(bridge, glob, expected):
    tools = bridge(dict.fromkeys(["a.ts", "src/b.ts", "src/deep/c.py"], "x\n"))
    assert tools.tool("semantic_grep", pattern="x", glob=glob).places == [f"{file}:1" for file in expected]


@pytest.mark.parametrize("glob", ["*.{ts", "[a", "!", "{a,b}" * 30, "{1..99999999}", "*a" * 30 + "b"])
def test_a_bad_glob_is_refused_at_once(bridge, glob):
    with pytest.raises(BridgeError, match="glob"):
        bridge({"a" * 60 + ".ts": "x\n"}).tool("semantic_grep", pattern="x", glob=glob)


def test_a_glob_that_matches_no_file_is_not_an_empty_answer(bridge):
    with pytest.raises(BridgeError, match="matches no file"):
        bridge({"a.py": "x\n"}).tool("semantic_grep", pattern="x", glob="*.ts")


def test_a_pattern_that_is_asked_again_sees_each_edit(bridge):
    tools = bridge({"a.txt": "tea\n", "b.txt": "milk\n"})
    assert tools.tool("semantic_grep", pattern="tea").places == ["a.txt:1"]
    tools.write({"a.txt": "cup\n", "b.txt": "milk\ntea\n"})
    assert tools.tool("semantic_grep", pattern="tea").places == ["b.txt:2"]
    assert tools.tool("semantic_grep", pattern="tea").places == ["b.txt:2"]


@pytest.mark.parametrize(
    "pattern", ["colou?r", "colou*r", "colou+*r", "color|nothing", r"\x63olor", r"\pLolor", "(?i)COLOR", "colou{0}r"]
)
def test_letters_that_a_match_can_do_without_rule_out_no_file(bridge, pattern):
    assert bridge({"a.txt": "color\n"}).tool("semantic_grep", pattern=pattern).places == ["a.txt:1"]

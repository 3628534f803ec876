import tempfile

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Source
from pi_code_bridge.syntax import patterns
from pi_code_bridge.syntax.patterns import find_matches
from pi_code_bridge.syntax.rewriting import rewritten
from support.files import write_files


def matches(name, text, pattern):
    return find_matches(pattern, [Source(name, text if isinstance(text, bytes) else text.encode())]).items


@pytest.mark.parametrize(
    ("name", "text", "pattern", "expected"),
    [
        ("a.js", "fetch(a, b); // fetch(c, d)", "fetch($URL, $$$)", ["fetch(a, b)"]),
        ("a.c", "void x() { g(2); int y = g(3); }", "g($A)", ["g(2)", "g(3)"]),
        ("a.go", "package a\nfunc x() { fmt.Println(1) }\n", "fmt.Println($A)", ["fmt.Println(1)"]),
        ("a.go", "package a\nfunc x() { y() }\n", "func $F() { $$$ }", ["func x() { y() }"]),
        ("a.rs", "fn x() { a.unwrap(); }", "$A.unwrap()", ["a.unwrap()"]),
        ("a.py", "f(f(1))\n", "f($A)", ["f(f(1))", "f(1)"]),
        ("a.py", "f(1)\n", "g($A)", []),
        ("a.py", "x\n", "$A", ["x\n", "x"]),
    ],
)
def test_matches(name, text, pattern, expected):
    assert [match.location.text for match in matches(name, text, pattern)] == expected


@pytest.mark.parametrize("pattern", ["", "f(", "f($A) )", "a\nb", "$$$", "def $F(", "x" * 5000])
def test_a_bad_pattern_is_an_error_and_not_an_empty_answer(pattern):
    with pytest.raises(BridgeError, match="one whole expression"):
        matches("a.py", "f(1)\n", pattern)


def test_substitution_keeps_bytes_line_ends_and_indentation():
    text = b"\xef\xbb\xbf# \xf0\x9f\x98\x80\r\nif x:\r\n\tf('caf\xe9', 2, 3)\r\n\tf(1)\r\n"
    first, second = matches("a.py", text, "f($$$ALL)")
    assert rewritten(first.location.source, "g($$$ALL)\nh()", [first]).edits[0].data == b"g('caf\xe9', 2, 3)\r\n\th()"
    assert text[slice(*second.location.span)] == b"f(1)"
    with pytest.raises(BridgeError, match=r"\$OTHER"):
        rewritten(first.location.source, "g($OTHER)", [first])


def test_the_given_bytes_are_matched_whatever_the_disk_and_its_settings_say(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.py": "g(2)\n", "sgconfig.yml": "ruleDirs: [: broken", ".ignore": "*\n"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    found = matches(str(tmp_path / "a.py"), "# ast-grep-ignore\nf(1)\n", "$F($A)")
    assert [match.location.text for match in found] == ["f(1)"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [".ignore", "a.py", "sgconfig.yml"]


def test_a_pattern_is_never_taken_for_an_option():
    assert [match.location.text for match in matches("a.js", "--help;", "--help")] == ["--help"]


@pytest.mark.parametrize("text", [b"f(1);" * 100_000, b"f(1); // comment\n" * 200_001], ids=["minified", "huge"])
def test_a_file_that_ast_grep_cannot_take_is_named(text):
    found = find_matches("f($A)", [Source("big.js", text), Source("small.js", b"f(2)")])
    assert [match.location.text for match in found.items] == ["f(2)"]
    assert [gap.places for gap in found.gaps] == [("big.js",)]


@pytest.mark.parametrize(("limit", "value", "kept"), [("_MAX_MATCHES", 2, 2), ("_SECONDS", 0, 0)])
def test_a_search_that_stops_at_a_limit_is_partial(monkeypatch, limit, value, kept):
    monkeypatch.setattr(patterns, limit, value)
    found = find_matches("f($A)", [Source("a.c", b"void g() { f(1); f(2); f(3); }")])
    assert (found.status, len(found.items)) == ("partial", kept)

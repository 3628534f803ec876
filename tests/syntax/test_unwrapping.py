import pytest

from pi_code_bridge.core.source import Source
from pi_code_bridge.syntax.unwrapping import after, before, places, unwrapped


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "code", "plain"),
    [
        ("m.py", "f(\n    a,  # why\n    b,\n)\ng()\n", "f(a, b)\ng()\n"),
        ("m.py", "f( a,b )[ 0 ]\n", "f(a, b)[0]\n"),
        ("m.py", "x = (\n    a\n    + b\n)\n", "x = a + b\n"),
        ("m.py", "x = (\n    a,\n)\n", "x = (a)\n"),
        ("m.py", "x = \\\n    a\n", "x = a\n"),
        ("m.py", "x = [\n    a\n    for a in b\n    if a\n]\n", "x = [a for a in b if a]\n"),
        ("m.py", "for a in b:\n    if a:\n        pass\n", "for a in b:\n    if a:\n        pass\n"),
        ("m.py", "f('a #b', c)\n", "f('a #b', c)\n"),
        ("m.js", "const x =\n  a\n    .b(c) // why\n", "const x = a.b(c)\n"),
        ("m.js", "i++\nf()\n", "i++\nf()\n"),
        ("m.go", "\ta. // why\n\t\tb()\n", "\ta.b()\n"),
    ],
)
def test_each_statement_is_one_line(path, code, plain, line_end):
    assert unwrapped(Source(path, code.replace("\n", line_end).encode())).data.decode() == plain


def test_a_match_has_its_place_in_the_file():
    source = Source("m.py", b"x = f(\n    a,\n    name,\n)\n")
    (whole,), (part,) = places(rb"f\(a, \w+\)", source), places(rb"f\(a, (?P<at>\w+)", source)
    assert (whole.text, part.text, part.line) == ("f(\n    a,\n    name,\n)", "name", 3)
    assert (before(source, part.span.start), after(source, part.span.end)) == (b"x = f(a, ", b")")

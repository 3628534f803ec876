import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.features.change.rewrite import rewrite
from support.refactors import apply, plan

LIB = "def tax(amount):\n    return amount\n"
USER = "from lib import tax\n\n\ndef use():\n    return tax(1)\n"


def test_a_rewrite_is_scoped_and_checked(bridge, project):
    tools = bridge({"lib.py": LIB, "a/user.py": USER + "# tax(2)\n", "user.py": USER})
    made = plan(tools, "rewrite", "tax($A)", "tax($A, 2)", file="a")
    assert (made.status, made.details["newErrors"]) == ("partial", 1)
    apply(tools, plan(tools, "rewrite", "tax($A)", "tax(amount=$A)", file="a"))
    assert (project / "a/user.py").read_text() == USER.replace("(1)", "(amount=1)") + "# tax(2)\n"
    assert (project / "user.py").read_text() == USER
    with pytest.raises(BridgeError, match="Nothing in"):
        plan(tools, "rewrite", "absent($A)", "f($A)")
    tools.write({"nest.py": "abs(abs(1))\n", "latin.py": b"# \xe9\nint(1)\n"})
    assert "inside other matches" in plan(tools, "rewrite", "abs($A)", "round($A)").text
    with pytest.raises(BridgeError, match="not UTF-8"):
        plan(tools, "rewrite", "int($A)", "'é'")


@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "before", "after"),
    [
        ("a.js", "note($$$A)", "note($$$A, null)", "note(1, 2,); note();", "note(1, 2, null); note(null);"),
        ("a.js", "note($$$A)", "note(null, $$$A)", "note(1,); note();", "note(null, 1,); note(null);"),
        ("a.js", "note($$$A)", "note($$$A, null)", "note(1 // one\n);", "note(1, // one\nnull);"),
        ("a.py", "note($$$A)", "note($$$A, k=1)", "note(\n    1,  # one\n)", "note(\n    1,  # one\n    k=1)"),
        ("a.js", "f($$$A)", "f(z, $$$A)", "f(\n  1,\n  2,\n);", "f(z,\n  1,\n  2,\n);"),
        ("a.js", "f($$$A)", "f($$$A, z)", "f(\n  1,\n  2,\n);", "f(\n  1,\n  2,\n  z);"),
        ("a.js", "var $A = $B", "let $A = $B", "var a = 1; for (var i = 0;;) {}", "let a = 1; for (let i = 0;;) {}"),
        ("a.js", "log($A)", "", "log(1);\nif (a) log(2);\ng();", "if (a) {}\ng();"),
        ("a.py", "log($A)", "", "if a:\n    log(1)\n    log(2)\nlog(3)\ng()", "if a:\n    pass\ng()"),
        ("a.rb", "twice($A)", "$A * 2", "x = twice(a + 1)", "x = (a + 1) * 2"),
        ("a.js", "twice($A)", "$A * 2", "twice(x + 1); twice(x * y); twice(x);", "(x + 1) * 2; x * y * 2; x * 2;"),
        ("a.js", "inc($A)", "$A + 1", "inc(x) * 2; f(inc(x)); 3 - inc(x);", "(x + 1) * 2; f(x + 1); 3 - (x + 1);"),
        ("a.js", "inc($A)", "$A + 1", "inc(a ? b : c).d;", "((a ? b : c) + 1).d;"),
        ("a.js", "or($A, $B)", "$A ?? $B", "or(a || b, c); or(a, b) && c;", "(a || b) ?? c; (a ?? b) && c;"),
        ("a.js", "neg($A)", "-$A", "y = neg(-x); y = neg(x) ** 2;", "y = -(-x); y = (-x) ** 2;"),
        ("a.ts", "lazy($A)", "() => $A", "f(lazy({ a: 1 }));", "f(() => ({ a: 1 }));"),
        ("a.js", "get($A, $B)", "$A.$B", "get(await a, b); get(1, b);", "(await a).b; (1).b;"),
        ("a.js", "log($A)", 'log("$A", $A)', "log(a + b);", 'log("a + b", a + b);'),
        (
            "a.js",
            "old($A)",
            "one($A);\ntwo()",
            "function f() {\n  old(1);\n}",
            "function f() {\n  one(1);\n  two();\n}",
        ),
        ("a.py", "same($A, $B)", "$A == $B", "x = same(a < b, not c)", "x = (a < b) == (not c)"),
        ("a.py", "check($A)", "assert $A", "check(a and\n      b)", "assert (a and\n      b)"),
        ("a.py", "x = $A", "x = f($A)", "x = 1, 2", "x = f((1, 2))"),
        ("a.go", "twice($A)", "$A * 2", "package a\nvar n = twice(x + 1)", "package a\nvar n = (x + 1) * 2"),
        ("a.rs", "size($A)", "$A.len()", "fn f() { size(&x); }", "fn f() { (&x).len(); }"),
        (
            "a.py",
            "with old():\n    $$$BODY",
            "if on:\n    with new():\n        $$$BODY",
            'def f():\n    with old():\n        a = """\n x"""\n        b()',
            'def f():\n    if on:\n        with new():\n            a = """\n x"""\n            b()',
        ),
    ],
)
def test_the_result_is_valid_and_means_the_same(bridge, file, pattern, replacement, before, after):
    files = bridge({file: before + "\n"}).engine(rewrite, pattern, replacement, None).files
    assert (files.items[0].result().data.decode(), files.gaps) == (after + "\n", ())


@pytest.mark.parametrize(
    ("replacement", "code", "kind"),
    [
        ("one($A); two()", "if (c) old(1);", "replacement_misfits"),
        ("one($A", "old(1);", "replacement_misfits"),
        ("$A * $A", "old(next());", "effect_repeated"),
    ],
)
def test_what_brackets_cannot_mend_is_named(bridge, replacement, code, kind):
    files = bridge({"a.js": f"let c;\n{code}\n"}).engine(rewrite, "old($A)", replacement, None).files
    assert [(gap.kind, gap.places[0][-6:]) for gap in files.gaps] == [(kind, "a.js:2")]

import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import NO_SERVERS, change, contents
from support.servers import configure

CART = "class Cart:\n    # Sums.\n    def total(self):\n        return 1\n"
NEW = CART.replace("return 1", "if self:\n            return 2")


@pytest.mark.parametrize(
    "text",
    [
        "def total(self):\n    if self:\n        return 2",
        "\n    def total(self):\n        if self:\n            return 2\n\n",
        "def total(self):\n        if self:\n            return 2",
        "def total(self):\r\n\tif self:\r\n\t\treturn 2\r\n",
        "# Sums.\ndef total(self):\n  if self:\n    return 2",
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_new_source_takes_the_file_s_indentation_and_line_ends(bridge, project, home, text, saved):
    configure(home, NO_SERVERS)
    change(bridge({"a.py": saved(CART)}), "replace", "Cart.total", text)
    assert contents(project) == {"a.py": saved(NEW).encode()}


@pytest.mark.parametrize(
    ("operation", "path", "before", "target", "text", "after"),
    [
        ("replace", "a.py", CART, "total", 'def total(self):\n    return """a\nb"""', CART.replace("1", '"""a\nb"""')),
        ("replace", "a.ts", "export const a = 1;\n", "a", "export const a = 2;", "export const a = 2;\n"),
        (
            "insert",
            "a.py",
            "def f():\n    pass",
            "f",
            "def g():\n    pass",
            "def f():\n    pass\n\n\ndef g():\n    pass\n",
        ),
        ("insert", "a.py", CART, "total", "def g(self):\n    pass", CART + "\n    def g(self):\n        pass\n"),
        ("insert", "a.py", "A = 1  # one\nC = 3\n", "A", "B = 2", "A = 1  # one\nB = 2\nC = 3\n"),
        ("insert", "a.ts", "enum E {\n  A\n}\n", "E.A", "B", "enum E {\n  A,\n  B\n}\n"),
        ("insert", "a.js", "x = {\n  f() {},\n};\n", "f", "g() {}", "x = {\n  f() {},\n\n  g() {},\n};\n"),
        ("insert", "a.js", "let a = 1\n", "a", "[a] = [2]", "let a = 1\n;[a] = [2]\n"),
        ("insert", "a.ts", "class A { f() {} }\n", "A.f", "g() {}", "class A { f() {} g() {} }\n"),
        (
            "insert",
            "a.go",
            "package m\n\nfunc f() {\n\tf()\n}\n",
            "f",
            "func g() {\n    f()\n}",
            "package m\n\nfunc f() {\n\tf()\n}\n\nfunc g() {\n\tf()\n}\n",
        ),
    ],
)
def test_source_is_put_in_its_place(bridge, project, home, operation, path, before, target, text, after):
    configure(home, NO_SERVERS)
    answer = change(bridge({path: before}), operation, target, text)
    assert contents(project) == {path: after.encode()}, answer.text


@pytest.mark.parametrize(
    ("operation", "text", "message"),
    [
        ("replace", "def total(self:\n    return 1", "syntax error"),
        ("insert", "def g(self)\n    pass", "syntax error"),
        ("insert", "def total(self):\n    pass", "is taken"),
    ],
)
def test_a_syntax_error_or_a_second_definition_is_refused(bridge, project, operation, text, message):
    with pytest.raises(BridgeError, match=message):
        change(bridge({"a.py": CART}), operation, "Cart.total", text)
    assert contents(project) == {"a.py": CART.encode()}


@pytest.mark.parametrize("servers", [{}, NO_SERVERS])
def test_a_caller_that_no_longer_fits_is_reported(bridge, project, home, servers):
    configure(home, servers)
    tools = bridge({"a.py": CART, "b.py": "from a import Cart\nCart().total()\n"})
    answer = change(tools, "replace", "Cart.total", "def total(self, tax):\n    return tax")
    assert (answer.details["written"], contents(project)["a.py"]) == (False, CART.encode())
    assert "b.py" in answer.text


def test_an_error_in_inserted_source_is_reported_with_the_call_that_writes_it_anyway(bridge, project):
    tools = bridge({"a.py": CART})
    answer = change(tools, "insert", "Cart", "def f():\n    return missing")
    assert (answer.details["written"], answer.details["newErrors"]) == (False, 1)
    tools.tool(answer.details["nextBestTool"], **answer.details["nextBestArgs"])
    assert b"missing" in contents(project)["a.py"]


def test_a_script_s_imports_and_default_export_are_kept_sound(serverless):
    user = "import g from './a.mjs'\nfunction h() { return g() }\n"
    tools = serverless({"a.mjs": "export default function f() {}\n", "u.mjs": user})
    assert "would break 2 uses" in change(tools, "replace", "f", "function f() {}").text
    with pytest.raises(BridgeError, match="is taken"):
        change(tools, "insert", "h", "function g() {}")

"""A caller seldom knows the present types and defaults, and need not."""

import pytest

from pi_code_bridge.core.errors import BridgeError

CASES = {
    "m.py": (
        "def f(a: int, b: tuple = (1, 2), *rest: str): ...\n",
        "(a, *rest, b=..., c: tuple = (0, a, 0))",
        "def f(a: int, *rest: str, b: tuple = (1, 2), c: tuple = (0, a, 0)): ...\n",
    ),
    "m.ts": (
        "export function f(a: Map<string, number>, b: number, c?: () => void) {}\n",
        "b, a, c=...",
        "export function f(b: number, a: Map<string, number>, c?: () => void) {}\n",
    ),
    "m.go": (
        "package m\n\nfunc f(bs []byte, at, width int) {}\n",
        "(width, bs, at)",
        "package m\n\nfunc f(width int, bs []byte, at int) {}\n",
    ),
    "m.rs": ("fn f(mut a: u8, b: &str) {}\n", "b, a", "fn f(b: &str, mut a: u8) {}\n"),
    "M.java": (
        "class M { void f(final int a, String b) {} }\n",
        "b, a",
        "class M { void f(String b, final int a) {} }\n",
    ),
    "m.c": ("void f(int a, const char *b) {}\n", "b, a", "void f(const char *b, int a) {}\n"),
}


@pytest.mark.parametrize("path", CASES)
def test_a_bare_name_keeps_its_type(serverless, project, path):
    before, to, after = CASES[path]
    answer = serverless({path: before}).tool("code_change", operation="signature", target="f", to=to)
    assert (project / path).read_text() == after, answer.text


def test_a_new_name_among_bare_ones_needs_its_type_in_go(serverless):
    with pytest.raises(BridgeError, match="`flag` is new"):
        serverless({"m.go": CASES["m.go"][0]}).tool("code_change", operation="signature", target="f", to="bs, flag")


def test_a_default_that_would_be_lost_is_shown(serverless):
    tools = serverless({"m.py": "def g(): ...\ndef f(a, b=g()): ...\nf(1)\n"})
    with pytest.raises(BridgeError, match=r"keep its default, `g\(\)`, with `b=...`"):
        tools.tool("code_change", operation="signature", target="f", to="a, *, b")


NUMBERED = {
    "m.py": (
        "class C:\n    def f(self, a: int, b, c=(1, 2), *rest: str, **more): ...\nC().f(7, 8)\n",
        "2, 1, 3, 4, d=(1, 2, 3), 5",
        "class C:\n    def f(self, b, a: int, c=(1, 2), *rest: str, d=(1, 2, 3), **more): ...\nC().f(8, 7)\n",
    ),
    "m.ts": (
        "export function f({ a }: { a: 1 }, b: number, c?: 1 | 2, ...rest: string[]) {}\nf({ a: 1 }, 2);\n",
        "2, 1, 3, 4",
        "export function f(b: number, { a }: { a: 1 }, c?: 1 | 2, ...rest: string[]) {}\nf(2, { a: 1 });\n",
    ),
    "m.go": (
        "package m\n\nfunc f(bs []byte, at, width int) {}\n\nfunc g() { f(nil, 1, 2) }\n",
        "3, bs, 2",
        "package m\n\nfunc f(width int, bs []byte, at int) {}\n\nfunc g() { f(2, nil, 1) }\n",
    ),
    "m.c": ("void f(int a, const char *b) {}\n", "2, 1", "void f(const char *b, int a) {}\n"),
}


@pytest.mark.parametrize("path", NUMBERED)
def test_a_number_stands_for_the_whole_parameter(serverless, project, path):
    before, to, after = NUMBERED[path]
    answer = serverless({path: before}).tool("code_change", operation="signature", target="f", to=to)
    assert (project / path).read_text() == after, answer.text


@pytest.mark.parametrize("to", ["3, 1", "0, 1"])
def test_a_number_that_no_parameter_has_is_answered_with_the_list(serverless, to):
    with pytest.raises(BridgeError, match=r"no parameter \d in `\(a, b\)`"):
        serverless({"m.py": "def f(a, b): ...\n"}).tool("code_change", operation="signature", target="f", to=to)


def test_a_parameter_given_by_name_and_by_number_is_refused(serverless):
    with pytest.raises(BridgeError, match="`a` is repeated"):
        serverless({"m.py": "def f(a, b): ...\n"}).tool("code_change", operation="signature", target="f", to="a, 1")

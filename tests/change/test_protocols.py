"""A member that has the name of a standard library's protocol holds a rename back only if it can be the one meant."""

import pytest

from support.refactors import change

GO = "package m\n\ntype A struct{}\n\n"
ITERATOR = "const all = { [Symbol.iterator]: () => ({ next: () => new A() }) }\n"
ENUM = "from enum import Enum, StrEnum, auto\nclass A(%s):\n    ON = %s\n"


@pytest.mark.parametrize(
    ("path", "code", "member", "is_written"),
    [
        ("m.py", "class A:\n    def __init__(self): self.items = []\n", "items", True),
        ("m.py", "class A:\n    def __init__(self, out): self.write = out.write\n", "write", False),
        ("m.py", "class A:\n    def close(self): ...\n", "close", True),
        ("m.py", "class A:\n    def close(self): ...\n    def read(self): ...\n", "close", False),
        ("m.py", "import contextlib\nclass A:\n    def close(self): ...\ncontextlib.closing(A())\n", "close", False),
        ("m.py", "class A:\n    def read(self, key, default): ...\n", "read", True),
        ("m.py", "class A:\n    def read(self, size, more=0): ...\n", "read", False),
        ("m.py", "class A:\n    def keys(self): ...\n    def __getitem__(self, key): ...\n", "keys", False),
        ("m.js", "class A { next = null }\n", "next", True),
        ("m.js", "class A { next() { return 1 } }\n", "next", True),
        ("m.js", "class A { next = () => ({ done: true }) }\n", "next", False),
        ("m.go", "package m\n\ntype A struct{ Timeout int }\n", "Timeout", True),
        ("m.go", GO + "func (A) Value() int { return 0 }\n", "Value", True),
        ("m.go", GO + "func (A) Value() (value int) { return 0 }\n", "Value", True),
        ("m.go", GO + "func (A) Value() (any, error) { return 0, nil }\n", "Value", False),
        ("m.go", GO + "func (A) Close() {}\n", "Close", True),
        ("m.go", GO + "func (A) Close() error { return nil }\n", "Close", False),
        ("m.cpp", "struct A { void lock() {} };\n", "lock", False),
        ("m.c", "struct A { int lock; };\n", "lock", True),
        ("m.py", "class A:\n    def _path_of_(self): ...\n", "_path_of_", True),
        ("m.py", "from enum import Enum\nclass A(Enum):\n    _ignore_ = []\n", "_ignore_", False),
        ("m.js", "class A { get() {} }\n", "get", True),
        ("m.js", "class A { get() {} }\nnew Proxy({}, new A())\n", "get", False),
        ("m.js", "class A { get() {} }\nnew Proxy(new A(), { has() {} })\n", "get", True),
        ("m.js", "class A { done; value }\n", "done", True),
        ("m.js", "class A { done; value }\n" + ITERATOR, "done", False),
        ("m.js", "class A { value }\n" + ITERATOR, "value", True),
        ("m.js", "class A { return() {} }\n" + ITERATOR, "return", False),
    ],
)
def test_a_protocol_s_name(serverless, path, code, member, is_written):
    answer = change(serverless({path: code}), "rename", f"A.{member}", "Other")
    assert answer.details["written"] == is_written, answer.text
    assert (f"looks for `{member}`" in answer.text) != is_written


@pytest.mark.parametrize(
    ("code", "is_written"),
    [
        (ENUM % ("Enum", '"on"') + 'A("on")\n', True),
        (ENUM % ("StrEnum", '"on"'), True),
        (ENUM % ("StrEnum", "auto()"), False),
        (ENUM % ("Enum", 1) + "def load(text): return A[text]\n", False),
        (ENUM % ("Enum", 1) + "def save(one: A): return one.name\n", False),
        (ENUM % ("Enum", 1) + "import sqlalchemy\ncolumn = sqlalchemy.Enum(A)\n", False),
    ],
)
def test_an_enumeration_s_member_is_renamed_unless_its_name_is_data(bridge, code, is_written):
    answer = change(bridge({"m.py": code}), "rename", "A.ON", "LIVE")
    assert answer.details["written"] == is_written, answer.text


def test_an_enumeration_s_member_may_be_found_by_its_value_so_it_is_not_deleted(serverless):
    answer = change(serverless({"m.py": ENUM % ("Enum", 1) + "    OFF = 2\nA(1)\n"}), "delete", "A.ON")
    assert not answer.details["written"]


HOOK = "def pytest_configure(config): ...\ncollect_ignore = []\n"


@pytest.mark.parametrize(
    ("path", "code", "call", "is_written"),
    [
        ("m.cpp", "struct A {};\nvoid swap(A& a, A& b) {}\n", ("rename", "swap", "other"), False),
        ("m.cpp", "struct A { friend void swap(A& a, A& b) {} };\n", ("delete", "swap"), False),
        ("m.cpp", "void swap(int& a, int& b) {}\n", ("rename", "swap", "other"), True),
        ("shop/urls.py", "urlpatterns = []\n", ("rename", "urlpatterns", "other"), False),
        ("shop/templatetags/money.py", "register = 1\n", ("rename", "register", "other"), False),
        ("shop/settings.py", "INSTALLED_APPS = []\n", ("rename", "INSTALLED_APPS", "other"), False),
        ("shop/settings.py", "PAGE_SIZE = 1\n", ("rename", "PAGE_SIZE", "other"), True),
        ("shop/other.py", "urlpatterns = []\n", ("rename", "urlpatterns", "other"), True),
        ("app/route.js", "export function GET(a, b) {}\n", ("signature", "GET", "b, a"), False),
        ("app/route.js", "export function GET(a, b) {}\n", ("delete", "app/route.js"), False),
        ("conftest.py", HOOK, ("delete", "collect_ignore"), False),
        ("conftest.py", HOOK, ("rename", "pytest_configure.config", "other"), False),
        ("m_test.go", "package m\n\nfunc TestMain(m *testing.M) {}\n", ("delete", "TestMain"), False),
    ],
)
def test_a_top_level_name_that_a_library_looks_for(serverless, path, code, call, is_written):
    answer = change(serverless({path: code}), *call)
    assert answer.details["written"] == is_written, answer.text

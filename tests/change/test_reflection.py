"""Code that reaches a symbol without spelling its name as code."""

import pytest

SOURCE = """\
class Axis:
    CHILD = "child"
    _cache = None

    @classmethod
    def named(cls, name):
        return getattr(cls, name.upper().replace("-", "_"), None)

class Runner:
    def run(self, step):
        getattr(self, step)()

class Build(Runner):
    size = 1
    def link(self): ...

class Row:
    width = 1
    def values(self):
        return [getattr(self, column.key) for column in self.columns]
"""


@pytest.mark.parametrize(
    ("target", "is_written"),
    [("Axis.CHILD", False), ("Build.link", False), ("Axis._cache", True), ("Build.size", True), ("Row.width", True)],
)
def test_it_is_held_back_where_the_lookup_can_mean_it(bridge, target, is_written):
    answer = bridge({"m.py": SOURCE}).tool("code_change", operation="rename", target=target, to="other")
    assert answer.details["written"] == is_written, answer.text
    assert ("m.py:" in answer.text.partition("!")[2]) != is_written


PREFIXED = """\
_OLD_ALL = 1
_LIMIT = 2

def find(name, table): return table.get(f"_OLD_{name}")
def __getattr__(name): return find(name, table=globals())

class Table:
    def clear(self): ...
    def _reset(self): ...
    def copy(self):
        for key in self.options: getattr(self, f"_{key}")()
        for key in self.others: print(key)
"""


@pytest.mark.parametrize(
    ("target", "is_written"), [("_OLD_ALL", False), ("_LIMIT", True), ("Table._reset", False), ("Table.clear", True)]
)
def test_a_lookup_with_a_prefix_holds_the_names_that_start_so(bridge, target, is_written):
    answer = bridge({"m.py": PREFIXED}).tool("code_change", operation="rename", target=target, to="other")
    assert answer.details["written"] == is_written, answer.text


NAMED = """\
import inspect

WORD = "[a-z]+"
LINE = "%(WORD)s$" % locals()
OTHER = 1

class _Null:
    def __reduce__(self):
        return "null"

null = _Null()

class Node:
    hook = None
    def __init__(self, **kw):
        self.__dict__.update(kw)

Node(hook=print)

class Renderer:
    def __init__(self):
        self.rules = dict(inspect.getmembers(self))
    def fence(self, a, b): ...
"""


@pytest.mark.parametrize(
    ("operation", "target", "to", "line"),
    [
        ("move", "LINE", "other.py", 4),
        ("rename", "null", "nothing", 9),
        ("move", "_Null", "other.py", 9),
        ("signature", "Renderer.fence", "b, a", 22),
    ],
)
def test_a_change_that_such_code_would_notice_is_held_back(bridge, operation, target, to, line):
    answer = bridge({"m.py": NAMED}).tool("code_change", operation=operation, target=target, to=to)
    assert not answer.details["written"]
    assert f"m.py:{line}" in answer.text


def test_a_keyword_that_becomes_the_attribute_is_renamed_with_it(bridge, project):
    bridge({"m.py": NAMED}).tool("code_change", operation="rename", target="Node.hook", to="callback")
    assert (project / "m.py").read_text() == NAMED.replace("hook", "callback")


def test_the_fields_of_a_format_that_the_file_fills_are_renamed(bridge, project):
    text = NAMED + 'PAIR = ("{WORD}" "={WORD}").format(**globals())\n'
    bridge({"m.py": text}).tool("code_change", operation="rename", target="WORD", to="LETTERS")
    assert (project / "m.py").read_text() == text.replace("WORD", "LETTERS")


def test_a_format_that_is_filled_elsewhere_holds_a_rename_back(bridge):
    tools = bridge({"m.py": 'WORD = "a"\nFORM = "%(WORD)s"\nLINE = FORM % locals()\n'})
    assert "read by name: m.py:3" in tools.tool("code_change", operation="rename", target="WORD", to="LETTERS").text


def test_a_variable_that_no_format_names_is_renamed(bridge):
    assert bridge({"m.py": NAMED}).tool("code_change", operation="rename", target="OTHER", to="ONE").details["written"]


def test_subclasses_that_give_their_base_an_attribute_are_renamed_together(bridge, project):
    text = "class Input:\n    def show(self):\n        return self.flags\n"
    text += "class Text(Input):\n    flags = 1\nclass Box(Input):\n    flags = 2\nclass Apart:\n    flags = 3\n"
    bridge({"m.py": text}).tool("code_change", operation="rename", target="Text.flags", to="marks")
    assert (project / "m.py").read_text() == text.replace("flags", "marks", 3)


def test_a_patch_that_other_modules_rely_on_does_not_follow_the_moved_code(bridge):
    files = {
        "common.py": "def token(): ...\ndef client_id():\n    return token()\n",
        "grant.py": "import common\ndef code():\n    return common.token()\n",
        "test_grant.py": "from unittest import mock\n@mock.patch('common.token')\ndef test_code(token): ...\n",
    }
    answer = bridge(files).tool("code_change", operation="move", target="client_id", to="ids.py")
    assert not answer.details["written"]
    assert "test_grant.py:2" in answer.text


def test_a_name_among_the_words_that_a_function_looks_up_holds_a_rename_back(bridge):
    test = "import web\ndef test_all():\n    for name in 'get put'.split():\n        getattr(web, name)\n"
    tools = bridge({"web.py": "get = put = print\n", "tests/test_web.py": test})
    answer = tools.tool("code_change", operation="rename", target="web.py:get", to="fetch")
    assert not answer.details["written"]
    assert "tests/test_web.py:4" in answer.text


def test_code_of_an_optional_module_does_not_bring_its_imports_to_another(bridge):
    files = {
        "shop/__init__.py": "from . import util\ntry:\n    from . import orm\nexcept ImportError:\n    pass\n",
        "shop/util.py": "",
        "shop/orm.py": "import sqlite3\ndef connect():\n    return sqlite3.connect('')\ndef name(): ...\n",
    }
    tools = bridge(files)
    answer = tools.tool("code_change", operation="move", target="connect", to="shop/util.py")
    assert not answer.details["written"]
    assert "shop/__init__.py:3" in answer.text
    assert tools.tool("code_change", operation="move", target="name", to="shop/util.py").details["written"]


GUARDED = """\
VERBS = ("get", "post")

class View:
    verbs = {verbs}
    def dispatch(self, verb):
        {body}
    def get(self):
        return self.page_title()
    def page_title(self): ...
"""
RUNS = "return getattr(self, verb)()"


@pytest.mark.parametrize(
    ("verbs", "body", "is_listed"),
    [
        ('["get"]', f"if verb in self.verbs: {RUNS}", True),
        ('["get"]', "if verb and verb.lower() in self.verbs: return getattr(self, verb.lower())()", True),
        ("()", f"if verb in VERBS: {RUNS}", True),
        ("()", f"if verb not in ('get', 'put'): raise KeyError\n        {RUNS}", True),
        ("[]", f"if verb in self.verbs: {RUNS}", False),
        ("load()", f"if verb in self.verbs: {RUNS}", False),
        ('["get"]', f"if verb not in self.verbs: {RUNS}", False),
        ('["get"]', f"if verb in self.verbs or verb: {RUNS}", False),
        ('["get"]', f"if verb not in self.verbs: print(verb)\n        {RUNS}", False),
        ('["get"]', f"if verb in self.verbs: pass\n        else: {RUNS}", False),
        ('["get"]', f"if verb in self.verbs:\n            verb = input()\n            {RUNS}", False),
    ],
)
@pytest.mark.parametrize(("operation", "to"), [("rename", "other"), ("signature", "size")])
def test_a_name_from_a_list_of_strings_is_only_one_of_those(bridge, verbs, body, is_listed, operation, to):
    project = bridge({"m.py": GUARDED.format(verbs=verbs, body=body)})
    values = {"values": ["size=1"]} if operation == "signature" else {}
    for target, is_complete in (("View.get", False), ("View.page_title", is_listed)):
        answer = project.tool("code_change", operation=operation, target=target, to=to, preview=True, **values)
        assert (answer.status == "complete") == is_complete, answer.text


@pytest.mark.parametrize(
    ("body", "beside", "is_written"),
    [
        ("return getattr(self, verb.lower())", "", True),
        ("return getattr(self, verb.lower())", 'KIND = "PAGE_TITLE"', False),
        ("handler = getattr(self, verb.lower())", "", False),
        ("handler = getattr(self, verb, None)\n        return handler and handler()", "", False),
        ("value = getattr(self, verb, None)\n        return str(value)", "", True),
        ("return getattr(self, verb)", "View().dispatch(input())()", False),
        (
            "return getattr(self, verb.lower())",
            "def run(view):\n    found = view.dispatch(input())\n    found()",
            False,
        ),
        ("return self._run('get')\n    def _run(self, name): getattr(self, name)()", "", True),
        ("return self._run(verb)\n    def _run(self, name): getattr(self, name)()", "View()._run('get')", False),
        ("name = '_{}'.format(verb.replace(' ', '_'))\n        getattr(self, name)()", "", True),
        ("name = '_{}'.format(verb) if verb else verb\n        getattr(self, name)()", "", False),
    ],
)
def test_a_made_name_holds_only_the_methods_that_it_can_spell(bridge, body, beside, is_written):
    project = bridge({"m.py": GUARDED.format(verbs="()", body=body) + beside})
    answer = project.tool("code_change", operation="signature", target="View.page_title", to="size", values=["size=1"])
    assert answer.details["written"] == is_written, answer.text

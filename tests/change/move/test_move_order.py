"""Moves of definitions whose order the program keeps."""

import pytest

from support.moves import blocked, moved, run

pytestmark = pytest.mark.usefixtures("no_servers")
KEEPERS = """
import itertools
ALL, _numbers = [], itertools.count()
def rule(f):
    ALL.append(f.__name__)
    return f
def number(): return next(_numbers)
def logged(f):
    def wrapper(*args):
        ALL.append(args)
    return wrapper
class Hooked:
    def __init_subclass__(cls): ALL.append(cls.__name__)
class Plain: ...
class App:
    routes = {}
    def get(self, path): return lambda f: self.routes.setdefault(path, f)
app = App()
"""
RULES = "from keep import rule\n@rule\ndef e(): ...\n@rule\ndef f(): ...\n@rule\ndef g(): ...\n"
ROUTES = "from keep import app\n@app.get('/users/me')\ndef e(): ...\n@app.get('{}')\ndef f(): ...\n"


def files(code, shown):
    return {"keep.py": KEEPERS, "a.py": code, "main.py": f"from a import f, e\nimport keep\nprint({shown})\n"}


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (RULES, "keep.ALL"),
        ("from keep import number\ne = number()\nf = number()\ng = number()\n", "f"),
        ("from keep import Hooked\nclass e(Hooked): ...\nclass f(Hooked): ...\n", "keep.ALL"),
        ("from keep import Plain\nclass e(Plain): ...\nclass f(Plain): ...\n", "keep.Plain.__subclasses__()[0] is e"),
        (ROUTES.format("/users/{id}"), "list(keep.app.routes)"),
    ],
)
def test_a_definition_keeps_its_turn(bridge, project, code, shown):
    tools = bridge(files(code, shown))
    before = run(project, "main.py")
    assert "from b import f  # noqa: E402" in moved(tools, "a.py:f", "b.py")
    assert run(project, "main.py") == before


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (RULES.replace("rule", "logged"), "keep.ALL"),
        (ROUTES.format("/carts/{id}"), "1"),
        ("from keep import Plain\nclass e(Plain): ...\nclass f(Plain): ...\n", "set(keep.Plain.__subclasses__())"),
    ],
)
def test_where_order_cannot_matter_the_users_follow(bridge, project, code, shown):
    moved(bridge(files(code, shown)), "a.py:f", "b.py")
    assert "from b import f" in (project / "main.py").read_text()


def test_a_file_that_is_there_already_may_load_at_any_time(bridge):
    text = blocked(bridge(files(RULES, "1") | {"b.py": "X = 1\n"}), "a.py:f", "b.py")
    assert "a.py:2, a.py:4 would run in another order" in text


def test_a_script_s_imports_run_before_all_its_statements(bridge):
    keep = "export const all = [];\nexport function rule(name) { return all.push(name); }\n"
    code = 'import { rule } from "./keep.js";\nconst e = rule("e");\nconst f = rule("f");\nconsole.log(e, f);\n'
    assert "another order" in blocked(bridge({"keep.js": keep, "a.js": code}), "a.js:f", "b.js")

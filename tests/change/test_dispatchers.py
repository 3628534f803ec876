"""Code that picks a member by a name from outside, from an object that it holds or was given."""

import pytest

from support.marked import files_of
from support.moves import moved, run

TOOLS = {
    "py": """\
class Tool:
    width = 1
    def stop(self): ...
    def close(self): return self.stop(), self.width
    {inside}
class Spare:
    def stop(self): ...
""",
    "js": """\
class Tool {{
  stop() {{}}
  close() {{ return this.stop(); }}
  {inside}
}}
class Spare {{ stop() {{}} }}
""",
}
GIVEN = {
    "a variable": ("py", "def run(word):\n    tool = WHAT()\n    action = getattr(tool, word)\n    action()"),
    "a parameter": (
        "py",
        "from rpc import run\nrun(WHAT(), input())\n--- rpc.py\ndef run(target, word): getattr(target, word)()",
    ),
    "a constructor": (
        "py",
        "from rpc import Server\nServer(WHAT())\n--- rpc.py\nclass Server:\n"
        "    def __init__(self, service): self.service = service\n"
        "    def run(self, word):\n        method = getattr(self.service, word)\n        return method()",
    ),
    "a parameter of any type": (
        "py",
        "def run(target: object, word: str): getattr(target, word)()\nrun(WHAT(), input())",
    ),
    "a list's items": (
        "py",
        "def each(tools, word): return [getattr(one, word)() for one in tools]\nfound = [WHAT()]\neach(found, input())",
    ),
    "a table's values": (
        "py",
        "TOOLS = {'a': WHAT()}\ndef run(key, word): getattr(TOOLS[key], word)()\nrun('a', WHAT)",
    ),
    "a mapped caller": ("py", "def each(tools, word): return map(methodcaller(word), tools)\neach([WHAT()], input())"),
    "a kept caller": ("py", "def run(word):\n    call = operator.methodcaller(word)\n    call(WHAT())"),
    "its class's table": ("py", "def run(word): vars(WHAT)[word](None)"),
    "a script's list": (
        "js",
        "function each(all, word) { for (const one of all) one[word](); }\neach([new WHAT()], w);",
    ),
    "a table of its methods": (
        "py",
        "def expose(one): return {name: getattr(one, name) for name in dir(one)}\nexpose(WHAT())",
    ),
    "a script's parameter": (
        "js",
        'import { run } from "./rpc.js";\nrun(new WHAT(), process.argv[2]);\n'
        "--- rpc.js\nexport function run(target, word) { const method = target[word]; method.call(target); }",
    ),
}
OWN = {
    "an attribute": ("py", "def pick(self, word): self.action = getattr(self, word)\n    def go(self): self.action()"),
    "a thread": ("py", "def pick(self, word): Thread(target=getattr(self, word))"),
    "a helper": ("py", "def pick(self, word): self.go(getattr(self, word))\n    def go(self, action): action()"),
    "the special method": ("py", "def pick(self, word): self.__getattribute__(word)()"),
    "a base's special method": ("py", "def pick(self, word): super().__getattribute__(word)()"),
    "a caller": ("py", "def pick(self, word): methodcaller(word)(self)"),
    "a getter": ("py", "def pick(self, word): operator.attrgetter(word)(self)()"),
    "a static lookup": ("py", "def pick(self, word): inspect.getattr_static(self, word)(self)"),
    "its class's table": ("py", "def pick(self, word): type(self).__dict__[word](self)"),
    "that table's method": ("py", "def pick(self, word): vars(self.__class__).get(word)(self)"),
    "a pair": ("py", "def pick(self, word):\n        action, times = getattr(self, word), 1\n        action()"),
    "a cache": (
        "py",
        "def pick(self, word): self.known[word] = getattr(self, word)\n"
        "    def go(self, word):\n        action = self.known.get(word)\n        action()",
    ),
    "a list": ("py", "def pick(self, words):\n        for one in [getattr(self, word) for word in words]: one()"),
    "a cast": (
        "py",
        "def pick(self, word): return cast(Any, object.__getattribute__(self, word))\n"
        "    def go(self, word): self.pick(word)()",
    ),
    "a script's variable": ("js", "pick(word) { const action = this[word]; return action && action.call(this); }"),
}


def holds(project, target="Tool.stop", **change):
    answer = project.tool(
        "code_change", target=target, preview=True, **(change or {"operation": "rename", "to": "halt"})
    )
    assert answer.status == "complete" or "by name" in answer.text, answer.text
    return answer.status != "complete"


@pytest.mark.parametrize("case", GIVEN)
@pytest.mark.parametrize("given", ["Tool", "Spare"])
def test_a_method_is_held_where_its_object_reaches_the_lookup(bridge, case, given):
    suffix, rest = GIVEN[case]
    text = f"--- main.{suffix}\n{TOOLS[suffix].format(inside='')}{rest.replace('WHAT', given)}\n"
    assert holds(bridge(files_of(text))) == (given == "Tool")


@pytest.mark.parametrize("case", OWN)
def test_a_signature_is_held_where_the_result_is_called_later(bridge, case):
    suffix, inside = OWN[case]
    project = bridge({f"main.{suffix}": TOOLS[suffix].format(inside=inside)})
    assert holds(project, operation="signature", to="why", values=["why=0"])


@pytest.mark.parametrize(
    ("inside", "rest"),
    [
        (
            "def read(self, word):\n        it = getattr(self, word)\n        return it() if callable(it) else it",
            "",
        ),
        ("", "def read(one, word): return getattr(one, word)\nread(Tool(), input())"),
        ("", "def by(all, word): return sorted(all, key=lambda one: getattr(one, word))\nby([Tool()], input())"),
        ("", "def by(all, word): all.sort(key=attrgetter(word))\nby([Tool() for _ in 'ab'], input())"),
    ],
)
def test_a_field_is_held_where_any_name_can_be_asked_for(bridge, inside, rest):
    assert holds(bridge({"main.py": TOOLS["py"].format(inside=inside) + rest}), "Tool.width")


@pytest.mark.parametrize(
    ("inside", "is_held"),
    [
        ("def __getattribute__(self, word): return object.__getattribute__(self, word)", False),
        ("def __getattr__(self, word): return self.__getattribute__(word)", False),
        ("def pick(self, word): return self.__dict__[word]()", False),
        ("def __getattr__(self, word): return self.__getattribute__(word.lower())", True),
    ],
)
def test_passing_on_an_ordinary_access_holds_nothing(bridge, inside, is_held):
    assert holds(bridge({"main.py": TOOLS["py"].format(inside=inside)})) == is_held


def test_a_list_of_words_may_be_split_later(bridge):
    rest = 'COLUMNS = "width,height"\nprint([getattr(one, name) for name in COLUMNS.split(",")])\n'
    project = bridge({"main.py": TOOLS["py"].format(inside="") + rest})
    answer = project.tool("code_change", operation="rename", target="Tool.width", to="size")
    assert not answer.details["written"] and "width,height" in answer.text


def test_a_method_is_held_where_its_class_s_decorator_keeps_it_by_name(bridge):
    expose = "def expose(made):\n    for name, it in vars(made).items():\n        if callable(it): API[name] = it\n"
    assert holds(bridge({"main.py": f"{expose}@expose\n" + TOOLS["py"].format(inside="")}))


@pytest.mark.parametrize(
    "keeping",
    [
        "def __init__(cls, name, bases, body):\n        cls.API = {k: v for k, v in body.items() if callable(v)}",
        "def __init_subclass__(cls):\n        cls.API = {k: v for k, v in cls.__dict__.items() if callable(v)}",
    ],
)
def test_a_method_is_held_where_its_class_is_searched_as_it_is_made(bridge, keeping):
    base, given = ("type", "metaclass=Keeper") if "bases" in keeping else ("object", "Keeper")
    tools = TOOLS["py"].format(inside="").replace("Tool:", f"Tool({given}):")
    assert holds(bridge({"main.py": f"class Keeper({base}):\n    {keeping}\n{tools}"}))


@pytest.mark.parametrize(("key", "is_written"), [("stop", False), ("start", True)])
def test_a_metaclass_may_take_a_method_by_its_key(bridge, key, is_written):
    keeper = f"class Keeper(type):\n    def __new__(mcs, name, bases, body):\n        wrap(body.get('{key}'))\n"
    tools = "from keeper import Keeper\n" + TOOLS["py"].format(inside="").replace("Tool:", "Tool(metaclass=Keeper):")
    project = bridge({"keeper.py": keeper, "main.py": tools})
    answer = project.tool("code_change", operation="signature", target="Tool.stop", to="why", values=["why=0"])
    assert answer.details["written"] == is_written, answer.text


@pytest.mark.parametrize("filling", ["body = {'stop': None}", "body = {}\n    body['stop'] = None"])
@pytest.mark.parametrize(("result", "is_written"), [("type('Made', (), body)", False), ("type(body)", True)])
def test_a_table_may_become_the_body_of_a_class(bridge, filling, result, is_written):
    project = bridge(
        {"make.py": f"def make():\n    {filling}\n    return {result}\n", "main.py": TOOLS["py"].format(inside="")}
    )
    answer = project.tool("code_change", operation="signature", target="Tool.stop", to="why", values=["why=0"])
    assert answer.details["written"] == is_written, answer.text


@pytest.mark.parametrize("given", ["tools", "spare"])
def test_a_function_is_held_where_its_module_reaches_the_lookup(bridge, given):
    shell = (
        "class Shell:\n    def __init__(self, commands): self.commands = commands\n"
        "    def run(self, word): getattr(self.commands, word)()\n"
    )
    main = f"import spare, tools\nfrom shell import Shell\nShell({given})\nprint(tools.stop())\n"
    project = bridge({"tools.py": "def stop(): ...\n", "spare.py": "", "shell.py": shell, "main.py": main})
    assert holds(project, "tools.py:stop") == (given == "tools")


@pytest.mark.parametrize("listing", ["dir(module)", "module.__all__"])
def test_a_module_that_is_searched_where_it_is_handed_still_offers_what_moves(bridge, project, listing):
    main = (
        f"import tools\ndef names(module): return [one for one in {listing} if one == 'St' + 'op']\nprint(names(tools))"
    )
    own = bridge({"tools.py": "__all__ = ['Stop']\nclass Stop: ...\n", "main.py": main})
    moved(own, "Stop", "stops.py")
    assert run(project, "main.py") == "['Stop']\n"


@pytest.mark.parametrize(("value", "is_written"), [("lambda: 1", False), ("Mock()", True)])
def test_a_keyword_may_make_a_stand_in_for_the_method(bridge, value, is_written):
    rest = f"def use(tool: Tool): tool.stop()\nuse(SimpleNamespace(stop={value}))\n"
    project = bridge({"main.py": TOOLS["py"].format(inside="") + rest})
    answer = project.tool("code_change", operation="signature", target="Tool.stop", to="why", values=["why=0"])
    assert answer.details["written"] == is_written, answer.text


@pytest.mark.parametrize("use", ["number", "number()"])
def test_a_rule_that_is_handed_on_may_name_its_handler(bridge, use):
    parser = (
        "def parse(rule): return Node(rule.__name__)\n"
        "class Node:\n    def __init__(self, kind): self.kind = kind\n"
        "    def accept(self, visitor):\n        name = 'visit_%s' % self.kind\n        getattr(visitor, name)()\n"
    )
    grammar = f"def number(): ...\ndef sum(): return [{use}]\nclass Reader:\n    def visit_number(self): ...\n"
    project = bridge({"parser.py": parser, "grammar.py": grammar})
    answer = project.tool("code_change", operation="rename", target="number", to="digits")
    assert answer.details["written"] == (use == "number()"), answer.text


BUSES = {
    "py": "class Bus:\n    def fire(self, label, event): self.each(event)\n"
    "    def each(self, event):\n        for one in self.plugins:\n"
    "            hook = getattr(one, event, None)\n            hook()\n",
    "js": "class Bus {\n  fire(label, event) { for (const one of this.plugins) one[event](label); }\n}\n",
}


@pytest.mark.parametrize("suffix", BUSES)
@pytest.mark.parametrize(("arguments", "is_written"), [('"a", "stop"', False), ('"stop", "a"', True)])
def test_a_string_that_reaches_a_lookup_may_be_the_method_s_name(bridge, suffix, arguments, is_written):
    files = {"main": TOOLS[suffix].format(inside=""), "bus": BUSES[suffix], "life": f"find().fire({arguments})\n"}
    project = bridge({f"{name}.{suffix}": text for name, text in files.items()})
    answer = project.tool("code_change", operation="rename", target="Tool.stop", to="halt")
    assert answer.details["written"] == is_written, answer.text


FAR = {
    "a helper": (
        "py",
        "def by(rows, key): return [getattr(one, key) for one in rows]\n--- b.py\nfrom a import by\nby([], NAME)",
    ),
    "an attribute": (
        "py",
        "class Column:\n    def __init__(self, key): self.key = key\n"
        "    def value(self, row): return getattr(row, self.key)\n--- b.py\nfrom a import Column\nColumn(NAME)",
    ),
    "a constant": ("py", "FIELDS = (NAME, 'b')\ndef show(row): return [getattr(row, name) for name in FIELDS]"),
    "a script's helper": (
        "js",
        'export function by(row, key) { return row[key]; }\n--- b.js\nimport { by } from "./a.js";\nby(find(), NAME);',
    ),
    "a script's table": ("js", "const KEYS = { q: NAME };\nfunction press(one, key) { return one[KEYS.q]; }"),
}


@pytest.mark.parametrize("case", FAR)
@pytest.mark.parametrize("name", ["stop", "other"])
def test_a_string_is_followed_in_files_that_do_not_know_the_type(bridge, case, name):
    suffix, rest = FAR[case]
    text = f"--- main.{suffix}\n{TOOLS[suffix].format(inside='')}--- a.{suffix}\n{rest.replace('NAME', repr(name))}\n"
    answer = bridge(files_of(text)).tool("code_change", operation="rename", target="Tool.stop", to="halt")
    assert answer.details["written"] == (name == "other"), answer.text


@pytest.mark.parametrize(("given", "is_written"), [("jobs", False), ("find()", True)])
def test_a_function_s_name_counts_where_its_module_is_handed_on(bridge, given, is_written):
    main = f"import jobs\ndef run(one, name): getattr(one, name)()\nrun({given}, 'stop')\njobs.stop()\n"
    project = bridge({"main.py": main, "jobs.py": "def stop(): ...\n"})
    answer = project.tool("code_change", operation="signature", target="stop", to="why", values=["why=0"])
    assert answer.details["written"] == is_written, answer.text

"""Python that makes text of a name, or code of text."""

import pytest

from support.marked import files_of

SIZED = "class E:\n    def __init__(self):\n        self.size = 1\nE().size\n"
PAIR = "class E{}:\n    def __init__(self, a, b):\n        self.a, self.b = a, b\n"
RENAMES = {
    "a test of the message that its decorator raises": (
        "upper",
        'def checked(f):\n    def inner(*a, **k):\n        if OFF:\n            raise OSError(f"{f.__name__} is off")\n'
        "        return f(*a, **k)\n    return inner\n@checked\ndef upper(): ...\n"
        '--- test_m.py\nimport m\nwith raises(OSError, match="upper is off"):\n    m.upper()\n',
        "test_m.py",
    ),
    "a library whose place its class takes": (
        "Hub.emit_all",
        "try:\n    from fast import make\nexcept ImportError:\n    class Hub:\n        def emit_all(self): ...\n"
        "    def make(): return Hub()\nmake().emit_all()\n",
        "what m.py:2 imports",
    ),
    "a test of a traceback": (
        "upper",
        'def upper(): ...\n--- test_m.py\nfrom m import upper\nassert "line 1, in upper" in failure_of(upper)\n',
        "doubtful",
    ),
    "a keyword of a named tuple's copy": (
        "P.x",
        "class P(NamedTuple):\n    x: int\ndef moved(one): return one._replace(x=2)\n",
        "doubtful",
    ),
    "a property that puts an underscore before its name": (
        "E._size",
        'def kept(name): return property(lambda it: getattr(it, "_" + name))\n'
        'class E:\n    size = kept("size")\n    def __init__(self): self._size = 1\n',
        "read by name",
    ),
    "a descriptor that does": (
        "E._size",
        'class Kept:\n    def __set_name__(self, owner, name): self.key = f"_{name}"\n'
        "class E:\n    size = Kept()\n    def __init__(self): self._size = 1\n",
        "read by name",
    ),
    "a variable in a string that is run": ("count", 'count = 0\nexec("print(count)")\n', "run as code"),
    "a format's field": ("E.size", SIZED + '"{0.size}".format(E())\n', "doubtful"),
    "a template": ("E.size", SIZED + 'PAGE = "{{ item.size }}"\n', "run as code"),
    "a key of its dictionary": ("E.size", SIZED + 'del E().__dict__["size"]\n', "doubtful"),
    "a table for a lookup": (
        "n.py:E.size",
        f'import n\nNAMES = ("size",)\nn.E().size\nrow = [getattr(n.E(), one) for one in NAMES]\n--- n.py\n{SIZED}',
        "doubtful",
    ),
    "its stored state": (
        "E.size",
        SIZED.replace("E().size", "    def __getstate__(self):\n        return dict(size=self.size)"),
        "doubtful",
    ),
    "a keyword that a helper sets": (
        "E.size",
        SIZED + "def fill(one, **kw):\n    for k, v in kw.items():\n        setattr(one, k, v)\nfill(E(), size=2)\n",
        "doubtful",
    ),
    "a name for a helper that looks it up": (
        "E.size",
        SIZED + 'from h import sort\nsort([], by="size")\n--- h.py\ndef sort(xs, by):\n    return getattr(xs[0], by)\n',
        "doubtful",
    ),
    "a path for attrgetter": ("E.size", SIZED + 'import operator\noperator.attrgetter("size.real")\n', "doubtful"),
    "a patch whose path is built": (
        "helper",
        'def helper(): ...\nhelper()\n--- test_m.py\nfrom mock import patch\npatch(f"{MODULE}.helper")\n',
        "doubtful",
    ),
    "a patch of several names": (
        "helper",
        "def helper(): ...\n--- test_m.py\nimport m, mock\nmock.patch.multiple(m, helper=print)\n",
        "doubtful",
    ),
    "a table that becomes attributes": (
        "E.size",
        SIZED.replace("E().size", "        self.__dict__.update(OPTIONS)\nE().size")
        + '--- n.py\nOPTIONS = {"size": 2}\n',
        "doubtful",
    ),
    "a table of keywords in another file": (
        "f.size",
        'import n\ndef f(size): ...\nf(**n.OPTIONS)\n--- n.py\nOPTIONS = {"size": 2}\n',
        "doubtful",
    ),
    "a name that is joined from parts": (
        "E.start_tag",
        'class E:\n    def start_tag(self): ...\n    def fire(self, a, b):\n        getattr(self, "%s_%s" % a)()\n',
        "read by name",
    ),
    "a library that is given the object": (
        "Sink.start",
        "from xml.etree.ElementTree import XMLParser\n"
        "class Sink:\n    def start(self): ...\nXMLParser(target=Sink())\n",
        "XMLParser may look for it",
    ),
    "a filter of warnings": (
        "OldWarning",
        "class OldWarning(UserWarning): ...\n--- pytest.ini\n[pytest]\nfilterwarnings = ignore::m.OldWarning\n",
        "another name",
    ),
    "a pickle": ("Thing", 'import pickle\nclass Thing: ...\npickle.loads(b"cm\\nThing\\n(tR.")\n', "another name"),
    "a stand-in": ("E.size", SIZED + "import types\ndouble = types.SimpleNamespace(size=2)\n", "doubtful"),
    "a lookup that adds the underscore": (
        "E._size",
        'class E:\n    _size = 1\n    def get(self, name):\n        return getattr(self, "_" + name)\n',
        "read by name",
    ),
    "a format that its class fills": (
        "M.word",
        'class M:\n    word = "a"\nLINE = "%(word)s"\ndef fill(text):\n    return text % vars(M)\n',
        "doubtful",
    ),
    "a lookup in other letters": (
        "H.opened",
        'class H:\n    def opened(self): ...\ndef fire(one, event="OPENED"):\n    getattr(one, event.lower())()\n',
        "read by name",
    ),
    "a listing that cuts the start off": (
        "t_PLUS",
        't_PLUS = "+"\n--- lexer.py\ndef build(module):\n    return [k[2:] for k in dir(module) if k[:2] == "t_"]\n',
        "read by name",
    ),
    "a mangled member": ("E.__size", "class E:\n    __size = 1\nE._E__size\n", "another name"),
    "the class in a mangled member": ("m.py:E", "class E:\n    __size = 1\nE._E__size\n", "another name"),
    "a visitor": (
        "Element",
        "class Element: ...\nclass V:\n    def visit(self, node):\n"
        '        return getattr(self, "on_%s" % type(node).__name__.lower())()\n    def on_element(self): ...\n',
        "another name",
    ),
    "a key from the class's name": (
        "Csv",
        "ALL = {}\nclass Base:\n    def __init_subclass__(cls):\n        ALL[cls.__name__.lower()] = cls\n"
        "class Csv(Base): ...\n",
        "another name",
    ),
    "the same in a metaclass": (
        "Csv",
        "ALL = {}\nclass Meta(type):\n    def __init__(cls, name, *rest):\n        ALL[name.lower()] = cls\n"
        "class Base(metaclass=Meta): ...\nclass Csv(Base): ...\n",
        "another name",
    ),
    "a descriptor": (
        "Row.size",
        "class Column:\n    def __set_name__(self, owner, name):\n        self.key = name\n"
        "class Row:\n    size = Column()\n",
        "another name",
    ),
    "a registry": (
        "upper",
        'ALL = {}\ndef add(f):\n    ALL[f.__name__] = f\ndef upper(): ...\nadd(upper)\nPIPE = "x|upper"\n',
        "another name",
    ),
    "a decorator that reads the name": (
        "upper",
        "ALL = {}\ndef add(f):\n    ALL[f.__name__] = f\n    return f\n@add\ndef upper(): ...\n",
        "knows it by name",
    ),
    "a decorator that hands it to a package": (
        "upper",
        "import shell\ndef add(f):\n    return shell.command(f)\n@add\ndef upper(): ...\n",
        "knows it by name",
    ),
    "a wrapper whose helper reads the name": (
        "upper",
        "def noted(f):\n    ALL.add(f.__name__)\n    return f\ndef kept(f):\n    return noted(f)\n"
        "@kept\ndef upper(): ...\n",
        "@kept",
    ),
    "a string that is run": ("helper", 'def helper(): ...\nexec("print(helper())")\n', "run as code"),
    "a module's names that are given to eval": (
        "helper",
        "def helper(): ...\n--- run.py\nimport m\nNAMES = dict(m.__dict__)\ndef run(text):\n    eval(text, NAMES)\n",
        "run as code",
    ),
    "a record's text in a test": (
        "Point.x",
        "import dataclasses\n@dataclasses.dataclass\nclass Point:\n    x: int\n"
        '--- test_m.py\ndef check(one):\n    assert repr(one) == "Point(x=1)"\n',
        "doubtful",
    ),
    "an error's text in a test": (
        "total",
        'def total(a): ...\n--- test_m.py\ndef check(error):\n    assert "total() missing" in error\n',
        "doubtful",
    ),
}
SIGNATURES = {
    "a changed copy of a record": (
        "E",
        "from dataclasses import dataclass, replace\n@dataclass(init=False)\nclass E:\n"
        "    def __init__(self, a, b): ...\nreplace(E(1, 2), a=3)\n",
        "replace",
    ),
    "its own recipe for copies": (
        "E",
        PAIR.format("") + "    def __reduce__(self):\n        return self.__class__, (self.a, self.b)\n",
        "handed on",
    ),
    "the class of another object": ("E", PAIR.format("") + "def again(x):\n    return type(x)(1, 2)\n", "doubtful"),
    "a list of subclasses": ("E", "class B: ...\n" + PAIR.format("(B)") + "B.__subclasses__()\n", "looked up"),
    "a base that collects them": (
        "E",
        "ALL = []\nclass B:\n    def __init_subclass__(cls):\n        ALL.append(cls)\n" + PAIR.format("(B)"),
        "looked up",
    ),
    "a lookup in its module": ("f", "def f(a, b): ...\ndef run(name):\n    globals()[name](1, 2)\n", "looked up"),
    "an error that is copied": (
        "E",
        "import copy\n" + PAIR.format("(Exception)") + "        super().__init__(a, b)\ncopy.copy(E(1, 2))\n",
        "old arguments",
    ),
    "a factory that a library's base gives it": (
        "E",
        "from web import Base\n" + PAIR.format("(Base)") + "E(1, 2)\nE.from_text('')\n",
        "E.from_text",
    ),
    "code that builds what annotations name": (
        "E",
        PAIR.format("") + "def show(e: E): ...\ndef build(f): return get_type_hints(f)\n",
        "annotation at m.py:4",
    ),
    "a container of services": (
        "E",
        "import injector\n" + PAIR.format("") + "def show(e: E): ...\nE(1, 2)\n",
        "annotation at m.py:5",
    ),
    "a dependency of a route": (
        "E",
        PAIR.format("") + "def get(e: E = Depends()): ...\nE(1, 2)\n",
        "annotation at m.py:4",
    ),
    "a loop that takes names with its start": (
        "do_it",
        "def do_it(a, b): ...\nfor name, f in globals().items():\n    if name.startswith('do_'):\n        f(1, 2)\n",
        "looked up",
    ),
    "a loop that takes other names too": (
        "f",
        "def f(a, b): ...\nfor k, f2 in globals().items():\n    if k.startswith('do_') or ALL:\n        f2(1, 2)\n",
        "looked up",
    ),
    "a test's helper that patches it": (
        "A.put",
        "class A:\n    def put(self, a, b): ...\ndef mocked(r, c, name): return patch.object(c, name)\n"
        "mocked(0, A, 'put').assert_called_with(1, 2)\n",
        "named at m.py:4",
    ),
    "a library's class of the same name": (
        "Hub.emit_all",
        "if FAST:\n    from fast import Hub\nelse:\n    class Hub:\n        def emit_all(self, a, b): ...\n",
        "what m.py:2 imports",
    ),
    "a set's operators": ("E", "from collections.abc import Set\n" + PAIR.format("(Set)") + "E(1, 2)\n", "Set, at"),
    "the other constructor": (
        "E.__init__",
        PAIR.format("") + "    def __new__(cls, a, b):\n        return object.__new__(cls)\n",
        "same arguments",
    ),
    "a metaclass that is called": (
        "E",
        "class M(type):\n    def __call__(cls, *args, **kw):\n        return args[0]\n" + PAIR.format("(metaclass=M)"),
        "same arguments",
    ),
    "an import that it stands in for": (
        "m.py:4",
        "try:\n    from fast import f\nexcept ImportError:\n    def f(a, b): ...\nf(1, 2)\n",
        "another meaning",
    ),
    "a representation that is evaluated": ("E", PAIR.format("") + "eval(repr(E(1, 2)))\n", "run as code"),
}
HARMLESS = {
    "another file's type variable of that name": (
        "m.py:Key_T",
        'Key_T = TypeVar("Key_T")\n--- other.py\nimport m\nKey_T = TypeVar("Key_T")\n',
    ),
    "the state of another class in its file": (
        "E.size",
        "class E:\n    def __init__(self): self.size = 1\nSHARED = E()\n"
        "class Other:\n    def __getstate__(self):\n        return self.__dict__\n",
    ),
    "a sentence beside an eval": ("helper", 'def helper(): ...\neval("1")\nNOTE = "Call helper() first"\n'),
    "a name in an error": (
        "Csv",
        "class Base:\n    def fail(self):\n        raise OSError(type(self).__name__.lower())\nclass Csv(Base): ...\n",
    ),
    "a decorator that keeps it without its name": (
        "upper",
        "ALL = []\ndef add(f):\n    ALL.append(f)\n    return f\n@add\ndef upper(): ...\n",
    ),
    "a wrapper in a file that reads other names": (
        "upper",
        "def key(f):\n    return f.__name__\ndef kept(f):\n    def inner(*a, **k):\n        return f(*a, **k)\n"
        "    return inner\n@kept\ndef upper(): ...\n",
    ),
    "a step of a behaviour test": ("upper", 'from behave import given\n@given("a cart")\ndef upper(context): ...\n'),
    "a wrapper that has each override report the name": (
        "A.upper",
        "def checked(f):\n    name = f.__name__\n    def inner(self: A, *a, **k):\n        self.check(name)\n"
        "        return f(self, *a, **k)\n    return inner\n"
        "class A:\n    def check(self, name): ...\n    @checked\n    def upper(self): return self.view.__name__\n"
        'class B(A):\n    def check(self, name): raise OSError(f"too late for {name}")\n',
    ),
    "an object's own table, and its text, for a method": (
        "E.clone",
        "class E:\n    def clone(self):\n        if vars(self):\n            raise OSError('clone needs less')\n"
        "eval(repr(E()))\n",
    ),
    "a library's plain decorator": ("upper", "import tenacity\n@tenacity.retry\ndef upper(): ...\n"),
    "a lookup of a setting": (
        "A.run",
        'class A:\n    key = "x"\n    def run(self):\n        return getattr(self, self.key)\nA().run()\n',
    ),
    "the reason why a test is skipped or fails": (
        "Image",
        'class Image: ...\n--- test_m.py\n@skipIf(OLD, "needs an Image")\ndef test_it():\n'
        '    assert OLD, "no Image here"\n    raise SkipTest("lacks " "Image")\n',
    ),
    "a string for a namesake": ("m.py:Group", 'class Group: ...\n--- n.py\nclass Group: ...\nLABEL = "Group"\n'),
}


def change(bridge, text, operation, target, to):
    return bridge(files_of(f"--- m.py\n{text}")).tool("code_change", operation=operation, target=target, to=to)


def require_held(answer, reason):
    assert not answer.details["written"]
    assert reason.replace("doubtful", "could not be tied") in answer.text


@pytest.mark.parametrize("case", RENAMES)
def test_a_rename_is_held_back_by(serverless, case):
    target, text, reason = RENAMES[case]
    require_held(change(serverless, text, "rename", target, "other"), reason)


@pytest.mark.parametrize("case", SIGNATURES)
def test_a_new_signature_is_held_back_by(serverless, case):
    target, text, reason = SIGNATURES[case]
    require_held(change(serverless, text, "signature", target, "b, a"), reason)


@pytest.mark.parametrize("case", HARMLESS)
def test_a_rename_is_not_held_back_by(serverless, case):
    target, text = HARMLESS[case]
    answer = change(serverless, text, "rename", target, "other")
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(
    "text",
    [
        "def f(a, b): ...\nfor name, it in globals().items():\n    if name.startswith('do_'):\n        it()\n",
        "def f(a, b): ...\nfor name in dir():\n    if not name.startswith('do_'):\n        continue\n    print(name)\n",
        "def f(a, b): ...\nALL = [it for name, it in globals().items() if name.startswith('do_')]\n",
        "class A:\n    def f(self, a, b): ...\n    def show(self, name): return f'{getattr(self, name)!r}'\n",
    ],
)
def test_a_new_signature_is_not_held_back_by_code_that_cannot_come_to_call_it(serverless, text):
    answer = change(serverless, text, "signature", "f", "b, a")
    assert answer.details["written"], answer.text


def test_slots_in_one_string_are_renamed(serverless, project):
    text = 'class E:\n    __slots__ = "size colour".split()\n    def __init__(self):\n        self.size = 1\n'
    change(serverless, text, "rename", "E.size", "bulk")
    assert (project / "m.py").read_text() == text.replace("size", "bulk")


def test_an_error_that_could_never_be_unpickled_changes_freely(bridge):
    text = "import pickle\n" + PAIR.format("(Exception)") + "        super().__init__(a)\nE(1, 2)\n"
    assert change(bridge, text, "signature", "E", "b, a").details["written"]


@pytest.mark.parametrize(("target", "is_written"), [("note", False), ("A.size", False), ("A.own", True)])
def test_a_name_that_classes_mangle_must_stay_within_one(serverless, target, is_written):
    text = "def note(): ...\nclass A:\n    size = own = 1\n    def f(self):\n        note(self.own)\nA().size\n"
    assert change(serverless, text, "rename", target, "__hidden").details["written"] == is_written


def test_a_variable_that_is_given_a_method_of_its_own_name_keeps_that_name(bridge, project):
    text = "class T:\n    def enrol(self): ...\none = T()\nenrol = one.enrol\n--- n.py\nfrom m import enrol\nenrol()\n"
    assert change(bridge, text, "rename", "T.enrol", "join").details["written"]
    assert (project / "m.py").read_text().endswith("\nenrol = one.join\n")
    assert (project / "n.py").read_text() == "from m import enrol\nenrol()\n"


@pytest.mark.parametrize(
    "use", ["def again(x):\n    return type(x)(*x.args)\n", 'from typing import TypeVar\nT = TypeVar("T", bound=E)\n']
)
def test_a_new_signature_is_not_held_back_where_nothing_constructs_its_class(bridge, use):
    answer = change(bridge, PAIR.format("") + use, "signature", "E", "b, a")
    assert answer.details["written"], answer.text


@pytest.mark.parametrize(
    ("target", "line"), [("A.show", "other = staticmethod(show)"), ("m.py:1", "show = staticmethod(other)")]
)
def test_a_field_and_the_function_that_it_wraps_are_two_symbols(bridge, project, target, line):
    answer = change(bridge, "def show(): ...\nclass A:\n    show = staticmethod(show)\n", "rename", target, "other")
    assert line in (project / "m.py").read_text(), answer.text


INFO = "class Info:\n    def __init__(self, size=0):\n        self.width = size\n"


@pytest.mark.parametrize(
    ("code", "is_held"),
    [
        ("    def to_dict(self): return {k: v for k, v in self.__dict__.items() if v}\n", True),
        ("    def keys(self):\n        for name in self.__dict__: yield name\n", True),
        ("    def plain(self):\n        table = self.__dict__.copy()\n        return table\n", True),
        ("def again(info: Info):\n    values = dict(info.__dict__.items())\n    return values\n", True),
        ("def load(info: Info, row): info.__dict__.update(row)\n", True),
        ("text = json.dumps(Info(), default=vars)\n", True),
        ("    def fill(self, **given): self.__dict__.update(given)\n", False),
        ("def again(info):\n    return Info(**{k: v for k, v in info.__dict__.items()})\n", True),
        ("    def __repr__(self): return ' '.join(f'{k}={v}' for k, v in self.__dict__.items())\n", False),
        ("    def __eq__(self, other): return self.__dict__ == other.__dict__\n", False),
        ("    def fill(self, other):\n        for k, v in self.__dict__.items(): setattr(other, k, v)\n", False),
        ("    def has(self, name): return name in self.__dict__ and len(self.__dict__) > 1\n", False),
        ("class Other:\n    def keys(self, info: Info):\n        yield from self.__dict__\n", False),
    ],
)
def test_a_field_keeps_its_name_where_all_names_of_its_object_become_keys(serverless, code, is_held):
    answer = change(serverless, INFO + code, "rename", "Info.width", "extent")
    assert answer.details["written"] != is_held, answer.text


@pytest.mark.parametrize(
    ("code", "is_held"),
    [
        ("    def copy(self, row): return type(self)(**row)\n", True),
        ("def make(row): return Info(**{'a': 1, **row})\n", True),
        ("def make(key): return Info(**{key: 1})\n", True),
        ("def make(key):\n    given = {}\n    given[key] = 1\n    return Info(**given)\n", True),
        ("def make(row, **given):\n    given.update(row)\n    return Info(**given)\n", True),
        ("def make(**more):\n    given = {}\n    given.update(more)\n    return Info(**given)\n", False),
        ("def make(**more): return Info(**{**more})\n", False),
    ],
)
def test_a_parameter_keeps_its_name_where_a_key_that_is_not_written_out_may_fill_it(serverless, code, is_held):
    answer = change(serverless, INFO + code, "rename", "Info.__init__.size", "extent")
    assert answer.details["written"] != is_held, answer.text


@pytest.mark.parametrize("target", ["Model.size", "Model.__init__.size"])
def test_an_attribute_and_a_parameter_stay_namesakes_where_code_pairs_them(serverless, target):
    code = (
        "class Base:\n    @classmethod\n    def names(cls): return signature(cls.__init__).parameters\n"
        "    def settings(self): return {name: getattr(self, name) for name in self.names()}\n"
        "class Model(Base):\n    def __init__(self, size): self.size = size\n"
    )
    assert "m.py:3" in change(serverless, code, "rename", target, "extent").text


@pytest.mark.parametrize("call", ["type(self)(size=3)", "Box[int](size=3)"])
def test_a_keyword_is_renamed_in_a_construction_that_is_no_call_of_a_name(serverless, project, call):
    code = f"class Box(Generic[T]):\n    def __init__(self, size): ...\n    def copy(self): return {call}\n"
    assert change(serverless, code, "rename", "Box.__init__.size", "extent").details["written"]
    assert "(extent=3)" in (project / "m.py").read_text()


@pytest.mark.parametrize(
    "patching",
    [
        "patch('m.send', fake)",
        "patch.object(m, 'send', lambda to: 1)",
        "m.send = fake",
        "with patch('m.send') as sent:\n        sent.side_effect = fake",
    ],
)
def test_a_parameter_keeps_its_name_where_a_fake_gets_its_keyword(serverless, patching):
    test = f"--- test_m.py\nimport m\ndef fake(to): ...\ndef test_it():\n    {patching}\n"
    held = change(serverless, f"def send(to): ...\nsend(to=1)\n{test}", "rename", "send.to", "who")
    assert "takes its place has `to` too" in held.text


def test_a_name_that_a_test_asks_the_package_for_stays(serverless):
    files = {
        "shop/__init__.py": "from .rates import *\n",
        "shop/rates.py": "TAX = 1\nALL = [TAX]\n",
        "test_names.py": 'import shop\nassert all(hasattr(shop, name) for name in ["TAX"])\n',
    }
    assert not serverless(files).tool("code_change", operation="rename", target="TAX", to="LEVY").details["written"]


STRICT = "class P:\n    def __init__(self): self._strict = self.strict_ = 1\n"


@pytest.mark.parametrize(
    ("code", "target", "is_held"),
    [
        ('    def f(self): return [getattr(self, f"_{a}") for a in ("strict",)]', "_strict", True),
        ('    def f(self): return [getattr(self, a + "_") for a in ("strict",)]', "strict_", True),
        ('    def f(self, **k):\n        for a in k: setattr(self, "_%s" % a, 1)\nP().f(strict=1)', "_strict", True),
        ('def f(p: P):\n    for a in ["strict"]:\n        key = "_" + a\n        yield vars(p)[key]', "_strict", True),
        ('    firm = h.stored("strict")', "_strict", True),
        ("    @h.cached\n    def strict(self): ...", "_strict", True),
        ('    def f(self): return [getattr(self, f"_{a}") for a in ("other",)]', "_strict", False),
        ('class Q:\n    def f(self): return [getattr(self, f"_{a}") for a in ("strict",)]', "_strict", False),
        ('MODE = "strict"', "_strict", False),
    ],
)
def test_a_name_that_is_put_together_with_an_underscore(serverless, code, target, is_held):
    helpers = (
        'def stored(name): return property(lambda it: getattr(it, "_" + name))\n'
        'def cached(f): return property(lambda it: getattr(it, f"_{f.__name__}"))\n'
    )
    answer = change(serverless, f"import h\n{STRICT}{code}\n--- h.py\n{helpers}", "rename", f"P.{target}", "_x")
    assert ("read by name" in answer.text, answer.details["written"]) == (is_held, not is_held), answer.text

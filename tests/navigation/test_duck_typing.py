"""Where Python lets one type pass for another. A mark's name is the certainty of its row."""

import pytest

from pi_code_bridge.lsp import queries
from support.certainties import assert_rows
from support.marked import files_of

CASES = {
    "a module that is loaded by a computed name": (
        "tags.py:enrol",
        """
        --- tags.py
        enrol = 1
        --- m.py
        from importlib import import_module
        class Site:
            def enrol(self): ...
        def load(name, site):
            module = import_module(name)
            return module.‹possible›enrol, import_module(name).‹possible›enrol, site.enrol
        """,
    ),
    "what every object has": (
        "Box.get",
        """
        --- m.py
        class Box:
            def get(self, key): ...
        def read(frame, box):
            return frame.f_globals.get("a"), box.‹likely›get("a")
        """,
    ),
    "a rival that holds only data, and so is not called": (
        "Plugin.warm_up",
        """
        --- m.py
        class Plugin:
            def warm_up(self): ...
        class Host:
            def __init__(self): self.warm_up = False
        def start(one, host):
            one.‹confirmed›warm_up()
            host.‹possible›warm_up = True
        """,
    ),
    "the same rival where it is given a function": (
        "Plugin.warm_up",
        """
        --- m.py
        class Plugin:
            def warm_up(self): ...
        class Host:
            def __init__(self): self.warm_up = False
        def start(plugin):
            plugin.‹likely›warm_up()
            Host().warm_up = print
        """,
    ),
    "data, where the call is a rival's": (
        "Host.warm_up",
        """
        --- m.py
        class Plugin:
            def warm_up(self): ...
        class Host:
            def __init__(self): self.warm_up = False
        def start(one): one.warm_up()
        """,
    ),
    "a copy of the receiver, and what the standard library makes": (
        "Box.port",
        """
        --- m.py
        import copy
        from urllib.parse import urlsplit
        class Box:
            port = 1
            def twin(self): return copy.copy(self)
        def read(address):
            return Box().twin().‹confirmed›port, urlsplit(address).port
        """,
    ),
    "a module, or a class with a library's base, that may fit a protocol": (
        "Sink.put_all",
        """
        --- back.py
        def ‹possible›put_all(): ...
        --- m.py
        import back, io, typing
        class Sink(typing.Protocol):
            def put_all(self): ...
            def close(self): ...
        class Disk(io.StringIO):
            def ‹possible›put_all(self): ...
        class Part:
            def ‹possible›put_all(self): ...
        class Bin:
            def put_all(self): ...
            def empty(self): ...
        sinks = [back]
        """,
    ),
    "what a metaclass gives its classes": (
        "Meta.known_kinds",
        """
        --- m.py
        class Meta(type):
            def prepare(cls): cls.known_kinds = []
        class Row(metaclass=Meta):
            def kinds(self): return self.‹confirmed›known_kinds
        """,
    ),
    "a base's method that returns the subclass's object": (
        "Open.total",
        """
        --- m.py
        class Base:
            def __enter__(self): return self
        class Open(Base):
            def total(self): ...
        class Shut(Base):
            def total(self): ...
        with Open() as one: one.‹confirmed›total()
        with Shut() as two: two.total()
        """,
    ),
    "a class that is registered with an abstract one": (
        "Sink.put_all",
        """
        --- m.py
        import abc
        class Sink(abc.ABC):
            def put_all(self): ...
        @Sink.register
        class Disk:
            def ‹possible›put_all(self): ...
        class Tape:
            def ‹possible›put_all(self): ...
        Sink.register(Tape)
        class Bin:
            def put_all(self): ...
        """,
    ),
    "an attribute that is copied from an object of no known type": (
        "Writer.link_colour",
        """
        --- m.py
        class Writer:
            def __init__(self, settings):
                self.link_colour = settings.‹likely›link_colour
        """,
    ),
    "an attribute that a subclass sets, through a variable": (
        "Directed.undo_step",
        """
        --- m.py
        class Plain:
            def undo_step(self): ...
        class Directed:
            def undo_step(self): ...
        class Matcher:
            def __init__(self):
                self.state = Plain()
            def match(self):
                later = self.state.__class__()
                later.‹likely›undo_step()
        class Other(Matcher):
            def __init__(self):
                self.state = Directed()
        """,
    ),
    "an attribute that a method sets, and a subclass sets again": (
        "Cart.cached",
        """
        --- m.py
        class Cart:
            def reset(self, fully):
                if fully:
                    self.cached, self.other = None, 0
            def read(self):
                return self.‹confirmed›cached
        class Big(Cart):
            def fill(self):
                self.‹confirmed›cached = 1
                return self.‹confirmed›cached
        class Bill:
            def reset(self):
                self.cached = 0
        Big().‹confirmed›cached
        Bill().cached
        """,
    ),
    "an object that is given its class afterwards": (
        "Query.aliases",
        """
        --- m.py
        class Empty: ...
        class Query:
            aliases = ()
            def clone(self):
                made = Empty()
                made.__class__ = self.__class__
                made.‹confirmed›aliases = []
        """,
    ),
    "a member of what a descriptor gives": (
        "Stored.byte_size",
        """
        --- m.py
        class Stored:
            byte_size = 0
        class Column:
            def __get__(self, row, kind): return Stored()
        class Marker: ...
        class Row:
            file = Column()
        Row().file.‹confirmed›byte_size
        """,
    ),
    "a name that a loaded module offers too": (
        "Gate.ticket_store",
        """
        --- backend.py
        def ticket_store(): ...
        --- m.py
        from importlib import import_module
        class Gate:
            def __init__(self, store):
                self.ticket_store = store
        def clear(name):
            engine = import_module(name)
            engine.‹likely›ticket_store()
        """,
    ),
    "a property that cannot be set": (
        "Writer.known_names",
        """
        --- m.py
        class Writer:
            @property
            def known_names(self): ...
        def prepare(context):
            context.‹likely›known_names = []
            return context.‹likely›known_names
        """,
    ),
    "plain data that is not what is called": (
        "Frame.is_outermost",
        """
        --- m.py
        class Frame:
            is_outermost = False
        def run(made):
            return made.‹likely›is_outermost()
        """,
    ),
    "an attribute with a default, which a caller can replace": (
        "Signed.dumps",
        """
        --- m.py
        class Plain:
            def dumps(self, value): ...
        class Signed:
            def dumps(self, value): ...
        class Cookie:
            def __init__(self, writer=None, other=None):
                if writer is None:
                    writer = Plain()
                self.writer = writer
                self.spare = other or Plain()
                self.fixed = Plain()
            def save(self):
                self.writer.‹possible›dumps(1)
                self.spare.‹possible›dumps(1)
                self.fixed.dumps(1)
        """,
    ),
    "an attribute that a caller supplies through many variables": (
        "Signed.dumps",
        """
        --- m.py
        class Plain:
            def dumps(self, value): ...
        class Signed:
            def dumps(self, value): ...
        def save(given, flag):
            a = given if flag else Plain()
            b = a
            c = b
            d = c
            e = d
            f = e
            f.‹possible›dumps(1)
        """,
    ),
    "an attribute that only one type has, set on an unknown object": (
        "Reply.long_reason",
        """
        --- m.py
        class Reply:
            long_reason = ""
        def tidy(one):
            one.‹confirmed›long_reason = " "
            return one.‹confirmed›long_reason
        """,
    ),
    "the same, where an object of another type is seen to have it": (
        "Reply.long_reason",
        """
        --- m.py
        class Reply:
            long_reason = ""
        class Bag: ...
        def tidy(one):
            one.‹likely›long_reason = " "
        Bag().long_reason
        """,
    ),
    "a dotted string whose module has no such name, and one whose module can make it up": (
        "W003",
        """
        --- checks.py
        W003 = 1
        --- urls.py
        --- lazy.py
        def __getattr__(name): ...
        --- m.py
        SILENCED = ["urls.W003"]
        LOADED = ["lazy.‹likely›W003"]
        """,
    ),
    "a class that a stub of another name describes": (
        "pkg/_bag.py:Bag.duplicate",
        """
        --- pkg/__init__.py
        from pkg._bag import bag
        --- pkg/__init__.pyi
        from pkg.hints import Bag
        def bag() -> Bag: ...
        --- pkg/hints.py
        class Bag: ...
        --- pkg/hints.pyi
        class Bag:
            def ‹definition›duplicate(self) -> Bag: ...
        --- pkg/_bag.py
        class Bag:
            def duplicate(self): ...
        def bag():
            return Bag()
        --- m.py
        from pkg import bag
        bag().‹confirmed›duplicate()
        """,
    ),
    "a class that a package's stub takes from another module than its code does": (
        "pkg/_bag.py:Bag",
        """
        --- pkg/__init__.py
        from pkg._bag import ‹confirmed›Bag
        --- pkg/__init__.pyi
        from pkg.hints import Bag as Bag
        --- pkg/hints.py
        class Bag: ...
        --- pkg/_bag.py
        class Bag: ...
        --- m.py
        from pkg import ‹confirmed›Bag
        isinstance(1, ‹confirmed›Bag)
        """,
    ),
    "a member that such a stub leaves out": (
        "Bag.duplicate",
        """
        --- pkg/__init__.py
        from pkg._bag import bag
        --- pkg/__init__.pyi
        class Bag(dict): ...
        def bag() -> Bag: ...
        --- pkg/_bag.py
        class Bag:
            def duplicate(self): ...
        def bag():
            return Bag()
        --- m.py
        from pkg import bag
        bag().‹confirmed›duplicate()
        """,
    ),
    "one of two constructions, and a variable that starts as None": (
        "Red.paint",
        """
        --- m.py
        class Red:
            def paint(self): ...
        class Blue:
            def paint(self): ...
        class Dark(Red): ...
        def kind():
            return Red
        def make():
            return kind()()
        def use(flag):
            one = Red() if flag else Dark()
            one.‹confirmed›paint()
            two = None
            two = Blue()
            two.paint()
            make().‹confirmed›paint()
        """,
    ),
    "a class that a metaclass is called for": (
        "_Node.grow",
        """
        --- m.py
        class Meta(type):
            def grow(cls): ...
        class _Node:
            def grow(self): ...
        Node = Meta("Node", (_Node,), {})
        class Leaf(Node):
            def ‹definition›grow(self): ...
        """,
    ),
    **{
        f"the siblings of a base that {how}": (
            "Link.pattern",
            f"""
            --- m.py
            class Token:
                {use}
            class Link(Token):
                pattern = "<"
            class Code(Token):
                ‹definition›pattern = "`"
            class Mixed:
                ‹definition›pattern = "*"
            class Strong(Token, Mixed): ...
            class Apart:
                pattern = "?"
            """,
        )
        for how, use in {
            "reads it from its class": "@classmethod\n                def first(cls): return cls.‹dispatch›pattern",
            "looks it up": 'def first(self): return getattr(self, "‹dispatch›pattern")',
            "a declared type names": 'def first(self, other: "Token"): return other.‹dispatch›pattern',
        }.items()
    },
    "an attribute whose name is also a keyword that a parameter takes": (
        "Node.bitsize",
        """
        --- m.py
        class Node:
            def __init__(self, bitsize):
                self.bitsize = bitsize
        class Field(Node):
            def __init__(self, **options):
                super().__init__(**options)
        Node(bitsize=1), Field(bitsize=2), dict(bitsize=3)
        def show(one):
            return one.‹confirmed›bitsize
        """,
    ),
    "a base that a mixin function or a class's method makes": (
        "Base.grow",
        """
        --- m.py
        class Base:
            def grow(self): ...
            @classmethod
            def variant(cls): ...
        def logged(base):
            class Logged(base): ...
            return Logged
        def form_for(model): ...
        class One(logged(Base)):
            def ‹definition›grow(self): ...
        class Two(Base.variant()):
            def ‹definition›grow(self): ...
        class Form(form_for(Base)):
            def grow(self): ...
        """,
    ),
    "a field of a class whose base is a variable's": (
        "Signer.salt",
        """
        --- m.py
        class Signer:
            salt = "a"
        def other(holder):
            class Other(holder.signer):
                ‹possible›salt = "b"
        """,
    ),
    "a class whose base is a parameter": (
        "related.Related.rows",
        """
        --- m.py
        class Manager:
            def rows(self): ...
            def every(self):
                return self.‹possible›rows()
        def related(base):
            class Related(base):
                def rows(self): ...
            return Related
        """,
    ),
    "a class whose __new__ gives another": (
        "Unbound.bind_to",
        """
        --- m.py
        class Unbound:
            def bind_to(self, form): ...
        class Field:
            def __new__(cls):
                return Unbound()
        Field().‹confirmed›bind_to(1)
        """,
    ),
    "a type that has all that an abstract one asks for": (
        "Caching.fetch_all",
        """
        --- m.py
        from abc import ABC, abstractmethod
        class Storage(ABC):
            @abstractmethod
            def fetch_all(self): ...
            @abstractmethod
            def put_all(self, data): ...
        class Caching:
            def fetch_all(self): ...
            def put_all(self, data): ...
        def load(storage: Storage):
            storage.‹possible›fetch_all()
        """,
    ),
    "a fixture that a test imports": (
        "Reader.scan",
        """
        --- m.py
        class Reader:
            def scan(self): ...
        class Other:
            def scan(self): ...
        --- tests/helpers.py
        import pytest
        from m import Reader
        @pytest.fixture
        def made():
            return Reader()
        --- tests/test_m.py
        from helpers import made
        def test_it(made):
            made.‹confirmed›scan()
        """,
    ),
    "a test's double": (
        "Mapping.unflatten",
        """
        --- m.py
        class Mapping:
            def unflatten(self, node): ...
        def walk(node):
            node.kind.‹dispatch›unflatten(node)
        --- tests/test_m.py
        class Dummy:
            def ‹definition›unflatten(self, node): ...
        """,
    ),
    "a double with several of its methods, and other parameters": (
        "Builder.is_void",
        """
        --- m.py
        class Builder:
            def is_void(self, tag): ...
            def feed(self, text): ...
            def reset(self): ...
            def prepare(self): ...
        class Tag:
            def is_void(self, tag): ...
        --- tests/test_m.py
        class Plain:
            def ‹definition›is_void(self, *anything): ...
            def feed(self, text): ...
            def reset(self): ...
        """,
    ),
    "a test's class that may imitate a library's": (
        "Pool.close",
        """
        --- m.py
        class Pool:
            def close(self): ...
        --- tests/test_m.py
        class FakeSocket:
            def close(self): ...
        """,
    ),
    "a double that a test may put in a library's place": (
        "DummyLock.notify",
        """
        --- channel.py
        import threading
        class Channel:
            def __init__(self):
                self.lock = threading.Condition()
            def flush(self):
                self.lock.‹likely›notify()
        --- other.py
        import threading
        threading.Condition().‹possible›notify()
        threading.Condition().notify(2)
        --- tests/test_channel.py
        class DummyLock:
            def notify(self): ...
        """,
    ),
    "a test's class that only shares a name": (
        "Declarations.as_dict",
        """
        --- m.py
        class Declarations:
            def as_dict(self): ...
        --- tests/test_m.py
        class Thing:
            def as_dict(self): ...
        def check(made):
            made.‹possible›as_dict()
        """,
    ),
    "an attribute that a subclass gives another type": (
        "Open.grant",
        """
        --- m.py
        class Plain:
            def grant(self): ...
        class Open:
            def grant(self): ...
        class Flow:
            def start(self):
                self.kind = Plain()
            def run(self):
                self.kind.‹likely›grant()
        class OpenFlow(Flow):
            def start(self):
                self.kind = Open()
        """,
    ),
    "a method that another class keeps under its name": (
        "Manager.execute_hook",
        """
        --- m.py
        class Caller:
            def __init__(self, run):
                self.execute_hook = run
            def call(self):
                self.‹possible›execute_hook()
        class Manager:
            def execute_hook(self): ...
            def add(self):
                Caller(self.‹confirmed›execute_hook)
        """,
    ),
    "a function that is handed on, beside members of its name": (
        "m.py:1",
        """
        --- m.py
        def reverse(name): ...
        LAZY = [‹confirmed›reverse]
        class Query:
            def __init__(self, reverse):
                self.reverse = reverse
        def use(items):
            items.reverse()
            [].reverse()
        """,
    ),
    "a nested function that a decorator hands on": (
        "setup.hook",
        """
        --- m.py
        def fire(hooks):
            return [‹possible›hook() for hook in hooks]
        def other(): ...
        def known():
            hook = other
            hook()
        def setup(app):
            @app.on("start")
            def hook(): ...
        """,
    ),
    "a lambda in a class's body": (
        "Writer.at_keyword",
        """
        --- m.py
        class Writer:
            def at_keyword(self): ...
            first = property(lambda self: self.‹confirmed›at_keyword())
        class Rule:
            def at_keyword(self): ...
            first = property(lambda self: self.at_keyword())
        """,
    ),
    "a receiver of which one type is known, where nothing else fits": (
        "Leaf.previous_leaf",
        """
        --- m.py
        class Leaf:
            def previous_leaf(self): ...
        def use(other):
            leaf = other or Leaf()
            leaf.‹confirmed›previous_leaf()
        """,
    ),
    "a constructor's keyword that has a field's name": (
        "Cart.total",
        """
        --- m.py
        class Cart:
            total = 0
            def __init__(self, total): ...
        Cart(total=1)
        """,
    ),
    "an object from a package that is not installed": (
        "Page.render_all",
        """
        --- m.py
        from absent_package import Environment
        class Page:
            def __init__(self):
                self.env = Environment()
                self.inner = self.env.load()
            def render_all(self):
                self.inner.‹likely›render_all()
        """,
    ),
    "a name that is given to a function which looks it up": (
        "App.put",
        """
        --- m.py
        class App:
            def put(self, path): ...
        def shortcut(name):
            return lambda *args: getattr(current(), name)(*args)
        send = shortcut("‹possible›put")
        """,
    ),
    "a function that a library keeps under its name": (
        "header.fget",
        """
        --- m.py
        def header():
            def fget(request): ...
            return property(‹confirmed›fget)
        header().‹possible›fget(1)
        """,
    ),
    "a function that goes only where it is called": (
        "A.run.callback",
        """
        --- m.py
        class A:
            def each(self, callback):
                ‹dispatch›callback()
            def run(self):
                def callback(): ...
                self.each(‹confirmed›callback)
        def other(callback):
            callback()
        """,
    ),
    "an attribute that is given the method": (
        "Response.emit",
        """
        --- m.py
        class Response:
            def emit(self, text): ...
        class Body:
            def __init__(self, response: Response):
                self.‹confirmed›emit = response.‹confirmed›emit
            def lines(self):
                self.‹confirmed›emit("")
        --- other.py
        from m import Body
        def use(body: Body):
            body.‹confirmed›emit("")
        """,
    ),
    "a field that ends a condition": (
        "Features.can_defer_checks",
        """
        --- m.py
        class Features:
            can_defer_checks = False
        def run(connection):
            if connection.features.‹confirmed›can_defer_checks:
                can_defer_checks = 1
        """,
    ),
    "a field that a named tuple has too": (
        "Collate.collation_name",
        """
        --- m.py
        from collections import namedtuple
        Info = namedtuple("Info", "size collation_name")
        class Collate:
            collation_name = ""
        def run(info):
            return info.‹likely›collation_name
        """,
    ),
    "a member of a standard module that the project never imports": (
        "State.enterabs",
        """
        --- m.py
        class State:
            def enterabs(self, a, b, c): ...
        def run(target):
            target.‹confirmed›enterabs(1, 2, 3)
        """,
    ),
    "a member of a standard module that it imports": (
        "State.enterabs",
        """
        --- m.py
        import os, sched
        class State:
            def enterabs(self, a, b, c): ...
        def run(target):
            target.‹likely›enterabs(1, 2, 3)
        """,
    ),
    "the other type of a union": (
        "Circle.area",
        """
        --- m.py
        class Circle:
            def area(self): ...
        class Square:
            def ‹definition›area(self): ...
        class Room:
            def area(self): ...
        def measure(shape: Circle | Square, square: Square):
            shape.‹dispatch›area()
            square.area()
        """,
    ),
    "a variable that is given the built-in of its name": (
        "filter",
        """
        --- m.py
        filter = filter
        ‹confirmed›filter(None, [])
        """,
    ),
    "a constructor whose class is handed on": (
        "Cart.__init__",
        """
        --- m.py
        class Cart:
            def __init__(self): ...
        KINDS = [‹confirmed›Cart]
        isinstance(KINDS, Cart)
        TABLE[‹confirmed›Cart] = TABLE
        TABLE[Cart]
        def wrap(base):
            class Wrapped(base):
                def __init__(self):
                    super().__init__()
        --- setup.cfg
        kind = m.‹confirmed›Cart
        """,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_with_a_server(bridge, case):
    assert_rows(bridge, *CASES[case])


@pytest.mark.parametrize("case", [case for case in CASES if "union" not in case])
def test_without_a_server(serverless, case):
    assert_rows(serverless, *CASES[case])


def test_a_rename_takes_every_type_of_a_union(bridge):
    tools = bridge({"pyproject.toml": ""} | files_of(CASES["the other type of a union"][1]))
    assert tools.tool("code_change", operation="rename", target="Circle.area", to="size").details["written"]
    assert tools.tool("read", path="m.py", symbol="Room").text.count("area") == 1
    assert tools.tool("code_nav_find_references", symbol="Square.size").details["total"] == 3


def test_a_union_that_the_server_had_no_time_for_is_a_gap_but_a_change_waits(bridge, monkeypatch):
    monkeypatch.setattr(queries, "DEFINITIONS_SECONDS", 0)
    tools = bridge({"pyproject.toml": ""} | files_of(CASES["the other type of a union"][1]))
    assert tools.tool("code_nav_find_references", symbol="Circle.area").status == "partial"
    assert tools.tool("code_change", operation="rename", target="Circle.area", to="size").details["written"]
    assert tools.tool("code_nav_find_definition", symbol="Square.size").places


def test_a_change_that_runs_out_of_time_is_held_back_and_names_its_limit(bridge, monkeypatch):
    monkeypatch.setattr(queries, "seconds_left", lambda: 0)
    tools = bridge({"pyproject.toml": ""} | files_of(CASES["the other type of a union"][1]))
    answer = tools.tool("code_change", operation="rename", target="Circle.area", to="size")
    assert not answer.details["written"]
    assert answer.text.count("as 30 s were not enough; a change waits for half of the server's `timeout`") == 1


def test_variables_that_feed_each_other_get_all_their_types(serverless):
    source = """
        --- m.py
        class Leaf:
            def show(self): ...
            def child(self):
                return Leaf()
        class Root:
            def show(self): ...
            def child(self):
                return Leaf()
        def walk():
            node = Root()
            while node:
                node.‹likely›show()
                last = node
                node = last.child()
                last.‹likely›show()
        """
    assert_rows(serverless, "Leaf.show", source)


CONVERTERS = """
    --- m.py
    class Number:
        pattern = "[0-9]+"
        def parse(self, text): ...
        def spell_out(self, value): ...
    class Word:
        pattern = "[a-z]+"
        def parse(self, text): ...
        def spell_out(self, value): ...
    class Clock:
        def spell_out(self): ...
    """
USE = """
    def address(converter):
        if hasattr(converter, "spell_out"):
            return converter.spell_out(1)
    """


def rename_spell_out(bridge, text):
    tools = bridge({"pyproject.toml": ""} | files_of(text))
    answer = tools.tool("code_change", operation="rename", target="Number.spell_out", to="to_text")
    return answer, (tools.cwd / "m.py").read_text().count("to_text")


def test_a_change_takes_the_look_alikes_that_a_use_cannot_tell_apart(bridge):
    answer, renamed = rename_spell_out(bridge, CONVERTERS + USE)
    assert renamed == 4, answer.text
    assert "Word.spell_out changed with it" in answer.text


def test_look_alikes_stay_apart_while_no_use_is_in_doubt(bridge):
    assert rename_spell_out(bridge, CONVERTERS)[1] == 1


@pytest.mark.parametrize(("parameter", "count"), [("value", 4), ("hour", 0)])
def test_methods_with_one_header_change_together_whatever_else_their_types_have(bridge, parameter, count):
    types = f"""
    --- m.py
    class Number:
        def spell_out(self, value): ...
    class Clock:
        def spell_out(self, {parameter}, style=None): ...
    """
    answer, renamed = rename_spell_out(bridge, types + USE)
    assert renamed == count, answer.text


def test_a_lookup_on_a_partly_known_object_is_sure_where_nothing_else_has_the_name(serverless):
    source = """
        --- m.py
        class Number:
            def spell_out(self): ...
        def show(given=None):
            one = given or Number()
            return getattr(one, "‹confirmed›spell_out")
        """
    assert_rows(serverless, "Number.spell_out", source)


def test_a_namesake_of_another_shape_holds_the_change_back(bridge):
    answer, renamed = rename_spell_out(bridge, CONVERTERS.replace("spell_out(self):", "spell_out(self, hour):") + USE)
    assert (answer.status, renamed) == ("partial", 0)


@pytest.mark.parametrize(("base", "count"), [("(Base)", 4), ("", 0)])
def test_siblings_change_together_where_a_use_can_mean_either(bridge, base, count):
    text = f"""
        --- m.py
        class Base: ...
        class Number{base}:
            def spell_out(self): ...
        class Clock{base}:
            def spell_out(self): ...
        def show(one):
            return one.spell_out(), one.spell_out
        """
    answer, renamed = rename_spell_out(bridge, text)
    assert renamed == count, answer.text


@pytest.mark.parametrize(
    ("needs", "certainty"), [("", "confirmed"), ("bright-lamp", "likely"), ("shop-window", "likely")]
)
def test_an_installed_package_counts_if_the_project_may_come_by_it(serverless, needs, certainty):
    source = f"""
        --- README.md
        A shiny project.
        --- .venv/lib/python3.12/site-packages/black-1.dist-info/METADATA
        Name: black
        Requires-Dist: Bright.Lamp>=1
        --- tox.ini
        deps = black
        --- .venv/lib/python3.12/site-packages/helpers.py
        def outer():
            def spell_out(): ...
        --- .gitignore
        .venv
        --- requirements.txt
        {needs}
        --- .venv/pyvenv.cfg
        --- .venv/lib/python3.12/site-packages/shiny.py
        class Lamp:
            def spell_out(self): ...
        --- .venv/lib/python3.12/site-packages/bright_lamp-1.dist-info/METADATA
        Name: bright_lamp
        --- .venv/lib/python3.12/site-packages/bright_lamp-1.dist-info/RECORD
        shiny.py,,
        --- .venv/lib/python3.12/site-packages/shop_window-1.dist-info/METADATA
        Name: shop-window
        Requires-Dist: Bright.Lamp>=1
        --- m.py
        class Number:
            def spell_out(self): ...
        def show(number):
            number.‹{certainty}›spell_out()
        """
    assert_rows(serverless, "Number.spell_out", source)


@pytest.mark.parametrize(
    ("module", "user", "certainty"),
    [
        ("shop", "shop/use.py", "confirmed"),
        ("setuptools", "shop/use.py", "confirmed"),
        ("_pytest", "shop/use.py", "confirmed"),
        ("_pytest", "tests/test_use.py", "likely"),
        ("shiny", "shop/use.py", "likely"),
    ],
)
def test_its_own_copy_and_its_tools_give_a_project_s_code_no_objects(serverless, module, user, certainty):
    source = f"""
        --- .gitignore
        .venv
        --- .venv/pyvenv.cfg
        --- .venv/lib/python3.12/site-packages/{module}.py
        class Lamp:
            def spell_out(self): ...
        --- setup.py
        import setuptools
        --- shop/__init__.py
        --- shop/m.py
        class Number:
            def spell_out(self): ...
        --- {user}
        def show(number):
            number.‹{certainty}›spell_out()
        """
    assert_rows(serverless, "Number.spell_out", source)


SIBLINGS = """
    --- m.py
    import dataclasses, lib
    class Base: ...
    class Number(Base):
        def __init__(self, tint):
            self.tint = tint
        def spell_out(self): ...
    {}
    --- n.py
    from m import *
    def show(one):
        return one.tint, one.spell_out(), Number(tint=1), Clock(tint=2)
    """


@pytest.mark.parametrize(
    ("member", "body", "reason"),
    [
        ("spell_out", "@lib.command\n        def spell_out(self): ...", "@lib.command may"),
        ("spell_out", "def spell_out(self): ...\n        def run(self, name): getattr(self, name)()", "read by name"),
        (
            "tint",
            "def __init__(self, tint): self.tint = tint\n        def state(self): return vars(self)",
            "serialised",
        ),
    ],
)
def test_what_relies_on_a_sibling_s_name_holds_the_change_back(serverless, member, body, reason):
    tools = serverless(files_of(SIBLINGS.format(f"class Clock(Base):\n        {body}")))
    answer = tools.tool("code_change", operation="rename", target=f"Number.{member}", to="other")
    assert reason in answer.text
    assert not answer.details["written"]


def test_a_sibling_s_keyword_follows_its_own_type(serverless):
    tools = serverless(files_of(SIBLINGS.format("@dataclasses.dataclass\n    class Clock(Base):\n        tint: int")))
    answer = tools.tool("code_change", operation="rename", target="Number.tint", to="hue")
    assert "one.hue, one.spell_out(), Number(tint=1), Clock(hue=2)" in (tools.cwd / "n.py").read_text(), answer.text


@pytest.mark.parametrize(
    ("given", "mark"), [("steps: list[tuple[int, Plain]]", ""), ("steps=[(1, Plain())]", "‹possible›")]
)
def test_the_server_is_believed_about_the_items_of_a_declared_collection(bridge, given, mark):
    source = f"""
        --- m.py
        class Plain:
            def dumps(self): ...
        class Signed:
            def dumps(self): ...
        class Batch:
            def __init__(self, {given}):
                self.steps = steps
            def save(self):
                return [step.{mark}dumps() for _, step in self.steps]
        """
    assert_rows(bridge, "Signed.dumps", source)


def test_a_subclass_of_a_base_that_many_files_extend_may_set_an_attribute(serverless):
    files = {f"t{n}.py": "from base import Base\nclass T(Base): ...\n" for n in range(120)}
    files["base.py"] = (
        "class Cart:\n    def total(self): ...\nclass Order:\n    def total(self): ...\n"
        "class Base:\n    item = Cart()\n    def show(self): return self.item.total()\n"
    )
    files["odd.py"] = "from base import Order\nfrom t7 import T\nclass Odd(T):\n    item = Order()\n"
    assert "base.py:7" in serverless(files).tool("code_nav_find_references", symbol="Order.total").places


@pytest.mark.parametrize(
    ("name", "beside", "own", "certainty"),
    [
        ("spell_out", "from shiny import lamps\nlamps.switch_on()", "", "confirmed"),
        ("spell_out", "from shiny import lamps\nSPEAKER = lamps", "", "likely"),
        ("spell_out", "import shiny.lamps as kind\nshow(kind)", "", "likely"),
        ("spell_out", "import shiny\nshow(shiny)", "", "likely"),
        ("spell_out", "load('shiny.lamps')", "", "likely"),
        ("spell_out", "import shiny", "from beside import shiny; show(shiny, 'a')", "likely"),
        ("spell_out", "import shiny as fast", "import beside; show(beside.fast)", "likely"),
        ("_spell_out", "import shiny", "", "confirmed"),
        ("_spell_out", "", "import shiny", "likely"),
    ],
)
def test_a_library_s_functions_and_private_members_count_only_where_they_can_arrive(
    serverless, name, beside, own, certainty
):
    source = f"""
        --- .gitignore
        .venv
        --- .venv/pyvenv.cfg
        --- .venv/lib/python3.12/site-packages/shiny/lamps.py
        class Lamp:
            def _spell_out(self): ...
        def spell_out(): ...
        --- beside.py
        {beside.replace(chr(10), chr(10) + " " * 8)}
        --- m.py
        {own}
        class Number:
            def {name}(self): ...
        def show(number):
            number.‹{certainty}›{name}()
        """
    assert_rows(serverless, f"Number.{name}", source)

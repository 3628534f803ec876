"""An object of one class arrives where the types say another."""

import subprocess
import sys

import pytest

from support.marked import files_of
from support.refactors import change

CLASSES = """--- lib.py
class Cart:
    def total(self): return "cart"
class Bill:
    def total(self): return "bill"
--- main.py
from lib import Bill, Cart"""
SCRIPT = """--- main.js
class Cart { total() { return "cart" } }
class Bill { total() { return "bill" } }"""

PYTHON = {
    "set from outside": """
class Shop:
    def __init__(self): self.item = Cart()
    def go(self): return self.item.total()
s = Shop()
s.item = Bill()
print(s.go())
""",
    "a parameter's wrong type": """
def show(item: Cart): return item.total()
print(show(Bill()), show(Cart()))
""",
    "a result's wrong type": """
def make() -> Cart: return Bill()
print(make().total())
""",
    "a parameter with a fallback": """
def show(item=None):
    item = item or Cart()
    return item.total()
print(show(), show(Bill()))
""",
    "a default": """
def show(item=Cart()): return item.total()
print(show(), show(Bill()))
""",
    "appended": """
items: list[Cart] = []
items.append(Bill())
for one in items: print(one.total())
""",
    "set by a closure": """
def f():
    x = Cart()
    def g():
        nonlocal x
        x = Bill()
    g()
    return x.total()
print(f())
""",
    "given to a constructor": """
class Shop:
    def __init__(self, item: Cart): self.item = item
    def go(self): return self.item.total()
print(Shop(Bill()).go())
""",
    "a variable's wrong type": """
x: Cart = Bill()
print(x.total())
""",
    "another module's variable": """
import conf
conf.item = Cart()
conf.item = Bill()
print(conf.go())
--- conf.py
from lib import Cart
item = Cart()
def go(): return item.total()
""",
    "passed on": """
def inner(item: Cart): return item.total()
def outer(item): return inner(item)
print(outer(Bill()))
""",
    "put in a table": """
class Shop:
    def __init__(self): self.items: dict[str, Cart] = {}
    def put(self, k, v): self.items[k] = v
    def go(self): return self.items['a'].total()
s = Shop()
s.put('a', Bill())
print(s.go())
""",
    "a global that is set again": """
item = Cart()
def swap():
    global item
    item = Bill()
def go(): return item.total()
swap()
print(go())
""",
    "a class's attribute": """
class Shop:
    item = Cart()
    def go(self): return self.item.total()
Shop.item = Bill()
print(Shop().go())
""",
    "a dataclass's field": """
from dataclasses import dataclass
@dataclass
class Shop:
    item: Cart
print(Shop(Bill()).item.total())
""",
}
JAVASCRIPT = {
    "set from outside": """
class Shop { constructor() { this.item = new Cart() }
 go() { return this.item.total() } }
const s = new Shop()
s.item = new Bill()
console.log(s.go())
""",
    "a default": """
function show(item = new Cart()) { return item.total() }
console.log(show(), show(new Bill()))
""",
    "a wrong comment": """
/** @param {Cart} item */
function show(item) { return item.total() }
console.log(show(new Bill()))
""",
    "pushed and visited": """
const items = [new Cart()]
items.push(new Bill())
items.forEach(one => console.log(one.total()))
""",
    "pushed and looped over": """
const items = [new Cart()]
items.push(new Bill())
for (const one of items) console.log(one.total())
""",
    "set by a closure": """
let x = new Cart()
const g = () => { x = new Bill() }
g()
console.log(x.total())
""",
    "set again": """
let x = new Cart()
x = new Bill()
console.log(x.total())
""",
    "set by a method": """
class Shop { constructor() { this.item = new Cart() }
 set(i) { this.item = i }
 go() { return this.item.total() } }
const s = new Shop()
s.set(new Bill())
console.log(s.go())
""",
}
PROGRAMS = [
    *(pytest.param(CLASSES + code, [sys.executable, "-B", "main.py"], id=name) for name, code in PYTHON.items()),
    *(pytest.param(SCRIPT + code, ["node", "main.js"], id=f"script: {name}") for name, code in JAVASCRIPT.items()),
]


@pytest.mark.parametrize(("text", "command"), PROGRAMS)
def test_a_rename_takes_both_members_and_the_program_runs_as_before(bridge, project, text, command):
    tools = bridge(files_of(text))
    before = subprocess.check_output(command, cwd=project)
    answer = change(tools, "rename", "Cart.total", "amount")
    assert answer.details["written"], answer.text
    assert "Bill.total changed with it" in answer.text
    assert subprocess.check_output(command, cwd=project) == before


def test_a_use_that_the_symbol_s_objects_reach_is_a_row(bridge):
    tools = bridge(files_of(CLASSES + PYTHON["a parameter's wrong type"]))
    answer = tools.tool("code_nav_find_references", symbol="Bill.total")
    assert [(item["line"], item["certainty"]) for item in answer.details["items"]] == [(2, "dispatch")]


@pytest.mark.parametrize(
    "code",
    [
        "x = Bill()\nx.total()\nx = Cart()\nx.total()",
        "def same[T](one: T) -> T: return one\nsame(Bill()).total()\nsame(Cart()).total()",
        "class Box[T]:\n    def __init__(self, it: T): self.it = it\nBox(Bill()).it.total()\nBox(Cart()).it.total()",
        "def show(one: object):\n    if isinstance(one, Cart): one.total()\nshow(Bill())",
    ],
)
def test_objects_that_never_meet_keep_their_members_apart(bridge, project, code):
    answer = change(bridge(files_of(f"{CLASSES}\n{code}\n")), "rename", "Cart.total", "amount")
    assert answer.details["written"], answer.text
    assert 'def total(self): return "bill"' in (project / "lib.py").read_text()


def test_the_last_of_many_uses_is_followed_too(bridge):
    code = CLASSES + "\n" + "Cart().total()\n" * 450 + "def show(item: Cart): return item.total()\nshow(Bill())\n"
    assert "Bill.total changed with it" in change(bridge(files_of(code)), "rename", "Cart.total", "amount").text


@pytest.mark.parametrize("target", ["Cart.size", "Bill.size"])
def test_an_attribute_that_is_used_on_a_union_is_renamed_in_both_types(bridge, project, target):
    text = """--- main.py
class Cart:
    def __init__(self): self.size = 1
class Bill:
    def __init__(self): self.size = 2
def show(one):
    if isinstance(one, (Cart, Bill)): return one.size
print(*map(show, [Cart(), Bill()]))
"""
    assert change(bridge(files_of(text)), "rename", target, "count").details["written"]
    assert subprocess.check_output([sys.executable, "-B", "main.py"], cwd=project) == b"1 2\n"


@pytest.mark.parametrize("target", ["Cart.size", "Bill.size", "main.py:9:28"])
def test_a_mixin_ties_the_attributes_that_its_subclasses_set_anywhere(bridge, project, target):
    text = """--- main.py
class Sized:
    def show(self): return self.size
class Cart(Sized):
    def __init__(self): self.size = 1
class Bill(Sized):
    def __init__(self): self.reset()
    def reset(self): self.size, self.due = 2, 0
    def grow(self):
        if self.due: self.size = 3
print(Cart().show(), Bill().show())
"""
    assert change(bridge(files_of(text)), "rename", target, "count").details["written"]
    assert ".size" not in (project / "main.py").read_text()
    assert subprocess.check_output([sys.executable, "-B", "main.py"], cwd=project) == b"1 2\n"


def test_a_script_s_member_is_renamed_from_any_assignment(bridge, project):
    files = {"a.js": "class Door { open() { this.handle = 1 }\n  shut() { this.handle = 0 } }\nnew Door().handle\n"}
    assert change(bridge(files), "rename", "a.js:2:17", "knob").details["written"]
    assert "handle" not in (project / "a.js").read_text()


@pytest.mark.parametrize("made", ["const it = { size: 1 }", "const it = {}; it.size = 1"])
@pytest.mark.parametrize("use", ["x => x.size", "({ size }) => size"])
def test_a_key_of_an_object_without_a_type_may_be_read_wherever_the_object_goes(bridge, made, use):
    files = {"a.js": f"import {{ read }} from './b.js'\n{made}\nread(it)\n", "b.js": f"export const read = {use}\n"}
    answer = change(bridge(files), "rename", f"a.js:2:{made.index('size') + 1}", "count")
    assert not answer.details["written"]
    assert "b.js" in answer.text


@pytest.mark.parametrize("bases", ["Protocol", "Sized, Protocol", "Protocol[T]"])
def test_what_has_a_protocol_s_shape_is_renamed_with_it(bridge, project, bases):
    text = f"""--- main.py
from typing import Protocol, Sized, TypeVar
T = TypeVar("T")
class Sink({bases}):
    def put(self): ...
class Disk:
    def put(self): return 1
    def __len__(self): return 0
def use(sink: Sink): return sink.put()
print(*map(use, [Disk()]))
"""
    assert change(bridge(files_of(text)), "rename", "Sink.put", "store").details["written"]
    assert subprocess.check_output([sys.executable, "-B", "main.py"], cwd=project) == b"1\n"


@pytest.mark.parametrize(
    ("code", "is_written"),
    [
        ("it.size", True),
        ("it.size; show({ size: 2 })", False),
        ("it.size; ['size'].map(key => it[key])", False),
        ("it.size; JSON.stringify(it)", False),
        ("format(it)", False),
    ],
)
def test_a_key_is_renamed_only_where_nothing_else_may_know_it(bridge, code, is_written):
    answer = change(bridge({"a.js": f"const it = {{ size: 1 }}\n{code}\n"}), "rename", "a.js:1:14", "count")
    assert answer.details["written"] == is_written, answer.text


@pytest.mark.parametrize(
    ("holder", "target", "use"),
    [
        ("total = Cart().total", "Cart.total", "lib.total()"),
        ("def tax(): return 'cart'\nclass Till:\n    tax = staticmethod(tax)", "lib.py:5", "lib.Till.tax()"),
    ],
)
def test_a_module_s_or_class_s_variable_that_holds_the_symbol_keeps_its_name(bridge, project, holder, target, use):
    library = CLASSES.partition("--- main.py")[0] + holder
    answer = change(bridge(files_of(f"{library}\n--- main.py\nimport lib\nprint({use})\n")), "rename", target, "levy")
    assert answer.details["written"], answer.text
    assert subprocess.check_output([sys.executable, "-B", "main.py"], cwd=project) == b"cart\n"


@pytest.mark.parametrize(
    ("made", "is_written"),
    [
        ("const make = options => Object.assign(new Cart(), options)", False),
        ("class Big extends Cart { constructor(options) { super(); Object.assign(this, options) } }", False),
        ("const make = options => Object.assign({}, options)", True),
    ],
)
def test_a_key_that_may_be_copied_over_a_method_holds_its_rename(bridge, made, is_written):
    files = {"a.js": f"class Cart {{ total() {{}} }}\n{made}\nconfigure({{ total: () => 1 }})\n"}
    assert change(bridge(files), "rename", "Cart.total", "amount").details["written"] == is_written


@pytest.mark.parametrize(("merged", "is_written"), [("{ ...hooks, ...given }", False), ("given", True)])
def test_a_key_that_may_be_merged_into_a_literal_holds_the_rename_of_its_method(bridge, merged, is_written):
    code = f"let hooks = {{ total() {{}} }}\nconst set = given => ({merged})\nset({{ total: 1 }})\nhooks.total()\n"
    assert change(bridge({"a.js": code}), "rename", "hooks.total", "amount").details["written"] == is_written


def test_a_subclass_of_the_class_that_a_package_s_types_declare_is_renamed_too(bridge, project):
    files = {
        "package.json": '{"name": "shop", "exports": {".": {"types": "./types/index.d.ts", "default": "./index.js"}}}',
        "index.js": "export class Cart { total() {} }\n",
        "types/index.d.ts": "export class Cart { total(): void }\n",
        "demo.mjs": "import { Cart } from 'shop'\nclass Big extends Cart { total() {} }\n",
    }
    assert change(bridge(files), "rename", "index.js:Cart.total", "amount").details["written"]
    assert "total" not in (project / "demo.mjs").read_text()


@pytest.mark.parametrize(("held", "is_written"), [("basket", True), ("other", False)])
def test_a_member_that_only_passes_it_on_changes_with_it(bridge, held, is_written):
    source = f"""\
class Basket:
    def weigh(self): ...
class Wrapper:
    def weigh(self):
        return self.{held}.weigh()
def use(one):
    one.weigh()
"""
    project = bridge({"m.py": source})
    project.tool("code_change", operation="rename", target="Basket.weigh", to="mass")
    assert (project.cwd / "m.py").read_text() == (source.replace("weigh", "mass") if is_written else source)

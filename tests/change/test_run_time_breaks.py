"""Edits by hand that a type checker lets pass, and that fail when the program runs."""

import pytest

from support.marked import Marked
from support.servers import configure


@pytest.fixture
def check(committed, project, home):
    """Makes each (path, old, new) edit, or (path, new path) move. Expects findings on just the marked lines."""

    def run(text, *edits):
        configure(home, False)
        source = Marked(text)
        tools = committed(source.files)
        for path, *edit in edits:
            file = project / path
            if len(edit) == 2:
                assert edit[0] in file.read_text()
                file.write_text(file.read_text().replace(*edit))
            elif edit[0]:
                file.rename(project / edit[0])
            else:
                file.unlink()
        answer = tools.tool("code_health")
        found = {(item["code"], place) for item, place in zip(answer.details["items"], answer.places, strict=True)}
        doubts = [gap for gap in answer.details.get("gaps", ()) if "symbol could not be checked" in gap]
        found |= {("possible", place) for gap in doubts for place in gap.partition(": ")[2].split(", ")}
        assert found == {(name.rstrip("0123456789"), source.places(name)[0]) for name in source.marks}, answer.text
        return answer

    return run


def test_a_new_import_cycle_that_fails(check):
    text = """
    --- a.py
    from b import ‹cycle›load
    def save(): load()
    --- b.py
    def load(): ...
    """
    answer = check(text, ("b.py", "def load(): ...", "from a import save\ndef load(): save()"))
    assert "b.py -> a.py -> b.py" in answer.text


def test_an_import_cycle_that_fails_once_its_import_stands_higher(check):
    text = """
    --- a.py
    from b import ‹cycle›load
    --- b.py
    def load(): ...
    import a
    """
    check(text, ("b.py", "def load(): ...\nimport a", "import a\ndef load(): ..."))


def test_a_cycle_that_reads_nothing_early_or_is_older_is_not_listed(check):
    text = """
    --- a.py
    import b
    def save(): b.load()
    --- b.py
    def load(): ...
    --- c.py
    from d import two
    one = 1
    --- d.py
    from c import one
    two = 2
    """
    check(text, ("b.py", "def load(): ...", "import a\ndef load(): a.save()"), ("c.py", "from d", "import os\nfrom d"))


def test_a_javascript_class_whose_base_has_not_loaded(check):
    text = """
    --- main.mjs
    import "./base.mjs";
    --- base.mjs
    export class Base {}
    --- child.mjs
    import { ‹cycle›Base } from "./base.mjs";
    export class Child extends Base {}
    """
    check(
        text, ("base.mjs", "export", 'import { Child } from "./child.mjs";\nexport const make = () => Child;\nexport')
    )


def test_a_name_that_runs_and_is_imported_for_types_alone(check):
    text = """
    --- lib.py
    class Cart: ...
    class Order: ...
    --- main.py
    from typing import TYPE_CHECKING
    if True:
        from lib import Cart, Order
        Either = Cart | Order
    def pay(order: "Order"):
        paid: Order = order
        return isinstance(paid, ‹type_only›Cart)
    """
    check(text, ("main.py", "if True", "if TYPE_CHECKING"))


def test_uses_of_what_became_or_ceased_to_be_a_property(check):
    text = """
    --- lib.py
    class Cart:
        def net_total(self): return 1
        @property
        def item_count(self): return 1
    --- main.py
    from lib import Cart
    Cart().‹use1›net_total()
    Cart().‹use2›item_count + 1
    print(Cart().net_total())
    """
    edits = [("    @property\n", ""), ("    def net_total", "    @property\n    def net_total")]
    check(text, *(("lib.py", *edit) for edit in edits), ("main.py", "net_total())", "net_total)"))


def test_a_call_of_what_is_no_longer_static(check):
    text = """
    --- lib.py
    class Cart:
        @staticmethod
        def of_items(items): ...
    --- main.py
    from lib import Cart
    Cart().‹call›of_items([])
    """
    check(text, ("lib.py", "    @staticmethod\n", ""))


def test_calls_of_what_became_or_ceased_to_be_async(check):
    text = """
    --- lib.py
    async def load(): ...
    def save(): ...
    --- main.py
    from lib import load, save
    async def run():
        await ‹use1›load()
        ‹use2›save()
        print(‹possible›save())
    """
    edits = [("async def load", "def load"), ("def save", "async def save")]
    check(text, *(("lib.py", *edit) for edit in edits), ("main.py", "print(save", "print(await save"))


def test_a_javascript_function_that_gave_a_promise_already_may_become_async(check):
    text = """
    --- lib.mjs
    export function load() { return fetch("a"); }
    export function size() { return 1; }
    --- main.mjs
    import { load, size } from "./lib.mjs";
    ‹possible›load().then(String);
    ‹use›size() + 1;
    """
    check(text, ("lib.mjs", "export function", "export async function"))


def test_callers_of_a_function_that_returns_more_values(check):
    text = """
    --- lib.py
    def split(text):
        def inner(): return 1
        if not text:
            return None
        return text[0], text[1]
    --- main.py
    from lib import split
    head, tail = ‹use›split("ab")
    head, *rest = ‹possible1›split("cd")
    both = ‹possible2›split("ef")
    split("gh")
    one, two = split("ij")
    """
    check(text, ("lib.py", "text[1]", "text[1], 2"), ("main.py", "two =", "two, three ="))


def test_patches_of_a_name_that_is_no_longer_imported(check):
    text = """
    --- jobs.py
    from time import sleep
    def wait(): sleep(1)
    --- test_jobs.py
    from unittest.mock import patch
    import jobs
    patch("jobs.‹removed1›sleep")
    patch.object(jobs, "‹removed2›sleep")
    patch("time.sleep")
    print("sleep")
    """
    check(text, ("jobs.py", "from time import sleep", "import time"), ("jobs.py", " sleep(1)", " time.sleep(1)"))


def test_a_removed_method_whose_name_is_computed(check):
    text = """
    --- walker.py
    class Walker:
        def visit(self, kind): getattr(self, ‹possible›"visit_" + kind)()
        def visit_leaf(self): ...
    """
    check(text, ("walker.py", "def visit_leaf", "def on_leaf"))


def test_a_removed_go_field_that_a_template_reads(check):
    text = """
    --- page.go
    package page
    type Page struct{ Title string }
    --- page.tmpl
    <h1>{{ .‹possible›Title }}</h1>
    <p>Title</p>
    """
    check(text, ("page.go", "Title", "Name"))


def test_strings_and_settings_that_name_a_file_that_is_gone(check):
    text = """
    --- shop/__init__.py
    --- shop/auth.py
    class Login: ...
    --- settings.py
    MIDDLEWARE = ["‹named_file1›shop.auth.Login", "shop.authors", "other.shop.auth"]
    # shop.auth
    --- Dockerfile
    CMD python ‹named_file2›shop/auth.py
    --- CHANGELOG.md
    Added shop/auth.py
    --- .gitignore
    # schema.sql
    --- db/db.go
    package db
    //go:embed ‹named_file3›schema.sql
    var schema string
    --- db/schema.sql
    select 1;
    """
    check(text, ("shop/auth.py", "shop/login.py"), ("db/schema.sql", None))


def test_a_dotted_name_still_holds_when_its_module_becomes_a_package(check):
    text = """
    --- shop/__init__.py
    --- shop/auth.py
    class Login: ...
    --- shop/auth/notes.txt
    --- settings.py
    MIDDLEWARE = ["shop.auth.Login"]
    """
    check(text, ("shop/auth.py", "shop/auth/__init__.py"))


def test_a_path_that_is_joined_from_the_folder_that_a_file_has_left(check):
    text = """
    --- data/rates.json
    {}
    --- assets/notes.txt
    --- main.py
    from pathlib import Path
    old = Path(__file__).parent / "data" / "‹named_file›rates.json"
    new = Path(__file__).parent / "assets" / "rates.json"
    """
    check(text, ("data/rates.json", "assets/rates.json"))


def test_an_import_in_one_function_does_not_serve_another(check):
    text = """
    --- lib.py
    class Cart: ...
    --- main.py
    from typing import TYPE_CHECKING
    if True:
        from lib import Cart
    def make():
        from lib import Cart
        return Cart()
    def check(one): return isinstance(one, ‹type_only›Cart)
    """
    check(text, ("main.py", "if True", "if TYPE_CHECKING"))


def test_callers_of_a_function_that_returns_another_kind_of_result(check):
    text = """
    --- lib.py
    def pair(): return 1, 2
    def rows(): return [3]
    def lines(): return [4]
    def later(): ...
    --- main.py
    import lib
    one, two = lib.‹possible1›pair()
    lib.‹possible2›rows()[0]
    lib.rows()
    len(lib.‹possible3›lines())
    for line in lib.lines(): print(lib.later())
    """
    edits = [("1, 2", "1"), ("return [3]", "print(3)"), ("return [4]", "yield 4"), ("...", "return 5")]
    check(text, *(("lib.py", *edit) for edit in edits))


def test_the_uses_of_what_a_class_had_from_a_base_that_it_lost(check):
    text = """
    --- lib.py
    class Base:
        def save(self): ...
        def load(self): ...
    class Cart(Base):
        def load(self): ...
    --- main.py
    from lib import Base, Cart
    Cart().‹removed›save()
    def keep(one): one.‹possible1›save()
    def fits(one): return isinstance(one, ‹possible2›Base)
    Cart().load(), Base().save()
    """
    check(text, ("lib.py", "Cart(Base)", "Cart"))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("(Base, dict)", "(Base)", "no longer extends dict"),
        ("(Base, dict)", "(dict)", "no longer has `__enter__`"),
        ("__len__", "size", "no longer has `__len__`"),
        ("__repr__", "show", None),
        ("(Base, dict)", "(Middle, dict)", None),
        ("Base", "Root", None),
    ],
)
def test_a_class_that_lost_what_runs_unnamed(check, old, new, reason):
    text = """
    --- lib.py
    class Base:
        def __enter__(self): ...
    class Middle(Base): ...
    class Cart(Base, dict):
        def __len__(self): ...
        def __repr__(self): ...
    """
    lost = [gap for gap in check(text, ("lib.py", old, new)).details["gaps"] if "no longer" in gap]
    assert [reason in gap for gap in lost] == ([True] if reason else [])


@pytest.mark.parametrize(("setter", "mark"), [("", "‹use›"), ("\n    @size.setter\n    def size(self, new): ...", "")])
def test_an_attribute_that_became_a_property_is_read_as_before(check, setter, mark):
    text = f"""
    --- lib.py
    class Cart:
        size = 1
    --- main.py
    from lib import Cart
    def show(one): return one.size, Cart().size
    Cart().{mark}size = 2
    """
    check(text, ("lib.py", "size = 1", "@property\n    def size(self): return 1" + setter))

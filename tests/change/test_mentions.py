"""`include: "text"`. In the sources, `«old»` is a place that gets the new name."""

import re

import pytest
from inline_snapshot import snapshot

from support.marked import files_of
from support.refactors import change, contents

PLACE = re.compile(r"«([^»→]*)(?:→([^»]*))?»")

RENAMED = {
    "a name of several words, apart from history, strings and addresses": (
        "net_price",
        '''
        --- shop.py
        def «net_price»():
            """«net_price» leaves out the tax."""
            raise ValueError("net_price is not set")
        --- README.md
        Call «net_price», or shop.«net_price»(). See https://example.com/api#net_price and api/net_price.md.
        --- docs/api.rst
        ``«net_price»()``
        «~~~~~~~~~~~~~~~→~~~~~~~~~~~~~»
        --- CHANGELOG.md
        Added net_price.
        --- tests/expected.txt
        net_price is not set
        --- settings.yaml
        net_price: 1
        ''',
    ),
    "a plain word only where it is written as code": (
        "total",
        """
        --- shop.py
        def «total»(): ...  # The total. Call «total»() for the total(s).
        --- README.md
        The total comes from `«total»`, as in `from shop import «total»`; `total price` does not, nor does other.total.
        """,
    ),
    "with a namesake, only where the type or the file tells them apart": (
        "Cart.net_price",
        """
        --- cart.py
        class Cart:
            def «net_price»(self): ...  # «net_price» is cached, unlike Invoice.net_price
        --- invoice.py
        class Invoice:
            def net_price(self): ...  # net_price is like Cart.«net_price»
        --- README.md
        `net_price()` may be either, and `Cart#«net_price»` is not.
        """,
    ),
    "a plain member, but not of a library's object": (
        "Cart.clear",
        """
        --- cart.py
        class Cart:
            def «clear»(self): ...  # cart.«clear»() calls items.clear()
        """,
    ),
    "a type whose name may be a proper noun": (
        "WebSocket",
        """
        --- net.py
        class «WebSocket»: ...
        --- README.md
        The WebSocket protocol is in `«WebSocket»`.
        """,
    ),
    "a parameter in the comment above its function": (
        "total.tax",
        """
        --- shop.js
        /** Adds the tax.
         * @param {number} «tax» as a share */
        export function total(«tax») { return «tax»; }
        /** @param {number} tax */
        export function other(tax) { return tax; }
        """,
    ),
}


@pytest.mark.parametrize(("target", "text"), RENAMED.values(), ids=RENAMED)
def test_a_rename_takes_the_mentions_that_can_mean_nothing_else(bridge, project, target, text):
    files = files_of(text)
    tools = bridge({path: PLACE.sub(r"\1", code) for path, code in files.items()})
    assert change(tools, "rename", target, "renamed", include="text").details["written"]
    expected = {path: PLACE.sub(lambda place: place[2] or "renamed", code) for path, code in files.items()}
    assert {path: data.decode() for path, data in contents(project).items()} == expected


def test_text_settles_no_doubt_and_stays_in_the_call_that_does(bridge, project):
    shop = "class A:\n    def net_price(self): ...\nclass B:\n    def net_price(self): ...\n"
    tools = bridge({"shop.py": shop, "use.py": "def f(x):\n    x.net_price()\n", "README.md": "A.net_price\n"})
    answer = change(tools, "rename", "A.net_price", "net", include="text")
    assert not answer.details["written"]
    assert tools.tool("code_change", **answer.details["nextBestArgs"]).details["written"]
    assert (project / "README.md").read_text() == "A.net\n"


MOVED = files_of('''
    --- shop/__init__.py
    --- shop/cart.py
    def tax():
        """Known as shop.cart.tax."""


    def total(): ...  # unlike shop.cart.tax
    --- README.md
    from shop.cart import tax
    from shop.cart import tax, total
    `shop.cart.tax` and `shop.cart.total` are in shop/cart.py, the cart.
    --- CHANGELOG.md
    shop.cart.tax
''')


def prose(project):
    return "".join(f"--- {path}\n{data.decode()}" for path, data in sorted(contents(project).items()) if data)


def test_a_moved_symbol_gets_its_new_dotted_name(bridge, project):
    assert change(bridge(MOVED), "move", "tax", "shop/taxes.py", include="text").details["written"]
    assert prose(project) == snapshot('''\
--- CHANGELOG.md
shop.cart.tax
--- README.md
from shop.taxes import tax
from shop.cart import tax, total
`shop.taxes.tax` and `shop.cart.total` are in shop/cart.py, the cart.
--- shop/cart.py
def total(): ...  # unlike shop.taxes.tax
--- shop/taxes.py
def tax():
    """Known as shop.taxes.tax."""
''')


def test_a_moved_file_gets_its_new_dotted_name_and_path(bridge, project):
    assert change(bridge(MOVED), "move", "shop/cart.py", "shop/basket.py", include="text").details["written"]
    assert prose(project) == snapshot('''\
--- CHANGELOG.md
shop.cart.tax
--- README.md
from shop.basket import tax
from shop.basket import tax, total
`shop.basket.tax` and `shop.basket.total` are in shop/basket.py, the cart.
--- shop/basket.py
def tax():
    """Known as shop.basket.tax."""


def total(): ...  # unlike shop.basket.tax
''')


@pytest.mark.parametrize(
    ("change_made", "example"),
    [
        (("rename", "tax", "levy"), ">>> from shop.cart import levy\n>>> levy()\n"),
        (("move", "tax", "shop/taxes.py"), ">>> from shop.taxes import tax\n>>> tax()\n"),
        (("move", "shop/cart.py", "shop/basket.py"), ">>> from shop.basket import tax\n>>> tax()\n"),
    ],
)
@pytest.mark.parametrize("is_tested", [True, False])
def test_the_examples_of_a_document_are_code_if_the_project_runs_them(bridge, project, change_made, example, is_tested):
    before = ">>> from shop.cart import tax\n>>> tax()\n"
    files = {"shop/__init__.py": "", "shop/cart.py": "def tax(): ...\n", "README.rst": f"`shop.cart.tax`\n\n{before}"}
    files["pytest.ini"] = "[pytest]\naddopts = --doctest-glob=*.rst\n" if is_tested else ""
    assert change(bridge(files), *change_made).details["written"]
    assert (project / "README.rst").read_text() == f"`shop.cart.tax`\n\n{example if is_tested else before}"


def test_an_example_that_cannot_be_respelled_holds_a_move_back(bridge):
    files = {path: text.replace("from shop", ">>> from shop") for path, text in MOVED.items()}
    answer = change(bridge(files | {"tox.ini": "python -m doctest README.md\n"}), "move", "tax", "shop/taxes.py")
    assert (answer.details["written"], [use["line"] for use in answer.details["unresolved"]]) == (False, [2])


@pytest.mark.parametrize(
    "files",
    [
        {"shop/__init__.py": "__all__ = ['tax', 'fee']\ndef tax(): ...\ndef fee(): ...\n"},
        {"shop/__init__.py": "from .shop import fee, tax\n", "shop/shop.py": "def tax(): ...\ndef fee(): ...\n"},
    ],
)
def test_an_example_that_takes_it_from_the_package_s_front_stays(bridge, project, files):
    example = {"README.md": ">>> from shop import fee, tax\n>>> from shop import tax\n"}
    answer = change(
        bridge(files | example | {"tox.ini": "python -m doctest README.md\n"}), "move", "tax", "shop/taxes.py"
    )
    assert answer.details["written"], answer.text
    assert (project / "README.md").read_text() == example["README.md"]


def test_comments_leaves_the_documents(bridge, project):
    files = {"shop.py": "def net_price(): ...  # net_price has no tax\n", "README.md": "Call net_price.\n"}
    bridge(files).tool("code_change", operation="rename", target="net_price", to="price", include="comments")
    assert contents(project) == {
        "shop.py": b"def price(): ...  # price has no tax\n",
        "README.md": b"Call net_price.\n",
    }

"""Changes reach the examples that a project's tests run."""

import pytest

from support.refactors import change

MANIFEST = '[package]\nname = "my-shop"\nversion = "0.1.0"\n'
CART = """\
/// ```
/// use my_shop::Cart;
/// let cart = Cart::new();
/// assert_eq!(cart.size(), my_shop::total(1));
/// let rows: Vec<u8> = Vec::new(); // total
/// ```
///
/// ```text
/// total(1)
/// ```
pub struct Cart;
impl Cart {
    pub fn new() -> Self { Cart }
    pub fn size(&self) -> i32 { 1 }
}
pub fn total(a: i32) -> i32 { a }
"""
RUNNER = 'def test_readme():\n    for block in blocks("README.md"):\n        exec(block)\n'
SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": "def total(price): ...\ndef other(): ...\n",
    "README.md": "- Then:\n  ```python\n  from shop.cart import total\n  total(price=1)\n  ```\n",
}


@pytest.mark.parametrize(
    ("target", "after"),
    [
        ("total", {"my_shop::total(": "my_shop::other(", "fn total": "fn other"}),
        ("Cart.size", {"size(": "other("}),
        ("Cart.new", {"Cart::new": "Cart::other", "fn new": "fn other"}),
    ],
)
def test_a_rename_edits_the_code_of_a_doc_comment_that_cargo_runs(serverless, project, target, after):
    answer = change(serverless({"Cargo.toml": MANIFEST, "src/lib.rs": CART}), "rename", target, "other")
    expected = CART
    for old, new in after.items():
        expected = expected.replace(old, new)
    assert (project / "src/lib.rs").read_text() == expected, answer.text


@pytest.mark.parametrize("is_included", [True, False])
def test_a_readme_is_code_if_the_crate_includes_it(serverless, project, is_included):
    attribute = '#![doc = include_str!("../README.md")]\n' if is_included else ""
    files = {"Cargo.toml": MANIFEST, "src/lib.rs": f"{attribute}pub fn total() {{}}\n"}
    change(serverless({**files, "README.md": "```rust\nmy_shop::total();\n```\n"}), "rename", "total", "sum")
    assert ("my_shop::sum()" in (project / "README.md").read_text()) == is_included


def test_what_another_definition_s_example_uses_is_not_deleted(serverless):
    answer = change(serverless({"Cargo.toml": MANIFEST, "src/lib.rs": CART}), "delete", "total")
    assert "would break 1 use" in answer.text


@pytest.mark.parametrize(
    ("operation", "target", "to", "line"),
    [
        ("rename", "total", "amount", "import amount\n  amount(price=1)"),
        ("rename", "total.price", "cost", "  total(cost=1)"),
        ("signature", "total", "(price, /)", "  total(1)"),
        ("move", "total", "shop/sums.py", "from shop.sums import total"),
    ],
)
@pytest.mark.parametrize("is_run", [True, False])
def test_a_document_s_blocks_change_if_a_test_runs_them(serverless, project, operation, target, to, line, is_run):
    tools = serverless({**SHOP, "test_docs.py": RUNNER if is_run else ""})
    assert change(tools, operation, target, to).details["written"]
    assert (line in (project / "README.md").read_text()) == is_run


def test_a_keyword_is_renamed_in_a_doctest(serverless, project):
    code = 'def total(price):\n    """\n    >>> total(price=1)\n    """\n'
    change(serverless({"m.py": code}), "rename", "total.price", "cost")
    assert (project / "m.py").read_text() == code.replace("price", "cost")


def test_a_variable_may_have_the_name_of_its_crate(serverless, project):
    code = CART.replace("let cart", "let my_shop").replace("cart.size", "my_shop.size")
    change(serverless({"Cargo.toml": MANIFEST, "src/lib.rs": code}), "rename", "Cart.size", "other")
    assert "my_shop.other()" in (project / "src/lib.rs").read_text()


SUBCLASSED = '''class Base:
    """
    >>> class Mine(Base):
    ...     def total(self): ...
    """
    def total(self): ...
def tax(a):
    """
    >>> from m import tax
    >>> list(map(tax, [1]))
    """
'''


def test_a_doctest_s_override_is_renamed(serverless, project):
    change(serverless({"m.py": SUBCLASSED}), "rename", "Base.total", "amount")
    assert (project / "m.py").read_text() == SUBCLASSED.replace("total", "amount")


@pytest.mark.parametrize(("target", "to", "line"), [("Base.total", "self, n", 4), ("tax", "a, n", 10)])
@pytest.mark.parametrize("is_run", [True, False])
def test_an_override_or_a_value_in_a_doctest_holds_a_signature_back(serverless, target, to, line, is_run):
    tools = serverless({"m.py": SUBCLASSED, "tox.ini": "pytest --doctest-modules\n" if is_run else ""})
    answer = change(tools, "signature", target, to, values=["n=1"])
    assert (f"cannot be rewritten, at m.py:{line}" in answer.text) == is_run, answer.text

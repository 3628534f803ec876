"""A string that spells a member's name holds its rename, unless it is seen to name nothing."""

import pytest

from support.refactors import change

CART = """\
class Cart:
    net_price = 1
    def add_item(self): ...
Cart().add_item(), Cart().net_price
"""
HELPERS = """\
def complain(option):
    if option:
        raise ValueError("The value of %s is bad" % option)
def fetch(one, option):
    print("The value of %s is read" % option)
    return pick(one, option)
def build(net_price=0): ...
def relay(**options):
    return build(**options)
def fill(one, **options):
    apply(one, options)
class Base:
    text = "you must write %s first"
    code = "self.%s"
"""


def is_renamed(bridge, target, body, path="user.py", beside=""):
    body = body.replace("; ", "\n        ")
    user = f"from helpers import *\nclass User(Base):\n    def run(self, one, **extra):\n        {body}\n"
    project = bridge({"cart.py": CART + beside, "helpers.py": HELPERS, path: user})
    answer = project.tool("code_change", operation="rename", target=target, to="other")
    assert (project.cwd / path).read_text() == user
    return answer.details["written"]


@pytest.mark.parametrize(
    ("body", "is_harmless"),
    [
        ('with self.subTest("net_price"): pass', True),
        ('return "no value for %s" % "net_price"', True),
        ('return "no value for {} in {}".format("net_price", one)', True),
        ('return self.text % "net_price"', True),
        ('name = "net_price"; return f"no value for {name}"', True),
        ('complain(option="net_price")', True),
        ('return self.code % "net_price"', False),
        ('return one % "net_price"', False),
        ('return "{0.%s} is the price" % "net_price"', False),
        ('name = "net_price"; print(f"no value for {name}"); return name', False),
        ('fetch(one, "net_price")', False),
        ('unknown("net_price")', False),
        ('return one == "net_price"', False),
        ('return one % {"net_price": 1}', True),
        ('table = {}; table["net_price"] = 1; return one.format(**table)', True),
        ('relay(**{"net_price": 1})', True),
        ('if "net_price" not in extra: extra["net_price"] = 1; build(**extra)', True),
        ('fill(one, **{"net_price": 1})', False),
        ('return {"net_price": 1}', False),
        ('table = {"net_price": 1}; for key in table: unknown(one, key)', False),
        ('table = {**one.state()}; return table["net_price"]', False),
        ('return one["net_price"]', False),
        ('table = {}; table[one.name] = 1; return table["net_price"]', False),
        ('table = {"net_price": 1}; return table[one.name]', False),
    ],
)
def test_a_string_is_followed_to_where_it_ends(bridge, body, is_harmless):
    assert is_renamed(bridge, "Cart.net_price", body) == is_harmless


@pytest.mark.parametrize(("beside", "is_harmless"), [("", False), ('NOTE = "you must write add_item first"', True)])
def test_a_message_that_a_test_expects_must_be_spelled_out_in_the_code(bridge, beside, is_harmless):
    assert (
        is_renamed(bridge, "Cart.add_item", 'assert one == self.text % "add_item"', "test_a.py", beside) == is_harmless
    )


@pytest.mark.parametrize(
    ("body", "is_harmless"),
    [
        ('return {"add_item": 1}', True),
        ('table = {"add_item": print}; return one(**table)', False),
        ('return [getattr(one, key) for key in {"add_item": 1}]', False),
    ],
)
def test_a_key_is_no_method_unless_its_function_looks_members_up(bridge, body, is_harmless):
    assert is_renamed(bridge, "Cart.add_item", body) == is_harmless


@pytest.mark.parametrize(
    ("inside", "is_written"),
    [
        ("def __init_subclass__(cls): print(vars(cls))", True),
        ("def run(self, parser):\n        options = parser.parse_args()\n        print(vars(options))", True),
        ("def run(self): print(vars(self))", False),
    ],
)
def test_the_names_of_a_class_or_of_options_are_not_an_object_s(bridge, inside, is_written):
    project = bridge({"m.py": f"class Job:\n    def __init__(self): self.size = 1\n    {inside}\nJob().size\n"})
    answer = project.tool("code_change", operation="rename", target="Job.size", to="other")
    assert answer.details["written"] == is_written, answer.text


def test_a_field_s_own_value_stays(bridge):
    project = bridge({"m.py": 'class Tags:\n    admin = "admin"\nprint(Tags.admin)\n'})
    project.tool("code_change", operation="rename", target="Tags.admin", to="staff")
    assert (project.cwd / "m.py").read_text() == 'class Tags:\n    staff = "admin"\nprint(Tags.staff)\n'


def test_text_for_translation_names_no_type(serverless):
    code = 'class Version: ...\nclass Field:\n    description = _("Version")\n'
    assert change(serverless({"m.py": code}), "rename", "Version", "Release").details["written"]


def test_an_example_s_use_of_another_class_is_left(serverless, project):
    code = 'class A:\n    """\n    >>> A.make()\n    """\n    def make(): ...\nclass B:\n    def %s(): ...\n'
    change(serverless({"m.py": code % "make"}), "rename", "B.make", "build")
    assert (project / "m.py").read_text() == code % "build"

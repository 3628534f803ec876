"""Renames without a server where a namespace spans files: PHP, Ruby and C#. `«old¦new»` is rewritten text."""

import pytest

from support.refactors import change, contents
from support.versions import versions

WRITTEN = {
    "PHP's paths": (
        "a.php:Plain",
        r"""--- a.php
<?php
namespace Shop\Rules;
class «Plain¦Fresh» {}
--- b.php
<?php
namespace Shop\Taxes;
use Shop\Rules as R;
class Plain {}
new Plain(); new R\«Plain¦Fresh»(); new \Shop\Rules\«Plain¦Fresh»(); new \Plain();
--- c.php
<?php
namespace Shop;
use Shop\{Rules\«Plain¦Fresh»};
new «Plain¦Fresh»(); echo Rules\«Plain¦Fresh»::class, Taxes\Plain::class, Rules\Plain\Inner::class;
""",
    ),
    "a method of PHP's exception": (
        "Bad.because",
        "--- a.php\n<?php\nclass Bad extends LogicException { static function «because¦Fresh»() {} }\n"
        "Bad::«because¦Fresh»();\n",
    ),
    "Ruby's nearest constant": (
        "Shop.Text.String",
        """--- a.rb
module Shop
  module Text
    class «String¦Fresh»; end
  end
end
--- b.rb
module Shop
  def self.text?(a) = a.is_a?(::String) && Text::«String¦Fresh».new
  module Text
    KIND = «String¦Fresh»
  end
end
""",
    ),
    "a Ruby module that is opened again": (
        "a.rb:1",
        "--- a.rb\nmodule «Shop¦Fresh»\nend\n--- b.rb\nmodule «Shop¦Fresh»\n  extend self\nend\nX = ::«Shop¦Fresh»\n",
    ),
    "a name that only a path in another namespace ends in": (
        "a.php:Plain",
        "--- a.php\n<?php\nnamespace Shop;\nclass «Plain¦Fresh» {}\nnew Rules\\Fresh();\n",
    ),
    "a longer symbol in quotes": ("A.tag", "--- a.rb\nclass A\n  def «tag¦Fresh»; end\n  X = :'tag#'\nend\n"),
    "a finaliser": ("A.cs:1:7", "--- A.cs\nclass «Cart¦Fresh» { ~«Cart¦Fresh»() {} object c = new «Cart¦Fresh»(); }\n"),
    "a partial class": (
        "A.cs:1",
        "--- A.cs\npartial class «Cart¦Fresh» {}\n--- B.cs\npartial class «Cart¦Fresh» { «Cart¦Fresh» next; }\n",
    ),
}
HELD = {
    "a library's class of the same name": (
        "Shop.Text.String",
        "--- a.rb\nmodule Shop\n  module Text\n    class String; end\n  end\nend\n--- b.rb\nx.is_a? String\n",
    ),
    "a name that Ruby sends": (
        "A.on_start",
        '--- a.rb\nclass A\n  def on_start(a); end\n  def fire(k, *rest)\n    send("on_#{k}", *rest)\n  end\nend\n',
    ),
    "Ruby's constant of a subclass": (
        "B.EMPTY",
        "--- a.rb\nclass A\n  EMPTY = 1\n  def self.empty = self::EMPTY\nend\nclass B < A\n  EMPTY = 2\nend\n",
    ),
    "PHP's constant of a base": (
        "A.NONE",
        "--- a.php\n<?php\nclass A { const NONE = 1; function f() { return static::NONE; } }\n"
        "class B extends A { const NONE = 2; }\n",
    ),
    "an import that is a namespace's too": (
        "a.php:Cart",
        "--- a.php\n<?php\nnamespace Shop;\nclass Cart {}\n--- b.php\n<?php\nuse Shop\\Cart;\nnew Cart\\Line();\n",
    ),
    "PHP code in a string": ("A.pop", "--- a.php\n<?php\nclass A { function pop() {} }\n$code = '$it->pop();';\n"),
    "the end of a PHP path": ("Cart", "--- a.php\n<?php\nclass Cart {}\n$name = __NAMESPACE__ . '\\Cart';\n"),
    "a class's method in a string": (
        "Cart.size",
        '--- a.rb\nclass Cart\n  def self.size; end\nend\nA = "n: Cart.size"\n',
    ),
    "a symbol in quotes": ("A.net_size", "--- a.rb\nclass A\n  def net_size; end\nend\nX = :'net_size'\n"),
    "Ruby code in a string": ("Shop", '--- a.rb\nmodule Shop\nend\nCODE = "x = Shop::Cart.new"\n'),
}


@pytest.mark.parametrize("case", WRITTEN)
def test_a_rename_is_finished(serverless, project, case):
    target, text = WRITTEN[case]
    before, after = versions(text)
    answer = change(serverless(before), "rename", target, "Fresh")
    assert {path: data.decode() for path, data in contents(project).items()} == after, answer.text


@pytest.mark.parametrize("case", HELD)
def test_a_rename_is_held_back(serverless, case):
    target, text = HELD[case]
    answer = change(serverless(versions(text)[0]), "rename", target, "Fresh")
    assert "could not be tied" in answer.text


@pytest.mark.parametrize(
    ("files", "target", "is_held"),
    [
        ({"src/Shop/Cart.php": "<?php\nclass Shop_Cart {}\n"}, "Shop_Cart", True),
        (
            {"app/line_item.rb": "class LineItem\nend\n", "a.rb": "class A < Rails::Application\nend\n"},
            "LineItem",
            True,
        ),
        ({"app/line_item.rb": "class LineItem\nend\n"}, "LineItem", False),
    ],
)
def test_a_class_that_a_loader_finds_by_its_name(serverless, files, target, is_held):
    answer = change(serverless(files), "rename", target, "Fresh")
    assert ("must move too" in answer.text, answer.details["written"]) == (is_held, not is_held)


def test_a_parameter_does_not_hide_ruby_s_instance_variable(serverless, project):
    code = "class A\n  attr_reader :%s\n  def initialize(names)\n    @%s = names\n  end\nend\n"
    change(serverless({"a.rb": code.replace("%s", "list")}), "rename", "A.list", "names")
    assert (project / "a.rb").read_text() == code.replace("%s", "names")


@pytest.mark.parametrize(
    ("path", "code", "target"),
    [
        ("a.rb", 'class A\n  attr_reader :size\n  def put(k) = instance_variable_set("@#{k}", 1)\nend\n', "A.size"),
        (
            "a.php",
            "<?php\nclass A { function getSize() {} }\nfunction f($o, $k) { $o->{'get' . $k}(); }\n",
            "A.getSize",
        ),
    ],
)
def test_a_member_whose_name_is_put_together(serverless, path, code, target):
    assert not change(serverless({path: code}), "rename", target, "fresh").details["written"]

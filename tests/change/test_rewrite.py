import pytest

from pi_code_bridge.core.errors import BridgeError
from support.refactors import apply, plan

LIB = "def tax(amount):\n    return amount\n"
USER = "from lib import tax\n\n\ndef use():\n    return tax(1)\n"


def test_a_rewrite_is_scoped_and_checked(bridge, project):
    tools = bridge({"lib.py": LIB, "a/user.py": USER + "# tax(2)\n", "user.py": USER})
    made = plan(tools, "rewrite", "tax($A)", "tax($A, 2)", file="a")
    assert (made.status, made.details["newErrors"]) == ("partial", 1)
    apply(tools, plan(tools, "rewrite", "tax($A)", "tax(amount=$A)", file="a"))
    assert (project / "a/user.py").read_text() == USER.replace("(1)", "(amount=1)") + "# tax(2)\n"
    assert (project / "user.py").read_text() == USER
    with pytest.raises(BridgeError, match="Nothing in"):
        plan(tools, "rewrite", "absent($A)", "f($A)")
    tools.write({"nest.py": "abs(abs(1))\n", "latin.py": b"# \xe9\nint(1)\n"})
    assert "inside other matches" in plan(tools, "rewrite", "abs($A)", "round($A)").text
    with pytest.raises(BridgeError, match="not UTF-8"):
        plan(tools, "rewrite", "int($A)", "'é'")

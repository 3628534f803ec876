"""Bare names in a type that stands inside another."""


def test_a_nested_class_uses_the_members_of_the_outer_one_and_of_its_bases(bridge):
    outer = "class Outer extends Base {\n  static int OWN = 1;\n  static class Inner {\n    int f() {\n"
    tools = bridge(
        {
            "Base.java": "class Base {\n  static int INHERITED = 1;\n}\n",
            "Outer.java": outer + "      return OWN + INHERITED;\n    }\n  }\n}\n",
        }
    )
    for symbol in ("Outer.OWN", "Base.INHERITED"):
        answer = tools.tool("code_nav_find_references", symbol=symbol)
        assert (answer.status, answer.places) == ("complete", ["Outer.java:5"]), answer.text

"""A member that its class finds by a name that could be any."""

import pytest

SOURCE = """\
class Axis:
    CHILD = "child"
    _cache = None

    @classmethod
    def named(cls, name):
        return getattr(cls, name.upper().replace("-", "_"), None)

class Runner:
    def run(self, step):
        getattr(self, step)()

class Build(Runner):
    size = 1
    def link(self): ...

class Row:
    width = 1
    def values(self):
        return [getattr(self, column.key) for column in self.columns]
"""


@pytest.mark.parametrize(
    ("target", "is_written"),
    [("Axis.CHILD", False), ("Build.link", False), ("Axis._cache", True), ("Build.size", True), ("Row.width", True)],
)
def test_it_is_held_back_where_the_lookup_can_mean_it(bridge, target, is_written):
    answer = bridge({"m.py": SOURCE}).tool("code_change", operation="rename", target=target, to="other")
    assert answer.details["written"] == is_written, answer.text
    assert ("m.py:" in answer.text.partition("!")[2]) != is_written

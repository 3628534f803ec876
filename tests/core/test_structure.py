from dataclasses import dataclass
from typing import Annotated, Literal

import pytest

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.structure import Between, structure


@dataclass
class Params:
    name: str
    deep: bool = False
    depth: Annotated[int | None, Between(1, 3)] = None
    mode: Literal["text", "ast"] = "text"
    scope: str | list[str] | None = None


def test_good_values_pass_and_null_means_the_default():
    given = {"name": "a", "deep": None, "depth": 3, "scope": ["x"]}
    assert structure(given, Params) == Params("a", False, 3, "text", ["x"])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"deep": "false"}, '`deep` must be true or false, not "false".'),
        ({"depth": True}, "`depth` must be a whole number, not true."),
        ({"depth": 4}, "`depth` must be from 1 to 3, not 4."),
        ({"mode": "rx"}, '`mode` must be one of text, ast, not "rx".'),
        ({"scope": [1]}, "`scope` must be a string, not 1."),
        ({"dpeth": 1}, "unknown key `dpeth`; did you mean `depth`?"),
        ({"name": None}, "`name` is required."),
    ],
)
def test_nothing_is_coerced(given, message):
    with pytest.raises(BridgeError) as error:
        structure({"name": "a"} | given, Params)
    assert str(error.value) == message

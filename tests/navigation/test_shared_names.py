"""Languages whose files can use each other's names without an import."""

import pytest

from support.samples import PHP, USERS, R
from support.servers import configure


@pytest.mark.parametrize("sample", [R, PHP], ids=["r", "php"])
def test_a_call_in_another_file_is_listed_without_a_server(bridge, home, sample):
    configure(home, False)
    answer = bridge(sample.files).tool("code_nav_find_references", symbol="tax")
    assert answer.details["total"] == USERS + 1, answer.text

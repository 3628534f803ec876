"""Holds the references of a symbol against marks that are named after the certainty of their rows."""

import re
from itertools import count

from support.marked import Marked


def assert_rows(open_tools, symbol, text):
    numbers = count()
    source = Marked(re.sub(r"‹([a-z]+)\d*›", lambda mark: f"‹{mark[1]}{next(numbers)}›", text))
    files = {"pyproject.toml": ""} if any(name.endswith(".py") for name in source.files) else {}
    answer = open_tools(files | source.files).tool("code_nav_find_references", symbol=symbol, limit=100)
    rows = {f"{item['file']}:{item['line']}": item["certainty"] for item in reversed(answer.details["items"])}
    expected = {source.places(mark)[0]: mark.rstrip("0123456789") for mark in source.marks}
    assert rows == expected, answer.text
    assert (answer.status == "partial") == bool({"likely", "possible"}.intersection(expected.values())), answer.text

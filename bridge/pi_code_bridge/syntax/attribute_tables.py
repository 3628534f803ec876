"""Python's `x.__dict__` and `vars(x)`, and the keys that code looks for in them."""

import re

from ..core.source import Source, Span

_ATTRIBUTES = re.compile(r"([\w.]+)\.__dict__|vars\(([\w.]+)\)")
_TABLE = r"(vars\([\w.]+\)|[\w.]+)"
_BEFORE_KEY = re.compile(rf"(?<![\w.)\]]){_TABLE}(?:\[|\.(?:get|pop|setdefault)\()\Z")
_AFTER_KEY = re.compile(rf" (?:not )?in {_TABLE}(?![\w.(\[])")
_NEAR = 80  # bytes


def holder_of_table(expression: str) -> str:
    """`job`, for `job.__dict__`. Empty for any other kind of table."""
    found = _ATTRIBUTES.fullmatch(expression)
    return (found[1] or found[2]) if found else ""


def table_asked_for(source: Source, literal: Span) -> str:
    """`table`, in `table["key"]`, `table.pop("key")` and `"key" in table`."""
    before = source.text(Span(max(0, literal.start - _NEAR), literal.start))
    after = source.text(Span(literal.end, literal.end + _NEAR))
    found = _BEFORE_KEY.search(before) if after.startswith(("]", ",", ")")) else _AFTER_KEY.match(after)
    return found[1] if found else ""


def copied_table(source: Source, variable: str, function: Span) -> str:
    """What the function's one assignment to the variable copies."""
    values = re.findall(rf"(?m)^\s*{variable} = (.*?)\s*$", source.text(function))
    copy = re.fullmatch(r"(.+)\.copy\(\)|(?:dict|(?:copy\.)?copy)\((.+)\)", values[0]) if len(values) == 1 else None
    return (copy[1] or copy[2]) if copy else ""

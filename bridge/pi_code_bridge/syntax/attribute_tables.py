"""Python's `x.__dict__` and `vars(x)`, and the keys that code looks for in them."""

import re

from ..core.source import Location, Source, Span
from .unwrapping import after, before, plain_text

_ATTRIBUTES = re.compile(r"([\w.]+)\.__dict__|vars\(\s*([\w.]+)[\s,]*\)")
_TABLE = rb"(vars\([\w.]+\)|[\w.]+)"
_BEFORE_KEY = re.compile(rb"(?<![\w.)\]])%s(?:\[|\.(?:get|pop|setdefault)\()\Z" % _TABLE)
_AFTER_KEY = re.compile(rb" (?:not )?in %s(?![\w.(\[])" % _TABLE)


def holder_of_table(expression: str) -> str:
    """`job`, for `job.__dict__`. Empty for any other kind of table."""
    found = _ATTRIBUTES.fullmatch(expression)
    return (found[1] or found[2]) if found else ""


def table_asked_for(source: Source, literal: Span) -> str:
    """`table`, in `table["key"]`, `table.pop("key")` and `"key" in table`."""
    rest = after(source, literal.end)
    is_key = rest.startswith((b"]", b",", b")"))
    found = _BEFORE_KEY.search(before(source, literal.start)) if is_key else _AFTER_KEY.match(rest)
    return found[1].decode() if found else ""


def copied_table(source: Source, variable: str, function: Span) -> str:
    """What the function's one assignment to the variable copies."""
    values = re.findall(rf"(?m)^\s*{variable} *= *(.*?)\s*$", plain_text(Location(source, function)))
    copy = re.fullmatch(r"(.+)\.copy\(\)|(?:dict|(?:copy\.)?copy)\((.+)\)", values[0]) if len(values) == 1 else None
    return (copy[1] or copy[2]) if copy else ""

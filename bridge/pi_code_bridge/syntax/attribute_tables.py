"""Python's `x.__dict__` and `vars(x)`, and the keys that code looks for in them."""

import re
from collections.abc import Iterator

from ..core.source import Location, Source, Span
from ..core.usage import CALL
from .unwrapping import after, before, hits, places, plain_text, shows

_ATTRIBUTES = re.compile(r"([\w.]+)\.__dict__|vars\(\s*([\w.]+)[\s,]*\)")
_TABLE = rb"(vars\([\w.]+\)|[\w.]+)"
_BEFORE_KEY = re.compile(rb"(?<![\w.)\]])%s(?:\[|\.(?:get|pop|setdefault)\()\Z" % _TABLE)
_AFTER_KEY = re.compile(rb" (?:not )?in %s(?![\w.(\[])" % _TABLE)
# Neither asked for one key, nor filled, compared or counted.
_TAKEN_WHOLE = re.compile(
    rb"""(?x) (?<![\w.]) (?<![=!]=\ ) (?<!len\() (?P<holder>[\w.]+) (?P<call>\([^()]*\))? \.__dict__\b
    (?! \[ | \.(?!items|keys|copy) | \ *[!|]?= )"""
)
_SEARCHED = re.compile(rb"(?!.*\bfor [\w, ()]+ in \Z).* in \Z")
_FILLS = re.compile(rb"\bsetattr\(|\.__dict__(?:\.update\(| *=(?!=)|\[.*\] *=(?!=))")
_FILLED_FROM = re.compile(rb"(?<![\w.])(?P<holder>[\w.]+)\.__dict__(?:\.update\((?:\*\*)?| *= *)(?P<table>\w.*)")
_OF_AN_OBJECT = re.compile(rb"__dict__|\bvars\(|__getstate__")
_READS_PARAMETERS = re.compile(rb"(?:\bsignature|argspec)\([^()]*(?:init|\bcls\b|type\(|__class__)|__init__\.__code__")


def tables_taken_whole(source: Source, within: Span) -> Iterator[tuple[Location, list[str]]]:
    """Each `x.__dict__` that is gone through or handed on, with the steps of `x`."""
    for hit in hits(_TAKEN_WHOLE, source, within) if source.data.find(b".__dict__", *within) >= 0 else ():
        if not _SEARCHED.match(before(source, (at := hit.at()).span.start)):
            yield at, [*hit.match["holder"].decode().split("."), *([CALL] if hit.match["call"] else ())]


def tables_filled(source: Source, within: Span) -> Iterator[tuple[Location, list[str]]]:
    """`data` in `x.__dict__.update(data)` and `x.__dict__ = data`, unless it is another object's, with `x`'s steps."""
    for hit in hits(_FILLED_FROM, source, within) if source.data.find(b".__dict__", *within) >= 0 else ():
        if (name := re.match(rb"[\w.]++(?! *=)", hit.match["table"])) and not _OF_AN_OBJECT.search(hit.match["table"]):
            start = hit.at("table").span.start
            yield Location(source, Span(start, start + name.end())), hit.match["holder"].decode().split(".")


def parameters_read_back(source: Source, within: Span) -> Iterator[Location]:
    """Where code lists a constructor's parameters, if it also takes attributes by name, as scikit-learn's does."""
    is_taken = source.data.find(b"getattr(", *within) >= 0 and shows(rb"\bgetattr\(\w+, [\w.]+[,)]", source, within)
    return places(_READS_PARAMETERS, source, within) if is_taken else iter(())


def fills_attributes(source: Source, within: Span) -> bool:
    return shows(_FILLS, source, within)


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

"""The members that a script's `object[key]` can mean, given the key's declared type. It belongs in a thread."""

import re

from ...analysis.inference import Inference
from ...core.source import Location

_KEY = re.compile(r"\[([\w$]+)\]")
_UNION_OF_STRINGS = re.compile(rb"""\??:(?:\s*\|?\s*["'][\w$]+["'])++(?!\s*\|)""")


def key_may_be(inference: Inference, subscript: Location, name: str) -> bool:
    """False where the key is declared as `key: "a" | "b"`, and the name is none of those."""
    source, key = subscript.source, _KEY.search(subscript.text)
    variables = inference.locals(source, key[1], subscript.span.start) if key else []
    types = (_UNION_OF_STRINGS.match(source.data, one.name_span.end) for one in variables)
    union = next(filter(None, types), None)
    return not union or name.encode(errors="replace") in re.findall(rb"[\w$]+", union[0])

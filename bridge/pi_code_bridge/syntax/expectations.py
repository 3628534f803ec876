"""The literals with which a script's tests compare a value, and which no compiler holds against that value's type."""

import re

from ..core.edits import TextEdit
from ..core.source import Location, Span
from .casts import literal_with
from .modules.text import text_of

_COMPARES = re.compile(r"(?:[\w$]+\.)?deep(?:Strict)?Equal")
_EXPECTS = re.compile(r"expect\((?s:.*)\)[\s\w.]*\.(?:to(?:Strict|Contain)?Equal|toMatchObject|eql|equals?|include)")
_TYPED_MATCHERS = b"""
type $Matcher<T> = ((wanted: T | (T extends readonly (infer I)[] ? I : never)) => void)
  & { [word: string]: $Matcher<T> }
declare function $xpect<T>(got: T, note?: unknown): $Matcher<T extends PromiseLike<infer V> ? V : T>
declare function $same<T>(got: T, wanted: [T][T extends unknown ? 0 : never], note?: unknown): void
"""


def with_typed_matcher(key: Location) -> list[TextEdit]:
    """For a key in such a literal: has TypeScript check it all the same. All else stays where it is."""
    source, literal = key.source, literal_with(key)
    call = literal.parent.parent if literal and literal.parent and literal.parent.type == "arguments" else None
    if not call:
        return []
    callee, start, end = text_of(source, call.child_by_field_name("function")), call.start_byte, len(source.data)
    if _EXPECTS.fullmatch(callee):
        word = b"$xpect"
    elif _COMPARES.fullmatch(callee):
        word = b"$same".ljust(len(callee))
    else:
        return []
    return [TextEdit(Span(start, start + len(word)), word), TextEdit(Span(end, end), _TYPED_MATCHERS)]

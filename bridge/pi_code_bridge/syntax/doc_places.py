"""Where a name stands in documentation that is run or checked: a doctest, or the comments of Go."""

import re

from ..core.source import Location, Span
from ..core.symbols import Target

_LOOK_BACK = 2000
_PROMPT = re.compile(rb"[ \t]*(?:>>>|\.\.\.) ")
_IN_EXAMPLE = re.compile(rb"^[ \t]*>>> .*(?:\n[ \t]*\S.*)*\Z", re.MULTILINE)
_IN_OUTPUT = re.compile(rb"// (?:Unordered o|O)utput:.*(?:\n[ \t]*//.*)*\Z")
_RAISED = re.compile(rb"(?m)^([ \t]*)Traceback \(.*\n(?:\1(?:[ \t]|\.\.\.).*\n)*\1(?:\w+\.)*\Z")


def is_example_code(at: Location) -> bool:
    """On a line of a doctest that runs."""
    return _PROMPT.match(at.source.data, at.source.line_span(at.line).start) is not None and is_in_example(at)


def is_in_example(at: Location) -> bool:
    """In a doctest: in its code, or in the output that it expects."""
    return _IN_EXAMPLE.search(at.source.data[max(0, at.span.start - _LOOK_BACK) : at.span.end]) is not None


def is_taken_in_example(at: Location, module: str) -> bool:
    """As in `>>> module.name()` and `>>> from package.module import name`."""
    before = at.source.text(Span(at.source.line_span(at.line).start, at.span.start))
    return re.search(rf"\b{re.escape(module)}(\.| import (.*, )?)\Z", before) is not None and is_example_code(at)


def is_variable_of_example(at: Location, start: int) -> bool:
    """The doctest that begins at `start` has given the name a value of its own, and has not imported it since."""
    name, line = re.escape(at.text.encode()), at.source.line_span(at.line)
    binding = re.compile(rb"(?:>>>|\.\.\.) +(?:(%s) *=[^=]|(?:from \S+ )?import .*\b%s\b)" % (name, name))
    is_import = b" import " in at.source.data[line.start : at.span.start]
    return not is_import and any(binding.findall(at.source.data, start, line.start)[-1:])


def is_raised_in_example(at: Location) -> bool:
    """It is the type of the error that a doctest expects."""
    before = at.source.data[max(0, at.span.start - _LOOK_BACK) : at.span.start]
    return at.source.data.startswith((b":", b"\n", b"\r"), at.span.end) and _RAISED.search(before) is not None


def is_in_output_comment(at: Location) -> bool:
    """In the comment that says what a Go example prints."""
    return _IN_OUTPUT.search(at.source.data[max(0, at.span.start - _LOOK_BACK) : at.span.end]) is not None


def opens_comment_of(at: Location, defined: Target) -> bool:
    """It is the first word of the comment right above the definition."""
    if at.source != defined.source or not 0 < defined.symbol.span.start - at.span.end < 4 * _LOOK_BACK:
        return False
    lines = [line.strip() for line in at.source.line_text(at.line, max(at.line, defined.lines[0] - 1)).split("\n")]
    before = at.source.text(Span(at.source.line_span(at.line).start, at.span.start)).split()
    return before in (["//"], ["//", "A"], ["//", "An"], ["//", "The"]) and all(one.startswith("//") for one in lines)

"""A script's line that starts with a bracket goes on with the one above, unless a semicolon parts them."""

import re

from ..core.edits import TextEdit
from ..core.source import Source, Span
from ..workspace.languages import family_of
from .modules.text import edited
from .nodes import node_at, outwards

_OPENS = re.compile(rb"(\s*)[(\[`]")


def kept_apart(source: Source, edit: TextEdit) -> TextEdit:
    """For an edit of whole statements: with a semicolon wherever it would join two."""
    if family_of(source.path) != "javascript":
        return edit
    (start, end), data = edit.span, edit.data
    after = edited(source, [edit])
    if (opening := _OPENS.match(source.data, end)) and _goes_on(after, start + len(data) + len(opening[1])):
        end, data = opening.end(1), data + opening[1] + b";"
    if (opening := _OPENS.match(edit.data)) and _goes_on(after, start + len(opening[1])):
        data = opening[1] + b";" + data[len(opening[1]) :]
    return TextEdit(Span(start, end), data)


def _goes_on(source: Source, offset: int) -> bool:
    holder = next((one for one in outwards(node_at(source, Span(offset, offset + 1))) if one.start_byte < offset), None)
    return holder is not None and holder.type in ("call_expression", "subscript_expression", "new_expression")

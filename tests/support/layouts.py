"""The same Python or JavaScript program, as other people and their formatters lay it out."""

from itertools import pairwise

from pi_code_bridge.core.edits import TextEdit
from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.syntax.modules.text import descendants, edited, root_of

_LISTS = ("argument_list", "arguments", "list", "dictionary", "array", "object")
_WHOLE_TOKENS = ("string", "template_string", "comment")
_SPACED = ("=", "==", "+", "%", ",", ":", "+=")


def _tokens(node):
    if node.type in _WHOLE_TOKENS or not node.children:
        return [node]
    return [token for child in node.children for token in _tokens(child)]


def _gaps(source):
    """Each pair of tokens with only spaces between them."""
    for left, right in pairwise(_tokens(root_of(source))):
        if not source.data[left.end_byte : right.start_byte].strip(b" "):
            yield left, right, Span(left.end_byte, right.start_byte)


def _indent(source, node):
    line = source.line_text(source.line_of(node.start_byte))
    return line[: len(line) - len(line.lstrip())].encode()


def wrapped(source):
    """Each item on a line of its own, with a comment and a trailing comma."""
    note = b"  # so" if source.path.endswith(".py") else b" // so"
    for left, right, gap in _gaps(source):
        line = b"\n" + _indent(source, left)
        if right.type in ")]}" and right.parent.type in _LISTS and left.type not in "([{":
            yield TextEdit(gap, (b"" if left.type == "," else b",") + note + line)
        elif left.type in "([{," and left.parent.type in _LISTS and right.type not in ")]}":
            yield TextEdit(gap, line + b"    ")


def bracketed(source):
    """Each value on the line after its equals sign or `return`."""
    for node in descendants(root_of(source)):
        line = b"\n" + _indent(source, node)
        if node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
            yield TextEdit(Span(value.start_byte, value.start_byte), line + b"    ")
        elif node.type in ("assignment", "return_statement") and node.named_children:
            start, end = node.named_children[-1].byte_range
            yield from (TextEdit(Span(start, start), b"(" + line + b"    "), TextEdit(Span(end, end), line + b")"))


def tight(source):
    return (TextEdit(gap, b"") for left, right, gap in _gaps(source) if left.type in _SPACED or right.type in _SPACED)


def padded(source):
    for left, right, gap in _gaps(source):
        if (left.type in "([") != (right.type in ")]") or "=" in (left.type, right.type):
            yield TextEdit(gap, b" ")


LAYOUTS = (wrapped, bracketed, tight, padded)


def laid_out(files, layout):
    sources = (Source(path, text.encode()) for path, text in files.items())
    return {one.path: edited(one, layout(one)).data.decode() for one in sources}

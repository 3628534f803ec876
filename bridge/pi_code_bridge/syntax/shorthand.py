"""`{ name }`, where one word is both a key and a variable."""

import re
from typing import Literal

from ..core.edits import TextEdit
from ..core.source import Location, Span
from ..core.symbols import Facts, Import
from ..workspace.languages import family_of
from .extract import node_path
from .nodes import words

Shorthand = Literal["value", "pattern"]  # it reads the variable, or declares it
_KINDS: dict[str, Shorthand] = {
    "shorthand_property_identifier": "value",
    "shorthand_field_initializer": "value",
    "shorthand_property_identifier_pattern": "pattern",
    "shorthand_field_identifier": "pattern",
}
_ENTRIES = {"object": "%s: { %s: 0 }, ", "object_type": "%s?: { %s: 0 }; ", "interface_body": "%s?: { %s: 0 }; "}
_MEMBERS_OF_CLASSES = words("""method_definition method_signature abstract_method_signature public_field_definition
    required_parameter optional_parameter""")
_FOLLOWERS = (b",", b"}", b"=", b"/")
_REST_OF_PATTERN = re.compile(rb"[^{}]*\}\s*=\s*")
_TWO_NAMES = re.compile(rb"([\w$]+)\s*:\s*([\w$]+)")
_LOOK_BACK = 200
_BEFORE_ENTRY = (b"{", b",")
_TYPE_BEFORE_BRACE = re.compile(rb"\b([A-Z]\w*[a-z]\w*)\s*\{\Z")
_MODIFIERS = (b"ref mut ", b"ref ", b"mut ")


def shorthand_at(at: Location) -> Shorthand | None:
    # Most names fail these tests, which spares the parse.
    after = at.source.data[at.span.end : at.span.end + 200].lstrip()
    if not after.startswith(_FOLLOWERS) or family_of(at.path) not in ("javascript", "rust"):
        return None
    stands_alone = after[:1] in b",}" and at.source.data.endswith(_BEFORE_ENTRY, 0, _end_of_last_word(at))
    if stands_alone and _literal_in_macro(at):
        return "value"  # or a pattern, which tokens do not tell
    kinds = (kind for kind, span in node_path(at.source, at.span.start)[:2] if span == at.span)
    return next((_KINDS[kind] for kind in kinds if kind in _KINDS), None)


def _end_of_last_word(at: Location) -> int:
    start = max(0, (offset := key_offset(at)) - _LOOK_BACK)
    return start + len(at.source.data[start:offset].rstrip())


def _literal_in_macro(at: Location) -> str:
    """The type, where the name stands right in the braces of Rust's `Cart { … }` among a macro's tokens."""
    path = node_path(at.source, at.span.start)[:2] if at.path.endswith(".rs") else []
    if [kind for kind, _ in path] != ["identifier", "token_tree"]:
        return ""
    (start, end), data = path[1][1], at.source.data
    named = _TYPE_BEFORE_BRACE.search(data, max(0, start - _LOOK_BACK), start + 1)
    return named[1].decode() if named and not data[end : end + _LOOK_BACK].lstrip().startswith(b"else") else ""


def is_key_without_value(at: Location) -> bool:
    """Ruby's `name:` in a call, a hash or a pattern, which stands for `name: name`."""
    if family_of(at.path) != "ruby" or not at.source.data.startswith(b":", at.span.end):
        return False
    around = node_path(at.source, at.span.start)[:3]
    return any(kind in ("pair", "keyword_pattern") and span.end == at.span.end + 1 for kind, span in around)


def is_taken_out(at: Location) -> bool:
    """As in `const { name } = object` and `const { name: other } = object`."""
    return shorthand_at(at) == "pattern" or is_key_of_pattern(at)


def is_key_of_pattern(at: Location) -> bool:
    """`key` in `const { key: name } = value`."""
    return [kind for kind, _ in node_path(at.source, at.span.start)[:2]] == ["property_identifier", "pair_pattern"]


def entry_of_names(at: Location) -> tuple[Location, Location] | None:
    """The key and the value of a script's `{ key: name }` or `{ name }`, given either."""
    if shorthand_at(at) == "value":
        return at, at
    pairs = (span for kind, span in node_path(at.source, at.span.start)[1:2] if kind == "pair")
    found = next((_TWO_NAMES.fullmatch(at.source.data, *span) for span in pairs), None)
    return (Location(at.source, Span(*found.span(1))), Location(at.source, Span(*found.span(2)))) if found else None


def type_of_shorthand(at: Location) -> str:
    """`Cart` in `shop::Cart { total }`; empty where the language names none."""
    for kind, span in node_path(at.source, at.span.start)[:4]:
        if kind in ("struct_expression", "struct_pattern"):
            return at.source.text(span).partition("{")[0].partition("::<")[0].rpartition("::")[2].strip()
    return _literal_in_macro(at)


def import_taken_apart(at: Location, facts: Facts) -> Import | None:
    """The import in `const { name } = require("module")`, whose span leaves out the pattern."""
    following = next((one for one in facts.imports if one.span.start >= at.span.end), None)
    if not following or all(there != at.text for there, _ in following.names):
        return None
    return following if _REST_OF_PATTERN.fullmatch(at.source.data, at.span.end, following.span.start) else None


def key_offset(at: Location) -> int:
    """Where the key goes when the shorthand is written out: before a pattern's `ref` or `mut`."""
    modifier = next((word for word in _MODIFIERS if at.source.data.endswith(word, 0, at.span.start)), b"")
    return at.span.start - len(modifier)


def entry_beside(at: Location, key: str, mark: str) -> TextEdit | None:
    """A further entry for the object literal or type whose entry has this name. Its own type is `{ mark: 0 }`."""
    path = node_path(at.source, at.span.start)[:3]
    if path[:1] == [("shorthand_property_identifier", at.span)]:
        path = [path[0], *path[:2]]
    elif path[:1] != [("property_identifier", at.span)]:
        return None
    form = _ENTRIES.get(path[2][0]) if path[2:] else None
    return TextEdit(Span(path[1][1].start, path[1][1].start), (form % (key, mark)).encode()) if form else None


def field_beside(at: Location, key: str, mark: str) -> TextEdit | None:
    """The same for a class whose objects have a member of this name."""
    path = node_path(at.source, at.span.start)[:5]
    body = next((span for kind, span in path if kind == "class_body"), None)
    if not body or path[0][1] != at.span or path[1][0] not in _MEMBERS_OF_CLASSES:
        return None
    kind, member = path[1]
    modifiers = at.source.text(Span(member.start, at.span.start)).split()
    if "static" in modifiers or (kind.endswith("_parameter") and not modifiers):
        return None
    return TextEdit(Span(body.start + 1, body.start + 1), (_ENTRIES["object_type"] % (key, mark)).encode())

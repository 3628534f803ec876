"""Names inside strings, comments and files that are not parsed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from ..core.source import Location, Source, Span
from ..core.symbols import Target
from ..workspace.languages import family_of
from .unwrapping import after, before, hits, places

_LOOK_BACK = 300
_NEIGHBOURS = 3  # bytes
_PATH_BEFORE = re.compile(rb"(?<![\w./\\:-])(?:\w+(?:\.|::?|\\{1,2}))+\Z")
_IMPORT_BEFORE = re.compile(rb"\bfrom (\w[\w.]*) import (?:[\w ]+, ?)*\Z")
_PATH_AFTER = re.compile(rb"(?:\.\w+)*+(?![\w/-])")
_BEFORE_ENTRY = re.compile(rb"(?<![\w.])([\w.]++(?:\(\w*\))?)(?:\[|(?<=\.get)\(|(?<=\.pop)\()\Z")
_NAMESPACE = re.compile(rb"attrs|attributes|dict|dct|namespace|state|vars\(|\bns\b")
_SEPARATOR = re.compile(rb"\W+")
_OPENING = re.compile(rb"""[a-zA-Z:]{0,2}("{3}|'{3}|["'`])|:""")
_HOLE = re.compile(rb"[$#]?\{[^{}]*\}|%(?:\(\w+\))?[sdrv]")
_BESIDE_HOLE = re.compile(
    rb"""["'`](?:(\w+)(?:[$#]?\{|%|["'`]\s*(?:\+|\.\s))|_?(?:[$#]?\{[^{}\n]*\}|%s|(?<=[+.] .)|(?<=\+.))(\w+))"""
)
_JOINED_AFTER, _JOINED_BEFORE = re.compile(rb"\s*(?:\+|\.\s)"), re.compile(rb"[+.]\s*\Z")
_GLUE, _ITEMS = rb"""(?P<glue>"_?"|'_?')""", rb"(?P<items>(?:[^][()\n]|\([^()\n]*\)){1,200})"
_JOINS = (
    re.compile(rb"%s\.join\([\[(]%s[\])]\)" % (_GLUE, _ITEMS)),
    re.compile(rb"\[%s\]\.join\(%s\)" % (_ITEMS, _GLUE)),
)
_WORD_START, _WORD_END = r"(?:^(?!_)|(?<=_)|(?!^)(?=[A-Z_]))", r"(?:$|(?<=_)|(?=[A-Z_]))"
_TEMPLATE_OPEN = re.compile(rb"(?:(?<!\$)\{\{|\{%|<%)(?:(?!\}\}|%\}|%>).)*\Z", re.DOTALL)
_DOC_TYPE = re.compile(rb"@\w+\s*\{(?!@)[^\n@]*\Z")
_BEFORE_CALLABLE = {
    "php": re.compile(rb"[(,]\s*\Z"),
    "rust": re.compile(rb"#\[[^\]]*=\s*\Z"),
    "c": re.compile(rb"(?:(?:alias|ifunc|weakref|asm)_*\s*\(|(?:dlsym|GetProcAddress)\([^,]*,)\s*\Z"),
}
_BEFORE_MEMBER = re.compile(
    rb"(?:(?:Reflect\.\w+|Object\.(?:hasOwn|\w+Property\w*)|hasOwnProperty\.call)\([^,]+,|\.hasOwnProperty\()\s*\Z"
)
_MEMBER_PATH = re.compile(rb"[A-Za-z_]\w*(?:\.\w+|\[\d+\])+")
_TAKES_A_PATH = re.compile(rb"(?:\b(?:get|set|has|pick|omit|\w+By)\([^,;]+,\s*\[?|toHaveProperty\(|\.property\()\s*\Z")
_TRANSLATOR = re.compile(rb"(?<![\w.])(?:_|u?gettext(?:_lazy|_noop)?)\(\Z")
_NAME_AND_COMMA = re.compile(rb"\w,\s*\Z")
_FOR_THE_LINKER = (".s", ".asm", ".def", ".map", ".ld", ".lds", ".sym", ".exp", ".pxd", ".pyx")
_FOREIGN_CALLS = re.compile(rb'\b(?:import "C"|extern "C"|ctypes\b|c?ffi\b|DllImport\b)')
_IN_BRACES = re.compile(rb"[^\n{}]*(?:\{[^\n{}]*\}[^\n{}]*)*\}")


def content_of(source: Source, literal: Span) -> Span:
    """Without its prefix and quotes."""
    opening = _OPENING.match(source.data, *literal)
    return Span(opening.end(), literal.end - len(opening[1] or b"")) if opening else literal


def dotted_path(source: Source, name: Span) -> tuple[list[str], Span] | None:
    """The parts before the name in `a.b.name.c` or `a.b:name`, and the extent of all of it."""
    lead = _PATH_BEFORE.search(source.data, max(0, name.start - _LOOK_BACK), name.start)
    rest = _PATH_AFTER.match(source.data, name.end)
    if not (lead and rest):
        return None
    return [part.decode() for part in _SEPARATOR.split(lead[0]) if part], Span(lead.start(), rest.end())


def imported_from(source: Source, name: Span) -> list[str] | None:
    """The module, where text that is not parsed reads `from a.b import name`."""
    found = _IMPORT_BEFORE.search(source.data, max(0, name.start - _LOOK_BACK), name.start)
    return found[1].decode().split(".") if found else None


def is_subscript(source: Source, literal: Span) -> bool:
    """`object["name"]`, as against a list of one string."""
    is_indexed = re.fullmatch(rb"[\w)\].$]\[", before(source, literal.start)[-2:]) is not None
    return is_indexed and after(source, literal.end).startswith(b"]")


def keys_read(source: Source, name: str) -> Iterator[Location]:
    """As in `table["name"]` and `table.get("name")`."""
    pattern = rb"""(?:[\w)\]]\[|\.(?:get|pop)\()["'](?P<at>%s)["']""" % re.escape(name.encode(errors="replace"))
    return places(pattern, source)


def is_own_value(at: Location, constant: Target) -> bool:
    """The string of `NAME = "NAME"`, which is data, and can stay when the constant is renamed."""
    (source, span), name = at, constant.symbol.name_span
    is_whole = source == constant.source and constant.symbol.span.end - span.end in (1, 2)
    return is_whole and re.fullmatch(rb"""(?::[^=\n]+)?\s*=\s*["']""", source.data[name.end : span.start]) is not None


def is_compared(source: Source, content: Span) -> bool:
    return before(source, content.start - 1).rstrip().endswith((b"==", b"!="))


def in_template_expression(source: Source, name: Span) -> bool:
    return _TEMPLATE_OPEN.search(source.data, max(0, name.start - _LOOK_BACK), name.start) is not None


def in_doc_type(source: Source, name: Span) -> bool:
    """As in `@param {Cart} cart`. A `{@link Cart}` is prose."""
    opened = _DOC_TYPE.search(source.data, max(0, name.start - _LOOK_BACK), name.start)
    return (
        opened is not None
        and opened[0].count(b"{") > opened[0].count(b"}")
        and bool(_IN_BRACES.match(source.data, name.end))
    )


@lru_cache(maxsize=1024)
def computed_names(source: Source, strings: tuple[int, ...]) -> list[tuple[Span, re.Pattern[str]]]:
    """The strings that are a name with a part to be filled in, such as `f"visit_{kind}"`, with what each can spell."""
    found, joined = [], dict(_joined(source))
    for literal in map(Span, strings[::2], strings[1::2]):
        start, end = content_of(source, literal)
        text = joined.get(literal, source.data[start:end])
        pieces = _HOLE.split(text) if len(text) < _LOOK_BACK else [b" "]
        if _JOINED_AFTER.match(source.data, literal.end):
            pieces.append(b"")
        if _JOINED_BEFORE.search(source.data, max(0, literal.start - 8), literal.start):
            pieces.insert(0, b"")
        fixed = b"".join(pieces)
        if len(pieces) > 1 and re.fullmatch(rb"\w*[A-Za-z]\w*", fixed):
            found.append((literal, _spelling([piece.decode() for piece in pieces])))
    return found


def _spelling(pieces: list[str]) -> re.Pattern[str]:
    """A hole takes whole words, so `"{}s"` does not spell `get_alias`. It may run on from a word, as in `getint`."""
    pattern = pieces[0]
    for lead, rest in pairwise(pieces):
        start = "" if re.search(r"[a-z]{2}\Z", lead) else _WORD_START
        end = "" if re.match(r"[a-z]{3}", rest) else _WORD_END
        pattern += rf"{start}\w+{end}{rest}"
    return re.compile(pattern)


def _joined(source: Source) -> Iterator[tuple[Span, bytes]]:
    """The glue of each list that is joined into a word, with that word: `on_{}` for `"_".join(["on", event])`."""
    for pattern in _JOINS if source.holds(b".join(") else ():
        for hit in hits(pattern, source):
            found = hit.match
            items = (item.strip() for item in re.sub(rb"\([^()]*\)", b"", found["items"]).split(b","))
            words = [item[1:-1] if item[:1] in b"\"'" else b"{}" for item in items if item]
            # Words that are all written out still hide the name, so the last stands for any.
            words[-1:] = words[-1:] if b"{}" in words else [b"{}"]
            yield hit.at("glue").span, found["glue"][1:-1].join(words)


def is_plain_string(source: Source, literal: Span | None, expression: Span) -> bool:
    """The expression is that literal alone, with nothing to be filled in."""
    return literal == expression and not _HOLE.search(source.data, *expression)


@lru_cache(maxsize=1024)
def words_beside_holes(source: Source) -> frozenset[str]:
    """At least one fixed piece of each of `computed_names`. It needs no parse."""
    pieces = [piece for pair in _BESIDE_HOLE.findall(source.data) for piece in pair]
    pieces += (piece for _, word in _joined(source) for piece in re.findall(rb"\w+", word))
    return frozenset(filter(None, (piece.decode().strip("_") for piece in pieces)))


def may_name_a_callable(source: Source, literal: Span) -> bool:
    """PHP's callbacks, the value in a Rust attribute, as `#[serde(default = "name")]`, and C's `alias("name")`."""
    lead = _BEFORE_CALLABLE.get(family_of(source.path) or "")
    return bool(lead and lead.search(source.data, max(0, literal.start - _LOOK_BACK), literal.start))


def is_path_of_members(source: Source, content: Span) -> bool:
    return _MEMBER_PATH.fullmatch(source.data, *content) is not None


def is_given_as_path(source: Source, literal: Span) -> bool:
    """As in lodash's `get(order, "cart.total")` and `expect(order).toHaveProperty("cart.total")`."""
    return family_of(source.path) == "javascript" and bool(_TAKES_A_PATH.search(before(source, literal.start)))


def is_translated(source: Source, literal: Span) -> bool:
    """As in `_("Total")`, which is text for people."""
    return _TRANSLATOR.search(before(source, literal.start)[-40:]) is not None


def follows_a_name(source: Source, literal: Span) -> bool:
    return _NAME_AND_COMMA.search(before(source, literal.start)) is not None


def names_a_member(source: Source, literal: Span) -> bool:
    """As in JavaScript's `"name" in object` and `Reflect.has(object, "name")`."""
    if family_of(source.path) != "javascript":
        return False
    return bool(_BEFORE_MEMBER.search(before(source, literal.start))) or source.data.startswith(b" in ", literal.end)


@lru_cache(maxsize=64)
def may_link_to_c(source: Source) -> bool:
    return source.path.lower().endswith(_FOR_THE_LINKER) or _FOREIGN_CALLS.search(source.data) is not None


def is_key(source: Source, literal: Span) -> bool:
    """In a literal, or of an entry that is set."""
    is_set = re.match(rb"\] *=(?!=)", after(source, literal.end)) is not None
    is_attribute = is_set and before(source, literal.start).endswith(b"__dict__[")
    return (is_set and not is_attribute) or source.data.startswith(b":", literal.end)


def is_entry(source: Source, literal: Span) -> bool:
    """A key of a mapping that is not an object's or a class's own, whether it is set or read."""
    if table := _BEFORE_ENTRY.search(before(source, literal.start)):
        return not _NAMESPACE.search(table[1])
    return source.data.startswith(b":", literal.end)


def neighbours(at: Location, within: Span) -> set[bytes]:
    """The text on each side of a word in a string. Two strings that share one are likely the same message."""
    data, (start, end) = at.source.data, at.span
    lead, rest = data[max(within.start, start - _NEIGHBOURS) : start], data[end : min(within.end, end + _NEIGHBOURS)]
    sides = {side for side, text in ((lead + b"\0", lead), (b"\0" + rest, rest)) if len(text) == _NEIGHBOURS}
    return sides or {lead[-1:] + b"\0" + rest[:1]}


def is_setting_value(source: Source, span: Span) -> bool:
    """All of the value after a key's `:` or `=`, with or without quotes."""
    line = source.line_span(source.line_of(span.start))
    lead, rest = source.data[line.start : span.start], source.data[span.end : line.end]
    return lead.rstrip(b" \t\"'").endswith((b":", b"=")) and rest.lstrip(b" \t\"'")[:1] in b",}#\r\n"

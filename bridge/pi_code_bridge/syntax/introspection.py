"""Where a Python program turns a definition's name into text, or text into code."""

import keyword
import re
from collections.abc import Iterator

from tree_sitter import Node

from ..core.source import Location, Source, Span
from ..workspace.languages import family_of
from .mentions import callee_name
from .modules.text import text_of
from .nodes import node_at, outwards
from .unwrapping import after, before, hits, places

_NAME = re.compile(rb"""(?<!__class__)(?<!\))\.__(?:qual)?name__\b(?!\s*=[^=])|["']__name__["']""")
_ANY_NAME = re.compile(rb"\.__(?:qual)?name__\b")
_RESPELLED = re.compile(
    rb"""(?x) (?:\bcls|__class__|\(self\))\.__name__(?:\[|\.(?!startswith|endswith)\w+\()
    | (?i:snake|underscore|camel|slug|\.sub)\w*\([^\n]*(?:\bcls|__class__|\(self\))\.__name__"""
)
_NAME_GIVEN_TO_METACLASS = re.compile(rb"\bdef __(?:new|init)__\(\w+, (\w+)")
_PREFIX = re.compile(rb"""["'](\w+)(?:%s|\{|["']\s*\+)""")
_UNDERSCORED = re.compile(rb"""["'`]_(?:(?:%s|\$?\{[\w.]*\})["'`]|["']\s*\+)""")
_WITH_LAST_UNDERSCORE = re.compile(rb"""["'](?:%s|\{[\w.]*\})_["']|\+\s*["']_["'](?!\s*\+)""")
_NEAR = 200  # bytes around a name that tell how it is used
_REPORTING = re.compile(r"warn\w*|debug|info|error|exception|log|print|\w*(Error|Warning)")
_GIVEN_A_REASON = ("skipIf", "skipUnless", "skipTest", "SkipTest", "skip", "fail")
_SHOWING = ("__repr__", "__str__")
_FILLING = re.compile(rb"\s*(?:(?P<percent>%)|\.format\(\s*\*\*|\.format_map\()\s*(?P<scope>globals|locals|vars)\(\)")
_FILLING_FROM_ATTRIBUTES = re.compile(rb"(?:% ?|\.format\(\*\*|\.format_map\()(?:vars\(\w|[\w.()]+\.__dict__)")
_BUILT_PATH = re.compile(rb"""(?:patch|import|setattr)\w*\([^()]*(?:\+\s*["']|\}|%s)[\w.]*\.\Z""")
_IMPORT = re.compile(
    rb"""(?m)(?:^[ \t]*|["'`]|\\n)(?:from [\w.]+ import |import (?:[("{*]|[\w.]+(?: as | from |[;,\\]|\r?$)))"""
    rb"|\brequire\(|\bfunc main\("
)
_GIVEN_A_STRING = re.compile(rb"""(\w+)(?:: ?[^=\n:]+)?\s*=\s*\(?\s*["']+\Z""")
_WORD_PAIR = re.compile(r"(\w+|\)) +(?=([A-Za-z]\w*))")


def name_readings(source: Source) -> Iterator[Location]:
    """Of a function or class that the code was given, other than to report it or to copy it to a wrapper."""
    return _put_to_use(source, _NAME, Span(0, len(source.data)))


def name_read(reading: Location) -> Location:
    """All of `function.__name__`."""
    return Location(reading.source, Span(*node_at(*reading).byte_range))


def reads_a_name(source: Source, code: Span) -> bool:
    return _NAME.search(source.data, *code) is not None


def own_name_readings(source: Source, owner: Span) -> Iterator[Location]:
    return _put_to_use(source, _ANY_NAME, owner)


def respellings(source: Source, owner: Span, is_metaclass: bool) -> Iterator[Location]:
    """Where a class makes another word of its name, as with `cls.__name__.lower()`."""
    yield from _put_to_use(source, _RESPELLED, owner)
    if is_metaclass:
        names = [rb"(?:cls_?|class_?)?name", *(hit.match[1] for hit in hits(_NAME_GIVEN_TO_METACLASS, source, owner))]
        yield from _put_to_use(source, re.compile(rb"\b(?:%s)\.(?:lower|upper)\(" % b"|".join(names)), owner)


def underscored_names(source: Source, is_leading: bool) -> Iterator[Location]:
    """As `"_" + name` and `f"_{name}"`, or the same with the underscore last."""
    return _put_to_use(source, _UNDERSCORED if is_leading else _WITH_LAST_UNDERSCORE, Span(0, len(source.data)))


def _put_to_use(source: Source, pattern: re.Pattern[bytes], within: Span) -> Iterator[Location]:
    return (at for at in places(pattern, source, within) if not is_only_shown(*at))


def is_only_shown(source: Source, span: Span) -> bool:
    """It goes into a message, or into the text of an object."""
    for node in outwards(node_at(source, span)):
        if node.type in ("raise_statement", "comment"):
            return True
        if node.type == "call" and _REPORTING.fullmatch(callee_name(source, node)):
            return True
        if node.type == "assignment" and text_of(source, node.children[0]).endswith(("__name__", "__qualname__")):
            return True
        if node.type == "function_definition":
            return text_of(source, node.child_by_field_name("name")) in _SHOWING
    return False


def is_reason(at: Location) -> bool:
    """Its string only tells a reader why a test is skipped or has failed."""
    if not (node := _string_around(at)) or not (holder := node.parent):
        return False
    if holder.type == "assert_statement":
        return node != holder.named_children[0]
    if holder.type == "keyword_argument":
        call = holder.parent and holder.parent.parent
        is_mark = call is not None and callee_name(at.source, call) in ("skipif", "xfail", *_GIVEN_A_REASON)
        return is_mark and text_of(at.source, holder.children[0]) in ("reason", "msg")
    call = holder.parent if holder.type == "argument_list" else None
    return call is not None and callee_name(at.source, call) in _GIVEN_A_REASON


def visitor_prefixes(source: Source) -> set[str]:
    """`visit_`, in `getattr(self, "visit_" + type(node).__name__)`."""
    return _prefixes_near(source, rb"\.__name__\b")


def lookup_prefixes(source: Source) -> set[str]:
    """`visit_`, in `getattr(self, "visit_" + kind)`, wherever `kind` comes from."""
    return _prefixes_near(source, rb"getattr\(")


def _prefixes_near(source: Source, pattern: bytes) -> set[str]:
    near = (hit.near(_NEAR) for hit in hits(pattern, source))
    return {prefix.decode() for text in near if b"getattr(" in text for prefix in _PREFIX.findall(text)}


def is_mangled(name: str) -> bool:
    """Python keeps such a member under a longer name, with its class's."""
    return name.startswith("__") and not name.endswith("__")


def mangled(owner: str, member: str) -> str:
    """How code outside the class spells a private member."""
    return f"_{owner.lstrip('_')}{member}"


def reads_as_code(at: Location, is_member: bool) -> bool:
    """A name in a string is called, imported or taken from something, on a line that is no sentence."""
    end = min(at.source.line_span(at.line).end, at.span.end + _NEAR)
    lead, rest = _in_line_before(at).decode(errors="replace"), at.source.text(Span(at.span.end, end))
    is_used = lead.endswith(".") or (not is_member and (rest.startswith(("(", ".")) or "import " in lead))
    return is_used and all(any(map(keyword.iskeyword, pair)) for pair in _WORD_PAIR.findall(lead + at.text + rest))


def is_program(literal: Location) -> bool:
    """It has imports of its own, or an entry point."""
    return _IMPORT.search(literal.source.data, *literal.span) is not None


def is_format_field(at: Location) -> bool:
    """`size`, in `"{0.size}"`."""
    is_closed = at.source.data.startswith((b"}", b".", b"!", b":", b"["), at.span.end)
    return is_closed and re.search(rb"(?<![{$])\{[\w.\[\]]*\.\Z", _in_line_before(at)) is not None


def is_filled_from_attributes(at: Location) -> bool:
    """`size` in `"%(size)s"` or `"{size}"`, where the file fills a format from `vars(x)` or `x.__dict__`."""
    is_hole = at.source.data.endswith((b"%(", b"{"), 0, at.span.start)
    return is_hole and any(places(_FILLING_FROM_ATTRIBUTES, at.source))


def is_in_quoted_code(at: Location, is_member: bool) -> bool:
    """As in Ruby's `"Shop::Cart.new"` and PHP's `'$cart->total()'`: code to be run, or the name that a class shows."""
    family, lead, rest = family_of(at.path), _in_line_before(at), at.source.data[at.span.end : at.span.end + 3]
    if family == "php":
        return re.search(rb"[\w)]->\Z" if is_member else rb"\. *['\"][\w\\]*\\\Z", lead) is not None
    if family == "ruby" and is_member:
        receiver = rb"[\w)\]]\.\Z" if rest.startswith(b"(") else rb"\b[A-Z]\w*[a-z]\.\Z"
        return re.search(receiver, lead) is not None or (rest.startswith(b"#{") and lead.endswith(b'"'))
    return family == "ruby" and (lead.endswith(b"::") or re.match(rb"::[A-Z]|\.[a-z_]", rest) is not None)


def is_in_word_list(at: Location, content: Span) -> bool:
    """As in `"size colour".split()`, or in a string whose variable the file splits."""
    data = at.source.data
    given = _GIVEN_A_STRING.search(data, max(0, content.start - _NEAR), content.start)
    is_split = re.match(rb"""["']+\.split\(""", data[content.end : content.end + 12]) is not None
    is_split = is_split or (given is not None and at.source.holds(given[1] + b".split("))
    return is_split and re.fullmatch(rb"[\w\s,]+", data[slice(*content)]) is not None


def is_in_call_error(at: Location) -> bool:
    """As Python words a call that does not fit."""
    return at.source.data.startswith((b"() missing", b"() takes", b"() got"), at.span.end)


def is_self_labelled(at: Location) -> bool:
    """As in `f"{cart.total=}"`."""
    source, span = at
    if not (source.path.endswith(".py") and re.search(rb"= *[}!:]", source.data[span.end : span.end + _NEAR])):
        return False
    fields = (node for node in outwards(node_at(source, span)) if node.type == "interpolation")
    return any(part.type == "=" for field in fields for part in field.children)


def is_in_traceback(at: Location) -> bool:
    """As a frame's line ends."""
    data, (start, end) = at.source.data, at.span
    return data.endswith((b", in ", b'"in ', b"'in "), 0, start) and data[end : end + 1] in b"\"'\\\r\n"


def is_filled_from_the_file(at: Location) -> bool:
    """`word`, in `"{word}".format(**globals())`, or in `"%(word)s" % locals()` outside any definition."""
    data, (start, end) = at.source.data, at.span
    if not (string := _string_around(at)) or not (filling := _FILLING.match(after(at.source, string.end_byte))):
        return False
    if filling["scope"] != b"globals" and any(one.type.endswith("_definition") for one in outwards(string)):
        return False
    if filling["percent"]:
        return data.endswith(b"%(", 0, start) and data.startswith(b")", end)
    braces = len(lead := _in_line_before(at)) - len(lead.rstrip(b"{"))
    return braces % 2 == 1 and data.startswith((b"}", b"!", b":", b".", b"["), end)


def is_in_built_path(at: Location, content: Span) -> bool:
    """As in `patch(f"{MODULE}.helper")` and `attrgetter("cart.total")`."""
    lead = before(at.source, at.span.start)
    is_last = at.span.end == content.end and _BUILT_PATH.search(lead) is not None
    return is_last or re.search(rb"""attrgetter\([^()]*["'][\w.]*\Z""", lead) is not None


def is_in_warning_filter(at: Location) -> bool:
    """As in `ignore::shop.OldWarning`."""
    return re.search(rb"\w:[^:]*:[\w.]+\.\Z", _in_line_before(at)) is not None


def _string_around(at: Location) -> Node | None:
    """With the strings that are joined to it, and their brackets."""
    string = next((one for one in outwards(node_at(*at)) if one.type == "string"), None)
    while string and string.parent and string.parent.type in ("concatenated_string", "parenthesized_expression"):
        string = string.parent
    return string


def _in_line_before(at: Location) -> bytes:
    start = at.source.line_span(at.line).start
    return at.source.data[max(start, at.span.start - _NEAR) : at.span.start]


def without_holes(template: str) -> str:
    return re.sub(r"%(\(\w+\))?[sdr]|\{[^{}]*\}", "", template)

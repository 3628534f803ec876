"""Reads tags, attributes and braces. Each dialect says which of them hold code."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.source import Span
from ...core.symbols import Import
from .layout import Binder, Layout, Mention, Region, RegionKind, Shorthand, joined

TAG = rb"<!--|<(?P<closing>/?)(?P<tag>[A-Za-z][\w.:$\x80-\xff-]*+)(?=[\s/>{])"
_ATTRIBUTE = re.compile(rb"[\s/]*+(?:(?P<end>>|\Z)|(?P<brace>\{)|(?P<name>[^\s/>][^\s/>={]*+)(?P<assigned>\s*=\s*)?)")
_PLAIN_VALUE = re.compile(rb""""(?P<double>[^"]*+)"?|'(?P<single>[^']*+)'?|(?P<bare>[^\s>]*+)""")
_BRACED_VALUE = {b'"': re.compile(rb'["{]'), b"'": re.compile(rb"['{]"), b"": re.compile(rb"[\s>{]|/>")}
# A quote after a letter, and `//` after a colon, are in the text of JSX.
_CODE_TOKEN = re.compile(
    rb"""[{}`]|(?<!\w)(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')|(?<!:)//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"""
    rb"""|(?<=[(,=:!&|?])[ ]*+/(?![>/*])(?:[^/\\\n[]|\\.|\[(?:[^]\\\n]|\\.){0,200}+\]){1,200}+/"""
)
_TEMPLATE_TOKEN = re.compile(rb"`|\$\{|\\.")
_SCRIPT_TYPES = re.compile(rb"(?i)|module|tsx?|(?:text|application)/(?:(?:java|ecma|type)script|babel|jsx)")
_VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())


class Attribute(NamedTuple):
    name: bytes  # empty for `{value}`
    start: int
    value: Span | None  # without its quotes
    expressions: tuple[Span, ...] = ()  # those in braces

    def part(self, skipped: int, size: int) -> Span:
        """Of the name."""
        return Span(self.start + skipped, self.start + skipped + size)


@dataclass
class Element:
    """Or a block such as `{#each}`."""

    name: bytes
    start: int
    attributes: list[Attribute] = field(default_factory=list)
    component: Mention | None = None
    binders: list[Binder] = field(default_factory=list)  # their scopes end with it

    def get(self, name: bytes) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)


class Markup:
    """By default braces hold expressions, and a tag that starts with a capital is a component."""

    tokens = re.compile(TAG + rb"|(?P<brace>\{)")
    has_braces = True
    raw_text: tuple[bytes, ...] = (b"script", b"style")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.regions: list[Region] = []
        self.binders: list[Binder] = []
        self.mentions: list[Mention] = []
        self.shorthands: list[Shorthand] = []
        self.imports: list[Import] = []
        self.has_jsx = False
        self.sees_script = True
        self.open = [Element(b"", 0)]
        self._open_names = Counter[bytes]()  # so that a stray closing tag costs no search

    def read(self) -> Layout:
        at = self.preamble()
        while token := self.tokens.search(self.data, at):
            if token[0] == b"<!--":
                at = self.past(b"-->", token.end())
            elif token["tag"]:
                at = self._closing_tag(token) if token["closing"] else self._opening_tag(token)
            else:
                at = self.text_token(token)
        self.close(0, len(self.data))
        regions = sorted(set(self.regions))
        details = self.binders, self.mentions, self.shorthands, self.imports, self.has_jsx, self.sees_script
        return Layout(joined(self.data, regions), regions, *details)

    def preamble(self) -> int:
        """Where the markup starts."""
        return 0

    def text_token(self, token: re.Match[bytes]) -> int:
        """Reads what one of the dialect's own `tokens` starts, and gives its end."""
        end = self.closing_brace(token.end())
        self.add(Span(token.end(), end), "expression")
        return end + 1

    def component(self, name: Span) -> Mention | None:
        written = self.text(name)
        if ":" in written or "-" in written or not (written[0].isupper() or "." in written):
            return None
        self.add(name, "expression")
        return Mention(name, "tag", written)

    def attribute(self, element: Element, attribute: Attribute) -> None:
        for expression in attribute.expressions:
            self.add(expression, "expression")
        if attribute.name:
            self.prop(element, attribute.part(0, len(attribute.name)))
        elif attribute.value and self.text(name := self.stripped(attribute.value)).isidentifier():
            self.shorthands.append(
                Shorthand(name, Span(attribute.start, attribute.value.end + 1), "%(key)s={%(value)s}")
            )
            self.prop(element, name)
        elif attribute.value:
            self.spread(element, attribute.value)

    def spread(self, element: Element, value: Span) -> None:
        if element.component:
            self.mentions.append(Mention(Span(value.start - 1, value.end + 1), "attribute", "", element.component))

    def prop(self, element: Element, name: Span) -> None:
        if element.component:
            self.mentions.append(Mention(name, "attribute", self.text(name), element.component))

    def is_raw(self, element: Element) -> bool:
        """Its content is not markup."""
        return element.name in self.raw_text

    def raw(self, element: Element, content: Span) -> None:
        if element.name.lower() == b"script" and _SCRIPT_TYPES.fullmatch(self.value(element, b"type")):
            self.add(content, "script")

    def add(self, span: Span, kind: RegionKind) -> None:
        if self.data[span.start : span.end].strip():
            self.regions.append(Region(span, kind))

    def bind(
        self, element: Element, pattern: Span, start: int, items: Span | None = None, unseen: Span | None = None
    ) -> None:
        """From `start` to the end of the element."""
        self.add(pattern, "pattern")
        element.binders.append(Binder(pattern, Span(start, start), items, unseen or items))

    def push(self, element: Element) -> None:
        self._open_names[element.name] += 1
        self.open.append(element)

    def close(self, depth: int, end: int) -> None:
        for element in self.open[depth:]:
            self._open_names[element.name] -= 1
            self.binders += [one._replace(scope=Span(one.scope.start, end)) for one in element.binders]
        del self.open[depth:]

    def close_named(self, name: bytes, end: int) -> None:
        if self._open_names[name]:
            self.close(next(at for at in reversed(range(len(self.open))) if self.open[at].name == name), end)

    def text(self, span: Span) -> str:
        return self.data[span.start : span.end].decode(errors="replace")

    def value(self, element: Element, name: bytes) -> bytes:
        attribute = element.get(name)
        return self.data[slice(*attribute.value)] if attribute and attribute.value else b""

    def stripped(self, span: Span) -> Span:
        text = self.data[span.start : span.end]
        start = span.end - len(text.lstrip())
        return Span(start, start + len(text.strip()))

    def past(self, mark: bytes, start: int) -> int:
        found = self.data.find(mark, start)
        return len(self.data) if found < 0 else found + len(mark)

    def closing_brace(self, start: int) -> int:
        """Of the code that starts after an opening one; failing that, the end of the file."""
        nesting, at = [b"{"], start
        while token := (_TEMPLATE_TOKEN if nesting[-1] == b"`" else _CODE_TOKEN).search(self.data, at):
            mark, at = token[0], token.end()
            if mark == b"}" or mark == nesting[-1] == b"`":
                nesting.pop()
            elif mark in (b"{", b"${", b"`"):
                nesting.append(mark)
            if not nesting:
                return token.start()
        return len(self.data)

    def _closing_tag(self, token: re.Match[bytes]) -> int:
        if mention := self.component(Span(*token.span("tag"))):
            self.mentions.append(mention)
        self.close_named(token["tag"], token.end())
        return token.end()

    def _opening_tag(self, token: re.Match[bytes]) -> int:
        element, at = Element(token["tag"], token.start()), token.end()
        while (found := _ATTRIBUTE.match(self.data, at)) and found["end"] is None:
            attribute, at = self._attribute(found)
            element.attributes.append(attribute)
        end = found.end() if found else len(self.data)
        if mention := self.component(Span(*token.span("tag"))):
            element.component = mention
            self.mentions.append(mention)
        is_raw = self.is_raw(element)
        self.push(element)
        for attribute in element.attributes:
            self.attribute(element, attribute)
        if self.data.endswith(b"/>", 0, end) or element.name in _VOID:
            self.close(len(self.open) - 1, end)
        elif is_raw:
            content = Span(end, self._end_of_raw(element, end))
            self.raw(element, content)
            return content.end
        return end

    def _end_of_raw(self, element: Element, start: int) -> int:
        depth, can_nest = 1, element.name.lower() not in self.raw_text
        for tag in re.compile(rb"(?i)<(/?)%b(?=[\s>])" % re.escape(element.name)).finditer(self.data, start):
            if tag[1] and not (depth := depth - 1):
                return tag.start()
            if can_nest and not tag[1]:
                depth += 1
        return len(self.data)

    def _attribute(self, found: re.Match[bytes]) -> tuple[Attribute, int]:
        at = found.end()
        if found["brace"]:
            if not self.has_braces:
                return Attribute(b"{", at - 1, None), at
            value = Span(at, self.closing_brace(at))
            return Attribute(b"", at - 1, value, (value,)), value.end + 1
        name, start = found["name"], found.start("name")
        if not found["assigned"]:
            return Attribute(name, start, None), at
        if not self.braces_in_value(self.data[at : at + 1]) and (plain := _PLAIN_VALUE.match(self.data, at)):
            return Attribute(name, start, Span(*plain.span(plain.lastgroup or 0))), plain.end()
        quote = self.data[at : at + 1] if self.data.startswith((b'"', b"'"), at) else b""
        first = at = at + len(quote)
        expressions = []
        while (mark := _BRACED_VALUE[quote].search(self.data, at)) and mark[0] == b"{":
            expressions.append(Span(mark.end(), self.closing_brace(mark.end())))
            at = expressions[-1].end + 1
        last = mark.start() if mark else len(self.data)
        return Attribute(name, start, Span(first, last), tuple(expressions)), last + len(quote)

    def braces_in_value(self, first: bytes) -> bool:
        """Whether an attribute's value that starts so can hold expressions."""
        return self.has_braces and first == b"{"

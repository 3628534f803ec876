"""Svelte's blocks and directives."""

import re

from ...core.source import Span
from .layout import Shorthand
from .markup import Attribute, Element, Markup

_BLOCK = re.compile(rb"\s*+(?P<mark>[#:@]|/(?![/*]))(?P<word>else\s+if\b|\w+)")
_EACH = re.compile(rb"(?s)(?P<items>.*?)\sas\s++(?!const\b)(?P<pattern>(?:\{.*\}|\[.*\]|[^(])*?)(?P<key>\(.*\)\s*)?")
_COUNTED = re.compile(rb"(?s)(?P<items>.*),(?P<pattern>\s*\w+\s*)")
_AWAIT = re.compile(rb"(?s)(?P<promise>.*?)\s(?:then|catch)\b(?P<pattern>.*)")
_SNIPPET = re.compile(rb"(?s)\s*+(?P<name>[^\s(<]++)[^(]*+\((?P<parameters>.*)\)\s*")
_CONSTANT = re.compile(rb"(?s)(?P<pattern>\s*+(?:\{.*?\}|\[.*?\]|[^=]*+))\s*=(?P<value>.*)")
_DIRECTIVE = re.compile(rb"(?P<kind>\w+):(?P<name>[^|]+)")
_NAMING_A_FUNCTION = (b"use", b"transition", b"in", b"out", b"animate")


class Svelte(Markup):
    def braces_in_value(self, first: bytes) -> bool:
        return True

    def text_token(self, token: re.Match[bytes]) -> int:
        if not (block := _BLOCK.match(self.data, token.end())):
            return super().text_token(token)
        rest = Span(block.end(), self.closing_brace(block.end()))
        if block["mark"] == b"/":
            self.close_named(b"#", token.start())
            return rest.end + 1
        if block["mark"] == b":":
            self.close_named(b"#", token.start())
        if block["mark"] != b"@":
            self.push(Element(b"#", token.start()))
        self._block(block["word"], rest)
        return rest.end + 1

    def _block(self, word: bytes, rest: Span) -> None:
        block, data = self.open[-1], self.data
        if word == b"each" and (found := _EACH.fullmatch(data, *rest) or _COUNTED.fullmatch(data, *rest)):
            items, pattern = Span(*found.span("items")), Span(*found.span("pattern"))
            self.add(items, "expression")
            self.bind(block, pattern, pattern.start, items)
            self.add(Span(pattern.end, rest.end), "expression")
        elif word == b"await" and (found := _AWAIT.fullmatch(data, *rest)):
            self.add(Span(*found.span("promise")), "expression")
            self.bind(block, Span(*found.span("pattern")), found.start("pattern"))
        elif word in (b"then", b"catch"):
            self.bind(block, rest, rest.start)
        elif word == b"snippet" and (found := _SNIPPET.fullmatch(data, *rest)):
            parent, name = self.open[-2], Span(*found.span("name"))
            self.bind(parent, name, parent.start)
            self.bind(block, Span(*found.span("parameters")), name.end)
            self.prop(parent, name)
        elif word == b"const" and (found := _CONSTANT.fullmatch(data, *rest)):
            self.bind(block, Span(*found.span("pattern")), rest.start)
            self.add(Span(*found.span("value")), "expression")
        else:
            self.add(rest, "expression")

    def attribute(self, element: Element, attribute: Attribute) -> None:
        if not attribute.name and attribute.value and (tag := _BLOCK.match(self.data, *attribute.value)):
            self.add(Span(tag.end(), attribute.value.end), "expression")
        elif element.name == b"script":
            if attribute.name == b"generics" and attribute.value:
                self.add(attribute.value, "unparsed")
        elif directive := _DIRECTIVE.match(attribute.name):
            name = attribute.part(directive.start("name"), len(directive["name"]))
            self._directive(element, attribute, directive["kind"], name)
        else:
            super().attribute(element, attribute)

    def _directive(self, element: Element, attribute: Attribute, kind: bytes, name: Span) -> None:
        if kind == b"let":
            self.bind(element, attribute.expressions[0] if attribute.expressions else name, name.start)
            return
        for expression in attribute.expressions:
            self.add(expression, "expression")
        if kind == b"bind":
            self.prop(element, name)
        if kind in _NAMING_A_FUNCTION:
            self.add(name, "expression")
        elif kind in (b"bind", b"class", b"style") and not attribute.value:
            self.add(name, "expression")
            self.shorthands.append(Shorthand(name, name, "%(key)s={%(value)s}"))

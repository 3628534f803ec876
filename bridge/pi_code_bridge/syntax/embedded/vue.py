"""Vue's single-file components."""

import re

from ...core.source import Span
from ...core.symbols import Import
from .layout import Mention, Shorthand
from .markup import TAG, Attribute, Element, Markup
from .spelling import ELEMENTS, camel_case, pascal_case

_DIRECTIVE = re.compile(
    rb"(?:v-(?P<name>[\w-]+):?|(?P<mark>[:.@#]))(?:\[(?P<dynamic>[^]]*)\]|(?P<argument>[^.]*))(?P<modifiers>.*)"
)
_MARKS = {b":": b"bind", b".": b"bind", b"@": b"on", b"#": b"slot"}
_LOOP = re.compile(rb"(?s)\s*+(?:\((?P<listed>.*?)\)|(?P<single>.*?))\s++(?:in|of)\s(?P<items>.*)")
_STYLE_BINDING = re.compile(rb"""/\*(?s:.*?)(?:\*/|\Z)|v-bind\(\s*+(?:"([^"]*+)"|'([^']*+)'|([^()]*+))""")
_OWN_DIRECTIVES = frozenset(b"bind cloak else else-if for html if memo model on once pre show slot text".split())


class Vue(Markup):
    tokens = re.compile(TAG + rb"|\{\{")
    has_braces = False

    def preamble(self) -> int:
        self.sees_script = False
        return 0

    def text_token(self, token: re.Match[bytes]) -> int:
        end = self.past(b"}}", token.end())
        self.add(Span(token.end(), max(token.end(), end - len(b"}}"))), "expression")
        return end

    def is_raw(self, element: Element) -> bool:
        if len(self.open) == 1:
            return element.name != b"template" or self.value(element, b"lang") not in (b"", b"html")
        return super().is_raw(element) or element.get(b"v-pre") is not None

    def raw(self, element: Element, content: Span) -> None:
        if element.name == b"script":
            self.sees_script = self.sees_script or element.get(b"setup") is not None
            self.has_jsx = self.has_jsx or self.value(element, b"lang") != b"ts"
            super().raw(element, content)
        elif element.name == b"style":
            for found in _STYLE_BINDING.finditer(self.data, *content):
                if found.lastindex:
                    self.add(Span(*found.span(found.lastindex)), "expression")
        elif element.name == b"template" and not element.get(b"v-pre"):
            self.add(content, "unparsed")

    def component(self, name: Span) -> Mention | None:
        written = self.text(name)
        if written in ELEMENTS or len(self.open) == 1:
            return None
        return super().component(name) or Mention(name, "tag", pascal_case(written))

    def prop(self, element: Element, name: Span) -> None:
        if element.component:
            self.mentions.append(Mention(name, "attribute", camel_case(self.text(name)), element.component))

    def attribute(self, element: Element, attribute: Attribute) -> None:
        name, value = attribute.name, attribute.value
        if directive := _DIRECTIVE.fullmatch(name):
            self._directive(element, attribute, directive)
        elif value and name == b"src" and element is self.open[1]:
            self.imports.append(Import(self.text(value), (), Span(attribute.start, value.end)))
        elif value and name == b"generic" and element.name == b"script":
            self.add(value, "unparsed")
        elif value and name in (b"slot-scope", b"scope") and (name != b"scope" or element.name == b"template"):
            self.bind(element, value, element.start)
        elif value and name == b"ref" and self._is_variable(self.data[value.start : value.end]):
            self.add(value, "expression")
        else:
            self.prop(element, attribute.part(0, len(name)))

    def _is_variable(self, ref: bytes) -> bool:
        """`ref="input"` fills the variable of that name, unless the script asks for it by a string."""
        asked = (b"'%b'" % ref, b'("%b"' % ref, b"$refs.%b" % ref)
        return ref.decode(errors="replace").isidentifier() and not any(form in self.data for form in asked)

    def _directive(self, element: Element, attribute: Attribute, directive: re.Match[bytes]) -> None:
        kind, value = directive["name"] or _MARKS[directive["mark"]], attribute.value
        argument = attribute.part(directive.start("argument"), len(directive["argument"] or b""))
        if directive["dynamic"]:
            self.add(attribute.part(directive.start("dynamic"), len(directive["dynamic"])), "expression")
        elif directive["argument"] and kind in (b"bind", b"model"):
            self.prop(element, argument)
        if kind not in _OWN_DIRECTIVES:
            whole = attribute.part(0, directive.end("name"))
            self.mentions.append(Mention(whole, "directive", camel_case(self.text(whole))))
        if not value:
            if kind == b"bind" and directive["argument"]:
                self._same_name(argument, directive["modifiers"])
        elif kind == b"for" and (loop := _LOOP.fullmatch(self.data, *value)):
            items = Span(*loop.span("items"))
            self.add(items, "expression")
            self.bind(element, Span(*loop.span("single" if loop["listed"] is None else "listed")), element.start, items)
        elif kind == b"slot":
            # The element's other attributes do not see what its slot is given.
            last = element.attributes[-1]
            end = last.value.end if last.value else last.start + len(last.name)
            self.bind(element, value, value.start, unseen=Span(value.end, end))
        else:
            is_handler = kind == b"on" and directive["argument"] != b""
            self.add(value, "handler" if is_handler else "expression")
            if kind == b"bind" and not directive["argument"]:
                self.spread(element, value)

    def _same_name(self, argument: Span, modifiers: bytes) -> None:
        """`:page-size` alone is `:page-size="pageSize"`."""
        written, whole = self.text(argument), Span(argument.start, argument.end + len(modifiers))
        rest = modifiers.decode(errors="replace").replace("%", "%%")
        self.shorthands.append(Shorthand(argument, whole, f'%(key)s{rest}="%(value)s"'))
        if written.isidentifier():
            self.add(argument, "expression")

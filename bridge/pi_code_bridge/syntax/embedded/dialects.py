"""Astro, MDX and HTML."""

import re

from ...core.source import Span
from .layout import Layout, Mention
from .markup import TAG, Attribute, Element, Markup

_FRONT_MATTER = re.compile(rb"(?s)\A(?:\xef\xbb\xbf)?\s*+---[ \t\r]*\n(.*?)(?:(?<=\n)---|\Z)")
_BLOCK_END = re.compile(rb"\{|\n[ \t\r]*\n")
_SERVER_SIDE = re.compile(rb"(?P<value>\{\{[^{}\n]*+\}\}|<[%?]=[^\n>]*+>)|\{%[^\n%]*+%\}|\{#[^\n#]*+#\}|<%[^\n%]*+%>")


class Astro(Markup):
    def preamble(self) -> int:
        if not (found := _FRONT_MATTER.match(self.data)):
            return 0
        self.add(Span(*found.span(1)), "script")
        return found.end()

    def is_raw(self, element: Element) -> bool:
        return super().is_raw(element) or element.get(b"is:raw") is not None


class Mdx(Markup):
    tokens = re.compile(
        rb"(?m)(?P<module>(?:^|(?<=\A\xef\xbb\xbf))(?:import|export)[ {*])"
        rb"|^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+|\$\$(?=\s*?\n))"
        # An escape, code in a line, or a heading's id.
        rb"|(?P<literal>\\.|(?P<ticks>`++)(?:[^`\n]|\n(?![ \t\r]*\n)|(?!(?P=ticks)(?!`))`++){1,2000}+(?P=ticks)"
        rb"|\{#[^\s}]+\})"
        rb"|(?P<brace>\{)|" + TAG
    )
    raw_text = ()

    def preamble(self) -> int:
        return found.end() if (found := _FRONT_MATTER.match(self.data)) else 0

    def text_token(self, token: re.Match[bytes]) -> int:
        if token["fence"]:
            closing = re.compile(rb"\n[ \t>]*+%b+[ \t\r]*(?:\n|\Z)" % re.escape(token["fence"]))
            return found.end() if (found := closing.search(self.data, token.end())) else len(self.data)
        if token["module"]:
            return self._module(token.start())
        return token.end() if token["literal"] else super().text_token(token)

    def _module(self, start: int) -> int:
        """It starts a block, and ends at an empty line outside braces."""
        line_before = self.data[self.data.rfind(b"\n", 0, max(0, start - 1)) + 1 : start].strip(b" \t\r\n\xef\xbb\xbf")
        if line_before and not line_before.startswith((b"#", b"---")):
            return start + 1
        at = start
        while (mark := _BLOCK_END.search(self.data, at)) and mark[0] == b"{":
            at = self.closing_brace(mark.end())
        end = mark.start() if mark else len(self.data)
        self.add(Span(start, end), "script")
        return end


class Html(Markup):
    tokens = re.compile(TAG)
    has_braces = False
    raw_text = (b"script", b"style", b"textarea", b"title")

    def read(self) -> Layout:
        """What a server's template puts into a script stands as a number, or as nothing."""
        layout = super().read()
        code = _SERVER_SIDE.sub(lambda found: (b"0" if found["value"] else b"").ljust(len(found[0])), layout.code)
        return layout._replace(code=code)

    def component(self, name: Span) -> Mention | None:
        return None

    def is_raw(self, element: Element) -> bool:
        return element.name.lower() in self.raw_text

    def attribute(self, element: Element, attribute: Attribute) -> None:
        if not attribute.value:
            return
        start, end = attribute.value
        if attribute.name.lower().startswith(b"on"):
            self.add(attribute.value, "handler")
        elif self.data.startswith(scheme := b"javascript:", start, end):
            self.add(Span(start + len(scheme), end), "handler")

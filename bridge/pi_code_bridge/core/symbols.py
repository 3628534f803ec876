"""What a file defines, imports, exports and calls."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from .source import Location, Source, Span
from .usage import TypeName

CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro", "modifier"})
TYPE_KINDS = frozenset({"class", "struct", "interface", "trait", "enum", "type", "contract", "library", "object"})
VALUE_KINDS = frozenset({"variable", "constant", "field", "member"})
OPTION_KINDS = frozenset({"property", "field", "method"})  # at the top of a component: what its instance has
COMPONENT = "component"  # the kind of a whole file that is named by its path, so that its `name_span` is empty


class Decorator(NamedTuple):
    """Also an annotation or attribute."""

    name: str  # as written, without its mark or arguments: `pytest.fixture`
    span: Span


class Symbol(NamedTuple):
    """A definition, from either back end. It holds no path, so it can be cached by content and a component's name."""

    name: str
    kind: str
    span: Span  # the whole definition, with its decorators
    name_span: Span
    parents: tuple[str, ...] = ()  # enclosing names, outermost first; also a receiver or impl type
    depth: int = 0  # nesting in the file's outline
    signature: str = ""  # the header on one line
    doc: str = ""  # the first line of its documentation
    exported: bool = False
    secondary: bool = False  # an overload signature, prototype or impl block: the definition proper is elsewhere
    local: bool = False  # inside a function's body
    body: Span | None = None
    bases: tuple[TypeName, ...] = ()  # what a type extends, implements, embeds or mixes in, in the order written
    decorators: tuple[Decorator, ...] = ()

    @property
    def qualified(self) -> str:
        return ".".join((*self.parents, self.name))

    @property
    def is_member(self) -> bool:
        return self.kind in ("method", "field", "property", "constructor") and bool(self.parents)


class Import(NamedTuple):
    module: str  # as written, without quotes
    names: tuple[tuple[str, str], ...]  # (name in the module, name here); "*" for all of them
    span: Span  # the whole statement


class Named(NamedTuple):
    """An exported name, or a test block with its label."""

    name: str
    span: Span


class Facts(NamedTuple):
    """All that is known of a file's content without its syntax tree. Each tuple is in source order."""

    symbols: tuple[Symbol, ...] = ()
    imports: tuple[Import, ...] = ()
    exports: tuple[Named, ...] = ()
    tests: tuple[Named, ...] = ()
    prose: Sequence[int] = ()  # start, end, start, end... of comments and string text; interpolations are code
    problem: str = ""  # why the file could not be parsed at all
    broken: bool = False  # parsed with syntax errors, so symbols may be missing
    strings: Sequence[int] = ()  # start, end, start, end... of the outermost string literals, docstrings apart
    scripts: Sequence[int] = ()  # start, end, start, end... of the code in a page that is of its `guest` language
    attributes: tuple[Symbol, ...] = ()  # members that only an assignment in a method defines; no outline lists them

    @property
    def definitions(self) -> tuple[Symbol, ...]:
        return self.symbols + self.attributes

    def string_at(self, offset: int) -> Span | None:
        """The string literal around an offset, with its quotes and interpolations."""
        index = bisect_right(self.strings, offset)
        return Span(self.strings[index - 1], self.strings[index]) if index % 2 else None

    def in_code(self, offset: int) -> bool:
        return bisect_right(self.prose, offset) % 2 == 0

    def in_script(self, offset: int) -> bool:
        return bisect_right(self.scripts, offset) % 2 == 1

    def enclosing(self, offset: int) -> Symbol | None:
        """The innermost definition around an offset. A plain value counts only where nothing else encloses it."""
        value = None
        for index in range(bisect_right(self.symbols, offset, key=lambda symbol: symbol.span.start) - 1, -1, -1):
            symbol = self.symbols[index]
            if offset < symbol.span.end and symbol.kind != COMPONENT:
                if symbol.kind not in VALUE_KINDS:
                    return symbol
                value = symbol
            if symbol.depth == 0:
                break
        return value


class Target(NamedTuple):
    """A symbol in one version of one file."""

    source: Source
    symbol: Symbol

    @property
    def location(self) -> Location:
        return Location(self.source, self.symbol.name_span)

    @property
    def lines(self) -> tuple[int, int]:
        return self.source.line_range(self.symbol.span)

    @property
    def id(self) -> str:
        """The `targetId`: the same for as long as the file is unchanged."""
        # The offset tells apart overloads, and cannot move unless the digest does.
        key = (self.source.path, self.source.digest, self.symbol.qualified, self.symbol.name_span.start)
        return "tg-" + hashlib.sha256(ascii(key).encode()).hexdigest()[:10]

"""Where a file's code is, and what its markup says about names."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...core.source import Span
from ...core.symbols import Import

# A `handler` is statements in markup. The last two are not in the program: a `pattern` binds names, and is parsed
# alone; `unparsed` is code that we cannot read.
RegionKind = Literal["script", "handler", "expression", "pattern", "unparsed"]


class Region(NamedTuple):
    span: Span
    kind: RegionKind


class Binder(NamedTuple):
    """Names that markup binds, written like a function's parameters."""

    pattern: Span
    scope: Span
    items: Span | None = None  # the expression whose items the first name takes
    unseen: Span | None = None  # as in `Binding`


class Mention(NamedTuple):
    """A name that markup spells in its own way."""

    span: Span
    kind: Literal["tag", "directive", "attribute"]
    name: str  # as code spells it: `MyBadge` for `my-badge`; empty for an object of attributes
    tag: "Mention | None" = None  # the component that an attribute is given to


class Shorthand(NamedTuple):
    """One word that is both an attribute's name and a variable."""

    name: Span
    whole: Span
    long_form: str  # of the whole, with %(key)s and %(value)s


class Layout(NamedTuple):
    code: bytes
    regions: Sequence[Region] = ()  # in order; all else is prose
    binders: Sequence[Binder] = ()
    mentions: Sequence[Mention] = ()
    shorthands: Sequence[Shorthand] = ()
    imports: Sequence[Import] = ()
    has_jsx: bool = False
    sees_script: bool = True  # markup names the script's variables, and not only the keys of its options
    problem: str = ""

    def kind_at(self, offset: int) -> RegionKind | None:
        index = bisect_right(self.regions, offset, key=lambda region: region.span.start) - 1
        return self.regions[index].kind if index >= 0 and offset < self.regions[index].span.end else None

    def prose(self) -> list[int]:
        """As in `Facts.prose`."""
        return [0, *(edge for region in self.regions for edge in region.span), len(self.code)]


def joined(data: bytes, regions: Sequence[Region]) -> bytes:
    """One JavaScript program. Expressions become the items of lists, which takes one byte between two of them."""
    code, done, in_list = bytearray(b" " * len(data)), 0, False
    for (start, end), kind in regions:
        if kind in ("pattern", "unparsed"):
            continue
        is_item, room = kind == "expression", start - done
        # The line end closes a comment. A list of its own keeps a syntax error from spreading.
        glue = b"\n" + (b"]" if in_list else b"") + (b";[" if is_item else b";")
        if len(glue) > room:
            glue = b"," if in_list and is_item and room else glue[len(glue) - room :]
        code[done : done + len(glue)] = glue
        code[start:end] = data[start:end]
        done, in_list = end, is_item
    if in_list and done < len(data):
        closing = b"\n]"[done - len(data) :]
        code[done : done + len(closing)] = closing
    return bytes(code)

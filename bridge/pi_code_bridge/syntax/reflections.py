"""Finds the code that goes through the names of a module or object, or looks one of them up."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..core.source import Location, Source, Span
from .conventions import conventions_of
from .listed_names import names_held, start_required
from .unwrapping import after, before, hits_beside, plain_text

_VARIABLE = re.compile(rb"\s*(\w+)\s*[\]),]")


class Reflection(NamedTuple):
    at: Location
    subject: tuple[str, ...]  # a dotted name; empty for the file's own names
    is_lookup: bool  # of one name, as against a listing of all

    @property
    def is_of_scope(self) -> bool:
        """Inside a function it sees that function's variables, and not the file's."""
        return plain_text(self.at).endswith(("locals()", "vars()"))

    @property
    def is_given_to_format(self) -> bool:
        text = before(self.at.source, self.at.span.start) + (b"" if self.subject else plain_text(self.at).encode())
        return re.search(rb"(%|format\(\s*\*\*|format_map\(|substitute\()\s*(\w+\(\))?\Z", text) is not None

    @property
    def is_compared(self) -> bool:
        rest = after(self.at.source, self.at.span.end)
        return self.is_lookup and re.match(rb"[^()]*\) *(==|!=|is\b) *+(?!(not )?None)", rest) is not None

    @property
    def lists_methods(self) -> bool:
        return re.search(conventions_of(self.at.path).lists_methods, self.at.text) is not None

    @property
    def may_read_parameters(self) -> bool:
        return re.search(conventions_of(self.at.path).reads_parameters.encode(), self.at.source.data) is not None

    @property
    def is_of_self(self) -> bool:
        return self.subject[:1] in (("self",), ("cls",), ("this",))

    @property
    def is_of_one_object(self) -> bool:
        """Its own table, which has none of its class's methods."""
        return self.subject == ("self",) and plain_text(self.at).startswith(("vars(self", "self.__dict__"))

    def passes_over(self, name: str) -> bool:
        """It goes through all names, and takes only those with another start."""
        return not self.is_lookup and self.at.path.endswith(".py") and not name.startswith(start_required(*self.at))

    def can_reach(self, name: str) -> bool:
        """Not where it looks up a variable that only holds other names."""
        source, span = self.at
        variable = _VARIABLE.match(source.data, span.end) if self.is_lookup and source.path.endswith(".py") else None
        held = names_held(source, Span(*variable.span(1))) if variable else None
        return held is None or name in held


@lru_cache(maxsize=4096)
def reflections(source: Source) -> Sequence[Reflection]:
    rules, found = conventions_of(source.path), []
    for pattern, is_lookup in ((rules.lists_names, False), (rules.looks_up, True)):
        for hit in hits_beside(map(str.encode, rules.reflection_words), pattern.encode(), source):
            subject = hit.match[hit.match.lastindex].decode().split(".") if hit.match.lastindex else ()
            found.append(Reflection(hit.at(), tuple(subject), is_lookup))
    return sorted(found, key=lambda one: one.at.span)

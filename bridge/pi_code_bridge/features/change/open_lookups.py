"""Calls such as `getattr(self, name)`, where no string gives a word of the name. It belongs in a thread."""

from collections.abc import Callable, Iterator
from functools import cached_property

from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...core.source import Location, Span
from ...core.symbols import Target
from ...core.usage import SELF, SUPER
from ...core.words import parts_of
from ...syntax.computed_lookups import OWN_LOOKUP, ComputedLookup, lookups_within
from ...syntax.destinations import destination
from ...syntax.introspection import is_mangled, without_holes
from ...syntax.literals import content_of
from ...syntax.operands import names_in
from ...syntax.results import fate_of
from ...syntax.surroundings import is_called
from ...syntax.unwrapping import before, statement_at
from .clashes import function_around
from .lookup_flows import is_drawn_from_strings, is_only_given_strings, is_result_run

_ACCESS_HOOKS = (OWN_LOOKUP, "__getattr__", "__setattr__", "__delattr__")
_LETTERS: dict[str, Callable[[str], bool]] = {
    "upper": str.isupper,
    "lower": str.islower,
    "__name__": lambda name: name[0].isupper(),
}


class Lookup:
    def __init__(self, inference: Inference, written: ComputedLookup) -> None:
        self.at, source = written.word, written.word.source
        self._written = written
        self._result = Location(source, written.result)
        self._inference = inference
        self._is_python = source.path.endswith(".py")
        words = names_in(source, self._written.name)
        self._bound = [one for word, at in words for one in inference.locals(source, word, at.start)]
        self._variables = [one for one in self._bound if one.kind == "variable"]
        places = [
            self._written.name,
            *(statement_at(source, one.name_span.start) for one in self._variables),
        ]
        edges = inference.catalog.facts(source).strings
        strings = map(Span, edges[::2], edges[1::2])
        self._strings = [one for one in strings if any(span.start <= one.start < span.end for span in places)]
        # The result is called at once, so it is no data.
        self.is_only_run = written.calls_it or is_called(*self._result)

    @property
    def is_open(self) -> bool:
        return not any(parts_of(without_holes(self._text(one))) for one in self._strings)

    @property
    def is_asked(self) -> bool:
        """The name comes from a parameter."""
        return self._written.name_chain[:1] != (SELF,) and any(one.kind == "parameter" for one in self._bound)

    @property
    def passes_on_an_access(self) -> bool:
        """In a hook such as `__getattr__`, with the name that an ordinary `self.name` gave it."""
        around = function_around(self._inference.catalog.facts(self.at.source), self.at.span)
        is_unchanged = len(self._written.name_chain) == len(self._bound) == 1 and self.is_asked
        return is_unchanged and self.at.text == OWN_LOOKUP and around is not None and around.name in _ACCESS_HOOKS

    @cached_property
    def is_run(self) -> bool:
        return self.is_only_run or (self._is_python and is_result_run(self._inference, self._result))

    @property
    def may_be_private(self) -> bool:
        """The name starts with a string, and that with an underscore."""
        if not self._strings:
            return False
        first = self._strings[0]
        is_assigned = before(self.at.source, first.start).rstrip().endswith(b"=")
        return (is_assigned or first.start == self._written.name.start) and self._text(first).startswith("_")

    def may_find(self, member: Target) -> bool:
        name, has_one_value = member.symbol.name, [one.choices for one in self._variables] == [()]
        is_one_string = self._strings[:1] == [self._written.name]
        if member.symbol.kind == "method" and not self._can_lead_to_a_call and not self._inference.is_property(member):
            return False
        if member.symbol.kind == "method" and not self._written.finds_methods:
            return False
        if self.may_be_private and (has_one_value or is_one_string) and not name.startswith("_"):
            return False
        return not self._is_listed or any(own_code_with(self._inference, member, f"{q}{name}{q}") for q in "'\"")

    def may_run(self, method: Target, is_used: bool) -> bool:
        name = method.symbol.name
        if self.is_run or self._is_listed:
            return True
        if self._strings or not self._made_by:
            return bool(self._strings) and not is_mangled(name)
        if is_used and len(parts_of(name)) > 1 and self._made_by != "__name__" and self._is_returned:
            # It has callers of its own, and such a name hardly comes from outside.
            is_spelled = any(own_code_with(self._inference, method, one) for one in other_spellings(name))
            return is_spelled and _LETTERS[self._made_by](name)
        return _LETTERS[self._made_by](name)

    @property
    def _can_lead_to_a_call(self) -> bool:
        return not (self._is_python and destination(*self._result).kind == "text")

    @property
    def _made_by(self) -> str:
        """`upper`, `lower` or `__name__`, where the name is made from another."""
        chains = (self._written.name_chain, *(one.value for one in self._bound))
        return next((step for chain in chains for step in reversed(chain) if step in _LETTERS), "")

    @cached_property
    def _is_listed(self) -> bool:
        """The name is one of the project's strings."""
        is_drawn = self._is_python and is_drawn_from_strings(self._inference, self.at.source, self._written.name)
        return is_drawn or self.is_given_strings

    @cached_property
    def is_given_strings(self) -> bool:
        is_variable = self._is_python and len(self._written.name_chain) == len(self._bound) == 1
        return is_variable and is_only_given_strings(self._inference, self.at.source, self._bound[0])

    @property
    def _is_returned(self) -> bool:
        return self._is_python and fate_of(*self._result) == "returned"

    def _text(self, string: Span) -> str:
        return self.at.source.text(content_of(self.at.source, string))


def open_lookup(inference: Inference, written: ComputedLookup) -> Lookup | None:
    lookup = Lookup(inference, written)
    return lookup if lookup.is_open else None


def own_lookups(inference: Inference, owner: Target, member: Target) -> Iterator[Lookup]:
    """Those on `self` in the type's own body that may find the member."""
    source, symbol = owner
    for written in lookups_within(source, symbol.span) if source.path in inference.namespaces.snapshot.entries else ():
        lookup = open_lookup(inference, written) if written.holder in ((SELF,), (SUPER,)) else None
        if lookup and not lookup.passes_on_an_access and lookup.may_find(member):
            yield lookup


def other_spellings(name: str) -> set[str]:
    words = parts_of(name)
    capitals = [word.capitalize() for word in words]
    return {"_".join(words).upper(), "-".join(words), "".join(capitals), "_".join(capitals)} - {name}

"""Code that takes a member by a computed name from an object that it was given. It belongs in a thread."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...analysis.class_makers import class_makers
from ...analysis.flows import Flows
from ...analysis.inference import Inference, Instance
from ...analysis.mentioning import own_code_with
from ...core.found import unique
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, Target
from ...core.usage import SELF, Chain, chain_of
from ...syntax.computed_lookups import SIGNS, ComputedLookup, lookup_words, lookups_at
from ...syntax.listed_names import names_held
from ...syntax.members import is_static
from ...syntax.subscripts import computed_subscripts, may_call_a_subscript, method_tables, namespace_tables
from ...syntax.surroundings import is_called
from ...workspace.languages import family_of
from ...workspace.paths import shared_folders
from .open_lookups import open_lookup
from .takers import outside_tests
from .typed_keys import key_may_be

_MAX_TYPES, _MAX_FILES = 12, 20  # in which the objects' way is looked for
_NAMESPACE = 3  # its place among the parameters of a metaclass's constructor
_LISTING_SIGNS = ("dir(", "vars(", "getmembers(", "__dict__.items(")
_CALLED = re.compile(rb"(?<![\w$])[\w$]++(?=\([^)])")
_CALLED_WITH_SELF = re.compile(rb"(?<![\w$])(?<!def )[\w$]++(?=\((?:[^()]*[\s,=])?(?:self|this)\s*[,)])")


def dispatched_at(inference: Inference, member: Target) -> Iterator[Location]:
    """As in `getattr(service, request.method)()`, where an object of its type is seen to be the service."""
    symbol, family = member.symbol, family_of(member.source.path)
    owner = inference.hierarchy.owner(member) if symbol.is_member and symbol.name[0] not in "_#" else None
    if owner and family == "python":
        dispatchers = _Dispatchers(inference, member, types := inference.hierarchy.heirs(owner))
        yield from (*dispatchers.lookups(), *dispatchers.tables(), *_tables_of_makers(inference, member, types))
    elif owner and family == "javascript":
        yield from _Dispatchers(inference, member, inference.hierarchy.heirs(owner)).subscripts()


def _tables_of_makers(inference: Inference, member: Target, types: Sequence[Target]) -> Iterator[Location]:
    """Of a class's methods, kept by the code that is given the class as it is made."""
    makers = (one for its in types[:_MAX_TYPES] for one in class_makers(inference, its))
    for maker in unique(makers) if member.symbol.kind == "method" else ():
        source, symbol = maker
        yield from (at for at, _ in method_tables(source) if symbol.span.covers(at.span))
        signature = inference.signature(maker) if inference.hierarchy.is_constructor(maker) else None
        for namespace in signature.parameters[_NAMESPACE:][:1] if signature else ():
            yield from namespace_tables(Location(source, symbol.span), namespace.name)


class _Dispatchers:
    def __init__(self, inference: Inference, member: Target, types: Sequence[Target]) -> None:
        self._inference = inference
        self._member = member
        self._types = types
        self._flows = Flows(inference, through_any=True)
        self._is_run = member.symbol.kind == "method" and not inference.is_property(member)

    def lookups(self) -> Iterator[Location]:
        for source in unique(one for sign in SIGNS for one in self._code_with(sign)):
            words = [span for span in lookup_words(source) if self._is_near(Location(source, span))]
            if words and self._inference.catalog.facts(source).problem:
                yield Location(source, words[0])
            yield from (one.word for word in words for one in lookups_at(source, word) if self._finds_it(one))

    def _finds_it(self, written: ComputedLookup) -> bool:
        source, name = written.word.source, written.name
        if written.holder == (SELF,) or not (lookup := open_lookup(self._inference, written)):
            return False
        is_wanted = lookup.is_run if self._is_run else lookup.is_asked and not lookup.is_only_run
        # Such strings are judged where they stand.
        if not is_wanted or not lookup.may_find(self._member) or lookup.is_given_strings:
            return False
        held = names_held(source, name) if source.text(name).isidentifier() else None
        may_spell = held is None or self._member.symbol.name in held
        return may_spell and self._is_reached(source, written.holder, written.holder_offset)

    def tables(self) -> Iterator[Location]:
        if not self._is_run:
            return
        sources = unique(one for word in _LISTING_SIGNS for one in self._code_with(word))
        for at, holder in (one for source in sources for one in method_tables(source)):
            if self._is_reached_near(at, holder):
                yield at

    def subscripts(self) -> Iterator[Location]:
        name = self._member.symbol.name
        for source in filter(may_call_a_subscript, self._code_with("]")) if self._is_run else ():
            for at, receiver in computed_subscripts(source, None, name):
                if self._is_reached_near(at, receiver) and key_may_be(self._inference, at, name):
                    yield at

    def _code_with(self, text: str) -> list[Source]:
        return outside_tests(self._inference, own_code_with(self._inference, self._member, text))

    def _is_near(self, at: Location) -> bool:
        """Its file names the type, or its function or class may be given an object."""
        facts = self._inference.catalog.facts(at.source)
        around = facts.enclosing(at.span.start)
        names = (*around.parents, around.name) if around else ()
        is_named = at.source in self._namings
        is_given = any(name.encode(errors="replace") in self._called for name in names if not name.endswith("__"))
        return (is_named or is_given) and facts.in_code(at.span.start)

    @cached_property
    def _namings(self) -> dict[Source, list[Span]]:
        inference, home = self._inference, self._member.source.path
        found: dict[Source, list[Span]] = defaultdict(list)
        for its in self._types[:_MAX_TYPES]:
            sources = own_code_with(inference, its, its.symbol.name)
            for source in sorted(sources, key=lambda one: -shared_folders(one.path, home))[:_MAX_FILES]:
                found[source] += inference.catalog.occurrences(source, its.symbol.name)
        return found

    @cached_property
    def _called(self) -> set[bytes]:
        """What is called with something where an object is made, and what the type calls with itself."""
        called = set()
        for source, spans in self._namings.items():
            facts = self._inference.catalog.facts(source)
            uses = (span for span in spans if facts.in_code(span.start) and is_called(source, span))
            for around in {facts.enclosing(span.start) for span in uses}:
                is_own = around and around.kind in CALLABLE_KINDS
                called.update(_CALLED.findall(source.data, *(around.span if around and is_own else ())))
        own = (_CALLED_WITH_SELF.findall(source.data, *symbol.span) for source, symbol in self._types[:_MAX_TYPES])
        return called.union(*own)

    def _is_reached_near(self, at: Location, holder: str) -> bool:
        chain = chain_of(holder.split("."))
        return chain != (SELF,) and self._is_near(at) and self._is_reached(at.source, chain, at.span.start)

    def _is_reached(self, source: Source, holder: Chain, offset: int) -> bool:
        values = self._flows.values(source, holder, offset) if holder else ()
        if is_static(self._member.symbol):
            return any(one in self._types for one in values)
        return any((one.type if isinstance(one, Instance) else one) in self._types for one in values)

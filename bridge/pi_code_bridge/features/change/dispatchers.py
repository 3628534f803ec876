"""Code that takes a member by a computed name from an object that it was given. It belongs in a thread."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from ...analysis.flows import Flows
from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...analysis.namespaces import targets_among
from ...core.found import unique
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, Target
from ...core.usage import SELF, Chain, chain_of
from ...syntax.listed_names import names_held
from ...syntax.subscripts import computed_lookups, computed_subscripts, may_call_a_subscript, method_tables
from ...syntax.surroundings import is_called
from ...workspace.languages import family_of
from ...workspace.paths import shared_folders
from .open_lookups import open_lookup
from .takers import outside_tests

_MAX_TYPES, _MAX_FILES = 12, 20  # in which the objects' way is looked for
_CALLED = re.compile(rb"(?<![\w$])[\w$]++(?=\([^)])")
_CALLED_WITH_SELF = re.compile(rb"(?<![\w$])(?<!def )[\w$]++(?=\((?:[^()]*[ =])?(?:self|this)[,)])")


def dispatched_at(inference: Inference, member: Target) -> Iterator[Location]:
    """As in `getattr(service, request.method)()`, where an object of its type is seen to be the service."""
    symbol, family = member.symbol, family_of(member.source.path)
    is_offered = symbol.is_member and symbol.name[0] not in "_#" and family in ("python", "javascript")
    if is_offered and (owner := inference.hierarchy.owner(member)):
        dispatchers = _Dispatchers(inference, member, inference.hierarchy.heirs(owner))
        yield from (
            chain(dispatchers.lookups(), dispatchers.tables()) if family == "python" else dispatchers.subscripts()
        )


class _Dispatchers:
    def __init__(self, inference: Inference, member: Target, types: Sequence[Target]) -> None:
        self._inference = inference
        self._member = member
        self._types = types
        self._flows = Flows(inference)
        self._is_run = member.symbol.kind == "method" and not inference.is_property(member)

    def lookups(self) -> Iterator[Location]:
        inference, member = self._inference, self._member
        for source in self._code_with("getattr("):
            found = computed_lookups(source, self._is_run)
            spans = tuple(span for span in found if self._is_near(Location(source, span)))
            for call in inference.catalog.usage(source, spans).calls if spans else ():
                lookup = open_lookup(inference, source, call) if call.name_span in spans else None
                if not lookup or not (self._is_run or (lookup.is_asked and not lookup.is_only_run)):
                    continue
                name = call.arguments[:2][-1].value
                held = names_held(source, name) if source.text(name).isidentifier() else None
                may_spell = (held is None or member.symbol.name in held) and lookup.may_find(member)
                # Such strings are judged where they stand.
                if may_spell and not lookup.is_given_strings and self._is_reached(lookup.at, call.arguments[0].chain):
                    yield lookup.at

    def tables(self) -> Iterator[Location]:
        if not self._is_run:
            return
        sources = unique(one for word in ("dir(", "vars(", "getmembers(") for one in self._code_with(word))
        decorators = {one.name.rpartition(".")[2] for its in self._types for one in its.symbol.decorators}
        for at, holder in (one for source in sources for one in method_tables(source)):
            around = self._inference.catalog.facts(at.source).enclosing(at.span.start)
            is_decorator = around is not None and not decorators.isdisjoint((*around.parents, around.name))
            if is_decorator or (self._is_near(at) and self._is_reached(at, chain_of(holder.split(".")))):
                yield at

    def subscripts(self) -> Iterator[Location]:
        for source in filter(may_call_a_subscript, self._code_with("]")) if self._is_run else ():
            for at, receiver in computed_subscripts(source, None, self._member.symbol.name):
                if self._is_near(at) and self._is_reached(at, chain_of(receiver.split("."))):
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

    def _is_reached(self, at: Location, receiver: Chain) -> bool:
        if receiver in ((), (SELF,)):
            return False
        classes = targets_among(self._inference.values(at.source, receiver, at.span.start))
        return any(one in self._types for one in (*classes, *self._flows.arriving(at.source, receiver, at.span.start)))

"""The objects that a program is seen to put in a variable, whatever its type says. It belongs in a thread.

This is evidence, not proof: it follows a few steps, and what it does not find may still arrive.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..core.found import unique
from ..core.memo import cached_method
from ..core.source import Source, Span
from ..core.symbols import TYPE_KINDS, VALUE_KINDS, Target
from ..core.usage import CALL, INDEX, LITERAL, Binding, Call, Chain, Parameter, Signature
from ..syntax.callbacks import items_given
from ..syntax.conventions import conventions_of
from ..syntax.stores import Store, items_written_at, stores_at
from ..syntax.surroundings import is_called, may_store
from ..workspace.languages import family_of
from ..workspace.paths import shared_folders
from .arguments import assign
from .inference import Inference, Instance, Value
from .namespaces import targets_among

_MAX_EXPRESSIONS = 60  # for one receiver
_MAX_FILES = 16  # that are parsed for one name

Variable = Sequence[tuple[Source, Binding]]
Given = tuple[Source, Chain, int]


class _Expression(NamedTuple):
    source: Source
    chain: Chain
    offset: int
    is_returned: bool = False  # so a parameter holds what this one call gave, and not what the others give


class Flows:
    def __init__(self, inference: Inference, through_any: bool = False) -> None:
        """What is declared to hold anything, as by a type variable, holds something else in each place.

        So its objects do not meet, and only `through_any` follows them.
        """
        self._through_any = through_any
        self._inference = inference
        self._namespaces = inference.namespaces
        self._catalog = inference.catalog

    def arriving(self, source: Source, chain: Chain, offset: int) -> Sequence[Target]:
        """The types of the objects that reach the expression."""
        return unique(one for expression in self._reached(source, chain, offset) for one in self._types(expression))

    def values(self, source: Source, chain: Chain, offset: int) -> Sequence[Value]:
        """Also the classes and modules that do."""
        return unique(one for each in self._reached(source, chain, offset) for one in self._inference.values(*each[:3]))

    def _reached(self, source: Source, chain: Chain, offset: int) -> Iterable[_Expression]:
        start = _Expression(source, chain, offset)
        reached = dict.fromkeys([start])
        for expression in (queue := [start]):
            if len(reached) < _MAX_EXPRESSIONS:
                new = [one for one in self._suppliers(expression) if one not in reached]
                reached |= dict.fromkeys(new)
                queue += new
        return reached

    def unforeseen(self, source: Source, chain: Chain, offset: int) -> Sequence[Target]:
        """Those that neither are nor extend a type which a server knows it to have, and may have narrowed."""
        known = set(self._types(_Expression(source, chain, offset)) if self._is_followed(source, chain, offset) else ())
        lineage = self._inference.hierarchy.lineage
        return [one for one in self.arriving(source, chain, offset) if known.isdisjoint(lineage(one))]

    @cached_method
    def _types(self, expression: _Expression) -> list[Target]:
        return [one.type for one in self._inference.values(*expression[:3]) if isinstance(one, Instance)]

    def _is_followed(self, source: Source, chain: Chain, offset: int) -> bool:
        """Python's servers follow the assignments within a function. JavaScript's go by the first."""
        own = [one for _, one in self._variable(source, chain, offset)]
        if any(one.types for one in own) or len(own) < 2:
            return True
        holders = (self._catalog.facts(source).enclosing(one.name_span.start) for one in own if len(chain) == 1)
        setters = {one if one and one.kind not in VALUE_KINDS else None for one in holders}
        return family_of(source.path) == "python" and len(setters) < 2

    @cached_method
    def _suppliers(self, expression: _Expression) -> list[_Expression]:
        inference, (source, chain, offset, is_returned) = self._inference, expression
        holder, indexes = _without_indexes(chain)
        if holder == (LITERAL,) and indexes:
            items = items_written_at(source, offset)
            return [_Expression(source, (*item, *indexes[1:]), at, is_returned) for item, at in items]
        if holder[-1] == CALL:
            return list(self._results(targets_among(inference.values(source, holder[:-1], offset)), indexes))
        variable = self._variable(source, holder, offset)
        declared = (inference.declared(file, one.types) for file, one in variable if one.types)
        if not self._through_any and any(None in inference.following(values, indexes) for values in declared):
            return []
        found = list(self._results(filter(inference.is_property, self._meant(source, holder, offset)), indexes))
        for file, binding in variable:
            given = self._given_to(file, binding, with_callers=not is_returned)
            found += (_Expression(home, (*value, *indexes), at, is_returned) for home, value, at in given if value)
        for file, store in self._stores(variable):
            if (depth := len(_without_indexes(store.target)[1])) <= len(indexes) and store.value:
                found.append(_Expression(file, (*store.value, *indexes[depth:]), store.offset, is_returned))
        return found

    def _results(self, functions: Iterable[Target], indexes: Chain) -> Iterator[_Expression]:
        for source, symbol in functions:
            if symbol.kind not in TYPE_KINDS and source.data.find(b"yield", *symbol.span) < 0:
                results = self._catalog.results(source, symbol.span)
                yield from (_Expression(source, (*chain, *indexes), at, True) for at, chain in results if chain)

    def _meant(self, source: Source, chain: Chain, offset: int) -> list[Target]:
        if len(chain) == 1:
            is_local = self._inference.locals(source, chain[0], offset)
            return [] if is_local else targets_among(self._namespaces.at(source, chain[0], offset))
        holders = self._inference.values(source, chain[:-1], offset)
        return [one for holder in holders for one in targets_among(self._inference.members(holder, chain[-1]))]

    def _variable(self, source: Source, chain: Chain, offset: int) -> Variable:
        """The bindings of the variable or attribute that the chain ends in."""
        found = [(file, one) for file, group in self._inference.bindings_of(source, chain, offset) for one in group]
        for meant in self._meant(source, chain, offset):
            if meant.symbol.kind in VALUE_KINDS:
                found += ((meant.source, one) for one in self._inference.bindings_of_definition(meant))
        return unique(found)

    def _given_to(self, source: Source, binding: Binding, with_callers: bool) -> Iterator[Given]:
        value = (*binding.value, INDEX) if binding.kind == "element" and binding.value else binding.value
        yield from ((source, one, binding.name_span.start) for one in binding.choices or [value])
        if binding.kind == "attribute" and with_callers:
            yield from self._constructed_with(source, binding)
        if binding.kind == "parameter" and with_callers:
            usage = self._catalog.usage(source, (binding.name_span,))
            for signature in usage.signatures:
                if own := next((one for one in signature.parameters if one.span.covers(binding.name_span)), None):
                    yield from self._arguments(source, signature, own)
                    if own == signature.parameters[0]:
                        yield from _visited(source, signature, usage.calls)

    def _arguments(self, source: Source, signature: Signature, parameter: Parameter) -> Iterator[Given]:
        symbols = self._catalog.facts(source).symbols
        symbol = next((one for one in symbols if one.name_span == signature.name_span), None)
        if symbol and parameter.name and parameter.kind not in ("receiver", "rest", "keywords"):
            for file, call, passes_receiver in self._calls(Target(source, symbol)):
                given = assign(call, signature, passes_receiver).given
                yield from ((file, one.chain, one.value.start) for one, taker in given if taker == parameter)

    def _constructed_with(self, source: Source, field: Binding) -> Iterator[Given]:
        """Where a constructor is made from the fields, as a dataclass's is."""
        hierarchy, owner = self._inference.hierarchy, self._inference.type_around(source, field.name_span.start)
        rules = conventions_of(source.path)
        if owner and rules.takes_its_fields(owner):
            members = (one.symbol for above in reversed(hierarchy.lineage(owner)) for one in hierarchy.members(above))
            fields = {one.name: Parameter(one.name, one.span, "either") for one in members if one.kind == "field"}
            signature = Signature(owner.symbol.span, owner.symbol.name_span, None, tuple(fields.values()))
            yield from self._arguments(source, signature, fields[field.name]) if field.name in fields else ()

    @cached_method
    def _calls(self, function: Target) -> list[tuple[Source, Call, bool]]:
        """Each with whether its first argument is the receiver."""
        inference, hierarchy = self._inference, self._inference.hierarchy
        callee = (hierarchy.owner(function) if hierarchy.is_constructor(function) else None) or function
        found = []
        for source, spans in self._naming(callee.symbol.name, function.source, is_called):
            for call in filter(None, (use.call for use in self._catalog.uses(source, spans).values())):
                offset = call.name_span.start
                if callee in inference.values(source, (*call.receiver, call.name), offset):
                    receivers = targets_among(inference.values(source, call.receiver, offset))
                    is_unbound = callee.symbol.kind == "method" and not callee.symbol.decorators and bool(receivers)
                    found.append((source, call, is_unbound))
        return found

    def _stores(self, variable: Variable) -> Iterator[tuple[Source, Store]]:
        for home, binding in variable[:1]:
            is_local = binding.kind != "attribute" and binding.scope != Span(0, len(home.data))
            for source, store in self._stores_to(binding.name, home, is_local):
                holder = _without_indexes(store.target)[0]
                if holder[-1] == binding.name and set(variable) & set(self._variable(source, holder, store.offset)):
                    yield source, store

    @cached_method
    def _stores_to(self, name: str, home: Source, is_local: bool) -> list[tuple[Source, Store]]:
        files = self._naming(name, home, may_store, [home] if is_local else None)
        return [(source, store) for source, spans in files for store in stores_at(source, spans)]

    def _naming(
        self, name: str, home: Source, fits: Callable[[Source, Span], bool], among: Sequence[Source] | None = None
    ) -> Iterator[tuple[Source, tuple[Span, ...]]]:
        """The nearest files in which the name stands in this way."""
        snapshot = self._namespaces.snapshot
        holding = among or snapshot.containing(name.encode(errors="replace"), family=family_of(home.path)).items
        nearest = sorted(holding, key=lambda one: (one != home, -shared_folders(one.path, home.path)))
        named = ((one, tuple(at for at in self._catalog.occurrences(one, name) if fits(one, at))) for one in nearest)
        return islice((pair for pair in named if pair[1]), _MAX_FILES)


def _without_indexes(chain: Chain) -> tuple[Chain, Chain]:
    size = len(chain)
    while size > 1 and chain[size - 1] == INDEX:
        size -= 1
    return chain[:size], chain[size:]


def _visited(source: Source, callback: Signature, calls: Iterable[Call]) -> Iterator[Given]:
    for call in calls:
        if items := items_given(source, call, callback.span):
            yield source, *items

"""Definitions that are collected as they load, so that no import shows their users. It belongs in a thread."""

import os
from collections.abc import Iterator, Sequence

from ....analysis.class_makers import class_makers
from ....analysis.inference import Inference
from ....analysis.namespaces import External, Module, targets_among
from ....core.found import unique
from ....core.gaps import Gap
from ....core.source import Source
from ....core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Decorator, Target
from ....core.usage import CALL, chain_of
from ....core.words import some
from ....syntax.conventions import conventions_of
from ....syntax.modules import top_imports
from ....syntax.moving import conventions
from ....syntax.moving.module_files import module_word
from ....syntax.reflections import Reflection, reflections
from ....workspace.languages import family_of, language_of
from ..clashes import function_around
from .relocation import Relocation

_OWN_CLASS = ("__class__", "constructor", "type", "mcs", "mcls", "metacls")


def is_collected(inference: Inference, target: Target) -> bool:
    """By a decorator, by what makes it, by a hook of a base, or by code that asks a base for its subclasses."""
    namespaces, (source, symbol) = inference.namespaces, target
    if any(_fills_a_table(inference, one) for one in _makers(inference, target)):
        return True
    if any(_may_register(inference, source, one) for one in symbol.decorators):
        return True
    named = [(source, decorator.name, symbol.span.start) for decorator in symbol.decorators]
    bases = [one for one in inference.hierarchy.lineage(target) if one != target] if symbol.kind in TYPE_KINDS else []
    bases = [base for base in bases if base.source.path in namespaces.snapshot.entries]
    for one in (target, *bases):
        named += ((one.source, name, one.symbol.span.start) for name in conventions.metaclass_of(one))
    hooks = [
        hook for at, name, offset in named for hook in targets_among(namespaces.dotted(at, name.split("."), offset))
    ]
    of_bases = [hook for base in bases for hook in targets_among(namespaces.inside(base, conventions.SUBCLASS_HOOK))]
    if any(map(conventions.keeps_what_it_gets, (*hooks, *of_bases))) or any(map(conventions.hands_class_on, of_bases)):
        return True
    if not bases:
        return False
    asking = namespaces.snapshot.containing(conventions.LISTS_SUBCLASSES, family=family_of(source.path)).items
    return any(conventions.asks_for_subclasses(one, base) for one in asking for base in bases)


def collected_among(inference: Inference, source: Source, names: Sequence[str]) -> list[str]:
    defined = (one for name in names for one in targets_among(inference.namespaces.in_file(source, name)))
    return [one.symbol.name for one in defined if one.source == source and is_collected(inference, one)]


def _makers(inference: Inference, target: Target) -> Iterator[Target]:
    """The project's functions that run as it is defined, and are given it or make it."""
    (source, symbol), hierarchy = target, inference.hierarchy
    if symbol.kind in VALUE_KINDS:
        values = (one.value for one in inference.bindings_of_definition(target))
        chains = [value[:-1] for value in values if value[-1:] == (CALL,)]
    else:
        chains = [chain_of(one.name.split(".")) for one in symbol.decorators]
    called = [one for chain in chains for one in targets_among(inference.values(source, chain, symbol.span.start))]
    types = (above for one in called if one.symbol.kind in TYPE_KINDS for above in hierarchy.lineage(one))
    makers = [*called, *(constructor for one in types for constructor in hierarchy.constructors(one))]
    if symbol.kind in TYPE_KINDS and conventions_of(source.path).introspects:
        makers += class_makers(inference, target)
    listed = inference.namespaces.snapshot.entries
    return (one for one in makers if one.symbol.kind in CALLABLE_KINDS and one.source.path in listed)


def _fills_a_table(inference: Inference, maker: Target) -> bool:
    """One that outlasts the call. A wrapper, which takes any arguments, runs only later."""
    source, facts = maker.source, inference.catalog.facts(maker.source)
    for holder in conventions.tables_filled(maker):
        function = function_around(facts, holder.span)
        if not facts.in_code(holder.span.start) or not function:
            continue
        if function != maker.symbol and conventions.is_wrapper(function):
            continue
        if holder.text in ("self", "this"):
            if function == maker.symbol and not inference.hierarchy.is_constructor(maker):
                return True
        elif holder.text in _OWN_CLASS or not inference.locals(source, holder.text, holder.span.start):
            return True
    return False


def _may_register(inference: Inference, source: Source, decorator: Decorator) -> bool:
    """Of a library's decorators, all but those that are known only to wrap."""
    language, rules = language_of(source.path), conventions_of(source.path)
    if not (language and rules.introspects) or language.only_wraps(decorator.name):
        return False
    meant = inference.namespaces.dotted(source, decorator.name.split("."), decorator.span.start)
    names = (one.name for one in meant if isinstance(one, External))
    return any(not (rules.is_plain_decorator(name) or rules.is_plain_taker(name)) for name in names)


def listings_of_destination(move: Relocation, names: Sequence[str], result: Source) -> Iterator[Gap]:
    """Code that goes through all the names of the destination would take in those that arrive."""
    namespaces, top, destination = move.namespaces, move.top, move.existing
    if not destination:
        return
    if top.HAS_LIVE_BINDINGS:
        had = {one.public for one in top.exports(destination)}
        new = [public for name in names for public in top.public_names(result, name) if public not in had]
    else:
        had = {one.bound for one in top_imports(destination)}
        new = [name for name in names if name not in had and not name.startswith("_")]

    def lists_it(reflection: Reflection) -> bool:
        (source, span), subject, is_lookup = reflection
        facts = namespaces.scopes(source).facts
        if is_lookup or reflection.is_given_to_format or not facts.in_code(span.start):
            return False
        if not subject:
            return source == destination and not (reflection.is_of_scope and function_around(facts, span))
        meanings = namespaces.dotted(source, subject, span.start)
        return any(isinstance(one, Module) and move.new in one.paths for one in meanings)

    naming = namespaces.snapshot.containing(os.fsencode(module_word(move.new)), family=family_of(move.new)).items
    for source in unique((destination, *naming)) if new else ():
        yield from (
            Gap("destination_is_listed", (one.at.place,), some(new)) for one in filter(lists_it, reflections(source))
        )

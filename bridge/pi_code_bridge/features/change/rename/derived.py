"""The names and keys that a program makes from a definition's own. It belongs in a thread."""

import os
import re
from collections.abc import Iterator

from ....analysis.class_makers import metaclasses
from ....analysis.inference import Inference, Instance
from ....analysis.mentioning import own_code_with
from ....analysis.references import References
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Span
from ....core.symbols import TYPE_KINDS, Target
from ....core.words import parts_of
from ....syntax import introspection
from ....syntax.conventions import conventions_of
from ....syntax.extract import node_path
from ....syntax.surroundings import is_assigned, receiver_name
from ....syntax.unwrapping import places, plain_text, statement_at
from ....workspace.languages import family_of
from ..clashes import function_around
from ..evaluated import evaluations
from ..reflection import listed_by_name
from ..spreads import only_ever_cast
from ..takers import callees_given

_MAKES_NAMES = re.compile(r"\[\d+:\]|\.(l?strip|removeprefix|replace|upper)\(|\{\s*\w+:|\bdict\(|\[\w+\] *=(?!=)")


def uses_of_its_name(inference: Inference, target: Target, found: References) -> tuple[Gap, ...]:
    evaluated = gaps_at("evaluated", unique(at.place for at in evaluations(inference, target, found)))
    if not conventions_of(target.source.path).introspects:
        lineage = inference.hierarchy.lineage(target) if target.symbol.kind == "class" else ()
        respelled = (at.place for one in lineage for at in conventions_of(one.source.path).respellings_of_type(one))
        used = gaps_at("name_is_used", respelled, target.symbol.name)
        used += gaps_at("loaded_by_name", _autoloaded(inference, target), target.symbol.name)
        return (*used, *evaluated, *only_ever_cast(inference, target, found))
    signs = [*_mangled(inference, target), *_given_to_a_reader(inference, target, found), *_keyed_by_name(found)]
    if target.symbol.kind in TYPE_KINDS:
        signs += (*_respelled(inference, target), *_visitors(inference, target), *_pickled(inference, target))
        texts = (at for at, other in found.left if other.reason in ("string", "text"))
        signs += filter(introspection.is_in_warning_filter, texts) if target.symbol.name.endswith("Warning") else ()
    elif target.symbol.kind == "function" and any(row.role == "use" for row in found.items):
        signs += _handlers(inference, target)
    elif target.symbol.kind == "field":
        signs += (*_descriptors(inference, target), *_made_from_slots(inference, target))
        signs += _with_an_operator(inference, target)
    return (*gaps_at("name_is_used", unique(at.place for at in signs), target.symbol.name), *evaluated)


def may_tell_its_name(inference: Inference, owner: Target) -> bool:
    """A type or a base reads its name, or a metaclass, a decorator or a lookup in its module may."""
    lineage = [
        one for one in inference.hierarchy.lineage(owner) if one.source.path in inference.namespaces.snapshot.entries
    ]
    types = (*lineage, *metaclasses(inference, lineage))
    is_read = any(any(introspection.own_name_readings(source, symbol.span)) for source, symbol in types)
    return is_read or bool(owner.symbol.decorators or listed_by_name(inference, owner))


def _autoloaded(inference: Inference, target: Target) -> list[str]:
    """Its file, where a loader finds that from the name: `Shop_Cart` by PSR-0, `LineItem` by Rails and Zeitwerk."""
    (source, symbol), snapshot = target, inference.namespaces.snapshot
    path = source.path.replace(os.sep, "/")
    if symbol.kind not in (*TYPE_KINDS, "module"):
        return []
    if "_" in symbol.name and path.endswith(f"/{symbol.name.replace('_', '/')}.php"):
        return [source.path]
    is_named_after_it = path.endswith(f"/{'_'.join(parts_of(symbol.name))}.rb")
    loaders = (snapshot.containing(word, family="ruby").items for word in (b"Rails::", b"Zeitwerk::"))
    return [source.path] if is_named_after_it and any(loaders) else []


def _mangled(inference: Inference, target: Target) -> Iterator[Location]:
    symbol = target.symbol
    if symbol.kind in TYPE_KINDS:
        spelling = introspection.mangled(symbol.name, "__")
    elif symbol.parents and symbol.name.startswith("__"):
        spelling = introspection.mangled(symbol.parents[-1], symbol.name)
    else:
        return
    for source in own_code_with(inference, target, spelling):
        start = source.data.find(spelling.encode())
        if not source.data[start - 1 : start].isalnum() and source.data[start - 1 : start] != b"_":
            yield Location(source, Span(start, start))


def _with_an_operator(inference: Inference, field: Target) -> Iterator[Location]:
    """The keyword `size__gt=1`, where the project takes such names apart."""
    name = field.symbol.name
    using = own_code_with(inference, field, f"{name}__")
    if using and any(own_code_with(inference, field, f"({quote}__{quote}") for quote in "'\""):
        keyword = re.compile(
            rb"(?<![A-Za-z\d])(?<![A-Za-z\d]_)%s__[a-z]\w*=" % re.escape(name.encode(errors="replace"))
        )
        knowing = (one for one in using if one.holds(field.symbol.parents[-1].encode(errors="replace")))
        yield from (at for source in knowing for at in places(keyword, source))


def _pickled(inference: Inference, owner: Target) -> Iterator[Location]:
    """In a pickle that is written out as a string, where no word starts with the name."""
    spelling = f"\\n{owner.symbol.name}\\n"
    for source in own_code_with(inference, owner, spelling):
        if source.holds(b"pickle"):
            yield Location(source, Span(start := source.data.find(spelling.encode()), start))


def _respelled(inference: Inference, owner: Target) -> Iterator[Location]:
    listed, lineage = inference.namespaces.snapshot.entries, inference.hierarchy.lineage(owner)
    for types, is_metaclass in ((lineage, False), (metaclasses(inference, lineage), True)):
        for source, symbol in (one for one in types if one.source.path in listed):
            yield from introspection.respellings(source, symbol.span, is_metaclass)


def _visitors(inference: Inference, owner: Target) -> Iterator[Location]:
    """The methods that are found by the name of an object's class."""
    name, family = owner.symbol.name, family_of(owner.source.path)
    sources = own_code_with(inference, owner, ".__name__")
    prefixes = {
        one for source in sources if source.holds(b"getattr(") for one in introspection.visitor_prefixes(source)
    }
    for prefix in sorted(prefixes):
        for spelling in unique((name, name.lower(), "_".join(parts_of(name)))):
            yield from (one.location for one in inference.namespaces.definitions(prefix + spelling, family))


def _handlers(inference: Inference, function: Target) -> Iterator[Location]:
    """The same for a function that is handed on, as a grammar's rule is, where the lookup's file reads names."""
    name, family = function.symbol.name, family_of(function.source.path)
    for source in (
        own_code_with(inference, function, ".__name__") if own_code_with(inference, function, f"_{name}(") else ()
    ):
        for prefix in sorted(introspection.lookup_prefixes(source)):
            if (handlers := inference.namespaces.definitions(prefix + name, family)) and any(
                introspection.name_readings(source)
            ):
                yield from (one.location for one in handlers)


def _descriptors(inference: Inference, field: Target) -> Iterator[Location]:
    """Its value is told the name that it is stored under."""
    (source, symbol), listed = field, inference.namespaces.snapshot.entries
    for binding in inference.catalog.bindings(source, (symbol.name_span,)):
        if binding.name_span == symbol.name_span and binding.value and not receiver_name(source, symbol.name_span):
            values = inference.values(source, binding.value, symbol.name_span.start)
            for value in (one for one in values if isinstance(one, Instance) and not one.type.symbol.name.islower()):
                hooks = inference.hierarchy.lookup(value.type, "__set_name__")
                yield from (one.location for one in hooks if one.source.path in listed)


def _made_from_slots(inference: Inference, field: Target) -> Iterator[Location]:
    """Its type makes other names, or the keys of a table, from the entries of `__slots__`."""
    owner, rules = inference.hierarchy.owner(field), conventions_of(field.source.path)
    for source, symbol in inference.hierarchy.related(owner) if owner and field.source.holds(b"__slots__") else ():
        for span in filter(symbol.span.covers, inference.catalog.occurrences(source, "__slots__")):
            method = function_around(inference.catalog.facts(source), span)
            code = plain_text(Location(source, method.span if method else statement_at(source, span.start)))
            is_own_affair = method and method.name in ("__repr__", "__str__", *rules.state_methods)
            if not (is_own_affair or is_assigned(source, span)) and _MAKES_NAMES.search(code):
                yield Location(source, span)


def _keyed_by_name(found: References) -> Iterator[Location]:
    """As in `{one.__name__: one for one in (build, clean)}`."""
    for row in (row for row in found.items if row.role == "use" and row.location.source.holds(b"name__:")):
        source, span = row.location
        tables = [whole for kind, whole in node_path(source, span.start) if kind == "dictionary_comprehension"]
        yield from (at for whole in tables for at in introspection.name_readings(source) if whole.covers(at.span))


def _given_to_a_reader(inference: Inference, target: Target, found: References) -> Iterator[Location]:
    """It is passed to a function that reads names, and its own is in some string or template."""
    texts = [at for at, other in found.left if other.reason in ("string", "markup")]
    if target.symbol.kind != "function" or not texts:
        return
    for row in (row for row in found.items if row.confirmed and row.role == "use"):
        for source, symbol in callees_given(inference, row.location):
            yield from (at for at in introspection.name_readings(source) if symbol.span.covers(at.span))

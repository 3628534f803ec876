"""Code that makes text from a definition's name, collects classes, or runs text. It belongs in a thread."""

import os
from collections.abc import Iterator, Sequence

from ...analysis.inference import Inference, Instance
from ...analysis.occurrences import occurrences_in
from ...analysis.references import References
from ...analysis.references.origins import outside_makers
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import TYPE_KINDS, Target
from ...core.words import parts_of
from ...syntax import introspection
from ...syntax.conventions import conventions_of
from ...syntax.literals import in_template_expression
from ...syntax.surroundings import dotted_names, is_member, receiver_name
from ...workspace.context import Context
from ...workspace.languages import family_of
from ...workspace.paths import is_built, is_documentation, is_test, is_vendored
from .reflection import listed_by_name, modules_listed


def uses_of_its_name(inference: Inference, target: Target, found: References) -> tuple[Gap, ...]:
    if not conventions_of(target.source.path).introspects:
        return ()
    places = [*_mangled(inference, target), *_given_to_a_reader(inference, target, found)]
    if target.symbol.kind in TYPE_KINDS:
        places += (*_respelled(inference, target), *_visitors(inference, target), *_pickled(inference, target))
        texts = (at for at, other in found.left if other.reason in ("string", "text"))
        places += filter(introspection.is_in_warning_filter, texts) if target.symbol.name.endswith("Warning") else ()
    elif target.symbol.kind == "field":
        places += _descriptors(inference, target)
    evaluated = gaps_at("evaluated", unique(at.place for at in evaluations(inference, target, found)))
    return (*gaps_at("name_is_used", unique(at.place for at in places), target.symbol.name), *evaluated)


def may_tell_its_name(inference: Inference, owner: Target) -> bool:
    """A type or a base reads its name, or a metaclass, a decorator or a lookup in its module may."""
    lineage = [
        one for one in inference.hierarchy.lineage(owner) if one.source.path in inference.namespaces.snapshot.entries
    ]
    types = (*lineage, *metaclasses(inference, lineage))
    is_read = any(any(introspection.own_name_readings(source, symbol.span)) for source, symbol in types)
    return is_read or bool(owner.symbol.decorators or listed_by_name(inference, owner))


def _holding(inference: Inference, near: Target, text: str) -> list[Source]:
    """The project's own code, in the same language."""
    snapshot = inference.namespaces.snapshot
    sources = snapshot.containing(text.encode(errors="replace"), family=family_of(near.source.path)).items
    paths = ((one, one.path.removeprefix(snapshot.root + os.sep)) for one in sources)
    return [one for one, path in paths if not (is_built(path) or is_vendored(path))]


def _mangled(inference: Inference, target: Target) -> Iterator[Location]:
    symbol = target.symbol
    if symbol.kind in TYPE_KINDS:
        spelling = introspection.mangled(symbol.name, "__")
    elif symbol.parents and symbol.name.startswith("__"):
        spelling = introspection.mangled(symbol.parents[-1], symbol.name)
    else:
        return
    for source in _holding(inference, target, spelling):
        start = source.data.find(spelling.encode())
        if not source.data[start - 1 : start].isalnum() and source.data[start - 1 : start] != b"_":
            yield Location(source, Span(start, start))


def _pickled(inference: Inference, owner: Target) -> Iterator[Location]:
    """In a pickle that is written out as a string, where no word starts with the name."""
    spelling = f"\\n{owner.symbol.name}\\n"
    for source in _holding(inference, owner, spelling):
        if source.holds(b"pickle"):
            yield Location(source, Span(start := source.data.find(spelling.encode()), start))


def library_given(inference: Inference, member: Target) -> str | None:
    """A library's function that is given its type, or an object of it, and so may call it."""
    rules, owner = conventions_of(member.source.path), inference.hierarchy.owner(member)
    if not (rules.introspects and owner) or member.symbol.name.startswith("_"):
        return None
    heirs = inference.hierarchy.heirs(owner)
    for heir in heirs:
        for source in _holding(inference, owner, heir.symbol.name):
            around = (
                inference.catalog.facts(source).enclosing(at.start)
                for at in inference.catalog.occurrences(source, heir.symbol.name)
            )
            spans = unique(one.span if one else Span(0, len(source.data)) for one in around)
            for call in inference.catalog.usage(source, tuple(sorted(spans))).calls if spans else ():
                offset, chains = call.name_span.start, (one.chain for one in call.arguments if one.chain)
                makers = (one.name for one in outside_makers(inference, source, (*call.receiver, call.name), offset))
                if any(not rules.is_plain_taker(name) for name in makers):
                    values = (value for chain in chains for value in inference.values(source, chain, offset))
                    if any((one.type if isinstance(one, Instance) else one) in heirs for one in values):
                        return call.callee
    return None


def metaclasses(inference: Inference, lineage: Sequence[Target]) -> Iterator[Target]:
    for source, symbol in lineage:
        for offset, names in dotted_names(source, Span(symbol.span.start, (symbol.body or symbol.span).start)):
            for one in inference.namespaces.dotted(source, names, offset):
                if isinstance(one, Target) and one.symbol.kind in TYPE_KINDS and inference.hierarchy.is_metaclass(one):
                    yield from inference.hierarchy.lineage(one)


def _respelled(inference: Inference, owner: Target) -> Iterator[Location]:
    listed, lineage = inference.namespaces.snapshot.entries, inference.hierarchy.lineage(owner)
    for types, is_metaclass in ((lineage, False), (metaclasses(inference, lineage), True)):
        for source, symbol in (one for one in types if one.source.path in listed):
            yield from introspection.respellings(source, symbol.span, is_metaclass)


def _visitors(inference: Inference, owner: Target) -> Iterator[Location]:
    """The methods that are found by the name of an object's class."""
    name, family = owner.symbol.name, family_of(owner.source.path)
    sources = _holding(inference, owner, ".__name__")
    prefixes = {
        one for source in sources if source.holds(b"getattr(") for one in introspection.visitor_prefixes(source)
    }
    for prefix in sorted(prefixes):
        for spelling in unique((name, name.lower(), "_".join(parts_of(name)))):
            yield from (one.location for one in inference.namespaces.definitions(prefix + spelling, family))


def _descriptors(inference: Inference, field: Target) -> Iterator[Location]:
    """Its value is told the name that it is stored under."""
    (source, symbol), listed = field, inference.namespaces.snapshot.entries
    for binding in inference.catalog.bindings(source, (symbol.name_span,)):
        if binding.name_span == symbol.name_span and binding.value and not receiver_name(source, symbol.name_span):
            values = inference.values(source, binding.value, symbol.name_span.start)
            for value in (one for one in values if isinstance(one, Instance) and not one.type.symbol.name.islower()):
                hooks = inference.hierarchy.lookup(value.type, "__set_name__")
                yield from (one.location for one in hooks if one.source.path in listed)


def _given_to_a_reader(inference: Inference, target: Target, found: References) -> Iterator[Location]:
    """It is passed to a function that reads names, and its own is in some string or template."""
    texts = [at for at, other in found.left if other.reason in ("string", "markup")]
    if target.symbol.kind != "function" or not texts:
        return
    for source, span in (row.location for row in found.items if row.confirmed and row.role == "use"):
        for call in inference.catalog.usage(source, (span,)).calls:
            if any(one.value.end == span.end for one in call.arguments):
                for callee in inference.values(source, (*call.receiver, call.name), call.name_span.start):
                    if isinstance(callee, Target) and callee.source.path in inference.namespaces.snapshot.entries:
                        readings = introspection.name_readings(callee.source)
                        yield from (at for at in readings if callee.symbol.span.covers(at.span))


def subclass_listings(inference: Inference, lineage: Sequence[Target]) -> Iterator[Location]:
    """Where one of these types collects those that extend it."""
    if not lineage or not (rules := conventions_of(lineage[0].source.path)).introspects:
        return
    hooks = [one for owner in lineage for one in inference.hierarchy.own_members(owner, "__init_subclass__")]
    for metaclass in metaclasses(inference, lineage):
        hooks += inference.hierarchy.constructors(metaclass)
    yield from filter(None, map(rules.collection_of_classes, hooks))
    for source in _holding(inference, lineage[0], ".__subclasses__("):
        for span in inference.catalog.occurrences(source, "__subclasses__"):
            values = inference.values(source, inference.catalog.uses(source, (span,))[span].receiver, span.start)
            if any((one.type if isinstance(one, Instance) else one) in lineage for one in values):
                yield Location(source, span)


def evaluations(inference: Inference, target: Target, found: References) -> Iterator[Location]:
    """Strings that use it near an `eval` or `exec`, and those calls where the text is made elsewhere."""
    (home, symbol), rules = target, conventions_of(target.source.path)
    sources = unique(one for word in ("eval(", "exec(", "exec_(") for one in _holding(inference, target, word))
    every = (at for source in sources for at in rules.evaluations(source))
    if not (calls := [at for at in every if inference.catalog.facts(at.source).in_code(at.span.start)]):
        return

    def quoted(source: Source) -> list[Location]:
        matches = occurrences_in(source, inference.catalog.facts(source), symbol.name)
        return [one.location for one in matches if not one.in_code and not one.in_comment]

    def is_tested(at: Location) -> bool:
        return is_test(at.path.removeprefix(inference.namespaces.snapshot.root + os.sep))

    files, folders = {at.source for at in calls}, {os.path.dirname(at.path) for at in calls if not is_tested(at)}
    for source in _holding(inference, target, symbol.name):
        if source in files or os.path.dirname(source.path) in folders:
            yield from (at for at in quoted(source) if introspection.reads_as_code(at, bool(symbol.parents)))
    users, listing = {home, *(row.location.source for row in found.items)}, modules_listed(inference, target)
    for at in calls:
        shows_it = at.text.endswith("repr(") and at.source in users and (not symbol.parents or quoted(home))
        if shows_it or at.source in listing:
            yield at


def in_templates(ctx: Context, member: Target, found: References) -> list[Location]:
    """As in `"{{ cart.total }}"`, in a string or in a file that is no document."""
    if not (member.symbol.parents and conventions_of(member.source.path).has_templates):
        return []
    texts = (at for at, other in found.left if other.reason in ("string", "text", "markup", "language"))
    used = (at for at in texts if is_member(*at) and in_template_expression(*at))
    return [at for at in used if not is_documentation(ctx.project_path(at.path))]

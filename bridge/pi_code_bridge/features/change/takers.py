"""The code that a function, class or object is given to. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ...analysis.inference import Inference, Instance, Value
from ...analysis.occurrences import occurrences_in
from ...analysis.references.origins import outside_makers
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Target
from ...core.usage import Call
from ...syntax.conventions import conventions_of
from ...syntax.import_text import is_only_looked_into
from ...syntax.surroundings import dotted_names, is_object_key, word_counts
from ...workspace.languages import family_of
from ...workspace.paths import is_built, is_vendored


def own_code_with(inference: Inference, near: Target, text: str) -> list[Source]:
    """The project's own code, in the same language."""
    snapshot = inference.namespaces.snapshot
    sources = snapshot.containing(text.encode(errors="replace"), family=family_of(near.source.path)).items
    paths = ((one, snapshot.project_path(one.path)) for one in sources)
    return [one for one, path in paths if not (is_built(path) or is_vendored(path))]


def callees_given(inference: Inference, argument: Location) -> Iterator[Target]:
    """The project's functions and types whose call has it in an argument."""
    source, span = argument
    for call in inference.catalog.usage(source, (span,)).calls:
        if any(one.value.covers(span) for one in call.arguments):
            yield from own_callees(inference, source, call)


def own_callees(inference: Inference, source: Source, call: Call) -> Iterator[Target]:
    for callee in inference.values(source, (*call.receiver, call.name), call.name_span.start):
        if isinstance(callee, Target) and callee.source.path in inference.namespaces.snapshot.entries:
            yield callee


def library_given(inference: Inference, member: Target) -> str | None:
    """A library's function that is given its type, or an object of it, and so may call it."""
    rules, owner = conventions_of(member.source.path), inference.hierarchy.owner(member)
    if rules.trusts_types or not owner or member.symbol.name.startswith(("_", "#")):
        return None
    for source, call in calls_given(inference, owner):
        makers = outside_makers(inference, source, (*call.receiver, call.name), call.name_span.start)
        if not all(rules.is_plain_taker(one.name) for one in makers) or rules.is_global_taker(call.callee):
            return call.callee
    return None


def calls_given(inference: Inference, owner: Target) -> Iterator[tuple[Source, Call]]:
    """Those that are given an object of the type, or the type: as a value, or in angle brackets."""
    heirs = inference.hierarchy.heirs(owner)
    for source, call in (pair for heir in heirs for pair in _calls_near(inference, heir)):
        given = (inference.values(source, one.chain, call.name_span.start) for one in call.arguments)
        types = Span(call.name_span.end, (call.argument_list or call.name_span).start)
        if owner.symbol.name in word_counts(source, types) or any(_is_one_of(heirs, one) for one in given):
            yield source, call


def is_in_literal_handed_on(inference: Inference, method: Target) -> bool:
    """Its JavaScript object has no name, or is used as a whole, so code that is not seen may call it."""
    (home, symbol), facts = method, inference.catalog.facts(method.source)
    if family_of(home.path) != "javascript" or symbol.kind not in CALLABLE_KINDS:
        return False
    if not is_object_key(*method.location) or any(one.span == symbol.name_span for one in facts.exports):
        return False
    if not symbol.parents:
        return True
    holder = symbol.parents[-1]
    for source in own_code_with(inference, method, holder):
        for use in occurrences_in(source, inference.catalog.facts(source), holder):
            if use.in_code and use.role == "use" and not is_only_looked_into(*use.location):
                return True
    return False


def _calls_near(inference: Inference, owner: Target) -> Iterator[tuple[Source, Call]]:
    """In the definitions that name the type."""
    catalog, name = inference.catalog, owner.symbol.name
    for source in own_code_with(inference, owner, name):
        around = (catalog.facts(source).enclosing(at.start) for at in catalog.occurrences(source, name))
        whole = Span(0, len(source.data))  # a variable of the file is seen in all of it
        if spans := sorted({one.span if one and one.kind not in VALUE_KINDS else whole for one in around}):
            yield from ((source, call) for call in catalog.usage(source, tuple(spans)).calls)


def _is_one_of(types: Sequence[Target], values: Sequence[Value]) -> bool:
    """The type itself, or an object of it."""
    return any((one.type if isinstance(one, Instance) else one) in types for one in values)


def metaclasses(inference: Inference, lineage: Sequence[Target]) -> Iterator[Target]:
    for source, symbol in lineage:
        for offset, names in dotted_names(source, Span(symbol.span.start, (symbol.body or symbol.span).start)):
            for one in inference.namespaces.dotted(source, names, offset):
                if isinstance(one, Target) and one.symbol.kind in TYPE_KINDS and inference.hierarchy.is_metaclass(one):
                    yield from inference.hierarchy.lineage(one)


def subclass_listings(inference: Inference, lineage: Sequence[Target]) -> Iterator[Location]:
    """Where one of these types collects those that extend it."""
    if not lineage or not (rules := conventions_of(lineage[0].source.path)).introspects:
        return
    hooks = [one for owner in lineage for one in inference.hierarchy.own_members(owner, "__init_subclass__")]
    for metaclass in metaclasses(inference, lineage):
        hooks += inference.hierarchy.constructors(metaclass)
    yield from filter(None, map(rules.collection_of_classes, hooks))
    for source in own_code_with(inference, lineage[0], ".__subclasses__("):
        for span in inference.catalog.occurrences(source, "__subclasses__"):
            values = inference.values(source, inference.catalog.uses(source, (span,))[span].receiver, span.start)
            if _is_one_of(lineage, values):
                yield Location(source, span)

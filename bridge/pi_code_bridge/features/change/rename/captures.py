"""The code that would begin to find a symbol under its new name. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ....analysis.flows import Flows
from ....analysis.inference import Inference, Instance
from ....analysis.lookups import looked_up_on
from ....analysis.mentioning import own_code_with
from ....analysis.namespaces import targets_among
from ....analysis.occurrences import occurrences_in
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Source
from ....core.symbols import Target
from ....core.usage import Chain
from ....syntax.conventions import conventions_of
from ....syntax.surroundings import is_called, is_qualified, names_package
from ....workspace.languages import language_of


def captures(inference: Inference, target: Target, edited: Sequence[Location], new: str) -> tuple[Gap, ...]:
    rules, hierarchy = conventions_of(target.source.path), inference.hierarchy
    if rules.runs_unasked(target.symbol._replace(name=new)):
        return (Gap("called_by_language", subject=new),)
    owner = hierarchy.owner(target) if target.symbol.is_member else None
    if not owner:
        return ()
    near = unique((*(at.source for at in edited), *own_code_with(inference, owner, owner.symbol.name)))
    if rules.trusts_types:
        hidden = _uses_it_would_hide(inference, target, hierarchy.implementer(owner), near, new)
        return gaps_at("hides_member", unique(at.place for at in hidden), new)
    flows = Flows(inference)

    def is_ours(at: Location, receiver: Chain) -> bool:
        if owner in inference.values(at.source, receiver, at.span.start):
            return True
        return any(owner in hierarchy.lineage(one) for one in flows.arriving(at.source, receiver, at.span.start))

    asking = (pair for source in near for pair in _asking_for(inference, source, new))
    return gaps_at("asked_for_already", unique(at.place for at, receiver in asking if is_ours(at, receiver)), new)


def _uses_it_would_hide(
    inference: Inference, member: Target, owner: Target, near: Sequence[Source], name: str
) -> Iterator[Location]:
    """Those of a member that the type has from a library: by a base, a trait or a dereference."""
    hierarchy, language = inference.hierarchy, language_of(member.source.path)
    rules, bases = conventions_of(owner.source.path), hierarchy.unknown_bases(owner)
    may_have_it = rules.may_be_lent(owner, name) or any(rules.may_have_member(at.text, name) for at in bases)
    for source in own_code_with(inference, owner, name):
        words = occurrences_in(source, inference.catalog.facts(source), name)
        used = (one.location for one in words if one.in_code and not one.in_import and not names_package(*one.location))
        spans = tuple(at.span for at in used if is_qualified(*at))
        for span, use in inference.catalog.uses(source, spans).items() if spans else ():
            if language and language.methods_apart and is_called(source, span) == (member.symbol.kind == "field"):
                continue
            values = inference.values(source, use.receiver, span.start)
            types = targets_among([one.type if isinstance(one, Instance) else one for one in values if one])
            is_ours = any(owner in hierarchy.lineage(one) and not hierarchy.lookup(one, name) for one in types)
            if is_ours or (may_have_it and source in near and not all(values)):
                yield Location(source, span)


def _asking_for(inference: Inference, source: Source, name: str) -> Iterator[tuple[Location, Chain]]:
    """Each with its receiver. A call is left out: on a type that lacks the member it can only be waiting for it."""
    if not source.holds(name.encode()):
        return
    words = occurrences_in(source, inference.catalog.facts(source), name)
    members = tuple(
        one.location.span for one in words if one.in_code and one.is_member and not is_called(*one.location)
    )
    for span, use in inference.catalog.uses(source, members).items() if members else ():
        yield Location(source, span), use.receiver
    for word in words:
        literal = word.facts.string_at(word.location.span.start)
        if literal and (receiver := looked_up_on(inference.namespaces, language_of(source.path), source, literal)):
            yield word.location, receiver

"""The code that would begin to find a symbol under its new name. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ....analysis.flows import Flows
from ....analysis.inference import Inference
from ....analysis.lookups import looked_up_on
from ....analysis.mentioning import own_code_with
from ....analysis.occurrences import occurrences_in
from ....core.found import unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Location, Source
from ....core.symbols import Target
from ....core.usage import Chain
from ....syntax.conventions import conventions_of
from ....syntax.surroundings import is_called
from ....workspace.languages import language_of


def captures(inference: Inference, target: Target, edited: Sequence[Location], new: str) -> tuple[Gap, ...]:
    rules, hierarchy = conventions_of(target.source.path), inference.hierarchy
    if rules.runs_unasked(target.symbol._replace(name=new)):
        return (Gap("called_by_language", subject=new),)
    owner = hierarchy.owner(target) if target.symbol.is_member and not rules.trusts_types else None
    if not owner:
        return ()
    flows = Flows(inference)

    def is_ours(at: Location, receiver: Chain) -> bool:
        if owner in inference.values(at.source, receiver, at.span.start):
            return True
        return any(owner in hierarchy.lineage(one) for one in flows.arriving(at.source, receiver, at.span.start))

    near = unique((*(at.source for at in edited), *own_code_with(inference, owner, owner.symbol.name)))
    asking = (pair for source in near for pair in _asking_for(inference, source, new))
    return gaps_at("asked_for_already", unique(at.place for at, receiver in asking if is_ours(at, receiver)), new)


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

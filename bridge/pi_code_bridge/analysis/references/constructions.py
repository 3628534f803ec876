"""The calls that run a constructor without spelling its name."""

from collections.abc import Iterator, Sequence

from ...core.found import Found, merged, unique
from ...core.gaps import Gap
from ...core.source import Location
from ...core.symbols import Target
from ...core.usage import SELF, Binding
from ...syntax.invocations import initialization
from ...syntax.mentions import only_names_type
from ...syntax.unwrapping import after, hits
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from ..hierarchy import Hierarchy
from ..inference import Inference
from .records import Certainty, Reference
from .search import account

_MAX_CONSTRUCTED = 40  # for a question; each takes a search of its own


async def constructions(
    ctx: Context, hierarchy: Hierarchy, owner: Target, constructor: Target, is_question: bool
) -> Found[Reference]:
    """Those of the class and of the classes that inherit the constructor, and the likes of `super(…)` and `cls(…)`."""
    heirs = await in_thread(hierarchy.heirs, owner)
    inheriting = await in_thread(lambda: [one for one in heirs if hierarchy.runs(one, constructor, owner)])
    unnamed = await in_thread(lambda: list(_unnamed(Inference(hierarchy), owner, constructor, heirs, inheriting)))
    if owner.symbol.name == constructor.symbol.name:
        return Found(unnamed)
    searched = inheriting[:_MAX_CONSTRUCTED] if is_question else inheriting
    uses = merged([await account(ctx, heir) for heir in searched])
    rows = await in_thread(lambda: [row._replace(role="call") if _is_made_generic(row) else row for row in uses.items])
    passed_on = await in_thread(lambda: [row for row in rows if _is_passed_on(row)])
    # To a question these are rows, as where a function is handed on. A change cannot follow them.
    unseen = inheriting[len(searched) :] if is_question else passed_on
    places = tuple(one.location.place for one in unseen)
    gaps = [Gap("runs_for_subclass", places, subject=constructor.symbol.name)] if places else []
    calls = (row for row in rows if row.role == "call")
    return uses.with_items((*calls, *unnamed, *(passed_on if is_question else ())), *gaps)


def _is_made_generic(row: Reference) -> bool:
    """As in Python's `Cart[int](1)`."""
    source, span = row.location
    is_subscripted = source.path.endswith(".py") and source.data.startswith(b"[", span.end)
    return row.role == "use" and is_subscripted and initialization(source, span) is not None


def _is_passed_on(row: Reference) -> bool:
    return row.role == "use" and not (family_of(row.location.path) and only_names_type(*row.location))


def _unnamed(
    inference: Inference, owner: Target, constructor: Target, heirs: Sequence[Target], inheriting: Sequence[Target]
) -> Iterator[Reference]:
    hierarchy, language = inference.hierarchy, language_of(owner.source.path)
    if not language:
        return
    if owner.symbol.kind == "enum":  # each constant is made by a constructor
        for member in (one for one in hierarchy.members(owner) if one.symbol.kind == "member"):
            is_only = len(hierarchy.constructors(owner)) == 1
            yield Reference(member.location, "structural", "call", owner.symbol, "confirmed" if is_only else "likely")
    # In a base, `cls(…)` makes whichever class it is called on.
    is_polymorphic = owner.symbol.name != constructor.symbol.name
    makers = unique(above for one in inheriting for above in hierarchy.lineage(one)) if is_polymorphic else [owner]
    for holder in unique((*heirs, *makers)):
        source, facts = holder.source, hierarchy.namespaces.scopes(holder.source).facts
        for hit in hits(language.constructs_unnamed.encode(), source, holder.symbol.span):
            span = hit.at(hit.match.lastgroup or 0).span
            if not facts.in_code(span.start) or inference.type_around(source, span.start) != holder:
                continue
            is_of_base = hit.match.lastgroup == "base"
            inherits = holder != owner and hierarchy.constructing(holder, inherited=True) == hierarchy.constructing(
                owner
            )
            if inherits if is_of_base else holder in makers:
                at = Location(source, span)
                sure: Certainty = "confirmed" if is_of_base or holder in inheriting else "dispatch"
                if certainty := _certainty(inference, owner, constructor, at, sure):
                    yield Reference(at, "structural", "call", facts.enclosing(span.start), certainty)


def _certainty(
    inference: Inference, owner: Target, constructor: Target, at: Location, sure: Certainty
) -> Certainty | None:
    if constructor not in (fitting := _fitting(inference, owner, constructor, at)):
        return None
    if _may_be_another_class(inference, at):
        call = inference.catalog.uses(at.source, (at.span,))[at.span].call
        return None if call and not inference.takes(constructor, call) else "possible"
    return "likely" if sum(not one.symbol.secondary for one in fitting) > 1 else sure


def _may_be_another_class(inference: Inference, word: Location) -> bool:
    """A variable that is called `cls` need not be the method's receiver, or stay so."""
    source, span = word

    def is_own(binding: Binding) -> bool:
        if binding.kind != "parameter":
            value = after(source, binding.name_span.end).rpartition(b"=")[2]
            return binding.value == (SELF, "__class__") or value.strip() == b"type(self)"
        function = inference.catalog.facts(source).enclosing(binding.name_span.start)
        signature = inference.signature(Target(source, function)) if function else None
        first = signature.parameters[:1] if signature else ()
        return any(one.kind == "receiver" and one.span.covers(binding.name_span) for one in first)

    return not all(map(is_own, inference.locals(source, word.text, span.start)))


def _fitting(inference: Inference, owner: Target, constructor: Target, at: Location) -> Sequence[Target]:
    """Of a type's overloaded constructors, those that take the call's arguments."""
    language = language_of(owner.source.path)
    if not (language and language.overloads):
        return [constructor]
    call = inference.call_at(at)
    return [one for one in inference.hierarchy.constructors(owner) if not call or inference.takes(one, call)]

"""Definitions that make themselves known as they load, so that no import shows their users. It belongs in a thread."""

from ....analysis.inference import Inference
from ....analysis.namespaces import targets_among
from ....core.symbols import TYPE_KINDS, Target
from ....syntax.moving import conventions
from ....workspace.languages import family_of


def is_collected(inference: Inference, target: Target) -> bool:
    """By one of the project's decorators, by a hook of a base, or by code that asks a base for its subclasses."""
    namespaces, (source, symbol) = inference.namespaces, target
    named = [(source, decorator.name, symbol.span.start) for decorator in symbol.decorators]
    bases = [one for one in inference.hierarchy.lineage(target) if one != target] if symbol.kind in TYPE_KINDS else []
    bases = [base for base in bases if base.source.path in namespaces.snapshot.entries]
    for one in (target, *bases):
        named += ((one.source, name, one.symbol.span.start) for name in conventions.metaclass_of(one))
    hooks = [
        hook for at, name, offset in named for hook in targets_among(namespaces.dotted(at, name.split("."), offset))
    ]
    hooks += (hook for base in bases for hook in targets_among(namespaces.inside(base, conventions.SUBCLASS_HOOK)))
    if any(map(conventions.keeps_what_it_gets, hooks)):
        return True
    if not bases:
        return False
    asking = namespaces.snapshot.containing(conventions.LISTS_SUBCLASSES, family=family_of(source.path)).items
    return any(conventions.asks_for_subclasses(one, base) for one in asking for base in bases)

"""Members that code asks for by a string. It belongs in a thread."""

from ..core.source import Source, Span
from ..core.usage import UNKNOWN, Chain
from ..workspace.languages import Language, family_of
from .namespaces import Namespaces

_REFLECTING_TYPES = ("java", "go", "csharp")  # their lookups are made on a mirror of the type, not on the object


def looked_up_on(namespaces: Namespaces, language: Language | None, source: Source, literal: Span) -> Chain:
    """The receiver of `getattr(x, "name")` or `x.send("name")`, where the literal is that argument."""
    lookups = language.by_name if language else ()
    around = namespaces.scopes(source).at(literal.start)
    within = around[0].span if around else Span(0, len(source.data))
    if not any(source.data.find(name.encode(), *within) >= 0 for name in lookups):
        return ()
    for call in namespaces.catalog.usage(source, (literal,)).calls:
        position = next((at for at, one in enumerate(call.arguments[:2]) if one.value == literal), None)
        if call.name in lookups and position is not None:
            if family_of(source.path) in _REFLECTING_TYPES:
                return (UNKNOWN,)
            return (call.arguments[0].chain if position else call.receiver) or (UNKNOWN,)
    return ()

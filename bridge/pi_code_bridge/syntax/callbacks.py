"""Functions that are called with each item of a collection."""

from ..core.source import Source, Span
from ..core.usage import INDEX, Call, Chain
from ..workspace.languages import family_of
from .conventions import conventions_of


def items_given(source: Source, call: Call, callback: Span) -> tuple[Chain, int] | None:
    """With their offset, as in `items.forEach(callback)`, `map(callback, items)` and `sorted(items, key=callback)`."""
    given = next((one for one in call.arguments if one.value == callback), None)
    if not given:
        return None
    is_visitor = given == call.arguments[0] and call.name in conventions_of(source.path).visitors
    if not is_visitor and given.keyword != "key":
        return None
    others = [one for one in call.arguments if one != given and not one.keyword and one.chain]
    if others and family_of(source.path) == "python":
        return (*others[-1].chain, INDEX), others[-1].value.start
    return ((*call.receiver, INDEX), call.name_span.start) if call.receiver else None

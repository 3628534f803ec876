"""The Python code that is given a class as it is made. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ..core.source import Location, Span
from ..core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ..syntax.attribute_tables import table_asked_for
from ..syntax.listed_names import value_given
from ..syntax.surroundings import dotted_names
from .inference import Inference
from .namespaces import targets_among


def metaclasses(inference: Inference, lineage: Sequence[Target]) -> Iterator[Target]:
    for source, symbol in lineage:
        for offset, names in dotted_names(source, Span(symbol.span.start, (symbol.body or symbol.span).start)):
            for one in inference.namespaces.dotted(source, names, offset):
                if isinstance(one, Target) and one.symbol.kind in TYPE_KINDS and inference.hierarchy.is_metaclass(one):
                    yield from inference.hierarchy.lineage(one)


def class_makers(inference: Inference, made: Target) -> Iterator[Target]:
    """Its metaclass's constructors, its bases' `__init_subclass__`, and its decorators."""
    hierarchy, (source, symbol) = inference.hierarchy, made
    lineage = hierarchy.lineage(made)
    yield from (one for metaclass in metaclasses(inference, lineage) for one in hierarchy.constructors(metaclass))
    yield from (one for base in lineage[1:] for one in hierarchy.own_members(base, "__init_subclass__"))
    for decorator in symbol.decorators:
        yield from targets_among(inference.namespaces.dotted(source, decorator.name.split("."), decorator.span.start))


def is_key_of_a_class_body(inference: Inference, literal: Location, made: Target | None) -> bool:
    """As in a metaclass's `body["run"]`, or in a table that its function then gives to `type`."""
    source, span = literal
    table, is_written = table_asked_for(source, span), source.data.startswith(b":", span.end)
    if not source.path.endswith(".py") or not (table or is_written):
        return False
    functions = (one for one in inference.namespaces.scopes(source).at(span.start) if one.kind in CALLABLE_KINDS)
    if (function := next(functions, None)) and _makes_a_class_from(inference, Target(source, function), table, span):
        return True
    makers = class_makers(inference, made) if made and table else ()
    return any(one.source == source and one.symbol.span.covers(span) for one in makers)


def _makes_a_class_from(inference: Inference, function: Target, table: str, key: Span) -> bool:
    """Without `table`, from the variable whose value has the key."""
    source, symbol = function
    words = tuple(filter(symbol.span.covers, inference.catalog.occurrences(source, "type")))
    calls = (one for one in inference.catalog.usage(source, words).calls if one.name_span in words) if words else ()
    for body in (source.text(one.arguments[2].value) for one in calls if len(one.arguments) == 3):
        bindings = inference.locals(source, body, key.start) if not table else ()
        values = filter(None, (value_given(source, one.name_span) for one in bindings))
        if body == table or any(value.covers(key) for value in values):
            return True
    return False

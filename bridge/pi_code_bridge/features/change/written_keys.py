"""Whether the code writes out all keys of a Python dict. It belongs in a thread."""

from collections.abc import Iterator

from ...analysis.inference import Inference
from ...analysis.namespaces import targets_among
from ...core.source import Location, Span
from ...core.usage import chain_of
from ...syntax.keyword_tables import is_written_out, origins_of_additions, origins_of_literal
from ...syntax.listed_names import value_given


def has_written_keys(inference: Inference, table: Location) -> bool:
    """In a literal, or as the keywords of the calls that it passes on. Those get rows of their own."""
    for one in (tables := [table]):
        for origin in _origins(inference, one):
            if not origin:
                return False
            if origin not in tables:
                tables.append(origin)
    return True


def _origins(inference: Inference, table: Location) -> Iterator[Location | None]:
    """The other tables whose keys it has. None stands for keys that are computed."""
    source, span = table
    if is_written_out(source, span):
        yield from (one and Location(source, one) for one in origins_of_literal(source, span))
        return
    chain = chain_of(table.text.split("."))
    bound = [(file, one) for file, bindings in inference.bindings_of(source, chain, span.start) for one in bindings]
    names = [Location(file, one.name_span) for file, one in bound]
    names = names or [one.location for one in targets_among(inference.namespaces.dotted(source, chain, span.start))]
    if not names:
        yield None
    for file, name in (at for at in names if not at.source.data.endswith(b"**", 0, at.span.start)):
        yield (value := value_given(file, name)) and Location(file, value)
    scope = bound[0][1].scope if bound and len(chain) == 1 else Span(0, len(source.data))
    yield from (one and Location(source, one) for one in origins_of_additions(source, table.text, scope))

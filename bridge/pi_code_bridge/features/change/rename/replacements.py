"""The functions that take another's place, as a test's fakes do, and so get its keywords. It belongs in a thread."""

from collections.abc import Iterable, Iterator

from ....analysis.inference import Inference
from ....analysis.keywords import named_parameter
from ....analysis.namespaces import targets_among
from ....analysis.references import Reference
from ....core.source import Location
from ....syntax.operands import names_in
from ....syntax.surroundings import is_assigned
from ....syntax.unwrapping import statement_at
from ..clashes import code_around


def replacements_taking(inference: Inference, uses: Iterable[Reference], parameter: str) -> Iterator[Location]:
    """Each with such a parameter, where the function is patched or assigned to, or a mock there gets a side effect."""
    for at in (row.location for row in uses if row.role == "use" and row.location.path.endswith(".py")):
        source, span = at
        if is_assigned(source, span) or not inference.catalog.facts(source).in_code(span.start):
            around = code_around(inference, at).span
            for word in (span, *filter(around.covers, inference.catalog.occurrences(source, "side_effect"))):
                rest = statement_at(source, word.start)._replace(start=word.end)
                yield from _functions_taking(inference, Location(source, rest), parameter)


def _functions_taking(inference: Inference, code: Location, parameter: str) -> Iterator[Location]:
    """Lambdas, and functions that the code names."""
    source = code.source
    for word, span in names_in(*code):
        own = inference.locals(source, word, span.start) if word == parameter else ()
        yield from (Location(source, one.name_span) for one in own if code.span.covers(one.name_span))
        for function in targets_among(inference.values(source, (word,), span.start)):
            if function.symbol.kind == "function" and named_parameter(inference, function, parameter):
                yield function.location

"""Where a variable or a parameter is read. It belongs in a thread."""

import re
from collections.abc import Iterator

from ..core.source import Location, Source
from ..core.symbols import Target
from ..core.usage import Binding, Parameter
from ..syntax.surroundings import is_member
from .inference import Inference

_SET = re.compile(rb" *=(?!=)")


def reads_of(inference: Inference, source: Source, variable: Binding) -> Iterator[Location]:
    facts = inference.catalog.facts(source)
    for span in filter(variable.scope.covers, inference.catalog.occurrences(source, variable.name)):
        is_set = span == variable.name_span or _SET.match(source.data, span.end)
        if facts.in_code(span.start) and not (is_set or is_member(source, span)):
            yield Location(source, span)


def reads_of_parameter(inference: Inference, function: Target, parameter: Parameter) -> list[Location] | None:
    """None for one without a name of its own, such as a pattern."""
    own = inference.locals(function.source, parameter.name, parameter.span.start) if parameter.name else ()
    variable = next((one for one in own if one.kind == "parameter"), None)
    return list(reads_of(inference, function.source, variable)) if variable else None

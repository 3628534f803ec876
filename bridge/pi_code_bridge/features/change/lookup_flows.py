"""Where the name of a Python lookup comes from, and where its result goes. It belongs in a thread."""

from collections.abc import Iterator, Sequence

from ...analysis.arguments import assign
from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...analysis.namespaces import targets_among
from ...core.source import Location, Source, Span
from ...core.symbols import Target
from ...core.usage import SELF, Binding, Call, chain_of
from ...syntax.listed_names import is_given_strings, is_strings, list_drawn_from
from ...syntax.literals import is_plain_string
from ...syntax.results import fate_of
from ...syntax.surroundings import is_called, is_member
from ...workspace.paths import shared_folders
from .clashes import function_around
from .takers import callees_given

_MAX_RETURNS = 1
_MAX_FILES = 6  # in which the callers of a function that returns it are read


def is_result_run(inference: Inference, value: Location, depth: int = 0) -> bool:
    """It is called in its function, by one that it is given to, or by a caller that it is returned to."""
    fate, function = fate_of(*value), function_around(inference.catalog.facts(value.source), value.span)
    if fate != "returned" or not function or depth > _MAX_RETURNS:
        return fate == "called" or any(_calls_a_parameter(inference, one) for one in callees_given(inference, value))
    returning = Target(value.source, function)
    naming = own_code_with(inference, returning, f"{function.name}(")
    nearest = sorted(naming, key=lambda one: (one != value.source, -shared_folders(one.path, value.path)))
    calls = ((at, its.argument_list) for at, its in _namings(inference, returning, nearest[:_MAX_FILES]) if its)
    results = (Location(at.source, Span(at.span.start, given.end)) for at, given in calls if given)
    return any(is_result_run(inference, at, depth + 1) for at in results)


def _calls_a_parameter(inference: Inference, function: Target) -> bool:
    signature, (source, symbol) = inference.signature(function), function
    names = [one.name for one in signature.parameters if one.kind != "receiver"] if signature else []
    uses = (span for name in names for span in inference.catalog.occurrences(source, name))
    return any(is_called(source, span) and not is_member(source, span) for span in filter(symbol.span.covers, uses))


def is_only_given_strings(inference: Inference, source: Source, parameter: Binding) -> bool:
    """By all that call a function of its name, and there are some."""
    symbol = function_around(inference.catalog.facts(source), parameter.name_span)
    if not symbol or symbol.decorators or symbol.name.endswith("__"):
        return False
    function = Target(source, symbol)
    if parameter.kind != "parameter" or not (signature := inference.signature(function)):
        return False

    def gives_a_string(at: Location, call: Call | None) -> bool:
        given = assign(call, signature).given if call else ()
        values = [one.value for one, taker in given if taker and taker.name == parameter.name]
        string_at = inference.catalog.facts(at.source).string_at
        return bool(values) and is_plain_string(at.source, string_at(values[0].start), values[0])

    calling = own_code_with(inference, function, f"{symbol.name}(")
    given = (gives_a_string(at, call) for at, call in _namings(inference, function, calling))
    return next(given, False) and all(given)


def _namings(
    inference: Inference, function: Target, sources: Sequence[Source]
) -> Iterator[tuple[Location, Call | None]]:
    """The uses of its name, whatever they mean. Outside its own file, only the calls."""
    catalog = inference.catalog
    for source in sources:
        facts = catalog.facts(source)
        defining = {one.name_span for one in facts.symbols}
        words = (one for one in catalog.occurrences(source, function.symbol.name) if one not in defining)
        wanted = (one for one in words if source == function.source or is_called(source, one))
        spans = tuple(one for one in wanted if facts.in_code(one.start))
        uses = catalog.uses(source, spans).items() if spans else ()
        yield from ((Location(source, span), use.call) for span, use in uses)


def is_drawn_from_strings(inference: Inference, source: Source, name: Span) -> bool:
    """As under `if name in self.verbs`, where that is a list of strings."""
    if not (listed := list_drawn_from(source, name)):
        return False
    if is_strings(source, listed):
        return True
    chain = chain_of(source.text(listed).split("."))
    groups = [group for group in inference.bindings_of(source, chain, listed.start) if group[1]]
    if len(chain) == 1 and not groups:
        meant = targets_among(inference.namespaces.at(source, chain[0], listed.start))
        groups = [(one.source, inference.bindings_of_definition(one)) for one in meant]
    elif chain[0] == SELF and (owner := inference.type_around(source, listed.start)):
        groups += inference.reassignments(owner, chain[-1])
    given = [is_given_strings(file, one.name_span) for file, bindings in groups for one in bindings]
    return bool(given) and all(given)

"""Calls such as `getattr(self, name)`, where no string gives a word of the name. It belongs in a thread."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...analysis.arguments import assign
from ...analysis.inference import Inference
from ...analysis.mentioning import own_code_with
from ...core.source import Location, Source, Span
from ...core.symbols import Target
from ...core.usage import SELF, Binding, Call, chain_of
from ...core.words import parts_of
from ...syntax import surroundings
from ...syntax.introspection import is_mangled, without_holes
from ...syntax.listed_names import is_given_strings, is_strings, list_drawn_from
from ...syntax.literals import content_of, is_plain_string
from ...syntax.operands import names_in
from ...syntax.results import fate_of_result
from ...workspace.languages import language_of
from .clashes import function_around

_MAX_RETURNS = 1
_LETTERS: dict[str, Callable[[str], bool]] = {
    "upper": str.isupper,
    "lower": str.islower,
    "__name__": lambda name: name[0].isupper(),
}


class Lookup(NamedTuple):
    at: Location
    is_run: bool  # the result is called: here, or by a caller that it is returned to
    is_asked: bool  # the name comes from a parameter
    may_be_private: bool  # an underscore goes into the name
    is_built: bool  # the name is put together in a string
    is_private: bool  # it is sure to start with that underscore
    made_by: str  # `upper`, `lower` or `__name__`, where the name is made from another
    is_listed: bool  # the name is one of the project's strings
    is_returned: bool

    def may_find(self, inference: Inference, member: Target) -> bool:
        name = member.symbol.name
        if self.is_private and not name.startswith("_"):
            return False
        return not self.is_listed or any(own_code_with(inference, member, f"{q}{name}{q}") for q in "'\"")

    def may_run(self, inference: Inference, method: Target, is_used: bool) -> bool:
        name = method.symbol.name
        if self.is_run or self.is_built or not self.made_by:
            return self.is_run or self.is_listed or (self.is_built and not is_mangled(name))
        if is_used and len(parts_of(name)) > 1 and self.made_by != "__name__" and self.is_returned:
            # It has callers of its own, and such a name hardly comes from outside.
            is_spelled = any(own_code_with(inference, method, one) for one in other_spellings(name))
            return is_spelled and _LETTERS[self.made_by](name)
        return _LETTERS[self.made_by](name)


def other_spellings(name: str) -> set[str]:
    words = parts_of(name)
    capitals = [word.capitalize() for word in words]
    return {"_".join(words).upper(), "-".join(words), "".join(capitals), "_".join(capitals)} - {name}


def own_lookups(inference: Inference, owner: Target, member: Target) -> Iterator[Lookup]:
    """Those on `self` in the type's own body that may find the member."""
    (source, symbol), language = owner, language_of(owner.source.path)
    if not (language and language.by_name) or source.path not in inference.namespaces.snapshot.entries:
        return
    spans = tuple(filter(symbol.span.covers, inference.catalog.occurrences(source, language.by_name[0])))
    for call in inference.catalog.usage(source, spans).calls if spans else ():
        is_on_self = call.name_span in spans and [one.chain for one in call.arguments[:1]] == [(SELF,)]
        if is_on_self and (lookup := open_lookup(inference, source, call)) and lookup.may_find(inference, member):
            yield lookup


def open_lookup(inference: Inference, source: Source, call: Call) -> Lookup | None:
    """None where a string gives a word of the name."""
    argument, edges = call.arguments[:2][-1], inference.catalog.facts(source).strings
    name = argument.value
    bound = [one for word, at in names_in(source, name) for one in inference.locals(source, word, at.start)]
    lines = [source.line_span(source.line_of(one.name_span.start)) for one in bound if one.kind == "variable"]
    strings = map(Span, edges[::2], edges[1::2])
    near = [one for one in strings if any(span.start <= one.start < span.end for span in (name, *lines))]
    if not call.argument_list or any(parts_of(without_holes(source.text(content_of(source, one)))) for one in near):
        return None
    is_first = bool(near) and (near[0].start == name.start or source.data.endswith(b"= ", 0, near[0].start))
    may_be_private = is_first and source.text(content_of(source, near[0])).startswith("_")
    has_one_value = len(lines) == 1 and not any(one.choices for one in bound if one.kind == "variable")
    made = (argument.chain, *(one.value for one in bound))
    at, is_python = Location(source, call.name_span), source.path.endswith(".py")
    is_variable = len(argument.chain) == len(bound) == 1
    is_given = is_variable and is_python and _is_only_given_strings(inference, source, bound[0])
    return Lookup(
        at,
        is_run=surroundings.is_called(source, call.argument_list) or (is_python and _is_run(inference, at)),
        is_asked=argument.chain[:1] != (SELF,) and any(one.kind == "parameter" for one in bound),
        may_be_private=may_be_private,
        is_built=bool(near),
        is_private=may_be_private and has_one_value,
        made_by=next((step for chain in made for step in reversed(chain) if step in _LETTERS), ""),
        is_listed=is_given or (is_python and _is_listed(inference, source, name)),
        is_returned=is_python and fate_of_result(*at) == "returned",
    )


def _is_run(inference: Inference, call: Location, depth: int = 0) -> bool:
    fate, function = fate_of_result(*call), function_around(inference.catalog.facts(call.source), call.span)
    if fate != "returned" or not function or depth > _MAX_RETURNS:
        return fate == "called"
    callers = (at for at, its in _namings(inference, Target(call.source, function)) if its)
    return any(_is_run(inference, at, depth + 1) for at in callers)


def _is_only_given_strings(inference: Inference, source: Source, parameter: Binding) -> bool:
    """Of a private function, by all that call one of its name."""
    function = function_around(inference.catalog.facts(source), parameter.name_span)
    signature = inference.signature(Target(source, function)) if function else None
    if not (function and signature and parameter.kind == "parameter") or function.decorators:
        return False
    if not function.name.startswith("_") or function.name.endswith("__"):
        return False

    def gives_a_string(at: Location, call: Call | None) -> bool:
        given = assign(call, signature).given if call else ()
        values = [one.value for one, taker in given if taker and taker.name == parameter.name]
        string_at = inference.catalog.facts(at.source).string_at
        return bool(values) and is_plain_string(at.source, string_at(values[0].start), values[0])

    namings = [gives_a_string(at, call) for at, call in _namings(inference, Target(source, function))]
    return bool(namings) and all(namings)


def _namings(inference: Inference, function: Target) -> Iterator[tuple[Location, Call | None]]:
    """The uses of its name, whatever they mean."""
    catalog, name = inference.catalog, function.symbol.name
    for source in own_code_with(inference, function, name):
        facts = catalog.facts(source)
        defining = {one.name_span for one in facts.symbols}
        spans = tuple(
            one for one in catalog.occurrences(source, name) if facts.in_code(one.start) and one not in defining
        )
        yield from ((Location(source, span), use.call) for span, use in catalog.uses(source, spans).items())


def _is_listed(inference: Inference, source: Source, name: Span) -> bool:
    if not (listed := list_drawn_from(source, name)):
        return False
    if is_strings(source, listed):
        return True
    chain = chain_of(source.text(listed).split("."))
    groups = [group for group in inference.bindings_of(source, chain, listed.start) if group[1]]
    if len(chain) == 1 and not groups:
        meant = inference.namespaces.at(source, chain[0], listed.start)
        groups = [(one.source, inference.bindings_of_definition(one)) for one in meant if isinstance(one, Target)]
    elif chain[0] == SELF and (owner := inference.type_around(source, listed.start)):
        groups += inference.reassignments(owner, chain[-1])
    given = [is_given_strings(file, one.name_span) for file, bindings in groups for one in bindings]
    return bool(given) and all(given)

"""Where a script uses a function's module or literal as a whole, so that calls need not name it.

It belongs in a thread.
"""

import re
from collections.abc import Iterator, Sequence

from ....analysis.inference import Inference
from ....analysis.mentioning import own_code_with
from ....analysis.namespaces import Module
from ....analysis.occurrences import occurrences_in
from ....core.found import unique
from ....core.source import Location, Source
from ....core.symbols import VALUE_KINDS, Target
from ....syntax.mentions import hands_out_members, lists_values
from ....syntax.surroundings import is_object_key, is_type_key
from ....workspace.languages import family_of

_NAMED_MODULE = re.compile(rb"\bexport\s*\*\s*as\s+([\w$]+)")


def uses_of_its_table(inference: Inference, function: Target, family: Sequence[Target]) -> Iterator[Location]:
    source, symbol = function
    if family_of(source.path) != "javascript":
        return
    if not symbol.parents and symbol.exported:
        yield from filter(hands_out_members, _mentions_of_module(inference, function))
    elif symbol.parents and (is_object_key(*function.location) or (symbol.kind == "function" and not symbol.local)):
        # Where a type declares the member, the calls through that type are among its uses.
        is_declared = any(is_type_key(*one.location) for one in family)
        yield from filter(lists_values if is_declared else hands_out_members, _mentions_of_literal(inference, function))


def _mentions_of_literal(inference: Inference, method: Target) -> Iterator[Location]:
    """Or of a TypeScript namespace."""
    name, namespaces = method.symbol.parents[-1], inference.namespaces
    holders = [
        Target(method.source, one)
        for one in inference.catalog.facts(method.source).symbols
        if one.name == name
        and one.kind in (*VALUE_KINDS, "namespace", "module")
        and one.span.covers(method.symbol.span)
    ]
    for source in own_code_with(inference, method, name) if holders else ():
        if source == method.source or holders[0] in namespaces.imported(source, name):
            yield from _mentions(inference, source, name)


def _mentions_of_module(inference: Inference, function: Target) -> Iterator[Location]:
    """Also of one that passes the function on."""
    namespaces = inference.namespaces
    importing = unique(one for word in (" as ", "require(") for one in own_code_with(inference, function, word))
    variables = [
        (source, here)
        for source in importing
        for statement in inference.catalog.facts(source).imports
        for there, here in statement.names
        if there == "*" != here
    ]
    for name in unique(one.decode() for source in importing for one in _NAMED_MODULE.findall(source.data)):
        variables += ((source, name) for source in own_code_with(inference, function, name))
    for source, name in unique(variables):
        modules = (one for one in namespaces.imported(source, name) if isinstance(one, Module))
        is_the_function = function in namespaces.imported(source, name)  # as after `module.exports = f`
        if not is_the_function and any(function in namespaces.inside(one, function.symbol.name) for one in modules):
            yield from (at for at in _mentions(inference, source, name) if not _is_local(inference, at))


def _mentions(inference: Inference, source: Source, name: str) -> Iterator[Location]:
    words = occurrences_in(source, inference.catalog.facts(source), name)
    return (one.location for one in words if one.in_code and one.role == "use" and not one.is_member)


def _is_local(inference: Inference, at: Location) -> bool:
    return bool(inference.locals(at.source, at.text, at.span.start))

"""What a base extends where it is no type's name, but a call or a variable. It belongs in a thread."""

from collections.abc import Sequence

from ..core.source import Source
from ..core.symbols import TYPE_KINDS, VALUE_KINDS, Target
from ..core.usage import LITERAL, UNKNOWN, Call, TypeName
from ..syntax.surroundings import dotted_names, may_bind
from .namespaces import Meaning, Namespaces, targets_among

_WITH_METACLASS = "with_metaclass"  # as in six and future


def computed_bases(namespaces: Namespaces, source: Source, base: TypeName, meant: Sequence[Meaning]) -> list[Target]:
    """The ancestors that a call shows, where the call is the base or the value of the variable that it `meant`."""
    variables = (one for one in targets_among(meant) if one.symbol.kind in VALUE_KINDS)
    places = [(source, base.span)] if UNKNOWN in base.name else [(one.source, one.symbol.span) for one in variables]
    ancestors = []
    for file, span in places:
        calls = (call for call in namespaces.catalog.usage(file, (span,)).calls if span.covers(call.name_span))
        if call := next(calls, None):
            ancestors += _extended_by(namespaces, file, call)
    return [one for one in ancestors if one.symbol.kind in TYPE_KINDS]


def _extended_by(namespaces: Namespaces, source: Source, call: Call) -> list[Target]:
    """`Base` in `Base.variant(…)`, `type("Name", (Base,), {})` and `mixin(Base)`."""

    def meant(names: Sequence[str]) -> list[Target]:
        return targets_among(namespaces.dotted(source, names, call.name_span.start)) if names else []

    if holders := meant(call.receiver):
        return holders
    inner = (one for callee in meant((*call.receiver, call.name)) for one in _types_in(namespaces, callee))
    made = [one for one in inner if extends_variable(namespaces, one)]
    is_mixin = made or call.name == _WITH_METACLASS
    given = call.arguments if is_mixin else [one for one in call.arguments[1:2] if one.chain == (LITERAL,)]
    names = (name for argument in given for name in dotted_names(source, argument.value))
    facts = namespaces.scopes(source).facts
    return [*made, *(one for offset, name in names if facts.in_code(offset) for one in meant(name))]


def _types_in(namespaces: Namespaces, function: Target) -> list[Target]:
    symbols = namespaces.scopes(function.source).facts.symbols
    return [Target(function.source, one) for one in symbols if one.bases and function.symbol.span.covers(one.span)]


def extends_variable(namespaces: Namespaces, one: Target) -> bool:
    """It is made in a function, from a class that the function is given."""
    return one.symbol.local and any(is_variable(namespaces, one.source, base) for base in one.symbol.bases)


def is_variable(namespaces: Namespaces, source: Source, base: TypeName) -> bool:
    bindings = namespaces.catalog.bindings(source, may_bind(source, base.name[0]))
    return any(one.name == base.name[0] for one in bindings)

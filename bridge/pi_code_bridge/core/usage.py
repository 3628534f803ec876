"""The facts that an outline does not need: parameters, calls, member accesses and bindings."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .source import Span

# An expression as the steps that lead to its value: `self.cart.items()[0]` is (SELF, "cart", "items", CALL, INDEX).
# `new Cart(1)` and `Cart{}` are ("Cart", CALL). Parentheses, `await`, `&`, `*`, `?` and `!` are no steps.
# A cast to `Cart` is ("Cart", CALL) too. `with open(p) as f` gives `f` ("open", CALL, "__enter__", CALL).
Chain = tuple[str, ...]
SELF = "<self>"  # the instance or class of the method around it, however the language spells that
SUPER = "<super>"
LITERAL = "<literal>"  # a string, number, list or the like, which is of a type that the language defines
UNKNOWN = "<unknown>"  # any other expression
CALL = "()"
INDEX = "[]"

# `attribute`: assigned through SELF, or declared in a type's body. `element`: takes each item of `value`.
BindingKind = Literal["parameter", "variable", "attribute", "element"]
# How a call can give it. A `receiver`, such as Python's `self`, is given by the call's receiver.
ParameterKind = Literal["receiver", "positional", "either", "keyword", "rest", "keywords"]


def chain_of(names: Sequence[str]) -> Chain:
    """Of a dotted name that was read from the text, without a parse."""
    return (SELF, *names[1:]) if names[0] in ("self", "this") else tuple(names)


class TypeName(NamedTuple):
    """A type as it is written. `A | None`, `Optional[A]`, `"A"`, `*A` and `&dyn A` are all `A`.

    `A[]` and `[]A` are LITERAL with the argument `A`. Any other expression, or a union as an argument, is UNKNOWN.
    """

    name: Chain
    span: Span  # of its last part
    arguments: tuple["TypeName", ...] = ()  # `User` in `Repo[User]`


class Argument(NamedTuple):
    span: Span  # with its keyword or spread mark
    value: Span
    keyword: str = ""
    spread: Literal["", "positional", "keywords"] = ""
    may_expand: bool = False  # it stands for as many arguments as it has results, as `g()` in Go's `f(g())`
    chain: Chain = ()  # of the value


class Call(NamedTuple):
    name: str  # the last identifier: `filter` in `self.items.filter(x)`
    callee: str  # all of it as it is written: `self.items.filter`
    name_span: Span
    receiver: Chain = ()  # empty for a bare name
    arguments: tuple[Argument, ...] = ()
    argument_list: Span | None = None  # with its brackets; None where they cannot be read, as for a macro


class Access(NamedTuple):
    """A member's name after its receiver, called or not: `a.b`, `a->b`, `A::b`."""

    name_span: Span
    receiver: Chain


class Use(NamedTuple):
    """How a name stands in the code."""

    receiver: Chain = ()  # empty for a bare name
    call: Call | None = None
    is_label: bool = False


class Binding(NamedTuple):
    """A place that gives a name a value or a type. A name has one for each such place."""

    name: str
    name_span: Span
    kind: BindingKind
    # Where the name has this meaning: a function, block, type or the whole file. That of a function or type ends with
    # its symbol's span, but can start later: after decorators and words such as `export`.
    scope: Span
    types: tuple[TypeName, ...] = ()  # as declared; several for a union
    value: Chain = ()  # empty where none is given, or only `None`, `null` or `nil`, which says nothing of the type
    choices: tuple[Chain, ...] = ()  # where the value is one of several, as in `a or b`; a parameter's default
    unseen: Span | None = None  # a part of the scope that does not see it, such as the list of a `v-for`

    def is_seen_at(self, offset: int) -> bool:
        is_hidden = self.unseen is not None and self.unseen.start <= offset < self.unseen.end
        return self.scope.start <= offset < self.scope.end and not is_hidden


class Parameter(NamedTuple):
    name: str  # empty for a pattern, or where a prototype gives none
    span: Span  # with its type and default
    kind: ParameterKind = "positional"
    optional: bool = False  # also true of `rest` and `keywords`


class Signature(NamedTuple):
    """Of a function, with or without a name."""

    span: Span  # the whole function
    name_span: Span | None
    parameter_list: Span | None  # with its brackets
    parameters: tuple[Parameter, ...] = ()
    returns: tuple[TypeName, ...] = ()  # several for a union; of several results, the first


class Usage(NamedTuple):
    """Each tuple is in source order."""

    signatures: tuple[Signature, ...] = ()
    calls: tuple[Call, ...] = ()
    accesses: tuple[Access, ...] = ()
    bindings: tuple[Binding, ...] = ()
    labels: tuple[Span, ...] = ()  # names that only label something: an argument's keyword, an object's key
    problem: str = ""  # why the file could not be read

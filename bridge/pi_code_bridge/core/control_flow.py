"""A file's code as steps in the order in which they can run."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .source import Span

MODULE = Span(-1, sys.maxsize)  # as a scope, and as the function of code that is in none

StepKind = Literal[
    "start",  # of a function
    "statement",
    "join",
    "enter",  # the selection
    "leave",
    "read",
    "write",
    "delete",
    "declare",  # without giving a value
    "peek",  # reads an object's state
    "operate",  # reads the contents of the variables in this span, as `a + b` and `*a` do
    "effect",
    "alter",  # is known to change the contents of the variables in this span, as `a.pop()` and `next(a)` do
    "closure",  # makes the function that has this span
    "return",
    "jump",  # to the start or the end of the statement that has this span
    "unwind",  # an error enters the `finally` block that has this span
    "exit",  # an error reaches a context manager, which may swallow it
    "yield",
    "await",
    "receiver",  # means something only in this method: `this`, `super`, a private name
    "frame",  # looks at the running function itself
]


class Variable(NamedTuple):
    name: str
    scope: Span


@dataclass(slots=True)
class Step:
    kind: StepKind
    span: Span
    function: Span
    variable: Variable | None = None
    declares: str = ""  # the keyword that declares the variable here
    following: list[int] = field(default_factory=list)
    on_error: int | None = None


class ControlFlow(NamedTuple):
    """The steps between `enter` and `leave` are the selection's."""

    steps: Sequence[Step]
    enter: int
    leave: int
    immutable: frozenset[Variable]  # that hold one number or string, which no call can change
    made_from: Mapping[Variable, set[Variable]]  # the variables whose objects, or parts of them, each may be given


class Interface(NamedTuple):
    """What code needs as a function of its own."""

    inputs: Sequence[Variable] = ()
    outputs: Sequence[Variable] = ()
    ends_function: bool = False  # the function around it returns what the new one does

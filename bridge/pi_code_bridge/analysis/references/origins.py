"""Where a value comes from, through any number of assignments. It belongs in a thread."""

from collections.abc import Iterator

from ...core.source import Source
from ...core.usage import CALL, INDEX, LITERAL, SELF, SUPER, UNKNOWN, Binding, Chain
from ..inference import Inference
from ..namespaces import External

Expression = tuple[Source, Chain, int]


def is_supplied(inference: Inference, source: Source, chain: Chain, offset: int) -> bool:
    """The variable or attribute may hold what a subclass sets, or what a caller passed for an untyped parameter."""
    seen: set[tuple[Source, Binding]] = set()
    for expression in (queue := [(source, chain, offset)]):
        if _is_reassigned(inference, *expression):
            return True
        if not expression[1] or expression[1][-1] in (CALL, INDEX, SELF, SUPER, LITERAL, UNKNOWN):
            continue
        for file, group in inference.bindings_of(*expression):
            for binding in () if any(one.types for one in group) else group:
                if binding.kind != "parameter":
                    queue += _unseen_values(file, binding, seen)
                elif not binding.value and None in inference.from_fixture(file, binding):
                    return True
    return False


def _is_reassigned(inference: Inference, source: Source, chain: Chain, offset: int) -> bool:
    is_attribute = len(chain) > 1 and chain[0] == SELF and chain[2:] in ((), (CALL,), ("__class__", CALL))
    owner = inference.type_around(source, offset) if is_attribute else None
    return bool(owner and inference.reassignments(owner, chain[1]))


def is_declared(inference: Inference, source: Source, chain: Chain, offset: int) -> bool:
    """The attribute has a declared type, or is only ever given variables that have one."""

    def is_given_a_type(file: Source, binding: Binding) -> bool:
        variables = inference.locals(file, binding.value[0], binding.name_span.start) if len(binding.value) == 1 else ()
        return any(one.types for one in variables)

    groups = inference.bindings_of(source, chain, offset)
    return bool(groups) and all(
        any(one.types for one in group) or (group and all(is_given_a_type(file, one) for one in group))
        for file, group in groups
    )


def outside_makers(inference: Inference, source: Source, chain: Chain, offset: int) -> set[External]:
    """What the value is made by, of the things that are imported from outside the project."""
    seen: set[tuple[Source, Binding]] = set()
    found: set[External] = set()
    for file, steps, at in (queue := [(source, chain, offset)]):
        if steps:
            found.update(one for one in inference.values(file, steps[:1], at) if isinstance(one, External))
            for holder, group in inference.bindings_of(file, steps[: 2 if steps[0] == SELF else 1], at):
                queue += (value for binding in group for value in _unseen_values(holder, binding, seen))
    return found


def _unseen_values(source: Source, binding: Binding, seen: set[tuple[Source, Binding]]) -> Iterator[Expression]:
    if (source, binding) not in seen:
        seen.add((source, binding))
        yield from ((source, value, binding.name_span.start) for value in binding.choices or [binding.value])

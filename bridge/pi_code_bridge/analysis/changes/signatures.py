"""Whether one signature can stand in for another: a new one for the old, or an override's for its base's."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ...core.symbols import Target
from ...core.usage import Parameter, Signature
from ...syntax.differences import declared_type, keeps_frame
from ...workspace.context import Context, in_thread
from ..arguments import Misfit
from ..hierarchy import hierarchy_of
from ..inference import Inference
from .records import Break
from .symbols import ParsedChange

# `retyped`: every call still fits, but a declared type or a modifier differs.
Compatibility = Literal["compatible", "retyped", "breaking"]


def _by_position(signature: Signature) -> list[Parameter]:
    return [one for one in signature.parameters if one.kind in ("positional", "either")]


def _counterparts(expected: Signature, actual: Signature) -> Iterator[tuple[Parameter, Parameter | None]]:
    """Each expected parameter, with the one that gets its argument."""
    positional, rest = _by_position(actual), {one.kind: one for one in actual.parameters}
    for index, one in enumerate(_by_position(expected)):
        yield one, positional[index] if index < len(positional) else rest.get("rest")
    for one in expected.parameters:
        if one.kind == "keyword":
            yield one, _by_keyword(actual, one.name)
        elif one.kind in ("rest", "keywords") or (one.kind == "receiver" and one.kind in rest):
            yield one, rest.get(one.kind)


def _by_keyword(signature: Signature, name: str) -> Parameter | None:
    named = (one for one in signature.parameters if one.kind in ("either", "keyword") and one.name == name)
    return next(named, None) or next((one for one in signature.parameters if one.kind == "keywords"), None)


def shortfalls(expected: Signature, actual: Signature) -> list[Misfit]:
    """The ways in which a call that suits `expected` can fail on `actual`."""
    found, filled = [], set()
    for one, other in _counterparts(expected, actual):
        if not other:
            found.append(Misfit("unknown_keyword" if one.kind in ("keyword", "keywords") else "too_many", one.name))
        elif one.kind == "either" and not _by_keyword(actual, one.name):
            found.append(Misfit("unknown_keyword", one.name))
        if not one.optional:
            filled.add(other)
    required = (one for one in actual.parameters if not one.optional and one.kind != "receiver")
    return found + [Misfit("missing", one.name) for one in required if one not in filled]


def is_shifted(old: Parameter, was: Signature, new: Parameter, now: Signature) -> bool:
    """An argument that went to `old` goes to `new`, and that is not just its new name."""
    old_names, new_names = ({one.name for one in signature.parameters} - {"", "_"} for signature in (was, now))
    is_first_of_rest = old.kind == "rest" and old.name.startswith(new.name)  # `*fields` became `field, *fields`
    if old.name == new.name or new.kind == "rest" or is_first_of_rest:
        return False
    return old.name in new_names or new.name in old_names


def compatibility(inference: Inference, old: Target, new: Target) -> Compatibility:
    """It belongs in a thread."""
    was, now = inference.signature(old), inference.signature(new)
    if inference.is_property(old) != inference.is_property(new):
        return "breaking"
    if not (was and now):
        return "retyped"
    pairs = [(one, other) for one, other in _counterparts(was, now) if other]
    if shortfalls(was, now) or any(is_shifted(one, was, other, now) for one, other in pairs):
        return "breaking"
    types = ((declared_type(old.source, one), declared_type(new.source, other)) for one, other in pairs)
    keeps_types = all(before in ("", after) for before, after in types)
    return "compatible" if keeps_types and keeps_frame(old, was, new, now) else "retyped"


async def compatibilities(
    ctx: Context, files: Sequence[ParsedChange], found: Sequence[Break]
) -> dict[Target, Compatibility]:
    """Of each symbol that has a new signature. One that its callers can take may still break an override."""
    broken = {one.subject for one in found if one.kind == "override"}
    inference = Inference(await hierarchy_of(ctx))
    return await in_thread(
        lambda: {
            target: "breaking"
            if target.symbol.qualified in broken
            else compatibility(inference, Target(one.file.before, old), target)
            for one in files
            for how, target, old in one.symbols
            if how == "signature" and old and one.file.before
        }
    )

"""The arrow function that takes a script's function's place where that is given to `map` or the like."""

from collections.abc import Callable, Collection, Mapping

from ....core.errors import BridgeError
from ....core.source import Span
from ....core.usage import Argument, Call
from .arguments import Rearrangement, Unsettled
from .parameters import Reshaped


def adapter(
    callee: str, change: Reshaped, values: Mapping[str, str], taken: Collection[str], is_constant: Callable[[str], bool]
) -> str | None:
    """It has the old parameters, and passes them as the new list takes them. None if one of their names is `taken`."""
    old = change.header.slots
    if any(slot.kind != "positional" or not slot.name or slot.name in (callee, *taken) for slot in old):
        return None
    names = {Argument(Span(number, number), Span(number, number)): slot.name for number, slot in enumerate(old)}
    call = Call(callee, callee, Span(0, 0), arguments=tuple(names))
    try:
        passed = Rearrangement(call, change, False, is_constant).passed(values)
    except (Unsettled, BridgeError):
        return None
    needed = max((one.argument.span.start + 1 for one in passed if one.argument), default=0)
    arguments = (names[one.argument] if one.argument else one.text for one in passed)
    return f"({', '.join(slot.name for slot in old[:needed])}) => {callee}({', '.join(arguments)})"

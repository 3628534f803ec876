"""The arguments that a call passes once its function's parameters have changed."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from ....analysis.arguments import assign
from ....core.errors import BridgeError
from ....core.usage import Argument, Call
from ....syntax.headers import BY_POSITION, NAMED, Slot, signature_of
from .parameters import Entry, Reshaped


class Passed(NamedTuple):
    argument: Argument | None  # one that the call has, or else
    text: str = ""
    keyword: str = ""


class Unsettled(Exception):
    """The call cannot be rewritten from its text alone."""

    def __init__(self, is_spread: bool) -> None:
        self.is_spread = is_spread


class Rearrangement:
    """Of one call, for one list of its function's family."""

    def __init__(
        self,
        call: Call,
        shape: Reshaped,
        passes_receiver: bool,
        is_constant: Callable[[str], bool],
        relayed: Container[Argument] = (),
        by_name: bool = False,
    ) -> None:
        """`relayed` are spreads of what the family's own callers pass, which is rewritten where they do.

        With `by_name`, an argument that would move gets its keyword, and so keeps its turn.
        """
        self._call, self._old, self._dialect = call, shape.header.slots, shape.header.dialect
        self._is_constant, self._by_name = is_constant, by_name
        self._entries = [entry for entry in shape.entries if passes_receiver or entry.slot.kind != "receiver"]
        self._by_position = [entry for entry in self._entries if entry.slot.kind in BY_POSITION]
        self._given: dict[int, Argument] = {}
        self._tail: list[Argument] = []  # what a rest parameter takes, or a spread and all after it
        self._loose: list[Argument] = []  # what a parameter for all other keywords takes, and spreads of keywords
        for argument, parameter in assign(call, signature_of(self._old), passes_receiver).given:
            if argument.spread == "keywords" or (argument.keyword and parameter and parameter.kind == "keywords"):
                self._loose.append(argument)
            elif parameter and parameter.kind != "rest" and (argument.keyword or not self._tail):
                self._given[parameter.span.start] = argument
            else:
                self._tail.append(argument)
        spreads = [argument for argument in call.arguments if argument.spread]
        self._is_relay = bool(spreads) and all(argument in relayed for argument in spreads)
        self._spreads = {argument.spread for argument in spreads}
        # The parameters that the call leaves to their defaults or to a spread.
        self._open = [
            number for number, slot in enumerate(self._old) if number not in self._given and slot.kind in NAMED
        ]

    def passed(self, values: Mapping[str, str], forwarded: Container[str] = ()) -> list[Passed]:
        """`values` are by the parameters' keys. A relay takes only those that are `forwarded`."""
        if self._is_relay:
            values = {key: value for key, value in values.items() if key in forwarded}
        tail, loose = self._collected()
        fixed = self._before_tail(tail) if tail else 0
        supplied = {entry: one for entry in self._entries if (one := self._supplied(entry, values, loose))}
        if (
            tail
            and not self._is_relay
            and any(e in supplied and e.slot.kind != "either" for e in self._by_position[fixed:])
        ):
            raise Unsettled(is_spread=True)
        unnamed = [
            n for n, entry in enumerate(self._by_position, 1) if entry in supplied and entry.slot.kind != "either"
        ]
        fixed = max([fixed, *unnamed])
        passed = [supplied.pop(one) if one in supplied else self._filler(one) for one in self._by_position[:fixed]]
        for index, entry in enumerate(() if tail else self._by_position[fixed:], fixed):
            if entry not in supplied or not self._stays_positional(entry, index):
                break
            passed.append(supplied.pop(entry))
        named = [one._replace(keyword=entry.slot.name) for entry, one in supplied.items()]
        named += [Passed(argument, keyword=argument.keyword) for argument in loose]
        return [*passed, *map(Passed, tail), *sorted(named, key=self._order)]

    def _collected(self) -> tuple[list[Argument], list[Argument]]:
        """What is left of the tail and of the loose keywords."""
        kinds = {entry.slot.kind for entry in self._entries if entry.origin is not None}
        dropped = {slot.kind for slot in self._old} - kinds
        loses_position = "rest" in dropped and "positional" in self._spreads and self._open_by_position()
        loses_keyword = "keywords" in self._spreads and ("keywords" in dropped or not self._keeps_keywords())
        if (loses_position or loses_keyword) and not self._is_relay:
            raise Unsettled(is_spread=True)
        tail = [] if "rest" in dropped else self._tail
        if tail and "positional" not in self._spreads and "rest" not in kinds:
            raise Unsettled(is_spread=False)  # more than the function takes
        return tail, [] if "keywords" in dropped else self._loose

    def _open_by_position(self) -> list[int]:
        return [number for number in self._open if self._old[number].kind != "keyword"]

    def _keeps_keywords(self) -> bool:
        named = {entry.origin for entry in self._entries if entry.slot.kind in ("either", "keyword")}
        return all(number in named for number in self._open if self._old[number].kind != "positional")

    def _before_tail(self, tail: list[Argument]) -> int:
        """How many arguments must stand before it, so that it goes to the parameters that it went to."""
        origins = [entry.origin for entry in self._by_position]
        reached = self._open_by_position() if "positional" in self._spreads else []
        if self._is_relay:
            return min((origins.index(number) for number in reached if number in origins), default=len(origins))
        if not reached:
            return len(origins)
        start = origins.index(reached[0]) if reached[0] in origins else 0
        has_rest = any(slot.kind == "rest" for slot in self._old)
        if origins[start : start + len(reached)] != reached or (has_rest and origins[start + len(reached) :]):
            raise Unsettled(is_spread=True)
        return start

    def _supplied(self, entry: Entry, values: Mapping[str, str], loose: list[Argument]) -> Passed | None:
        slot, origin, key = entry
        if origin in self._given and origin is not None:
            return Passed(self._given[origin])
        if slot.kind in ("rest", "keywords") or (origin is None and any(one.keyword == slot.name for one in loose)):
            return None
        is_newly_required = not slot.optional and (origin is None or self._old[origin].optional)
        if origin is not None and self._spreads:
            if not self._is_relay and (is_newly_required or key in values):
                raise Unsettled(is_spread=True)
            return None
        if key in values:
            return Passed(None, values[key])
        if not is_newly_required or self._is_relay:
            return None
        if origin is not None and (was := self._default(self._old[origin], keeps_it=False)):
            return Passed(None, was)
        raise BridgeError(
            f'Calls must now pass `{key}`. Say what they pass, with `values`: ["{key}=…"].{self._hint(key)}'
        )

    def _hint(self, key: str) -> str:
        if had := next((slot.default for slot in self._old if slot.key == key), ""):
            return f" Or keep its default, `{had}`, with `{key}=...` in the list."
        kept = {entry.origin for entry in self._entries}
        gone = [slot.name for n, slot in enumerate(self._old) if n not in kept and slot.kind != "receiver"]
        return f" If it is `{gone[0]}` under a new name, rename that parameter instead." if any(gone) else ""

    def _filler(self, entry: Entry) -> Passed:
        """For a parameter that the call leaves out, and that stands before one that it passes by position."""
        if entry.origin is not None and self._spreads:
            raise Unsettled(is_spread=True)
        if default := self._default(entry.slot, keeps_it=True):
            return Passed(None, default)
        raise BridgeError(
            f'Calls must now pass `{entry.key}`, to reach what follows it. Say what, with `values`: ["{entry.key}=…"].'
        )

    def _default(self, slot: Slot, keeps_it: bool) -> str:
        if self._dialect.omitted and (keeps_it or not slot.default):
            return self._dialect.omitted
        return slot.default if slot.default and self._is_constant(slot.default) else ""

    def _stays_positional(self, entry: Entry, index: int) -> bool:
        def was_positional(one: Entry) -> bool:
            return one.origin is not None and one.origin in self._given and not self._given[one.origin].keyword

        if entry.origin is not None and entry.origin in self._given:
            later = (self._given[one.origin] for one in self._by_position[index:] if one.origin in self._given)
            is_next = self._given[entry.origin] == min(later, key=self._call.arguments.index)
            return was_positional(entry) and (is_next or not self._by_name)
        return not entry.slot.optional or any(map(was_positional, self._by_position[index:]))

    def _order(self, one: Passed) -> float:
        """Keywords keep the order in which they are evaluated. New ones come last, but before a closing spread."""
        arguments = self._call.arguments
        if one.argument:
            return arguments.index(one.argument)
        return len(arguments) - 1.5 if arguments and arguments[-1].spread == "keywords" else len(arguments)

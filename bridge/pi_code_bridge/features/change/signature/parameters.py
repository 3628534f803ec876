"""Carries the change of one parameter list over to another of its family, which may name or type them otherwise."""

from collections.abc import Sequence
from typing import NamedTuple

from ....syntax.dialects import Dialect
from ....syntax.headers import BY_POSITION, Header, Slot

_COLLECTING = ("rest", "keywords")


class Entry(NamedTuple):
    slot: Slot
    origin: int | None  # its number in the old list; None for a new parameter
    key: str  # what the caller's list names it; empty for one that only this list has


class Reshaped(NamedTuple):
    header: Header
    entries: Sequence[Entry]

    @property
    def slots(self) -> list[Slot]:
        return [entry.slot for entry in self.entries]

    @property
    def removed(self) -> list[Slot]:
        kept = {entry.origin for entry in self.entries}
        return [slot for number, slot in enumerate(self.header.slots) if number not in kept]

    @property
    def added(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.origin is None]

    @property
    def retypes(self) -> bool:
        old = self.header.slots
        return any(origin is not None and slot.type != old[origin].type for slot, origin, _ in self.entries)

    @property
    def keeps_calls(self) -> bool:
        """Every call that was valid means what it did."""
        old = self.header.slots
        was = [number for number, slot in enumerate(old) if slot.kind in (*BY_POSITION, "rest")]
        now = [entry.origin for entry in self.entries if entry.slot.kind in (*BY_POSITION, "rest")]
        return not self.removed and now[: len(was)] == was and all(_admits(entry, old) for entry in self.entries)

    def keeps_first(self, number: int) -> bool:
        """So many parameters at the start stay where and as they are."""
        first = list(enumerate(self.header.slots[:number]))
        return [(origin, slot.kind) for slot, origin, _ in self.entries[:number]] == [(n, s.kind) for n, s in first]


def _admits(entry: Entry, old: Sequence[Slot]) -> bool:
    if entry.origin is None:
        return entry.slot.optional
    was = old[entry.origin]
    return entry.slot.kind in (was.kind, "either") and (entry.slot.optional or not was.optional)


def is_shifted(change: Reshaped, other: Reshaped) -> bool:
    """The other list has a parameter in another place, as the overload `(callback)` has beside `(filter, callback)`."""

    def places(shape: Reshaped) -> dict[str, int]:
        first = sum(slot.kind == "receiver" for slot in shape.header.slots)
        kept = (one for one in shape.entries if one.key and one.slot.kind == "positional")
        return {key: origin - first for _, origin, key in kept if origin is not None}

    own = places(change)
    return any(own.get(key, place) != place for key, place in places(other).items())


def matched(header: Header, new: Sequence[Slot]) -> Reshaped:
    """By name. Parameters that have none are told apart by type or pattern, and collecting ones by their kind."""
    free, entries = dict(enumerate(header.slots)), []
    for slot in new:
        origin = next((number for number, old in free.items() if _are_one(old, slot, new)), None)
        was = free.pop(origin) if origin is not None else None
        entries.append(Entry(slot._replace(span=was.span if was else None), origin, slot.key))
    return Reshaped(header, entries)


def _are_one(old: Slot, slot: Slot, new: Sequence[Slot]) -> bool:
    if "receiver" in (old.kind, slot.kind):
        return old.kind == slot.kind
    if old.kind != slot.kind and (old.kind in _COLLECTING or slot.kind in _COLLECTING):
        return False
    is_unnamed = not old.name and all(one.key != old.key for one in new)
    return old.key == slot.key or (is_unnamed and old.type == slot.type)


def carried_over(change: Reshaped, header: Header, is_twin: bool, needs_new: bool) -> Reshaped:
    """A twin declares the same function. Without `needs_new`, a list that stops short of the others stays so."""
    counterparts = _counterparts(change.header.slots, header.slots)
    collects = {slot.kind for n, slot in enumerate(header.slots) if n not in counterparts.values()}
    entries: list[Entry] = []
    lacking: list[Entry] = []  # positional ones that it leaves out, which a later one would need before it
    last_shared = max((n for n in counterparts if change.header.slots[n].kind in BY_POSITION), default=-1)
    for slot, origin, key in change.entries:
        if origin is not None and origin in counterparts:
            own = _changed(header.slots[counterparts[origin]], change.header.slots[origin], slot, is_twin)
            was = header.slots[counterparts[origin]]
            if was.kind == "keyword" and any(one.slot.kind == "keyword" for one in entries):
                own = own._replace(kind="keyword")  # it cannot pass one that this list keeps after its `*`
            entry = Entry(own, counterparts[origin], key)
        elif slot.kind == "receiver" or (slot.kind in _COLLECTING and slot.kind in collects):
            continue
        else:
            entry = Entry(_in_style_of(header, slot, change.header.dialect), None, key)
            if slot.kind not in BY_POSITION:
                if origin is not None or "keywords" in collects:
                    continue
            elif origin is not None and origin < last_shared:
                continue  # the two lists were out of step already
            elif origin is not None or (lacking and not (needs_new and collects.isdisjoint(_COLLECTING))):
                lacking.append(entry)
                continue
        if entry.slot.kind in BY_POSITION:
            entries, lacking = [*entries, *lacking], []
        entries.append(entry)
    extra = [Entry(slot, n, "") for n, slot in enumerate(header.slots) if n not in counterparts.values()]
    order = ["receiver", "positional", "either", "rest", "keyword", "keywords"]
    return Reshaped(header, sorted([*entries, *extra], key=lambda entry: order.index(entry.slot.kind)))


def _in_style_of(header: Header, slot: Slot, written_in: Dialect) -> Slot:
    """A list in which types are optional, and left out, stays without them. A script's declaration needs one."""
    own = [one for one in header.slots if one.kind != "receiver"]
    is_untyped = own and header.dialect.keyword and not any(one.after for one in own)
    if is_untyped or (header.dialect.omitted and not header.dialect.marks_optional):
        equals = header.dialect.keyword or slot.equals
        slot = slot._replace(after="", equals=equals if slot.default else "", is_marked=False)
    elif header.dialect.marks_optional and not (written_in.marks_optional or slot.after):
        slot = slot._replace(after=": any[]" if slot.kind == "rest" else ": any")
    return slot._replace(span=None)


def _counterparts(theirs: Sequence[Slot], own: Sequence[Slot]) -> dict[int, int]:
    """From a number in their list to one in its own: by position, except where a keyword or an overload moves it."""
    found: dict[int, int] = {}
    their_order, own_order = (
        [n for n, s in enumerate(of) if s.kind in ("positional", "either")] for of in (theirs, own)
    )
    is_aligned = len(their_order) == len(own_order) and all(slot.kind != "either" for slot in own)
    for number, slot in enumerate(theirs):
        for candidate, other in enumerate(own):
            if slot.kind in ("receiver", *_COLLECTING) or other.kind in ("receiver", *_COLLECTING):
                if slot.kind == other.kind and (slot.kind == "receiver" or len(own_order) >= len(their_order)):
                    found[number] = candidate
            elif slot.name and slot.name == other.name and (slot.kind == "keyword" or not is_aligned):
                found[number] = candidate
    for number, candidate in zip(their_order, own_order, strict=False):
        if number not in found and candidate not in found.values():
            found[number] = candidate
    return found


def _changed(own: Slot, old: Slot, new: Slot, is_twin: bool) -> Slot:
    """It takes each part that changes, unless it had its own version of that."""
    if new.type != old.type and (own.type == old.type or (is_twin and not own.label)):
        own = own._replace(before=new.before, after=new.after, equals=new.equals or own.equals)
    if (new.default, new.is_marked) != (old.default, old.is_marked):
        follows = own.default == old.default or not own.default or is_twin
        if follows:
            equals = new.equals if bool(own.type) == bool(new.type) else own.equals or new.equals
            own = own._replace(equals=equals, default=new.default, is_marked=new.is_marked)
    if new.kind != old.kind:
        own = own._replace(kind=new.kind)
        if new.kind in ("keyword", "either"):  # callers may now name it
            own = own._replace(name=new.name, label=new.label)
    return own if own.default else own._replace(equals="")


def as_declared(shape: Reshaped, may_have_defaults: bool) -> list[Slot]:
    """The slots as this declaration can write them."""
    if may_have_defaults:
        return shape.slots
    slots: list[Slot] = []
    is_trailing = True
    for slot in reversed(shape.slots):
        is_trailing = is_trailing and slot.optional
        if slot.default and shape.header.dialect.marks_optional:
            after = slot.after if is_trailing or not slot.after else f"{slot.after} | undefined"
            slot = slot._replace(is_marked=is_trailing, after=after)
        slots.insert(0, slot._replace(equals="", default=""))
    return slots

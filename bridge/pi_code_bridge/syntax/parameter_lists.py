"""Reads the parameter list that a caller asks for."""

import re

from ..core.errors import BridgeError
from ..core.source import Source, Span
from ..core.words import clip
from .headers import Header, Slot, headers_at
from .nodes import parsed

_BARE = re.compile(r"(?:^|(?<=[,(]))\s*(?P<stars>\*{0,2})(?P<name>[\w$]+)(?P<keeps>\s*=\s*\.\.\.)?\s*(?=[,)]|$)")
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'(?![\w])""")


def parse_parameters(text: str, like: Header) -> list[Slot]:
    """A list as its language writes it, with or without its brackets, the function's name and the receiver."""
    name = re.escape(like.source.text(like.name_span))
    bracketed = re.fullmatch(rf"(?s)(?:(?:\w+\s+)*{name}\s*)?\((.*)\)\s*:?", text := text.strip())
    for inside in (bracketed[1], text) if bracketed else (text,):
        stub = Source(like.source.path, (like.dialect.function % _spelled_out(inside, like)).encode(errors="replace"))
        start = like.dialect.function.index("_f(")
        header = headers_at(stub, [Span(start, start + 2)]).get(Span(start, start + 2))
        # A list that closes the stub's bracket itself may still parse.
        if header and not parsed(stub).broken and _is_only_list(stub, header):
            return _with_receiver(header, like, text)
    raise BridgeError(
        f"`{clip(text, 120)}` is not a parameter list in the language of {like.source.path}. "
        "Give all the parameters, as they are to stand between the brackets, and no return type."
    )


def _is_only_list(stub: Source, header: Header) -> bool:
    return len(stub.data) - header.listed.end == len(header.dialect.function.rpartition(")")[2])


def _with_receiver(new: Header, old: Header, text: str) -> list[Slot]:
    slots = [slot._replace(span=None) for slot in new.slots]
    marks = [mark for mark, _ in new.others]
    if "*" in marks and (marks.count("*") > 1 or not any(slot.kind == "keyword" for slot in slots)):
        raise BridgeError(f"In `{clip(text, 120)}`, one `*` must stand before a named parameter.")
    receiver = next((slot for slot in old.slots if slot.kind == "receiver"), None)
    if not receiver or (slots and slots[0].kind == "receiver"):
        return slots
    if slots and slots[0].name == receiver.name:
        first = slots[0]._replace(kind="receiver")
        return [first if first.type else receiver, *slots[1:]]
    return [receiver, *slots]


def _spelled_out(listed: str, header: Header) -> str:
    """A bare name keeps its type. `name=...` keeps its default too, as does its number. `listed` has no brackets."""
    own = [slot for slot in header.slots if slot.kind != "receiver"]
    numbered = {str(number): slot for number, slot in enumerate(own, 1)}
    present = {slot.name: slot for slot in own if slot.name} | numbered
    bare = [found for found in _BARE.finditer(listed) if _is_outermost(listed[: found.start()])]
    if beyond := next((one["name"] for one in bare if one["name"].isdigit() and one["name"] not in numbered), None):
        raise BridgeError(f"There is no parameter {beyond} in `{clip(header.source.text(header.listed), 200)}`.")
    if header.dialect.names_all_or_none:
        # In Go's `a, b int` the first name has a type already.
        if len(bare) < len(listed.strip(" \t\r\n,").split(",")) or present.keys().isdisjoint(
            one["name"] for one in bare
        ):
            return listed
        if new := next((one["name"] for one in bare if one["name"] not in present), None):
            raise BridgeError(f"`{new}` is new, so give every parameter with its type.")
    for found in reversed(bare):
        if slot := present.get(found["name"]):
            if found["name"] in numbered:
                written = _written(slot, _stars_of(slot), keeps_default=slot.optional)
            else:
                written = _written(slot, found["stars"], keeps_default=bool(found["keeps"]))
            listed = listed[: found.start()] + written + listed[found.end() :]
    return listed


def _written(slot: Slot, stars: str, keeps_default: bool) -> str:
    mark = "?" if slot.is_marked and keeps_default else ""
    default = slot.equals + slot.default if keeps_default else ""
    if keeps_default and not slot.optional:
        default = "=..."  # as in a stub
    before = stars or slot.before.removeprefix(_stars_of(slot))
    return f" {before}{slot.label}{mark}{slot.after}{default}"


def _stars_of(slot: Slot) -> str:
    return slot.before if slot.before in ("*", "**") else ""


def _is_outermost(before: str) -> bool:
    code = _QUOTED.sub("", before.replace("=>", "").replace("->", ""))
    return '"' not in code and sum(map(code.count, "([{<")) == sum(map(code.count, ")]}>"))

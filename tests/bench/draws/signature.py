"""A function gains a parameter, has two swapped, or has its last made keyword-only; then gets its own list back."""

import os
import re

from pi_code_bridge.syntax.headers import Slot, headers_at, is_accessor, rewritten
from pi_code_bridge.syntax.lists import composed

# A new parameter, and what callers pass for it.
ADDED = {".py": "extra_flag", ".js": "extraFlag", ".ts": "extraFlag: number", ".go": "extraFlag int"}


# The language itself calls these, with arguments that no project can change.
FIXED = {
    ".py": r"__(?!(init|new|call|init_subclass)__)\w+__",
    ".go": "main|init|Error",
    ".ts": "toString|toJSON|valueOf",
}


def spelled(header, slots):
    edits = composed(header.source, [rewritten(header, slots)])
    return edits[0].data.decode() if edits else None


def draw(bridge, target, random):
    source, symbol = target
    header = headers_at(source, [symbol.name_span]).get(symbol.name_span)
    is_property = any(one.name.endswith(("property", "setter")) for one in symbol.decorators)
    if not header or is_property or is_accessor(header) or symbol.kind not in ("function", "method", "constructor"):
        return None
    suffix = os.path.splitext(source.path)[1]
    if re.fullmatch(FIXED.get(suffix, ""), symbol.name) or not all(slot.label for slot in header.slots):
        return None
    slots = list(header.slots)
    required = [n for n, slot in enumerate(slots) if slot.kind in ("positional", "either") and not slot.optional]
    kinds = ["add"]
    if len(required) > 1:
        kinds.append("swap")
    if slots and slots[-1].kind == "either":
        kinds.append("keyword")
    kind, values = random.choice(kinds), []
    if kind == "add":
        name, rest = ADDED[suffix].partition(" ")[::2]
        name, colon, _ = name.partition(":")
        index = random.choice([*required, required[-1] + 1]) if required else sum(s.kind == "receiver" for s in slots)
        parameter_kind = "either" if header.dialect.keyword else "positional"
        slots.insert(index, Slot(parameter_kind, name, "", name, f"{colon} {rest}" if rest else ""))
        values = [f"{name}=0"]
    elif kind == "swap":
        one, other = random.sample(required, 2)
        slots[one], slots[other] = slots[other], slots[one]
    else:
        slots[-1] = slots[-1]._replace(kind="keyword")
    name = f"{bridge.context().relative(source.path)}:{symbol.qualified}"
    return (
        {"operation": "signature", "target": name, "to": spelled(header, slots), "values": values},
        {"operation": "signature", "target": name, "to": source.text(header.listed)},
    )

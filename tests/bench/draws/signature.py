"""A function gains a parameter, has two swapped, or has its last made keyword-only; then gets its own list back."""

import os
import re

from pi_code_bridge.analysis.catalog import facts_of
from pi_code_bridge.syntax.headers import headers_at, is_accessor, rewritten
from pi_code_bridge.syntax.lists import composed
from pi_code_bridge.syntax.parameter_lists import parse_parameters

ADDED = {
    ".py": "extra_flag",
    ".js": "extraFlag",
    ".ts": "_extraFlag: number",  # or `noUnusedParameters` rejects it
    ".go": "extraFlag int",
    ".rs": "extra_flag: u8",
    ".java": "int extraFlag",
    ".c": "int extra_flag",
    ".cpp": "int extraFlag",
    ".h": "int extraFlag",
}
# The language itself calls these, with arguments that no project can change.
FIXED = {
    ".py": r"__(?!(init|new|call|init_subclass)__)\w+__",
    ".js": "toString|toJSON|valueOf",
    ".ts": "toString|toJSON|valueOf",
    ".go": "main|init|Error",
    ".cpp": r"main|~.*|operator\W.*",
    ".h": r"~.*|operator\W.*",
}


def spelled(header, slots):
    return composed(header.source, [rewritten(header, slots)])[0].data.decode()


def draw(bridge, target, random):
    source, symbol = target
    header, suffix = headers_at(source, [symbol.name_span]).get(symbol.name_span), os.path.splitext(source.path)[1]
    is_property = any(one.name.endswith(("property", "setter")) for one in symbol.decorators)
    if not header or is_property or is_accessor(header) or symbol.kind not in ("function", "method", "constructor"):
        return None
    if re.fullmatch(FIXED.get(suffix, "main"), symbol.name) or not all(slot.label for slot in header.slots):
        return None
    if any(test.span == symbol.span for test in bridge.engine(facts_of, source).tests):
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
        added = parse_parameters(ADDED[suffix], header)[-1]
        if any(slot.name == added.name for slot in slots):  # from an earlier draw of its family
            return None
        index = random.choice([*required, required[-1] + 1]) if required else sum(s.kind == "receiver" for s in slots)
        slots.insert(index, added)
        values = [f"{added.name}=0"]
    elif kind == "swap":
        one, other = random.sample(required, 2)
        slots[one], slots[other] = slots[other], slots[one]
    else:
        slots[-1] = slots[-1]._replace(kind="keyword")
    path = bridge.context().relative(source.path)
    # A name does not tell overloads apart. The inverses run in reverse, so each finds its line again.
    name = f"{path}:{target.location.line}" if header.dialect.picks_overload else f"{path}:{symbol.qualified}"
    return (
        {"operation": "signature", "target": name, "to": spelled(header, slots), "values": values},
        {"operation": "signature", "target": name, "to": source.text(header.listed)},
    )

"""A function's parameter gets a longer name, and then its own again."""

from pi_code_bridge.syntax.headers import headers_at


def draw(bridge, target, random):
    source, symbol = target
    header = headers_at(source, [symbol.name_span]).get(symbol.name_span)
    slots = header.slots if header else ()
    names = [slot.name for slot in slots if slot.kind != "receiver" and slot.name.isidentifier()]
    if not names or symbol.kind not in ("function", "method", "constructor"):
        return None
    function, old = f"{bridge.context().relative(source.path)}:{symbol.qualified}", random.choice(names)
    return (
        {"operation": "rename", "target": f"{function}.{old}", "to": f"{old}_renamed"},
        {"operation": "rename", "target": f"{function}.{old}_renamed", "to": old},
    )

"""A symbol gets a longer name, and then its own again. Constructors and names such as `__eq__` are passed over."""

from pathlib import Path


def draw(bridge, target, random):
    path, symbol = bridge.context().relative(target.source.path), target.symbol
    if symbol.kind == "constructor" or symbol.name.endswith("__") or not symbol.name.isidentifier():
        return None
    new = symbol.name + ("_renamed" if "_" in symbol.name or symbol.name.islower() else "Renamed")
    new = new.upper() if symbol.name.isupper() else new
    place = f"{path}:{target.location.line}:{target.location.character}"
    if not symbol.parents and Path(path).name in (
        f"{symbol.name}.java",
        f"{symbol.name}.php",
    ):  # its file is renamed too
        path = Path(path).with_stem(new).as_posix()
    return (
        {"operation": "rename", "target": place, "to": new},
        {"operation": "rename", "target": f"{path}:{'.'.join((*symbol.parents, new))}", "to": symbol.name},
    )

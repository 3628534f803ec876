"""A top-level symbol goes to a new file beside its own, or to a neighbour, and comes back.

Where symbols cannot move, as in Go, its file does.
"""

from pathlib import Path

from draws import move_path

from pi_code_bridge.syntax.modules.top_level import top_level_of
from pi_code_bridge.workspace.paths import is_stub, is_test


def draw(bridge, target, random):
    source, symbol = target
    if not top_level_of(source.path):
        return move_path.draw(bridge, target, random)
    if symbol.parents or symbol.name.startswith("__"):
        return None
    old = Path(source.path)
    beside = (one for one in sorted(old.parent.glob("*" + old.suffix)) if one != old and not is_stub(str(one)))
    neighbours = [one for one in beside if not is_test(one.name) and one.stem not in ("__main__", "__init__", "index")]
    new = old.with_stem(f"moved_{random.randrange(10_000)}")
    if neighbours and random.random() < 0.3:
        new = random.choice(neighbours)
    old, new = (path.relative_to(bridge.cwd).as_posix() for path in (old, new))
    there = {"operation": "move", "target": f"{old}:{symbol.name}", "to": new}
    return there, {"operation": "move", "target": f"{new}:{symbol.name}", "to": old}

"""A symbol's file gets another name or goes to a new folder, or its folder gets another name; then it comes back."""

from pathlib import Path


def draw(bridge, target, random):
    old, word = Path(target.source.path).relative_to(bridge.cwd), f"moved{random.randrange(10_000)}"
    kind = random.choice(["name", "place", "folder"] if old.parent.name else ["name", "place"])
    if kind == "folder":
        old, new = old.parent, old.parent.with_name(word)
    elif old.stem == "__init__":
        return None
    else:
        new = old.with_stem(word) if kind == "name" else old.parent / word / old.name
    there = {"operation": "move", "target": old.as_posix(), "to": new.as_posix()}
    return there, {"operation": "move", "target": new.as_posix(), "to": old.as_posix()}

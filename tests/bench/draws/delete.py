"""A symbol is deleted with its own tests. Most are in use, so most draws are held back; none has an inverse."""


def draw(bridge, target, random):
    path = bridge.context().relative(target.source.path)
    return {"operation": "delete", "target": f"{path}:{target.symbol.qualified}", "include": ["tests", "text"]}, None

"""The outlining `read`, and the tree tools."""

from typing import Any


def as_range(args: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a read that is left to pi, in a form that is answered here."""
    return {"path": args["path"], "ranges": [{"offset": args.get("offset") or 1, "limit": args.get("limit")}]}

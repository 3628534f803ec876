"""Renders what a call leads to, for every tool that shows callees."""

from pi_code_bridge.analysis.callees import Callee, CallSite
from pi_code_bridge.core.words import count
from pi_code_bridge.workspace.context import Context
from pi_code_bridge.workspace.paths import is_inside, is_installed

from .rows import place


def callee_text(ctx: Context, callee: Callee) -> str:
    """`Cart.total shop/cart.py:8 (dispatch)`."""
    text = f"{callee.target.symbol.qualified} {place(ctx, callee.target.location)}"
    if setter := callee.set_in:
        return f"{text} (likely: stored by {setter.symbol.name}, {place(ctx, setter.location)})"
    return text if callee.certainty == "confirmed" else f"{text} ({callee.certainty})"


def callee_fields(ctx: Context, callee: Callee) -> dict[str, object]:
    target = callee.target
    return {"calls": target.symbol.qualified, "definition": place(ctx, target.location), "certainty": callee.certainty}


def leads_to(ctx: Context, site: CallSite) -> tuple[str, dict[str, object]]:
    """The end of a call's row, and its fields. Both are empty unless it runs the project's code."""
    paths = ((one, one.target.source.path) for one in site.callees)
    ours = [one for one, path in paths if is_inside(path, ctx.workspace.root) and not is_installed(path)]
    if not ours:
        return "", {}
    others = f" and {count(len(ours) - 1, 'other')}" if ours[1:] else ""
    return f" -> {callee_text(ctx, ours[0])}{others}", callee_fields(ctx, ours[0])

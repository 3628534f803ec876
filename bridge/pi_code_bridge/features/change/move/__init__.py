"""Moves symbols, a file or a folder, with all that leads to them."""

import os
from collections.abc import Sequence

from ....analysis.targets import parse_target, resolve
from ....core.errors import BridgeError
from ....core.symbols import Target
from ....core.words import clip, some
from ....workspace.context import Context
from ..plans import Proposal
from ..sites import Choice


async def move(
    ctx: Context, target: str, destination: str, include: Sequence[str] = (), scope: str | None = None
) -> Proposal:
    """`target` is a path, or symbols with commas. A lone word is a symbol if one has that name, else a folder."""
    from .paths import move_path  # these load the editing of imports, which no other answer needs
    from .symbols import move_symbols

    if not destination.strip():
        raise BridgeError("Give the path to move it to.")
    target, choice = target.strip(), Choice(ctx, include, scope)
    is_there = os.path.lexists(os.path.join(ctx.cwd, target)) or os.path.exists(ctx.path(target))
    may_be_symbol = target.isidentifier() and os.path.splitext(destination)[1]
    if is_there and not (may_be_symbol and (await resolve(ctx, target, suggest=False)).target):
        return await move_path(ctx, target, destination, choice)
    return await move_symbols(ctx, await _symbols(ctx, target), destination, choice)


async def _symbols(ctx: Context, text: str) -> list[Target]:
    """A name without a path is first looked for in the file of the one before it."""
    targets: list[Target] = []
    for word in filter(None, map(str.strip, text.split(","))):
        given = parse_target(ctx, word)
        if "/" in word and not given.path:
            ctx.existing(word.partition(":")[0])
        near = await resolve(ctx, word, targets[-1].source.path, suggest=False) if targets and not given.path else None
        resolution = near if near and near.target else await resolve(ctx, word)
        found = [one for one in resolution.found.items if not one.symbol.parents]
        if resolution.target:
            targets.append(resolution.target)
        elif len({one.source.path for one in found}) == 1:  # declarations of one name move together
            targets.append(found[0])
        elif resolution.found.items:
            places = [f"{ctx.relative(one.source.path)}:{one.symbol.qualified}" for one in resolution.found.items]
            raise BridgeError(f"`{clip(word, 80)}` is ambiguous. Give one of {some(places, 8)}.")
        else:
            hint = f" Did you mean {some(resolution.suggestions)}?" if resolution.suggestions else ""
            raise BridgeError(f"There is no symbol, file or folder `{clip(word, 80)}`.{hint}")
    if not targets:
        raise BridgeError("Give what to move: symbols with commas, a file or a folder.")
    return targets

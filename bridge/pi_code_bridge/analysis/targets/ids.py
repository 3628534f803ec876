"""The life of a `targetId`."""

import os
from collections.abc import Iterable

from ...core.errors import BridgeError
from ...core.source import Location, Span
from ...core.symbols import Target
from ...core.words import clip
from ...workspace import session
from ...workspace.context import Context
from .points import as_target


def keep_targets(ctx: Context, targets: Iterable[Target]) -> None:
    """Makes each target's `id` work from now on. Call it for every id that is shown."""
    session.save(ctx, {t.id: [ctx.relative(t.source.path), t.symbol.qualified, *t.symbol.name_span] for t in targets})


async def target_by_id(ctx: Context, key: str) -> Target:
    match await session.load(ctx, key):
        case [str(file), str(name), int(start), int(end)]:
            if os.path.isfile(ctx.path(file)):
                target = await as_target(ctx, Location(await ctx.source(file), Span(start, end)))
                if target.id == key:
                    return target
                name = f"{file}:{name}"
            raise BridgeError(f'{key} is stale: {file} has changed. Pass "{name}" in its place,', cure="resolve_anew")
    raise BridgeError(f"{clip(key, 40)} is no targetId of this session.", cure="resolve")

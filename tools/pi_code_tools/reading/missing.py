"""What `read` says of a path that does not exist."""

import os
from contextlib import suppress

import anyio

from pi_code_bridge.core.found import Found
from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.paths import ancestors, is_inside

from ..render.result import Result

_SEARCH_SECONDS = 1.5
_MIN_SIMILARITY = 70


async def missing(ctx: Context, given: str) -> Result:
    """Still an error, with the paths that may have been meant."""
    path = ctx.path(given)
    files: list[str] = []
    with anyio.move_on_after(_SEARCH_SECONDS):
        if is_inside(path, ctx.workspace.root):
            files = list((await ctx.snapshot()).entries)
    similar = await in_thread(_similar, ctx, path, files)
    text = f"ENOENT: no such file or directory: {given}" + (f"\nDid you mean: {', '.join(similar)}" if similar else "")
    return Result(f"{given} not found", Found.unavailable(), [text], {"suggestions": similar}, bare=True, failed=True)


def _similar(ctx: Context, path: str, files: list[str]) -> list[str]:
    from rapidfuzz import fuzz, process  # only a mistyped path pays for the import

    with suppress(OSError):
        nearest = next(filter(os.path.isdir, ancestors(path)))
        files = [*files, *(os.path.join(nearest, name) for name in os.listdir(nearest))]
    names = {file: file[file.rfind(os.sep) + 1 :] for file in files}
    alike = process.extract(
        os.path.basename(path), names, scorer=fuzz.ratio, processor=str.lower, limit=None, score_cutoff=_MIN_SIMILARITY
    )
    wanted = ctx.relative(path)
    scored = sorted((-score - fuzz.ratio(wanted, shown := ctx.relative(file)), shown) for _, score, file in alike)
    return [shown for _, shown in scored[:5]]

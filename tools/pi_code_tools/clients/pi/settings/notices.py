"""What the user is told when a session starts. It starts no server and looks at a bounded sample of the project."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import anyio

from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.context import Context, in_thread, load_module
from pi_code_bridge.workspace.languages import language_of
from pi_code_bridge.workspace.listing import walk
from pi_code_bridge.workspace.paths import is_inside, is_vendored

from ....registry import on
from ....render.gaps import gap_text
from ...mistakes import mistakes

_SAMPLE = 600
_PER_FOLDER = 25
_MAX_DEPTH = 4
_MAIN_SHARE = 0.3
_MAX_PROBLEMS = 3
_SURVEY_DELAY_SECONDS = 1  # pi is still starting


def ignored_keys(ctx: Context) -> list[str]:
    return [f"{key} has no effect; use lsp.servers.<language>.enabled" for key in ctx.config.ignored_keys]


@on("session_start")
async def start(ctx: Context) -> None:
    # In the background, because the first prompt waits for this event.
    ctx.workspace.start(give_notices, Context(ctx.workspace, ctx.client))


async def give_notices(ctx: Context) -> None:
    problems = await in_thread(mistakes, ctx)
    lines = [clip(problem, 400) for problem in problems[:_MAX_PROBLEMS]]
    if len(problems) > _MAX_PROBLEMS:
        lines.append(f"and {len(problems) - _MAX_PROBLEMS} more; /lsp lists them")
    if await ctx.host.ask("hasUI"):
        if not lines:
            await anyio.sleep(_SURVEY_DELAY_SECONDS)
            await ctx.workspace.idle()
        await load_module("pi_code_bridge.features.servers")
        lines += await in_thread(lambda: list(_first_time(ctx, [*ignored_keys(ctx), *_missing_servers(ctx)])))
    if lines:
        ctx.host.notify("pi-code-bridge: " + "\n".join(lines), "warning")


def _first_time(ctx: Context, notices: list[str]) -> Iterator[str]:
    """Those that were never given for this project."""
    folder = Path(ctx.workspace.places.cache_dir, "notices")
    for notice in notices:
        marker = folder / hashlib.sha256(ascii((ctx.workspace.root, notice)).encode()).hexdigest()[:16]
        if not os.path.exists(marker):
            with suppress(OSError):
                folder.mkdir(exist_ok=True)
                marker.touch()
            yield notice


def _missing_servers(ctx: Context) -> Iterator[str]:
    from pi_code_bridge.features import servers  # the first prompt waits for this module's own imports

    if not ctx.config.lsp_enabled or is_inside(os.path.realpath(Path.home()), ctx.workspace.root):
        return
    files = defaultdict(list)
    for path in _sample(ctx):
        if language := language_of(path):
            files[language.family].append(path)
    for paths in files.values():
        if len(paths) >= _MAIN_SHARE * sum(map(len, files.values())):
            yield from (gap_text(ctx, gap) for gap in servers.missing(ctx, paths[0]))


def _sample(ctx: Context) -> Iterator[str]:
    """A few entries of each folder near the top, so that no one folder fills the sample."""
    taken: Counter[Path] = Counter()

    def skip(path: Path) -> bool:
        taken[path.parent] += 1
        below = ctx.project_path(str(path))
        crowded = taken[path.parent] > _PER_FOLDER and "/" in below
        return crowded or below.count("/") >= _MAX_DEPTH or path.name.startswith(".") or is_vendored(below + "/")

    return islice(walk(ctx.workspace.root, skip), _SAMPLE)

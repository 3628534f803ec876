"""Checks what a task names against the repository."""

import os
import re
from dataclasses import dataclass, field

from ...core.errors import BridgeError
from ...core.found import Found
from ...core.symbols import VALUE_KINDS, Target
from ...core.words import clip
from ...workspace.context import Context, in_thread
from ...workspace.paths import is_inside, is_test, is_vendored
from ..near_names import near_names
from ..resolve import Resolution, resolve, target_on_line
from .task import Task

_PLACE = re.compile(r"(.+?)(?::(\d+)(?::\d+|-\d+)?|::?([^\W\d][\w.:]*))?")


@dataclass
class Grounding:
    name: str = ""  # as the task or the caller gave it
    resolution: Resolution = field(default_factory=lambda: Resolution(Found()))
    path: str = ""  # a file or folder
    line: int = 0
    notes: list[str] = field(default_factory=list)


async def ground(ctx: Context, task: Task, symbol: str | None, file: str | None) -> Grounding:
    grounding, names = Grounding(), [symbol] if symbol else []
    for mention in [file] * bool(file) + list(task.mentions):
        if not mention or not (place := _PLACE.fullmatch(mention)):
            continue
        is_path = mention == file or mention in task.written_as_code
        if paths := await _paths(ctx, place[1], is_path):
            if len(paths) > 1:
                grounding.notes.append(f"{len(paths)} files are called {place[1]}, such as {ctx.relative(paths[0])}")
            # In a stack trace, the last frame is the one that failed.
            elif not grounding.path or (place[2] and "Traceback" in task.text and not file):
                grounding.path, grounding.line = paths[0], int(place[2] or 0)
                names += [place[3]] * bool(place[3])
            if is_path:
                continue
        if mention == file or "/" in mention:
            grounding.notes.append(f"there is no file {clip(mention, 120)}")
        elif not symbol:
            names.append(mention)
    try:
        await _find_symbol(ctx, task, names, grounding, bool(symbol))
    except BridgeError as error:
        grounding.notes.append(str(error))
    return grounding


async def _paths(ctx: Context, text: str, is_path: bool) -> list[str]:
    """The file or folder of that name, or else the project's files whose paths end so."""
    if "\0" in text or not text.strip("./\\~"):
        return []
    if os.path.exists(path := ctx.path(text)):
        # A stack trace also names the runtime's files.
        return [path] if is_inside(path, ctx.workspace.root) else []
    if not is_path or not re.search(r"[./]", text):
        return []
    ending, entries = os.sep + os.path.normpath(text), (await ctx.snapshot()).entries
    paths = await in_thread(lambda: sorted(path for path in entries if path.endswith(ending)))
    own = [path for path in paths if not is_test(shown := ctx.project_path(path)) and not is_vendored(shown)]
    return own or paths


async def _find_symbol(ctx: Context, task: Task, names: list[str], grounding: Grounding, given: bool) -> None:
    """The first name that is defined. Two names are first tried as one, as in "the save method of Model"."""
    owners = [name for name in names[:3] if name[0].isupper() and name.isidentifier()]
    joined = [f"{owner}.{name}" for name in names[:3] for owner in owners if name != owner and name.isidentifier()]
    scope = grounding.path or None
    for name in (*joined, *names):
        resolution = await resolve(ctx, name, scope, suggest=False)
        if scope and not resolution.found.items and name in task.written_as_code:
            resolution = await resolve(ctx, name, suggest=False)
        is_code = given or name in task.written_as_code or name in joined
        if resolution.found.items and (is_code or _is_notable(ctx, resolution.found.items[0])):
            grounding.name, grounding.resolution = name, resolution
            return
        grounding.resolution = Resolution(resolution.found.with_items(()))
    if missing := [name for name in names if given or name in task.written_as_code]:
        near = resolution.suggestions or await near_names(ctx, missing[0].rpartition(".")[2])
        advice = f"; did you mean {', '.join(near[:3])}?" if near else ""
        grounding.notes.append(f"the project does not define {clip(missing[0], 120)}{advice}")
    if grounding.line and os.path.isfile(grounding.path):
        line, grounding.line = grounding.line, 0
        resolution = await target_on_line(ctx, await ctx.source(grounding.path), line)
        grounding.line = line
        if (target := resolution.target) and target.source.path == grounding.path:
            grounding.name, grounding.resolution = target.symbol.qualified, resolution


def _is_notable(ctx: Context, target: Target) -> bool:
    """An English word is often the name of some field or test helper too, by chance."""
    symbol = target.symbol
    is_field = symbol.kind in VALUE_KINDS and bool(symbol.parents)
    return not (is_field or symbol.local or is_test(ctx.project_path(target.source.path)))

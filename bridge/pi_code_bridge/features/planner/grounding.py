"""Checks what a task names against the repository."""

import os
import re
from dataclasses import dataclass, field

from ...analysis.catalog import facts_of
from ...analysis.places import declared_folders, module_paths, paths_ending
from ...analysis.targets import Resolution, of_kind, parse_target, resolve, target_on_line
from ...analysis.targets.near_names import near_names
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.symbols import VALUE_KINDS, Target
from ...core.words import clip, some
from ...syntax.names import occurrences
from ...workspace.context import Context
from ...workspace.paths import is_inside
from .task import Task

_MODULE_WORD = re.compile(r"\b(folder|directory|dir|crate|package|module)\b")


@dataclass
class Grounding:
    name: str = ""  # as the task or the caller gave it
    resolution: Resolution = field(default_factory=lambda: Resolution(Found()))
    path: str = ""  # a file or folder
    line: int = 0
    files: list[str] = field(default_factory=list)  # where a file's name fits several
    word: str = ""  # a name that the file uses, where it leads to no definition
    goal: str = ""  # a second symbol, where the task asks for the way to it
    notes: list[str] = field(default_factory=list)


async def ground(ctx: Context, task: Task, symbol: str | None, file: str | None) -> Grounding:
    grounding, names = Grounding(), [symbol] if symbol else []
    for mention in (file, *task.mentions) if file else task.mentions:
        given = parse_target(ctx, mention)
        # Here a path may be a file's ending, which the grammar cannot tell from a name.
        path, _, name = (given.path, "", given.name) if given.path else mention.partition(":")
        is_path = mention == file or (mention in task.written_as_code and re.search(r"[./\\]", mention))
        if is_path and (paths := await _paths(ctx, path)):
            # In a stack trace, the last frame is the one that failed.
            if not grounding.path or (given.line and "Traceback" in task.text and not file):
                _take_path(ctx, grounding, path, paths, given.line or 0)
                if name:
                    names.append(name.lstrip(":"))
        elif "/" in mention and mention != file and await _are_defined(ctx, mention.split("/")):
            names += mention.split("/")
        elif mention == file or "/" in mention:
            grounding.notes.append(f"there is no file {clip(mention, 120)}")
        elif not symbol:
            names.append(mention)
    if not symbol and _MODULE_WORD.search(task.text):
        await _find_module(ctx, names, grounding)
    try:
        await _find_symbol(ctx, names, {*task.written_as_code, symbol}, grounding)
        if not grounding.name and not grounding.line and os.path.isfile(grounding.path):
            await _find_defined_here(ctx, task, grounding)
        if not grounding.name and not await _find_module(ctx, names, grounding):
            await _note_missing(ctx, [name for name in names if name in (*task.written_as_code, symbol)], grounding)
        if not grounding.name and grounding.line:
            await _find_enclosing(ctx, grounding)
        if not grounding.resolution.target:  # "the Render interface" is none of the methods of that name
            grounding.resolution = of_kind(ctx, grounding.resolution, task.text.lower().split()) or grounding.resolution
        if task.need == "path":
            others = (name for name in names if name != grounding.name)
            grounding.goal = next(iter([n for n in others if (await resolve(ctx, n, suggest=False)).target]), "")
    except BridgeError as error:
        grounding.notes.append(str(error))
    return grounding


async def _are_defined(ctx: Context, names: list[str]) -> bool:
    """`Mount/Route` may be two names."""
    return all([name.isidentifier() and (await resolve(ctx, name, suggest=False)).found.items for name in names])


def _take_path(ctx: Context, grounding: Grounding, written: str, paths: list[str], line: int = 0) -> None:
    if len(paths) == 1:
        grounding.path, grounding.line = paths[0], line
    else:
        grounding.files = paths
        grounding.notes.append(f"{written} could be {some([ctx.relative(path) for path in paths], 8)}")


async def _paths(ctx: Context, text: str) -> list[str]:
    """The file or folder of that name, or else the project's files whose paths end so."""
    if "\0" in text or not text.strip("./\\~"):
        return []
    if os.path.exists(path := ctx.path(text)):
        # A stack trace also names the runtime's files.
        return [path] if is_inside(path, ctx.workspace.root) else []
    return await paths_ending(ctx, text) or (await declared_folders(ctx, text) if "/" in text else [])


async def _find_module(ctx: Context, names: list[str], grounding: Grounding) -> bool:
    """Takes a name such as `pricing` or `shop.pricing` out of `names` if exactly one folder or code file has it."""
    for name in names if not grounding.path else ():
        if len(paths := await module_paths(ctx, name)) == 1:
            grounding.path = paths.pop()
            names.remove(name)
            return True
    return False


async def _find_symbol(ctx: Context, names: list[str], as_code: set[str | None], grounding: Grounding) -> None:
    """The first name that is defined. Two names are first tried as one, as in "the save method of Model"."""
    plain = [name for name in names[:3] if name.isidentifier()]
    joined = [f"{owner}.{name}" for name in plain for owner in plain if name != owner and owner[0].isupper()]
    for name in (*joined, *names):
        resolution = await resolve(ctx, name, grounding.path or None, suggest=False)
        if grounding.path and not resolution.found.items and name in as_code:
            resolution = await resolve(ctx, name, suggest=False)
        if (found := resolution.found.items) and (name in as_code or name in joined or _is_notable(ctx, found[0])):
            grounding.name, grounding.resolution = name, resolution
            return
        grounding.resolution = Resolution(resolution.found.with_items(()))


async def _find_defined_here(ctx: Context, task: Task, grounding: Grounding) -> None:
    """Within one file, even a plain word that names a function or type is unlikely to do so by chance."""
    facts = await facts_of(ctx, source := await ctx.source(grounding.path))
    defined = {symbol.name for symbol in facts.symbols if symbol.kind not in VALUE_KINDS}
    await _find_symbol(ctx, [word for word in (*task.mentions, *task.topic) if word in defined], {*defined}, grounding)
    for word in filter(str.isidentifier, () if grounding.name else task.mentions):
        if any(facts.in_code(span.start) for span in occurrences(source, word)):
            grounding.word = word
            return


async def _note_missing(ctx: Context, names: list[str], grounding: Grounding) -> None:
    for name in names[:1]:
        near = await near_names(ctx, name.rpartition(".")[2])
        advice = f"; did you mean {', '.join(near[:3])}?" if near else ""
        grounding.notes.append(f"the project does not define {clip(name, 120)}{advice}")


async def _find_enclosing(ctx: Context, grounding: Grounding) -> None:
    line, grounding.line = grounding.line, 0  # it stays 0 if the file has no such line
    resolution = await target_on_line(ctx, await ctx.source(grounding.path), line)
    grounding.line = line
    if (target := resolution.target) and target.source.path == grounding.path:
        grounding.name, grounding.resolution = target.symbol.qualified, resolution


def _is_notable(ctx: Context, target: Target) -> bool:
    """An English word is often the name of some field or test helper too, by chance."""
    symbol = target.symbol
    is_field = symbol.kind in VALUE_KINDS and bool(symbol.parents)
    is_variable = symbol.span == symbol.name_span  # a parameter or a local, which no outline lists
    return not (is_field or is_variable or symbol.local or ctx.is_test_or_vendored(target.source.path))

"""Argument completion for slash commands. A completer maps what is typed so far to whole argument strings."""

import os
import re
from collections.abc import Iterable, Sequence

import anyio

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.source import Source
from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.paths import is_test

from ...registry import Completer

_MAX_OFFERED = 30
_MAX_FILES_PARSED = 12
_INDEX_SECONDS = 0.1


def offer(typed: str, word: str, candidates: Iterable[str]) -> list[str]:
    """`typed` with its last `word` completed. Nothing once that is whole, as an open list would take the Enter key."""
    folded = word.lower()
    fitting = list(dict.fromkeys(name for name in candidates if name.lower().startswith(folded)))
    return [] if word in fitting else [typed.removesuffix(word) + name for name in fitting[:_MAX_OFFERED]]


def complete_options(typed: str, *groups: Sequence[str]) -> list[str]:
    """Offers the words of each group that has none among the arguments yet."""
    *earlier, word = typed.split(" ")
    return offer(typed, word, (option for group in groups if not set(group) & set(earlier) for option in group))


def options(*groups: Sequence[str]) -> Completer:
    async def complete(ctx: Context, typed: str) -> list[str]:
        return complete_options(typed, *groups)

    return complete


async def symbol_and_file(ctx: Context, typed: str) -> list[str]:
    """For `<name> [file]`. The files that define the name come first."""
    name, space, word = typed.partition(" ")
    if not space:
        return await last_word(ctx, typed)
    definers = await _definers(ctx, name)
    files = [ctx.relative(source.path) for source in definers]
    return offer(typed, word, files) or offer(typed, word, await in_thread(_paths, ctx, word))


async def last_word(ctx: Context, typed: str) -> list[str]:
    """Completes a name, `Class.method`, a path or `path:symbol`."""
    word = typed.rpartition(" ")[2]
    file, colon, _ = word.rpartition(":")
    if colon and os.path.isfile(ctx.path(file)):
        return offer(typed, word, [f"{file}:{name}" for name in await _symbols(ctx, [await ctx.source(file)])])
    names = await _names(ctx, word) if re.fullmatch(r"[\w$][\w$.]*", word) else []
    return offer(typed, word, [*sorted(names, key=lambda name: (len(name), name)), *await in_thread(_paths, ctx, word)])


def _paths(ctx: Context, word: str) -> list[str]:
    folder = word[: word.rfind("/") + 1]
    try:
        with os.scandir(ctx.path(folder)) as entries:
            names = sorted(f"{entry.name}/" if entry.is_dir() else entry.name for entry in entries)
    except OSError:
        return []
    return [folder + name for name in names if not name.startswith(".") or word.startswith(folder + ".")]


# The engines are imported on need: commands that run at every start take their options from this module.
async def _names(ctx: Context, word: str) -> list[str]:
    from pi_code_bridge.analysis.catalog import definition_names

    if "." in word:
        return await _symbols(ctx, await _definers(ctx, word.partition(".")[0]))
    snapshot, folded = await ctx.snapshot(), word.lower()
    # The index goes on being built for a later keystroke. Until then, a few files that hold the word must do.
    with anyio.move_on_after(_INDEX_SECONDS):
        names = await definition_names(ctx)
        return await in_thread(lambda: [name for name in names if name.lower().startswith(folded)])
    sources = (await in_thread(snapshot.containing, word.encode())).items
    sources = sorted(sources, key=lambda source: is_test(ctx.project_path(source.path)))
    return [name.rpartition(".")[2] for name in await _symbols(ctx, sources)]


async def _definers(ctx: Context, name: str) -> list[Source]:
    from pi_code_bridge.analysis.targets import resolve

    try:
        return [target.source for target in (await resolve(ctx, name, suggest=False)).found.items]
    except BridgeError:
        return []


async def _symbols(ctx: Context, sources: Sequence[Source]) -> list[str]:
    from pi_code_bridge.analysis.catalog import with_facts

    parsed = await with_facts(ctx, Found(sources[:_MAX_FILES_PARSED]))
    return [symbol.qualified for _, facts in parsed.items for symbol in facts.symbols if not symbol.local]

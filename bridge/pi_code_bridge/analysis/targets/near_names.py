"""Names that may have been meant by one that the project does not define."""

from collections.abc import Collection, Sequence

import anyio

from ...core.found import Found, unique
from ...core.source import Source
from ...core.words import parts_of
from ...syntax.names import word_at
from ...workspace.context import Context, in_thread
from ..catalog import definition_names, with_facts

MAX_SUGGESTIONS = 5
_MIN_SIMILARITY = 75
_SMALL_PROJECT_FILES = 300
_INDEX_SECONDS = 0.1
_MAX_FILES_PARSED = 60
_MAX_MENTIONS = 20  # looked at in one file


async def near_names(ctx: Context, name: str) -> tuple[str, ...]:
    """Nearest first. In a large project it does not wait for the index."""
    snapshot = await ctx.snapshot()
    with anyio.move_on_after(None if len(snapshot.entries) < _SMALL_PROJECT_FILES else _INDEX_SECONDS):
        return await in_thread(_nearest, name, await definition_names(ctx))
    sources = await in_thread(lambda: _with_similar_words(name, snapshot.sources(code=True).items))
    parsed = await with_facts(ctx, Found(sources))
    return _nearest(name, {symbol.name for _, facts in parsed.items for symbol in facts.symbols})


def _nearest(name: str, names: Collection[str]) -> tuple[str, ...]:
    from rapidfuzz import fuzz, process  # only a mistyped name pays for the import

    def plain(text: str) -> str:
        return text.replace("_", "").lower()

    alike = process.extract(
        name, list(names), scorer=fuzz.ratio, processor=plain, limit=None, score_cutoff=_MIN_SIMILARITY
    )
    ranked = [near for _, near in sorted((-score, near) for near, score, _ in alike)]
    # `load_all` is no slip for `load`, but may well be what was meant.
    wanted = f" {' '.join(parts_of(name))} "
    holding = (near for near in names if plain(name) in plain(near) and wanted in f" {' '.join(parts_of(near))} ")
    ranked += sorted(holding, key=lambda near: (len(near), near))
    return unique(near for near in ranked if near != name)[:MAX_SUGGESTIONS]


def _with_similar_words(name: str, sources: Sequence[Source]) -> list[Source]:
    """One slip leaves half of a name intact, and a scan for that is quick."""
    files: dict[str, dict[Source, None]] = {}
    for half in (name[: len(name) // 2], name[len(name) // 2 :]):
        needle = half.encode(errors="replace")
        for source in sources if len(needle) > 2 else ():
            at = -1
            for _ in range(_MAX_MENTIONS):
                if (at := source.data.find(needle, at + 1)) < 0:
                    break
                if word := word_at(source, at):
                    files.setdefault(source.text(word), {})[source] = None
    return [source for word in _nearest(name, files) for source in files[word]][:_MAX_FILES_PARSED]

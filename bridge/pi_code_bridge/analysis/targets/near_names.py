"""Names that may have been meant by one that the project does not define."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

import anyio

from ...core.found import Found
from ...core.source import Source
from ...workspace.context import Context, in_thread
from ..catalog import definition_names, with_facts

_MAX_SUGGESTIONS = 5
_MIN_SIMILARITY = 75
_SMALL_PROJECT_FILES = 300
_INDEX_SECONDS = 0.1
_MAX_FILES_PARSED = 60
_MAX_MENTIONS = 20  # looked at in one file
_WORD_END = re.compile(rb"\w{0,80}\Z")


async def near_names(ctx: Context, name: str) -> tuple[str, ...]:
    """Nearest first. In a large project it does not wait for the index."""
    snapshot = await ctx.snapshot()
    with anyio.move_on_after(None if len(snapshot.entries) < _SMALL_PROJECT_FILES else _INDEX_SECONDS):
        return await in_thread(_nearest, name, await definition_names(ctx))
    sources = await in_thread(lambda: _with_similar_words(name, snapshot.sources(code=True).items))
    parsed = await with_facts(ctx, Found(sources))
    return _nearest(name, {symbol.name for _, facts in parsed.items for symbol in facts.symbols})


def _nearest(name: str, names: Iterable[str]) -> tuple[str, ...]:
    from rapidfuzz import fuzz, process  # only a mistyped name pays for the import

    def plain(text: str) -> str:
        return text.replace("_", "").lower()

    alike = process.extract(
        name, list(names), scorer=fuzz.ratio, processor=plain, limit=None, score_cutoff=_MIN_SIMILARITY
    )
    ranked = sorted((-score, near) for near, score, _ in alike if near != name)
    return tuple(near for _, near in ranked[:_MAX_SUGGESTIONS])


def _with_similar_words(name: str, sources: Sequence[Source]) -> list[Source]:
    """One slip leaves half of a name intact, and a scan for that is quick."""
    files: dict[str, dict[Source, None]] = {}
    for half in (name[: len(name) // 2], name[len(name) // 2 :]):
        pattern = re.compile(re.escape(needle := half.encode(errors="replace")) + rb"\w*")
        for source in (source for source in sources if len(needle) > 2 and source.holds(needle)):
            for match in islice(pattern.finditer(source.data), _MAX_MENTIONS):
                before = source.data[max(0, match.start() - len(name)) : match.start()]
                word = _WORD_END.findall(before)[0] + match[0]
                files.setdefault(word.decode(errors="replace"), {})[source] = None
    return [source for word in _nearest(name, files) for source in files[word]][:_MAX_FILES_PARSED]

"""Ranks the files and symbols that this session has seen. It searches nothing."""

from typing import NamedTuple

from ...analysis.catalog import facts_of
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.symbols import Target
from ...core.words import parts_of
from ...workspace import session
from ...workspace.context import Context

_DECAY = 0.9  # for each later answer
_SUBJECT_WEIGHT = 3
_MATCH_WEIGHT = 10
_STEM = 5


class Recalled(NamedTuple):
    file: str
    line: int
    target: Target | None  # None: the file as a whole
    score: float
    tool: str  # that showed it last
    matched: list[str]  # words of the query
    changed: bool  # since it was last shown


class Recall(NamedTuple):
    found: Found[Recalled]
    calls: int
    files: int
    symbols: int


def _stems(text: str) -> dict[str, str]:
    return {word.removesuffix("s")[:_STEM]: word for word in parts_of(text) if len(word) > 2}


async def recall(ctx: Context, query: str, most: int) -> Recall:
    """By the query's words first, then by how often, how lately and how closely each was looked at."""
    history, wanted = await session.history(ctx), _stems(query)
    scores: dict[tuple[str, str], float] = {}
    latest: dict[tuple[str, str], session.Sighting] = {}
    tools: dict[tuple[str, str], str] = {}
    for age, shown in enumerate(reversed(history)):
        for sighting in shown.sightings:
            weight = _SUBJECT_WEIGHT if sighting is shown.subject else 1 / len(shown.rows) ** 0.5
            for key in {(sighting.file, ""), (sighting.file, sighting.symbol)}:
                scores[key] = scores.get(key, 0) + weight * _DECAY**age
                latest.setdefault(key, sighting)
                tools.setdefault(key, shown.tool)
    matches = {key: [wanted[s] for s in _stems(" ".join(key)) if s in wanted] if wanted else [] for key in scores}
    scores = {key: min(score, _MATCH_WEIGHT - 1) + _MATCH_WEIGHT * len(matches[key]) for key, score in scores.items()}
    stamps = {file: session.stamp_now(ctx, file) for file, name in scores if not name}
    ranked = sorted((key for key in scores if stamps[key[0]] is not None), key=lambda k: (-scores[k], not k[1], k))
    items: list[Recalled] = []
    for key in ranked[:most]:
        sighting = latest[key]
        changed, target = stamps[key[0]] != sighting.stamp, await _current(ctx, sighting) if key[1] else None
        line = target.location.line if target else 1 if changed else max(1, sighting.first)
        if target or not key[1]:
            items.append(Recalled(key[0], line, target, round(scores[key], 2), tools[key], matches[key], changed))
    found = Found(items, omitted=len(ranked[most:]))
    return Recall(found, len(history), len(stamps), len(scores) - len(stamps))


async def _current(ctx: Context, sighting: session.Sighting) -> Target | None:
    """The symbol as it stands now, if it still does."""
    try:
        source = await ctx.source(sighting.file)
    except BridgeError:
        return None
    named = [Target(source, s) for s in (await facts_of(ctx, source)).symbols if s.qualified == sighting.symbol]
    return min(named, key=lambda target: abs(target.location.line - sighting.first), default=None)

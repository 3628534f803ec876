"""Follows calls downwards: the tree below a function, and the shortest ways from one function to another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..analysis.callees import Callee, CallSite, calls_of, entry_of
from ..analysis.catalog import index_names
from ..analysis.hierarchy import hierarchy_of
from ..analysis.inference import Inference
from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.symbols import Target
from ..workspace.context import Context, in_thread

_MAX_HOPS = 10
_MAX_FUNCTIONS = 1500
_MAX_PATHS = 3
_MAX_LOST = 3


class Hop(NamedTuple):
    site: CallSite
    callee: Callee
    entry: Target | None  # the body that runs; None for a type without a constructor


class Branch(NamedTuple):
    depth: int
    hop: Hop
    is_repeat: bool  # what it calls is shown elsewhere in the tree


class _Walk:
    """The project's calls, found a level at a time, since a server answers a batch far faster."""

    def __init__(self, ctx: Context, inference: Inference) -> None:
        self.hops: dict[Target, list[Hop]] = {}
        self.dynamic: list[CallSite] = []
        self._ctx = ctx
        self._inference = inference
        self._parts: list[Found[CallSite]] = []

    async def expand(self, functions: Sequence[Target]) -> list[Target]:
        """Returns the functions that are reached for the first time."""
        self._parts.append(found := await calls_of(self._ctx, functions))
        self.hops |= {function: [] for function in functions}
        self.dynamic += [site for site in found.items if site.is_dynamic]
        hops = await in_thread(lambda: list(self._hops(found.items)))
        for hop in hops:
            self.hops[hop.site.caller].append(hop)
        return list(unique(hop.entry for hop in hops if hop.entry and hop.entry not in self.hops))

    def _hops(self, sites: Sequence[CallSite]) -> Iterator[Hop]:
        listed, seen = self._inference.namespaces.snapshot.entries, set()
        for site in sites:
            for callee in site.callees:
                pair = site.caller, callee.target
                if callee.target.source.path in listed and not _is_nested(*pair) and pair not in seen:
                    seen.add(pair)
                    yield Hop(site, callee, entry_of(self._inference, callee.target))

    @property
    def basis(self) -> Found[None]:
        return merged(self._parts).with_items(())

    def lost(self) -> list[Gap]:
        """The calls nearest to the start whose target is unknown."""
        if not self.dynamic:
            return []
        nearest = self.dynamic[:_MAX_LOST]
        names = tuple(
            f"{site.call.callee} at {self._ctx.relative(site.location.path)}:{site.location.line}" for site in nearest
        )
        return [Gap("dynamic_calls", names=names, number=len(self.dynamic))]


def _is_nested(holder: Target, function: Target) -> bool:
    """Then its calls are its holder's already."""
    return function != holder and function.source == holder.source and holder.symbol.span.covers(function.symbol.span)


async def _walk(ctx: Context) -> _Walk:
    await index_names(ctx)
    return _Walk(ctx, Inference(await hierarchy_of(ctx)))


def _doubts(hops: Sequence[Hop]) -> list[Gap]:
    likely = sum(hop.callee.certainty == "likely" for hop in hops)
    return [Gap("likely_hops", number=likely)] if likely else []


async def tree_below(ctx: Context, target: Target, depth: int) -> Found[Branch]:
    """Depth first, without the language's and libraries' functions. Overrides are listed, and not followed."""
    walk, level = await _walk(ctx), [target]
    for _ in range(depth):
        await walk.expand(level)
        followed = (hop.entry for one in level for hop in walk.hops[one] if hop.callee.certainty != "dispatch")
        level = [entry for entry in unique(followed) if entry and entry not in walk.hops]
    opened = {target: 0}  # the least level at which its calls are listed; from a deeper one, fewer levels fit

    def branches(function: Target, level: int) -> Iterator[Branch]:
        for hop in walk.hops.get(function, ()):
            is_repeat = hop.entry in opened and opened[hop.entry] <= level
            yield Branch(level, hop, is_repeat)
            if hop.entry and not is_repeat and level < depth and hop.callee.certainty != "dispatch":
                opened[hop.entry] = level
                yield from branches(hop.entry, level + 1)

    found = list(branches(target, 1))
    return walk.basis.with_items(found, *_doubts([branch.hop for branch in found]), *walk.lost())


async def paths_between(ctx: Context, start: Target, end: Target) -> Found[list[Hop]]:
    """The shortest paths; of those, the ones with the fewest guesses."""
    walk, level = await _walk(ctx), [start]
    arrivals: dict[Target, list[Hop]] = defaultdict(list)  # the hops by which each function is first reached
    for _ in range(_MAX_HOPS):
        if not level or end in arrivals or len(walk.hops) >= _MAX_FUNCTIONS:
            break
        reached = set(following := await walk.expand(level))
        for hop in (hop for function in level for hop in walk.hops[function]):
            if end in (hop.entry, hop.callee.target):
                arrivals[end].append(hop)
            elif hop.entry in reached:
                arrivals[hop.entry].append(hop)
        level = following

    @cache
    def paths_to(function: Target) -> list[list[Hop]]:
        paths = [
            [*before, hop]
            for hop in arrivals[function][: 4 * _MAX_PATHS]
            for before in ([[]] if hop.site.caller == start else paths_to(hop.site.caller))
        ]
        return sorted(paths, key=_guesswork)[:_MAX_PATHS]

    if end not in arrivals:
        cut = [Gap("search_cut", number=len(walk.hops))] if level else []
        return walk.basis.with_items((), *walk.lost(), *cut)
    paths = paths_to(end)
    paths = [path for path in paths if _guesswork(path)[0] == _guesswork(paths[0])[0]]
    return walk.basis.with_items(paths, *_doubts(paths[0]))


def _guesswork(path: Sequence[Hop]) -> tuple[int, int]:
    certainties = [hop.callee.certainty for hop in path]
    return certainties.count("likely"), certainties.count("dispatch")

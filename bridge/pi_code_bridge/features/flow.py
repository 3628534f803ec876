"""Chains of callers, and how functions that do one job differ in what they call."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..analysis.catalog import facts_of
from ..analysis.references import Reference, callers
from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.symbols import CALLABLE_KINDS, Target
from ..syntax import extract
from ..workspace.context import Context, in_thread
from ..workspace.paths import is_test, is_vendored
from .search.grep import labelled, matching_lines
from .search.regex import LinePattern
from .search.scopes import sources_in

_MAX_MATCHES = 2000


class Caller(NamedTuple):
    depth: int
    called: Target
    sites: list[Reference]  # all in one definition, or at the top level of one file
    calls: tuple[str, ...]  # what else that definition calls
    imports: tuple[str, ...]  # of its file


class Comparison(NamedTuple):
    calls: dict[Target, tuple[str, ...]]
    common: list[str]  # called by more than half
    outliers: dict[Target, list[str]]  # those that lack at least half of the common calls, with what they lack


async def called_names(target: Target) -> tuple[str, ...]:
    return unique(call.name for call in await in_thread(extract.calls, target.source, target.symbol.span))


async def trace(ctx: Context, target: Target, depth: int, most: int) -> Found[Caller]:
    """Up to `most` callers at each level. The next level is of the strongest caller alone."""
    levels, followed = [], [target]
    for level in range(1, depth + 1):
        found, called = await callers(ctx, followed[-1]), followed[-1]
        groups: dict[object, list[Reference]] = {}
        for site in found.items:
            groups.setdefault((site.location.path, site.enclosing), []).append(site)
        ranked = sorted(groups.values(), key=lambda sites: _weakness(ctx, sites))
        rows = [await _caller(ctx, level, called, sites) for sites in ranked[:most]]
        gaps = tuple(Gap("of_symbol", subject=called.symbol.name, cause=gap) for gap in found.gaps)
        levels.append(Found(rows, gaps, found.servers, len(ranked[most:])))
        owners = (_owner(row.sites[0]) for row in rows)
        onward = next((o for o in owners if o and o.symbol.kind in CALLABLE_KINDS and o not in followed), None)
        if not onward:
            break
        followed.append(onward)
    return merged(levels)


def _owner(site: Reference) -> Target | None:
    return site.enclosing and Target(site.location.source, site.enclosing)


def _weakness(ctx: Context, sites: list[Reference]) -> tuple[int, ...]:
    path, calls = ctx.project_path(sites[0].location.path), sum(site.role == "call" for site in sites)
    return is_vendored(path), is_test(path), not sites[0].confirmed, not sites[0].enclosing, -calls


async def _caller(ctx: Context, level: int, called: Target, sites: list[Reference]) -> Caller:
    owner, facts = _owner(sites[0]), await facts_of(ctx, sites[0].location.source)
    calls = tuple(name for name in await called_names(owner) if name != called.symbol.name) if owner else ()
    return Caller(level, called, sites, calls, unique(imported.module for imported in facts.imports))


async def functions_matching(ctx: Context, text: str, scope: str | None) -> Found[Target]:
    """Functions whose names match the regular expression, then those whose bodies do."""
    pattern = await in_thread(LinePattern, text, False, text.islower())
    hits = await labelled(
        ctx, await matching_lines(ctx, await sources_in(ctx, scope, code=True), pattern, _MAX_MATCHES)
    )
    targets = unique(Target(at.source, s) for at, s in hits.items if s and s.kind in CALLABLE_KINDS and not s.secondary)

    def rank(target: Target) -> tuple[bool, ...]:
        path = ctx.project_path(target.source.path)
        return is_vendored(path), is_test(path), not pattern.matches(target.symbol.name.encode())

    unseen = [Gap("matches_not_looked_at", number=hits.omitted)] if hits.omitted else []
    return Found(sorted(targets, key=rank), (*hits.gaps, *unseen))


async def compare(ctx: Context, targets: Sequence[Target]) -> Comparison:
    calls = {target: await called_names(target) for target in targets}
    counts = Counter(name for names in calls.values() for name in names)
    common = [name for name, times in counts.most_common() if times > max(1, len(targets) / 2)]
    lacking = {target: [name for name in common if name not in names] for target, names in calls.items()}
    return Comparison(
        calls, common, {t: names for t, names in lacking.items() if names and 2 * len(names) >= len(common)}
    )

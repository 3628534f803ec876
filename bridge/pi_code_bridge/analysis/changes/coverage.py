"""The test files to run after a change: those that come nearest to it."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...core.found import Found
from ...core.source import Source
from ...core.symbols import Target
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_inside
from ..imports import import_graph
from ..tests import Reason, TestFile, by_convention, described, test_files
from .propagation import Spread

# How many steps farther away a test counts, where less than a resolved use ties it to the code.
_FARTHER: Mapping[Reason, float] = {
    "references": 0,
    "fixture": 1,
    "uses": 0.5,
    "name": 1.5,
    "inline": 1.5,
    "imports": 3,
}
_POSSIBLE = 2
_FEWEST, _MOST, _SHARE = 3, 10, 8


class _Candidates:
    def __init__(self) -> None:
        self.reasons: dict[str, set[Reason]] = defaultdict(set)
        self.offsets: dict[str, list[int]] = defaultdict(list)
        self.distances: dict[str, float] = {}

    def add(self, path: str, reason: Reason, depth: float) -> None:
        distance = depth + _FARTHER[reason]
        self.reasons[path].add(reason)
        self.distances[path] = min(distance, self.distances.get(path, distance))


async def tests_reaching(
    ctx: Context,
    paths: Sequence[str],
    uses: Spread,
    known: Sequence[TestFile] = (),
    importers: Mapping[Source, int] | None = None,
) -> Found[TestFile]:
    """All that use the code directly, are named after its files or are `known`; then the nearest of the others.

    A fault that a far test shows nearly always fails a near one too, so the rest are only counted.
    """
    suite, found = (await in_thread(test_files, await ctx.snapshot())).sources, _Candidates()
    for use, depth, _ in uses.in_tests:
        farther = _POSSIBLE if use.certainty == "possible" else 0
        found.add(use.location.path, "references" if use.confirmed else "uses", depth + farther)
        found.offsets[use.location.path].append(use.location.span.start)
    for fixture, depth in uses.autouse:
        for path in (path for path in suite if is_inside(path, _scope_of(fixture))):
            found.add(path, "fixture", depth)
    own = await by_convention(ctx, paths) | {test.source.path: set(test.reasons) for test in known}
    for path, reasons in own.items():
        found.reasons[path] |= reasons
        found.distances[path] = min(1, found.distances.get(path, 1))
    for source, depth in (importers or {}).items():
        if source.path in suite:
            found.add(source.path, "imports", depth)
    if not uses.is_closed:
        await _add_neighbours(ctx, paths, uses, found)

    every = await described(ctx, found.reasons, found.offsets, Found())
    tests = [test for test in every.items if test.labels or "name" in own.get(test.source.path, ())]
    tests.sort(key=lambda test: found.distances[test.source.path])
    direct = sum(found.distances[test.source.path] <= 1 for test in tests)
    return every.with_items(tests).first(max(direct, _FEWEST, min(_MOST, len(suite) // _SHARE)))


def _scope_of(fixture: Target) -> str:
    path, language = fixture.source.path, language_of(fixture.source.path)
    is_shared = language and language.fixtures and os.path.basename(path) == language.fixtures.shared_file
    return os.path.dirname(path) if is_shared else path


async def _add_neighbours(ctx: Context, paths: Sequence[str], uses: Spread, found: _Candidates) -> None:
    """Where the uses could not be followed to their ends: the tests of the files that they were followed to."""
    graph, suite = await import_graph(ctx), (await in_thread(test_files, await ctx.snapshot())).sources
    depths = dict.fromkeys(paths, 0)
    for use, depth, _ in uses.items:
        if use.certainty not in ("possible", "definition") and use.location.path not in suite:
            depths.setdefault(use.location.path, depth)
    for path, depth in depths.items():
        for test, reasons in (await by_convention(ctx, [path])).items():
            found.add(test, min(reasons), depth)
        for test in graph.importers.get(path, frozenset()) & suite.keys():
            found.add(test, "imports", depth)

"""What a change to a symbol, or to some files, would reach."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, NamedTuple

from ..analysis.catalog import with_facts
from ..analysis.changes.dependents import Dependent, dependents, imports_of
from ..analysis.references import Reference, references
from ..analysis.tests import TestFile, tests_for_files, tests_for_symbol
from ..core.found import Found, merged, unique
from ..core.gaps import Gap, gaps_at
from ..core.source import Source
from ..core.symbols import Target
from ..core.words import count
from ..workspace.context import Context
from ..workspace.languages import language_of
from ..workspace.paths import is_test

MAX_FOLLOWED = 20
_ENOUGH_TESTS = 20
_MEDIUM_FILES, _HIGH_FILES = 4, 10
Level = Literal["low", "medium", "high", "unknown"]


class Affected(NamedTuple):
    """One symbol, or the top level of one file, with its first use."""

    use: Reference
    depth: int  # 1: direct
    of: Target


class Impact(NamedTuple):
    symbols: Found[Affected]  # it carries all the gaps
    files: list[Dependent]
    tests: Sequence[TestFile] | None
    risk: Level
    reason: str


async def of_target(ctx: Context, target: Target, with_tests: bool) -> Impact:
    uses = await references(ctx, target, needs_server=True)
    if not uses.available:
        return Impact(uses.with_items(()), [], None, "unknown", "no language server answered")

    async def uses_of(other: Target) -> Found[Reference]:
        return uses if other == target else await references(ctx, other)

    symbols = await _follow(ctx, [target], uses_of)
    files: dict[Source, int] = {}
    for affected in symbols.items:
        files.setdefault(affected.use.location.source, affected.depth)
    parts: list[Found[object]] = [symbols]
    if symbols.omitted:
        # Imports tell which files lie beyond the symbols that were followed.
        beyond = await dependents(ctx, list(files))
        files = {dependent.source: dependent.distance + 1 for dependent in beyond.items} | files
        parts.append(beyond)
    tests = None
    if with_tests:
        reach = uses.with_items((*uses.items, *(affected.use for affected in symbols.items if affected.depth > 1)))
        parts.append(tests := await tests_for_symbol(ctx, target, reach))
    files.pop(target.source, None)
    return _judged(ctx, symbols.items, [Dependent(*pair) for pair in files.items()], tests, parts)


async def of_files(ctx: Context, sources: Sequence[Source], deleted: Sequence[str], with_tests: bool) -> Impact:
    orphans = await imports_of(ctx, deleted)
    importers = unique(statement.path for statement in orphans.items)
    reached, parsed = await dependents(ctx, sources, importers), await with_facts(ctx, Found(sources))
    offered = [Target(s, symbol) for s, facts in parsed.items for symbol in facts.symbols if not symbol.depth]
    offered.sort(key=lambda target: not target.symbol.exported)
    paths, near = {source.path for source in sources}, {dependent.source for dependent in reached.items}

    async def uses_of(target: Target) -> Found[Reference]:
        """A use of the name that no server confirms counts only in a file that can see it."""
        uses = await references(ctx, target)
        return uses.with_items(use for use in uses.items if use.confirmed or use.location.source in near)

    symbols = await _follow(ctx, offered, uses_of, deep=False)
    outside = [affected for affected in symbols.items if affected.use.location.path not in paths]
    files = {d.source: d.distance for d in reached.items} | {
        a.use.location.source: 1 for a in outside if a.use.confirmed
    }
    parts: list[Found[object]] = [orphans, reached, parsed, symbols]
    if unsure := sum(not affected.use.confirmed for affected in outside):
        parts.append(Found(gaps=(Gap("unconfirmed_symbols", number=unsure),)))
    parts.append(Found(gaps=gaps_at("not_code", (source.path for source in sources if not language_of(source.path)))))
    tests = None
    if with_tests:
        parts.append(tests := await _tests_reaching(ctx, [*paths, *deleted], files))
    return _judged(ctx, outside, [Dependent(*pair) for pair in files.items()], tests, parts)


async def _tests_reaching(ctx: Context, paths: Sequence[str], files: dict[Source, int]) -> Found[TestFile]:
    """The files' own tests; where those are few, also the nearest that import them through other files."""
    own = await tests_for_files(ctx, paths)
    known = {test.source for test in own.items}
    others = [s for s in sorted(files, key=files.__getitem__) if s not in known and is_test(ctx.project_path(s.path))]
    parsed = await with_facts(ctx, Found(others[: max(0, _ENOUGH_TESTS - own.total)]))
    far = (TestFile(source, ("imports",), facts.tests) for source, facts in parsed.items if facts.tests)
    return own.with_items((*own.items, *far))


async def _follow(
    ctx: Context, targets: Sequence[Target], uses_of: Callable[[Target], Awaitable[Found[Reference]]], deep: bool = True
) -> Found[Affected]:
    """Breadth first through the definitions that hold the uses. `omitted` counts those that were not followed."""
    depths, parts = dict.fromkeys(targets, 0), list[Found[Reference]]()
    affected: dict[object, Affected] = {}
    queue = list(targets)
    while len(parts) < min(len(queue), MAX_FOLLOWED):
        target = queue[len(parts)]
        parts.append(uses := await uses_of(target))
        using = {use.location.path for use in uses.items if use.role != "import"}
        for use in uses.items:
            holder = Target(use.location.source, use.enclosing) if use.enclosing else None
            if holder not in depths and not (use.role == "import" and use.location.path in using):
                affected.setdefault(holder or use.location.path, Affected(use, depths[target] + 1, target))
                if holder:
                    depths[holder] = depths[target] + 1
                    if deep and use.confirmed and not is_test(ctx.project_path(use.location.path)):
                        queue.append(holder)
    found, left = merged(parts), len(queue) - len(parts)
    gaps = [Gap("not_followed", number=left)] if left else []
    return Found(list(affected.values()), (*found.gaps, *gaps), found.servers, left)


def _judged(
    ctx: Context,
    symbols: Sequence[Affected],
    files: list[Dependent],
    tests: Found[TestFile] | None,
    parts: list[Found[object]],
) -> Impact:
    basis = merged(parts)
    own = [file for file in files if not is_test(ctx.project_path(file.source.path))]
    direct = sum(file.distance == 1 for file in own)
    reason = f"{count(direct, 'file')} directly and {len(own) - direct:,} indirectly, tests aside"
    risk: Level = "unknown" if basis.gaps else "low"
    if len(own) >= _MEDIUM_FILES:
        risk = "high" if direct >= _HIGH_FILES or len(own) >= _HIGH_FILES**2 else "medium"
    files.sort(key=lambda file: (file.distance, file.source.path))
    found = Found(symbols, basis.gaps, basis.servers)
    return Impact(found, files, tests.items if tests else None, risk, f"at least {reason}" if basis.gaps else reason)

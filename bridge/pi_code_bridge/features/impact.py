"""What a change to a symbol, or to some files, would reach."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from ..analysis.catalog import with_facts
from ..analysis.changes.breaks import breaks_in
from ..analysis.changes.coverage import tests_reaching
from ..analysis.changes.dependents import Dependent, dependents
from ..analysis.changes.files import FileChange
from ..analysis.changes.importers import imports_of
from ..analysis.changes.propagation import Affected, spread
from ..analysis.changes.records import Break, doubts_about
from ..analysis.changes.repositories import uncommitted
from ..analysis.changes.signatures import Compatibility, compatibilities
from ..analysis.changes.symbols import parsed_changes
from ..analysis.references import References, references
from ..analysis.tests import TestFile, tests_for_files
from ..core.errors import BridgeError
from ..core.found import Found, merged, unique
from ..core.gaps import Gap, gaps_at
from ..core.source import Source
from ..core.symbols import Target
from ..core.words import count
from ..workspace.context import Context
from ..workspace.languages import language_of
from ..workspace.paths import is_inside, is_test

_MEDIUM_FILES, _HIGH_FILES = 4, 10
Level = Literal["low", "medium", "high", "unknown"]


class Pending(NamedTuple):
    """What has been done to the subject since the last commit."""

    signatures: Mapping[Target, Compatibility]
    broken: Sequence[Break]
    gaps: tuple[Gap, ...]


class Impact(NamedTuple):
    symbols: Found[Affected]  # it carries all the gaps
    files: list[Dependent]
    tests: Found[TestFile] | None
    pending: Pending
    risk: Level
    reason: str
    uses: References | None = None  # of a target


async def of_target(ctx: Context, target: Target, with_tests: bool) -> Impact:
    uses = await references(ctx, target)

    async def uses_of(_: Target) -> References:
        return uses

    symbols = await spread(ctx, [target], uses_of)
    files: dict[Source, int] = {}
    for affected in symbols.items:
        if affected.use.certainty != "possible":
            files.setdefault(affected.use.location.source, affected.depth)
    parts: list[Found[object]] = [symbols]
    if symbols.omitted:
        # Imports tell which files lie beyond the symbols that were followed.
        beyond = await dependents(ctx, list(files))
        files = {dependent.source: dependent.distance + 1 for dependent in beyond.items} | files
        parts.append(beyond)
    tests = await tests_reaching(ctx, [target.source.path], symbols) if with_tests else None
    pending = await _pending(ctx, [target.source.path], target)
    return _judged(ctx, symbols.items, files, tests, pending, parts)._replace(uses=uses)


async def of_files(ctx: Context, sources: Sequence[Source], deleted: Sequence[str], with_tests: bool) -> Impact:
    orphans = await imports_of(ctx, deleted)
    importers = unique(statement.path for statement in orphans.items)
    reached, parsed = await dependents(ctx, sources, importers), await with_facts(ctx, Found(sources))
    offered = [Target(s, symbol) for s, facts in parsed.items for symbol in facts.symbols if not symbol.depth]
    offered.sort(key=lambda target: not target.symbol.exported)
    paths, near = {source.path for source in sources}, {dependent.source for dependent in reached.items}

    async def uses_of(target: Target) -> References:
        """A use that is not resolved counts only in a file that can see the symbol."""
        uses = await references(ctx, target)
        rows = [use for use in uses.items if use.confirmed or use.location.source in near]
        gaps = tuple(gap for gap in uses.gaps if gap.kind != "unresolved_uses")
        return replace(uses, items=rows, gaps=gaps)

    symbols = await spread(ctx, offered, uses_of, deep=False)
    outside = [affected for affected in symbols.items if affected.use.location.path not in paths]
    files = {dependent.source: dependent.distance for dependent in reached.items}
    for use, depth, _ in outside:
        if use.confirmed:
            files[use.location.source] = min(depth, files.get(use.location.source, depth))
    gaps = list(gaps_at("not_code", (source.path for source in sources if not language_of(source.path))))
    if unsure := sum(not affected.use.confirmed for affected in outside):
        gaps.append(Gap("unconfirmed_symbols", number=unsure))
    tests = None
    if with_tests:
        own = await tests_for_files(ctx, [*paths, *deleted])
        tests = await tests_reaching(ctx, [*paths, *deleted], symbols, own.items, files)
    pending = await _pending(ctx, [*paths, *deleted])
    return _judged(ctx, outside, files, tests, pending, [orphans, reached, parsed, symbols, Found((), tuple(gaps))])


async def _pending(ctx: Context, paths: Collection[str], target: Target | None = None) -> Pending:
    changes: Found[FileChange] = Found()
    with suppress(BridgeError):  # the reach of a change is known without git
        changes = merged(one.found for one in (await uncommitted(ctx)).values())
    own = [change for change in changes.items if change.old_path in paths or change.new_path in paths]
    parsed = await parsed_changes(ctx, own)
    files, gaps = parsed.items, [*parsed.gaps]
    gaps += (gap for gap in changes.gaps if any(is_inside(path, place) for place in gap.places for path in paths))
    if target and not any(s.how == "signature" and s.target == target for one in files for s in one.symbols):
        return Pending({}, (), tuple(gaps))
    breaks = await breaks_in(ctx, files)
    found = [one for one in breaks.items if one.kind not in ("retyped", "unused_import")]
    signatures = await compatibilities(ctx, files, found)
    if target:
        signatures = {target: signatures[target]}
        found = [one for one in found if target.symbol.name in one.subject.split(".")[-2:]]
    doubts = doubts_about(one for one in found if one.certainty == "possible")
    return Pending(signatures, [one for one in found if one.certainty != "possible"], (*gaps, *breaks.gaps, *doubts))


def _judged(
    ctx: Context,
    symbols: Sequence[Affected],
    distances: Mapping[Source, int],
    tests: Found[TestFile] | None,
    pending: Pending,
    parts: list[Found[object]],
) -> Impact:
    basis = merged([*parts, Found((), pending.gaps), tests or Found()])
    files = sorted(map(Dependent._make, distances.items()), key=lambda file: (file.distance, file.source.path))
    own = [file for file in files if not is_test(ctx.project_path(file.source.path))]
    direct = sum(file.distance == 1 for file in own)
    reason = f"{count(direct, 'file')} directly and {len(own) - direct:,} indirectly, tests aside"
    if not own:
        reason = "no known use outside tests" if basis.gaps else "no use outside tests"
    elif basis.gaps:
        reason = f"at least {reason}"
    risk: Level = "unknown" if basis.gaps else "low"
    if len(own) >= _MEDIUM_FILES:
        risk = "high" if direct >= _HIGH_FILES or len(own) >= _HIGH_FILES**2 else "medium"
    if pending.broken:
        risk, reason = "high", f"the uncommitted change breaks {count(len(pending.broken), 'use')}; {reason}"
    return Impact(Found(symbols, basis.gaps, basis.servers), files, tests, pending, risk, reason)

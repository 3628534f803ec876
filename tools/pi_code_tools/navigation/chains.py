"""`code_nav_trace`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Annotated, Literal

from pi_code_bridge.analysis.targets import Resolution, resolve
from pi_code_bridge.core.found import unique
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import count, some
from pi_code_bridge.features import flow as engine
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.references import reference_row
from ..render.result import Hint, Result, Row
from ..render.rows import place, source_line
from ..targets import TARGET, target_fields, unresolved
from .call_paths import paths_result, tree_result

_MAX_NAMES = 12
_MAX_TEST_FILES = 20


@dataclass
class Trace:
    symbol: Annotated[str, TARGET]
    file: Annotated[str | None, "file or folder to look in"] = None
    direction: Annotated[Literal["up", "down"], "up: callers, the default; down: the project code that it calls"] = "up"
    to: Annotated[str | None, "a symbol; gives the shortest call paths to it"] = None
    depth: Annotated[int, "levels", Between(1, 3)] = 1
    limit: Annotated[int, "callers of each function", Between(3, 20)] = 8


@tool(
    "code_nav_trace",
    "A symbol's callers, theirs, and the tests among them; or the tree of what it calls; or the call paths to another.",
)
async def trace(ctx: Context, params: Trace) -> Result:
    resolution = await resolve(ctx, params.symbol, params.file, warm=True)
    if not (target := resolution.target):
        return unresolved(ctx, params.symbol, resolution)
    if params.to:
        ending = await resolve(ctx, params.to)
        if not ending.target:
            return unresolved(ctx, params.to, ending)
        return _as_resolved(await paths_result(ctx, target, ending.target), resolution, ending)
    if params.direction == "down":
        return _as_resolved(await tree_result(ctx, target, params.depth), resolution)
    return _as_resolved(await _callers_result(ctx, target, params), resolution)


def _as_resolved(result: Result, *resolutions: Resolution) -> Result:
    """Says how the names were read, and what may hide another definition of them."""
    gaps, notes = (g for one in resolutions for g in one.found.gaps), (n for one in resolutions for n in one.notes)
    return replace(result, found=result.found.with_items(result.found.items, *gaps), body=[*notes, *result.body])


async def _callers_result(ctx: Context, target: Target, params: Trace) -> Result:
    found, more_tests = await engine.trace(ctx, target, params.depth, params.limit)
    rows: list[Row | str] = []
    for (depth, called), level in groupby(found.items, key=lambda caller: caller[:2]):
        rows.append(f"level {depth}, callers of {called.symbol.qualified} ({place(ctx, called.location)}):")
        rows += [await _caller_row(ctx, caller) for caller in level]
    tests = sum(bool(caller.test) for caller in found.items) + len(more_tests)
    onward = [c.owner for c in found.items if c.depth == params.depth and c.owner and not c.test][:1]
    return Result(
        f"trace {target.symbol.qualified}: {count(found.total, 'caller')}, {tests or 'none'} in tests",
        found,
        [*rows, *_test_lines(ctx, more_tests)],
        target_fields(ctx, target),
        [Hint("code_nav_trace", {"symbol": place(ctx, caller.location)}, "further up") for caller in onward],
        more="code_nav_find_references lists all",
    )


async def _caller_row(ctx: Context, caller: engine.Caller) -> Row:
    site = caller.sites[0]
    item = reference_row(ctx, site).item
    marks = ["test"] if caller.test else []
    if len(caller.sites) > 1:
        marks.append(f"{len(caller.sites)} times")
    if site.certainty != "confirmed":
        marks.append(site.certainty)
    label = f"in {item['enclosing'] or caller.test or 'top level'}" + (f" ({', '.join(marks)})" if marks else "")
    names = await engine.called_names(caller.owner) if caller.owner else ()
    calls = [name for name in names if name != caller.called.symbol.name]
    text = f"  {place(ctx, site.location)} {label}: {source_line(ctx, site.location)}"
    if calls and caller.depth == 1 and not caller.test:
        text += f"\n    also calls {some(calls, _MAX_NAMES)}"
    fields = {"depth": caller.depth, "calls": calls[:_MAX_NAMES], "imports": caller.imports[:_MAX_NAMES]}
    return Row(text, item | fields)


def _test_lines(ctx: Context, callers: Sequence[engine.Caller]) -> Iterator[str]:
    names = defaultdict(list)
    for caller in callers:
        names[ctx.relative(caller.sites[0].location.path)].append(caller.test)
    for file in list(names)[:_MAX_TEST_FILES]:
        yield f"more tests in {file}: {some(unique(names[file]), _MAX_NAMES)}"
    if len(names) > _MAX_TEST_FILES:
        yield f"and tests in {count(len(names) - _MAX_TEST_FILES, 'more file')}"

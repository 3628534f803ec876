"""Following callers, and comparing implementations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Annotated, Literal

from pi_code_bridge.analysis.targets import resolve
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip, count, some
from pi_code_bridge.features import flow as engine
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.references import reference_row
from ..render.result import Hint, Result, Row
from ..render.rows import place, source_line, target_row
from ..targets import TARGET, target_fields, unresolved
from .call_paths import paths_result, tree_result

_MAX_NAMES = 12


@dataclass
class Trace:
    symbol: Annotated[str, TARGET]
    file: Annotated[str | None, "file or folder to look in"] = None
    direction: Annotated[Literal["up", "down"], "up: callers, the default; down: the project code that it calls"] = "up"
    to: Annotated[str | None, "a symbol; gives the shortest call paths to it"] = None
    depth: Annotated[int, "levels", Between(1, 3)] = 1
    limit: Annotated[int, "callers at each level", Between(3, 20)] = 8


@tool(
    "code_nav_trace",
    "A symbol's callers, each with what else it calls; or the tree of what it calls; or the call paths to another.",
)
async def trace(ctx: Context, params: Trace) -> Result:
    resolution = await resolve(ctx, params.symbol, params.file, warm=True)
    if not (target := resolution.target):
        return unresolved(ctx, params.symbol, resolution)
    if params.to:
        ending = await resolve(ctx, params.to)
        return await paths_result(ctx, target, ending.target) if ending.target else unresolved(ctx, params.to, ending)
    if params.direction == "down":
        return await tree_result(ctx, target, params.depth)
    found = await engine.trace(ctx, target, params.depth, params.limit)

    def rows() -> Iterator[Row | str]:
        for (depth, called), level in groupby(found.items, key=lambda caller: caller[:2]):
            yield f"level {depth}, callers of {called.symbol.qualified} ({place(ctx, called.location)}):"
            yield from (_caller_row(ctx, caller) for caller in level)

    deepest = (caller.sites[0] for caller in found.items if caller.depth == params.depth)
    onward = [Target(site.location.source, site.enclosing) for site in deepest if site.enclosing][:1]
    return Result(
        f"trace {target.symbol.qualified}: {count(found.total, 'caller')}",
        found.with_items(found.items, *resolution.found.gaps),
        [*resolution.notes, *rows()],
        target_fields(ctx, target),
        [Hint("code_nav_trace", {"symbol": place(ctx, caller.location)}, "further up") for caller in onward],
        more="code_nav_find_references lists all",
    )


def _caller_row(ctx: Context, caller: engine.Caller) -> Row:
    site = caller.sites[0]
    item = reference_row(ctx, site).item
    marks = [f"{len(caller.sites)} times"] if len(caller.sites) > 1 else []
    if site.certainty != "confirmed":
        marks.append(site.certainty)
    label = f"in {item['enclosing'] or 'top level'}" + (f" ({', '.join(marks)})" if marks else "")
    calls = f"\n    also calls {some(caller.calls, _MAX_NAMES)}" if caller.calls else ""
    fields = {"depth": caller.depth, "calls": caller.calls[:_MAX_NAMES], "imports": caller.imports[:_MAX_NAMES]}
    return Row(f"  {place(ctx, site.location)} {label}: {source_line(ctx, site.location)}{calls}", item | fields)


@dataclass
class Compare:
    symbol: Annotated[str | None, "a name that is defined several times"] = None
    pattern: Annotated[str | None, "or a regex for functions' names or bodies"] = None
    scope: Annotated[str | None, "file or folder"] = None
    limit: Annotated[int, Between(2, 15)] = 8


@tool("code_nav_compare", "Implementations side by side: what each calls, what most have in common, and the outliers.")
async def compare(ctx: Context, params: Compare) -> Result:
    if params.symbol and not params.pattern:
        resolution = await resolve(ctx, params.symbol, params.scope)
        # A place or an id stands for one definition, and its namesakes are what it is compared with.
        if (meant := resolution.target) and meant.symbol.name != params.symbol:
            namesakes = (await resolve(ctx, meant.symbol.name, params.scope, suggest=False)).found
            resolution = replace(resolution, found=namesakes.with_items(dict.fromkeys((meant, *namesakes.items))))
        if not (found := resolution.found).items:
            return unresolved(ctx, params.symbol, resolution)
    elif params.pattern and not params.symbol:
        found = await engine.functions_matching(ctx, params.pattern, params.scope)
    else:
        raise BridgeError("Give either `symbol` or `pattern`.")
    calls, common, outliers = await engine.compare(ctx, found.items[: params.limit])

    def row(target: Target) -> Row:
        text, item = target_row(ctx, target)
        text += f"\n  calls {some(calls[target], _MAX_NAMES) or 'nothing'}"
        text += f"\n  outlier: does not call {some(outliers[target], _MAX_NAMES)}" if target in outliers else ""
        return Row(text, item | {"calls": calls[target][:_MAX_NAMES], "outlier": target in outliers})

    shared = f"most of these call {some(common, _MAX_NAMES)}" if common else "no call is common to most of these"
    return Result(
        f"compare {clip(params.symbol or params.pattern or '', 80)}: {count(found.total, 'implementation')}",
        found,
        [shared, *map(row, calls)] if len(calls) > 1 else map(row, calls),
        {"commonCalls": common[:_MAX_NAMES], "outliers": [place(ctx, target.location) for target in outliers]},
        more="raise limit, or narrow scope",
    )

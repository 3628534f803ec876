"""`code_nav_compare`."""

from dataclasses import dataclass, replace
from typing import Annotated

from pi_code_bridge.analysis.targets import resolve
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip, count, some
from pi_code_bridge.features import comparison as engine
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.result import Result, Row
from ..render.rows import place, target_row
from ..targets import unresolved

_MAX_NAMES = 12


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

"""Where a symbol is used."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pi_code_bridge.analysis.references import Reference, references
from pi_code_bridge.analysis.targets import resolve
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.source import Location
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.references import reference_rows, tally
from ..render.result import Hint, Result
from ..render.rows import place, source_line
from ..targets import target_fields, unresolved

_PAGE = 30
_MAX_GROUPS = 30
_MAX_IMPACT_FILES = 5


@dataclass
class FindReferences:
    symbol: str
    file: Annotated[str | None, "where it is defined"] = None
    limit: Annotated[int, Between(1)] = _PAGE
    offset: Annotated[int, Between(0)] = 0


@tool("code_nav_find_references", "Every use of a symbol in code, by name, with its enclosing function.", active=True)
async def find_references(ctx: Context, params: FindReferences) -> Result:
    resolution = await resolve(ctx, params.symbol, params.file, warm=True)
    if not (target := resolution.target):
        return unresolved(ctx, params.symbol, resolution)
    found = await references(ctx, target)
    result = references_result(
        ctx, target, found.with_items(found.items, *resolution.found.gaps), params.offset, params.limit
    )
    return replace(result, body=[*resolution.notes, *result.body])


def references_result(
    ctx: Context, target: Target, found: Found[Reference], offset: int = 0, limit: int = _PAGE
) -> Result:
    end = offset + limit
    return Result(
        f"references {target.symbol.qualified}: {tally(found.items)}",
        found,
        [f"defined at {place(ctx, target.location)}", *reference_rows(ctx, found.items[offset:end])],
        target_fields(ctx, target) | _by_file(ctx, found.items),
        more=f"offset {end} gives the next" if end < found.total else "offset 0 gives the first",
    )


def _by_file(ctx: Context, found: Sequence[Reference]) -> dict[str, object]:
    """The files that use the symbol, those with the most confirmed calls first."""
    counts, scores = Counter[str](), Counter[str]()
    first: dict[str, Location] = {}
    for reference in found:
        path = reference.location.path
        counts[path] += 1
        scores[path] += (2 if reference.role == "call" else 1) * (2 if reference.confirmed else 1)
        first.setdefault(path, reference.location)
    ranked = [(ctx.relative(path), path, score) for path, score in scores.most_common(_MAX_GROUPS)]
    fields: dict[str, object] = {
        "groupedHits": [
            {"file": file, "count": counts[path], "line": first[path].line, "snippet": source_line(ctx, first[path])}
            for file, path, _ in ranked
        ],
        "topImpactFiles": [{"file": file, "score": score} for file, _, score in ranked[:_MAX_IMPACT_FILES]],
    }
    if ranked:
        best = {"path": ranked[0][0]}
        fields |= {"bestNextCallerFile": best["path"], "bestNextReadArgs": best}
        fields |= Hint("read", best, "the file that uses it most").fields
    return fields

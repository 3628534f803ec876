"""Where a symbol is used."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pi_code_bridge.analysis.references import Reference, References, references, within
from pi_code_bridge.analysis.targets import resolve
from pi_code_bridge.core.source import Location
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.workspace.context import Context, Workspace

from ..registry import tool
from ..render.references import accounting_fields, accounting_lines, reference_rows, tally
from ..render.result import Hint, Result, next_page
from ..render.rows import place, source_line
from ..targets import target_fields, unresolved

_PAGE = 30
_MAX_GROUPS = 30
_MAX_IMPACT_FILES = 5


@dataclass
class FindReferences:
    symbol: str
    file: Annotated[str | None, "where it is defined"] = None
    scope: Annotated[str | None, "only uses in this file or folder"] = None
    limit: Annotated[int, Between(1)] = _PAGE
    offset: Annotated[int, Between(0)] = 0


class _Latest:
    """Later pages come from the same answer as the first, for as long as no file changes."""

    def __init__(self, workspace: Workspace) -> None:
        self.key: object = None
        self.found = References()


@tool(
    "code_nav_find_references",
    "Every use of a symbol, by name; accounts for each match that grep would find.",
    active=True,
)
async def find_references(ctx: Context, params: FindReferences) -> Result:
    resolution = await resolve(ctx, params.symbol, params.file, warm=True)
    if not (target := resolution.target):
        return unresolved(ctx, params.symbol, resolution)
    latest, key = ctx.workspace.service(_Latest), (await ctx.snapshot(), target)
    if not params.offset or latest.key != key:
        latest.found, latest.key = await references(ctx, target), key
    found = latest.found
    scope = ctx.existing(params.scope) if params.scope else None
    if scope:
        found = within(found, scope)
    result = references_result(ctx, target, found, params.offset, params.limit)
    return replace(result, body=[*resolution.notes, *result.body])


def references_result(ctx: Context, target: Target, found: References, offset: int = 0, limit: int = _PAGE) -> Result:
    end = offset + limit
    return Result(
        f"references {target.symbol.qualified}: {tally(found.items)}",
        found,
        [
            f"defined at {place(ctx, target.location)}",
            *reference_rows(ctx, found.items[offset:end]),
            *accounting_lines(found),
        ],
        target_fields(ctx, target) | _by_file(ctx, found.items) | accounting_fields(found),
        more=next_page(end, found.total),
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

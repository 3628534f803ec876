"""Where a symbol is defined, and its source."""

from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import clip
from pi_code_bridge.engines.resolve import resolve
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..result import Hint, Result, Row
from ..rows import numbered, place, target_row
from ..targets import target_fields, unresolved

_MAX_BODY_LINES = 200
_MAX_BODY_CHARACTERS = 12_000


@dataclass
class FindDefinition:
    symbol: Annotated[str, "name, Class.method, path:line or path:name"]
    file: Annotated[str | None, "file or folder to look in"] = None


@tool("code_nav_find_definition", "Where a symbol is defined: file, line and character.")
async def find_definition(ctx: Context, params: FindDefinition) -> Result:
    resolution = await resolve(ctx, params.symbol, params.file)
    if not (target := resolution.target):
        return unresolved(ctx, params.symbol, resolution)
    return Result(
        f"definition {target.symbol.qualified}: {place(ctx, target.location)}:{target.location.character}",
        resolution.found.with_items([target]),
        [*resolution.notes, target_row(ctx, target)],
        target_fields(ctx, target),
        [Hint("code_nav_get_symbol", {"symbol": place(ctx, target.location)})],
    )


@dataclass
class GetSymbol:
    symbol: Annotated[str, "name, Class.method, path:line or path:name"]
    file: str | None = None
    includeBody: bool = True
    contextLines: Annotated[int, Between(0)] = 0


@tool("code_nav_get_symbol", "Source of one definition, by name. Cheaper than grep and read.", active=True)
async def get_symbol(ctx: Context, params: GetSymbol) -> Result:
    resolution = await resolve(ctx, params.symbol, params.file)
    if not (target := resolution.target):
        return unresolved(ctx, params.symbol, resolution)
    source, (first, last), row = target.source, target.lines, target_row(ctx, target)
    end = min(last, first + _MAX_BODY_LINES - 1) if params.includeBody else target.location.line
    lines = numbered(
        source, first - params.contextLines, end + params.contextLines * (end == last or not params.includeBody)
    )
    fields, hints = target_fields(ctx, target), []
    gaps = []
    if params.includeBody:
        fields["body"] = clip(source.line_text(first, end), _MAX_BODY_CHARACTERS)
        fields["bodyLines"] = [first, end]
        if end < last:
            gaps.append(f"showing {end - first + 1} of {last - first + 1:,} lines")
            hints.append(Hint("read", {"path": row.item["file"], "offset": end + 1, "limit": last - end}, "the rest"))
    heading = f"{row.item['file']}:{first}-{last}"
    return Result(
        f"{target.symbol.kind} {target.symbol.qualified}",
        resolution.found.with_items([target], *gaps),
        [*resolution.notes, Row(heading, row.item), *lines],
        fields,
        hints,
    )

"""Where a symbol is defined, and its source."""

from dataclasses import dataclass, replace
from typing import Annotated

from pi_code_bridge.analysis.contents import members_of
from pi_code_bridge.analysis.targets import resolve, split_targets
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found, merged
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import VALUE_KINDS, Target
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.result import Hint, Result, Row
from ..render.rows import LONG_LINE, numbered, outline_row, place, target_row
from ..targets import TARGET, target_fields, unresolved

_MAX_BODY_LINES = 200
_MAX_SYMBOLS = 10
_HEAD_LINES = 30
_MAX_BODY_CHARACTERS = 12_000


@dataclass
class FindDefinition:
    symbol: Annotated[str, TARGET]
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
    symbol: Annotated[str, f"{TARGET}; several with commas"]
    file: str | None = None
    includeBody: bool = True
    contextLines: Annotated[int, Between(0)] = 0


@tool("code_nav_get_symbol", "Source of definitions by name, installed packages' too.", active=True)
async def get_symbol(ctx: Context, params: GetSymbol) -> Result:
    names = split_targets(ctx, params.symbol)
    if len(names) > _MAX_SYMBOLS:
        raise BridgeError(f"Give at most {_MAX_SYMBOLS} symbols.")
    results = [await _one_symbol(ctx, name, params) for name in names]
    if len(results) == 1:
        return results[0]
    missing = [name for name, one in zip(names, results, strict=True) if not one.found.available]
    found = merged(one.found for one in results)
    return Result(
        count(len(names), "symbol"),
        found.with_items(found.items, *([Gap("not_found", names=tuple(missing))] if missing else [])),
        [line for one in results for line in (one.summary, *one.body)],
        hints=[hint for one in results for hint in one.hints],
    )


async def _one_symbol(ctx: Context, name: str, params: GetSymbol) -> Result:
    resolution = await resolve(ctx, name, params.file)
    if not (target := resolution.target):
        return unresolved(ctx, name, resolution)
    first, last = target.lines
    members: list[str] = []
    if params.includeBody and last - first >= _MAX_BODY_LINES:
        # The start of a long class says less than the list of what it holds.
        inner = (await members_of(ctx, target)).items
        later = [one for one in inner if one.lines[1] >= first + _HEAD_LINES and one.symbol.kind not in VALUE_KINDS]
        members = [outline_row(ctx, member).text for member in later if not member.symbol.secondary]
    most = _HEAD_LINES if members else _MAX_BODY_LINES
    result = source_result(ctx, target, resolution.found, params.includeBody, params.contextLines, most)
    listed = [f"further members, each to be had as {target.symbol.name}.name:", *members] if members else []
    return replace(result, body=[*resolution.notes, *result.body, *listed])


def source_result(
    ctx: Context, target: Target, basis: Found[Target], whole: bool = True, around: int = 0, most: int = _MAX_BODY_LINES
) -> Result:
    """Without `whole`, only the lines up to its name, and its signature."""
    source, (first, last), item = target.source, target.lines, target_row(ctx, target).item
    end = min(last, first + most - 1) if whole else target.location.line
    fields, gaps = target_fields(ctx, target), []
    rest = Hint("read", {"path": item["file"], "offset": end + 1, "limit": last - end}, "the rest")
    hints = [rest] if whole and end < last else []
    lines = list(numbered(ctx, source, first - around, end if hints else end + around))
    if whole:
        text = source.line_text(first, end)
        fields |= {"body": clip(text, _MAX_BODY_CHARACTERS), "bodyLines": [first, end]}
        if hints:
            gaps.append(Gap("shown_in_part", number=end - first + 1, limit=last - first + 1))
        if any(len(line) > LONG_LINE for line in text.split("\n")):
            gaps.append(Gap("long_lines_cut"))
    elif target.symbol.signature not in lines[-1]:
        lines.append(f"signature: {target.symbol.signature}")
    if not hints:
        fields |= Hint("code_nav_find_references", {"symbol": place(ctx, target.location)}, "its uses").fields
    return Result(
        f"{target.symbol.kind} {target.symbol.qualified}",
        basis.with_items([target], *gaps),
        [Row(f"{item['file']}:{first}-{last}", item), *lines],
        fields,
        hints,
    )

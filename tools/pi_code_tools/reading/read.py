"""`read`. None means that pi's own result stands; js-shim/read.js settles the plainest cases without asking."""

import os
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated

from pi_code_bridge.analysis.catalog import Catalog, facts_of
from pi_code_bridge.analysis.targets import Resolution, parse_target, resolve
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Facts
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.config import General, Parsing
from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.languages import language_of
from pi_code_bridge.workspace.reading import Unreadable, read_source

from ..registry import tool
from ..render.result import Hint, Result, Row
from ..targets import file_of, unresolved
from .folders import listing
from .missing import missing
from .notebooks import notebook_outline
from .outline import BYTES_PER_TOKEN, outline
from .sections import section_row, sections

_SMALL_LINES = 200
_SMALL_NOTEBOOK_BYTES = 32 * 1024
_PI_LINES, _PI_BYTES = 2000, 50 * 1024
_HEAD_LINES, _TAIL_LINES = 50, 20
_PROSE = (".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".cursorrules", ".clinerules", ".windsurfrules")


@dataclass
class Range:
    offset: Annotated[int, Between(0)]
    limit: Annotated[int | None, Between(1)] = None


@dataclass
class Read:
    path: str
    offset: Annotated[int | None, Between(0)] = None
    limit: Annotated[int | None, Between(1)] = None
    ranges: list[Range] | None = None
    symbol: str | None = None


@tool("read", "Large source files come as an outline; then pass symbol or ranges. Also lists directories.", active=True)
async def read(ctx: Context, params: Read) -> Result | None:
    path, general = ctx.path(params.path), ctx.config.general
    if params.ranges or params.symbol:
        ranges = list(params.ranges or ())
        # A window from the top is what models send in place of none.
        if params.offset and params.offset > 1:
            ranges.append(Range(params.offset, params.limit))
        return await _selection(ctx, params.path, ranges, params.symbol)
    if params.offset is not None or params.limit or not general.enabled:
        return None
    if os.path.isdir(path):
        return await in_thread(listing, ctx, path)
    if os.path.exists(path):
        return await in_thread(_overview, ctx, path, os.path.basename(params.path))
    given = parse_target(ctx, params.path)
    if given.id:
        return await _selection(ctx, await file_of(ctx, given.id), [], given.id)
    if given.path and given.name:
        return await _selection(ctx, given.path, [], given.name)
    if given.line is not None and os.path.isfile(ctx.path(given.path)):
        file, line = given.path, given.line
        (await ctx.source(file)).line_span(line)  # an error if there is no such line
        if given.last_line:
            return await _selection(ctx, file, [Range(line, max(1, given.last_line - line + 1))], None)
        return await _selection(ctx, file, [Range(max(1, line - 10), _HEAD_LINES)], None)
    return await missing(ctx, params.path) if general.suggest_similar else None


async def _selection(ctx: Context, file: str, ranges: list[Range], symbol: str | None) -> Result:
    if ctx.config.general.suggest_similar and not os.path.exists(ctx.path(file)):
        return await missing(ctx, file)
    source = await ctx.source(file)
    lines = [(first := r.offset or 1, first + (r.limit or source.line_count + 1) - 1) for r in ranges]
    place = parse_target(ctx, f"{file}:{symbol}") if symbol and source.notebook else None
    if place and place.line:
        lines.append((place.line, place.last_line or place.line))
    elif symbol and (blocks := _test_blocks(await facts_of(ctx, source), symbol)):
        lines += map(source.line_range, blocks)
    elif symbol:
        resolution = await resolve(ctx, symbol, file)
        if (target := resolution.target) and target.source.path != source.path:  # imported here, defined elsewhere
            resolution = Resolution(
                Found(), suggestions=(f"{ctx.relative(target.source.path)}:{target.symbol.qualified}",)
            )
        if not resolution.target:
            return replace(unresolved(ctx, f"{file}:{symbol}", resolution), failed=True)
        source = resolution.target.source
        lines.append(resolution.target.lines)
    return await in_thread(sections, ctx, source, lines)


def _test_blocks(facts: Facts, wanted: str) -> list[Span]:
    """An outline lists them as `test "label"`. The label alone will do where no symbol has it for a name."""
    is_name = any(symbol.name == wanted for symbol in facts.symbols)
    return [span for label, span in facts.tests if wanted == f'test "{label}"' or (wanted == label and not is_name)]


def _overview(ctx: Context, path: str, name: str) -> Result | None:
    if name.lower().endswith(_PROSE) or name in ctx.config.workflow.instructionFileNames:
        return None
    try:
        source = read_source(path)
    except Unreadable:
        return None
    if notebook := source.notebook:
        facts = ctx.workspace.service(Catalog).facts(source)
        is_small = notebook.stored.count(b"\n") < _SMALL_LINES and len(notebook.stored) < _SMALL_NOTEBOOK_BYTES
        return None if is_small else notebook_outline(source, notebook, ctx.relative(path), facts)
    line_count, language, file = source.line_count, language_of(path), ctx.relative(path)
    if line_count < _SMALL_LINES:
        return None
    size = f"{line_count:,} lines, ~{len(source.data) / BYTES_PER_TOKEN / 1000:.1f}K tokens"
    catalog = ctx.workspace.service(Catalog)
    if language and (found := _outline(catalog, source, file, ctx.config.general, ctx.config.parsing)):
        advice = "Not the file's text. For that, read again with symbol, offset/limit, or ranges: [{offset, limit}]."
        return Result(f"outline {file} ({language.label}): {size}", found, [*found.items, advice])
    if line_count <= _PI_LINES and len(source.data) <= _PI_BYTES:
        return None
    ends = [(1, _HEAD_LINES), (line_count - _TAIL_LINES + 1, line_count)]
    rows = [_clipped(section_row(ctx, source, first, last)) for first, last in ends]
    gaps = [Gap("middle_not_shown", subject=f"{_HEAD_LINES + 1}-{line_count - _TAIL_LINES}")]
    if language and (problem := catalog.facts(source).problem):
        gaps.append(Gap("outline_not_parsed", detail=problem))
    hint = Hint("read", {"path": file, "offset": _HEAD_LINES + 1})
    return Result(f"{file}: {size}", Found(rows, tuple(gaps)), rows, hints=[hint])


def _clipped(row: Row) -> Row:
    return row._replace(text="\n".join(clip(line.rstrip("\r"), 200) for line in row.text.split("\n")))


@lru_cache(maxsize=16)
def _outline(
    catalog: Catalog, source: Source, file: str, general: General, parsing: Parsing
) -> Found[Row | str] | None:
    return outline(source, file, catalog.facts(source), general, parsing)

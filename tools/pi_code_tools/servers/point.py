"""The place that a call of `lsp` means, from whichever of file, line, character and symbol it gives."""

import os
import re
from typing import NamedTuple

from pi_code_bridge.analysis.catalog import facts_of
from pi_code_bridge.analysis.targets import Resolution, parse_target, resolve
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.source import Location, Source, Span
from pi_code_bridge.core.words import clip
from pi_code_bridge.lsp import queries
from pi_code_bridge.syntax.names import occurrences, word_at
from pi_code_bridge.workspace.context import Context


class Where(NamedTuple):
    file: str | None
    line: int | None
    character: int | None
    symbol: str | None


async def point(ctx: Context, where: Where, whole_line: bool = False) -> Location | Resolution:
    """A location where a line says which use is meant; else what the name, or the line, resolves to."""
    file, line, character, symbol = _unpacked(ctx, where)
    if line is None and symbol:
        resolution = await resolve(ctx, symbol, file, warm=True)
        return (file and not resolution.found.items and await _first_use(ctx, file, symbol)) or resolution
    if not file or line is None:
        raise BridgeError("Give `symbol`, or `filePath` with `line` and `character`.")
    source = await ctx.source(file)
    queries.warm(ctx, source)
    if symbol:
        return Location(source, await _on_line(ctx, source, line, character, symbol))
    if character is not None:
        offset = source.offset(line, character)
        word = word_at(source, offset)
        return Location(source, word or Span(offset, offset))
    if not whole_line:
        return await resolve(ctx, f"{file}:{line}")
    start, end = source.line_span(line)
    return Location(source, Span(end - len(source.data[start:end].lstrip()), end))


def _unpacked(ctx: Context, where: Where) -> Where:
    """`path:line:character` and `path:symbol`, as tools print them, work in either parameter."""
    for text, rest in ((where.file, where), (where.symbol, where._replace(symbol=None))):
        if text and where.line is None and (given := parse_target(ctx, text)).path:
            if given.line is not None:
                return Where(given.path, given.line, given.character, rest.symbol)
            if given.name:
                return rest._replace(file=given.path, symbol=rest.symbol or given.name)
    return where


async def _first_use(ctx: Context, file: str, symbol: str) -> Location | None:
    """Of a name that the project does not define, such as a library's."""
    if os.path.isdir(ctx.path(file)):
        return None
    source, last = await ctx.source(file), _last_name(symbol)
    facts, written = await facts_of(ctx, source), symbol.partition("(")[0].encode(errors="replace")
    uses = (span for span in occurrences(source, last) if source.data.endswith(written, 0, span.end))
    return next((Location(source, span) for span in uses if facts.in_code(span.start)), None)


def _last_name(symbol: str) -> str:
    return "".join(re.findall(r"[\w$]+", symbol.partition("(")[0])[-1:]) or symbol


async def _on_line(ctx: Context, source: Source, line: int, character: int | None, symbol: str) -> Span:
    """The use in code that is nearest to the character; a miscounted character thus does no harm."""
    name = _last_name(symbol)
    bounds, facts = source.line_span(line), await facts_of(ctx, source)
    spans = occurrences(source, name)
    if not (here := [span for span in spans if bounds.covers(span)]):
        nearest = min((source.line_of(span.start) for span in spans), key=lambda n: abs(n - line), default=None)
        elsewhere = f"the nearest is on line {nearest}" if nearest else "nor is it anywhere in the file"
        raise BridgeError(f"`{clip(name, 80)}` is not on line {line} of {ctx.relative(source.path)}; {elsewhere}.")
    return min(here, key=lambda s: (not facts.in_code(s.start), abs(source.position(s.start)[1] - (character or 0))))

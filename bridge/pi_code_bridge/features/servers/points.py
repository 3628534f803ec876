"""The place that a call means, from whichever of file, line, character and symbol it gives."""

import os
import re

from ...analysis.catalog import facts_of
from ...analysis.targets import Resolution, Written, parse_target, resolve
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Location, Source, Span
from ...core.words import clip
from ...lsp.queries import warm
from ...syntax.extract import node_path
from ...syntax.names import occurrences, word_at
from ...workspace.context import Context, in_thread


async def point(ctx: Context, given: Written, whole_lines: bool = False) -> Location | Resolution:
    """A location where a line says which use is meant; else what the name, or the line, resolves to."""
    given = _unpacked(ctx, given)
    file, line, symbol = given.path, given.line, given.name
    if line is None and symbol:
        resolution = await resolve(ctx, symbol, file or None, warm=True)
        if file and not resolution.found.items:
            return await _first_use(ctx, file, symbol) or resolution
        return resolution
    if not file or line is None:
        raise BridgeError("Give `symbol`, or `filePath` with `line` and `character`.")
    source = await ctx.source(file)
    warm(ctx, source)
    if symbol:
        return Location(source, await _on_lines(ctx, source, line, given))
    if given.character is not None:
        offset = source.offset(line, given.character)
        return Location(source, word_at(source, offset) or Span(offset, offset))
    if not whole_lines:
        return await resolve(ctx, f"{file}:{line}")
    return Location(source, source.unindented(source.line_span(line, given.last_line)))


async def inspected(ctx: Context, file: str, line: int | None, character: int | None) -> Location:
    """The word at a position, by default the line's first; or the name of the symbol that `file` stands for."""
    if (given := parse_target(ctx, file)).line is not None:
        file, line, character = given.path, line or given.line, character or given.character
    elif line is None:
        if not (target := (await resolve(ctx, file, warm=True)).target):
            raise BridgeError(f"{clip(file, 120)} is not one symbol. Give `file`, `line` and `character`.")
        return target.location
    source = await ctx.source(file)
    warm(ctx, source)
    offset = source.offset(line, character) if character else source.unindented(source.line_span(line)).start
    word = word_at(source, offset)
    return Location(source, word if word and offset < word.end else Span(offset, offset))


async def nodes_around(at: Location) -> Found[str]:
    """The kinds of the syntax nodes, innermost first."""
    nodes = await in_thread(node_path, at.source, at.span.start)
    return Found([kind for kind, _ in nodes]) if nodes else Found.unavailable(Gap("no_grammar_at_point"))


def _unpacked(ctx: Context, given: Written) -> Written:
    """`path:line:character` and `path:symbol`, as tools print them, work in either parameter."""
    for text, name in ((given.path, given.name), (given.name, "")):
        written = parse_target(ctx, text) if text and given.line is None else Written()
        if written.path and (written.line is not None or written.name):
            return written._replace(name=name or written.name)
    return given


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


async def _on_lines(ctx: Context, source: Source, line: int, given: Written) -> Span:
    """The use in code that is nearest to the character; a miscounted character thus does no harm."""
    name, character = _last_name(given.name), given.character or 0
    bounds, facts = source.line_span(line, given.last_line), await facts_of(ctx, source)
    spans = occurrences(source, name)
    if not (here := [span for span in spans if bounds.covers(span)]):
        nearest = min((source.line_of(span.start) for span in spans), key=lambda n: abs(n - line), default=None)
        elsewhere = f"the nearest is on line {nearest}" if nearest else "nor is it anywhere in the file"
        raise BridgeError(f"`{clip(name, 80)}` is not on line {line} of {ctx.relative(source.path)}; {elsewhere}.")
    return min(here, key=lambda span: (not facts.in_code(span.start), abs(source.position(span.start)[1] - character)))

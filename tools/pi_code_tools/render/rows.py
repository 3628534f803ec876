"""Renderers for the rows that many tools show."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from pi_code_bridge.core.found import Evidence
from pi_code_bridge.core.source import Location, Source, Span
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.context import Context
from pi_code_bridge.workspace.languages import language_of

from .result import Row

_LINE_BYTES = 200
WITHHELD = "(not shown: the file may hold credentials)"
LONG_LINE = 400  # where `numbered` cuts


def syntax_evidence(path: str) -> Evidence:
    """Syntax is structural evidence only where a grammar read it."""
    return language.evidence if (language := language_of(path)) else "heuristic"


def item(ctx: Context, location: Location, evidence: Evidence, **more: object) -> dict[str, Any]:
    line, character = location.source.position(location.span.start)
    evidence = syntax_evidence(location.path) if evidence == "structural" else evidence
    if cell := location.source.cell_line(line):
        more |= {"cell": cell[0], "cellLine": cell[1]}
    return {"file": ctx.relative(location.path), "line": line, "character": character, "evidence": evidence, **more}


def cell_label(source: Source, line: int) -> str:
    """`cell 3:2` for the second line of a notebook's third cell."""
    return "cell {}:{}".format(*cell) if (cell := source.cell_line(line)) else ""


def line_label(location: Location) -> str:
    return f"{location.line} {cell_label(location.source, location.line)}".rstrip()


def point_label(location: Location) -> str:
    return f"{location.line}:{location.character} {cell_label(location.source, location.line)}".rstrip()


def place(ctx: Context, location: Location) -> str:
    """`path:line`, which every tool takes as a target."""
    return f"{ctx.relative(location.path)}:{line_label(location)}"


def source_line(ctx: Context, location: Location) -> str:
    """The line without its indentation; of a very long one, the part around the location."""
    if not ctx.may_show(location.path):
        return WITHHELD
    start, end = location.source.line_span(location.line)
    first = max(start, min(location.span.start - _LINE_BYTES // 2, end - _LINE_BYTES))
    last = min(end, first + _LINE_BYTES)
    return (
        ("…" if first > start else "") + location.source.text(Span(first, last)).strip() + ("…" if last < end else "")
    )


def numbered(ctx: Context, source: Source, first: int, last: int) -> Iterator[str]:
    """Lines with their numbers, for looking at. `read` gives the exact text for `edit`."""
    if not ctx.may_show(source.path):
        yield WITHHELD
        return
    for line in range(max(1, first), min(last, source.line_count) + 1):
        if not source.notebook or source.cell_line(line):
            yield f"{line}: {clip(source.line_text(line), LONG_LINE)}"


def location_row(ctx: Context, location: Location, evidence: Evidence, label: str = "", **more: object) -> Row:
    """`  12 in Cart.total: source line`, to stand under its file's name (see `by_file`)."""
    text = source_line(ctx, location)
    return Row(
        f"  {line_label(location)}{label and ' ' + label}: {text}", item(ctx, location, evidence, text=text, **more)
    )


def line_row(ctx: Context, location: Location, evidence: Evidence = "structural") -> Row:
    """`path:line: source line`."""
    text = source_line(ctx, location)
    return Row(f"{place(ctx, location)}: {text}", item(ctx, location, evidence, text=text))


def by_file(rows: Iterable[Row]) -> Iterator[Row | str]:
    for file, group in groupby(rows, key=lambda row: row.item["file"]):
        yield file
        yield from group


def target_row(ctx: Context, target: Target, evidence: Evidence = "structural") -> Row:
    """`path:line kind Class.name [first-last]: source line`."""
    symbol, (first, last) = target.symbol, target.lines
    text = f"{place(ctx, target.location)} {symbol.kind} {symbol.qualified} [{first}-{last}]"
    fields = {"symbol": symbol.qualified, "kind": symbol.kind, "startLine": first, "endLine": last}
    return Row(f"{text}: {source_line(ctx, target.location)}", item(ctx, target.location, evidence, **fields))


def outline_row(ctx: Context, target: Target) -> Row:
    """`[first-last] signature — doc`, where the file is known."""
    symbol, (first, last) = target.symbol, target.lines
    doc = symbol.doc and f" — {clip(symbol.doc, 80)}"
    return Row(f"[{first}-{last}] {clip(symbol.signature or symbol.name, 120)}{doc}", target_row(ctx, target).item)

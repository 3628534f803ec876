"""Renders matching lines under their files, with lines of context."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pi_code_bridge.core.found import Evidence
from pi_code_bridge.core.source import Location
from pi_code_bridge.features.search.grep import Hit
from pi_code_bridge.workspace.context import Context

from ..render.result import Row
from ..render.rows import location_row, numbered


def hit_rows(ctx: Context, hits: Sequence[Hit], evidence: Evidence, context: int) -> Iterator[Row | str]:
    for path, group in groupby(hits, key=lambda hit: hit.location.path):
        in_file, shown = list(group), 0
        yield ctx.relative(path)
        if not ctx.may_show(path):
            yield from (location_row(ctx, hit.location, evidence) for hit in in_file)
            continue
        for at, (location, enclosing) in enumerate(in_file):
            line, name = location.line, enclosing.qualified if enclosing else ""
            yield from _context(ctx, location, max(shown + 1, line - context), line - 1)
            label = f"{enclosing.kind if enclosing.name_span == location.span else 'in'} {name}" if enclosing else ""
            yield location_row(ctx, location, evidence, label, **({"symbol": name} if name else {}))
            following = in_file[at + 1].location.line if at + 1 < len(in_file) else line + context + 1
            shown = max(line, min(line + context, following - 1))
            yield from _context(ctx, location, line + 1, shown)


def _context(ctx: Context, location: Location, first: int, last: int) -> Iterator[str]:
    """`12- text`, as grep marks a line that did not match."""
    return (f"  {line.replace(':', '-', 1)}" for line in numbered(ctx, location.source, first, last))

"""Chosen lines of a file, exactly as they stand."""

from bisect import bisect_right

from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.source import Source
from pi_code_bridge.core.words import some
from pi_code_bridge.workspace.context import Context

from ..render.result import MAX_BYTES, MAX_LINES, Hint, Result, Row
from ..render.rows import cell_label

_MAX_SECTIONS = 100
_RESERVED_BYTES = 6000  # for headings, and for a hint that lists the sections left over


def _merged(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], last)
        else:
            merged.append((first, last))
    return merged


def within_cells(source: Source, ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """In a notebook, cut where its cells end."""
    if not source.notebook:
        return ranges
    cells = [source.cell_range(cell.number) for cell in source.notebook.cells]
    return [(max(first, a), min(last, b)) for first, last in ranges for a, b in cells if a <= last and first <= b]


def section_row(ctx: Context, source: Source, first: int, last: int) -> Row:
    item = {"file": ctx.relative(source.path), "line": first, "endLine": last, "evidence": "heuristic"}
    cell = f", {label}" if (label := cell_label(source, first)) else ""
    return Row(f"[lines {first}-{last}{cell}]\n{source.line_text(first, last)}", item)


def last_fitting(source: Source, first: int, room: int) -> int:
    """The last line that fits in `room` bytes from `first` on; one less than `first` if none does."""
    starts = source.line_starts
    last = bisect_right(starts, starts[first - 1] + room) - 1
    # A byte that is not UTF-8 is shown as three.
    if last >= first and len(source.line_text(first, last).encode()) > room:
        return bisect_right(starts, starts[first - 1] + room // 3) - 1
    return last


def sections(ctx: Context, source: Source, ranges: list[tuple[int, int]]) -> Result:
    """The ranges, merged. What does not fit in one answer is left to a hint."""
    file, line_count = ctx.relative(source.path), max(1, source.line_count)
    source.line_span(min(first for first, _ in ranges))  # an error if no range is in the file
    gaps = [Gap("range_past_end", subject=str(line_count))] if max(ranges)[0] > line_count else []
    wanted = _merged([(first, min(last, line_count)) for first, last in ranges if first <= line_count])
    wanted = within_cells(source, wanted)
    rows: list[Row] = []
    rest: list[tuple[int, int]] = []
    room, line_room = MAX_BYTES - _RESERVED_BYTES, MAX_LINES - 10
    for first, last in wanted:
        end = first - 1
        if not rest and len(rows) < _MAX_SECTIONS:
            end = min(last, first + line_room - 2, last_fitting(source, first, room))
        if end >= first:
            rows.append(section_row(ctx, source, first, end))
            room, line_room = room - len(rows[-1].text.encode()), line_room - (end - first + 2)
        elif not rows and not rest:
            gaps.append(Gap("line_too_long", subject=str(first)))
            end = first
        if end < last:
            rest.append((max(first, end + 1), last))
    hints = []
    if rest:
        gaps.append(Gap("ranges_left", subject=str(rest[0][0]), number=len(rest)))
        left = [{"offset": first, "limit": last - first + 1} for first, last in rest[:_MAX_SECTIONS]]
        hints.append(Hint("read", {"path": file, "ranges": left}))
    summary = f"{file}: lines " + (some([f"{row.item['line']}-{row.item['endLine']}" for row in rows]) or "none")
    return Result(summary, Found(rows, tuple(gaps)), rows, hints=hints, bare=True)

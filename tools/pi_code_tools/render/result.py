"""The one shape of an answer, and the one place where it is bounded."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pi_code_bridge.core.found import Found
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.context import Context

from .gaps import gap_texts

# Under pi's 50 KB and 2,000 lines, with room for the closing lines.
MAX_BYTES = 48 * 1024
MAX_LINES = 1980
_MAX_GAPS = 8


class Row(NamedTuple):
    """Lines of text, and the entry of `details.items` that stands for them."""

    text: str
    item: dict[str, Any]


class Hint(NamedTuple):
    """A call that works as given. Showing it activates its tool."""

    tool: str
    args: dict[str, Any]
    reason: str = ""

    @property
    def fields(self) -> dict[str, Any]:
        return {"nextBestTool": self.tool, "nextBestArgs": self.args, "nextBestReason": self.reason}

    def __str__(self) -> str:
        call = f"{self.tool} {json.dumps(self.args, ensure_ascii=False, separators=(',', ':'))}"
        return f"{call} ({self.reason})" if self.reason else call


@dataclass
class Result:
    summary: str  # the first line, such as `references tax: 2 in 2 files`; status and server are appended
    found: Found[Any]  # gives status, gaps, servers and total
    body: Iterable[Row | str] = ()  # consumed only as far as it fits
    fields: dict[str, Any] = field(default_factory=dict)  # more keys for `details`; the tool keeps them bounded
    hints: Sequence[Hint] = ()
    more: str = ""  # how to get the rest; if set, fewer rows than the total adds "showing 20 of 170"
    bare: bool = False  # the text is the body alone, without the first line
    failed: bool = False  # an error that keeps its details


def next_page(end: int, total: int) -> str:
    """A `more` for a tool that takes an offset."""
    return f"offset {end} gives the next" if end < total else "offset 0 gives the first"


def _size(text: str) -> int:
    return len(text.encode(errors="replace")) + 1


def finish(ctx: Context, result: Result) -> dict[str, Any]:
    """The result as it goes over the pipe."""
    found = result.found
    summary = clip(result.summary, 300) + ("" if found.status == "complete" else f", {found.status}")
    summary += f" [{', '.join(found.servers)}]" if found.servers else ""
    reasons = gap_texts(ctx, found.gaps)
    gaps = [clip(reason, 600) for reason in reasons[:_MAX_GAPS]]
    if len(reasons) > _MAX_GAPS:
        gaps.append(f"and {len(reasons) - _MAX_GAPS} more reasons")
    lines = [] if result.bare else [summary]
    lines += [f"! {gap}" for gap in gaps]
    hints = [f"next: {hint}" for hint in result.hints]
    room, line_room = MAX_BYTES - sum(map(_size, lines + hints)), MAX_LINES - len(lines + hints)
    item_room, items, cut = MAX_BYTES, [], False
    for row in result.body:
        text, item = row if isinstance(row, Row) else (row, None)
        room, line_room = room - _size(text), line_room - text.count("\n") - 1
        item_room -= len(repr(item)) if item else 0
        if cut := min(room, line_room, item_room) < 0:
            break
        lines.append(text)
        items += [item] if item else []
    if (cut or result.more) and len(items) < found.total:
        advice = "that is the output limit, so narrow the request" if cut else result.more
        lines.append(f"showing {len(items):,} of {found.total:,}; {advice}")
    elif cut:
        lines.append("cut at the output limit; narrow the request")
    details: dict[str, Any] = {"status": found.status, "total": found.total, "items": items, "summary": summary}
    details |= {key: list(values) for key, values in (("gaps", gaps), ("servers", found.servers)) if values}
    if result.hints:
        details |= result.hints[0].fields
    return {"text": "\n".join(lines + hints), "details": details | result.fields, "isError": result.failed}

"""semantic_show."""

from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.analysis.targets import parse_target, resolve, split_targets
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found, merged
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.structure import Between
from pi_code_bridge.features.search.handles import Lines, reopen
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.result import Hint, Result, Row
from ..render.rows import WITHHELD, numbered
from ..targets import unresolved

_CONTEXT = 12
_MAX_TARGETS = 10
_MAX_LINES = 400  # of all targets together


@dataclass(frozen=True)
class Params:
    target: Annotated[str | None, "path:line, path:first-last or a symbol; several with commas"] = None
    search_id: Annotated[str | None, "from semantic_query"] = None
    inspect_id: Annotated[str | None, "from semantic_inspect"] = None
    candidate_id: Annotated[int | None, "the candidate's number under that id", Between(1)] = None


@tool("semantic_show", "Show the source of a search candidate or of direct targets, with 12 lines around it.")
async def semantic_show(ctx: Context, params: Params) -> Result:
    key = params.search_id or params.inspect_id
    given = [value for value in (params.target, params.search_id, params.inspect_id) if value]
    if len(given) != 1 or bool(key) != bool(params.candidate_id):
        raise BridgeError("Give either `target`, or `candidate_id` with one of `search_id` and `inspect_id`.")
    parts = [Found([await reopen(ctx, key, params.candidate_id)])] if key and params.candidate_id else []
    for text in _targets(ctx, params.target) if params.target else ():
        if (place := parse_target(ctx, text)).line is not None:
            source, first, last = await ctx.source(place.path), place.line, place.last_line or place.line
            if last < first:
                raise BridgeError(f"The range in {text} runs backwards. Write path:first-last.")
            parts.append(Found([Lines(source, *source.line_range(source.line_span(first, last)))]))
        elif (resolution := await resolve(ctx, text)).target:
            excerpt = Lines(resolution.target.source, *resolution.target.lines, "; ".join(resolution.notes))
            parts.append(resolution.found.with_items([excerpt]))
        else:
            return unresolved(ctx, text, resolution)
    return _shown(ctx, merged(parts))


def _targets(ctx: Context, text: str) -> list[str]:
    targets = split_targets(ctx, text)
    if not text.strip(" ,") or len(targets) > _MAX_TARGETS:
        raise BridgeError(f"Give 1 to {_MAX_TARGETS} targets.")
    return targets


def _shown(ctx: Context, found: Found[Lines]) -> Result:
    body: list[Row | str] = []
    hints, gaps, share = [], [], _MAX_LINES // len(found.items)
    for source, first, last, note in found.items:
        file, start = ctx.relative(source.path), max(1, first - _CONTEXT)
        end = min(last + _CONTEXT, source.line_count, start + share - 1)
        entry = {"file": file, "line": first, "startLine": start, "endLine": end, "evidence": "structural"}
        heading = f"{file}:{first}-{last}" if last > first else f"{file}:{first}"
        if not ctx.may_show(source.path):
            body.append(Row(f"{heading} {WITHHELD}", entry))
            continue
        body += [Row(f"{heading} ({note})" if note else heading, entry), *numbered(ctx, source, start, end)]
        if end < min(last, source.line_count):
            gaps.append(Gap("excerpt_cut", (source.path,), f"{first}-{last}", detail=str(end)))
            hints.append(Hint("semantic_show", {"target": f"{file}:{end + 1}-{last}"}))
    return Result("source", found.with_items(found.items, *gaps), body, hints=hints, bare=not gaps and not found.gaps)

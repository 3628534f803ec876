"""semantic_query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.core.words import clip, count
from pi_code_bridge.features.search import handles
from pi_code_bridge.features.search.excerpts import Excerpt
from pi_code_bridge.features.search.intents import answer
from pi_code_bridge.features.search.query import Answer, Candidate
from pi_code_bridge.workspace import session
from pi_code_bridge.workspace.context import Context

from ..reading.sections import section_row, within_cells
from ..registry import tool
from ..render.result import Hint, Result, Row
from ..render.rows import WITHHELD, item, place, source_line
from . import reads_as_regex

_ADVICE = "No code fits. Try the project's own words or a wider scope; documents and data are not ranked."
_CLUES = {"frame": "in the trace", "message": "has the message"}


@dataclass(frozen=True)
class Params:
    query: str
    scope: Annotated[str | None, "folder"] = None


@tool(
    "semantic_query",
    'Ranked code search by question, bug report, fuzzy name, path[:line], "overview of X", "deps of X", "tests for X".',
    active=True,
)
async def semantic_query(ctx: Context, params: Params) -> Result:
    result = await answer(ctx, params.query, ctx.existing(params.scope or "."))
    found, is_search = result.found, result.intent == "search"
    fields = {"abstained": is_search and not found.items, "confidence": result.confidence, "intent": result.intent}
    asked = (
        f"search {clip(result.subject or ' '.join(params.query.split()), 80)}"
        if is_search
        else f"{result.intent} {result.subject}"
    )
    scopes = {"scopes": [params.scope]} if params.scope else {}
    as_regex = Hint("semantic_grep", {"pattern": params.query, **scopes}, "it reads as a regex")
    hints = [as_regex] if is_search and not result.subject and reads_as_regex(params.query) else []
    if not found.items:
        advice = [_ADVICE] if is_search else []
        if result.closest:
            advice.append(f"closest by their words, and likely unrelated: {', '.join(result.closest)}")
        return Result(f"{asked}: {'abstained' if is_search else 'none found'}", found, advice, fields, hints)
    key = handles.keep(ctx, "s", [(candidate.location, candidate.symbol) for candidate in found.items])
    return Result(
        f"{asked}: {count(found.total, 'candidate')}, {result.confidence} confidence, search_id {key}",
        found,
        _rows(ctx, result, await session.history(ctx) if result.excerpts else []),
        fields | {"search_id": key},
        hints,
        more="ask about a smaller part, or `read` the file",
    )


def _rows(ctx: Context, result: Answer, history: Sequence[session.Shown]) -> Iterator[Row | str]:
    candidates, seen = result.found.items, [sighting for shown in history for sighting in shown.sightings]
    if result.near_names and ctx.may_show(candidates[0].location.path):
        yield f"nothing has that name; these are for the first of: {', '.join(result.near_names)}"
    for number, candidate in enumerate(candidates, 1):
        location, symbol, evidence, note, clues = candidate
        text, entry = f"{number}. {place(ctx, location)}", item(ctx, location, evidence, candidate_id=number)
        if not ctx.may_show(location.path):
            yield Row(f"{text}: {WITHHELD}", entry)
            continue
        is_definition = bool(symbol and symbol.name_span == location.span)
        if symbol:
            first, last = location.source.line_range(symbol.span)
            text += f" {symbol.kind if is_definition else 'in'} {symbol.qualified} [{first}-{last}]"
            entry |= {"symbol": symbol.qualified, "kind": symbol.kind, "startLine": first, "endLine": last}
        if clues:
            text += f" ({', '.join(_CLUES[clue] for clue in clues)})"
        if note:
            text, entry = f"{text}: {note}", entry | {"note": note}
        elif excerpts := [one for one in result.excerpts if _holder(one, candidates) is candidate]:
            text = "\n".join([text, *(line for one in excerpts for line in _source(ctx, one, candidate, seen))])
            entry["shownLines"] = [list(lines) for one in excerpts for lines in one.ranges]
        elif not (is_definition and result.intent == "search"):
            text += f": {clip(source_line(ctx, location), 120)}"
        yield Row(text, entry)


def _holder(excerpt: Excerpt, candidates: Sequence[Candidate]) -> Candidate:
    """The candidate that it is of, else the first in its file."""
    in_file = [one for one in candidates if one.location.source == excerpt.source]
    return next((one for one in in_file if one.symbol == excerpt.symbol), in_file[0])


def _source(ctx: Context, excerpt: Excerpt, holder: Candidate, seen: Sequence[session.Sighting]) -> Iterator[str]:
    """As `read` gives it, so that `edit` can quote it."""
    source, symbol, ranges = excerpt
    if symbol and symbol != holder.symbol:
        yield "in the same file: {} {} [{}-{}]".format(symbol.kind, symbol.qualified, *source.line_range(symbol.span))
    for first, last in within_cells(source, ranges):
        if session.has_seen(ctx, seen, ctx.relative(source.path), first, last):
            yield f"[lines {first}-{last}: shown before, and unchanged]"
        else:
            yield section_row(ctx, source, first, last).text

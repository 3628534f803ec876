"""semantic_query."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.core.words import clip, count
from pi_code_bridge.features.search import handles
from pi_code_bridge.features.search.intents import answer
from pi_code_bridge.features.search.query import Answer
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.result import Hint, Result, Row
from ..render.rows import WITHHELD, item, numbered, place, source_line
from . import reads_as_regex

_ADVICE = "No code fits. Try the project's own words or a wider scope; documents and data are not ranked."
_CLUES = {"frame": "in the trace", "message": "has the message"}
_PREVIEWS = {"search": (6, 3), "location": (12,)}  # lines of source under the first candidates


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
        _rows(ctx, result),
        fields | {"search_id": key},
        hints,
        more="ask about a smaller part, or `read` the file",
    )


def _rows(ctx: Context, result: Answer) -> Iterator[Row | str]:
    if result.near_names and ctx.may_show(result.found.items[0].location.path):
        yield f"nothing has that name; these are for the first of: {', '.join(result.near_names)}"
    previews = iter(_PREVIEWS.get(result.intent, ()))
    for number, (location, symbol, evidence, note, clues) in enumerate(result.found.items, 1):
        text, entry = f"{number}. {place(ctx, location)}", item(ctx, location, evidence, candidate_id=number)
        if not ctx.may_show(location.path):
            yield Row(f"{text}: {WITHHELD}", entry)
            continue
        last = location.source.line_count
        if symbol:
            first, last = location.source.line_range(symbol.span)
            text += f" {symbol.kind if symbol.name_span == location.span else 'in'} {symbol.qualified} [{first}-{last}]"
            entry |= {"symbol": symbol.qualified, "kind": symbol.kind, "startLine": first, "endLine": last}
        text += f" ({', '.join(_CLUES[clue] for clue in clues)})" if clues else ""
        shown = None
        if result.excerpt:
            shown = result.excerpt if number == 1 else None
        elif lines := next(previews, 0):
            shown = location.line, min(last, location.line + lines - 1)
        if shown:
            source = numbered(ctx, location.source, *shown)
            yield Row("\n  ".join((text, *(clip(line, 160) for line in source))), entry)
        elif result.excerpt and symbol:
            yield Row(text, entry)
        else:
            yield Row(
                f"{text}: {note or clip(source_line(ctx, location), 120)}", {**entry, "note": note} if note else entry
            )

"""semantic_grep."""

from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import count
from pi_code_bridge.features.search.grep import grep
from pi_code_bridge.features.search.regex import line_pattern
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.result import Result
from .hits import hit_rows


@dataclass(frozen=True)
class Params:
    pattern: Annotated[str, "ripgrep regex, matched within a line"]
    scopes: Annotated[str | list[str] | None, "files or folders, also ignored or outside ones; default: cwd"] = None
    glob: Annotated[str | None, "such as **/*.ts or !tests"] = None
    literal: Annotated[bool | None, "the pattern is exact text"] = None
    regex: bool | None = None
    ignoreCase: bool = False
    context: Annotated[int, "lines around each match", Between(0, 20)] = 0
    maxResults: Annotated[int, "default 50", Between(1, 1000)] = 50


@tool("semantic_grep", "Search file text by regex or literal. Each match is labelled with its enclosing symbol.")
async def semantic_grep(ctx: Context, params: Params) -> Result:
    if params.literal and params.regex:
        raise BridgeError("`literal` and `regex` cannot both be true. Keep one.")
    literal = params.regex is False if params.literal is None else params.literal
    pattern = await in_thread(line_pattern, params.pattern, literal, params.ignoreCase)
    found = await grep(ctx, pattern, params.scopes, params.glob, params.maxResults)
    return Result(
        f"grep: {count(found.total, 'matching line')}",
        found,
        hit_rows(ctx, found.items, "heuristic", params.context),
        more="raise maxResults, or narrow scopes, glob or pattern",
    )

"""`code_nav_rank_context`: what the session has seen."""

from dataclasses import dataclass
from typing import Annotated

from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import count
from pi_code_bridge.features.planner.recall import Recalled, recall
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.result import Hint, Result, Row

_MAX_QUERY = 20_000


@dataclass
class RankContext:
    query: Annotated[str, "what matters now"] = ""
    limit: Annotated[int, Between(1, 100)] = 10


@tool("code_nav_rank_context", "Rank the files and symbols that this session has already seen. It searches nothing.")
async def rank_context(ctx: Context, params: RankContext) -> Result:
    found, calls, files, symbols = await recall(ctx, params.query[:_MAX_QUERY], params.limit)
    guidance, rows = "", [_recalled_row(recalled) for recalled in found.items]
    if not calls:
        guidance = "This session is fresh: nothing has been seen yet, so search or read first."
    elif params.query and not any(recalled.matched for recalled in found.items):
        guidance = "Nothing seen so far matches the query; these are ranked by use."
    return Result(
        f"session: {count(files, 'file')} and {count(symbols, 'symbol')} from {count(calls, 'call')}",
        found,
        [guidance, *rows] if guidance else rows,
        {
            "state": {"calls": calls, "files": files, "symbols": symbols},
            "freshSession": not calls,
            "guidance": guidance,
        },
        [Hint("semantic_query", {"query": params.query[:500]})] if guidance and params.query.strip() else [],
        more="raise limit",
    )


def _recalled_row(recalled: Recalled) -> Row:
    file, line, target, score, tool_name, matched, changed = recalled
    name = f"{file}:{line} {target.symbol.kind} {target.symbol.qualified}" if target else file
    why = [f"matches {', '.join(matched)}"] if matched else []
    if changed:
        why.append("changed since")
    item = {"file": file, "line": line, "evidence": "heuristic", "score": score, "changed": changed}
    item["lastTool"] = tool_name
    if target:
        item["symbol"] = target.symbol.qualified
    return Row(f"{name} ({'; '.join(why)})" if why else name, item)

"""code_find."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Evidence
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.features.search.grep import Hit, grep, labelled
from pi_code_bridge.features.search.regex import line_pattern
from pi_code_bridge.features.search.scopes import scope_paths
from pi_code_bridge.features.search.structure import NameKind, find_named, find_pattern
from pi_code_bridge.features.search.symbols import as_parsed, find_symbols
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.result import Hint, Result
from . import reads_as_regex
from .hits import hit_rows

_MAX_QUERY = 10_000


@dataclass(frozen=True)
class Params:
    query: Annotated[str, "text, regex, name, or a pattern such as fetch($URL, $$$)"]
    scope: Annotated[str | list[str] | None, "files or folders; default: cwd"] = None
    mode: Literal["text", "regex", "ast", "semantic", "pattern"] = "text"
    kind: Annotated[NameKind | None, "required by mode ast, refused by the others"] = None
    contextLines: Annotated[int, Between(0, 20)] = 0
    maxResults: Annotated[int, "default 30", Between(1, 1000)] = 30


@tool(
    "code_find",
    "Search by literal text (default), regex, ast (names of one kind), semantic (a language server's symbols) or "
    "pattern (ast-grep). No mode falls back to another. Calls are matched by name, not by identity.",
)
async def code_find(ctx: Context, params: Params) -> Result:
    query, mode, most = params.query, params.mode, params.maxResults
    if not query.strip() or len(query) > _MAX_QUERY:
        raise BridgeError(f"`query` must hold 1 to {_MAX_QUERY:,} characters, not all of them blank.")
    if mode == "ast" and not params.kind:
        raise BridgeError(f'Mode "ast" needs `kind`: one of {", ".join(get_args(NameKind))}.')
    if mode != "ast" and params.kind:
        raise BridgeError(f'Mode "{mode}" takes no `kind`. Leave it out, or use mode "ast".')
    evidence: Evidence = "structural"
    remark = ""
    if params.kind:
        places, exact = await find_named(ctx, query.strip().removesuffix("()") or query, params.kind, params.scope)
        found = await labelled(ctx, places.first(most))
        if exact < found.total:
            remark = f" ({exact:,} by that exact name, listed first)" if exact else " (0 by that exact name)"
    elif mode == "pattern":
        found = await labelled(ctx, (await find_pattern(ctx, query, params.scope)).first(most))
    elif mode == "semantic":
        targets = (await find_symbols(ctx, query.strip(), scope_paths(ctx, params.scope))).first(most)
        hits = [Hit(target.location, target.symbol) for target in await as_parsed(ctx, targets.items)]
        found, evidence = targets.with_items(hits), "semantic"
    else:
        pattern = await in_thread(line_pattern, query, mode == "text", False)
        found, evidence = await grep(ctx, pattern, params.scope, None, most), "heuristic"
    scope = {"scope": params.scope} if params.scope else {}
    tally = f": {count(found.total, 'match', 'matches')}{remark}" if found.available else ""
    as_regex = Hint("code_find", {"query": query, "mode": "regex"} | scope, f"mode {mode} takes no regex")
    return Result(
        f"find {params.kind or mode} {clip(query, 80)}{tally}",
        found,
        hit_rows(ctx, found.items, evidence, params.contextLines),
        hints=[as_regex] if mode != "regex" and not found.total and reads_as_regex(query) else [],
        more="raise maxResults, or narrow the scope",
    )

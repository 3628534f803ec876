"""code_find."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Evidence, merged, unique
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.engines.search.grep import Hit, grep, labelled
from pi_code_bridge.engines.search.regex import LinePattern
from pi_code_bridge.engines.search.scopes import scope_paths
from pi_code_bridge.engines.search.structure import Kind, find_named, find_pattern
from pi_code_bridge.lsp.queries import workspace_symbols
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..result import Result
from .hits import hit_rows

_MAX_QUERY = 10_000


@dataclass(frozen=True)
class Params:
    query: Annotated[str, "text, regex, name, or a pattern such as fetch($URL, $$$)"]
    scope: Annotated[str | list[str] | None, "files or folders; default: cwd"] = None
    mode: Literal["text", "regex", "ast", "semantic", "pattern"] = "text"
    kind: Annotated[Kind | None, "required by mode ast, refused by the others"] = None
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
        raise BridgeError(f'Mode "ast" needs `kind`: one of {", ".join(get_args(Kind))}.')
    if mode != "ast" and params.kind:
        raise BridgeError(f'Mode "{mode}" takes no `kind`. Leave it out, or use mode "ast".')
    evidence: Evidence = "structural"
    remark = ""
    if params.kind:
        places, exact = await find_named(ctx, query.strip(), params.kind, params.scope)
        found = await labelled(ctx, places.first(most))
        remark = f" ({exact:,} by that exact name{', listed first' * bool(exact)})" if exact < found.total else ""
    elif mode == "pattern":
        found = await labelled(ctx, (await find_pattern(ctx, query, params.scope)).first(most))
    elif mode == "semantic":
        targets = merged([await workspace_symbols(ctx, query, scope) for scope in scope_paths(ctx, params.scope)])
        found, evidence = targets.with_items(Hit(t.location, t.symbol) for t in unique(targets.items)), "semantic"
        found = found.first(most)
    else:
        pattern = await in_thread(LinePattern, query, mode == "text", False)
        found, evidence = await grep(ctx, pattern, params.scope, None, most), "heuristic"
    tally = f": {count(found.total, 'match', 'matches')}{remark}" if found.available else ""
    return Result(
        f"find {params.kind or mode} {clip(query, 80)}{tally}",
        found,
        hit_rows(ctx, found.items, evidence, params.contextLines),
        more="raise maxResults, or narrow the scope",
    )

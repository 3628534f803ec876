"""`code_resolve`: from a name or a point to handles."""

import os
from dataclasses import dataclass, replace
from typing import Annotated

from pi_code_bridge.analysis.contents import contents
from pi_code_bridge.analysis.targets import Resolution, Written, of_kind, parse_target
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import unique
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.features import servers
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.result import Hint, Result
from ..targets import TARGET, handle_rows, select, target_fields, unresolved


@dataclass
class Resolve:
    query: Annotated[str | None, TARGET] = None
    scope: Annotated[str | None, "file or folder to look in"] = None
    file: Annotated[str | None, "with line and character; alone, it gives the file's top-level symbols"] = None
    line: Annotated[int | None, Between(1)] = None
    character: Annotated[int | None, Between(1)] = None
    kind: Annotated[str | None, "such as function, method or class"] = None
    maxResults: Annotated[int, Between(1, 100)] = 10


@tool("code_resolve", "Turn a name or position into a targetId for other tools. It holds until the file changes.")
async def code_resolve(ctx: Context, params: Resolve) -> Result:
    if (params.line or params.character) and not (params.file and params.line):
        raise BridgeError("`line` and `character` need `file`, and `character` needs `line`.")
    query, file = params.query, params.file or params.scope
    if not params.line and not query and file and not os.path.exists(ctx.path(file)):
        query, file = file, None
    if not params.line and (whole := query or file) and os.path.isfile(ctx.path(whole)) and not whole.isidentifier():
        return await _symbols_of(ctx, whole, params)
    asked = f"{file}:{params.line}" if params.line else query or ""
    resolution = await select(ctx, query, file, params.line, params.character)
    if params.kind and params.kind != "symbol" and resolution.found.items:
        if not (fitting := of_kind(ctx, resolution, [params.kind])):
            kinds = ", ".join(unique(target.symbol.kind for target in resolution.found.items))
            raise BridgeError(f"No {clip(asked, 120)} is of kind `{clip(params.kind, 40)}`; it is {kinds}.")
        resolution = fitting
    if not resolution.found.items:
        return unresolved(ctx, asked, resolution)
    if not params.line and parse_target(ctx, asked) == Written(name=asked):
        resolution = await _confirmed(ctx, resolution)
        if not resolution.found.available:
            hint = Hint("code_nav_find_definition", {"symbol": asked} | ({"file": file} if file else {}), "from syntax")
            return Result(f"resolve {clip(asked, 120)}: no answer", resolution.found, hints=[hint])
    if not (target := resolution.target):
        return unresolved(ctx, asked, resolution, ids=True, most=params.maxResults)
    moved = {
        "requested": {"line": params.line, "character": params.character},
        "resolved": {"line": target.location.line, "character": target.location.character},
        "evidence": resolution.evidence,
    }
    return Result(
        f"resolved {target.symbol.qualified}: {target.id}",
        resolution.found.with_items([target]),
        [*resolution.notes, *handle_rows(ctx, [target], resolution.evidence)],
        {"targetId": target.id, **target_fields(ctx, target)} | ({"resolution": moved} if params.line else {}),
    )


async def _confirmed(ctx: Context, resolution: Resolution) -> Resolution:
    """A handle for a name is given only where a server knows the file, as the tools that take it will need one."""
    answer = await servers.definition(ctx, resolution.found.items[0].location)
    if not answer.available:
        return Resolution(answer.with_items(()))
    found = replace(resolution.found, servers=answer.servers)
    return replace(resolution, found=found, evidence="semantic" if answer.items else "structural")


async def _symbols_of(ctx: Context, file: str, params: Resolve) -> Result:
    source = await ctx.source(file)
    every = await contents(ctx, source, lambda facts: (s for s in facts.symbols if not s.secondary))
    found = every.with_items(
        Target(source, s) for s in every.items if (s.kind == params.kind if params.kind else not s.depth)
    )
    summary = f"resolved {ctx.relative(source.path)}: {count(found.total, 'symbol')}"
    return Result(summary, found, handle_rows(ctx, found.items[: params.maxResults]), more="raise maxResults")

"""The `lsp` tool: a language server's operations, one to one."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypeVar

from pi_code_bridge.analysis import references as relations
from pi_code_bridge.analysis.implementations import implementations
from pi_code_bridge.analysis.targets import Resolution, Written, parse_target, target_at
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.source import Location
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip
from pi_code_bridge.features import servers
from pi_code_bridge.features.search.symbols import as_parsed, find_symbols
from pi_code_bridge.features.servers.points import point
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.diagnostics import diagnostic_row, severities
from ..render.references import accounting_fields, accounting_lines, reference_rows, tally
from ..render.result import Result, Row, next_page
from ..render.rows import item, line_row, place, target_row
from ..targets import target_fields, unresolved

T = TypeVar("T")
_PAGE = 50
_OUTLINE_PAGE = 300
_HOVER_CHARACTERS = 4000
_NAVIGATION = {
    "goToDefinition": servers.definition,
    "goToTypeDefinition": servers.type_definition,
    "goToImplementation": implementations,
}


@dataclass
class Lsp:
    operation: Literal[
        "diagnostics",
        "hover",
        "goToDefinition",
        "goToTypeDefinition",
        "findReferences",
        "goToImplementation",
        "documentSymbol",
        "workspaceSymbol",
        "prepareCallHierarchy",
        "incomingCalls",
        "outgoingCalls",
        "codeActions",
    ]
    filePath: str | None = None
    symbol: Annotated[str | None, "name or Class.method; replaces character, or line too"] = None
    line: Annotated[int | None, Between(1)] = None
    character: Annotated[int | None, Between(1)] = None
    query: Annotated[str | None, "for workspaceSymbol"] = None
    offset: Annotated[int, Between(0)] = 0


@tool("lsp", "Ask a language server. Always current with the disk. Positions count from 1.", active=True)
async def lsp(ctx: Context, params: Lsp) -> Result:
    if params.operation == "workspaceSymbol":
        return await _workspace_symbols(ctx, params)
    if params.operation in ("diagnostics", "documentSymbol"):
        return await _whole_file(ctx, params)
    where = Written(path=params.filePath or "", name=params.symbol or "", line=params.line, character=params.character)
    meant = await point(ctx, where, whole_lines=params.operation == "codeActions")
    of_uses = params.operation in ("findReferences", "incomingCalls")
    if isinstance(meant, Location):
        if not of_uses:
            return await _at_point(ctx, params, meant)
        meant = await target_at(ctx, meant.source, meant.span.start)
    return await _of_symbol(ctx, params, meant, of_uses)


def _paged(
    params: Lsp,
    subject: str,
    found: Found[T],
    rows: Callable[[Sequence[T]], Iterable[Row | str]],
    outcome: str = "",
    page: int = _PAGE,
) -> Result:
    """An answer that is not complete is never summed up as "none"."""
    nothing = "none" if found.status == "complete" else "none found" if found.available else "no answer"
    end = params.offset + page
    return Result(
        f"{params.operation} {subject}: {(outcome or f'{found.total:,}') if found.items else nothing}",
        found,
        rows(found.items[params.offset : end]),
        more=next_page(end, found.total),
    )


def _target_rows(ctx: Context) -> Callable[[Sequence[Target]], Iterable[Row]]:
    return lambda targets: (target_row(ctx, target, "semantic") for target in targets)


async def _workspace_symbols(ctx: Context, params: Lsp) -> Result:
    if not (query := (params.query or params.symbol or "").strip()):
        raise BridgeError("workspaceSymbol needs `query`: a name, or part of one.")
    found = await find_symbols(ctx, query, [ctx.existing(params.filePath) if params.filePath else None])
    page = await as_parsed(ctx, found.items[params.offset : params.offset + _PAGE])
    return _paged(params, clip(query, 80), found, lambda _: _target_rows(ctx)(page))


async def _whole_file(ctx: Context, params: Lsp) -> Result:
    if not params.filePath:
        raise BridgeError(f"{params.operation} needs `filePath`.")
    file = parse_target(ctx, params.filePath).path or params.filePath
    if params.operation == "diagnostics" and os.path.isdir(ctx.path(file)):
        raise BridgeError(f"{file} is a folder. Give one file, or give the folder to code_health as `scope`.")
    source = await ctx.source(file)
    name = ctx.relative(source.path)
    if params.operation == "diagnostics":
        report = await servers.diagnostics(ctx, [source])
        return _paged(params, name, report, lambda ds: (diagnostic_row(ctx, d) for d in ds), severities(report.items))

    def row(target: Target) -> Row:
        symbol, (first, last) = target.symbol, target.lines
        text = f"{'  ' * symbol.depth}{target.location.line} {symbol.kind} {clip(symbol.name, 120)}"
        return Row(f"{text} [{first}-{last}]" if last > first else text, target_row(ctx, target, "semantic").item)

    found = await servers.document_symbols(ctx, source)
    return _paged(params, name, found, lambda targets: map(row, targets), page=_OUTLINE_PAGE)


async def _of_symbol(ctx: Context, params: Lsp, resolution: Resolution, of_uses: bool) -> Result:
    if not (target := resolution.target):
        return unresolved(ctx, params.symbol or f"{params.filePath}:{params.line}", resolution)
    if of_uses:
        search = relations.references if params.operation == "findReferences" else relations.callers
        uses = await search(ctx, target, needs_server=True)
        result = _paged(
            params, target.symbol.qualified, uses, lambda page: reference_rows(ctx, page), tally(uses.items)
        )
        result.body = [f"defined at {place(ctx, target.location)}", *result.body, *accounting_lines(uses)]
        result.fields = accounting_fields(uses)
    else:
        result = await _at_point(ctx, params, target.location)
    return replace(
        result,
        found=result.found.with_items(result.found.items, *resolution.found.gaps),
        body=[*resolution.notes, *result.body],
        fields=target_fields(ctx, target) | result.fields,
    )


async def _at_point(ctx: Context, params: Lsp, at: Location) -> Result:
    subject = f"{place(ctx, at)} {clip(at.text, 60)}".rstrip()

    def here(text: str, /, **fields: Any) -> Row:
        return Row(text, item(ctx, at, "semantic", **fields))

    def callee_row(callee: Target, sites: list[Location]) -> Row:
        row, lines = target_row(ctx, callee, "semantic"), sorted({site.line for site in sites})
        return Row(f"line {', '.join(map(str, lines))} -> {row.text}", row.item | {"callLines": lines})

    match params.operation:
        case "hover":
            found = await servers.hover(ctx, at)
            texts = found.with_items(clip(text, _HOVER_CHARACTERS) for text in found.items)
            return _paged(params, subject, texts, lambda page: (here(text, text=text) for text in page), "found")
        case "prepareCallHierarchy":
            items = await servers.call_hierarchy(ctx, at)
            return _paged(params, subject, items.with_items(await as_parsed(ctx, items.items)), _target_rows(ctx))
        case "outgoingCalls":
            callees = await servers.outgoing_calls(ctx, at)
            targets = await as_parsed(ctx, [target for target, _ in callees.items])
            rows = list(map(callee_row, targets, (sites for _, sites in callees.items)))
            return _paged(params, subject, callees.with_items(rows), iter)
        case "codeActions":
            actions = await servers.code_actions(ctx, at)
            rows = [here(f"{a.id} {a.title}", id=a.id, kind=a.kind, title=a.title) for a in actions.items]
            result = _paged(params, subject, actions.with_items(rows), iter)
            if rows:
                result.body = [*result.body, 'code_change takes an id with operation "action"']
            return result
    ends = await _NAVIGATION[params.operation](ctx, at)
    return _paged(params, subject, ends, lambda page: (line_row(ctx, end, "semantic") for end in page))

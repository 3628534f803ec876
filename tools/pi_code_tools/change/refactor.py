"""`code_refactor_plan` and `code_refactor_apply`: a change in two calls."""

from dataclasses import dataclass
from typing import Annotated, Literal

import anyio

from pi_code_bridge.analysis.changes.symbols import parsed_changes
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.core.words import count
from pi_code_bridge.features.change import operations, writer
from pi_code_bridge.features.change.plans import Proposal, make_plan
from pi_code_bridge.features.change.rename import rename
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.plans import MAX_FILES, previewed
from ..render.result import Result
from ..render.written import within, written_lines
from ..targets import file_of
from .requests import Request, propose
from .subjects import NoTarget, selection, symbol_to_rename, trimmed

_FILE_CHARACTERS = 260

Operation = Literal[
    "rename_symbol", "rename", "extract_function", "extract_variable", "move_file", "code_action", "rewrite"
]


@dataclass
class Position:
    line: int
    character: int


@dataclass
class PlanRefactor:
    operation: Operation
    target: str | None = None
    newName: str | None = None
    targetId: str | None = None
    file: str | None = None
    line: int | None = None
    character: int | None = None
    range: Annotated[dict[str, Position] | None, "{start,end} of {line,character}"] = None


@tool(
    "code_refactor_plan",
    "Preview a checked refactor; writes nothing. (target, newName) is, for rename: (symbol, name); "
    "extract: (path:line[:col]-line[:col], name); move_file: (path, new path); code_action: (id from lsp); "
    "rewrite: (ast-grep pattern, replacement), within file.",
)
async def plan(ctx: Context, params: PlanRefactor) -> Result:
    ctx.plans_a_change = True
    try:
        made = await make_plan(ctx, await _propose(ctx, params))
    except NoTarget as unclear:
        return unclear.result
    return await in_thread(previewed, ctx, made, "structural" if params.operation == "rewrite" else "semantic")


async def _propose(ctx: Context, params: PlanRefactor) -> Proposal:
    operation, target, new = params.operation, params.targetId or params.target, params.newName
    if operation == "code_action":
        return await propose(
            ctx, Request("action", _needed(target, "`target`, an id from the lsp operation codeActions"))
        )
    if new is None:
        raise BridgeError(f"{operation} needs `newName`: the new name, the new path or the replacement.")
    if operation == "rewrite":
        scope = ctx.existing(params.file) if params.file else None
        return await propose(
            ctx, Request("rewrite", _needed(target, "`target`, an ast-grep pattern"), new, scope=scope)
        )
    if operation == "move_file":
        return await propose(ctx, Request("move", _needed(target or params.file, "`target`, the file to move"), new))
    if operation in ("extract_function", "extract_variable"):
        what: Literal["function", "variable"] = "function" if operation == "extract_function" else "variable"
        return await operations.extract(ctx, await _selection(ctx, params), what, new)
    return await rename(ctx, await symbol_to_rename(ctx, target, params.file, params.line, params.character), new)


def _needed(value: str | None, what: str) -> str:
    if not value:
        raise BridgeError(f"This operation needs {what}.")
    return value


async def _selection(ctx: Context, params: PlanRefactor) -> Location:
    target = params.targetId or params.target
    if params.range and params.range.keys() == {"start", "end"} and (file := params.file or target):
        source, start, end = await ctx.source(await file_of(ctx, file)), params.range["start"], params.range["end"]
        span = Span(source.offset(start.line, start.character), source.offset(end.line, end.character))
        return trimmed(Location(source, span))
    if not target:
        raise BridgeError(
            "Give `target` as path:line-line or path:line:col-line:col, "
            'or else `file` and `range`: {"start": {"line", "character"}, "end": {"line", "character"}}.'
        )
    return await selection(ctx, target)


@dataclass
class ApplyRefactor:
    planId: str
    acceptPartial: bool = False


@tool("code_refactor_apply", "Write a plan's files, all or none.", writes=True)
async def apply(ctx: Context, params: ApplyRefactor) -> Result:
    stored, steps, recovered = await writer.apply(ctx, params.planId.strip(), params.acceptPartial)
    files = [ctx.relative(file.new_path or file.old_path or "") for file in stored.files]
    lines = [within(files, _FILE_CHARACTERS)]
    # A plan that was held back has not shown its lines. An abort must not hide that they were written.
    with anyio.CancelScope(shield=True):
        if stored.gaps:
            changes = await parsed_changes(ctx, await in_thread(writer.changes_made, steps))
            lines = await in_thread(written_lines, ctx, changes.items)
    items = [{"file": file, "line": 1, "evidence": "structural"} for file in files[:MAX_FILES]]
    return Result(
        f"applied {stored.title}: {count(len(files), 'file')}",
        Found(files, (Gap("doubts_accepted"),) if stored.gaps else ()),
        [recovered.notice, *lines] if recovered else lines,
        {"planId": params.planId, "written": True, "items": items},
    )

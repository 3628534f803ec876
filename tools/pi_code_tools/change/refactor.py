"""`code_refactor_plan` and `code_refactor_apply`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from pi_code_bridge.analysis.targets import Written, parse_target
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Evidence, Found
from pi_code_bridge.core.source import Location, Span
from pi_code_bridge.core.words import count
from pi_code_bridge.features.change import operations, writer
from pi_code_bridge.features.change.move import move_file
from pi_code_bridge.features.change.plans import Plan, Proposal, make_plan
from pi_code_bridge.features.change.rename import rename
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render.changes import diff_lines, file_row
from ..render.diagnostics import diagnostic_row
from ..render.result import Hint, Result, Row
from ..render.rows import by_file, item, location_row
from ..targets import file_of, select, unresolved

_MAX_FILES = 30
_MAX_DIFF_LINES = 60
_MAX_USES = 15
_MAX_MENTIONS = 8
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
    active=True,
)
async def plan(ctx: Context, params: PlanRefactor) -> Result:
    proposal = await _propose(ctx, params)
    if isinstance(proposal, Result):
        return proposal
    made = await make_plan(ctx, proposal)
    edits = sum(len(set(file.edits)) for file in proposal.files.items)
    return Result(
        f"{made.id} {proposal.title}: {count(edits, 'edit')} in {count(made.changes.total, 'file')}",
        made.changes,
        await in_thread(lambda: list(_body(ctx, made, "structural" if params.operation == "rewrite" else "semantic"))),
        {
            "planId": made.id,
            "edits": edits,
            "newErrors": len(made.errors),
            "unresolvedCount": len(made.unresolved),
            "unresolved": [item(ctx, at, "structural") for at in made.unresolved[:_MAX_USES]],
            "mentionCount": len(proposal.mentions),
        },
        [] if made.changes.gaps else [Hint("code_refactor_apply", {"planId": made.id})],
        more="the plan holds them all",
    )


async def _propose(ctx: Context, params: PlanRefactor) -> Proposal | Result:
    operation, target, new = params.operation, params.targetId or params.target, params.newName
    if operation == "code_action":
        return await operations.code_action(ctx, _needed(target, "`target`, an id from the lsp operation codeActions"))
    if new is None:
        raise BridgeError(f"{operation} needs `newName`: the new name, the new path or the replacement.")
    if operation == "rewrite":
        scope = ctx.existing(params.file) if params.file else None
        return await operations.rewrite(ctx, _needed(target, "`target`, an ast-grep pattern"), new, scope)
    if operation == "move_file":
        return await move_file(ctx, _needed(target or params.file, "`target`, the file to move"), new)
    if operation in ("extract_function", "extract_variable"):
        what: Literal["function", "variable"] = "function" if operation == "extract_function" else "variable"
        return await operations.extract(ctx, await _selection(ctx, params), what, new)
    resolution = await select(ctx, target, params.file, params.line, params.character)
    if not resolution.target:
        return unresolved(ctx, target or f"{params.file}:{params.line}", resolution)
    asked = (target or "").rpartition(":")[2]
    if asked.isidentifier() and not resolution.target.symbol.name.endswith(asked):
        meant = f"{ctx.relative(resolution.target.source.path)}:{resolution.target.symbol.qualified}"
        raise BridgeError(f"{asked} is another name for {meant}. Rename that, or edit the import that gives the name.")
    return await rename(ctx, resolution.target, new)


def _needed(value: str | None, what: str) -> str:
    if not value:
        raise BridgeError(f"This operation needs {what}.")
    return value


async def _selection(ctx: Context, params: PlanRefactor) -> Location:
    """The end is exclusive; without characters, the lines are taken whole."""
    target = params.targetId or params.target
    given = parse_target(ctx, target) if target else Written()
    if params.range and params.range.keys() == {"start", "end"} and (file := params.file or target):
        source, start, end = await ctx.source(await file_of(ctx, file)), params.range["start"], params.range["end"]
        span = Span(source.offset(start.line, start.character), source.offset(end.line, end.character))
    elif given.line is not None:
        source, last = await ctx.source(given.path), given.last_line or given.line
        stop = source.offset(last, given.last_character) if given.last_character else source.line_span(last).end
        span = Span(source.offset(given.line, given.character or 1), stop)
    else:
        raise BridgeError(
            "Give `target` as path:line-line or path:line:col-line:col, "
            'or else `file` and `range`: {"start": {"line", "character"}, "end": {"line", "character"}}.'
        )
    text = source.data[span.start : span.end]
    if not text.strip():
        raise BridgeError("The range holds no code. Lines and characters count from 1, and the end is exclusive.")
    return Location(source, Span(span.end - len(text.lstrip()), span.start + len(text.rstrip())))


def _body(ctx: Context, made: Plan, evidence: Evidence) -> Iterator[Row | str]:
    def listed(title: str, total: int, rows: Sequence[Row]) -> Iterator[str]:
        if total:
            yield f"{title} ({len(rows)} of {total:,}):" if len(rows) < total else f"{title} ({total:,}):"
        yield from (row.text if isinstance(row, Row) else row for row in by_file(rows))

    room = _MAX_DIFF_LINES
    for change in made.changes.items[:_MAX_FILES]:
        yield file_row(ctx, change, evidence)
        if room > 0:
            lines = list(islice(diff_lines(ctx, change), room + 1))
            yield from lines[:room]
            room -= len(lines)
            if room < 0:
                yield "  (the diff is cut here)"
    errors, uses, mentions = made.errors, made.unresolved, made.proposal.mentions
    yield from listed("new errors", len(errors), [diagnostic_row(ctx, error) for error in errors[:_MAX_USES]])
    yield from listed("left in code", len(uses), [location_row(ctx, at, "structural") for at in uses[:_MAX_USES]])
    prose = [location_row(ctx, at, "heuristic") for at in mentions[:_MAX_MENTIONS]]
    yield from listed("left in comments, strings, docs, build output and other languages", len(mentions), prose)
    if made.tried and not errors:
        yield f"tried in memory: no new errors in {count(made.tried, 'file')}"
    if made.changes.gaps:
        yield "nothing is written; code_refactor_apply needs acceptPartial: true for this plan"


@dataclass
class ApplyRefactor:
    planId: str
    acceptPartial: bool = False


@tool("code_refactor_apply", "Write a plan's files, all or none.", active=True, writes=True)
async def apply(ctx: Context, params: ApplyRefactor) -> Result:
    stored, recovered = await writer.apply(ctx, params.planId.strip(), params.acceptPartial)
    files = [ctx.relative(file.new_path or file.old_path or "") for file in stored.files]
    rows = [Row(file, {"file": file, "line": 1, "evidence": "structural"}) for file in files[:_MAX_FILES]]
    return Result(
        f"applied {stored.title}: {count(len(files), 'file')}",
        Found(files, tuple(stored.gaps)),
        [recovered.notice, *rows] if recovered else rows,
        {"planId": params.planId},
        [Hint("code_health", {})] if stored.gaps else [],
        more="all were written",
    )

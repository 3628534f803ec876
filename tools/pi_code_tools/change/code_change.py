"""`code_change`: plans, checks and writes in one call."""

from dataclasses import asdict, dataclass, field
from typing import Annotated

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.features.change import writer
from pi_code_bridge.features.change.plans import Plan, make_plan
from pi_code_bridge.features.change.sites import Choice
from pi_code_bridge.workspace.context import Context, in_thread

from ..registry import tool
from ..render import plans
from ..render.result import Hint, Result
from .requests import Operation, Request, propose
from .subjects import NoTarget

_NEEDED = {
    "rename": "the new name",
    "signature": "the new parameter list",
    "move": "the path to move it to",
    "replace": "the new source",
    "insert": "the source to go after the target",
    "extract": "the name of the new function or variable",
    "rewrite": "the replacement",
}


@dataclass
class Change:
    operation: Operation
    target: str
    to: str | None = None
    values: Annotated[str | list[str], "name=expr that callers pass for a new parameter"] = field(default_factory=list)
    include: Annotated[
        str | list[str], "likely, possible, path:line, comments, text (docs too), tests (delete its own)"
    ] = field(default_factory=list)
    scope: str | None = None
    preview: bool = False


@tool(
    "code_change",
    "Refactor, check and, if complete, write. (target, to): rename (symbol, name); signature (function, parameter "
    "list; old ones by name, x=... or number: 2, 1); move (symbols or path, path); delete (symbols or file); "
    "replace, insert after (symbol, source); extract (path:line[:col]-line[:col], name); "
    "rewrite (ast-grep pattern, replacement); action (id from lsp).",
    active=True,
    writes=True,
)
async def change(ctx: Context, params: Change) -> Result:
    ctx.plans_a_change = True
    request = _request(ctx, params)
    try:
        made = await make_plan(ctx, await propose(ctx, request))
    except NoTarget as unclear:
        return unclear.result
    if params.preview:
        return await in_thread(plans.previewed, ctx, made, request.evidence)
    if made.changes.gaps:
        return await in_thread(plans.blocked, ctx, made, request.evidence, _settling(ctx, params, made))
    # Rendered first: once the files are written, an abort must not hide that they were.
    answer = await in_thread(plans.written, ctx, made, request.evidence)
    if recovered := (await writer.apply(ctx, made.id, accept_partial=False)).recovered:
        answer.body = [recovered.notice, *answer.body]
    return answer


def _request(ctx: Context, params: Change) -> Request:
    operation, to = params.operation, params.to
    if not params.target.strip():
        raise BridgeError(f"{operation} needs `target`.")
    if operation in _NEEDED and (to is None or not (to.strip() or operation in ("rewrite", "signature"))):
        raise BridgeError(f"{operation} needs `to`: {_NEEDED[operation]}.")
    if operation == "delete" and to:
        raise BridgeError("delete takes no `to`.")
    if params.values and operation != "signature":
        raise BridgeError("Only signature takes `values`.")
    scope = ctx.existing(params.scope) if params.scope else None
    return Request(operation, params.target, to or "", _listed(params.values), _listed(params.include), scope)


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _settling(ctx: Context, params: Change, made: Plan) -> Hint:
    """Errors may come from the uses that were left out, so those are settled first."""
    if not (doubtful := made.proposal.doubtful):
        why = "writes it as it is"
        if made.proposal.broken and params.operation == "delete":
            why += "; or first edit those uses, or add the definitions that hold them to target"
        return Hint("code_refactor_apply", {"planId": made.id, "acceptPartial": True}, why)
    widest = "possible" if any(row.certainty == "possible" for row in doubtful) else "likely"
    choice = Choice(ctx, _listed(params.include))
    kept = [*choice.prose, "tests"] if choice.takes_tests else choice.prose
    arguments = {key: value for key, value in asdict(params).items() if value or value == ""}
    return Hint(
        "code_change", arguments | {"include": [widest, *kept]}, 'or include only some, as path:line, or "none"'
    )

"""From the words of a request to a proposed change, for each tool that changes code."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pi_code_bridge.analysis.targets import Written, parse_target
from pi_code_bridge.core.found import Evidence
from pi_code_bridge.features.change import operations, splice
from pi_code_bridge.features.change.delete import delete_file, delete_symbols
from pi_code_bridge.features.change.move import move
from pi_code_bridge.features.change.plans import Proposal
from pi_code_bridge.features.change.rename import rename
from pi_code_bridge.features.change.rewrite import rewrite
from pi_code_bridge.features.change.signature import change_signature
from pi_code_bridge.workspace.context import Context

from .subjects import function_to_change, is_whole_lines, selection, symbol, symbol_to_rename, symbols

Operation = Literal["rename", "signature", "move", "delete", "replace", "insert", "extract", "rewrite", "action"]


class Request(NamedTuple):
    operation: Operation
    target: str
    to: str = ""
    values: Sequence[str] = ()
    include: Sequence[str] = ()
    scope: str | None = None  # an absolute path

    @property
    def evidence(self) -> Evidence:
        return "structural" if self.operation in ("rewrite", "replace", "insert") else "semantic"


async def propose(ctx: Context, request: Request) -> Proposal:
    operation, target, to, scope = request.operation, request.target, request.to, request.scope
    match operation:
        case "rename":
            renamed = await symbol_to_rename(ctx, target)
            return await rename(ctx, renamed, to.strip(), request.include, scope, one_overload=target.endswith(")"))
        case "delete":
            given = parse_target(ctx, target)
            if (os.path.isdir(ctx.path(target)) and "/" in target) or given == Written(path=target):
                return await delete_file(ctx, target, request.include, scope)
            return await delete_symbols(ctx, await symbols(ctx, target), request.include, scope)
        case "replace":
            return await splice.replace(ctx, await symbol(ctx, target), to)
        case "insert":
            return await splice.insert(ctx, await symbol(ctx, target), to)
        case "signature":
            return await change_signature(
                ctx, await function_to_change(ctx, target), to, request.values, request.include, scope
            )
        case "move":
            return await move(ctx, target, to, request.include, scope)
        case "extract":
            at = await selection(ctx, target)
            is_function = to.endswith("()") or is_whole_lines(at)
            return await operations.extract(ctx, at, "function" if is_function else "variable", to.removesuffix("()"))
        case "rewrite":
            return await rewrite(ctx, target, to, scope)
        case "action":
            return await operations.code_action(ctx, target)

"""Slash commands that run a navigation tool and put its answer into the model's context."""

import os

from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.workspace.context import Context

from ...navigation.planning import PlanNavigation, plan_navigation
from ...navigation.recall import RankContext, rank_context
from ...navigation.references import FindReferences, find_references
from ...navigation.symbols import GetSymbol, get_symbol
from ...registry import command
from ...render.result import Result
from .completion import last_word, symbol_and_file


def _symbol_and_file(ctx: Context, name: str, args: str) -> tuple[str, str | None]:
    if not args:
        raise BridgeError(f"Usage: /{name} <name> [file]")
    symbol, _, file = args.partition(" ")
    # The space may belong to the path in `my dir/a.py:12`.
    if not file or (":" in file and not os.path.exists(ctx.path(file))):
        return args, None
    return symbol, file.strip().strip("\"'")


@command("symbol", "Show a definition: /symbol <name> [file]", for_model=True, complete=symbol_and_file)
async def symbol(ctx: Context, args: str) -> Result:
    return await get_symbol(ctx, GetSymbol(*_symbol_and_file(ctx, "symbol", args)))


@command("refs", "List a symbol's uses: /refs <name> [file]", for_model=True, complete=symbol_and_file)
async def refs(ctx: Context, args: str) -> Result:
    return await find_references(ctx, FindReferences(*_symbol_and_file(ctx, "refs", args)))


@command("nav", "Plan the next hops: /nav <task>", for_model=True, complete=last_word)
async def nav(ctx: Context, args: str) -> Result:
    if not args:
        raise BridgeError("Usage: /nav <task>")
    return await plan_navigation(ctx, PlanNavigation(args))


@command("rank", "Rank what this session has seen: /rank <task>", for_model=True, complete=last_word)
async def rank(ctx: Context, args: str) -> Result:
    return await rank_context(ctx, RankContext(args))

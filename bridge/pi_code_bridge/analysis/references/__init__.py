"""Who uses a symbol. Each match of its name becomes a row or is counted, so that none is left to check."""

import os
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import get_args

from ...core.found import unique
from ...core.gaps import Gap
from ...core.symbols import Target
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_inside, is_test, is_vendored, shared_folders
from ..hierarchy import hierarchy_of
from ..occurrences import Role
from .constructions import constructions
from .records import Caller, Certainty, Other, Reference, References
from .search import account

__all__ = [
    "Caller",
    "Certainty",
    "Other",
    "Reference",
    "References",
    "callers",
    "constructions",
    "references",
    "within",
]

_ORDER = {"confirmed": 0, "dispatch": 0, "definition": 1, "likely": 2, "possible": 3}


async def references(
    ctx: Context,
    target: Target,
    needs_server: bool = False,
    whole_family: bool = False,
    roles: Container[Role] = get_args(Role),
) -> References:
    """Sure rows first; in each group source before tests, and near before far.

    The `whole_family` is what a change must treat as one: also the overloads, and its bases' other overrides.
    """
    found, hierarchy = await account(ctx, target, needs_server, whole_family), await hierarchy_of(ctx)
    rows, gaps = list(found.items), list(found.gaps)
    symbol, language = target.symbol, language_of(target.source.path)
    constructs = hierarchy.is_constructor(target)
    owner = await in_thread(hierarchy.owner, target) if constructs and found.available else None
    if owner:
        calls, known = (
            await constructions(ctx, hierarchy, owner, target, not whole_family),
            {row.location for row in rows},
        )
        rows += [row for row in calls.items if row.location not in known]
        gaps += calls.gaps
    elif language and symbol.kind == "method" and language.is_special(symbol.name):
        gaps.append(Gap("runs_unnamed", subject=symbol.name))
    rows = [row for row in rows if row.role in roles]
    home = ctx.project_path(target.source.path)
    ranks = {path: _rank(ctx.project_path(path), home) for path in {row.location.path for row in rows}}
    rows.sort(key=lambda row: (_ORDER[row.certainty], ranks[row.location.path], row.location.span))
    return replace(found, items=rows, gaps=unique((*_doubts(rows), *gaps)))


def within(found: References, scope: str) -> References:
    """The rows in one file or folder. Doubts about the others do not bear on them."""
    rows = [row for row in found.items if is_inside(row.location.path, scope)]
    gaps = [gap for gap in found.gaps if gap.kind != "unresolved_uses"]
    others = Counter(other for location, other in found.left if is_inside(location.path, scope))
    others[Other("scope")] = len(found.items) - len(rows) + len(found.left) - others.total()
    return replace(found, items=rows, gaps=(*_doubts(rows), *gaps), others=+others)


def _doubts(rows: Sequence[Reference]) -> list[Gap]:
    number = sum(not row.confirmed for row in rows)
    return [Gap("unresolved_uses", number=number)] if number else []


def _rank(path: str, home: str) -> tuple[object, ...]:
    return os.path.isabs(path), is_vendored(path), is_test(path), path != home, -shared_folders(path, home), path


async def callers(ctx: Context, target: Target, needs_server: bool = False) -> References:
    """References that can lead to a call: passing a function on counts, importing it does not."""
    return await references(ctx, target, needs_server, roles=("call", "use"))

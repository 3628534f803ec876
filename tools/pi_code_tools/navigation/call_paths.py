"""The answers of `code_nav_trace` that follow calls downwards."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.features.call_paths import Branch, Hop, paths_between, tree_below
from pi_code_bridge.workspace.context import Context

from ..render.callees import callee_fields, callee_text
from ..render.result import Result, Row
from ..render.rows import item, place, source_line
from ..targets import target_fields

_MAX_ROWS = 80
_MAX_OVERRIDES = 4


async def tree_result(ctx: Context, target: Target, depth: int) -> Result:
    found = await tree_below(ctx, target, depth)
    return Result(
        f"calls of {target.symbol.qualified} ({place(ctx, target.location)}): {found.total:,}",
        found,
        _tree_rows(ctx, found.items[:_MAX_ROWS]),
        target_fields(ctx, target),
        more="trace one of them for the rest",
    )


def _tree_rows(ctx: Context, branches: Sequence[Branch]) -> Iterator[Row | str]:
    for (_, is_dispatch), group in groupby(
        branches, lambda one: (one.hop.site, one.hop.callee.certainty == "dispatch")
    ):
        same = list(group)
        shown = same[:_MAX_OVERRIDES] if is_dispatch else same
        for depth, hop, is_repeat in shown:
            text = f"{'  ' * depth}{hop.site.location.line} {callee_text(ctx, hop.callee)}"
            yield Row(f"{text} (above)" if is_repeat else text, _item(ctx, hop) | {"depth": depth})
        if len(shown) < len(same):
            yield f"{'  ' * same[0].depth}and {count(len(same) - len(shown), 'more override')}"


async def paths_result(ctx: Context, start: Target, end: Target) -> Result:
    found = await paths_between(ctx, start, end)

    def rows() -> Iterator[Row | str]:
        earlier: Sequence[Hop] = ()
        for number, path in enumerate(found.items, 1):
            if found.total > 1:
                yield f"path {number}:"
            for hop in path:
                at, name = hop.site.location, hop.site.caller.symbol.qualified
                line = "as above" if hop in earlier else clip(source_line(ctx, at), 100) + _note(ctx, hop)
                yield Row(f"{place(ctx, at)} in {name}: {line}", _item(ctx, hop) | {"path": number})
            earlier = [*earlier, *path]
        if found.items:
            yield f"{place(ctx, end.location)} {end.symbol.qualified}"

    outcome = f"{count(len(found.items[0]), 'hop')}" if found.items else "no path found" if found.gaps else "no path"
    hops = found.with_items(hop for path in found.items for hop in path)
    return Result(
        f"{start.symbol.qualified} to {end.symbol.qualified}: {outcome}", hops, rows(), target_fields(ctx, start)
    )


def _note(ctx: Context, hop: Hop) -> str:
    return "" if hop.callee.certainty == "confirmed" else f"\n  -> {callee_text(ctx, hop.callee)}"


def _item(ctx: Context, hop: Hop) -> dict[str, object]:
    return item(ctx, hop.site.location, "structural", **callee_fields(ctx, hop.callee))

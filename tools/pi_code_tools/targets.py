"""One target for a tool to work on, or the answer that says why there is none."""

from collections.abc import Sequence

from pi_code_bridge.analysis.places import existing_path
from pi_code_bridge.analysis.targets import (
    Resolution,
    keep_targets,
    named_on_line,
    parse_target,
    resolve,
    target_at,
    target_by_id,
)
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Evidence, Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.workspace.context import Context

from .render.result import Hint, Result, Row
from .render.rows import target_row

TARGET = "name, Class.method, path:line or path:name"  # describes a parameter
_MAX_CANDIDATES = 20


async def select(
    ctx: Context,
    name: str | None,
    file: str | None,
    line: int | None = None,
    character: int | None = None,
    warm: bool = True,
) -> Resolution:
    """For the `code_*` tools: a name or id, or coordinates. A use leads to its definition only on a server's word."""
    if name and (line is None or parse_target(ctx, name).id):
        resolution = await resolve(ctx, name, file, warm)
    elif name and file and line is not None:
        resolution = await named_on_line(ctx, name, await ctx.source(file), line, character)
    elif file and line is not None and character is not None:
        source = await ctx.source(file)
        resolution = await target_at(ctx, source, source.offset(line, character))
    elif file and line is not None:
        resolution = await resolve(ctx, f"{file}:{line}", warm=warm)
    else:
        raise BridgeError("Give `targetId`, a symbol's name, or `file` with `line` and `character`.")
    if resolution.evidence == "heuristic":
        return Resolution(Found.unavailable(Gap("use_not_tied", cure="why_no_server")))
    return resolution


def handle_rows(ctx: Context, targets: Sequence[Target], evidence: Evidence = "structural") -> list[Row]:
    """Rows that start with a `targetId`."""
    keep_targets(ctx, targets)
    rows = ((target.id, target_row(ctx, target, evidence)) for target in targets)
    return [Row(f"{key} {row.text}", row.item | {"targetId": key}) for key, row in rows]


async def file_of(ctx: Context, text: str) -> str:
    """The file or folder that a path, `path:line`, `path:symbol` or `targetId` names."""
    given = parse_target(ctx, text)
    if given.id:
        return (await target_by_id(ctx, given.id)).source.path
    return await existing_path(ctx, given.path or text)


def unresolved(
    ctx: Context, text: str, resolution: Resolution, ids: bool = False, most: int = _MAX_CANDIDATES
) -> Result:
    """Ranked candidates, with `ids` if asked, or near names. Neither is ever picked."""
    found, text = resolution.found, clip(text, 120)
    if found.items:
        shown = found.items[:most]
        rows = handle_rows(ctx, shown) if ids else [target_row(ctx, target) for target in shown]
        is_crowded = len({(target.source.path, target.location.line) for target in shown}) < len(shown)
        if is_crowded:
            rows = [Row(f"{row.text} (character {row.item['character']})", row.item) for row in rows]
        return Result(
            f"{text} is ambiguous: {count(found.total, 'definition')}",
            found.with_items(found.items, Gap("ambiguous_on_a_line" if is_crowded else "ambiguous")),
            [*resolution.notes, *rows],
            {"ambiguous": True},
            more="qualify the name, as Class.name or path:name",
        )
    near = [f"did you mean: {', '.join(resolution.suggestions)}"] if resolution.suggestions else []
    is_pattern = any(mark in text for mark in ("*", "|", "[", "^", "\\w", "\\b"))
    hint = Hint("semantic_grep", {"pattern": text}) if is_pattern else Hint("semantic_query", {"query": text})
    if (given := parse_target(ctx, text)).path:
        hint = Hint("read", {"path": given.path if given.line is None else text})
    # Not `complete`: a tool that was asked about a symbol has no answer, which is not the same as "none".
    return Result(
        f"no definition of {text}" + (" in the project" if found.available and not given.path else ""),
        found.unavailable(*found.gaps),
        [*resolution.notes, *near],
        {"suggestions": list(resolution.suggestions)},
        [hint] if found.available and not near else [],
    )


def target_fields(ctx: Context, target: Target) -> dict[str, object]:
    file, location = ctx.relative(target.source.path), target.location
    return {
        "symbol": target.symbol.qualified,
        "location": {"file": file, "line": location.line, "character": location.character},
        "owningFile": file,
    }

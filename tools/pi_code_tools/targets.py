"""One target for a tool to work on, or the answer that says why there is none."""

from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import clip, count
from pi_code_bridge.engines.resolve import Resolution
from pi_code_bridge.workspace.context import Context

from .result import Hint, Result
from .rows import target_row

_MAX_CANDIDATES = 20


def unresolved(ctx: Context, text: str, resolution: Resolution) -> Result:
    """Ranked candidates, or near names. Neither is ever picked."""
    found, text = resolution.found, clip(text, 120)
    if found.items:
        rows = [target_row(ctx, target) for target in found.items[:_MAX_CANDIDATES]]
        return Result(
            f"{text} is ambiguous: {count(found.total, 'definition')}",
            found.with_items(found.items, "none was picked; pass one as path:line"),
            [*resolution.notes, *rows],
            {"ambiguous": True},
            more="qualify the name, as Class.name or path:name",
        )
    near = [f"did you mean: {', '.join(resolution.suggestions)}"] if resolution.suggestions else []
    is_pattern = any(mark in text for mark in ("*", "|", "[", "^", "\\w", "\\b"))
    hint = Hint("semantic_grep", {"pattern": text}) if is_pattern else Hint("semantic_query", {"query": text})
    # Not `complete`: a tool that was asked about a symbol has no answer, which is not the same as "none".
    return Result(
        f"no definition of {text} in the project",
        found.unavailable(*found.gaps),
        [*resolution.notes, *near],
        {"suggestions": list(resolution.suggestions)},
        [] if near else [hint],
    )


def target_fields(ctx: Context, target: Target) -> dict[str, object]:
    file, location = ctx.relative(target.source.path), target.location
    return {
        "symbol": target.symbol.qualified,
        "location": {"file": file, "line": location.line, "character": location.character},
        "owningFile": file,
    }

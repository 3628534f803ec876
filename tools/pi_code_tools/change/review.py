"""`semantic_review`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pi_code_bridge.analysis.changes.repositories import Changes, Side, changes_in, repositories
from pi_code_bridge.analysis.changes.symbols import SymbolChange
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import merged
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.words import count
from pi_code_bridge.features.review import Review, review
from pi_code_bridge.workspace.context import Context, concurrently, in_thread
from pi_code_bridge.workspace.languages import language_of

from ..registry import tool
from ..render.breaks import break_item, break_line
from ..render.changes import file_row
from ..render.result import Hint, Result, Row

_MAX_FILES = 40
_MAX_SYMBOLS = 12
_MAX_RISKS = 30
_MAX_USES = 10


@dataclass
class SemanticReview:
    target: Annotated[Literal["staged", "working-tree"] | None, "default: staged; with base, working-tree"] = None
    scope: Annotated[str | None, "a file or folder, also in a nested repository"] = None
    base: Annotated[str | None, "a git ref to compare with, from where this branch left it"] = None


@tool(
    "semantic_review",
    "Review git changes by symbol: what was added, removed and changed, callers not yet updated, and risks. "
    "working-tree is what is not staged, with untracked files; base HEAD is all that is not committed.",
)
async def semantic_review(ctx: Context, params: SemanticReview) -> Result:
    scope = ctx.path(params.scope) if params.scope else None
    if not (tops := await repositories(ctx, scope)):
        raise BridgeError(f"{scope or ctx.workspace.root} is in no git repository. Give a scope that is in one.")
    base, target = params.base, params.target or ("staged" if params.base is None else "working-tree")
    sides: tuple[Side, Side] = ("committed", "staged" if target == "staged" else "working")
    if target != "staged" and base is None:
        sides = ("staged", "working")
    # A ref means something in one repository only.
    compared, skipped = (tops, []) if base in (None, "HEAD") else (tops[:1], tops[1:])
    parts = await concurrently(lambda top: changes_in(ctx, top, sides, scope, base), compared)
    changes = merged(part.found for part in parts)
    if params.scope and not changes.items:
        ctx.existing(params.scope)
    nested = [Gap("other_repository", (top,)) for top in skipped]
    ahead = [top for top, part in zip(compared, parts, strict=True) if target == "staged" and part.found.items]
    unstaged = await concurrently(lambda top: changes_in(ctx, top, ("staged", "working")), ahead)
    on_disk = merged(one.found for one in unstaged)
    unknown = (gap for gap in on_disk.gaps if any(map(language_of, gap.places)))  # staged code that we cannot see
    reviewed = await review(ctx, changes.with_items(changes.items, *nested, *unknown), on_disk.items)
    hows = Counter(change.how for parsed in reviewed.files.items for change in parsed.symbols)
    tally = ", ".join(
        f"{number:,} {'with a new signature' if how == 'signature' else how}" for how, number in hows.items()
    )
    title = f"review {target}" + (f" against {base} ({(parts[0].base or '')[:10]})" if base else "")
    return Result(
        f"{title}: {count(changes.total, 'file') if changes.items else 'no changes'}{tally and '; symbols: ' + tally}",
        reviewed.files,
        await in_thread(lambda: list(_body(ctx, reviewed))),
        {
            "risks": [
                {"text": risk.text, "evidence": [break_item(ctx, use) for use in risk.evidence[:_MAX_USES]]}
                for risk in reviewed.risks[:_MAX_RISKS]
            ]
        },
        _elsewhere(params, target, parts),
        more="a scope shows the rest",
    )


def _elsewhere(params: SemanticReview, target: str, parts: Sequence[Changes]) -> list[Hint]:
    other, reason = ("working-tree", "unstaged") if target == "staged" else ("staged", "staged")
    files = sum(part.others for part in parts) if params.base is None else 0
    args = {"target": other} | ({"scope": params.scope} if params.scope else {})
    return [Hint("semantic_review", args, f"{count(files, 'more file')} with {reason} changes")] if files else []


def _symbol_line(ctx: Context, change: SymbolChange, reviewed: Review) -> str:
    symbol, line = change.target.symbol, change.target.location.line
    if change.how == "signature" and change.old and ctx.may_show(change.target.source.path):
        verdict = reviewed.signatures[change.target]
        return f"  {line} signature {symbol.qualified}: {change.old.signature} → {symbol.signature} ({verdict})"
    return f"  {'was ' if change.how == 'removed' else ''}{line} {change.how} {symbol.kind} {symbol.qualified}"


def _symbol_fields(change: SymbolChange, reviewed: Review) -> dict[str, object]:
    fields: dict[str, object] = {
        "name": change.target.symbol.qualified,
        "change": change.how,
        "line": change.target.location.line,
    }
    if change.target in reviewed.signatures:
        fields["compatibility"] = reviewed.signatures[change.target]
    return fields


def _body(ctx: Context, reviewed: Review) -> Iterator[Row | str]:
    for risk in reviewed.risks[:_MAX_RISKS]:
        yield f"risk: {risk.text}"
        yield from (break_line(ctx, one) for one in risk.evidence[:_MAX_USES])
        if len(risk.evidence) > _MAX_USES:
            yield f"  and {len(risk.evidence) - _MAX_USES:,} more"
    if len(reviewed.risks) > _MAX_RISKS:
        yield f"and {count(len(reviewed.risks) - _MAX_RISKS, 'more risk')}; a scope shows them"
    for parsed in reviewed.files.items[:_MAX_FILES]:
        row = file_row(ctx, parsed.file)
        shown = sorted(parsed.symbols, key=lambda change: change.how in ("added", "changed"))[:_MAX_SYMBOLS]
        lines = [row.text, *(_symbol_line(ctx, change, reviewed) for change in shown)]
        if len(parsed.symbols) > len(shown):
            lines.append(f"  and {count(len(parsed.symbols) - len(shown), 'more symbol')}")
        symbols = [_symbol_fields(change, reviewed) for change in shown]
        yield Row("\n".join(lines), row.item | {"symbols": symbols})

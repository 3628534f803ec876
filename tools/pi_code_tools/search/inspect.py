"""semantic_inspect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pi_code_bridge.analysis import references as relations
from pi_code_bridge.analysis.callees import CallSite, calls_of
from pi_code_bridge.analysis.references import Reference
from pi_code_bridge.analysis.targets import resolve, split_targets
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found, merged
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.structure import Between
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.features.search import handles
from pi_code_bridge.workspace.context import Context

from ..registry import tool
from ..render.callees import leads_to
from ..render.references import accounting_lines, reference_rows, tally
from ..render.result import Result, Row
from ..render.rows import location_row, numbered, target_row
from ..targets import unresolved

_MAX_SYMBOLS = 3
_BODY_LINES = 12


@dataclass(frozen=True)
class Params:
    symbol: Annotated[str, "name, Class.method or path:line; up to three, with commas"]
    relation: Literal["all", "callers", "callees", "references"] = "all"
    scope: Annotated[str | None, "file or folder that holds the definition"] = None
    limit: Annotated[int, "rows in each section, default 10", Between(1, 100)] = 10


@dataclass
class _Report:
    """Sections whose rows are numbered throughout, for semantic_show."""

    ctx: Context
    limit: int
    body: list[Row | str] = field(default_factory=list)
    places: list[handles.Place] = field(default_factory=list)
    parts: list[Found[Any]] = field(default_factory=list)

    def add(self, found: Found[Any], rows: Sequence[Row | str], places: Iterator[handles.Place]) -> None:
        self.parts.append(found)
        for row in rows:
            if isinstance(row, Row):
                self.places.append(next(places))
                number, text = len(self.places), row.text.lstrip()
                row = Row(row.text.removesuffix(text) + f"#{number} {text}", row.item | {"candidate_id": number})
            self.body.append(row)

    def context(self, target: Target, found: Found[Target], notes: Sequence[str]) -> None:
        line, last = target.location.line, target.lines[1]
        source = [f"  {text}" for text in numbered(self.ctx, target.source, line + 1, min(last, line + _BODY_LINES))]
        if last > line + _BODY_LINES:
            source.append("  …")
        rows: list[Row | str] = [target_row(self.ctx, target), *source, *notes]
        self.add(found.with_items([target]), rows, iter([(target.location, target.symbol)]))

    def uses(self, heading: str, found: Found[Reference]) -> None:
        shown = found.items[: self.limit]
        rows: list[Row | str] = [f"{heading}: {tally(found.items)}", *reference_rows(self.ctx, shown)]
        self.add(found, rows, ((use.location, use.enclosing) for use in shown))

    def calls(self, target: Target, found: Found[CallSite]) -> None:
        shown, rows = found.items[: self.limit], list[Row]()
        for site in shown:
            ending, fields = leads_to(self.ctx, site)
            text, item = location_row(
                self.ctx, site.location, "structural", site.call.name + ending, callee=site.call.callee
            )
            rows.append(Row(text, item | fields))
        self.add(found, [f"callees: {found.total}", *rows], ((site.location, target.symbol) for site in shown))


@tool("semantic_inspect", "Inspect up to three known symbols in one call: source, callers, callees and references.")
async def semantic_inspect(ctx: Context, params: Params) -> Result:
    names = split_targets(ctx, params.symbol)
    if not params.symbol.strip(" ,") or len(names) > _MAX_SYMBOLS:
        raise BridgeError(f"Give 1 to {_MAX_SYMBOLS} symbols, with commas between them.")
    report, relation, matches = _Report(ctx, params.limit), params.relation, 0
    for name in names:
        resolution = await resolve(ctx, name, params.scope, warm=relation != "callees")
        if not (target := resolution.target):
            missed = unresolved(ctx, name, resolution)
            if len(names) == 1 and not resolution.found.items:
                return missed
            found = replace(missed.found, gaps=(*missed.found.gaps, Gap("not_inspected", subject=name)))
            report.add(found, [missed.summary, *missed.body], ((t.location, t.symbol) for t in found.items))
            continue
        report.context(target, resolution.found, resolution.notes)
        uses = await relations.references(ctx, target) if relation != "callees" else relations.References()
        if relation in ("all", "callers"):
            report.uses("callers", uses.with_items(use for use in uses.items if use.role in ("call", "use")))
        if relation in ("all", "callees"):
            report.calls(target, await calls_of(ctx, [target]))
        if relation == "references":
            report.uses("references", uses)
        elif relation == "all":
            report.uses("other references", uses.with_items(u for u in uses.items if u.role not in ("call", "use")))
        report.body += accounting_lines(uses)
        matches += uses.matches
    key = handles.keep(ctx, "i", report.places)
    summary = f"inspect {', '.join(names)}: inspect_id {key}"
    fields: dict[str, object] = {"inspect_id": key, "matches": matches} if matches else {"inspect_id": key}
    return Result(summary, merged(report.parts), report.body, fields, more="raise limit")

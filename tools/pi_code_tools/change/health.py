"""`code_health`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pi_code_bridge.analysis.changes.records import Break
from pi_code_bridge.analysis.changes.repositories import uncommitted
from pi_code_bridge.core.diagnostics import Diagnosed
from pi_code_bridge.core.errors import BridgeError
from pi_code_bridge.core.found import Found, merged
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.symbols import Target
from pi_code_bridge.core.words import count, some
from pi_code_bridge.features import servers
from pi_code_bridge.features.health import reports
from pi_code_bridge.features.health.breakage import Breakage, Problem, breakage, problems_in
from pi_code_bridge.features.health.unused import Unused, unused
from pi_code_bridge.workspace.context import Context, in_thread
from pi_code_bridge.workspace.paths import is_inside

from ..registry import tool
from ..render.breaks import break_row
from ..render.changes import file_row
from ..render.diagnostics import diagnostic_row, running, server_fields, server_lines, severities
from ..render.result import Hint, Result, Row
from ..render.rows import by_file, target_row

_MAX_ROWS = 30
_MAX_PATHS = 100
_MAX_UNUSED = 100
_NAMED_PUBLIC = 8
_NAMED_DOUBTS = 6


@dataclass
class Health:
    scope: str | None = None
    include: list[Literal["diagnostics", "servers", "dirty", "coverage", "unused"]] | None = None
    refresh: bool = False
    coveragePath: str | None = None
    unusedPath: str | None = None


class _Section(NamedTuple):
    headline: str
    found: Found[object]
    body: Sequence[Row | str] = ()
    fields: dict[str, object] | None = None


@tool(
    "code_health",
    "With no args: errors that uncommitted edits introduced, in dependents too. With scope: all errors there.",
    active=True,
)
async def health(ctx: Context, params: Health) -> Result:
    scope = ctx.existing(params.scope) if params.scope else None
    wanted, sections = params.include or ("diagnostics", "servers"), []
    if "diagnostics" in wanted:
        sections.append(_problems(ctx, await _diagnose(ctx, scope, params.refresh), scope))
    if "dirty" in wanted:
        sections.append(await _dirty(ctx, scope))
    if params.coveragePath or "coverage" in wanted:
        sections.append(
            _report(ctx, reports.COVERAGE, await reports.report(ctx, reports.COVERAGE, params.coveragePath, scope))
        )
    if params.unusedPath or "unused" in wanted:
        report = await reports.report(ctx, reports.UNUSED, params.unusedPath, scope)
        if params.unusedPath or report.available:
            sections.append(_report(ctx, reports.UNUSED, report))
        if not params.unusedPath:
            sections.append(_unused(ctx, await unused(ctx, scope)))
    if "servers" in wanted:
        # After a check, the servers that it used are the news; a survey of the rest costs more than the check.
        sections.append(await _servers(ctx, survey=bool(params.include) or not sections[0].found.servers))
    first, *others = sections
    return Result(
        first.headline,
        merged(section.found for section in sections if section.found.items or section.found.gaps or section is first),
        [*first.body, *(line for section in others for line in (section.headline, *section.body))],
        {key: value for section in sections for key, value in (section.fields or {}).items()},
        _for_doubts(first.found),
        more="a scope shows the rest",
    )


def _for_doubts(found: Found[object]) -> list[Hint]:
    has_more = any(gap.kind == "may_be_broken" and len(gap.places) > _NAMED_DOUBTS for gap in found.gaps)
    return [Hint("semantic_review", {"base": "HEAD"}, "lists the uses that could not be checked")] if has_more else []


async def _diagnose(ctx: Context, scope: str | None, refresh: bool) -> Diagnosed | Breakage:
    if scope:
        return await problems_in(ctx, scope)
    try:
        repositories = await uncommitted(ctx)
    except BridgeError as error:
        return await problems_in(ctx, ctx.cwd, Gap("no_baseline", detail=str(error).rstrip(".")))
    if not repositories:
        return await problems_in(ctx, ctx.cwd, Gap("no_repository"))
    return await breakage(ctx, repositories, refresh)


def _notes(ctx: Context, found: Breakage, checked: list[str]) -> Iterator[str]:
    if checked:
        sizes = f"{count(found.changed, 'changed file')} and {count(len(checked) - found.changed, 'dependent')}"
        yield f"checked {sizes}: {some(checked, 8)}"
    if found.older:
        yield f"older, not listed: {severities(found.older)} in those files"
    if found.not_code:
        yield f"not code, so not checked: {some([*map(ctx.relative, found.not_code)])}"
    for top in found.without_commit:
        yield f"{ctx.relative(top)} has no commit yet, so every problem counts as new"


def _problems(ctx: Context, found: Diagnosed | Breakage, scope: str | None) -> _Section:
    undated = found.undated if isinstance(found, Breakage) else ()
    dated: Sequence[Problem] = found.items[: len(found.items) - len(undated)]
    checked, tally = [ctx.relative(path) for path in found.checked], severities(dated) or "no errors"
    notes = [f"checked {count(len(checked), 'file')}: {some(checked, 8)}"] if checked else []
    fields: dict[str, object] = {
        "checked": checked[:_MAX_PATHS],
        "checkedCount": len(checked),
        "unchecked": [ctx.relative(path) for path in found.unchecked[:_MAX_PATHS]],
    }
    headline = f"diagnostics {ctx.relative(scope or ctx.cwd)}: {tally}"
    if isinstance(found, Breakage):
        headline, notes = f"diagnostics: the change introduced {tally}", list(_notes(ctx, found, checked))
        fields |= {"older": len(found.older), "undated": len(undated)}
        if undated:
            unknown = f"{severities(undated)} of unknown age"
            headline = f"{headline}, and there may be more among {unknown}" if dated else f"diagnostics: {unknown}"
    if isinstance(found, Breakage) and not (found.files or found.gaps or checked):
        headline = "diagnostics: no uncommitted change to check"
        notes = ['scope "." lists every problem']
    elif not (checked or found.items):
        headline = "diagnostics: nothing " + ("was checked" if found.gaps else "needs checking")
    elif found.unchecked and not found.items:
        headline += " in the files that could be checked"
    rows = _problem_rows(ctx, dated[:_MAX_ROWS])
    if undated and len(dated) < _MAX_ROWS:
        rows += ["may be older:", *_problem_rows(ctx, undated[: _MAX_ROWS - len(dated)])]
    return _Section(headline, found, [*rows, *notes], fields)


def _problem_rows(ctx: Context, problems: Sequence[Problem]) -> list[Row | str]:
    return list(
        by_file(break_row(ctx, one) if isinstance(one, Break) else diagnostic_row(ctx, one) for one in problems)
    )


async def _dirty(ctx: Context, scope: str | None) -> _Section:
    try:
        parts = [changes.found for changes in (await uncommitted(ctx)).values()]
    except BridgeError as error:
        parts = [Found.unavailable(Gap("changes_unknown", detail=str(error)))]
    found = merged(parts or [Found.unavailable(Gap("changes_without_repository"))])
    found = found.with_items(change for change in found.items if not scope or is_inside(change.path, scope))
    rows = await in_thread(lambda: [file_row(ctx, change) for change in found.items[:_MAX_ROWS]])
    return _Section(f"dirty: {count(found.total, 'uncommitted file') if found.available else 'unknown'}", found, rows)


def _report(ctx: Context, kind: reports.Format, report: reports.Report) -> _Section:
    if not report.available:
        return _Section(f"{kind.name}: no report", report)
    size, unit = next(
        pair for pair in ((86400, "day"), (3600, "hour"), (60, "minute")) if pair[0] <= max(report.age, 60)
    )
    source = f"{ctx.relative(report.path)}, {count(max(0, int(report.age // size)), unit)} old"
    rows = [
        Row(
            f"{file}:{line} {text}",
            {"file": file, "line": line, "evidence": "heuristic", "section": kind.name, "text": text},
        )
        for file, line, text in ((ctx.relative(path), line, text) for path, line, text in report.items[:_MAX_ROWS])
    ]
    headline = f"{kind.name}: {report.headline or count(report.total, 'finding')} ({source})"
    return _Section(headline, report, rows, {f"{kind.name}AgeSeconds": int(report.age)})


def _unused(ctx: Context, found: Unused) -> _Section:
    def row(one: Target) -> Row:
        symbol, (first, last) = one.symbol, one.lines
        text = f"{symbol.kind} {symbol.qualified} [{first}-{last}]"
        fields = target_row(ctx, one).item | {"section": "unused", "text": text}
        return Row(f"  {one.location.line} {text}", fields)

    body = list(by_file(map(row, found.items[:_MAX_UNUSED])))
    if found.public:
        names = some([f"{ctx.relative(one.source.path)}:{one.symbol.name}" for one in found.public], _NAMED_PUBLIC)
        body.append(f"not judged, as they are public, though nothing here names them: {names}")
    return _Section(f"unused: {count(found.total, 'private definition')} that nothing can reach", found, body)


async def _servers(ctx: Context, survey: bool) -> _Section:
    found = await servers.servers(ctx, survey)
    return _Section(
        f"servers: {running(found.items)}",
        found.with_items(()),
        list(server_lines(ctx, found.items))[:_MAX_ROWS],
        server_fields(ctx, found.items[:_MAX_ROWS]),
    )

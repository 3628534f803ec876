"""Renders a plan: as a preview, as what stands in its way, or as what was written."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from pi_code_bridge.analysis.catalog import Catalog
from pi_code_bridge.analysis.references import References
from pi_code_bridge.core.found import Evidence, unique
from pi_code_bridge.core.source import Location
from pi_code_bridge.core.words import count, some
from pi_code_bridge.features.change.mentions import is_history
from pi_code_bridge.features.change.plans import Plan
from pi_code_bridge.workspace.context import Context
from pi_code_bridge.workspace.paths import is_documentation

from .changes import diff_lines, file_row
from .diagnostics import diagnostic_row
from .references import accounting_lines
from .result import Hint, Result, Row
from .rows import by_file, item, location_row, place, source_line
from .written import within, written_lines

MAX_FILES = 30
_MAX_DIFF_LINES = 60
_MAX_USES = 15
_MAX_DOUBTFUL = 40
_MAX_MENTIONS = 8
_SHOWN_MENTIONS = 6  # with their lines
_MENTION_CHARACTERS = 160


def previewed(ctx: Context, made: Plan, evidence: Evidence) -> Result:
    """This and the others compare lines, so they belong in a thread."""
    body = [*_diff(ctx, made, evidence), *_obstacles(ctx, made)]
    prose = [location_row(ctx, at, "heuristic") for at in made.proposal.mentions[:_MAX_MENTIONS]]
    title = "left in comments, strings, docs, build output and other languages"
    body += _listed(title, len(made.proposal.mentions), prose)
    body += _checks(ctx, made)
    if made.changes.gaps:
        body.append("nothing is written; code_refactor_apply needs acceptPartial: true for this plan")
    return Result(
        f"{made.id} {made.proposal.title}: {_size(made)}",
        made.changes,
        body,
        _fields(ctx, made, written=False) | {"planId": made.id},
        [] if made.changes.gaps else [Hint("code_refactor_apply", {"planId": made.id})],
        more="the plan holds them all",
    )


def blocked(ctx: Context, made: Plan, evidence: Evidence, hint: Hint) -> Result:
    return Result(
        f"not written: {made.proposal.title}, {_size(made)}",
        made.changes,
        list(_obstacles(ctx, made)),
        _fields(ctx, made, written=False) | {"planId": made.id, "items": _file_items(ctx, made, evidence)},
        [hint],
    )


def written(ctx: Context, made: Plan, evidence: Evidence) -> Result:
    body = [*written_lines(ctx, made.parsed), *_checks(ctx, made), *_remains(ctx, made)]
    if made.proposal.outcome:
        body.append(made.proposal.outcome)
    return Result(
        f"written: {made.proposal.title}, {_size(made)}",
        made.changes,
        body,
        _fields(ctx, made, written=True) | {"items": _file_items(ctx, made, evidence)},
    )


def _size(made: Plan) -> str:
    return f"{count(made.edits, 'edit')} in {count(made.changes.total, 'file')}"


def _fields(ctx: Context, made: Plan, written: bool) -> dict[str, object]:
    doubtful = [item(ctx, row.location, row.evidence) | {"certainty": row.certainty} for row in made.proposal.doubtful]
    unresolved = [item(ctx, at, "structural") for at in made.unresolved[:_MAX_USES]]
    return {
        "written": written,
        "edits": made.edits,
        "newErrors": len(made.errors),
        "unresolvedCount": len(made.unresolved) + len(doubtful),
        "unresolved": [*unresolved, *doubtful[:_MAX_DOUBTFUL]],
        "mentionCount": len(made.proposal.mentions),
    }


def _file_items(ctx: Context, made: Plan, evidence: Evidence) -> list[dict[str, object]]:
    return [file_row(ctx, change, evidence).item for change in made.changes.items[:MAX_FILES]]


def _checks(ctx: Context, made: Plan) -> Iterator[str]:
    yield from made.proposal.notes
    if made.tidy.ran:
        yield f"tidied by {', '.join(made.tidy.ran)}"
    if made.tidy.untrusted:
        yield f"{', '.join(made.tidy.untrusted)} did not run, as the project is not trusted"
    if spared := [ctx.relative(path) for path in made.tidy.spared]:
        yield f"not formatted, as that would wrap a line away from its suppression comment: {some(spared)}"
    if made.tried and not made.errors:
        how = "tried in memory, though not in full" if made.is_tried_in_part else "tried in memory"
        yield f"{how}: no new errors in {count(made.tried, 'file')}"
    elif not made.changes.gaps:
        yield "no language server tried it; the syntax is sound"


def _remains(ctx: Context, made: Plan) -> Iterator[str]:
    """What still holds the old name, by kind, and the prose among it."""
    proposal = made.proposal
    mentions = list({(at.path, at.line): at for at in _mentions_afterwards(made)}.values())
    if proposal.left:
        others = References(others=Counter(other for _, other in proposal.left))
        yield f"`{proposal.name}` remains: {next(accounting_lines(others)).partition(': ')[2]}"
    elif mentions:
        yield f"{f'`{proposal.name}`' if proposal.name else 'a name'} remains in comments, strings or docs:"
    elif proposal.left is not None:
        yield f"`{proposal.name}` remains nowhere"
    in_source = [at for at in mentions if not is_documentation(ctx.project_path(at.path))]
    shown = next((some for some in (mentions, in_source) if len(some) <= _SHOWN_MENTIONS), [])
    yield from (f"  {place(ctx, at)}: {source_line(ctx, at)}" for at in shown)
    if rest := [place(ctx, at) for at in mentions if at not in shown]:
        yield f"  the {'other ' if shown else ''}prose is at {within(rest, _MENTION_CHARACTERS)}"
    if records := unique(ctx.relative(at.path) for at, _ in proposal.left or () if is_history(ctx, at)):
        yield f"  kept as history in {within(records, _MENTION_CHARACTERS)}"


def _mentions_afterwards(made: Plan) -> Iterator[Location]:
    """On an edited line a mention has no place of its own, so each new line of that hunk that has it stands in."""
    changes = {change.old_path: change for change in made.changes.items}
    for at in made.proposal.mentions:
        change = changes.get(at.path)
        if now := change.now_at(at) if change else at:
            yield now
        elif change and (after := change.after):
            lines = (line for hunk in change.hunks if at.line in hunk.old for line in hunk.new)
            yield from (Location(after, after.line_span(line)) for line in lines if at.text in after.line_text(line))


def _diff(ctx: Context, made: Plan, evidence: Evidence) -> Iterator[Row | str]:
    room = _MAX_DIFF_LINES
    for change in made.changes.items[:MAX_FILES]:
        yield file_row(ctx, change, evidence)
        if room > 0:
            lines = list(islice(diff_lines(ctx, change), room + 1))
            yield from lines[:room]
            room -= len(lines)
            if room < 0:
                yield "  (the diff is cut here)"


def _obstacles(ctx: Context, made: Plan) -> Iterator[str]:
    uses = made.unresolved
    # An error at one of those uses would say the same, and under the line number that it would have afterwards.
    listed = {(at.path, source_line(ctx, at)) for at in made.proposal.broken}
    errors = [one for one in made.errors if (one.location.path, source_line(ctx, one.location)) not in listed]
    yield from _listed("new errors", len(errors), [diagnostic_row(ctx, error) for error in errors[:_MAX_USES]])
    yield from _listed("left in code", len(uses), [_use_row(ctx, at) for at in uses[:_MAX_USES]])
    for certainty in ("likely", "possible"):
        rows = [row for row in made.proposal.doubtful if row.certainty == certainty]
        shown = [location_row(ctx, row.location, row.evidence) for row in rows[:_MAX_DOUBTFUL]]
        yield from _listed(certainty, len(rows), shown)


def _use_row(ctx: Context, at: Location) -> Row:
    around = ctx.workspace.service(Catalog).facts(at.source).enclosing(at.span.start)
    return location_row(ctx, at, "structural", f"in {around.qualified}" if around else "")


def _listed(title: str, total: int, rows: Sequence[Row]) -> Iterator[str]:
    if total:
        yield f"{title} ({len(rows)} of {total:,}):" if len(rows) < total else f"{title} ({total:,}):"
    yield from (row.text if isinstance(row, Row) else row for row in by_file(rows))

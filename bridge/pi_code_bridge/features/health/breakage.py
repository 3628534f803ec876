"""What the uncommitted change broke, or all that is wrong in a scope."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch

from ...analysis.changes.comparison import introduced
from ...analysis.changes.dependents import at_risk, imports_of
from ...analysis.changes.files import Changes, FileChange, gone_and_arrived
from ...analysis.changes.symbols import ParsedChange, parsed_changes
from ...core.diagnostics import Diagnosed, Diagnostic
from ...core.found import Found, merged, unique
from ...core.gaps import Gap
from ...core.source import Location, Source
from ...lsp.diagnostics import diagnostics
from ...lsp.presets import PRESETS
from ...lsp.queries import warm
from ...lsp.selection import Selector, extension_of
from ...syntax.readings import emptied
from ...workspace.context import Context, Workspace, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_vendored
from .generated import Cleared, regenerated, resting_on

MAX_FILES = 1000
_SETTINGS = {os.path.basename(name) for preset in PRESETS for name in (*preset.project_files, *preset.restart_on)}
_SETTINGS |= {os.path.basename(name) for preset in PRESETS for group in preset.roots for name in group}


@dataclass(frozen=True, slots=True)
class Breakage(Diagnosed):
    """The items are the errors and warnings that are new."""

    older: Sequence[Diagnostic] = ()
    files: Sequence[ParsedChange] = ()
    changed: int = 0  # how many of the checked files; the rest depend on them
    not_code: tuple[str, ...] = ()
    without_commit: tuple[str, ...] = ()  # repositories where everything is new


class _Baseline:
    """The problems of files as they are committed."""

    def __init__(self, workspace: Workspace) -> None:
        self.key: object = None
        self.problems: dict[str, list[Diagnostic]] = {}


def _problems(found: Found[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in found.items if diagnostic.severity in ("error", "warning")]


def checkable(ctx: Context, sources: Iterable[Source]) -> list[Source]:
    """Code, and whatever else a server is set up for."""
    extensions = Selector(ctx, False).extensions(False)
    return [source for source in sources if language_of(source.path) or extension_of(source.path) in extensions]


def _past_limit(sources: Sequence[Source], which: str) -> list[Gap]:
    gap = Gap("too_many_to_check", subject=which, number=len(sources), limit=MAX_FILES)
    return [gap] if len(sources) > MAX_FILES else []


async def problems_in(ctx: Context, scope: str, *gaps: Gap) -> Diagnosed:
    """Errors and warnings, old and new alike."""
    snapshot = await ctx.snapshot()

    def newest_first() -> Found[Source]:
        listed = snapshot.sources(scope)
        own = [s for s in checkable(ctx, listed.items) if not is_vendored(s.path[len(scope) :].replace(os.sep, "/"))]
        stamps = {source: snapshot.entries[source.path].stamp for source in own}
        return listed.with_items(sorted(own, key=lambda s: -stamp[2] if (stamp := stamps[s]) else -float("inf")))

    sources = Found([await ctx.source(scope)]) if os.path.isfile(scope) else await in_thread(newest_first)
    found = await diagnostics(ctx, sources.items[:MAX_FILES])
    if found.items:  # a file that the snapshot lacks may be the cause
        gaps += snapshot.gaps
    gaps = unique((*gaps, *_past_limit(sources.items, "newest"), *sources.gaps, *found.gaps))
    return Diagnosed(_problems(found), gaps, found.servers, 0, found.available, found.checked, found.unchecked)


async def breakage(ctx: Context, repositories: Mapping[str, Changes], refresh: bool) -> Breakage:
    files = merged(changes.found for changes in repositories.values())
    generated = await regenerated(ctx, repositories)
    if not (files.items or generated.users):
        ctx.workspace.service(Cleared).update(generated.stamps)
        return Breakage(gaps=files.gaps)
    changed = checkable(ctx, (change.after for change in files.items if change.after))
    if changed:
        warm(ctx, changed[0])
    orphans, parsed = await imports_of(ctx, gone_and_arrived(files.items)[0]), await parsed_changes(ctx, files.items)
    affected = await at_risk(ctx, parsed.items, [*generated.users, *(statement.path for statement in orphans.items)])
    now = await diagnostics(ctx, unique((*changed[:MAX_FILES], *affected.items)))
    problems = _problems(now)

    # No server can be shown that a file is absent, and some cannot be shown that one is back.
    orphaned = await in_thread(_within, problems, orphans.items)
    others = [problem for problem in problems if problem not in orphaned]
    key = [changes.base for changes in repositories.values()], now.servers
    before = await _committed(ctx, files.items, others, object() if refresh else key)
    new = orphaned.union(await in_thread(introduced, before.items, others, files.items))
    doubts = [gap for gap in before.gaps if gap not in now.gaps]
    if new <= orphaned:
        doubts = [gap for gap in doubts if gap.kind != "unsaved_import"]
    undated = await resting_on(ctx, generated, [problem for problem in others if problem not in new])
    new |= undated
    if not (new or now.unchecked):
        ctx.workspace.service(Cleared).update(generated.stamps)

    gaps = [
        *merged([files, orphans, parsed, affected, generated.imports]).gaps,
        *_past_limit(changed, "first"),
        *now.gaps,
    ]
    gaps += [Gap("in_baseline", cause=gap) for gap in doubts]
    if undated:
        gaps.append(Gap("no_earlier_version", tuple(source.path for source in generated.sources), number=len(undated)))
    if settings := [c.path for c in files.items if any(fnmatch(os.path.basename(c.path), s) for s in _SETTINGS)]:
        gaps.append(Gap("settings_changed", tuple(settings)))
    code = {source.path for source in changed}
    return Breakage(
        [problem for problem in problems if problem in new],
        unique(gaps),
        now.servers,
        available=now.available,
        checked=now.checked,
        unchecked=now.unchecked,
        older=[problem for problem in problems if problem not in new],
        without_commit=tuple(top for top, changes in repositories.items() if not changes.base),
        files=parsed.items,
        changed=len(code.intersection(now.checked)),
        not_code=tuple(c.path for c in files.items if c.new_path and c.path not in code and not language_of(c.path)),
    )


def _within(problems: Sequence[Diagnostic], statements: Sequence[Location]) -> set[Diagnostic]:
    spans = defaultdict(list)
    for statement in statements:
        spans[statement.path].append(statement.span)
    return {p for p in problems if any(span.covers(p.location.span) for span in spans[p.location.path])}


async def _committed(
    ctx: Context, changes: Sequence[FileChange], problems: Sequence[Diagnostic], key: object
) -> Found[Diagnostic]:
    """The earlier problems of the files that have some now, or whose lines may have moved into those."""
    overlay = {c.after.path: emptied(c.after) for c in changes if c.after and c.new_path != c.old_path}
    added = set(overlay)
    overlay |= {change.before.path: change.before for change in changes if change.before}
    troubled = {problem.location.path: problem.location.source for problem in problems}
    sources = [source for path, source in troubled.items() if path not in overlay]
    if troubled.keys() & overlay.keys():
        sources += checkable(ctx, (change.before for change in changes if change.before))[:MAX_FILES]
    baseline = ctx.workspace.service(_Baseline)
    if baseline.key != (key, added):
        baseline.key, baseline.problems = (key, added), {}
    kept = baseline.problems
    known = [problem for source in sources for problem in kept.get(source.path, ())]
    if not (missing := [source for source in sources if source.path not in kept]):
        return Found(known)
    found = await diagnostics(ctx, missing, overlay)
    if not found.gaps:
        kept |= {path: [] for path in found.checked}
        for problem in _problems(found):
            kept[problem.location.path].append(problem)
    return found.with_items([*known, *_problems(found)])

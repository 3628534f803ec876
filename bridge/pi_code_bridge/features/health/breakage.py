"""What the uncommitted change broke, or all that is wrong in a scope."""

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

from ...analysis.changes.breaks import breaks_in
from ...analysis.changes.dependents import at_risk
from ...analysis.changes.files import FileChange, gone_and_arrived
from ...analysis.changes.importers import imports_of
from ...analysis.changes.records import Break, doubts_about
from ...analysis.changes.repositories import Changes
from ...analysis.changes.symbols import ParsedChange, altered_names, parsed_changes
from ...core.diagnostics import Diagnosed, Diagnostic
from ...core.found import Found, merged, unique
from ...core.gaps import Gap
from ...core.source import Location, Source
from ...lsp.diagnostics import diagnostics
from ...lsp.presets import PRESETS
from ...workspace.context import Context, concurrently, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_vendored
from .baseline import MAX_FILES, ages_of
from .checks import behind_build_output, checkable, problems_of, with_dependents
from .generated import Cleared, Generated, regenerated, resting_on

Problem = Diagnostic | Break


@dataclass(frozen=True, slots=True)
class Breakage(Found[Problem]):
    """The items are the errors and warnings that are new, then those that may be."""

    checked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    undated: Sequence[Diagnostic] = ()  # the last of the items
    older: Sequence[Diagnostic] = ()
    files: Sequence[ParsedChange] = ()
    changed: int = 0  # how many of the checked files; the rest depend on them
    not_code: tuple[str, ...] = ()
    without_commit: tuple[str, ...] = ()  # repositories where everything is new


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
    return Diagnosed(problems_of(found), gaps, found.servers, 0, found.available, found.checked, found.unchecked)


async def breakage(ctx: Context, repositories: Mapping[str, Changes], refresh: bool) -> Breakage:
    files = merged(changes.found for changes in repositories.values())
    generated = await regenerated(ctx, repositories)
    if not (files.items or generated.users):
        ctx.workspace.service(Cleared).update(generated.stamps)
        return Breakage(gaps=files.gaps)
    from .loading import failing_imports  # the editing of imports is slow to import

    changed = checkable(ctx, (change.after for change in files.items if change.after))
    checking = changed[:MAX_FILES]
    # The servers work on the changed files while these are parsed.
    works: list[Callable[[], Awaitable[Any]]] = [
        partial(diagnostics, ctx, checking),
        partial(_reach, ctx, files.items, generated),
    ]
    first, (orphans, parsed, affected) = await concurrently(call, works)
    now = await with_dependents(ctx, first, checking, affected.items, altered_names(parsed.items))
    broken = merged([await breaks_in(ctx, parsed.items), await failing_imports(ctx, parsed.items)])
    key = object() if refresh else ([changes.base for changes in repositories.values()], now.servers)
    new, undated, doubts = await ages_of(ctx, now, parsed.items, orphans.items, key)
    if resting := await resting_on(ctx, generated, [one for one in now.items if one not in new]):
        undated |= resting
        doubts.append(Gap("no_earlier_version", tuple(one.path for one in generated.sources), number=len(resting)))
    if not (new or undated or now.unchecked):
        ctx.workspace.service(Cleared).update(generated.stamps)
    own = _beyond_servers(broken.items, [*new, *undated], now.checked)

    basis = merged([files, orphans, parsed, affected, generated.imports, broken, own, now])
    gaps = [*basis.gaps, *_past_limit(changed, "first"), *doubts]
    gaps += await behind_build_output(ctx, parsed.items, [one for one in affected.items if one.path in now.checked])
    if settings := [c.path for c in files.items if _holds_settings(c.path)]:
        gaps.append(Gap("settings_changed", tuple(settings)))
    code = {source.path for source in changed}
    introduced: list[Problem] = [*(one for one in now.items if one in new), *own.items]
    introduced.sort(key=lambda one: (one.severity, one.location.path, one.location.span))
    last = [one for one in now.items if one in undated]
    return Breakage(
        [*introduced, *last],
        unique(gaps),
        now.servers,
        available=now.available or bool(own.items),
        checked=now.checked,
        unchecked=now.unchecked,
        undated=last,
        older=[one for one in now.items if one not in new and one not in undated],
        without_commit=tuple(top for top, changes in repositories.items() if not changes.base),
        files=parsed.items,
        changed=len(code.intersection(now.checked)),
        not_code=tuple(
            c.path for c in files.items if c.new_path and c.path not in code and (c.after or not language_of(c.path))
        ),
    )


def _holds_settings(path: str) -> bool:
    return any(preset.is_shaped_by(os.path.basename(path)) for preset in PRESETS)


async def _reach(
    ctx: Context, changes: Sequence[FileChange], generated: Generated
) -> tuple[Found[Location], Found[ParsedChange], Found[Source]]:
    """The imports of deleted files, the changes as parsed, and the files that they can break."""
    orphans, parsed = await imports_of(ctx, gone_and_arrived(changes)[0]), await parsed_changes(ctx, changes)
    importers = [*generated.users, *(statement.path for statement in orphans.items)]
    return orphans, parsed, await at_risk(ctx, parsed.items, importers)


def _beyond_servers(found: Sequence[Break], listed: Sequence[Diagnostic], checked: Sequence[str]) -> Found[Break]:
    """The breaks that no listed diagnostic stands for, with a gap for the uses that nothing could check."""
    reported = {(one.location.path, one.location.line) for one in listed}
    sure, unsure = [], []
    for one in found:
        path, language = one.location.path, language_of(one.location.path)
        if any((path, line) in reported for line in one.lines):
            continue
        if one.kind in ("retyped", "unverified"):
            # A server that did not resolve the use has not checked it: it is not compiled, or sees build output.
            is_seen = path in checked and one.evidence == "semantic"
            if not (is_seen and (one.kind == "retyped" or (language and language.typed))):
                unsure.append(one)
        elif one.certainty == "possible":
            unsure.append(one)
        else:
            sure.append(one)
    return Found(sure, doubts_about(unsure))

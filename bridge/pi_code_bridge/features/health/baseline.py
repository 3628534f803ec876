"""Tells the problems that a change introduced from the older ones, and from those whose age is unknown."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...analysis.changes.comparison import introduced
from ...analysis.changes.dependents import dependents
from ...analysis.changes.files import FileChange, gone_and_arrived, is_on_edited_line
from ...analysis.changes.importers import imports_of, imports_reaching
from ...analysis.changes.reach import reaches_others
from ...analysis.changes.symbols import ParsedChange, altered_names
from ...analysis.mentioning import line_names_any
from ...core.diagnostics import Diagnostic
from ...core.found import Found, merged
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source
from ...lsp.diagnostics import diagnostics
from ...lsp.routing import choose
from ...syntax.readings import emptied
from ...workspace.context import Context, Workspace, in_thread
from ...workspace.languages import family_of
from .checks import checkable, problems_of

MAX_FILES = 1000
_UNSAVED = ("unsaved_import", "unsaved_untyped")  # a deleted file is shown to the server as one that is not on disk


class Ages(NamedTuple):
    new: set[Diagnostic]
    undated: set[Diagnostic]
    gaps: list[Gap]


class _Baseline:
    """The problems of files as they are committed."""

    def __init__(self, workspace: Workspace) -> None:
        self.key: object = None
        self.problems: dict[str, list[Diagnostic]] = {}


async def ages_of(
    ctx: Context, now: Found[Diagnostic], files: Sequence[ParsedChange], orphans: Sequence[Location], key: object
) -> Ages:
    """`orphans` are the imports of deleted files. The baseline is kept for as long as the `key` is the same."""
    changes = [one.file for one in files]
    # No server can be shown that a file is absent, and some cannot be shown that one is back.
    orphaned = await in_thread(_within, now.items, orphans)
    others = [problem for problem in now.items if problem not in orphaned]
    before = await _committed(ctx, changes, others, key)
    new = set(await in_thread(introduced, before.items, others, changes))
    doubts = [gap for gap in before.gaps if gap not in now.gaps and (new or (gap.cause or gap).kind not in _UNSAVED)]
    from_disk = await _seen_from_disk(ctx, files, [problem for problem in others if problem not in new])
    unsure = set(from_disk.items)
    if doubts:
        unsure |= new
    tied = await in_thread(_tied_to_change, unsure, files)
    gaps = [*(Gap("in_baseline", cause=gap) for gap in doubts), *from_disk.gaps]
    gaps += gaps_at("baseline_from_disk", sorted({problem.location.path for problem in unsure - new - tied}))
    return Ages(orphaned | (new - unsure) | tied, unsure - tied, gaps)


async def _seen_from_disk(
    ctx: Context, files: Sequence[ParsedChange], older: Sequence[Diagnostic]
) -> Found[Diagnostic]:
    """A server is shown the committed text of its own files only. It reads one that they import from the disk."""
    if not older:
        return Found()
    changed = [(one, one.file.after) for one in files if one.file.after]
    choices = await choose(ctx, [source.path for _, source in changed])

    def unseen_by(server: str, family: str | None) -> list[Source]:
        return [
            source
            for one, source in changed
            if (family_of(source.path) == family or source.path.endswith(".json"))
            and all(launch.name != server for launch in choices[source.path].launches)
            and reaches_others(one)
        ]

    parts = []
    for server, family in {(problem.server, family_of(problem.location.path)) for problem in older}:
        if unseen := await in_thread(unseen_by, server, family):
            users = await dependents(ctx, unseen)
            paths = {one.source.path for one in users.items}
            parts.append(users.with_items(p for p in older if p.server == server and p.location.path in paths))
    return merged([*parts, await _on_hidden_modules(ctx, [one.file for one in files], older)])


async def _on_hidden_modules(
    ctx: Context, changes: Sequence[FileChange], older: Sequence[Diagnostic]
) -> Found[Diagnostic]:
    """The baseline shows a new file as empty. It still hides the library's module that an older import meant."""
    gone, arrived = gone_and_arrived(changes)
    imports, by_path = await imports_reaching(ctx, arrived), {change.path: change for change in changes}
    followed = (await imports_of(ctx, gone)).items if imports.items else ()
    hiding = [
        one for one in imports.items if not (one.location in followed or is_on_edited_line(by_path, one.location))
    ]
    return imports.with_items(problem for problem in older if any(one.bears_on(problem.location) for one in hiding))


def _tied_to_change(problems: set[Diagnostic], files: Sequence[ParsedChange]) -> set[Diagnostic]:
    """Those on a line that was edited, or that names what changed."""
    names, changes = altered_names(files), {one.file.path: one.file for one in files}

    def is_tied(at: Location) -> bool:
        return is_on_edited_line(changes, at) or line_names_any(at, names)

    return {problem for problem in problems if is_tied(problem.location)}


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
        earlier = sorted(changes, key=lambda change: change.path not in troubled)
        sources += checkable(ctx, (change.before for change in earlier if change.before))[:MAX_FILES]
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
        for problem in problems_of(found):
            kept[problem.location.path].append(problem)
    return found.with_items([*known, *problems_of(found)])

"""Which errors a change would add, as the servers see it in their memory."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...analysis.catalog import with_facts
from ...analysis.changes.comparison import introduced
from ...analysis.changes.files import FileChange, gone_and_arrived
from ...analysis.changes.importers import listing_with
from ...analysis.changes.symbols import ParsedChange, altered_names
from ...analysis.mentioning import names_any
from ...core.diagnostics import Diagnosed, Diagnostic
from ...core.found import Found, unique
from ...core.gaps import Gap
from ...core.source import Source
from ...lsp.diagnostics import diagnostics
from ...syntax.imports import resolve_import
from ...syntax.moving.go_packages import build_of
from ...syntax.moving.path_strings import is_in_directive
from ...workspace.context import Context, in_thread
from ...workspace.paths import is_inside

_UNSETTLED_TYPE = re.compile(r"of type `object`|\bDivergent\b")


class Trial(NamedTuple):
    errors: Found[Diagnostic]
    files: int  # those that were tried in full
    is_in_part: bool


async def try_out(ctx: Context, parsed: Sequence[ParsedChange], others: Sequence[Source], reworded: bool) -> Trial:
    """Checks the changed files and the `others`."""
    changes = [one.file for one in parsed]
    after = await _diagnosed(ctx, changes, others)
    spared = await in_thread(_in_unaffected_broken_projects, after.gaps, parsed, others, reworded)
    if spared := spared | await in_thread(_in_other_builds, after, parsed, others):
        others = [source for source in others if source.path not in spared]
        after = await _diagnosed(ctx, changes, others)
    errors, gaps = [d for d in after.items if d.severity == "error"], after.gaps
    troubled = {error.location.path for error in errors}
    has_unsaved = any(gap.kind == "unsaved_import" for gap in gaps)
    # No error counts in a file that fails to import a new one, so it need not be compared with the old ones.
    blind = await _failing_new_imports(ctx, errors, changes) if has_unsaved else set()
    if troubled - blind:
        # An old error travels with code that is moved to another file.
        originals = [change.before for change in changes if change.before]
        before = await diagnostics(ctx, [*originals, *(source for source in others if source.path in troubled)])
        errors, gaps = await in_thread(introduced, before.items, errors, changes, reworded), (*gaps, *before.gaps)
        errors = [error for error in errors if not _is_copied(error, before.items, changes)]
        if reworded and errors:
            errors = await _without_strays(ctx, errors, parsed)
    # Where the disk ignores case, a server finds the old spelling there and rejects the new one.
    changes_case = any(c.kind == "renamed" and c.path.casefold() == str(c.old_path).casefold() for c in changes)
    # A server looks on disk for the files that a directive names. The move has followed those itself.
    moved = {change.path for change in changes if change.kind == "renamed"}
    errors = [error for error in errors if not (error.location.path in moved and is_in_directive(error.location))]
    if changes_case or any(gap.kind == "unsaved_import" for gap in gaps):
        blind = await _blind_files(ctx, errors, changes) if troubled - blind else blind
        errors = [error for error in errors if error.location.path not in blind]
        gaps = tuple(gap for gap in gaps if errors or gap.kind != "unsaved_import")
    tried = set(after.checked) - blind - set(_places(gaps, "unsaved_untyped"))
    return Trial(Found(errors, unique(gaps), after.servers), len(tried), bool(gaps or blind or spared))


async def _diagnosed(ctx: Context, changes: Sequence[FileChange], others: Sequence[Source]) -> Diagnosed:
    overlay: dict[str, Source | None] = {change.old_path: None for change in changes if change.old_path}
    overlay |= {change.after.path: change.after for change in changes if change.after}
    return await diagnostics(ctx, [*filter(None, overlay.values()), *others], overlay)


def _places(gaps: Sequence[Gap], kind: str) -> list[str]:
    """Those of which a server said this."""
    return [path for gap in gaps if gap.cause and gap.cause.kind == kind for path in gap.cause.places]


def _in_unaffected_broken_projects(
    gaps: Sequence[Gap], changes: Sequence[ParsedChange], others: Sequence[Source], reworded: bool
) -> set[str]:
    """A project that does not load is no obstacle if it is not edited, and names nothing that changes."""
    names, spared = altered_names(changes), set[str]()
    edited = [path for one in changes for path in (one.file.old_path, one.file.new_path) if path]
    is_go = all(path.endswith(".go") for path in edited)
    shared = _reworded_go_exports(changes) if reworded and is_go else names
    for root in _places(gaps, "project_trouble") if names else ():
        inside = [source for source in others if is_inside(source.path, root)]
        if not any(is_inside(path, root) for path in edited) and not any(names_any(one, shared) for one in inside):
            spared.update(source.path for source in inside)
    return spared


def _reworded_go_exports(changes: Sequence[ParsedChange]) -> list[str]:
    """With their types. Another module sees no unexported name, nor the bodies that follow a new name or signature."""
    altered = (one.target.symbol for change in changes for one in change.symbols if one.how in ("removed", "signature"))
    return [name for symbol in altered if symbol.name[0].isupper() for name in (symbol.name, *symbol.parents)]


def _in_other_builds(tried: Diagnosed, changes: Sequence[ParsedChange], others: Sequence[Source]) -> set[str]:
    """Nor is a Go file whose tags keep it from the server, if it names nothing that changes."""
    refusals = " ".join(gap.cause.detail for gap in tried.gaps if gap.cause and gap.cause.kind == "request_refused")
    names = altered_names(changes) if refusals else ()
    unchecked = (one for one in others if names and one.path in tried.unchecked and one.path.endswith(".go"))
    missed = (one for one in unchecked if os.path.basename(one.path) in refusals)
    return {one.path for one in missed if any(build_of(one)) and not names_any(one, names)}


async def _without_strays(
    ctx: Context, errors: Sequence[Diagnostic], parsed: Sequence[ParsedChange]
) -> list[Diagnostic]:
    """Where an attribute depends on itself, ty's errors vary from one check to the next."""
    facts = dict((await with_facts(ctx, Found(unique(one.location.source for one in errors)))).items)
    names = [one.target.symbol.name for change in parsed for one in change.symbols]

    def is_stray(error: Diagnostic) -> bool:
        source, span = error.location
        around = facts[source].enclosing(span.start) if source in facts else None
        if error.server != "ty" or not around or not _UNSETTLED_TYPE.search(error.message):
            return False
        return not names_any(Source(source.path, source.data[slice(*around.span)]), names)

    return [error for error in errors if not is_stray(error)]


def _is_copied(error: Diagnostic, old: Sequence[Diagnostic], changes: Sequence[FileChange]) -> bool:
    """Whether another of the changed files had it, as with an import of a package that is not installed."""
    paths = {change.old_path for change in changes} - {error.location.path}
    same = (one for one in old if (one.code, one.message) == (error.code, error.message))
    return any(one.location.path in paths and one.location.text == error.location.text for one in same)


async def _imports_in_troubled(
    ctx: Context, errors: Sequence[Diagnostic], changes: Sequence[FileChange]
) -> list[tuple[str, str, bool]]:
    """For the files with errors: each with a file that it imports, and whether that import has an error."""
    gone, arrived = gone_and_arrived(changes)
    snapshot, parsed = await ctx.snapshot(), await with_facts(ctx, Found(unique(one.location.source for one in errors)))

    def resolved() -> Iterator[tuple[str, str, bool]]:
        listing = listing_with(snapshot, arrived, gone)
        for source, facts in parsed.items:
            spans = [error.location.span for error in errors if error.location.source == source]
            for imported in facts.imports:
                has_failed = any(map(imported.span.covers, spans))
                yield from ((source.path, path, has_failed) for path in resolve_import(listing, source, imported))

    return await in_thread(lambda: list(resolved()))


async def _failing_new_imports(ctx: Context, errors: Sequence[Diagnostic], changes: Sequence[FileChange]) -> set[str]:
    _, arrived = gone_and_arrived(changes)
    imports = await _imports_in_troubled(ctx, errors, changes)
    return {importer for importer, path, has_failed in imports if has_failed and path in arrived}


async def _blind_files(ctx: Context, errors: Sequence[Diagnostic], changes: Sequence[FileChange]) -> set[str]:
    """Those whose errors mean nothing, as the server cannot follow a sound import of a file that is not on disk.

    A failed import leaves names and types unknown: in its file, and in those that import that one.
    """
    _, arrived = gone_and_arrived(changes)
    imports = await _imports_in_troubled(ctx, errors, changes)
    blind = {one for one, path, has_failed in imports if has_failed and (one in arrived or path in arrived)}
    while more := {importer for importer, path, _ in imports if path in blind} - blind:
        blind |= more
    return blind

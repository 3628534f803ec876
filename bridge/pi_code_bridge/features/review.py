"""A change with the uses that it has not caught up with, and the reasons to look twice."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..analysis.changes.breaks import breaks_in
from ..analysis.changes.files import FileChange
from ..analysis.changes.records import Break, doubts_about
from ..analysis.changes.signatures import Compatibility, compatibilities
from ..analysis.changes.symbols import ParsedChange, parsed_changes
from ..analysis.changes.versions import with_versions
from ..core.found import Found, merged
from ..core.source import Location, Source, Span
from ..core.symbols import Target
from ..core.words import count, some
from ..workspace.context import Context, in_thread
from ..workspace.languages import language_of
from ..workspace.paths import is_test

_LARGE_CHANGE_LINES = 400
_CONFLICT_MARK = b"\n<<<<<<< "


class Risk(NamedTuple):
    text: str
    evidence: Sequence[Break] = ()


class Review(NamedTuple):
    files: Found[ParsedChange]
    risks: list[Risk]  # the gravest first
    signatures: Mapping[Target, Compatibility]


async def review(ctx: Context, changes: Found[FileChange], unstaged: Sequence[FileChange] = ()) -> Review:
    """The `unstaged` changes are on disk, but no part of what is reviewed."""
    versions: dict[str, Source | None] = {
        change.new_path: None for change in unstaged if change.after and change.new_path
    }
    versions |= {change.before.path: change.before for change in unstaged if change.before}
    ctx = await with_versions(ctx, {path: source for path, source in versions.items() if language_of(path)})
    files = await parsed_changes(ctx, changes.items)
    broken = await breaks_in(ctx, files.items)
    signatures, snapshot = await compatibilities(ctx, files.items, broken.items), await ctx.snapshot()

    def risks() -> Iterator[Risk]:
        for file in files.items:
            yield from _damage(ctx, file)
        yield from _left_behind(ctx, files.items, broken.items)
        has_tests = any(is_test(ctx.project_path(path)) for path in snapshot.entries)
        yield from _warning_signs(ctx, files.items, signatures, has_tests)

    basis = merged([changes, files, broken])
    gaps = (*basis.gaps, *doubts_about(one for one in broken.items if one.certainty == "possible"))
    return Review(Found(files.items, gaps, basis.servers), await in_thread(lambda: list(risks())), signatures)


def _left_behind(ctx: Context, files: Sequence[ParsedChange], found: Sequence[Break]) -> Iterator[Risk]:
    groups: dict[tuple[str, str], list[Break]] = {}
    for one in found:
        kind = "call" if one.kind == "shifted" else one.kind
        if one.certainty == "possible":
            kind = "unverified"
        groups.setdefault((kind, "" if kind == "unused_import" else one.subject), []).append(one)
    added = {(s.target.symbol.qualified, file.file.path) for file in files for s in file.symbols if s.how == "added"}
    for (sort, subject), group in groups.items():
        moved = sorted(ctx.relative(path) for name, path in added if name == subject)
        fate, size = f"moved to {some(moved)}" if moved else "is removed", len(group)
        texts = {
            "call": f"{subject} has a new signature, and {count(size, 'caller')} not updated",
            "retyped": f"{subject} has new types or modifiers, and {count(size, 'caller')} not updated",
            "unverified": f"{subject} has changed or is removed, and {count(size, 'use')} could not be checked",
            "use": f"{subject} is called or returns in another way, and {count(size, 'use')} not updated",
            "named_file": f"{subject} is deleted or moved, and is still named in {count(size, 'place')}",
            "override": f"{subject} no longer agrees with {count(size, 'override')}",
            "removed": f"{subject} {fate}, with {count(size, 'use')} of its name left unresolved",
            "orphan": f"{count(size, 'import')} of a file that is deleted or moved",
            "unused_import": f"{count(size, 'import')} left unused",
        }
        yield Risk(texts[sort], group)


def _damage(ctx: Context, parsed: ParsedChange) -> Iterator[Risk]:
    file, shown = parsed.file, ctx.relative(parsed.file.path)
    if file.after and (at := (b"\n" + file.after.data).find(_CONFLICT_MARK)) >= 0:
        if not (file.before and _CONFLICT_MARK in file.before.data):
            yield Risk(f"{shown} has a merge conflict", [Break("conflict", Location(file.after, Span(at, at)), shown)])
    elif parsed.after.broken and not parsed.before.broken:
        yield Risk(f"{shown} no longer parses cleanly, so its symbols may be misread")


def _warning_signs(
    ctx: Context, files: Sequence[ParsedChange], signatures: Mapping[Target, Compatibility], has_tests: bool
) -> Iterator[Risk]:
    labels = {test.name for parsed in files for test in parsed.after.tests}
    if lost := [t.name for parsed in files for t in parsed.before.tests if t.name not in labels]:
        yield Risk(f"{count(len(lost), 'test')} removed or renamed: {some(lost)}")
    tests = [parsed for parsed in files if parsed.after.tests or is_test(ctx.project_path(parsed.file.path))]
    code = [parsed for parsed in files if parsed.symbols and not is_test(ctx.project_path(parsed.file.path))]
    changes = [change for parsed in code for change in parsed.symbols]
    if public := [c.target.symbol.qualified for c in changes if c.how == "removed" and c.target.symbol.exported]:
        yield Risk(f"exported, so other projects may miss them: {some(public)}")
    untested = [one for one in code if any(signatures.get(change.target) != "compatible" for change in one.symbols)]
    if untested and has_tests and not tests:
        yield Risk(f"no test changed along with {some([ctx.relative(parsed.file.path) for parsed in untested])}")
    sizes = {p.file.path: sum(len(h.old) + len(h.new) for h in p.file.hunks) for p in files if language_of(p.file.path)}
    if sum(sizes.values()) > _LARGE_CHANGE_LINES:
        most = max(sizes, key=sizes.__getitem__)
        yield Risk(f"large: {sum(sizes.values()):,} lines of code, {sizes[most]:,} of them in {ctx.relative(most)}")

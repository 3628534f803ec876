"""A change with the uses that it has not caught up with, and the reasons to look twice."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..analysis.catalog import facts_of
from ..analysis.changes.dependents import dependents, imports_of
from ..analysis.changes.files import FileChange, gone_and_arrived
from ..analysis.changes.symbols import ParsedChange, SymbolChange, parsed_changes
from ..analysis.occurrences import occurrences_of
from ..analysis.references import callers
from ..core.errors import BridgeError
from ..core.found import Evidence, Found, merged
from ..core.gaps import Gap
from ..core.source import Location, Span
from ..core.symbols import Target
from ..core.words import count, some
from ..lsp import queries
from ..syntax.usage import usage
from ..workspace.context import Context, in_thread
from ..workspace.languages import language_of
from ..workspace.paths import is_test

MAX_TRACED = 25
_LARGE_CHANGE_LINES = 400
_CONFLICT_MARK = b"\n<<<<<<< "


class Use(NamedTuple):
    location: Location
    evidence: Evidence


class Risk(NamedTuple):
    text: str
    evidence: Sequence[Use] = ()


class Review(NamedTuple):
    files: Found[ParsedChange]
    risks: list[Risk]  # the gravest first


async def review(ctx: Context, changes: Found[FileChange]) -> Review:
    files = await parsed_changes(ctx, changes.items)
    symbols = [(file, symbol) for file in files.items for symbol in file.symbols]
    added = {(s.target.symbol.qualified, file.file.path) for file, s in symbols if s.how == "added"}
    to_trace = [symbol for _, symbol in symbols if symbol.how in ("signature", "removed")]
    to_trace.sort(key=lambda s: (is_test(ctx.project_path(s.target.source.path)), not s.target.symbol.exported))
    by_path = {change.path: change for change in changes.items}
    risks = [risk for file in files.items for risk in _damage(ctx, file)]
    parts: list[Found[object]] = [changes, files]

    orphans = await imports_of(ctx, *gone_and_arrived(changes.items))
    parts.append(orphans)
    if orphans.items:
        text = f"{count(orphans.total, 'import')} of a file that is deleted or moved"
        risks.append(Risk(text, [Use(statement, "structural") for statement in orphans.items]))
    for change in to_trace[:MAX_TRACED]:
        symbol = change.target.symbol
        if change.how == "signature":
            uses = await _not_updated(ctx, change, by_path)
            text = f"{symbol.qualified} has a new signature, and {count(uses.total, 'caller')} not updated"
        else:
            uses = await _dangling(ctx, change.target, orphans.items)
            moved = [ctx.relative(path) for name, path in added if name == symbol.qualified]
            fate = f"moved to {some(sorted(moved))}" if moved else "is removed"
            text = f"{symbol.qualified} {fate}, with {count(uses.total, 'use')} of its name left unresolved"
        parts.append(uses)
        if uses.items:
            risks.append(Risk(text, uses.items))
    found = merged(parts)
    gaps = found.gaps
    if len(to_trace) > MAX_TRACED:
        gaps += (Gap("traced_in_part", number=len(to_trace), limit=MAX_TRACED),)
    return Review(
        Found(files.items, gaps, found.servers), [*risks, *await in_thread(lambda: [*_warning_signs(ctx, files.items)])]
    )


async def _not_updated(ctx: Context, change: SymbolChange, changes: dict[str, FileChange]) -> Found[Use]:
    """Calls that the change leaves as they were. They are looked for on disk, which may be ahead of the index."""
    symbol = change.target.symbol
    try:
        source = await ctx.source(change.target.source.path)
        symbols = (await facts_of(ctx, source)).symbols
    except BridgeError:
        symbols = ()
    if not (
        now := next((s for s in sorted(symbols, key=lambda s: s.secondary) if s.qualified == symbol.qualified), None)
    ):
        return Found(gaps=(Gap("gone_from_disk", subject=symbol.qualified),))
    found = await callers(ctx, Target(source, now))

    def is_updated(at: Location) -> bool:
        if not (file := changes.get(at.path)) or not file.after:
            return False
        call = _squeezed(at.source.data[slice(*_call_at(at))])
        return call in _squeezed(file.after.data) and not (file.before and call in _squeezed(file.before.data))

    return found.with_items(
        await in_thread(lambda: [Use(c.location, c.evidence) for c in found.items if not is_updated(c.location)])
    )


@lru_cache(maxsize=4)
def _squeezed(text: bytes) -> bytes:
    return b"".join(text.split())


def _call_at(at: Location) -> Span:
    """The whole call that a name starts, over all its lines; for a name that is only passed on, its line."""
    lists = (call.argument_list for call in usage(at.source, [at.span]).calls if call.name_span == at.span)
    arguments = next(lists, None)
    return Span(at.span.start, arguments.end) if arguments else at.source.line_span(at.line)


async def _dangling(ctx: Context, removed: Target, orphans: Sequence[Location]) -> Found[Use]:
    """Uses of the name, in files that could see the symbol, that now lead to no definition."""
    near = await dependents(ctx, [removed.source], (statement.path for statement in orphans))
    paths = {removed.source.path, *(dependent.source.path for dependent in near.items)}
    words = await occurrences_of(ctx, removed.symbol.name, removed.source.path)
    uses = await in_thread(lambda: [w for w in words.items if w.location.path in paths and w.in_code and not w.defines])
    imports = {word.location for word in uses if word.in_import}
    answers = await queries.definitions_of(ctx, [use.location for use in uses])
    left = [
        Use(use.location, "structural")
        for use, answer in zip(uses, answers.items, strict=True)
        if not answer or imports.intersection(answer)
    ]
    return merged([near, words, answers]).with_items(left)


def _damage(ctx: Context, parsed: ParsedChange) -> Iterator[Risk]:
    file, shown = parsed.file, ctx.relative(parsed.file.path)
    if file.after and (at := (b"\n" + file.after.data).find(_CONFLICT_MARK)) >= 0:
        if not (file.before and _CONFLICT_MARK in file.before.data):
            yield Risk(f"{shown} has a merge conflict", [Use(Location(file.after, Span(at, at)), "heuristic")])
    elif parsed.after.broken and not parsed.before.broken:
        yield Risk(f"{shown} no longer parses cleanly, so its symbols may be misread")


def _warning_signs(ctx: Context, files: Sequence[ParsedChange]) -> Iterator[Risk]:
    labels = {test.name for parsed in files for test in parsed.after.tests}
    if lost := [t.name for parsed in files for t in parsed.before.tests if t.name not in labels]:
        yield Risk(f"{count(len(lost), 'test')} removed or renamed: {some(lost)}")
    tests = [parsed for parsed in files if parsed.after.tests or is_test(ctx.project_path(parsed.file.path))]
    code = [parsed for parsed in files if parsed.symbols and not is_test(ctx.project_path(parsed.file.path))]
    changes = [change for parsed in code for change in parsed.symbols]
    if public := [c.target.symbol.qualified for c in changes if c.how == "removed" and c.target.symbol.exported]:
        yield Risk(f"exported, so other projects may miss them: {some(public)}")
    if code and not tests:
        yield Risk(f"no test changed along with {some([ctx.relative(parsed.file.path) for parsed in code])}")
    sizes = {p.file.path: sum(len(h.old) + len(h.new) for h in p.file.hunks) for p in files if language_of(p.file.path)}
    if sum(sizes.values()) > _LARGE_CHANGE_LINES:
        most = max(sizes, key=sizes.__getitem__)
        yield Risk(f"large: {sum(sizes.values()):,} lines of code, {sizes[most]:,} of them in {ctx.relative(most)}")

"""Asks the servers about the changed files and their dependents."""

from collections.abc import Iterable, Sequence

from ...analysis.catalog import with_facts
from ...analysis.changes.symbols import ParsedChange
from ...analysis.mentioning import names_any
from ...core.diagnostics import Diagnosed, Diagnostic
from ...core.found import Found, merged, unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source
from ...core.symbols import CALLABLE_KINDS
from ...lsp import queries
from ...lsp.diagnostics import diagnostics
from ...lsp.launch import extension_of
from ...lsp.routing import choose
from ...lsp.selection import Selector
from ...syntax.surroundings import words_in
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_built, is_installed, is_sample, is_stub

_DOES_NOT_LOAD = frozenset({"project_trouble", "no_project_file", "failed_with_trouble"})


def problems_of(found: Found[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in found.items if diagnostic.severity in ("error", "warning")]


def checkable(ctx: Context, sources: Iterable[Source]) -> list[Source]:
    """Code, and whatever else a server is there for."""
    selector = Selector(ctx, False)
    extensions = selector.extensions(False)

    def is_checkable(path: str) -> bool:
        if (language := language_of(path)) and language.markup:
            return bool((choice := selector.choose(path)).launches or choice.wants_consent)
        return language is not None or extension_of(path) in extensions

    return [source for source in sources if is_checkable(source.path)]


async def with_dependents(
    ctx: Context, first: Diagnosed, changed: Sequence[Source], dependents: Sequence[Source], names: Sequence[str]
) -> Diagnosed:
    """Adds their problems to the `first`, which are those of the changed files.

    An example or another project that uses none of the `names` is left out if it has no server, or does not load.
    """
    dependents = checkable(ctx, (source for source in dependents if source not in changed))
    choices = await choose(ctx, [source.path for source in (*changed, *dependents)])
    projects = {choices[source.path].key for source in changed}

    def is_remote(source: Source) -> bool:
        is_apart = choices[source.path].key not in projects or is_sample(ctx.project_path(source.path))
        return is_apart and not names_any(source, names)

    # With no changed file left or no name to go by, nothing tells the remote files from the others.
    remote = await in_thread(lambda: set(filter(is_remote, dependents))) if changed and names else set()
    others: dict[object, list[Source]] = {}
    for source in (source for source in dependents if source in remote and choices[source.path].launches):
        others.setdefault(choices[source.path].key, []).append(source)
    near = [source for source in dependents if source not in remote]
    if near and not (changed and first.available):
        parts = [await diagnostics(ctx, [*changed, *near])]  # so that one gap names all that have no server
    else:
        parts = [first, await diagnostics(ctx, near)] if near else [first]
    available = parts[0].available
    for group in others.values():
        found = await diagnostics(ctx, group)
        if not any(gap.cause and gap.cause.kind in _DOES_NOT_LOAD for gap in found.gaps):
            parts.append(found)
    every = merged(parts)
    return Diagnosed(
        problems_of(every),
        every.gaps,
        every.servers,
        available=available,
        checked=unique(path for part in parts for path in part.checked),
        unchecked=unique(path for part in parts for path in part.unchecked),
    )


async def behind_build_output(
    ctx: Context, files: Sequence[ParsedChange], checked: Sequence[Source]
) -> tuple[Gap, ...]:
    """Names the files whose server takes a changed type or value from build output, which is as it was."""
    altered = (s.target.symbol for one in files for s in one.symbols if s.how in ("changed", "signature"))
    names = {(*symbol.parents, symbol.name)[0] for symbol in altered if symbol.kind not in CALLABLE_KINDS}
    parsed = await with_facts(ctx, Found([s for s in checked if any(s.holds(name.encode()) for name in names)]))
    imported = [
        Location(source, span)
        for source, facts in parsed.items
        for statement in facts.imports
        for span in words_in(source, statement.span)
        if source.text(span) in names
    ]
    if not imported:
        return ()
    answers, listed = await queries.definitions_of(ctx, imported), (await ctx.snapshot()).entries

    def is_output(path: str) -> bool:
        shown = ctx.project_path(path)
        return shown != path and not is_installed(shown) and (is_built(shown) or (is_stub(path) and path not in listed))

    stale = (
        at.path
        for at, ends in zip(imported, answers.items, strict=False)
        if any(is_output(end.path) for end in ends or ())
    )
    return *(answers.gaps if answers.available else ()), *gaps_at("sees_build_output", unique(stale), cure="rebuild")

"""The definitions of a name, from syntax alone."""

import os
import re
from collections import Counter
from collections.abc import Sequence

from ...core.found import Found, merged, unique
from ...core.gaps import gaps_at
from ...core.source import Source
from ...core.symbols import TYPE_KINDS, Target
from ...lsp import queries
from ...syntax.names import occurrences
from ...workspace.context import Context, in_thread
from ...workspace.languages import component_name
from ...workspace.paths import is_test, is_vendored
from ..catalog import may_define, with_facts
from ..hierarchy import hierarchy_of
from ..namespaces import namespaces_of, targets_among
from .notation import parts
from .ranking import Resolution, rank_of, ranked


def matches(target: Target, wanted: list[str]) -> bool:
    """The qualified name ends with the wanted parts; any left over must name folders or the module."""
    own = parts(target.symbol.qualified)
    shared = min(len(own), len(wanted))
    modules = iter(re.split(r"[\\/.]", target.source.path))
    return own[-shared:] == wanted[-shared:] and all(part in modules for part in wanted[:-shared])


async def by_name(ctx: Context, text: str, scope: str | None = None, warm: bool = False) -> Resolution:
    """`scope` is a folder or file that holds the definition, or a file that imports it."""
    wanted = parts(text)
    if in_file := scope and os.path.isfile(scope) and await ctx.source(scope):
        sources = Found([in_file])
    else:
        # Some names hold separators themselves, such as an Elixir module's.
        sources = merged([await may_define(ctx, name, scope) for name in unique((wanted[-1], text))])
        sources = sources.with_items(
            await in_thread(lambda: [s for s in unique(sources.items) if _may_hold(s, wanted)])
        )
    if warm and sources.items:
        queries.warm(ctx, _typical(ctx, sources.items))
    parsed = await with_facts(ctx, sources)
    named = (Target(source, s) for source, facts in parsed.items for s in facts.symbols if wanted[-1] in s.name)
    matching = [target for target in named if matches(target, wanted)]
    # A test's own `Form.clean` must not hide the one that the real `Form` inherits.
    if all(any(rank_of(ctx, target).origin) for target in matching):
        matching += await _inherited(ctx, wanted, scope)
    if not matching:
        assigned = (Target(source, s) for source, facts in parsed.items for s in facts.attributes)
        matching = [target for target in assigned if target.symbol.name == wanted[-1] and matches(target, wanted)]
    if not matching and in_file:
        imported = await visible(ctx, in_file, wanted[-1])
        matching = [target for target in imported if len(wanted) == 1 or matches(target, wanted)]
    if not matching:
        doubtful = await in_thread(lambda: [s.path for s, facts in parsed.items if facts.broken])
        return Resolution(parsed.with_items((), *gaps_at("partly_parsed", doubtful)))
    # Within one file, `save` means the function `save` before the method `Model.save`.
    exact = [t for t in matching if t.source.path == scope and parts(t.symbol.qualified) == wanted]
    resolution = ranked(ctx, parsed.with_items(exact or matching))
    if len(wanted) > 1 and not matches(resolution.found.items[0], wanted):
        inherited = resolution.target.symbol.qualified if resolution.target else "one of these"
        return resolution.noting(f"{wanted[-2]} inherits {inherited}")
    return resolution


def _may_hold(source: Source, wanted: list[str]) -> bool:
    """Far cheaper than parsing the file."""
    owners = (part in source.path or source.holds(part.encode(errors="replace")) for part in wanted[:-1])
    is_unwritten = not wanted[-1].isidentifier() or component_name(source.path) == wanted[-1]
    return all(owners) and (is_unwritten or bool(occurrences(source, wanted[-1])))


def _typical(ctx: Context, sources: Sequence[Source]) -> Source:
    """Of the files that mention a name, the likeliest to share a server with its definition."""
    kinds = Counter(os.path.splitext(source.path)[1] for source in sources)

    def likelihood(source: Source) -> tuple[int, ...]:
        path = ctx.project_path(source.path)
        return not is_vendored(path), not is_test(path), kinds[os.path.splitext(path)[1]]

    return max(sources, key=likelihood)


async def visible(ctx: Context, source: Source, name: str) -> list[Target]:
    """The project's definitions that a bare name means in a file, by its definitions and imports."""
    return targets_among(await in_thread((await namespaces_of(ctx)).in_file, source, name))


async def meant_in(ctx: Context, source: Source, name: str) -> Resolution:
    """By the file's definitions and imports, and where they do not say, by the project's."""
    meanings = await in_thread((await namespaces_of(ctx)).in_file, source, name)
    return ranked(ctx, Found(targets_among(meanings))) if meanings else await by_name(ctx, name)


async def _inherited(ctx: Context, wanted: list[str], scope: str | None) -> list[Target]:
    """`Sub.method`, where one of the type's bases has the method, or the file only imports the type."""
    if len(wanted) < 2 or not wanted[-2].lstrip("_$")[:1].isupper():
        return []
    named = [t for t in (await by_name(ctx, wanted[-2], scope)).found.items if matches(t, wanted[:-1])]
    owners = [t for t in named if t.symbol.kind in TYPE_KINDS and rank_of(ctx, t) == rank_of(ctx, named[0])]
    hierarchy = await hierarchy_of(ctx)
    return await in_thread(lambda: [one for owner in owners for one in hierarchy.lookup(owner, wanted[-1])])

"""The definitions of a name, from syntax alone."""

import os
import re
from collections import Counter
from collections.abc import Sequence

from ...core.found import Found, merged, unique
from ...core.source import Source
from ...core.symbols import TYPE_KINDS, Target
from ...core.words import some
from ...lsp import queries
from ...syntax.imports import resolve_import
from ...syntax.names import occurrences
from ...workspace.context import Context, in_thread
from ...workspace.paths import is_test, is_vendored
from ..catalog import facts_of, may_define, with_facts
from ..contents import PARTLY_PARSED
from .notation import parts, without_type_arguments
from .ranking import Resolution, ranked, standing

_KEYWORD_ARGUMENT = re.compile(r"\w+\s*=\s*[\w.]+")
_MAX_BASES = 24
_MAX_REEXPORTS = 50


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
    if all(any(standing(ctx, target).aside) for target in matching):
        matching += await _inherited(ctx, wanted, scope)
    if not matching and in_file:
        imported = await visible(ctx, in_file, wanted[-1]) or ()
        matching = [target for target in imported if len(wanted) == 1 or matches(target, wanted)]
    if not matching:
        doubtful = await in_thread(lambda: [ctx.relative(s.path) for s, facts in parsed.items if facts.broken])
        return Resolution(parsed.with_items((), *[f"{some(doubtful)} {PARTLY_PARSED}"] * bool(doubtful)))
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
    return all(owners) and (not wanted[-1].isidentifier() or bool(occurrences(source, wanted[-1])))


def _typical(ctx: Context, sources: Sequence[Source]) -> Source:
    """Of the files that mention a name, the likeliest to share a server with its definition."""
    kinds = Counter(os.path.splitext(source.path)[1] for source in sources)

    def likelihood(source: Source) -> tuple[int, ...]:
        path = ctx.project_path(source.path)
        return not is_vendored(path), not is_test(path), kinds[os.path.splitext(path)[1]]

    return max(sources, key=likelihood)


async def visible(ctx: Context, source: Source, name: str, seen: set[str] | None = None) -> list[Target] | None:
    """What a bare name means in a file, by its definitions and imports. Empty: from outside. None: neither says."""
    facts, seen = await facts_of(ctx, source), seen or set()
    if own := [Target(source, symbol) for symbol in facts.symbols if symbol.qualified == name]:
        return own
    seen.add(source.path)
    outside = False
    for imported in facts.imports:
        for there, here in imported.names:
            if name == here or there == here == "*":
                paths = await in_thread(resolve_import, await ctx.snapshot(), source, imported)
                outside |= name == here and not paths
                for path in [path for path in paths if path not in seen and len(seen) < _MAX_REEXPORTS]:
                    if found := await visible(ctx, await ctx.source(path), there if here == name else name, seen):
                        return found
    return [] if outside else None


async def meant_in(ctx: Context, source: Source, name: str) -> Resolution:
    """By the file's definitions and imports, and where they do not say, by the project's."""
    found = await visible(ctx, source, name)
    if found is None and "." in name and await visible(ctx, source, name.partition(".")[0]) == []:
        found = []  # `unittest.TestCase`
    return await by_name(ctx, name) if found is None else ranked(ctx, Found(found))


async def _inherited(ctx: Context, wanted: list[str], scope: str | None) -> list[Target]:
    """`Sub.method`, where one of the type's bases has the method, or the file only imports the type."""
    if len(wanted) < 2 or not wanted[-2][:1].isupper():
        return []
    named = [t for t in (await by_name(ctx, wanted[-2], scope)).found.items if matches(t, wanted[:-1])]
    owners = [t for t in named if t.symbol.kind in TYPE_KINDS and standing(ctx, t) == standing(ctx, named[0])]
    return [member for owner in owners[:_MAX_BASES] for member in await _members(ctx, owner, wanted[-1], set())]


async def _members(ctx: Context, owner: Target, name: str, seen: set[Target]) -> list[Target]:
    """The type's own member of that name, else the nearest one up each line of bases that its header names."""
    source, symbol = owner
    symbols = (await facts_of(ctx, source)).symbols
    members = [Target(source, s) for s in symbols if s.name == name and s.parents == (*symbol.parents, symbol.name)]
    return members or await _members_of_bases(ctx, owner, name, seen)


async def _members_of_bases(ctx: Context, owner: Target, name: str, seen: set[Target]) -> list[Target]:
    (source, symbol), members = owner, list[Target]()
    seen.add(owner)
    if len(seen) > _MAX_BASES:
        return []
    header = _KEYWORD_ARGUMENT.sub("", without_type_arguments(symbol.signature.partition(symbol.name)[2]))
    for base in re.findall(r"(?:\w+\.)*[A-Z_]\w*", header):
        parent = (await meant_in(ctx, source, base)).target
        if parent and parent.symbol.kind in TYPE_KINDS and parent not in seen:
            members += await _members(ctx, parent, name, seen)
    return members


async def owner_of(ctx: Context, member: Target) -> Target | None:
    """The type whose body holds the member."""
    symbols = reversed((await facts_of(ctx, member.source)).symbols)
    around = (s for s in symbols if s.kind in TYPE_KINDS and s.span.covers(member.symbol.span) and s != member.symbol)
    return next((Target(member.source, symbol) for symbol in around), None)


async def overridden(ctx: Context, method: Target) -> list[Target]:
    """The members of that name in its type's bases, and in theirs."""
    found, seen = [method], set[Target]()
    for member in found:
        if (owner := await owner_of(ctx, member)) and owner not in seen:
            found += await _members_of_bases(ctx, owner, method.symbol.name, seen)
    return list(unique(found[1:]))

"""Tries the readings of a request in turn, the most literal first."""

import os
from contextlib import suppress
from dataclasses import replace

from ...core.errors import BridgeError
from ...core.found import Found, unique
from ...core.source import Source
from ...core.words import clip
from ...lsp import queries
from ...syntax.embedded.spelling import names_in_code
from ...workspace.context import Context, in_thread
from ..catalog import facts_of
from ..contents import contents
from ..occurrences import occurrences_in, occurrences_of
from ..places import existing_path
from .ids import target_by_id
from .installed import installed
from .names import by_name, matches, visible
from .near_names import MAX_SUGGESTIONS, near_names
from .notation import bare_name, parse_target, parts
from .points import NoSymbol, target_at, target_on_line
from .ranking import Resolution, of_kind, rank_of, ranked
from .variants import overload, variable_of

_MAX_TARGET_CHARACTERS = 2000


async def resolve(
    ctx: Context, text: str, file: str | None = None, warm: bool = False, suggest: bool = True
) -> Resolution:
    """`file` is a file or folder that holds the definition, or a file that uses the symbol.

    A caller that will go on to ask a language server passes `warm`, so that the server starts meanwhile.
    """
    text = text.strip().strip("`")
    if not text or len(text) > _MAX_TARGET_CHARACTERS:
        raise BridgeError("Give a symbol: a name, Class.method, path:line or path:symbol.")
    given = parse_target(ctx, text)
    if given.id:
        return Resolution.of(await target_by_id(ctx, given.id))
    if given.line is not None:
        source = await ctx.source(await existing_path(ctx, given.path))
        if warm:
            queries.warm(ctx, source)
        if given.character:
            with suppress(NoSymbol):
                return await target_at(ctx, source, source.offset(given.line, given.character))
        return await target_on_line(ctx, source, given.line)
    if not given.name:
        path = given.path
        raise BridgeError(f"{path} is a file, not a symbol. Read it, or name a symbol in it as {path}:name.")
    file, text = given.path or file, given.name
    scope = await existing_path(ctx, file) if file else None
    resolution = await overload(ctx, text, await _named(ctx, text, scope, warm))
    if resolution.found.items:
        return resolution
    for name in names_in_code(text):
        if (respelled := await _named(ctx, name, scope, warm)).found.items:
            return respelled.noting(f"read `{clip(text, 80)}` as `{name}`")
    if (bare := bare_name(text)) not in ("", text):
        text, written = bare, text
        if (resolution := await _named(ctx, text, scope, warm)).found.items:
            resolution = of_kind(ctx, resolution, written.split()[:-1]) or resolution
            return (await overload(ctx, written, resolution)).noting(f"read `{clip(written, 80)}` as `{text}`")
    if len(wanted := parts(text)) > 1:
        outer = await by_name(ctx, ".".join(wanted[:-1]), scope)
        functions = [outer.target] if outer.target else outer.found.items
        if variables := [one for function in functions if (one := await variable_of(ctx, function, wanted[-1]))]:
            is_only = len(variables) == 1 and outer.target
            return Resolution.of(variables[0]) if is_only else ranked(ctx, Found(variables))
    if not suggest:
        return resolution
    if not scope and (outside := await in_thread(installed, ctx, parts(text))):
        return ranked(ctx, Found(outside)).noting("not the project's: it is installed")
    if not scope and text.isidentifier() and (imported := await _imported(ctx, text)):
        if imported.found.items:
            return imported
        resolution = replace(resolution, notes=imported.notes)
    return replace(resolution, suggestions=await _suggestions(ctx, text, bool(scope)))


async def named_on_line(ctx: Context, text: str, source: Source, line: int, character: int | None) -> Resolution:
    """A name together with a place. They must agree, since acting on either alone could hit the wrong symbol."""
    wanted = parts(bare_name(parse_target(ctx, text).name))
    bounds, here = source.line_span(line), f"{ctx.relative(source.path)}:{line}"
    uses = [use for use in occurrences_in(source, await facts_of(ctx, source), wanted[-1]) if use.in_code]
    offsets = [use.location.span.start for use in uses if bounds.covers(use.location.span)]
    if character is not None:
        offsets, here = [source.offset(line, character)], f"{here}:{character}"
    placed = [await target_at(ctx, source, offset) for offset in offsets] or [await target_on_line(ctx, source, line)]
    named = (await resolve(ctx, text, suggest=False)).found.items
    for resolution in placed:
        if (target := resolution.target) and (target in named or matches(target, wanted)):
            return resolution
    if not (other := placed[0].target):
        return placed[0]
    raise BridgeError(
        f"`{clip(text, 80)}` and {here} disagree: that is {other.symbol.qualified}. Give only one of them."
    )


async def _named(ctx: Context, text: str, scope: str | None, warm: bool) -> Resolution:
    resolution = await by_name(ctx, text, scope, warm)
    if resolution.found.items or not scope or os.path.isdir(scope):
        return resolution
    source = await ctx.source(scope)
    return await _used_in(ctx, source, parts(text)) or Resolution(await contents(ctx, source, lambda _: ()))


async def _used_in(ctx: Context, source: Source, wanted: list[str]) -> Resolution | None:
    """The definition that the file's first use of a name leads to."""
    uses = occurrences_in(source, await facts_of(ctx, source), wanted[-1])
    if use := next((use.location.span for use in uses if use.in_code), None):
        with suppress(NoSymbol):
            resolution = await target_at(ctx, source, use.start)
            if (found := resolution.found.items) and (len(wanted) == 1 or all(matches(t, wanted) for t in found)):
                return resolution
    return None


async def _imported(ctx: Context, name: str) -> Resolution | None:
    """A name that only imports bring in: a library's, or one that is given on the way, as in `run as launch`."""
    words = await occurrences_of(ctx, name)
    importers: dict[tuple[str, str], Source] = {}
    for word in sorted(words.items, key=lambda word: ctx.is_test_or_vendored(word.location.path)):
        for there, here in statement.names if (statement := word.statement) else ():
            if statement and here == name and there != "*":
                importers.setdefault((statement.module, there), word.location.source)
    targets, servers = [], list[str]()
    for source in importers.values():
        if not (found := await visible(ctx, source, name)):
            used = await _used_in(ctx, source, [name]) or Resolution(Found())
            # A server that cannot follow an import answers with the import itself.
            found = [target for target in used.found.items if target.source != source]
            servers += used.found.servers
        targets += found
    if not importers:
        return None
    (module, _), importer = next(iter(importers.items()))
    origin = f"{ctx.relative(importer.path)} imports it from {clip(module, 120)}"
    resolution = ranked(ctx, Found(targets, words.gaps, unique(servers)))
    return resolution.noting(f"the project does not define {name}; {origin}")


async def _suggestions(ctx: Context, text: str, scoped: bool) -> tuple[str, ...]:
    """The symbol in another file, else its name under another owner, else near names."""
    name = parts(text)[-1]
    for wanted in (name,) if not scoped else unique((text, name)):
        if (scoped or name != text) and (found := (await by_name(ctx, wanted)).found.items[:MAX_SUGGESTIONS]):
            best = (t for t in found if rank_of(ctx, t).origin == rank_of(ctx, found[0]).origin)
            return unique(f"{ctx.relative(t.source.path)}:{t.symbol.qualified}" for t in best)
    return await near_names(ctx, name)

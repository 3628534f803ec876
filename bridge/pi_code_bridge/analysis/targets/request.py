"""Tries the readings of a request in turn, the most literal first."""

import os
from contextlib import suppress
from dataclasses import replace

from ...core.errors import BridgeError
from ...core.found import Found, unique
from ...core.source import Source
from ...core.words import clip
from ...lsp import queries
from ...syntax.names import occurrences
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ..catalog import facts_of, with_facts
from ..contents import contents
from ..places import existing_path
from .ids import target_by_id
from .names import by_name, matches, visible
from .near_names import near_names
from .notation import bare_name, parse_target, parts
from .points import NoSymbol, target_at, target_on_line
from .ranking import Resolution, of_kind, ranked, standing

_MAX_TARGET_CHARACTERS = 2000
_MAX_SUGGESTIONS = 5
_MAX_IMPORTERS = 30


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
    resolution = await _named(ctx, text, scope, warm)
    if not resolution.found.items and (bare := bare_name(text)) not in ("", text):
        text, written = bare, text
        if (resolution := await _named(ctx, text, scope, warm)).found.items:
            resolution = of_kind(ctx, resolution, written.split()[:-1]) or resolution
            return resolution.noting(f"read `{clip(written, 80)}` as `{text}`")
    if resolution.found.items or not suggest:
        return resolution
    if not scope and text.isidentifier() and (imported := await _imported(ctx, text)):
        if imported.found.items:
            return imported
        resolution = replace(resolution, notes=imported.notes)
    return replace(resolution, suggestions=await _suggestions(ctx, text, bool(scope)))


async def _named(ctx: Context, text: str, scope: str | None, warm: bool) -> Resolution:
    resolution = await by_name(ctx, text, scope, warm)
    if resolution.found.items or not scope or os.path.isdir(scope):
        return resolution
    source = await ctx.source(scope)
    return await _used_in(ctx, source, parts(text)) or Resolution(await contents(ctx, source, lambda _: ()))


async def _used_in(ctx: Context, source: Source, wanted: list[str]) -> Resolution | None:
    """The definition that the file's first use of a name leads to."""
    facts = await facts_of(ctx, source)
    if use := next((span for span in occurrences(source, wanted[-1]) if facts.in_code(span.start)), None):
        with suppress(NoSymbol):
            resolution = await target_at(ctx, source, use.start)
            if (found := resolution.found.items) and (len(wanted) == 1 or all(matches(t, wanted) for t in found)):
                return resolution
    return None


async def _imported(ctx: Context, name: str) -> Resolution | None:
    """A name that only imports bring in: a library's, or one that is given on the way, as in `run as launch`."""
    snapshot = await ctx.snapshot()

    def mentioning() -> list[Source]:
        sources = snapshot.containing(name.encode()).items
        words = (source for source in sources if language_of(source.path) and occurrences(source, name))
        return sorted(words, key=lambda source: ctx.is_test_or_vendored(source.path))

    sources = await in_thread(mentioning)
    parsed = await with_facts(ctx, Found(sources[:_MAX_IMPORTERS]))
    importers = {
        (imported.module, there): source
        for source, facts in reversed(parsed.items)
        for imported in facts.imports
        for there, here in imported.names
        if here == name and there != "*"
    }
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
    (module, _), importer = min(importers.items(), key=lambda pair: ctx.is_test_or_vendored(pair[1].path))
    origin = f"{ctx.relative(importer.path)} imports it from {clip(module, 120)}"
    gaps = [f"only {_MAX_IMPORTERS} of the {len(sources):,} files with this name were checked for what they import"]
    resolution = ranked(ctx, Found(targets, tuple(gaps * (len(sources) > _MAX_IMPORTERS)), unique(servers)))
    return resolution.noting(f"the project does not define {name}; {origin}")


async def _suggestions(ctx: Context, text: str, scoped: bool) -> tuple[str, ...]:
    """The symbol in another file, else its name under another owner, else near names."""
    name = parts(text)[-1]
    for wanted in unique([text] * scoped + [name] * (name != text)):
        if found := (await by_name(ctx, wanted)).found.items[:_MAX_SUGGESTIONS]:
            best = (t for t in found if standing(ctx, t).aside == standing(ctx, found[0]).aside)
            return unique(f"{ctx.relative(t.source.path)}:{t.symbol.qualified}" for t in best)
    return await near_names(ctx, name)

"""A server's rename, held against the text and the syntax."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import Found, merged, unique
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, Facts, Symbol, Target
from ...core.words import clip, some
from ...lsp import edits, queries
from ...syntax.names import is_legal_name, occurrences
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ..catalog import facts_of, with_facts
from ..changes.dependents import MAX_DEPENDENTS, dependents
from ..changes.families import family_of
from ..changes.mentions import Mention, mentions
from ..relations import references
from .kin import members_of_kin
from .plans import Edited, Proposal, required

_CALLED_BY_THE_LANGUAGE = re.compile(r"__\w+__")


def require_legal(name: str, source: Source) -> None:
    language = language_of(source.path)
    if not (is_legal_name(language, name) if language else name.isidentifier()):
        label = language.label if language else "this file"
        raise BridgeError(f"`{clip(name, 80)}` is not a legal name in {label}. Give another newName.")


def taken(ctx: Context, name: str, at: Location) -> BridgeError:
    return BridgeError(f"The name `{name}` is taken, at {ctx.relative(at.path)}:{at.line}. Give another newName.")


def bare_uses(source: Source, facts: Facts, name: str) -> list[Span]:
    """Where the name stands in code, and is neither a member of something nor part of an import."""
    return [
        span
        for span in occurrences(source, name)
        if facts.in_code(span.start)
        and _is_bare(source, span)
        and not any(imported.span.covers(span) for imported in facts.imports)
    ]


def bindings(facts: Facts, name: str, parents: tuple[str, ...]) -> Iterator[Span]:
    """The definitions and imports that give the name a meaning in one scope."""
    yield from (symbol.name_span for symbol in facts.symbols if (symbol.parents, symbol.name) == (parents, name))
    if not parents:
        yield from (imported.span for imported in facts.imports if any(here == name for _, here in imported.names))


def _is_bare(source: Source, span: Span) -> bool:
    return not source.data.endswith((b".", b"->"), 0, span.start) or source.data.endswith(b"..", 0, span.start)


async def rename(ctx: Context, target: Target, new: str) -> Proposal:
    source, symbol, old = target.source, target.symbol, target.location.text
    require_legal(new, source)
    if new == old:
        raise BridgeError(f"{symbol.qualified} has that name already. Give another newName.")
    facts = await facts_of(ctx, source)
    scope = _function_around(facts, symbol.name_span) if symbol.local or symbol not in facts.symbols else None
    if scope:
        clashes = [span for span in bare_uses(source, facts, new) if scope.span.covers(span)]
    else:
        clashes = list(bindings(facts, new, symbol.parents))
    if clashes:
        raise taken(ctx, new, Location(source, clashes[0]))

    files = required(await edits.rename(ctx, target.location, new), f"rename {symbol.qualified}")
    await in_thread(_require_old_text, ctx, files.items, old)
    if target.location not in (edited := Edited(files.items)):
        raise BridgeError(f"The server's rename leaves out the definition of {symbol.qualified}, so it is not offered.")
    if not scope and not symbol.parents:
        await _require_free(ctx, files.items, new)

    uses, words = await references(ctx, target), await mentions(ctx, old)
    left = await in_thread(lambda: [word for word in words.items if word.location not in edited])
    unresolved = [use.location for use in uses.items if use.location not in edited and use.location.text == old]
    # A list of exports is code, though it is made of strings.
    touched = {file.source for file in files.items}
    unresolved += [word.location for word in left if word.location.source in touched and _is_export(word)]
    # The last gap counts the unconfirmed uses, as the plan does for those that stay.
    doubts = uses.gaps if all(use.confirmed for use in uses.items) else uses.gaps[:-1]
    basis: list[Found[object]] = [files, Found((), doubts)]
    at_risk = [at.source for at in unresolved]
    if symbol.parents and not scope:
        overrides, holders = await _for_member(ctx, target, new, words.items, edited)
        unresolved, at_risk, basis = (
            [*overrides.items, *unresolved],
            [*holders.items, *at_risk],
            [*basis, overrides, holders],
        )
    listed, kin = set(unresolved), family_of(source.path)
    prose = [
        w.location for w in left if w.location not in listed and not (w.in_code and family_of(w.location.path) == kin)
    ]
    return Proposal(
        f"rename {symbol.qualified} to {new}",
        merged(basis).with_items(files.items),
        unique(at_risk)[:MAX_DEPENDENTS],
        old,
        unique(unresolved),
        prose,
    )


def _function_around(facts: Facts, span: Span) -> Symbol | None:
    around = (s for s in reversed(facts.symbols) if s.kind in CALLABLE_KINDS and s.span.covers(span))
    return next((symbol for symbol in around if symbol.name_span != span), None)


def _is_export(word: Mention) -> bool:
    start, end = word.location.span
    return any(export.span == (start - 1, end + 1) for export in word.facts.exports)


def _require_old_text(ctx: Context, files: Sequence[FileEdit], old: str) -> None:
    """Each edit replaces the old name, or inserts beside it. Anything else rests on text that is not on disk."""
    for file in files:
        names = occurrences(file.source, old) if file.source else []
        for span in (edit.span for edit in file.edits if file.source):
            near = names[bisect_left(names, span.start, key=lambda name: name.end) :][:2]
            if file.source and not any(span.covers(n) or (span.start == span.end and span.start in n) for n in near):
                at = Location(file.source, span)
                raise BridgeError(
                    f"The server's rename would replace `{clip(at.text, 40)}` at {ctx.relative(at.path)}:{at.line}, "
                    f"where `{old}` does not stand, so it is not offered. /lsp-restart gives the server a fresh start."
                )


async def _require_free(ctx: Context, files: Sequence[FileEdit], new: str) -> None:
    """The new name must neither hide another meaning of it, nor be hidden by one, in any file that gets it."""
    sites = {
        file.source: [e.span for e in file.edits if _is_bare(file.source, e.span)] for file in files if file.source
    }
    sources = [source for source, spans in sites.items() if spans and new.encode() in source.data]
    uses: list[Location] = []
    for source, facts in (await with_facts(ctx, Found(sources))).items:
        if bound := next(bindings(facts, new, ()), None):
            raise taken(ctx, new, Location(source, bound))
        uses += [Location(source, span) for span in bare_uses(source, facts, new)]
    for use, answer in zip(uses, (await queries.definitions_of(ctx, uses)).items, strict=False):
        for end in answer or ():
            facts = await facts_of(ctx, end.source)
            if function := _function_around(facts, end.span):
                clashes = end.path == use.path and any(map(function.span.covers, sites[use.source]))
            else:
                clashes = any(symbol.name_span == end.span and not symbol.parents for symbol in facts.symbols)
            if clashes:
                raise taken(ctx, new, use)


async def _for_member(
    ctx: Context, target: Target, new: str, words: Sequence[Mention], edited: Edited
) -> tuple[Found[Location], Found[Source]]:
    """Overrides that the server left out, and the files where the type may have to fit an interface."""
    old, family = target.location.text, family_of(target.source.path)
    files = {word.location.source: word.facts for word in words if family_of(word.location.path) == family}
    twins = [Target(s, m) for s, facts in files.items() for m in facts.symbols if m.name == old and m.parents]
    renamed = [target, *(twin for twin in twins if twin.location in edited)]
    kin = await members_of_kin(ctx, renamed, (old, new))
    gaps = []
    if rivals := [f"{ctx.relative(m.source.path)}:{m.location.line}" for m in kin.items if m.symbol.name == new]:
        gaps.append(f"a related type has a member `{new}` already, so one would override the other: {some(rivals)}")
    if target.symbol.kind == "constructor" or _CALLED_BY_THE_LANGUAGE.fullmatch(old):
        gaps.append(f"the language calls `{old}` without naming it, and will not call `{new}`")
    overrides = kin.with_items(
        (m.location for m in kin.items if m.symbol.name == old and m.location not in edited), *gaps
    )
    # A type can fit an interface that it never names, and that shows only where the two meet.
    holders = await dependents(ctx, unique(member.source for member in renamed))
    sources = [dependent.source for dependent in holders.items]
    if len(sources) > MAX_DEPENDENTS:
        owners = unique(member.symbol.parents[-1].encode() for member in (*renamed, *twins))
        sources = await in_thread(lambda: [s for s in sources if any(owner in s.data for owner in owners)])
    too_many = f"{len(sources):,} files use a type with a member `{old}`, and only {MAX_DEPENDENTS} were tried"
    return overrides, holders.with_items(sources, *[too_many] * (len(sources) > MAX_DEPENDENTS))

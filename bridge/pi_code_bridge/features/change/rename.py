"""A server's rename, held against the text and the syntax."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from ...analysis.catalog import facts_of, with_facts
from ...analysis.changes.dependents import MAX_DEPENDENTS, dependents
from ...analysis.hierarchy import family_of_member, hierarchy_of
from ...analysis.occurrences import Occurrence, occurrences_in, occurrences_of
from ...analysis.references import references
from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import Found, merged, unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, Facts, Symbol, Target
from ...core.words import clip
from ...lsp import edits, queries
from ...syntax.imports import resolve_import
from ...syntax.names import is_legal_name, occurrences
from ...syntax.surroundings import is_member, is_shorthand
from ...syntax.usage import usage
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_built
from .plans import Edited, Proposal, required

_MAX_OVERRIDES = 50
_SAMPLED_FILES = 20


def require_legal(name: str, source: Source) -> None:
    language = language_of(source.path)
    if not (is_legal_name(language, name) if language else name.isidentifier()):
        label = language.label if language else "this file"
        raise BridgeError(f"`{clip(name, 80)}` is not a legal name in {label}. Give another newName.")


def taken(ctx: Context, name: str, at: Location) -> BridgeError:
    return BridgeError(f"The name `{name}` is taken, at {ctx.relative(at.path)}:{at.line}. Give another newName.")


def bare_uses(source: Source, facts: Facts, name: str) -> list[Span]:
    """Where the name stands in code, and is neither a member of something nor part of an import."""
    uses = occurrences_in(source, facts, name)
    return [use.location.span for use in uses if use.in_code and not use.is_member and not use.in_import]


def bindings(facts: Facts, name: str, parents: tuple[str, ...]) -> Iterator[Span]:
    """The definitions and imports that give the name a meaning in one scope."""
    yield from (symbol.name_span for symbol in facts.symbols if (symbol.parents, symbol.name) == (parents, name))
    if not parents:
        yield from (imported.span for imported in facts.imports if any(here == name for _, here in imported.names))


async def rename(ctx: Context, target: Target, new: str) -> Proposal:
    source, symbol, old = target.source, target.symbol, target.location.text
    require_legal(new.removeprefix("#") if old.startswith("#") else new, source)
    if new == old:
        raise BridgeError(f"{symbol.qualified} has that name already. Give another newName.")
    facts = await facts_of(ctx, source)
    is_local = symbol not in facts.symbols or (symbol.local and symbol.kind not in ("method", "field"))
    scope = _function_around(facts, symbol.name_span) if is_local else None
    if scope:
        clashes = [span for span in bare_uses(source, facts, new) if scope.span.covers(span)]
    else:
        clashes = list(bindings(facts, new, symbol.parents))
    if clashes:
        raise taken(ctx, new, Location(source, clashes[0]))

    files = required(await edits.rename(ctx, target.location, new), f"rename {symbol.qualified}")
    if target.location not in Edited(files.items):
        raise BridgeError(f"The server's rename leaves out the definition of {symbol.qualified}, so it is not offered.")
    words = (await occurrences_of(ctx, old, source.path)).items
    members = await in_thread(_members_named, ctx, target, words) if symbol.parents and not scope else []
    bound: Found[Location] = Found()  # must have the same name as the symbol, without being a use of it
    if members:
        files, bound = await _with_family(ctx, members, new, files)
    elif scope:
        bound = await _keywords(ctx, Target(source, scope), words, Edited(files.items))
    else:
        await _require_free(ctx, source, files.items, new)
    await in_thread(_require_old_text, ctx, files.items, old)

    uses = await references(ctx, target, whole_family=True)
    named = [*bound.items, *(use.location for use in uses.items)]
    unresolved, prose = await in_thread(_leftovers, ctx, target, files.items, named, words)
    doubts = (*uses.gaps, *(() if members else await in_thread(_shorthands, files.items, new)))
    # With unresolved uses the plan is partial whatever else is tried, so a sample is enough.
    at_risk = Found(unique(at.source for at in unresolved)[:_SAMPLED_FILES])
    if members and not unresolved:
        at_risk = await _holders(ctx, members, Edited(files.items))
    basis = merged([files, bound, at_risk]).with_items(files.items, *doubts)
    return Proposal(f"rename {symbol.qualified} to {new}", basis, at_risk.items, old, unresolved, prose)


def _leftovers(
    ctx: Context, target: Target, files: Sequence[FileEdit], uses: Sequence[Location], words: Sequence[Occurrence]
) -> tuple[list[Location], list[Location]]:
    """What keeps the old name: in code that may need the new one, and elsewhere."""
    edited, touched, old = Edited(files), {file.source for file in files}, target.location.text
    family, module = family_of(target.source.path), os.path.splitext(target.source.path)[0]
    code, prose = dict.fromkeys(at for at in uses if at not in edited and at.text == old), []
    for word in (word for word in words if word.location not in edited):
        at, symbols = word.location, word.facts.symbols
        # A list of exports is code, though it is made of strings.
        is_export = at.source in touched and any(
            e.span == (at.span.start - 1, at.span.end + 1) for e in word.facts.exports
        )
        in_module = at.path.startswith(module + ".") and target.symbol.signature  # a stub, or another branch
        if is_export or (
            in_module and any((s.name_span, s.qualified) == (at.span, target.symbol.qualified) for s in symbols)
        ):
            code[at] = None
        elif not word.in_code or family_of(at.path) != family or is_built(ctx.project_path(at.path)):
            prose.append(at)
    return [*code], [at for at in prose if at not in code]


async def _keywords(ctx: Context, function: Target, words: Sequence[Occurrence], edited: Edited) -> Found[Location]:
    """Arguments passed under the name, in calls that the server cannot follow and that may be of this function."""
    callees = (function.symbol.name, *function.symbol.parents[-1:])

    def is_keyword(at: Location) -> bool:
        if at in edited or not any(at.source.holds(callee.encode()) for callee in callees):
            return False
        calls = (call for call in usage(at.source, [at.span]).calls if call.name.endswith(callees))
        return any(one.keyword and one.span.start == at.span.start for call in calls for one in call.arguments)

    places = await in_thread(lambda: [word.location for word in words if word.in_code and is_keyword(word.location)])
    answers = await queries.definitions_of(ctx, places)
    return answers.with_items(at for at, answer in zip(places, answers.items, strict=True) if not answer)


def _function_around(facts: Facts, span: Span) -> Symbol | None:
    around = (s for s in reversed(facts.symbols) if s.kind in CALLABLE_KINDS and s.span.covers(span))
    return next((symbol for symbol in around if symbol.name_span != span), None)


def _shorthands(files: Sequence[FileEdit], new: str) -> tuple[Gap, ...]:
    """In `{ name }` one word is a variable and a key, and no type need show who relies on the key."""
    places = (
        f"{source.path}:{source.line_of(span.start)}"
        for source, _, changes in files
        for span, data in changes
        if source and data == new.encode() and is_shorthand(source, span)
    )
    return gaps_at("shorthand_key", places)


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
                    f"where `{old}` does not stand, so it is not offered.",
                    cure="fresh_server",
                )


async def _require_free(ctx: Context, home: Source, files: Sequence[FileEdit], new: str) -> None:
    """The new name must neither hide another meaning of it, nor be hidden by one, in any file that gets it."""
    sites = {
        file.source: [e.span for e in file.edits if not is_member(file.source, e.span)] for file in files if file.source
    }
    sources = [source for source, spans in sites.items() if spans and source.holds(new.encode())]
    uses = await _wildcard_uses(ctx, home, new)
    for source, facts in (await with_facts(ctx, Found(sources))).items:
        if bound := next(bindings(facts, new, ()), None):
            raise taken(ctx, new, Location(source, bound))
        uses += [Location(source, span) for span in bare_uses(source, facts, new)]
    for use, answer in zip(uses, (await queries.definitions_of(ctx, uses)).items, strict=False):
        for end in answer or ():
            facts = await facts_of(ctx, end.source)
            if function := _function_around(facts, end.span):
                clashes = end.path == use.path and any(map(function.span.covers, sites.get(use.source, ())))
            else:
                clashes = any(symbol.name_span == end.span and not symbol.parents for symbol in facts.symbols)
                clashes &= end.path != use.path or use.source in sites  # a file's own name hides an imported one
            if clashes:
                raise taken(ctx, new, use)


async def _wildcard_uses(ctx: Context, home: Source, name: str) -> list[Location]:
    """Uses of a name in the files that take every name of `home`, and so get the new one without an edit."""
    snapshot = await ctx.snapshot()
    holding = await with_facts(ctx, await in_thread(snapshot.containing, name.encode(), None, family_of(home.path)))
    return await in_thread(
        lambda: [
            Location(source, span)
            for source, facts in holding.items
            if any(("*", "*") in i.names and home.path in resolve_import(snapshot, source, i) for i in facts.imports)
            for span in bare_uses(source, facts, name)
        ]
    )


async def _with_family(
    ctx: Context, members: Sequence[Target], new: str, files: Found[FileEdit]
) -> tuple[Found[FileEdit], Found[Location]]:
    """The edits with those for the first member's overrides, and the related members that keep the name."""
    target, old, edited = members[0], members[0].symbol.name, Edited(files.items)
    hierarchy = await hierarchy_of(ctx)
    families = [await family_of_member(hierarchy, member) for member in members if member.location in edited]
    related = unique(one.location for family, _ in families for one in family.members)
    if any(at not in edited for at in related):
        files = await _with_overrides(ctx, target, new, files, related)
        edited = Edited(files.items)
    heirs = unique(heir for family, _ in families for heir in family.heirs)
    rivals = await in_thread(lambda: unique(one for heir in heirs for one in hierarchy.lookup(heir, new)))
    gaps = gaps_at("related_member", (f"{one.source.path}:{one.location.line}" for one in rivals), new)
    language = language_of(target.source.path)
    if target.symbol.kind == "constructor" or (language and re.fullmatch(language.special, old)):
        gaps += (Gap("called_by_language", subject=old, detail=new),)
    return files, merged(basis for _, basis in families).with_items((at for at in related if at not in edited), *gaps)


async def _holders(ctx: Context, members: Sequence[Target], edited: Edited) -> Found[Source]:
    """A type can fit an interface that it never names, and that shows only in the files where the two meet."""
    found = await dependents(ctx, unique(member.source for member in members if member.location in edited))
    sources = [dependent.source for dependent in found.items]
    if len(sources) > MAX_DEPENDENTS:
        owners = unique(member.symbol.parents[-1].encode() for member in members)
        sources = await in_thread(lambda: [s for s in sources if any(s.holds(owner) for owner in owners)])
    gaps = [Gap("holders_not_tried", number=len(sources), limit=MAX_DEPENDENTS)] if sources[MAX_DEPENDENTS:] else []
    return found.with_items(sources[:MAX_DEPENDENTS], *gaps)


def _members_named(ctx: Context, target: Target, words: Sequence[Occurrence]) -> list[Target]:
    """The target, and every member of the same name in its language."""
    files, family = {word.location.source: word.facts for word in words}, family_of(target.source.path)
    own = (s for s in files if family_of(s.path) == family and not is_built(ctx.project_path(s.path)))
    name = target.symbol.name
    return [target, *(Target(s, m) for s in own for m in files[s].symbols if m.name == name and m.parents)]


async def _with_overrides(
    ctx: Context, target: Target, new: str, files: Found[FileEdit], related: Sequence[Location]
) -> Found[FileEdit]:
    """Some servers rename a method without its overrides, though they can list them."""
    listed = (await ctx.snapshot()).entries
    for override in (await queries.implementations(ctx, target.location)).items[:_MAX_OVERRIDES]:
        if override in related and override.path in listed and override not in Edited(files.items):
            more, joined = await edits.rename(ctx, override, new), dict[Source | None, FileEdit]()
            for file in (*files.items, *more.items):
                known = joined.get(file.source, file)
                joined[file.source] = known._replace(edits=unique((*known.edits, *file.edits)))
            files = files.with_items(joined.values(), *more.gaps)
    return files

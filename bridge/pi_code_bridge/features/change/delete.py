"""Deletes symbols or a file that nothing uses, with the imports that only they needed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...analysis.catalog import Catalog, facts_of
from ...analysis.hierarchy import hierarchy_of
from ...analysis.inference import Inference
from ...analysis.namespaces import Namespaces
from ...analysis.occurrences import Occurrence, occurrences_of
from ...analysis.references import Reference, References, references
from ...core.edits import FileEdit
from ...core.errors import BridgeError
from ...core.found import Found, merged, unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source, Span
from ...core.symbols import Target
from ...core.words import some
from ...syntax import modules, splicing
from ...syntax.conventions import conventions_of
from ...syntax.imports import resolve_import
from ...syntax.readings import is_in_path
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_built, is_documentation
from . import by_name
from .plans import Proposal
from .reflection import listed_by_name
from .rename.strings import with_strings
from .sites import Choice
from .stored import stored_by_name
from .writer import require_own


async def delete_symbols(
    ctx: Context, targets: Sequence[Target], include: Sequence[str], scope: str | None
) -> Proposal:
    choice, hierarchy = Choice(ctx, include, scope), await hierarchy_of(ctx)
    for source, symbol in targets:
        if symbol not in (await facts_of(ctx, source)).symbols:
            raise BridgeError(f"{symbol.name} is a parameter or local variable. Use signature, or edit it.")
    found = [await references(ctx, target) for target in targets]
    doomed = unique(one for target, its in zip(targets, found, strict=True) for one in (target, *its.twins))
    doomed = tuple(one for one in doomed if not any(_holds(other, one.location) for other in doomed if other != one))
    choice.require_matched(found)

    uses, listed, doubtful, left, gaps = list[Location](), list[Location](), list[Reference](), [], []
    for target, its in zip(targets, found, strict=True):
        its = await with_strings(ctx, Inference(hierarchy), target, its)
        outside = (row for row in its.items if not any(_holds(one, row.location) for one in doomed))
        # A comment or an example that names it is no use.
        rows = [row for row in outside if row.certainty != "definition" and not await _in_comment(ctx, row.location)]
        sites = choice.sites(replace(its, items=rows))
        for row in sites.rows.items:
            is_listed = row.confirmed and await in_thread(_only_lists, hierarchy.namespaces, row)
            (listed if is_listed else uses).append(row.location)
        doubtful += sites.doubtful
        left += [(at, why) for at, why in sites.left if not any(_holds(one, at) for one in doomed)]
        gaps += [*sites.rows.gaps, *await by_name.outside_callers(ctx, hierarchy, target, its)]
        gaps += await in_thread(stored_by_name, ctx, Inference(hierarchy), target)
        gaps += await _relied_on(ctx, target, its, doomed)
        gaps += await in_thread(listed_by_name, Inference(hierarchy), target)
    files = await in_thread(_files, hierarchy.namespaces, doomed, [] if uses else listed)
    return Proposal(
        f"delete {some([target.symbol.qualified for target in targets])}",
        Found(
            files,
            unique(gaps),
            merged(found).servers,
        ),
        () if uses or not any(map(by_name.is_member, targets)) else None,
        targets[0].symbol.name if len(targets) == 1 else "",
        mentions=by_name.prose_of(left),
        doubtful=doubtful,
        left=left if len(targets) == 1 else None,
        broken=uses,
        is_accounted=True,
    )


def _holds(definition: Target, at: Location) -> bool:
    return definition.source == at.source and definition.symbol.span.covers(at.span)


async def _in_comment(ctx: Context, at: Location) -> bool:
    facts = await facts_of(ctx, at.source)
    is_prose = not facts.in_code(at.span.start) and not facts.string_at(at.span.start)
    return is_prose and not conventions_of(at.path).doctests


async def _relied_on(ctx: Context, target: Target, found: References, doomed: Sequence[Target]) -> list[Gap]:
    kept = [one for one in found.family if not any(_holds(gone, one.location) for gone in doomed)]
    gaps = list(gaps_at("has_family", (one.location.place for one in kept)))
    if splicing.numbers_the_next(target, await facts_of(ctx, target.source)):
        gaps.append(Gap("renumbers", subject=target.symbol.name))
    if any(caller.how == "autouse" for caller in found.callers):
        gaps.append(Gap("runs_unnamed", subject=target.symbol.name))
    return gaps


def _only_lists(namespaces: Namespaces, row: Reference) -> bool:
    """An entry of an import or of a list of exports, which can go with the symbol."""
    source, span = row.location
    if any(entry.span.covers(span) for one in modules.statements(source) for entry in one.entries):
        return True
    is_export = any(one.span.covers(span) for one in namespaces.scopes(source).facts.exports)
    return is_export and splicing.without_listed_name(source, span) is not None


def _files(namespaces: Namespaces, doomed: Sequence[Target], listed: Sequence[Location]) -> list[FileEdit]:
    spans: dict[Source, list[Span]] = defaultdict(list)
    for at in (*(one.location for one in doomed), *listed):
        spans[at.source].append(at.span)
    files = []
    for before, own in spans.items():
        after = before
        # From the end, so that each place is still where it was.
        for span in sorted(own, reverse=True):
            after = _without(namespaces.catalog, after, span)
        after = _without_type_variables(namespaces, before, after)
        if after.data.strip() and modules.statements(after):
            unused = [one.bound for one in modules.unused_imports(before, after)]
            after = modules.without_unused_imports(
                before, after, [n for n in unused if _is_taken_from(namespaces, before, n)]
            )
        files.append(FileEdit(before, before.path, modules.edits_between(before, after)))
    return files


def _without_type_variables(namespaces: Namespaces, before: Source, after: Source) -> Source:
    """Those that only the deleted code used. One can be the default of another, so the last goes first."""
    catalog, rules = namespaces.catalog, conventions_of(before.path)

    def is_used(source: Source, name: str) -> bool:
        own = [one.span for one in catalog.facts(source).symbols if one.qualified == name]
        return any(not any(span.covers(use.span) for span in own) for use in modules.uses(source, [name]))

    for symbol in reversed(catalog.facts(after).symbols):
        name = symbol.qualified
        if symbol.parents or not rules.is_type_variable(after, symbol.span) or is_used(after, name):
            continue
        if is_used(before, name) and not _is_taken_from(namespaces, before, name):
            after = _without(catalog, after, symbol.name_span)
    return after


def _without(catalog: Catalog, source: Source, name: Span) -> Source:
    facts = catalog.facts(source)
    for entry in (entry for one in modules.statements(source) for entry in one.entries if entry.span.covers(name)):
        return modules.remove_import(source, entry.imported, name.start)
    if symbol := next((one for one in facts.symbols if one.name_span == name), None):
        return modules.edited(source, [splicing.removal(Target(source, symbol), facts)])
    return modules.edited(source, filter(None, [splicing.without_listed_name(source, name)]))


def _is_taken_from(namespaces: Namespaces, home: Source, name: str) -> bool:
    """Another file may get the name through this one: by an import, as an attribute or by a dotted string."""
    language, stem = language_of(home.path), os.path.basename(home.path).partition(".")[0]
    if not language or not language.dotted:
        return False
    stem = os.path.basename(os.path.dirname(home.path)) if stem == "__init__" else stem
    for source in namespaces.snapshot.containing(name.encode(), None, language.family).items:
        naming = (
            one
            for one in namespaces.scopes(source).facts.imports
            if any(there in (name, "*") for there, _ in one.names)
        )
        is_imported = any(home.path in resolve_import(namespaces.snapshot, source, one) for one in naming)
        if source != home and (is_imported or source.holds(f"{stem}.{name}".encode())):
            return True
    return False


async def delete_file(ctx: Context, given: str, include: Sequence[str], scope: str | None) -> Proposal:
    if os.path.islink(os.path.join(ctx.cwd, given)) or os.path.isdir(ctx.existing(given)):
        raise BridgeError(f"{given} is a folder or a symlink, and delete takes symbols or one plain file.")
    source, choice = await ctx.source(given), Choice(ctx, include, scope)
    await in_thread(require_own, ctx, [source.path])
    facts, language, name = await facts_of(ctx, source), language_of(source.path), os.path.basename(source.path)
    tops = [Target(source, one) for one in facts.symbols if not one.local and not one.depth and not one.secondary]
    # Its importers are looked for by the plan. These are the uses that need no import.
    found = [await references(ctx, one) for one in tops] if language and language.implicit else []
    found.append(await _naming_file(ctx, source))
    choice.require_matched(found)
    sites = [choice.sites(replace(its, items=[r for r in its.items if r.location.source != source])) for its in found]
    uses = [row.location for one in sites for row in one.rows.items if row.certainty != "definition"]
    rules = conventions_of(source.path)
    gaps = [
        Gap("called_by_language", subject=one.symbol.name)
        for one in tops
        if one.symbol.body and rules.is_entry_point(one.symbol.name)
    ]
    if language and (name.startswith("__") or (language.fixtures and name == language.fixtures.shared_file)):
        gaps.append(Gap("called_by_language", subject=name))
    return Proposal(
        f"delete {ctx.relative(source.path)}",
        Found([FileEdit(source, None)], unique((*gaps, *(gap for one in sites for gap in one.rows.gaps)))),
        (),
        name.partition(".")[0] or name,
        doubtful=[row for one in sites for row in one.doubtful],
        broken=uses,
        is_accounted=True,
    )


async def _naming_file(ctx: Context, source: Source) -> References:
    """Strings and settings that may be a path to it, or its dotted name."""
    name = os.path.basename(source.path)
    words = await occurrences_of(ctx, name.partition(".")[0] or name, source.path)

    def may_name_it(word: Occurrence) -> bool:
        at, language = word.location, language_of(word.location.path)
        is_module = word.in_import and family_of(at.path) == family_of(source.path)
        if is_module or is_built(path := ctx.project_path(at.path)) or is_documentation(path):
            return False
        if language and language.keywords and not word.facts.string_at(at.span.start):  # code, as against markup
            return False
        return is_in_path(at)

    named = await in_thread(lambda: list(filter(may_name_it, words.items)))
    return References([Reference(word.location, "heuristic", "use", None, "possible") for word in named], words.gaps)

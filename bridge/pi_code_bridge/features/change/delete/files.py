"""Deletes a file that nothing imports, uses or names."""

import os
from collections.abc import Sequence
from dataclasses import replace

from ....analysis.catalog import facts_of
from ....analysis.loaders import computed_loaders
from ....analysis.namespaces import namespaces_of
from ....analysis.occurrences import Occurrence, occurrences_of
from ....analysis.references import Reference, References, references
from ....core.edits import FileEdit
from ....core.errors import BridgeError
from ....core.found import Found, unique
from ....core.gaps import Gap, gaps_at
from ....core.source import Source
from ....core.symbols import Target
from ....syntax.conventions import conventions_of
from ....syntax.moving.dotted_names import stands_for_module
from ....syntax.readings import is_in_path
from ....workspace.context import Context, in_thread
from ....workspace.languages import family_of, language_of
from ....workspace.paths import is_built, is_documentation
from ..plans import Proposal
from ..sites import Choice
from ..writer import require_own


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
        if one.symbol.body and rules.is_entry_point(one.symbol.name, ctx.project_path(source.path))
    ]
    if language and (name.startswith("__") or (language.fixtures and name == language.fixtures.shared_file)):
        gaps.append(Gap("called_by_language", subject=name))
    loaders = await in_thread(list, computed_loaders(await namespaces_of(ctx), source))
    gaps += gaps_at("may_be_loaded", (at.place for at in loaders))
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
        return is_in_path(at) or (family_of(source.path) == "python" and stands_for_module(*at))

    named = await in_thread(lambda: list(filter(may_name_it, words.items)))
    return References([Reference(word.location, "heuristic", "use", None, "possible") for word in named], words.gaps)

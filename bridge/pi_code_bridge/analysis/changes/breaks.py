"""What a change leaves broken, as far as names and signatures show. It needs no type checker."""

from collections.abc import Iterator, Sequence

from ...core.found import Found, merged
from ...core.gaps import Gap
from ...core.symbols import CALLABLE_KINDS, Target
from ...workspace.context import Context, in_thread
from ...workspace.languages import language_of
from ...workspace.paths import is_built, is_test
from ..hierarchy import hierarchy_of
from ..inference import Inference
from ..lookups import may_compute
from ..mentioning import names_any
from ..occurrences import hiding_uses
from .classes import lost_by_classes, with_properties_as_values
from .files import FileChange, gone_and_arrived
from .imported import unused_imports, uses_of_lost_names
from .importers import imports_of
from .misfits import Misfits
from .records import HIDE_USES, Break
from .removals import uses_of_removed
from .results import takers_of_result, with_other_results
from .symbols import ParsedChange, parsed_changes
from .versions import with_versions

MAX_TRACED = 50


async def breaks(ctx: Context, changes: Sequence[FileChange]) -> Found[Break]:
    """In the project as it is after the changes, which need not be on disk. Nothing that was broken before is listed.

    An item that is only `possible` has no gap: the caller knows whether a type checker has settled it.
    """
    parsed = await parsed_changes(ctx, changes)
    found = await breaks_in(ctx, parsed.items)
    return found.with_items(found.items, *parsed.gaps)


async def breaks_in(ctx: Context, parsed: Sequence[ParsedChange]) -> Found[Break]:
    """The same, for a caller that has parsed the changes."""
    changes = [one.file for one in parsed]
    versions = {change.old_path: None for change in changes if change.old_path and change.kind != "modified"}
    ctx = await with_versions(ctx, {**versions, **{c.path: c.after for c in changes if c.after}})
    lost_paths, new_paths = gone_and_arrived(changes)
    orphans = await imports_of(ctx, lost_paths, new_paths)
    own = [one for one in parsed if language_of(one.file.path) and not is_built(ctx.project_path(one.file.path))]
    # What a syntax error hides is not removed.
    files = with_properties_as_values([one for one in own if one.before.broken or not one.after.broken])
    inference = Inference(await hierarchy_of(ctx))
    earlier = await in_thread(lambda: dict(pair for one in files for pair in _resigned(one)))
    removed, unsearched = await _removed(ctx, files)
    by_path, orphaned = {change.path: change for change in changes}, {at.path for at in orphans.items}

    parts = [orphans.with_items(Break("orphan", at, "") for at in orphans.items), Found((), unsearched)]
    traced = sorted([*earlier, *removed], key=lambda one: is_test(ctx.project_path(one.source.path)))
    for target in traced[:MAX_TRACED]:
        if target in earlier:
            parts.append(await (await in_thread(Misfits, inference, target, earlier, by_path)).find(ctx))
        else:
            uses = await uses_of_removed(ctx, inference, file := removed[target], target)
            parts.append(uses.with_items(use for use in uses.items if file.after or use.location.path not in orphaned))
    resized = await in_thread(lambda: [pair for one in files for pair in with_other_results(inference, one)])
    parts += [await takers_of_result(ctx, inference, *pair, by_path) for pair in resized[:MAX_TRACED]]
    if gone := [change for change in changes if change.old_path in lost_paths]:
        from .named_files import naming_gone_files  # the editing of imports is slow to import

        parts.append(await in_thread(naming_gone_files, inference.namespaces, gone))
    for one in files:
        parts += [await uses_of_lost_names(ctx, inference, one), Found(await unused_imports(ctx, inference, one))]
    parts.append(await in_thread(lost_by_classes, inference, own))

    found, most = merged(parts), max(len(traced), len(resized))
    gaps = [Gap("traced_in_part", number=most, limit=MAX_TRACED)] if most > MAX_TRACED else []
    first = {one.location: one for one in reversed(found.items)}
    return found.with_items(sorted(first.values(), key=_order), *gaps)


def _order(one: Break) -> tuple[object, ...]:
    return one.certainty == "possible", one.severity, one.location.path, one.location.span


def _resigned(parsed: ParsedChange) -> Iterator[tuple[Target, Target]]:
    """Each function with a new signature, and its old self. A removed overload leaves its calls to another."""
    before, after = parsed.file.before, parsed.file.after
    for how, target, old in parsed.symbols:
        if target.symbol.kind not in CALLABLE_KINDS or not (before and after):
            continue
        if how == "signature" and old:
            yield target, Target(before, old)
        elif how == "removed":
            others = (one for one in parsed.after.symbols if one.qualified == target.symbol.qualified)
            if other := next((one for one in others if not one.secondary), None):
                yield Target(after, other), target


async def _removed(ctx: Context, files: Sequence[ParsedChange]) -> tuple[dict[Target, FileChange], tuple[Gap, ...]]:
    """The removed symbols whose names still stand somewhere or may be computed, and the gaps of that search."""
    snapshot, gaps = await ctx.snapshot(), list[Gap]()

    def may_be_missed(target: Target) -> bool:
        symbol, language = target.symbol, language_of(target.source.path)
        if symbol.secondary or not language:
            return False
        if symbol.kind == "constructor" or (symbol.parents and language.is_special(symbol.name)):
            return False  # the language has one of its own
        holding = snapshot.containing(symbol.name.encode(errors="replace"), code=False)
        gaps.extend(hiding_uses(ctx, holding.gaps, target.source.path))
        is_named = any(names_any(source, [symbol.name]) for source in holding.items)
        return is_named or any(may_compute(snapshot, language, symbol.name))

    gone = {change.target: one.file for one in files for change in one.symbols if change.how == "removed"}
    missed = await in_thread(lambda: {target: file for target, file in gone.items() if may_be_missed(target)})
    return missed, tuple(gap for gap in gaps if gap.kind in HIDE_USES)

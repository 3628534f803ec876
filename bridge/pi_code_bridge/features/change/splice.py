"""Replaces a definition with the caller's source, or inserts source after one."""

from collections.abc import Sequence

from ...analysis.catalog import facts_of
from ...analysis.changes.breaks import breaks
from ...analysis.changes.files import FileChange
from ...analysis.references import references
from ...core.edits import FileEdit, TextEdit
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.source import Location, Source
from ...core.symbols import Facts, Symbol, Target
from ...syntax import splicing
from ...syntax.modules import edited
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from .clashes import taken
from .plans import Proposal, require_fitting


async def replace(ctx: Context, target: Target, text: str) -> Proposal:
    facts = await _require_definition(ctx, target, text)
    edit = await in_thread(splicing.replaced, target, facts, text)
    after = await in_thread(_sound, ctx, target, [[edit]], text)
    file, new = FileEdit(target.source, target.source.path, (edit,)), await facts_of(ctx, after)
    _require_no_duplicate(ctx, target.source, facts, new)
    kept = {
        one.name for symbol in new.symbols if symbol.qualified == target.symbol.qualified for one in symbol.decorators
    }
    notes = [f"the new source has no @{one.name}" for one in target.symbol.decorators if one.name not in kept]
    broken = await breaks(ctx, [FileChange.between(target.source, after)])
    errors = [one for one in broken.items if one.severity == "error"]
    sure = [one.location for one in errors if one.certainty not in ("likely", "possible")]
    sure += await _takers_of_lost_default(ctx, target, facts, new)
    return Proposal(
        f"replace {target.symbol.qualified}",
        Found([file]),
        broken=sure,
        notes=notes,
        is_accounted=len(sure) == len(errors) and not broken.gaps,
    )


async def _takers_of_lost_default(ctx: Context, target: Target, before: Facts, after: Facts) -> list[Location]:
    """Where the new source leaves out `export default`."""
    had, has = (any(one.name == "default" for one in facts.exports) for facts in (before, after))
    rows = (await references(ctx, target)).items if had and not has else ()
    return [row.location for row in rows if row.confirmed and row.location.source != target.source]


async def insert(ctx: Context, target: Target, text: str) -> Proposal:
    facts = await _require_definition(ctx, target, text)
    ways = await in_thread(lambda: list(splicing.insertions(target, text)))
    after = await in_thread(_sound, ctx, target, ways, text)
    _require_no_duplicate(ctx, target.source, facts, await facts_of(ctx, after))
    edits = next(way for way in ways if edited(target.source, way) == after)
    file = FileEdit(target.source, target.source.path, tuple(edits))
    # A new member can break the types that extend or implement its own.
    at_risk = None if target.symbol.parents else ()
    return Proposal(f"insert after {target.symbol.qualified}", Found([file]), at_risk, is_accounted=True)


async def _require_definition(ctx: Context, target: Target, text: str) -> Facts:
    require_fitting(text, target.source)
    if target.symbol not in (facts := await facts_of(ctx, target.source)).symbols:
        raise BridgeError(f"{target.symbol.name} is defined inside a function. Give the definition around it.")
    return facts


def _sound(ctx: Context, target: Target, ways: Sequence[list[TextEdit]], text: str) -> Source:
    for edits in ways:
        if not splicing.breaks_syntax(target, edits, text):
            return edited(target.source, edits)
    raise BridgeError(f"Refused: the new source has a syntax error in {ctx.relative(target.source.path)}.")


def _require_no_duplicate(ctx: Context, source: Source, before: Facts, after: Facts) -> None:
    """Where a second definition silently takes the place of the first."""
    language = language_of(source.path)

    def plain(facts: Facts, name: str) -> list[Symbol]:
        named = (one for one in facts.symbols if one.qualified == name and not one.local and not one.secondary)
        return [one for one in named if one.body and one.kind != "impl"]

    for symbol in before.symbols if language and not language.overloads else ():
        was, now = plain(before, symbol.qualified), plain(after, symbol.qualified)
        if was and len(now) > len(was) and not any(one.decorators for one in now):
            raise taken(ctx, symbol.name, Location(source, was[0].name_span))
    for imported in before.imports if family_of(source.path) == "javascript" else ():
        is_passed_on = source.data.startswith(b"export", imported.span.start)
        for _, name in () if is_passed_on else imported.names:
            if plain(after, name) and not plain(before, name):
                raise taken(ctx, name, Location(source, imported.span))

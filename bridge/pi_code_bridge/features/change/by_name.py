"""What relies on a symbol's name without being a use of it: the language, libraries and test runners."""

from collections.abc import Sequence

from ...analysis.catalog import facts_of
from ...analysis.hierarchy import Hierarchy, family_of_member
from ...analysis.inference import Inference
from ...analysis.library import Libraries
from ...analysis.references import Other, References
from ...analysis.templates import in_templates
from ...core.edits import FileEdit, TextEdit
from ...core.found import unique
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Span
from ...core.symbols import TYPE_KINDS, Target
from ...syntax.conventions import EMPTY_BASES, conventions_of
from ...syntax.splicing import with_comment
from ...syntax.surroundings import calls_its_base
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_stub, is_test
from .asked_methods import library_interfaces
from .handed_out import taken_from_a_table
from .protocols import is_looked_for
from .reflection import run_by_name
from .spellings import spelled_otherwise
from .takers import is_in_literal_handed_on, library_given


async def outside_callers(ctx: Context, hierarchy: Hierarchy, target: Target, found: References) -> list[Gap]:
    """Why code that is not the project's may call it by this name. Tests are left to `stays_a_test`."""
    symbol, language = target.symbol, language_of(target.source.path)
    name, member = symbol.name, symbol.is_member
    gaps = [Gap("overrides_library", subject=one.name) for one in found.callers if one.how == "override"]
    gaps += [Gap("registered", subject=one.name) for one in found.callers if one.how == "decorator"]
    is_implied = symbol.kind == "constructor" or (member and language and language.is_special(name))
    if is_implied or await in_thread(is_looked_for, Inference(hierarchy), target):
        return [Gap("called_by_language", subject=name)]
    gaps += await in_thread(_unwritten_uses, Inference(hierarchy), target, found)
    if await in_thread(_is_linked, hierarchy, target, found):
        gaps.append(Gap("linked_by_name", subject=name))
    if member and not gaps and not any(one.how == "test" for one in found.callers):
        gaps += await _library_bases(ctx, hierarchy, target, found)
    return gaps


def _unwritten_uses(inference: Inference, target: Target, found: References) -> list[Gap]:
    name, rows = target.symbol.name, {row.location for row in found.items}
    keys = unique(at.place for at in taken_from_a_table(inference, target) if at not in rows)
    gaps = [*spelled_otherwise(inference, target), *gaps_at("read_by_name", keys, name)]
    if not _is_used(found) and is_in_literal_handed_on(inference, target):
        gaps.append(Gap("unused_with_library_base", subject=name, detail="whatever is given its object"))
    return gaps


def _is_used(found: References) -> bool:
    return any(row.confirmed and row.certainty != "definition" for row in found.items)


async def unwritten_callers(ctx: Context, inference: Inference, target: Target, found: References) -> list[Gap]:
    """For a deletion: the libraries, templates and lookups that may find a member which no code names."""
    symbol, gaps = target.symbol, template_uses(ctx, target, found)
    if symbol.kind != "method" or _is_used(found):
        return gaps
    if calls_its_base(*target) and len(found.family) < 2 and not found.callers:
        gaps.append(Gap("overrides_library", subject=f"a base's {symbol.name}"))
    lookups = await in_thread(list, run_by_name(inference, target, is_called=False))
    gaps += gaps_at("read_by_name", unique(at.place for at in lookups), symbol.name)
    return gaps + await library_callers(ctx, inference, [target], found, is_unused=True)


def template_uses(ctx: Context, member: Target, found: References) -> list[Gap]:
    return list(gaps_at("evaluated", unique(at.place for at in in_templates(ctx, member, found))))


async def library_callers(
    ctx: Context, inference: Inference, family: Sequence[Target], found: References, is_unused: bool
) -> list[Gap]:
    """A library asks for the method through an interface, or is given an object on which nothing else calls it."""
    method = family[0]
    may_be_asked = found.servers and conventions_of(method.source.path).asks_for_methods
    if may_be_asked and (gaps := await library_interfaces(ctx, [one.location for one in family])):
        return gaps
    library = await in_thread(library_given, inference, method) if is_unused else None
    return [Gap("unused_with_library_base", subject=method.symbol.name, detail=library)] if library else []


def _is_linked(hierarchy: Hierarchy, target: Target, found: References) -> bool:
    """It is offered to another language, or only declared here."""
    source, symbol = target
    header = Span(
        with_comment(target, hierarchy.namespaces.catalog.facts(source)).start, (symbol.body or symbol.name_span).start
    )
    is_declared_only = family_of(source.path) in ("c", "rust") and symbol.kind == "function" and not symbol.parents
    is_declared_only = is_declared_only and not any(one.symbol.body for one in (target, *found.family))
    is_ours_to_describe = is_stub(source.path) and bool(found.twins)
    return is_declared_only or (not is_ours_to_describe and conventions_of(source.path).is_linked(source, header))


async def _library_bases(ctx: Context, hierarchy: Hierarchy, target: Target, found: References) -> list[Gap]:
    """A base that cannot be read may have the member. One that can may still call it by a computed name."""
    rules, listed = conventions_of(target.source.path), hierarchy.namespaces.snapshot.entries
    if not rules.may_override(target.symbol):
        return []
    heirs = (await family_of_member(hierarchy, target))[0].heirs
    unread = await in_thread(lambda: [at.text for heir in heirs for at in hierarchy.unknown_bases(heir)])
    read = [one.symbol.name for heir in heirs for one in hierarchy.lineage(heir) if one.source.path not in listed]
    if knowing := [base for base in unread if rules.is_member_of_base(base, target.symbol.name)]:
        return [Gap("overrides_library", subject=f"{knowing[0]}.{target.symbol.name}")]
    bases = [base for base in (*unread, *read) if not rules.is_plain_base(base)]
    if bases and not _is_used(found):
        return [Gap("unused_with_library_base", subject=target.symbol.name, detail=bases[0])]
    if bases and rules.may_be_a_handler(target.symbol):
        return [Gap("named_for_base", subject=target.symbol.name, detail=bases[0])]
    unread = [base for base in unread if base not in EMPTY_BASES]
    if unread and target.symbol.name[:1] not in "_#":
        presence = await ctx.workspace.service(Libraries).presence(ctx, target)
        bases = (
            unread if presence.is_known or presence.is_everyday else [b for b in unread if not rules.is_plain_base(b)]
        )
        if bases and not presence.rules_out(None) and not found.servers:
            return [Gap("base_unread", subject=target.symbol.name, detail=bases[0])]
    return []


async def stays_a_test(ctx: Context, target: Target, new: str) -> list[Gap]:
    """Runners find tests by their names."""
    source, symbol = target
    renamed = FileEdit(source, source.path, (TextEdit(symbol.name_span, new.encode()),)).result() or source
    if not is_test(ctx.project_path(source.path)):
        return []
    before, after = len((await facts_of(ctx, source)).tests), len((await facts_of(ctx, renamed)).tests)
    is_suite = symbol.kind in TYPE_KINDS and not symbol.bases and symbol.name.startswith("Test")
    if after < before or (is_suite and not new.startswith("Test")):
        return [Gap("no_longer_a_test", subject=new)]
    return []


def prose_of(left: Sequence[tuple[Location, Other]]) -> list[Location]:
    return [at for at, other in left if other.reason in ("comment", "string", "text", "markup", "language", "built")]

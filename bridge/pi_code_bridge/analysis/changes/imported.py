"""What a change does to imports: names that are no longer imported or exported, and imports with no use left."""

from collections.abc import Iterator

from ...core.found import Found, merged
from ...core.source import Location, Source
from ...core.symbols import Facts, Import
from ...syntax.literals import content_of, dotted_path
from ...syntax.surroundings import words_in
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from ..inference import Inference
from ..lookups import looked_up_on
from ..namespaces import Module, Namespaces
from ..occurrences import Occurrence, hiding_uses, occurrences_of
from .records import HIDE_USES, Break
from .removals import unbound_uses, unknown_to_servers
from .symbols import ParsedChange


def _bound_names(namespaces: Namespaces, source: Source, facts: Facts) -> dict[str, Import]:
    bound: dict[str, Import] = {}
    for statement in facts.imports:
        names = [here for _, here in statement.names if here not in ("*", "_")]
        if not statement.names:
            words = (source.text(span) for span in words_in(source, statement.span))
            names = [word for word in words if namespaces.imported(source, word, statement)]
        bound |= dict.fromkeys(names, statement)
    return bound


async def uses_of_lost_names(ctx: Context, inference: Inference, parsed: ParsedChange) -> Found[Break]:
    """Of the names that a file no longer imports, or no longer exports."""
    before, after, namespaces = parsed.file.before, parsed.file.after, inference.namespaces
    language = language_of(parsed.file.path)
    if not (before and after and language) or language.implicit:
        return Found()

    def lost() -> tuple[list[str], list[str]]:
        bound = _bound_names(namespaces, after, parsed.after)
        imports = [name for name in _bound_names(namespaces, before, parsed.before) if name not in bound]
        imports = [name for name in imports if not namespaces.in_file(after, name)]
        # A list of exports only limits `import *` there.
        exports = set() if language.dotted else {one.name for one in parsed.before.exports}
        exports -= {one.name for one in parsed.after.exports}
        exports -= {change.target.symbol.name for change in parsed.symbols if change.how == "removed"}
        return imports, sorted(name for name in exports if not namespaces.imported(after, name))

    imports, exports = await in_thread(lost)
    # The language itself may have the name, as Python has `open`.
    own = await in_thread(
        lambda: [
            Break("removed", at, name, "likely") for name in imports for at in unbound_uses(inference, after, name)
        ]
    )
    parts = [await unknown_to_servers(ctx, Found(own))]
    for name in dict.fromkeys((*imports, *exports)):
        taken = await _taken_from(ctx, inference, after, name)
        parts.append(taken.with_items(Break("removed", at, name) for at in taken.items))
        if language.dotted:
            words = (await occurrences_of(ctx, name, after.path)).items
            patches = await in_thread(list, (one.location for one in words if _is_patched(inference, one, after)))
            parts.append(Found([Break("removed", at, name, "likely") for at in patches]))
    return merged(parts)


def _is_patched(inference: Inference, match: Occurrence, module: Source) -> bool:
    """A string asks the module for the name, as `patch("module.name")` and `patch.object(module, "name")` do."""
    source, span = match.location
    if family_of(source.path) != family_of(module.path) or not (literal := match.facts.string_at(span.start)):
        return False
    content, values = content_of(source, literal), list[object]()
    if content == span:
        receiver = looked_up_on(inference.namespaces, language_of(source.path), source, literal)
        values += inference.values(source, receiver, span.start) if receiver else ()
    elif (path := dotted_path(source, span)) and path[1] == content:
        values.append(inference.namespaces.module(source, ".".join(path[0]), literal))
    ours = [value for value in values if isinstance(value, Module) and value.paths == (module.path,)]
    return bool(ours) and not inference.namespaces.inside(ours[0], match.location.text)


async def _taken_from(ctx: Context, inference: Inference, source: Source, name: str) -> Found[Location]:
    """Where other files get the name from this one."""

    def takes(match: Occurrence) -> bool:
        user, span = match.location
        if statement := match.statement:
            module = inference.namespaces.module(user, statement.module, statement.span)
            return any(there == name for there, _ in statement.names) and module.paths == (source.path,)
        receiver = inference.catalog.uses(user, (span,))[span].receiver if match.is_member else ()
        values = inference.values(user, receiver, span.start)
        return any(isinstance(value, Module) and value.paths == (source.path,) for value in values)

    found, family = await occurrences_of(ctx, name, source.path), family_of(source.path)
    others = (one for one in found.items if one.in_code and family_of(one.location.path) == family)
    taken = await in_thread(lambda: [one.location for one in others if takes(one) and not _is_module(inference, one)])
    gaps = (gap for gap in hiding_uses(ctx, found.gaps, source.path) if gap.kind in HIDE_USES)
    # Only code of the same language imports a name.
    return Found(taken, tuple(g for g in gaps if g.kind != "files_not_read" or family in map(family_of, g.places)))


def _is_module(inference: Inference, match: Occurrence) -> bool:
    """`from package import module` needs nothing of the package's own file."""
    statement, (source, _) = match.statement, match.location
    meanings = inference.namespaces.imported(source, match.location.text, statement) if statement else ()
    return any(isinstance(one, Module) for one in meanings)


async def unused_imports(ctx: Context, inference: Inference, parsed: ParsedChange) -> list[Break]:
    """Those that had a use before. One that never had any may be there for its effect."""
    before, after = parsed.file.before, parsed.file.after
    if not (before and after) or parsed.after.broken:
        return []

    def unused() -> Iterator[Break]:
        from ...syntax.modules import used_names  # its package is slow to import

        bound = _bound_names(inference.namespaces, after, parsed.after)
        idle = bound.keys() - {one.name for one in parsed.after.exports} - used_names(after, parsed.after, bound)
        for name in sorted(used_names(before, parsed.before, idle), key=lambda name: bound[name].span):
            words = [span for span in words_in(after, bound[name].span) if after.text(span) == name]
            at = Location(after, words[-1] if words else bound[name].span)
            yield Break("unused_import", at, name, severity="warning", extent=bound[name].span)

    found = await in_thread(lambda: list(unused()))
    takers = {one: await _taken_from(ctx, inference, after, one.subject) for one in found}
    return [one for one, taken in takers.items() if not (taken.items or taken.gaps)]

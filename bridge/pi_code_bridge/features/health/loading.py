"""Imports that satisfy a type checker and fail when the program runs."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from ...analysis.changes.records import Break
from ...analysis.changes.symbols import ParsedChange
from ...analysis.namespaces import Namespaces, namespaces_of
from ...analysis.references import Certainty
from ...core.found import Found, merged
from ...core.source import Location, Source, Span
from ...syntax.modules import Imported, statements, uses
from ...syntax.modules.python_names import is_evaluated
from ...syntax.modules.top_level import top_level_of
from ...syntax.moving.moves import with_files
from ...syntax.names import occurrences
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of
from ..change.move.cycles import Failure, new_failure
from ..change.move.loads import modules_reached, modules_run_by


async def failing_imports(ctx: Context, files: Sequence[ParsedChange]) -> Found[Break]:
    now = await namespaces_of(ctx)

    def find() -> Found[Break]:
        sound = [one for one in files if one.file.after and not (one.after.broken or one.after.problem)]
        python, scripts = ([one for one in sound if family_of(one.file.path) == f] for f in ("python", "javascript"))
        parts = [_cycles(now, files, python), _cycles(now, files, scripts)]
        return merged([*parts, Found([found for one in python for found in _imported_for_types(one)])])

    return await in_thread(find)


def _order_of_loading(source: Source | None, definitions: Sequence[Span]) -> list[tuple[Imported, int]]:
    """Each import that runs as the file loads, with the number of definitions above it."""
    running = (one for one in statements(source) if not one.function) if source else ()
    return [
        (entry.imported, sum(span.start < one.span.start for span in definitions))
        for one in running
        for entry in one.entries
        if not entry.imported.type_only
    ]


def _loads_otherwise(one: ParsedChange) -> bool:
    was, now = ([symbol.span for symbol in facts.symbols if not symbol.depth] for facts in (one.before, one.after))
    return _order_of_loading(one.file.before, was) != _order_of_loading(one.file.after, now)


def _cycles(now: Namespaces, files: Sequence[ParsedChange], family: Sequence[ParsedChange]) -> Found[Break]:
    changed = [
        one for one in family if top_level_of(one.file.path) and not one.before.problem and _loads_otherwise(one)
    ]
    loaded_by = cache(partial(modules_run_by, now))
    paths = [one.file.path for one in changed if one.file.path in modules_reached(one.file.path, loaded_by)]
    if not (paths and (top := top_level_of(paths[0]))):
        return Found()
    earlier = filter(None, (one.file.before for one in files))
    before = with_files(now.snapshot, earlier, (one.file.new_path for one in files if one.file.new_path))
    # A new file is held to what the second of these could do.
    failures = new_failure(Namespaces(now.catalog, before), now, top, [*paths, paths[0]])
    return failures.with_items(found for one in failures.items for found in _as_break(now, one))


def _as_break(namespaces: Namespaces, failure: Failure) -> Iterator[Break]:
    """It is `likely`, since the program may never start with the module that makes it fail."""
    if reader := namespaces.source(failure.reader):
        facts = namespaces.scopes(reader).facts
        span = next((one for one in occurrences(reader, failure.name) if facts.in_code(one.start)), Span(0, 0))
        route = " -> ".join(map(namespaces.snapshot.project_path, failure.route))
        certainty: Certainty = "possible" if failure.is_late else "likely"
        yield Break("cycle", Location(reader, span), failure.name, certainty, parameter=route)


def _imported_for_types(parsed: ParsedChange) -> Iterator[Break]:
    """The first new use that runs, of each name that only `if TYPE_CHECKING` imports."""
    before, after = parsed.file.before, parsed.file.after
    if not after or after.path.endswith(".pyi"):
        return
    older = {(at.text, before.line_text(at.line).strip()) for at in _run_without_import(before)} if before else set()
    defined = {symbol.name for symbol in parsed.after.symbols if not symbol.parents}
    for at in _run_without_import(after):
        if at.text not in defined and (at.text, after.line_text(at.line).strip()) not in older:
            defined.add(at.text)
            yield Break("type_only", at, at.text, "likely")


def _run_without_import(source: Source) -> Iterator[Location]:
    found = statements(source) if source.holds(b"TYPE_CHECKING") else ()
    imports = [(entry.imported, one.function) for one in found for entry in one.entries]
    running = [(imported.bound, function) for imported, function in imports if not imported.type_only]
    for use in uses(source, {imported.bound for imported, _ in imports if imported.type_only} - {""}):
        is_bound = any(name == use.name and (not function or function.covers(use.span)) for name, function in running)
        if not is_bound and is_evaluated(source, use):
            yield Location(source, use.span)

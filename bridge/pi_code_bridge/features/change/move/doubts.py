"""What a move of symbols may break, and no edit can make right. It belongs in a thread."""

import os
from collections.abc import Iterator, Sequence

from ....analysis.namespaces import Namespaces, targets_among
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....core.symbols import Target
from ....syntax.modules.ecma_items import ABOUT_STRICTNESS, is_strict
from ....syntax.modules.python_examples import has_examples, module_runner
from ....syntax.moving import conventions, lookups, symbol_text
from ....syntax.moving.loggers import logger_names
from ....syntax.moving.module_files import module_word
from ....syntax.moving.moves import with_files
from ....syntax.moving.path_strings import is_record, own_paths
from ....syntax.moving.sections import marked_sections
from ....syntax.moving.specifiers import augmented_modules
from ....syntax.moving.warning_filters import filters_left
from ....syntax.names import occurrences, whole_words
from ....syntax.unwrapping import places
from ....workspace.languages import family_of
from ....workspace.paths import is_documentation, is_inside
from ....workspace.vocabulary import holding
from .cargo import Cargo
from .loading import changed_loading
from .meanings import changed_meanings
from .offers import noticed_offers
from .ordering import changed_order
from .patches import replacements_missed
from .registries import listings_of_destination
from .relocation import Relocation
from .runner_context import RunnerContext, changed_context, is_used_unasked, namesakes_of
from .transfer import Transfer


def doubts(move: Relocation, transfer: Transfer, importers: Sequence[Location]) -> Iterator[Gap]:
    cargo, destination = transfer.cargo, transfer.results[move.new]
    yield from _bound_to_place(move, cargo)
    yield from changed_meanings(move, transfer)
    yield from changed_order(move, transfer)
    yield from changed_loading(move, transfer, importers)
    yield from _strictness(move, cargo, destination)
    yield from replacements_missed(move, cargo)
    yield from _imports_misled(move, transfer)
    yield from _moved_tests(move, transfer)
    yield from _shared_fixtures(move, cargo)
    yield from _augmentations(move, cargo)
    yield from _extracted_sections(move, cargo)
    yield from _examples_left(move, cargo)
    yield from _patterns_left(move, cargo)
    yield from _warning_filters(move, cargo)
    yield from listings_of_destination(move, cargo.names, destination)
    yield from noticed_offers(move, transfer.results, transfer.asked)


def _bound_to_place(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    old, facts = move.old, move.namespaces.scopes(move.old).facts
    spelled_out = {span.start for span in logger_names(old)} if move.old_dotted else set()
    for item in cargo.items:
        for at in places(move.top.ABOUT_ITS_MODULE, old, item.span):
            if facts.in_code(at.span.start) and at.span.start not in spelled_out:
                yield Gap("depends_on_place", (at.place,), at.text)
    for at in own_paths(old, facts):
        if any(item.span.covers(at.span) for item in cargo.items):
            yield Gap("depends_on_place", (at.place,), at.text)
    if not move.existing and conventions.has_role(move.new):
        yield Gap("found_by_place", (move.new,))
    if conventions.is_application_file(old.path) and not is_inside(move.new, os.path.dirname(old.path)):
        yield from (Gap("found_by_name", (old.path,), name) for name in cargo.names if move.stays_public(name))


def _strictness(move: Relocation, cargo: Cargo, destination: Source) -> Iterator[Gap]:
    old, facts = move.old, move.namespaces.scopes(move.old).facts
    if not move.top.HAS_LIVE_BINDINGS or is_strict(old) == is_strict(destination):
        return
    for item in (item for item in cargo.items if not old.data.startswith(b"class ", item.start)):  # always strict
        words = (one for one in ABOUT_STRICTNESS.finditer(old.data, *item.span) if facts.in_code(one.start()))
        yield from (Gap("strictness_differs", (old.place(one.start()),)) for one in words)
        made = (use for use in move.contents.uses[item] if use.written and use.name not in move.contents.defining)
        yield from (Gap("strictness_differs", (old.place(use.span.start),)) for use in made)


def _imports_misled(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    moves = move.as_file_move()
    if not move.existing:
        yield from lookups.captured_imports(moves, transfer.results)
        yield from lookups.loaders_of_folder(moves, move.new_dotted)
    for path, result in transfer.results.items():
        if before := move.namespaces.source(path):
            yield from lookups.unreachable_from_script(moves, before, result)


def _extracted_sections(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """Comments mark a part of the file, which another file takes by the names of the two."""
    old, snapshot = move.old, move.namespaces.snapshot
    for label, span in marked_sections(old):
        if any(span.start <= item.start < span.end for item in cargo.items):
            naming = snapshot.containing(os.fsencode(os.path.basename(old.path)), code=False).items
            readers = (
                one for one in naming if family_of(one.path) or is_documentation(snapshot.project_path(one.path))
            )
            takers = [one.path for one in readers if one != old and whole_words(one, label) and not is_record(one.path)]
            yield from (Gap("section_is_taken", (path,), label) for path in takers[:1])


def _moved_tests(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """One that the old file still offers goes on running there. One that the new file imports ran there already."""
    before, old = move.namespaces, move.old
    staying = {*transfer.kept, *move.imported_by_destination()}
    spans = [item.span for item in transfer.cargo.items if staying.isdisjoint(item.names)]
    if old.path.endswith(".py") and any(
        span.covers(one.span) for one in before.scopes(old).facts.tests for span in spans
    ):
        after = Namespaces(before.catalog, with_files(before.snapshot, transfer.results.values()))
        yield from changed_context(before, after, old, move.new, spans)
        yield from () if move.existing else namesakes_of(after, move.new)


def _shared_fixtures(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """In a `conftest.py` a fixture serves more tests, so it must wait to be asked for, and hide no other."""
    if not move.fixtures:
        return
    context = RunnerContext(move.namespaces, move.existing or Source(move.new, b""), move.fixtures)
    for name in filter(move.is_shared_fixture, cargo.names):
        if context.fixture(name) or any(is_used_unasked(move.old, one) for one in move.symbols(name)):
            yield Gap("fixture_spreads", (move.new,), name)


def _augmentations(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """What TypeScript's `declare module` adds to an interface stays with the old module."""
    if not move.top.HAS_LIVE_BINDINGS:
        return
    namespaces = move.namespaces
    for source in namespaces.snapshot.containing(b"declare module", family="javascript").items:
        for span in augmented_modules(source):
            added = {one.name for one in namespaces.scopes(source).facts.symbols if one.parents == (source.text(span),)}
            for name in added.intersection(cargo.names):
                if move.old in (one.source for one in _offered(namespaces, source, span, name)):
                    yield Gap("module_is_augmented", (source.place(span.start),), name)


def _offered(namespaces: Namespaces, source: Source, specifier: Span, name: str) -> list[Target]:
    return targets_among(namespaces.in_module(namespaces.module(source, source.text(specifier), specifier), name))


def _examples_left(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """A test that runs the doctests of the modules that it lists finds only what is defined in those."""
    if not move.old_dotted or not any(has_examples(move.old, item.span) for item in cargo.items):
        return
    new_word = os.fsencode(module_word(move.new))
    for source in move.namespaces.snapshot.containing(b"doctest", family=family_of(move.old.path)).items:
        if source != move.old and (call := module_runner(source)) and not (move.existing and source.holds(new_word)):
            is_named = any(source.holds(f"{quote}{move.old_dotted}{quote}".encode()) for quote in "'\"")
            if is_named or move.takings.passes_it_around(source):
                yield Gap("examples_not_run", (source.place(call.start),))


def _patterns_left(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """A regular expression that expects the old dotted name, as a test of a `repr` does."""
    escaped = symbol_text.as_pattern(move.old_dotted)
    for source in holding(move.takings.naming, escaped) if move.old_dotted else ():
        for name in cargo.names:
            for span in occurrences(source, name):
                if escaped in source.data[source.line_span(source.line_of(span.start)).start : span.start]:
                    yield Gap("pattern_names_module", (source.place(span.start),), name)


def _warning_filters(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """Where the module warns of nothing itself, the filter is for a warning that one of its calls is blamed for."""
    old = move.old
    sign = b"warn(" if old.holds(b"warn(") else b"("
    if move.old_dotted and any(old.data.find(sign, *item.span) >= 0 for item in cargo.items):
        yield from filters_left(move.namespaces.snapshot, move.old_dotted, move.new_dotted, {})

"""What a move of symbols may break, and no edit can make right. It belongs in a thread."""

import os
import sys
from collections.abc import Iterator, Sequence

from ....analysis.namespaces import Namespaces
from ....core.gaps import Gap
from ....core.source import Location, Source
from ....syntax.imports.spelling import resolved
from ....syntax.modules import EVERY, statements, top_imports
from ....syntax.modules.python_examples import has_examples, module_runner
from ....syntax.moving import conventions, symbol_text
from ....syntax.moving.specifiers import mocked_modules
from ....syntax.names import occurrences
from ....syntax.readings import declares_globals
from ....workspace.languages import family_of
from ....workspace.paths import is_inside, stem_of
from .cargo import Cargo
from .cycles import loaded_by
from .relocation import Relocation


def doubts(move: Relocation, cargo: Cargo, importers: Sequence[Location], destination: Source) -> Iterator[Gap]:
    yield from _bound_to_place(move, cargo)
    yield from _globals_left(move, cargo)
    yield from _names_from_guarded_stars(move, cargo)
    yield from _calls_left(move, cargo)
    yield from _mocks(move, cargo)
    yield from _examples_left(move, cargo)
    yield from _patterns_left(move, cargo)
    yield from _packages_of_destination(move, cargo)
    yield from _optional_imports(move, importers, destination)


def _bound_to_place(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    old, facts = move.old, move.namespaces.scopes(move.old).facts
    spelled_out = {span.start for span in symbol_text.logger_names(old)} if move.old_dotted else set()
    for item in cargo.items:
        for found in move.top.ABOUT_ITS_MODULE.finditer(old.data, *item.span):
            if facts.in_code(found.start()) and found.start() not in spelled_out:
                yield Gap("depends_on_place", (old.place(found.start()),), found[0].decode())
    if not move.existing and conventions.has_role(move.new):
        yield Gap("found_by_place", (move.new,))
    if conventions.is_application_file(old.path) and not is_inside(move.new, os.path.dirname(old.path)):
        yield from (Gap("found_by_name", (old.path,), name) for name in cargo.names if move.stays_public(name))


def _globals_left(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """What `declare global` says holds only in a program that has the old file."""
    old = move.old
    ambient = [item.span for item in move.contents.items if not item.names] if declares_globals(old) else []
    for symbol in move.namespaces.scopes(old).facts.symbols:
        spans = occurrences(old, symbol.name) if any(span.covers(symbol.span) for span in ambient) else ()
        if used := [span for span in spans if any(item.span.covers(span) for item in cargo.items)]:
            yield Gap("depends_on_place", (old.place(used[0].start),), symbol.name)


def _names_from_guarded_stars(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """An `import *` under a condition does not go along."""
    old, found = move.old, statements(move.old)
    if any(one.first.name == EVERY and not one.top and one.first.form != "export" for one in found):
        bound = {entry.imported.bound for one in found for entry in one.entries}
        for name in sorted(cargo.uses.keys() - bound - move.contents.defining.keys() - move.top.BUILT_IN):
            yield Gap("depends_on_place", (old.place(cargo.uses[name][0].span.start),), name)


def _calls_left(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """`register(Moved)` stays in the old file, which the users of the moved code may no longer load."""
    if cargo.needs or not any(move.takings.of(name) for name in cargo.names):
        return
    for item in (item for item in move.contents.items if item.is_call and item not in cargo.items):
        passed = {use.name for use in move.contents.uses[item] if not use.called and not use.members}
        for name in filter(move.is_function_or_type, sorted(passed.intersection(cargo.names))):
            yield Gap("runs_on_import", (move.old.place(item.start),), name)


def _mocks(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    old, snapshot = move.old, move.namespaces.snapshot
    if not (move.top.HAS_LIVE_BINDINGS and any(move.top.public_names(old, name) for name in cargo.names)):
        return
    word = os.fsencode(stem_of(old.path))
    for source in snapshot.containing(word, family=family_of(old.path)).items:
        for span in mocked_modules(source):
            if resolved(snapshot, source.path, source.text(span)) == old.path:
                yield Gap("module_is_mocked", (source.place(span.start),))


def _examples_left(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """A test that runs the doctests of the modules that it lists finds only what is defined in those."""
    if not move.old_dotted or not any(has_examples(move.old, item.span) for item in cargo.items):
        return
    new_word = os.fsencode(symbol_text.module_word(move.new))
    for source in move.namespaces.snapshot.containing(b"doctest", family=family_of(move.old.path)).items:
        if source != move.old and (call := module_runner(source)) and not (move.existing and source.holds(new_word)):
            is_named = any(source.holds(f"{quote}{move.old_dotted}{quote}".encode()) for quote in "'\"")
            if is_named or move.takings.passes_it_around(source):
                yield Gap("examples_not_run", (source.place(call.start),))


def _patterns_left(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """A regular expression that expects the old dotted name, as a test of a `repr` does."""
    escaped = symbol_text.as_pattern(move.old_dotted)
    for source in move.namespaces.snapshot.containing(escaped).items if move.old_dotted else ():
        for name in cargo.names:
            for span in occurrences(source, name):
                if escaped in source.data[source.line_span(source.line_of(span.start)).start : span.start]:
                    yield Gap("pattern_names_module", (source.place(span.start),), name)


def _packages_of_destination(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """The users of the moved code would need all that its new file imports. In Python, much of that is optional."""
    is_used = cargo.used_by_rest or any(one.source != move.existing for n in cargo.names for one in move.takings.of(n))
    if not (move.existing and move.old_dotted and is_used):
        return
    namespaces, needed = move.namespaces, _packages_of(move.namespaces, move.existing)
    paths = [move.old.path, *symbol_text.packages_above(namespaces.snapshot, move.old.path)]
    for source in filter(None, map(namespaces.source, paths)):  # it grows
        if not (needed := needed - _packages_of(namespaces, source)):
            return
        loaded = (
            path for one in top_imports(source) if not one.type_only for path in loaded_by(namespaces, source, one)
        )
        paths += (path for path in loaded if path not in paths)
    yield from (Gap("destination_needs", (move.new,), name) for name in sorted(needed))


def _packages_of(namespaces: Namespaces, source: Source) -> set[str]:
    """Those from outside the project and the standard library, without which it does not load."""
    outside = (one for one in top_imports(source) if not one.type_only and not loaded_by(namespaces, source, one))
    return {one.module.partition(".")[0] for one in outside} - {"", *sys.stdlib_module_names}


def _optional_imports(move: Relocation, importers: Sequence[Location], destination: Source) -> Iterator[Gap]:
    """A module whose import may fail can need a package that is not there. Its new neighbours would need it too."""
    if not move.existing:
        return
    had = {one.module for one in move.namespaces.scopes(move.existing).facts.imports}
    if any(one.module not in had for one in move.namespaces.scopes(destination).facts.imports):
        yield from (Gap("module_is_optional", (at.place,)) for at in importers if symbol_text.is_optional(at))

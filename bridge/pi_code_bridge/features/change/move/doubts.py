"""What a move of symbols may break, and no edit can make right. It belongs in a thread."""

import os
import sys
from collections.abc import Iterator, Sequence

from ....analysis.namespaces import Namespaces
from ....core.gaps import Gap
from ....core.source import Location, Source
from ....syntax.imports.spelling import resolved
from ....syntax.modules import EVERY, statements, top_imports, uses
from ....syntax.modules.ecma_items import ABOUT_STRICTNESS, is_strict
from ....syntax.modules.python_examples import has_examples, module_runner
from ....syntax.moving import conventions, symbol_text
from ....syntax.moving.python_modules import hidden_names
from ....syntax.moving.specifiers import mocked_modules
from ....syntax.names import occurrences
from ....syntax.readings import declares_globals
from ....workspace.languages import family_of
from ....workspace.paths import is_inside, stem_of
from .cargo import Cargo
from .cycles import loaded_by
from .relocation import Relocation
from .takings import may_come_from
from .transfer import Transfer


def doubts(move: Relocation, transfer: Transfer, importers: Sequence[Location]) -> Iterator[Gap]:
    cargo, destination = transfer.cargo, transfer.results[move.new]
    yield from _bound_to_place(move, cargo)
    yield from _globals_left(move, cargo)
    yield from _names_from_guarded_stars(move, cargo)
    yield from _imports_prepared_for(move, transfer)
    yield from _captured_built_ins(move, cargo, destination)
    yield from _strictness(move, cargo, destination)
    yield from _hidden_in_package(move, cargo)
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


def _imports_prepared_for(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """A Python import may need what runs above it, such as an addition to `sys.path`."""
    first = transfer.effects[0].start if transfer.effects and not move.top.HAS_LIVE_BINDINGS else len(move.old.data)
    for statement in (one for one in statements(move.old) if one.top and one.span.start > first):
        for name in (entry.imported.bound for entry in statement.entries):
            if name in transfer.cargo.uses and statement.first.module.partition(".")[0] not in sys.stdlib_module_names:
                yield Gap("import_is_prepared", (move.old.place(statement.span.start),), name)


def _captured_built_ins(move: Relocation, cargo: Cargo, destination: Source) -> Iterator[Gap]:
    """An `import *` that only one of the two files had may give a built-in name another meaning."""
    if not (move.existing and any(one.name == EVERY for one in top_imports(destination))):
        return
    sides = (move.old, [found[0] for found in cargo.uses.values()]), (move.existing, uses(move.existing))
    for (source, found), (other, _) in zip(sides, reversed(sides), strict=True):
        had, has = ({one.module for one in top_imports(file)} for file in (source, destination))
        stars = [one for one in top_imports(other) if one.name == EVERY and one.module in has - had]
        for use in {use.name: use for use in found if stars}.values():
            is_built_in = use.name in move.top.BUILT_IN and not move.namespaces.in_file(source, use.name)
            if is_built_in and may_come_from(move.namespaces, other, stars, use.name):
                yield Gap("star_may_hide", (source.place(use.span.start),), use.name)


def _strictness(move: Relocation, cargo: Cargo, destination: Source) -> Iterator[Gap]:
    old, facts = move.old, move.namespaces.scopes(move.old).facts
    if not move.top.HAS_LIVE_BINDINGS or is_strict(old) == is_strict(destination):
        return
    for item in (item for item in cargo.items if not old.data.startswith(b"class ", item.start)):  # always strict
        words = (one for one in ABOUT_STRICTNESS.finditer(old.data, *item.span) if facts.in_code(one.start()))
        yield from (Gap("strictness_differs", (old.place(one.start()),)) for one in words)
        made = (use for use in move.contents.uses[item] if use.written and use.name not in move.contents.defining)
        yield from (Gap("strictness_differs", (old.place(use.span.start),)) for use in made)


def _hidden_in_package(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    own, name = move.namespaces.source(os.path.join(os.path.dirname(move.new), "__init__.py")), stem_of(move.new)
    if own and move.new_dotted and not move.existing and name not in cargo.names:
        yield from hidden_names(own, move.namespaces.scopes(own).facts, name)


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

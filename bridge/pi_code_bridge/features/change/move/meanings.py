"""Names that may mean something else, or nothing, after a move of symbols. It belongs in a thread."""

import os
import re
from collections.abc import Iterator

from ....analysis.namespaces import Module, targets_among
from ....core.gaps import Gap
from ....core.source import Location, Source
from ....syntax.imports.spelling import resolved
from ....syntax.modules import EVERY, all_imports, statements, top_imports, uses
from ....syntax.modules.ecma_items import hoists, is_common
from ....syntax.modules.python_guards import may_leave_unbound
from ....syntax.modules.python_items import defined_for_types
from ....syntax.moving import symbol_text
from ....syntax.moving.module_files import module_word
from ....syntax.moving.python_modules import hidden_names
from ....syntax.names import occurrences
from ....syntax.readings import declares_globals
from ....syntax.shorthand import is_taken_out
from ....syntax.surroundings import is_member
from ....syntax.unwrapping import shows
from ....workspace.languages import family_of
from ....workspace.paths import stem_of
from .cargo import Cargo
from .read_annotations import changed_annotations
from .relocation import Relocation
from .takings import may_come_from
from .transfer import Transfer

_MAKES_NAMES = re.compile(rb"\bglobals\(\)(?:\.update\(|\[.*\] *=(?!=))|\bexec\(|\bsetattr\(sys\.modules")


def changed_meanings(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    cargo = transfer.cargo
    yield from _names_without_definition(move, cargo)
    yield from _hidden_in_package(move, cargo)
    yield from _rivals_from_stars(move, transfer)
    if move.existing:
        yield from _aliases_lost(move, move.existing, transfer.results[move.new])
    if move.top.HAS_LIVE_BINDINGS:
        yield from _globals_left(move, cargo)
        yield from _names_that_no_import_gives(move, cargo)
    else:
        yield from _captured_built_ins(move, cargo, transfer.results[move.new])
        yield from _names_that_may_be_missing(move, transfer)
        yield from changed_annotations(move, transfer)
        yield from _missing_at_run_time(move, transfer)


def _names_without_definition(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """They may come from an `import *` under a condition, from code that makes names, or from another file."""
    old, found = move.old, statements(move.old)
    has_guarded_star = any(one.first.name == EVERY and not one.top and one.first.form != "export" for one in found)
    may_have_any = has_guarded_star or (not move.top.HAS_LIVE_BINDINGS and shows(_MAKES_NAMES, old))
    bound = {entry.imported.bound for one in found for entry in one.entries}
    for name in sorted(cargo.uses.keys() - bound - move.contents.defining.keys() - move.top.BUILT_IN):
        if move.top.HAS_LIVE_BINDINGS:
            is_made = any(hoists(old, item, name) for item in move.contents.items)
        else:  # by a `global` here, or by an assignment in another file
            is_made = move.takings.is_taken(name) and not move.namespaces.in_file(old, name)
        if may_have_any or is_made:
            yield Gap("depends_on_place", (old.place(cargo.uses[name][0].span.start),), name)


def _names_that_may_be_missing(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """An import of such a name fails at once, whereas the code that uses it may never run."""
    old, cargo = move.old, transfer.cargo
    for path, names in ((move.new, cargo.needs), (old.path, cargo.used_by_rest)):
        imported = {one.bound for one in top_imports(transfer.results[path]) if not one.type_only}
        for name in imported.intersection(names):
            items = move.contents.defining[name]
            if all(may_leave_unbound(old, item, name) for item in items):
                yield Gap("may_be_unbound", (old.place(items[0].start),), name)


def _aliases_lost(move: Relocation, before: Source, after: Source) -> Iterator[Gap]:
    """The destination calls moved code by its own name, and other files may know the name that it had there."""

    def exported(source: Source) -> set[str]:
        passed_on = (one.local for one in top_imports(source) if one.form == "export")
        return {*passed_on, *(export.public for export in move.top.exports(source))}

    lost = exported(before) - exported(after)
    if not move.top.HAS_LIVE_BINDINGS:
        aliases = {one.bound for one in top_imports(before) if one.name and one.name != one.bound}
        gone = aliases - {one.bound for one in top_imports(after)}
        lost |= {name for name in gone if name and move.is_passed_on(before.path, name)}
    return (Gap("alias_is_lost", (before.path,), name) for name in sorted(lost))


def _names_that_no_import_gives(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """A value that is only declared, a `require` of the file's own making, and the module as `this`."""
    old, contents = move.old, move.contents
    for name in (name for name in (*cargo.needs, *cargo.used_by_rest) if not contents.is_type(name)):
        start = contents.defining[name][0].start
        if old.data.startswith(b"declare ", start):
            yield Gap("depends_on_place", (old.place(start),), name)
    for imported in top_imports(old) if "require" in contents.defining else ():
        if imported.form == "require" and imported.bound in cargo.uses:
            yield Gap("depends_on_place", (old.place(contents.defining["require"][0].start),), "require")
    functions = [item for item in cargo.items if not old.data.startswith(b"class ", item.start)]
    for export in move.top.exports(old) if is_common(old) else ():
        for span in symbol_text.members_of_this(old, export.public) if export.public else ():
            if export.local not in cargo.names and any(item.span.covers(span) for item in functions):
                yield Gap("depends_on_place", (old.place(span.start),), "this")


def _rivals_from_stars(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """Where the order of imports would decide what a name means, or the destination's `*` would give a new one."""
    namespaces, old, cargo = move.namespaces, move.old, transfer.cargo
    if not move.top.HAS_LIVE_BINDINGS and any(one.name == EVERY for one in top_imports(old)):
        for name in cargo.names:
            is_overridden = any(
                one.first.name == EVERY and one.span.start > move.contents.defining[name][0].start
                for one in statements(old)
            )
            if (is_overridden or name in cargo.staying_uses) and namespaces.imported(old, name):
                yield Gap("star_may_hide", (old.place(move.contents.defining[name][0].start),), name)
    if not move.existing:
        return
    word = os.fsencode(module_word(move.new))
    for source in namespaces.snapshot.containing(word, family=family_of(move.new)).items:
        if source == old or not (source.holds(b"import *") or source.holds(b"export *")):
            continue
        stars = (one for one in statements(source) if one.first.name == EVERY)
        for star in (one for one in stars if resolved(namespaces.snapshot, source.path, one.first.module) == move.new):
            rivals = (name for name in _arriving(move, transfer) if _has_another(move, source, name, star.span.start))
            yield from (Gap("star_may_hide", (source.place(star.span.start),), name) for name in rivals)


def _arriving(move: Relocation, transfer: Transfer) -> list[str]:
    """The new names that `*` takes from the destination. In Python, those of its imports count."""
    result, before = transfer.results[move.new], top_imports(move.existing) if move.existing else []
    imported = (one.bound for one in top_imports(result) if one.bound and one not in before)
    return [name for name in (*transfer.cargo.names, *imported) if not move.top.is_private(result, name)]


def _has_another(move: Relocation, source: Source, name: str, star: int) -> bool:
    """Whether the file has the name for something else. Its own definition wins, unless Python runs the `*` later."""
    own = [symbol for symbol in move.namespaces.scopes(source).named.get(name, ()) if not symbol.parents]
    if own:
        return not move.top.HAS_LIVE_BINDINGS and own[-1].span.start < star
    its, ours = (
        {one.paths if isinstance(one, Module) else one for one in move.namespaces.in_file(file, name)}
        for file in (source, move.old)
    )
    return bool(its) and its != ours


def _missing_at_run_time(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """What is defined under `TYPE_CHECKING` cannot be taken by an import that runs."""
    crossing = {*transfer.cargo.needs, *transfer.cargo.names}
    for name, offset in defined_for_types(move.old).items():
        imports = (one for file in transfer.results.values() for one in all_imports(file))
        if name in crossing and any(one.name == name and not one.type_only for one in imports):
            yield Gap("only_for_types", (move.old.place(offset),), name)


def _globals_left(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """What `declare global` says holds only in a program that has the old file."""
    old = move.old
    ambient = [item.span for item in move.contents.items if not item.names] if declares_globals(old) else []
    for symbol in move.namespaces.scopes(old).facts.symbols:
        spans = occurrences(old, symbol.name) if any(span.covers(symbol.span) for span in ambient) else ()
        spans = [
            span for span in spans if not symbol.is_member or is_member(old, span) or is_taken_out(Location(old, span))
        ]
        if used := [span for span in spans if any(item.span.covers(span) for item in cargo.items)]:
            yield Gap("depends_on_place", (old.place(used[0].start),), symbol.name)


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


def _hidden_in_package(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    own, name = move.namespaces.source(os.path.join(os.path.dirname(move.new), "__init__.py")), stem_of(move.new)
    if not (own and move.new_dotted):
        return
    is_taken_over = not move.existing and name not in cargo.names
    # After `from .run import run`, `package.run` is not the module.
    is_hidden = name in cargo.names or bool(targets_among(move.namespaces.in_file(own, name)))
    takings = (one for moved in cargo.names for one in move.takings.of(moved) if one.source.path != move.new)
    if is_taken_over or (is_hidden and any(one.how == "member" for one in takings)):
        yield from hidden_names(own, move.namespaces.scopes(own).facts, name)

"""What may load twice or needlessly after a move of symbols. It belongs in a thread."""

import os
import re
import sys
from collections.abc import Iterator, Sequence

from ....analysis.dependencies import has_extras, is_extra
from ....analysis.namespaces import Namespaces
from ....core.found import unique
from ....core.gaps import Gap
from ....core.source import Location, Source
from ....core.symbols import TYPE_KINDS
from ....core.words import some
from ....syntax.modules import top_imports
from ....syntax.moving import symbol_text
from ....syntax.moving.module_files import packages_above
from ....workspace.paths import is_test
from .cargo import Cargo
from .effects import holds_things, loads_module
from .loads import loaded_by, modules_loaded_with
from .ordering import changes_it
from .relocation import Relocation
from .runner_context import skips_of_file
from .script_folders import imports_for_one_way
from .script_packages import packages_of_cargo, packages_of_destination
from .transfer import Transfer

_STARTS_A_PROGRAM = re.compile(
    rb"(?:(?:const )?\w+ *= *)?(?:await )?"
    rb"(?:[\w$]+\.)*(?:print|log|main|run|listen|serve_forever|parse_args|mainloop)\("
    rb"|(?:describe|suite|it|test)(?:\.\w+)?\("
)


def changed_loading(move: Relocation, transfer: Transfer, importers: Sequence[Location]) -> Iterator[Gap]:
    cargo = transfer.cargo
    yield from _script_run_twice(move, transfer)
    yield from _optional_imports(move, importers, transfer.results[move.new])
    yield from _optional_made_required(move, cargo, importers)
    yield from imports_for_one_way(move, transfer.results)
    yield from _extras_of_cargo(move, transfer.results[move.new])
    users = [one.source for name in cargo.names for one in move.takings.of(name)]
    users += (source for source, star in move.takings.stars if star.form == "export")
    if move.existing and (cargo.used_by_rest or any(user != move.existing for user in users)):
        yield from _packages_of_destination(move, move.existing)
        yield from _extras_of_destination(move, move.existing)
        yield from _program_in_destination(move, move.existing)
        yield from _destination_run_twice(move, cargo, move.existing)


def _script_run_twice(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """To Python, a file that is run is not the module of that name. An import makes a second copy of all in it."""
    old, contents, cargo = move.old, move.contents, transfer.cargo
    if move.top.HAS_LIVE_BINDINGS or not (cargo.needs and cargo.used_by_rest):
        return
    snapshot = move.namespaces.snapshot
    is_imported = any(not is_test(snapshot.project_path(one.path)) for one in move.takings.importers)
    is_library = is_imported and packages_above(snapshot, old.path)
    if is_library or not _is_script(move, old) or not loads_module(move, transfer.results[move.new], old.path):
        return
    names = contents.defining.keys() & {*cargo.needs, *(use.name for use in contents.reached_from(cargo.needs))}
    changed = {use.name for found in contents.uses.values() for use in found if changes_it(old, use)}
    changed.update(name for item in contents.items if item.is_last for name in item.names)
    if _program_starts(move, old) or any(name in changed or _has_identity(move, name) for name in names):
        yield Gap("script_runs_twice", (old.path,), some(cargo.needs))


def _destination_run_twice(move: Relocation, cargo: Cargo, destination: Source) -> Iterator[Gap]:
    """The same for a script that the code joins, while other files go on using it."""
    if move.top.HAS_LIVE_BINDINGS or not _is_script(move, destination):
        return
    snapshot, project_path = move.namespaces.snapshot, move.namespaces.snapshot.project_path
    if packages_above(snapshot, destination.path) and os.path.basename(destination.path) != "__main__.py":
        return  # a package's module is mostly imported, whatever it does when it is run
    for name in (name for name in cargo.names if _has_identity(move, name)):
        users = (one.source for one in move.takings.of(name) if one.source != destination)
        if name in cargo.staying_uses or any(not is_test(project_path(one.path)) for one in users):
            yield Gap("destination_is_script", (destination.path,), name)


def _is_script(move: Relocation, source: Source) -> bool:
    is_guarded = any(item.is_last for item in move.top.items(source))
    return is_guarded or os.path.basename(source.path) == "__main__.py" or bool(_program_starts(move, source))


def _program_starts(move: Relocation, source: Source) -> list[int]:
    return [item.start for item in move.top.items(source) if _STARTS_A_PROGRAM.match(source.data, item.start)]


def _has_identity(move: Relocation, name: str) -> bool:
    """A copy of a function or a constant is as good as the first."""
    return holds_things(move, name) or any(one.kind in TYPE_KINDS for one in move.symbols(name))


def _program_in_destination(move: Relocation, destination: Source) -> Iterator[Gap]:
    starts = _program_starts(move, destination)
    if starts and destination.path not in modules_loaded_with(move.namespaces, move.old.path):
        yield Gap("destination_runs", (destination.place(starts[0]),))


def _packages_of_destination(move: Relocation, destination: Source) -> Iterator[Gap]:
    """The users of the moved code would need all that its new file imports. In Python, much of that is optional."""
    if move.top.HAS_LIVE_BINDINGS:
        yield from packages_of_destination(move, destination)
    if not move.old_dotted:
        return
    namespaces, needed = move.namespaces, _packages_of(move.namespaces, destination)
    paths = [move.old.path, *packages_above(namespaces.snapshot, move.old.path)]
    for source in filter(None, map(namespaces.source, paths)):  # it grows
        if not (needed := needed - _packages_of(namespaces, source)):
            return
        loaded = (
            path for one in top_imports(source) if not one.type_only for path in loaded_by(namespaces, source, one)
        )
        paths += (path for path in loaded if path not in paths)
    yield from (Gap("destination_needs", (move.new,), name) for name in sorted(needed))


def _extras_of_destination(move: Relocation, destination: Source) -> Iterator[Gap]:
    """The same through the modules that it imports, for the packages that are known to be optional."""
    own = _packages_of(move.namespaces, destination) if move.old_dotted else None
    extras = () if own is None else _extras_behind(move.namespaces, [destination.path], move.old.path) - own
    yield from (Gap("destination_needs", (move.new,), name) for name in sorted(extras))


def _extras_behind(namespaces: Namespaces, starts: Sequence[str], known: str) -> set[str]:
    """The project's extras that these modules need to load, directly or not, and that the known one does not."""
    loaded = modules_loaded_with(namespaces, known) if starts and has_extras(namespaces.snapshot) else set(starts)
    paths, needed = [path for path in unique(starts) if path not in loaded], set[str]()
    for source in filter(None, map(namespaces.source, paths)):  # it grows
        needed |= _packages_of(namespaces, source)
        imports = (one for one in top_imports(source) if not one.type_only)
        run = (path for one in imports for path in loaded_by(namespaces, source, one))
        paths += (path for path in run if path not in paths and path not in loaded)
    extras = {name for name in needed if is_extra(namespaces.snapshot, name)}
    for source in filter(None, map(namespaces.source, loaded if extras else ())):
        extras -= _packages_of(namespaces, source)
    return extras


def _extras_of_cargo(move: Relocation, result: Source) -> Iterator[Gap]:
    """The users of the new file would need a package that the project only offers as an extra."""
    if move.existing and move.top.HAS_LIVE_BINDINGS:
        yield from packages_of_cargo(move, move.existing, result)
    if not (move.existing and move.old_dotted):
        return
    namespaces = move.namespaces
    arriving = _packages_of(namespaces, move.old) & {one.module.partition(".")[0] for one in top_imports(result)}
    had = {one.module for one in top_imports(move.existing)}
    gained = (one for one in top_imports(result) if not (one.type_only or one.module in had))
    starts = [path for one in gained for path in loaded_by(namespaces, result, one)]
    extras = {name for name in arriving if is_extra(namespaces.snapshot, name)}
    extras |= _extras_behind(namespaces, starts, move.existing.path)
    loaded = modules_loaded_with(namespaces, move.existing.path) if extras else ()
    for source in filter(None, map(namespaces.source, loaded)):
        extras -= _packages_of(namespaces, source)
    yield from (Gap("brings_an_extra", (move.new,), name) for name in sorted(extras))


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
        places = [*filter(symbol_text.is_optional, importers), *_skips_left(move, destination)]
        yield from (Gap("module_is_optional", (at.place,)) for at in places)


def _optional_made_required(move: Relocation, cargo: Cargo, importers: Sequence[Location]) -> Iterator[Gap]:
    """A file reaches such a module as `package.module` without importing it, and would get an import that can fail."""
    takings = (one for name in cargo.names for one in move.takings.of(name) if one.how == "member")
    if any(not any(move.takings.imports(one.source)) for one in takings):
        optional = (at for at in importers if symbol_text.is_optional(at))
        yield from (Gap("optional_made_required", (at.place,)) for at in optional)


def _skips_left(move: Relocation, destination: Source) -> Iterator[Location]:
    return (at for at in skips_of_file(move.namespaces, move.old) if not destination.holds(at.text.encode()))

"""What may load too early, too late or needlessly after a move of symbols. It belongs in a thread."""

import re
import sys
from collections.abc import Iterator, Sequence

from ....analysis.namespaces import Namespaces
from ....core.gaps import Gap
from ....core.source import Location, Source
from ....syntax.modules import statements, top_imports
from ....syntax.moving import symbol_text
from .cargo import Cargo
from .cycles import loaded_by, modules_loaded_with
from .relocation import Relocation
from .transfer import Transfer

_STARTS_A_PROGRAM = re.compile(
    rb"(?:(?:const )?\w+ = )?(?:await )?(?:[\w$]+\.)*(?:print|log|main|run|listen|serve_forever|parse_args|mainloop)\("
)
_PURE = frozenset(("re", "typing", "typing_extensions", "collections", "enum", "functools", "operator", "string"))


def changed_loading(move: Relocation, transfer: Transfer, importers: Sequence[Location]) -> Iterator[Gap]:
    cargo = transfer.cargo
    yield from _imports_prepared_for(move, transfer)
    yield from _values_prepared_for(move, transfer)
    yield from _read_before_additions(move, cargo)
    yield from _optional_imports(move, importers, transfer.results[move.new])
    users = (one.source for name in cargo.names for one in move.takings.of(name))
    if move.existing and (cargo.used_by_rest or any(user != move.existing for user in users)):
        yield from _packages_of_destination(move, move.existing)
        yield from _program_in_destination(move, move.existing)


def _values_prepared_for(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """As `KEY = os.getenv("KEY")` is by a `load_dotenv()` above it."""
    cargo, first = transfer.cargo, next((item.start for item in transfer.effects if not item.names), None)
    if first is None or transfer.runs_after_old_module:
        return
    outside = {one.bound for one in top_imports(move.old) if one.module not in _PURE}
    outside.update(("process", "globalThis", "window") if move.top.HAS_LIVE_BINDINGS else ())
    for item in cargo.items:
        reads = (use for use in move.contents.uses[item] if use.eager and (use.called or use.members))
        is_value = not any(map(move.is_function_or_type, item.names))
        if item.start > first and is_value and any(use.name in outside for use in reads):
            yield Gap("runs_out_of_order", (move.old.place(item.start), move.old.place(first)))


def _read_before_additions(move: Relocation, cargo: Cargo) -> Iterator[Gap]:
    """The other file sees a table only once it is complete."""
    old = move.old
    for name in (name for name in (*cargo.needs, *cargo.used_by_rest) if not move.is_function_or_type(name)):
        last = max((item.start for item in move.contents.items if item.extends == name), default=0)
        for use in cargo.staying_uses[name] if name in cargo.names else cargo.uses[name]:
            is_decorator = old.data.endswith(b"@", 0, use.span.start)
            if use.eager and use.span.start < last and not (use.stored or is_decorator):
                yield Gap("runs_out_of_order", (old.place(use.span.start), old.place(last)))


def _program_in_destination(move: Relocation, destination: Source) -> Iterator[Gap]:
    for item in move.top.items(destination):
        if _STARTS_A_PROGRAM.match(destination.data, item.start):
            if destination.path not in modules_loaded_with(move.namespaces, move.old.path):
                yield Gap("destination_runs", (destination.place(item.start),))
            return


def _imports_prepared_for(move: Relocation, transfer: Transfer) -> Iterator[Gap]:
    """A Python import may need what runs above it, such as an addition to `sys.path`."""
    first = transfer.effects[0].start if transfer.effects and not move.top.HAS_LIVE_BINDINGS else len(move.old.data)
    for statement in (one for one in statements(move.old) if one.top and one.span.start > first):
        for name in (entry.imported.bound for entry in statement.entries):
            if name in transfer.cargo.uses and statement.first.module.partition(".")[0] not in sys.stdlib_module_names:
                yield Gap("import_is_prepared", (move.old.place(statement.span.start),), name)


def _packages_of_destination(move: Relocation, destination: Source) -> Iterator[Gap]:
    """The users of the moved code would need all that its new file imports. In Python, much of that is optional."""
    if not move.old_dotted:
        return
    namespaces, needed = move.namespaces, _packages_of(move.namespaces, destination)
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

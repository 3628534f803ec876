"""Moves the declarations in a module's stub along with its code. It belongs in a thread."""

from ....analysis.namespaces import Namespaces
from ....core.found import Found
from ....core.gaps import Gap
from ....core.source import Source
from ....syntax.moving.files import stub_of
from ....syntax.moving.moves import with_files
from .relocation import Relocation
from .transfer import Arrangement, Transfer


def moved_declarations(move: Relocation, transfer: Transfer) -> Found[Source]:
    """The two stubs as they are afterwards, if either changes."""
    namespaces, new_path = move.namespaces, stub_of(move.new)
    old, new = namespaces.source(stub_of(move.old.path)), namespaces.source(new_path)
    if not old:
        users = (taking.source.path for name in transfer.cargo.names for taking in move.takings.of(name))
        is_imported = transfer.cargo.used_by_rest or any(path != move.new for path in users)
        return Found(gaps=(Gap("stub_lacks", (new_path,)),) if new and is_imported else ())
    declared = {name for item in move.top.items(old) for name in item.names}
    if not (names := [name for name in transfer.cargo.names if name in declared]):
        return Found()
    # A stub with these names alone would hide the rest of its module.
    if move.top.HAS_LIVE_BINDINGS or (not new and move.existing and move.top.items(move.existing)):
        return Found(gaps=(Gap("stub_left", (old.path,)),))
    # Without the two modules, imports lead to their stubs.
    listing = with_files(namespaces.snapshot, move.new_packages, (move.old.path, move.new))
    stubs = Relocation(
        Namespaces(namespaces.catalog, listing), move.top, old, new_path, [new] if new else [], move.shown
    )
    stubs.reached = [name for name in transfer.kept if name in declared]
    moved = Transfer(stubs, Arrangement(stubs.contents.cargo(names, with_shared=False)), names)
    return Found([moved.results[old.path], moved.results[new_path]], tuple(moved.gaps))

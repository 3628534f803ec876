"""A Go file that is renamed, or that leaves its package."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...core.errors import BridgeError
from ...core.gaps import Gap
from ...core.source import Location, Source
from ...core.symbols import VALUE_KINDS
from ...core.words import some
from ..modules import WHOLE, Imported, statements, top_imports, uses
from ..modules.go import keys_named
from .go_leaving import Leaving
from .go_packages import (
    RUNS_ON_IMPORT,
    build_of,
    build_suffix,
    clause_of,
    declared_in,
    files_in,
    import_path,
)
from .go_split import Split
from .moves import Moves, with_files


def _test_of(path: str) -> str:
    return path.removesuffix(".go") + "_test.go"


def leaves_package(moves: Moves) -> bool:
    is_go_file = moves.old.endswith(".go") and not moves.is_folder and bool(moves.source(moves.old))
    return is_go_file and os.path.dirname(moves.old) != os.path.dirname(moves.new)


def split_of(moves: Moves) -> Split | None:
    return Split(moves, list(filter(None, map(moves.source, moves.files)))) if leaves_package(moves) else None


def tests_along(moves: Moves) -> dict[str, str]:
    """The file's own tests, if they are inside the package that it leaves and can do without the rest of that."""
    moved, test = moves.source(moves.old), moves.source(_test_of(moves.old))
    if not (leaves_package(moves) and moved and test and clause_of(test) == clause_of(moved)):
        return {}
    if os.path.lexists(_test_of(moves.new)) or moves.new.endswith("_test.go"):
        return {}
    try:
        split = Split(moves, [moved, test])
        _leaving(moves, split)
    except BridgeError:
        return {}
    is_prepared = any(one.holds(b"func TestMain(") or one.holds(b"func init(") for one in split.rest)
    hidden = {name for name in declared_in(moves, split.rest) if not name[:1].isupper()}
    is_of_others = bool(uses(test, hidden & split.needed))
    is_its_own = bool(uses(test, declared_in(moves, [moved]))) and not (is_prepared or is_of_others)
    return {test.path: _test_of(moves.new)} if is_its_own else {}


def after_file_move(moves: Moves, importers: Iterable[Source]) -> dict[str, Source]:
    """The files that change, by their present paths."""
    if build_suffix(moves.old) != build_suffix(moves.new):
        moves.gaps.append(Gap("name_decides_build", (moves.old,)))
    if moves.ahead:
        moves = replace(moves, before=with_files(moves.before, moves.ahead))
    if not (split := split_of(moves)):
        moves.gaps += _reordered_runs(moves)
        return {}
    leaving = _leaving(moves, split)
    moves.notes += split.notes()
    if leaving.exported:
        moves.notes.append(f"exported {some(list(leaving.exported.values()), 8)}, which the other package needs")
    changed = leaving.changed([source.path for source in importers])
    moves.gaps += (*_early_runs(moves, split, changed), *_keys_across(moves, split))
    return changed


def _leaving(moves: Moves, split: Split) -> Leaving:
    moves = replace(moves, before=with_files(moves.before, regrouped)) if (regrouped := split.regrouped()) else moves
    return Leaving(moves, list(filter(None, (moves.source(one.path) for one in split.moved))))


def _early_runs(moves: Moves, split: Split, changed: dict[str, Source]) -> Iterator[Gap]:
    """`init` still runs in time if the old package imports the new one in every build, or if all of it moves."""
    path = import_path(moves.after, os.path.dirname(moves.new))
    rest = [changed[one.path] for one in split.rest if build_of(one) == (".go", [])]
    is_imported = any(one.first.module == path for source in rest for one in statements(source))
    for_effect = Imported(import_path(moves.before, os.path.dirname(moves.old)), WHOLE, "_")
    is_emptied = all(one.path.endswith("_test.go") for one in split.rest)
    if is_imported or (is_emptied and not any(for_effect in top_imports(source) for source in changed.values())):
        return
    for source in split.moved:
        if found := RUNS_ON_IMPORT.search(source.data):
            yield Gap("runs_on_import", (source.path,), (found[1] or found[2]).decode())


def _keys_across(moves: Moves, split: Split) -> Iterator[Gap]:
    """`Key` in `Fields{Key: 1}` may be a value from the other side, if no struct of the package has such a field."""
    sources = (*split.moved, *split.rest)
    symbols = [one for source in sources for one in moves.facts(source).symbols if not one.local]
    values = {one.name for one in symbols if one.kind in VALUE_KINDS and not one.parents}
    values -= {one.name for one in symbols if one.kind == "field"}
    for at in (Location(source, span) for source in sources for span in keys_named(source, values)):
        if split.goes(at) != (at.text in split.names):
            yield Gap("depends_on_place", (at.place,), at.text)


def _reordered_runs(moves: Moves) -> Iterator[Gap]:
    """The files of a package are set up in the order of their names."""
    own, (first, last) = moves.source(moves.old), sorted((moves.old, moves.new))
    passed = (one for one in files_in(moves, os.path.dirname(moves.old)) if first < one.path < last)
    if own and RUNS_ON_IMPORT.search(own.data) and any(RUNS_ON_IMPORT.search(one.data) for one in passed):
        yield Gap("runs_on_import", (moves.old,), "init")

"""A Go file that is renamed, or that leaves its package."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...core.errors import BridgeError
from ...core.gaps import Gap, gaps_at
from ...core.source import Location, Source
from ...core.symbols import VALUE_KINDS
from ...core.words import some
from ..modules import uses
from ..modules.go import keys_named
from .go_leaving import Leaving
from .go_packages import (
    build_suffix,
    clause_of,
    declared_in,
    files_in,
    is_for_some_builds,
    uses_in_programs,
)
from .go_split import Split
from .go_startup import reordered_by_name, reordered_by_split
from .go_tests import tests_put_outside
from .moves import Moves, with_files


def _test_of(path: str) -> str:
    return path.removesuffix(".go") + "_test.go"


def leaves_package(moves: Moves) -> bool:
    is_go_file = moves.old.endswith(".go") and not moves.is_folder and bool(moves.source(moves.old))
    return is_go_file and os.path.dirname(moves.old) != os.path.dirname(moves.new)


def split_of(moves: Moves) -> Split | None:
    if not leaves_package(moves):
        return None
    moves = _without_cycle_of_tests(moves)[0]
    return Split(moves, _moved(moves))


def _moved(moves: Moves) -> list[Source]:
    return list(filter(None, map(moves.source, moves.files)))


def _without_cycle_of_tests(moves: Moves) -> tuple[Moves, list[Source]]:
    """Where the package cannot be split as it is, with the tests that then stand outside it."""
    try:
        Split(moves, _moved(moves))
    except BridgeError:
        if tests := tests_put_outside(moves, _moved(moves)):
            return replace(moves, before=with_files(moves.before, tests)), tests
    return moves, []


def files_along(moves: Moves) -> dict[str, str]:
    """Those that leave the package with the one that was asked for, each with its new path."""
    twins = _twins(moves) if leaves_package(moves) else []
    places = {one.path: os.path.join(os.path.dirname(moves.new), os.path.basename(one.path)) for one in twins}
    if any(os.path.lexists(path) or path == moves.new for path in places.values()):
        return {}
    return places | _tests_along(moves, twins)


def _twins(moves: Moves) -> list[Source]:
    """The files that declare its names for other builds, and if need be those of some builds that these use."""
    if not (moved := moves.source(moves.old)) or not is_for_some_builds(moved):
        return []
    beside = (one for one in files_in(moves, os.path.dirname(moves.old)) if clause_of(one) == clause_of(moved))
    names = {one: declared_in(moves, [one]) - {"main"} for one in beside if is_for_some_builds(one)}

    def family(with_used: bool) -> list[Source]:
        for source in (found := [moved]):
            wanted = names[source] | {use.name for use in (uses(source) if with_used else ())}
            found += (one for one in names if one not in found and names[one] & wanted)
        return found

    found = family(with_used=False)
    return (found if _leaves_whole(moves, found) else family(with_used=True))[1:]


def _leaves_whole(moves: Moves, moved: Sequence[Source]) -> bool:
    try:
        return not Split(moves, moved).kept
    except BridgeError:
        return False


def _tests_along(moves: Moves, twins: Sequence[Source]) -> dict[str, str]:
    """The file's own tests, if they are inside the package that it leaves and can do without the rest of that."""
    moved, test = moves.source(moves.old), moves.source(_test_of(moves.old))
    if not (leaves_package(moves) and moved and test and clause_of(test) == clause_of(moved)):
        return {}
    if os.path.lexists(_test_of(moves.new)) or moves.new.endswith("_test.go"):
        return {}
    try:
        split = Split(moves, [moved, *twins, test])
        _leaving(moves, split)
    except BridgeError:
        return {}
    if split.kept and _leaves_whole(moves, [moved, *twins]):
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
    if not leaves_package(moves):
        moves.gaps += reordered_by_name(moves)
        return {}
    moves, tests = _without_cycle_of_tests(moves)
    split = Split(moves, _moved(moves))
    leaving = _leaving(moves, split)
    moves.notes += split.notes()
    if tests:
        names = some([os.path.basename(one.path) for one in tests], 8)
        moves.notes.append(f"put {names} in package {clause_of(tests[0])}, to avoid an import cycle")
    if leaving.exported:
        moves.notes.append(f"exported {some(list(leaving.exported.values()), 8)}, which the other package needs")
    changed = leaving.changed([source.path for source in importers])
    moves.gaps += (*reordered_by_split(moves, split, changed), *_keys_across(moves, split))
    moves.gaps += gaps_at("evaluated", (at.place for one in split.moved for at in uses_in_programs(moves, one)))
    return changed


def _leaving(moves: Moves, split: Split) -> Leaving:
    moves = replace(moves, before=with_files(moves.before, regrouped)) if (regrouped := split.regrouped()) else moves
    return Leaving(moves, list(filter(None, (moves.source(one.path) for one in split.moved))))


def _keys_across(moves: Moves, split: Split) -> Iterator[Gap]:
    """`Key` in `Fields{Key: 1}` may be a value from the other side, if no struct of the package has such a field."""
    sources = (*split.moved, *split.rest)
    symbols = [one for source in sources for one in moves.facts(source).symbols if not one.local]
    values = {one.name for one in symbols if one.kind in VALUE_KINDS and not one.parents}
    values -= {one.name for one in symbols if one.kind == "field"}
    for at in (Location(source, span) for source in sources for span in keys_named(source, values)):
        if split.goes(at) != (at.text in split.names):
            yield Gap("depends_on_place", (at.place,), at.text)

"""Finds a way to move symbols after which every module still loads. It belongs in a thread."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from ....analysis.inference import Inference
from ....analysis.namespaces import Namespaces
from ....core.errors import BridgeError
from ....core.found import unique
from ....core.source import Source
from ....core.words import some
from ....syntax.modules import top_imports, uses
from ....syntax.modules.python_deferring import functions_needing
from ....syntax.moving.moves import with_files
from .cargo import Cargo
from .cycles import Failure, new_failure
from .loads import loaded_by
from .ranks import Ranks
from .relocation import Relocation
from .startup import models_loaded_early, packages_left
from .transfer import Arrangement, Transfer

_MAX_ATTEMPTS = 10


def arranged(move: Relocation, inference: Inference, asked: Sequence[str]) -> Transfer:
    """Where order matters, the old file alone loads the new one, at the place where the code stood."""
    cargoes, ranks = _cargoes(move, asked), Ranks(move, inference)
    transfer = _plainest(move, cargoes, asked)
    disorder = list(ranks.changed_by(transfer))
    if disorder and not (move.existing or move.top.HAS_LIVE_BINDINGS):
        offered = replace(cargoes[0], drawn_in=[name for name in cargoes[0].names if name in asked])
        in_turn = _tried(move, [_in_place(move, offered)._replace(keeps_turn=True)], asked)
        if isinstance(in_turn, Transfer) and not any(ranks.changed_by(in_turn)):
            return in_turn
    transfer.gaps += disorder
    return transfer


def _plainest(move: Relocation, cargoes: Sequence[Cargo], asked: Sequence[str]) -> Transfer:
    """As a last resort, what the code needs goes along."""
    if isinstance(outcome := _tried(move, [Arrangement(cargo) for cargo in cargoes], asked), Transfer):
        return outcome
    # The destination gains no code that it did not load and use before.
    welcome = move.imported_by_destination()
    for only_eager in (True, False):
        if (wider := move.contents.with_needs(cargoes[0], only_eager, welcome)) and not _rebound(move, wider):
            with suppress(BridgeError):  # it would be about a name that nobody asked to move
                if isinstance(transfer := _tried(move, [Arrangement(wider)], asked), Transfer):
                    return transfer
    route = " → ".join(map(move.shown, outcome.route))
    others = [name for name in move.contents.closure(asked) if name not in asked]
    cure = f"Move {', '.join(others[:12])} too, or choose another file." if others else "Choose another file."
    raise BridgeError(f"Refused: this would make an import cycle that fails at `{outcome.name}`: {route}. {cure}")


def _tried(move: Relocation, first: Sequence[Arrangement], asked: Sequence[str]) -> Transfer | Failure:
    """With imports at the top, else inside functions, else where the moved code stood."""
    pending, failures = list(first), list[Failure]()
    while pending and len(failures) < _MAX_ATTEMPTS:
        transfer = Transfer(move, arrangement := pending.pop(0), asked)
        after = Namespaces(move.namespaces.catalog, with_files(move.namespaces.snapshot, transfer.results.values()))
        late = [path for path, _ in sorted(arrangement.late)]
        cycles = new_failure(move.namespaces, after, move.top, unique((move.new, move.old.path, *late)))
        if not cycles.items:
            transfer.gaps += (*cycles.gaps, *models_loaded_early(move, after, transfer.results))
            if not transfer.effects:  # else its users still load the old module
                transfer.gaps += packages_left(move.namespaces, after, move.old.path, move.new)
            return transfer
        failures += cycles.items
        if not move.top.HAS_LIVE_BINDINGS:
            pending += _with_later_imports(move, after, arrangement, failures[-1])
            if arrangement == Arrangement(first[0].cargo) and arrangement.cargo.needs:
                pending.append(_in_place(move, arrangement.cargo))
    return failures[0]


def _cargoes(move: Relocation, asked: Sequence[str]) -> list[Cargo]:
    """Without the private helpers that the rest of the file uses too, and with them."""
    contents = move.contents
    if missing := [name for name in asked if name not in contents.defining]:
        raise BridgeError(f"{some(missing)} is not declared by a statement of its own at the top of its file.")
    together = contents.bound_with(asked)
    if any(name not in asked and move.is_function_or_type(name) for name in together):
        raise BridgeError(f"One statement defines {some(together, 6)}. Move them together, with commas.")
    cargo, wider = contents.cargo(asked, with_shared=False), contents.cargo(asked, with_shared=True)
    cargoes = [cargo, wider] if wider.names != cargo.names else [cargo]
    if move.top.HAS_LIVE_BINDINGS and move.takings.stars:  # what stays would be exported, and so passed on
        cargoes.sort(key=lambda one: any(move.top.is_private(move.old, name) for name in one.needs))
    if not (sound := [one for one in cargoes if not _rebound(move, one)]):
        raise BridgeError(_rebound(move, wider))
    return sound


def _rebound(move: Relocation, cargo: Cargo) -> str:
    """Why a variable cannot be shared between the two files, if one cannot."""
    is_live = move.top.HAS_LIVE_BINDINGS and move.top.import_of(move.old, "", "", "", False).form != "require"
    imported = {one.bound for one in top_imports(move.old)}
    in_functions = (use for found in move.contents.uses.values() for use in found if not use.eager)
    # `global` makes a variable that no statement at the top level shows.
    shared = sorted({use.name for use in in_functions if use.written} & cargo.uses.keys() & cargo.staying_uses.keys())
    for name in dict.fromkeys((*cargo.needs, *cargo.used_by_rest, *shared)):
        sides = cargo.uses.get(name, []), cargo.staying_uses.get(name, [])
        home, away = sides if name in cargo.names else reversed(sides)
        writes = [use.span.start for use in (away if is_live else (*home, *away)) if use.written]
        starts = [item.start for item in move.contents.defining.get(name, ())]
        is_bound_above = name in move.top.BUILT_IN or name in imported
        for earlier, later in pairwise([-1, *starts] if is_bound_above else starts):
            if any(use.eager and earlier < use.span.start < later for use in away):
                writes.append(later)
        if writes:
            at = f"{move.shown(move.old.path)}:{move.old.line_of(writes[0])}"
            return (
                f"Refused: {at} gives the module's variable `{name}` another value, which the other file would "
                "not see. Move it together with all the code that uses it."
            )
    return ""


def _in_place(move: Relocation, cargo: Cargo) -> Arrangement:
    """What is defined below the moved code is not there yet when that is loaded."""
    below = (name for name in cargo.needs if move.contents.defining[name][0].start > cargo.items[0].start)
    late = (name for name in below if functions_needing(move.old, cargo.uses[name]) is not None)
    return Arrangement(cargo, frozenset((move.new, name) for name in late), is_in_place=True)


def _with_later_imports(move: Relocation, after: Namespaces, tried: Arrangement, failure: Failure) -> list[Arrangement]:
    """One for each link of the cycle that the move has added and that functions can make. The fewest imports first."""
    costs = {}
    for importer, target in pairwise(failure.route):
        source = after.source(importer)
        if source and (names := set(_added_imports(move, after, source, target, failure))):
            functions = functions_needing(source, uses(source, names))
            is_offered = importer == move.old.path and not names.isdisjoint(tried.cargo.drawn_in)
            if functions is not None and not (
                is_offered or any(move.is_passed_on(source.path, name) for name in names)
            ):
                costs[tried.late | {(importer, name) for name in names}] = len(functions)
    return [tried._replace(late=late) for late in sorted(costs, key=lambda late: costs[late]) if late != tried.late]


def _added_imports(move: Relocation, after: Namespaces, source: Source, target: str, failure: Failure) -> Iterator[str]:
    """The names that the file now imports from the target, if the failure would go with them."""
    earlier = move.namespaces.source(source.path)
    before = top_imports(earlier) if earlier else []
    link = [one for one in top_imports(source) if not one.type_only and target in loaded_by(after, source, one)]
    added = [one for one in link if one.bound and one not in before]
    if added == link or (target == failure.route[-1] and any(one.name == failure.name for one in added)):
        yield from (one.bound for one in added)

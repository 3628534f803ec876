"""Definitions whose order is kept as their module loads, as in a list of rules. It belongs in a thread."""

from collections.abc import Iterator
from itertools import product

from ....analysis.inference import Inference
from ....core.gaps import Gap
from ....core.memo import cached_method
from ....core.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol, Target
from ....core.usage import SELF, Call
from ....syntax.modules.records import Item
from ....syntax.moving import orders
from ....workspace.paths import is_test
from ..takers import subclass_listings
from .cargo import Cargo
from .relocation import Relocation
from .transfer import Transfer


class Ranks:
    def __init__(self, move: Relocation, inference: Inference) -> None:
        self._move, self._inference = move, inference

    def changed_by(self, transfer: Transfer) -> Iterator[Gap]:
        for moved, other in self._rivals(transfer.cargo):
            if not self._keeps_its_turn(transfer, moved, other):
                yield Gap("runs_out_of_order", tuple(map(self._move.old.place, sorted((moved.start, other.start)))))

    def _keeps_its_turn(self, transfer: Transfer, moved: Item, other: Item) -> bool:
        if transfer.stands_in_place:
            return (other.start < moved.start) == (other.start < transfer.place_of_import)
        return transfer.runs_after_old_module if other.start < moved.start else transfer.runs_before_old_module

    def _rivals(self, cargo: Cargo) -> Iterator[tuple[Item, Item]]:
        """Each moved statement with each that stays, where it matters which of the two runs first."""
        for moved in (item for item in cargo.items if self._keepers(item) or self._routes(item)):
            for other in (item for item in self._move.contents.items if item not in cargo.items and not item.is_last):
                routes = product(self._routes(moved), self._routes(other))
                if self._keepers(moved) & self._keepers(other) or any(orders.overlap(*pair) for pair in routes):
                    yield moved, other

    def _defined_by(self, item: Item) -> list[Symbol]:
        return [one for name in item.names for one in self._move.symbols(name) if item.span.covers(one.name_span)]

    @cached_method
    def _routes(self, item: Item) -> list[orders.Route]:
        decorators = (one for symbol in self._defined_by(item) for one in symbol.decorators)
        return list(filter(None, (orders.route_of(self._move.old, one) for one in decorators)))

    @cached_method
    def _keepers(self, item: Item) -> set[Target]:
        """The functions that it gives a place or a number, and the bases that list it."""
        inference, old = self._inference, self._move.old
        called = (use for use in self._move.contents.uses[item] if use.eager and use.called)
        chains = (((use.name, *map(old.text, use.members)), use.span.start) for use in called)
        callees = (one for chain, at in chains for one in inference.values(old, chain, at) if isinstance(one, Target))
        found = set(filter(self._keeps_order, callees))
        for symbol in (one for one in self._defined_by(item) if one.kind in TYPE_KINDS):
            found.update(filter(self._lists_in_order, inference.hierarchy.lineage(Target(old, symbol))[1:]))
        return found

    @cached_method
    def _keeps_order(self, function: Target) -> bool:
        """It adds to a list, or advances a counter, that outlasts the call."""
        source, symbol = function
        if symbol.kind not in CALLABLE_KINDS or source.path not in self._inference.namespaces.snapshot.entries:
            return False

        def is_lasting(call: Call) -> bool:
            holder = orders.extended_by(call)
            is_shared = holder[:1] == (SELF,) or not self._inference.locals(source, holder[0], call.name_span.start)
            return is_shared and not orders.is_in_wrapper(source, symbol.span, call.name_span)

        calls = (one for one in self._inference.catalog.usage(source, (symbol.span,)).calls if orders.extended_by(one))
        own = (one for one in calls if symbol.span.covers(one.name_span))
        return orders.counts(source, symbol.span) or any(map(is_lasting, own))

    @cached_method
    def _lists_in_order(self, base: Target) -> bool:
        project_path = self._inference.namespaces.snapshot.project_path
        listings = subclass_listings(self._inference, [base])
        return any(orders.keeps_order(at) and not is_test(project_path(at.path)) for at in listings)

"""Which statements of a module move when some of its names do, and what ties them to the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from ....core.found import unique
from ....core.source import Source, Span
from ....syntax.conventions import conventions_of
from ....syntax.modules import Use, statements, uses
from ....syntax.modules.records import Item, Statement
from ....syntax.modules.top_level import TopLevel
from ....syntax.unwrapping import shows
from .takings import Takings


@dataclass(frozen=True)
class Cargo:
    items: list[Item]
    names: list[str]  # that those bind
    uses: dict[str, list[Use]]  # of any name, in the code that moves
    staying_uses: dict[str, list[Use]]  # in the rest, apart from its lists of exports
    needs: list[str]  # the module's own names that stay, and that the moved code uses
    drawn_in: Sequence[str] = ()  # names that go along to avoid a cycle, and that the old module must still offer

    @property
    def used_by_rest(self) -> list[str]:
        return [name for name in self.names if name in self.staying_uses]


class Contents:
    """A module's top level. It belongs in a thread."""

    def __init__(self, source: Source, top: TopLevel, takings: Takings) -> None:
        self._source, self._top, self._takings = source, top, takings
        self.items = top.items(source)
        listed = [export.span for export in top.exports(source) if not export.inline]
        self.uses: dict[Item, list[Use]] = {item: [] for item in self.items}
        pending = iter(self.items)
        item = next(pending, None)
        local = [(entry.imported.bound, one) for one in statements(source) if one.function for entry in one.entries]
        for use in uses(source):
            if any(use.name == name and _is_bound_by(statement, use) for name, statement in local):
                continue
            while item and item.span.end <= use.span.start:
                item = next(pending, None)
            if item and item.span.start <= use.span.start and not any(span.covers(use.span) for span in listed):
                self.uses[item].append(use)
        self.defining: dict[str, list[Item]] = defaultdict(list)
        for item in self.items:
            for name in item.names:
                self.defining[name].append(item)
        self.defining = dict(self.defining)
        self._code_of = {name: list(items) for name, items in self.defining.items()}
        for item in self.items:
            if item.extends in self._code_of:  # it adds to the name's value
                self._code_of[item.extends].append(item)

    def is_type(self, name: str) -> bool:
        return all(item.is_type for item in self.defining[name])

    def cargo(self, asked: Collection[str], with_shared: bool) -> Cargo:
        """A private name goes along if only the moved code needs it; `with_shared`, even if the rest does too."""
        names = self.bound_with(asked)
        helpers = self._helpers(names, set(self.defining))
        while not with_shared:
            moved = self._items([*names, *helpers])
            shared = {use.name for item in self.items if item not in moved for use in self.uses[item]}
            if (own := self._helpers(names, helpers - shared)) == helpers:
                break
            helpers = own
        return self._cargo(self._items([*names, *helpers]))

    def with_needs(self, cargo: Cargo, only_eager: bool, welcome: Collection[str]) -> Cargo | None:
        """With what it needs, or needs as it loads. None if that is nothing, over half of the file, or tied to it.

        The `welcome` names, and what they need, do not count towards the half.
        """
        wider = cargo
        while needs := [name for name in wider.needs if not only_eager or any(use.eager for use in wider.uses[name])]:
            wider = self._cargo(self._items(self.bound_with([*wider.names, *needs])))
        added = [name for name in wider.names if name not in cargo.names]
        free = {*welcome, *(use.name for use in self.reached_from(welcome))}
        counted = self._items([name for name in added if name not in free])
        if not added or any(map(self._is_tied, added)) or 2 * _size(counted) > _size(self.items):
            return None
        return replace(wider, drawn_in=[name for name in added if not self._can_go_along(name)])

    def closure(self, names: Iterable[str]) -> list[str]:
        """The public names that would have to move too, for the moved code to need nothing from here."""
        used = unique(use.name for use in self.reached_from(names))
        return [name for name in used if name in self.defining and not self._is_private(name)]

    def reached_from(self, names: Iterable[str]) -> list[Use]:
        """The uses in the code of these names, and in that of all the names that it leads to."""
        found: list[Use] = []
        for name in (queue := list(dict.fromkeys(names))):
            own = [use for item in self._code_of.get(name, ()) for use in self.uses[item]]
            queue += (other for other in unique(use.name for use in own) if other not in queue)
            found += own
        return found

    def bound_with(self, names: Iterable[str]) -> list[str]:
        found = list(names)
        for name in found:
            found += (other for item in self.defining[name] for other in item.names if other not in found)
        return found

    def _items(self, names: Collection[str]) -> set[Item]:
        return {item for name in names for item in self._code_of.get(name, ())}

    def _is_private(self, name: str) -> bool:
        source, items = self._source, self.defining[name]
        codes = (Span(item.start, item.span.end) for item in items)
        if all(conventions_of(source.path).is_type_variable(source, code) for code in codes):
            return all(export.local != name for export in self._top.exports(source))
        return self._top.is_private(source, name) or all(item.is_guard for item in items)

    def _is_tied(self, name: str) -> bool:
        return any(shows(self._top.ABOUT_ITS_MODULE, self._source, item.span) for item in self._items([name]))

    def _can_go_along(self, name: str) -> bool:
        if self._is_tied(name) or not self._is_private(name):
            return False
        return not (self._top.public_names(self._source, name) and self._takings.is_taken(name))

    def _helpers(self, names: Collection[str], allowed: set[str]) -> set[str]:
        reached = list(names)
        for name in reached:
            for other in dict.fromkeys(use.name for item in self._items([name]) for use in self.uses[item]):
                if other in allowed and other not in reached:
                    together = self.bound_with([other])
                    if all(one in allowed and self._can_go_along(one) for one in together):
                        reached += together
        return set(reached) - set(names)

    def _cargo(self, moved: set[Item]) -> Cargo:
        items = [item for item in self.items if item in moved]
        names = list(dict.fromkeys(name for item in items for name in item.names))
        inside: dict[str, list[Use]] = {}
        outside: dict[str, list[Use]] = {}
        for item, found in self.uses.items():
            for use in found:
                (inside if item in moved else outside).setdefault(use.name, []).append(use)
        return Cargo(
            items, names, inside, outside, [name for name in inside if name in self.defining and name not in names]
        )


def _is_bound_by(local_import: Statement, use: Use) -> bool:
    """The annotations in its function's header do not see it."""
    is_in_header = use.in_type and use.span.start < local_import.span.start
    return bool(local_import.function and local_import.function.covers(use.span)) and not (use.eager or is_in_header)


def _size(items: Iterable[Item]) -> int:
    return sum(item.span.end - item.start for item in items)

"""Which of a Go package's declarations go with a file that leaves it, and which stay behind."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

from ...core.found import unique
from ...core.memo import cached_method
from ...core.source import Location, Source
from ...core.words import some
from ..modules import WHOLE, Imported, add_import, statements, top_imports, uses, without_unused_imports
from ..modules.go_items import Declaration, declarations, without_declarations
from ..modules.top_level import with_text
from .go_packages import (
    IMPORTS_FOR_EFFECT,
    build_of,
    clause_of,
    declared_in,
    files_in,
    import_path,
    is_free,
    name_at,
    refusal,
)
from .moves import Moves

_DIRECTIVE = re.compile(r"//(go:|export )")


class Split:
    """Methods follow their type. Where each side needs the other, what the file needs goes along, or else a part stays.

    Raises if more would go along than the file holds, or most of it would stay: that is another move.
    """

    def __init__(self, moves: Moves, moved: Sequence[Source]) -> None:
        """`moved` has the file, and then any twins for other builds and test that go with it."""
        self._moves, self._file, self.moved = moves, moved[0], moved
        beside = files_in(moves, os.path.dirname(moves.old))
        self.rest = [one for one in beside if one not in moved and clause_of(one) == clause_of(self._file)]
        self._all = [one for source in (*moved, *self.rest) for one in declarations(source)]
        self._declared = {name for one in self._all for name in one.names}
        self._own = [one for one in self._all if one.source in moved]
        names = {name for one in self._own for name in one.names}
        if twins := sorted(names & declared_in(moves, self.rest)):
            raise refusal(f"its own declares {some(twins)} for other builds too")
        self.going = self._with_methods(names)
        if not self._is_modest():
            raise refusal(self._parted())
        if self.needed and self.given:
            self._break_cycle()

    def _break_cycle(self) -> None:
        asked, needed, given = self.going, self.needed, self.given
        for way in (self._take_needs, self._leave_users_of_rest, self._leave_what_rest_uses):
            way()
            if self._is_modest():
                return
            self.going = asked
        raise refusal(
            f"it uses {some(sorted(needed))} of its own, which uses its {some(sorted(given))}, "
            "so the two would make an import cycle"
        )

    def _take_needs(self) -> None:
        while needed := self.needed:
            self.going = self._with_methods(self.names | needed)

    def _leave_users_of_rest(self) -> None:
        while needed := self.needed:
            self._leave([one for one in self.going if self.used_by(one) & needed])

    def _leave_what_rest_uses(self) -> None:
        while given := self.given:
            self._leave([one for one in self.going if given.intersection(one.names)])

    def _leave(self, staying: Sequence[Declaration]) -> None:
        """A type and its methods stay together."""
        names = {name for one in staying for name in (*one.names, one.receiver) if name}
        going = (one for one in self.going if one not in staying and names.isdisjoint((*one.names, one.receiver)))
        self.going = dict.fromkeys(going)

    @property
    def names(self) -> set[str]:
        return {name for one in self.going for name in one.names}

    @property
    def staying(self) -> list[Declaration]:
        return [one for one in self._all if one not in self.going]

    @property
    def needed(self) -> set[str]:
        return {name for one in self.going for name in self.used_by(one)} - self.names

    @property
    def given(self) -> set[str]:
        return {name for one in self.staying for name in self.used_by(one)} & self.names

    @cached_method
    def used_by(self, declaration: Declaration) -> set[str]:
        return {
            name for name, at in self._uses(declaration.source) if declaration.span.start <= at < declaration.span.end
        }

    @cached_method
    def _uses(self, source: Source) -> list[tuple[str, int]]:
        return [(use.name, use.span.start) for use in uses(source) if use.name in self._declared]

    def goes(self, at: Location) -> bool:
        return any(one.source == at.source and one.span.covers(at.span) for one in self.going)

    def _with_methods(self, names: set[str]) -> dict[Declaration, None]:
        def goes(one: Declaration) -> bool:
            if one.receiver:
                return one.receiver in names
            return one.source in self.moved or not names.isdisjoint(one.names)

        names = names.union(*(one.names for one in self._all if goes(one)))
        return dict.fromkeys(filter(goes, self._all))

    def _parted(self) -> str:
        types = sorted({one.receiver for one in (*self._along(), *self._left())})
        return f"it would part {some(types)} from its methods"

    def _along(self) -> list[Declaration]:
        return [one for one in self.going if one.source not in self.moved]

    def _left(self) -> list[Declaration]:
        return [one for one in self._own if one not in self.going]

    @property
    def kept(self) -> list[Declaration]:
        """What stays to avoid a cycle, methods aside."""
        return [one for one in self._left() if not one.receiver]

    def _is_modest(self) -> bool:
        along, left = self._along(), self._left()
        code = [one for one in self._own if one.source == self._file or not one.source.path.endswith("_test.go")]
        if _size(along) > _size(self._own) or 2 * _size(left) > _size(code):
            return False
        # What stays may count on a package that the file imports for its effect.
        if self.kept and (not self._host() or IMPORTS_FOR_EFFECT.search(self._file.data)):
            return False
        # Other projects may use what is exported, and only a plain type or a constant can be offered on.
        public = (one for one in along if any(name[0].isupper() for name in one.names))
        return all(one.keyword in ("type", "const") and not one.is_generic for one in public) and not any(
            _DIRECTIVE.search(one.text) or build_of(one.source) != build_of(self._home(one)) for one in (*along, *left)
        )

    def _home(self, declaration: Declaration) -> Source:
        """The file that it is in afterwards."""
        if declaration in self.going:
            return self._file
        owners = (one.source for one in self._all if declaration.receiver in one.names and one.source in self.rest)
        return next(owners, None) or self._host() or self._file

    def _host(self) -> Source | None:
        """For what is kept: the file that has the most to do with it."""
        kept = self.kept
        names, used = {name for one in kept for name in one.names}, {name for one in kept for name in self.used_by(one)}
        ties = Counter({one: 0 for one in self.rest if build_of(one) == build_of(self._file)})
        for one in (one for one in self._all if one.source in ties):
            ties[one.source] += len(used.intersection(one.names)) + len(names & self.used_by(one))
        return next((source for source, _ in ties.most_common(1)), None)

    @cached_property
    def offered(self) -> dict[str, Declaration]:
        """The exported types and constants that go along unasked."""
        return {name: one for one in self._along() for name in one.names if name[0].isupper()}

    def notes(self) -> list[str]:
        names, notes = self.names.difference(*(one.names for one in self._own)), []
        owners = {one.receiver for one in self._along() if one.receiver} - names
        if twins := [os.path.basename(one.path) for one in self.moved[1:] if not one.path.endswith("_test.go")]:
            notes.append(f"took along {some(twins, 8)}, for other builds")
        if along := [*sorted(names), *(f"the other methods of {name}" for name in sorted(owners))]:
            notes.append(f"took along {some(along, 8)}")
        kept = [name for one in self.kept for name in one.names or ["init" if one.keyword == "func" else "_"]]
        if left := sorted({one.receiver for one in self._left()} - {"", *kept}):
            notes.append(f"left the methods of {some(left)} with their type")
        if kept:
            host = os.path.basename(self._home(self.kept[0]).path)
            notes.append(f"left {some(unique(kept), 8)} behind in {host}, to avoid an import cycle")
        if self.offered:
            notes.append(f"package {clause_of(self._file)} still offers {some(list(self.offered))}")
        return notes

    def regrouped(self) -> list[Source]:
        """The files that change, with each declaration in one of its own side, and still all in the old package."""
        shifted = [*self._along(), *self._left()]
        homes, results = {one: self._home(one) for one in shifted}, {}
        for source in dict.fromkeys((*(one.source for one in shifted), *homes.values())):
            result = without_declarations(source, [one for one in shifted if one.source == source])
            for one in (one for one in shifted if homes[one] == source):
                result = _with_imports(with_text(result, one.text, None, 1, source), one)
            for name, one in self.offered.items():
                if one.source == source:
                    result = self._with_alias(result, one.keyword, name)
            results[source.path] = without_unused_imports(source, result)
        return list(results.values())

    def _with_alias(self, source: Source, keyword: str, name: str) -> Source:
        folder = os.path.dirname(self._moves.new)
        path, package = import_path(self._moves.after, folder), name_at(self._moves, folder)
        known = next((one.local for one in top_imports(source) if one.module == path), "")
        local = known or (package if is_free(self._moves, source, package) else package + "pkg")
        source = with_text(source, f"{keyword} {name} = {local}.{name}", None, 1, source)
        return add_import(source, Imported(path, WHOLE, local))


def _size(declarations: Collection[Declaration]) -> int:
    return sum(one.span.end - one.start for one in declarations)


def _with_imports(source: Source, declaration: Declaration) -> Source:
    """Those that the declaration had in its old file."""
    used = {use.name for use in uses(declaration.source, within=declaration.span) if use.members}
    for imported in (one.first for one in statements(declaration.source)):
        rivals = [one for one in top_imports(source) if one.local == imported.local and one != imported]
        if (imported.local in used and rivals) or (imported.local == "." and imported not in top_imports(source)):
            name = some(declaration.names or [f"a method of {declaration.receiver}"])
            raise refusal(f"{name} must change files too, and the two import `{imported.local}` differently")
        if imported.local in used and imported not in top_imports(source):
            source = add_import(source, imported)
    return source

"""The edits that take top-level names from one module to another. It belongs in a thread."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....core.errors import BridgeError
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....core.words import some
from ....syntax.imports.spelling import resolved
from ....syntax.modules import EVERY, WHOLE, Imported, Use, all_imports, statements, top_imports, without_unused_imports
from ....syntax.modules.ecma_items import with_default_named
from ....syntax.modules.ecma_names import is_plain_script
from ....syntax.modules.python_deferring import deferred, lowered
from ....syntax.modules.python_examples import with_example_imports
from ....syntax.modules.python_items import defined_for_types
from ....syntax.modules.text import replacement
from ....syntax.modules.top_level import without_items
from ....syntax.moving import files
from ....syntax.moving.loggers import with_logger_names
from ....syntax.moving.module_files import is_package_file, module_word
from ....workspace.paths import is_stub
from .cargo import Cargo
from .destination import Destination
from .effects import effects, imports_for_effect, loads_module, still_loading
from .importers import Importers
from .offers import widened_offers
from .relocation import Relocation
from .takings import Taking


class Arrangement(NamedTuple):
    """What moves, and where the imports stand that it calls for."""

    cargo: Cargo
    late: frozenset[tuple[str, str]] = frozenset()  # by path and name, what is imported inside functions
    is_in_place: bool = False  # the old file imports the moved code where that stood, and not at its top
    keeps_turn: bool = False  # it does so for the order of its statements, and not for a cycle

    def late_in(self, path: str) -> list[str]:
        return sorted(name for importer, name in self.late if importer == path)


class Transfer:
    def __init__(self, move: Relocation, arrangement: Arrangement, asked: Sequence[str]) -> None:
        self._move, self._arrangement, self.asked = move, arrangement, asked
        self._old, self._new, self._top, self._takings = move.old, move.new, move.top, move.takings
        self.cargo = arrangement.cargo
        self.kept = [name for name in self.cargo.names if name in self.cargo.drawn_in or self._is_wanted(name)]
        self._renamed = move.renamed_exports(self.cargo.names)
        self.gaps: list[Gap] = []
        self.effects = effects(move, self.cargo)
        self._still_loading: list[str] = []  # the files that get an import of the old module for its effects
        self.is_still_taken = False  # some code goes on reading a moved name from the old module
        self.results = self._results()  # each file that changes, as it is afterwards

    def _is_wanted(self, name: str) -> bool:
        """From the old module."""
        return self._move.stays_public(name) and not self._move.serves_only(name, self.cargo)

    @property
    def still_offered(self) -> set[str]:
        """The moved names that can still be read from the old module."""
        origin = self.results[self._old.path]
        imported_back = {one.bound for one in top_imports(origin) if not one.type_only}
        return {*self.kept, *(name for name in imported_back if self._top.public_names(origin, name))}

    @property
    def runs_after_old_module(self) -> bool:
        """Or at least after the code that stood above it."""
        is_after = self._loads(self._new, self._old.path) and not self._loads(self._old.path, self._new)
        return self.stands_in_place or is_after

    @property
    def runs_before_old_module(self) -> bool:
        return self._loads(self._old.path, self._new) and not self._loads(self._new, self._old.path)

    def _loads(self, importer: str, path: str) -> bool:
        return loads_module(self._move, self.results[importer], path, in_functions=False)

    @property
    def stands_in_place(self) -> bool:
        return self._arrangement.is_in_place

    @property
    def place_of_import(self) -> int:
        """Where it stands in place: the start of the first moved statement that the old file needs."""
        names = {*self.cargo.used_by_rest, *self.kept}
        return next((item.start for item in self._move.contents.items if names.intersection(item.names)), 0)

    def notes(self) -> Iterator[str]:
        shown = self._move.shown
        for path in self.results:
            if names := self._arrangement.late_in(path):
                yield f"{shown(path)} imports {some(names)} inside its functions or for types only, to avoid a cycle"
        if self.stands_in_place:
            reason = "to keep its turn as that loads" if self._arrangement.keeps_turn else "to avoid a cycle"
            yield f"{shown(self._old.path)} imports it where it stood, {reason}"
        if along := [name for name in self.cargo.names if name not in self.asked]:
            yield f"took along {some(along, 8)}"
        for new, barrels in widened_offers(self._move, self.results, self.asked):
            paths = some([shown(one.path) for one in barrels])
            yield f"{some(new, 8)} had to be exported, and `export *` passes that on in {paths}"
        for name in self._renamed.values():
            yield f"{name} is now a named export, as {shown(self._new)} has a default one"
        if self._still_loading:
            paths = some([shown(path) for path in self._still_loading])
            yield f"{shown(self._old.path)} is still imported in {paths}, for what it does as it loads"
        if self.kept:
            yield f"{shown(self._old.path)} still offers {some(self.kept)}, from the new place"

    def _results(self) -> dict[str, Source]:
        move, old, cargo = self._move, self._old, self.cargo
        publics = {public: name for name in cargo.names for public in self._top.public_names(old, name)}
        if WHOLE in publics:
            raise BridgeError(f"{publics[WHOLE]} is all that {move.shown(old.path)} exports. Move the file.")
        followed = list(self._followed(publics))
        results = self._users(followed, publics)
        retargeted = {taking.location for taking in followed}
        self.is_still_taken = any(one.location not in retargeted for name in publics for one in self._takings.of(name))
        copied = (one.bound for one in top_imports(old) if one.bound in cargo.uses)
        keep = [name for name in copied if self._is_still_taken(name, retargeted)]
        current = results.get(old.path, old)  # its own strings may name what moves
        rebased = self._rebased(current)
        results[self._new] = self._destination(rebased, results.get(self._new, move.existing))
        origin = without_unused_imports(old, self._origin(current), [*keep, *self.kept, *cargo.needs])
        results[old.path] = self._top.finished(origin, old)
        if self.stands_in_place:
            results[old.path] = self._with_imports_in_place(results[old.path])
        for path, name in sorted(self._arrangement.late):
            results[path] = deferred(results[path], name)
        if self.effects or imports_for_effect(move):
            loading = still_loading(move, followed, results)
            results |= {source.path: source for source in loading.items}
            self._still_loading = [source.path for source in loading.items]
            self.gaps += loading.gaps
        if move.old_dotted and move.new_dotted:
            self._keep_examples(rebased, results)
        return results | {one.path: one for one in move.new_packages}

    def _users(self, followed: Sequence[Taking], publics: dict[str, str]) -> dict[str, Source]:
        """The files that take a moved name from the old module, now taking it from the new one."""
        move, old = self._move, self._old
        importers = Importers(
            move.namespaces, self._top, move.speller, self._new, move.new_dotted, publics, self._renamed
        )
        by_file: dict[Source, list[Taking]] = defaultdict(list)
        for taking in followed:
            by_file[taking.source].append(taking)
        results = {source: importers.rewritten(source, takings) for source, takings in by_file.items()}
        for source, star in self._takings.stars:
            for public, name in publics.items():
                is_given = public != "default" and not self._top.is_private(old, name) and name not in self.kept
                if is_given and self._needs_from_star(source, star, public):
                    current, is_type = results.get(source, source), move.contents.is_type(name)
                    if not self._gets_from_destination(source, name):
                        results[source] = importers.with_name_from_star(current, star, public, is_type)
        self.gaps += importers.gaps
        return {
            source.path: result if source.path in (old.path, self._new) else _tidied(source, result)
            for source, result in results.items()
        }

    def _with_imports_in_place(self, origin: Source) -> Source:
        first = self.place_of_import
        above = sum(item.start < first and item not in self.cargo.items for item in self._move.contents.items)
        return lowered(origin, {*self.cargo.used_by_rest, *self.kept}, above)

    def _keep_examples(self, rebased: Source, results: dict[str, Source]) -> None:
        move = self._move
        defined = {
            name: Imported(move.new_dotted if name in self.cargo.names else move.old_dotted, name, name)
            for name in move.contents.defining
        }
        for source in (self._old, rebased):
            imported = {one.bound: one for one in top_imports(source) if one.bound and not one.type_only}
            results[source.path] = with_example_imports(results[source.path], imported | defined)

    def _is_still_taken(self, name: str, retargeted: set[Location]) -> bool:
        """One that the old file imports. A script passes such a name on only by an export, which is a use."""
        if self._top.HAS_LIVE_BINDINGS:
            return False
        takings = self._takings
        is_named = any(taking.location not in retargeted for taking in takings.of(name))
        return is_named or any(takings.uses_from_star(source, name) for source, _ in takings.stars)

    def _gets_from_destination(self, source: Source, name: str) -> bool:
        """By an `import *`, which in Python gives only what an `__all__` lists."""
        move, top = self._move, self._top
        is_listed = any(export.local == name for export in top.exports(self._old))
        if move.existing and not (top.HAS_LIVE_BINDINGS or is_listed) and top.is_private(move.existing, name):
            return False
        stars = (one for one in all_imports(source) if one.name == EVERY)
        return any(resolved(move.speller.after, source.path, one.module) == self._new for one in stars)

    def _needs_from_star(self, source: Source, star: Imported, name: str) -> bool:
        if star.form == "export" or is_package_file(source.path):
            return True
        word = os.fsencode(module_word(source.path))
        others = self._move.namespaces.snapshot.containing(name.encode()).items
        may_pass_it_on = any(other.holds(word) and other not in (source, self._old) for other in others)
        return may_pass_it_on or self._takings.uses_from_star(source, name)

    def _followed(self, publics: dict[str, str]) -> Iterator[Taking]:
        """The takings that must lead to the new module. A patch follows the code that looks the name up."""
        cargo, late = self.cargo, self._arrangement.late
        for public, name in publics.items():
            has_other_readers = name in cargo.uses or self._is_read_from_module(public)
            is_offered = name in cargo.drawn_in or (name in self.kept and self._move.is_front)
            for taking in self._takings.of(public):
                if taking.how == "listed" or (taking.how == "member" and taking.source == self._old):
                    self.gaps.append(Gap("import_not_spelled", (taking.location.place,)))
                elif taking.replaces and name in cargo.staying_uses and (self._old.path, name) not in late:
                    if has_other_readers:
                        self._note_split(taking, name)
                elif not is_offered or taking.source.path == self._new:
                    yield taking
                elif taking.replaces and name in cargo.uses:
                    self._note_split(taking, name)
        copied = (name for name in cargo.needs if (self._new, name) not in late)  # a late import sees the patch
        imported = (one.bound for one in top_imports(self._old) if one.bound in cargo.uses)
        built_in = (name for name in cargo.uses if name in self._top.BUILT_IN and self._move.old_dotted)
        for name in dict.fromkeys((*copied, *imported, *built_in)):
            for taking in self._takings.patches_of(name):
                is_read = name in cargo.staying_uses or self._is_read_from_module(name)
                if is_read or (self._new, name) in late or (name in cargo.needs and self._top.HAS_LIVE_BINDINGS):
                    self._note_split(taking, name)
                else:
                    yield taking

    def _note_split(self, patch: Taking, name: str) -> None:
        self.gaps.append(Gap("patch_is_split", (patch.location.place,), name))

    def _is_read_from_module(self, name: str) -> bool:
        """As in `module.name()`, which sees a patch of the old module."""
        return any(one.how == "member" and not one.replaces for one in self._takings.of(name))

    def _module(self, importer: str, target: str, name: str) -> str:
        if not (module := self._move.speller.module(importer, target)):
            shown = self._move.shown
            raise BridgeError(f"{shown(importer)} could not import {name} from {shown(target)}.")
        return module

    def _import(self, importer: str, target: str, name: str, found: Sequence[Use]) -> Imported:
        """By which one of the two files gets a name from the other."""
        public = next(iter(self._top.public_names(self._old, name)), name)
        module, is_type = self._module(importer, target, name), self._move.contents.is_type(name)
        public = self._public_there(public) if target == self._new else public
        imported = self._top.import_of(self._old, module, public, name, is_type)
        is_mutual = self.cargo.needs and (self.cargo.used_by_rest or self.kept)
        has_type_imports = not (is_stub(importer) or is_plain_script(importer))
        cannot_run = is_mutual or (self._move.old_dotted and name in defined_for_types(self._old))
        is_for_types = cannot_run and has_type_imports and all(use.in_type for use in found)
        return imported._replace(type_only=True) if is_for_types else imported

    def _public_there(self, public: str) -> str:
        return self._renamed.get(public, public)

    def _rebased(self, current: Source) -> Source:
        """The old file, with its imports and paths as they must be at the new place."""
        old, moves = self._old, self._move.as_file_move()
        rebased = files.rebased(moves, current)
        used = (one for one in statements(old) if any(e.imported.bound in self.cargo.uses for e in one.entries))
        copied = (one for one in used if one.top and resolved(moves.before, old.path, one.first.module) != self._new)
        spans = map(old.line_range, (*(item.span for item in self.cargo.items), *(one.span for one in copied)))
        moved = {f"{old.path}:{line}" for first, last in spans for line in range(first, last + 1)}
        self.gaps += (gap for gap in moves.gaps if gap.places[0] in moved)
        return with_logger_names(rebased, dotted) if (dotted := self._move.old_dotted) else rebased

    def _destination(self, rebased: Source, existing: Source | None) -> Source:
        move, old, top, cargo = self._move, self._old, self._top, self.cargo
        start = existing or Source(self._new, replacement(old, Span(0, 0), top.preamble(old)).data, old.encoding)
        is_new = not (move.existing and top.items(move.existing))
        needed = [self._import(self._new, old.path, name, cargo.uses[name]) for name in cargo.needs]
        rebased = with_default_named(rebased) if self._renamed else rebased
        destination = Destination(move.namespaces, top, move.speller, cargo, old, rebased, move.shown(self._new))
        result = destination.filled(start, needed, is_new)
        for name in cargo.names:
            for public in self._offered_there(name, is_new):
                result = top.with_export(result, name, self._public_there(public), old, is_new)
        # An import inside the moved code may only try whether a package is there.
        inside = (one for one in statements(old) if any(item.span.covers(one.span) for item in cargo.items))
        keep = [entry.imported.bound for one in inside for entry in one.entries]
        return top.finished(_tidied(move.existing, result, keep) if move.existing else result, old)

    def _offered_there(self, name: str, is_new: bool) -> list[str]:
        """After `module.exports = Cart`, an export is a member of that, so only one that is needed is added."""
        move, is_used = self._move, name in self.cargo.staying_uses
        is_wanted = is_used or (is_new and name in self.asked)
        publics = self._top.public_names(self._old, name) or ([name] if is_wanted else [])
        if not move.existing or all(one.public != WHOLE for one in self._top.exports(move.existing)):
            return publics
        is_taken = any(one.source != move.existing for public in publics for one in self._takings.of(public))
        if not (is_used or is_taken or name in self.kept):
            return []
        wholes = move.namespaces.exported(move.existing, "default")
        if taken := [public for public in publics for whole in wholes if move.namespaces.inside(whole, public)]:
            raise BridgeError(f"What {move.shown(self._new)} exports has a member {some(taken)} already.")
        return publics

    def _origin(self, current: Source) -> Source:
        move, old, top, cargo = self._move, self._old, self._top, self.cargo
        pairs = zip(move.contents.items, top.items(current), strict=True)
        result = without_items(current, [now for item, now in pairs if item in cargo.items])
        for name in cargo.needs:
            if not top.public_names(old, name):
                result = top.with_export(result, name, name, old, False)
        for name in cargo.names:
            is_used, is_type = name in cargo.staying_uses, move.contents.is_type(name)
            publics = top.public_names(old, name) if name in self.kept else []
            passed = [top.passed_on(old, self._module(old.path, self._new, name), one, is_type) for one in publics]
            if is_used and all(imported.bound != name for imported, _ in passed):
                imported = self._import(old.path, self._new, name, cargo.staying_uses[name])
                result = move.speller.add(result, imported, like=old)
            if not passed or passed[0][0].form == "export":
                result = top.without_export(result, name)
            for imported, note in passed:
                there = imported._replace(name=self._public_there(imported.name))
                result = move.speller.add(result, there, like=old, note="" if is_used else note)
        return result


def _tidied(before: Source, after: Source, keep: Sequence[str] = ()) -> Source:
    """A module that is imported for its names is no longer needed, unless the package passes it on."""
    return after if is_package_file(before.path) else without_unused_imports(before, after, keep)

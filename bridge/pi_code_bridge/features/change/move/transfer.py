"""The edits that take top-level names from one module to another. It belongs in a thread."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from ....analysis.namespaces import Namespaces
from ....core.errors import BridgeError
from ....core.gaps import Gap
from ....core.source import Location, Source, Span
from ....core.symbols import VALUE_KINDS
from ....core.words import some
from ....syntax.imports.spelling import Example, is_entry, relative, resolved
from ....syntax.modules import WHOLE, Imported, Use, without_unused_imports
from ....syntax.modules.python_deferring import deferred, functions_needing
from ....syntax.modules.python_examples import with_example_imports
from ....syntax.modules.text import replacement
from ....syntax.modules.top_level import TopLevel, without_items
from ....syntax.moving import conventions, files, symbol_text
from ....syntax.moving.moves import Moves, with_files
from ....syntax.moving.python_modules import new_packages
from ....syntax.moving.specifiers import mocked_modules
from ....syntax.names import occurrences
from ....syntax.readings import declares_globals
from ....workspace.languages import family_of, language_of
from ....workspace.paths import is_inside
from .cargo import Cargo, Contents
from .cycles import Failure, new_failure
from .destination import Destination, top_imports
from .importers import Importers, Speller
from .takings import Taking, Takings


class Transfer:
    def __init__(
        self,
        namespaces: Namespaces,
        top: TopLevel,
        old: Source,
        new: str,
        importers: Sequence[Source],
        shown: Callable[[str], str],
    ) -> None:
        self._namespaces, self._top, self._old, self._new, self._shown = namespaces, top, old, new, shown
        snapshot = namespaces.snapshot
        self._existing = namespaces.source(new)
        self._is_front = symbol_text.is_package_file(old.path) or is_entry(snapshot, old.path)  # of its package
        self._made = new_packages(snapshot, new, old.path)
        self._speller = Speller(
            namespaces, with_files(snapshot, [*self._made, self._existing or Source(new, b"")]), [old, *importers]
        )
        self._old_dotted, self._new_dotted = self._dotted(old.path, importers), self._dotted(new, importers)
        self.takings = Takings(namespaces, old, importers, self._old_dotted)
        self._contents = Contents(old, top, self.takings)
        self._reached: Collection[str] = ()
        self._late = ""  # the one of the two files, if any, whose functions import what they need from the other
        self.gaps: list[Gap] = []
        self.notes: list[str] = []
        self.still_offered: set[str] = set()  # moved names that can still be read from the old module

    def _dotted(self, path: str, importers: Sequence[Source]) -> str:
        """A module's name in strings, in a language that has such names."""
        language, snapshot = language_of(path), self._namespaces.snapshot
        if not (language and language.dotted):
            return ""
        modules = ((one, i.module) for one in importers for i in self._namespaces.scopes(one).facts.imports)
        naming = (
            (one, module)
            for one, module in modules
            if module[:1] != "." and resolved(snapshot, one.path, module) == self._old.path
        )
        importer, module = next(naming, (self._old, ""))
        return self._speller.module(importer.path, path, Example(module, self._old.path)) or ""

    def new_spellings(self, names: Sequence[str]) -> dict[str, str]:
        """Of the dotted names that lead to what moves."""
        old, new = self._old_dotted, self._new_dotted
        forms = ("{}.{}", "{}:{}", "from {} import {}") if old and new else ()
        return {form.format(old, name): form.format(new, name) for form in forms for name in names}

    def planned(self, asked: Sequence[str], reached: Collection[str]) -> dict[str, Source]:
        """Each file that changes, as it is afterwards. The old module goes on offering the names in `reached`."""
        self._reached = reached
        if missing := [name for name in asked if name not in self._contents.defining]:
            raise BridgeError(f"{some(missing)} is not declared by a statement of its own at the top of its file.")
        cargo = self._contents.cargo(asked, with_shared=False)
        together = self._contents.bound_with(asked)
        if any(name not in asked and self._is_function_or_type(name) for name in together):
            raise BridgeError(f"One statement defines {some(together, 6)}. Move them together, with commas.")
        wider = self._contents.cargo(asked, with_shared=True)
        cargoes = [one for one in ([cargo, wider] if wider.names != cargo.names else [cargo]) if not self._rebound(one)]
        if not cargoes:
            raise BridgeError(self._rebound(wider))
        failures: list[Failure] = []
        for attempt, late in [*((one, "") for one in cargoes), *self._deferrals(cargoes[0])]:
            self.gaps, self.notes, self._late = [], [], late
            results = self._results(attempt, asked)
            after = Namespaces(self._namespaces.catalog, with_files(self._namespaces.snapshot, results.values()))
            cycles = new_failure(self._namespaces, after, self._top, [self._new, self._old.path])
            if not cycles.items:
                self.gaps += (*self._doubts(attempt), *cycles.gaps)
                return results
            failures += cycles.items
        failure = failures[0]
        route = " → ".join(map(self._shown, failure.route))
        others = [name for name in self._contents.closure(asked) if name not in asked]
        cure = f"Move {', '.join(others[:12])} too, or choose another file." if others else "Choose another file."
        raise BridgeError(f"Refused: this would make an import cycle that fails at `{failure.name}`: {route}. {cure}")

    def _deferrals(self, cargo: Cargo) -> list[tuple[Cargo, str]]:
        """With each file that could import from the other inside its functions; the fewest imports first."""
        if family_of(self._new) != "python":
            return []
        sides = {self._new: [use for name in cargo.needs for use in cargo.uses[name]]}
        if not any(map(self._stays_public, cargo.names)):
            sides[self._old.path] = [use for name in cargo.used_by_rest for use in cargo.staying_uses[name]]
        functions = {path: found for path, its in sides.items() if (found := functions_needing(self._old, its))}
        return [(cargo, path) for path in sorted(functions, key=lambda path: len(functions[path]))]

    def _with_late_imports(self, source: Source, other: str, names: Sequence[str]) -> Source:
        earlier = self._namespaces.source(source.path)
        there = top_imports(earlier) if earlier else []
        for imported in top_imports(source):
            if imported.bound in names and not imported.type_only and imported not in there:
                source = deferred(source, imported)
        shown = self._shown(source.path), self._shown(other)
        self.notes.append(f"{shown[0]} imports {some(names)} inside its functions, to avoid a cycle with {shown[1]}")
        return source

    def _is_function_or_type(self, name: str) -> bool:
        symbols = self._namespaces.scopes(self._old).named.get(name, ())
        return any(not symbol.parents and symbol.kind not in VALUE_KINDS for symbol in symbols)

    def _rebound(self, cargo: Cargo) -> str:
        """Why a variable cannot be shared between the two files, if one cannot."""
        is_live = self._top.HAS_LIVE_BINDINGS and self._top.import_of(self._old, "", "", "", False).form != "require"
        for name in (*cargo.needs, *cargo.used_by_rest):
            sides = cargo.uses.get(name, []), cargo.staying_uses.get(name, [])
            home, away = sides if name in cargo.names else reversed(sides)
            writes = [use.span.start for use in (away if is_live else (*home, *away)) if use.written]
            first, *later = (item.start for item in self._contents.defining[name])
            writes += (start for start in later if any(use.eager and first < use.span.start < start for use in away))
            if writes:
                at = f"{self._shown(self._old.path)}:{self._old.line_of(writes[0])}"
                return (
                    f"Refused: {at} gives the module's variable `{name}` another value, which the other file would "
                    "not see. Move it together with all the code that uses it."
                )
        return ""

    def _results(self, cargo: Cargo, asked: Sequence[str]) -> dict[str, Source]:
        old, top = self._old, self._top
        publics = {public: name for name in cargo.names for public in top.public_names(old, name)}
        if WHOLE in publics:
            raise BridgeError(f"{publics[WHOLE]} is all that {self._shown(old.path)} exports. Move the file.")
        importers = Importers(self._namespaces, top, self._speller, old.path, self._new, self._new_dotted)
        importers.local_names = publics
        kept = [name for name in cargo.names if self._stays_public(name)]
        followed: dict[Source, list[Taking]] = defaultdict(list)
        for taking in self._followed(cargo, publics, kept):
            followed[taking.source].append(taking)
        results = {source.path: importers.rewritten(source, takings) for source, takings in followed.items()}
        for source, star in self.takings.stars:
            for public, name in publics.items():
                is_given = public != "default" and not top.is_private(old, name) and name not in kept
                if is_given and self._needs_from_star(source, star, public):
                    current = results.get(source.path, source)
                    results[source.path] = importers.with_name_from_star(
                        current, star, public, self._contents.is_type(name)
                    )
        for path, result in results.items():
            if path not in (old.path, self._new) and (before := self._namespaces.source(path)):
                results[path] = self._tidied(before, result)
        retargeted = {taking.location for takings in followed.values() for taking in takings}
        keep = [
            one.bound
            for one in top_imports(old)
            if one.bound in cargo.uses and self._is_still_taken(one.bound, retargeted)
        ]
        current = results.get(old.path, old)  # its own strings may name what moves
        rebased = self._rebased(cargo, current)
        results[self._new] = self._destination(cargo, asked, rebased, results.get(self._new, self._existing))
        results[old.path] = without_unused_imports(old, self._origin(cargo, current, kept), [*keep, *kept])
        results[old.path] = top.finished(results[old.path], old)
        if self._late == self._new:
            results[self._new] = self._with_late_imports(results[self._new], old.path, cargo.needs)
        elif self._late:
            results[old.path] = self._with_late_imports(results[old.path], self._new, cargo.used_by_rest)
        if self._old_dotted and self._new_dotted:
            self._keep_examples(cargo, rebased, results)
        self.gaps += importers.gaps
        imported_back = {one.bound for one in top_imports(results[old.path]) if not one.type_only}
        self.still_offered = {*kept, *(name for name in imported_back if top.public_names(results[old.path], name))}
        if along := [name for name in cargo.names if name not in asked]:
            self.notes.append(f"took along {some(along, 8)}")
        if kept:
            self.notes.append(f"{self._shown(old.path)} still offers {some(kept)}, from the new place")
        return results | {one.path: one for one in self._made}

    def _keep_examples(self, cargo: Cargo, rebased: Source, results: dict[str, Source]) -> None:
        defined = {
            name: Imported(self._new_dotted if name in cargo.names else self._old_dotted, name, name)
            for name in self._contents.defining
        }
        for source in (self._old, rebased):
            imported = {one.bound: one for one in top_imports(source) if one.bound and not one.type_only}
            results[source.path] = with_example_imports(results[source.path], imported | defined)

    def _tidied(self, before: Source, after: Source) -> Source:
        """A module that is imported for its names is no longer needed, unless the package passes it on."""
        return after if symbol_text.is_package_file(before.path) else without_unused_imports(before, after)

    def _is_still_taken(self, name: str, retargeted: set[Location]) -> bool:
        takings = self.takings
        is_named = any(taking.location not in retargeted for taking in takings.of(name))
        return is_named or any(takings.uses_from_star(source, name) for source, _ in takings.stars)

    def _needs_from_star(self, source: Source, star: Imported, name: str) -> bool:
        if (
            star.form == "export"
            or symbol_text.is_package_file(source.path)
            or self.takings.uses_from_star(source, name)
        ):
            return True
        word = os.fsencode(symbol_text.module_word(source.path))
        others = self._namespaces.snapshot.containing(name.encode()).items
        return any(other.holds(word) and other not in (source, self._old) for other in others)

    def _stays_public(self, name: str) -> bool:
        """Whether the old module must go on offering it: to other projects, to a framework, or so that it is loaded."""
        old, top = self._old, self._top
        symbols = [symbol for symbol in self._namespaces.scopes(old).named.get(name, ()) if not symbol.parents]
        is_model = conventions.is_application_file(old.path) and any(symbol.bases for symbol in symbols)
        root = self._namespaces.snapshot.root
        is_expected = conventions.is_found_by_name(name, relative(old.path, root), relative(self._new, root))
        if name in self._reached or is_model or is_expected or any(map(symbol_text.registers, symbols)):
            return True
        if not any(export.local == name for export in top.exports(old)):
            return False
        return self._is_front or bool(self.takings.of("__all__")) or any(self._whole_uses())

    def _whole_uses(self) -> Iterator[tuple[Source, int]]:
        """Where the module is passed on as one object, so that any of its names may be read from it."""
        for source in self.takings.importers:
            for _, entry in self.takings.imports(source):
                if entry.imported.name == WHOLE and entry.imported.form in ("export", "inline"):
                    yield source, entry.span.start
            if self._top.HAS_LIVE_BINDINGS:
                for use, module, _ in self.takings.module_uses(source):
                    if not use.members and not symbol_text.quoted_member(source, module):
                        yield source, use.span.start

    def _followed(self, cargo: Cargo, publics: dict[str, str], kept: list[str]) -> Iterator[Taking]:
        """The takings that must lead to the new module. A patch follows the code that looks the name up."""
        for public, name in publics.items():
            takings = self.takings.of(public)
            has_other_readers = name in cargo.uses or self._is_read_from_module(public)
            is_offered = name in kept and self._is_front
            for taking in takings:
                if taking.replaces and name in cargo.staying_uses and self._late != self._old.path:
                    if has_other_readers:
                        self.gaps.append(Gap("patch_is_split", (taking.source.place(taking.name.start),), name))
                elif not is_offered or taking.source.path == self._new:
                    yield taking
                elif taking.replaces and name in cargo.uses:
                    self.gaps.append(Gap("patch_is_split", (taking.source.place(taking.name.start),), name))
        copied = () if self._late == self._new else cargo.needs  # a late import reads the patched value
        shared = (*copied, *(one.bound for one in top_imports(self._old) if one.bound in cargo.uses))
        for name in dict.fromkeys(shared):
            for taking in (one for one in self.takings.of(name) if one.replaces):
                is_read = name in cargo.staying_uses or self._is_read_from_module(name)
                if is_read or (name in cargo.needs and self._top.HAS_LIVE_BINDINGS):
                    self.gaps.append(Gap("patch_is_split", (taking.source.place(taking.name.start),), name))
                else:
                    yield taking

    def _is_read_from_module(self, name: str) -> bool:
        """As in `module.name()`, which sees a patch of the old module."""
        return any(one.how == "member" and not one.replaces for one in self.takings.of(name))

    def _between(
        self, importer: str, target: str, names: Sequence[str], found: dict[str, list[Use]], is_mutual: bool
    ) -> list[Imported]:
        """The imports by which one of the two files gets names from the other."""
        if not names:
            return []
        if not (module := self._speller.module(importer, target)):
            raise BridgeError(f"{self._shown(importer)} could not import {some(names)} from {self._shown(target)}.")
        imports = []
        for name in names:
            public = next(iter(self._top.public_names(self._old, name)), name)
            imported = self._top.import_of(self._old, module, public, name, self._contents.is_type(name))
            is_for_types = is_mutual and all(use.in_type for use in found[name])
            imports.append(imported._replace(type_only=True) if is_for_types else imported)
        return imports

    def _rebased(self, cargo: Cargo, current: Source) -> Source:
        """The old file, with its imports and paths as they must be at the new place."""
        old, before = self._old, self._namespaces.snapshot
        moves = Moves(
            before, self._speller.after, self._namespaces.catalog.facts, old.path, self._new, {old.path: self._new}
        )
        rebased = files.rebased(moves, current)
        lines = [range(first, last + 1) for first, last in (old.line_range(item.span) for item in cargo.items)]
        self.gaps += (gap for gap in moves.gaps if any(int(gap.places[0].rpartition(":")[2]) in one for one in lines))
        return rebased

    def _destination(self, cargo: Cargo, asked: Sequence[str], rebased: Source, existing: Source | None) -> Source:
        old, top = self._old, self._top
        start = existing or Source(self._new, replacement(old, Span(0, 0), top.preamble(old)).data, old.encoding)
        is_new = not (self._existing and top.items(self._existing))
        needed = self._between(self._new, old.path, cargo.needs, cargo.uses, bool(cargo.used_by_rest))
        destination = Destination(self._namespaces, top, self._speller, cargo, old, rebased, self._shown(self._new))
        result = destination.filled(start, needed, is_new)
        for name in cargo.names:
            is_wanted = name in cargo.staying_uses or (is_new and name in asked)
            for public in top.public_names(old, name) or ([name] if is_wanted else []):
                result = top.with_export(result, name, public, old, is_new)
        if self._existing:
            result = self._tidied(self._existing, result)
        return top.finished(result, old)

    def _origin(self, cargo: Cargo, current: Source, kept: list[str]) -> Source:
        old, top = self._old, self._top
        pairs = zip(self._contents.items, top.items(current), strict=True)
        result = without_items(current, [now for item, now in pairs if item in cargo.items])
        for name in cargo.needs:
            if not top.public_names(old, name):
                result = top.with_export(result, name, name, old, False)
        back = self._between(old.path, self._new, cargo.used_by_rest, cargo.staying_uses, bool(cargo.needs))
        for imported in back:
            result = self._speller.add(
                result, imported._replace(type_only=False) if imported.local in kept else imported, like=old
            )
        for name in cargo.names:
            passed = [self._passed_on(public, name) for public in top.public_names(old, name)] if name in kept else []
            if not passed or passed[0][0].form == "export":
                result = top.without_export(result, name)
            for imported, note in passed:
                result = self._speller.add(result, imported, like=old, note=note)
        return result

    def _passed_on(self, public: str, name: str) -> tuple[Imported, str]:
        if not (module := self._speller.module(self._old.path, self._new)):
            raise BridgeError(f"{self._shown(self._old.path)} could not import {name} from {self._shown(self._new)}.")
        return self._top.passed_on(self._old, module, public, self._contents.is_type(name))

    def _globals_left(self, cargo: Cargo) -> Iterator[Gap]:
        """What `declare global` says holds only in a program that has the old file."""
        old = self._old
        ambient = [item.span for item in self._contents.items if not item.names] if declares_globals(old) else []
        for symbol in self._namespaces.scopes(old).facts.symbols:
            spans = occurrences(old, symbol.name) if any(span.covers(symbol.span) for span in ambient) else ()
            if used := [span for span in spans if any(item.span.covers(span) for item in cargo.items)]:
                yield Gap("depends_on_place", (old.place(used[0].start),), symbol.name)

    def _doubts(self, cargo: Cargo) -> Iterator[Gap]:
        old, snapshot = self._old, self._namespaces.snapshot
        facts = self._namespaces.scopes(old).facts
        for item in cargo.items:
            for found in self._top.ABOUT_ITS_MODULE.finditer(old.data, *item.span):
                if facts.in_code(found.start()):
                    yield Gap("depends_on_place", (old.place(found.start()),), found[0].decode())
        yield from self._globals_left(cargo)
        if not self._existing and conventions.has_role(self._new):
            yield Gap("found_by_place", (self._new,))
        if conventions.is_application_file(old.path) and not is_inside(self._new, os.path.dirname(old.path)):
            yield from (Gap("found_by_name", (old.path,), name) for name in cargo.names if self._stays_public(name))
        calls = (item for item in self._contents.items if item.is_call and item not in cargo.items)
        for item in calls if not cargo.needs and any(self.takings.of(name) for name in cargo.names) else ():
            passed = {use.name for use in self._contents.uses[item] if not use.called and not use.members}
            for name in filter(self._is_function_or_type, sorted(passed.intersection(cargo.names))):
                yield Gap("runs_on_import", (old.place(item.start),), name)
        word = os.fsencode(os.path.basename(old.path).partition(".")[0])
        is_exported = any(self._top.public_names(old, name) for name in cargo.names)
        for source in snapshot.containing(word, family=family_of(old.path)).items if is_exported else ():
            for span in mocked_modules(source) if self._top.HAS_LIVE_BINDINGS else ():
                if resolved(snapshot, source.path, source.text(span)) == old.path:
                    yield Gap("module_is_mocked", (source.place(span.start),))

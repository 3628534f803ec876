"""The qualifiers and imports that Go files need once some of them are in another package."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ...core.words import some
from ..imports import layout_of
from ..imports.spelling import resolved
from ..modules import (
    WHOLE,
    Imported,
    add_import,
    edited,
    remove_import,
    statements,
    uses,
    without_unused_imports,
)
from ..modules.go_items import Declaration, aliases_into, without_declarations
from .go_exports import export_edits, exported_name
from .go_packages import (
    IMPORTS_FOR_EFFECT,
    RUNS_ON_IMPORT,
    check_internal,
    clause_edits,
    clause_of,
    declared_in,
    files_in,
    import_path,
    is_free,
    name_at,
    package_in,
    printed_functions,
    printed_types,
    refusal,
)
from .moves import Moves

_ASSEMBLY_NAME = re.compile(r"·(\w+)".encode())
_BUILT_IN = frozenset(("any", "cap", "clear", "close", "copy", "delete", "len", "max", "min", "new", "print"))


class Leaving:
    """Files that go to another package, with all the methods of their types. Raises if they cannot."""

    def __init__(self, moves: Moves, moved: Sequence[Source]) -> None:
        self._moves, self._moved = moves, moved
        self._old, self._new = os.path.dirname(moves.old), os.path.dirname(moves.new)
        clause = clause_of(moved[0])
        self._rest = [one for one in files_in(moves, self._old) if one not in moved and clause_of(one) == clause]
        self._names, old_name = declared_in(moves, moved), clause.removesuffix("_test")
        is_program = old_name == "main" and "main" in self._names and not package_in(moves, self._new)
        self._package = {self._old: old_name, self._new: "main" if is_program else name_at(moves, self._new)}
        self._paths = {folder: import_path(moves.after, folder) for folder in self._package}
        # The old package may offer a type or a constant on by an alias, and then nobody else need know of its move.
        self._offered = {
            name for source in self._rest for one in self._aliases(source, self._new) for name in one.names
        }
        staying = declared_in(moves, self._rest) - self._offered
        self._needed = {use.name for source in moved for use in uses(source, staying)}
        self._given = {use.name for source in self._rest for use in uses(source, self._names)} - self._offered
        hidden = (name for name in sorted(self._needed | self._given) if not name[:1].isupper())
        self.exported = {name: exported_name(moves, [*moved, *self._rest], name) for name in hidden}
        self._require_reachable()
        self._require_free_names()
        self._require_no_other_language()

    def _aliases(self, source: Source, folder: str) -> list[Declaration]:
        """Those of moved types and constants, by their own names, as the package in that folder has them."""
        found = (one for at, local in self._imports(source) if at == folder for one in aliases_into(source, local))
        return [one for one in found if one.names[0] in self._names]

    def _require_reachable(self) -> None:
        needed, given = self._needed, self._given | self._offered
        is_command = (needed and self._package[self._old] == "main") or (given and self._package[self._new] == "main")
        if is_command or ((needed or given) and not all(self._paths.values())):
            raise refusal("it shares names with a package that cannot be imported")
        tests = [one for one in (*self._moved, *self._rest) if one.path.endswith("_test.go")]
        if of_tests := sorted((needed | given) & declared_in(self._moves, tests)):
            raise refusal(f"it shares {some(of_tests)} with other tests, and no package can import a test")
        is_emptied = all(one in tests for one in self._rest) or "main" in declared_in(self._moves, self._rest)
        if self._package[self._old] == "main" and "main" in self._names and not is_emptied:
            raise refusal("the files that stay would be a program without `main`. Move the folder")

    def _require_free_names(self) -> None:
        moves = self._moves
        hosts = [one for one in files_in(moves, self._new) if not clause_of(one).endswith("_test")]
        awaited = {name for host in hosts for one in self._aliases(host, self._old) for name in one.names}
        arriving = {self.exported.get(name, name) for name in self._names}
        if taken := sorted(arriving & declared_in(moves, hosts) - awaited):
            raise refusal(f"package {self._package[self._new]} has {some(taken)} already")
        sides = (self._moved, declared_in(moves, hosts) - self._names - self._needed), (hosts, arriving - awaited)
        captured = (use for sources, names in sides for one in sources for use in uses(one, names & _BUILT_IN))
        if built_in := sorted({use.name for use in captured}):
            raise refusal(f"the built-in {some(built_in)} would mean something else")
        if hidden := [name for name, new in self.exported.items() if not new]:
            raise refusal(
                f"it shares {some(hidden)} with the rest of its own, and only names in capitals can be used "
                "across packages. Rename those first, or move the folder"
            )

    def _require_no_other_language(self) -> None:
        """A folder's assembly and C are built with its package alone."""
        uses_c = any(one.holds(b'import "C"') for one in self._moved)
        for path in layout_of(self._moves.before).by_folder.get(self._old, []):
            assembly = self._moves.source(path) if path.endswith(".s") else None
            named = {name.decode() for name in _ASSEMBLY_NAME.findall(assembly.data)} if assembly else set()
            if named & self._names or (uses_c and path.endswith((".c", ".cc", ".cpp", ".h", ".m"))):
                raise refusal(f"it is built together with {os.path.basename(path)}. Move the folder")

    def changed(self, importers: Sequence[str]) -> dict[str, Source]:
        moves = self._moves
        sources = (*self._moved, *files_in(moves, self._old), *filter(None, map(moves.source, importers)))
        changed = {source.path: self._rewritten(source) for source in dict.fromkeys(sources)}
        self._require_no_cycle(changed)
        if self._package[self._old] != self._package[self._new]:
            moves.gaps += (gap for source in self._moved for gap in printed_types(moves, source))
            moves.gaps += (gap for source in self._moved for gap in printed_functions(moves, source))
        return changed

    def _rewritten(self, original: Source) -> Source:
        home = self._new if original in self._moved else os.path.dirname(original.path)
        is_sharing = original in self._moved or original in self._rest
        is_host = home == self._new and not is_sharing and not clause_of(original).endswith("_test")
        source = without_declarations(original, self._aliases(original, self._old)) if is_host else original
        locals_of = dict(self._imports(source))
        edits = clause_edits(source, *self._package.values()) if source in self._moved else []
        imports = []
        for span, folder in self._qualifiers(source, home, locals_of):
            if folder == home and not clause_of(source).endswith("_test"):
                edits.append(TextEdit(span, b""))
                continue
            if folder not in locals_of:
                name = self._package[folder]
                locals_of[folder] = name if is_free(self._moves, source, name) else name + "pkg"
                imports.append(Imported(self._paths[folder], WHOLE, locals_of[folder]))
                check_internal(self._moves, source, span.start, folder)
            edits.append(TextEdit(span, b"" if locals_of[folder] == "." else f"{locals_of[folder]}.".encode()))
        edits += export_edits(source, self._moves.facts(source).symbols, self.exported) if is_sharing else ()
        result = edited(source, edits)
        for imported in imports:
            result = remove_import(add_import(result, imported), imported._replace(local="_"))
        if locals_of.get(self._old) == "." and edits and not uses(source, declared_in(self._moves, self._rest)):
            result = remove_import(result, Imported(self._paths[self._old], WHOLE, "."))
        result = without_unused_imports(original, result) if result != original else original
        is_dropped = self._old in dict(self._imports(original)).keys() - dict(self._imports(result)).keys()
        if is_dropped and self._rest_has_effects:
            result = add_import(result, Imported(self._paths[self._old], WHOLE, "_"))
        return result

    @cached_property
    def _rest_has_effects(self) -> bool:
        """Which a user of the moved code would no longer get by importing that."""
        code = (one for one in self._rest if not one.path.endswith("_test.go"))
        return not self._needed and any(
            RUNS_ON_IMPORT.search(one.data) or IMPORTS_FOR_EFFECT.search(one.data) for one in code
        )

    def _imports(self, source: Source) -> Iterator[tuple[str, str]]:
        """Those of the two packages, each as its folder and its name in the file."""
        for entry in (statement.entries[0] for statement in statements(source) if statement.first.local != "_"):
            for folder in (folder for folder, path in self._paths.items() if path == entry.imported.module):
                is_aliased = entry.span.start + 1 != entry.module_span.start
                yield folder, entry.imported.local if is_aliased else self._package[folder]

    def _qualifiers(self, source: Source, home: str, locals_of: dict[str, str]) -> list[tuple[Span, str]]:
        """Those that must change, each with the folder that defines its name. A bare name has an empty one."""
        bare: dict[str, set[str]] = {}
        if source in self._moved:
            bare[self._old] = self._needed
        elif source in self._rest or locals_of.get(self._old) == ".":
            bare[self._new] = self._names - self._offered
        found = [(Span(u.span.start, u.span.start), at) for at, names in bare.items() for u in uses(source, names)]
        gone = self._names - self._offered
        for folder, local in locals_of.items():
            for use in uses(source, [local]):
                is_moved = folder == self._old and any(source.text(one) in gone for one in use.members)
                if is_moved or (use.members and folder == home == self._new):
                    found.append((Span(use.span.start, use.members[0].start), self._new))
        return found

    def _require_no_cycle(self, changed: dict[str, Source]) -> None:
        moves = self._moves
        folders = {path: folder for folder, path in self._paths.items()}
        routes = {self._new: [self._new]}
        for folder in (queue := [self._new]):
            files = [one for one in files_in(moves, folder) if one not in self._moved]
            for source in [*files, *self._moved] if folder == self._new else files:
                # Only the tests inside a package can close a cycle, and only their own package's.
                is_tested = folder in self._package and not clause_of(source).endswith("_test")
                if source.path.endswith("_test.go") and not is_tested:
                    continue
                for statement in statements(changed.get(source.path, source)):
                    module = statement.first.module
                    other = folders.get(module) or os.path.dirname(resolved(moves.before, source.path, module))
                    if other == self._new:
                        route = " → ".join(import_path(moves.after, one) for one in (*routes[folder], other))
                        raise refusal(f"it would make an import cycle, {route}")
                    if other and other not in routes:
                        routes[other] = [*routes[folder], other]
                        queue.append(other)

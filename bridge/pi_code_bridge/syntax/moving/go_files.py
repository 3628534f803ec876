"""A Go file that is renamed, or that leaves its package."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from ...core.edits import TextEdit
from ...core.errors import BridgeError
from ...core.gaps import Gap
from ...core.source import Source, Span
from ...core.symbols import Symbol
from ...core.words import some
from ..imports.spelling import resolved
from ..modules import WHOLE, Imported, add_import, edited, remove_import, statements, uses, without_unused_imports
from ..names import occurrences
from .go_packages import (
    check_internal,
    clause_edits,
    clause_of,
    declared_in,
    files_in,
    import_path,
    is_free,
    name_for,
    package_in,
)
from .moves import Moves

_CONSTRAINT = re.compile(
    r"(_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows))?"
    r"(_(386|amd64|arm|arm64|loong64|mips\w*|ppc64|ppc64le|riscv64|s390x|wasm))?(_test)?\.go$"
)
_HIDDEN_MEMBER = re.compile(rb"[\w)\]}]\.\s*([a-z_]\w*)|[{,]\s*([a-z_]\w*):(?!=)")  # selected, or a literal's key


def _test_of(path: str) -> str:
    return path.removesuffix(".go") + "_test.go"


def tests_along(moves: Moves) -> dict[str, str]:
    """The file's own tests, if they are inside the package that it leaves and can do without the rest of that."""
    if not moves.old.endswith(".go"):
        return {}
    moved, test = moves.source(moves.old), moves.source(_test_of(moves.old))
    if not (moved and test and clause_of(test) == clause_of(moved)) or os.path.lexists(_test_of(moves.new)):
        return {}
    if os.path.dirname(moves.old) == os.path.dirname(moves.new) or moves.new.endswith("_test.go"):
        return {}
    try:
        leaving = _Leaving(moves, [moved, test])
    except BridgeError:
        return {}
    return {test.path: _test_of(moves.new)} if leaving.is_apart_from_tests() else {}


def after_file_move(moves: Moves, importers: Iterable[Source]) -> dict[str, Source]:
    """The files that change, by their present paths."""
    moved, folder = list(filter(None, map(moves.source, moves.files))), os.path.dirname(moves.old)
    old_suffix, new_suffix = (found and found[0] for found in map(_CONSTRAINT.search, (moves.old, moves.new)))
    if old_suffix != new_suffix:
        moves.gaps.append(Gap("name_decides_build", (moves.old,)))
    if not moved or folder == os.path.dirname(moves.new):
        return {}
    leaving = _Leaving(moves, moved)
    for source in moved:
        if any(symbol.name == "init" and not symbol.parents for symbol in moves.facts(source).symbols):
            moves.gaps.append(Gap("runs_on_import", (source.path,), "init"))
    if leaving.exported:
        moves.notes.append(f"exported {some(sorted(leaving.exported), 8)}, which the other package needs")
    sources = dict.fromkeys((*moved, *files_in(moves, folder), *importers))
    changed = {source.path: leaving.rewritten(source) for source in sources}
    leaving.require_no_cycle(changed)
    return changed


def _refusal(reason: str) -> BridgeError:
    return BridgeError(f"Cannot move the file to another package: {reason}.")


def _reached(moves: Moves, users: Sequence[Source], definers: Sequence[Source]) -> set[str]:
    """What the ones use of the others. Raises if they give methods to the others' types."""
    declared = declared_in(moves, definers)
    receivers = {one.parents[0] for one in _members(moves, users) if one.kind == "method" and not one.depth}
    if split := sorted(declared & receivers):
        raise _refusal(f"it would part {some(split)} from its methods")
    return {use.name for user in users for use in uses(user, declared)}


def _members(moves: Moves, sources: Iterable[Source]) -> list[Symbol]:
    return [symbol for source in sources for symbol in moves.facts(source).symbols if symbol.parents]


def _hidden_members(moves: Moves, sources: Iterable[Source]) -> Iterator[str]:
    for source in sources:
        found = (one for one in _HIDDEN_MEMBER.finditer(source.data) if moves.facts(source).in_code(one.end() - 1))
        yield from ((one[1] or one[2]).decode() for one in found)


def _in_capitals(name: str) -> str:
    return name[:1].upper() + name[1:]


class _Leaving:
    """Files that go to another package. Raises if they cannot."""

    def __init__(self, moves: Moves, moved: Sequence[Source]) -> None:
        self._moves, self._moved = moves, moved
        self._old, self._new = os.path.dirname(moves.old), os.path.dirname(moves.new)
        clause = clause_of(moved[0])
        self._rest = [one for one in files_in(moves, self._old) if one not in moved and clause_of(one) == clause]
        self._names = declared_in(moves, moved)
        self._needed, self._given = _reached(moves, moved, self._rest), _reached(moves, self._rest, moved)
        old_name = clause.removesuffix("_test")
        fresh = "main" if old_name == "main" and "main" in self._names else name_for(self._new)
        self._package = {self._old: old_name, self._new: package_in(moves, self._new) or fresh}
        self._paths = {folder: import_path(moves.after, folder) for folder in self._package}
        self.exported = {name for name in self._needed | self._given if not name[:1].isupper()}
        self._require_reachable()
        self._require_free_names()

    def _require_reachable(self) -> None:
        needed, given = self._needed, self._given
        if needed and given:
            raise _refusal(
                f"it uses {some(sorted(needed))} of its own, which uses its {some(sorted(given))}, so the two "
                "would make an import cycle"
            )
        is_command = (needed and self._package[self._old] == "main") or (given and self._package[self._new] == "main")
        if is_command or ((needed or given) and not all(self._paths.values())):
            raise _refusal("it shares names with a package that cannot be imported")
        tests = [one for one in (*self._moved, *self._rest) if one.path.endswith("_test.go")]
        if of_tests := sorted((needed | given) & declared_in(self._moves, tests)):
            raise _refusal(f"it shares {some(of_tests)} with other tests, and no package can import a test")

    def _require_free_names(self) -> None:
        moves = self._moves
        hosts = [one for one in files_in(moves, self._new) if not clause_of(one).endswith("_test")]
        arriving = {_in_capitals(name) if name in self.exported else name for name in self._names}
        if taken := sorted(arriving & declared_in(moves, hosts)):
            raise _refusal(f"package {self._package[self._new]} has {some(taken)} already")
        if twins := sorted(self._names & declared_in(moves, self._rest)):
            raise _refusal(f"its own declares {some(twins)} for other builds too")
        hidden = {name for name in self.exported if not self._can_export(name)}
        if self._needed or self._given:
            users, definers = (self._moved, self._rest) if self._needed else (self._rest, self._moved)
            theirs = {symbol.name for symbol in _members(moves, definers) if not symbol.local}
            theirs -= {symbol.name for symbol in _members(moves, users)}
            hidden |= theirs.intersection(_hidden_members(moves, users))
        if hidden:
            raise _refusal(
                f"it shares {some(sorted(hidden))} with the rest of its own, and only names in capitals can be used "
                "across packages. Rename those first, or move the folder"
            )

    def _can_export(self, name: str) -> bool:
        """Its word must mean nothing else in the package, such as the field that embeds it, nor its capital either."""
        for source in (*self._moved, *self._rest):
            facts = self._moves.facts(source)
            own = {*self._declarations(source, [name]), *(use.span for use in uses(source, [name]))}
            words = (span for span in occurrences(source, name) if facts.in_code(span.start))
            if any(span not in own for span in words) or not is_free(self._moves, source, _in_capitals(name)):
                return False
        return _in_capitals(name)[:1].isupper()

    def _declarations(self, source: Source, names: Iterable[str]) -> list[Span]:
        tops = (symbol for symbol in self._moves.facts(source).symbols if not symbol.parents and not symbol.local)
        return [symbol.name_span for symbol in tops if symbol.name in names]

    def is_apart_from_tests(self) -> bool:
        """Whether the moved test is of the moved code alone, and nothing that stays prepares for it."""
        test = self._moved[-1]
        is_prepared = any(one.holds(b"func TestMain(") or one.holds(b"func init(") for one in self._rest)
        is_of_others = bool(uses(test, self._needed & self.exported))
        return bool(uses(test, declared_in(self._moves, self._moved[:1]))) and not (is_prepared or is_of_others)

    def _export_edits(self, source: Source) -> Iterator[TextEdit]:
        """With the word that starts a name's comment."""
        spans = [*self._declarations(source, self.exported), *(use.span for use in uses(source, self.exported))]
        for name in map(source.text, self._declarations(source, self.exported)):
            spans += (Span(*one.span(1)) for one in re.finditer(rb"(?m)^\s*// (%s)\b" % name.encode(), source.data))
        return (TextEdit(span, _in_capitals(source.text(span)).encode()) for span in spans)

    def rewritten(self, source: Source) -> Source:
        home = self._new if source in self._moved else os.path.dirname(source.path)
        is_sharing = source in self._moved or source in self._rest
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
            edits.append(TextEdit(span, f"{locals_of[folder]}.".encode()))
        edits += self._export_edits(source) if is_sharing and self.exported else ()
        result = edited(source, edits)
        for imported in imports:
            result = add_import(result, imported)
        if locals_of.get(self._old) == "." and edits and not uses(source, declared_in(self._moves, self._rest)):
            result = remove_import(result, Imported(self._paths[self._old], WHOLE, "."))
        return without_unused_imports(source, result) if edits else source

    def _imports(self, source: Source) -> Iterator[tuple[str, str]]:
        """Those of the two packages, each as its folder and its name in the file."""
        for entry in (statement.entries[0] for statement in statements(source)):
            for folder in (folder for folder, path in self._paths.items() if path == entry.imported.module):
                is_aliased = entry.span.start + 1 != entry.module_span.start
                yield folder, entry.imported.local if is_aliased else self._package[folder]

    def _qualifiers(self, source: Source, home: str, locals_of: dict[str, str]) -> list[tuple[Span, str]]:
        """Those that must change, each with the folder that defines its name. A bare name has an empty one."""
        bare: dict[str, set[str]] = {}
        if source in self._moved:
            bare[self._old] = self._needed
        elif source in self._rest or locals_of.get(self._old) == ".":
            bare[self._new] = self._names
        found = [(Span(u.span.start, u.span.start), at) for at, names in bare.items() for u in uses(source, names)]
        for folder, local in locals_of.items():
            for use in uses(source, [local]):
                is_moved = folder == self._old and any(source.text(one) in self._names for one in use.members)
                if is_moved or (use.members and folder == home == self._new):
                    found.append((Span(use.span.start, use.members[0].start), self._new))
        return found

    def require_no_cycle(self, changed: dict[str, Source]) -> None:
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
                        raise _refusal(f"it would make an import cycle, {route}")
                    if other and other not in routes:
                        routes[other] = [*routes[folder], other]
                        queue.append(other)

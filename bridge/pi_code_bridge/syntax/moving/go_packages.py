"""Go: a folder is a package, so a move changes import paths, package clauses and qualifiers."""

import os
import re
from collections.abc import Iterable, Iterator

from ...core.edits import TextEdit
from ...core.errors import BridgeError
from ...core.gaps import Gap
from ...core.source import Source, Span
from ...core.symbols import Symbol
from ...core.words import some
from ...workspace.files import Snapshot
from ...workspace.languages import LANGUAGES
from ...workspace.manifests import package_name as declared_name
from ...workspace.paths import is_inside
from ..imports import layout_of
from ..imports.spelling import relative, resolved
from ..modules import WHOLE, Imported, add_import, edited, statements, uses, without_unused_imports
from ..modules.go import package_name, usual_name
from ..names import is_legal_name, occurrences
from .moves import Moves

_CONSTRAINT = re.compile(
    r"(_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows))?"
    r"(_(386|amd64|arm|arm64|loong64|mips\w*|ppc64|ppc64le|riscv64|s390x|wasm))?(_test)?\.go$"
)


def import_path(snapshot: Snapshot, folder: str) -> str:
    layout = layout_of(snapshot)
    manifest = layout.nearest(folder, "go.mod")
    module = manifest and declared_name(manifest, layout.manifest(manifest))
    return f"{module}/{relative(folder, os.path.dirname(manifest))}".removesuffix("/.") if module else ""


def _clause(source: Source) -> str:
    return source.text(span) if (span := package_name(source)) else ""


def _files_in(moves: Moves, folder: str) -> list[Source]:
    paths = layout_of(moves.before).by_folder.get(folder, [])
    return [source for path in paths if path.endswith(".go") and (source := moves.source(path))]


def _package_in(moves: Moves, folder: str) -> str:
    """A lone `main` is often a generator that the build leaves out."""
    names = [_clause(source).removesuffix("_test") for source in _files_in(moves, folder)]
    return min(names, key=lambda name: name == "main", default="")


def _name_for(folder: str) -> str:
    name = re.sub(r"\W", "", usual_name(folder.replace(os.sep, "/")))
    if not is_legal_name(LANGUAGES["go"], name):
        raise BridgeError(f"`{os.path.basename(folder)}` cannot be the name of a Go package.")
    return name


def _with_clause(source: Source, old: str, new: str) -> list[TextEdit]:
    if not (span := package_name(source)) or source.text(span) not in (old, old + "_test"):
        return []
    comment = re.compile(rb"(?m)^(?://|/\*\s*) ?Package (%s)\b" % re.escape(old.encode())).search(
        source.data, 0, span.end
    )
    spans = [Span(span.start, span.start + len(old.encode())), *([Span(*comment.span(1))] if comment else [])]
    return [TextEdit(one, new.encode()) for one in spans]


def _is_free(moves: Moves, source: Source, name: str) -> bool:
    facts = moves.facts(source)
    words = [span for span in occurrences(source, name) if facts.in_code(span.start) and span != package_name(source)]
    beside = (other for other in _files_in(moves, os.path.dirname(source.path)) if other.holds(name.encode()))
    is_declared = any(name in _declared(moves, [other]) for other in beside)
    return not is_declared and all(source.data[span.start - 1 : span.start] == b"." for span in words)


def _check_internal(moves: Moves, source: Source, offset: int, folder: str) -> None:
    home, mark, _ = (folder + os.sep).rpartition(f"{os.sep}internal{os.sep}")
    if mark and is_inside(home, moves.before.root) and not is_inside(moves.of(source.path), home):
        moves.gaps.append(Gap("import_not_allowed", (source.place(offset),)))


def after_folder_move(moves: Moves, source: Source) -> Source:
    old_name = _package_in(moves, moves.old)
    is_named_for_folder = old_name == usual_name(os.path.basename(moves.old)) and old_name != "main"
    new_name = _name_for(moves.new) if is_named_for_folder else old_name
    edits = _with_clause(source, old_name, new_name) if os.path.dirname(source.path) == moves.old else []
    for entry in (statement.entries[0] for statement in statements(source)):
        if not (target := resolved(moves.before, source.path, entry.imported.module)):
            continue
        folder = os.path.dirname(target)
        _check_internal(moves, source, entry.span.start, moves.of(folder))
        if (path := import_path(moves.after, moves.of(folder))) == entry.imported.module or moves.of(folder) == folder:
            continue
        if not path:
            moves.gaps.append(Gap("import_not_spelled", (source.place(entry.span.start),)))
            continue
        edits.append(TextEdit(entry.module_span, path.encode()))
        if folder == moves.old and new_name != old_name and entry.span.start + 1 == entry.module_span.start:
            if _is_free(moves, source, new_name):
                edits += (TextEdit(use.span, new_name.encode()) for use in uses(source, [old_name]) if use.members)
            else:
                edits.append(TextEdit(Span(entry.span.start, entry.span.start), f"{old_name} ".encode()))
    return edited(source, edits)


def _declared(moves: Moves, sources: Iterable[Source]) -> set[str]:
    tops = (symbol for symbol in _symbols(moves, sources) if not symbol.parents and not symbol.local)
    return {symbol.name for symbol in tops} - {"init", "_"}


def _symbols(moves: Moves, sources: Iterable[Source]) -> Iterator[Symbol]:
    return (symbol for source in sources for symbol in moves.facts(source).symbols)


def _reached(moves: Moves, users: list[Source], definers: list[Source]) -> set[str]:
    """What the ones use of the others. Raises if that would not work from another package."""
    declared = _declared(moves, definers)
    names = {use.name for user in users for use in uses(user, declared)}
    receivers = {symbol.parents[0] for symbol in _symbols(moves, users) if symbol.kind == "method" and not symbol.depth}
    if split := sorted(receivers & declared):
        raise BridgeError(f"Cannot move the file to another package: it would part {some(split)} from its methods.")
    own = {symbol.name for symbol in _symbols(moves, users) if symbol.parents}
    members = {symbol.name for symbol in _symbols(moves, definers) if symbol.parents and not symbol.local} - own
    accessed = {name.decode() for user in users for name in re.findall(rb"[\w)\]]\.([a-z_]\w*)", _code(moves, user))}
    if hidden := sorted(name for name in names | (members & accessed) if not name[:1].isupper()):
        raise BridgeError(
            f"Cannot move the file to another package: it shares {some(hidden)} with the rest of its own, and only "
            "names in capitals can be used across packages. Rename those first, or move the folder."
        )
    return names


def _code(moves: Moves, source: Source) -> bytes:
    bounds = [0, *moves.facts(source).prose, len(source.data)]
    return b" ".join(source.data[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=False))


def after_file_move(moves: Moves, importers: Iterable[Source]) -> dict[str, Source]:
    """The files that change, by their present paths."""
    moved, folder, new_folder = moves.source(moves.old), os.path.dirname(moves.old), os.path.dirname(moves.new)
    old_suffix, new_suffix = (found and found[0] for found in map(_CONSTRAINT.search, (moves.old, moves.new)))
    if old_suffix != new_suffix:
        moves.gaps.append(Gap("name_decides_build", (moves.old,)))
    if not moved or folder == new_folder:
        return {}
    leaving = _Leaving(moves, moved)
    sources = dict.fromkeys((moved, *_files_in(moves, folder), *importers))
    changed = {source.path: leaving.rewritten(source) for source in sources}
    leaving.require_no_cycle(changed)
    return changed


class _Leaving:
    """A file that goes to another package."""

    def __init__(self, moves: Moves, moved: Source) -> None:
        self._moves, self._moved = moves, moved
        self._old, self._new = os.path.dirname(moves.old), os.path.dirname(moves.new)
        self._rest = [one for one in _files_in(moves, self._old) if one != moved and _clause(one) == _clause(moved)]
        self._names = _declared(moves, [moved])
        self._needed = _reached(moves, [moved], self._rest)
        self._given = _reached(moves, self._rest, [moved])
        old_name = _clause(moved).removesuffix("_test")
        fresh = "main" if old_name == "main" and "main" in self._names else _name_for(self._new)
        self._package = {self._old: old_name, self._new: _package_in(moves, self._new) or fresh}
        self._paths = {folder: import_path(moves.after, folder) for folder in self._package}
        hosts = [one for one in _files_in(moves, self._new) if not _clause(one).endswith("_test")]
        if taken := sorted(self._names & _declared(moves, hosts)):
            raise BridgeError(f"Cannot move the file: package {self._package[self._new]} has {some(taken)} already.")
        is_unreachable = (self._needed and old_name == "main") or (self._given and self._package[self._new] == "main")
        if is_unreachable or (not all(self._paths.values()) and self._needed | self._given):
            raise BridgeError("Cannot move the file: it shares names with a package that cannot be imported.")
        if moves.old.endswith("_test.go") and self._given:
            raise BridgeError(f"Cannot move the file: other tests of its package use {some(sorted(self._given))}.")
        if any(symbol.name == "init" and not symbol.parents for symbol in moves.facts(moved).symbols):
            moves.gaps.append(Gap("runs_on_import", (moves.old,), "init"))

    def rewritten(self, source: Source) -> Source:
        home = self._new if source == self._moved else os.path.dirname(source.path)
        is_inside_package = not _clause(source).endswith("_test")
        wanted: list[tuple[Span, str]] = []  # what stands before a name, and the folder that defines the name
        if source == self._moved or source in self._rest:
            names, folder = (self._needed, self._old) if source == self._moved else (self._given, self._new)
            wanted += ((Span(use.span.start, use.span.start), folder) for use in uses(source, names))
        locals_of = {}
        for entry in (statement.entries[0] for statement in statements(source)):
            for folder in (f for f, path in self._paths.items() if path == entry.imported.module):
                is_aliased = entry.span.start + 1 != entry.module_span.start
                locals_of[folder] = local = entry.imported.local if is_aliased else self._package[folder]
                if local == "." and folder == self._old:
                    wanted += ((Span(use.span.start, use.span.start), self._new) for use in uses(source, self._names))
                for use in (use for use in uses(source, [local]) if use.members):
                    if folder == home or (folder == self._old and source.text(use.members[0]) in self._names):
                        is_moved = folder == self._new or source.text(use.members[0]) in self._names
                        wanted += [(Span(use.span.start, use.members[0].start), self._new)] if is_moved else []
        edits = _with_clause(source, *self._package.values()) if source == self._moved else []
        imports = []
        for span, folder in wanted:
            if folder == home and is_inside_package:
                edits.append(TextEdit(span, b""))
                continue
            if folder not in locals_of:
                name = self._package[folder]
                locals_of[folder] = name if _is_free(self._moves, source, name) else name + "pkg"
                imports.append(Imported(self._paths[folder], WHOLE, locals_of[folder]))
                _check_internal(self._moves, source, span.start, folder)
            edits.append(TextEdit(span, f"{locals_of[folder]}.".encode()))
        result = edited(source, edits)
        for imported in imports:
            result = add_import(result, imported)
        return without_unused_imports(source, result) if edits else source

    def require_no_cycle(self, changed: dict[str, Source]) -> None:
        moves = self._moves
        folders = {path: folder for folder, path in self._paths.items()}
        routes = {self._new: [self._new]}
        for folder in (queue := [self._new]):
            files = [one for one in _files_in(moves, folder) if one != self._moved]
            for source in [*files, self._moved] if folder == self._new else files:
                # Only the tests inside a package can close a cycle, and only their own package's.
                is_tested = folder in self._package and not _clause(source).endswith("_test")
                if source.path.endswith("_test.go") and not is_tested:
                    continue
                for statement in statements(changed.get(source.path, source)):
                    module = statement.first.module
                    other = folders.get(module) or os.path.dirname(resolved(moves.before, source.path, module))
                    if other == self._new:
                        route = " → ".join(import_path(moves.after, one) for one in (*routes[folder], other))
                        raise BridgeError(f"Cannot move the file: it would make an import cycle, {route}.")
                    if other and other not in routes:
                        routes[other] = [*routes[folder], other]
                        queue.append(other)

"""Which of the project's files import which."""

import os
import threading
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ..core.found import Found
from ..core.gaps import Gap
from ..core.source import Location, Source
from ..core.symbols import Facts, Import
from ..syntax.imports import possible_targets, resolve_import
from ..workspace.context import Context, Workspace, in_thread
from ..workspace.files import Snapshot
from ..workspace.languages import family_of, language_of
from ..workspace.manifests import SETTINGS_SUFFIXES
from ..workspace.paths import stem_of
from .catalog import Index, index_of
from .contents import contents
from .mentioning import line_names_any

FOLDER_STEMS = ("__init__", "index", "mod", "lib", "main")  # such a file stands for its folder
_IMPORTED_AS_FOLDER: dict[str | None, tuple[str, ...]] = {"python": ("__init__",), "javascript": ("index",)}
_MAX_MOVES = 20


def module_stem(path: str) -> str:
    """The word by which an import names the file."""
    stems = _IMPORTED_AS_FOLDER.get(family_of(path), FOLDER_STEMS)
    return os.path.basename(os.path.dirname(path)) if stem_of(path) in stems else stem_of(path)


class Dependency(NamedTuple):
    location: Location  # the statement
    imported: Import
    paths: list[str]  # none if it is from outside the project

    def bears_on(self, at: Location) -> bool:
        """The place is in the statement, or on a line of its file with a name that it gives."""
        names = [here for _, here in self.imported.names] or [self.imported.module]
        return at.path == self.location.path and (self.location.span.covers(at.span) or line_names_any(at, names))


@dataclass(frozen=True)
class ImportGraph:
    """Never changed once it is made. Paths are absolute; every code file is a key of `imports`."""

    imports: Mapping[str, Mapping[str, Location]] = field(default_factory=dict)  # importer: {imported: statement}
    importers: Mapping[str, frozenset[str]] = field(default_factory=dict)
    gaps: tuple[Gap, ...] = ()
    guessed: Mapping[str, Mapping[str, Location]] = field(default_factory=dict)  # the same for unresolved imports

    def doubts_about(self, paths: Collection[str]) -> list[Gap]:
        """Names the unresolved imports that may be of these files."""
        places = {at.place for found in self.guessed.values() for to, at in found.items() if to in paths}
        return [Gap("imports_unresolved", tuple(sorted(places)))] if places else []

    def importers_of(self, path: str) -> list[Location]:
        """The statements that import a file, in order of path."""
        return [self.imports[importer][path] for importer in sorted(self.importers.get(path, ()))]

    def dependents(self, paths: Iterable[str]) -> dict[str, int]:
        """Every file that reaches one of these through imports, nearest first, with its distance: 1 is direct."""
        distances = dict.fromkeys(paths, 0)
        for path in (queue := list(distances)):
            for importer in sorted(self.importers.get(path, frozenset()).difference(distances)):
                distances[importer] = distances[path] + 1
                queue.append(importer)
        return {path: distance for path, distance in distances.items() if distance}


class _Graphs:
    """Keeps the latest graph, and makes the next from it."""

    def __init__(self, workspace: Workspace) -> None:
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._graph = ImportGraph()
        self._statements: dict[str, tuple[Source, tuple[Import, ...], str]] = {}  # and their words

    def of(self, index: Index) -> ImportGraph:
        with self._lock:
            if index.snapshot is not self._snapshot:
                self._graph, self._snapshot = self._updated(index), index.snapshot
            return self._graph

    def _updated(self, index: Index) -> ImportGraph:
        stale, old = self._stale(index), self._graph
        if stale is None:
            self._statements = {path: known for path, known in self._statements.items() if path in index.files}
            stale, old = set(index.files), ImportGraph()
        imports, importers = dict(old.imports), dict(old.importers)
        guessed = {path: found for path, found in old.guessed.items() if path not in stale}
        flipped: dict[str, list[str]] = {}
        for path in stale:
            before = imports.pop(path, {})
            if path in index.files:
                imports[path], guesses = self._edges(index, path)
                if guesses:
                    guessed[path] = guesses
            for other in before.keys() ^ imports.get(path, {}).keys():
                flipped.setdefault(other, []).append(path)
        for path, others in flipped.items():
            importers[path] = importers.get(path, frozenset()).symmetric_difference(others)
        unparsed = tuple(source.path for source, record in index.doubtful if record.problem)
        gaps = [Gap("imports_unknown", unparsed)] if unparsed else []
        return ImportGraph(imports, importers, (*index.sources.gaps, *gaps), guessed)

    def _stale(self, index: Index) -> set[str] | None:
        """The files whose imports may lead elsewhere now, or None if that could be any."""
        if not self._snapshot or self._snapshot.links != index.snapshot.links:
            return None
        changes = index.snapshot.changes_since(self._snapshot)
        if any(path.endswith(SETTINGS_SUFFIXES) or ".config." in path for path in changes):
            return None
        moves = [os.path.split(path) for path, how in changes.items() if how != "changed"]
        stems = {name.partition(".")[0] for _, name in moves}
        is_linked = any(index.snapshot.aliases_of(os.path.join(*move)) for move in moves)
        if (
            is_linked
            or len(moves) > _MAX_MOVES
            or stems.intersection(FOLDER_STEMS)
            or _in_settings(index.snapshot, moves)
        ):
            return None
        # Else a file is reached by its own name, or as one of its folder's files.
        stale = set(changes)
        for folder, name in moves:
            stem, last = _plain(name.partition(".")[0]), _plain(os.path.basename(folder)) + "\n"
            stale.update(path for path, (_, _, words) in self._statements.items() if stem in words or last in words)
            for path, importers in self._graph.importers.items():
                if path.rpartition(os.sep)[0] == folder:
                    stale |= importers
        return stale

    def _edges(self, index: Index, path: str) -> tuple[dict[str, Location], dict[str, Location]]:
        """Those that are sure, and those that are guessed."""
        source, record = index.files[path]
        if not (known := self._statements.get(path)) or known[0] != source:
            statements = record.facts().imports
            words = (f"{one.module}\n{one.names}" for one in statements)
            known = self._statements[path] = source, statements, _plain("".join((path, *words)))
        edges: dict[str, Location] = {}
        guesses: dict[str, Location] = {}
        for imported in known[1]:
            resolved = resolve_import(index.snapshot, source, imported)
            for other in resolved or possible_targets(index.snapshot, source, imported):
                (edges if resolved else guesses).setdefault(other, Location(source, imported.span))
        return edges, guesses


def _plain(text: str) -> str:
    return text.replace("_", "").replace("-", "").lower()


def _in_settings(snapshot: Snapshot, files: list[tuple[str, str]]) -> bool:
    """Whether a manifest may lead to one of the files under another name: it names the file, or stands beside it."""
    stems = {name.partition(".")[0].encode(errors="replace") for _, name in files}
    for path in (path for path in snapshot.entries if files and path.endswith(SETTINGS_SUFFIXES)):
        content = snapshot.entries[path].content()
        if isinstance(content, Source) and any(stem in content.data for stem in stems):
            return True
    return any(os.path.join(folder, "go.mod") in snapshot.entries for folder, _ in files)


async def import_graph(ctx: Context) -> ImportGraph:
    """Waits for the index. Pass on its `gaps` with any answer that rests on it."""
    return await in_thread(ctx.workspace.service(_Graphs).of, await index_of(ctx))


async def dependencies(ctx: Context, source: Source) -> Found[Dependency]:
    """One file's imports, external ones too. It needs no index."""
    snapshot = await ctx.snapshot()

    def resolved(facts: Facts) -> list[Dependency]:
        return [Dependency(Location(source, i.span), i, resolve_import(snapshot, source, i)) for i in facts.imports]

    return await contents(ctx, source, resolved)


def hidden_links(paths: Iterable[str]) -> list[Gap]:
    """Gaps for the files' languages in which imports do not show all that uses a file."""
    labels = sorted({language.label for language in map(language_of, paths) if language and language.implicit})
    return [Gap("used_without_import", names=tuple(labels), cure="find_unimported_uses")] if labels else []


def most_linked(ctx: Context, links: Mapping[str, Iterable[str]], scope: str = "") -> list[tuple[str, int]]:
    """Ranks the files whose paths start with `scope`, by `graph.importers` or `graph.imports`.

    Tests and vendored files count on neither side. It belongs in a thread.
    """
    counts = cache(lambda path: not ctx.is_test_or_vendored(path))
    sizes = ((p, sum(map(counts, others))) for p, others in links.items() if p.startswith(scope) and counts(p))
    return sorted((pair for pair in sizes if pair[1]), key=lambda pair: (-pair[1], pair[0]))

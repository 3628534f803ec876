"""The questions that import strategies ask of one snapshot, each answered once."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from ...core.source import Source
from ...core.symbols import Import
from ...workspace.files import Snapshot
from ...workspace.languages import Language
from ...workspace.manifests import package_name, parse_manifest
from ...workspace.paths import ancestors

T = TypeVar("T")

_MAX_SHARED = 50_000
_MAX_DIFFERING = 100
_MARKER_STEMS = frozenset({"__init__", "pyproject", "setup"})
_SEARCH_FOLDERS = frozenset({"include", "inc", "lib", "lua", "src", "spec", "test", "tests"})


class Request(NamedTuple):
    source: Source
    imported: Import
    names: tuple[str, ...]
    language: Language

    @property
    def module(self) -> str:
        return self.imported.module

    @property
    def forms(self) -> list[str]:
        return self.language.import_forms

    @property
    def folder(self) -> str:
        return os.path.dirname(self.source.path)


class _Shared(NamedTuple):
    """Answers about one listing, for all that are nearly the same."""

    root: str
    links: dict[str, str]
    paths: frozenset[str]
    answers: dict[Hashable, tuple[Sequence[str], object]]  # each with the stems of the files that it depends on


class Layout:
    _latest = _Shared("", {}, frozenset(), {})

    def __init__(self, snapshot: Snapshot) -> None:
        # No reference to the snapshot itself, which is this object's weak key.
        self.root = snapshot.root
        self.entries = snapshot.entries
        self._links = snapshot.links
        self._link_prefixes = tuple(snapshot.links)
        self._answers: dict[Hashable, object] = {}

    def once(self, question: Callable[..., T], *arguments: Hashable) -> T:
        """`question(layout, *arguments)`, remembered."""
        key = (question, *arguments)
        if key not in self._answers:
            self._answers[key] = question(self, *arguments)
        return cast("T", self._answers[key])

    def lasting(self, key: Hashable, work: Callable[[], T], imports: Sequence[Import] = ()) -> T:
        """An answer that later snapshots take over, so it may depend on no file's text.

        It goes when a Python package or project comes or goes, or a file that one of the `imports` could name.
        """
        shared, differing = self._shared
        if (known := shared.answers.get(key)) and differing.isdisjoint(known[0]):
            return cast("T", known[1])
        if key not in self._answers:
            stems = {one.module.rpartition(".")[2] for one in imports}
            stems.update(name for one in imports for name, _ in one.names)
            if differing.isdisjoint(stems):
                return cast("T", shared.answers.setdefault(key, (tuple(stems), work()))[1])
            self._answers[key] = work()
        return cast("T", self._answers[key])

    @cached_property
    def _shared(self) -> tuple[_Shared, set[str]]:
        """With the stems of the files for which its answers do not hold here."""
        shared = Layout._latest
        differing = _stems(self.entries.keys() ^ shared.paths)
        is_near = len(differing) <= _MAX_DIFFERING and differing.isdisjoint(_MARKER_STEMS)
        if not is_near or (shared.root, shared.links) != (self.root, self._links) or len(shared.answers) > _MAX_SHARED:
            shared = Layout._latest = _Shared(self.root, self._links, frozenset(self.entries), {})
            differing = set()
        return shared, differing | _stems(self._links) if differing else differing

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return self._grouped(2)

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        return self._grouped(0)

    def _grouped(self, part: int) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in sorted(self.entries):
            groups[path.rpartition(os.sep)[part]].append(path)
        return dict(groups)

    def text(self, path: str) -> str:
        content = self.entries[path].content() if path in self.entries else None
        return content.data.decode("utf-8-sig", errors="replace") if isinstance(content, Source) else ""

    def manifest(self, path: str) -> dict[str, Any]:
        return self.once(_manifest, path)

    def packages(self, manifest_name: str) -> dict[str, list[str]]:
        """The manifests of one kind, by the name of their package."""
        return self.once(_packages, manifest_name)

    def nearest(self, folder: str, *names: str) -> str:
        """The nearest listed file of one of these names, from the folder up."""
        paths = (os.path.join(above, name) for above in ancestors(folder) for name in names)
        return next((path for path in paths if path in self.entries), "")

    def first(self, folders: Iterable[str], module: str, forms: Sequence[str]) -> list[str]:
        """The first file that the module is, in any of its forms, in one of the folders."""
        for folder in folders:
            if path := self.once(_file_of, folder, module, *forms):
                return [path]
        return []

    def real(self, path: str) -> str:
        """Through the project's symlinks."""
        return os.path.realpath(path) if path.startswith(self._link_prefixes) else path

    def ending(self, near: str, module: str, forms: list[str], anywhere: bool = True) -> list[str]:
        """The closest file whose path ends in the module's: `anywhere`, or under a usual search folder."""
        head, _, tail = module.rpartition("/")
        for form in forms:
            ending = os.sep + os.path.normpath(os.path.join(head, form.format(tail)))
            folders = self.once(_folders_holding, ending)
            if folders := [f for f in folders if anywhere or f == self.root or os.path.basename(f) in _SEARCH_FOLDERS]:
                return [closest(near, folders) + ending]
        return []


def _stems(paths: Iterable[str]) -> set[str]:
    return {path.rpartition(os.sep)[2].partition(".")[0] for path in paths}


def _file_of(layout: Layout, folder: str, module: str, *forms: str) -> str:
    head, tail = os.path.split(os.path.normpath(os.path.join(folder, module)))
    paths = (layout.real(head.rstrip(os.sep) + os.sep + form.format(tail).replace("/", os.sep)) for form in forms)
    return next((path for path in paths if path in layout.entries), "")


def _folders_holding(layout: Layout, ending: str) -> list[str]:
    named = layout.by_name.get(os.path.basename(ending), [])
    return [path.removesuffix(ending) for path in named if path.endswith(ending, len(layout.root))]


def _manifest(layout: Layout, path: str) -> dict[str, Any]:
    try:
        return parse_manifest(path, layout.text(path).encode())
    except ValueError:
        return {}  # it configures nothing


def _packages(layout: Layout, manifest_name: str) -> dict[str, list[str]]:
    packages: dict[str, list[str]] = {}
    for path in layout.by_name.get(manifest_name, []):
        if name := package_name(path, layout.manifest(path)):
            packages.setdefault(name, []).append(path)
    return packages


def closest(folder: str, paths: list[str]) -> str:
    return min(paths, key=lambda path: (-len(os.path.commonpath([folder, path])), len(path)))

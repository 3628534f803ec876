"""Ties imports to the project's files. A language's row names its strategy."""

import threading
from collections.abc import Callable
from weakref import WeakKeyDictionary

from ...core.source import Source
from ...core.symbols import Import
from ...workspace.files import Snapshot
from ...workspace.languages import family_of, language_of
from ...workspace.paths import stem_of
from . import generic, manifests, node
from .layout import Layout, Request

Strategy = Callable[[Layout, Request], list[str]]
STRATEGIES: dict[str, Strategy] = {
    "go": manifests.go,
    "node": node.resolve,
    "composer": manifests.composer,
    "pub": manifests.pub,
    "path": generic.by_path,
    "python": generic.python,
    "qualified": generic.by_qualified_name,
    "rust": manifests.rust,
    "solidity": manifests.solidity,
}

_layouts: WeakKeyDictionary[Snapshot, Layout] = WeakKeyDictionary()
_lock = threading.Lock()


def resolve_import(snapshot: Snapshot, source: Source, imported: Import, with_itself: bool = False) -> list[str]:
    """The project's files that the import names; none if it is of something outside."""
    found = _ask(STRATEGIES, snapshot, source, imported)
    return found if with_itself and _may_name_itself(source, imported) else [one for one in found if one != source.path]


def _may_name_itself(source: Source, imported: Import) -> bool:
    """`import json` in `json.py` means another, and a package's `from . import a` means a module below it."""
    if family_of(source.path) == "python":
        return stem_of(source.path) not in (imported.module, "__init__")
    if family_of(source.path) == "java":  # for the members of a nested type
        return True
    return family_of(source.path) == "javascript" and imported.module.startswith(".")


def possible_targets(snapshot: Snapshot, source: Source, imported: Import) -> list[str]:
    """For an import that `resolve_import` cannot place: the project's files that it may name all the same."""
    return [one for one in _ask({"node": node.guess}, snapshot, source, imported) if one != source.path]


def layout_of(snapshot: Snapshot) -> Layout:
    if layout := _layouts.get(snapshot):
        return layout
    with _lock:
        return _layouts.setdefault(snapshot, Layout(snapshot))


def _ask(strategies: dict[str, Strategy], snapshot: Snapshot, source: Source, imported: Import) -> list[str]:
    language = language_of(source.path)
    if not language or language.imports not in strategies:
        return []
    names = tuple(name for name, _ in imported.names)
    found = strategies[language.imports](layout_of(snapshot), Request(source, imported, names, language))
    return list(dict.fromkeys(found))

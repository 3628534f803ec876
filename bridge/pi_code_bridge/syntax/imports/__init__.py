"""Ties imports to the project's files. A language's row names its strategy."""

import threading
from collections.abc import Callable
from weakref import WeakKeyDictionary

from ...core.source import Source
from ...core.symbols import Import
from ...workspace.files import Snapshot
from ...workspace.languages import language_of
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


def resolve_import(snapshot: Snapshot, source: Source, imported: Import) -> list[str]:
    """The project's files that the import names; none if it is of something outside."""
    return _ask(STRATEGIES, snapshot, source, imported)


def possible_targets(snapshot: Snapshot, source: Source, imported: Import) -> list[str]:
    """For an import that `resolve_import` cannot place: the project's files that it may name all the same."""
    return _ask({"node": node.guess}, snapshot, source, imported)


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
    return [path for path in dict.fromkeys(found) if path != source.path]

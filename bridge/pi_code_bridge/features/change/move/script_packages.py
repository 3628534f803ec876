"""The packages that a script's users may lack, and would need after a move of symbols. It belongs in a thread."""

import os
from collections.abc import Iterator

from ....analysis.namespaces import Namespaces
from ....core.gaps import Gap
from ....core.source import Source
from ....core.structure import field
from ....syntax.imports import layout_of
from ....syntax.modules import top_imports
from ....workspace.paths import is_test
from .loads import modules_loaded_with
from .relocation import Relocation


def packages_of_destination(move: Relocation, destination: Source) -> Iterator[Gap]:
    needed = _newly_loaded(move.namespaces, move.old, destination)
    return (Gap("destination_needs", (move.new,), name) for name in needed)


def packages_of_cargo(move: Relocation, destination: Source, result: Source) -> Iterator[Gap]:
    needed = _newly_loaded(move.namespaces, destination, result)
    return (Gap("brings_an_extra", (move.new,), name) for name in needed)


def _newly_loaded(namespaces: Namespaces, before: Source, after: Source) -> list[str]:
    """The users of `before` get `after`. Those of a test have every package."""
    if is_test(namespaces.snapshot.project_path(before.path)):
        return []
    needed = _packages(after) & _not_required(namespaces, before)
    loaded = modules_loaded_with(namespaces, before.path) if needed else ()
    return sorted(needed.difference(*map(_packages, filter(None, map(namespaces.source, loaded)))))


def _packages(source: Source) -> set[str]:
    paths = (one.module.split("/") for one in top_imports(source) if not one.type_only)
    return {"/".join(path[: 2 if path[0].startswith("@") else 1]) for path in paths}


def _not_required(namespaces: Namespaces, source: Source) -> set[str]:
    """Those for development and the optional peers, of a package that is published."""
    layout = layout_of(namespaces.snapshot)
    path = layout.nearest(os.path.dirname(source.path), "package.json")
    manifest = layout.manifest(path) if path else {}
    if field(manifest, bool, "private"):
        return set()
    peers = field(manifest, dict, "peerDependencies")
    optional = {name for name in peers if field(manifest, bool, "peerDependenciesMeta", name, "optional")}
    required = {*field(manifest, dict, "dependencies"), *(peers.keys() - optional)}
    return {*field(manifest, dict, "devDependencies"), *optional} - required

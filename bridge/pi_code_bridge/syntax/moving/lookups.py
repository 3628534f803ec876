"""Imports that a move leaves well written, but that may not find what they are meant to."""

import os
import re
import sys
from collections.abc import Iterator, Mapping

from ...core.gaps import Gap
from ...core.source import Source
from ...workspace.files import Snapshot
from ...workspace.languages import family_of
from ...workspace.paths import stem_of
from ..imports import resolve_import
from ..imports.spelling import Example, is_package, module_place, resolved, root_of
from ..modules import all_imports
from .moves import Moves

_IS_RUN = re.compile(rb"\A#!|\nif __name__ ==|\n(?:main|print)\(")


def captured_imports(moves: Moves, results: Mapping[str, Source]) -> Iterator[Gap]:
    """Those of something else, such as a library, that would find the new file first. `results` are by old paths."""
    place = module_place(moves.new)
    name, is_python = stem_of(place), any(path.endswith(".py") for path in moves.files)
    if is_python and is_package(moves.after, os.path.dirname(place)):
        return
    is_on_path = os.path.dirname(place) in (moves.before.root, os.path.join(moves.before.root, "src"))
    if is_python and is_on_path and name in sys.stdlib_module_names:
        yield Gap("import_is_captured", (moves.new,), name)
    arrived = set(moves.files.values())
    for source in moves.before.containing(os.fsencode(name)).items:
        if family_of(source.path) == "go":  # its imports have one place each, which may gain a file
            continue
        result = Source(moves.of(source.path), results.get(source.path, source).data)
        for imported in (one for one in moves.facts(source).imports if name in one.module):
            meant = resolve_import(moves.before, source, imported)
            is_left = result.holds(source.data[slice(*imported.span)]) and moves.files.keys().isdisjoint(meant)
            now = resolve_import(moves.after, Source(result.path, source.data), imported) if is_left else meant
            if now != meant and not arrived.isdisjoint(now):
                yield Gap("import_is_captured", (source.place(imported.span.start),), imported.module)


def unreachable_from_script(moves: Moves, before: Source, after: Source) -> Iterator[Gap]:
    """A Python script finds the modules beside it, and installed packages. Other folders need not be on its path."""
    folder = os.path.dirname(after.path)
    if family_of(after.path) != "python" or is_package(moves.after, folder):
        return
    known = _roots(moves.before, before)
    if os.path.dirname(before.path) in known or _IS_RUN.search(before.data):
        shown = {folder, *(root for root in known if root != os.path.dirname(before.path))}
        for root, top in _roots(moves.after, after).items():
            is_installed = os.path.join(root, top, "__init__.py") in moves.before.entries
            if root not in shown and not is_installed:
                yield Gap("not_on_module_path", (after.path,), top)


def _roots(snapshot: Snapshot, source: Source) -> dict[str, str]:
    """The folders from which its absolute imports start, each with a name that is found there."""
    modules = (one.module for one in all_imports(source))
    examples = (Example(module, resolved(snapshot, source.path, module)) for module in modules if module[0] != ".")
    return {root_of(one): one.module.partition(".")[0] for one in examples if one.target}

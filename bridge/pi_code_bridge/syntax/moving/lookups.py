"""Imports that a move leaves well written, but that may not find what they are meant to."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch

from ...core.found import unique
from ...core.gaps import Gap
from ...core.source import Source
from ...core.structure import strings
from ...workspace.files import Snapshot
from ...workspace.languages import family_of
from ...workspace.paths import is_inside, is_test, stem_of
from ..import_text import computed_loads
from ..imports import layout_of, resolve_import
from ..imports.spelling import Example, is_package, module_place, package_root, resolved, root_of
from ..modules import all_imports
from ..readings import declares_globals
from .dotted_names import computed_imports, loads_by_name
from .moves import Moves
from .path_strings import listings_of_own_folder

_LISTING_WORDS = (b"iter_modules(", b"walk_packages(", b"listdir(", b"scandir(", b"readdir", b"iterdir(", b"glob(")
_IS_RUN = re.compile(rb"\A#!|\nif\b[^:]*\b__main__\b|\n(?:main|print)\(")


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


def off_the_path(moves: Moves, package: str | None) -> Iterator[Gap]:
    """A top package goes to a folder that holds no other, so nothing shows that Python looks there.

    `package` is its new name, if that changes.
    """
    before, (left, joined) = moves.before, map(os.path.dirname, (moves.old, moves.new))
    is_top = moves.is_folder and is_package(before, moves.old) and not is_package(before, left)
    is_top = is_top and "." not in (package or "")
    if is_top and joined not in (left, before.root) and package_root(moves.after, moves.new) == joined:
        beside = (os.path.dirname(path) for path in before.entries if path.endswith("__init__.py"))
        if all(os.path.dirname(folder) != joined for folder in beside):
            yield Gap("folder_not_on_path", (joined,))


def imports_by_search_path(moves: Moves) -> Iterator[Gap]:
    """A module outside packages is imported by its name from afar, by way of a folder that is put on the path."""
    name, before = stem_of(moves.old), moves.before
    if (
        not moves.old.endswith(".py")
        or is_package(before, os.path.dirname(moves.old))
        or name in sys.stdlib_module_names
    ):
        return
    for source in before.containing(os.fsencode(name), family="python").items:
        for imported in (one for one in moves.facts(source).imports if one.module == name):
            if source.path != moves.old and not resolve_import(before, source, imported):
                yield Gap("import_not_spelled", (source.place(imported.span.start),))


def loaders_of_folder(moves: Moves, module: str | None) -> Iterator[Gap]:
    """Code that loads each file of the new file's folder would load that too. `module` is its dotted name."""
    folder, name = os.path.split(moves.new)
    if name.startswith("_") or family_of(name) not in ("python", "javascript"):
        return
    listing = (moves.before.containing(word, family=family_of(name)).items for word in _LISTING_WORDS)
    for source in unique(one for sources in listing for one in sources):
        if is_test(moves.before.project_path(source.path)):
            continue
        loads = loads_by_name(source) or any(computed_loads(source, moves.new))
        listed = list(listings_of_own_folder(source)) if loads and os.path.dirname(source.path) == folder else []
        if loads and module:
            # A name that also fits the folder's own package is made for the folder above.
            facts, package = moves.facts(source), module.rpartition(".")[0]
            above = set(computed_imports(source, facts, package, None))
            listed += (span for span in computed_imports(source, facts, module, None) if span not in above)
        yield from (Gap("folder_is_loaded", (source.place(span.start),)) for span in listed[:1])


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


def globals_left_out(moves: Moves) -> Iterator[Gap]:
    """No import leads TypeScript to a file of global declarations, so its `tsconfig.json` must go on listing it."""
    for old, new in (pair for pair in moves.files.items() if pair[0].endswith(".ts")):
        source = moves.source(old)
        if source and declares_globals(source) and _is_listed(moves.before, old) and not _is_listed(moves.after, new):
            yield Gap("found_by_place", (old,))


def _is_listed(snapshot: Snapshot, path: str) -> bool:
    layout = layout_of(snapshot)
    if not (config := layout.nearest(os.path.dirname(path), "tsconfig.json")):
        return False
    entries = [one for key in ("include", "files") for one in strings(layout.manifest(config).get(key))]
    places = (os.path.normpath(os.path.join(os.path.dirname(config), one)) for one in entries or ["."])
    return any(is_inside(path, one) or fnmatch(path, one.replace(f"**{os.sep}", "")) for one in places)

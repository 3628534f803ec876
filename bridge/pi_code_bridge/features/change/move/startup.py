"""What a Python package loads before any of its modules can run. It belongs in a thread."""

import os
from collections.abc import Iterable, Iterator

from ....analysis.namespaces import Namespaces
from ....core.gaps import Gap
from ....core.source import Source
from ....syntax.imports.spelling import dotted_name
from ....syntax.modules import python_items, uses
from ....syntax.moving import symbol_text
from ....syntax.moving.conventions import is_application_file
from ....syntax.moving.module_files import is_package_file, packages_above
from .cycles import new_failure
from .loads import modules_loaded_with, modules_run_by
from .relocation import Relocation


def cycles_of_new_packages(before: Namespaces, after: Namespaces, old: str, new: str) -> list[Gap]:
    """The importers of a moved module now load the packages that it joins."""
    joined = set(packages_above(before.snapshot, new)).difference(packages_above(before.snapshot, old))
    if not any(modules_run_by(before, path) - joined for path in joined):
        return []
    cycles = new_failure(before, after, python_items, (new, old))
    return [*cycles.gaps, *(Gap("cycle_fails", tuple(one.route[:-1]), one.name) for one in cycles.items)]


def reads_of_unfinished_package(before: Namespaces, after: Namespaces, old: str, new: str) -> Iterator[Gap]:
    """After `import shop.cart`, `shop` is there at once. `app.shop` is only there when that package has loaded."""
    above = packages_above(after.snapshot, new)
    if not (is_package_file(old) and above) or packages_above(before.snapshot, old):
        return
    path = dotted_name(after.snapshot, new) or ""
    top, *members = path.split(".")
    for source in filter(None, map(after.source, sorted(modules_loaded_with(after, new)))):
        for use in uses(source, [top]) if source.holds(f"import {path}".encode()) else ():
            if use.eager and [source.text(one) for one in use.members[: len(members)]] == members:
                yield Gap("package_not_finished", (source.place(use.span.start),), path)
                return


def packages_left(before: Namespaces, after: Namespaces, old: str, new: str) -> Iterator[Gap]:
    """Those that no longer load with the code, and that act as they load or have others act on its module."""
    left = set(packages_above(before.snapshot, old)).difference(packages_above(after.snapshot, new))
    if not (left := left.intersection(after.snapshot.entries)):
        return
    loaded = modules_loaded_with(after, new)
    for package in sorted(left - loaded):
        others = sorted(modules_loaded_with(before, package) - loaded - {package, old})
        users = (path for path in others if old in modules_run_by(before, path) and not is_package_file(old))
        for source in filter(None, map(before.source, (package, *users))):
            if (start := _first_act(before, source)) is not None:
                yield Gap("package_not_loaded", (source.place(start),))
                break


def _first_act(namespaces: Namespaces, source: Source) -> int | None:
    """A statement that calls something for its effect, sets a part of what it imports, or registers a definition."""
    items, symbols = python_items.items(source), namespaces.scopes(source).facts.symbols
    own = {name for item in items for name in item.names}
    starts = [item.start for item in items if (item.is_call or item.extends) and item.extends not in own]
    starts += (one.span.start for one in symbols if not one.local and symbol_text.registers(one))
    return min(starts, default=None)


def models_loaded_early(move: Relocation, after: Namespaces, changed: Iterable[str]) -> Iterator[Gap]:
    """Django imports an application's package before any models may be loaded."""
    before, old = move.namespaces, move.old.path
    is_part_of_old = modules_run_by(after, move.new) <= {old, *modules_run_by(before, old)}
    if is_part_of_old and not (move.existing or _holds_models(move.new)):
        return  # whoever loads the new file loaded all of that with the old one
    folders = {os.path.dirname(one) for path in changed for one in (path, *packages_above(after.snapshot, path))}
    for start in sorted(os.path.join(folder, "apps.py") for folder in folders):
        models = _models_loaded(after, start) if before.source(start) else set()
        if models and (new := models - _models_loaded(before, start)):
            yield Gap("models_loaded_early", (start, min(new)))


def _models_loaded(namespaces: Namespaces, start: str) -> set[str]:
    return {path for path in modules_loaded_with(namespaces, start) if _holds_models(path)}


def _holds_models(path: str) -> bool:
    as_file = path.removesuffix(os.sep + "__init__.py").removesuffix(".py") + ".py"
    return os.path.basename(as_file) == "models.py" and is_application_file(as_file)

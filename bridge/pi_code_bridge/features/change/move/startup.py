"""What a Python package loads before any of its modules can run. It belongs in a thread."""

import os
from collections.abc import Iterable, Iterator, Mapping

from ....analysis.namespaces import Namespaces
from ....core.gaps import Gap
from ....core.source import Source
from ....syntax.modules import python_items
from ....syntax.moving.conventions import is_application_file
from ....syntax.moving.module_files import packages_above
from ....syntax.moving.moves import Moves, with_files
from .cycles import new_failure
from .loads import modules_loaded_with, modules_run_by
from .relocation import Relocation


def cycles_of_new_packages(before: Namespaces, moves: Moves, results: Mapping[str, Source]) -> list[Gap]:
    """The importers of a moved module now load the packages that it joins. `results` are by the old paths."""
    old = os.path.join(moves.old, "__init__.py") if moves.is_folder else moves.old
    new = moves.of(old)
    joined = set(packages_above(before.snapshot, new)).difference(packages_above(before.snapshot, old))
    if old not in moves.files or not any(modules_run_by(before, path) - joined for path in joined):
        return []
    changed = (Source(moves.of(path), result.data) for path, result in results.items())
    cycles = new_failure(before, Namespaces(before.catalog, with_files(moves.after, changed)), python_items, (new, old))
    return [*cycles.gaps, *(Gap("cycle_fails", tuple(one.route[:-1]), one.name) for one in cycles.items)]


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

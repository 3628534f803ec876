"""Django imports an application's package before any models may be loaded. It belongs in a thread."""

import os
from collections.abc import Iterable, Iterator

from ....analysis.namespaces import Namespaces
from ....core.gaps import Gap
from ....syntax.moving.conventions import is_application_file
from ....syntax.moving.symbol_text import packages_above
from .cycles import modules_run_by


def models_loaded_early(before: Namespaces, after: Namespaces, changed: Iterable[str]) -> Iterator[Gap]:
    """For the applications that hold the changed files."""
    folders = {os.path.dirname(one) for path in changed for one in (path, *packages_above(after.snapshot, path))}
    for start in sorted(os.path.join(folder, "apps.py") for folder in folders):
        models = _models_loaded(after, start) if before.source(start) else set()
        if models and (new := models - _models_loaded(before, start)):
            yield Gap("models_loaded_early", (start, min(new)))


def _models_loaded(namespaces: Namespaces, start: str) -> set[str]:
    loaded = {start}
    for path in (queue := [start]):
        queue += (new := modules_run_by(namespaces, path) - loaded)
        loaded |= new
    return {path for path in loaded if _holds_models(path)}


def _holds_models(path: str) -> bool:
    as_file = path.removesuffix(os.sep + "__init__.py").removesuffix(".py") + ".py"
    return os.path.basename(as_file) == "models.py" and is_application_file(as_file)

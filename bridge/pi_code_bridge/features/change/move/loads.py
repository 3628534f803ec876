"""Which modules an import runs. It belongs in a thread."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ....analysis.namespaces import Namespaces
from ....core.source import Source
from ....syntax.imports import layout_of, resolve_import
from ....syntax.modules import Imported
from ....syntax.moving.module_files import packages_above
from .takings import targets_of


def loaded_by(namespaces: Namespaces, source: Source, imported: Imported) -> list[str]:
    """The modules that an import runs, in order."""
    return with_packages(namespaces, targets_of(namespaces, source, imported))


def modules_run_by(namespaces: Namespaces, path: str, in_functions: bool = False) -> frozenset[str]:
    """Its packages, and what it imports, by the facts alone."""
    if not (source := namespaces.source(path)):
        return frozenset()
    scopes, snapshot = namespaces.scopes(source), namespaces.snapshot
    imports = scopes.facts.imports if in_functions else scopes.imports_at_load

    def run() -> frozenset[str]:
        named = dict.fromkeys(other for one in imports for other in resolve_import(snapshot, source, one))
        return frozenset(with_packages(namespaces, (path, *named))) - {path}

    return layout_of(snapshot).lasting((modules_run_by, path, imports), run, imports) if path.endswith(".py") else run()


def modules_reached(start: str, run_by: Callable[[str], frozenset[str]]) -> Iterator[str]:
    """The nearest first, so that a search can stop early. The start is among them only if a cycle leads back to it."""
    seen: set[str] = set()
    for path in (queue := [start]):
        queue += (new := run_by(path) - seen)
        seen |= new
        yield from new


def modules_loaded_with(namespaces: Namespaces, start: str) -> set[str]:
    return {start, *modules_reached(start, partial(modules_run_by, namespaces))}


def with_packages(namespaces: Namespaces, targets: Iterable[str]) -> list[str]:
    return [path for target in targets for path in (*packages_above(namespaces.snapshot, target), target)]

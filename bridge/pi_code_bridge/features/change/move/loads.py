"""Which modules an import runs. It belongs in a thread."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ....analysis.namespaces import Namespaces
from ....core.source import Source
from ....core.symbols import CALLABLE_KINDS, Import
from ....syntax.imports import resolve_import
from ....syntax.modules import Imported
from ....syntax.moving.module_files import packages_above
from .takings import targets_of


def loaded_by(namespaces: Namespaces, source: Source, imported: Imported) -> list[str]:
    """The modules that an import runs, in order."""
    return with_packages(namespaces, targets_of(namespaces, source, imported))


def modules_run_by(namespaces: Namespaces, path: str, in_functions: bool = False) -> set[str]:
    """Its packages, and what it imports, by the facts alone."""
    if not (source := namespaces.source(path)):
        return set()
    imports = namespaces.scopes(source).facts.imports if in_functions else imports_at_load(namespaces, source)
    named = dict.fromkeys(other for one in imports for other in resolve_import(namespaces.snapshot, source, one))
    return set(with_packages(namespaces, (path, *named))) - {path}


def modules_reached(start: str, run_by: Callable[[str], set[str]]) -> Iterator[str]:
    """The nearest first, so that a search can stop early. The start is among them only if a cycle leads back to it."""
    seen: set[str] = set()
    for path in (queue := [start]):
        queue += (new := run_by(path) - seen)
        seen |= new
        yield from new


def modules_loaded_with(namespaces: Namespaces, start: str) -> set[str]:
    return {start, *modules_reached(start, partial(modules_run_by, namespaces))}


def imports_at_load(namespaces: Namespaces, source: Source) -> list[Import]:
    scopes = namespaces.scopes(source)
    return [one for one in scopes.facts.imports if not any(s.kind in CALLABLE_KINDS for s in scopes.at(one.span.start))]


def with_packages(namespaces: Namespaces, targets: Iterable[str]) -> list[str]:
    return [path for target in targets for path in (*packages_above(namespaces.snapshot, target), target)]

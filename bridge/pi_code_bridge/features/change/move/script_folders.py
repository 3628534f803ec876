"""A Python folder that is no package, whose files are both run and imported. It belongs in a thread."""

import os
from collections.abc import Iterator, Mapping

from ....core.gaps import Gap
from ....core.source import Source
from ....syntax.imports.spelling import dotted_from, is_package
from ....syntax.modules import top_imports
from ....syntax.moving.module_files import module_word
from .relocation import Relocation


def imports_for_one_way(move: Relocation, results: Mapping[str, Source]) -> Iterator[Gap]:
    """`import check` finds a neighbour only in a script, and `import tools.check` only in a module."""
    snapshot = move.namespaces.snapshot
    for path, result in results.items():
        folder = os.path.dirname(path)
        if path.endswith(".py") and folder != snapshot.root and not is_package(snapshot, folder):
            before = move.namespaces.source(path)
            had_one = before is not None and _failing_import(move, before, {})
            if not had_one and (module := _failing_import(move, result, results)):
                yield Gap("imported_and_run", (path,), module)


def _failing_import(move: Relocation, source: Source, results: Mapping[str, Source]) -> str:
    snapshot, folder = move.namespaces.snapshot, os.path.dirname(source.path)
    if not (package := dotted_from(snapshot.root, folder)):
        return ""
    modules = [one.module for one in top_imports(source) if not one.type_only]
    files = {*snapshot.entries, *results}
    if bare := [one for one in modules if os.path.join(folder, f"{one}.py") in files]:
        name = os.fsencode(f"{package}.{module_word(source.path)}")
        naming = (one for one in snapshot.containing(name, family="python").items if one.path not in results)
        is_imported = any(
            one.holds(word + name) for one in (*naming, *results.values()) for word in (b"from ", b"import ")
        )
        return bare[0] if is_imported else ""
    is_script = any(item.is_last for item in move.top.items(source))
    return next((one for one in modules if is_script and one.startswith(f"{package}.")), "")

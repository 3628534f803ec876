"""Whether a module is used as a value, so that any variable may hold it. It belongs in a thread."""

import os
from collections.abc import Iterator

from ...core.source import Location, Source
from ...syntax.import_text import is_only_looked_into, may_import_whole
from ...syntax.mentions import is_handed_on, is_inert
from ...workspace.languages import family_of
from ..imports import module_stem
from ..inference import Inference
from ..namespaces import Module, Namespaces
from ..occurrences import occurrences_in


def is_handed_around(inference: Inference, module: Source) -> bool:
    return any(handings_on(inference, module))


def handings_on(inference: Inference, module: Source) -> Iterator[Location]:
    word = module_stem(module.path)
    naming = inference.namespaces.snapshot.containing(os.fsencode(word), family=family_of(module.path)).items
    return (at for source in naming if may_import_whole(source, word) for at in _in_file(inference, source, module))


def _in_file(inference: Inference, source: Source, module: Source) -> Iterator[Location]:
    facts, namespaces = inference.catalog.facts(source), inference.namespaces
    for inline in (one for one in facts.imports if not one.names and not source.path.endswith(".py")):
        is_its = module.path in namespaces.module(source, inline.module, inline.span).paths
        if is_its and is_handed_on(source, inline.span):
            yield Location(source, inline.span)
    words = (one for name in _names_for(namespaces, source, module) for one in occurrences_in(source, facts, name))
    for word in (one for one in words if one.in_code and not (one.in_import or one.is_assigned)):
        is_value = not (is_only_looked_into(*word.location) or is_inert(*word.location))
        if is_value and not inference.locals(source, word.location.text, word.location.span.start):
            yield word.location


def _names_for(namespaces: Namespaces, source: Source, module: Source) -> Iterator[str]:
    imports = namespaces.scopes(source).facts.imports
    stem = module_stem(module.path)
    for name in (here for statement in imports for there, here in statement.names if there in ("*", stem)):
        if any(isinstance(one, Module) and module.path in one.paths for one in namespaces.imported(source, name)):
            yield name
    for plain in (one for one in imports if not one.names):
        if module.path in namespaces.module(source, plain.module, plain.span).paths:
            yield plain.module.rpartition(".")[2]  # `b` in Python's `import a.b`

"""The imports that a module must keep though it no longer uses them. It belongs in a thread."""

import os
from collections.abc import Sequence

from ...analysis.imports import module_stem
from ...analysis.namespaces import Module, Namespaces
from ...core.source import Source, Span
from ...syntax import modules
from ...syntax.imports import resolve_import
from ...syntax.modules.top_level import top_level_of
from ...syntax.surroundings import words_in
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_test

_EXPORTING = {"module", "exports", "__all__"}


def without_unused_imports(namespaces: Namespaces, before: Source, after: Source) -> Source:
    unused, top = modules.unused_imports(before, after), top_level_of(before.path)
    kept = [one for one in unused if is_taken_from(namespaces, before, one.bound)]
    for imported in (one for one in unused if one not in kept and not one.type_only):
        paths = _modules_of(namespaces, before, imported)
        staying = (one for one in modules.top_imports(after) if one in kept or one not in unused)
        if not (top and _is_loaded_for_effect(namespaces, before, paths)):
            continue
        if any(paths == _modules_of(namespaces, before, one) for one in staying):
            continue
        if top.HAS_LIVE_BINDINGS:  # a compiler drops an import whose names are unused
            near = next(iter(modules.holding(after, imported)), None)
            after = modules.add_import(after, top.bare_import(imported, imported.module, "")[0], near)
        else:
            kept.append(imported)
    return modules.without_unused_imports(before, after, [one.bound for one in kept])


def _modules_of(namespaces: Namespaces, source: Source, imported: modules.Imported) -> Sequence[str]:
    named = (one for one in namespaces.imported(source, imported.bound) if isinstance(one, Module))
    return next(named, namespaces.module(source, imported.module, Span(0, 0))).paths


def _is_loaded_for_effect(namespaces: Namespaces, importer: Source, paths: Sequence[str]) -> bool:
    """The module acts on something that is not its own as it loads, and no other file imports it."""
    module, snapshot = namespaces.source(paths[0]) if paths else None, namespaces.snapshot
    if not (module and (top := top_level_of(module.path))):
        return False
    items = top.items(module)
    own = {name for item in items for name in item.names}
    acting = (item for item in items if (item.is_call or item.extends) and not item.is_last)
    firsts = {module.text(word) for item in acting for word in words_in(module, Span(item.start, item.span.end))[:1]}
    if not firsts - own - _EXPORTING:
        return False
    naming = snapshot.containing(os.fsencode(module_stem(module.path)), family=family_of(module.path)).items
    others = (one for one in naming if one != importer and not is_test(snapshot.project_path(one.path)))
    return not any(_modules_of(namespaces, one, each) == paths for one in others for each in modules.top_imports(one))


def is_taken_from(namespaces: Namespaces, home: Source, name: str) -> bool:
    """Another file may get the name through this one: by an import, as an attribute or by a dotted string."""
    language, snapshot = language_of(home.path), namespaces.snapshot
    if not (language and language.dotted):
        return False
    dotted = f"{module_stem(home.path)}.{name}".encode(errors="replace")
    for source in snapshot.containing(name.encode(errors="replace"), family=language.family).items:
        imports = namespaces.scopes(source).facts.imports
        naming = (one for one in imports if any(there in (name, "*") for there, _ in one.names))
        is_imported = any(home.path in resolve_import(snapshot, source, one) for one in naming)
        if source != home and (is_imported or source.holds(dotted)):
            return True
    return False

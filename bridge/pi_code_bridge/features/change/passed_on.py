"""The names that a module must keep though it no longer uses them. It belongs in a thread."""

from ...analysis.imports import module_stem
from ...analysis.namespaces import Namespaces
from ...core.source import Source
from ...syntax import modules
from ...syntax.imports import resolve_import
from ...workspace.languages import language_of


def without_unused_imports(namespaces: Namespaces, before: Source, after: Source) -> Source:
    unused = (one.bound for one in modules.unused_imports(before, after))
    return modules.without_unused_imports(before, after, [n for n in unused if is_taken_from(namespaces, before, n)])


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

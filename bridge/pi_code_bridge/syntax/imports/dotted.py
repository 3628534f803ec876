"""Spells dotted imports anew after a module has moved to another folder, which servers leave undone."""

import os
import re
from collections.abc import Iterator

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ...core.symbols import Facts, Import
from ...workspace.paths import ancestors, is_inside
from ..names import occurrences

_FROM = re.compile(rb"from\s+(?P<module>[\w.\x80-\xff]+)\s+import\s*\(?\s*(?P<name>[\w\x80-\xff]*)")


def _is_package(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, "__init__.py"))


def _dotted(path: str, root: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, ".").removeprefix(".")


def _root_of(path: str) -> str:
    """The folder that holds the top package. Folders that do not exist yet are part of the package above them."""
    return next(f for f in ancestors(os.path.dirname(path)) if os.path.isdir(f) and not _is_package(f))


def _spelled(module: str, importer: str) -> str:
    """A module's path, without its extension: relative where both are in one package, else absolute."""
    folder = os.path.dirname(importer)
    if not _is_package(common := os.path.commonpath([folder, module])):
        return _dotted(module, _root_of(module))
    return "." * (1 + folder[len(common) :].count(os.sep)) + _dotted(module, common)


def in_moved_file(source: Source, facts: Facts, new_path: str) -> Iterator[TextEdit]:
    """Its relative imports keep their meaning."""
    for imported in facts.imports:
        if (name := imported.module.lstrip(".")) != imported.module and (
            at := _FROM.match(source.data, *imported.span)
        ):
            ups = [os.pardir] * (len(imported.module) - len(name))
            module = os.path.normpath(os.path.join(source.path, *ups, *name.split(".")))
            yield TextEdit(Span(*at.span("module")), _spelled(module, new_path).encode())


def in_importer(source: Source, facts: Facts, imported: Import, old_path: str, new_path: str) -> Iterator[TextEdit]:
    """Nothing for a statement that would have to be split, or for a module that leaves its root."""
    old, new = (os.path.splitext(path)[0] for path in (old_path, new_path))
    stem, written = os.path.basename(old), imported.module
    at = _FROM.match(source.data, *imported.span)
    names_it = written.rpartition(".")[2] != stem  # `from package import module`
    root = list(ancestors(old))[len(written.split(".")) + names_it] if written[:1] != "." else None
    if (root and not is_inside(new, root)) or (names_it and not (at and len(imported.names) == 1)):
        return

    def spell(module: str) -> str:
        return _dotted(module, root) if root else _spelled(module, source.path)

    if at and names_it:
        if package := spell(os.path.dirname(new)):
            yield TextEdit(Span(*at.span("module")), package.encode())
            if (name := os.path.basename(new)) != stem:
                binding = f"{name} as {stem}" if imported.names[0][1] == stem else name
                yield TextEdit(Span(*at.span("name")), binding.encode())
    elif at:
        yield TextEdit(Span(*at.span("module")), spell(new).encode())
    else:
        is_aliased = re.search(rb"%s\s+as\b" % re.escape(written.encode()), source.data[slice(*imported.span)])
        for span in occurrences(source, written):
            qualifies = (
                source.data[span.end : span.end + 1] == b"." and source.data[span.start - 1 : span.start] != b"."
            )
            if imported.span.covers(span) or (qualifies and not is_aliased and facts.in_code(span.start)):
                yield TextEdit(span, spell(new).encode())

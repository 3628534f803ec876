"""Imports that the names of files and folders alone decide."""

import os
import re
from collections.abc import Iterable, Sequence

from ...workspace.paths import ancestors, is_inside
from .layout import Layout, Request, closest

_PACKAGE_MARKER = "__init__.py"
_NOT_PATH = re.compile(r"^.*\$.*?/|^/(?!/)|[?#].*")  # a folder in a variable, a site's root, a query
_PYTHON_MARKERS = tuple(os.sep + name for name in (_PACKAGE_MARKER, "pyproject.toml", "setup.py", "setup.cfg"))


def python(layout: Layout, request: Request) -> list[str]:
    key = python, request.source.path, request.imported.module, request.names
    return layout.lasting(key, lambda: _python_import(layout, request), [request.imported])


def _python_import(layout: Layout, request: Request) -> list[str]:
    module = request.module.lstrip(".")
    if dots := len(request.module) - len(module):
        roots: tuple[str, ...] = (os.path.join(request.folder, *[".."] * (dots - 1)),)
    else:
        roots = layout.once(_python_roots, request.folder, module.partition(".")[0])
    return layout.once(_python_module, roots, module.replace(".", "/"), request.names, *request.forms)


def _python_module(layout: Layout, roots: Iterable[str], path: str, names: Sequence[str], *forms: str) -> list[str]:
    for root in roots:
        own = layout.first([root], path or "__init__", forms)
        if own and not own[0].rpartition(os.sep)[2].startswith("__init__."):
            return own
        # `from package import name` names a submodule, or else something in the package's own file.
        found = [file for name in names for file in layout.first([root], f"./{path}/{name}", forms) or own]
        if found or own:
            return found or own
    return []


def _python_roots(layout: Layout, folder: str, top: str) -> tuple[str, ...]:
    """Folders that may be on the module path."""
    packages = layout.lasting(_python_packages, lambda: _python_packages(layout))
    roots, others = layout.once(_folders_above, folder), packages.get(top, [])
    return (*roots, closest(folder, others)) if set(others).difference(roots) else tuple(roots)


def _folders_above(layout: Layout, folder: str) -> list[str]:
    """A package's own folder is never on the module path."""
    above = [path for path in ancestors(folder) if is_inside(path, layout.root)] or [layout.root]
    roots = [path for path in above if os.path.join(path, _PACKAGE_MARKER) not in layout.entries or path == layout.root]
    return [*roots, *(os.path.join(root, "src") for root in roots)]


def _python_packages(layout: Layout) -> dict[str, list[str]]:
    """Where each top-level package of a project is: beside its project file, or one folder further down."""
    files = [path for path in layout.entries if path.endswith(_PYTHON_MARKERS)]
    projects = {path.rpartition(os.sep)[0] for path in files if not path.endswith(_PACKAGE_MARKER)}
    packages = {path.rpartition(os.sep)[0] for path in files if path.endswith(_PACKAGE_MARKER)}
    roots: dict[str, list[str]] = {}
    for root, _, name in sorted(package.rpartition(os.sep) for package in packages):
        if root not in packages and (root in projects or root.rpartition(os.sep)[0] in projects):
            roots.setdefault(name, []).append(root)
    return roots


def by_path(layout: Layout, request: Request) -> list[str]:
    """A path beside the importer or, as on an include path, elsewhere in the project."""
    module, library_import = _NOT_PATH.sub("", request.module), request.language.library_import
    if library_import and re.search(library_import, request.source.text(request.imported.span)) and module[:1] != ".":
        return layout.ending(request.folder, module, request.forms, anywhere=False)
    if module.startswith("."):
        return layout.first([request.folder, layout.root], module, request.forms)
    return layout.first([request.folder], module, request.forms) or layout.ending(request.folder, module, request.forms)


def by_qualified_name(layout: Layout, request: Request) -> list[str]:
    """A dotted name that repeats the end of the file's path, as it is or in snake case."""

    def find(path: str) -> list[str]:
        for spelling in (path, re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", path).lower()):
            # A name of one word says too little to be looked for everywhere.
            if found := layout.ending(request.folder, spelling, request.forms, anywhere="/" in path):
                return found
        return layout.first([request.folder], path, request.forms)

    module = request.module.replace(".", "/").strip("/")
    own = find(module)
    return [file for name in request.names for file in find(f"{module}/{name}") or own] or own

"""The inverse of resolving: how one file names another in an import."""

import keyword
import os
from collections.abc import Iterator
from typing import NamedTuple

from ...core.source import Source, Span
from ...core.symbols import Import
from ...workspace.files import Snapshot
from ...workspace.languages import language_of
from ...workspace.manifests import SCRIPT_EXTENSION
from ...workspace.paths import ancestors, is_inside
from . import layout_of, node, resolve_import
from .layout import Layout

_COMPILED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
_USUAL_DOTS = 2


class Example(NamedTuple):
    """An import whose style is to be followed."""

    module: str = ""
    target: str = ""  # the file or folder that it names


def resolved(snapshot: Snapshot, importer: str, module: str) -> str:
    found = resolve_import(snapshot, Source(importer, b""), Import(module, (), Span(0, 0)))
    return found[0] if found else ""


def spelled(snapshot: Snapshot, importer: str, target: str, like: Example) -> str | None:
    """None if no import can lead from the one file to the other."""
    language = language_of(importer)
    if language and language.dotted:
        return dotted(snapshot, importer, module_place(target), like)
    candidates = _specifiers(layout_of(snapshot), importer, target, like)
    return next((module for module in candidates if resolved(snapshot, importer, module) == target), None)


def relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


def dot_relative(path: str, folder: str) -> str:
    text = relative(path, folder)
    return text if text.partition("/")[0] in (".", "..") else "./" + text


def module_place(path: str) -> str:
    """A Python module's path without its extension. That of a package is its folder."""
    return path.removesuffix(".pyi").removesuffix(".py").removesuffix(os.sep + "__init__")


def is_package(snapshot: Snapshot, folder: str) -> bool:
    return any(os.path.join(folder, name) in snapshot.entries for name in ("__init__.py", "__init__.pyi"))


def package_root(snapshot: Snapshot, place: str) -> str:
    """The folder that holds the module's top package, or else the module."""
    folders = [folder for folder in ancestors(os.path.dirname(place)) if is_inside(folder, snapshot.root)]
    nearest = next((index for index, folder in enumerate(folders) if is_package(snapshot, folder)), 0)
    return next((f for f in folders[nearest:] if not is_package(snapshot, f)), os.path.dirname(snapshot.root))


def root_of(example: Example) -> str:
    """The folder from which an absolute import starts."""
    return list(ancestors(module_place(example.target)))[example.module.count(".") + 1]


def dotted_from(root: str, place: str) -> str | None:
    parts = place[len(root) :].split(os.sep)[1:]
    is_legal = all(part.isidentifier() and not keyword.iskeyword(part) for part in parts)
    return ".".join(parts) if is_inside(place, root) and is_legal else None


def dotted_name(snapshot: Snapshot, path: str) -> str | None:
    """A Python file's, from the top of its package."""
    return dotted_from(package_root(snapshot, module_place(path)), module_place(path))


def dotted(snapshot: Snapshot, importer: str, place: str, like: Example) -> str | None:
    folder, own = os.path.dirname(importer), package_root(snapshot, place)
    if dots := len(like.module) - len(like.module.lstrip(".")):
        common = os.path.commonpath([folder, place])
        needed = 1 + folder[len(common) :].count(os.sep)
        is_shared = is_package(snapshot, common) or (needed == 1 and own == folder != snapshot.root)
        if is_shared and needed <= max(dots, _USUAL_DOTS) and (name := dotted_from(common, place)) is not None:
            return "." * needed + name
    roots = [own, os.path.join(snapshot.root, "src"), snapshot.root]
    if like.module and not dots:
        # The example knows better where folders without an `__init__.py` are part of the name.
        is_packaged = own != os.path.dirname(place) or is_package(snapshot, place)
        roots.insert(1 if is_packaged and not is_inside(like.target, own) else 0, root_of(like))
    for root in roots:
        if name := dotted_from(root, place):
            found = resolved(snapshot, importer, name)
            is_folder = not found and os.path.isdir(place) and root != own
            if module_place(found) == place or module_place(importer) == place or is_folder:
                return name
    return None


def _specifiers(layout: Layout, importer: str, target: str, like: Example) -> Iterator[str]:
    module, mark, query = like.module.partition("?")
    folder = os.path.dirname(importer)
    is_foreign = layout.nearest(folder, "package.json") != layout.nearest(os.path.dirname(target), "package.json")
    is_aliased = bool(module) and not module.startswith(".")
    for path in _endings(layout, target, module):
        if is_aliased:
            aliased = (*_under_same_alias(path, module, like.target), *node.aliases_of(layout, folder, path))
            yield from (name + mark + query for name in aliased if node.is_exposed(layout, folder, name))
        if not (is_aliased and is_foreign):
            yield dot_relative(path, folder) + mark + query


def _endings(layout: Layout, target: str, module: str) -> Iterator[str]:
    """The target's path, with or without its extension and `/index` as the example has it."""
    stem, extension = SCRIPT_EXTENSION.sub("", target), os.path.splitext(target)[1]
    manifest = layout.manifest(layout.nearest(os.path.dirname(target), "package.json"))
    needs_extension = extension in (".mjs", ".cjs", ".mts", ".cts") or (not module and manifest.get("type") == "module")
    if extension == ".json" and module and not module.endswith(extension):
        yield target.removesuffix(extension)
    elif stem != target and not module.endswith(tuple(_COMPILED)):
        if needs_extension or SCRIPT_EXTENSION.search(module):
            yield stem + _COMPILED.get(extension, extension)
        else:
            if os.path.basename(stem) == "index" and not module.endswith("/index"):
                yield os.path.dirname(stem)
            yield stem
    yield target


def _under_same_alias(path: str, module: str, named: str) -> Iterator[str]:
    """`@/lib/a` for `src/lib/a.ts` shows that `@` is `src`."""
    words = SCRIPT_EXTENSION.sub("", module).split("/")
    base = SCRIPT_EXTENSION.sub("", named)
    if words[-1] != "index":
        base = base.removesuffix(os.sep + "index")
    while words and words[-1] == os.path.basename(base):
        words, base = words[:-1], os.path.dirname(base)
        if is_inside(path, base):
            yield "/".join((*words, relative(path, base))).removesuffix("/.")


def is_entry(snapshot: Snapshot, path: str) -> bool:
    """Whether its package's manifest offers the file to other packages."""
    language = language_of(path)
    return language is not None and path in node.entries(layout_of(snapshot), path, language.import_forms)

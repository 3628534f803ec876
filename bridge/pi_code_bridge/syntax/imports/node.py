"""Imports as Node and TypeScript resolve them."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...core.structure import field, strings
from .layout import Layout, Request, closest, read_json

_COMPILED = re.compile(r"(\.d\.[cm]?ts|\.[cm]?jsx?)$")
_BUILD_FOLDER = re.compile(r"^(\./)?((dist|build|lib|out|esm|cjs|types)/)*")
_PACKAGE = re.compile(r"((?:@[^/]+/)?[^/]*)(.*)")
_MAX_EXTENDS = 10


class Aliases(NamedTuple):
    base: str  # `baseUrl`
    paths: dict[str, Any]
    declared_in: str  # the folder of the file that set `paths`


def resolve(layout: Layout, request: Request) -> list[str]:
    for folder, path in _candidates(layout, request.folder, request.module.partition("?")[0]):
        # `./a.js` is written for `./a.ts`.
        if found := layout.first([folder], path, request.forms) or layout.first(
            [folder], _COMPILED.sub("", path), request.forms
        ):
            return found
    return []


def _candidates(layout: Layout, folder: str, module: str) -> Iterator[tuple[str, str]]:
    if module.startswith("."):
        yield folder, module
        yield from _in_package(layout, os.path.normpath(os.path.join(folder, module, "package.json")), "")
        return
    for aliases in layout.once(_aliases_for, folder):
        yield from ((aliases.base or aliases.declared_in, path) for path in _mapped(aliases.paths, module))
        if aliases.base:
            yield aliases.base, module
    if module.startswith("#"):
        manifest = layout.nearest(folder, "package.json")
        yield from _with_sources(manifest, _mapped(field(layout.once(read_json, manifest), dict, "imports"), module))
    else:
        yield from _in_package(layout, *_package_of(layout, folder, module))


def _package_of(layout: Layout, folder: str, module: str) -> tuple[str, str]:
    """The manifest of the project's own package that a module is in, and the rest of the module's path."""
    name, rest = found.groups() if (found := _PACKAGE.match(module)) else ("", "")
    manifests = layout.once(_packages).get(name)
    return closest(folder, manifests) if manifests else "", rest


def _packages(layout: Layout) -> dict[str, list[str]]:
    packages: dict[str, list[str]] = {}
    for path in layout.by_name.get("package.json", []):
        if name := field(layout.once(read_json, path), str, "name"):
            packages.setdefault(name, []).append(path)
    return packages


def _in_package(layout: Layout, manifest: str, rest: str) -> Iterator[tuple[str, str]]:
    if manifest not in layout.entries:
        return
    package = layout.once(read_json, manifest)
    exports = field(package, dict, "exports")
    by_path = exports if any(key.startswith(".") for key in exports) else {".": package.get("exports")}
    entries = [] if rest else strings([package.get(key) for key in ("source", "module", "main", "types")])
    yield from _with_sources(manifest, [*_mapped(by_path, "." + rest), *entries, "." + (rest or "/index")])


def _with_sources(manifest: str, paths: list[str]) -> Iterator[tuple[str, str]]:
    """A manifest names build output, and the source of that is what is wanted."""
    folder = os.path.dirname(manifest)
    for path in paths:
        yield folder, _BUILD_FOLDER.sub("src/", path, count=1)
        yield folder, path


def _mapped(mapping: dict[str, Any], module: str) -> list[str]:
    """The targets of the exact key, or else of the `*` key with the longest prefix."""
    if module in mapping:
        return strings(mapping[module])
    for key in sorted(mapping, key=lambda key: -key.find("*")):
        prefix, star, suffix = key.partition("*")
        if star and module.startswith(prefix) and module.endswith(suffix, len(prefix)):
            return [path.replace("*", module[len(prefix) :].removesuffix(suffix)) for path in strings(mapping[key])]
    return []


def _aliases_for(layout: Layout, folder: str) -> list[Aliases]:
    """Those of the nearest configuration, then of the ones beside it that it refers to."""
    if not (nearest := layout.nearest(folder, "tsconfig.json", "jsconfig.json")):
        return []
    home = os.path.dirname(nearest)
    references = [field(one, str, "path") for one in field(layout.once(read_json, nearest), list, "references")]
    beside = [path for one in references for path in layout.first([home], one, ["{}"]) if os.path.dirname(path) == home]
    return [_aliases(layout, path, Aliases("", {}, ""), set()) for path in (nearest, *beside)]


def _aliases(layout: Layout, path: str, aliases: Aliases, seen: set[str]) -> Aliases:
    if path in seen or len(seen) > _MAX_EXTENDS:
        return aliases
    seen.add(path)
    config, folder = layout.once(read_json, path), os.path.dirname(path)
    for extended in strings(config.get("extends")):
        manifest, rest = _package_of(layout, folder, extended)
        place, name = (os.path.dirname(manifest), "." + rest) if manifest else (folder, extended)
        for parent in layout.first([place], name, ["{}", "{}.json", "{}/tsconfig.json"]):
            aliases = _aliases(layout, parent, aliases, seen)
    if base := field(config, str, "compilerOptions", "baseUrl"):
        aliases = aliases._replace(base=os.path.join(folder, base))
    if paths := field(config, dict, "compilerOptions", "paths"):
        aliases = aliases._replace(paths=paths, declared_in=folder)
    return aliases

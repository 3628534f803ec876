"""Imports as Node and TypeScript resolve them."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...core.structure import field, strings
from ...workspace.manifests import BUILD_FOLDER, SCRIPT_EXTENSION, dependencies_of, exports_of
from ...workspace.paths import ancestors
from .layout import Layout, Request, closest

_PACKAGE = re.compile(r"((?:@[^/]+/)?[^/]*)(.*)")
_BUNDLER_SETTINGS = [
    f"{bundler}.config.{extension}"
    for bundler in ("vite", "vitest", "webpack", "svelte")
    for extension in ("js", "ts", "mjs", "mts", "cjs")
]
_NUXT_SOURCES = ["./app/*", "./*", "./src/*"]
_FRAMEWORK_ALIASES: list[tuple[tuple[str, ...], dict[str, Any]]] = [
    (("svelte.config.js", "svelte.config.ts"), {"$lib": "./src/lib", "$lib/*": "./src/lib/*"}),
    (("nuxt.config.ts", "nuxt.config.js"), {"~/*": _NUXT_SOURCES, "@/*": _NUXT_SOURCES, "~~/*": "./*", "@@/*": "./*"}),
    (("vue.config.js",), {"@/*": "./src/*"}),
]
_ALIAS_BLOCK = re.compile(r"\balias\s*[:=]\s*(\{[^{}]*+|\[[^\[\]]*+)")
# `"@": value` or `find: "@", replacement: value`. A comma inside a call does not end the value.
_ALIAS = re.compile(
    r"""(?<![\w@~$#/.-])(?:find:\s*["'])?([\w@~$#/.-]++)["']?\s*(?:,\s*replacement)?:"""
    r"""((?:[^,(){}]|\((?:[^()]|\([^()]*+\))*+\))++)"""
)
_STRING = re.compile(r"""["'`]([^"'`\n]*)["'`]""")


class Aliases(NamedTuple):
    base: str  # `baseUrl`
    paths: dict[str, Any]
    declared_in: str  # the folder of the file that set `paths`


def resolve(layout: Layout, request: Request) -> list[str]:
    for folder, path in _candidates(layout, request.folder, request.module.partition("?")[0]):
        # `./a.js` is written for `./a.ts`.
        if found := layout.first([folder], path, request.forms) or layout.first(
            [folder], SCRIPT_EXTENSION.sub("", path), request.forms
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
    settings = layout.once(_bundler_settings, folder)
    yield from ((os.path.dirname(settings), path) for path in _mapped(layout.once(_bundler_aliases, settings), module))
    yield from _by_convention(layout, folder, module)
    if module.startswith("#"):
        manifest = layout.nearest(folder, "package.json")
        yield from _with_sources(manifest, _mapped(field(layout.manifest(manifest), dict, "imports"), module))
    else:
        yield from _in_package(layout, *_package_of(layout, folder, module))


def _by_convention(layout: Layout, folder: str, module: str) -> Iterator[tuple[str, str]]:
    """These frameworks declare their aliases in generated files, which are not among the project's."""
    for settings, aliases in _FRAMEWORK_ALIASES:
        if (paths := _mapped(aliases, module)) and (found := layout.nearest(folder, *settings)):
            yield from ((os.path.dirname(found), path) for path in paths)


def _package_of(layout: Layout, folder: str, module: str) -> tuple[str, str]:
    """The manifest of the project's own package that a module is in, and the rest of the module's path."""
    name, rest = found.groups() if (found := _PACKAGE.match(module)) else ("", "")
    manifests = layout.packages("package.json").get(name)
    return closest(folder, manifests) if manifests else "", rest


def _in_package(layout: Layout, manifest: str, rest: str) -> Iterator[tuple[str, str]]:
    if manifest not in layout.entries:
        return
    package = layout.manifest(manifest)
    entries = [] if rest else strings([package.get(key) for key in ("source", "module", "main", "types")])
    yield from _with_sources(manifest, [*_mapped(exports_of(package), "." + rest), *entries, "." + (rest or "/index")])


def _with_sources(manifest: str, paths: list[str]) -> Iterator[tuple[str, str]]:
    """A manifest names build output, and the source of that is what is wanted."""
    folder = os.path.dirname(manifest)
    for path in paths:
        yield folder, BUILD_FOLDER.sub("src/", path, count=1)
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


def _bundler_settings(layout: Layout, folder: str) -> str:
    return layout.nearest(folder, *_BUNDLER_SETTINGS)


def _bundler_aliases(layout: Layout, settings: str) -> dict[str, Any]:
    """In the form of `paths`. The file is never run: an alias leads to the strings in its value, joined."""
    text = re.sub(r"(?m)\$\{\w+\}|(?:^|\s)//.*", "", layout.text(settings))
    aliases: dict[str, Any] = {}
    for name, value in (pair for block in _ALIAS_BLOCK.findall(text) for pair in _ALIAS.findall(block)):
        if parts := _STRING.findall(value):
            target = "/".join((".", *parts))
            aliases |= {name: target, name.rstrip("/") + "/*": target + "/*"}
    return aliases


def guess(layout: Layout, request: Request) -> list[str]:
    """Where an alias that we cannot read may lead: to a file whose path ends as the module's does."""
    first, _, rest = (module := request.module.partition("?")[0]).partition("/")
    manifests = (layout.manifest(os.path.join(folder, "package.json")) for folder in ancestors(request.folder))
    installed = {name for manifest in manifests for name in dependencies_of(manifest)}
    if not rest or first in (".", "..") or {first, f"{first}/{rest.partition('/')[0]}"} & installed:
        return []
    path = rest if first.startswith(("@", "~", "#", "$")) else module
    return layout.ending(request.folder, SCRIPT_EXTENSION.sub("", path), request.forms)


def _aliases_for(layout: Layout, folder: str) -> list[Aliases]:
    """Those of the nearest configuration, then of the ones beside it that it refers to."""
    if not (nearest := layout.nearest(folder, "tsconfig.json", "jsconfig.json")):
        return []
    home = os.path.dirname(nearest)
    references = [field(one, str, "path") for one in field(layout.manifest(nearest), list, "references")]
    beside = [path for one in references for path in layout.first([home], one, ["{}"]) if os.path.dirname(path) == home]
    return [_aliases(layout, path, Aliases("", {}, ""), set()) for path in (nearest, *beside)]


def _aliases(layout: Layout, path: str, aliases: Aliases, seen: set[str]) -> Aliases:
    if path in seen:
        return aliases
    seen.add(path)
    config, folder = layout.manifest(path), os.path.dirname(path)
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


def aliases_of(layout: Layout, folder: str, path: str) -> Iterator[str]:
    """The names that the configured aliases give a path."""
    settings = layout.once(_bundler_settings, folder)
    tables = [(one.base or one.declared_in, one.paths) for one in layout.once(_aliases_for, folder)]
    for base, paths in (*tables, (os.path.dirname(settings), layout.once(_bundler_aliases, settings))):
        for key, targets in paths.items():
            for target in strings(targets):
                start = os.path.normpath(os.path.join(base, target)).removesuffix("*")
                if key.endswith("*") and path.startswith(start):
                    yield key.removesuffix("*") + path[len(start) :].replace(os.sep, "/")


def is_exposed(layout: Layout, folder: str, module: str) -> bool:
    """False for a path into one of the project's packages that its `exports` leave out."""
    manifest, rest = _package_of(layout, folder, module)
    if not manifest or any(_mapped(one.paths, module) for one in layout.once(_aliases_for, folder)):
        return True
    package = layout.manifest(manifest)
    return "exports" not in package or bool(_mapped(exports_of(package), "." + rest))


def entries(layout: Layout, path: str, forms: list[str]) -> set[str]:
    """The source files that the manifest above a file names as its package's entry points."""
    manifest = layout.nearest(os.path.dirname(path), "package.json")
    named = strings([layout.manifest(manifest).get(key) for key in ("main", "module", "types", "exports", "bin")])
    places = _with_sources(manifest, named)
    return {file for folder, name in places for file in layout.first([folder], SCRIPT_EXTENSION.sub("", name), forms)}

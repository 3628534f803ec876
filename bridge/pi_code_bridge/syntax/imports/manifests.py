"""Imports that go.mod, Cargo.toml, composer.json, pubspec.yaml or Solidity's remappings decide."""

import os
import re

from ...core.source import Source
from ...core.structure import field, strings
from ...core.symbols import Symbol
from ...workspace.paths import ancestors, is_inside
from .. import extract
from .generic import by_path
from .layout import Layout, Request, closest

_CRATE_ROOTS = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("bin", "tests", "examples", "benches")  # each file directly in one is a crate of its own
_REMAPPING = re.compile(r"""(?:^|["':])([^\s"'=:#]+)=([^\s"']+)""", re.MULTILINE)


def go(layout: Layout, request: Request) -> list[str]:
    """Every file of the package but its tests."""
    modules, module = layout.packages("go.mod"), request.module
    while module and module not in modules:
        module = module.rpartition("/")[0]
    if not module:
        return []
    top = os.path.dirname(closest(request.folder, modules[module]))
    folder = layout.real(os.path.normpath(top + request.module[len(module) :]))
    return [path for path in layout.by_folder.get(folder, []) if path.endswith(".go") and not path.endswith("_test.go")]


def rust(layout: Layout, request: Request) -> list[str]:
    segments = [segment.removeprefix("r#") for segment in request.module.split("::") if segment]
    return [file for name in request.names or ("*",) for file in _deepest_module(layout, request, [*segments, name])]


def _deepest_module(layout: Layout, request: Request, path: list[str]) -> list[str]:
    """Follows a path through the tree of modules. `folder` is where the current module's children would be."""
    file = request.source.path
    folder = os.path.join(_children_folder(file), *_inline_modules(layout, request))
    if path[0] not in ("self", "super") and (path[0] == "crate" or not layout.first([folder], path[0], request.forms)):
        libraries = [root for one in layout.packages("Cargo.toml").get(path[0], []) for root in _library(layout, one)]
        roots = [_crate_root(layout, file)] if path[0] == "crate" else libraries
        if not roots:
            return []
        file = closest(request.folder, roots)
        folder, path = os.path.dirname(file), path[1:]
    for segment in path:
        folder = os.path.normpath(os.path.join(folder, {"self": ".", "super": ".."}.get(segment, segment)))
        if segment == "super" and not is_inside(folder, _children_folder(file)):
            file = _crate_root(layout, file)
        if segment != "self" and folder != _children_folder(file):
            file = next(iter(layout.first([folder], ".", request.forms)), file)
    return [file]


def _inline_modules(layout: Layout, request: Request) -> list[str]:
    """The `mod name { }` blocks around an import."""
    source, start = request.source, request.imported.span.start
    if source.position(start)[1] == 1:  # spares most files a parse
        return []
    modules = layout.once(_modules_in, source)
    return [module.name for module in modules if module.span.start < start < module.span.end]


def _modules_in(layout: Layout, source: Source) -> list[Symbol]:
    return [symbol for symbol in extract.facts(source).symbols if symbol.kind == "module" and not symbol.secondary]


def _children_folder(file: str) -> str:
    folder, name = os.path.split(file)
    owns_folder = name in (*_CRATE_ROOTS, "mod.rs", "build.rs") or os.path.basename(folder) in _TARGET_FOLDERS
    return folder if owns_folder else file.removesuffix(".rs")


def _crate_root(layout: Layout, file: str) -> str:
    folder, name = os.path.split(file)
    if name in _CRATE_ROOTS or (
        os.path.basename(folder) in _TARGET_FOLDERS and not layout.first([folder], ".", ["{}.rs", "{}/mod.rs"])
    ):
        return file
    manifest = layout.nearest(folder, "Cargo.toml")
    return layout.nearest(folder, *_CRATE_ROOTS) or next(iter(_library(layout, manifest)), file)


def _library(layout: Layout, manifest: str) -> list[str]:
    """The root file of a package's library, if it has one."""
    path = field(layout.manifest(manifest), str, "lib", "path") or "src/lib.rs"
    return layout.first([os.path.dirname(manifest)], path, ["{}"])


def composer(layout: Layout, request: Request) -> list[str]:
    """A class by the PSR-4 rules of the nearest manifest; anything else is a path."""
    if not request.names:
        return by_path(layout, request)
    manifest, found = layout.nearest(request.folder, "composer.json"), []
    for section in ("autoload", "autoload-dev"):
        for prefix, folders in field(layout.manifest(manifest), dict, section, "psr-4").items():
            roots = [os.path.join(os.path.dirname(manifest), folder) for folder in strings(folders)]
            for name in (f"{request.module}\\{name}".lstrip("\\") for name in request.names):
                if name.startswith(prefix):
                    found += layout.first(roots, name.removeprefix(prefix).replace("\\", "/"), ["{}.php"])
    return found


def pub(layout: Layout, request: Request) -> list[str]:
    if not request.module.startswith("package:"):
        return layout.first([request.folder], request.module, request.forms)
    package, _, path = request.module.removeprefix("package:").partition("/")
    folders = map(os.path.dirname, layout.packages("pubspec.yaml").get(package, []))
    return layout.first(folders, f"lib/{path}", request.forms)


def solidity(layout: Layout, request: Request) -> list[str]:
    module, forms = request.module, request.forms
    if module.startswith("."):
        return layout.first([request.folder], module, forms)
    above = [folder for folder in ancestors(request.folder) if is_inside(folder, layout.root)]
    for folder in above:
        for prefix, target in layout.once(_remappings, folder):
            if module.startswith(prefix):
                return layout.first([folder], f"{target}/{module[len(prefix) :]}", forms)
    # Foundry maps each library in lib/ by itself.
    library, _, rest = module.partition("/")
    paths = (module, f"lib/{library}/src/{rest}", f"lib/{module}")
    return next((found for path in paths if (found := layout.first(above, path, forms))), [])


def _remappings(layout: Layout, folder: str) -> list[tuple[str, str]]:
    """Longest prefix first."""
    texts = (layout.text(os.path.join(folder, name)) for name in ("remappings.txt", "foundry.toml"))
    return sorted((pair for text in texts for pair in _REMAPPING.findall(text)), key=lambda pair: -len(pair[0]))

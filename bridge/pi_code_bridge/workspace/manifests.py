"""Modules and their entry points, as manifests declare them. It walks no tree and parses no code."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ..core.errors import BridgeError
from ..core.found import Found, unique
from ..core.structure import field, strings
from .config import parse_settings
from .files import read_source
from .paths import is_inside, is_sample

SETTINGS_SUFFIXES = (".json", ".toml", ".mod", ".txt", ".yaml", ".xml", ".gradle", ".kts")  # may say where code is
_MAX_MODULES = 500
_BUILT = re.compile(r"^(\./)?((dist|build|lib|out|esm\w*|cjs|types)/)*|(\.d)?\.[cm]?[jt]sx?$")
_SCRIPT_FORMS = ("src/{}.ts", "src/{}.tsx", "src/{}.js", "{}.ts", "{}.js")
_REQUIREMENT = re.compile(r"[\w.-]*")


class Module(NamedTuple):
    name: str
    manifest: str
    description: str
    entry_points: tuple[str, ...]  # files that exist
    requires: tuple[str, ...]  # by name, the project's own modules among them

    @property
    def folder(self) -> str:
        return os.path.dirname(self.manifest)


class _Declared(NamedTuple):
    name: str = ""
    description: str = ""
    entries: Iterable[Iterable[str]] = ()  # for each entry point, the paths where it may be, likeliest first
    requires: Iterable[str] = ()
    members: Iterable[str] = ()  # patterns for folders; `!` excludes


def modules(root: str, folders: Iterable[str] = (), most: int = _MAX_MODULES) -> Found[Module]:
    """Those of the root, of the workspaces that it declares and of `folders`; examples and the like come last.

    `most` bounds the folders looked at.
    """

    def is_minor(folder: str) -> bool:
        return is_sample(folder[len(root) + 1 :].replace(os.sep, "/") + "/")

    found, gaps, pending = [], [], list(unique((root, *folders)))
    for folder in islice(pending, most):
        for name, read in _READERS.items():
            if not os.path.isfile(path := os.path.join(folder, name)):
                continue
            try:
                declared = read(folder, read_source(path).data)
            except BridgeError as error:
                gaps.append(str(error))
                continue
            pending += sorted(
                set(_members(root, folder, declared.members)).difference(pending), key=lambda f: (is_minor(f), f)
            )
            if declared.name:
                entries = (_first_file(root, folder, paths) for paths in declared.entries)
                entry_points = unique(filter(None, entries))
                found.append(Module(declared.name, path, declared.description, entry_points, unique(declared.requires)))
    if len(pending) > most:
        gaps.append(f"only the first {most} of {len(pending):,} module folders were read")
    found.sort(key=lambda m: (m.folder != root, is_minor(m.folder), not m.entry_points, m.folder))
    return Found(found, tuple(gaps))


def module_folders(paths: Iterable[str]) -> list[str]:
    """The folders of those paths that are manifests."""
    endings = tuple(os.sep + name for name in _READERS)
    return sorted({os.path.dirname(path) for path in paths if path.endswith(endings)})


def _matching(folder: str, pattern: str) -> list[str]:
    """`**` counts as one level, so that no pattern can walk the tree."""
    with suppress(ValueError):
        if pattern.count("*") <= 3 and ".." not in pattern and not os.path.isabs(pattern):
            return sorted(islice(glob.iglob(pattern, root_dir=folder), _MAX_MODULES))
    return []


def _members(root: str, folder: str, patterns: Iterable[str]) -> list[str]:
    members: dict[str, bool] = {}
    for pattern in patterns:
        for path in _matching(folder, pattern.removeprefix("!")):
            members[os.path.realpath(os.path.join(folder, path))] = not pattern.startswith("!")
    return [path for path, kept in members.items() if kept and is_inside(path, root) and os.path.isdir(path)]


def _first_file(root: str, folder: str, candidates: Iterable[str]) -> str | None:
    paths = (os.path.normpath(os.path.join(folder, candidate)) for candidate in candidates)
    return next((path for path in paths if is_inside(path, root) and os.path.isfile(path)), None)


def _settings(folder: str, name: str, data: bytes) -> dict[str, Any]:
    return parse_settings(os.path.join(folder, name), data)


def _package_json(folder: str, data: bytes) -> _Declared:
    package = _settings(folder, "package.json", data)
    exports = field(package, dict, "exports")
    main = exports.get(".") if any(key.startswith(".") for key in exports) else package.get("exports")
    library = strings([package.get("source"), main, package.get("main"), package.get("module"), "index", "main"])

    def with_sources(paths: list[str]) -> Iterator[str]:
        # A manifest names build output, and the source of that is what is wanted.
        for path in paths:
            yield from (form.format(_BUILT.sub("", path)) for form in _SCRIPT_FORMS)
            yield path

    kinds = ("dependencies", "peerDependencies", "devDependencies")
    return _Declared(
        field(package, str, "name") or os.path.basename(folder),
        field(package, str, "description"),
        [with_sources(library), *(with_sources([path]) for path in strings(package.get("bin")))],
        [name for kind in kinds for name in field(package, dict, kind)],
        strings(field(package, list, "workspaces") or field(package, list, "workspaces", "packages")),
    )


def _pnpm_workspace(folder: str, data: bytes) -> _Declared:
    listed = "".join(re.findall(r"(?m)^packages:.*\n((?:[ \t#-].*\n?|\r?\n)*)", _text(data)))
    return _Declared(members=re.findall(r"""(?m)^[ \t]*-[ \t]*["']?([^"'\s#]+)""", listed))


def _pyproject(folder: str, data: bytes) -> _Declared:
    settings = _settings(folder, "pyproject.toml", data)
    project = field(settings, dict, "project") or field(settings, dict, "tool", "poetry")
    name = field(project, str, "name")
    package = name.lower().replace("-", "_").replace(".", "/")
    scripts = [script.partition(":")[0].replace(".", "/") for script in strings(project.get("scripts"))]
    requirements = [*strings(field(project, list, "dependencies")), *field(project, dict, "dependencies")]
    homes = ("", "src/", "lib/")
    excluded = ["!" + path for path in strings(field(settings, list, "tool", "uv", "workspace", "exclude"))]
    return _Declared(
        name,
        field(project, str, "description"),
        [
            [home + module + ending for home in homes for ending in (".py", "/__init__.py")]
            for module in (*scripts, f"{package}/__main__", package)
        ],
        [_REQUIREMENT.findall(line)[0] for line in requirements],
        [*strings(field(settings, list, "tool", "uv", "workspace", "members")), *excluded],
    )


def _cargo(folder: str, data: bytes) -> _Declared:
    cargo = _settings(folder, "Cargo.toml", data)
    binaries = [field(binary, str, "path") for binary in field(cargo, list, "bin")]
    paths = ("src/main.rs", *binaries, *_matching(folder, "src/bin/*.rs"))
    excluded = ["!" + path for path in strings(field(cargo, list, "workspace", "exclude"))]
    return _Declared(
        field(cargo, str, "package", "name"),
        field(cargo, str, "package", "description"),
        [[field(cargo, str, "lib", "path"), "src/lib.rs"], *([path] for path in paths)],
        field(cargo, dict, "dependencies"),
        [*strings(field(cargo, list, "workspace", "members")), *excluded],
    )


def _go_mod(folder: str, data: bytes) -> _Declared:
    name = "".join(re.findall(r'(?m)^module\s+"?([^\s"]+)', _text(data))[:1])
    short = re.sub(r"/v\d+$", "", name).rpartition("/")[2]
    entries = [[path] for path in ("main.go", *_matching(folder, "cmd/*/main.go"), f"{short}.go")]
    return _Declared(name, "", entries, re.findall(r"(?m)^(?:require)?[ \t]+(\S+) v\d", _text(data)))


def _go_work(folder: str, data: bytes) -> _Declared:
    return _Declared(members=re.findall(r"(?m)^(?:use)?[ \t]+(\.\S*)", _text(data)))


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


_READERS: dict[str, Callable[[str, bytes], _Declared]] = {
    "pyproject.toml": _pyproject,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "go.work": _go_work,
    "package.json": _package_json,
    "pnpm-workspace.yaml": _pnpm_workspace,
}

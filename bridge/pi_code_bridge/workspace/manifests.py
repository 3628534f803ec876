"""Modules and their entry points, as manifests declare them. It walks no tree and parses no code."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ..core.found import Found, unique
from ..core.gaps import Gap
from ..core.structure import field, strings
from .paths import is_inside, is_sample
from .reading import Unreadable, read_source

SETTINGS_SUFFIXES = (".json", ".toml", ".mod", ".txt", ".yaml", ".xml", ".gradle", ".kts")  # may say where code is
_MAX_MODULES = 500
_MAX_LENIENT_CHARACTERS = 100_000  # the parsers of commented JSON and of YAML are slow
BUILD_FOLDER = re.compile(r"^(\./)?((dist|build|lib|out|esm\w*|cjs|types)/)*")
SCRIPT_EXTENSION = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_SCRIPT_FORMS = ("src/{}.ts", "src/{}.tsx", "src/{}.js", "{}.ts", "{}.js")
_REQUIREMENT = re.compile(r"[\w.-]*")
_GO_DIRECTIVES = {
    "module": re.compile(r'(?m)^module\s+"?([^\s"]+)'),
    "require": re.compile(r"(?m)^(?:require)?[ \t]+(\S+) v\d"),
    "use": re.compile(r"(?m)^(?:use)?[ \t]+(\.\S*)"),
}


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


def parse_manifest(path: str, data: bytes) -> dict[str, Any]:
    """JSON, which may have comments, TOML, YAML, or Go's module files. Raises ValueError."""
    text = data.decode("utf-8-sig", errors="replace")
    try:
        if path.endswith(".toml"):
            return tomllib.loads(text)
        if path.endswith((".mod", ".work")):
            return {key: pattern.findall(text) for key, pattern in _GO_DIRECTIVES.items()}
        with suppress(json.JSONDecodeError):
            return field(json.loads(text.strip() or "{}"), dict)
        return field(_parse_leniently(path, text), dict)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _parse_leniently(path: str, text: str) -> object:
    if len(text) > _MAX_LENIENT_CHARACTERS:
        raise ValueError(f"it is not plain JSON, and has over {_MAX_LENIENT_CHARACTERS:,} characters")
    if not path.endswith(".yaml"):
        import json5

        return json5.loads(text)
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        return YAML(typ="safe", pure=True).load(text)
    except (YAMLError, TypeError) as error:
        raise ValueError(" ".join(str(error).split())) from None


def package_name(path: str, manifest: dict[str, Any]) -> str:
    """What imports call the package."""
    if path.endswith(".toml"):
        return (field(manifest, str, "lib", "name") or field(manifest, str, "package", "name")).replace("-", "_")
    return "".join(manifest.get("module", [])[:1]) if path.endswith(".mod") else field(manifest, str, "name")


def exports_of(package: dict[str, Any]) -> dict[str, Any]:
    """Those of a package.json, by path."""
    exports = field(package, dict, "exports")
    return exports if any(key.startswith(".") for key in exports) else {".": package.get("exports")}


def dependencies_of(package: dict[str, Any]) -> list[str]:
    kinds = ("dependencies", "peerDependencies", "devDependencies")
    return [name for kind in kinds for name in field(package, dict, kind)]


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
                declared = read(folder, parse_manifest(path, read_source(path).data))
            except (Unreadable, ValueError) as error:
                unparsed = Gap("manifest_not_parsed", (path,), detail=str(error))
                gaps.append(error.gap if isinstance(error, Unreadable) else unparsed)
                continue
            pending += sorted(
                set(_members(root, folder, declared.members)).difference(pending), key=lambda f: (is_minor(f), f)
            )
            if declared.name:
                entries = (_first_file(root, folder, paths) for paths in declared.entries)
                entry_points = unique(filter(None, entries))
                found.append(Module(declared.name, path, declared.description, entry_points, unique(declared.requires)))
    if len(pending) > most:
        gaps.append(Gap("too_many_modules", number=len(pending), limit=most))
    found.sort(key=lambda m: (m.folder != root, is_minor(m.folder), not m.entry_points, m.folder))
    return Found(found, tuple(gaps))


def module_folders(paths: Iterable[str]) -> list[str]:
    """The folders of those paths that are manifests."""
    endings = tuple(os.sep + name for name in _READERS)
    return sorted({os.path.dirname(path) for path in paths if path.endswith(endings)})


def _matching(folder: str, pattern: str) -> list[str]:
    """`**` counts as one level, so that no pattern can walk the tree."""
    if pattern.count("*") > 3 or "\0" in pattern or ".." in pattern or os.path.isabs(pattern):
        return []
    fixed = re.split(r"[*?[{]", pattern)[0]
    if fixed == pattern:
        return [pattern]
    if os.path.isdir(os.path.join(folder, os.path.dirname(fixed))):
        from wcmatch import glob  # slow to import, and most projects have no pattern

        with suppress(Exception):  # its error for too many braces has no public name
            return sorted(islice(glob.iglob(pattern, flags=glob.BRACE, root_dir=folder), _MAX_MODULES))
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


def _package_json(folder: str, package: dict[str, Any]) -> _Declared:
    main = exports_of(package).get(".")
    library = strings([package.get("source"), main, package.get("main"), package.get("module"), "index", "main"])

    def with_sources(paths: list[str]) -> Iterator[str]:
        # A manifest names build output, and the source of that is what is wanted.
        for path in paths:
            yield from (form.format(SCRIPT_EXTENSION.sub("", BUILD_FOLDER.sub("", path))) for form in _SCRIPT_FORMS)
            yield path

    return _Declared(
        field(package, str, "name") or os.path.basename(folder),
        field(package, str, "description"),
        [with_sources(library), *(with_sources([path]) for path in strings(package.get("bin")))],
        dependencies_of(package),
        strings(field(package, list, "workspaces") or field(package, list, "workspaces", "packages")),
    )


def _pnpm_workspace(folder: str, settings: dict[str, Any]) -> _Declared:
    # Not `strings`, since a YAML list can hold itself.
    return _Declared(members=[pattern for pattern in field(settings, list, "packages") if isinstance(pattern, str)])


def _pyproject(folder: str, settings: dict[str, Any]) -> _Declared:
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


def _cargo(folder: str, cargo: dict[str, Any]) -> _Declared:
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


def _go_mod(folder: str, directives: dict[str, Any]) -> _Declared:
    name = package_name("go.mod", directives)
    short = re.sub(r"/v\d+$", "", name).rpartition("/")[2]
    entries = [[path] for path in ("main.go", *_matching(folder, "cmd/*/main.go"), f"{short}.go")]
    return _Declared(name, "", entries, directives["require"])


_READERS: dict[str, Callable[[str, dict[str, Any]], _Declared]] = {
    "pyproject.toml": _pyproject,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "go.work": lambda _, directives: _Declared(members=directives["use"]),
    "package.json": _package_json,
    "pnpm-workspace.yaml": _pnpm_workspace,
}

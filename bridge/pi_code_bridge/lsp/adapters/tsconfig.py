"""The settings of a project written for TypeScript 6 or older, restated so that version 7 reads them the same way."""

import json
import os
import re
from contextlib import suppress
from typing import NamedTuple

from ...core.structure import field, strings
from ...workspace.manifests import parse_manifest
from ...workspace.paths import ancestors
from ...workspace.reading import Unreadable, read_source
from ..framing import Json
from ..positions import text_of

_OLD_MODULES = ("amd", "umd", "system", "none")
_NODE_MODULES = ("node16", "node18", "node20", "nodenext")
# They turn off checks that version 7 always makes.
_LOST_SWITCHES = (
    "suppressImplicitAnyIndexErrors",
    "suppressExcessPropertyErrors",
    "noStrictGenericChecks",
    "keyofStringsOnly",
    "noImplicitUseStrict",
)
_LIKE_NODE10 = {"moduleResolution": "bundler", "resolvePackageJsonExports": False, "resolvePackageJsonImports": False}
_DEFAULTS_BEFORE_6 = {"strict": False, "types": ["*"], "noUncheckedSideEffectImports": False, "libReplacement": True}


class Restated(NamedTuple):
    text: str  # the file's own text, in place, and then more options
    own_lines: int
    lost: list[str]  # options that version 7 has no words for
    interop: bool  # whether the project has `esModuleInterop`, which version 7 cannot turn off


def settings_in(path: str) -> Json | None:
    """None if the file is missing or broken, which the server reports."""
    try:
        return parse_manifest(path, read_source(path).data)
    except (Unreadable, ValueError):
        return None


class Configs:
    """Reads each file once."""

    def __init__(self) -> None:
        self.read: dict[str, Json | None] = {}
        self.missing: dict[str, list[str]] = {}  # for each file, what it extends and is not there

    def _json(self, path: str) -> Json:
        if path not in self.read:
            self.read[path] = settings_in(path)
        return self.read[path] or {}

    def with_references(self, path: str) -> list[str]:
        found = [path]
        for config in found:
            for reference in field(self._json(config), list, "references"):
                target = os.path.normpath(os.path.join(os.path.dirname(config), field(reference, str, "path")))
                target = os.path.join(target, "tsconfig.json") if os.path.isdir(target) else target
                if target not in found:
                    found.append(target)
        return found

    def restated(self, path: str) -> Restated | None:
        """None if version 7 can take the file as it is."""
        options = self.options(path)
        added, lost = _replacements(options), [name for name in _LOST_SWITCHES if options.get(name)]
        module, resolution = _word(options, "module"), _word(options, "moduleResolution")
        version = self._version(os.path.dirname(path))
        if version is None:
            version = 7 if not (added or lost) else 6 if options.get("ignoreDeprecations") == "6.0" else 5
        if version >= 7 or self.read[path] is None:
            return None
        if resolution == "classic" or (version < 6 and not resolution and module in _OLD_MODULES):
            lost.append("moduleResolution: classic")
        if version < 6:
            added = {name: value for name, value in _old_defaults(options).items() if name not in options} | added
        interop = options.get("esModuleInterop", version >= 6 or module in (*_NODE_MODULES, "preserve"))
        with suppress(Unreadable):
            text = text_of(read_source(path))
            # Of two `compilerOptions`, the later is laid over the earlier. A comment may hold the last brace.
            for end in [brace.start() for brace in re.finditer("}", text)][::-1]:
                for comma in (",", ""):
                    whole = f'{text[:end]}\n{comma}"compilerOptions": {json.dumps(added)}}}'
                    with suppress(ValueError):
                        parse_manifest(path, whole.encode())
                        return Restated(whole, text.count("\n", 0, end) + 1, lost, bool(interop))
        return None

    def _version(self, folder: str) -> int | None:
        """The major version that is installed for the project, or else the one that it asks for."""
        folders = list(ancestors(folder))
        installed = (self._json(os.path.join(f, "node_modules", "typescript", "package.json")) for f in folders)
        versions = [field(package, str, "version") for package in installed]
        for package in (self._json(os.path.join(above, "package.json")) for above in folders):
            versions += [field(package, str, group, "typescript") for group in ("devDependencies", "dependencies")]
        return next((int(major[1]) for text in versions if (major := re.match(r"[~^=v]*(\d{1,3})\b", text))), None)

    def options(self, path: str, heirs: tuple[str, ...] = ()) -> Json:
        """With all that it extends. `baseUrl` is made absolute."""
        config, folder, options = self._json(path), os.path.dirname(path), Json()
        top = heirs[0] if heirs else path
        for name in strings(config.get("extends")):
            if not (parent := self._extended(folder, name)):
                self.missing.setdefault(top, []).append(name)
                self._json(os.path.normpath(os.path.join(folder, name)))  # so that its arrival is noticed
            elif parent not in heirs:
                options |= self.options(parent, (*heirs, path))
        options |= (own := field(config, dict, "compilerOptions"))
        if base := field(own, str, "baseUrl"):
            options["baseUrl"] = os.path.join(folder, base.replace("${configDir}", os.path.dirname(top)))
        return {name: value for name, value in options.items() if value is not None}

    def _extended(self, folder: str, name: str) -> str | None:
        places = [folder] if name.startswith(".") else [os.path.join(f, "node_modules") for f in ancestors(folder)]
        paths = (os.path.join(place, name + end) for place in places for end in ("", ".json", "/tsconfig.json"))
        return next(map(os.path.realpath, filter(os.path.isfile, paths)), None)


def _word(options: Json, name: str) -> str:
    return field(options, str, name).lower()


def _replacements(options: Json) -> Json:
    """For the options that version 7 has removed."""
    added = Json()
    if base := field(options, str, "baseUrl"):
        paths = {pattern: strings(targets) for pattern, targets in field(options, dict, "paths").items()}
        paths["*"] = [*paths.get("*", ()), "*"]
        added["baseUrl"] = None
        added["paths"] = {pattern: [_from(base, target) for target in targets] for pattern, targets in paths.items()}
    if _word(options, "moduleResolution") in ("node", "node10", "classic"):
        added |= _LIKE_NODE10
    if _word(options, "module") in _OLD_MODULES:
        added["module"] = "commonjs"
    if _word(options, "target") in ("es3", "es5"):
        added["target"] = "es2015"
    return added


def _from(base: str, target: str) -> str:
    return target if target.startswith("${") else os.path.normpath(os.path.join(base, target)).replace(os.sep, "/")


def _old_defaults(options: Json) -> Json:
    defaults, module = Json(_DEFAULTS_BEFORE_6), _word(options, "module")
    if module in _NODE_MODULES:
        return defaults
    if "target" not in options:
        defaults["useDefineForClassFields"] = False
    if module != "preserve" and "moduleResolution" not in options:
        defaults |= _LIKE_NODE10
    if not module and _word(options, "target") in ("", "es3", "es5"):
        defaults["module"] = "commonjs"
    return defaults

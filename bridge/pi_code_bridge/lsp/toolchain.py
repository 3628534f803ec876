"""What is installed for one project root: the values of the placeholders in servers.toml."""

import os
import re
import shutil
import sys
import threading
from collections.abc import Iterable
from functools import cache, cached_property
from glob import escape, glob
from typing import Any

from ..workspace.cache import private_folder, project_key
from ..workspace.context import Places
from ..workspace.paths import ancestors, is_inside
from ..workspace.process import which
from .presets import Preset

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_BIN, _EXE = ("Scripts", ".exe") if os.name == "nt" else ("bin", "")
_NPM_MACHINES = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
_FINDING_TY = threading.Lock()  # it uses sysconfig, which gives a second thread None while the first fills it
_VUE_PLUGIN = "node_modules/@vue/typescript-plugin"
_TSSERVER = "node_modules/typescript/lib/tsserver.js"


def first_in(folders: Iterable[str], *names: str) -> str | None:
    """The first of the names that exists, in the first folder that has one."""
    paths = (f"{folder}{os.sep}{name}" for folder in folders for name in names)
    return next((os.path.normpath(path) for path in paths if os.access(path, os.F_OK)), None)


def folders_between(folder: str, top: str) -> list[str]:
    return [above for above in ancestors(folder) if is_inside(above, top)] or [folder]


def link_or_copy(original: str, path: str) -> None:
    try:
        os.link(original, path)
    except OSError:
        shutil.copy(original, path)


@cache
def _installed_ty() -> tuple[str, int] | None:
    try:
        from ty import find_ty_bin

        with _FINDING_TY:
            return (path := find_ty_bin()), os.stat(path).st_size
    except (ImportError, OSError):
        return None


def _bundled_ty(cache_dir: str) -> str | None:
    """Run where it is installed, ty would take our own packages for the project's. So it runs from the cache."""
    if not (installed := _installed_ty()):
        return None
    original, size = installed
    path = os.path.join(cache_dir, "servers", f"ty-{size}", os.path.basename(original))
    try:
        if not os.path.exists(path):
            (private_folder(cache_dir, "servers") / f"ty-{size}").mkdir(exist_ok=True)
            draft = f"{path}.{os.getpid()}.{threading.get_ident()}"
            link_or_copy(original, draft)
            os.replace(draft, path)
    except OSError:
        return original
    return path if os.access(path, os.X_OK) else original


def _native_tsc(package: str | None) -> str | None:
    """TypeScript 7 is a binary in a sibling package. Going through its Node launcher would only cost time."""
    import platform  # slow to import, and no other language needs it

    machine = _NPM_MACHINES.get(platform.machine().lower(), platform.machine())
    binary = f"@typescript/typescript-{sys.platform}-{machine}/lib/tsc{_EXE}"
    return package and first_in([os.path.realpath(package)], f"../{binary}", f"node_modules/{binary}")


class Toolchain:
    """Nothing that the repository holds is offered for running unless `trusted`; `wanted` says that it came up."""

    def __init__(self, places: Places, preset: Preset, root: str, repository: str, trusted: bool) -> None:
        self.root = root
        self.folders = folders_between(root, repository)
        self.wanted = False
        self._places = places
        self._preset = preset
        self._repository = repository
        self._trusted = trusted
        self._program = ""

    def fill(self, value: Any) -> Any:
        """The value with its placeholders filled in, and without the entries that have none."""
        if isinstance(value, dict):
            return {key: filled for key, item in value.items() if (filled := self.fill(item)) is not None}
        if isinstance(value, list):
            return [filled for item in value if (filled := self.fill(item)) is not None]
        if not isinstance(value, str) or "{" not in value:
            return value
        if not all(getattr(self, name) for name in _PLACEHOLDER.findall(value)):
            return None
        return _PLACEHOLDER.sub(lambda match: getattr(self, match[1]), value)

    def find(self, program: str, path: str | None) -> str | None:
        """A program by path or by name; the project's own comes before the one on PATH."""
        if os.path.dirname(program):
            found = which(os.path.join(self._repository, os.path.expanduser(program)))
            # A relative path leads into the repository, whoever configured it.
            found = found if os.path.isabs(os.path.expanduser(program)) else self._own(found)
        else:
            folders = [os.path.join(folder, "node_modules", ".bin") for folder in self.folders]
            folders += [os.path.join(self.own_environment, _BIN)] if self.own_environment else []
            found = self._own(which(program, os.pathsep.join(folders))) or which(program, path or self.path)
        self._program = found or ""
        return found

    def _own(self, path: str | None) -> str | None:
        self.wanted |= path is not None
        return path if self._trusted else None

    @cached_property
    def path(self) -> str:
        """PATH, as the server gets it."""
        folders = filter(os.path.isabs, os.environ.get("PATH", "").split(os.pathsep))
        return os.pathsep.join(f for f in folders if not is_inside(f, self._repository) or self._own(f))

    @cached_property
    def cache(self) -> str:
        return os.path.join(self._places.cache_dir, "servers", f"{self._preset.name}-{project_key(self.root)}")

    @property
    def copies(self) -> str | None:
        return first_in([self.root], *self._preset.copies) and self.cache

    @cached_property
    def own_environment(self) -> str | None:
        marker = first_in(self.folders, ".venv/pyvenv.cfg", "venv/pyvenv.cfg", "env/pyvenv.cfg")
        return marker and os.path.dirname(marker)

    @property
    def environment(self) -> str | None:
        return self.own_environment or os.environ.get("VIRTUAL_ENV")

    @property
    def python(self) -> str | None:
        python = self.environment and os.path.join(self.environment, _BIN, "python" + _EXE)
        return self._own(python) if python and is_inside(python, self._repository) else python

    @cached_property
    def site_packages(self) -> str | None:
        prefix = self.environment or os.environ.get("CONDA_PREFIX")
        if not prefix and (python := which("python3", self.path) or which("python", self.path)):
            prefix = os.path.dirname(os.path.dirname(python))
        layouts = ("lib/python*/site-packages", "Lib/site-packages", "local/lib/python*/dist-packages")
        return prefix and next((path for layout in layouts for path in glob(f"{escape(prefix)}/{layout}")), None)

    @property
    def ty(self) -> str | None:
        return _bundled_ty(self._places.cache_dir)

    @property
    def tsc(self) -> str | None:
        own = _native_tsc(first_in(self.folders, "node_modules/typescript"))
        return self._own(own) or _native_tsc(self._places.typescript_dir)

    @property
    def own_tsserver(self) -> str | None:
        return first_in(self.folders, _TSSERVER, ".yarn/sdks/typescript")

    @property
    def tsserver(self) -> str | None:
        return self._beside_program(_TSSERVER)

    @property
    def vue_plugin(self) -> str | None:
        return self._own(first_in(self.folders, _VUE_PLUGIN)) or self._beside_program(_VUE_PLUGIN)

    @property
    def conda(self) -> str | None:
        """The conda environment that holds the server's program, whose launcher expects it to be active."""
        prefix = os.path.dirname(os.path.dirname(self._program))
        return prefix if first_in([prefix], "conda-meta") else None

    def _beside_program(self, name: str) -> str | None:
        folders = ancestors(os.path.dirname(os.path.realpath(self._program))) if self._program else ()
        return first_in((folder for folder in folders if not is_inside(folder, self._repository)), name)

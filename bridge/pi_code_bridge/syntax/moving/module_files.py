"""What a module's path says: its name, its packages, and which code it can hold."""

import os
import re
from collections.abc import Sequence

from ...workspace.files import Snapshot
from ...workspace.languages import family_of
from ...workspace.manifests import SCRIPT_EXTENSION
from ...workspace.paths import ancestors
from ..imports import layout_of

_SYNTAX_OF_OTHERS = {".ts": (".ts", ".mts", ".cts", ".tsx"), ".tsx": (".tsx", ".ts")}


def module_word(path: str) -> str:
    """What a variable for the whole module would be called."""
    folder, name = os.path.split(SCRIPT_EXTENSION.sub("", path).removesuffix(".py"))
    word = os.path.basename(folder) if name in ("index", "__init__") else name
    return re.sub(r"\W+(\w?)", lambda found: found[1].upper(), word)


def packages_above(snapshot: Snapshot, path: str) -> Sequence[str]:
    """The files that run before a Python module does, outermost first."""

    def listed() -> list[str]:
        markers = (os.path.join(above, "__init__.py") for above in ancestors(os.path.dirname(path)))
        return [marker for marker in markers if marker in snapshot.entries and marker != path][::-1]

    return layout_of(snapshot).lasting((packages_above, path), listed) if path.endswith(".py") else []


def is_package_file(path: str) -> bool:
    return os.path.basename(path) == "__init__.py"


def can_hold(old: str, new: str) -> bool:
    """Whether code from the one file can be in the language of the other."""
    extension = os.path.splitext(new)[1]
    is_stub = (new.endswith((".pyi", ".d.ts")), old.endswith((".pyi", ".d.ts")))
    allowed = _SYNTAX_OF_OTHERS.get(os.path.splitext(old)[1], (extension,))
    return family_of(old) == family_of(new) and extension in allowed and is_stub[0] == is_stub[1]


def rival_module(path: str) -> str:
    """A file or package that an import of this one could mean instead."""
    stem = os.path.splitext(path)[0]
    if path.endswith(".py"):
        rivals = [os.path.join(stem, "__init__.py"), os.path.dirname(path) + ".py"]
    else:
        rivals = [
            name + ending for name in (stem, os.path.join(stem, "index")) for ending in (".ts", ".tsx", ".js", ".jsx")
        ]
    return "" if os.path.exists(path) else next(filter(os.path.isfile, rivals), "")

"""Reading the files of a folder that moves, and clearing away what is left of it."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ...core.source import Source
from ...workspace.paths import ancestors, is_inside
from ...workspace.reading import MAX_FILE_BYTES, Unreadable, read_source
from .steps import Step

CACHES = ("__pycache__",)


def read_any(path: str) -> Source:
    """A file that is not text moves as its bytes."""
    try:
        return read_source(path)
    except Unreadable:
        if not (os.path.isfile(path) and os.access(path, os.R_OK)) or os.path.getsize(path) > MAX_FILE_BYTES:
            raise
        return Source(path, Path(path).read_bytes())


def files_under(folder: str) -> Iterator[str]:
    for inner, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in CACHES]
        yield from (os.path.join(inner, name) for name in names)


def remove_emptied(steps: Iterable[Step], root: str, cwd: str) -> None:
    """Python would import an emptied folder as a package with nothing in it."""
    left = {os.path.dirname(step.old_path) for step in steps if step.old_path and step.new_path}
    above = {one for folder in left for one in ancestors(folder) if is_inside(one, root) and not is_inside(cwd, one)}
    for folder in sorted(above - {root}, reverse=True):
        with suppress(OSError):
            if set(names := os.listdir(folder)) <= set(CACHES):
                for name in names:
                    shutil.rmtree(os.path.join(folder, name))
                os.rmdir(folder)

"""Code that a server reads and no tree lists: installed packages, linked folders and downloads."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from glob import escape, glob
from itertools import islice
from pathlib import Path

from ..core.source import Source
from ..workspace.paths import is_inside, is_installed
from .client import Client
from .ignored import everything
from .selection import Launch, extension_of

_MAX_PATHS = 5000  # of one package
_MAX_DOWNLOADS = 200_000
_ARCHIVES = (".zip", ".crate", ".pack")


def have_changed(client: Client, sources: Sequence[Source], listed_root: str) -> bool:
    """Whether one that the sources may rest on is newer than the server. Belongs in a thread."""
    launch = client.launch

    def is_newer(top: str, counts: Callable[[str, bool], bool], most: int) -> bool:
        paths = islice(everything([top]), most)
        return any(client.is_older_than(path) for path, is_folder in paths if counts(path, is_folder))

    def is_code(path: str, is_folder: bool) -> bool:
        return is_folder or extension_of(path) in launch.extensions  # a folder's time shows a deletion

    names = {name for source in sources for name in _imported(launch.preset.imports, source)}
    tops = {os.path.realpath(top) for top in (*_installed(launch, names), *_linked(launch))}
    unlisted = (top for top in tops if is_installed(top) or not is_inside(top, listed_root))
    if any(is_newer(top, is_code, _MAX_PATHS) for top in unlisted if not is_inside(listed_root, top)):
        return True
    stores = launch.preset.downloads if client.health or client.lacks_package else ()
    folders = (os.path.expanduser(os.path.expandvars(store)) for store in stores)
    return any(is_newer(folder, lambda path, _: path.endswith(_ARCHIVES), _MAX_DOWNLOADS) for folder in folders)


@lru_cache(maxsize=64)
def _imported(pattern: str, source: Source) -> list[str]:
    return [os.fsdecode(name) for name in re.findall(pattern.encode(), source.data)] if pattern else []


def _installed(launch: Launch, names: set[str]) -> Iterator[str]:
    for folder in filter(os.path.isdir, launch.installed if names else ()):
        paths = (os.path.join(folder, name + ending) for name in names for ending in ("", *launch.extensions))
        yield from filter(os.path.exists, paths)


def _linked(launch: Launch) -> Iterator[str]:
    """Folders that a project file or an editable install points to."""
    for name, pattern in launch.preset.links.items():
        for folder in (launch.root, *launch.installed):
            for file in glob(os.path.join(escape(folder), name)):
                with suppress(OSError):
                    links = map(os.fsdecode, re.findall(pattern.encode(), Path(file).read_bytes()))
                    yield from filter(os.path.exists, (os.path.join(os.path.dirname(file), link) for link in links))

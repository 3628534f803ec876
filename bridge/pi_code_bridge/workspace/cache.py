"""The user's cache folder: what a project's entries are called, who may read them, and when they are dropped."""

import hashlib
import os
import shutil
from collections.abc import Container
from contextlib import suppress
from pathlib import Path


def project_key(root: str) -> str:
    return hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def private_folder(cache_dir: str, name: str) -> Path:
    """Made if need be. Caches hold copies of the user's source, so only the owner may enter."""
    folder = Path(cache_dir, name)
    for each in (folder.parent, folder):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def evict(
    folder: Path, *, max_entries: float = float("inf"), max_bytes: float = float("inf"), keep: Container[Path] = ()
) -> None:
    """Drops the entries with the oldest mtime until the limits hold. A subfolder is one entry, and is not measured."""
    with suppress(OSError):  # another process may be doing the same
        for rank, path in enumerate(sorted(folder.iterdir(), key=os.path.getmtime, reverse=True), 1):
            size = path.stat().st_size
            if path in keep or (rank <= max_entries and size <= max_bytes):
                max_bytes -= size
            elif path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

"""From a path as someone typed it to the path as the disk spells it."""

import os
import re
from contextlib import suppress
from unicodedata import normalize

from ..core.errors import BridgeError
from .paths import is_inside

_SHELL_DRIVE = re.compile(r"^/(?:mnt/|cygdrive/)?([a-zA-Z])(?:/|$)")  # Git Bash, WSL and Cygwin


def absolute(given: str, cwd: str) -> str:
    """Takes what pi's own tools take: a relative path, `~`, a leading `@`, a file URL, or a shell's `/c/folder`."""
    if given.startswith("file://"):
        from urllib.request import url2pathname  # slow to import, and seldom needed

        host, slash, rest = given.removeprefix("file://").partition("/")
        given = url2pathname(slash + rest) if host in ("", "localhost") else f"//{host}{url2pathname(slash + rest)}"
    elif os.name == "nt":
        given = _SHELL_DRIVE.sub(r"\1:/", given)
    if "\0" in given:
        raise BridgeError("A path cannot hold a NUL character.")
    path = os.path.join(cwd, os.path.expanduser(given))
    if given.startswith("@") and not os.path.lexists(path):
        bare = absolute(given[1:], cwd)
        # A new file in a folder such as `@types` keeps the sign.
        if os.path.lexists(bare) or "/" not in given or not os.path.isdir(os.path.join(cwd, given.split("/")[0])):
            return bare
    return path


def real_path(path: str, known: str = "") -> str:
    """With symlinks resolved, and each name as its folder lists it. `known` is a path that is real already."""
    path = os.path.realpath(path)
    spelled = _spelled(path, known)
    return path if spelled == path else os.path.realpath(spelled)


def _spelled(path: str, known: str) -> str:
    names = []
    while not is_inside(known, path) and (parent := os.path.dirname(path)) != path:
        names.append(os.path.basename(path))
        path = parent
    for name in reversed(names):
        path = os.path.join(path, listed_name(path, name))
    return path


def listed_name(folder: str, name: str) -> str:
    """The entry that a name means. Case counts only where the disk says so; the form of an accent never does."""
    exists = os.path.lexists(os.path.join(folder, name))
    if name.isascii():
        # Spares most names a listing of their folder.
        if exists and not os.path.lexists(os.path.join(folder, name.swapcase())):
            return name
        if not exists and " " not in name and "'" not in name:
            return name
    with suppress(OSError):
        if name not in (names := os.listdir(folder)):
            return next((other for other in names if _key(other, exists) == _key(name, exists)), name)
    return name


def _key(name: str, any_case: bool) -> str:
    """macOS puts special spaces and apostrophes in names, which people type as plain ones."""
    plain = re.sub(r"\s", " ", normalize("NFD", name)).replace("\u2019", "'")
    return plain.casefold() if any_case else plain

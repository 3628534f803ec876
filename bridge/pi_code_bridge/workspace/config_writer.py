"""Changes settings files, and keeps everything else about them."""

import json
import os
import re
import shutil
import threading
from codecs import BOM_UTF8
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from typing import Any

from ..core.errors import BridgeError
from .config import parse_settings, settings_text
from .reading import read_source


def stored(path: str) -> bytes:
    """Empty if there is no such file."""
    return read_source(path).data if os.path.exists(path) else b""


def set_values(path: str, changes: Mapping[tuple[str, ...], object]) -> None:
    """Sets the value at each path of keys. None removes the key."""
    import tomlkit  # not at every start of pi

    data = stored(path)
    try:
        values = parse_settings(path, data)
    except BridgeError as error:
        raise BridgeError(f"Nothing was changed. {error}") from None
    text, is_toml = settings_text(path, data), path.endswith(".toml")
    document = tomlkit.parse(text) if is_toml else values
    for (*tables, key), value in changes.items():
        table: Any = document
        for name in tables:
            if table.get(name) is None:
                table[name] = {}
            if not isinstance(table := table[name], MutableMapping):
                raise BridgeError(f"Nothing was changed. {path}: `{name}` must be a table of keys.")
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    indent = re.search(r"^[ \t]+", text, re.MULTILINE)
    text = (
        tomlkit.dumps(document)
        if is_toml
        else json.dumps(document, indent=indent[0] if indent else 2, ensure_ascii=False)
    )
    save_text(path, text, data)


def save_text(path: str, text: str, before: bytes) -> None:
    """Replaces a file that still holds `before` with text that parses, in the file's own style."""
    text = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    data = text.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode(errors="backslashreplace")
    parse_settings(path, data)
    if stored(path) != before:
        raise BridgeError(f"Nothing was saved, because {path} was changed meanwhile. Try again.")
    replace_file(path, BOM_UTF8 + data if before.startswith(BOM_UTF8) else data)


def replace_file(path: str, data: bytes) -> None:
    """A reader sees the old content or the new. A symlink stays one, and the mode is kept."""
    path = os.path.realpath(path)
    draft = f"{path}.{os.getpid()}-{threading.get_ident()}.tmp"
    if (exists := os.path.exists(path)) and not os.access(path, os.W_OK):
        raise BridgeError(f"Cannot write {path}: it is read-only.")
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(draft, "xb") as file:
            if exists:
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            os.remove(draft)
        raise BridgeError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.") from None

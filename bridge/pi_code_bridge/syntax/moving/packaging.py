"""The lists by which a Python project says which modules and entry points are installed."""

import os
import re
from collections.abc import Iterable

from ...core.edits import TextEdit
from ...core.source import Source, Span
from ...workspace.files import Snapshot
from ..imports import layout_of
from ..imports.spelling import dotted_from, module_place, package_root
from ..modules import edited

_LISTED = rb"""(?<![\w-])%s\s*=\s*\[(?:(?:\s|#.*)*+(["'])([\w.]+)["']\s*,?)+(?:\s|#.*)*+\]"""
_SETTINGS = ("setup.py", "pyproject.toml")


def is_entry_point(source: Source, module: Span) -> bool:
    """Whether the module's name starts a `module:name` in a project's settings."""
    return os.path.basename(source.path) in (*_SETTINGS, "setup.cfg") and source.data.startswith(b":", module.end)


def with_listed_modules(after: Snapshot, created: Iterable[str]) -> list[Source]:
    """The settings that change, so that new packages and top-level modules are installed beside those they list."""
    changed: dict[str, Source] = {}
    for path in (path for path in created if path.endswith(".py")):
        place, is_package = module_place(path), os.path.basename(path) == "__init__.py"
        name = dotted_from(root := package_root(after, place), place)
        if not name or not (is_package or root == os.path.dirname(path)):
            continue
        for settings in filter(None, (layout_of(after).nearest(root, one) for one in _SETTINGS)):
            source = changed.get(settings) or after.entries[settings].content()
            if isinstance(source, Source) and (edit := _addition(after, source, root, name, is_package)):
                changed[settings] = edited(source, [edit])
    return list(changed.values())


def _addition(after: Snapshot, settings: Source, root: str, name: str, is_package: bool) -> TextEdit | None:
    key = rb"packages" if is_package else rb"py[_-]modules"
    found = re.search(_LISTED % key, settings.data)
    if not found or re.search(rb"""["']%s["']""" % re.escape(name.encode()), found[0]):
        return None
    last, end = os.path.join(root, *found[2].decode().split(".")), found.end(2) + 1
    is_beside = os.path.join(last, "__init__.py") in after.entries or last + ".py" in after.entries
    return TextEdit(Span(end, end), b", " + found[1] + name.encode() + found[1]) if is_beside else None

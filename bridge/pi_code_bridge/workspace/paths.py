"""Paths are absolute strings with symlinks resolved; these are the questions asked of them."""

import os
import re
from collections.abc import Iterable, Iterator

_TEST = re.compile(
    r"(^|/)(tests?|__tests__|specs?|testdata|e2e)/"
    r"|(^|/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$"
    r"|([._-](test|spec)s?|[a-z0-9](Tests?|Spec)|\.t)\.\w+$"
)
_VENDORED = re.compile(r"(^|/)(_?vendor(ed)?|third[_-]?party|node_modules|site-packages|dist)/|[.-]min\.\w+$")


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def ancestors(folder: str) -> Iterator[str]:
    """The folder, then each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def nearest_with(folder: str, names: Iterable[str]) -> str | None:
    """The nearest folder, from this one up, that holds one of the names."""
    names = list(names)
    return next((f for f in ancestors(folder) if any(os.path.exists(os.path.join(f, name)) for name in names)), None)


def is_test(relative: str) -> bool:
    return _TEST.search(relative) is not None


def is_vendored(relative: str) -> bool:
    """Someone else's code, or build output."""
    return _VENDORED.search(relative) is not None

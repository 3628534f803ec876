"""A program that prints the member names which Python code in some folders defines, a line each. It runs none of it.

With no folder it reads the standard library, and looks into the compiled modules of that too.
"""

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_DEFINITIONS = (
    re.compile(rb" def (\w+)"),
    re.compile(rb"self\.(\w+)(?:: [^=\n]+)? = "),
    re.compile(rb"\n    (\w+)(?::| = )"),
    re.compile(rb"\n(?:def|class) (\w+)"),
)
_UNUSED = {"test", "tests", "idlelib", "turtledemo", "lib2to3", "site-packages", "dist-packages", "pip", "__pycache__"}


def _in_source(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = set(folders) - _UNUSED
        for name in (name for name in names if name.endswith((".py", ".pyi"))):
            with suppress(OSError):
                data = Path(folder, name).read_bytes()
                yield from (word.decode() for pattern in _DEFINITIONS for word in set(pattern.findall(data)))


def _in_compiled_types() -> Iterator[str]:
    compiled = {name for name in sys.stdlib_module_names if name.startswith("_") and not name.startswith("__")}
    for name in {*sys.builtin_module_names, *compiled, "select", "zlib", "mmap", "array", "pyexpat"} - {"_tkinter"}:
        with suppress(Exception):
            import_module(name)
    types: list[type] = [object]
    for one in types:
        types += type.__subclasses__(one)
        yield from (name for name in vars(one) if isinstance(name, str))


if __name__ == "__main__":
    folders = sys.argv[1:]
    names = {name for folder in folders or [sysconfig.get_path("stdlib")] for name in _in_source(folder)}
    print(*names.union(() if folders else _in_compiled_types()), sep="\n")

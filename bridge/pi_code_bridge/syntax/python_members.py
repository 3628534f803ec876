"""A program that prints the members which Python code in some folders defines. It runs none of that code.

Each line is a name, its kind, the fewest and most arguments that it takes, and the module that has it. With
no folder it reads the standard library, and looks into the compiled modules of that too.

A line `<a b` says that a project which uses the module or distribution `b` may come by `a`.
"""

import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module, metadata
from pathlib import Path

_ANY = "0 inf"
_HEADER = re.compile(rb"\n([ \t]*+)(?:async )?(class|def) (\w+)(?:\(\s*(self|cls)\b(?:([^()\[\]{}#'\"]*)\))?)?")
_CLASS = re.compile(rb"^class .*(?:\n(?:[ \t#)].*|\r?))*", re.MULTILINE)
_IN_CLASS = re.compile(rb"\n    (\w+)(?::| = )")
_OTHERS = (
    ("attribute", re.compile(rb"self\.(\w+)(?:: [^=\n]+)? = ")),
    ("attribute", re.compile(rb"property\s+def (\w+)")),
    ("global", re.compile(rb"\n(?:def|class) (\w+)")),
)
_FOR_DEVELOPERS = re.compile(r"""extra == ['"](test|dev|doc|lint)""")
_UNUSED = {"test", "tests", "idlelib", "turtledemo", "lib2to3", "site-packages", "dist-packages", "pip", "__pycache__"}


def _in_source(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = set(folders) - _UNUSED
        for name in (name for name in names if name.endswith((".py", ".pyi"))):
            with suppress(OSError):
                parts = [part.partition(".")[0] for part in Path(folder, name).relative_to(top).parts]
                for line in _in_file(Path(folder, name).read_bytes()):
                    yield f"{line} {'.'.join(parts) if ' global ' in line else parts[0]}"


def _in_file(data: bytes) -> Iterator[str]:
    yield from (f"{word.decode()} {kind} {_ANY}" for kind, pattern in _OTHERS for word in set(pattern.findall(data)))
    yield from (f"{word.decode()} attribute {_ANY}" for word in _IN_CLASS.findall(b"".join(_CLASS.findall(data))))
    yield from _indented_functions(b"\n" + data)


def _indented_functions(data: bytes) -> Iterator[str]:
    """One that is no method may be a global, as under `if`."""
    around: list[tuple[int, bytes]] = []
    for found in _HEADER.finditer(data):
        indent, word, name, receiver, listed = found.groups()
        around = [*(one for one in around if one[0] < len(indent)), (len(indent), word)]
        is_in_class = len(around) > 1 and around[-2][1] == b"class"
        if word == b"def" and indent:
            yield f"{name.decode()} {'method' if receiver or is_in_class else 'global'} {_arity(listed)}"


def _arity(listed: bytes | None) -> str:
    """Of the parameters after `self`, if they are plain enough to be split at commas."""
    if listed is None:
        return _ANY
    parameters = [text for part in listed.split(b",")[1:] if (text := part.strip()) not in (b"", b"*", b"/")]
    required = sum(b"=" not in text and not text.startswith(b"*") for text in parameters)
    return f"{required} {'inf' if any(text.startswith(b'*') for text in parameters) else len(parameters)}"


def _ways_in(folder: str) -> Iterator[str]:
    for distribution in metadata.distributions(path=[folder]):
        with suppress(Exception):  # its modules then count as used
            own = _spelled(distribution.name)
            needed = [one for one in distribution.requires or () if not _FOR_DEVELOPERS.search(one)]
            yield from (f"<{_spelled(one)} {own}" for one in needed)
            paths = (one for one in distribution.files or () if one.suffix in (".py", ".pyi"))
            for module in {one.parts[0].partition(".")[0] for one in paths}:
                yield from (f"<{module} {own}", f"<{own} {module}")


def _spelled(requirement: str) -> str:
    return re.sub(r"[_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _in_compiled_types() -> Iterator[str]:
    compiled = {name for name in sys.stdlib_module_names if name.startswith("_") and not name.startswith("__")}
    for name in {*sys.builtin_module_names, *compiled, "select", "zlib", "mmap", "array", "pyexpat"} - {"_tkinter"}:
        with suppress(Exception):
            import_module(name)
    types: list[type] = [object]
    for one in types:
        types += type.__subclasses__(one)
        module = str(one.__module__).partition(".")[0].lstrip("_") or "builtins"
        for name, value in vars(one).items():
            if isinstance(name, str) and name.isidentifier():
                yield f"{name} {'method' if callable(value) else 'attribute'} {_ANY} {module}"


if __name__ == "__main__":
    folders = sys.argv[1:]
    names = {name for folder in folders or [sysconfig.get_path("stdlib")] for name in _in_source(folder)}
    print(*names.union(*(map(_ways_in, folders) if folders else [_in_compiled_types()])), sep="\n")

"""Runs each notebook under the current folder, without magics, shell lines or sockets, and prints where cells fail.

    PYTHON run_notebooks.py [TRACE.json]

PYTHON has the notebooks' packages. The trace is for traced_references.py. A line of source needs a line of the JSON.
"""

import inspect
import io
import json
import linecache
import os
import re
import socket
import sys
import traceback
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

TOP = f"{Path.cwd()}{os.sep}"
CALLS = set()


def cells(path):
    """The Python of each, on the lines that it has in the file."""
    text = path.read_text()
    starts = (number for number, line in enumerate(text.split("\n"), 1) if re.match(r' {3}"source": \[', line))
    for start, cell in zip(starts, json.loads(text)["cells"], strict=True):
        if cell["cell_type"] == "code":
            timed = re.sub(r"(?m)^( *)%time(it)? ", r"\1", "".join(cell["source"]))
            yield "\n" * start + re.sub(r"(?m)^( *)[!%].*", r"\1pass", timed)


def record(frame, *_):
    """Not a class's body, nor a call through a local variable that has the function's name."""
    code, caller = frame.f_code, frame.f_back
    if not (code.co_filename.startswith(TOP) and code.co_flags & inspect.CO_NEWLOCALS):
        return
    if code.co_name not in caller.f_code.co_varnames or "<locals>" in code.co_qualname:
        CALLS.add((code, code.co_filename, caller.f_code.co_filename, caller.f_lineno))


def offline(*_, **__):
    raise OSError("offline")


def run(path, is_traced):
    os.chdir(path.parent)
    sys.path[0], variables = str(path.parent), {"__name__": "__main__"}
    for code in cells(path):
        try:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                sys.settrace(record if is_traced else None)
                exec(compile(code, str(path), "exec"), variables)
        except Exception as error:
            frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename.startswith(TOP)]
            for frame in frames[-1:]:
                print(f"{frame.filename.removeprefix(TOP)}:{frame.lineno}: error: {error!r:.200}")
        sys.settrace(None)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def trace():
    """The functions of one name in one file are a family: later cells define it again."""
    callers, families = defaultdict(list), {}
    for code, file, calling, line in CALLS:
        lines = linecache.getline(file, code.co_firstlineno), linecache.getline(calling, line)
        if calling.startswith(TOP) and all(re.search(rf"\b{code.co_name}\(", text) for text in lines):
            function = f"{file.removeprefix(TOP)}:{code.co_firstlineno}:{code.co_name}"
            callers[function].append(f"{calling.removeprefix(TOP)}:{line}")
            families[function] = f"{file}:{code.co_qualname}"
    return {"callers": callers, "families": families}


if __name__ == "__main__":
    output = Path(sys.argv[1]).resolve() if sys.argv[1:] else None
    os.environ["MPLBACKEND"], sys.dont_write_bytecode = "agg", True
    socket.socket.connect = socket.getaddrinfo = offline
    for notebook in sorted(Path(TOP).rglob("*.ipynb")):
        run(notebook, bool(output))
    if output:
        output.write_text(json.dumps(trace()))

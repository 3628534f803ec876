"""CPU time of the session record, the overview and the import graph: `navigation_costs.py FOLDER`.

It works on a copy of the folder.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from pi_code_bridge.analysis.catalog import index_of
from pi_code_bridge.analysis.imports import import_graph
from pi_code_bridge.workspace import session
from support.bridge import Bridge


def report(label, work, before=lambda turn: None, turns=9):
    times = []
    for turn in range(turns):
        before(turn)
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    print(f"{label}: {1000 * statistics.median(times):.2f} ms")


def measure(tools):
    files = list(tools.engine(index_of).files)
    edited = Path(files[len(files) // 2])

    def graph():
        tools.engine(import_graph)

    def write(path, turn):
        path.write_bytes(edited.read_bytes() + b"\n" * turn + b"\n")
        tools.engine(index_of)

    async def record(ctx):
        details = {"items": [{"file": ctx.relative(file), "line": 1, "character": 1} for file in files[:30]]}
        report("record 30 rows in 30 files", lambda: session.record(ctx, "lsp", details), turns=101)

    tools.engine(record)
    report("overview", lambda: tools.event("first_prompt"), lambda _: tools.host.requests.clear())
    report("graph, first", graph, turns=1)
    report("graph, unchanged", graph)
    report("graph, after an edit", graph, lambda turn: write(edited, turn))
    report("graph, after a new file", graph, lambda turn: write(edited.with_stem(f"added_file_{turn}"), turn))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        bridge = Bridge(shutil.copytree(sys.argv[1], Path(scratch, "project")), Path(scratch, "home"))
        try:
            measure(bridge)
        finally:
            bridge.close()

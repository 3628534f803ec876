"""The processor time of random changes, against that of the symbol's references plus the servers' check of the result.

The same draws are timed in two workers, so that neither side fills a cache for the other. Servers' time is counted.
Each change is written to a copy of the project, and its files are put back.
"""

import statistics
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil
from change_round_trip import call, copy_of, drawing_arguments, draws, find, symbols

from pi_code_bridge.analysis.references import references
from pi_code_bridge.core.source import Source
from pi_code_bridge.lsp.diagnostics import diagnostics
from pi_code_bridge.workspace.memory import tune_interpreter
from support.bridge import Bridge
from support.files import git

WARM_UPS = 3


def processor_time():
    """A process that has ended counts among its parent's children."""
    own = psutil.Process()
    total = time.process_time() + own.cpu_times().children_user + own.cpu_times().children_system
    for child in own.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = child.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def timed(work, *arguments):
    started, result = processor_time(), work(*arguments)
    return processor_time() - started, result


def changes(bridge, options):
    """Each that is written, as its symbol, its time and the files afterwards."""
    for symbol, _, drawn in draws(bridge, options):
        seconds, (outcome, _) = timed(call, bridge, drawn[0])
        if outcome == "written":
            git(bridge.cwd, "add", "-A")
            names = git(bridge.cwd, "diff", "--cached", "--name-only", "--diff-filter=d").splitlines()
            yield symbol, seconds, [Source(str(bridge.cwd / name), (bridge.cwd / name).read_bytes()) for name in names]
            git(bridge.cwd, "reset", "-q", "--hard")


async def look_and_check(ctx, target, sources):
    await references(ctx, target, whole_family=True)
    await diagnostics(ctx, sources, {source.path: source for source in sources})


def main(options):
    tune_interpreter()  # as the worker does
    with tempfile.TemporaryDirectory() as scratch:
        project = copy_of(options.folder, scratch)
        bridge = Bridge(project, Path(scratch, "home"), approved=True)
        made = list(islice(changes(bridge, options), WARM_UPS + options.count))
        bridge.close()
        git(project, "reset", "-q", "--hard")
        bridge, pairs = Bridge(project, Path(scratch, "home"), approved=True), []
        list(symbols(bridge, options.suffix))
        for symbol, seconds, sources in made:
            least, _ = timed(bridge.engine, look_and_check, find(bridge, *symbol), sources)
            pairs.append((seconds, least))
            print(f"{seconds:6.2f} s {least:6.2f} s {seconds / least:5.1f}x", *symbol)
        bridge.close()
    pairs = pairs[WARM_UPS:]
    ratios = [seconds / least for seconds, least in pairs]
    whole = sum(seconds for seconds, _ in pairs) / sum(least for _, least in pairs)
    print(f"median {statistics.median(ratios):.1f}x, in all {whole:.1f}x, {sum(ratio > 3 for ratio in ratios)} over 3x")


if __name__ == "__main__":
    main(drawing_arguments(__doc__, count=20).parse_args())

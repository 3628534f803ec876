"""Versions with different pins share one cache, so an environment goes by disuse alone."""

import os
import subprocess
import time

from support.files import write_files
from support.pi import built_environment, wait_until

DAY = 86_400


def aged(folder, days, read_days=None):
    write_files(folder, {"pyvenv.cfg": "", "lib/module.py": ""})
    then = time.time() - days * DAY
    os.utime(folder / "pyvenv.cfg", (then if read_days is None else time.time() - read_days * DAY, then))
    os.utime(folder, (then, then))
    return folder


def test_a_start_deletes_only_the_environments_that_are_long_unused(pi, home):
    environments = home / "cache/pi-code-bridge/environments"
    environments.mkdir(parents=True)
    (current := environments / built_environment().name).symlink_to(built_environment())
    recent = aged(environments / ("1" * 16), days=29)
    started_lately = aged(environments / ("2" * 16), days=400, read_days=2)
    running = aged(environments / ("3" * 16), days=400)
    foreign = aged(environments / "notes", days=400)
    building = aged(environments / "unfinished-a", days=0.01)
    aged(environments / ("f" * 16), days=31)
    aged(environments / "unfinished-z", days=1)
    kept = {current, recent, started_lately, running, foreign, building}

    started = time.time()
    with subprocess.Popen(["cat"], cwd=running, stdin=subprocess.PIPE):
        pi()
        wait_until(lambda: set(environments.iterdir()) <= kept)
    assert set(environments.iterdir()) == kept
    assert current.stat().st_mtime >= started - 1

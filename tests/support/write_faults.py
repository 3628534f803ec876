"""Makes the writer's Nth change to the disk fail.

As a program: `write_faults PROJECT HOME PLAN N SIGNAL`. PLAN is an id, or the arguments of `code_change` in JSON.
"""

import io
import json
import os
import subprocess
import sys
from itertools import count

from pi_code_bridge.features.change import journal, steps, writer

from .bridge import Bridge
from .files import CHECKOUT

PYTHONPATH = os.pathsep.join(str(CHECKOUT / folder) for folder in ("bridge", "tools", "tests"))


def inject(assign, step, fail):
    """`fail` is called once: before a system call, or after half of a write."""
    points = count()

    def point():
        if next(points) == step:
            fail()

    def guarded(function):
        def call(*arguments, **options):
            point()
            return function(*arguments, **options)

        return call

    class File(io.FileIO):
        def write(self, data):
            super().write(data[: len(data) // 2])
            point()
            super().write(data[len(data) // 2 :])

        def truncate(self):
            point()
            super().truncate()

    for module in (journal, steps):
        module.open = open  # so that there is something to replace
        assign(module, "open", File)
    for name in ("fsync", "rename", "unlink", "makedirs"):
        assign(os, name, guarded(getattr(os, name)))


def before_writing(assign, action):
    """Runs the action between the planning and the writing of one call."""
    apply = writer.apply

    async def hooked(*arguments, **options):
        action()
        return await apply(*arguments, **options)

    assign(writer, "apply", hooked)


def child(tools, plan, step, how):
    """Applies the plan in a process that gets a signal at one of its writes."""
    arguments = [tools.cwd, tools.cache_dir.parent, plan, step, int(how)]
    command = [sys.executable, "-m", "support.write_faults", *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": PYTHONPATH})


if __name__ == "__main__":
    project, home, plan_id, step, number = sys.argv[1:]
    tools = Bridge(project, home)
    if plan_id.startswith("{"):
        before_writing(setattr, lambda: inject(setattr, int(step), lambda: os.kill(os.getpid(), int(number))))
        tools.tool("code_change", **json.loads(plan_id))
    else:
        inject(setattr, int(step), lambda: os.kill(os.getpid(), int(number)))
        tools.engine(writer.apply, plan_id, False)
    tools.close()

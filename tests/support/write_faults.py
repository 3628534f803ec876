"""Makes the writer's Nth change to the disk fail. As a program: `write_faults PROJECT HOME PLAN N SIGNAL`."""

import io
import os
import sys
from itertools import count

from pi_code_bridge.features.change import journal, steps, writer

from .bridge import Bridge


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


if __name__ == "__main__":
    project, home, plan_id, step, number = sys.argv[1:]
    tools = Bridge(project, home)
    inject(setattr, int(step), lambda: os.kill(os.getpid(), int(number)))
    tools.engine(writer.apply, plan_id, False)
    tools.close()

"""What the commits up to HEAD say of each file: code that was fixed before, for something alike, is fixed again."""

import math
import os
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from ....core.errors import BridgeError
from ....index.terms import numbered_terms
from ....workspace.checkout import GIT_OPTIONS, git_environment
from ....workspace.context import Context, Workspace, in_thread
from ....workspace.paths import nearest_with
from ....workspace.process import run

_COMMITS = 3000
_MAX_FILES = 12  # a commit to more is a sweep, and says nothing of any one
_ALIKE = 30
_SECONDS = 10
# Each option keeps a setting from running a program or changing the format.
_LOG = (
    *("log", f"--max-count={_COMMITS}", "--no-merges", "--name-only", "-z", "--format=%x01%s", "--encoding=UTF-8"),
    *("--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-color", "--no-notes"),
    "--ignore-submodules",
)


class History(NamedTuple):
    commits: list[list[str]]  # the files of each
    about: dict[int, list[int]]  # for each term, the commits whose subject has it

    @staticmethod
    def of(log: bytes, top: str) -> "History":
        commits: list[list[str]] = []
        about = defaultdict(list)
        for entry in log.split(b"\x01")[1:]:
            subject, *names = entry.rstrip(b"\0").split(b"\0")
            if 0 < len(names) <= _MAX_FILES:
                for wanted in set(numbered_terms(subject)):
                    about[wanted].append(len(commits))
                commits.append([os.path.normpath(os.path.join(top, os.fsdecode(n.lstrip(b"\n")))) for n in names])
        return History(commits, dict(about))

    def changed_for(self, weights: dict[int, float]) -> dict[str, float]:
        """The files of the commits whose subjects are most like these terms."""
        likeness: defaultdict[int, float] = defaultdict(float)
        for wanted in weights.keys() & self.about.keys():
            gain = weights[wanted] * math.log(len(self.commits) / len(self.about[wanted]))
            for commit in self.about[wanted]:
                likeness[commit] += gain
        files: defaultdict[str, float] = defaultdict(float)
        for commit in sorted(likeness, key=lambda commit: (-likeness[commit], commit))[:_ALIKE]:
            for path in self.commits[commit]:
                files[path] += likeness[commit] ** 2 / math.sqrt(len(self.commits[commit]))
        return files


NO_HISTORY = History([], {})


class _Histories:
    """Keeps the history of the latest HEAD that was asked about."""

    def __init__(self, workspace: Workspace) -> None:
        self._of, self._history = ("", ""), NO_HISTORY

    async def at_head(self, top: str) -> History:
        head = (await _git(top, "rev-parse", "--verify", "--quiet", "HEAD")).decode().strip()
        if head.isalnum() and self._of != (top, head):
            history = await in_thread(History.of, await _git(top, *_LOG, head, "--"), top)
            self._of, self._history = (top, head), history
        return self._history if self._of == (top, head) else NO_HISTORY


async def _git(top: str, *arguments: str) -> bytes:
    """Empty if git is missing or slow: the ranking does without."""
    with suppress(BridgeError, OSError):
        return (await run(["git", *GIT_OPTIONS, *arguments], top, git_environment(top), seconds=_SECONDS)).stdout
    return b""


async def history_of(ctx: Context, scope: str) -> History:
    top = nearest_with(scope, [".git"])
    return await ctx.workspace.service(_Histories).at_head(top) if top else NO_HISTORY

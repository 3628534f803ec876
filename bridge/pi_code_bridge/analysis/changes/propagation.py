"""Follows the uses of symbols through the definitions that hold them."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.found import Found, merged, unique
from ...core.gaps import Gap
from ...core.symbols import Target
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of, language_of
from ...workspace.paths import is_test
from ..catalog import facts_of
from ..hierarchy import Hierarchy, hierarchy_of
from ..references import Reference, References, references

MAX_FOLLOWED = 20
_MAX_FILES_WITH_THE_NAME = 200  # of a symbol on the way, whose uses would take seconds to judge


class Affected(NamedTuple):
    """A use, which is no surer than the uses that lead to it."""

    use: Reference
    depth: int  # 1: direct
    of: Target


@dataclass(frozen=True, slots=True)
class Spread(Found[Affected]):
    """An item for each symbol, or top level of a file, with its first use. `omitted` are those not followed."""

    in_tests: Sequence[Affected] = ()  # every use in a test
    autouse: Sequence[tuple[Target, int]] = ()  # the fixtures that run unasked, each with its depth
    is_closed: bool = True  # no path ends in a library, or in code that runs on import


class _Step(NamedTuple):
    target: Target
    depth: int = 0
    is_sure: bool = True


async def spread(
    ctx: Context, targets: Sequence[Target], uses_of: Callable[[Target], Awaitable[References]], deep: bool = True
) -> Spread:
    """Breadth first, and never through a `possible` row. Unless `deep`, only through fixtures and helpers of tests."""
    walk = _Walk(ctx, await hierarchy_of(ctx), targets, deep)
    # Fixtures and helpers have a budget of their own, as they are the last step to a test.
    for queue in (walk.code, walk.support):
        for _ in range(MAX_FOLLOWED):
            if not queue:
                break
            if not (step := queue.popleft()).depth:
                await walk.take(step, await uses_of(step.target))
            elif await _is_widespread(ctx, step.target):
                walk.passed_over += 1
            else:
                await walk.take(step, await references(ctx, step.target))
    return walk.result()


async def _is_widespread(ctx: Context, target: Target) -> bool:
    """The scan is the one that a search for its references would make, and is kept for that."""
    name, family = target.symbol.name.encode(errors="replace"), family_of(target.source.path)
    snapshot = await ctx.snapshot()
    holding = await in_thread(lambda: snapshot.reach_of(target.source.path).containing(name, code=False))
    return sum(family_of(source.path) == family for source in holding.items) > _MAX_FILES_WITH_THE_NAME


class _Walk:
    def __init__(self, ctx: Context, hierarchy: Hierarchy, targets: Sequence[Target], deep: bool) -> None:
        self._ctx, self._hierarchy, self._deep = ctx, hierarchy, deep
        self.code, self.support = deque(map(_Step, targets)), deque[_Step]()
        self._targets, self._queued = set(targets), set(targets)
        self._affected: dict[object, Affected] = {}
        self._in_tests: list[Affected] = []
        self._autouse: list[tuple[Target, int]] = []
        self._parts: list[Found[Reference]] = []
        self._unsure: list[str] = []
        self._is_closed = True
        self.passed_over = 0

    async def take(self, step: _Step, uses: References) -> None:
        self._parts.append(Found((), () if step.depth else uses.gaps, uses.servers))
        if step.depth and uses.gaps:
            self._unsure.append(step.target.symbol.qualified)
        callers = {caller.how for caller in uses.callers}
        if "autouse" in callers:
            self._autouse.append((step.target, step.depth))
        self._is_closed &= not callers
        if self._deep and ("override" in callers or self._runs_unnamed(step.target)):
            await self._queue_owner(step._replace(depth=step.depth + 1))
        using = {use.location.path for use in uses.items if use.role != "import"}
        for use in uses.items:
            is_aside = use.certainty in ("definition", "possible") or use.role == "import"
            if (step.depth and is_aside) or (use.role == "import" and use.location.path in using):
                continue
            found = Affected(use if step.is_sure else use._replace(certainty="likely"), step.depth + 1, step.target)
            await self._note(found, is_aside)

    async def _note(self, found: Affected, is_aside: bool) -> None:
        use, (source, span) = found.use, found.use.location
        holder = Target(source, use.enclosing) if use.enclosing else None
        in_test = any(test.span.covers(span) for test in (await facts_of(self._ctx, source)).tests)
        is_support = is_test(self._ctx.project_path(source.path))
        if in_test or is_support:
            self._in_tests.append(found)
        if holder in self._targets and use.certainty != "definition":
            return
        known = self._affected.setdefault(key := holder or source.path, found)
        if known.use.certainty == "possible" and not is_aside:
            self._affected[key] = found
        if is_aside or in_test:
            return
        if not holder:
            self._is_closed = False
        elif self._deep or is_support:
            step = _Step(holder, found.depth, use.confirmed)
            if self._runs_unnamed(holder):
                await self._queue_owner(step)
            else:
                self._queue(step)

    def _runs_unnamed(self, one: Target) -> bool:
        language = language_of(one.source.path)
        is_special = bool(language and one.symbol.parents and language.is_special(one.symbol.name))
        return is_special and not self._hierarchy.is_constructor(one)

    async def _queue_owner(self, step: _Step) -> None:
        """What the language or a library calls may run wherever its type is used."""
        if owner := await in_thread(self._hierarchy.owner, step.target):
            self._queue(_Step(owner, step.depth, is_sure=False))

    def _queue(self, step: _Step) -> None:
        if step.target not in self._queued:
            self._queued.add(step.target)
            (self.support if is_test(self._ctx.project_path(step.target.source.path)) else self.code).append(step)

    def result(self) -> Spread:
        basis, left = merged(self._parts), len(self.code) + len(self.support) + self.passed_over
        gaps = list(basis.gaps)
        if self._unsure:
            gaps.append(Gap("unsure_steps", names=unique(self._unsure)))
        if left:
            gaps.append(Gap("not_followed", number=left))
        items = sorted(self._affected.values(), key=lambda one: (one.use.certainty == "possible", one.depth))
        is_closed = self._is_closed and not gaps
        return Spread(items, tuple(gaps), basis.servers, left, True, self._in_tests, self._autouse, is_closed)

"""Chains of callers."""

from typing import NamedTuple

from ..analysis.catalog import facts_of
from ..analysis.references import Reference, callers
from ..core.found import Found, merged, unique
from ..core.gaps import Gap
from ..core.symbols import CALLABLE_KINDS, Target
from ..syntax import extract
from ..workspace.context import Context, in_thread
from ..workspace.paths import is_test, is_vendored


class Caller(NamedTuple):
    depth: int
    called: Target
    sites: list[Reference]  # all in one definition, or at the top level of one file
    test: str  # the name of the test that holds them, if one does
    imports: tuple[str, ...]  # of its file

    @property
    def owner(self) -> Target | None:
        site = self.sites[0]
        return site.enclosing and Target(site.location.source, site.enclosing)


class Trace(NamedTuple):
    found: Found[Caller]
    more_tests: list[Caller]  # among those that the limit leaves out


async def called_names(target: Target) -> tuple[str, ...]:
    return unique(call.name for call in await in_thread(extract.calls, target.source, target.symbol.span))


async def trace(ctx: Context, target: Target, depth: int, most: int) -> Trace:
    """Up to `most` callers of each function, and up to `most` functions at each level."""
    parts: list[Found[Caller]] = []
    unlisted: list[Caller] = []
    level, seen = [target], {target}
    for number in range(1, depth + 1):
        onward: list[Target] = []
        for called in level[:most]:
            found = await _callers(ctx, called, number)
            parts.append(found.first(most))
            unlisted += found.items[most:]
            onward += (caller.owner for caller in found.items if caller.owner and _leads_on(caller))
        if skipped := tuple(called.symbol.qualified for called in level[most:]):
            parts.append(Found((), (Gap("callers_not_followed", names=skipped),)))
        level = [function for function in unique(onward) if function not in seen]
        seen.update(level)
    return Trace(merged(parts), [caller for caller in unlisted if caller.test])


async def _callers(ctx: Context, called: Target, depth: int) -> Found[Caller]:
    """The strongest first."""
    found, rows = await callers(ctx, called), []
    groups: dict[object, list[Reference]] = {}
    for site in found.items:
        groups.setdefault((site.location.path, site.enclosing), []).append(site)
    for sites in sorted(groups.values(), key=lambda sites: _weakness(ctx, sites)):
        facts = await facts_of(ctx, sites[0].location.source)
        test = next((test.name for test in reversed(facts.tests) if test.span.covers(sites[0].location.span)), "")
        rows.append(Caller(depth, called, sites, test, unique(imported.module for imported in facts.imports)))
    gaps = tuple(Gap("of_symbol", subject=called.symbol.name, cause=gap) for gap in found.gaps)
    return Found(rows, gaps, found.servers)


def _leads_on(caller: Caller) -> bool:
    """Nothing calls a test, and a chain through a `possible` row would mislead."""
    site = caller.sites[0]
    is_function = bool(site.enclosing and site.enclosing.kind in CALLABLE_KINDS)
    return is_function and not caller.test and site.certainty != "possible"


def _weakness(ctx: Context, sites: list[Reference]) -> tuple[int, ...]:
    path, calls = ctx.project_path(sites[0].location.path), sum(site.role == "call" for site in sites)
    return is_vendored(path), is_test(path), not sites[0].confirmed, not sites[0].enclosing, -calls

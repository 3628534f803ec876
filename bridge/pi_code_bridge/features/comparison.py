"""How functions that do one job differ in what they call."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..analysis.catalog import with_facts
from ..core.found import Found, unique
from ..core.gaps import Gap
from ..core.symbols import CALLABLE_KINDS, Target
from ..workspace.context import Context, in_thread
from ..workspace.paths import is_test, is_vendored
from .flow import called_names
from .search.grep import labelled, matching_lines
from .search.regex import LinePattern
from .search.scopes import sources_in

_MAX_MATCHES = 2000


class Comparison(NamedTuple):
    calls: dict[Target, tuple[str, ...]]
    common: list[str]  # called by more than half
    outliers: dict[Target, list[str]]  # those that lack at least half of the common calls, with what they lack


async def functions_matching(ctx: Context, text: str, scope: str | None) -> Found[Target]:
    """Functions whose names match the regular expression, then those whose bodies do."""
    pattern = await in_thread(LinePattern, text, False, text.islower())
    lines = await matching_lines(ctx, await sources_in(ctx, scope, code=True), pattern, _MAX_MATCHES)
    hits, parsed = await labelled(ctx, lines), await with_facts(ctx, Found(unique(at.source for at in lines.items)))
    targets = unique(Target(at.source, s) for at, s in hits.items if s and s.kind in CALLABLE_KINDS and not s.secondary)

    def rank(target: Target) -> tuple[bool, ...]:
        path = ctx.project_path(target.source.path)
        return is_vendored(path), is_test(path), not pattern.matches(target.symbol.name.encode())

    unseen = [Gap("matches_not_looked_at", number=hits.omitted)] if hits.omitted else []
    return Found(sorted(targets, key=rank), (*hits.gaps, *parsed.gaps, *unseen))


async def compare(ctx: Context, targets: Sequence[Target]) -> Comparison:
    calls = {target: await called_names(target) for target in targets}
    counts = Counter(name for names in calls.values() for name in names)
    common = [name for name, times in counts.most_common() if times > max(1, len(targets) / 2)]
    lacking = {target: [name for name in common if name not in names] for target, names in calls.items()}
    return Comparison(
        calls, common, {t: names for t, names in lacking.items() if names and 2 * len(names) >= len(common)}
    )

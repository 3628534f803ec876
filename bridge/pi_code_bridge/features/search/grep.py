"""The lines that match a pattern: files are pruned by a required literal, then verified."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import anyio

from ...analysis.catalog import Catalog, with_facts
from ...core.errors import BridgeError
from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Location, Source
from ...core.symbols import Symbol
from ...workspace.context import Context, in_thread
from .regex import LinePattern
from .scopes import Scopes, file_order, glob_filter, scope_paths, sources_in

SECONDS = 15
TOO_LONG = Gap("search_timed_out", limit=SECONDS)


class Hit(NamedTuple):
    location: Location
    enclosing: Symbol | None


@dataclass
class _Scan:
    pattern: LinePattern
    most: int
    order: Callable[[str], tuple[object, ...]]
    kept: list[Location] = field(default_factory=list)
    total: int = 0
    finished: bool = False

    def run(self, sources: Sequence[Source]) -> None:
        deadline = time.monotonic() + SECONDS
        matching = []
        for source in sorted(sources, key=lambda source: source.path):
            if numbers := self.pattern.line_numbers(source):
                matching.append((self.order(source.path), source, numbers))
            if time.monotonic() > deadline:
                break
        else:
            self.finished = True
        for _, source, numbers in sorted(matching):
            self.total += len(numbers)
            for number in numbers[: self.most - len(self.kept)]:
                self.kept.append(Location(source, self.pattern.first_match(source, number)))


async def matching_lines(ctx: Context, sources: Found[Source], pattern: LinePattern, most: int) -> Found[Location]:
    """The first `most` lines, and a count of the rest."""
    scan = _Scan(pattern, most, partial(file_order, ctx.workspace.root))
    # The scan stops by itself, but only between matches.
    with anyio.move_on_after(SECONDS + 1):
        await in_thread(scan.run, sources.items)
    kept = list(scan.kept)
    late = [] if scan.finished else [TOO_LONG]
    return Found(kept, (*sources.gaps, *late), omitted=scan.total - len(kept))


async def labelled(ctx: Context, found: Found[Location]) -> Found[Hit]:
    """Each place with the definition around it. A file that cannot be parsed loses only its labels."""
    facts = dict((await with_facts(ctx, Found(list({at.path: at.source for at in found.items}.values())))).items)
    ctx.workspace.service(Catalog).index_soon(await ctx.snapshot())  # so that later labels need no parse

    def label(at: Location) -> Hit:
        # A match in a definition's indentation is still on that definition's line.
        line = at.source.data[at.span.start : at.span.start + 200].partition(b"\n")[0]
        return Hit(at, facts[at.source].enclosing(at.span.start + len(line) - len(line.lstrip())))

    return found.with_items(map(label, found.items))


async def grep(ctx: Context, pattern: LinePattern, scopes: Scopes, glob: str | None, most: int) -> Found[Hit]:
    sources = await sources_in(ctx, scopes)
    if glob:
        given = scope_paths(ctx, scopes)
        wanted = glob_filter(glob, [ctx.cwd, *(p if os.path.isdir(p) else os.path.dirname(p) for p in given)])
        every = sources
        sources = every.with_items(await in_thread(lambda: [s for s in every.items if wanted(s.path)]))
        if every.items and not sources.items:
            raise BridgeError(f"The glob `{glob}` matches no file here, so nothing was searched. An example: **/*.py")
    return await labelled(ctx, await matching_lines(ctx, sources, pattern, most))

"""The lines that match a pattern, each with the definition around it."""

import os
import time
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from ...analysis.catalog import Catalog, with_facts
from ...core.found import Found
from ...core.gaps import Gap
from ...core.source import Location, Source
from ...core.symbols import Symbol
from ...workspace.context import Context, in_thread
from ...workspace.vocabulary import holding
from .regex import LinePattern
from .scopes import Scopes, file_order, matching_glob, scope_paths, sources_in

SECONDS = 15
TOO_LONG = Gap("search_timed_out", limit=SECONDS)


class Hit(NamedTuple):
    location: Location
    enclosing: Symbol | None


def scan(root: str, sources: Found[Source], pattern: LinePattern, most: int) -> Found[Location]:
    """The first `most` lines, and a count of the rest."""
    deadline, matching, skipped, gaps = time.monotonic() + SECONDS, {}, [], []
    suspects = holding(sources.items, pattern.required) if pattern.required else sources.items
    for source in sorted(suspects, key=attrgetter("path")):
        try:
            if numbers := pattern.line_numbers(source, deadline):
                matching[source] = numbers
        except TimeoutError:
            skipped.append(source.path)
        if time.monotonic() > deadline:
            gaps.append(TOO_LONG)
            break
    if skipped:
        gaps.append(Gap("search_too_costly", tuple(skipped)))
    ordered = sorted(matching, key=lambda source: file_order(root, source.path))
    lines = islice(((source, number) for source in ordered for number in matching[source]), most)
    kept = [Location(source, pattern.first_match(source, number, deadline)) for source, number in lines]
    return Found(kept, (*sources.gaps, *gaps), omitted=sum(map(len, matching.values())) - len(kept))


async def matching_lines(ctx: Context, sources: Found[Source], pattern: LinePattern, most: int) -> Found[Location]:
    return await in_thread(scan, ctx.workspace.root, sources, pattern, most)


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
        folders = [path if os.path.isdir(path) else os.path.dirname(path) for path in scope_paths(ctx, scopes)]
        sources = await in_thread(matching_glob, glob, [ctx.cwd, *folders], sources)
    return await labelled(ctx, await matching_lines(ctx, sources, pattern, most))

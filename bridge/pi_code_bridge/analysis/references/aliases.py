"""The other names under which files import a symbol, at any depth of re-export."""

import os
from collections.abc import Iterator, Sequence

from ...core.found import Found
from ...core.source import Source
from ...core.symbols import Facts, Target
from ...workspace.context import Context, in_thread
from ..catalog import with_facts
from ..imports import FOLDER_STEMS
from ..occurrences import Occurrence, occurrences_of
from .subject import Subject, key_of


async def under_aliases(ctx: Context, subject: Subject, matches: Sequence[Occurrence]) -> list[Occurrence]:
    """The matches of each alias that may mean the symbol: in a file where it does, or as a member."""
    namespaces, target = subject.hierarchy.namespaces, subject.target
    if subject.is_private or target.symbol.parents:
        return []

    def means_it(source: Source, name: str) -> bool:
        meanings = namespaces.imported(source, name)
        return any(isinstance(one, Target) and key_of(one.location) in subject.same for one in meanings)

    def renamings(files: dict[Source, Facts], name: str) -> Iterator[str]:
        for source, facts in files.items():
            renamed = (here for one in facts.imports for there, here in one.names if there == name != here)
            yield from (here for here in renamed if means_it(source, here))
            # `export { name as other }`
            for export in facts.exports if source == target.source else ():
                if export.name not in (name, "default") and target in namespaces.exported(source, export.name):
                    yield export.name

    pending = await in_thread(lambda: list(renamings(_files(matches), subject.name)))
    if target in await in_thread(namespaces.exported, target.source, "default"):
        importers = await _naming_file(ctx, target.source)
        pending += await in_thread(lambda: list(renamings(importers, "default")))
    found, seen = list[Occurrence](), {subject.name, "default"}
    while pending:
        if (alias := pending.pop()) not in seen:
            seen.add(alias)
            every = (await occurrences_of(ctx, alias, target.source.path)).items
            files = _files(every)
            knowing = await in_thread(lambda: {source for source in files if means_it(source, alias)})  # noqa: B023
            found += [one for one in every if one.location.source in knowing or one.is_member]
            pending += await in_thread(lambda: list(renamings(files, alias)))  # noqa: B023
    return found


def _files(matches: Sequence[Occurrence]) -> dict[Source, Facts]:
    return {match.location.source: match.facts for match in matches}


async def _naming_file(ctx: Context, source: Source) -> dict[Source, Facts]:
    """The files that may import this one."""
    folder, name = os.path.split(source.path)
    stem = os.path.basename(folder) if (stem := name.partition(".")[0]) in FOLDER_STEMS else stem
    snapshot = await ctx.snapshot()
    holding = (await in_thread(snapshot.containing, os.fsencode(stem))).items
    beside = [
        one for one in (await in_thread(snapshot.sources, folder, None, True)).items if stem != name.partition(".")[0]
    ]
    return dict((await with_facts(ctx, Found([*holding, *beside]))).items)

"""Types that share members through inheritance, read from their headers. Types of one name count as one."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...analysis.catalog import all_facts, facts_of, may_define, with_facts
from ...core.found import Found, merged
from ...core.source import Location, Source
from ...core.symbols import TYPE_KINDS, Facts, Target
from ...lsp import queries
from ...syntax.names import occurrences
from ...workspace.context import Context, in_thread
from ...workspace.languages import family_of
from ...workspace.paths import is_built


class _Hierarchy(NamedTuple):
    types: dict[str, list[Target]]
    bases: dict[str, set[str]]  # each word of the header, so also some that are no bases


def _hierarchy(files: Iterable[tuple[Source, Facts]]) -> _Hierarchy:
    hierarchy = _Hierarchy(defaultdict(list), defaultdict(set))
    for source, facts in files:
        for symbol in facts.symbols:
            if symbol.kind in TYPE_KINDS:
                hierarchy.types[symbol.name].append(Target(source, symbol))
                hierarchy.bases[symbol.name].update(re.findall(r"\w+", symbol.signature.partition(symbol.name)[2]))
    return hierarchy


def _counts(source: Source, family: str | None, root: str) -> bool:
    return family_of(source.path) == family and not is_built(source.path[len(root) + 1 :].replace(os.sep, "/"))


@lru_cache(maxsize=1)
def _project_hierarchy(files: Sequence[tuple[Source, Facts]], family: str | None, root: str) -> _Hierarchy:
    return _hierarchy(pair for pair in files if _counts(pair[0], family, root))


def _closure(names: Iterable[str], links: Mapping[str, Collection[str]]) -> set[str]:
    reached = set(names)
    for name in (queue := list(reached)):
        queue += (new := set(links.get(name, ())) - reached)
        reached |= new
    return reached


async def members_of_kin(ctx: Context, owners: Collection[Target], names: Collection[str]) -> Found[Target]:
    """Members with one of the names that the given members' types inherit, pass on or are mixed with."""
    everything, family = await all_facts(ctx), family_of(next(iter(owners)).source.path)
    defining = await with_facts(ctx, merged([await may_define(ctx, name) for name in names]))

    def within_project() -> tuple[list[Target], list[Location]]:
        types, bases = _project_hierarchy(everything.items, family, ctx.workspace.root)
        files = [pair for pair in defining.items if _counts(pair[0], family, ctx.workspace.root)]
        heirs = defaultdict(list)
        for name, words in bases.items():
            for word in words:
                heirs[word].append(name)
        kin = _closure(_closure((owner.symbol.parents[-1] for owner in owners), heirs), bases)
        foreign = {
            word: Location(target.source, span)
            for name in kin & types.keys()
            for target in types[name]
            for word in bases[name] - types.keys()
            if word in target.symbol.signature
            for span in [s for s in occurrences(target.source, word) if s.start > target.symbol.name_span.start][:1]
        }
        return _members(files, kin, names), list(foreign.values())

    members, foreign = await in_thread(within_project)
    answers = await queries.definitions_of(ctx, foreign)
    for base in {end for answer in answers.items for end in answer or ()}:
        file = [(base.source, await facts_of(ctx, base.source))]
        members += _members(file, _closure([base.text], _hierarchy(file).bases), names)
    return answers.with_items(dict.fromkeys(members), *everything.gaps)


def _members(files: Iterable[tuple[Source, Facts]], types: Collection[str], names: Collection[str]) -> list[Target]:
    return [
        Target(source, symbol)
        for source, facts in files
        for symbol in facts.symbols
        if symbol.name in names and symbol.parents and symbol.parents[-1] in types
    ]

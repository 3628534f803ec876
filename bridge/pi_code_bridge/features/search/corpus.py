"""The files that a question is ranked against. Their index needs no parser, so the first question waits little."""

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from ...core.found import Found, merged
from ...core.gaps import Gap
from ...core.source import Source
from ...index.bags import UNRANKED, Bag, Bags, bag_of
from ...index.builder import Builder, Built
from ...index.kind import RecordKind
from ...index.terms import terms_of
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.languages import OTHER_CODE
from ...workspace.paths import is_inside
from .scopes import listing
from .signals import is_peripheral

OTHER_EXTENSIONS = tuple(OTHER_CODE["extensions"])
_PASSAGE_TERMS = 150
_MADE_BY = ("core/words.py", "index/bags.py", "index/terms.py", "index/vocabulary.toml")


@dataclass(frozen=True)
class Corpus:
    snapshot: Snapshot
    scope: str
    sources: list[Source]
    bags: list[Bag]
    paths: list[str]  # from the scope down
    path_terms: list[bytes]
    positions: dict[str, int]
    size: int  # in terms
    unranked: Found[Source]  # minified or oversized, with the gaps of the listing

    @cached_property
    def in_text(self) -> Bags:
        return Bags(self.bags)

    @cached_property
    def passages(self) -> list[float]:
        """Roughly how many each file has."""
        return [1 + bag.size / _PASSAGE_TERMS for bag in self.bags]

    @cached_property
    def sizes(self) -> dict[int, int]:
        return {at: bag.size for at, bag in enumerate(self.bags)}

    @cached_property
    def peripheral(self) -> list[bool]:
        return [*map(is_peripheral, self.paths)]

    @cached_property
    def by_stem(self) -> dict[str, list[int]]:
        """The files of each name, without its extension."""
        files = defaultdict(list)
        for at, path in enumerate(self.paths):
            files[path.rpartition("/")[2].rpartition(".")[0]].append(at)
        return dict(files)


def _code(snapshot: Snapshot, scope: str) -> Found[Source]:
    entries = (e for e in snapshot.entries.values() if not e.language and e.path.lower().endswith(OTHER_EXTENSIONS))
    others = Snapshot(snapshot.root, {entry.path: entry for entry in entries if is_inside(entry.path, scope)}, ())
    return merged([snapshot.sources(scope, code=True), others.sources()])


WORDS = RecordKind("words", Bag, bag_of, _code, bytes_per_child=2 << 20, made_by=_MADE_BY, failed=UNRANKED)
_builder = partial(Builder, kind=WORDS)


async def corpus_of(ctx: Context, scope: str) -> Corpus:
    built = await ctx.workspace.service(_builder).wait_for(ctx.host, await listing(ctx, scope), scope)
    return await in_thread(_corpus, built, scope)


@lru_cache(maxsize=2)
def _corpus(built: Built[Bag], scope: str) -> Corpus:
    start = len(os.path.join(scope if os.path.isdir(scope) else os.path.dirname(scope), ""))
    sources = [source for source, bag in built.files.values() if bag.ranked]
    bags = [bag for _, bag in built.files.values() if bag.ranked]
    paths = [source.path[start:].replace(os.sep, "/") for source in sources]
    positions = {source.path: at for at, source in enumerate(sources)}
    gaps = [] if sources else [Gap("no_code_to_rank", cure="grep_all_text")]
    unranked = built.sources.with_items((source for source, bag in built.files.values() if not bag.ranked), *gaps)
    size = sum(bag.size for bag in bags)
    return Corpus(built.snapshot, scope, sources, bags, paths, [*map(_path_terms, paths)], positions, size, unranked)


@lru_cache(maxsize=1 << 16)
def _path_terms(path: str) -> bytes:
    return terms_of(path.rpartition(".")[0].encode(errors="replace"))

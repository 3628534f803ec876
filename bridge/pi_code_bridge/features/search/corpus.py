"""The files that a question is ranked against. Their index needs no parser, so the first question waits little."""

import os
import re
from functools import lru_cache, partial
from typing import NamedTuple

from ...core.found import Found
from ...core.source import Source, Span
from ...core.symbols import Facts, Symbol
from ...index.builder import Builder, Built
from ...index.kind import Kind
from ...index.terms import UNRANKED, Bag, bag_of, terms_of
from ...workspace.context import Context, in_thread
from ...workspace.files import Snapshot
from ...workspace.paths import is_inside
from .scopes import listing

# Code that we have no grammar for is ranked all the same, with definitions guessed from its text.
_OTHER_CODE = re.compile(
    r"\.(ada|adb|ads|asm|astro|clj[cs]?|cmake|coffee|cr|cuh?|d|el|elm|erl|f9[05]|fish|fs[ix]?|gd|gleam|glsl|gql|graphql"
    r"|groovy|hcl|hlsl|hrl|hx|jl|lisp|mli?|mm?|nim|nix|odin|pas|p[lm]|prisma|proto|ps1|pyx|res|rkt|scm|sql|sv|svelte|tcl"
    r"|tf|v|vb|vhdl?|vim|vue|wgsl|zig)$"
)
_MADE_BY = ("index/terms.py", "index/vocabulary.toml")
_DEFINITION = re.compile(
    rb"(?m)^[ \t]*(?:\(|(?:[a-z]+ ){0,3})"
    rb"(?:(?P<function>def\w*|fn|fun|func|function|proc|sub)|class|enum|interface|message|module|struct|type"
    rb"|(?:const|let)(?= \w+ = (?:\w+ )?(?:struct|enum|union|function)\b)) (?P<name>[A-Za-z_]\w*)"
)


class Corpus(NamedTuple):
    snapshot: Snapshot
    scope: str
    sources: list[Source]
    bags: list[Bag]
    paths: list[str]  # from the scope down
    path_terms: list[bytes]
    positions: dict[str, int]
    size: int  # in terms
    unranked: Found[Source]  # minified or oversized, with the gaps of the listing


def guessed_facts(source: Source) -> Facts:
    def symbol(found: re.Match[bytes]) -> Symbol:
        kind = "function" if found["function"] else "type"
        return Symbol(found["name"].decode(), kind, Span(*found.span()), Span(*found.span("name")))

    return Facts(tuple(map(symbol, _DEFINITION.finditer(source.data))))


def _code(snapshot: Snapshot, scope: str) -> Found[Source]:
    entries = (e for e in snapshot.entries.values() if not e.language and _OTHER_CODE.search(e.path[-9:].lower()))
    others = (entry.content() for entry in entries if is_inside(entry.path, scope))
    parsed = snapshot.sources(scope, code=True)
    return parsed.with_items([*parsed.items, *(other for other in others if isinstance(other, Source))])


WORDS = Kind("words", Bag, bag_of, _code, bytes_per_child=2 << 20, made_by=_MADE_BY, failed=UNRANKED)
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
    unranked = built.sources.with_items(source for source, bag in built.files.values() if not bag.ranked)
    size = sum(bag.size for bag in bags)
    return Corpus(built.snapshot, scope, sources, bags, paths, [*map(_path_terms, paths)], positions, size, unranked)


@lru_cache(maxsize=1 << 16)
def _path_terms(path: str) -> bytes:
    return terms_of(path.rpartition(".")[0].encode(errors="replace"))

"""Numbered places that a later call can open, even after their files have changed."""

import hashlib
import os
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from ...analysis.catalog import facts_of
from ...core.errors import BridgeError
from ...core.source import Location, Source
from ...core.symbols import Symbol
from ...core.words import clip
from ...workspace import session
from ...workspace.context import Context, in_thread
from ...workspace.files import read_source

Place = tuple[Location, Symbol | None]  # with the definition that is at it or around it


class Excerpt(NamedTuple):
    source: Source
    first: int
    last: int
    note: str = ""


def keep(ctx: Context, prefix: str, places: Sequence[Place]) -> str:
    """The id under which the places can be opened, counted from 1."""
    entries = [
        [
            ctx.relative(at.path),
            at.source.digest[:12],
            at.line,
            _fingerprint(at.source, at.line),
            symbol.qualified if symbol and ctx.may_show(at.path) else "",
            bool(symbol and symbol.name_span == at.span),
        ]
        for at, symbol in places
    ]
    key = f"{prefix}-{hashlib.sha256(ascii(entries).encode()).hexdigest()[:6]}"
    session.save(ctx, {key: entries})
    return key


async def reopen(ctx: Context, key: str, number: int) -> Excerpt:
    """A definition's lines, or one line. In a changed file it is found again by name and text, or refused."""
    entries = await session.load(ctx, key)
    if not isinstance(entries, list):
        raise BridgeError(f"{clip(key, 40)} is no id of this session.", cure="search_for_ids")
    match entries[number - 1 : number]:
        case [[str(file), str(digest), int(line), int(fingerprint), str(name), bool(is_definition)]]:
            pass
        case _:
            raise BridgeError(f"{key} has candidates 1 to {len(entries)}, so there is no {number}.")
    stale = f"Candidate {number} of {key} is stale: {file} has"
    # Not through `ctx.source`: an id does not name the file, so it gives no right to see credentials.
    if not os.path.isfile(path := os.path.normpath(os.path.join(ctx.cwd, file))):
        raise BridgeError(f"{stale} been removed. Run the search again.")
    source = await in_thread(read_source, path)
    facts, unchanged = await facts_of(ctx, source), source.digest.startswith(digest)
    note = "" if unchanged else f"the file has changed; found again from line {line}"
    if is_definition:
        namesakes = [symbol for symbol in facts.symbols if symbol.qualified == name]
        lines = {source.line_of(symbol.name_span.start): symbol for symbol in namesakes}
        alike = [lines[at] for at in lines if (at == line if unchanged else _fingerprint(source, at) == fingerprint)]
        if len(alike or namesakes) == 1:
            return Excerpt(source, *source.line_range((alike or namesakes)[0].span), note)
    if unchanged:
        return Excerpt(source, line, line)

    def is_same(at: int) -> bool:
        if _fingerprint(source, at) != fingerprint:
            return False
        around = facts.enclosing(max(source.line_span(at).start, source.line_span(at).end - 1))
        return not name or bool(around and around.qualified == name)

    same = await in_thread(lambda: list(filter(is_same, range(1, source.line_count + 1))))
    if len(same) != 1:
        raise BridgeError(f"{stale} changed, and that place is gone or no longer unique. Run the search again.")
    return Excerpt(source, same[0], same[0], note)


def _fingerprint(source: Source, line: int) -> int:
    return zlib.crc32(source.data[slice(*source.line_span(line))].strip())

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
from ...workspace.reading import read_source

Place = tuple[Location, Symbol | None]  # with the definition that is at it or around it


class Lines(NamedTuple):
    source: Source
    first: int
    last: int
    note: str = ""


def keep(ctx: Context, prefix: str, places: Sequence[Place]) -> str:
    """The id under which the places can be opened, counted from 1."""
    entries = []
    for at, symbol in places:
        name = symbol.qualified if symbol and ctx.may_show(at.path) else ""
        where = [ctx.relative(at.path), at.source.digest[:12], at.line, _fingerprint(at.source, at.line)]
        entries.append([*where, name, bool(symbol and symbol.name_span == at.span)])
    key = f"{prefix}-{hashlib.sha256(ascii(entries).encode()).hexdigest()[:6]}"
    session.save(ctx, {key: entries})
    return key


async def reopen(ctx: Context, key: str, number: int) -> Lines:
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
    lines = range(line, line + 1) if unchanged else range(1, source.line_count + 1)
    same = await in_thread(lambda: [at for at in lines if _fingerprint(source, at) == fingerprint])
    if is_definition:
        namesakes = [symbol for symbol in facts.symbols if symbol.qualified == name]
        alike = [symbol for symbol in namesakes if source.line_of(symbol.name_span.start) in same] or namesakes
        if len(alike) == 1:
            return Lines(source, *source.line_range(alike[0].span), note)
    if name and not unchanged:
        owners = {at: facts.enclosing(max(source.line_span(at).start, source.line_span(at).end - 1)) for at in same}
        same = [at for at, owner in owners.items() if owner and owner.qualified == name]
    if len(same) != 1:
        raise BridgeError(f"{stale} changed, and that place is gone or no longer unique. Run the search again.")
    return Lines(source, same[0], same[0], note)


def _fingerprint(source: Source, line: int) -> int:
    return zlib.crc32(source.data[slice(*source.line_span(line))].strip())

"""A large source file as an outline, where that is worth having."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from pi_code_bridge.core.found import Found
from pi_code_bridge.core.gaps import Gap
from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.core.symbols import CALLABLE_KINDS, COMPONENT, VALUE_KINDS, Facts, Symbol
from pi_code_bridge.core.words import clip
from pi_code_bridge.workspace.config import General, Parsing
from pi_code_bridge.workspace.languages import language_of

from ..render.result import MAX_BYTES, MAX_LINES, Row

BYTES_PER_TOKEN = 4
_PREVIEW_SHARE = 6  # previews spend what is left of a sixth of the file
_PREVIEW_LINES = 3
_FUNCTION_KINDS = CALLABLE_KINDS | {"test"}
_FRAME_BYTES = 500  # the first and last lines of the answer
_MAX_ENTRIES = MAX_LINES - 10
# How many lines one entry can stand for.
_VALUE_REACH, _REACH = 5, 200


class Entry(NamedTuple):
    symbol: Symbol
    depth: int
    first: int
    last: int
    text: str
    item: dict[str, object]


def _size(entries: list[Entry]) -> int:
    return sum(len(entry.text.encode()) + 1 for entry in entries)


def _entries(source: Source, facts: Facts, common: dict[str, object]) -> Iterator[Entry]:
    """Symbols, and test blocks that are not symbols, nested by their spans."""
    ends = {symbol.span.end for symbol in facts.symbols}
    blocks = [Symbol(n, "test", span, span, signature=f'test "{n}"') for n, span in facts.tests if span.end not in ends]
    symbols = (symbol for symbol in facts.symbols if symbol.kind != COMPONENT)
    around: list[Symbol] = []
    for symbol in sorted((*symbols, *blocks), key=lambda s: (s.span.start, -s.span.end)):
        while around and around[-1].span.end <= symbol.name_span.start:
            around.pop()
        if symbol.kind in VALUE_KINDS and around and around[-1].kind in _FUNCTION_KINDS:
            continue  # such as `self.size = size`: part of the body
        first, last = source.line_range(symbol.span)
        lines = f"{first}-{last}" if last > first else first
        doc = symbol.doc and f" — {clip(symbol.doc, 100)}"
        text = f"{' ' * len(around)}[{lines}] {symbol.signature or f'{symbol.kind} {symbol.name}'}{doc}"
        item = common | {"line": first, "endLine": last, "symbol": symbol.qualified}
        yield Entry(symbol, len(around), first, last, text, item)
        around.append(symbol)


def _accounts_for_most(source: Source, facts: Facts, entries: list[Entry]) -> bool:
    """Whether the entries stand for at least half of the file, apart from its imports and loose comments."""
    tops = [entry.symbol.span for entry in entries if entry.depth == 0]
    accounted, top_end = 0, 0
    for entry, following in zip(entries, [*(e.symbol.span.start for e in entries[1:]), len(source.data)], strict=True):
        top_end = max(top_end, entry.symbol.span.end)
        reach = _VALUE_REACH if entry.symbol.kind in VALUE_KINDS else _REACH
        accounted += (
            min(following, top_end, source.line_span(entry.first, entry.first + reach).end) - entry.symbol.span.start
        )
    if 2 * accounted >= len(source.data):
        return True
    loose = [*map(Span, facts.prose[::2], facts.prose[1::2]), *(imported.span for imported in facts.imports)]
    outside = [s for s in loose if not tops[max(0, bisect_right(tops, (s.start + 1,)) - 1)].covers(s)]
    return 2 * accounted >= len(source.data) - sum(end - start for start, end in outside)


def _body_lines(source: Source, facts: Facts, entry: Entry) -> Iterator[str]:
    """A function's code, past its header and documentation."""
    body, starts = entry.symbol.body or entry.symbol.span, source.line_starts
    for line in range(source.line_of(entry.symbol.name_span.start) + 1, entry.last + 1):
        code = source.data[starts[line - 1] : starts[line] - 1].lstrip()
        start = starts[line] - 1 - len(code)
        if start >= body.start and code.strip(b"{}()[]:;,\"' \t\r") and facts.in_code(start):
            yield f"\n{' ' * entry.depth}  | {clip(code[:400].decode(errors='replace').rstrip(), 100)}"


def _with_previews(source: Source, facts: Facts, entries: list[Entry], lines: int, room: int) -> list[Entry]:
    """One more line for each function in turn, longest function first, for as long as there is room."""
    entries, line_room = list(entries), _MAX_ENTRIES - len(entries)
    functions = [i for i, entry in enumerate(entries) if entry.symbol.kind in _FUNCTION_KINDS]
    functions.sort(key=lambda i: entries[i].first - entries[i].last)
    bodies = {i: islice(_body_lines(source, facts, entries[i]), lines) for i in functions}
    while bodies:
        for i, body in list(bodies.items()):
            if (line := next(body, None)) is None:
                del bodies[i]
                continue
            room, line_room = room - len(line.encode()), line_room - 1
            if min(room, line_room) < 0:
                return entries
            entries[i] = entries[i]._replace(text=entries[i].text + line)
    return entries


def _ever_shallower(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Each level loses its values, then the rest. At last the top level loses all but the names."""
    yield entries
    for depth in range(max(entry.depth for entry in entries), 0, -1):
        yield [e for e in entries if e.depth < depth or (e.depth == depth and e.symbol.kind not in VALUE_KINDS)]
        yield [e for e in entries if e.depth < depth]
    yield [e._replace(text=f"[{e.first}-{e.last}] {e.symbol.name}") for e in entries if e.depth == 0]


def _fitting(sizes: Iterable[int], room: int) -> int:
    """How many of the first fit."""
    return bisect_right(list(accumulate(sizes)), room)


def outline(source: Source, file: str, facts: Facts, general: General, parsing: Parsing) -> Found[Row | str] | None:
    """None where the outline would be empty, would not halve the file, or would leave most of it unaccounted for."""
    language = language_of(source.path)
    everything = list(_entries(source, facts, {"file": file, "evidence": language and language.evidence}))
    if not everything or not _accounts_for_most(source, facts, everything):
        return None
    limit = min(general.threshold_tokens * BYTES_PER_TOKEN, MAX_BYTES) - _FRAME_BYTES
    cause = "max_outline_depth"
    for entries in _ever_shallower([entry for entry in everything if entry.depth < parsing.max_outline_depth]):
        with_items = _fitting((len(repr(entry.item)) for entry in entries), MAX_BYTES)
        is_flat = not any(entry.depth for entry in entries)
        if _size(entries) <= limit and (is_flat or with_items == len(entries)):
            break
        cause = "threshold_tokens" if _size(entries) > limit else "the output limit"
    gaps = [Gap("outline_partly_parsed")] if facts.broken else []
    if hidden := len(everything) - len(entries):
        gaps.append(Gap("outline_shallower", subject=cause, number=hidden))
    most = min(_MAX_ENTRIES, _fitting((_size([entry]) for entry in entries), MAX_BYTES - 2 * _FRAME_BYTES))
    if most < len(entries):
        entries = entries[:most]
        gaps.append(Gap("outline_cut", subject=str(entries[-1].last)))
    if 2 * _size(entries) > len(source.data):
        return None
    if general.include_previews:
        share = _PREVIEW_SHARE if general.preview_lines is None else 2
        room = min(limit, len(source.data) // share - _FRAME_BYTES) - _size(entries)
        lines = _PREVIEW_LINES if general.preview_lines is None else general.preview_lines
        entries = _with_previews(source, facts, entries, lines, room)
    # The text holds more top-level symbols than `details` has room for.
    rows = [Row(e.text, e.item) if index < with_items else e.text for index, e in enumerate(entries)]
    return Found(rows, tuple(gaps))

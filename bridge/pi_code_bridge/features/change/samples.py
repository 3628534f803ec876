"""The lines that show what a change writes, with the edits of one shape counted under the first of them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from ...analysis.changes.files import Hunk
from ...analysis.changes.symbols import ParsedChange
from ...analysis.occurrences import Occurrence
from ...core.source import Location, Source, Span
from ...core.symbols import Facts
from ...syntax.surroundings import word_counts

_SHORT_HUNK = 6  # lines
_KINDS = ("definition", "import", "code", "string", "prose")  # in the order in which they get room


class Sample(NamedTuple):
    path: str  # of the file afterwards
    at: Location  # in the file as it was, if the line is removed
    is_removed: bool
    kind: str
    edit: tuple[object, object]  # equal for the lines that were changed in the same way
    block: tuple[int, int] | None = None  # the first and last line of a long block, on the first line shown of it
    has_comments: bool = False  # that block


def changed_lines(changes: Sequence[ParsedChange]) -> list[Sample]:
    """Of a long block, only the imports and the outermost headers. It belongs in a thread."""
    return [sample for change in changes for hunk in change.file.hunks for sample in _samples(change, hunk)]


def distinct(samples: Sequence[Sample]) -> dict[Sample, int]:
    """The first of each shape, with the number of lines that have it; the most telling first."""
    alike: dict[object, list[Sample]] = defaultdict(list)
    for sample in sorted(samples, key=lambda sample: _KINDS.index(sample.kind)):
        alike[sample.kind, sample.edit].append(sample)
    return {group[0]: len(group) for group in alike.values()}


def _samples(change: ParsedChange, hunk: Hunk) -> Iterator[Sample]:
    file = change.file
    old, new = _lines(file.before, hunk.old), _lines(file.after, hunk.new)
    if len(old) == len(new):
        for was, now in zip(old, new, strict=True):
            same = Prefix.similarity(was.source.data[slice(*was.span)], now.source.data[slice(*now.span)])
            kind = _kind(now, change.after, min(now.span.start + same, now.span.end - 1))
            before, after = (Counter(), Counter()) if kind == "prose" else (word_counts(*was), word_counts(*now))
            yield Sample(file.path, now, False, kind, (frozenset(before - after), frozenset(after - before)))
        return
    for lines, facts, is_removed in ((old, change.before, True), (new, change.after, False)):
        is_replaced = is_removed and bool(new) and len(lines) <= _SHORT_HUNK
        shown = [] if is_replaced else _telling(lines, facts)
        samples = [
            Sample(file.path, at, is_removed, _kind(at, facts, at.span.start), (is_removed, at.text)) for at in shown
        ]
        if 0 < len(shown) < len(lines):
            has_comments = any(_kind(at, facts, at.span.start) == "prose" for at in lines)
            samples[0] = samples[0]._replace(block=(lines[0].line, lines[-1].line), has_comments=has_comments)
        yield from samples


def _lines(source: Source | None, numbers: range) -> list[Location]:
    """Those that are not blank, without their indentation."""
    lines = []
    for number in numbers:
        if source and number <= source.line_count:
            start, end = source.line_span(number)
            if (text := source.data[start:end]).strip():
                lines.append(Location(source, Span(end - len(text.lstrip()), start + len(text.rstrip()))))
    return lines


def _kind(line: Location, facts: Facts, offset: int) -> str:
    word = Occurrence(Location(line.source, Span(offset, offset)), facts)
    if word.in_import:
        return "import"
    if not word.in_code:
        return "string" if facts.string_at(offset) else "prose"
    started = bisect_right(facts.symbols, offset, key=lambda symbol: symbol.span.start)
    last = facts.symbols[started - 1] if started else None
    is_header = last and line.span.covers(last.name_span) and (last.body or offset <= last.name_span.end)
    return "definition" if is_header else "code"


def _telling(lines: Sequence[Location], facts: Facts) -> Sequence[Location]:
    if len(lines) <= _SHORT_HUNK:
        return lines
    block = Span(lines[0].span.start, lines[-1].span.end)
    defined = [symbol for symbol in facts.symbols if block.covers(symbol.name_span)]
    depth = min((symbol.depth for symbol in defined), default=0)
    source = lines[0].source
    headers = {source.line_of(symbol.name_span.start) for symbol in defined if symbol.depth == depth}
    return [at for at in lines if at.line in headers or Occurrence(at, facts).in_import] or lines[:1]

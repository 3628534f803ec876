"""Where in a ranked file the answer to a question lies. It belongs in a thread."""

from ...core.source import Location, Span
from ...core.symbols import CALLABLE_KINDS, VALUE_KINDS, Symbol
from ...workspace.context import Context
from .excerpts import LIKELY, Focus
from .functions import PART_WEIGHTS, fits_of, kept_parts, with_signals
from .odds import chances, score
from .ranking import Ranking, Scored

_ROUNDING = 1e-9


def foci_in(ctx: Context, ranking: Ranking, scored: Scored, chance: float, is_best: bool) -> list[Focus]:
    """Its functions, best first; or its best line, if that holds more of the question or the file is unlikely."""
    source, facts, named = scored.source, scored.facts, _named(scored)
    if named and ranking.question.is_name:
        return [Focus(source, facts, named, chance=chance)]
    start, in_line = scored.passages.best_line
    line = Focus(source, facts, facts.enclosing(start), [start], chance)
    if chance < LIKELY and not is_best:
        return [line]
    every = ctx.workspace.service(kept_parts)(source)
    fits = fits_of(every, ranking.wanted)
    parts = [(part, signals) for part, signals in with_signals(every, fits, ranking.wanted, {}, {}) if signals.text]
    in_part = max(fit.held for fit in fits)
    leading = named if named and named.kind in CALLABLE_KINDS else None
    if not parts or (in_line > in_part + _ROUNDING and not leading):
        return [line]
    shares = chances([score(signals, PART_WEIGHTS) for _, signals in parts])
    foci = [
        Focus(source, facts, part.symbol, (), chance * share) for (part, _), share in zip(parts, shares, strict=True)
    ]
    return sorted(foci, key=lambda focus: (focus.symbol != leading, -focus.chance))


def place_in(scored: Scored, best: Focus) -> tuple[Location, Symbol | None]:
    """What the question names, else the best focus. A field says less than the function that uses it."""
    source, named = scored.source, _named(scored)
    if named and (best.marks or not (named.kind in VALUE_KINDS and named.parents)):
        return Location(source, named.name_span), named
    symbol = best.symbol
    if symbol and all(source.line_of(mark) == source.line_of(symbol.name_span.start) for mark in best.marks):
        return Location(source, symbol.name_span), symbol
    start = scored.passages.best_line[0]
    return Location(source, Span(start, start)), symbol


def _named(scored: Scored) -> Symbol | None:
    return max(scored.named.values(), key=lambda named: named[0])[1] if scored.named else None

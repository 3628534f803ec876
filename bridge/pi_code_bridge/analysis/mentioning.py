"""Whether a name stands somewhere as a whole word, in code or prose."""

from collections.abc import Iterable

from ..core.source import Location, Source
from ..syntax.names import occurrences


def names_any(source: Source, names: Iterable[str]) -> bool:
    return any(source.holds(name.encode(errors="replace")) and occurrences(source, name) for name in names)


def line_names_any(at: Location, names: Iterable[str]) -> bool:
    return names_any(Source(at.path, at.source.line_text(at.line).encode()), names)

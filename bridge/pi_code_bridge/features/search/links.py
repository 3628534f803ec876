"""How the candidates are tied to each other. The code that matters lies next to the code that sounds right."""

import math
import os
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...core.source import Source
from ...core.symbols import Facts, Import
from ...syntax.imports import resolve_import
from ...workspace.files import Snapshot
from .odds import chances

_LEADERS = 10
_resolved: WeakKeyDictionary[Snapshot, dict[Source, set[str]]] = WeakKeyDictionary()


class Links(NamedTuple):
    """Each is the chance that the answer seems to be in such a file."""

    importers: float
    imports: float
    neighbours: float  # in its folder


def links_among(snapshot: Snapshot, files: Sequence[tuple[Source, Facts]], scores: Sequence[float]) -> list[Links]:
    """`scores` are a first estimate. Only the imports of the best files are followed."""
    chance = dict(zip((source.path for source, _ in files), chances(scores), strict=True))
    leaders = sorted(files, key=lambda file: -chance[file[0].path])[:_LEADERS]
    imports = {source.path: _imported(snapshot, source, facts.imports) for source, facts in leaders}
    folders = {path: os.path.dirname(path) for path in chance}
    return [
        Links(
            sum(chance[leader] for leader, imported in imports.items() if path in imported),
            math.fsum(chance.get(imported, 0) for imported in imports.get(path, ())),
            sum(chance[leader] for leader in imports if leader != path and folders[leader] == folders[path]),
        )
        for path in chance
    ]


def _imported(snapshot: Snapshot, source: Source, imports: Sequence[Import]) -> set[str]:
    known = _resolved.setdefault(snapshot, {})
    if source not in known:
        known[source] = {path for statement in imports for path in resolve_import(snapshot, source, statement)}
    return known[source]

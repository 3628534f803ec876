"""A large notebook as an outline of its cells."""

from bisect import bisect_left
from collections.abc import Iterator

from pi_code_bridge.core.found import Found
from pi_code_bridge.core.notebook import Notebook
from pi_code_bridge.core.source import Source, Span
from pi_code_bridge.core.symbols import VALUE_KINDS, Facts
from pi_code_bridge.core.words import clip, count, some

from ..render.result import Result, Row

_FIRST_LINE = 80


def notebook_outline(source: Source, notebook: Notebook, file: str, facts: Facts) -> Result:
    rows = list(_rows(source, notebook, file, facts))
    advice = (
        f'Not the file\'s text. For a cell, read again with symbol: "cell {len(notebook.cells)}". '
        "offset/limit gives the JSON with outputs."
    )
    return Result(f"outline {file} (Jupyter): {count(len(notebook.cells), 'cell')}", Found(rows), [*rows, advice])


def _rows(source: Source, notebook: Notebook, file: str, facts: Facts) -> Iterator[Row]:
    tops = [symbol for symbol in facts.symbols if not symbol.depth and not symbol.secondary]
    starts = [symbol.name_span.start for symbol in tops]
    for cell in notebook.cells:
        if not (text := source.text(Span(cell.start, cell.end)).strip()):
            continue
        first, last = source.cell_range(cell.number)
        own = tops[bisect_left(starts, cell.start) : bisect_left(starts, cell.end)]
        headers = [clip(symbol.signature, _FIRST_LINE) for symbol in own if symbol.kind not in VALUE_KINDS]
        summary = "; ".join(headers) or clip(text.splitlines()[0], _FIRST_LINE)
        if values := [symbol.name for symbol in own if symbol.kind in VALUE_KINDS and symbol.name not in summary]:
            summary += f" — sets {some(values)}"
        kind = "" if cell.kind == "code" else f" {cell.kind}"
        item = {"file": file, "line": first, "endLine": last, "cell": cell.number, "evidence": "structural"}
        yield Row(f"[{first}-{last}] cell {cell.number}{kind}: {summary}", item | {"shownLines": [[first, first]]})

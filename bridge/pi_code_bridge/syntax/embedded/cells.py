"""A notebook's cells."""

from ...core.magics import python_in
from ...core.source import Source
from ...core.symbols import Import
from .layout import Layout, Region


def read_cells(source: Source) -> Layout:
    if not source.notebook:
        return Layout(source.data, problem="it is not a valid notebook of format 4")
    code, places, runs = python_in(source.notebook)
    imports = [Import(module, (("*", "*"),), span) for module, span in runs]
    return Layout(code, [Region(span, "script") for span in places], imports=imports)

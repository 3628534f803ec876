"""Adds what markup says to the facts of the code in it."""

from array import array
from collections.abc import Iterable

from ...core.source import Source, Span
from ...core.symbols import COMPONENT, Facts, Named, Symbol
from ...core.usage import TypeName
from ...workspace.languages import component_name
from .layout import Layout


def with_markup(source: Source, layout: Layout, code: Facts, props_types: Iterable[Span]) -> Facts:
    facts = code._replace(
        prose=array("I", sorted((*code.prose, *layout.prose()))),
        imports=tuple(sorted((*code.imports, *layout.imports), key=lambda imported: imported.span)),
    )
    if not (name := component_name(source.path)):
        return facts
    bases = tuple(TypeName((source.text(span),), span) for span in props_types)
    whole, nowhere = Span(0, len(source.data)), Span(source.line_starts[0], source.line_starts[0])
    component = Symbol(name, COMPONENT, whole, nowhere, signature=f"{COMPONENT} {name}", exported=True, bases=bases)
    exports = (Named("default", nowhere), *(export for export in facts.exports if export.name != "default"))
    return facts._replace(symbols=(component, *facts.symbols), exports=exports)


def with_scripts(page: Facts, layout: Layout, code: Facts) -> Facts:
    """`page` is what the page's own grammar finds."""
    edges = [edge for edge in page.prose if not (layout.kind_at(edge) and layout.kind_at(edge - 1))]
    outer = page._replace(prose=edges)
    edges = edges + [edge for span, _ in layout.regions if not outer.in_code(span.start) for edge in span]
    return page._replace(
        symbols=tuple(sorted((*page.symbols, *code.symbols), key=lambda symbol: symbol.span.start)),
        imports=tuple(sorted((*page.imports, *code.imports), key=lambda imported: imported.span)),
        prose=array("I", sorted((*edges, *code.prose))),
        strings=code.strings,
        broken=page.broken or code.broken,
        scripts=tuple(edge for span, _ in layout.regions for edge in span),
    )

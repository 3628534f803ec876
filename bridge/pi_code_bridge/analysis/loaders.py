"""The code that may load a module by a name that it puts together. It belongs in a thread."""

from collections.abc import Iterator

from ..core.found import unique
from ..core.source import Location, Source, Span
from ..syntax.import_text import computed_loads
from ..syntax.imports.spelling import dotted_name
from ..syntax.moving.dotted_names import LOADING_WORDS, computed_imports
from ..workspace.languages import family_of
from .namespaces import Namespaces

_LOADING = {"python": LOADING_WORDS, "javascript": ("require(", "import(")}


def computed_loaders(namespaces: Namespaces, module: Source) -> Iterator[Location]:
    """Those whose written part fits it, as `f"plugins.{name}"` and `"./plugins/" + name` do."""
    snapshot, family = namespaces.snapshot, family_of(module.path)
    holding = (snapshot.containing(word.encode(), family=family).items for word in _LOADING.get(family or "", ()))
    name = dotted_name(snapshot, module.path) if family == "python" else None
    for source in unique(source for sources in holding for source in sources if source != module):
        if name:
            facts = namespaces.catalog.facts(source)  # a file that is not parsed may load anything
            spans = [Span(0, 0)] if facts.problem else list(computed_imports(source, facts, name, None))
        else:
            spans = [span for span, start in computed_loads(source, module.path) if start]
        yield from (Location(source, span) for span in spans)

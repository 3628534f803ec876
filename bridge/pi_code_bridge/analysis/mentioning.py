"""Where a name or a piece of text stands, in code or prose."""

import re
from collections.abc import Iterable, Iterator

from ..core.source import Location, Source
from ..core.symbols import Target
from ..syntax.names import occurrences
from ..workspace.languages import family_of
from ..workspace.paths import is_built, is_vendored
from .inference import Inference
from .namespaces import Namespaces
from .occurrences import occurrences_in


def names_any(source: Source, names: Iterable[str]) -> bool:
    return any(source.holds(name.encode(errors="replace")) and occurrences(source, name) for name in names)


def line_names_any(at: Location, names: Iterable[str]) -> bool:
    return names_any(Source(at.path, at.source.line_text(at.line).encode()), names)


def own_code_with(inference: Inference, near: Target, text: str) -> list[Source]:
    """The project's own code, in the same language."""
    snapshot = inference.namespaces.snapshot
    sources = snapshot.containing(text.encode(errors="replace"), family=family_of(near.source.path)).items
    paths = ((one, snapshot.project_path(one.path)) for one in sources)
    return [one for one, path in paths if not (is_built(path) or is_vendored(path))]


def handings_on(namespaces: Namespaces, home: Source, name: str) -> Iterator[Location]:
    """Where the name is a whole argument, item or value: in its home, or in a file with it in an import."""
    needle = name.encode(errors="replace")
    whole = re.compile(rb"%s(?=[,)\]}]|\r?$)" % re.escape(needle), re.M)
    for source in namespaces.snapshot.containing(needle, family=family_of(home.path)).items:
        ends = {found.end() for found in whole.finditer(source.data)}
        words = list(occurrences_in(source, namespaces.catalog.facts(source), name)) if ends else []
        if source == home or any(one.in_import for one in words):
            yield from (
                one.location for one in words if one.location.span.end in ends and one.in_code and one.role == "use"
            )

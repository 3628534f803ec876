"""Where a name or a piece of text stands, in code or prose."""

from collections.abc import Iterable

from ..core.source import Location, Source
from ..core.symbols import Target
from ..syntax.names import occurrences
from ..workspace.languages import family_of
from ..workspace.paths import is_built, is_vendored
from .inference import Inference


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
